#!/usr/bin/env python3
"""JETCL_TRACE and jetcl trace."""

import json
import signal
import time
from collections import Counter, defaultdict
from decimal import Decimal
from itertools import pairwise
from pathlib import Path
from typing import Any

from support import JETCL, WORKLOAD, Case, main

Event = dict[str, Any]


class Trace:
    def __init__(self, path: Path) -> None:
        self.events: list[Event] = json.loads(path.read_text("utf-8"), parse_float=Decimal)["traceEvents"]
        names = {(e["pid"], e["tid"]): e["args"]["name"] for e in self.events if e["name"] == "thread_name"}
        self.slices = [e | {"track": names[e["pid"], e["tid"]]} for e in self.events if e["ph"] == "X"]
        self.commands = self.on("queue")
        self.work = [e for e in self.slices if not e["track"].startswith(("queue", "compiles"))]

    def on(self, track: str) -> list[Event]:
        return [e for e in self.slices if e["track"].startswith(track)]

    def arrows(self) -> list[tuple[Event, Event]]:
        starting_at = {(e["pid"], e["tid"], e["ts"]): e for e in self.commands}
        ends: dict[int, dict[str, Event]] = defaultdict(dict)
        for event in self.events:
            if event["ph"] in "sf":
                assert event["ph"] not in ends[event["id"]]
                ends[event["id"]][event["ph"]] = starting_at[event["pid"], event["tid"], event["ts"]]
        return [(arrow["s"], arrow["f"]) for arrow in ends.values()]

    def commands_per_process(self) -> list[int]:
        return sorted(Counter(e["pid"] for e in self.commands).values())


class Timeline(Case):
    def read(self, name: str = "trace.json") -> Trace:
        trace = Trace(self.folder / name)
        lanes = sorted(trace.commands + trace.on("compiles"), key=lambda e: (e["pid"], e["tid"], e["ts"]))
        for first, second in pairwise(lanes):
            if (first["pid"], first["tid"]) == (second["pid"], second["tid"]):
                self.assertLessEqual(first["ts"] + first["dur"], second["ts"], "slices overlap")
        return trace

    def trace(self, *scenes: str) -> Trace:
        self.assertEqual(self.call(JETCL, "trace", "--", WORKLOAD, *scenes).stderr, "")
        return self.read()

    def test_queues_have_tracks_and_dependencies_have_arrows(self) -> None:
        trace = self.trace("diamond")
        track = {e["name"]: e["track"] for e in trace.commands}
        self.assertEqual(track["tiny"], track["READ_BUFFER"])
        self.assertNotEqual(track["tiny"], track["heavy"])
        self.assertCountEqual(
            [(a["name"], b["name"]) for a, b in trace.arrows()],
            [("tiny", "heavy"), ("tiny", "MARKER"), ("heavy", "READ_BUFFER"), ("MARKER", "READ_BUFFER")],
        )
        for before, after in trace.arrows():
            self.assertLessEqual(before["ts"] + before["dur"], after["ts"])

    def test_threads_show_their_work(self) -> None:
        trace = self.trace("diamond", "many")
        commands = {e["args"]["command"]: e for e in trace.commands if e["name"] != "MARKER"}
        self.assertLessEqual({e["track"] for e in trace.work}, {"workload", "jetcl-worker"})
        named = [e for e in trace.work if e["name"] != "small commands"]
        self.assertIn("heavy", [e["name"] for e in named])
        for work in named:
            command = commands[work["args"]["command"]]
            self.assertEqual(work["name"], command["name"])
            self.assertLessEqual(work["ts"] + work["dur"], command["ts"] + command["dur"])
        small = sum(e["args"].get("count", 0) for e in trace.work)
        self.assertEqual(small + len({e["args"]["command"] for e in named}), len(commands))

    def test_times_are_those_of_the_monotonic_clock(self) -> None:
        before = time.monotonic_ns()
        slices = self.trace("many").slices
        after = time.monotonic_ns()
        for event in slices:
            self.assertTrue(before <= event["ts"] * 1000 <= (event["ts"] + event["dur"]) * 1000 <= after)

    def test_compiles_show_width_events_and_the_cache(self) -> None:
        for from_cache in [False, True]:
            env = {"XDG_CACHE_HOME": str(self.folder), "JETCL_CACHE": "1", "JETCL_WIDTH": "4"}
            self.call(JETCL, "trace", "-o", "t", WORKLOAD, "diamond", env=env)
            compiles = {e["name"]: e["args"] for e in self.read("t").on("compiles")}
            self.assertEqual(compiles["program build"], {"options": "-DUNUSED"})
            expected = {"from_cache": from_cache, "width": 4, "hardware_events": "global-read,global-write"}
            self.assertRegex(compiles["heavy"].pop("plan"), "^lanes=4,dimension=0,")
        self.assertEqual(compiles["heavy"], expected | {"tier": "optimised"})

    def test_commands_that_overlap_get_a_lane_each(self) -> None:
        inner, outer = self.trace("overlap").commands
        self.assertEqual(outer["track"], inner["track"] + " (2)")

    def test_graphs_show_their_nodes_and_edges(self) -> None:
        trace = self.trace("graph")
        runs = [e for e in trace.commands if e["track"].endswith("graphs")]
        self.assertEqual([e["name"] for e in runs], ["COMMAND_BUFFER_KHR"] * 2)
        self.assertEqual(len({e["args"]["graph"] for e in trace.commands}), 1)
        self.assertCountEqual(
            [(a["args"]["node"], b["args"]["node"]) for a, b in trace.arrows()],
            [(1, 2), (1, 3), (2, 4), (3, 4), (4, 5), (4, 6)] * 2,
        )

    def test_a_failed_command_shows_its_error(self) -> None:
        trace = self.trace("doomed")
        self.assertEqual([e["args"]["error"] for e in trace.commands], [-14])
        self.assertEqual(trace.work, [])

    def test_names_stay_text(self) -> None:
        trace = self.trace("odd_names")
        self.assertEqual([e["name"] for e in trace.commands], ["größe$"])
        self.assertEqual([e["track"] for e in trace.work], ['t"\\\n\ufffd'])
        failed_build = {"error": -43, "options": "-bad\t\x01\ufffd\ufffd\ufffd\U0001f600"}
        self.assertIn(failed_build, [e["args"] for e in trace.on("compiles")])

    def test_the_variable_alone_starts_the_file_anew(self) -> None:
        (self.folder / "t").write_text("old" * 100_000)
        for _ in range(2):
            self.call(WORKLOAD, "three", env={"JETCL_TRACE": "t"})
            self.assertEqual(self.read("t").commands_per_process(), [3])

    def test_an_empty_variable_traces_nothing(self) -> None:
        self.assertEqual(self.call(WORKLOAD, "three", env={"JETCL_TRACE": ""}).stderr, "")
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_a_program_without_opencl_has_an_empty_trace(self) -> None:
        self.call(JETCL, "trace", "true")
        self.assertEqual(self.read().slices, [])

    def test_memory_stays_bounded(self) -> None:
        scenes = ["many"] * 8 + ["print_memory"] + ["many"] * 32 + ["print_memory"]
        early_kib, late_kib = map(int, self.call(JETCL, "trace", WORKLOAD, *scenes).stdout.split())
        self.assertLess(late_kib - early_kib, 1024)
        self.assertEqual((self.folder / "trace.json").read_bytes().count(b"waited_ns"), 200_000)

    def test_exit_with_commands_in_flight(self) -> None:
        commands = self.trace("three", "leave_running").commands
        shown = [(e["name"], e["args"].get("unfinished")) for e in commands]
        self.assertEqual(shown, [("tiny", None)] * 3 + [("endless", True)])

    def test_a_killed_program_leaves_most_of_its_trace(self) -> None:
        self.call(WORKLOAD, "many", "die", env={"JETCL_TRACE": "t"}, status=-signal.SIGKILL)
        self.assertGreater(len(self.read("t").commands), 4000)

    def test_a_torn_file_is_mended(self) -> None:
        tear = "truncate -s -20 trace.json"
        script = f'"$0" three; {tear}; "$0" three; {tear}; printf %9000s >> trace.json'
        self.call(JETCL, "trace", "sh", "-c", script, WORKLOAD)
        self.assertEqual([count >= 2 for count in self.read().commands_per_process()], [True, True])

    def test_a_forked_child_adds_only_its_own_commands(self) -> None:
        self.call(WORKLOAD, "three", "fork_child", "three", env={"JETCL_TRACE": "t"})
        self.assertEqual(self.read("t").commands_per_process(), [6, 7])

    def test_processes_share_the_file(self) -> None:
        script = '"$0" three; cd /; "$0" many diamond & "$0" many diamond; wait'
        self.call(JETCL, "trace", "sh", "-c", script, WORKLOAD)
        trace = self.read()
        self.assertEqual(trace.commands_per_process(), [3, 5004, 5004])
        self.assertEqual(len(trace.arrows()), 8)

    def test_the_programs_own_files_are_safe(self) -> None:
        (self.folder / "elsewhere").mkdir()
        self.call(WORKLOAD, "three", "reuse_descriptors", "three", env={"JETCL_TRACE": "t"})
        self.assertEqual(self.read("t").commands_per_process(), [6])
        self.assertEqual((self.folder / "elsewhere/own").read_text(), "")

    def test_an_unwritable_file_does_not_harm_the_program(self) -> None:
        self.call("mkfifo", "pipe")
        for path in ["absent/t", ".", "pipe"]:
            message = self.call(WORKLOAD, "three", env={"JETCL_TRACE": path}).stderr
            self.assertRegex(message, rf"^jetcl: JETCL_TRACE: cannot write {path}: .+\n$")
            self.assertEqual(self.call(JETCL, "trace", "-o", path, "echo", "ran", status=125).stdout, "")

    def test_a_full_file_stays_whole_and_the_program_goes_on(self) -> None:
        message = self.call(WORKLOAD, "limit_files", "many", "three", env={"JETCL_TRACE": "t"}).stderr
        self.assertRegex(message, r"^jetcl: JETCL_TRACE: cannot write .+\n$")
        self.assertIn(len(self.read("t").commands), range(100, 5000))


main()
