#!/usr/bin/env python3
"""The pool on simulated machines. The simulator itself checks that each tile runs once."""

import json
import math
from pathlib import Path

from support import Case, main

SIMULATE = Path(__file__).resolve().parents[2] / "bench/simulate.py"
TOPOLOGIES = ["pack:1 [numa] core:3 pu:1", "pack:3 [numa] l3:3 core:5 pu:1", "pack:4 [numa] l3:4 core:8 pu:2"]


class Simulation(Case):
    def test_a_launch_costs_the_logarithm_of_its_workers(self) -> None:
        machines = json.loads(self.call(SIMULATE, *TOPOLOGIES).stdout).values()
        self.assertEqual([counts["cpus"] for counts in machines], [3, 45, 256])
        for counts in machines:
            levels = math.ceil(math.log2(counts["cpus"]))
            awake, asleep, small = counts["awake"], counts["asleep"], counts["small"]
            self.assertEqual([awake["locks"], asleep["locks"], small["locks"]], [0, 0, 0])
            self.assertLessEqual(awake["writes_on_path"], 15 + 12 * levels)
            self.assertLessEqual(asleep["writes_on_path"], 15 + 24 * levels)
            self.assertLessEqual(asleep["wake_ups_on_path"], 3 * levels)
            self.assertGreaterEqual(asleep["wake_ups"], counts["cpus"] - 1)
            self.assertGreaterEqual(asleep["percent_at_home"], 95)
            self.assertLessEqual(asleep["stacks_mib"], 1024)
            self.assertLessEqual(small["wake_ups"], 6)


main()
