#!/usr/bin/env python3
"""The list of settings agrees with the manual, and nothing goes round it."""

import re
from pathlib import Path

from support import Case, main

ROOT = Path(__file__).resolve().parents[2]
LISTED = set(re.findall(r'X\(\w+, "(\w+)"', (ROOT / "src/support/settings.h").read_text()))


class Settings(Case):
    def test_the_manual_names_the_same(self) -> None:
        (page,) = (ROOT / "docs").rglob("environment.md")
        section = page.read_text().split("\n## Environment variables\n")[1].split("\n#")[0]
        named = set(re.findall(r"`([A-Z][A-Z_]+)`", section))
        self.assertEqual(named, LISTED)

    def test_only_the_list_reads_the_environment(self) -> None:
        readers = {
            (str(path.relative_to(ROOT)), call)
            for folder in ["src", "icd"]
            for path in (ROOT / folder).rglob("*.[ch]*")
            for call in re.findall(r"\w*getenv\b", path.read_text())
        }
        self.assertEqual(readers, {("src/support/settings.c", "secure_getenv")})


main()
