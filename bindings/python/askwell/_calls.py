"""How calls run: cancelled by Ctrl-C, from many threads, and calling back into Python."""

import os
import threading
from collections.abc import Callable
from types import TracebackType
from typing import NoReturn, TypeAlias, TypeVar

from askwell import _hub
from askwell._native import NULL, HandleType, Pointer, c_string, ffi, lib
from askwell.errors import CancelledError, NotFoundError, UnsupportedError

T = TypeVar("T")
Progress: TypeAlias = Callable[[str, int, int], object]
"""Takes the stage, the work done and the total. What it raises ends the call."""

_new_cancellation = HandleType("cancellation")
_main_thread = threading.main_thread().ident
# Cancellations that were never cancelled. Making one is a large part of a short call's overhead.
_spare_tokens: list[Pointer] = []


def _adopt_main_thread() -> None:
    global _main_thread
    _main_thread = threading.get_ident()


os.register_at_fork(after_in_child=_adopt_main_thread)


class Cancellation:
    """Once cancelled, from any thread, the calls that are given it raise CancelledError."""

    def __init__(self) -> None:
        self._handle = _new_cancellation(lib.askwell_cancellation_create)

    def cancel(self) -> None:
        lib.askwell_cancellation_cancel(self._handle)


def _spare_token() -> Pointer:
    try:
        return _spare_tokens.pop()
    except IndexError:
        return Cancellation()._handle


def interruptibly(action: Callable[[Pointer], T], cancellation: Cancellation | None) -> T:
    """Gives `action` a C cancellation, which on the main thread Ctrl-C cancels too."""
    token = cancellation._handle if cancellation else _spare_token()
    watching = threading.get_ident() == _main_thread
    try:
        try:
            if watching:
                lib.askwell_interrupt_begin(token)
            result = action(token)
        finally:
            interrupted = watching and lib.askwell_interrupt_end(token)
    except CancelledError:
        if cancellation or not interrupted:
            raise
    else:
        if not cancellation and not interrupted:
            _spare_tokens.append(token)
        return result
    # The program's handler raised nothing, so the call starts again, as a system call would.
    return interruptibly(action, None)


class Sessions:
    """Lends each running call a session of its own. It has no lock for a fork to leave held."""

    def __init__(self, make: Callable[[], Pointer]) -> None:
        self._make = make
        self._idle = [make()]

    def run(self, action: Callable[[Pointer, Pointer], T], cancellation: Cancellation | None) -> T:
        """`action` takes the session and a C cancellation."""
        try:
            session = self._idle.pop()
        except IndexError:
            session = self._make()
        try:
            return interruptibly(lambda token: action(session, token), cancellation)
        finally:
            self._idle.append(session)


class Callbacks:
    """While it is entered, this thread's calls download the models that they lack.

    An exception cannot cross the library, so one from a callback is raised on leaving.
    """

    def __init__(self, token: Pointer = NULL, progress: Progress | None = None) -> None:
        self.token = token
        self.progress: Pointer = None
        self._raised: BaseException | None = None
        self._download_error: Exception | None = None
        self._downloader = ffi.callback(
            "askwell_downloader", self._download, lib.ASKWELL_CANCELLED, self._stop
        )
        if progress:
            self.progress = ffi.callback(
                "askwell_progress",
                lambda _, stage, done, total: (progress(c_string(stage), done, total), None)[1],
                onerror=self._stop,
            )

    def __enter__(self) -> "Callbacks":
        lib.askwell_set_downloader(self._downloader, NULL)
        return self

    def __exit__(self, _: object, error: BaseException | None, __: TracebackType | None) -> None:
        lib.askwell_set_downloader(NULL, NULL)
        if self._raised:
            raise self._raised from None
        if isinstance(error, NotFoundError) and (cause := self._download_error):
            raise NotFoundError(f"{error}\nThe download failed: {cause}") from cause

    def _stop(self, _: object, error: BaseException, __: object) -> None:
        self._raised = self._raised or error
        lib.askwell_cancellation_cancel(self.token)

    def _download(self, _: Pointer, *names: Pointer) -> int:
        try:
            found = _hub.download(*(os.fsdecode(ffi.string(name)) for name in names))
        except Exception as error:  # The cache may have enough, so the library decides.
            self._download_error = error
            return int(lib.ASKWELL_IO)
        return int(lib.ASKWELL_OK if found else lib.ASKWELL_NOT_FOUND)


def long_call(
    action: Callable[[Callbacks], T], progress: Progress | None, cancellation: Cancellation | None
) -> T:
    def attempt(token: Pointer) -> T:
        with Callbacks(token, progress) as callbacks:
            return action(callbacks)

    return interruptibly(attempt, cancellation)


class ProcessBound:
    """For handles whose locks or threads would be broken in a forked child."""

    def __init__(self, handle: Pointer) -> None:
        self._owner = os.getpid()
        self._own_handle = handle

    @property
    def _handle(self) -> Pointer:
        if os.getpid() != self._owner:
            raise UnsupportedError(f"a forked child must make its own {type(self).__name__}")
        if self._own_handle is None:
            raise UnsupportedError(f"this {type(self).__name__} is closed")
        return self._own_handle

    def __reduce__(self) -> NoReturn:
        raise TypeError(f"a {type(self).__name__} belongs to one process, and cannot be pickled")
