"""The choice between the fused trainer and PyTorch."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec

from ldfa._compute.precision import unrounded_torch
from ldfa._compute.threads import thread_count
from ldfa._networks.stack import Trainer


def require_torch(purpose: str) -> None:
    if find_spec("torch") is None:
        raise ImportError(f"{purpose} needs PyTorch: install it with `pip install torch`.")


@contextmanager
def torch_threads(n_jobs: int | None) -> Iterator[None]:
    import torch

    before = torch.get_num_threads()
    torch.set_num_threads(min(before, thread_count(n_jobs)))
    try:
        yield
    finally:
        torch.set_num_threads(before)


@contextmanager
def torch_for_training(n_jobs: int | None, device: str = "cpu") -> Iterator[None]:
    """PyTorch on `n_jobs` threads, with gradients and no rounding, whatever the caller's modes."""
    import torch

    with (
        torch_threads(n_jobs),
        torch.inference_mode(False),
        torch.enable_grad(),
        unrounded_torch(device),
    ):
        yield


@contextmanager
def open_trainer(name: str, device: str, penalty: str, n_jobs: int | None) -> Iterator[Trainer]:
    """The trainer for these settings. "auto" is the CPU, since no GPU has been measured."""
    device = "cpu" if device == "auto" else device
    fusable = device == "cpu" and penalty == "jacobian"
    if name == "fused" and not fusable:
        raise ValueError("trainer='fused' needs device='cpu' and penalty='jacobian'.")
    if fusable and name != "torch":
        from ldfa._networks.fused import FusedTrainer

        yield FusedTrainer()
        return
    require_torch(f"Training with trainer={name!r}, device={device!r} and penalty={penalty!r}")
    import torch

    from ldfa._networks.reference import TorchTrainer

    if device != "cpu" and not torch.cuda.is_available():
        raise ValueError(f"device={device!r} was asked for, but PyTorch finds no GPU.")
    with torch_for_training(n_jobs, device):
        yield TorchTrainer(device, penalty)
