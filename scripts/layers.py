#!/usr/bin/env python3
"""Checks that each folder of src/ includes only itself and those that are built before it."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# These have headers only, or are shared by everything, and so come first.
BOTTOM = ["support", "abi"]
# The library and the compiler are separate programs, and share only what lies below both.
SHARED = [*BOTTOM, "formats"]


def built_in_order(meson_file: Path) -> list[str]:
    return re.findall(r"^subdir\('([^']+)'\)", meson_file.read_text(), re.MULTILINE)


def list_layers() -> list[str]:
    layers = list(BOTTOM)
    for folder in built_in_order(ROOT / "meson.build"):
        if folder == "src/compiler":
            layers += [f"compiler/{room}" for room in built_in_order(ROOT / folder / "meson.build")]
        elif folder.startswith("src/"):
            layers.append(folder.removeprefix("src/"))
    return layers


def layer_of(path: str, layers: list[str]) -> str | None:
    return next((layer for layer in layers if path.startswith(f"{layer}/")), None)


def may_include(own: str, other: str, layers: list[str]) -> bool:
    in_one_program = own.startswith("compiler/") == other.startswith("compiler/")
    return layers.index(other) <= layers.index(own) and (in_one_program or other in SHARED)


def main() -> int:
    layers = list_layers()
    faults = []
    for file in sorted((ROOT / "src").rglob("*")):
        if file.suffix not in (".c", ".h", ".cpp"):
            continue
        path = str(file.relative_to(ROOT / "src"))
        own = layer_of(path, layers)
        if own is None:
            faults.append(f"src/{path}: its folder has no place in the order of the build")
            continue
        for included in re.findall(r'^#include "([^"]+)"', file.read_text(), re.MULTILINE):
            other = layer_of(included, layers)
            if other is not None and not may_include(own, other, layers):
                faults.append(f"src/{path}: {own}/ may not include {included}")
    print(*faults, sep="\n", end="\n" if faults else "", file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
