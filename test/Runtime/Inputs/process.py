"""Usage: process.py PROGRAM TORCH_PREFIX, where PROGRAM is built from process.cpp."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import IO, Any

PROGRAM, TORCH = sys.argv[1], Path(sys.argv[2])
SOURCE = Path(__file__).resolve().with_suffix(".cpp")
# Generous, since the first run may compile the shim. Only a hang gets here.
TIMEOUT = 600
Json = dict[str, Any]


def line_of(text: str) -> int:
    return next(n for n, line in enumerate(SOURCE.read_text().splitlines(), 1) if text in line)


FRAME_LINE = line_of("Tensor Frame =")
FRAME_ROW = rf"100\.0 KiB +100 +cpu +\S*process\.cpp:{FRAME_LINE} +Frame"


def read_until(stream: IO[str] | None, pattern: str) -> re.Match[str]:
    assert stream
    for line in stream:
        if match := re.search(pattern, line):
            return match
    raise AssertionError(f"the stream ended without {pattern!r}")


def stop(driver: "subprocess.Popen[str]") -> None:
    if driver.poll() is None:
        os.killpg(driver.pid, signal.SIGKILL)


class Case(unittest.TestCase):
    def setUp(self) -> None:
        self.work = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.work)

    def tool(self, *args: str, status: int, **env: str) -> subprocess.CompletedProcess[str]:
        done = subprocess.run(
            ["libtorch-tidy", *args],
            cwd=self.work,
            env=os.environ | env,
            capture_output=True,
            text=True,
            timeout=TIMEOUT,
            check=False,
        )
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done

    def observe(self, *command: str, status: int = 0) -> subprocess.CompletedProcess[str]:
        return self.tool("run", "--report=report.json", "--", *command, status=status)

    def report(self) -> Json:
        report: Json = json.loads((self.work / "report.json").read_text())
        self.assertEqual(report["version"], 1)
        return report

    def frames(self, rows: list[Json]) -> tuple[int, int]:
        row = next(row for row in rows if row["line"] == FRAME_LINE)
        return row["tensors"], row["bytes"]

    def trace(self) -> Path:
        return Path(self.report()["processes"][0]["trace"])

    def findings(self, line: int) -> Path:
        finding = {"check": "torch-retained-graph", "file": str(SOURCE), "line": line}
        path = self.work / "findings.json"
        path.write_text(json.dumps({"version": 1, "findings": [finding | {"message": "kept"}]}))
        return path


class Transparency(Case):
    def test_training_is_bit_identical(self) -> None:
        plain = subprocess.run([PROGRAM, "train"], capture_output=True, text=True, check=True)
        self.assertEqual(len(plain.stdout.splitlines()), 200 + 50 * 16 + 1)
        self.assertTrue(plain.stdout.endswith("modified in place\n"))
        self.assertTrue(self.observe(PROGRAM, "train").stdout.startswith(plain.stdout))
        self.assertEqual(self.report()["processes"][0]["steps"], 200)

    def test_memory_is_bounded(self) -> None:
        heap = [int(n) for n in self.observe(PROGRAM, "million").stdout.split()[:5]]
        self.assertGreater(self.report()["processes"][0]["operations"], 1_000_000)
        self.assertLess(max(heap) - heap[0], 1 << 20)
        self.assertLess(self.trace().stat().st_size, 1 << 20)

    def test_processes_without_libtorch_are_left_alone(self) -> None:
        script = f"grep -c -e libtorch-tidy-shim -e libstdc /proc/self/maps; {PROGRAM} ask"
        self.assertEqual(self.observe("sh", "-c", script).stdout.split()[0], "0")
        self.assertEqual(len(self.report()["processes"]), 1)

    def test_the_process_ends_with_the_programs_last_thread(self) -> None:
        self.observe(PROGRAM, "main-thread-exits")
        self.assertEqual(self.frames(self.report()["memory"]), (7, 7168))

    def test_a_program_that_removes_the_observer_is_told_so(self) -> None:
        self.assertIn("operations were not observed", self.observe(PROGRAM, "clear-callbacks").stderr)

    def test_stacks_that_move_are_told_apart(self) -> None:
        self.observe(PROGRAM, "moving-frames")
        records = [json.loads(line) for line in self.trace().read_text().splitlines()]
        asked = next(record for record in records if record.get("reason") == "request")
        self.assertEqual(sorted(row[2] for row in asked["memory"]), [100, 300])


class Concurrency(Case):
    def test_threads(self) -> None:
        self.observe(PROGRAM, "threads", status=1)
        (finding,) = self.report()["findings"]
        self.assertEqual(finding["verdict"], "confirmed")
        self.assertEqual(finding["line"], line_of("at::cross_entropy_loss("))

    def test_no_tensor_is_lost_or_counted_twice_in_a_storm(self) -> None:
        self.assertNotIn("truncated", self.observe(PROGRAM, "storm").stderr)
        self.assertEqual(len(self.report()["processes"]), 11)
        self.assertEqual(self.frames(self.report()["memory_at_exit"]), (1600, 1600 * 1024))

    def test_a_window_that_threads_share_is_not_a_leak(self) -> None:
        self.observe(PROGRAM, "ring")
        self.assertNotIn("confirmed", [finding["verdict"] for finding in self.report()["findings"]])

    def test_forked_workers_count_only_their_own_tensors(self) -> None:
        self.observe(PROGRAM, "forks")
        self.assertEqual(len(self.report()["processes"]), 3)
        self.assertEqual(self.frames(self.report()["memory"]), (140, 140 * 1024))

    def test_ranks_are_merged(self) -> None:
        self.observe("sh", "-c", f"RANK=0 {PROGRAM} ask & RANK=1 {PROGRAM} ask; wait")
        self.assertEqual(sorted(p["rank"] for p in self.report()["processes"]), ["0", "1"])
        self.assertEqual(self.frames(self.report()["memory"]), (214, 214 * 1024))


class Moments(Case):
    def start(self, *command: str) -> tuple["subprocess.Popen[str]", int]:
        driver = subprocess.Popen(
            ["libtorch-tidy", "run", "--report=report.json", "--", *command],
            cwd=self.work,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
            # A test runner in the background starts with SIGINT ignored.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        self.addCleanup(stop, driver)
        signal.alarm(TIMEOUT)
        self.addCleanup(signal.alarm, 0)
        return driver, int(read_until(driver.stdout, r"ready (\d+)")[1])

    def test_signal_to_a_blocked_program_then_ctrl_c(self) -> None:
        driver, program = self.start(PROGRAM, "block")
        os.kill(program, signal.SIGUSR1)
        read_until(driver.stderr, FRAME_ROW)
        os.killpg(driver.pid, signal.SIGINT)
        self.assertRegex(driver.communicate()[0], "Memory at the signal")
        self.assertEqual(driver.returncode, 128 + signal.SIGINT)

    def test_signals_to_the_driver_reach_a_busy_program(self) -> None:
        driver, _ = self.start(PROGRAM, "spin")
        driver.send_signal(signal.SIGUSR1)
        read_until(driver.stderr, FRAME_ROW)
        driver.terminate()
        driver.communicate()
        self.assertEqual(driver.returncode, 128 + signal.SIGTERM)
        self.assertEqual(self.frames(self.report()["memory"]), (100, 102400))

    def test_each_signal_reaches_the_program_once(self) -> None:
        names = "HUP INT QUIT ABRT USR1 USR2 ALRM TERM CONT URG XCPU WINCH PWR RTMIN"
        signals = sorted(getattr(signal, f"SIG{name}") for name in names.split())

        def to_each_process(driver: int, number: int) -> None:
            children = Path(f"/proc/{driver}/task/{driver}/children").read_text().split()
            for pid in (driver, *map(int, children)):
                os.kill(pid, number)

        for send, launcher in ((os.kill, []), (os.killpg, []), (to_each_process, []), (os.killpg, ["setsid"])):
            with self.subTest(send=send.__name__, launcher=launcher):
                driver, program = self.start(*launcher, PROGRAM, "listen")
                try:
                    for number in signals:
                        send(driver.pid, number)
                    # Signals are passed on in order, so any repeat comes before this one.
                    driver.send_signal(signal.SIGRTMAX)
                    got = iter(lambda: int(read_until(driver.stdout, r"\d+")[0]), signal.SIGRTMAX)  # noqa: B023
                    self.assertEqual(sorted(got), signals)
                finally:
                    os.kill(program, signal.SIGKILL)
                driver.communicate()
                self.assertEqual(driver.returncode, 128 + signal.SIGKILL)

    def test_sigusr1_goes_to_a_launcher_only_if_it_has_a_use_for_it(self) -> None:
        for trap, wanted in (("'echo requeued >&2' USR1", "requeued"), ("true EXIT", FRAME_ROW)):
            with self.subTest(trap):
                driver, _ = self.start("bash", "-c", f"trap {trap}; {PROGRAM} block & wait; wait")
                driver.send_signal(signal.SIGUSR1)
                read_until(driver.stderr, wanted)
                os.killpg(driver.pid, signal.SIGTERM)
                driver.communicate()
                self.assertEqual(driver.returncode, 128 + signal.SIGTERM)

    def test_on_request_and_at_exit(self) -> None:
        self.assertRegex(self.observe(PROGRAM, "ask").stdout, "^Memory on request.*\n.*\n *" + FRAME_ROW)
        self.assertEqual(self.frames(self.report()["memory_at_exit"]), (7, 7168))

    def test_request_without_the_runtime(self) -> None:
        plain = subprocess.run([PROGRAM, "ask"], capture_output=True, text=True, check=True)
        self.assertIn("start the program with 'libtorch-tidy run'", plain.stdout)

    def test_runs_that_share_a_report_keep_each_others_traces(self) -> None:
        first, _ = self.start(PROGRAM, "block")
        self.observe(PROGRAM, "ask")
        second = self.trace()
        self.observe(PROGRAM, "ask")
        third = self.trace()
        first.terminate()
        self.assertNotIn("lost", first.communicate()[1])
        self.assertEqual(sorted(self.work.resolve().rglob("*.trace")), sorted([second, third, self.trace()]))

    def test_allocation_failure(self) -> None:
        done = self.observe(PROGRAM, "exhaust", status=3)
        self.assertRegex(done.stdout, rf"on cpu failed at \S*:{line_of('<< 58')}:")
        (moment,) = self.report()["snapshots"]
        self.assertEqual(moment["requested_bytes"], 1 << 60)
        self.assertEqual(self.frames(moment["memory"]), (100, 102400))


class Afterwards(Case):
    def test_killed_process(self) -> None:
        self.assertIn("signal 9", self.observe(PROGRAM, "killed", status=137).stderr)
        findings = self.findings(line_of("    Losses.push_back(trainStep(W));"))
        for source in (self.trace(), self.trace().parent, "report.json"):
            text = self.tool("report", f"--findings={findings}", str(source), status=1).stdout
            self.assertIn("warning: confirmed: kept [torch-retained-graph]", text)
            self.assertRegex(text, r"Memory at the last snapshot, after (49|50) steps")

    def test_an_error_that_meets_noexcept_is_not_called_caught(self) -> None:
        self.observe(PROGRAM, "noexcept", status=134)
        (finding,) = self.report()["findings"]
        self.assertEqual((finding["verdict"], finding["line"]), ("confirmed", line_of("view({3})")))
        self.assertNotIn("again", str(finding["notes"]))

    def test_a_second_run_replaces_the_traces_of_its_report(self) -> None:
        self.observe(PROGRAM, "ask")
        self.observe(PROGRAM, "ask")
        self.assertEqual(list(self.work.resolve().rglob("*.trace")), [self.trace()])

    def test_a_run_that_does_not_start_leaves_the_last_traces(self) -> None:
        self.observe(PROGRAM, "ask")
        self.observe("./absent", status=2)
        self.tool("report", "report.json", status=0)

    def test_a_lost_trace_fails_the_run_and_its_report(self) -> None:
        ask = f"{PROGRAM} ask"
        for script, message in (
            (f'{ask}; rm "$LIBTORCH_TIDY_TRACE_DIR"/*.trace; {ask}', "error: the trace"),
            (f"{ask}; LIBTORCH_TIDY_TRACE_DIR=/dev/null/traces {ask}", "error: the trace"),
            (f"{ask}; sed -i '$d' \"$LIBTORCH_TIDY_TRACE_DIR\"/*.trace", "error: a part of the trace"),
            (f"trap '' XFSZ; ulimit -f 1; {ask}", "error: a part of the trace"),
        ):
            with self.subTest(script):
                self.assertIn(message, self.observe("sh", "-c", script, status=2).stderr)
                self.assertEqual((len(self.report()["errors"]), len(self.report()["processes"])), (1, 1))
                self.assertIn(message, self.tool("report", "report.json", status=2).stderr)
        script = f'{ask}; rm -r "$LIBTORCH_TIDY_TRACE_DIR"'
        self.assertIn("was lost", self.observe("sh", "-c", script, status=2).stderr)

    def test_truncated_trace(self) -> None:
        self.observe(PROGRAM, "killed", status=137)
        text = self.trace().read_text()
        (self.work / "cut").write_text(text[: text.index("\n", len(text) * 9 // 10) - 5])
        done = self.tool("report", "cut", status=1)
        self.assertIn("truncated", done.stderr)
        self.assertIn("confirmed", done.stdout)

    def test_binary_that_moved(self) -> None:
        shutil.copy(PROGRAM, self.work / "copy")
        self.observe("./copy", "ask")
        (self.work / "elsewhere").mkdir()
        (self.work / "copy").rename(self.work / "elsewhere/copy")
        self.assertRegex(self.tool("report", "report.json", status=0).stdout, FRAME_ROW)
        self.assertIn("--binaries", self.tool("report", str(self.trace()), status=0).stderr)
        done = self.tool("report", "--binaries=elsewhere", "report.json", status=0)
        self.assertRegex(done.stdout, FRAME_ROW)
        shutil.copy("/bin/true", self.work / "copy")
        self.assertIn("has been rebuilt", self.tool("report", str(self.trace()), status=0).stderr)

    def test_no_debug_information(self) -> None:
        subprocess.run(["strip", "-g", "-o", self.work / "bare", PROGRAM], check=True)
        done = self.observe("./bare", "ask")
        self.assertEqual(done.stderr.count("build it with -g"), 1)
        self.assertRegex(done.stdout, r"100 +cpu +\(anonymous namespace\)::fill")

    def test_stale_findings(self) -> None:
        self.observe(PROGRAM, "ask")
        findings = self.findings(FRAME_LINE)
        command = ("report", f"--findings={findings}", "report.json")
        self.assertEqual(self.tool(*command, status=0).stderr, "")
        # Linting before building is the usual order.
        linted = SOURCE.stat().st_mtime + 0.001
        self.assertLess(linted, Path(PROGRAM).stat().st_mtime)
        os.utime(findings, (linted, linted))
        self.assertEqual(self.tool(*command, status=0).stderr, "")
        os.utime(findings, (0, 0))
        self.assertRegex(self.tool(*command, status=0).stderr, f"older than '.*{SOURCE.name}'")


class Refusals(Case):
    def refuses(self, message: str, *args: str, **env: str) -> None:
        done = self.tool(*args, status=2, **env)
        self.assertIn(message, done.stderr)
        self.assertEqual(done.stdout, "")

    def fake_torch(self, minor: int) -> str:
        """A prefix whose libtorch_cpu is some other library."""
        api = self.work / "torch/include/torch/csrc/api/include/torch"
        api.mkdir(parents=True)
        (api / "version.h").write_text(f"#define TORCH_VERSION_MAJOR 2\n#define TORCH_VERSION_MINOR {minor}\n")
        (self.work / "torch/lib").mkdir()
        for name in ("libc10.so", "libtorch_cpu.so"):
            shutil.copy(TORCH / "lib/libc10.so", self.work / "torch/lib" / name)
        return "--torch=torch"

    def test_arguments(self) -> None:
        self.refuses("no program to run", "run")
        self.refuses("unknown option '--fast'", "run", "--fast", PROGRAM)
        self.refuses("'--findings' needs a value", "run", "--findings", "--", PROGRAM)
        self.refuses("cannot read findings from 'no'", "run", "--findings=no", PROGRAM, "ask")
        self.refuses("cannot write the report", "run", "--report=no/r.json", PROGRAM, "ask")
        self.refuses("cannot run './no'", "run", "./no")
        self.refuses("nothing was observed", "run", "true")
        self.refuses("unknown option '--diff'", "run", "--diff=HEAD", PROGRAM)
        self.refuses("'no'", "run", "--baseline=no", PROGRAM, "ask")
        self.refuses("unknown check 'torch-no'", "run", "--checks=-torch-no", PROGRAM, "ask")
        self.refuses("unknown option '--quiet'", "report", "--quiet", ".")
        self.refuses("unknown option '--find-nan'", "report", "--find-nan", ".")
        self.tool("run", "--find-nan", "sh", "-c", "exit 7", status=7)
        self.tool("run", "sh", "-c", "exit 7", status=7)
        # The program's arguments are its own, whatever they look like.
        (self.work / "flags").write_text("--help\n")
        script = 'test "$0 $1 $2" = "@flags -- -h" && exit 7'
        self.tool("run", "--format", "text", "sh", "-c", script, "@flags", "--", "-h", status=7)

    def test_traces(self) -> None:
        (self.work / "future").write_text('{"type":"process","version":99}\n')
        self.refuses("a trace of version 99", "report", "future")
        self.refuses("is not a libtorch-tidy trace", "report", PROGRAM)
        self.refuses("cannot read 'no'", "report", "no")
        self.refuses("there are no traces in", "report", ".")

    def test_not_a_libtorch(self) -> None:
        self.refuses("is not a LibTorch", "run", "--torch=.", PROGRAM, "ask")

    def test_old_libtorch(self) -> None:
        self.refuses("needs 2.1 or newer", "run", self.fake_torch(0), PROGRAM, "ask")

    def test_other_libtorch(self) -> None:
        self.refuses("loads a different build", "run", self.fake_torch(5), PROGRAM, "ask")

    def test_matching_libtorch_uses_the_cache(self) -> None:
        self.observe(PROGRAM, "ask")
        self.tool("run", f"--torch={TORCH}", PROGRAM, "ask", status=0, CXX="false")

    def test_compiler_that_fails(self) -> None:
        cache = str(self.work / "cache")
        for compiler, message in (("false", "did not compile"), ("no-such", "named by CXX")):
            self.refuses(message, "run", PROGRAM, "ask", CXX=compiler, LIBTORCH_TIDY_CACHE=cache)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1] + sys.argv[3:])
