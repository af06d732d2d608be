#!/usr/bin/env python3
"""jetcl doctor and jetcl cache."""

import os
import re
import shutil
from pathlib import Path

from support import JETCL, LIBRARY, WORKLOAD, Case, main


class Doctor(Case):
    def findings(self, *command: str | Path, status: int = 0, **env: str) -> dict[str, str]:
        """From each subject to its verdict, text and cure."""
        text = self.call(*(command or [JETCL]), "doctor", status=status, env=env).stdout
        return {
            found[1]: found[0]
            for found in re.finditer(r"^(?:ok|warning|PROBLEM) +(\S+).*(?:\n +Cure.*)?", text, re.M)
        }

    def test_a_good_installation(self) -> None:
        found = self.findings()
        self.assertEqual(
            " ".join(found), "library loader registration CPU workers cache SPIR-V SYCL HIP kernel"
        )
        for subject in ["library", "loader", "registration", "cache", "kernel"]:
            self.assertRegex(found[subject], "^ok")

    def test_an_unregistered_library_still_runs_its_kernel(self) -> None:
        found = self.findings(status=1, OCL_ICD_VENDORS=str(self.folder))
        self.assertRegex(
            found["registration"], f"(?s)^PROBLEM.*Cure: .*{re.escape(os.path.realpath(LIBRARY))}"
        )
        self.assertRegex(found["kernel"], "^ok")

    def test_what_only_costs_speed_or_features_is_a_warning(self) -> None:
        (self.folder / "file").touch()
        found = self.findings(
            XDG_CACHE_HOME=f"{self.folder}/file", JETCL_LLVM_SPIRV="/none-19", JETCL_WIDTH="1"
        )
        for subject in ["cache", "SPIR-V", "environment"]:
            self.assertRegex(found[subject], "(?s)^warning.*Cure")

    def test_what_keeps_sycl_and_hip_away(self) -> None:
        for sycl, hip in [
            ({"ONEAPI_DEVICE_SELECTOR": "level_zero:*"}, {"CHIP_BE": "level0"}),
            ({"ONEAPI_DEVICE_SELECTOR": "opencl:gpu"}, {"CHIP_DEVICE_TYPE": "gpu"}),
            ({"SYCL_DEVICE_ALLOWLIST": "BackendName:cuda"}, {"CHIP_BE": "level0"}),
        ]:
            found = self.findings(JETCL, status=0, **sycl, **hip)
            self.assertRegex(found["SYCL"], f"^warning.*{next(iter(sycl))}")
            self.assertRegex(found["HIP"], f"^warning.*{next(iter(hip))}")
        found = self.findings(ONEAPI_DEVICE_SELECTOR="cuda:*;*:cpu", CHIP_DEVICE_TYPE="CPU")
        self.assertNotIn("ONEAPI", found["SYCL"])
        self.assertRegex(found["HIP"], "^ok")

    def test_sleef_is_missing_or_lacks_its_functions(self) -> None:
        for stand_in in [os.devnull, LIBRARY]:
            shutil.copyfile(stand_in, self.folder / "libsleef.so.3")
            found = self.findings(status=1, LD_LIBRARY_PATH=str(self.folder))
            self.assertRegex(found["kernel"], "(?s)^PROBLEM.*Cure: .*libsleef3")

    def install(self) -> None:
        for name, original in [("INSTALLED_COMMAND_PATH", JETCL), ("INSTALLED_LIBRARY_PATH", LIBRARY)]:
            (self.folder / os.environ[name]).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(original, self.folder / os.environ[name])

    def test_a_package_prefers_its_translator_and_needs_no_registration_with_its_loader(self) -> None:
        self.install()
        own = (self.folder / os.environ["INSTALLED_LIBRARY_PATH"]).with_name("jetcl")
        packaged, other = own / "llvm-spirv/bin/llvm-spirv-19", self.folder / "llvm-spirv-22"
        for file in [packaged, other, own / "loader/libOpenCL.so.1"]:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.touch(0o755)
        (own / "jetcl-compile").symlink_to(Path(LIBRARY).parents[1] / "src/compiler/jetcl-compile")
        command = self.folder / os.environ["INSTALLED_COMMAND_PATH"]
        found = self.findings(command, PATH=str(self.folder), OCL_ICD_VENDORS=str(self.folder))
        self.assertIn(str(packaged), found["SPIR-V"])
        self.assertRegex(found["registration"], "^warning")
        self.assertIn(str(other), self.findings(command, JETCL_LLVM_SPIRV=str(other))["SPIR-V"])

    def test_a_missing_compiler_and_another_copy(self) -> None:
        self.install()
        found = self.findings(self.folder / os.environ["INSTALLED_COMMAND_PATH"], status=1)
        self.assertRegex(found["kernel"], "(?s)^PROBLEM.*jetcl-compile is missing")
        self.assertRegex(found["registration"], "^warning.*another JetCL")


class Cache(Case):
    def cache(self, *options: str) -> str:
        return self.call(JETCL, "cache", *options, env={"XDG_CACHE_HOME": str(self.folder)}).stdout

    def test_it_is_shown_and_cleared_and_other_files_stay(self) -> None:
        self.assertEqual(self.cache(), f"{self.folder}/jetcl: 0 entries, 0.0 of 256 MiB\n")
        self.call(WORKLOAD, "three", env={"XDG_CACHE_HOME": str(self.folder)})
        (self.folder / "jetcl/notes.txt").touch()
        self.assertRegex(self.cache(), r": [1-9]\d* entries")
        self.assertIn(": 0 entries", self.cache("--clear"))
        self.assertEqual({path.name for path in (self.folder / "jetcl").iterdir()}, {"notes.txt", "tally"})

    def test_it_may_be_off(self) -> None:
        self.assertIn("There is no cache", self.call(JETCL, "cache", env={"JETCL_CACHE": "0"}).stdout)


main()
