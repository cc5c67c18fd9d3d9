from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Unpack

from askwell._calls import Callbacks, Cancellation, long_call
from askwell._convert import several, sized, text_array
from askwell._native import NULL, HandleType, Pointer, ffi, lib, until_null
from askwell.faq import Faq
from askwell.faq_data import to_entry
from askwell.faq_results import FaqAnswer, to_answer
from askwell.model import ModelLike, model_handle, optional_model
from askwell.options import SearchOptions

_new_review = HandleType("review")
_new_groups = HandleType("review_groups")


@dataclass(slots=True)
class ReviewGroup:
    questions: list[str]
    """A question, then its near-duplicates."""
    answer: FaqAnswer | None
    """The FAQ's, to the first."""


class ReviewQueue:
    """Chooses which live questions a person should label next. It remembers their embeddings."""

    def __init__(self, encoder: ModelLike | None = None, **options: Unpack[SearchOptions]) -> None:
        """`encoder` serves while there is no FAQ."""
        self._encoder, self._options = optional_model(encoder), options
        self._c_options = sized("faq_train_options", options, encoder=model_handle(self._encoder))
        # A C queue is tied to one cancellation, so a call that fails does not put it back.
        self._idle = [self._make()]

    def next(
        self, waiting: Sequence[str] | Mapping[str, int], wanted: int = 10, faq: Faq | None = None
    ) -> list[ReviewGroup]:
        """The most informative first. A mapping says how often each question was asked."""
        questions = several(waiting)
        texts, count = text_array(questions)
        times = list(waiting.values()) if isinstance(waiting, Mapping) else NULL
        arguments = faq._lent_handle if faq else NULL, texts, times, count, wanted
        try:
            review, cancellation = self._idle.pop()
        except IndexError:
            review, cancellation = self._make()
        groups = long_call(
            lambda _: _new_groups(lib.askwell_review_next, review, *arguments), None, cancellation
        )
        self._idle.append((review, cancellation))
        answers = lib.askwell_review_groups_answers(groups)
        return [
            ReviewGroup(
                [questions[i] for i in ffi.unpack(group.questions, group.count)],
                to_answer(answers, index, to_entry) if faq else None,
            )
            for index, group in enumerate(until_null(lib.askwell_review_groups_get, groups))
        ]

    def __reduce__(self) -> tuple[object, ...]:
        return partial(type(self), **self._options), (self._encoder,)

    def _make(self) -> tuple[Pointer, Cancellation]:
        cancellation = Cancellation()
        with Callbacks():
            review = _new_review(lib.askwell_review_create, self._c_options, cancellation._handle)
        return review, cancellation
