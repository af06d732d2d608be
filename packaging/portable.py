#!/usr/bin/env python3
"""Check that a folder's programs and libraries need nothing but each other and an old glibc."""

import argparse
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

GLIBC_LIBRARY = re.compile(r"lib(c|m|dl|pthread|rt|util)\.so\.\d|ld-linux.*")


def numbers(version: str) -> list[int]:
    # A need such as GLIBC_ABI_DT_RELR is newer than any that old systems meet.
    return [int(part) if part.isdigit() else sys.maxsize for part in version.split(".")]


def faults_of(file: Path, root: Path, glibc: str) -> Iterator[str]:
    text = subprocess.check_output(["readelf", "--wide", "--dynamic", "--version-info", file], text=True)
    needs = text.partition("Version needs section")[2]
    for version in sorted(set(re.findall(r"Name: GLIBC_(\S+)", needs))):
        if numbers(version) > numbers(glibc):
            yield f"needs glibc {version}"

    folders = []
    for search_path in re.findall(r"Library r(?:un)?path: \[(.+)\]", text):
        for entry in search_path.split(":"):
            folders.append(Path(entry.replace("$ORIGIN", str(file.parent))).resolve())
            if not entry.startswith("$ORIGIN") or not folders[-1].is_relative_to(root):
                yield f"looks for libraries in {entry}"
    for library in re.findall(r"Shared library: \[(.+)\]", text):
        if not GLIBC_LIBRARY.fullmatch(library) and not any((each / library).exists() for each in folders):
            yield f"does not find {library}"


def is_elf(file: Path) -> bool:
    if file.is_symlink() or not file.is_file():
        return False
    with file.open("rb") as stream:
        return stream.read(4) == b"\x7fELF"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("glibc", help="the newest version that a file may need")
    arguments = parser.parse_args()
    root = arguments.folder.resolve()
    faults = [
        f"{file.relative_to(root)} {fault}"
        for file in filter(is_elf, sorted(root.rglob("*")))
        for fault in faults_of(file, root, arguments.glibc)
    ]
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
