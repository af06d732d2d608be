#!/usr/bin/env python3
"""Check the relative links of Markdown files, and the manual's pages that other files name.

Run it from the project's root, with the files to check.
"""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

FENCED = re.compile(r"^```.*?^```", re.MULTILINE | re.DOTALL)
CODE = re.compile(r"`[^`\n]*`")
HEADING = re.compile(r"^#+ (.*)", re.MULTILINE)
RELATIVE_LINK = re.compile(r"\]\((?![a-z]+:)([^)\s]+)\)")
NAMED_PAGE = re.compile(r"(?<![\w/])(docs/[\w/-]+\.md)")


def prose(page: Path) -> str:
    """Its text without blocks of code. Lines keep their numbers."""
    return FENCED.sub(lambda block: "\n" * block[0].count("\n"), page.read_text())


def anchors(page: Path) -> set[str]:
    """As GitHub makes them from the headings."""
    names = Counter(
        re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in HEADING.findall(prose(page))
    )
    return {f"{name}-{index}" if index else name for name, count in names.items() for index in range(count)}


def faults(file: Path) -> Iterator[str]:
    if file.suffix == ".md":
        text, pattern, folder = CODE.sub("", prose(file)), RELATIVE_LINK, file.parent
    else:
        text, pattern, folder = file.read_text(errors="replace"), NAMED_PAGE, Path()
    for number, line in enumerate(text.split("\n"), 1):
        for link in pattern.findall(line):
            path, _, anchor = link.partition("#")
            target = folder / path if path else file
            if not target.exists():
                yield f"{file}:{number}: {link}: no such file"
            elif anchor and target.suffix == ".md" and anchor not in anchors(target):
                yield f"{file}:{number}: {link}: no such heading"


def main() -> int:
    found = [fault for name in sys.argv[1:] for fault in faults(Path(name))]
    for fault in found:
        print(fault, file=sys.stderr)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
