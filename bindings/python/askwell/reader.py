from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Literal, TypeAlias, Unpack

from askwell._calls import Callbacks, Cancellation, Progress, Sessions
from askwell._convert import (
    PathLike,
    character_offset,
    decode,
    encode,
    optional_index,
    pair_array,
    path_arguments,
    record,
    several,
    sized,
    text_arguments,
)
from askwell._native import HandleType, Pointer, call, lib, until_null
from askwell.conversation import Conversation, held
from askwell.model import DEFAULT_READER, ModelLike, as_model
from askwell.options import EvaluateOptions, ReaderOptions

Affirmation: TypeAlias = Literal["yes", "no", "neither"]
Continuation: TypeAlias = Literal["follow_up", "maybe_follow_up", "dont_follow_up"]

AFFIRMATIONS: dict[int, Affirmation] = {
    lib.ASKWELL_YES: "yes",
    lib.ASKWELL_NO: "no",
    lib.ASKWELL_NEITHER: "neither",
}
CONTINUATIONS: dict[int, Continuation] = {
    lib.ASKWELL_FOLLOW_UP: "follow_up",
    lib.ASKWELL_MAYBE_FOLLOW_UP: "maybe_follow_up",
    lib.ASKWELL_DONT_FOLLOW_UP: "dont_follow_up",
}
_new_reader = HandleType("reader")
_new_answers = HandleType("answers")


@dataclass(slots=True)
class Span:
    """A quotation: `passage[start:end] == text`."""

    text: str
    start: int
    end: int
    score: float
    utterance: int | None
    """In a transcript, from 0."""


@dataclass(slots=True)
class Answer:
    """It is false if the passage holds no answer."""

    span: Span | None
    candidates: list[Span]
    """Best first, answer or not."""
    affirmation: Affirmation | None
    continuation: Continuation | None
    question_shortened: bool

    @property
    def text(self) -> str | None:
        return self.span.text if self.span else None

    def __bool__(self) -> bool:
        return self.span is not None


@dataclass(slots=True)
class ReadingScores:
    """Percentages, and 0 where the data's format has no such score."""

    questions: int
    exact_match: float
    f1: float
    unanswerable_questions: int
    answerable_f1: float
    unanswerable_f1: float
    unfiltered_f1: float
    heq_q: float
    heq_d: float
    yes_no_accuracy: float
    yes_no_macro_f1: float
    follow_up_accuracy: float
    follow_up_macro_f1: float
    no_answer_precision: float
    no_answer_recall: float
    utterance_match: float
    recall_at_1: float
    recall_at_5: float


class Reader:
    """Finds the answer to a question in a passage of any length."""

    def __init__(self, model: ModelLike = DEFAULT_READER, **options: Unpack[ReaderOptions]) -> None:
        chosen = sized("reader_options", options)
        self.model = as_model(model)
        self._options = options
        self._sessions = Sessions(
            partial(_new_reader, lib.askwell_reader_create, self.model._handle, chosen)
        )

    def ask(
        self,
        question: str,
        passage: str,
        conversation: Conversation | None = None,
        *,
        cancellation: Cancellation | None = None,
    ) -> Answer:
        """With a conversation, it answers in the light of the earlier turns, and adds this one."""
        texts = *text_arguments(question), *text_arguments(passage)
        with held(conversation) as turns:
            start = (lib.askwell_conversation_ask, turns) if turns else (lib.askwell_reader_ask,)
            answers = self._sessions.run(
                lambda reader, token: _new_answers(*start, reader, *texts, token), cancellation
            )
        return _answer(answers, 0, passage)

    def ask_batch(
        self, queries: Iterable[tuple[str, str]], *, cancellation: Cancellation | None = None
    ) -> list[Answer]:
        """An answer for each pair of a question and a passage."""
        return self._ask_all(lib.askwell_reader_ask_batch, queries, (), cancellation)

    def evaluate(
        self,
        path: PathLike,
        *,
        progress: Progress | None = None,
        cancellation: Cancellation | None = None,
        **options: Unpack[EvaluateOptions],
    ) -> ReadingScores:
        """Scores it on a SQuAD, QuAC, DoQA, FriendsQA or CSV file."""
        function = lib.askwell_reader_evaluate_with
        return self._sessions.run(
            partial(evaluate_with, function, path, options, progress), cancellation
        )

    def _ask_all(
        self,
        function: Callable[..., int],
        queries: Iterable[tuple[str, str]],
        more_arguments: tuple[object, ...],
        cancellation: Cancellation | None,
    ) -> list[Answer]:
        pairs = several(queries)
        arguments = *pair_array(pairs, "askwell_query"), *more_arguments
        answers = self._sessions.run(
            lambda reader, token: _new_answers(function, reader, *arguments, token), cancellation
        )
        return [_answer(answers, i, passage) for i, (_, passage) in enumerate(pairs)]

    def __reduce__(self) -> tuple[object, ...]:
        return partial(type(self), **self._options), (self.model,)


def evaluate_with(
    function: Callable[..., int],
    path: PathLike,
    options: EvaluateOptions,
    progress: Progress | None,
    session: Pointer,
    token: Pointer,
) -> ReadingScores:
    scores = sized("reading_scores")
    with Callbacks(token, progress) as callbacks:
        chosen = sized("evaluate_options", options, progress=callbacks.progress)
        call(function, session, *path_arguments(path), chosen, token, scores)
    return record(ReadingScores, scores)


def _answer(answers: Pointer, index: int, passage: str) -> Answer:
    data = None if passage.isascii() else encode(passage)
    candidates = []
    for span in until_null(lib.askwell_answers_candidate, answers, index):
        text = decode(span.text)
        start = span.start if data is None else character_offset(data, span.start)
        utterance = optional_index(span.utterance)
        candidates.append(Span(text, start, start + len(text), span.score, utterance))
    answer = lib.askwell_answers_get(answers, index)
    return Answer(
        candidates[0] if answer.span else None,
        candidates,
        AFFIRMATIONS.get(answer.affirmation),
        CONTINUATIONS.get(answer.continuation),
        bool(answer.question_shortened),
    )
