#!/usr/bin/python3
"""piglit's `cl` profile. PIGLIT_TESTS is a regular expression that chooses tests by name."""

# Packages: piglit

import bz2
import json
import os
import re
import subprocess
import sys
from collections import Counter
from typing import Any

# Tests that fail by their own fault, and the complaint with which they do. See docs/reference/clients.md.
FAULTS = {
    "api@clcreateprogramwithbinary": r"^clCreateKernel failed .*CL_INVALID_PROGRAM_EXECUTABLE",
    "api@clgetcommandqueueinfo": r"CL_INVALID_COMMAND_QUEUE\): Get size of CL_QUEUE_SIZE",
    "api@clgetdeviceinfo": r"should contains 'OpenCL (C )?1\.1'",
    "api@clgetextensionfunctionaddressforplatform": r"return NULL if platform is not a valid platform",
    "api@clsetkernelarg": r"if arg_size is zero and the argument is declared with the __local qualifier",
    "program@build@include-directories": r"'include_test.h' file not found",
    # These accept only results that are within the specification's bound of the true value.
    "program@execute@builtin@builtin-float-exp10-1.0.generated": r"\(0x44ad2e95\) .* got .*0x44ad2e9[9a]",
    "program@execute@builtin@builtin-float-tanpi-1.0.generated": (
        r"\(0x3f684e68\) .* got .*0x3f684e(5[d-f]|6[01])"
    ),
}
COMPLAINT = re.compile(r"^Expecting |\b[Ff]ailed\b|\berror: (?!CL_)")


def is_listed(name: str, test: dict[str, Any]) -> bool:
    """One piglit test checks many things, so the listed complaint must be its only one."""
    if name not in FAULTS or test["result"] != "fail":
        return False
    complaints = [line for line in output_of(test) if COMPLAINT.search(line)]
    return bool(complaints) and all(re.search(FAULTS[name], line) for line in complaints)


def output_of(test: dict[str, Any]) -> list[str]:
    return f"{test['out']}\n{test['err']}".splitlines()


def main() -> int:
    chosen = os.environ.get("PIGLIT_TESTS", ".")
    subprocess.run(["piglit", "run", "cl", "-1", "-l", "dummy", "-t", chosen, "results"], check=True)
    with bz2.open("results/results.json.bz2") as file:
        tests = json.load(file)["tests"]

    unexplained = 0
    for name, test in tests.items():
        if is_listed(name, test):
            print(f"{name}: a fault of the test")
        elif test["result"] not in ("pass", "skip"):
            print(f"{name}: FAILED ({test['result']})", *output_of(test)[-20:], sep="\n    ")
            unexplained += 1
    results = Counter(test["result"] for test in tests.values())
    print(", ".join(f"{count} {result}" for result, count in results.most_common()))
    return 1 if unexplained or not results["pass"] else 0


if __name__ == "__main__":
    sys.exit(main())
