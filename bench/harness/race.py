"""Times several systems on the same work, and finds the peer to beat."""

import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from harness import common

T = TypeVar("T")
# The ways of calling askwell. A contest's ratio is that of the first that it has.
ROUTES = ("C", "command line", "Python", "HTTP")


@dataclass(frozen=True)
class Lap:
    """What a system returns if only a part of its call should count."""

    seconds: float
    result: Any = None


def timed(call: Callable[..., object], *arguments: object) -> Lap:
    start = time.perf_counter()
    result = call(*arguments)
    return result if isinstance(result, Lap) else Lap(time.perf_counter() - start, result)


def race(
    systems: Mapping[str, Callable[[T], object]], items: Sequence[T], block: int
) -> dict[str, list[Lap]]:
    """The systems take turns at each block, so that a slow moment of the machine hits them all."""
    laps: dict[str, list[Lap]] = {name: [] for name in systems}
    for first in range(0, len(items), block):
        for name, call in systems.items():
            time.sleep(0.1)  # Lets the last system's threads stop spinning.
            laps[name] += (timed(call, item) for item in items[first : first + block])
    return laps


def total_ms(laps: Mapping[str, list[Lap]], divisor: int = 1) -> dict[str, float]:
    return {name: 1000 * sum(lap.seconds for lap in own) / divisor for name, own in laps.items()}


def fastest_peer(costs: Mapping[str, float]) -> str:
    return min(costs.keys() - ROUTES, key=costs.__getitem__)


@dataclass(frozen=True)
class Contest:
    name: str
    costs: dict[str, float]  # By route or peer. Less is better.
    accuracies: dict[str, float] = field(default_factory=dict)
    tolerance: float = 0  # A peer this little behind counts as equally accurate.
    unit: str = "ms"
    note: str = ""

    @property
    def ours(self) -> float:
        return next(self.costs[route] for route in ROUTES if route in self.costs)

    @property
    def rival(self) -> str:
        """The best peer that is as accurate as askwell or, if none is, as the most accurate."""
        peers = {name: self.accuracies.get(name, 0) for name in self.costs if name not in ROUTES}
        least = min(self.accuracies.get(ROUTES[0], 0), max(peers.values())) - self.tolerance
        return fastest_peer({name: self.costs[name] for name in peers if peers[name] >= least})

    @property
    def ratio(self) -> float:
        return self.costs[self.rival] / self.ours


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def report(contests: Iterable[Contest], threads: int) -> list[Contest]:
    """Prints each as it ends."""
    done = []
    for contest in contests:
        rival = contest.costs[contest.rival]
        rows = (
            [
                f"askwell, {name}" if name in ROUTES else name + " *" * (name == contest.rival),
                figure(cost),
                f"{rival / cost if name in ROUTES else cost / contest.ours:.2f}x",
                f"{contest.accuracies[name]:.4g}" if name in contest.accuracies else "",
            ]
            for name, cost in contest.costs.items()
        )
        title = f"{contest.name}; threads: {threads}. {contest.note}".strip()
        common.print_table(title, ["System", contest.unit, "askwell's lead", "Accuracy"], rows)
        done.append(contest)
    return done
