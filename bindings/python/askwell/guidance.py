from typing import Literal, TypeAlias, cast

from askwell._calls import ProcessBound
from askwell._convert import constant, constant_names, text_arguments
from askwell._native import NULL, HandleType, call, ffi, lib

QuestionType: TypeAlias = Literal["what", "where", "when", "who", "why", "how", "other"]

_new_guidance = HandleType("guidance", survives_fork=False)
_TYPES = cast(dict[int, QuestionType], constant_names("TYPE"))


def question_type(question: str) -> QuestionType:
    """The first English question word decides."""
    found = ffi.new("int32_t*")
    call(lib.askwell_question_type, *text_arguments(question), found)
    return _TYPES[found[0]]


class Guidance(ProcessBound):
    """Chooses what people should ask next. Passages are ids of your own."""

    def __init__(self, seed: int = 0) -> None:
        super().__init__(_new_guidance(lib.askwell_guidance_create, seed))

    def add_passage(self, passage: int) -> None:
        call(lib.askwell_guidance_add_passage, self._handle, passage)

    def remove_passage(self, passage: int) -> None:
        lib.askwell_guidance_remove_passage(self._handle, passage)

    def count_annotations(self, passage: int, type: QuestionType, count: int = 1) -> None:
        number = constant("TYPE", type)
        call(lib.askwell_guidance_count_annotations, self._handle, passage, number, count)

    def set_dev_score(self, type: QuestionType, exact_match: float, f1: float) -> None:
        """Both are from 0 to 1."""
        number = constant("TYPE", type)
        call(lib.askwell_guidance_set_dev_score, self._handle, number, exact_match, f1)

    @property
    def weights(self) -> dict[QuestionType, float]:
        return {name: lib.askwell_guidance_weight(self._handle, n) for n, name in _TYPES.items()}

    def next(self, skip: int | None = None) -> tuple[int, QuestionType]:
        """Draws one of the least annotated passages, and a type."""
        avoided = NULL if skip is None else ffi.new("uint64_t*", skip)
        passage, drawn = ffi.new("uint64_t*"), ffi.new("int32_t*")
        call(lib.askwell_guidance_next, self._handle, avoided, passage, drawn)
        return passage[0], _TYPES[drawn[0]]
