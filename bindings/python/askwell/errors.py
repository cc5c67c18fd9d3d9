"""What a call can raise, MemoryError and TypeError aside."""


class Error(Exception):
    """The base of them all. The message names the file, place and cause."""


class InvalidArgumentError(Error, ValueError):
    pass


class InvalidTextError(InvalidArgumentError):
    """Text that is not Unicode."""


class LimitExceededError(InvalidArgumentError):
    """The message names the option that raises the limit."""


class NotFoundError(Error, FileNotFoundError):
    pass


class BadFileError(Error):
    """A file is damaged or inconsistent."""


class UnsupportedError(Error):
    pass


class InputOutputError(Error, OSError):
    pass


class CancelledError(Error):
    """The call's Cancellation was cancelled."""


class BusyError(Error):
    """A pool's queue is full. The same call may work later."""
