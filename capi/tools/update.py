"""Brings capi/abi.txt and docs/c-reference.md up to date with capi/askwell.h."""

import argparse
import sys
from pathlib import Path

import abi_list
import c_header
import c_reference


def update(root: Path, check: bool) -> None:
    header = c_header.parse((root / "capi/askwell.h").read_text())
    entries = abi_list.describe(header, root / "capi")
    listing = root / "capi/abi.txt"
    abi_list.check_kept(abi_list.from_text(listing.read_text()), entries)
    for path, text in (
        (listing, abi_list.to_text(entries)),
        (root / "docs/c-reference.md", c_reference.page(header)),
    ):
        if not check:
            path.write_text(text)
        elif path.read_text() != text:
            raise c_header.HeaderError(f"{path.name} is out of date: run scripts/c-interface")


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/c-interface", description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if stale")
    parser.add_argument("--root", type=Path, default=Path(__file__).resolve().parents[2])
    arguments = parser.parse_args()
    try:
        update(arguments.root, arguments.check)
    except (c_header.HeaderError, OSError) as error:
        sys.exit(f"askwell.h: {error}")


if __name__ == "__main__":
    main()
