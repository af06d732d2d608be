#!/usr/bin/python3
"""PyOpenCL's test suite, which no package carries.

PYOPENCL_TESTS is the absolute path of the `test` folder of its sources. PYOPENCL_PYTHON is a Python with that
release of PyOpenCL, pytest, Mako and SciPy. PYTEST_ADDOPTS can choose tests.
"""

import os
import subprocess
import sys
from xml.etree import ElementTree

SKIPPED = 77

# Tests that fail by their own fault, and the message with which they do. docs/reference/clients.md says why.
FAULTS = {
    "test_get_info": "AttributeError: 'Image' object has no attribute 'image'",
    "test_xdg_cache_home": "No such file or directory: 'tmpdir_pyopencl_xdg_test'",
}


def main() -> int:
    tests = os.environ.get("PYOPENCL_TESTS")
    if not tests:
        print(__doc__)
        return SKIPPED

    python = os.environ.get("PYOPENCL_PYTHON", "python3")
    options = ["-q", "--tb=line", "--show-capture=no", "--disable-warnings", "-p", "no:cacheprovider"]
    command = [python, "-m", "pytest", *options, "--junit-xml=results.xml", tests]
    status = subprocess.run(command, env=os.environ | {"PYOPENCL_TEST": "0:0"}).returncode
    if status not in (0, 1):  # 1 means that tests failed, and any other that the run did
        return 1

    unexplained = 0
    for case in ElementTree.parse("results.xml").iter("testcase"):
        name = case.attrib["name"].partition("[")[0]
        for problem in [*case.iter("failure"), *case.iter("error")]:
            is_listed = name in FAULTS and FAULTS[name] in problem.get("message", "")
            print(f"{name}: {'a fault of the test' if is_listed else 'FAILED'}")
            unexplained += not is_listed
    return 1 if unexplained else 0


if __name__ == "__main__":
    sys.exit(main())
