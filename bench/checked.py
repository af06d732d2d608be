#!/usr/bin/env python3
"""Compare checked mode with normal mode at full size, and with Oclgrind at small size and on mistakes."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from compare import Platform, Runner, failed_rows, new_table, print_failures, print_table, summarise

BUILD = Path(__file__).resolve().parents[1] / "build"
# Work-items of bfs_step read a level that others write. They all write the same, so it does no harm.
EVERY_CHECK = {"JETCL_CHECK": "1", "JETCL_CHECK_SUPPRESS": "global-races:bfs_step:10"}
EVERY_OCLGRIND_CHECK = {"OCLGRIND_DATA_RACES": "1", "OCLGRIND_UNINITIALIZED": "1"}


def compare(runner: Runner, command: str, pair: list[Platform], workloads: list[str], rounds: int) -> bool:
    """Prints how many times faster the first of the pair is. False if a row failed."""
    table = new_table()
    for _ in range(rounds):
        for workload in workloads:
            for platform in pair:
                table[workload][platform.name].add(runner.measure(platform, command, workload), "best_ms")
    print_table(f"{command} (ms)", table, {})
    geomean = summarise(table).geomean
    if geomean is not None:
        print(f"geomean: {pair[0].name} is {geomean:.2f}x as fast as {pair[1].name}")
    print_failures(table)
    return not failed_rows(table)


def verdict(command: list[str | Path]) -> str:
    result = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if result.returncode < 0:
        return "crashes"
    return "reported" if result.stderr.strip() and "no faults" not in result.stderr else "silent"


def print_mistakes() -> None:
    """The guide's table."""
    program = BUILD / "bench/mistakes"
    print("| Mistake | `jetcl check` | Oclgrind |\n| --- | --- | --- |")
    for name in subprocess.check_output([program], text=True).splitlines():
        ours = verdict([BUILD / "src/cli/jetcl", "check", program, name])
        theirs = verdict(["oclgrind", "--data-races", "--uninitialized", "--check-api", program, name])
        print(f"| {name} | {ours} | {theirs} |")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", choices=["both", "normal", "oclgrind"], default="both")
    parser.add_argument("--mistakes", action="store_true", help="compare what is found, and not the speed")
    parser.add_argument("--kinds", default="", metavar="A,B", help="of check")
    parser.add_argument("--only", metavar="A,B", help="use only these workloads")
    parser.add_argument("--rounds", type=int, default=3, metavar="N", help="Oclgrind gets one")
    parser.add_argument("--timeout", type=float, default=600, metavar="S", help="per process")
    parser.add_argument("--bin", type=Path, default=BUILD / "bench/yardstick")
    parser.add_argument("--oclgrind", type=Path, default=Path("/usr/lib/oclgrind/liboclgrind-rt.so"))
    options = parser.parse_args()
    if options.against != "normal" and not options.oclgrind.is_file():
        parser.error(f"{options.oclgrind} does not exist; install oclgrind, or pass --against normal")
    if options.mistakes:
        print_mistakes()
        return 0
    names = options.only or subprocess.check_output([options.bin, "list"], text=True)
    workloads = names.replace(",", " ").split()

    passed = True
    with tempfile.TemporaryDirectory(prefix="yardstick-") as folder:
        scratch = Path(folder)
        runner = Runner(options.bin, scratch, options.timeout)
        reports = scratch / "reports"
        normal = Platform("normal", BUILD / "vendors", {"JETCL_CHECK": "0"})
        checked = Platform(
            "checked",
            normal.vendors,
            EVERY_CHECK | {"JETCL_CHECK_KINDS": options.kinds, "JETCL_CHECK_LOG": str(reports)},
        )
        if options.against != "oclgrind":
            passed &= compare(runner, "throughput", [normal, checked], workloads, options.rounds)
        if options.against != "normal":
            # As its own command does: it stands in for the ICD loader.
            oclgrind = Platform(
                "oclgrind", scratch, EVERY_OCLGRIND_CHECK | {"LD_PRELOAD": str(options.oclgrind)}
            )
            passed &= compare(runner, "small", [checked, oclgrind], workloads, 1)
        if reports.exists():
            print(reports.read_text(), end="")
            passed = False
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
