"""Ratios as horizontal bars on a doubling scale, as SVG."""

import math
from collections.abc import Mapping, Sequence

from harness.svg import document, line, text

WIDTH, LEFT, RIGHT, TOP = 760, 240, 700, 50
BAR, GAP = 12, 9
COLOURS = ("#9ab8d9", "#1f5fa8")


def draw(title: str, legend: Sequence[str], bars: Mapping[str, Sequence[float]]) -> str:
    """A bar starts at 1, so a ratio below that points left."""
    doublings = math.ceil(math.log2(max(2, *(max(ratios) for ratios in bars.values()))))
    pitch = BAR * len(legend) + GAP
    bottom = TOP + pitch * len(bars)

    def across(ratio: float) -> float:
        return LEFT + (RIGHT - LEFT) * math.log2(ratio) / doublings

    parts = [text(10, 24, title, "start")]
    for number, (name, colour) in enumerate(zip(legend, COLOURS, strict=False)):
        x = RIGHT - 220 + 120 * number
        parts += line([(x, 20), (x + 20, 20)], colour, BAR), text(x + 26, 24, name, "start")
    for ratio in (2**n for n in range(doublings + 1)):
        parts.append(line([(across(ratio), TOP - GAP), (across(ratio), bottom)], "#e4e4e4"))
        parts.append(text(across(ratio), bottom + 16, f"{ratio}x"))
    for row, (name, ratios) in enumerate(bars.items()):
        top = TOP + pitch * row
        parts.append(text(LEFT - 8, top + BAR * len(ratios) / 2 + 4, name, "end"))
        for number, (ratio, colour) in enumerate(zip(ratios, COLOURS, strict=False)):
            y = top + BAR * (number + 0.5)
            parts.append(line([(LEFT, y), (across(ratio), y)], colour, BAR - 1))
            parts.append(text(across(max(ratio, 1)) + 5, y + 4.5, f"{ratio:.1f}", "start"))
    return document(title, WIDTH, bottom + 28, parts)
