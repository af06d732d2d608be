#!/usr/bin/env python3
"""The manual's first program, the writer of its page of results, and the checker of its links."""

import json
import re
import shutil
from pathlib import Path

from support import JETCL, Case, main

ROOT = Path(__file__).resolve().parents[2]


class FirstProgram(Case):
    def test_prints_what_the_guide_shows(self) -> None:
        guide = (ROOT / "docs/guide/first-program.md").read_text()
        (source,) = re.findall(r"```c\n(.*?)```", guide, re.DOTALL)
        shown = re.findall(r"\$ jetcl run -- ./squares\n(.*?)```", guide, re.DOTALL)
        texts = [source, re.sub(".*clSetKernelArg.*", "", source)]
        for status, (text, output) in enumerate(zip(texts, shown, strict=True)):
            (self.folder / "squares.c").write_text(text)
            self.call("cc", "squares.c", "-o", "squares", "-lOpenCL")
            result = self.call(JETCL, "run", "--", "./squares", status=status)
            self.assertEqual(result.stdout + result.stderr, output)


class Results(Case):
    def setUp(self) -> None:
        super().setUp()
        (self.folder / "docs").mkdir()
        shutil.copy(ROOT / "README.md", self.folder)
        self.keep(
            "throughput",
            {
                "add": {"JetCL": [9, 2, 1], "A": [4, 4, 4], "B": [6, 6, 6]},
                "sort": {"JetCL": [1, 1, 1], "A": [], "B": [8, 8, 8]},
            },
        )

    def keep(self, suite: str, rows: dict[str, dict[str, list[float]]], machine: str = "a box") -> None:
        platforms = {"JetCL": "ours", "A": "one", "B": "another"}
        document = {"machine": machine, "platforms": platforms, "date": "today", "note": "", "rows": rows}
        (self.folder / f"{suite}.json").write_text(json.dumps(document))

    def write(self, measured: Path | str = ".", status: int = 0) -> str:
        command = ROOT / "bench/results.py"
        return self.call(command, "--measured", measured, "--root", ".", status=status).stderr

    def test_figures(self) -> None:
        self.keep("tenfold", {"add": {"usual": [2], "tenfold": [25]}})
        self.write()
        page = (self.folder / "docs/results.md").read_text()
        self.assertIn("| add | 2.00 | 4.00 | 6.00 | 2.00x |\n| sort | 1.00 | FAIL | 8.00 | 8.00x |", page)
        self.assertIn("**4.00x**", page)
        self.assertIn("| add | 12.50x |\n| **Geomean** | **12.50x** |\n\nOne round, on today.", page)
        self.assertNotIn("## Latency", page)
        self.assertIn("geomean 4.00x", (self.folder / "docs/speedup.svg").read_text())
        self.assertIn("JetCL is **4.0 times**", (self.folder / "README.md").read_text())

    def test_the_headline_is_of_other_programs(self) -> None:
        self.keep("third_party", {"solver": {"JetCL": [2], "Faster peer": [3]}})
        self.write()
        headline = " ".join((self.folder / "README.md").read_text().split())
        self.assertIn("programs by other people, JetCL is **1.5 times**", headline)
        self.assertIn("It is 4.0 times on 2 workloads of its own", headline)

    def test_refuses_two_machines(self) -> None:
        self.keep("tenfold", {"add": {"usual": [2], "tenfold": [25]}}, machine="a larger box")
        self.assertIn("tenfold.json is from another machine", self.write(status=2))
        self.assertEqual(list((self.folder / "docs").iterdir()), [])

    def test_refuses_a_failure_of_jetcl(self) -> None:
        self.keep("throughput", {"add": {"JetCL": [], "A": [4], "B": [6]}})
        self.assertIn("has no speed-up", self.write(status=2))

    def test_the_manual_matches_what_was_measured(self) -> None:
        self.write(ROOT / "bench/measured")
        for path in ["docs/results.md", "docs/speedup.svg", "README.md"]:
            self.assertEqual((self.folder / path).read_text(), (ROOT / path).read_text(), path)


class Links(Case):
    def test_finds_only_the_broken_ones(self) -> None:
        page = Path("docs", "page.md")
        (self.folder / "docs").mkdir()
        (self.folder / page).write_text(
            "# The `x_y` one?\n## Twice\n## Twice\n"
            "[a](#the-x_y-one) [b](page.md#twice-1) [c](../code.c) [d](https://example.org) `f[0](x)`\n"
            "```\n# Comment\n[e](code)\n```\n"
            "[f](#comment) [g](gone.md)\n"
        )
        gone = page.with_name("gone.md")
        (self.folder / "code.c").write_text(f"/* {page}, {gone}. */\n")
        self.assertEqual(
            self.call(ROOT / "scripts/links.py", page, "code.c", status=1).stderr.splitlines(),
            [
                f"{page}:9: #comment: no such heading",
                f"{page}:9: gone.md: no such file",
                f"code.c:1: {gone}: no such file",
            ],
        )


main()
