"""The loaded library, its errors and its handles. cffi releases the GIL for each call."""

import os
from collections.abc import Callable, Iterator
from importlib import import_module
from itertools import count, takewhile
from pathlib import Path
from typing import Any, TypeAlias

from askwell import errors

Pointer: TypeAlias = Any

ffi = import_module("askwell._declarations").ffi
# It links libaskwell.so, so it gives the functions of both.
lib = ffi.dlopen(str(Path(__file__).with_name("libaskwell_interrupt.so")))
NULL: Pointer = ffi.NULL
NO_INDEX = int(ffi.cast("size_t", -1))

EXCEPTIONS: dict[int, type[Exception]] = {
    lib.ASKWELL_INVALID_ARGUMENT: errors.InvalidArgumentError,
    lib.ASKWELL_INVALID_TEXT: errors.InvalidTextError,
    lib.ASKWELL_NOT_FOUND: errors.NotFoundError,
    lib.ASKWELL_BAD_FILE: errors.BadFileError,
    lib.ASKWELL_UNSUPPORTED: errors.UnsupportedError,
    lib.ASKWELL_LIMIT_EXCEEDED: errors.LimitExceededError,
    lib.ASKWELL_IO: errors.InputOutputError,
    lib.ASKWELL_CANCELLED: errors.CancelledError,
    lib.ASKWELL_OUT_OF_MEMORY: MemoryError,
    lib.ASKWELL_INTERNAL: errors.Error,
    lib.ASKWELL_BUSY: errors.BusyError,
}


def c_string(pointer: Pointer) -> str:
    return str(ffi.string(pointer), "utf-8", "backslashreplace")


def call(function: Callable[..., int], *arguments: object) -> None:
    """Calls a function whose last parameter is the error."""
    error = ffi.new("askwell_error**")
    try:
        if status := function(*arguments, error):
            message = c_string(lib.askwell_error_message(error[0]))
            raise EXCEPTIONS.get(status, errors.Error)(message)
    except OverflowError as cause:
        raise errors.InvalidArgumentError(str(cause)) from None
    finally:
        if error[0]:
            lib.askwell_error_free(error[0])


class HandleType:
    """Makes handles of one C type, which are freed with their last reference."""

    def __init__(self, name: str, *, survives_fork: bool = True) -> None:
        self._output = ffi.typeof(f"askwell_{name}**")
        self._free = getattr(lib, f"askwell_{name}_free")
        self._survives_fork = survives_fork

    def __call__(self, function: Callable[..., int], *arguments: object) -> Pointer:
        """Calls a function whose last parameters are the new handle and the error."""
        output = ffi.new(self._output)
        try:
            call(function, *arguments, output)
        except BaseException:  # Ctrl-C may come just after a success.
            self._free(output[0])
            raise
        return ffi.gc(output[0], self._free if self._survives_fork else self._free_here_only())

    def _free_here_only(self) -> Callable[[Pointer], object]:
        getpid, owner = os.getpid, os.getpid()
        return lambda handle: getpid() == owner and self._free(handle)


def until_null(getter: Callable[..., Pointer], *arguments: object) -> Iterator[Pointer]:
    """The items of a function that takes an index last, and gives null past the end."""
    return takewhile(bool, (getter(*arguments, index) for index in count()))


def keeping(pointer: Pointer, borrowed: object) -> Pointer:
    """The same pointer, which keeps alive what it points to."""
    return ffi.gc(pointer, lambda _: borrowed)
