"""Builds our programs, and finds or installs the peers and the public data."""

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

GO_JSONNET = "v0.21.0"
JRSONNET = "0.5.0-pre98"


class Skipped(Exception):
    """Something that a row needs is not on this machine."""


def prepare(*command: str | Path, **environment: str) -> None:
    if not shutil.which(command[0]):
        raise Skipped(f"needs {command[0]}")
    ended = subprocess.run(command, cwd=ROOT, env=os.environ | environment, stdout=sys.stderr, check=False)
    if ended.returncode:
        sys.exit(f"bench: failed: {' '.join(map(str, command))}")


def built(target: str) -> Path:
    prepare("cmake", "--build", BUILD, "--parallel", os.environ.get("JOBS", "1"), "--target", target)
    return ROOT / "build/bin" / target if target.startswith("lockstep") else BUILD / "tests/bench" / target


def go_command(name: str) -> Path:
    path = PEERS / f"go-jsonnet-{GO_JSONNET}" / name
    if not path.exists():
        prepare(
            "go", "install", f"github.com/google/go-jsonnet/cmd/{name}@{GO_JSONNET}", GOBIN=str(path.parent)
        )
    return path


def go_timer(name: str) -> Path:
    prepare("go", "build", "-o", SCRATCH / name, HERE / f"timers/{name}.go")
    return SCRATCH / name


def jrsonnet() -> Path:
    """At its fastest: with its optional allocator, and optimised across crates."""
    home = PEERS / f"jrsonnet-{JRSONNET}"
    if not (home / "bin/jrsonnet").exists():
        options = ["--locked", "--no-track", "--features", "mimalloc", "--root", str(home)]
        profile = {"CARGO_PROFILE_RELEASE_LTO": "fat", "CARGO_PROFILE_RELEASE_CODEGEN_UNITS": "1"}
        prepare("cargo", "install", *options, f"jrsonnet@{JRSONNET}", **profile)
    return home / "bin/jrsonnet"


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
