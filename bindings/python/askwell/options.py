"""The keyword options. They have the names and defaults of the structs in askwell.h."""

import os
from typing import Literal, TypeAlias, TypedDict

Precision: TypeAlias = Literal["int8", "fp32"]
Device: TypeAlias = Literal["auto", "cpu", "cuda"]
Vectoriser: TypeAlias = Literal["hybrid", "embedding", "bert", "tfidf", "bag_of_words"]
Classifier: TypeAlias = Literal["mlp", "svm", "knn", "lfda"]


class ModelOptions(TypedDict, total=False):
    precision: Precision
    no_cache: bool
    cache_directory: str | os.PathLike[str]


class SessionOptions(TypedDict, total=False):
    threads: int
    kernel: str


class FileLimits(TypedDict, total=False):
    max_file_bytes: int
    max_nesting: int


class SearchOptions(SessionOptions, total=False):
    max_question_bytes: int


class ReaderOptions(SearchOptions, FileLimits, total=False):
    top: int
    window: int
    step: int
    max_question_tokens: int
    max_answer_tokens: int
    max_passage_bytes: int
    threshold: float
    no_answer: Literal["from_model", "threshold", "null", "marker"]
    passage_format: Literal["auto", "text", "transcript"]
    use_cuda: bool
    all_windows: bool


class DataOptions(FileLimits, total=False):
    encoding: str
    max_passage_bytes: int
    passage_format: Literal["auto", "text", "transcript"]


class EvaluateOptions(FileLimits, total=False):
    encoding: str
    predictions: str | os.PathLike[str]
    score: str | os.PathLike[str]
    history: Literal["own", "gold", "none"]


class TrainOptions(SearchOptions, FileLimits, total=False):
    model: str | os.PathLike[str]
    epochs: float
    learning_rate: float
    dropout: float
    hold_out: float
    rank: int
    batch: int
    checks: int
    seed: int
    full: bool
    precision: Precision
    device: Device
    overwrite: bool
    checkpoint_seconds: float
    encoding: str
    max_passage_bytes: int


class EmbedderOptions(SessionOptions, total=False):
    max_passage_bytes: int
    pooling: Literal["from_model", "mean", "cls", "max", "mean_sqrt_length"]
    normalize: bool


class FaqOptions(SearchOptions, total=False):
    top: int
    threshold: float
    always_encode: bool


class FaqReadOptions(FileLimits, total=False):
    encoding: str
    question_column: str
    answer_column: str
    label_column: str


class FaqUpdateOptions(SearchOptions, total=False):
    max_faq_entries: int


class FaqCompareOptions(FaqUpdateOptions, total=False):
    seed: int
    search: bool


class FaqTrainOptions(FaqCompareOptions, total=False):
    vectoriser: Vectoriser
    classifier: Classifier
    threshold: float
    hidden_units: int
    epochs: int
    neighbours: int
    dimensions: int
    dropout: float
    cost: float
    shrinkage: float
    tune: bool
    device: Device
    tune_steps: int
    tune_learning_rate: float


class IndexOptions(SearchOptions, FileLimits, total=False):
    keep_others: bool
    no_titles: bool
    encoding: str
    site: str
    max_passage_bytes: int


class LearnerOptions(TypedDict, total=False):
    model: str | os.PathLike[str]
    batch: int
    replay: float
    epochs: float
    learning_rate: float
    seed: int
    precision: Precision
    device: Device


class ForumOptions(FileLimits, total=False):
    out: str | os.PathLike[str]
    site: str
    max_passage_bytes: int


class PipelineOptions(TypedDict, total=False):
    top_k: int | None
    doc_stride: int | None
    max_answer_len: int | None
    max_seq_len: int | None
    max_question_len: int | None
    handle_impossible_answer: bool | None
    align_to_words: bool | None
