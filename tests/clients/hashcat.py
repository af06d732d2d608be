#!/usr/bin/python3
"""hashcat's benchmark for five hash modes. It tests each kernel against a known hash first."""

# Packages: hashcat python3-numpy

import sys

from outcomes import report, run

MODES = {0: "MD5", 100: "SHA1", 1400: "SHA2-256", 1700: "SHA2-512", 3200: "bcrypt"}


def benchmark(mode: int) -> tuple[float, float]:
    """The seconds that it took, and hashes per second: 0 if the self-test failed."""
    seconds, output = run("hashcat", "--benchmark", "-D", "1", "-m", str(mode), "--machine-readable")
    rows = [line.split(":") for line in output.decode().splitlines() if line.startswith(f"1:{mode}:")]
    return seconds, float(rows[0][-1]) if rows else 0


def check(mode: int) -> bool:
    first, _ = benchmark(mode)
    warm, speed = benchmark(mode)
    return report(MODES[mode], first, warm, speed > 0, f"{speed:,.0f} hashes per second")


def main() -> int:
    results = [check(mode) for mode in [int(word) for word in sys.argv[1:]] or MODES]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
