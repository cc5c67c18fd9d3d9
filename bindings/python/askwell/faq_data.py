import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeAlias, Unpack

from askwell._convert import (
    PathLike,
    Paths,
    decode,
    decode_pairs,
    pair_array,
    path_array,
    path_list,
    sized,
    text_arguments,
    text_array,
)
from askwell._native import HandleType, Pointer, c_string, call, lib, until_null
from askwell.options import FaqReadOptions

OUT_OF_SCOPE = "out_of_scope"
_new_data = HandleType("faq_data")


@dataclass(frozen=True, slots=True)
class FaqEntry:
    """The label "out_of_scope" holds examples to reject."""

    label: str
    answer: str = ""
    questions: Sequence[str] = ()
    metadata: Sequence[tuple[str, str]] = ()
    follow_ups: Sequence[tuple[str, str]] = ()
    """Prompts, and the labels that they lead to."""
    follow_up_only: bool = False


class FaqFiles:
    """Files, folders and zip archives, read as one FAQ. A plain path serves for the defaults."""

    def __init__(self, paths: Paths, **options: Unpack[FaqReadOptions]) -> None:
        chosen = sized("faq_read_options", options)
        self._handle = _new_data(lib.askwell_faq_data_read, *path_array(paths), chosen)
        found = until_null(lib.askwell_faq_data_warning, self._handle)
        self.warnings = [c_string(warning) for warning in found]


FaqData: TypeAlias = FaqFiles | Paths | Iterable[FaqEntry]


def data_handle(data: FaqData) -> Pointer:
    if isinstance(data, FaqFiles):
        return data._handle
    items: list[FaqEntry | PathLike] = [*path_list(data)]  # type: ignore[arg-type]
    entries = [item for item in items if isinstance(item, FaqEntry)]
    if len(entries) == len(items):
        return _from_entries(entries)
    if entries:
        raise TypeError("give either paths or entries, not both")
    files = FaqFiles(item for item in items if not isinstance(item, FaqEntry))
    for warning in files.warnings:
        warnings.warn(warning, stacklevel=3)
    return files._handle


def _from_entries(entries: list[FaqEntry]) -> Pointer:
    handle = _new_data(lib.askwell_faq_data_create)
    for entry in entries:
        texts = *text_arguments(entry.label), *text_arguments(entry.answer)
        call(lib.askwell_faq_data_add, handle, *texts, *text_array(entry.questions))
        if entry.label != OUT_OF_SCOPE:  # Its questions make no entry.
            details = *pair_array(entry.metadata), *pair_array(entry.follow_ups)
            call(lib.askwell_faq_data_set_details, handle, *details, entry.follow_up_only)
    return handle


def to_entry(entry: Pointer) -> FaqEntry:
    return FaqEntry(
        decode(entry.label),
        decode(entry.answer),
        tuple(decode(entry.questions[i]) for i in range(entry.question_count)),
        tuple(decode_pairs(entry.metadata, entry.metadata_count)),
        tuple(decode_pairs(entry.follow_ups, entry.follow_up_count)),
        bool(entry.follow_up_only),
    )
