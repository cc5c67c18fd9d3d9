from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from itertools import count, takewhile
from typing import TypeAlias, Unpack

from askwell._calls import Callbacks, Cancellation, Progress, Sessions, long_call
from askwell._convert import (
    PathLike,
    Paths,
    character_offset,
    decode,
    decode_pairs,
    encode,
    filter_array,
    metadata_array,
    optional_index,
    path_arguments,
    path_array,
    path_list,
    record,
    sized,
    text_arguments,
)
from askwell._native import HandleType, Pointer, call, ffi, lib, until_null
from askwell._saved import Immutable, SavedFile
from askwell.errors import InvalidArgumentError
from askwell.model import ModelLike, model_handle, optional_model
from askwell.options import IndexOptions, SearchOptions

Metadata: TypeAlias = Mapping[str, str | Iterable[str]]
"""Each name has one value or several."""

_new_builder = HandleType("index_builder")
_new_index = HandleType("index")
_new_searcher = HandleType("searcher")
new_hits = HandleType("hits")


@dataclass(slots=True)
class Document:
    source: str
    """What citations call it."""
    text: str
    title: str = ""
    metadata: Metadata = field(default_factory=dict)


@dataclass(slots=True)
class Citation:
    source: str
    title: str
    heading: str
    line: int | None
    """From 1, if the source is a file."""
    utterance: int | None
    metadata: list[tuple[str, str]]
    start_byte: int
    end_byte: int

    def slice_of(self, text: str) -> slice:
        """String offsets, given the source's whole text, which an index does not keep."""
        data = encode(text)
        if self.end_byte > len(data):
            raise InvalidArgumentError(f"that is not the whole text of {self.source}")
        return slice(character_offset(data, self.start_byte), character_offset(data, self.end_byte))


@dataclass(slots=True)
class Hit:
    """A passage, or a quotation from one."""

    text: str
    citation: Citation
    score: float


@dataclass(slots=True)
class IndexSummary:
    documents: int
    passages: int
    embedded: int
    removed: int
    skipped: list[tuple[str, str]]
    """The path of each file that was left out, and the reason."""


class Index(Immutable):
    """Passages to search, in one file."""

    def __init__(
        self, path: PathLike, *, encoder: ModelLike | None = None, **options: Unpack[SearchOptions]
    ) -> None:
        """The file names its encoder, so `encoder` is rarely needed."""
        chosen = sized("searcher_options", options)
        self._encoder = optional_model(encoder)
        self._file, self._options = SavedFile.at(path), options
        with Callbacks():
            self._handle = _new_index(
                lib.askwell_index_open, *path_arguments(path), model_handle(self._encoder)
            )
        self.passages: int = lib.askwell_index_passages(self._handle)
        self._sessions = Sessions(
            partial(_new_searcher, lib.askwell_searcher_create, self._handle, chosen)
        )

    @staticmethod
    def build(
        path: PathLike,
        files: Paths = (),
        *,
        documents: Iterable[Document] = (),
        remove: Paths = (),
        encoder: ModelLike | None = None,
        progress: Progress | None = None,
        cancellation: Cancellation | None = None,
        **options: Unpack[IndexOptions],
    ) -> IndexSummary:
        """Writes an index. One at `path` spares embedding, and stays whole if this fails."""
        model = model_handle(optional_model(encoder))
        # An attempt may be repeated, so no iterator is left to it.
        file_array, texts, removed = path_array(files), list(documents), path_list(remove)

        def attempt(callbacks: Callbacks) -> IndexSummary:
            chosen = sized("index_options", options, encoder=model, progress=callbacks.progress)
            builder = _new_builder(
                lib.askwell_index_builder_create, *path_arguments(path), chosen, callbacks.token
            )
            try:
                for source in removed:
                    call(lib.askwell_index_builder_remove, builder, *path_arguments(source))
                call(lib.askwell_index_builder_add_files, builder, *file_array)
                for document in texts:
                    call(lib.askwell_index_builder_add_text, builder, _to_c(document))
                summary = sized("index_summary")
                call(lib.askwell_index_builder_finish, builder, summary)
                return record(IndexSummary, summary, skipped=_skipped(builder))
            finally:
                ffi.release(builder)  # A traceback would keep it, and its temporary file.

        return long_call(attempt, progress, cancellation)

    def search(
        self,
        question: str,
        top: int = 5,
        *,
        where: Metadata | None = None,
        cancellation: Cancellation | None = None,
    ) -> list[Hit]:
        """A passage must have one of the values in `where` for each of its names."""
        query = search_arguments(question, top, where)
        hits = self._sessions.run(
            lambda searcher, token: new_hits(lib.askwell_searcher_search, searcher, *query, token),
            cancellation,
        )
        return to_hits(lib.askwell_hits_get, hits)

    def __reduce__(self) -> tuple[object, ...]:
        return partial(type(self), encoder=self._encoder, **self._options), (
            self._file.unchanged_path(),
        )


def search_arguments(question: str, top: int, where: Metadata | None) -> tuple[object, ...]:
    if top < 1:
        raise InvalidArgumentError(f"top is {top}, and must be at least 1")
    return *text_arguments(question), top, *filter_array(where)


def to_citation(citation: Pointer) -> Citation:
    return record(
        Citation,
        citation,
        line=citation.line or None,
        utterance=optional_index(citation.utterance),
        metadata=decode_pairs(citation.metadata, citation.metadata_count),
        start_byte=citation.start,
        end_byte=citation.end,
    )


def to_hits(getter: Pointer, owner: Pointer) -> list[Hit]:
    return [
        Hit(decode(h.text), to_citation(h.citation), h.score) for h in until_null(getter, owner)
    ]


def _to_c(document: Document) -> Pointer:
    metadata, metadata_count = metadata_array(document.metadata)
    texts = {"source": document.source, "text": document.text, "title": document.title}
    return sized("document", texts, metadata=metadata, metadata_count=metadata_count)


def _skipped(builder: Pointer) -> list[tuple[str, str]]:
    pairs = (lib.askwell_index_builder_skipped(builder, index) for index in count())
    return [(decode(p.first), decode(p.second)) for p in takewhile(lambda p: p.first.data, pairs)]
