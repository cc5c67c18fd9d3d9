"""Passages and data sets in files, read with the library's own parsers."""

from dataclasses import dataclass
from typing import Literal, Unpack

from askwell._convert import PathLike, constant, decode, path_arguments, record, sized
from askwell._native import HandleType, call, lib
from askwell.options import DataOptions

_new_passage = HandleType("passage")
_new_string = HandleType("string")


@dataclass(slots=True)
class DataStatistics:
    """The last three are percentages."""

    passages: int
    questions: int
    dialogues: int
    questions_per_dialogue: float
    words_per_question: float
    words_per_answer: float
    extractive: float
    yes_no: float
    unanswered: float


def read_passage(path: PathLike, **options: Unpack[DataOptions]) -> str:
    """A file in any encoding, plain or gzipped. FriendsQA scenes become `Name: text` lines."""
    chosen = sized("read_options", options)
    passage = _new_passage(lib.askwell_passage_read, *path_arguments(path), chosen)
    return decode(lib.askwell_passage_text(passage))


def describe_data_set(path: PathLike, **options: Unpack[DataOptions]) -> DataStatistics:
    chosen, statistics = sized("read_options", options), sized("data_statistics")
    call(lib.askwell_data_set_describe, *path_arguments(path), chosen, statistics)
    return record(DataStatistics, statistics)


def convert_data_set(
    path: PathLike, to: Literal["squad", "quac", "friendsqa", "csv"], **options: Unpack[DataOptions]
) -> str:
    arguments = *path_arguments(path), sized("read_options", options), constant("FORMAT", to)
    converted = _new_string(lib.askwell_data_set_convert, *arguments)
    return decode(lib.askwell_string_get(converted))
