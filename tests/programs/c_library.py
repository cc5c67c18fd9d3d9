"""libaskwell.so through ctypes, with every type and signature taken from the header."""

import ctypes
import os
import sys

from harness import BUILD, ROOT

sys.path.append(str(ROOT / "capi/tools"))
import c_header  # noqa: E402

# A sanitizer that was preloaded for the library would clash with that of the built programs.
os.environ.pop("LD_PRELOAD", None)

HEADER = c_header.parse((ROOT / "capi/askwell.h").read_text())
TYPES = {
    "void": None,
    "char": ctypes.c_char,
    "size_t": ctypes.c_size_t,
    "float": ctypes.c_float,
    "double": ctypes.c_double,
    "askwell_status": ctypes.c_int32,
    "int32_t": ctypes.c_int32,
    "int64_t": ctypes.c_int64,
    "uint8_t": ctypes.c_uint8,
    "uint32_t": ctypes.c_uint32,
    "uint64_t": ctypes.c_uint64,
}


def base_of(c_type):
    return c_type.removeprefix("const ").rstrip("*")


def to_ctypes(c_type):
    """Handles and callbacks are plain addresses."""
    base = TYPES.get(base_of(c_type))
    if c_type == "const char*":
        return ctypes.c_char_p
    if c_type.endswith("*"):
        return ctypes.POINTER(base) if base else ctypes.c_void_p
    return TYPES.get(c_type, ctypes.c_void_p)


for struct in HEADER.structs.values():
    fields = [(each.name, to_ctypes(each.type)) for each in struct.fields]
    TYPES[struct.name] = type(struct.name, (ctypes.Structure,), {"_fields_": fields})

LIBRARY = ctypes.CDLL(str(BUILD / "lib/libaskwell.so"))
for function in HEADER.functions.values():
    getattr(LIBRARY, function.name).restype = to_ctypes(function.result)
    getattr(LIBRARY, function.name).argtypes = [to_ctypes(e.type) for e in function.parameters]


class Failure(Exception):
    def __init__(self, status, message):
        super().__init__(message)
        self.status = status


def text(value):
    return TYPES["askwell_text"](value.encode(), len(value.encode()))


def array(c_type, *items):
    return (TYPES[c_type] * len(items))(*items)


def sized(name, **fields):
    struct = TYPES[name]
    return struct(
        size=ctypes.sizeof(struct),
        **{key: text(value) if isinstance(value, str) else value for key, value in fields.items()},
    )


def call(name, arguments):
    """Takes the arguments by name, but for `error`. A status is raised as a Failure."""
    function = HEADER.functions[name]
    error = ctypes.c_void_p()
    given = {"error": ctypes.byref(error)} | arguments
    result = getattr(LIBRARY, name)(*(given[each.name] for each in function.parameters))
    if function.result != "askwell_status":
        return result
    message = LIBRARY.askwell_error_message(error).decode()
    LIBRARY.askwell_error_free(error)
    if result != 0:
        raise Failure(result, message)
    return None


def contents(value):
    """A result as Python's values, with single structs followed. Arrays give their first item."""
    if isinstance(value, TYPES["askwell_text"]):
        return (value.data or b"")[: value.length].decode()
    if isinstance(value, ctypes.Structure):
        return {name: contents(getattr(value, name)) for name, _ in value._fields_}
    if isinstance(value, ctypes._Pointer):
        return contents(value[0]) if value else None
    return value
