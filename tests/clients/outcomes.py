"""What the clients that are timed share. They run each job twice: with empty caches, and again."""

import importlib
import subprocess
import sys
import time
from typing import Any

# It has no types where the linters run.
numpy: Any = importlib.import_module("numpy")


def run(*command: str) -> tuple[float, bytes]:
    """The seconds that it took, and its output."""
    start = time.monotonic()
    result = subprocess.run(command, capture_output=True)
    if result.returncode != 0:
        print(result.stderr.decode(errors="replace")[-2000:], file=sys.stderr)
        result.check_returncode()
    return time.monotonic() - start, result.stdout


def share_that_differs(found: Any, expected: Any, tolerance: float) -> float:
    if found.shape != expected.shape:
        return 1.0
    return float(numpy.mean(~(numpy.abs(found.astype(float) - expected) <= tolerance)))


def report(name: str, first: float, warm: float, is_right: bool, detail: str) -> bool:
    verdict = "right" if is_right else "WRONG"
    print(
        f"{name:14} first {first * 1e3:9.1f} ms  warm {warm * 1e3:8.2f} ms  {verdict}  {detail}", flush=True
    )
    return is_right
