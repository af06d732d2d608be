"""What the tests of the jetcl command share. Meson gives them the paths, in variables that end in _PATH."""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

JETCL = os.environ["COMMAND_PATH"]
LIBRARY = os.environ["PLATFORM_PATH"]
WORKLOAD = os.environ["WORKLOAD_PATH"]


class Case(unittest.TestCase):
    """Each test has an empty folder, in which its programs run."""

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="jetcl-test.")))

    def call(
        self, *command: str | Path, status: int = 0, env: dict[str, str] | None = None, **options: Any
    ) -> subprocess.CompletedProcess[str]:
        result = subprocess.run(
            command,
            cwd=self.folder,
            env=os.environ | (env or {}),
            capture_output=True,
            text=True,
            errors="replace",
            **options,
        )
        self.assertEqual(result.returncode, status, result.stderr)
        return result


def main() -> None:
    """Runs the script's tests, or those named in its arguments, and reports each as a line of TAP."""
    loader = unittest.defaultTestLoader
    loader.testNamePatterns = [f"*{name}*" for name in sys.argv[1:]] or None
    failed = False
    for suite in loader.loadTestsFromModule(sys.modules["__main__"]):
        assert isinstance(suite, unittest.TestSuite)
        for test in suite:
            result = unittest.TestResult()
            test.run(result)
            skips = [f"# SKIP {reason}" for _, reason in result.skipped]
            print("ok" if result.wasSuccessful() else "not ok", "-", test, *skips, flush=True)
            for _, report in result.errors + result.failures:
                print(report, file=sys.stderr)
                failed = True
    sys.exit(failed)
