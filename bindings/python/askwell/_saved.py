"""Objects that are pickled as the name of their file."""

import os
import pickle
from typing import NamedTuple, Self

from askwell._convert import PathLike


class SavedFile(NamedTuple):
    path: str
    stamp: tuple[int, int]

    @classmethod
    def at(cls, path: PathLike) -> Self:
        status = os.stat(path)
        return cls(os.path.abspath(path), (status.st_size, status.st_mtime_ns))

    def unchanged_path(self) -> str:
        if self != SavedFile.at(self.path):
            raise pickle.PicklingError(f"{self.path} has been replaced: open it again")
        return self.path


class Immutable:
    """A copy would otherwise be made by pickling."""

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, _: object) -> Self:
        return self
