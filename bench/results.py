#!/usr/bin/env python3
"""Write docs/results.md, its chart and the README's headline from the JSON that measure.py keeps."""

import argparse
import json
import re
import statistics
import textwrap
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import chart
import simulated
from compare import LATENCY_LABELS, Cell, Row, Table, format_cell, speedup, summarise

BENCH = Path(__file__).resolve().parent
METHOD = "../bench/README.md"
HEADLINE = re.compile(r"(<!-- bench/results.py writes from here -->\n).*?(<!-- to here -->)", re.DOTALL)


@dataclass(frozen=True)
class Suite:
    machine: str
    platforms: dict[str, str]
    date: str
    note: str
    rows: Table


def load(path: Path) -> Suite:
    document = json.loads(path.read_text())
    rows = {
        name: {column: Cell(values) for column, values in row.items()}
        for name, row in document["rows"].items()
    }
    return Suite(document["machine"], document["platforms"], document["date"], document["note"], rows)


def paragraph(text: str) -> str:
    return textwrap.fill(" ".join(text.split()), 120, break_long_words=False, break_on_hyphens=False)


def markdown(header: list[str], rows: Iterable[list[str]]) -> str:
    rule = ["---"] + ["---:"] * (len(header) - 1)
    return "\n".join(f"| {' | '.join(cells)} |" for cells in [header, rule, *rows])


def times(ratio: float | None) -> str:
    return "none" if ratio is None else f"{ratio:.2f}x"


def beside_peers(table: Table, first_column: str = "Workload, in ms") -> str:
    rows = (
        [LATENCY_LABELS.get(name, name), *map(format_cell, row.values()), times(speedup(row))]
        for name, row in table.items()
    )
    return markdown([first_column, *next(iter(table.values())), "Speed-up"], rows)


def with_geomean(table: Table, introduction: str) -> list[str]:
    geomean = times(summarise(table).geomean)
    return [paragraph(f"{introduction} The geomean of the speed-ups is **{geomean}**."), beside_peers(table)]


def ratios(table: Table, base: str, columns: dict[str, str]) -> str:
    """Each column's time over that of `base`. The times themselves would repeat another table's."""

    def ratio(row: Row, column: str) -> float | None:
        above, below = row[column].value, row[base].value
        return above / below if above and below else None

    def geomean(column: str) -> float | None:
        values = [value for row in table.values() if (value := ratio(row, column))]
        return statistics.geometric_mean(values) if len(values) == len(table) else None

    rows = [[name, *(times(ratio(row, column)) for column in columns)] for name, row in table.items()]
    rows.append(["**Geomean**", *(f"**{times(geomean(column))}**" for column in columns)])
    return markdown(["Workload", *columns.values()], rows)


def third_party(table: Table) -> list[str]:
    introduction = """[These programs](reference/clients.md#benchmark-programs) run with their kernels
        unchanged. JetCL's optimisations were chosen with their profiles in view."""
    return ["## Other people's programs", *with_geomean(table, introduction)]


def held_out(table: Table) -> list[str]:
    introduction = """These come from the same suites, and were measured before their kernels were studied.
        They are the best guide to what a new program gains."""
    return ["## Programs that were held out", *with_geomean(table, introduction)]


def throughput(table: Table) -> list[str]:
    introduction = f"""These are the [workloads]({METHOD}#throughput) that JetCL is tuned on. A workload
        gains little if it waits for memory, or stays at one lane because scattered updates or ragged loops
        would cost more in vectors."""
    return ["## Throughput", *with_geomean(table, introduction), "![Speed-up by workload](speedup.svg)"]


def extra(table: Table) -> list[str]:
    introduction = f"""The cost model is tuned with [these]({METHOD}#the-extra-set) in view too, so they are
        no blind test."""
    return ["## Other kinds of kernel", *with_geomean(table, introduction)]


def cliffs(table: Table) -> list[str]:
    introduction = (
        f"Each of [these]({METHOD}#the-cliffs) isolates a way to be slow, and JetCL is tuned on them."
    )
    return ["## Cliffs", *with_geomean(table, introduction)]


def features(table: Table) -> list[str]:
    introduction = f"A runtime fails [these]({METHOD}#the-feature-set) if it lacks the feature."
    return ["## Half precision and sub-groups", *with_geomean(table, introduction)]


def latency(table: Table) -> list[str]:
    introduction = f"""In [these measures]({METHOD}#latency), a small launch or read runs on the thread that
        enqueues it, and wakes no worker. JetCL's peak RSS includes its compiler process."""
    return ["## Latency", paragraph(introduction), beside_peers(table, "Measure")]


def modes(table: Table) -> list[str]:
    introduction = f"""JetCL's time over its usual time: with kernels
        [compiled to SPIR-V offline]({METHOD}#kernels-as-spir-v), in
        [checked mode](reference/checked-mode.md), and confined to one CPU."""
    columns = {"spirv": "From SPIR-V", "checked": "Checked", "one_cpu": "On one CPU"}
    return ["## SPIR-V, checked mode and one CPU", paragraph(introduction), ratios(table, "usual", columns)]


def oclgrind(table: Table) -> list[str]:
    introduction = f"Oclgrind's time over that of checked mode, [at the small size]({METHOD}#checked-mode)."
    if failed := [name for name, row in table.items() if row["oclgrind"].value is None]:
        introduction += f" It fails on {' and '.join(failed)}, which the table leaves out."
    timed = {name: row for name, row in table.items() if name not in failed}
    figures = ratios(timed, "checked", {"oclgrind": "Oclgrind"})
    return ["## Checked mode and Oclgrind", paragraph(introduction), figures]


def tenfold(table: Table) -> list[str]:
    introduction = "JetCL's time at ten times the size, over its usual time."
    return ["## Larger sizes", introduction, ratios(table, "usual", {"tenfold": "Ten times the size"})]


def graphs(table: Table) -> list[str]:
    introduction = f"""[1,000 tiny kernels]({METHOD}#graphs-and-tracing), enqueued one by one or replayed from
        a [graph](reference/graphs.md), without and with a [timeline](reference/tools.md#timeline)."""
    columns = ["enqueued", "replayed", "enqueued_traced", "replayed_traced"]
    header = ["Nanoseconds per kernel", *(column.replace("_", ", ").capitalize() for column in columns)]
    rows = ([name, *(format_cell(row[column]) for column in columns)] for name, row in table.items())
    return ["## Graphs and tracing", paragraph(introduction), markdown(header, rows)]


# In the page's order. Each gives a heading and its blocks of text.
SECTIONS: dict[str, Callable[[Table], list[str]]] = {
    section.__name__: section
    for section in [
        third_party,
        held_out,
        throughput,
        extra,
        cliffs,
        features,
        latency,
        graphs,
        modes,
        oclgrind,
        tenfold,
    ]
}


def provenance(suite: Suite) -> str:
    rounds = max(len(cell.values) for row in suite.rows.values() for cell in row.values())
    method = "One round" if rounds == 1 else f"Medians of {rounds} rounds"
    return paragraph(f"{method}, on {suite.date}. {suite.note}")


def page(suites: dict[str, Suite]) -> str:
    main = suites["throughput"]
    blocks = [
        "# Results",
        "<!-- bench/results.py writes this page from bench/measured. Do not edit it. -->",
        paragraph(
            f"""Every figure is from {main.machine}. A speed-up is the time of the fastest other runtime over
            JetCL's. FAIL stands for a wrong result, an error or a timeout.
            [bench/README.md]({METHOD}#the-page-of-results) has the method, and the commands that write this
            page. [Real clients](reference/clients.md) has the figures of test suites and applications."""
        ),
        "\n".join(f"- **{name}:** {description}" for name, description in main.platforms.items()),
        provenance(main),
    ]
    for name, section in SECTIONS.items():
        if name in suites:
            blocks += section(suites[name].rows)
            if provenance(suites[name]) != provenance(main):
                blocks.append(provenance(suites[name]))
    return "\n\n".join(blocks) + "\n"


def headline(suites: dict[str, Suite]) -> str:
    main = suites["throughput"]
    judged, *peers = main.platforms
    sets = {
        "third_party": "programs by other people",
        "held_out": "more that were held out of its tuning",
        "throughput": "workloads of its own that it is tuned on",
    }
    (first, *others) = [
        (summarise(suites[name].rows), words) for name, words in sets.items() if name in suites
    ]
    summary, words = first
    text = f"""Over {summary.rows} {words}, {judged} is **{summary.geomean:.1f} times** as fast as the best of
        {" and ".join(peers)} on each (geomean; the worst row is {times(min(summary.speedups.values()))})."""
    if others:
        figures = (f"{each.geomean:.1f} times on {each.rows} {words}" for each, words in others)
        text += f" It is {', and '.join(figures)}."
    if "latency" in suites:
        startup, trip = (suites["latency"].rows[row][judged].value for row in ["startup", "round_trip"])
        if startup and trip:
            text += f""" A process has a context after {startup:.1f} ms, and a small kernel's round trip takes
                {trip:.1f} µs."""
    return paragraph(f"{text} That is on {main.machine}. {main.note}") + "\n"


def write(measured: Path, root: Path) -> None:
    suites = {path.stem: load(path) for path in measured.glob("*.json")}
    if unknown := suites.keys() - SECTIONS.keys():
        raise ValueError(f"there is no suite named {min(unknown)}")
    if "throughput" not in suites:
        raise ValueError("throughput.json is missing")
    main = suites["throughput"]
    for name, suite in suites.items():
        if suite.machine != main.machine:
            raise ValueError(f"{name}.json is from another machine than throughput.json")
    for name in suites.keys() & {"third_party", "held_out"}:
        if summarise(suites[name].rows).geomean is None:
            raise ValueError(f"a row of {name}.json has no speed-up")
    summary = summarise(main.rows)
    if summary.geomean is None:
        raise ValueError("a row of throughput.json has no speed-up")
    readme, places = HEADLINE.subn(
        lambda found: found[1] + headline(suites) + found[2], (root / "README.md").read_text()
    )
    if places != 1:
        raise ValueError("README.md has no marked place for the headline")

    judged, *peers = main.platforms
    picture = chart.Results(judged, peers, main.platforms[judged], summary.speedups, summary.geomean)
    for path, text in {
        "docs/results.md": page(suites) + simulated.section(measured, paragraph, markdown),
        "docs/speedup.svg": chart.draw(picture),
        "README.md": readme,
    }.items():
        (root / path).write_text(text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--measured", type=Path, default=BENCH / "measured", metavar="DIR")
    parser.add_argument(
        "--root", type=Path, default=BENCH.parent, metavar="DIR", help="holds README.md and docs/"
    )
    options = parser.parse_args()
    try:
        write(options.measured, options.root)
    except (KeyError, TypeError):
        parser.error(f"a file in {options.measured} was not written by measure.py")
    except (OSError, ValueError) as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
