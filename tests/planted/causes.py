#!/usr/bin/env python3
"""With many faults on at once, does Lockstep show each once, and can an accepted one hide another?

See README.md in this folder. cause_faults/ has the faults, and says how to add one.
"""

from __future__ import annotations

import argparse
import gzip
import json
import random
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from planting import ROOT, build, check_syntax
from scoring import Finding, describe, mixed, score
from truth import Case, Truth, case_of, edits

WORK = ROOT / "build" / "planted" / "causes"
REFERENCES = {"expr": "runner", "jsonnet": "go-jsonnet", "yaml": "go-jsonnet"}
MODES = ["diff", "hunt", "leave-one-out"]
# Leaving one out takes several runs for each fault, so each gets only this many inputs that show it.
ACCEPTED_PER_FAULT = 20
FRESH_PER_FAULT = 40


@dataclass
class Run:
    out: Path
    status: int
    results: dict
    calls: int

    def fails(self) -> bool:
        return self.status == 1 and any(each["state"] == "new" for each in self.results["findings"])

    def inputs(self) -> list[dict] | None:
        """The lines of findings-inputs.jsonl, which a release with format 1 does not write."""
        path = self.out / "findings-inputs.jsonl"
        return [json.loads(line) for line in path.read_bytes().splitlines()] if path.exists() else None


class Bench:
    """Runs the Lockstep under test on one language's faulty engine. Its folders are kept, to look into."""

    def __init__(self, truth: Truth, options: argparse.Namespace) -> None:
        self.truth, self.options = truth, options
        self.language = str(options.as_language or truth.language)
        self.work = options.out / truth.language
        shutil.rmtree(self.work, ignore_errors=True)
        self.work.mkdir(parents=True)
        self.name = self.generate(1, 1)[0]["lang"]

    def lockstep(self, *arguments: object, folder: Path, environment: dict[str, str] | None = None):
        command = [str(word) for word in (self.options.lockstep, *arguments)]
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True)
        if done.returncode not in (0, 1):
            sys.exit(
                f"{shlex.join(command)}: status {done.returncode}\n{done.stderr.decode(errors='replace')}"
            )
        return done

    def generate(self, count: int, seed: int) -> list[dict]:
        done = self.lockstep("gen", self.language, "-n", count, "--seed", seed, folder=self.work)
        return [json.loads(line) for line in done.stdout.splitlines()]

    def generated(self, count: int, seed: int) -> list[Case]:
        return list(dict.fromkeys(map(case_of, self.generate(count, seed))))

    def corpus(self) -> list[Case]:
        language = self.truth.language
        with gzip.open(ROOT / "corpora" / language / "recorded" / f"{REFERENCES[language]}.jsonl.gz") as file:
            lines = file.readlines()[1:]
        lines = random.Random(self.options.seed).sample(lines, min(self.options.recorded, len(lines)))
        recorded = [case_of(json.loads(line)) for line in lines]
        return list(dict.fromkeys(self.generated(self.options.generated, self.options.seed) + recorded))

    def compare(self, folder: Path, name: str, on: Iterable[str], command: str, *arguments: object) -> Run:
        """The faults are chosen by the environment, so the side keeps its identity in known.json."""
        folder.mkdir(exist_ok=True)
        calls = folder / "calls"
        calls.write_bytes(bytes(8))
        environment = self.truth.environment(on)
        environment |= {"LOCKSTEP_PLANTED_CALLS": str(calls), "LOCKSTEP_CORPORA": str(folder / "corpora")}
        serve = shlex.join([str(self.truth.faulty), "serve"])
        against = "c"
        if self.options.as_language:
            environment["LOCKSTEP_PLANTED_ALIAS"] = self.name
            against = f"exec:env -u LOCKSTEP_PLANTED -u LOCKSTEP_PLANTED_CALLS {serve}"
        arguments += ("--impl", f"exec:{serve}", "--against", against, "--compare", "value", "--jobs", 1)
        out = folder / name
        done = self.lockstep(
            command, self.language, *arguments, "--out", out, folder=folder, environment=environment
        )
        results = json.loads((out / "findings.json").read_bytes())
        return Run(out, done.returncode, results, int.from_bytes(calls.read_bytes(), sys.byteorder))

    def diff(self, folder: Path, name: str, on: Iterable[str], cases: list[Case], *arguments: str) -> Run:
        folder.mkdir(exist_ok=True)
        corpus = folder / f"{name}.jsonl"
        # No fault touches this case. An adapter that only ever crashes would count as a broken set-up.
        cases = list(dict.fromkeys([case_of({"input": "1"}), *cases]))
        corpus.write_text(
            "".join(json.dumps({"lang": self.name, **json.loads(case)}) + "\n" for case in cases)
        )
        return self.compare(folder, name, on, "diff", "--corpus", corpus, *arguments)

    def findings(self, run: Run, differing: list[Case]) -> list[Finding]:
        listed = run.results["findings"]
        findings = {each["id"]: Finding(each["id"], each.get("title", ""), case_of(each)) for each in listed}
        if (inputs := run.inputs()) is not None:
            for line in inputs:
                for name in line["findings"]:
                    findings[name].members.append(case_of(line))
            return list(findings.values())
        # Format 1 names a diff's members by digest, which a run without reduction turns back into cases.
        # Of a hunt it keeps only text forms, and those without sections are bare inputs.
        alone = (
            self.diff(self.work, "digests", self.truth.all, differing, "--no-reduce") if differing else None
        )
        by_digest = {each["covers"][0]: case_of(each) for each in alone.results["findings"]} if alone else {}
        for each in listed:
            forms = [
                form for form in [each.get("original"), *each.get("variants", [])] if isinstance(form, str)
            ]
            members = [by_digest[digest] for digest in each.get("covers", []) if digest in by_digest]
            bare = [case_of({"input": form}) for form in forms if "%%lockstep" not in form]
            findings[each["id"]].members = members or bare
        return list(findings.values())

    def groups(self) -> dict[str, set[str]]:
        """The early and the late faults, each under the label of its row."""
        groups: dict[str, set[str]] = {}
        for name, fault in self.truth.faults.items():
            groups.setdefault(self.truth.language + (", late" if fault.late else ""), set()).add(name)
        return groups

    def grouping(self, mode: str, report: Report) -> None:
        differing = []
        if mode == "diff":
            cases = self.corpus()
            differing = self.truth.changed([], self.truth.all, cases)
            run = self.diff(self.work, mode, self.truth.all, cases)
        else:
            limits = ["--seconds", self.options.seconds, "--seed", self.options.seed]
            run = self.compare(self.work, mode, self.truth.all, "hunt", *limits)
        findings = self.findings(run, differing)
        members = {case for finding in findings for case in finding.members}
        listed = [case_of(line) for line in run.inputs() or []]
        truth = self.truth.of([*differing, *listed, *sorted(members), *(each.minimal for each in findings)])
        result = score(findings, truth, self.truth.faults)
        # What differed, by our own count where there is one, and is in no finding.
        left = len(set(differing) - members) if differing else run.results.get("unreduced", 0)
        left = max(left, len(set(listed) - members))
        for label, causes in self.groups().items():
            counts = [len(result.shown[cause]) for cause in causes & result.shown.keys()]
            report.row(
                "grouping",
                label,
                mode,
                f"{len(causes & result.triggered.keys())} of {len(causes)}",
                len(causes.intersection(result.hidden)),
                f"{sum(counts) / len(counts):.2f}" if counts else "",
                mixed(result, truth, causes),
                *[len(findings), run.results["compared"], run.results["differing"], left, run.calls],
            )
        untriggered = [f"not triggered: {name}" for name in sorted(self.truth.all - result.triggered.keys())]
        report.details(f"{self.truth.language} {mode} ({run.out})", untriggered + describe(result, truth))

    def showing(self, cases: list[Case], most: int) -> dict[str, list[Case]]:
        """For each fault, differing cases whose answer changes when it joins all the others."""
        differing = self.truth.changed([], self.truth.all, cases)
        random.Random(self.options.seed).shuffle(differing)
        everything = self.truth.all
        return {
            name: self.truth.changed(everything - {name}, everything, differing)[:most] for name in everything
        }

    def leave_out(
        self, name: str, accepted: list[Case], fresh: list[Case], notes: list[str]
    ) -> tuple[bool, int]:
        """With the other faults accepted: does the accepted corpus fail, and how many fresh inputs do?"""
        folder, others = self.work / f"without-{name}", self.truth.all - {name}
        first = self.diff(folder, "accepted", others, accepted)
        environment = self.truth.environment(others) | {"LOCKSTEP_CORPORA": str(folder / "corpora")}
        self.lockstep("add", first.out, "--known", "Planted", folder=folder, environment=environment)
        # A run that is red anyway would prove nothing.
        is_green = self.diff(folder, "unchanged", others, accepted).status == 0
        fails = is_green and self.diff(folder, "broken", self.truth.all, accepted).fails()
        if not fails:
            notes += [
                f"{name}: " + ("the accepted corpus passes" if is_green else "accepting left the run red")
            ]
        if not fresh:
            return fails, 0
        run = self.diff(folder, "fresh", self.truth.all, fresh)
        if run.results["known"]:
            notes += [f"{name}: {run.results['known']} of {len(fresh)} fresh inputs count as known"]
            known = [line for line in run.inputs() or [] if line["state"] == "known"]
            notes += sorted((f"    {case_of(line)[:200]}  as {line['findings']}" for line in known), key=len)[
                :5
            ]
        return fails, run.results["differing"]

    def leave_one_out(self, report: Report) -> None:
        cases = self.corpus()
        showing = self.showing(cases, ACCEPTED_PER_FAULT)
        accepted = sorted({case for some in showing.values() for case in some})
        seen = set(cases)
        others = self.generated(3 * self.options.generated, self.options.seed + 1)
        fresh = self.showing([case for case in others if case not in seen], FRESH_PER_FAULT)
        notes: list[str] = []
        for label, causes in self.groups().items():
            names = sorted(
                name for name in causes if showing[name] and name in (self.options.fault or causes)
            )
            outcomes = [self.leave_out(name, accepted, fresh[name], notes) for name in names]
            failed, tried = sum(count for _, count in outcomes), sum(len(fresh[name]) for name in names)
            shares = [
                (count / len(fresh[name]), name) for name, (_, count) in zip(names, outcomes) if fresh[name]
            ]
            report.row(
                "leave-one-out",
                label,
                f"{sum(fails for fails, _ in outcomes)} of {len(names)}",
                f"{failed} of {tried} ({failed / tried:.1%})" if tried else "",
                "{:.0%} ({})".format(*min(shares)) if shares else "",
            )
        report.details(f"{self.truth.language} leave-one-out ({self.work}/without-*)", notes)


class Report:
    HEADINGS = {
        "grouping": "Faults|Run|Triggered|Hidden|Findings per cause|Mixed|Findings|Compared|Differing"
        "|In no finding|Oracle calls",
        "leave-one-out": "Faults|Fail the accepted corpus|Fresh inputs that fail|Lowest share",
    }

    def __init__(self, is_verbose: bool) -> None:
        self.is_verbose = is_verbose
        self.tables: dict[str, list[Iterable[object]]] = {}

    def row(self, table: str, *cells: object) -> None:
        self.tables.setdefault(table, []).append(cells)

    def details(self, title: str, lines: list[str]) -> None:
        print(f"== {title}", *(lines if self.is_verbose else []), sep="\n", file=sys.stderr, flush=True)

    def print_tables(self) -> None:
        for table, rows in self.tables.items():
            heading = self.HEADINGS[table].split("|")
            print()
            for cells in [heading, ["---"] * len(heading), *rows]:
                print("| " + " | ".join(map(str, cells)) + " |")


def parse_options() -> argparse.Namespace:
    def path(text: str) -> Path:
        return Path(text).resolve()

    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--language", choices=list(REFERENCES), action="append", help="may be repeated (all)")
    add("--mode", choices=MODES, action="append", help="may be repeated (all)")
    add("--fault", action="append", help="leave out only this one; may be repeated (each)")
    add("--verbose", "-v", action="store_true", help="list each hidden, split or mixed case with its inputs")
    add("--generated", type=int, default=3000, metavar="N", help="generated inputs in the corpus (3000)")
    add("--recorded", type=int, default=5000, metavar="N", help="the most recorded inputs in it (5000)")
    add("--seconds", type=int, default=5, help="the length of each hunt (5)")
    add("--seed", type=int, default=1)
    add("--as-language", type=path, metavar="PATH", help="a grammar to pass in place of the language's name")
    add("--lockstep", type=path, default=ROOT / "build/bin/lockstep", help="the build to measure (this one)")
    add("--faulty", type=path, help="a faulty build made earlier, in place of bringing it up to date")
    add("--out", type=path, default=WORK / "runs", help="where each language's runs are kept")
    add("--check", action="store_true", help="only check that the faults still fit the sources")
    options = parser.parse_args()
    if options.as_language and len(options.language or []) != 1:
        parser.error("--as-language needs one --language, whose faults it gets")
    for name in set(options.fault or []) - {edit.name for edit in edits()}:
        parser.error(f"there is no fault '{name}'")
    return options


def main() -> None:
    options = parse_options()
    if options.check:
        check_syntax(edits())
        return
    faulty = options.faulty or build(edits(), WORK)
    report = Report(options.verbose)
    for language in options.language or REFERENCES:
        bench = Bench(Truth(faulty, language), options)
        bench.truth.check_witnesses()
        for mode in options.mode or MODES:
            if mode == "leave-one-out":
                bench.leave_one_out(report)
            else:
                bench.grouping(mode, report)
    report.print_tables()


if __name__ == "__main__":
    main()
