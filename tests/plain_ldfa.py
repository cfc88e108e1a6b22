"""LDFA's Algorithms 1 to 3 (Zhang, Yu and Tao 2018) in plain loops, to read and to test against.

Begin at `PlainLDFA`. Samples are rows, with values between 0 and 1. Letters and equation numbers
are the paper's. "Gap n" is row n of the table in docs/method.md that lists where the paper is
silent, or cannot work as printed.
"""

import torch
from scipy import linalg
from scipy.sparse.csgraph import minimum_spanning_tree


class Layer:
    """An auto-encoder with tied weights (eq. 1 and 2), centred on its inputs X (gap 7)."""

    def __init__(self, X, W, b):
        self.mean = X.mean(dim=0)
        self.W, self.b, self.c = W, b, torch.logit(self.mean, eps=1e-3)

    def encode(self, X):
        return torch.sigmoid((X - self.mean) @ self.W.T + self.b)

    def decode(self, H):
        return torch.sigmoid((H - 0.5) @ self.W + self.c)


def encode(layers, X):
    for layer in layers:
        X = layer.encode(X)
    return X


def contractive_loss(layers, X, lam):
    """Eq. 4 for one layer, and eq. 5 for a stack, which is unrolled (gap 5). A mean over rows."""
    H, penalty = X, 0
    for layer in layers:
        H = layer.encode(H)
        jacobians = (H * (1 - H))[:, :, None] * layer.W  # one for each row (gap 4)
        penalty += jacobians.square().sum()
    for layer in reversed(layers):
        H = layer.decode(H)
    return ((X - H).square().sum() + lam * penalty) / len(X)


def descend(layers, loss, sizes, n_steps):
    """Gradient descent. `sizes` has a pair for each layer: its weights' step and its biases'."""
    parameters, steps = [], []
    for layer, (weight_step, bias_step) in zip(layers, sizes, strict=True):
        parameters += [layer.W, layer.b, layer.c]
        steps += [weight_step, bias_step, bias_step]
    for _ in range(n_steps):
        for parameter in parameters:
            parameter.requires_grad_()
        gradients = torch.autograd.grad(loss(), parameters, materialize_grads=True)
        for parameter, step, gradient in zip(parameters, steps, gradients, strict=True):
            parameter.requires_grad_(False)
            parameter -= step * gradient


def nearest_neighbourhoods(X, k):
    """The literal reading: each sample, and then its k nearest."""
    return torch.cdist(X, X).argsort()[:, : k + 1].tolist()


def mutual_neighbourhoods(X, k):
    """Our reading: each sample, and then those of its k nearest that choose it back.

    So that none is left alone, the two nearest and the shortest spanning tree link samples too.
    """
    distances = torch.cdist(X, X)
    place = distances.argsort().argsort()  # j is the place[i, j]-th nearest to i
    chosen = place <= k
    tree = minimum_spanning_tree((distances * chosen).numpy()).toarray() > 0
    close = (place <= 2) | torch.tensor(tree)
    linked = (chosen & chosen.T) | close | close.T
    return [[i] + [j for j in range(len(X)) if j != i and linked[i, j]] for i in range(len(X))]


def alignment_block(codes, k):
    """M M' (eq. 12). The codes keep only their leading directions, or M could be zero (gap 1)."""
    m, d = codes.shape
    rank = min(d, (k + 1) // 2)
    if m - 1 < k:  # A small neighbourhood would explain an outlier away.
        rank = min(rank, (m - 1) // 3)
    leading = torch.linalg.svd(codes).U[:, :rank]
    identity = torch.eye(m, dtype=codes.dtype)
    T = identity - 1 / m
    M = T @ (identity - leading @ torch.linalg.pinv(leading))
    return M @ M.T


def last_layer(codes, targets):
    """Eq. 14, solved as a ridge regression on the targets' logits (gap 2)."""
    centred, logits = codes - codes.mean(dim=0), torch.logit(targets)
    gram = centred.T @ centred
    ridge = 0.01 * gram.norm() * torch.eye(len(gram))
    Theta = torch.linalg.solve(gram + ridge, centred.T @ logits).T
    return Layer(codes, Theta, logits.mean(dim=0))


class PlainLDFA:
    """The paper word for word if `literal`, and otherwise in our best reading for clusters.

    The paper gives no start and no step sizes (gap 6), so they come from outside: `start[i]` has
    the weights of network i's layers, and `sizes` has a rule for each of the three descents.
    """

    def __init__(self, k, lam, n_steps, start, sizes, literal):
        self.k, self.lam, self.n_steps = k, lam, n_steps
        self.start, self.sizes, self.literal = start, sizes, literal

    def embed(self, X):
        """Algorithm 1: an SCAE for each neighbourhood, and the map H that agrees with them all."""
        choose = nearest_neighbourhoods if self.literal else mutual_neighbourhoods
        self.X, self.neighbourhoods, self.networks = X, choose(X, self.k), []  # step 1
        Phi = torch.zeros(len(X), len(X), dtype=X.dtype)
        for members, weights in zip(self.neighbourhoods, self.start, strict=True):
            self.networks.append(self.train_scae(X[members], weights))  # step 2
            codes = encode(self.networks[-1], X[members])  # step 3
            S = torch.eye(len(X), dtype=X.dtype)[:, members]  # step 4
            Phi += S @ alignment_block(codes, self.k) @ S.T
        # Step 5 is eq. 13, under H' G H = I (gap 8). The lowest eigenvector is constant.
        G = torch.eye(len(X)) if self.literal else Phi.diag().diag()
        d = codes.shape[1]
        self.H = torch.tensor(linalg.eigh(Phi, G)[1][:, 1 : d + 1])
        return self.H

    def train_scae(self, X, weights):
        """Fig. 3: pre-train each layer on the codes of the one below, then fine-tune them all."""
        layers, sizes = [], []
        for W in weights:
            inputs = encode(layers, X)
            layers.append(Layer(inputs, W.clone(), W.new_zeros(len(W))))
            sizes.append(self.sizes.pre_training(inputs, W, self.lam))
            self.reconstruct(layers[-1:], inputs, sizes[-1:])
        self.reconstruct(layers, X, self.sizes.fine_tuning(sizes))
        return layers

    def reconstruct(self, layers, X, sizes):
        descend(layers, lambda: contractive_loss(layers, X, self.lam), sizes, self.n_steps)

    def train_maps(self):
        """Algorithm 2, whose first five steps are `embed`: a map U from each neighbourhood to H."""
        self.maps = []
        for members, layers in zip(self.neighbourhoods, self.networks, strict=True):
            self.maps.append(self.train_map(layers, self.X[members], self.H[members]))

    def train_map(self, layers, X, H):
        # A sigmoid cannot give signed coordinates, so they are moved into 0.3 to 0.7 (gap 2).
        origin = H.mean(dim=0)
        scale = (H - origin).abs().max() / 0.2
        targets = 0.5 + (H - origin) / scale
        layers = [*layers, last_layer(encode(layers, X), targets)]  # step 6, and eq. 15

        def error():
            return (encode(layers, X) - targets).square().sum() / len(X)

        descend(layers, error, self.sizes.mapping(layers, X), self.n_steps)  # step 7
        return lambda x: origin + scale * (encode(layers, x) - 0.5)

    def place(self, x):
        """Algorithm 3: a new sample goes through the map of its nearest training sample."""
        j = (self.X - x).norm(dim=1).argmin()  # step 1
        U = self.maps[j]
        if self.literal:
            return U(x)  # step 2
        return U(x) + self.H[j] - U(self.X[j])  # Ours passes through its own sample exactly.
