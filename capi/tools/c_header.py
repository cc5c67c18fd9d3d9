"""Reads askwell.h. It knows the few forms that the header uses, and refuses any other."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

COMMENT = r"/\*(?:(?!\*/).)*\*/"
# A comment and the declaration right under it, or either alone.
BLOCK = re.compile(
    rf"""\s*(?P<comment>{COMMENT}\n)?
    (?P<code>\#[^\n]*|(?:enum|typedef\ struct\ \w+)\ \{{.*?\}}[\w\ ]*;|\w[^;]*;)?""",
    re.DOTALL | re.VERBOSE,
)
RULES = re.compile(r"\[(\w+); (?:shared|sole (\w+(?:, \w+)*))\] ?(.*)")


class HeaderError(Exception):
    pass


@dataclass
class Variable:
    type: str
    name: str


@dataclass
class Function:
    name: str
    result: str
    parameters: list[Variable]
    ownership: str
    sole: list[str]
    description: str


@dataclass
class Struct:
    name: str
    fields: list[Variable]
    fixed: bool

    @property
    def sized(self) -> bool:
        return self.fields[0] == Variable("size_t", "size")


@dataclass
class Block:
    """A declaration as it is written. A section's heading has only a comment."""

    comment: str
    code: str
    function: Function | None = None


@dataclass
class Header:
    preamble: str
    blocks: list[Block] = field(default_factory=list)
    functions: dict[str, Function] = field(default_factory=dict)
    structs: dict[str, Struct] = field(default_factory=dict)
    handles: list[str] = field(default_factory=list)
    typedefs: dict[str, str] = field(default_factory=dict)
    macros: dict[str, str] = field(default_factory=dict)
    constants: list[str] = field(default_factory=list)


def bare(code: str) -> str:
    """One line, without comments."""
    return " ".join(re.sub(COMMENT, " ", code, flags=re.DOTALL).split()).replace("( ", "(")


def variables(text: str, separator: str) -> Iterator[Variable]:
    for part in map(str.strip, text.split(separator)):
        if found := re.fullmatch(r"((?:const )?\w+\**) (\w+)", part):
            yield Variable(found[1], found[2])
        elif part not in ("", "void"):
            raise HeaderError(f"cannot read `{part}`")


def signature(result: str, parameters: list[Variable]) -> str:
    return f"{result}({', '.join(each.type for each in parameters)})"


def check_rules(function: Function, handles: list[str]) -> None:
    """Refuses rules that the signature contradicts."""
    parameters = function.parameters
    if function.name.endswith("_free"):
        fitting = ["frees"]
    elif any(each.type.endswith("**") and each.name != "error" for each in parameters):
        fitting = ["new"]
    elif function.result.endswith("*") or function.result.startswith("askwell_text"):
        fitting = ["lends", "peeks", "static"]
    else:
        fitting = ["plain", "peeks"]
    if function.ownership not in fitting:
        raise HeaderError(f"{function.name}: its ownership must be {' or '.join(fitting)}")
    changed = {each.name for each in parameters if each.type.removesuffix("*") in handles}
    if not changed.issuperset(function.sole):
        raise HeaderError(f"{function.name}: `sole` must name handles that are not const")
    if function.ownership in ("frees", "peeks") and parameters[0].name not in function.sole:
        raise HeaderError(f"{function.name}: it must be `sole {parameters[0].name}`")


def add(header: Header, block: Block) -> None:
    code = bare(block.code)
    if found := re.fullmatch(r"ASKWELL_API (.+?) (\w+)\((.*)\);", code):
        if not (rules := RULES.fullmatch(block.comment)):
            raise HeaderError(f"{found[2]}: its comment must start with [ownership; threads]")
        parameters = list(variables(found[3], ","))
        sole = rules[2].split(", ") if rules[2] else []
        block.function = Function(found[2], found[1], parameters, rules[1], sole, rules[3])
        check_rules(block.function, header.handles)
        header.functions[found[2]] = block.function
    elif found := re.fullmatch(r"typedef struct (\w+) \{(.*)\} \1;", code):
        fixed = "layout is fixed" in block.comment
        header.structs[found[1]] = Struct(found[1], list(variables(found[2], ";")), fixed)
    elif found := re.fullmatch(r"typedef struct (\w+) \1;", code):
        header.handles.append(found[1])
    elif found := re.fullmatch(r"typedef (\w+) \(\*(\w+)\)\((.*)\);", code):
        header.typedefs[found[2]] = signature(found[1], list(variables(found[3], ",")))
    elif found := re.fullmatch(r"typedef (\w+) (\w+);", code):
        header.typedefs[found[2]] = found[1]
    elif found := re.fullmatch(r"enum \{(.*)\};", code):
        header.constants += re.findall(r"(?:^|,) (\w+)", found[1])
    elif code and not code.startswith("#define"):
        raise HeaderError(f"cannot read `{code}`")
    header.blocks.append(block)


def parse(text: str) -> Header:
    header = Header(re.sub(r"(?m)^/?\s?\* ?", "", text[: text.index(" */")]))
    header.macros = dict(re.findall(r"(?m)^#define (ASKWELL_(?!API|VERSION\b)\w+) (.*)", text))
    body = text[text.index("/* ---- ") : text.rindex("#ifdef __cplusplus")].rstrip() + "\n"
    position = 0
    while body[position:].strip():
        found = BLOCK.match(body, position)
        if not found or not (found["comment"] or found["code"]):
            raise HeaderError(f"cannot read `{body[position:].strip().splitlines()[0]}`")
        comment = (found["comment"] or "").strip()[2:-2].replace("\n *", " ")
        add(header, Block(" ".join(comment.split()), found["code"] or ""))
        position = found.end()
    return header
