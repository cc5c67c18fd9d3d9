"""`askwell forum` on a generated Stack Exchange dump of 1 GB: wall time and peak memory."""

import json
import random
import subprocess
import tempfile
import time
from pathlib import Path
from xml.sax.saxutils import quoteattr

from harness import common

DUMP_BYTES = 1_000_000_000
MARKUP = [
    '<p>See <a href="https://example.org/page" rel="nofollow">this page</a>.</p>\n',
    "<pre><code>if (a &lt; b) return;\n</code></pre>\n",
    "<ul>\n<li>One <em>thing</em></li>\n<li>Another &amp; more</li>\n</ul>\n",
    "",
    "",
]


def make_bodies(chance: random.Random) -> list[str]:
    """Attribute values of 15 to 300 words, some with links, code or lists."""
    words = (common.ROOT / "LICENSE").read_text().replace("http", "").split()

    def paragraph() -> str:
        return f"<p>{' '.join(chance.choices(words, k=chance.randint(15, 75)))}</p>\n\n"

    return [
        quoteattr("".join(paragraph() for _ in range(chance.randint(1, 4))) + chance.choice(MARKUP))
        for _ in range(2000)
    ]


def write_dump(path: Path, size: int) -> int:
    """Returns the number of rows. A late answer belongs to any question before it."""
    chance = random.Random(0)
    bodies = make_bodies(chance)
    with path.open("wb") as file:
        file.write(b'<?xml version="1.0" encoding="utf-8"?>\r\n<posts>\r\n')
        first = 1
        while file.tell() < size:
            # Two questions, an answer to each, and a late answer.
            kinds = [
                f'PostTypeId="1" Title="How do I keep batch {number} fresh?" Tags="|storage|beans|"'
                + (f' AcceptedAnswerId="{number + 2}"' if chance.random() < 0.55 else "")
                for number in (first, first + 1)
            ] + [
                f'PostTypeId="2" ParentId="{parent}"'
                for parent in (first, first + 1, chance.randrange(1, first + 1, 5))
            ]
            for number, kind in enumerate(kinds, first):
                row = (
                    f'  <row Id="{number}" {kind} CreationDate="2019-01-27T20:09:32.720"'
                    f' Score="{chance.randint(-1, 9)}" Body={chance.choice(bodies)}'
                    f' OwnerUserId="{number % 9973}" LastActivityDate="2020-03-05T19:51:01.263"'
                    ' CommentCount="2" ContentLicense="CC BY-SA 4.0" />\r\n'
                )
                file.write(row.encode())
            first += len(kinds)
        file.write(b"</posts>")
    return first - 1


def run_once(dump: Path, out: Path) -> tuple[dict[str, int], float, float]:
    """Counts, seconds and megabytes. A child's rusage would include this interpreter's memory."""
    command = [str(common.PROGRAM), "forum", str(dump), "--out", str(out), "--json"]
    start = time.perf_counter()
    peak = 0
    with subprocess.Popen(command, stdout=subprocess.PIPE) as child:
        while child.poll() is None:
            _, found, rest = Path(f"/proc/{child.pid}/status").read_text().partition("VmHWM:")
            peak = int(rest.split()[0]) if found else peak
            time.sleep(0.02)
        elapsed = time.perf_counter() - start
        output = child.communicate()[0]
    if child.returncode != 0:
        raise subprocess.CalledProcessError(child.returncode, command)
    return json.loads(output), elapsed, peak * 1024 / 1e6


def run(settings: common.Settings) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        dump = Path(scratch, "Posts.xml")
        rows = write_dump(dump, DUMP_BYTES)
        counts, seconds, megabytes = run_once(dump, Path(scratch, "kept.jsonl"))
    common.print_table(
        "`askwell forum --out` on a generated dump of 1 GB",
        ["Rows", "Questions", "Kept", "Seconds", "Peak resident, MB"],
        [[rows, counts["questions"], counts["kept"], f"{seconds:.1f}", f"{megabytes:.1f}"]],
    )
    if path := settings.find("stackexchange/coffee-Posts.xml"):
        counts = common.askwell("forum", path)[0]
        common.print_table("Coffee Stack Exchange", ["Count", "Questions"], counts.items())
