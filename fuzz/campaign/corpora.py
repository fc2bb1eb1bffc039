"""Merges and prunes the corpora, and measures what they cover."""

from __future__ import annotations

import json
import os
import shutil
import tempfile
from pathlib import Path

import crashes
import files
import programs
from programs import Json, SetupError, Target

MAX_SECONDS = 3600


def _run(target: Target, arguments: list[object], work: Path, profile: str) -> None:
    log = work / "log"
    command = [target.program("coverage"), *crashes.LIMITS, *arguments]
    status = programs.run_from(work, command, MAX_SECONDS, {"LLVM_PROFILE_FILE": profile})
    if programs.stopping.is_set():
        raise InterruptedError
    if status != 0:
        raise SetupError(f"cannot prune or measure the corpus of {target.name}: {programs.last_words(log)}")


def _prune(target: Target, corpus: Path, arrivals: list[Path], work: Path) -> None:
    """Keeps the smallest inputs that cover all that was covered. One that crashes is dropped."""
    kept = work / target.name
    kept.mkdir()
    seeds = programs.ROOT / "corpora" / target.language / "seeds"
    sources = [folder for folder in (corpus, seeds, *arrivals) if folder.is_dir()]
    _run(target, ["-merge=1", f"-max_len={files.MAX_INPUT_BYTES}", kept, *sources], work, "unused")
    if not files.inputs_in(kept):
        raise SetupError(f"no input of {target.name} could be run: {programs.last_words(work / 'log')}")
    files.add_to_corpus(corpus, files.inputs_in(kept))
    for path in files.inputs_in(corpus):
        if not (kept / path.name).exists():
            path.unlink()


def _measure(targets: list[Target], corpora: Path, pages: Path, work: Path) -> Json:
    for target in targets:
        _run(target, ["-runs=0", corpora / target.name], work, f"{target.name}.profraw")
    profile = work / "all.profdata"
    programs.output_of("llvm-profdata", "merge", "-sparse", "-o", profile, *work.glob("*.profraw"))
    objects = [word for target in targets for word in ("-object", target.program("coverage"))][1:]
    engines = programs.ROOT / "impl"
    common = [f"-instr-profile={profile}", *objects, engines]
    shutil.rmtree(pages, ignore_errors=True)
    programs.output_of("llvm-cov", "show", "-format=html", f"-output-dir={pages}", *common)
    coverage = {target.language: {"covered": 0, "lines": 0} for target in targets}
    for file in json.loads(programs.output_of("llvm-cov", "export", "-summary-only", *common))["data"][0][
        "files"
    ]:
        tally = coverage.get(Path(os.path.relpath(file["filename"], engines)).parts[0])
        if tally:
            tally["covered"] += file["summary"]["lines"]["covered"]
            tally["lines"] += file["summary"]["lines"]["count"]
    return coverage


def merge(corpora: Path, arrivals: dict[str, list[Path]], pages: Path) -> Json:
    """Adds each target's `arrivals` to its folder in `corpora`. Returns each engine's line coverage, and
    writes it out line by line in `pages`."""
    targets = [
        target for target in programs.targets() if target.name in arrivals or (corpora / target.name).is_dir()
    ]
    with tempfile.TemporaryDirectory() as work:
        for target in targets:
            _prune(target, corpora / target.name, arrivals.get(target.name, []), Path(work))
        return _measure(targets, corpora, pages, Path(work)) if targets else {}
