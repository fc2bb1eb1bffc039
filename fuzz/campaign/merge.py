"""Ends a night: gathers the shards, tells new findings from old, reports, and carries the state on."""

from __future__ import annotations

import json
import shutil
import tempfile
from dataclasses import dataclass, field
from datetime import datetime, timezone
from pathlib import Path

import corpora
import crashes
import files
import programs
from jobs import HUNT_CORPUS, Job, fuzzing_of
from programs import LOCKSTEP, Json, SetupError

Key = tuple[str, str, str, str]


@dataclass
class Night:
    findings: list[Json] = field(default_factory=list)  # each names its job
    runs: list[Json] = field(default_factory=list)
    arrivals: dict[str, list[Path]] = field(default_factory=dict)  # corpus folders, by target
    finished: set[str] = field(default_factory=set)  # the jobs that ran to their end
    problems: list[str] = field(default_factory=list)


def _key(finding: Json) -> Key:
    return finding["id"], finding["impl"], finding["against"], finding.get("op", "")


def _gather_job(night: Night, job: Job, folder: Path) -> None:
    outcome = files.read_json(folder / "outcome.json")
    if not outcome and job.kind == "fuzz" and folder.is_dir():
        fuzzing_of(job, folder, 0).triage()
    if not outcome or "failure" in outcome:
        night.problems.append(f"{job.name}: {outcome.get('failure', 'it did not finish')}")
    else:
        night.finished.add(job.name)
    results = files.read_json(folder / "findings.json")
    night.findings += [{**finding, "jobs": [job.name]} for finding in results.get("findings", [])]
    night.runs += results.get("runs", [])
    if job.target:
        night.arrivals.setdefault(job.target, []).append(folder / HUNT_CORPUS)


def gather(shards: list[Path]) -> Night:
    night = Night()
    outlines = [files.read_json(shard / "shard.json") for shard in shards]
    for shard, outline in zip(shards, outlines):  # noqa: B905 (Python 3.9 has no `strict`)
        for described in outline["jobs"]:
            _gather_job(night, Job(**described), shard / described["name"])
    dealt = {job["name"] for outline in outlines for job in outline["jobs"]}
    missing = sorted({name for outline in outlines for name in outline["plan"]} - dealt)
    if missing:
        night.problems.append(f"a shard is missing, or had other oracles: no shard has {', '.join(missing)}")
    return night


def classify(night: Night, earlier: list[Json], date: str) -> list[Json]:
    """Tonight's findings, and the earlier ones. One that its jobs have all stopped finding is fixed."""
    old = {_key(finding): finding for finding in earlier}
    merged: dict[Key, Json] = {}
    for finding in sorted(night.findings, key=lambda finding: finding["state"] == "fixed"):
        first = merged.setdefault(_key(finding), finding)
        first["jobs"] = sorted(
            {*first["jobs"], *finding["jobs"], *old.get(_key(finding), {}).get("jobs", [])}
        )
    for key, finding in old.items():
        is_gone = finding["class"] != "flaky" and night.finished.issuperset(finding["jobs"])
        merged.setdefault(key, {**finding, "state": "fixed" if is_gone else "new"})
    for key, finding in merged.items():
        finding["first_seen"] = old.get(key, {}).get("first_seen", date)
        if key in old and finding["state"] == "new":
            finding.update(
                state="known", reason=f"Open since the night of {finding['first_seen'][:10]}.", open=True
            )
    return list(merged.values())


def to_carry(findings: list[Json]) -> list[Json]:
    """What is open. known.json keeps its own entries, and a fixed finding that comes back is new again."""
    dropped = ("reason", "open", "covers", "found_after_ms")
    return [
        {**{key: value for key, value in finding.items() if key not in dropped}, "state": "new"}
        for finding in findings
        if finding["state"] == "new" or finding.get("open")
    ]


def write_patch(new: list[Json], patch: Path) -> None:
    """A crash becomes a seed, which the tests replay. `lockstep add` makes a fixture of a difference."""
    patch.unlink(missing_ok=True)
    with tempfile.TemporaryDirectory() as work:
        tree, differences = Path(work, "tree"), []
        for finding in new:
            if "cause" in finding:
                name = f"crash-{finding['id']}{programs.languages()[finding['lang']]['file_ending']}"
                files.write(tree / "corpora" / finding["lang"] / "seeds" / name, crashes.input_of(finding))
            elif not finding["against"].startswith("recorded:"):
                differences.append(finding)
        if differences:
            files.write_findings(Path(work), differences)
            # It declines a finding with no trustworthy answer, and keeps the others.
            environment = {"LOCKSTEP_CORPORA": str(tree / "corpora")}
            programs.run([LOCKSTEP, "add", work], patch.with_name("fixtures.log"), 600, environment)
        for path in files.inputs_in(tree):
            if (programs.ROOT / path.relative_to(tree)).exists():
                path.unlink()
        if files.inputs_in(tree):
            for words in (["init"], ["add", "--force", "."]):
                programs.output_of("git", "-C", tree, *words)
            difference = ["diff", "--cached", "--binary", "--no-color", "--src-prefix=a/", "--dst-prefix=b/"]
            files.write(patch, programs.output_of("git", "-C", tree, *difference))


def _history(state: Path, line: Json) -> bytes:
    path = state / "nights.jsonl"
    lines = path.read_bytes().splitlines() if path.exists() else []
    return b"\n".join([*filter(bytes.strip, lines), json.dumps(line).encode(), b""])


def _append_problems(summary: Path, problems: list[str]) -> None:
    lines = ["", "## What did not run", "", *(f"    {' '.join(problem.split())}" for problem in problems), ""]
    files.write(summary, summary.read_bytes() + "\n".join(lines).encode())


def merge(out: Path, state: Path) -> tuple[list[Json], list[str]]:
    """Returns the findings, and what went wrong with the night itself."""
    shards = sorted(path.parent for path in out.glob("shards/*/shard.json"))
    if not shards:
        raise SetupError(f"there is no shard to merge in {out / 'shards'}")
    for folder in (state, *shards):
        files.claim(folder)
    date = datetime.now(timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ")
    night = gather(shards)
    findings = classify(night, files.read_findings(state), date)

    report = out / "report"
    shutil.rmtree(report, ignore_errors=True)
    files.write_findings(report, findings, night.runs)
    coverage: Json = {}
    try:
        coverage = corpora.merge(state / "corpus", night.arrivals, report / "coverage")
    except SetupError as error:
        night.problems.append(str(error))
    line = {
        "date": date,
        **{name: sum(finding["state"] == name for finding in findings) for name in ("new", "known", "fixed")},
        "compared": sum(run["compared"] for run in night.runs),
        "corpus": len(files.inputs_in(state / "corpus")),
        "coverage": coverage,
    }
    history = _history(state, line)
    files.write(report / "nights.jsonl", history)
    write_patch([finding for finding in findings if finding["state"] == "new"], report / "fixtures.patch")
    programs.output_of(LOCKSTEP, "report", report, "--title", f"Night of {date[:10]}", "--out", report)
    if night.problems:
        _append_problems(report / "summary.md", night.problems)

    # Only a finding that has been reported counts as old.
    files.write_findings(state, to_carry(findings))
    files.write(state / "nights.jsonl", history)
    shutil.rmtree(out / "merged-shards", ignore_errors=True)
    (out / "shards").rename(out / "merged-shards")
    return findings, night.problems
