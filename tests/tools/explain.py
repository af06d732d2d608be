#!/usr/bin/env python3
"""The kernel report: jetcl explain, and JETCL_EXPLAIN."""

import json
import platform
from itertools import pairwise
from typing import Any

from support import JETCL, WORKLOAD, Case, main

SOURCE = """\
kernel void mixed(global float *out, global const float *in, global const int *keys, global int *count)
{
    int i = get_global_id(0);
    float sum = in[i];
    sum += in[0];
    sum += in[keys[i]];
    sum += in[100 * i];
    for (int turn = 0; turn < keys[i]; turn++)
        sum = sum * sum + 1;
    if (sum > 3)
        atomic_inc(count);
    out[keys[i]] = sum;
}

kernel void reverses(global int *data)
{
    local int tile[64];
    int kept = data[get_global_id(0)];
    tile[get_local_id(0)] = kept;
    barrier(CLK_LOCAL_MEM_FENCE);
    data[get_global_id(0)] = tile[63 - get_local_id(0)] * kept;
}

kernel void chases(global int *next, global int *data)
{
    int i = get_global_id(0);
    for (int at = next[i]; at < next[i + 1]; at++)
        data[data[at]] = data[data[at] + 7];
}
"""

FORCED = {"JETCL_WIDTH": "4"}


class Explain(Case):
    def setUp(self) -> None:
        super().setUp()
        (self.folder / "my kernels.cl").write_text(SOURCE)

    def explain(self, *options: str, **how: Any) -> str:
        return self.call(JETCL, "explain", "my kernels.cl", *options, **how).stdout

    def report(self, kernel: str, *options: str, **how: Any) -> Any:
        return json.loads(self.explain("--json", "--kernel", kernel, *options, **how))

    def test_each_access_and_branch_is_at_its_line(self) -> None:
        (region,) = self.report("mixed", env=FORCED)["regions"]
        found = {
            (each["line"], each["kind"], each["subject"], each["pattern"]) for each in region["findings"]
        }
        expected = {
            (4, "read", "in", "contiguous"),
            (5, "read", "in", "uniform"),
            (6, "read", "keys", "contiguous"),
            (6, "read", "in", "gathered"),
            (7, "read", "in", "gathered"),
            (8, "branch", "", "diverges"),
            (8, "loop", "", "diverges"),
            (10, "branch", "", "diverges"),
            (11, "atomic", "count", "combined"),
            (12, "write", "out", "scattered"),
        }
        self.assertEqual(found, expected)
        self.assertEqual([each["stride"] for each in region["findings"] if each["line"] == 7], [400])

    def test_people_get_the_source_lines(self) -> None:
        text = self.explain("-k", "mixed", env=FORCED)
        self.assertIn(
            "kernel 'mixed': width 4\n  4 lanes along dimension 0: JETCL_WIDTH asks for them\n", text
        )
        self.assertRegex(text, r"kernels.cl:12: out.keys.i.. = sum;\n +\d+%  write of 'out': SCATTERED\n")

    def test_the_dearest_line_comes_first(self) -> None:
        (region,) = self.report("mixed", env=FORCED)["regions"]
        shares: dict[int, float] = {}
        for each in region["findings"]:
            shares[each["line"]] = shares.get(each["line"], 0) + each["share"]
        self.assertEqual(next(iter(shares)), 8)
        self.assertGreater(shares[7], shares[4])
        for dearer, cheaper in pairwise(shares.values()):
            self.assertGreater(dearer + 0.002, cheaper)
        self.assertLess(sum(shares.values()), 1)

    def test_the_width_is_that_of_the_hot_loop(self) -> None:
        chase = "for (int at = next[i]; at < next[i + 1]; at++) data[data[at]] = data[data[at] + 7];"
        (self.folder / "my kernels.cl").write_text(
            "kernel void sieved(global int *next, global int *data, global char *active) {"
            f"int i = get_global_id(0); if (active[i]) {chase} }}"
        )
        report = self.report("sieved")
        self.assertIn("opening test runs in lanes", report["regions"][0]["reason"])
        self.assertEqual((report["width"], report["regions"][0]["width"]), (1, 1))

    def test_regions_scratch_and_events(self) -> None:
        report = self.report("reverses", "--local-size=64")
        self.assertEqual(report["local_size"], [64, 1, 1])
        self.assertGreater(report["lanes"], 1)
        self.assertRegex(report["reason"], r"^by estimate, \d+\.\d times as fast")
        self.assertEqual((report["private_bytes"], report["local_bytes"]), (4, 256))
        self.assertEqual(
            [region["events"] for region in report["regions"]],
            [
                ["global-read", "local-write", "private-write", "barrier"],
                ["global-write", "local-read", "private-read"],
            ],
        )
        self.assertEqual(report["arguments"], [{"name": "data", "events": ["global-read", "global-write"]}])

    def test_one_lane_comes_with_its_reason(self) -> None:
        report = self.report("chases")
        self.assertEqual(report["lanes"], 1)
        self.assertIn("would be only", report["reason"])
        self.assertIn((28, "scattered"), [(each["line"], each["pattern"]) for each in report["with_lanes"]])
        self.assertEqual(self.report("mixed", "--options=-cl-opt-disable")["reason"], "optimisation is off")
        self.assertEqual(self.report("mixed", env={"JETCL_WIDTH": "1"})["reason"], "JETCL_WIDTH is 1")
        self.assertIn("enough work-items", self.report("reverses", "-l", "2")["reason"])

    def test_every_kernel_is_told_of(self) -> None:
        names = [json.loads(line)["kernel"] for line in self.explain("--json").splitlines()]
        self.assertEqual(names, ["mixed", "reverses", "chases"])

    def test_the_code_can_be_seen(self) -> None:
        self.assertIn("load <4 x float>", self.explain("-k", "mixed", "--emit=ir", env=FORCED))
        multiply = "mulld" if platform.machine() == "x86_64" else "mul\tv"
        self.assertIn(multiply, self.explain("-k", "reverses", "--emit=asm"))

    def test_the_code_has_only_the_features_that_the_application_sees(self) -> None:
        hidden = {"GLIBC_TUNABLES": "glibc.cpu.hwcaps=-AVX,-AVX2,-AVX512F"}
        code = self.explain("-k", "reverses", "--emit=asm", env=hidden)
        self.assertIn("\tpmulld" if platform.machine() == "x86_64" else "mul\tv", code)
        self.assertNotRegex(code, "%[yz]mm")

    def test_mistakes_are_named(self) -> None:
        (self.folder / "bad.cl").write_text("kernel void k() {\n    nothing;\n}\n")
        self.assertIn("bad.cl:2:5: error", self.call(JETCL, "explain", "bad.cl", status=1).stderr)
        self.assertIn("absent.cl", self.call(JETCL, "explain", "absent.cl", status=1).stderr)
        self.assertIn(
            "no kernel named x", self.call(JETCL, "explain", "my kernels.cl", "-k", "x", status=1).stderr
        )
        for options in ["", "a b", "a -l 0", "a -l 128,64", "a -l 1,1,1,1", "a --emit=c", "a --dimensions=4"]:
            self.assertIn("--help", self.call(JETCL, "explain", *options.split(), status=125).stderr)

    def test_a_running_program_tells_of_each_variant_also_from_the_cache(self) -> None:
        self.assertEqual(self.call(WORKLOAD, "three").stderr, "")
        for _ in range(2):
            self.assertRegex(
                self.call(WORKLOAD, "three", env={"JETCL_EXPLAIN": "1"}).stderr, r"^kernel '\w+': width \d+"
            )
        lines = self.call(WORKLOAD, "three", env={"JETCL_EXPLAIN": "json"} | FORCED).stderr.splitlines()
        self.assertGreater(json.loads(lines[0])["regions"][0]["findings"][0]["line"], 0)


main()
