import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from weakref import WeakSet

from askwell._convert import decode, encode, record, text_arguments
from askwell._native import NULL, HandleType, Pointer, call, ffi, lib, until_null
from askwell.errors import InvalidArgumentError

_new_conversation = HandleType("conversation")


@dataclass(slots=True)
class Turn:
    question: str
    answer: str
    """Empty if there was none."""


class Conversation:
    """The turns so far. Pass it to `ask`, which adds one. Calls that share it take turns."""

    def __init__(self, saved: str | None = None) -> None:
        """`saved` is what `save` returned."""
        self._lock = threading.RLock()
        self._handle = (
            _new_conversation(lib.askwell_conversation_create)
            if saved is None
            else _new_conversation(lib.askwell_conversation_restore, *text_arguments(saved))
        )
        _conversations.add(self)

    @property
    def turns(self) -> list[Turn]:
        with self._lock:
            return [record(Turn, t) for t in until_null(lib.askwell_conversation_get, self._handle)]

    def add(
        self, question: str, answer: str = "", passage: str = "", start: int | None = None
    ) -> None:
        """Adds a turn that was answered elsewhere. `start` defaults to the answer's first place."""
        start = passage.find(answer) if start is None else start
        if start < 0 or not passage.startswith(answer, start):
            raise InvalidArgumentError("the passage does not hold the answer there")
        turn = *text_arguments(question), *text_arguments(answer), len(encode(passage[:start]))
        with self._lock:
            call(lib.askwell_conversation_add, self._handle, *turn)

    def reset(self) -> None:
        with self._lock:
            lib.askwell_conversation_reset(self._handle)

    def save(self) -> str:
        """JSON, which the other languages read too."""
        saved = ffi.new("askwell_text*")
        with self._lock:
            call(lib.askwell_conversation_save, self._handle, saved)
            return decode(saved)

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.save(),)


_conversations: WeakSet[Conversation] = WeakSet()


def _replace_locks() -> None:
    for conversation in _conversations:
        conversation._lock = threading.RLock()


os.register_at_fork(after_in_child=_replace_locks)


@contextmanager
def held(conversation: Conversation | None) -> Iterator[Pointer]:
    if conversation is None:
        yield NULL
    elif not isinstance(conversation, Conversation):
        raise TypeError(f"expected a Conversation, not {type(conversation).__name__}")
    else:
        with conversation._lock:
            yield conversation._handle
