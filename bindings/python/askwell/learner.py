from dataclasses import dataclass
from functools import partial
from typing import Self, Unpack

from askwell._calls import Callbacks, Cancellation, ProcessBound, interruptibly
from askwell._convert import (
    PathLike,
    Paths,
    optional_index,
    path_arguments,
    path_array,
    record,
    sized,
    text_arguments,
)
from askwell._native import NO_INDEX, NULL, HandleType, Pointer, c_string, call, ffi, lib
from askwell.guidance import Guidance
from askwell.model import Model, new_model
from askwell.options import LearnerOptions, ReaderOptions
from askwell.pool import Pool

_new_learner = HandleType("learner", survives_fork=False)


@dataclass(slots=True)
class ModelVersion:
    number: int
    parent: int | None
    answers: int
    time: int
    dev_before: float
    dev_after: float
    accepted: bool


@dataclass(slots=True)
class LearnerState:
    current: int
    versions: int
    tried: int
    done: int
    total: int
    training: bool
    failure: str | None
    """Why the last run in the background failed."""


class Learner(ProcessBound):
    """Trains on people's answers while serving, and keeps the versions in a folder."""

    def __init__(
        self,
        folder: PathLike,
        answers: PathLike,
        *,
        older: Paths = (),
        dev: Paths = (),
        test: Paths = (),
        pool: Pool | None = None,
        reader_options: ReaderOptions | None = None,
        **options: Unpack[LearnerOptions],
    ) -> None:
        """`answers` is a data set that you replace by renaming. `pool` is given each version."""
        files: dict[str, object] = {"answers": answers}
        for name, paths in {"older": older, "dev": dev, "test": test}.items():
            files[name], files[f"{name}_count"] = path_array(paths)
        chosen = sized(
            "learner_options",
            files | options,
            pool=pool._handle if pool else None,
            reader_options=sized("reader_options", reader_options),
        )
        with Callbacks():
            handle = _new_learner(lib.askwell_learner_create, *path_arguments(folder), chosen)
        super().__init__(handle)

    def learn(
        self, *, now: bool = False, cancellation: Cancellation | None = None
    ) -> ModelVersion | None:
        """Makes one run, if a batch of new answers has gathered or `now` is set."""
        version = sized("model_version")
        interruptibly(
            lambda token: call(lib.askwell_learner_learn, self._handle, now, token, version),
            cancellation,
        )
        return None if version.number == NO_INDEX else _to_version(version)

    def start(self, seconds: float = 0) -> None:
        """Learns on a thread of its own every `seconds`, or with 0 only after `learn_soon`."""
        call(lib.askwell_learner_start, self._handle, seconds)

    def stop(self) -> None:
        """Undoes `start`. It waits for a run to save its checkpoint."""
        call(lib.askwell_learner_stop, self._handle)

    def learn_soon(self) -> None:
        call(lib.askwell_learner_learn_soon, self._handle)

    def roll_back(self, version: int | None = None) -> None:
        """By default to the version before the current one."""
        number = NO_INDEX if version is None else version
        call(lib.askwell_learner_roll_back, self._handle, number)

    @property
    def model(self) -> Model:
        return Model._from_handle(new_model(lib.askwell_learner_model, self._handle))

    @property
    def state(self) -> LearnerState:
        state, failure = sized("learner_state"), ffi.new("askwell_error**", NULL)
        try:
            call(lib.askwell_learner_get_state, self._handle, state, failure)
            message = c_string(lib.askwell_error_message(failure[0]))
        finally:
            lib.askwell_error_free(failure[0])
        return record(LearnerState, state, failure=message or None)

    @property
    def versions(self) -> list[ModelVersion]:
        version, found = sized("model_version"), []
        for number in range(self.state.versions):
            call(lib.askwell_learner_get_version, self._handle, number, version)
            found.append(_to_version(version))
        return found

    def guide(self, guidance: Guidance, *, cancellation: Cancellation | None = None) -> None:
        """Gives `guidance` the current version's scores on dev."""
        guide = partial(call, lib.askwell_learner_guide, self._handle, guidance._handle)
        interruptibly(guide, cancellation)

    def holds_out(self, passage: str) -> bool:
        """Whether its answers stand in for dev, so that people should not be guided to it."""
        return bool(lib.askwell_learner_holds_out(self._handle, *text_arguments(passage)))

    def close(self) -> None:
        """Gives up the folder, once running calls have returned."""
        self._own_handle = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _to_version(version: Pointer) -> ModelVersion:
    return record(ModelVersion, version, parent=optional_index(version.parent))
