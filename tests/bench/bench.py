#!/usr/bin/env python3
"""Runs Lockstep's engines beside their peers, and prints the ratios. See docs/performance.md."""

import argparse
import statistics
import sys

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
    unit, scale = ("s", 1) if seconds >= 1 else ("ms", 1e3) if seconds >= 1e-3 else ("µs", 1e6)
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
        f"ours {ours.difference}" if ours.difference else peer.difference or "agrees",
    )


def against(what: str, value: float, target: float) -> str:
    return f"{what} {ratio(value)}" + (
        f" ({'meets' if value >= target else 'MISSES'} {ratio(target)})" if target else ""
    )


def summary(row: Row, races: list[tuple[Result, list[Result]]], total: int) -> str:
    """`races` holds our result and the peers' for each work that can be compared."""
    if not races:
        return "nothing to compare"
    pairs = [(ours, min(peers, key=lambda peer: peer.seconds)) for ours, peers in races]
    speeds = [peer.seconds / ours.seconds for ours, peer in pairs]
    memory = statistics.geometric_mean(peer.kilobytes / ours.kilobytes for ours, peer in pairs)
    parts = [
        against("speed", statistics.geometric_mean(speeds), row.speed),
        against("memory", memory, row.memory),
    ]
    for name, floor in row.floors.items():
        each = [
            peer.seconds / ours.seconds
            for ours, peers in races
            for peer in peers
            if peer.contender.name == name
        ]
        parts += [against(f"worst beside {name}", min(each), floor)] if each else []
    if total > 1:
        parts.append(f"means of {len(pairs)} of {total} works")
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
        races = []
        for work in row_works:
            ours, *peers = measuring.run(work, measure)
            for peer in peers:
                print_pair(f"{name}: {work.name}", ours, peer)
            is_wrong |= any(result.is_wrong for result in [ours, *peers])
            finishers = [peer for peer in peers if not peer.failure and not peer.is_wrong]
            if finishers and not ours.is_wrong:
                races.append((ours, finishers))
        summaries[name] = summary(ROWS[name], races, len(row_works))

    print("\nThe fastest peer's figure over ours; more is better:")
    for name in names:
        print(f"  {name:10} {summaries[name]}")
    for lack in sorted(MISSING_PEERS):
        print(f"Left out a peer that {lack}")
    return 1 if is_wrong else 0 if works else 2


if __name__ == "__main__":
    sys.exit(main())
