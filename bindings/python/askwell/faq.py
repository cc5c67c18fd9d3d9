import pickle
from collections.abc import Callable, Iterable, Mapping
from functools import cache, partial
from typing import Self, TypeVar, Unpack, cast

from askwell._calls import Callbacks, Cancellation, Progress, Sessions, long_call
from askwell._convert import (
    PathLike,
    constant,
    constant_names,
    encode,
    path_arguments,
    record,
    several,
    sized,
    text_array,
    zero_as_negative,
)
from askwell._native import HandleType, Pointer, call, lib, until_null
from askwell._saved import Immutable, SavedFile
from askwell.faq_data import FaqData, FaqEntry, data_handle, to_entry
from askwell.faq_results import (
    FaqAnswer,
    FaqComparison,
    FaqInfo,
    FaqReport,
    new_faq_answers,
    to_answer,
    to_report,
)
from askwell.model import Model, ModelLike, model_handle, optional_model
from askwell.options import (
    Classifier,
    FaqCompareOptions,
    FaqOptions,
    FaqTrainOptions,
    FaqUpdateOptions,
    SearchOptions,
    Vectoriser,
)

T = TypeVar("T")
_new_model = HandleType("faq_model")
_new_session = HandleType("faq")
_new_report = HandleType("faq_report")
_new_comparison = HandleType("faq_comparison")
_VECTORISERS, _CLASSIFIERS = constant_names("VECTORISER"), constant_names("CLASSIFIER")


class Faq(Immutable):
    """A trained FAQ. It never changes: an update gives a new one."""

    info: FaqInfo

    def __init__(
        self, path: PathLike, *, encoder: ModelLike | None = None, **options: Unpack[FaqOptions]
    ) -> None:
        """Opens a saved FAQ. The file names its encoder, so `encoder` is rarely needed."""
        model = optional_model(encoder)
        with Callbacks():
            handle = _new_model(
                lib.askwell_faq_model_load, *path_arguments(path), model_handle(model)
            )
        self._adopt(handle, model, options)
        self._file: SavedFile | None = SavedFile.at(path)

    @classmethod
    def train(
        cls,
        data: FaqData,
        *,
        encoder: ModelLike | None = None,
        progress: Progress | None = None,
        cancellation: Cancellation | None = None,
        **options: Unpack[FaqTrainOptions],
    ) -> Self:
        model = optional_model(encoder)
        train = partial(_new_model, lib.askwell_faq_model_train, data_handle(data))
        handle = _training(train, options, model, progress, cancellation)
        shared = {k: v for k, v in options.items() if k in SearchOptions.__optional_keys__}
        return cls._unsaved(handle, model, cast(FaqOptions, shared))

    @staticmethod
    def compare(
        data: FaqData,
        vectorisers: Iterable[Vectoriser] = (),
        classifiers: Iterable[Classifier] = (),
        *,
        encoder: ModelLike | None = None,
        progress: Progress | None = None,
        cancellation: Cancellation | None = None,
        **options: Unpack[FaqCompareOptions],
    ) -> list[FaqComparison]:
        """Cross-validates each pair, by default all. The best comes first."""
        masks = _mask("VECTORISER", vectorisers), _mask("CLASSIFIER", classifiers)
        compare = partial(_new_comparison, lib.askwell_faq_compare, data_handle(data), *masks)
        table = _training(compare, options, optional_model(encoder), progress, cancellation)
        rows = until_null(lib.askwell_faq_comparison_get, table)
        return [_with_recipe(FaqComparison, row) for row in rows]

    @property
    def entries(self) -> list[FaqEntry]:
        return [self._entry_at(e) for e in until_null(lib.askwell_faq_model_entry, self._handle)]

    def ask(self, question: str, *, cancellation: Cancellation | None = None) -> FaqAnswer:
        data = encode(question)
        answers = self._sessions.run(
            lambda faq, token: new_faq_answers(lib.askwell_faq_ask, faq, data, len(data), token),
            cancellation,
        )
        return to_answer(answers, 0, self._entry_at)

    def ask_batch(
        self, questions: Iterable[str], *, cancellation: Cancellation | None = None
    ) -> list[FaqAnswer]:
        texts, count = text_array(questions)
        answers = self._sessions.run(
            lambda faq, token: new_faq_answers(lib.askwell_faq_ask_batch, faq, texts, count, token),
            cancellation,
        )
        return [to_answer(answers, index, self._entry_at) for index in range(count)]

    def evaluate(
        self,
        data: FaqData,
        *,
        page: PathLike | None = None,
        cancellation: Cancellation | None = None,
    ) -> FaqReport:
        """`page` is a file to write the report to as HTML."""
        test = data_handle(data)
        report = self._sessions.run(
            lambda faq, token: _new_report(lib.askwell_faq_evaluate, faq, test, token), cancellation
        )
        if page is not None:
            call(lib.askwell_faq_report_save, report, *path_arguments(page))
        return to_report(report)

    def update(
        self,
        changes: FaqData = (),
        *,
        remove: Iterable[str] = (),
        progress: Progress | None = None,
        cancellation: Cancellation | None = None,
        **options: Unpack[FaqUpdateOptions],
    ) -> Self:
        """Drops the labels, answers or questions in `remove`, then adds `changes`."""
        arguments = self._handle, data_handle(changes), *text_array(remove)
        update = partial(_new_model, lib.askwell_faq_model_update, *arguments)
        return self._successor(_training(update, options, None, progress, cancellation))

    def replace(
        self,
        data: FaqData,
        *,
        progress: Progress | None = None,
        cancellation: Cancellation | None = None,
        **options: Unpack[FaqUpdateOptions],
    ) -> Self:
        """`data` is the whole new FAQ. As in an update, only new texts are embedded."""
        arguments = self._handle, data_handle(data)
        replace = partial(_new_model, lib.askwell_faq_model_replace, *arguments)
        return self._successor(_training(replace, options, None, progress, cancellation))

    def with_threshold(self, threshold: float | None) -> Self:
        """0 always answers, and None is the threshold that was chosen from the data."""
        chosen = 0 if threshold is None else zero_as_negative(threshold)
        handle = _new_model(lib.askwell_faq_model_with_threshold, self._handle, chosen)
        options = self._options.copy()
        options.pop("threshold", None)
        return self._unsaved(handle, self._encoder, options)

    def save(self, path: PathLike) -> None:
        call(lib.askwell_faq_model_save, self._handle, *path_arguments(path))
        self._file = SavedFile.at(path)

    def __reduce__(self) -> tuple[object, ...]:
        if self._file is None:
            raise pickle.PicklingError("a Faq is pickled as the name of its file: save it first")
        return partial(type(self), encoder=self._encoder, **self._options), (
            self._file.unchanged_path(),
        )

    def _adopt(self, handle: Pointer, encoder: Model | None, options: FaqOptions) -> None:
        self.info = _with_recipe(FaqInfo, lib.askwell_faq_model_get_info(handle))
        self._handle, self._encoder, self._options = handle, encoder, options
        # An assistant or a pool makes its own sessions, so its copy must carry the threshold.
        self._lent_handle = handle
        if (threshold := options.get("threshold")) is not None:
            chosen = zero_as_negative(threshold)
            self._lent_handle = _new_model(lib.askwell_faq_model_with_threshold, handle, chosen)
        # An entry keeps its address for as long as the handle lasts.
        self._entry_at = cache(to_entry)
        self._sessions = Sessions(
            partial(_new_session, lib.askwell_faq_create, handle, sized("faq_options", options))
        )

    @classmethod
    def _unsaved(cls, handle: Pointer, encoder: Model | None, options: FaqOptions) -> Self:
        faq = cls.__new__(cls)
        faq._adopt(handle, encoder, options)
        faq._file = None
        return faq

    def _successor(self, handle: Pointer) -> Self:
        return self._unsaved(handle, self._encoder, self._options)


def _training(
    action: Callable[[Pointer, Pointer], Pointer],
    options: Mapping[str, object],
    encoder: Model | None,
    progress: Progress | None,
    cancellation: Cancellation | None,
) -> Pointer:
    """`action` takes the C options and cancellation."""

    def attempt(callbacks: Callbacks) -> Pointer:
        chosen = sized(
            "faq_train_options", options, encoder=model_handle(encoder), progress=callbacks.progress
        )
        return action(chosen, callbacks.token)

    return long_call(attempt, progress, cancellation)


def _mask(prefix: str, names: Iterable[str]) -> int:
    return sum({1 << constant(prefix, name) for name in several(names)})


def _with_recipe(result_type: type[T], struct: Pointer) -> T:
    return record(
        result_type,
        struct,
        vectoriser=_VECTORISERS[struct.vectoriser],
        classifier=_CLASSIFIERS[struct.classifier],
    )
