#!/usr/bin/env python3
"""Fits the cost table to this CPU: changes one cost at a time, and keeps what speeds up the first plans."""

import argparse
import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from plans import ROOT, Workload, add_workload_options, each_workload

FACTORS = (0.5, 2.0)
# Below this gain on the workloads that it changes, a cost is fitting noise.
LEAST_GAIN = 1.1
LARGEST_LOSS = 1.1

Costs = dict[str, float]


def spell(costs: Costs) -> str:
    return ",".join(f"{name}={value:g}" for name, value in costs.items())


class Sample:
    """A workload of one kernel, with the times of the plans that some table chose for it."""

    def __init__(self, workload: Workload, command: list[str]) -> None:
        self.workload, self.command = workload, command
        self.plan = self.choose({})
        self.ratios: dict[tuple[str, str], float] = {}

    def choose(self, costs: Costs) -> str:
        output = subprocess.check_output([*self.command, f"--costs={spell(costs)}"], text=True)
        return str(re.findall(r"; plan (\S+)", output)[0])

    def time_ratio(self, plan: str) -> float:
        """The plan's time over that of the present one. A gain has to show twice."""
        pair = (self.plan, plan)
        if pair not in self.ratios:
            ratios: list[float] = []
            while len(ratios) < 2 and all(ratio < 1 for ratio in ratios):
                times = self.workload.measure(pair)
                ratios.append(times[plan] / times[self.plan])
            self.ratios[pair] = max(ratios)
        return self.ratios[pair]


def sample_of(workload: Workload, build: Path) -> Sample | None:
    """None unless jetcl-opt arrives at the plan that the real launch got."""
    reports = workload.reports()
    if len(reports) != 1:
        return None
    report = reports[0]
    command = [str(build / "src/compiler/jetcl-opt"), "--plan", f"--kernel={report['kernel']}"]
    command.append(str(next(ROOT.glob(f"bench/**/kernels/{workload.name}.cl"))))
    if isinstance(size := report.get("local_size"), list):
        command.append("--local-size=" + ",".join(map(str, size)))
    for dimensions in (1, 2, 3):
        launch = [*command, f"--dimensions={dimensions}"]
        output = subprocess.check_output(launch, text=True)
        lanes = int(re.findall(r"; lanes (\d+)", output)[0])
        parts = max(
            int(columns) * int(rows) for columns, rows in re.findall(r"; region \d+: (\d+) x (\d+)", output)
        )
        if (lanes, lanes * parts) == (report["lanes"], report["width"]):
            return Sample(workload, launch)
    return None


def try_costs(samples: list[Sample], costs: Costs, label: str) -> bool:
    """Moves the samples to the plans of these costs, if that is a clear gain."""
    changed = {sample: plan for sample in samples if (plan := sample.choose(costs)) != sample.plan}
    ratios: dict[str, float] = {}
    for sample, plan in changed.items():
        if max(ratios.values(), default=0) <= LARGEST_LOSS:
            ratios[sample.workload.name] = sample.time_ratio(plan)
    is_better = bool(ratios) and max(ratios.values()) <= LARGEST_LOSS
    is_better = is_better and statistics.geometric_mean(ratios.values()) * LEAST_GAIN <= 1
    times = " ".join(f"{name} {ratio:.2f}" for name, ratio in ratios.items())
    print(f"{'kept' if is_better else '':4} {label:32} {times or 'changes no plan'}", flush=True)
    if is_better:
        for sample, plan in changed.items():
            sample.plan = plan
    return is_better


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add_workload_options(parser)
    parser.add_argument(
        "--costs", type=lambda text: text.split(","), help="fit only these, separated by commas"
    )
    options = parser.parse_args()
    listing = subprocess.check_output([options.build / "src/compiler/jetcl-opt", "--list-costs"], text=True)
    table = {name: float(value) for name, value in (line.split("=") for line in listing.split())}
    if unknown := set(options.costs or ()) - set(table):
        parser.error(f"no such cost: {', '.join(sorted(unknown))}")

    fitted: Costs = {}
    with tempfile.TemporaryDirectory(prefix="plans-") as cache:
        samples = [
            sample for each in each_workload(options, cache) if (sample := sample_of(each, options.build))
        ]
        print(f"fitting to {len(samples)} workloads", flush=True)
        for name in options.costs or table:
            for change in ({name: table[name] * factor} for factor in FACTORS):
                if try_costs(samples, fitted | change, spell(change)):
                    fitted |= change
                    break
    print(f'changes for this family in target/costs.c: "{spell(fitted)}"')
    return 0


if __name__ == "__main__":
    sys.exit(main())
