"""The section of docs/results.md that comes from the counts of simulate.py."""

import json
from collections.abc import Callable, Iterable
from pathlib import Path

RELEASE = "0.1.0"
# For each table: what it is about, and its columns as (heading, scene, count).
TABLES = {
    "A launch for all CPUs, right after another:": [
        ("Shared writes", "awake", "writes"),
        ("On the longest path", "awake", "writes_on_path"),
        ("To one line", "awake", "writes_to_one_line"),
        ("Locks taken", "awake", "locks"),
    ],
    "The same when the workers sleep:": [
        ("Shared writes", "asleep", "writes"),
        ("On the longest path", "asleep", "writes_on_path"),
        ("Wake-ups", "asleep", "wake_ups"),
        ("On the longest path", "asleep", "wake_ups_on_path"),
    ],
    "A launch of 4 groups when the workers sleep, and the stacks that each kind of launch reserves:": [
        ("Shared writes", "small", "writes"),
        ("Wake-ups", "small", "wake_ups"),
        ("MiB for 4 groups", "small", "stacks_mib"),
        ("MiB for all CPUs", "asleep", "stacks_mib"),
    ],
}


def section(
    measured: Path,
    paragraph: Callable[[str], str],
    markdown: Callable[[list[str], Iterable[list[str]]], str],
) -> str:
    folder = measured / "simulated"
    if not folder.exists():
        return ""
    now, before = (json.loads((folder / name).read_text()) for name in ["pool.json", f"pool-{RELEASE}.json"])

    def cell(topology: str, scene: str, count: str) -> str:
        return f"{now[topology][scene][count]:,.0f} ({before[topology][scene][count]:,.0f})"

    at_home = min(
        counts[scene]["percent_at_home"] for counts in now.values() for scene in ["awake", "asleep"]
    )
    introduction = f"""This is [simulation](../bench/README.md#many-cores-simulated), not measurement:
        counts of what one launch costs the worker pool, with those of release {RELEASE} in brackets. In a
        launch for all CPUs, at least {int(at_home)}% of the tiles run on the NUMA node of their share."""
    blocks = ["## Many cores, simulated", paragraph(introduction)]
    for caption, columns in TABLES.items():
        rows = (
            [str(counts["cpus"]), *(cell(topology, scene, count) for _, scene, count in columns)]
            for topology, counts in now.items()
        )
        blocks += [caption, markdown(["CPUs", *(heading for heading, _, _ in columns)], rows)]
    return "\n" + "\n\n".join(blocks) + "\n"
