"""Working through a table a block of rows at a time: in the cache, and on several cores."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from threading import Lock
from typing import TypeVar

from threadpoolctl import ThreadpoolController

Result = TypeVar("Result")
CACHED_VALUES = 2**16  # the work on this many stays in the processor's cache
MOST_THREADS = 6  # each holds a block in memory
_ONE_AT_A_TIME = Lock()  # two callers could otherwise restore each other's limit on BLAS


def blocks(count: int, width: int = 1, values: int = CACHED_VALUES) -> list[slice]:
    """Slices that cover `count` rows of this width, with about so many values in each."""
    size = max(1, values // width)
    return [slice(start, start + size) for start in range(0, count, size)]


def map_blocks(work: Callable[[slice], Result], slices: list[slice]) -> list[Result]:
    """`work` on each of the slices.

    BLAS would use its threads for the matrix products alone. Giving each thread whole blocks
    shares out the rest of the work too, and whatever limits BLAS limits these threads.
    """
    if len(slices) <= 1 or (threads := _thread_count()) == 1:
        return list(map(work, slices))
    with one_blas_thread(), ThreadPoolExecutor(threads) as pool:
        return list(pool.map(work, slices))


@contextmanager
def one_blas_thread() -> Iterator[None]:
    with _ONE_AT_A_TIME, _blas().limit(limits=1):
        yield


def _thread_count() -> int:
    return min([MOST_THREADS, *(each["num_threads"] for each in _blas().info())])


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")
