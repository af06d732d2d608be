#!/usr/bin/env python3
"""jetcl profile, graphs as DOT, and the example of a tool."""

import json
import os
import signal
from typing import NamedTuple
from xml.etree import ElementTree

from support import JETCL, WORKLOAD, Case, main


class Row(NamedTuple):
    calls: int
    total_ms: float
    mean_us: float
    min_us: float
    max_us: float
    compile_ms: float
    width: str


def read_table(text: str) -> dict[str, Row]:
    head, *lines = text.split("\n\n")[0].splitlines()
    assert " ".join(head.split()) == "Calls Total ms Mean us Min us Max us Compile ms Width Kernel", head
    rows = (line.split(maxsplit=7) for line in lines)
    return {
        r[7]: Row(int(r[0]), float(r[1]), float(r[2]), float(r[3]), float(r[4]), float(r[5]), r[6])
        for r in rows
    }


class Profile(Case):
    def calls(self, *program: str, status: int = 0) -> dict[str, int]:
        table = read_table(self.call(JETCL, "profile", "--", *program, status=status).stderr)
        return {name: row.calls for name, row in table.items()}

    def test_the_table_agrees_with_the_trace(self) -> None:
        env = {"JETCL_TRACE": "trace", "JETCL_WIDTH": "4"}
        result = self.call(JETCL, "profile", "-o", "table", WORKLOAD, "diamond", "diamond", "three", env=env)
        self.assertEqual(result.stdout + result.stderr, "")
        text = (self.folder / "table").read_text()
        self.assertRegex(text, r"\nProgram builds: 1 in [\d.]+ ms\nOther commands: 4 in [\d.]+ ms\n$")
        table = read_table(text)
        self.assertEqual({name: row.calls for name, row in table.items()}, {"heavy": 2, "tiny": 5})
        self.assertEqual(table["heavy"].width, "4")
        totals = [row.total_ms for row in table.values()]
        self.assertEqual(totals, sorted(totals, reverse=True))

        events = json.loads((self.folder / "trace").read_text())["traceEvents"]
        for name, row in table.items():
            durations = [e["dur"] for e in events if e["name"] == name and "waited_ns" in e["args"]]
            total_us = sum(durations)
            self.assertAlmostEqual(row.min_us, min(durations), delta=0.01)
            self.assertAlmostEqual(row.max_us, max(durations), delta=0.01)
            compile_us = sum(e["dur"] for e in events if e["name"] == name and "from_cache" in e["args"])
            self.assertAlmostEqual(row.total_ms, total_us / 1000, delta=0.001)
            self.assertAlmostEqual(row.mean_us, total_us / row.calls, delta=0.01)
            self.assertAlmostEqual(row.compile_ms, compile_us / 1000, delta=0.001)

    def test_other_commands_are_listed_by_kind(self) -> None:
        text = self.call(JETCL, "profile", WORKLOAD, "diamond", "diamond").stderr
        rows = [line.split() for line in text.split("\n\n")[1].splitlines()[1:]]
        self.assertCountEqual(
            [(r[0], *r[5:]) for r in rows], [("2", "8", "READ_BUFFER"), ("2", "0", "MARKER")]
        )

    def test_json_and_the_trace_have_sizes(self) -> None:
        env = {"JETCL_TRACE": "trace", "JETCL_WIDTH": "4"}
        profile = json.loads(self.call(JETCL, "profile", "--json", WORKLOAD, "diamond", env=env).stderr)
        rows = {row["name"]: row for row in profile["kernels"] + profile["commands"]}
        self.assertEqual((rows["heavy"]["calls"], rows["heavy"]["widths"]), (1, [4]))
        self.assertEqual(rows["heavy"]["min_ns"], rows["heavy"]["total_ns"])
        self.assertEqual((rows["READ_BUFFER"]["bytes"], profile["builds"]["calls"]), (4, 1))

        events = json.loads((self.folder / "trace").read_text())["traceEvents"]
        commands = {e["name"]: e["args"] for e in events if "waited_ns" in e.get("args", {})}
        self.assertEqual(commands["heavy"]["global_size"], [4096])
        self.assertEqual(commands["tiny"]["local_size"], [1])
        self.assertEqual(commands["READ_BUFFER"]["bytes"], 4)

    def test_graph_nodes_count(self) -> None:
        self.assertEqual(self.calls(WORKLOAD, "graph"), {"heavy": 4, "tiny": 6})

    def test_a_kernel_that_never_ran_has_no_calls(self) -> None:
        self.assertEqual(self.calls(WORKLOAD, "doomed"), {"tiny": 0})

    def test_all_processes_count_however_they_end(self) -> None:
        script = '"$0" many & "$0" many fork_child; wait; exec "$0" three die'
        self.assertEqual(self.calls("sh", "-c", script, WORKLOAD, status=-signal.SIGKILL), {"tiny": 10010})

    def test_names_stay_text(self) -> None:
        self.assertEqual(self.calls(WORKLOAD, "odd_names"), {"größe$": 1})

    def test_a_program_without_kernels(self) -> None:
        self.assertIn("No kernel ran", self.call(JETCL, "profile", "true").stderr)

    def test_an_unwritable_file_is_refused_first(self) -> None:
        self.assertEqual(self.call(JETCL, "profile", "-o", "absent/t", "echo", "ran", status=125).stdout, "")

    def test_another_file_is_not_taken_for_the_table(self) -> None:
        (self.folder / "other").write_text("mine")
        result = self.call(WORKLOAD, "three", env={"JETCL_PROFILE_TABLE": "other"})
        self.assertIn("Not a table", result.stderr)
        self.assertEqual((self.folder / "other").read_text(), "mine")


class Dot(Case):
    def render(self, name: str) -> str:
        result = self.call("dot", "-Tsvg", name)
        self.assertNotIn("arning", result.stderr)
        return result.stdout

    def test_graphviz_draws_the_nodes_and_edges(self) -> None:
        self.call(WORKLOAD, "graph", env={"JETCL_GRAPH": "g"})
        svg = ElementTree.fromstring(self.render("g"))
        self.assertCountEqual(
            [text.text for text in svg.iterfind(".//{*}text")],
            ["1: tiny", "2: heavy", "3: heavy", "4: BARRIER", "5: tiny", "6: tiny"],
        )
        self.assertCountEqual(
            [title.text for title in svg.iterfind(".//{*}g[@class='edge']/{*}title")],
            ["1->2", "1->3", "2->4", "3->4", "4->5", "4->6"],
        )

    def test_names_stay_text(self) -> None:
        dot = self.call(os.environ["NAMED_NODE_PATH"], 'a"b\\N&lt;\n\udcff\xe9\\').stdout
        (self.folder / "g").write_text(dot)
        label = ElementTree.fromstring(self.render("g")).findtext(".//{*}text")
        self.assertEqual(label, '1: a"b\\N&lt;\\x0a\\xff\xe9\\')

    def test_the_file_has_each_graph_of_each_process(self) -> None:
        self.call(JETCL, "graph", "sh", "-c", '"$0" graph graph; "$0" graph', WORKLOAD)
        self.assertEqual(self.render("graph.dot").count("<svg"), 3)


class Example(Case):
    def test_the_tool_prints_its_notices(self) -> None:
        output = self.call(os.environ["EXAMPLE_PATH"]).stdout
        self.assertRegex(output, r'command ended: device=\d+ queue=\d+ .* kernel="square" ')
        self.assertRegex(output, r"\n3 kernels ran for \d+ ns\n$")


main()
