"""Usage: declare.py OUTPUT. Turns the C headers into cffi's module, so that no type is copied."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

from cffi import FFI

HERE = Path(__file__).resolve().parent
HEADERS = (HERE.parents[1] / "capi/askwell.h", HERE / "interrupt.h")

source = "".join(header.read_text() for header in HEADERS)
# cffi knows the standard types. With no compiler's macros, ASKWELL_API is empty.
declarations = subprocess.check_output(
    [*shlex.split(os.environ.get("CC", "cc")), "-E", "-P", "-undef", "-x", "c", "-"],
    input=re.sub(r"(?m)^#include .*", "", source),
    text=True,
)
ffi = FFI()
ffi.cdef(declarations)
ffi.set_source("askwell._declarations", None)
ffi.emit_python_code(sys.argv[1])
