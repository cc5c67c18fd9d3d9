from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING, Unpack

from askwell._calls import Cancellation, Sessions
from askwell._convert import sized, text_arguments, text_array
from askwell._native import NULL, HandleType, call, ffi, lib
from askwell.model import DEFAULT_ENCODER, ModelLike, as_model
from askwell.options import EmbedderOptions

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_new_embedder = HandleType("embedder")


class Embedder:
    """Turns texts into vectors, pooled as the model's files say."""

    def __init__(
        self, model: ModelLike = DEFAULT_ENCODER, **options: Unpack[EmbedderOptions]
    ) -> None:
        chosen = sized("embedder_options", options)
        self.model = as_model(model)
        self._options = options
        self._sessions = Sessions(
            partial(_new_embedder, lib.askwell_embedder_create, self.model._handle, chosen)
        )
        self.dimensions: int = self._sessions.run(
            lambda embedder, _: lib.askwell_embedder_dimensions(embedder), None
        )

    def embed(
        self, texts: str | Iterable[str], *, cancellation: Cancellation | None = None
    ) -> "NDArray[np.float32]":
        """A vector for one text, or a row for each of several. A long text gives its start."""
        import numpy as np  # It is slow to import, and nothing else needs it.

        items, count = text_array([texts] if isinstance(texts, str) else texts)
        shape = (self.dimensions,) if isinstance(texts, str) else (count, self.dimensions)
        vectors = np.empty(shape, np.float32)
        output = ffi.from_buffer("float[]", vectors), vectors.size, NULL
        self._sessions.run(
            lambda embedder, token: call(
                lib.askwell_embedder_embed, embedder, items, count, token, *output
            ),
            cancellation,
        )
        return vectors

    def token_vectors(
        self, text: str, *, cancellation: Cancellation | None = None
    ) -> "NDArray[np.float32]":
        """A row for each token, with the start and the end token."""
        import numpy as np

        vectors = np.empty((self.model.info.max_tokens, self.model.info.hidden_size), np.float32)
        given, rows = text_arguments(text), ffi.new("size_t*")
        output = ffi.from_buffer("float[]", vectors), vectors.size, rows
        self._sessions.run(
            lambda embedder, token: call(
                lib.askwell_embedder_token_vectors, embedder, *given, token, *output
            ),
            cancellation,
        )
        return vectors[: int(rows[0])].copy()

    def __reduce__(self) -> tuple[object, ...]:
        return partial(type(self), **self._options), (self.model,)
