import dataclasses
import os
import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Unpack

from askwell._calls import Callbacks, Cancellation, interruptibly
from askwell._convert import PathLike, filter_array, record, sized, text_arguments
from askwell._native import NULL, HandleType, Pointer, call, lib
from askwell.assistant import Knowledge, Reply, new_reply, open_faq, open_index, to_reply
from askwell.conversation import Conversation, held
from askwell.faq import Faq
from askwell.faq_data import to_entry
from askwell.faq_results import FaqAnswer, new_faq_answers, to_answer
from askwell.index import Hit, Index, Metadata, new_hits, search_arguments, to_hits
from askwell.model import Model, ModelLike, model_handle, optional_model
from askwell.options import ReaderOptions

_new_pool = HandleType("pool", survives_fork=False)


@dataclass(slots=True)
class PoolLoad:
    running: int
    waiting: int
    refused: int


class Pool:
    """An assistant for a server: it bounds the threads and the queue, and swaps in new models."""

    def __init__(
        self,
        *,
        index: Index | PathLike | None = None,
        faq: Faq | PathLike | None = None,
        passage: str | None = None,
        reader: ModelLike | None = None,
        passages: int | None = None,
        workers: int | None = None,
        queue: int | None = None,
        **options: Unpack[ReaderOptions],
    ) -> None:
        """`workers` calls run at once and `queue` wait. One more raises BusyError."""
        model = optional_model(reader) or (Model() if index or passage or not faq else None)
        self._knowledge = Knowledge(
            open_index(index), open_faq(faq), passage, model, passages, options
        )
        self._sizes = {"workers": workers, "queue": queue}
        self._by_process: dict[int, tuple[Pointer, threading.Lock]] = {}
        self._here()

    def ask(
        self,
        question: str,
        conversation: Conversation | None = None,
        *,
        where: Metadata | None = None,
        cancellation: Cancellation | None = None,
    ) -> Reply:
        query = *text_arguments(question), *filter_array(where)
        return self._reply(lib.askwell_pool_ask, conversation, query, cancellation)

    def read(
        self,
        question: str,
        passage: str,
        conversation: Conversation | None = None,
        *,
        cancellation: Cancellation | None = None,
    ) -> Reply:
        """Answers from this passage alone."""
        query = *text_arguments(question), *text_arguments(passage)
        return self._reply(lib.askwell_pool_read, conversation, query, cancellation)

    def ask_faq(self, question: str, *, cancellation: Cancellation | None = None) -> FaqAnswer:
        query = text_arguments(question)
        ask = partial(new_faq_answers, lib.askwell_pool_ask_faq, self._handle, *query)
        return to_answer(interruptibly(ask, cancellation), 0, to_entry)

    def search(
        self,
        question: str,
        top: int = 5,
        *,
        where: Metadata | None = None,
        cancellation: Cancellation | None = None,
    ) -> list[Hit]:
        query = search_arguments(question, top, where)
        search = partial(new_hits, lib.askwell_pool_search, self._handle, *query)
        return to_hits(lib.askwell_hits_get, interruptibly(search, cancellation))

    def replace(
        self,
        *,
        reader: ModelLike | None = None,
        faq: Faq | PathLike | None = None,
        index: Index | PathLike | None = None,
    ) -> None:
        """Calls that are running finish on the old parts."""
        reader, faq, index = optional_model(reader), open_faq(faq), open_index(index)
        parts = (
            model_handle(reader),
            faq._lent_handle if faq else NULL,
            index._handle if index else NULL,
        )
        handle, replacing = self._here()
        with replacing, Callbacks():
            call(lib.askwell_pool_replace, handle, *parts)
            old = self._knowledge
            self._knowledge = dataclasses.replace(
                old, reader=reader or old.reader, faq=faq or old.faq, index=index or old.index
            )

    @property
    def load(self) -> PoolLoad:
        load = sized("pool_load")
        call(lib.askwell_pool_get_load, self._handle, load)
        return record(PoolLoad, load)

    def __reduce__(self) -> tuple[object, ...]:
        arguments = self._knowledge.arguments() | self._sizes
        return partial(type(self), **arguments), ()  # type: ignore[arg-type]

    @property
    def _handle(self) -> Pointer:
        return self._here()[0]

    def _here(self) -> tuple[Pointer, threading.Lock]:
        """A forked child makes a pool of its own from the same parts."""
        if own := self._by_process.get(os.getpid()):
            return own
        options = self._knowledge.to_c(), sized("pool_options", self._sizes)
        with Callbacks():
            handle = _new_pool(lib.askwell_pool_create, *options)
        return self._by_process.setdefault(os.getpid(), (handle, threading.Lock()))

    def _reply(
        self,
        function: Callable[..., int],
        conversation: Conversation | None,
        query: tuple[object, ...],
        cancellation: Cancellation | None,
    ) -> Reply:
        with held(conversation) as turns:
            ask = partial(new_reply, function, self._handle, turns, *query)
            return to_reply(interruptibly(ask, cancellation))
