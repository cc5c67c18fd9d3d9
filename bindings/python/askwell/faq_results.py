from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, TypeAlias

from askwell._convert import record
from askwell._native import HandleType, Pointer, lib, until_null
from askwell.faq_data import FaqEntry
from askwell.options import Classifier, Vectoriser

Reason: TypeAlias = Literal[
    "answered", "ambiguous", "unsupported", "out_of_domain", "not_a_question"
]
REASONS: dict[int, Reason] = {
    lib.ASKWELL_FAQ_ANSWERED: "answered",
    lib.ASKWELL_FAQ_AMBIGUOUS: "ambiguous",
    lib.ASKWELL_FAQ_UNSUPPORTED: "unsupported",
    lib.ASKWELL_FAQ_OUT_OF_DOMAIN: "out_of_domain",
    lib.ASKWELL_FAQ_NOT_A_QUESTION: "not_a_question",
}
new_faq_answers = HandleType("faq_answers")


@dataclass(slots=True)
class FaqCandidate:
    entry: FaqEntry
    score: float


@dataclass(slots=True)
class FaqAnswer:
    """It is false if the question is rejected."""

    entry: FaqEntry | None
    confidence: float
    reason: Reason
    needs_review: bool
    candidates: list[FaqCandidate]
    """Best first, rejected or not."""

    @property
    def label(self) -> str | None:
        return self.entry.label if self.entry else None

    @property
    def text(self) -> str | None:
        return self.entry.answer if self.entry else None

    def __bool__(self) -> bool:
        return self.entry is not None


def to_answer(answers: Pointer, index: int, entry_at: Callable[[Pointer], FaqEntry]) -> FaqAnswer:
    answer = lib.askwell_faq_answers_get(answers, index)
    candidates = []
    for rank in range(answer.candidate_count):
        candidate = lib.askwell_faq_answers_candidate(answers, index, rank)
        candidates.append(FaqCandidate(entry_at(candidate.entry), candidate.score))
    return FaqAnswer(
        entry_at(answer.entry) if answer.entry else None,
        answer.confidence,
        REASONS[answer.reason],
        bool(answer.needs_review),
        candidates,
    )


@dataclass(slots=True)
class FaqInfo:
    entries: int
    embedded: int
    held_out: int
    held_out_accuracy: float
    vectoriser: Vectoriser
    classifier: Classifier
    threshold: float


@dataclass(slots=True)
class FaqComparison:
    vectoriser: Vectoriser
    classifier: Classifier
    held_out: int
    accuracy: float


@dataclass(slots=True)
class Triggering:
    threshold: float
    answered_correctly: float
    answered_wrongly: float
    rejected_out_of_scope: float


@dataclass(slots=True)
class EntryScores:
    label: str
    questions: int
    precision: float
    recall: float
    f1: float


@dataclass(slots=True)
class Confusion:
    expected: str
    predicted: str
    questions: int


@dataclass(slots=True)
class FaqReport:
    in_scope: int
    out_of_scope: int
    unknown_labels: int
    at_threshold: Triggering
    accuracy: float
    macro_f1: float
    calibration_error: float
    auroc: float
    entries: list[EntryScores]
    """Worst first."""
    confusions: list[Confusion]
    curve: list[Triggering]


def to_report(report: Pointer) -> FaqReport:
    scores = lib.askwell_faq_report_scores(report)
    return record(
        FaqReport,
        scores,
        at_threshold=record(Triggering, scores.at_threshold),
        entries=[record(EntryScores, e) for e in until_null(lib.askwell_faq_report_entry, report)],
        confusions=[
            record(Confusion, c) for c in until_null(lib.askwell_faq_report_confusion, report)
        ],
        curve=[record(Triggering, t) for t in until_null(lib.askwell_faq_report_curve, report)],
    )
