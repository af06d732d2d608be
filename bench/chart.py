#!/usr/bin/env python3
"""Draw the throughput speed-ups in compare.py's JSON as an SVG bar chart."""

from __future__ import annotations

import argparse
import itertools
import json
import math
from dataclasses import dataclass
from html import escape
from pathlib import Path

WIDTH = 760
PLOT_LEFT = 150
PLOT_RIGHT = WIDTH - 64
PLOT_TOP = 88
ROW_HEIGHT = 20
BAR_HEIGHT = 14
MARGIN = 20
MOST_TICKS = 8

# The chart paints its own background: a page's theme need not be the one that the browser reports.
STYLE = """
text { font: 12px system-ui, "Segoe UI", Helvetica, Arial, sans-serif; fill: #1f2328 }
.title { font-size: 16px; font-weight: 600 }
.note { fill: #59636e }
.card { fill: #ffffff; stroke: #d1d9e0 }
.plate { fill: #ffffff }
.grid { stroke: #e6eaef }
.faster { fill: #2f81f7 }
.slower { fill: #8c959f }
.parity { stroke: #1f2328 }
.mean { stroke: #bc4c00; stroke-width: 1.5; stroke-dasharray: 5 3 }
.mean-label { fill: #bc4c00; font-weight: 600 }
@media (prefers-color-scheme: dark) {
  text { fill: #f0f6fc }
  .note { fill: #9198a1 }
  .card { fill: #0d1117; stroke: #3d444d }
  .plate { fill: #0d1117 }
  .grid { stroke: #262c36 }
  .parity { stroke: #f0f6fc }
  .mean { stroke: #f0883e }
  .mean-label { fill: #f0883e }
}
"""


@dataclass(frozen=True)
class Results:
    judged: str
    peers: list[str]
    description: str
    speedups: dict[str, float]
    geomean: float


def load(path: Path) -> Results:
    document = json.loads(path.read_text())
    summary = document["summary"]
    judged, *peers = document["platforms"]
    if summary["geomean"] is None:
        raise ValueError("it has no geomean: a row failed, or no throughput was compared")
    description = document["platforms"][judged]
    return Results(judged, peers, description, summary["speedups"], summary["geomean"])


def tick_step(largest: float) -> int:
    """The smallest of 1, 2, 5, 10, 20... that spans the axis in few enough ticks."""
    steps = (digit * 10**power for power in itertools.count() for digit in (1, 2, 5))
    return int(next(step for step in steps if largest <= step * MOST_TICKS))


def text(x: float, y: float, words: str, style: str = "", anchor: str = "start") -> str:
    kind = f' class="{style}"' if style else ""
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}"{kind}>{escape(words)}</text>'


def box(x: float, y: float, width: float, height: float, style: str) -> str:
    size = f'width="{width:.1f}" height="{height:.1f}"'
    return f'<rect x="{x:.1f}" y="{y:.1f}" {size} rx="2" class="{style}"/>'


def draw(results: Results) -> str:
    rows = sorted(results.speedups.items(), key=lambda row: row[1], reverse=True)
    largest = max(rows[0][1], 1)
    step = tick_step(largest)
    bottom = PLOT_TOP + len(rows) * ROW_HEIGHT
    height = bottom + 2 * MARGIN

    def position(speedup: float) -> float:
        return PLOT_LEFT + speedup / largest * (PLOT_RIGHT - PLOT_LEFT)

    def rule(speedup: float, style: str) -> str:
        return f'<path d="M{position(speedup):.1f} {PLOT_TOP - 4}V{bottom + 4}" class="{style}"/>'

    rival = " and ".join(results.peers)
    if len(results.peers) > 1:
        rival = f"the {'faster' if len(results.peers) == 2 else 'fastest'} of {rival}"
    title = f"Speed-up of {results.judged} over {rival}"
    mean = f"geomean {results.geomean:.2f}x"
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}"'
        f' viewBox="0 0 {WIDTH} {height}" role="img">',
        f"<title>{escape(title)}: {mean}</title>",
        f"<style>{STYLE}</style>",
        box(0.5, 0.5, WIDTH - 1, height - 1, "card"),
        text(MARGIN, 32, title, "title"),
        text(MARGIN, 52, f"{results.description}. Longer is better.", "note"),
    ]
    for tick in range(step, math.floor(largest) + 1, step):
        if tick > 1:
            parts.append(rule(tick, "grid"))
            parts.append(text(position(tick), bottom + MARGIN, f"{tick}x", "note", "middle"))

    labels = []
    for index, (name, speedup) in enumerate(rows):
        top = PLOT_TOP + index * ROW_HEIGHT + (ROW_HEIGHT - BAR_HEIGHT) / 2
        end, baseline, value = position(speedup), top + BAR_HEIGHT - 3, f"{speedup:.2f}x"
        style = "faster" if speedup >= 1 else "slower"
        parts.append(box(PLOT_LEFT, top, end - PLOT_LEFT, BAR_HEIGHT, style))
        # Values come last, on plates, so that no rule runs through their digits.
        labels += [
            text(PLOT_LEFT - 8, baseline, name, anchor="end"),
            box(end + 3, top, 7.5 * len(value), BAR_HEIGHT, "plate"),
            text(end + 5, baseline, value),
        ]
    parts += [
        rule(1, "parity"),
        text(position(1), bottom + MARGIN, "1x", anchor="middle"),
        rule(results.geomean, "mean"),
        text(position(results.geomean), PLOT_TOP - 10, mean, "mean-label", "middle"),
        *labels,
        "</svg>",
    ]
    return "\n".join(parts) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("json", type=Path, help="what compare.py --json wrote")
    parser.add_argument("svg", type=Path, help="the file to write")
    options = parser.parse_args()
    try:
        options.svg.write_text(draw(load(options.json)))
    except OSError as error:
        parser.error(str(error))
    except (KeyError, TypeError):
        parser.error(f"{options.json} was not written by compare.py")
    except ValueError as error:
        parser.error(f"cannot chart {options.json}: {error}")


if __name__ == "__main__":
    main()
