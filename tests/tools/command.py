#!/usr/bin/env python3
"""The jetcl command itself: its help, how it finds the library, and how it stands in for its program."""

import os
import re
import shutil
import signal
import subprocess
from pathlib import Path

from support import JETCL, LIBRARY, WORKLOAD, Case, main

RUNNERS = ["run", "check", "trace", "profile", "graph"]


class Command(Case):
    def test_version(self) -> None:
        self.assertRegex(self.call(JETCL, "--version").stdout, r"^jetcl \d+\.\d+\.\d+\n$")

    def test_every_command_has_help_and_is_in_the_man_page(self) -> None:
        page = self.call("groff", "-man", "-ww", "-Tascii", "-P-cbou", os.environ["MAN_PAGE_PATH"])
        self.assertEqual(page.stderr, "")
        names = re.findall(r"^  ([a-z]+) ", self.call(JETCL, "--help").stdout, re.MULTILINE)
        self.assertLessEqual(set(RUNNERS), set(names))
        for name in names:
            self.assertIn(f"Usage: jetcl {name} ", self.call(JETCL, name, "--help").stdout)
            self.assertRegex(page.stdout, rf"\n   {name}\b")

    def test_sycl_and_hip_are_told_what_the_user_has_not_said(self) -> None:
        show = "echo $SYCL_DEVICE_ALLOWLIST $CHIP_BE $CHIP_DEVICE_TYPE [${CHIP_MODULE_CACHE_DIR-unset}]"
        result = self.call(JETCL, "run", "sh", "-c", show, env={"CHIP_DEVICE_TYPE": "gpu"})
        self.assertEqual(result.stdout, "BackendName:opencl opencl gpu []\n")

    def test_wrong_arguments_point_to_the_help(self) -> None:
        for arguments in ["", "walk", "--fast", "run", "run --", "run -x true", "trace -o"]:
            result = self.call(JETCL, *arguments.split(), status=125)
            self.assertIn("--help", result.stderr)
            self.assertEqual(result.stdout, "")

    def test_jetcl_is_the_only_platform(self) -> None:
        others = {"OCL_ICD_VENDORS": str(self.folder), "OCL_ICD_DEFAULT_PLATFORM": "3"}
        self.call(WORKLOAD, env=others, status=1)
        self.assertEqual(self.call(JETCL, "run", WORKLOAD, "print_platforms", env=others).stdout, "1 JetCL\n")

    def test_arguments_and_streams_are_the_programs(self) -> None:
        for name in RUNNERS:
            result = self.call(JETCL, name, "sh", "-c", 'cat; echo "$@"', "sh", "--help", "-o", input="in ")
            self.assertEqual(result.stdout, "in --help -o\n")

    def test_the_status_is_passed_on(self) -> None:
        for name in RUNNERS:
            self.call(JETCL, name, "--", "sh", "-c", "exit 42", status=42)
            self.call(JETCL, name, "--", "sh", "-c", "kill -TERM $$", status=-signal.SIGTERM)
            self.call(JETCL, name, "--", "sh", "-c", "kill -KILL $$", status=-signal.SIGKILL)
            self.assertIn("absent", self.call(JETCL, name, "--", "./absent", status=127).stderr)
            self.call(JETCL, name, "--", self.folder, status=126)

    def test_the_program_inherits_ignored_and_blocked_signals(self) -> None:
        def prepare() -> None:
            signal.signal(signal.SIGCHLD, signal.SIG_IGN)
            signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR1])

        program = ["grep", "-E", "^Sig(Blk|Ign)", "/proc/self/status"]
        alone = self.call(*program, preexec_fn=prepare).stdout
        self.assertEqual(self.call(JETCL, "profile", *program, preexec_fn=prepare).stdout, alone)

    def test_signals_reach_the_program(self) -> None:
        script = "trap 'exit 9' TERM; echo ready; while :; do sleep 0.05; done"
        for number, status in [(signal.SIGTERM, 9), (signal.SIGKILL, -signal.SIGKILL)]:
            command = [JETCL, "trace", "sh", "-c", script]
            with subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE) as process:
                assert process.stdout
                process.stdout.readline()
                process.send_signal(number)
                self.assertEqual(process.stdout.read(), b"")  # It ends when the program is gone.
                self.assertEqual(process.wait(), status)

    def test_an_installed_command_finds_its_library_under_any_prefix(self) -> None:
        command = self.folder / "a prefix" / os.environ["INSTALLED_COMMAND_PATH"]
        library = self.folder / "a prefix" / os.environ["INSTALLED_LIBRARY_PATH"]
        if not (command.is_relative_to(self.folder) and library.is_relative_to(self.folder)):
            self.skipTest("bindir or libdir lies outside the prefix")
        command.parent.mkdir(parents=True)
        shutil.copy(JETCL, command)
        link = self.folder / "link"
        link.symlink_to(command)
        self.assertIn("libjetcl.so is not in", self.call(link, "run", "true", status=125).stderr)

        library.parent.mkdir(parents=True)
        shutil.copy(LIBRARY, library)
        found = self.call(link, "run", "printenv", "OCL_ICD_VENDORS").stdout
        self.assertEqual(Path(found.strip()), library.resolve())


main()
