"""As much of askwell's C ABI as the benchmarks call."""

import ctypes as c
import weakref
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from harness.common import ROOT, Floats

library = c.CDLL(str(ROOT / "build/lib/libaskwell.so"))
library.askwell_error_message.restype = c.c_char_p
library.askwell_embedder_dimensions.restype = c.c_size_t
library.askwell_answers_get.restype = c.POINTER(c.c_void_p)
library.askwell_faq_answers_candidate.restype = c.POINTER(c.c_void_p)


class Text(c.Structure):
    _fields_ = (("data", c.c_char_p), ("length", c.c_size_t))


class ModelOptions(c.Structure):
    _fields_ = (("size", c.c_size_t), ("precision", c.c_int32), ("no_cache", c.c_int32))


class SessionOptions(c.Structure):
    """How the options of every session begin."""

    _fields_ = (("size", c.c_size_t), ("threads", c.c_size_t))


class EmbedderOptions(c.Structure):
    _fields_ = (
        *SessionOptions._fields_,
        ("kernel", Text),
        ("max_passage_bytes", c.c_size_t),
        ("pooling", c.c_int32),
        ("normalize", c.c_int32),
    )


def call(name: str, *arguments: object) -> None:
    error = c.c_void_p()
    if getattr(library, f"askwell_{name}")(*arguments, c.byref(error)) != 0:
        raise RuntimeError(library.askwell_error_message(error).decode())


def text(value: str) -> tuple[bytes, c.c_size_t]:
    data = value.encode()
    return data, c.c_size_t(len(data))


def text_array(values: Sequence[str]) -> tuple[object, c.c_size_t]:
    return (Text * len(values))(*(Text(*text(value)) for value in values)), c.c_size_t(len(values))


class Handle:
    def __init__(self, kind: str, function: str, *arguments: object) -> None:
        self._as_parameter_ = c.c_void_p()
        call(function, *arguments, c.byref(self._as_parameter_))
        weakref.finalize(self, getattr(library, f"askwell_{kind}_free"), self._as_parameter_)


def load_model(folder: str, precision: str = "int8") -> Handle:
    options = ModelOptions(c.sizeof(ModelOptions), precision == "fp32")
    return Handle("model", "model_load", *text(folder), c.byref(options))


class Tokenizer(Handle):
    def __init__(self, folder: str) -> None:
        super().__init__("tokenizer", "tokenizer_load", *text(folder))

    def encode(self, value: str) -> Handle:
        return Handle("tokens", "tokenizer_encode", self, *text(value))


class Embedder(Handle):
    POOLINGS = ("model", "mean", "cls", "max")

    def __init__(self, model: Handle, threads: int, pooling: str = "model") -> None:
        """Any pooling but the model's own leaves the vectors unnormalised."""
        options = EmbedderOptions(c.sizeof(EmbedderOptions), threads)
        options.pooling = self.POOLINGS.index(pooling)
        options.normalize = 0 if pooling == "model" else -1
        super().__init__("embedder", "embedder_create", model, c.byref(options))
        self.dimensions: int = library.askwell_embedder_dimensions(self)

    def embed(self, values: Sequence[str]) -> Floats:
        vectors = np.empty((len(values), self.dimensions), np.float32)
        room = c.c_void_p(vectors.ctypes.data), c.c_size_t(vectors.size)
        call("embedder_embed", self, *text_array(values), None, *room, None)
        return vectors


def best_text(answers: Handle) -> str:
    span = library.askwell_answers_get(answers, c.c_size_t(0))[0]
    return str(Text.from_address(span).data.decode()) if span else ""


class Reader(Handle):
    def __init__(self, model: Handle, threads: int) -> None:
        options = SessionOptions(c.sizeof(SessionOptions), threads)
        super().__init__("reader", "reader_create", model, c.byref(options))

    def ask(self, question: str, passage: str) -> str:
        return best_text(
            Handle("answers", "reader_ask", self, *text(question), *text(passage), None)
        )

    def converse(self, questions: Sequence[str], passage: str) -> list[str]:
        talk, source = Handle("conversation", "conversation_create"), text(passage)
        return [
            best_text(Handle("answers", "conversation_ask", talk, self, *text(q), *source, None))
            for q in questions
        ]


class Faq(Handle):
    def __init__(self, path: str, threads: int) -> None:
        model = Handle("faq_model", "faq_model_load", *text(path), None)
        options = SessionOptions(c.sizeof(SessionOptions), threads)
        super().__init__("faq", "faq_create", model, c.byref(options))

    def ask(self, question: str) -> Handle:
        return Handle("faq_answers", "faq_ask", self, *text(question), None)

    def classify(self, questions: Sequence[str]) -> list[str]:
        """The label of each first candidate."""
        answers = Handle("faq_answers", "faq_ask_batch", self, *text_array(questions), None)
        first = library.askwell_faq_answers_candidate
        entries = (first(answers, c.c_size_t(i), c.c_size_t(0))[0] for i in range(len(questions)))
        return [Text.from_address(entry).data.decode() for entry in entries]


def build_index(threads: int, source: Path, out: Path) -> None:
    options = c.byref(SessionOptions(c.sizeof(SessionOptions), threads))
    builder = Handle("index_builder", "index_builder_create", *text(str(out)), options, None)
    call("index_builder_add_files", builder, *text_array([str(source)]))
    call("index_builder_finish", builder, None)


class AssistantOptions(c.Structure):
    _fields_ = (
        ("size", c.c_size_t),
        ("index", c.c_void_p),
        ("faq", c.c_void_p),
        ("passage", Text),
        ("reader", c.c_void_p),
        ("reader_options", c.POINTER(SessionOptions)),
    )


class Assistant(Handle):
    def __init__(self, path: str, threads: int) -> None:
        index = Handle("index", "index_open", *text(path), None)
        options = AssistantOptions(c.sizeof(AssistantOptions), index._as_parameter_)
        options.reader_options = c.pointer(SessionOptions(c.sizeof(SessionOptions), threads))
        super().__init__("assistant", "assistant_create", c.byref(options))

    def ask(self, question: str) -> Handle:
        return Handle(
            "reply", "assistant_ask", self, None, *text(question), None, c.c_size_t(0), None
        )


class Pool(Handle):
    def __init__(self, model: Handle, threads: int) -> None:
        options = AssistantOptions(c.sizeof(AssistantOptions), reader=model._as_parameter_)
        options.reader_options = c.pointer(SessionOptions(c.sizeof(SessionOptions), threads))
        super().__init__("pool", "pool_create", c.byref(options), None)

    def ask(self, question: str, passage: str) -> Handle:
        return Handle("reply", "pool_read", self, None, *text(question), *text(passage), None)
