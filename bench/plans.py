#!/usr/bin/env python3
"""Measures JetCL's first and settled plans against the best that can be forced, and prints their regrets."""

import argparse
import json
import operator
import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROGRAMS = ("yardstick", "yardstick-extra", "yardstick-cliffs")
COLUMNS = ("1x1", "2x1", "4x1", "8x1")
WITH_ROWS = ("1x2", "2x2", "4x2", "1x4", "2x4")
FINAL_TURNS = 7

Times = dict[str, float]


class Workload:
    def __init__(self, program: Path, name: str, environment: dict[str, str]) -> None:
        self.program, self.name, self.environment = program, name, environment

    def reports(self) -> list[dict[str, object]]:
        """What JETCL_EXPLAIN says of the kernels' first plans."""
        done = subprocess.run(
            [self.program, "plans", self.name, "first"],
            env=self.environment | {"JETCL_EXPLAIN": "json"},
            capture_output=True,
            text=True,
            check=True,
        )
        reports = [json.loads(line) for line in done.stderr.splitlines()]
        return list({report["kernel"]: report for report in reports}.values())

    def measure(self, plans: Sequence[str], turns: int = 1) -> Times:
        """A shared machine changes its speed, so each time counts against the first plan's in its turn."""
        command = [str(self.program), "plans", self.name, *list(plans) * turns]
        lines = subprocess.check_output(command, env=self.environment, text=True).splitlines()
        times = [float(line.split()[3]) for line in lines]
        firsts = times[:: len(plans)]
        return {
            plan: min(firsts) * statistics.median(map(operator.truediv, times[index :: len(plans)], firsts))
            for index, plan in enumerate(plans)
        }


def fastest(times: Times) -> list[str]:
    return sorted((plan for plan in times if plan.startswith("lanes")), key=lambda plan: times[plan])


def search(workload: Workload, lanes: int) -> dict[str, object]:
    """Tries lanes, then parts, then the way to gather. Times are relative to the first plan."""
    reports = workload.reports()
    sizes = [report.get("local_size", [1, 1, 1]) for report in reports]
    has_rows = any(isinstance(size, list) and size[1] > 1 for size in sizes)
    relative: Times = {}

    def measure(plans: Sequence[str], turns: int = 1) -> Times:
        times = workload.measure(["first", *plans], turns)
        relative.update({plan: time / times["first"] for plan, time in times.items()})
        return times

    starts = [f"lanes={count},dimension=0" for count in (lanes, 1, lanes // 2)]
    measure(starts + [f"lanes={lanes},dimension=1"] * has_rows)
    measure([f"{fastest(relative)[0]},parts={parts}" for parts in COLUMNS + WITH_ROWS * has_rows])
    if any("gather" in str(report["events"]) for report in reports):
        measure(
            [f"{plan},gather={way}" for plan in fastest(relative)[:2] for way in ("loads", "instruction")]
        )
    # The least of many noisy times is too low, so the best are timed again.
    final = measure([*fastest(relative)[:2], "settled"], FINAL_TURNS)
    best = fastest(final)[0]
    least = min(final.values())
    return {
        "relative_times": relative,
        "best": best,
        "first_ms": final["first"],
        "first_regret": final["first"] / least,
        "settled_regret": final["settled"] / least,
    }


def add_workload_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--only", type=lambda text: text.split(","), help="workloads, separated by commas")


def each_workload(options: argparse.Namespace, cache: str) -> Iterator[Workload]:
    environment = os.environ | {"OCL_ICD_VENDORS": str(options.build / "vendors"), "XDG_CACHE_HOME": cache}
    for program in (options.build / "bench" / name for name in PROGRAMS):
        for name in subprocess.check_output([program, "list"], text=True).split():
            if not options.only or name in options.only:
                yield Workload(program, name, environment)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add_workload_options(parser)
    parser.add_argument("--json", type=Path, help="also write all times")
    options = parser.parse_args()
    lanes = 16 if "avx512vl" in Path("/proc/cpuinfo").read_text() else 8

    results = {}
    print(f"{'':18} {'first':>6} {'settled':>8}  best forced plan")
    with tempfile.TemporaryDirectory(prefix="plans-") as cache:
        for workload in each_workload(options, cache):
            result = results[workload.name] = search(workload, lanes)
            regrets_text = f"{result['first_regret']:6.2f} {result['settled_regret']:8.2f}"
            print(f"{workload.name:18} {regrets_text}  {result['best']}", flush=True)
    for which in ("first", "settled"):
        regrets = [float(str(result[f"{which}_regret"])) for result in results.values()]
        geomean = statistics.geometric_mean(regrets)
        print(f"regret of the {which} plan: geomean {geomean:.3f}, worst {max(regrets):.2f}")
    if options.json:
        options.json.write_text(json.dumps(results, indent=1) + "\n")
    return 0


if __name__ == "__main__":
    sys.exit(main())
