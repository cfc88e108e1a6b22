"""The lowest eigenvectors of a positive semi-definite matrix."""

import numpy as np
from scipy import linalg, sparse
from scipy.linalg import blas
from scipy.sparse import csgraph
from scipy.sparse import linalg as sparse_linalg

from ldfa._compute.threads import library_threads
from ldfa._types import Array

DENSE_LIMIT = 1500
MAX_RESTARTS = 500
_NOT_CONVERGED = "The eigensolver did not converge in {} restarts."
_CHEAP_BANDWIDTH = 0.05  # as a share of the rows


def fix_signs(vectors: Array) -> Array:
    """Make each column's largest entry positive, since solvers choose signs at will."""
    largest = vectors[np.abs(vectors).argmax(axis=0), np.arange(vectors.shape[1])]
    return vectors * np.where(largest < 0, -1, 1)


def _lowest_dense(matrix: Array, count: int, null: Array) -> Array:
    """The lowest eigenvectors but `null`, which has unit length. Overwrites `matrix`."""
    lift = 2 * linalg.norm(matrix, np.inf) or 1.0
    for row, entry in zip(matrix, null, strict=True):
        row += lift * entry * null
    return linalg.eigh(matrix.T, subset_by_index=(0, count - 1), overwrite_a=True)[1]


def lowest_by_factorising(matrix: Array, count: int) -> Array:
    """The lowest eigenvectors of a dense matrix, which is overwritten.

    For a large one this is quicker than LAPACK's eigensolver, and Ctrl-C can stop it.
    """
    size = len(matrix)
    if size <= max(DENSE_LIMIT, 20 * count):
        return linalg.eigh(matrix.T, subset_by_index=(0, count - 1), overwrite_a=True)[1]
    matrix[np.diag_indices(size)] += 1e-6 * matrix.diagonal().max()
    factor = linalg.cho_factor(matrix.T, overwrite_a=True, check_finite=False)[0]

    def solve(vector: Array) -> Array:
        return blas.dtrsv(factor, blas.dtrsv(factor, vector, trans=1))

    inverse = sparse_linalg.LinearOperator(matrix.shape, solve, dtype=np.float64)
    try:
        return _largest(inverse, count, np.random.default_rng(0).standard_normal(size))
    except sparse_linalg.ArpackNoConvergence:
        raise RuntimeError(f"{_NOT_CONVERGED.format(MAX_RESTARTS)} Fit on fewer rows.") from None


def _largest(operator: sparse_linalg.LinearOperator, count: int, start: Array) -> Array:
    """Lanczos iteration for the eigenvectors of the largest eigenvalues, largest first."""
    basis = min(len(start) - 1, max(2 * count + 1, 40))
    values, vectors = sparse_linalg.eigsh(
        operator, count, which="LA", v0=start, ncv=basis, maxiter=MAX_RESTARTS, tol=1e-9
    )
    return vectors[:, np.argsort(-values)]


def _factorises_cheaply(matrix: sparse.csr_array) -> bool:
    """Whether the rows can be ordered into a narrow band, as those of a thin manifold can."""
    place = np.argsort(csgraph.reverse_cuthill_mckee(matrix, symmetric_mode=True))
    first = np.minimum.reduceat(place[matrix.indices], matrix.indptr[:-1])
    return bool(np.mean(place - first) < _CHEAP_BANDWIDTH * len(place))


def _lanczos(matrix: sparse.csr_array, count: int, null: Array, invert: bool) -> Array:
    """The lowest eigenvectors but `null`, as the largest of the inverse or the flipped matrix."""
    size = len(null)
    bound = abs(matrix).sum(axis=1).max()  # No eigenvalue is larger.
    if invert:
        # The shift keeps the factorisation regular, as the matrix itself is singular.
        shifted = (matrix + 1e-12 * bound * sparse.eye_array(size)).tocsc()
        operate = sparse_linalg.splu(
            shifted, "MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True}
        ).solve
    else:
        operate = (bound * sparse.eye_array(size) - matrix).dot

    def project(vector: Array) -> Array:
        return vector - null * (null @ vector)

    operator = sparse_linalg.LinearOperator(
        matrix.shape, lambda vector: project(operate(project(vector))), dtype=np.float64
    )
    return _largest(operator, count, project(np.random.default_rng(0).standard_normal(size)))


# NumPy and SciPy each bring a pool of threads, and taking turns makes them four times slower.
@library_threads(1)
def lowest_eigenvectors(matrix: sparse.csr_array, count: int, null: Array) -> Array:
    """The `count` lowest eigenvectors that are orthogonal to `null`, as orthonormal columns.

    A thin manifold has eigenvalues too close to zero for plain Lanczos, but sparse factors.
    Images give nearly dense factors, but well-spaced eigenvalues. So the matrix chooses.
    """
    null = null / linalg.norm(null)
    if len(null) <= max(DENSE_LIMIT, 5 * count):
        return fix_signs(_lowest_dense(matrix.toarray(), count, null))
    attempts = [True] if _factorises_cheaply(matrix) else [False, True]
    for invert in attempts:
        try:
            return fix_signs(_lanczos(matrix, count, null, invert))
        except sparse_linalg.ArpackNoConvergence:
            continue
    raise RuntimeError(
        f"{_NOT_CONVERGED.format(MAX_RESTARTS)} Raise n_neighbors, or ask for fewer n_components."
    )
