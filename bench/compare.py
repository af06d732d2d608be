#!/usr/bin/env python3
"""Run the yardstick on several OpenCL platforms and compare the first with the best of the rest."""

from __future__ import annotations

import argparse
import contextlib
import json
import os
import secrets
import signal
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

# Latency rows, in table order, with their labels.
LATENCY_LABELS = {
    "round_trip": "empty kernel round trip (us)",
    "chain": "10,000 dependent kernels (ms)",
    "small_read": "blocking 4-byte read (us)",
    "startup": "process with a context (ms)",
    "cold_build": "first results, cold (ms)",
    "warm_build": "first results, warm cache (ms)",
    "footprint": "peak RSS, one kernel (MiB)",
}

# The latency rows that are one plain command: row -> (command, key of its figure).
SIMPLE_LATENCIES = {
    "round_trip": ("round-trip", "us"),
    "chain": ("chain", "ms"),
    "small_read": ("small-read", "us"),
    "startup": ("startup", "ms"),
}


@dataclass(frozen=True)
class Platform:
    name: str
    vendors: Path
    variables: dict[str, str] = field(default_factory=dict)
    launcher: Sequence[str] = ()  # a command that starts the binary, such as taskset


@dataclass
class Outcome:
    """What one process reported: figures by key and then by subject, or why it failed."""

    figures: dict[str, dict[str, float]] = field(default_factory=dict)
    error: str | None = None


@dataclass
class Cell:
    """One row on one platform, over all rounds."""

    values: list[float] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    details: list[dict[str, dict[str, float]]] = field(default_factory=list)

    def add(self, outcome: Outcome, key: str, subjects: int = 1) -> None:
        """Record the sum of a figure, which must have been reported for every subject."""
        figures = outcome.figures.get(key, {})
        if outcome.error is None and len(figures) == subjects:
            self.values.append(sum(figures.values()))
            self.details.append(outcome.figures)
        else:
            self.errors.append(outcome.error or f"incomplete output: {key} is missing")

    @property
    def value(self) -> float | None:
        """The median over rounds; a failure in any round fails the cell."""
        return None if self.errors or not self.values else statistics.median(self.values)


Row = dict[str, Cell]  # by platform name
Table = dict[str, Row]  # by row name


def new_table() -> Table:
    return defaultdict(lambda: defaultdict(Cell))


def parse_outcome(status: int, stdout: str, stderr: str) -> Outcome:
    outcome = Outcome()
    for line in stdout.splitlines():
        match line.split():
            case ["ok", subject, key, value]:
                outcome.figures.setdefault(key, {})[subject] = float(value)
            case ["FAIL", subject, *reason]:
                outcome.error = f"{subject}: {' '.join(reason)}"
    if outcome.error is None and status != 0:
        cause = f"killed: {signal.strsignal(-status)}" if status < 0 else f"exit status {status}"
        outcome.error = "; ".join([cause, *stderr.strip().splitlines()[-1:]])
    return outcome


@dataclass(frozen=True)
class Runner:
    """Starts the benchmark binary with one platform visible and a private cache directory."""

    binary: Path
    scratch: Path
    timeout: float

    def execute(self, platform: Platform, cache: str, args: Sequence[str]) -> tuple[int, str, str]:
        cache_dir = self.scratch / platform.name / cache
        cache_dir.mkdir(parents=True, exist_ok=True)
        env = os.environ | platform.variables
        env.pop("OCL_ICD_FILENAMES", None)
        env["OCL_ICD_VENDORS"] = str(platform.vendors)
        env["XDG_CACHE_HOME"] = env["POCL_CACHE_DIR"] = str(cache_dir)
        with subprocess.Popen(
            [*platform.launcher, self.binary, *args],
            env=env,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            errors="replace",
            process_group=0,
        ) as process:
            try:
                stdout, stderr = process.communicate(timeout=self.timeout)
            except BaseException:
                # The whole group: a surviving child would disturb later measurements.
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
                raise
        return process.returncode, stdout, stderr

    def measure(self, platform: Platform, *args: str, cache: str = "shared") -> Outcome:
        try:
            return parse_outcome(*self.execute(platform, cache, args))
        except subprocess.TimeoutExpired:
            return Outcome(error=f"timed out after {self.timeout:g} s")

    def describe(self, platform: Platform) -> str:
        try:
            status, stdout, stderr = self.execute(platform, "shared", ["describe"])
        except subprocess.TimeoutExpired:
            return "no answer"
        return parse_outcome(status, stdout, stderr).error or stdout.strip()


def run_throughput_round(
    runner: Runner, platforms: Sequence[Platform], workloads: Sequence[str], table: Table
) -> None:
    for workload in workloads:
        for platform in platforms:
            outcome = runner.measure(platform, "throughput", workload)
            table[workload][platform.name].add(outcome, "best_ms")


def run_latency_round(
    runner: Runner, platforms: Sequence[Platform], workloads: Sequence[str], table: Table
) -> None:
    for row, (command, key) in SIMPLE_LATENCIES.items():
        for platform in platforms:
            table[row][platform.name].add(runner.measure(platform, command), key)

    # The warm run repeats the cold one: same nonce, same cache directory, new process.
    nonce = str(secrets.randbits(63))
    for row in ("cold_build", "warm_build"):
        for platform in platforms:
            outcome = runner.measure(platform, "first-result", nonce, *workloads, cache=nonce)
            table[row][platform.name].add(outcome, "first_result_ms", len(workloads))

    nonce = str(secrets.randbits(63))
    for platform in platforms:
        outcome = runner.measure(platform, "footprint", nonce, cache=nonce)
        table["footprint"][platform.name].add(outcome, "mib")


def speedup(row: Row) -> float | None:
    """The lowest valid figure of the other platforms over the first platform's figure."""
    first, *others = (cell.value for cell in row.values())
    valid = [value for value in others if value is not None]
    return min(valid) / first if first and valid else None


def failed_rows(table: Table) -> list[str]:
    return [name for name, row in table.items() if any(cell.errors for cell in row.values())]


@dataclass(frozen=True)
class Summary:
    rows: int
    failed: list[str]
    speedups: dict[str, float]
    geomean: float | None  # None unless every row has a speed-up
    worst: str | None


def summarise(table: Table) -> Summary:
    speedups = {name: ratio for name, row in table.items() if (ratio := speedup(row)) is not None}
    complete = bool(table) and len(speedups) == len(table)
    return Summary(
        rows=len(table),
        failed=failed_rows(table),
        speedups=speedups,
        geomean=statistics.geometric_mean(speedups.values()) if complete else None,
        worst=min(speedups, key=speedups.__getitem__) if speedups else None,
    )


def format_cell(cell: Cell) -> str:
    value = cell.value
    return "FAIL" if value is None else f"{value:.{3 if value < 1 else 2}f}"


def print_table(title: str, table: Table, labels: dict[str, str]) -> None:
    lines = [[title, *next(iter(table.values())), "speed-up"]]
    for name, row in table.items():
        ratio = speedup(row)
        cells = [format_cell(cell) for cell in row.values()]
        lines.append([labels.get(name, name), *cells, "-" if ratio is None else f"{ratio:.2f}x"])
    label_width = max(len(line[0]) for line in lines)
    width = max(len(text) for line in lines for text in line[1:]) + 2
    print()
    for label, *rest in lines:
        print(label.ljust(label_width) + "".join(text.rjust(width) for text in rest))


def print_summary(summary: Summary) -> None:
    if summary.geomean is not None:
        print(f"geomean speed-up: {summary.geomean:.2f}x over {summary.rows} rows")
    else:
        print(f"geomean speed-up: none, {len(summary.speedups)} of {summary.rows} rows compared")
    if summary.worst is not None:
        print(f"worst row: {summary.worst} {summary.speedups[summary.worst]:.2f}x")


def print_failures(table: Table) -> None:
    print(f"failed rows: {len(failed_rows(table))} of {len(table)}")
    for name, row in table.items():
        for platform, cell in row.items():
            for error in dict.fromkeys(cell.errors):
                print(f"  FAIL {name} on {platform}: {error}")


def table_as_json(table: Table) -> dict[str, object]:
    return {
        name: {
            "speedup": speedup(row),
            "platforms": {key: {"value": cell.value, **asdict(cell)} for key, cell in row.items()},
        }
        for name, row in table.items()
    }


def parse_platform(text: str) -> Platform:
    name, _, directories = text.partition("=")
    directory, _, spirv = directories.partition(",")
    if not name or not directory or not Path(directory).is_dir():
        raise argparse.ArgumentTypeError(f"'{text}' is not NAME=DIR with an existing directory")
    return Platform(name, Path(directory).resolve(), {"YARDSTICK_SPIRV": spirv})


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "platforms",
        nargs="+",
        type=parse_platform,
        metavar="NAME=DIR[,SPIRV]",
        help="a label, a directory that holds one .icd file, and perhaps one from spirv.sh to take the "
        "kernels from; the first is the one judged",
    )
    parser.add_argument(
        "--bin",
        type=Path,
        default=Path(__file__).resolve().parents[1] / "build" / "bench" / "yardstick",
        help="the benchmark binary (default: build/bench/yardstick)",
    )
    parser.add_argument("--suite", choices=["all", "throughput", "latency"], default="all")
    parser.add_argument("--only", metavar="A,B", help="use only these workloads")
    parser.add_argument("--rounds", type=int, default=3, metavar="N")
    parser.add_argument("--timeout", type=float, default=120, metavar="S", help="per process")
    parser.add_argument("--json", type=Path, metavar="FILE", help="also write every figure here")
    options = parser.parse_args()

    if options.rounds < 1 or options.timeout <= 0:
        parser.error("--rounds and --timeout must be positive")
    if len({platform.name for platform in options.platforms}) < len(options.platforms):
        parser.error("platform names must differ")
    if options.json and not options.json.parent.is_dir():
        parser.error(f"{options.json.parent} is not a directory")
    options.bin = options.bin.resolve()
    if not options.bin.is_file():
        parser.error(f"{options.bin} does not exist; run ninja -C build, or pass --bin")
    known = subprocess.check_output([options.bin, "list"], text=True).split()
    options.workloads = list(dict.fromkeys(options.only.split(","))) if options.only else known
    if unknown := [name for name in options.workloads if name not in known]:
        parser.error(f"unknown workloads: {', '.join(unknown)}; known: {', '.join(known)}")
    return options


def main() -> int:
    options = parse_options()
    throughput, latency = new_table(), new_table()
    with tempfile.TemporaryDirectory(prefix="yardstick-") as scratch:
        runner = Runner(options.bin, Path(scratch), options.timeout)
        descriptions = {platform.name: runner.describe(platform) for platform in options.platforms}
        for name, description in descriptions.items():
            print(f"{name}: {description}", flush=True)
        if options.suite != "latency":
            # Only saves time. Whatever fails here fails again, and is reported, in its own row.
            for platform in options.platforms:
                runner.measure(platform, "prebuild", *options.workloads)
        for number in range(1, options.rounds + 1):
            print(f"round {number} of {options.rounds}", file=sys.stderr)
            if options.suite != "latency":
                run_throughput_round(runner, options.platforms, options.workloads, throughput)
            if options.suite != "throughput":
                run_latency_round(runner, options.platforms, options.workloads, latency)

    summary = summarise(throughput)
    if throughput:
        print_table("throughput (ms)", throughput, {})
        print_summary(summary)
        print_failures(throughput)
    if latency:
        print_table("latency", latency, LATENCY_LABELS)
        print_failures(latency)
    if options.json:
        document = {
            "platforms": descriptions,
            "rounds": options.rounds,
            "summary": asdict(summary),
            "throughput": table_as_json(throughput),
            "latency": table_as_json(latency),
        }
        options.json.write_text(json.dumps(document, indent=2) + "\n")
    return 1 if failed_rows(throughput) or failed_rows(latency) else 0


if __name__ == "__main__":
    sys.exit(main())
