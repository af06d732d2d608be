#!/usr/bin/env python3
"""Run the benchmarks behind docs/results.md, and keep their figures as JSON for results.py."""

import argparse
import datetime
import json
import os
import platform as system
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from checked import EVERY_CHECK, EVERY_OCLGRIND_CHECK
from compare import (
    Outcome,
    Platform,
    Runner,
    Table,
    new_table,
    parse_platform,
    print_failures,
    run_latency_round,
    run_throughput_round,
)

BENCH = Path(__file__).resolve().parent
JUDGED = "JetCL"
OCLGRIND = Path("/usr/lib/oclgrind/liboclgrind-rt.so")
# Their work grows in proportion to their one size.
SCALABLE = ["black_scholes", "monte_carlo", "reduce", "sha256"]


@dataclass(frozen=True)
class Run:
    """What a suite is given."""

    runner: Runner
    jetcl: Platform
    peers: list[Platform]
    workloads: list[str]
    rounds: int

    def jetcl_as(self, name: str, **variables: str) -> Platform:
        return Platform(name, self.jetcl.vendors, variables)

    def throughput(self, platforms: Sequence[Platform]) -> Table:
        table = new_table()
        for _ in range(self.rounds):
            run_throughput_round(self.runner, platforms, self.workloads, table)
        return table


def beside_peers(run: Run) -> Table:
    return run.throughput([run.jetcl, *run.peers])


def latency(run: Run) -> Table:
    table = new_table()
    for _ in range(run.rounds):
        run_latency_round(run.runner, [run.jetcl, *run.peers], run.workloads, table)
    return table


def modes(run: Run) -> Table:
    modules = run.runner.scratch / "modules"
    subprocess.run([BENCH / "spirv.sh", modules], check=True)
    one_cpu = ["taskset", "--cpu-list", str(min(os.sched_getaffinity(0)))]
    return run.throughput(
        [
            run.jetcl_as("usual"),
            run.jetcl_as("spirv", YARDSTICK_SPIRV=str(modules)),
            run.jetcl_as("checked", **EVERY_CHECK),
            replace(run.jetcl_as("one_cpu"), launcher=one_cpu),
        ]
    )


def tenfold(run: Run) -> Table:
    table = new_table()
    for _ in range(run.rounds):
        for workload in filter(SCALABLE.__contains__, run.workloads):
            for column, command in [("usual", "throughput"), ("tenfold", "tenfold")]:
                table[workload][column].add(run.runner.measure(run.jetcl, command, workload), "best_ms")
    return table


def graphs(run: Run) -> Table:
    table = new_table()
    traced = run.jetcl_as("traced", JETCL_TRACE=str(run.runner.scratch / "trace.json"))
    for _ in range(run.rounds):
        for suffix, platform in [("", run.jetcl), ("_traced", traced)]:
            outcome = run.runner.measure(platform)
            for shape in ["chain", "independent"]:
                figures = {key: {shape: row[shape]} for key, row in outcome.figures.items() if shape in row}
                for way in ["enqueued", "replayed"]:
                    table[shape][way + suffix].add(Outcome(figures, outcome.error), f"{way}_ns")
    return table


def oclgrind(run: Run) -> Table:
    table = new_table()
    # As its own command does: it stands in for the ICD loader.
    interpreter = Platform(
        "oclgrind", run.runner.scratch, EVERY_OCLGRIND_CHECK | {"LD_PRELOAD": str(OCLGRIND)}
    )
    for workload in run.workloads:
        for platform in [run.jetcl_as("checked", **EVERY_CHECK), interpreter]:
            table[workload][platform.name].add(run.runner.measure(platform, "small", workload), "best_ms")
    return table


# Each with its program in build/bench.
SUITES: dict[str, tuple[str, Callable[[Run], Table]]] = {
    "throughput": ("yardstick", beside_peers),
    "latency": ("yardstick", latency),
    "extra": ("yardstick-extra", beside_peers),
    "cliffs": ("yardstick-cliffs", beside_peers),
    "features": ("yardstick-features", beside_peers),
    "modes": ("yardstick", modes),
    "tenfold": ("yardstick", tenfold),
    "graphs": ("replay", graphs),
    "oclgrind": ("yardstick", oclgrind),
}


def describe_machine() -> str:
    lines = (line.partition(":") for line in Path("/proc/cpuinfo").read_text().splitlines())
    cpu = {key.strip(): value.strip() for key, _, value in lines}
    name = system.machine()
    if "model name" in cpu and "cpu family" in cpu:
        name = f"{cpu['model name']} (family {cpu['cpu family']}, model {cpu['model']})"
    flags = cpu.get("flags", "").split()
    vectors = " with AVX-512" if "avx512f" in flags else " with AVX2" if "avx2" in flags else ""
    release = system.freedesktop_os_release()["PRETTY_NAME"]
    return f"{len(os.sched_getaffinity(0))} CPUs of an {name}{vectors}, under {release}"


def list_workloads(binary: Path) -> list[str]:
    return subprocess.check_output([binary, "list"], text=True).split()


def parse_options() -> argparse.Namespace:
    def names(text: str) -> list[str]:
        return text.split(",")

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "peers", nargs="+", type=parse_platform, metavar="NAME=DIR", help="as peers.sh prints them"
    )
    parser.add_argument(
        "--suites",
        type=names,
        default=[name for name in SUITES if name != "oclgrind"],
        metavar="A,B",
        help=f"of {', '.join(SUITES)} (default: all but oclgrind)",
    )
    parser.add_argument("--only", type=names, metavar="A,B", help="use only these workloads")
    parser.add_argument("--rounds", type=int, default=3, metavar="N", help="Oclgrind gets one")
    parser.add_argument("--timeout", type=float, default=120, metavar="S", help="per process")
    parser.add_argument("--note", default="", metavar="TEXT", help="a sentence about the run, for the page")
    parser.add_argument("--build", type=Path, default=BENCH.parent / "build", metavar="DIR")
    parser.add_argument("--output", type=Path, default=BENCH / "measured", metavar="DIR")
    options = parser.parse_args()

    if options.rounds < 1 or options.timeout <= 0:
        parser.error("--rounds and --timeout must be positive")
    if len({JUDGED, *(peer.name for peer in options.peers)}) <= len(options.peers):
        parser.error(f"the peers' names must differ from each other and from {JUDGED}")
    if unknown := [name for name in options.suites if name not in SUITES]:
        parser.error(f"unknown suites: {', '.join(unknown)}; known: {', '.join(SUITES)}")
    if "oclgrind" in options.suites and not OCLGRIND.is_file():
        parser.error(f"{OCLGRIND} does not exist; install oclgrind")
    options.build = options.build.resolve()
    binaries = {program: options.build / "bench" / program for program, _ in SUITES.values()}
    if missing := [path for path in binaries.values() if not path.is_file()]:
        parser.error(f"{missing[0]} does not exist; run ninja -C build, or pass --build")
    known = {
        name for program, path in binaries.items() if program != "replay" for name in list_workloads(path)
    }
    if unknown := [name for name in options.only or [] if name not in known]:
        parser.error(f"unknown workloads: {', '.join(unknown)}")
    return options


def run_suite(suite: str, runner: Runner, jetcl: Platform, options: argparse.Namespace) -> Table:
    program, measure = SUITES[suite]
    runner = replace(runner, binary=runner.binary.with_name(program))
    workloads = []
    if program != "replay":
        workloads = [name for name in list_workloads(runner.binary) if name in (options.only or [name])]
        if not workloads:
            return {}
    return measure(Run(runner, jetcl, options.peers, workloads, options.rounds))


def main() -> int:
    options = parse_options()
    options.output.mkdir(parents=True, exist_ok=True)
    jetcl = Platform(JUDGED, options.build / "vendors")
    others = {"oclgrind", *(peer.name for peer in options.peers)}
    failed = False
    with tempfile.TemporaryDirectory(prefix="yardstick-") as scratch:
        runner = Runner(options.build / "bench/yardstick", Path(scratch), options.timeout)
        platforms = {platform.name: runner.describe(platform) for platform in [jetcl, *options.peers]}
        for suite in options.suites:
            start = time.monotonic()
            if not (table := run_suite(suite, runner, jetcl, options)):
                continue
            print(f"{suite}: {time.monotonic() - start:.0f} s, ", end="")
            print_failures(table)
            sys.stdout.flush()
            cells = [(column, cell) for row in table.values() for column, cell in row.items()]
            failed |= any(cell.errors for column, cell in cells if column not in others)
            document = {
                "machine": describe_machine(),
                "platforms": platforms,
                "date": datetime.date.today().isoformat(),
                "note": options.note,
                # A figure for each round, or none if any round failed.
                "rows": {
                    name: {column: [] if cell.errors else cell.values for column, cell in row.items()}
                    for name, row in table.items()
                },
            }
            (options.output / f"{suite}.json").write_text(json.dumps(document, indent=1) + "\n")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
