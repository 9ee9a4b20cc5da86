"""Edited code runs in a process of its own, which cannot write files and can always be stopped."""

import multiprocessing
import os
import pickle
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import Connection
from typing import Any

import cloudpickle
import psutil

from labkit.exercises.watching import MEGABYTE

FORKS = sys.platform == "linux"  # it takes no time, but macOS's own libraries do not survive it
START_METHOD = "fork" if FORKS else "loky"
MOST_GROWTH = 1024 * MEGABYTE
WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
_OUTSIDE = ("os.", "shutil.", "subprocess.", "socket.", "sqlite3.", "builtins.input")
_READING = ("os.listdir", "os.scandir", "os.putenv")


def isolated(job: Callable[[], Any], seconds: float, method: str = START_METHOD) -> Any:
    """The job's result, from copies of all that it uses. None if it fails or overruns."""
    try:
        copied = cloudpickle.dumps(job)
    except (TypeError, ValueError, pickle.PickleError):  # it uses an open file, say
        return None
    receiver, sender = multiprocessing.Pipe(duplex=False)
    worker = _context(method).Process(target=_work, args=(copied, sender))
    with receiver, sender:
        worker.start()
        try:
            sender.close()
            return _await(receiver, psutil.Process(worker.pid), seconds)
        except (EOFError, psutil.Error):
            return None
        finally:
            with suppress(psutil.Error):
                psutil.Process(worker.pid).kill()
            worker.join()


def _context(method: str) -> Any:
    if method == "loky":  # unlike "spawn", it does not run the caller's script again
        import_module("joblib.externals.loky")
    return multiprocessing.get_context(method)


def _await(receiver: Connection, worker: psutil.Process, seconds: float) -> Any:
    most = psutil.Process().memory_info().rss + MOST_GROWTH
    deadline = time.monotonic() + 10 * seconds  # for one that sleeps; a busy machine gets longer
    while not receiver.poll(0.02):
        spent = sum(worker.cpu_times()[:2])
        if spent > seconds or worker.memory_info().rss > most or time.monotonic() > deadline:
            return None
    return receiver.recv()


def _work(copied: bytes, sender: Connection) -> None:
    try:
        job = pickle.loads(copied)
        sys.addaudithook(_refuse_writes)
        sender.send(job())
    finally:
        os._exit(0)  # at once: a fork must not flush or close what it shares with the kernel


def _refuse_writes(event: str, arguments: tuple[Any, ...]) -> None:
    writes = arguments[2] & WRITING if event == "open" else event.startswith(_OUTSIDE)
    if writes and event not in _READING:
        raise PermissionError(f"edited code may not use {event}")
