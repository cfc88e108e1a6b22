"""The one way in which this package compiles a kernel, and caches it on disk."""

import hashlib
import pickle
import re
import warnings
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache, IndexDataCacheFile

from ldfa._warnings import LDFAWarning

Function = TypeVar("Function", bound=Callable[..., Any])

_PACKAGE = Path(__file__).parents[1]
_COMPILERS = (Path(__file__), Path(__file__).with_name("simd.py"))
_IMPORTS_A_COMPILER = re.compile(rb"^ *from ldfa\._compute\b.*\b(kernels|simd)\b", re.MULTILINE)


@cache
def kernel_sources_digest() -> str:
    """A digest of the files that compiled code comes from: this, `simd`, and their importers."""
    digest = hashlib.sha256()
    for path in sorted(_PACKAGE.rglob("*.py")):
        source = path.read_bytes()
        if path in _COMPILERS or _IMPORTS_A_COMPILER.search(source):
            digest.update(source)
    return digest.hexdigest()


class _CheckedFiles(IndexDataCacheFile):
    """A kernel's files on disk. Any that is damaged counts as absent, and is written again."""

    def _seal(self, key: Any, code: bytes) -> tuple[Any, ...]:
        # Damaged machine code could crash the process. And after a write that failed, the index
        # may point at the whole code of another signature, or of an older source.
        return self._version, self._source_stamp, key, hashlib.sha256(code).digest()

    def save(self, key: Any, data: Any) -> None:
        code = self._dump(data)
        super().save(key, (self._seal(key, code), code))

    def load(self, key: Any) -> Any:
        try:
            seal, code = super().load(key)
            return pickle.loads(code) if seal == self._seal(key, code) else None
        except Exception:  # There is no entry, or a damaged pickle raised an error of any kind.
            return None

    def _load_index(self) -> dict[Any, str]:
        try:
            return super()._load_index()
        except Exception:
            return {}


class _PackageCache(FunctionCache):
    """Goes stale when any kernel changes. Numba's own misses the callees in other files."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        name = self._impl.filename_base
        self._cache_file = _CheckedFiles(self.cache_path, name, kernel_sources_digest())

    def save_overload(self, sig: Any, data: Any) -> None:
        try:
            super().save_overload(sig, data)
        except OSError:
            _warn_once_of_no_cache()


@cache
def _warn_once_of_no_cache() -> None:
    warnings.warn(
        "ldfa has nowhere to keep its compiled code, so every process compiles it again. "
        "Set NUMBA_CACHE_DIR to a folder that can be written to, and has room.",
        LDFAWarning,
        stacklevel=2,
    )


def _compiled(function: Function, **options: Any) -> Function:
    dispatcher = numba.njit(nogil=True, error_model="numpy", **options)(function)
    try:
        dispatcher._cache = _PackageCache(function)
    except RuntimeError:
        _warn_once_of_no_cache()
    return cast(Function, dispatcher)


def kernel(function: Function) -> Function:
    """Compile on first use, cache on disk, and run without the interpreter lock."""
    return _compiled(function)


def inner_kernel(function: Function) -> Function:
    """A kernel that only other kernels call, which spares compiling its Python wrapper.

    It is cached as part of its callers. Calling it from Python would crash.
    """
    options: dict[str, Any] = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(Function, numba.njit(error_model="numpy", fastmath=False, **options)(function))


def reordering_kernel(function: Function) -> Function:
    """A kernel whose sums may be reordered, so that the compiler can vectorise them."""
    return _compiled(function, fastmath={"reassoc", "contract", "arcp", "nsz"})


def kernel_for(signature: Any) -> Callable[[Function], Function]:
    """A kernel compiled at once for one signature, to which callers' arguments are converted."""

    def decorate(function: Function) -> Function:
        dispatcher: Any = _compiled(function)
        dispatcher.compile(signature)
        dispatcher.disable_compile()
        return dispatcher

    return decorate
