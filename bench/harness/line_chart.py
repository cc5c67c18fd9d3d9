"""A line chart as SVG."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from harness.svg import Curve, document, line, text

WIDTH, HEIGHT = 760, 420
LEFT, RIGHT, TOP, BOTTOM = 50, 730, 45, 365


@dataclass(frozen=True)
class Series:
    name: str
    colour: str
    curves: list[Curve]


def draw(
    title: str, x_name: str, series: Sequence[Series], y_ticks: range, x_step: int, goal: float
) -> str:
    """The x axis starts at 0. Curves are cut off outside `y_ticks`, and `goal` is a dashed line."""
    furthest = max(x for each in series for curve in each.curves for x, _ in curve)
    x_end = math.ceil(furthest / x_step) * x_step

    def place(x: float, y: float) -> tuple[float, float]:
        height = (y - y_ticks[0]) / (y_ticks[-1] - y_ticks[0])
        return LEFT + (RIGHT - LEFT) * x / x_end, BOTTOM - (BOTTOM - TOP) * height

    parts = [
        f'<clipPath id="plot"><path d="M{LEFT},{TOP}H{RIGHT}V{BOTTOM}H{LEFT}z"/></clipPath>',
        text(LEFT, TOP - 18, title, "start"),
        text((LEFT + RIGHT) / 2, BOTTOM + 42, x_name),
    ]
    for y in y_ticks:
        parts.append(line([place(0, y), place(x_end, y)], "#e4e4e4"))
        parts.append(text(LEFT - 8, place(0, y)[1] + 4, y, "end"))
    parts += (text(place(x, 0)[0], BOTTOM + 20, f"{x:,}") for x in range(0, x_end + 1, x_step))
    parts.append(line([place(0, goal), place(x_end, goal)], "#222", dashes="5 4"))
    for number, each in enumerate(series):
        parts.append('<g clip-path="url(#plot)">')
        parts += (line([place(*point) for point in c], each.colour, 1.6) for c in each.curves)
        parts.append("</g>")
        legend = BOTTOM - (len(series) - number - 0.5) * (BOTTOM - TOP) / (len(y_ticks) - 1)
        parts.append(line([(RIGHT - 220, legend), (RIGHT - 195, legend)], each.colour, 3))
        parts.append(text(RIGHT - 187, legend + 4, each.name, "start"))
    return document(title, WIDTH, HEIGHT, parts)
