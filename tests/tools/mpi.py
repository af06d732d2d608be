#!/usr/bin/env python3
"""examples/mpi_stencil.c, with its ranks on this machine and talking over shared memory."""

import os
from array import array

from support import JETCL, Case, main

STENCIL = os.environ["MPI_EXAMPLE_PATH"]
CPUS = sorted(os.sched_getaffinity(0))


class Ranks(Case):
    def stencil(self, ranks: int, grid: str) -> list[str]:
        """Each rank is bound to one CPU, and all share a cache."""
        command = ["mpirun", "--oversubscribe", "--bind-to", "none"]
        command += ["--allow-run-as-root"] if os.geteuid() == 0 else []
        for name, value in [
            ("pml", "ob1"),
            ("btl", "self,vader"),
            ("oob_tcp_if_include", "lo"),
            ("plm", "isolated"),
        ]:
            command += ["--mca", name, value]
        for rank in range(ranks):
            command += [":"] if rank else []
            command += ["-np", "1", "taskset", "-c", str(CPUS[rank % len(CPUS)]), STENCIL, grid]
        # mpirun would load the library to list its devices, which it cannot do with a sanitized one.
        environment = {"XDG_CACHE_HOME": str(self.folder), "HWLOC_COMPONENTS": "-opencl"}
        return sorted(self.call(*command, env=environment).stdout.splitlines())

    def test_two_ranks_give_what_one_gives(self) -> None:
        lines = self.stencil(2, "two.bin")
        self.assertEqual(lines, [f"rank {rank}: 512 rows on 1 compute units" for rank in range(2)])
        cached = self.call(JETCL, "cache", env={"XDG_CACHE_HOME": str(self.folder)}).stdout
        self.assertIn(": 2 entries", cached)
        self.stencil(1, "one.bin")
        one = (self.folder / "one.bin").read_bytes()
        self.assertTrue(one == (self.folder / "two.bin").read_bytes(), "the grids differ")
        # The start has values from 0 to 100, which diffusion evens out.
        self.assertAlmostEqual(array("f", one)[512 * 1024 + 700], 50, delta=5)


main()
