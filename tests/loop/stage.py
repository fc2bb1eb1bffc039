"""A user's folder with an implementation in it, for the tests of the tutorial, consumers and action."""

import gzip
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAMS = Path(sys.argv.pop(1))
CASES = 60

# Each rewrites the program before the real engine sees it.
FAULTS = {"floor": "s/std[.]floor(/std.ceil(/g", "upper": "s/std[.]asciiUpper(/std.asciiLower(/g"}
WITNESSES = {"std.floor(1.5)": "1", "std.asciiUpper('a')": '\\"A\\"'}


class Stage(unittest.TestCase):
    """The Jsonnet recording is cut to a sample, since a plain command takes a minute for all of it."""

    def setUp(self):
        top = tempfile.TemporaryDirectory(prefix="a stage ")
        self.addCleanup(top.cleanup)
        self.top = Path(top.name)
        self.folder = self.top / "project"
        self.folder.mkdir()
        self.environment = {
            name: value for name, value in os.environ.items() if not name.startswith("LOCKSTEP_")
        }
        self.environment["LOCKSTEP_DATA"] = str(self.top / "data")
        self.environment["PATH"] = os.pathsep.join([str(self.top / "bin"), str(PROGRAMS), os.environ["PATH"]])
        self.ship_sample()
        self.build()

    def ship_sample(self):
        name = "corpora/jsonnet/recorded/go-jsonnet.jsonl.gz"
        lines = gzip.decompress((ROOT / name).read_bytes()).split(b"\n")[1:-1]
        lines = [line for line in lines if b'"crash"' not in line and len(line) < 1000]
        lines = lines[:: len(lines) // CASES]
        for program, printed in WITNESSES.items():
            lines.append(f'{{"input":"{program}","answer":{{"status":"ok","text":"{printed}\\n"}}}}'.encode())
        self.write(self.top / "data" / name, "").write_bytes(gzip.compress(b"\n".join(lines)))

    def write(self, path, text, mode=0o644):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        path.chmod(mode)
        return path

    def build(self, *faults):
        """Makes `my-jsonnet`, in the project and on PATH."""
        edits = ";".join(FAULTS[fault] for fault in faults)
        script = f"""#!/bin/sh
            if [ -n '{edits}' ] && program=$(cat "$1") && edited=$(printf %s "$program" | sed '{edits}'); then
                [ "$program" = "$edited" ] || exec lockstep-jsonnet -J "$(dirname "$1")" -e -- "$edited"
                [ "$1" != - ] || exec lockstep-jsonnet -e -- "$program"
            fi
            exec lockstep-jsonnet "$1"
        """
        for folder in self.folder, self.top / "bin":
            self.write(folder / "my-jsonnet", script, 0o755)

    def shell(self, script, statuses=(0,), **environment):
        done = subprocess.run(
            ["bash", "-eo", "pipefail", "-c", script],
            cwd=self.folder,
            env=self.environment | environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        printed = done.stdout.decode(errors="replace")
        self.assertIn(done.returncode, statuses, f"{script}\n{printed[-3000:]}")
        return printed


def main():
    outcome = unittest.main(exit=False).result
    sys.exit(1 if not outcome.wasSuccessful() else 77 if outcome.skipped else 0)
