"""Python values to C and back."""

import dataclasses
import os
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias, TypeVar

from askwell._native import NO_INDEX, Pointer, ffi, keeping, lib
from askwell.errors import InvalidArgumentError, InvalidTextError

PathLike: TypeAlias = str | os.PathLike[str]
Paths: TypeAlias = PathLike | Iterable[PathLike]
T = TypeVar("T")

# The prefix of the constants that an option names.
CHOICES = {
    "classifier": "CLASSIFIER",
    "device": "DEVICE",
    "history": "HISTORY",
    "no_answer": "NO_ANSWER",
    "passage_format": "PASSAGE",
    "pooling": "POOLING",
    "precision": "PRECISION",
    "vectoriser": "VECTORISER",
}
# In C zero is the default, so these spell zero as a negative number.
NEGATIVE_FOR_ZERO = {"doc_stride", "dropout", "hold_out", "normalize", "replay", "threshold"}


def encode(text: str) -> bytes:
    try:
        return str.encode(text)
    except TypeError:
        raise TypeError(f"expected a str, not {type(text).__name__}") from None
    except UnicodeEncodeError as error:
        raise InvalidTextError(f"a lone surrogate at character {error.start}") from None


def text_arguments(text: str) -> tuple[bytes, int]:
    data = encode(text)
    return data, len(data)


def path_arguments(path: PathLike) -> tuple[bytes, int]:
    data = os.fsencode(path)
    return data, len(data)


def several(items: Iterable[T]) -> list[T]:
    if isinstance(items, str):
        raise TypeError("expected several items, not one str")
    return list(items)


def _text(data: bytes) -> tuple[Pointer, int]:
    return ffi.from_buffer(data), len(data)


def _array(item_type: str, items: list[Any]) -> tuple[Pointer, int]:
    return keeping(ffi.new(f"{item_type}[]", items), items), len(items)


def text_array(texts: Iterable[str]) -> tuple[Pointer, int]:
    return _array("askwell_text", [_text(encode(text)) for text in several(texts)])


def path_list(paths: Paths) -> list[PathLike]:
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths)


def path_array(paths: Paths) -> tuple[Pointer, int]:
    return _array("askwell_text", [_text(os.fsencode(path)) for path in path_list(paths)])


def pair_array(
    pairs: Iterable[tuple[str, str]], item_type: str = "askwell_text_pair"
) -> tuple[Pointer, int]:
    # Many questions may share one long passage.
    seconds: dict[str, tuple[Pointer, int]] = {}
    items = []
    for pair in pairs.items() if isinstance(pairs, Mapping) else pairs:
        # Either would unpack, if it had two keys or two letters.
        if isinstance(pair, str | Mapping):
            raise TypeError(f"expected a pair of strings, not a {type(pair).__name__}")
        first, second = pair
        if second not in seconds:
            seconds[second] = _text(encode(second))
        items.append((_text(encode(first)), seconds[second]))
    return _array(item_type, items)


def metadata_array(values: Mapping[str, str | Iterable[str]] | None) -> tuple[Pointer, int]:
    return pair_array(
        (name, value) for name, given in (values or {}).items() for value in _values(given)
    )


def filter_array(where: Mapping[str, str | Iterable[str]] | None) -> tuple[Pointer, int]:
    choices = {name: _values(given) for name, given in (where or {}).items()}
    for name, values in choices.items():
        if not values:  # To drop the name would let every passage through.
            raise InvalidArgumentError(f"where: {name!r} has no values")
    return metadata_array(choices)


def _values(given: str | Iterable[str]) -> list[str]:
    return [given] if isinstance(given, str) else list(given)


def constant_names(prefix: str) -> dict[int, str]:
    start = f"ASKWELL_{prefix}_"
    return {getattr(lib, n): n[len(start) :].lower() for n in dir(lib) if n.startswith(start)}


def constant(prefix: str, name: str) -> int:
    try:
        return int(getattr(lib, f"ASKWELL_{prefix}_{str(name).upper()}"))
    except AttributeError:
        known = ", ".join(constant_names(prefix).values())
        raise InvalidArgumentError(f"{name!r} is not one of: {known}") from None


def sized(name: str, options: Mapping[str, object] | None = None, **internal: object) -> Pointer:
    """A struct that starts with its size. A value of None leaves the default."""
    struct = ffi.new(f"askwell_{name}*")
    struct.size = ffi.sizeof(struct[0])
    types = {field: about.type for field, about in ffi.typeof(struct[0]).fields[1:]}
    borrowed = []
    for field, given in {**(options or {}), **internal}.items():
        if field not in types:
            raise TypeError(f"there is no option {field!r}")
        if given is None:
            continue
        try:
            borrowed.append(_field_value(field, types[field], given))
            setattr(struct, field, borrowed[-1])
        except TypeError as error:
            raise TypeError(f"{field}: {error}") from None
        except (OverflowError, InvalidArgumentError) as error:
            raise InvalidArgumentError(f"{field}: {error}") from None
    return keeping(struct, borrowed)


def _field_value(field: str, c_type: object, given: Any) -> object:
    if c_type is ffi.typeof("askwell_text"):
        return _text(os.fsencode(given) if isinstance(given, os.PathLike) else encode(given))
    if field in CHOICES:
        return constant(CHOICES[field], given)
    return zero_as_negative(given) if field in NEGATIVE_FOR_ZERO else given


def zero_as_negative(value: float) -> float:
    if value < 0:
        raise InvalidArgumentError(f"{value} is negative")
    return value or -1


def decode(text: Pointer) -> str:
    """The name of a file may not be UTF-8."""
    return str(ffi.buffer(text.data, text.length), "utf-8", "surrogateescape")


def decode_pairs(pairs: Pointer, count: int) -> list[tuple[str, str]]:
    return [(decode(pairs[i].first), decode(pairs[i].second)) for i in range(count)]


def optional_index(value: int) -> int | None:
    return None if value == NO_INDEX else value


def character_offset(data: bytes, byte_offset: int) -> int:
    return len(data[:byte_offset].decode())


def record(result_type: type[T], struct: Pointer, **special: object) -> T:
    """Fills a dataclass from the struct's fields of the same names."""
    for field in dataclasses.fields(result_type):  # type: ignore[arg-type]
        if field.name not in special:
            value = getattr(struct, field.name)
            convert = {str: decode, bool: bool}.get(field.type)  # type: ignore[arg-type]
            special[field.name] = convert(value) if convert else value
    return result_type(**special)
