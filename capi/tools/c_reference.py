"""Writes the header as a Markdown page, with each function's rules in words."""

import re
import textwrap

from c_header import Function, Header, bare

INTRODUCTION = """# C reference

`scripts/c-interface` writes this page from [`capi/askwell.h`](../capi/askwell.h).
[The guide](c.md) shows how the parts fit together."""


def ownership(function: Function) -> str:
    first = function.parameters[0].name if function.parameters else ""
    made = [e.name for e in function.parameters if e.type.endswith("**") and e.name != "error"]
    return {
        "new": f"the caller frees `*{'`, `*'.join(made)}`",
        "lends": f"the result belongs to `{first}`, and lasts until that is freed",
        "peeks": f"the result belongs to `{first}`, and lasts until the next call on that",
        "static": "the result is static",
        "plain": "nothing changes hands",
        "frees": f"it ends `{first}`, and all that it has lent",
    }[function.ownership]


def threads(function: Function) -> str:
    if not function.sole:
        return "any number at once"
    return f"no other call may be using `{'` or `'.join(function.sole)}`"


def listing(code: str) -> str:
    return f"```h\n{code}\n```"


def function_entry(function: Function, code: str) -> list[str]:
    declaration = textwrap.fill(
        re.sub(r" (?=\w+[,)])", "\0", bare(code).removeprefix("ASKWELL_API ")),
        96,
        subsequent_indent="    ",
    ).replace("\0", " ")
    rules = f"- Ownership: {ownership(function)}.\n- Threads: {threads(function)}."
    return [f"### {function.name}", listing(declaration), function.description, rules]


def convention(name: str, rule: str) -> str:
    return textwrap.fill(f"- **{name}.** {bare(rule)}", 100, subsequent_indent="  ")


def page(header: Header) -> str:
    # The rest of the preamble explains the notation, which this page spells out.
    conventions = header.preamble.split("\n\n")[1]
    rows = [row.split(maxsplit=1) for row in re.split(r"\n(?! )", conventions)]
    parts = [INTRODUCTION, "\n".join(convention(name, rule) for name, rule in rows)]
    declarations: list[str] = []

    def end_declarations() -> None:
        if declarations:
            parts.append(listing("\n\n".join(declarations)))
            declarations.clear()

    for block in header.blocks:
        if block.function:
            end_declarations()
            parts += function_entry(block.function, block.code)
        elif not block.code:
            end_declarations()
            heading = re.fullmatch(r"---- (.*) ----", block.comment)
            parts.append(f"## {heading[1]}" if heading else block.comment)
        else:
            if not declarations and parts[-1].startswith("- Ownership"):
                parts.append("### Types")
            comment = textwrap.fill(f"/* {block.comment} */", 100, subsequent_indent=" * ")
            declarations.append(f"{comment}\n{block.code}" if block.comment else block.code)
    end_declarations()
    return "\n\n".join(filter(None, parts)) + "\n"
