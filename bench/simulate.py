#!/usr/bin/env python3
"""Count what a launch costs the worker pool on simulated machines. README.md has the method."""

import argparse
import json
import re
import subprocess
import tempfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
SIMULATOR = ROOT / "bench/simulation"
TOPOLOGIES = [
    "pack:1 [numa] l3:1 core:2 pu:1",
    "pack:1 [numa] l3:1 core:4 pu:1",
    "pack:1 [numa] l3:1 core:4 pu:2",
    "pack:1 [numa] l3:1 core:8 pu:2",
    "pack:1 [numa] l3:2 core:8 pu:2",
    "pack:2 [numa] l3:2 core:8 pu:2",
    "pack:2 [numa] l3:4 core:6 pu:2",
    "pack:2 [numa] l3:4 core:8 pu:2",
    "pack:2 group:2 [numa] l3:4 core:8 pu:2",
]
# Wherever a revision keeps them.
POOL_SOURCES = ["devices/cpu/pool/*.c", "devices/cpu/pool.c", "devices/cpu/job.c", "support/lock.c"]
SUPPORT_SOURCES = ["support/storage.c", "support/thread.c"]


def build(tree: Path, folder: Path) -> Path:
    def sources(patterns: list[str]) -> list[Path]:
        return [path for pattern in patterns for path in sorted((tree / "src").glob(pattern))]

    compiler = ["cc", "-O1", "-D_GNU_SOURCE", "-DCL_TARGET_OPENCL_VERSION=300"]
    compiler += [f"-I{tree}/src", f"-I{tree}/include"]
    subprocess.run([*compiler, "-fsanitize=thread", "-c", *sources(POOL_SOURCES)], cwd=folder, check=True)
    replaced = re.findall(r"__wrap_([a-z_]+)\(", (SIMULATOR / "system.c").read_text())
    inputs = [*sorted(SIMULATOR.glob("*.c")), *sources(SUPPORT_SOURCES), *sorted(folder.glob("*.o"))]
    program = folder / "launches"
    flags = [*(f"-Wl,--wrap={name}" for name in replaced), "-lhwloc"]
    subprocess.run([*compiler, "-o", program, *inputs, *flags], check=True)
    return program


def simulate(revision: str | None, topologies: list[str]) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if revision:
            archive = subprocess.check_output(["git", "archive", revision, "src", "include"], cwd=ROOT)
            subprocess.run(["tar", "-x"], input=archive, cwd=folder, check=True)
        program = build(folder if revision else ROOT, folder)
        return {topology: json.loads(subprocess.check_output([program, topology])) for topology in topologies}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("topologies", nargs="*", default=TOPOLOGIES, help="in hwloc's synthetic notation")
    parser.add_argument("--revision", help="take the pool from this commit, and not from the working tree")
    options = parser.parse_args()
    try:
        machines = simulate(options.revision, options.topologies)
    except subprocess.CalledProcessError as error:
        parser.exit(1, f"{Path(error.cmd[0]).name} failed\n")
    lines = (f"  {json.dumps(topology)}: {json.dumps(counts)}" for topology, counts in machines.items())
    print("{", ",\n".join(lines), "}", sep="\n")


if __name__ == "__main__":
    main()
