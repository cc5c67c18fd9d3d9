"""Downloads. The library says which files it lacks, and at which revision."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_token: ContextVar[str | bool | None] = ContextVar("token", default=None)


@contextmanager
def access_token(token: str | bool | None) -> Iterator[None]:
    earlier = _token.set(token)
    try:
        yield
    finally:
        _token.reset(earlier)


def download(repository: str, revision: str, file: str, cache: str) -> bool:
    """False if the model has no such file."""
    # It is slow to import, and a warm cache does not need it.
    from huggingface_hub import errors, hf_hub_download

    try:
        hf_hub_download(repository, file, revision=revision, cache_dir=cache, token=_token.get())
    except errors.LocalEntryNotFoundError as error:
        # A mirror's bare 404 is reported as if the Hub had not been reached.
        response = getattr(error.__cause__, "response", None)
        if getattr(response, "status_code", None) != 404:
            raise
        return False
    except errors.EntryNotFoundError:
        return False
    return True
