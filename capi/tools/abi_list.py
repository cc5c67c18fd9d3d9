"""The binary interface as lines of `key: value`, with the layouts that a C compiler gives."""

import subprocess
import tempfile
from pathlib import Path

from c_header import Header, HeaderError, Struct, signature

Entries = dict[str, str]


def measure(header: Header, folder: Path) -> dict[str, int]:
    """The value of each constant, sizeof and offsetof, by its C expression."""
    expressions = list(header.constants)
    for name, struct in header.structs.items():
        expressions.append(f"sizeof({name})")
        for each in struct.fields:
            expressions += [f"offsetof({name}, {each.name})", f"sizeof({each.type})"]
    lines = "".join(f'printf("%lld\\n", (long long){each});\n' for each in expressions)
    source = f"#include <askwell.h>\n#include <stdio.h>\nint main(void) {{\n{lines}}}\n"
    with tempfile.TemporaryDirectory() as scratch:
        program = Path(scratch) / "measure"
        command = ["cc", "-std=c99", f"-I{folder}", "-xc", "-", f"-o{program}"]
        subprocess.run(command, input=source, text=True, check=True)
        values = subprocess.check_output(program).split()
    return dict(zip(expressions, map(int, values), strict=True))


def check_padding(struct: Struct, values: dict[str, int]) -> None:
    """A caller need not zero padding, and `size` cannot tell whether a field was put there."""
    used = sum(values[f"sizeof({each.type})"] for each in struct.fields)
    if padding := values[f"sizeof({struct.name})"] - used:
        raise HeaderError(f"{struct.name} has {padding} bytes of padding: add a `reserved` field")


def describe(header: Header, folder: Path) -> Entries:
    values = measure(header, folder)
    entries = {f"constant {name}": str(values[name]) for name in header.constants}
    entries |= {f"macro {name}": value for name, value in header.macros.items()}
    entries |= {f"type {name}": value for name, value in header.typedefs.items()}
    entries |= {f"type {name}": "handle" for name in header.handles}
    for name, struct in header.structs.items():
        if struct.sized:
            check_padding(struct, values)
        size = values[f"sizeof({name})"]
        entries[f"struct {name}"] = (
            f"{len(struct.fields)} fields in {size} bytes" if struct.fixed else "may grow"
        )
        # By number, so that a field that is slipped into padding changes those after it.
        for number, each in enumerate(struct.fields):
            offset = values[f"offsetof({name}, {each.name})"]
            entries[f"struct {name} {number:02}"] = f"{each.type} {each.name} at {offset}"
    for name, function in header.functions.items():
        entries[f"function {name}"] = signature(function.result, function.parameters)
    return entries


def check_kept(listed: Entries, current: Entries) -> None:
    broken = [
        f"{key}: was `{value}`, is " + (f"`{current[key]}`" if key in current else "gone")
        for key, value in listed.items()
        if current.get(key) != value
    ]
    if broken:
        raise HeaderError("\n  ".join(["this would break programs that are built:", *broken]))


def from_text(text: str) -> Entries:
    return dict(line.split(": ", 1) for line in text.splitlines() if not line.startswith("#"))


def to_text(entries: Entries) -> str:
    heading = "# askwell.h on 64-bit targets. scripts/c-interface adds lines, and changes none.\n"
    return heading + "".join(f"{key}: {value}\n" for key, value in sorted(entries.items()))
