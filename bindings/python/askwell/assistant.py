from dataclasses import dataclass, field
from functools import partial
from typing import Literal, Unpack

from askwell._calls import Cancellation, Progress, Sessions
from askwell._convert import (
    PathLike,
    constant_names,
    decode,
    filter_array,
    record,
    sized,
    text_arguments,
)
from askwell._native import HandleType, Pointer, lib
from askwell.conversation import Conversation, held
from askwell.errors import InvalidArgumentError
from askwell.faq import Faq
from askwell.faq_data import FaqEntry, to_entry
from askwell.index import Citation, Hit, Index, Metadata, to_citation, to_hits
from askwell.model import Model, ModelLike, model_handle, optional_model
from askwell.options import EvaluateOptions, ReaderOptions
from askwell.reader import (
    AFFIRMATIONS,
    CONTINUATIONS,
    Affirmation,
    Continuation,
    ReadingScores,
    evaluate_with,
)

_new_assistant = HandleType("assistant")
new_reply = HandleType("reply")
_KINDS = constant_names("REPLY")


@dataclass(slots=True)
class Reply:
    """It is false if there is no answer."""

    kind: Literal["none", "quote", "faq"]
    text: str | None
    score: float
    citation: Citation | None
    entry: FaqEntry | None
    affirmation: Affirmation | None
    continuation: Continuation | None
    question_shortened: bool
    candidates: list[Hit] = field(repr=False)
    """The best quotations."""
    nearest: list[Hit] = field(repr=False)
    """The nearest passages."""

    def __bool__(self) -> bool:
        return self.kind != "none"


@dataclass(frozen=True)
class Knowledge:
    """What an assistant or a pool answers from."""

    index: Index | None
    faq: Faq | None
    passage: str | None
    reader: Model | None
    passages: int | None
    options: ReaderOptions

    def to_c(self) -> Pointer:
        if self.passage == "":
            raise InvalidArgumentError("the passage is empty")
        return sized(
            "assistant_options",
            index=self.index._handle if self.index else None,
            faq=self.faq._lent_handle if self.faq else None,
            passage=self.passage,
            reader=model_handle(self.reader),
            reader_options=sized("reader_options", self.options),
            passages=self.passages,
        )

    def arguments(self) -> dict[str, object]:
        parts = {name: part for name, part in vars(self).items() if name != "options"}
        return parts | self.options


def open_index(index: Index | PathLike | None) -> Index | None:
    return index if index is None or isinstance(index, Index) else Index(index)


def open_faq(faq: Faq | PathLike | None) -> Faq | None:
    return faq if faq is None or isinstance(faq, Faq) else Faq(faq)


class Assistant:
    """Answers from a FAQ, from an index or a passage, or from both."""

    def __init__(
        self,
        *,
        index: Index | PathLike | None = None,
        faq: Faq | PathLike | None = None,
        passage: str | None = None,
        reader: ModelLike | None = None,
        passages: int | None = None,
        **options: Unpack[ReaderOptions],
    ) -> None:
        """`passages` is the most to read for a question."""
        # Loaded here, so that all the sessions share it.
        model = optional_model(reader) or (Model() if index or passage else None)
        self._knowledge = Knowledge(
            open_index(index), open_faq(faq), passage, model, passages, options
        )
        self._sessions = Sessions(
            partial(_new_assistant, lib.askwell_assistant_create, self._knowledge.to_c())
        )

    def ask(
        self,
        question: str,
        conversation: Conversation | None = None,
        *,
        where: Metadata | None = None,
        cancellation: Cancellation | None = None,
    ) -> Reply:
        query = *text_arguments(question), *filter_array(where)
        with held(conversation) as turns:
            reply = self._sessions.run(
                lambda assistant, token: new_reply(
                    lib.askwell_assistant_ask, assistant, turns, *query, token
                ),
                cancellation,
            )
        return to_reply(reply)

    def evaluate(
        self,
        path: PathLike,
        *,
        progress: Progress | None = None,
        cancellation: Cancellation | None = None,
        **options: Unpack[EvaluateOptions],
    ) -> ReadingScores:
        """As Reader.evaluate, but it must find each passage in its index."""
        function = lib.askwell_assistant_evaluate
        return self._sessions.run(
            partial(evaluate_with, function, path, options, progress), cancellation
        )

    def __reduce__(self) -> tuple[object, ...]:
        return partial(type(self), **self._knowledge.arguments()), ()  # type: ignore[arg-type]


def to_reply(reply: Pointer) -> Reply:
    info = lib.askwell_reply_get(reply)
    return record(
        Reply,
        info,
        kind=_KINDS[info.kind],
        text=None if info.kind == lib.ASKWELL_REPLY_NONE else decode(info.text),
        citation=to_citation(info.citation) if info.citation else None,
        entry=to_entry(info.entry) if info.entry else None,
        affirmation=AFFIRMATIONS.get(info.affirmation),
        continuation=CONTINUATIONS.get(info.continuation),
        candidates=to_hits(lib.askwell_reply_candidate, reply),
        nearest=to_hits(lib.askwell_reply_nearest, reply),
    )
