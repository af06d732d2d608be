#!/usr/bin/env python3
"""Scripted gdb runs on kernels, most of them built with -g."""

import os
import re
import shutil
from pathlib import Path

from support import LIBRARY, Case, main

DEBUGGEE = os.environ["DEBUGGEE_PATH"]
OPTIONS = "-g -cl-std=CL3.0"
OUTPUT = "output: 260 258 257 255 270 268 267 265 280 278 277 275 290 288 287 285\n"

VARIABLES = """\
typedef struct { int count; float scale; } settings;
typedef struct { int low, high; } span;
constant int table[3] = {5, 6, 7};
global int total = 40;

span widen(int x, private int *seen)
{
    span s = {x - 1, x + 1};
    *seen += 1;
    return s;
}

int twice(int x, private int *seen)
{
    span s = widen(x, seen);
    return s.low + s.high;
}

kernel void k(global int *out, constant int *in, local int *scratch, settings s)
{
    local int tile[4];
    int lid = get_local_id(0);
    int id = get_global_id(1) * 8 + get_global_id(0);
    float4 v = (float4)(id, 1, 2, 3) * s.scale;
    int history[3] = {0};
    int seen = 0;
    for (int turn = 0; turn < s.count; turn++) {
        history[turn] = twice(in[id] + table[turn], &seen);
        tile[lid] = scratch[lid] = history[turn];
        barrier(CLK_LOCAL_MEM_FENCE);
        generic int *other = &tile[3 - lid];
        out[id] = *other + total + (int)v.x;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
"""

HEAD = "kernel void k(global int *out, constant int *in, local int *scratch, long s)\n"


class Gdb(Case):
    def setUp(self) -> None:
        super().setUp()
        self.write("text", VARIABLES)
        self.environment = {"XDG_CACHE_HOME": str(self.folder / "cache"), "DEBUGINFOD_URLS": ""}

    def write(self, name: str, text: str) -> None:
        (self.folder / name).write_text(text)

    def ask(
        self, script: str, *files: str, options: str = OPTIONS, program: str = DEBUGGEE
    ) -> dict[str, str]:
        """Runs commands, a line each, and gives what each printed, under its text and `#N` for a repeat."""
        commands = [line.strip() for line in script.strip().splitlines()]
        names = [f"{c} #{commands[:i].count(c) + 1}".removesuffix(" #1") for i, c in enumerate(commands)]
        arguments = ["-ex", "set breakpoint pending on", "-ex", "set print address off"]
        for command in commands:
            arguments += ["-ex", r"echo @@\n", "-ex", command]
        # On one CPU, work-items run in a fixed order.
        gdb = ["taskset", "-c", str(min(os.sched_getaffinity(0))), "gdb", "-nx", "-batch", *arguments]
        gdb += ["--args", program, options, *(files or ["text"])]
        output = self.call("sh", "-c", 'exec "$@" 2>&1', "sh", *gdb, env=self.environment).stdout
        return dict(zip(names, output.split("@@\n")[1:], strict=True))

    def expect_values(self, said: dict[str, str], values: dict[str, str]) -> None:
        found = {name: re.sub(r"^\$\d+ = ", "", said[f"print {name}"]).strip() for name in values}
        self.assertEqual(found, values)

    def expect_stop_in_kernel(self, program: str = DEBUGGEE) -> None:
        said = self.ask("tbreak program.cl:24\nrun\nprint s\ncontinue", program=program)
        self.assertIn("24\t    float4 v =", said["run"])
        self.expect_values(said, {"s": "{count = 3, scale = 0.5}"})
        self.assertIn(OUTPUT, said["continue"])

    def test_stops_in_a_child(self) -> None:
        self.write(
            "text",
            HEAD + "{\n int base = 40;\n enqueue_kernel(get_default_queue(), 0, ndrange_1D(4), ^{\n"
            "  int id = get_global_id(0);\n  out[id] = base + id;\n });\n}\n",
        )
        said = self.ask("break program.cl:6 if id == 2\nrun\nprint id\nprint base")
        self.assertIn("6\t  out[id] = base + id;", said["run"])
        self.expect_values(said, {"id": "2", "base": "40"})

    def test_prints_variables_of_one_work_item_after_barriers(self) -> None:
        values = {
            "id": "13",
            "v": "{6.5, 0.5, 1, 1.5}",
            "s": "{count = 3, scale = 0.5}",
            "history": "{236, 238, 0}",
            "seen": "2",
            "tile": "{236, 238, 240, 242}",
            "*scratch@4": "{236, 238, 240, 242}",
            "*other": "240",
            "in[id]": "113",
            "out[12]": "288",
            "table": "{5, 6, 7}",
            "total": "40",
            "__work_item.global_id": "{x = 5, y = 1, z = 0}",
            "__work_item.local_id": "{x = 1, y = 0, z = 0}",
            "__work_item.group_id": "{x = 1, y = 1, z = 0}",
        }
        said = self.ask(
            "break program.cl:32 if __work_item.global_id.x == 5 && id > 8 && turn == 1\n"
            "run\n" + "".join(f"print {name}\n" for name in values) + "continue"
        )
        self.expect_values(said, values)
        self.assertIn(OUTPUT, said["continue"])

    def test_steps_through_callees(self) -> None:
        said = self.ask("""
            tbreak k if __work_item.global_id.x == 2
            run
            next
            advance 28
            step
            step
            next
            backtrace 4
            print s
            print *seen
            print __work_item.local_id.x
            up
            print x
            list 15,15
            advance 16
            next
        """)
        self.assertRegex(said["run"], r"k \(.*\) at program.cl:22\n22\t    int lid = get_local_id")
        self.assertRegex(said["next"], r"^23\t")
        frames = re.findall(r"#\d +(\S+) \(.*\) at (\S+)", said["backtrace 4"])
        self.assertEqual(
            [f"{name} {place}" for name, place in frames],
            ["widen program.cl:9", "twice program.cl:15", "k program.cl:28", "jet.kernel.k program.cl:19"],
        )
        self.expect_values(
            said, {"s": "{low = 106, high = 108}", "*seen": "0", "__work_item.local_id.x": "2", "x": "107"}
        )
        self.assertEqual(said["list 15,15"], "15\t    span s = widen(x, seen);\n")
        self.assertIn("at program.cl:28", said["next #3"])

    def test_steps_from_a_barrier_to_the_next_work_item(self) -> None:
        said = self.ask("tbreak program.cl:30\nrun\nnext\nstep\nprint __work_item.local_id.x")
        self.assertIn("19\tkernel void k(", said["next"])
        self.assertIn("22\t    int lid", said["step"])
        self.expect_values(said, {"__work_item.local_id.x": "1"})

    def test_stops_every_time_in_a_loop_with_barriers(self) -> None:
        places = ["k", "twice", "program.cl:29", "program.cl:30", "program.cl:34"]
        counters = "".join(f"break {place}\nignore $bpnum 1000\n" for place in places)
        said = self.ask(counters + "run\ninfo breakpoints")
        self.assertEqual(
            re.findall(r"hit (\d+) time", said["info breakpoints"]), ["16", "48", "48", "48", "16"]
        )

    def test_sets_a_variable(self) -> None:
        self.write("text", HEAD + "{\nint x = 1;\nout[get_global_id(0)] = x;\n}\n")
        said = self.ask("tbreak program.cl:4 if __work_item.group_id.y == 1\nrun\nset var x = 7\ncontinue")
        self.assertIn("output: 7 1 1 ", said["continue"])

    def test_finds_files_by_their_own_names(self) -> None:
        self.write("inner.h", "int one(void) {\nreturn 1;\n}\n")
        self.write("outer.cl", HEAD + "{\nout[0] = one();\n}\n")
        self.write("text", '#include "inner.h"\n#line 1 "outer.cl"\n' + HEAD + "{\nout[0] = one();\n}\n")
        said = self.ask("tbreak outer.cl:3\ntbreak inner.h:2\nrun\ncontinue")
        self.assertIn("3\tout[0] = one();", said["run"])
        self.assertIn("2\treturn 1;", said["continue"])

    def test_lists_each_source_of_a_linked_program(self) -> None:
        self.write("first", "int half_of(int x);\n" + HEAD + "{\nout[0] = half_of(in[0]);\n}\n")
        self.write("second", "constant int two[] = {2};\nint half_of(int x) {\nreturn x / *two;\n}\n")
        said = self.ask("tbreak half_of\nrun\nprint x\nprint two\nup", "first", "second")
        self.assertIn("3\treturn x / *two;", said["run"])
        self.expect_values(said, {"x": "100", "two": "{2}"})
        self.assertIn("4\tout[0] = half_of(in[0]);", said["up"])

    def test_keeps_the_lines_of_a_kernel_with_sub_groups(self) -> None:
        self.write(
            "text",
            HEAD + "{\nint x = in[get_global_id(0)];\nout[get_global_id(0)] = sub_group_reduce_add(x);\n}\n",
        )
        said = self.ask("tbreak program.cl:4\nrun\ncontinue")
        self.assertIn("4\tout[get_global_id(0)] = sub_group", said["run"])
        self.assertIn("output: 406 406 406 406 422 422 422 422 108", said["continue"])

    def test_keeps_the_lines_of_a_checked_kernel(self) -> None:
        self.environment["JETCL_CHECK"] = "1"
        said = self.ask("tbreak program.cl:32\nrun\ncontinue")
        self.assertIn("32\t        out[id] =", said["run"])
        self.assertIn(OUTPUT, said["continue"])

    def test_names_a_crashed_kernel_without_the_option(self) -> None:
        self.write("text", HEAD + "{ *(volatile global int *)(out[0] - 92L) = 1; }")
        said = self.ask("run\nbacktrace 1\ngenerate-core-file core", options="")
        self.assertIn("#0  k ()", said["backtrace 1"])
        self.assertEqual(list(self.folder.rglob("program.cl")), [])
        from_core = self.call(
            "gdb", "-nx", "-batch", "-ex", "backtrace 1", DEBUGGEE, "core", env=self.environment
        )
        self.assertIn(" in k ()", from_core.stdout)

    def test_takes_the_option_from_the_environment(self) -> None:
        self.environment["JETCL_BUILD_OPTIONS"] = "-g"
        said = self.ask("tbreak program.cl:24\nrun", options="-cl-std=CL3.0")
        self.assertIn("24\t    float4 v =", said["run"])

    def test_forgets_a_released_kernel(self) -> None:
        said = self.ask("tbreak k\nrun\nmaint info jit\nbreak exit\ncontinue\nmaint info jit")
        self.assertIn("0x", said["maint info jit"])
        self.assertEqual(said["maint info jit #2"], "")

    def test_works_on_cached_code_whose_source_file_is_gone(self) -> None:
        self.assertEqual(self.call(DEBUGGEE, OPTIONS, "text", env=self.environment).stdout, OUTPUT)
        (source,) = self.folder.rglob("program.cl")
        shutil.rmtree(source.parent)
        self.expect_stop_in_kernel()

    def test_looks_in_the_working_folder_without_a_cache(self) -> None:
        self.environment["JETCL_CACHE"] = "0"
        self.write("program.cl", VARIABLES)
        self.expect_stop_in_kernel()
        self.assertFalse((self.folder / "cache").exists())

    def test_works_beside_the_jit_of_the_program(self) -> None:
        self.expect_stop_in_kernel(DEBUGGEE + "_with_jit")

    def test_works_with_a_stripped_library(self) -> None:
        (self.folder / "jetcl").mkdir()
        (self.folder / "jetcl/jetcl-compile").symlink_to(
            Path(LIBRARY).parents[1] / "src/compiler/jetcl-compile"
        )
        self.call("strip", "-o", "libjetcl.so", LIBRARY)
        self.write("jetcl.icd", f"{self.folder}/libjetcl.so\n")
        self.environment["OCL_ICD_VENDORS"] = str(self.folder)
        self.expect_stop_in_kernel()


main()
