#!/usr/bin/env python3
"""Count the single tests in Meson's testlog.json files, name the failures and print the closing line."""

import json
import sys
from pathlib import Path


def main(logs: list[Path]) -> int:
    passed = 0
    failures: list[str] = []
    records = [line for log in logs for line in log.read_text(encoding="utf-8").splitlines()]
    for record in records:
        program = json.loads(record)
        lines = program.get("stdout", "").splitlines()
        failed = [line for line in lines if line.startswith("not ok ")]
        passes = sum(line.startswith("ok ") for line in lines)
        if program["result"] == "OK":
            # A program that prints no TAP is one test.
            passes = max(passes, 1)
        elif not failed:
            failed = [f"not ok - {program['name']}: {program['result']}"]
        passed += passes
        failures += failed

    for failure in failures:
        print(failure)
    print(f"{passed} passed, {len(failures)} failed")
    return 0 if passed and not failures else 1


if __name__ == "__main__":
    sys.exit(main([Path(name) for name in sys.argv[1:]]))
