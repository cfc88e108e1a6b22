"""Keeping PyTorch in single precision, where the caller has asked it to round further."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager


@contextmanager
def unrounded_torch(device: str = "cpu") -> Iterator[None]:
    """Turn off autocast, and the bfloat16 products that `set_float32_matmul_precision` allows."""
    import torch

    with ExitStack() as restoring:
        restoring.enter_context(torch.autocast(torch.device(device).type, enabled=False))
        products = getattr(torch.backends.mkldnn, "matmul", None)  # Older releases lack it.
        if products is not None:
            restoring.callback(setattr, products, "fp32_precision", products.fp32_precision)
            products.fp32_precision = "ieee"
        yield
