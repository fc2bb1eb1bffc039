"""Builds `lockstep` from an edited copy of the sources, so that no fault is ever in the real ones."""

from __future__ import annotations

import os
import re
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
COPIED = ["impl", "oracle/cli"]
INCLUDE = '#include "planted.h"\n#line 1\n'


@dataclass(frozen=True)
class Edit:
    """Replaces `right` with `wrong`. Without `right`, `wrong` becomes the function's first statement."""

    name: str
    where: str  # a source file, or a folder in which to look for the function
    function: str  # empty for the whole file
    right: str
    wrong: str


# Most inputs would pass the faults by, since those lie in the full readers.
WITHOUT_QUICK_READERS = (
    Edit("no quick YAML", "impl/yaml/direct.c", "yaml_read_directly", "", "if (job) return false;"),
    Edit("no quick JSON", "impl/fromjson/plain.c", "fromjson_read_plain", "", "if (reader) return false;"),
)


@cache
def sources_in(where: str) -> dict[str, str]:
    path = ROOT / where
    files = sorted(path.rglob("*.c")) if path.is_dir() else [path]
    return {str(file.relative_to(ROOT)): file.read_text() for file in files}


def locate(edit: Edit) -> tuple[str, int, int]:
    """The file, and the range in it that the edit replaces."""
    body = rf"^\w[^\n(]*\b{edit.function}\([^{{;]*\{{\n(.*?)^\}}" if edit.function else r"\A(.*)"
    places = []
    for file, text in sources_in(edit.where).items():
        for found in re.finditer(body, text, re.M | re.S) if edit.function in text else []:
            wanted = re.escape(edit.right) or r"\A"
            start = found.start(1)
            places += [(file, start + at.start(), start + at.end()) for at in re.finditer(wanted, found[1])]
    if len(places) != 1:
        anchor = " in ".join(f"`{part}`" for part in (edit.right, edit.function, edit.where) if part)
        sys.exit(f"tests/planted: {edit.name} needs exactly one {anchor}, and there are {len(places)}")
    return places[0]


def planted_sources(edits: Iterable[Edit]) -> dict[str, str]:
    """The new text of each file that has an edit. Anchors are found in the real sources."""
    by_file: dict[str, list[tuple[int, int, Edit]]] = {}
    for edit in (*edits, *WITHOUT_QUICK_READERS):
        file, start, end = locate(edit)
        by_file.setdefault(file, []).append((start, end, edit))
    sources = {}
    for file, places in by_file.items():
        text, pieces, done = (ROOT / file).read_text(), [INCLUDE], 0
        for start, end, edit in sorted(places, key=lambda place: place[:2]):
            if start < done:
                sys.exit(f"tests/planted: {edit.name} overlaps another edit of {file}")
            pieces += [text[done:start], edit.wrong]
            done = end
        sources[file] = "".join(pieces) + text[done:]
    return sources


def check_syntax(edits: Iterable[Edit]) -> None:
    """Has the compiler read each edited engine file, which shows a name that has changed."""
    includes = [HERE, ROOT / "impl", *ROOT.glob("impl/*/include")]
    command = ["cc", "-std=c11", "-D_GNU_SOURCE", "-fsyntax-only", "-Werror=implicit-function-declaration"]
    for file, text in planted_sources(edits).items():
        options = [f"-I{folder}" for folder in [*includes, (ROOT / file).parent]] + ["-xc", "-"]
        if file.startswith("impl/") and subprocess.run(command + options, input=text.encode()).returncode:
            sys.exit(f"tests/planted: the faults in {file} no longer compile")


def mirror(folder: Path, copy: Path, edited: dict[str, str]) -> None:
    """Links what is not in COPIED, and writes only files that changed, which keeps a second build short."""
    for stale in [entry for entry in copy.glob("*") if entry.is_symlink() or entry.is_file()]:
        if not (folder / stale.name).exists():
            stale.unlink()
    copy.mkdir(parents=True, exist_ok=True)
    for entry in folder.iterdir():
        name, target = str(entry.relative_to(ROOT)), copy / entry.name
        if not any(f"{name}/".startswith(f"{part}/") or part.startswith(f"{name}/") for part in COPIED):
            if name != "build" and not target.is_symlink():
                target.symlink_to(entry)
        elif entry.is_dir():
            mirror(entry, target, edited)
        else:
            content = edited[name].encode() if name in edited else entry.read_bytes()
            if not target.exists() or target.read_bytes() != content:
                target.write_bytes(content)


def build(edits: Iterable[Edit], work: Path) -> Path:
    mirror(ROOT, work / "source", planted_sources(edits))
    options = ["-DLOCKSTEP_TESTS=OFF", "-DLOCKSTEP_HUNTERS=OFF", "-DCMAKE_BUILD_TYPE=None"]
    options += [f"-DCMAKE_C_FLAGS=-O1 -DNDEBUG '-I{HERE}'"]
    for command in (
        ["-S", work / "source", "-B", work / "build", *options],
        ["--build", work / "build", "--target", "lockstep", "--parallel", os.environ.get("JOBS", "2")],
    ):
        done = subprocess.run(["cmake", *map(str, command)], capture_output=True, text=True)
        if done.returncode:
            sys.exit(f"The faulty build failed:\n{done.stdout[-2000:]}{done.stderr[-4000:]}")
    return work / "build" / "bin" / "lockstep"
