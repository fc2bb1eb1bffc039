"""Builds our programs, and finds or installs the peers and the public data."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HERE = ROOT / "tests/bench"
BUILD = ROOT / "build/release"
SCRATCH = ROOT / "build/bench"
ORACLES = Path(os.environ.get("LOCKSTEP_ORACLES") or ROOT / "build/oracles").resolve()
PEERS = ORACLES / "bench"
JOBS = os.environ.get("JOBS", "1")

RELEASE = "d9573fa"
GO_JSONNET = "v0.21.0"
JRSONNET = "0.5.0-pre98"
RSJSONNET = "0.5.1"
RAPIDYAML = "0.15.2"


class Skipped(Exception):
    """Something that a row needs is not on this machine."""


def prepare(*command: str | Path, **environment: str) -> None:
    if not shutil.which(command[0]):
        raise Skipped(f"needs {command[0]}")
    ended = subprocess.run(command, cwd=ROOT, env=os.environ | environment, stdout=sys.stderr, check=False)
    if ended.returncode:
        sys.exit(f"bench: failed: {' '.join(map(str, command))}")


def built(target: str, path: Path | None = None) -> Path:
    prepare("cmake", "--build", BUILD, "--parallel", JOBS, "--target", target)
    return path or (ROOT / "build/bin" if target.startswith("lockstep") else BUILD / "tests/bench") / target


def go_command(name: str) -> Path:
    path = PEERS / f"go-jsonnet-{GO_JSONNET}" / name
    if not path.exists():
        prepare(
            "go", "install", f"github.com/google/go-jsonnet/cmd/{name}@{GO_JSONNET}", GOBIN=str(path.parent)
        )
    return path


def simdjson_timer() -> Path:
    """Built here, so that the project's own build needs no C++ compiler."""
    source, program = HERE / "timers/simdjson.cc", SCRATCH / "time-simdjson"
    timer = built("lockstep_timer", BUILD / "tests/bench/liblockstep_timer.a")
    if not program.exists() or program.stat().st_mtime < max(source.stat().st_mtime, timer.stat().st_mtime):
        SCRATCH.mkdir(parents=True, exist_ok=True)
        libraries = [str(timer), str(BUILD / "impl/base/liblockstep_base.a"), "-lsimdjson"]
        prepare("c++", "-O3", "-DNDEBUG", "-DSIMDJSON_THREADS_ENABLED=1", "-o", program, source, *libraries)
    return program


def jinja_timer() -> Path:
    manifest = HERE / "timers/jinja/Cargo.toml"
    options = ["--quiet", "--release", "--locked", "--manifest-path", str(manifest)]
    prepare("cargo", "build", *options, CARGO_TARGET_DIR=str(PEERS / "jinja"))
    return PEERS / "jinja/release/time-jinja"


def rapidyaml() -> Path:
    home = PEERS / f"rapidyaml-{RAPIDYAML}"
    if not home.exists():
        prepare(sys.executable, "-m", "pip", "install", "--target", home, f"rapidyaml=={RAPIDYAML}")
    return home


def rust_command(name: str, version: str, *features: str) -> Path:
    """At its fastest: optimised across crates."""
    home = PEERS / f"{name}-{version}"
    if not (home / "bin" / name).exists():
        options = ["--locked", "--no-track", "--features", ",".join(features), "--root", str(home)]
        profile = {"CARGO_PROFILE_RELEASE_LTO": "fat", "CARGO_PROFILE_RELEASE_CODEGEN_UNITS": "1"}
        prepare("cargo", "install", *options, f"{name}@{version}", **profile)
    return home / "bin" / name


def fuzz_target(name: str) -> Path:
    folder = ROOT / "build/sanitize"
    if not folder.exists():
        prepare("make", "configure-sanitize")
    prepare("cmake", "--build", folder, "--parallel", JOBS, "--target", f"fuzz-{name}")
    return folder / f"fuzz/fuzz-{name}"


def released_fuzz_target(name: str) -> Path:
    """Built from the repository's history."""
    home = SCRATCH / "released"
    if not (home / "build").exists():
        home.mkdir(parents=True, exist_ok=True)
        archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, capture_output=True, check=False)
        if archive.returncode:
            raise Skipped(f"needs the commit {RELEASE}")
        subprocess.run(["tar", "-x", "-C", home], input=archive.stdout, check=True)
        options = ["-DCMAKE_C_COMPILER=clang", "-DLOCKSTEP_SANITIZE=ON", "-DLOCKSTEP_TESTS=OFF"]
        prepare("cmake", "-S", home, "-B", home / "build", *options)
    prepare("cmake", "--build", home / "build", "--parallel", JOBS, "--target", f"fuzz-{name}")
    return home / f"build/fuzz/fuzz-{name}"


def oracle_home(name: str) -> Path:
    if not (ORACLES / name / "ready").exists():
        raise Skipped(f"needs make oracles ORACLES={name}")
    return ORACLES / name


def existing(variable: str, default: Path | None, relative: str) -> Path:
    base = os.environ.get(variable) or default
    if not base or not Path(base, relative).exists():
        raise Skipped(f"{variable} has no {relative}")
    return Path(base, relative).resolve()


def suite(relative: str) -> Path:
    return existing("LOCKSTEP_SUITES", ROOT.parent / "shared", relative)


def real(relative: str) -> Path:
    return existing("LOCKSTEP_REAL", None, relative)


def written(name: str, text: str) -> Path:
    SCRATCH.mkdir(parents=True, exist_ok=True)
    (SCRATCH / name).write_text(text, encoding="utf-8")
    return SCRATCH / name
