#!/usr/bin/env python3
"""Sum the kernel times of a command on several OpenCL platforms, and compare the first with the rest."""

from __future__ import annotations

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

LIBRARY = Path(__file__).resolve().parents[2] / "build" / "bench" / "libkernel-times.so"
TOTAL = "all kernels"  # no kernel's name has a space


def parse_platform(text: str) -> tuple[str, Path]:
    name, _, directory = text.partition("=")
    if not name or not directory or not Path(directory).is_dir():
        raise argparse.ArgumentTypeError(f"'{text}' is not NAME=DIR with an existing directory")
    return name, Path(directory).resolve()


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, usage="%(prog)s [options] NAME=DIR... -- COMMAND [ARGUMENT...]"
    )
    parser.add_argument(
        "platforms", nargs="+", type=parse_platform, metavar="NAME=DIR", help="as for compare.py"
    )
    parser.add_argument("--rounds", type=int, default=3, help="after one that fills the caches (default: 3)")
    parser.add_argument("--launches", type=int, default=0, help="end the command after this many launches")
    parser.add_argument("--timeout", type=float, default=120, help="seconds for each run (default: 120)")
    parser.add_argument("--library", type=Path, default=LIBRARY, help="default: the one in build/bench")
    split = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    options = parser.parse_args(sys.argv[1:split])
    options.command = sys.argv[split + 1 :]
    if not options.command or options.rounds < 1:
        parser.error("give a command after --, and at least one round")
    if not options.library.is_file():
        parser.error(f"{options.library} is not built")
    return options


def measure(name: str, vendors: Path, options: argparse.Namespace) -> dict[str, float]:
    """Milliseconds by kernel in one run."""
    times: dict[str, float] = defaultdict(float)
    with tempfile.NamedTemporaryFile("r", prefix="kernel-times-") as sums:
        variables = {
            "OCL_ICD_VENDORS": str(vendors),
            "LD_PRELOAD": f"{os.environ.get('LD_PRELOAD', '')} {options.library.resolve()}",
            "KERNEL_TIMES_FILE": sums.name,
            "KERNEL_TIMES_LAUNCHES": str(options.launches),
        }
        try:
            subprocess.run(
                options.command,
                env=os.environ | variables,
                stdout=subprocess.DEVNULL,
                timeout=options.timeout,
                check=True,
            )
        except (OSError, subprocess.SubprocessError) as error:
            sys.exit(f"{name}: {error}")
        for line in sums:
            kernel, _, nanoseconds = line.split()
            times[kernel] += int(nanoseconds) / 1e6
    if not times:
        sys.exit(f"{name}: no launch was seen")
    return {**times, TOTAL: sum(times.values())}


def print_table(runs: dict[str, list[dict[str, float]]]) -> None:
    kernels = sorted({kernel for rounds in runs.values() for times in rounds for kernel in times} - {TOTAL})
    width = max(map(len, [*kernels, TOTAL]))
    print(f"{'ms':{width}}", *(f"{name:>12}" for name in runs), " speed-up" if len(runs) > 1 else "")
    for kernel in [*kernels, TOTAL]:
        medians = [statistics.median(times.get(kernel, 0) for times in rounds) for rounds in runs.values()]
        ratio = f"{min(medians[1:]) / medians[0]:8.2f}x" if len(medians) > 1 and all(medians) else ""
        print(f"{kernel:{width}}", *(f"{median:12.3f}" for median in medians), ratio)


def main() -> None:
    options = parse_options()
    runs: dict[str, list[dict[str, float]]] = defaultdict(list)
    for _ in range(1 + options.rounds):
        for name, vendors in options.platforms:
            runs[name].append(measure(name, vendors, options))
    print_table({name: rounds[1:] for name, rounds in runs.items()})


if __name__ == "__main__":
    main()
