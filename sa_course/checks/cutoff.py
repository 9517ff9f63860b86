"""A time limit for students' code that needs neither signals nor a second process."""

import ctypes
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

PATIENCE = 5  # waiting, and sharing a busy machine, may take this many times the limit


class TooLong(BaseException):
    """Raised inside code that runs past its limit. `except Exception` does not swallow it."""


@contextmanager
def cut_off(seconds: float) -> Iterator[None]:
    """Raise `TooLong` in the body once it has had `seconds` of processor time."""
    throw = ctypes.pythonapi.PyThreadState_SetAsyncExc
    thread, finished = ctypes.c_ulong(threading.get_ident()), threading.Event()
    processor_end, clock_end = time.process_time() + seconds, time.monotonic() + PATIENCE * seconds

    def watch() -> None:
        while not finished.wait(0.1):
            if time.process_time() > processor_end or time.monotonic() > clock_end:
                throw(thread, ctypes.py_object(TooLong))

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        finished.set()
        watcher.join()
