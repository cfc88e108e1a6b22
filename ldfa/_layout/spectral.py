"""The spectral layout: an alignment matrix's lowest eigenvectors, a connected part at a time."""

import warnings

import numpy as np
from scipy import sparse

from ldfa._layout.eigenvectors import fix_signs, lowest_eigenvectors
from ldfa._neighbours.exact import nearest
from ldfa._neighbours.neighbourhoods import Neighbourhoods, connected_parts, memberships
from ldfa._types import Array
from ldfa._warnings import MapWarning

CONSTRAINTS = ("degree", "orthonormal", "membership")


def _masses(phi: sparse.csr_array, neighbourhoods: Neighbourhoods, constraint: str) -> Array:
    """The diagonal of G in the constraint Y' G Y = I."""
    if constraint == "degree":
        return np.maximum(phi.diagonal(), 1e-12)
    return memberships(neighbourhoods) if constraint == "membership" else np.ones(phi.shape[0])


def _solve(phi: sparse.csr_array, masses: Array, n_components: int) -> Array:
    """Minimise tr(Y' Phi Y) with Y' diag(masses) Y = I."""
    roots = np.sqrt(masses)
    if (roots != 1).any():
        phi = sparse.csr_array(sparse.diags_array(1 / roots) @ phi @ sparse.diags_array(1 / roots))
    layout = np.zeros((len(roots), n_components))
    count = min(n_components, len(roots) - 1)
    layout[:, :count] = lowest_eigenvectors(phi, count, roots) / roots[:, None]
    return layout


def _part_centres(points: Array, parts: list[Array], n_components: int) -> Array:
    """The principal components of the parts' means."""
    means = np.array([points[part].mean(axis=0) for part in parts], np.float64)
    directions, sizes, _ = np.linalg.svd(means - means.mean(axis=0), full_matrices=False)
    scores = fix_signs(directions * sizes)[:, :n_components]
    centres = np.zeros((len(parts), n_components))
    centres[:, : scores.shape[1]] = scores
    if nearest(centres, centres, 2).squared_distances[:, 1].min() <= 1e-12 * sizes[0] ** 2:
        centres[:, 0] = np.argsort(np.argsort(centres[:, 0]))  # parts with one mean, as rings have
    return centres


def join_parts(layouts: list[Array], parts: list[Array], points: Array) -> Array:
    """Join the connected parts' layouts, each of about unit norm, into one map. Warns of it."""
    warnings.warn(
        f"The neighbourhoods form {len(parts)} connected components. Each is laid out on its own, "
        "so distances between them mean little. Raise n_neighbors to join them.",
        MapWarning,
        stacklevel=3,
    )
    n_components = layouts[0].shape[1]
    centres = _part_centres(points, parts, n_components)
    gap = np.sqrt(np.median(nearest(centres, centres, 2).squared_distances[:, 1]))
    layouts = [layout * len(layout) for layout in layouts]
    reach = max(np.linalg.norm(layout, axis=1).max() for layout in layouts)
    joined = np.empty((len(points), n_components))
    for part, centre, layout in zip(parts, centres, layouts, strict=True):
        joined[part] = centre + layout * (0.45 * gap / reach)
    joined -= joined.mean(axis=0)
    return joined * (np.sqrt(n_components) / np.linalg.norm(joined))


def spectral_layout(
    phi: sparse.csr_array,
    neighbourhoods: Neighbourhoods,
    points: Array,
    n_components: int,
    constraint: str,
) -> Array:
    """The coordinates that cost least under Phi, subject to one of `CONSTRAINTS`."""
    parts = connected_parts(neighbourhoods)
    masses = _masses(phi, neighbourhoods, constraint)
    if len(parts) == 1:
        return _solve(phi, masses, n_components)
    # Solved together, the lowest eigenvectors would only tell the parts apart.
    layouts = [_solve(phi[part][:, part], masses[part], n_components) for part in parts]
    return join_parts(layouts, parts, points)


def remedy_for_a_taken_axis(rule: str, constraint: str) -> str:
    """What to try if one sample takes an axis, under these neighbourhoods and this constraint."""
    if constraint != "degree" or rule == "nearest":
        return "Use constraint='degree' with neighborhoods='mutual', which keep each row in place."
    return "Try fewer n_components, a lower local_rank, or more n_neighbors."
