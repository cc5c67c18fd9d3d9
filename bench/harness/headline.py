"""Every contest with the peers, on one thread and on all, as one table and a chart."""

from dataclasses import replace

from harness import bar_chart, common, encoder, faq_speed, indexing, process, race, reading

CHART = common.ROOT / "docs/images/speed.svg"


def cell(contest: race.Contest) -> str:
    ours, theirs = race.figure(contest.ours), race.figure(contest.costs[contest.rival])
    return f"{ours}, {theirs} {contest.unit} | {contest.ratio:.2f}x"


def run(settings: common.Settings) -> None:
    results = {
        threads: [
            contest
            for suite in (encoder, faq_speed, reading, indexing, process)
            for contest in race.report(suite.contests(replace(settings, threads=threads)), threads)
        ]
        for threads in sorted({1, settings.threads})
    }
    rows = list(zip(*results.values(), strict=True))
    columns = [name for n in results for name in (f"Threads: {n}; askwell, peer", "Ratio")]
    common.print_table(
        "Against the best peer of equal accuracy",
        ["Work", "Peer", *columns],
        (
            [row[0].name, "; ".join(dict.fromkeys(each.rival for each in row)), *map(cell, row)]
            for row in rows
        ),
    )
    bars = {row[0].name: [each.ratio for each in row] for row in rows}
    legend = [f"{n} thread{'s' * (n > 1)}" for n in results]
    CHART.write_text(bar_chart.draw("Times better than the best peer", legend, bars))
