#!/usr/bin/env python3
"""Copy the licences of packages of a conda environment, each into a folder of its name."""

import argparse
import json
import shutil
import sys
from pathlib import Path
from typing import Any


def installed(environment: Path) -> list[dict[str, Any]]:
    return [json.loads(file.read_text()) for file in environment.glob("conda-meta/*.json")]


def copy_licence(package: dict[str, Any], folder: Path) -> None:
    unpacked = Path(package["extracted_package_dir"])
    target = folder / f"{package['name']}-{package['version']}"
    # GCC's libraries install theirs as files of the package.
    for source in [unpacked / "info/licenses", unpacked / "share/licenses"]:
        if source.is_dir():
            shutil.copytree(source, target, dirs_exist_ok=True)
    if not target.exists():
        sys.exit(f"there is no licence in {unpacked}")


def copy_named(environment: Path, names: list[str], folder: Path) -> None:
    packages = {package["name"]: package for package in installed(environment)}
    for name in names:
        copy_licence(packages[name], folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("environment", type=Path)
    parser.add_argument("package", nargs="+")
    arguments = parser.parse_args()
    copy_named(arguments.environment, arguments.package, arguments.folder)


if __name__ == "__main__":
    main()
