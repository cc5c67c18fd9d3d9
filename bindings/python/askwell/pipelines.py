"""The question-answering pipeline of transformers 5.2: its arguments and its dictionaries."""

import os
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import Any, TypedDict, Unpack

from askwell import _hub
from askwell._convert import PathLike, sized
from askwell._native import lib
from askwell.errors import InvalidArgumentError, UnsupportedError
from askwell.model import Model, ModelLike
from askwell.options import PipelineOptions, Precision
from askwell.reader import Reader

TASK = "question-answering"
DEFAULT_MODEL = "distilbert/distilbert-base-cased-distilled-squad"
_OPTIONS = PipelineOptions.__optional_keys__
# They change only how transformers does the work.
_IGNORED = {"batch_size", "num_workers", "padding"}


class PipelineAnswer(TypedDict):
    score: float
    start: int
    end: int
    answer: str


class QuestionAnsweringPipeline:
    task = TASK

    def __init__(self, reader: Reader, **defaults: Unpack[PipelineOptions]) -> None:
        self.reader = reader
        self._defaults = _checked(defaults)

    def __call__(self, *inputs: Any, **arguments: Any) -> Any:
        """Takes `question` and `context`, or examples that have them, and PipelineOptions.

        An example gives a PipelineAnswer, or a list if it has several. Several examples give a
        list of those, and an iterator gives an iterator.
        """
        examples = _examples(inputs, arguments)
        options = self._defaults | _checked(arguments)
        unaligned = not options.pop("align_to_words", True)
        chosen = sized("pipeline_options", options, no_word_alignment=unaligned)

        def answer(batch: Iterable[object]) -> list[PipelineAnswer | list[PipelineAnswer]]:
            function = lib.askwell_reader_ask_pipeline
            answers = self.reader._ask_all(function, map(_query, batch), (chosen,), None)
            results = (
                [
                    PipelineAnswer(score=s.score, start=s.start, end=s.end, answer=s.text)
                    for s in each.candidates
                ]
                for each in answers
            )
            return [_alone_or_all(spans) for spans in results]

        if isinstance(examples, Iterator):
            return (answer([example])[0] for example in examples)
        return _alone_or_all(answer(examples))

    def __reduce__(self) -> tuple[object, ...]:
        return partial(type(self), **self._defaults), (self.reader,)


def pipeline(
    task: str | None = None,
    model: ModelLike | None = None,
    *,
    config: PathLike | None = None,
    tokenizer: PathLike | None = None,
    revision: str | None = None,
    use_fast: bool = True,
    token: str | bool | None = None,
    device: object = None,
    device_map: object = None,
    dtype: object = "auto",
    torch_dtype: object = None,
    trust_remote_code: bool | None = None,
    model_kwargs: Mapping[str, object] | None = None,
    threads: int = 0,
    **defaults: Any,
) -> QuestionAnsweringPipeline:
    """As transformers.pipeline. `dtype="int8"` is faster, and `threads` bounds the cores."""
    if task not in (None, TASK):
        raise UnsupportedError(f"the only task is {TASK!r}, not {task!r}")
    model = DEFAULT_MODEL if model is None else model
    if not isinstance(model, Model | str | os.PathLike):
        raise TypeError(f"model must be a name or a folder, not a {type(model).__name__}")
    for name, given in {"config": config, "tokenizer": tokenizer}.items():
        if given not in (None, model):
            raise UnsupportedError(f"the {name} comes from the model's own files: leave it out")
    if model_kwargs or not use_fast:
        raise UnsupportedError("model_kwargs and use_fast=False have no counterpart")
    use_cuda = _is_cuda(device if device_map in (None, "auto") else device_map)
    _checked(defaults)
    if not isinstance(model, Model):
        name = os.fspath(model)
        if revision is not None and not os.path.isdir(name):
            name += f"@{revision}"
        with _hub.access_token(token):
            model = Model(name, precision=_precision(torch_dtype or dtype))
    wanted = torch_dtype or dtype
    if str(wanted) not in ("auto", "None") and _precision(wanted) != model.info.precision:
        raise UnsupportedError(f"dtype is {wanted}, but the model is {model.info.precision}")
    return QuestionAnsweringPipeline(Reader(model, threads=threads, use_cuda=use_cuda), **defaults)


def _precision(dtype: object) -> Precision:
    name = str(dtype).removeprefix("torch.")
    if name not in ("auto", "None", "float32", "int8"):
        raise UnsupportedError(f'dtype is "float32" or "int8", not {name!r}')
    return "int8" if name == "int8" else "fp32"


def _is_cuda(device: object) -> bool:
    if str(device) not in ("None", "-1", "cpu", "0", "cuda", "cuda:0"):
        raise UnsupportedError(f'the device is "cpu" or the first GPU, not {device!r}')
    return str(device) in ("0", "cuda", "cuda:0")


def _checked(arguments: Mapping[str, Any]) -> dict[str, Any]:
    if unknown := arguments.keys() - _OPTIONS - _IGNORED:
        hint = " (it is top_k)" if "topk" in unknown else ""
        raise TypeError(f"there is no option {', '.join(sorted(unknown))}{hint}")
    options = {k: v for k, v in arguments.items() if k in _OPTIONS and v is not None}
    for name in ("top_k", "max_answer_len", "max_seq_len", "max_question_len"):
        if options.get(name, 1) < 1:
            raise InvalidArgumentError(f"{name} parameter should be >= 1 (got {options[name]})")
    return options


def _examples(inputs: tuple[Any, ...], arguments: dict[str, Any]) -> Iterable[object]:
    """Takes the question and the context out of `arguments`."""
    if len(inputs) == 2 and all(isinstance(each, str) for each in inputs):
        return _paired(*inputs)
    if len(inputs) == 1 and isinstance(inputs[0], Iterable):
        return inputs if isinstance(inputs[0], Mapping | str) else inputs[0]
    if inputs:
        return inputs
    if "question" not in arguments or "context" not in arguments:
        raise InvalidArgumentError("give both question and context")
    return _paired(arguments.pop("question"), arguments.pop("context"))


def _paired(question: Any, context: Any) -> list[dict[str, object]]:
    questions = [question] if _is_single(question) else list(question)
    contexts = [context] * len(questions) if _is_single(context) else list(context)
    if len(questions) != len(contexts):
        raise InvalidArgumentError("Questions and contexts don't have the same lengths")
    return [{"question": q, "context": c} for q, c in zip(questions, contexts, strict=True)]


def _is_single(value: object) -> bool:
    return isinstance(value, str) or not isinstance(value, Iterable)


def _query(example: Any) -> tuple[str, str]:
    if isinstance(example, Mapping):
        query = example["question"], example["context"]
    elif hasattr(example, "question_text"):  # A SquadExample.
        query = example.question_text, example.context_text
    else:
        raise InvalidArgumentError("an example is a dictionary with a question and a context")
    for name, text in zip(("question", "context"), query, strict=True):
        if not isinstance(text, str) or not text:
            raise InvalidArgumentError(f"`{name}` must be a string that is not empty")
    return query


def _alone_or_all(items: list[Any]) -> Any:
    return items[0] if len(items) == 1 else items
