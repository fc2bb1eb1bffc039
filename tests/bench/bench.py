#!/usr/bin/env python3
"""Runs Lockstep's engines beside their peers, and prints the ratios. See docs/performance.md."""

import argparse
import statistics
import sys
from dataclasses import dataclass

import measuring
import programs
from measuring import Result
from rows import MISSING_PEERS, ROWS, Row

COLUMNS = {
    "Work": 44,
    "Peer": 13,
    "Ours": 9,
    "Peer's": 9,
    "Speed": 7,
    "Our MB": 6,
    "Peer's MB": 9,
    "Output": 6,
}


def print_cells(*cells: str) -> None:
    print("| " + " | ".join(map(str.ljust, cells, COLUMNS.values())) + " |", flush=True)


def duration(seconds: float) -> str:
    units = [("s", 1), ("ms", 1e3), ("µs", 1e6)]
    unit, scale = next((each for each in units if seconds * each[1] >= 1), ("ns", 1e9))
    return f"{seconds * scale:.3g} {unit}"


def ratio(value: float) -> str:
    return f"{value:.0f}×" if value >= 100 else f"{value:.1f}×" if value >= 10 else f"{value:.2f}×"


def print_pair(name: str, ours: Result, peer: Result) -> None:
    if ours.failure or peer.failure:
        who = ours if ours.failure else peer
        print_cells(name, peer.contender.name, *[""] * 5, f"{who.contender.name} failed, {who.failure}")
        return
    print_cells(
        name,
        peer.contender.name,
        duration(ours.seconds),
        duration(peer.seconds),
        ratio(peer.seconds / ours.seconds),
        f"{ours.kilobytes / 1024:.1f}",
        f"{peer.kilobytes / 1024:.1f}",
        f"ours {ours.difference}" if ours.difference else peer.difference or peer.remark,
    )


def against(what: str, value: float, target: float) -> str:
    return f"{what} {ratio(value)}" + (
        f" ({'meets' if value >= target else 'MISSES'} {ratio(target)})" if target else ""
    )


@dataclass(frozen=True)
class Race:
    """One peer on one work."""

    ours: Result
    peer: Result
    our_start: Result  # our command, where `ours` is a timer that stands for it

    @property
    def speed(self) -> float:
        return self.peer.seconds / self.ours.seconds


def races_of(results: list[Result]) -> list[Race]:
    first, *others = results
    warm = next((each for each in others if each.contender.is_our_timer), first)
    return [
        Race(warm if peer.contender.is_timer else first, peer, first) for peer in others if peer is not warm
    ]


def summary(row: Row, works: list[list[Race]], total: int) -> str:
    """`works` holds the races of each work that can be compared."""
    if not works:
        return "nothing to compare"
    closest = [min(races, key=lambda race: race.speed) for races in works]
    speed = statistics.geometric_mean(race.speed for race in closest)
    memory = statistics.geometric_mean(race.peer.kilobytes / race.ours.kilobytes for race in closest)
    parts = [against("speed", speed, row.speed), against("memory", memory, row.memory)]
    if any(race.ours is not race.our_start for races in works for race in races):
        cold = (min(race.peer.seconds / race.our_start.seconds for race in races) for races in works)
        parts.append(against("with ours always a new process", statistics.geometric_mean(cold), 0))
    for name, floor in row.floors.items():
        each = [race.speed for races in works for race in races if race.peer.contender.name == name]
        parts += [against(f"worst beside {name}", min(each), floor)] if each else []
    if total > 1:
        parts.append(f"means of {len(works)} of {total} works")
    return ", ".join(parts)


def main() -> int:
    listing = "\n".join(f"  {name:10} {row.description}" for name, row in ROWS.items())
    parser = argparse.ArgumentParser(
        description=__doc__, epilog=f"rows:\n{listing}", formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("rows", nargs="*", metavar="ROW", help="all by default")
    names = parser.parse_args().rows or list(ROWS)
    if unknown := [name for name in names if name not in ROWS]:
        parser.error(f"no row is named {unknown[0]}; there are:\n{listing}")

    # Everything is built first, so that no compiler runs between the measurements.
    measure = programs.built("bench-measure")
    works = {}
    summaries = {}
    for name in names:
        try:
            works[name] = list(ROWS[name].works())
        except programs.Skipped as reason:
            summaries[name] = f"skipped, {reason}"

    print_cells(*COLUMNS)
    print_cells(*("-" * width for width in COLUMNS.values()))
    is_wrong = False
    for name, row_works in works.items():
        compared = []
        for work in row_works:
            results = measuring.run(work, measure)
            is_wrong |= any(result.is_wrong for result in results)
            finished = []
            for race in races_of(results):
                print_pair(f"{name}: {work.name}", race.ours, race.peer)
                if not (race.peer.failure or race.peer.is_wrong or race.ours.is_wrong or results[0].is_wrong):
                    finished.append(race)
            compared += [finished] if finished else []
        summaries[name] = summary(ROWS[name], compared, len(row_works))

    print("\nThe fastest peer's figure over ours; more is better:")
    for name in names:
        print(f"  {name:10} {summaries[name]}")
    for lack in sorted(MISSING_PEERS):
        print(f"Left out a peer that {lack}")
    return 1 if is_wrong else 0 if works else 2


if __name__ == "__main__":
    sys.exit(main())
