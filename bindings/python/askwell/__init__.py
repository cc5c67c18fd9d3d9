"""Answers questions from your own documents, FAQ and chat logs, on a CPU."""

from askwell import _native
from askwell._calls import Cancellation
from askwell.assistant import Assistant, Reply
from askwell.conversation import Conversation, Turn
from askwell.data_sets import convert_data_set, describe_data_set, read_passage
from askwell.embedder import Embedder
from askwell.errors import (
    BadFileError,
    BusyError,
    CancelledError,
    Error,
    InputOutputError,
    InvalidArgumentError,
    InvalidTextError,
    LimitExceededError,
    NotFoundError,
    UnsupportedError,
)
from askwell.faq import Faq
from askwell.faq_data import FaqEntry, FaqFiles
from askwell.faq_results import FaqAnswer, FaqCandidate, FaqComparison, FaqReport
from askwell.guidance import Guidance, question_type
from askwell.index import Citation, Document, Hit, Index, IndexSummary
from askwell.learner import Learner, ModelVersion
from askwell.model import DEFAULT_ENCODER, DEFAULT_READER, Model, kernels
from askwell.pipelines import QuestionAnsweringPipeline, pipeline
from askwell.pool import Pool
from askwell.reader import Answer, Reader, ReadingScores, Span
from askwell.review import ReviewGroup, ReviewQueue
from askwell.training import select_forum_threads, train_reader

__version__ = _native.c_string(_native.lib.askwell_version())
__all__ = [
    "Answer",
    "Assistant",
    "BadFileError",
    "BusyError",
    "Cancellation",
    "CancelledError",
    "Citation",
    "Conversation",
    "DEFAULT_ENCODER",
    "DEFAULT_READER",
    "Document",
    "Embedder",
    "Error",
    "Faq",
    "FaqAnswer",
    "FaqCandidate",
    "FaqComparison",
    "FaqEntry",
    "FaqFiles",
    "FaqReport",
    "Guidance",
    "Hit",
    "Index",
    "IndexSummary",
    "InputOutputError",
    "InvalidArgumentError",
    "InvalidTextError",
    "Learner",
    "LimitExceededError",
    "Model",
    "ModelVersion",
    "NotFoundError",
    "Pool",
    "QuestionAnsweringPipeline",
    "Reader",
    "ReadingScores",
    "Reply",
    "ReviewGroup",
    "ReviewQueue",
    "Span",
    "Turn",
    "UnsupportedError",
    "convert_data_set",
    "describe_data_set",
    "kernels",
    "pipeline",
    "question_type",
    "read_passage",
    "select_forum_threads",
    "train_reader",
]
