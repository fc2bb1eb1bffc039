"""The row that generates JSON from a grammar, beside Grammarinator. See docs/any-language.md."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator
from pathlib import Path

import programs
from measuring import Contender, Work

GRAMMARINATOR = "26.1"
BYTES = "200000"

# Our size, and Grammarinator's depth and chance that a list goes on, which give inputs of like lengths.
SHAPES = {"short": ("6", "12", "0.5"), "long": ("200", "12", "0.9")}


def grammarinator() -> Path:
    home = programs.PEERS / f"grammarinator-{GRAMMARINATOR}"
    if not home.exists():
        package = f"grammarinator=={GRAMMARINATOR}"
        programs.prepare(sys.executable, "-m", "pip", "install", "--target", home, package)
    grammar = programs.HERE / "grammars/Json.g4"
    programs.prepare(sys.executable, "-m", "grammarinator.process", grammar, "-o", home, PYTHONPATH=str(home))
    return home


def are_all_json(output: bytes) -> list[object]:
    """The two make different inputs, so all that can be compared is that each is valid."""
    return [len([json.loads(json.loads(line)) for line in output.splitlines()]) > 0]


def works() -> Iterator[Work]:
    ours: list[str | Path] = [programs.built("time-grammar"), programs.HERE / "grammars/json.abnf"]
    theirs: list[str | Path] = [
        sys.executable,
        programs.HERE / "timers/time_grammarinator.py",
        grammarinator(),
    ]
    for name, (size, depth, more) in SHAPES.items():
        contenders = [
            Contender("lockstep", [*ours, "generate", size, BYTES], is_timer=True),
            Contender("grammarinator", [*theirs, depth, more, BYTES], is_timer=True),
        ]
        yield Work(f"200 kB of {name} inputs", contenders, are_all_json)
