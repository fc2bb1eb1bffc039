"""Holds a run's findings to the ground truth."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field

from cause_faults import Fault
from truth import Case


@dataclass
class Finding:
    id: str
    title: str
    minimal: Case
    members: list[Case] = field(default_factory=list)


@dataclass
class Score:
    triggered: dict[str, list[Case]] = field(default_factory=dict)  # by cause
    shown: dict[str, list[Finding]] = field(default_factory=dict)  # by cause
    # Findings whose minimal input has several independent causes, or none.
    unclear: list[Finding] = field(default_factory=list)
    # Findings with members that lack their cause, and those members.
    strays: list[tuple[Finding, list[Case]]] = field(default_factory=list)

    @property
    def hidden(self) -> list[str]:
        return [cause for cause in self.triggered if cause not in self.shown]


def independent(causes: set[str], faults: dict[str, Fault]) -> set[str]:
    """An input that shows a fault inside another cannot help showing the outer one, so that is left out."""
    return causes - {faults[name].inside for name in causes}


def score(findings: list[Finding], truth: dict[Case, set[str]], faults: dict[str, Fault]) -> Score:
    """`truth` holds every differing input of the run, and each finding's minimal input and members."""
    result = Score()
    for case, causes in truth.items():
        for cause in sorted(independent(causes, faults)):
            result.triggered.setdefault(cause, []).append(case)
    for finding in findings:
        causes = independent(truth[finding.minimal], faults)
        if len(causes) != 1:
            result.unclear.append(finding)
            continue
        (cause,) = causes
        result.shown.setdefault(cause, []).append(finding)
        if strays := [case for case in finding.members if cause not in truth[case]]:
            result.strays.append((finding, strays))
    return result


def mixed(result: Score, truth: dict[Case, set[str]], causes: set[str]) -> int:
    """How many findings mix one of `causes` with another. One without any cause counts for every group."""
    groups = [[finding.minimal] for finding in result.unclear]
    groups += [[finding.minimal, *strays] for finding, strays in result.strays]
    return sum(any(truth[case] & causes or not truth[case] for case in group) for group in groups)


def describe(result: Score, truth: dict[Case, set[str]]) -> list[str]:
    """Each hidden cause, split cause and mixed finding, with its shortest inputs."""

    def inputs(cases: list[Case]) -> list[str]:
        return [
            f"    {case[:200]}  <- {', '.join(sorted(truth[case]))}" for case in sorted(cases, key=len)[:5]
        ]

    lines = []
    for cause in result.hidden:
        lines += [
            f"hidden: {cause}, in {len(result.triggered[cause])} inputs",
            *inputs(result.triggered[cause]),
        ]
    for cause, findings in result.shown.items():
        if len(findings) > 1:
            lines += [f"split: {cause}"]
            lines += [
                f"    {each.id} ({len(each.members)}) {each.minimal[:200]}  {each.title}" for each in findings
            ]
    for finding in result.unclear:
        lines += [f"mixed: the minimal input of {finding.id}  {finding.title}", *inputs([finding.minimal])]
    for finding, strays in result.strays:
        causes = Counter(cause for case in strays for cause in truth[case])
        lines += [
            f"mixed: {len(strays)} of {len(finding.members)} members of {finding.id} have only {dict(causes)}"
        ]
        lines += [f"  it is {finding.minimal[:200]}  {finding.title}", *inputs(strays)]
    return lines
