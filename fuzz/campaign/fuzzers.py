"""Runs one fuzz target under libFuzzer or AFL++, and goes on after each crash."""

from __future__ import annotations

import re
import shutil
import time
from dataclasses import dataclass
from pathlib import Path

import crashes
import files
import programs
from programs import Json, SetupError, Target

ENGINES = ("libfuzzer", "afl")
MAX_AFL_CRASHES = 200  # that are replayed; AFL++ keeps one for each new path, and most share a cause


@dataclass
class Fuzzing:
    target: Target
    folder: Path  # for findings.json, the log, and what the fuzzer writes
    corpus: Path  # started from, and added to
    seed: int
    runs: int = 0
    edges: int = 0

    def __post_init__(self) -> None:
        self.crashes = crashes.CrashList(self.target, self.folder)
        self.log = self.folder / "log"
        self.dictionary = self.folder / "dictionary"
        self.artifacts = self.folder / "untriaged"

    def run(self, engine: str, seconds: float, earlier: list[Json]) -> None:
        files.write(
            self.dictionary,
            programs.output_of(programs.LOCKSTEP, "gen", self.target.language, "--dictionary"),
        )
        files.add_to_corpus(
            self.corpus, files.inputs_in(programs.ROOT / "corpora" / self.target.language / "seeds")
        )
        self.artifacts.mkdir(exist_ok=True)
        self.crashes.recheck(earlier)
        self.triage()
        if engine == "afl":
            self._run_afl(seconds)
        else:
            self._run_libfuzzer(seconds)

    def triage(self, witnessed: crashes.Crash | None = None) -> None:
        """Files what the fuzzers have left, also in a run that was killed."""
        afl = self.folder / "afl" / "default"
        files.add_to_corpus(self.corpus, files.inputs_in(afl / "queue"))
        found = (
            files.inputs_in(self.artifacts) + list(afl.glob("crashes/id*")) + list(afl.glob("hangs/id*"))[:3]
        )
        for path in sorted(found, key=lambda path: path.stat().st_size)[:MAX_AFL_CRASHES]:
            contents = path.read_bytes()
            unexplained = (
                crashes.Crash("a crash under AFL++ only", "") if path.parent.name == "crashes" else None
            )
            self.crashes.add(contents, witnessed or unexplained)
            # It would end every later start.
            (self.corpus / files.corpus_name(contents)).unlink(missing_ok=True)
            path.unlink()
        shutil.rmtree(afl.parent, ignore_errors=True)

    def _run_libfuzzer(self, seconds: float) -> None:
        starts = 0
        while seconds > 0 and not programs.stopping.is_set():
            starts += 1
            command = [
                self.target.program("libfuzzer"),
                *crashes.LIMITS,
                "-print_final_stats=1",
                "-print_funcs=0",
            ]
            command += [
                f"-seed={self.seed + starts}",
                f"-max_len={files.MAX_INPUT_BYTES}",
                f"-dict={self.dictionary}",
            ]
            command += [f"-max_total_time={max(1, round(seconds))}", f"-artifact_prefix={self.artifacts}/"]
            command += ["-report_slow_units=1000", "-entropic=0", self.corpus]
            self.log.unlink(missing_ok=True)
            started = time.monotonic()
            status = programs.run(
                command, self.log, seconds + 2 * crashes.TIMEOUT_SECONDS, crashes.SYMBOLIZED
            )
            seconds -= time.monotonic() - started
            output = self.log.read_text(errors="replace")
            self.runs += sum(
                map(int, re.findall(r"^stat::number_of_executed_units: (\d+)", output, re.MULTILINE))
            )
            self.edges = max([self.edges, *map(int, re.findall(r" cov: (\d+)", output))])
            if not files.inputs_in(self.artifacts):
                if status == 0 or programs.stopping.is_set() or seconds < 0:
                    return
                raise SetupError(f"libFuzzer ended with status {status}: {programs.last_words(self.log)}")
            self.triage(crashes.read_crash(output))

    def _run_afl(self, seconds: float) -> None:
        program = self.target.program("afl")
        command = [
            "afl-fuzz",
            "-i",
            self.corpus,
            "-o",
            self.folder / "afl",
            "-x",
            self.dictionary,
            "-c",
            program,
        ]
        command += ["-s", self.seed, "-G", files.MAX_INPUT_BYTES, "-t", f"{crashes.TIMEOUT_SECONDS}000"]
        command += ["-V", max(1, round(seconds)), "--", program]
        settings = (
            "NO_UI TRY_AFFINITY SKIP_CPUFREQ FAST_CAL CMPLOG_ONLY_NEW I_DONT_CARE_ABOUT_MISSING_CRASHES"
        )
        environment = {f"AFL_{name}": "1" for name in settings.split()}
        environment["AFL_CUSTOM_MUTATOR_LIBRARY"] = str(programs.AFL_MUTATOR)
        environment["LOCKSTEP_FUZZ_TARGET"] = self.target.name
        # afl-fuzz refuses other sanitizer settings. Leaks are left to libFuzzer.
        environment["ASAN_OPTIONS"] = "abort_on_error=1:symbolize=0:detect_leaks=0:malloc_context_size=0"
        environment["LSAN_OPTIONS"] = "symbolize=0:detect_leaks=0:malloc_context_size=0"
        environment["MSAN_OPTIONS"] = "exit_code=86:symbolize=0"
        self.log.unlink(missing_ok=True)
        # Its own clock starts once it has run the corpus.
        status = programs.run(command, self.log, 2 * seconds + 300, environment)
        if status != 0 and not programs.stopping.is_set():
            raise SetupError(f"afl-fuzz ended with status {status}: {programs.last_words(self.log)}")
        for statistics in self.folder.glob("afl/default/fuzzer_stats"):
            figures = dict(
                re.findall(r"^(\w+) *: (\d+)$", statistics.read_text(errors="replace"), re.MULTILINE)
            )
            self.runs, self.edges = int(figures["execs_done"]), int(figures["edges_found"])
        self.triage()
