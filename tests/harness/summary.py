#!/usr/bin/env python3
"""Count the single tests of the steps of scripts/test, name the failures and print the closing line."""

import argparse
import json
import sys
from pathlib import Path


def read_log(log: Path) -> tuple[int, list[str]]:
    """The passes and failures in one of Meson's testlog.json files. A skipped test is a failure."""
    passed = 0
    failures: list[str] = []
    for record in log.read_text(encoding="utf-8").splitlines():
        program = json.loads(record)
        lines = program.get("stdout", "").splitlines()
        failed = [line for line in lines if line.startswith("not ok ")]
        skipped = [f"not {line}" for line in lines if line.startswith("ok ") and "# SKIP" in line]
        passes = sum(line.startswith("ok ") for line in lines)
        if program["result"] == "OK":
            # A program that prints no TAP is one test.
            passes = max(passes, 1)
        elif not failed:
            failed = [f"not ok - {program['name']}: {program['result']}"]
        passed += passes - len(skipped)
        failures += failed + skipped
    return passed, failures


def judge_step(name: str, status: int, log: str) -> tuple[int, list[str]]:
    passed, failures = read_log(Path(log)) if log and Path(log).exists() else (0, [])
    if not failures and status != 0:
        failures = [f"not ok - {name}: exit status {status}"]
    elif not failures and log and passed == 0:
        failures = [f"not ok - {name}: no test ran"]
    return passed, failures


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--step",
        nargs=3,
        action="append",
        required=True,
        metavar=("NAME", "STATUS", "LOG"),
        help="LOG is empty for a step without tests",
    )
    results = [judge_step(name, int(status), log) for name, status, log in parser.parse_args().step]
    failures = [failure for _, failed in results for failure in failed]
    for failure in failures:
        print(failure)
    print(f"{sum(passed for passed, _ in results)} passed, {len(failures)} failed")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
