"""A mixture of probabilistic PCA models (Tipping and Bishop 1999), fitted by EM.

The models share one noise variance. A model that fits its few samples exactly would otherwise have
none, and every new row would go to the noisiest model instead of the nearest.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import logsumexp
from sklearn.cluster import KMeans

from ldfa._types import Array

_NOISE_FLOOR = 1e-4  # The noise is at least this share of the data's variance.
_TOLERANCE = 1e-3  # EM stops once a sample's log-likelihood gains less.


class Posterior(NamedTuple):
    responsibilities: Array  # (samples, models)
    latents: Array  # (models, samples, dimensions), the posterior means
    covariances: Array  # (models, dimensions, dimensions)
    log_likelihood: float


class Mixture(NamedTuple):
    shares: Array  # (models,)
    means: Array  # (models, features)
    loadings: Array  # (models, features, dimensions)
    noise: float

    def posterior(self, points: Array) -> Posterior:
        n_latents = self.loadings.shape[2]
        inner = self.loadings.mT @ self.loadings + self.noise * np.eye(n_latents)
        inverse = np.linalg.inv(inner)
        projected = points @ self.loadings - self.means[:, None] @ self.loadings
        latents = projected @ inverse
        distances = _squared_distances(points, self.means)
        unexplained = distances - np.einsum("cnd,cnd->nc", projected, latents)
        off_latents = (points.shape[1] - n_latents) * np.log(self.noise)
        log_volume = off_latents + np.linalg.slogdet(inner)[1]
        scores = np.log(self.shares) - (log_volume + unexplained / self.noise) / 2
        evidence = logsumexp(scores, axis=1, keepdims=True)
        covariances = self.noise * inverse
        responsibilities = np.exp(np.maximum(scores - evidence, -100))  # no subnormal numbers
        return Posterior(responsibilities, latents, covariances, evidence.mean())


def _squared_distances(points: Array, means: Array) -> Array:
    return (points**2).sum(axis=1)[:, None] - 2 * points @ means.T + (means**2).sum(axis=1)


def _start(points: Array, n_models: int, n_latents: int, floor: float, seed: int) -> Mixture:
    """A probabilistic PCA of each k-means cluster."""
    labels = KMeans(n_models, n_init=1, random_state=seed).fit_predict(points)
    models = []
    for label in np.unique(labels):
        cluster = points[labels == label]
        _, sizes, axes = np.linalg.svd(cluster - cluster.mean(axis=0), full_matrices=False)
        variances = sizes**2 / len(cluster)
        kept = min(n_latents, len(sizes))
        noise = max(variances[kept:].sum() / max(points.shape[1] - kept, 1), floor)
        loadings = np.zeros((points.shape[1], n_latents))
        loadings[:, :kept] = axes[:kept].T * np.sqrt(np.maximum(variances[:kept] - noise, 0))
        models.append((len(cluster) / len(points), cluster.mean(axis=0), loadings, noise))
    shares, means, all_loadings, noises = map(np.array, zip(*models, strict=True))
    return Mixture(shares, means, all_loadings, shares @ noises)


def _maximise(points: Array, posterior: Posterior, floor: float) -> Mixture:
    """Regress the points on each model's latents, with an intercept. Empty models are dropped."""
    alive = posterior.responsibilities.sum(axis=0) > 1e-3
    weights, latents = posterior.responsibilities[:, alive], posterior.latents[alive]
    counts = weights.sum(axis=0)
    weights = weights / counts
    centres = weights.T @ points
    latent_means = np.einsum("nc,cnd->cd", weights, latents)
    latents = latents - latent_means[:, None]
    weighted = latents * weights.T[:, :, None]
    cross = weighted.mT @ points
    loadings = np.linalg.solve(weighted.mT @ latents + posterior.covariances[alive], cross).mT
    variances = (weights * _squared_distances(points, centres)).sum(axis=0)
    noises = (variances - np.einsum("cfd,cdf->c", loadings, cross)) / points.shape[1]
    means = centres - np.einsum("cfd,cd->cf", loadings, latent_means)
    shares = counts / counts.sum()
    return Mixture(shares, means, loadings, max(shares @ noises, floor))


def fit_mixture(points: Array, n_models: int, n_latents: int, max_iter: int, seed: int) -> Mixture:
    floor = _NOISE_FLOOR * points.var(axis=0).mean()
    mixture = _start(points, n_models, n_latents, floor, seed)
    reached = -np.inf
    for _ in range(max_iter):
        posterior = mixture.posterior(points)
        if posterior.log_likelihood - reached < _TOLERANCE:
            break
        reached = posterior.log_likelihood
        mixture = _maximise(points, posterior, floor)
    return mixture
