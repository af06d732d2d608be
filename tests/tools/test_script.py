#!/usr/bin/env python3
"""scripts/test, with stand-ins for what it calls: its last line, and when it configures."""

import json
import os
import shutil
from pathlib import Path

from support import Case, main

SOURCE = Path(__file__).resolve().parents[2]
STEPS = {
    "scripts/lint": "",
    "scripts/fuzz": "",
    "scripts/sanitize": 'mkdir -p "build/$1/meson-logs" && cp log "build/$1/meson-logs/testlog.json"',
    "bin/ninja": "",
    "bin/meson": """echo "$*" >>calls && mkdir -p build/meson-logs
        if [ "$1" = test ]; then cp log build/meson-logs/testlog.json
        else echo 'build demo:' >build/build.ninja; fi""",
    "bin/dpkg-query": "echo installed",
    "bin/micromamba": "",
}


class TestScript(Case):
    def setUp(self) -> None:
        super().setUp()
        for name, text in STEPS.items():
            self.write_program(name, text)
        (self.folder / "tests/harness").mkdir(parents=True)
        for name in ["scripts/test", "scripts/setup.sh", "tests/harness/summary.py"]:
            shutil.copy(SOURCE / name, self.folder / name)
        self.write_log("OK", "ok - a\nok - b")

    def write_program(self, name: str, text: str) -> None:
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(f"#!/bin/sh\n{text}\n")
        path.chmod(0o755)

    def write_log(self, result: str, output: str) -> None:
        (self.folder / "log").write_text(json.dumps({"name": "x", "result": result, "stdout": output}))

    def last_line(self, status: int) -> str:
        path = f"{self.folder}/bin:{os.environ['PATH']}"
        return self.call("scripts/test", status=status, env={"PATH": path}).stdout.splitlines()[-1]

    def test_any_step_that_fails_is_counted(self) -> None:
        self.assertEqual(self.last_line(0), "6 passed, 0 failed")
        for name, line in [
            ("scripts/lint", "6 passed, 1 failed"),
            ("scripts/fuzz", "6 passed, 1 failed"),
            ("scripts/sanitize", "2 passed, 2 failed"),
            ("bin/ninja", "0 passed, 1 failed"),
        ]:
            self.write_program(name, "exit 1")
            self.assertEqual(self.last_line(1), line)
            self.write_program(name, STEPS[name])

    def test_a_test_that_does_not_run_is_counted(self) -> None:
        self.write_log("SKIP", "")
        self.assertEqual(self.last_line(1), "0 passed, 3 failed")
        self.write_log("OK", "ok - a\nok - b # SKIP")
        self.assertEqual(self.last_line(1), "3 passed, 3 failed")

    def test_it_configures_again_only_after_packages_have_changed(self) -> None:
        self.last_line(0)
        self.last_line(0)
        self.assertNotIn("--reconfigure", (self.folder / "calls").read_text())
        os.utime(self.folder / "build/build.ninja", (0, 0))
        self.last_line(0)
        self.assertIn("--reconfigure", (self.folder / "calls").read_text())

    def test_warnings_are_errors_with_debians_compiler(self) -> None:
        self.last_line(0)
        self.assertIn("-Dwerror=true", (self.folder / "calls").read_text())

    def test_what_apt_lacks_comes_from_conda_forge(self) -> None:
        self.last_line(0)
        self.write_program("bin/dpkg-query", "exit 1")
        self.write_program("bin/apt-get", "exit 100")
        self.write_program("bin/sudo", "exit 1")
        self.write_program("bin/micromamba", 'echo "$*" >>calls && mkdir -p "$4/bin"')
        (self.folder / "calls").unlink()
        self.assertEqual(self.last_line(0), "6 passed, 0 failed")
        self.assertRegex((self.folder / "calls").read_text(), "(?s)llvmdev=22.*\nsetup build\n")


main()
