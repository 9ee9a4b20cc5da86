"""Working through blocks of rows on several cores."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from threading import Lock
from typing import TypeVar

from threadpoolctl import ThreadpoolController

Result = TypeVar("Result")
MOST_THREADS = 6  # each holds a block in memory
_ONE_AT_A_TIME = Lock()  # two callers could otherwise restore each other's limit on BLAS


def map_blocks(work: Callable[[slice], Result], count: int, size: int) -> list[Result]:
    """`work` on each slice of `size` out of `count` rows.

    BLAS would use its threads for the matrix products alone. Giving each thread whole blocks
    shares out the rest of the work too, and whatever limits BLAS limits these threads.
    """
    if count <= size:
        return [work(slice(0, count))]
    blocks = [slice(start, start + size) for start in range(0, count, size)]
    threads = min(len(blocks), MOST_THREADS, *(each["num_threads"] for each in _blas().info()))
    if threads == 1:
        return list(map(work, blocks))
    with one_blas_thread(), ThreadPoolExecutor(threads) as pool:
        return list(pool.map(work, blocks))


@contextmanager
def one_blas_thread() -> Iterator[None]:
    with _ONE_AT_A_TIME, _blas().limit(limits=1):
        yield


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")
