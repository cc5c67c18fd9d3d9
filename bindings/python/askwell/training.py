"""Training a reader, and choosing forum threads to collect its data from."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Unpack

from askwell._calls import Callbacks, Cancellation, Progress, long_call
from askwell._convert import PathLike, Paths, path_arguments, path_array, record, sized
from askwell._native import call, ffi, lib
from askwell.errors import InvalidArgumentError
from askwell.options import ForumOptions, TrainOptions


@dataclass(slots=True)
class TrainReport:
    steps: int
    best_step: int
    resumed_from: int
    tokens: int
    skipped: int
    dev_f1: float


@dataclass(slots=True)
class ForumReport:
    """A question counts under the first rule that removes it."""

    questions: int
    no_accepted_answer: int
    low_score: int
    several_questions: int
    wrong_length: int
    links_images_or_code: int
    kept: int


def train_reader(
    data: Paths,
    out: PathLike,
    *,
    dev: Paths = (),
    weights: Sequence[float] | None = None,
    progress: Progress | None = None,
    cancellation: Cancellation | None = None,
    **options: Unpack[TrainOptions],
) -> TrainReport:
    """Leaves the best model in the folder `out`. After Ctrl-C, the same call goes on."""
    files, count = path_array(data)
    dev_files, dev_count = path_array(dev)
    if weights is not None and len(weights) != count:
        raise InvalidArgumentError(f"{len(weights)} weights for {count} files")
    report = sized("train_report")

    def train(callbacks: Callbacks) -> None:
        chosen = sized(
            "train_options",
            options,
            dev=dev_files,
            dev_count=dev_count,
            weights=None if weights is None else ffi.new("double[]", list(weights)),
            progress=callbacks.progress,
        )
        call(lib.askwell_train, files, count, *path_arguments(out), chosen, callbacks.token, report)

    long_call(train, progress, cancellation)
    return record(TrainReport, report)


def select_forum_threads(
    posts: PathLike,
    *,
    progress: Progress | None = None,
    cancellation: Cancellation | None = None,
    **options: Unpack[ForumOptions],
) -> ForumReport:
    """Selects the threads of a Stack Exchange Posts.xml that are fit for collecting dialogues."""
    report = sized("forum_report")

    def select(callbacks: Callbacks) -> None:
        chosen = sized("forum_options", options, progress=callbacks.progress)
        call(lib.askwell_forum_select, *path_arguments(posts), chosen, callbacks.token, report)

    long_call(select, progress, cancellation)
    return record(ForumReport, report)
