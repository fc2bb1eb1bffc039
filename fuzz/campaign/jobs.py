"""What a night consists of, and how one shard runs its share."""

from __future__ import annotations

import json
import math
import tempfile
import zlib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from pathlib import Path

import files
import programs
from fuzzers import ENGINES, Fuzzing
from programs import LOCKSTEP, Json, SetupError, Target

HUNT_CORPUS = "fuzzer-corpus"  # as in oracle/store/results.h
CHECK_SECONDS = 3600  # far above what any recording takes
WIND_DOWN_SECONDS = 300  # for a hunt to reduce its last findings
AFL_ONE_IN = 4  # of the hunts; libFuzzer makes several times as many inputs


@dataclass(frozen=True)
class Job:
    name: str
    kind: str  # fuzz, hunt or diff
    language: str
    target: str = ""  # the fuzz target whose corpus it starts from and adds to
    engine: str = ""
    arguments: tuple[str, ...] = ()


def _name(*words: str) -> str:
    return "-".join(word for word in words if word)


def _op_flag(op: str) -> tuple[str, ...]:
    return ("--op", op) if op else ()


def fuzz_jobs() -> list[Job]:
    return [
        Job(_name("fuzz", target.name, engine), "fuzz", target.language, target.name, engine)
        for target in programs.targets()
        for engine in ENGINES
    ]


def _answers(oracle: str, language: str, op: str) -> bool:
    """Adapters do not declare their ops. One that fails here fails its job, where that is reported."""
    try:
        shown = programs.output_of(
            LOCKSTEP, "run", language, "-e", "1", "--impl", oracle, "--json", *_op_flag(op)
        )
    except SetupError:
        return not op
    return bool(json.loads(shown)["answers"][oracle]["status"] != "unsupported")


def _oracle_jobs(oracle: str, language: Json, op: str) -> list[Job]:
    name = language["name"]
    engine = "c-next" if oracle == language.get("next_reference") else "c"
    is_reference = oracle in (language["reference"], language.get("next_reference"))
    impl, against = (engine, oracle) if is_reference else (oracle, engine)
    target = f"{name}_{op}" if Target(f"{name}_{op}") in programs.targets() else name
    sides = ("--impl", impl, "--against", against, *_op_flag(op))
    found = [Job(_name("hunt", name, op, oracle), "hunt", name, target, arguments=sides)]

    recordings = programs.ROOT / "corpora" / name / "recorded"
    if (recordings / f"{oracle}{'.' if op else ''}{op}.jsonl.gz").exists():
        sides = ("--impl", oracle, "--against", f"recorded:{oracle}", "--compare", "message", *_op_flag(op))
        found.append(Job(_name("drift", name, op, oracle), "diff", name, arguments=sides))
    return found


def all_jobs() -> list[Job]:
    oracles = [
        row for row in json.loads(programs.output_of(LOCKSTEP, "oracles", "--json")) if row["installed"]
    ]
    found = fuzz_jobs()
    for name, language in programs.languages().items():
        serving = [oracle["name"] for oracle in oracles if name in oracle["languages"]]
        for oracle in serving:
            for op in ["", *language["ops"]]:
                found += _oracle_jobs(oracle, language, op) if _answers(oracle, name, op) else []
        reference, newer = language["reference"], language.get("next_reference", "")
        if reference in serving and newer in serving:
            recording = programs.ROOT / "corpora" / name / "recorded" / f"{reference}.jsonl.gz"
            sides = ("--impl", newer, "--against", reference, "--corpus", str(recording))
            found.append(Job(_name("engines", name, reference), "diff", name, arguments=sides))
    return found


def share_of(jobs: list[Job], index: int, count: int) -> list[Job]:
    """Deals the jobs out, one kind after another, so that each shard gets its part of every kind."""
    return sorted(jobs, key=lambda job: (job.kind, job.engine, job.name))[index - 1 :: count]


def fuzzing_of(job: Job, folder: Path, seed: int) -> Fuzzing:
    return Fuzzing(Target(job.target), folder, folder / HUNT_CORPUS, seed)


def describe_fuzzing(done: Fuzzing) -> str:
    causes = sum(finding["state"] != "fixed" for finding in done.crashes.findings.values())
    return f"{done.runs:,} runs, {done.edges:,} edges, {causes} crash{'' if causes == 1 else 'es'}"


def finish_reduction(job: Job, folder: Path, earlier: list[Json]) -> None:
    """Reduces what a hunt had no time for. Its id would otherwise change later, and be new a second time."""
    results = files.read_json(folder / "findings.json")
    old = {finding["id"] for finding in earlier}
    rough = [
        finding
        for finding in results["findings"]
        if finding["state"] == "new" and not finding.get("variants") and finding["id"] not in old
    ]
    if not rough:
        return
    command: list[object] = [LOCKSTEP, "diff", job.language, *job.arguments, "--jobs", 1]
    for finding in rough:
        command += ["--corpus", folder / f"{finding['id']}{Target(job.target).file_ending}"]
    with tempfile.TemporaryDirectory() as work:
        status = programs.run([*command, "--out", work], folder / "log", WIND_DOWN_SECONDS)
        again = files.read_json(Path(work, "findings.json"))
    # They stay as they are unless each one differs again.
    if status not in (0, 1) or again["differing"] + again["known"] < len(rough):
        return
    kept = {finding["id"]: finding for finding in results["findings"] if finding not in rough}
    for finding in again["findings"]:
        kept.setdefault(finding["id"], {key: finding[key] for key in finding if key not in ("file", "line")})
    files.write_json(folder / "findings.json", {**results, "findings": list(kept.values())})


@dataclass
class Shard:
    folder: Path
    state: Path
    seed: int

    def run(self, plan: list[Job], index: int, count: int, seconds: float, workers: int) -> None:
        """Jobs leave their findings and an outcome.json in folders of their own. Running again resumes."""
        mine = share_of(plan, index, count)
        outline = {"index": index, "count": count, "plan": [job.name for job in plan]}
        files.write_json(self.folder / "shard.json", {**outline, "jobs": [asdict(job) for job in mine]})
        timed = sum(job.kind != "diff" for job in mine)
        each = max(1.0, seconds / max(1, math.ceil(timed / workers)))
        print(
            f"Shard {index} of {count}: {len(mine)} jobs, {each:.0f} s for each fuzzer and hunt", flush=True
        )
        with ThreadPoolExecutor(workers) as pool:
            for _ in pool.map(lambda job: self._run_job(job, each), mine):
                pass

    def _run_job(self, job: Job, seconds: float) -> None:
        if programs.stopping.is_set():
            return
        folder = self.folder / job.name
        folder.mkdir(exist_ok=True)
        (folder / "outcome.json").unlink(missing_ok=True)
        inherited = files.inputs_in(self.state / "corpus" / job.target) if job.target else []
        if inherited:
            files.add_to_corpus(folder / HUNT_CORPUS, inherited)
        earlier = [finding for finding in files.read_findings(self.state) if job.name in finding["jobs"]]
        seed = zlib.crc32(f"{self.seed} {job.name}".encode()) >> 2
        try:
            if job.kind == "fuzz":
                fuzzing = fuzzing_of(job, folder, seed)
                fuzzing.run(job.engine, seconds, earlier)
                outcome = {"summary": describe_fuzzing(fuzzing)}
            else:
                outcome = {"summary": self._compare(job, folder, seconds, seed, earlier)}
        except InterruptedError:
            return
        except SetupError as error:
            outcome = {"summary": f"failed: {error}", "failure": str(error)}
        # What the state already has need not travel to the merge.
        for path in inherited:
            (folder / HUNT_CORPUS / path.name).unlink(missing_ok=True)
        if not programs.stopping.is_set():
            files.write_json(folder / "outcome.json", {**outcome, "inherited": len(inherited)})
            print(f"  {job.name}: {outcome['summary']}", flush=True)

    def _compare(self, job: Job, folder: Path, seconds: float, seed: int, earlier: list[Json]) -> str:
        command: list[object] = [
            LOCKSTEP,
            job.kind,
            job.language,
            *job.arguments,
            "--jobs",
            1,
            "--out",
            folder,
        ]
        if job.kind == "hunt":
            # A hunt that resumes from the old findings files more of their kind under them.
            if earlier and not (folder / "findings.json").exists():
                files.write_json(folder / "findings.json", {"command": "hunt", "findings": earlier})
            engine = "afl" if seed % AFL_ONE_IN == 0 else "libfuzzer"
            command += ["--seconds", round(seconds), "--seed", seed, "--engine", engine]
        log = folder / "log"
        status = programs.run(
            command, log, seconds + WIND_DOWN_SECONDS if job.kind == "hunt" else CHECK_SECONDS
        )
        if status not in (0, 1):
            raise SetupError(programs.last_words(log))
        if job.kind == "hunt" and not programs.stopping.is_set():
            finish_reduction(job, folder, earlier)
        results = files.read_json(folder / "findings.json")
        return f"{results['compared']:,} compared, {len(results['findings'])} findings"
