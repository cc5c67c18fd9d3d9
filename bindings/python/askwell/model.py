from dataclasses import dataclass
from functools import partial
from typing import Self, TypeAlias, Unpack

from askwell._calls import Callbacks
from askwell._convert import (
    PathLike,
    constant_names,
    encode,
    path_arguments,
    record,
    sized,
)
from askwell._native import NULL, HandleType, Pointer, c_string, ffi, lib, until_null
from askwell.options import ModelOptions, Precision

DEFAULT_READER = "askwell:reader"
DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"

new_model = HandleType("model")
_new_tokenizer = HandleType("tokenizer")
_new_tokens = HandleType("tokens")
_PRECISIONS = constant_names("PRECISION")


@dataclass(slots=True)
class ModelInfo:
    name: str
    """An absolute path, or a name with its commit."""
    architecture: str
    layers: int
    hidden_size: int
    vocabulary_size: int
    max_tokens: int
    precision: Precision
    has_span_head: bool
    reads_history: bool


@dataclass(slots=True)
class Token:
    id: int
    text: str
    """The vocabulary's entry."""
    start: int
    end: int


class Model:
    """Weights and a tokenizer, from a folder or by Hugging Face name. Objects can share one."""

    info: ModelInfo

    def __init__(self, name: PathLike = DEFAULT_READER, **options: Unpack[ModelOptions]) -> None:
        chosen = sized("model_options", options)
        with Callbacks():
            self._adopt(new_model(lib.askwell_model_load, *path_arguments(name), chosen), options)

    @classmethod
    def _from_handle(cls, handle: Pointer) -> Self:
        model = cls.__new__(cls)
        model._adopt(handle, {})
        return model

    def _adopt(self, handle: Pointer, options: ModelOptions) -> None:
        info = lib.askwell_model_get_info(handle)
        self.info = record(ModelInfo, info, precision=_PRECISIONS[info.precision])
        self._handle = handle
        self._options: ModelOptions = {**options, "precision": self.info.precision}

    def tokenize(self, text: str) -> list[Token]:
        """Adds no [CLS] or [SEP]."""
        data = encode(text)
        tokenizer = _new_tokenizer(lib.askwell_tokenizer_from_model, self._handle)
        tokens = _new_tokens(lib.askwell_tokenizer_encode, tokenizer, data, len(data))
        count = lib.askwell_tokens_count(tokens)
        # For each byte, the character that it belongs to.
        characters = [i for i, character in enumerate(text) for _ in character.encode()]
        characters.append(len(text))
        return [
            Token(
                token.id,
                c_string(lib.askwell_tokenizer_token_text(tokenizer, token.id, NULL)),
                characters[token.start],
                characters[token.end],
            )
            for token in (ffi.unpack(lib.askwell_tokens_data(tokens), count) if count else ())
        ]

    def __reduce__(self) -> tuple[object, ...]:
        return partial(type(self), **self._options), (self.info.name,)

    def __repr__(self) -> str:
        return f"Model({self.info.name!r}, precision={self.info.precision!r})"


ModelLike: TypeAlias = Model | PathLike


def as_model(model: ModelLike) -> Model:
    return model if isinstance(model, Model) else Model(model)


def optional_model(model: ModelLike | None) -> Model | None:
    return None if model is None else as_model(model)


def model_handle(model: Model | None) -> Pointer:
    return model._handle if model else NULL


def kernels() -> list[str]:
    """Those that this CPU runs, fastest first."""
    return [c_string(name) for name in until_null(lib.askwell_kernel_name)]
