"""A user's folder, and results to report on."""

import base64
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

MARKUP = (
    "</pre></td><script>alert(1)</script><img src=x onerror=alert(1)> ]]> <!-- & \" ' ``` | $(touch made)"
)
AWKWARD = b"-a%s\\n'\0\x1b[31m\r\n\t\xff\xc3 \xe2\x80\xae\xef\xbf\xbe\xc3\xa9\n"
AWKWARD_SHOWN = "-a%s\\n'<U+0000><U+001B>[31m\\r\n\t<FF><C3> <U+202E><U+FFFE>é\n"


def member(key, value):
    return {f"{key}_base64": base64.b64encode(value).decode()} if isinstance(value, bytes) else {key: value}


def ok(text):
    return {"status": "ok", **member("text", text)}


def finding(name, source="1", answers=("1", "2"), **more):
    return {
        "id": name,
        "lang": "expr",
        "class": "value",
        "state": "new",
        "impl": "js",
        "against": "recorded:runner",
        "count": 1,
        **member("input", source),
        "answers": dict(
            zip(("impl", "against"), [a if isinstance(a, dict) else ok(a) for a in answers], strict=True)
        ),
        **more,
    }


def run(**more):
    return {
        "lang": "expr",
        "impl": "js",
        "against": "recorded:runner",
        "level": "value",
        "agreed": 10,
        **more,
    }


def vote(standing, *parties):
    """Each party is its members' names, and then its answer."""
    return {
        "standing": standing,
        "parties": [list(party[:-1]) for party in parties],
        "party_answers": [a if isinstance(a, dict) else ok(a) for *_, a in parties],
    }


def voted_results():
    """js and act share one cause, on which the runner is outvoted; act has another to itself."""
    shared = vote("outvoted", ("js", "act", "1"), ("recorded:runner", "2"))
    alone = vote("alone", ("recorded:runner", "js", "4"), ("act", {"status": "crash", "message": "boom"}))
    findings = [
        finding("expr-a", "a", title="`a` gives `1`", count=9, **shared),
        finding("expr-b", "aa", impl="act", same_as={"id": "expr-a", "impl": "js"}, count=9, **shared),
        finding("expr-c", "c()", impl="act", title="`c` crashes", **alone),
    ]
    return findings, [run(), run(impl="act", unasked=7)]


def hostile_results():
    """Users' text in every place that takes any."""
    name = f"exec:{MARKUP}\n# \x1b"
    sides = {"impl": name, "against": "c"}
    findings = [
        finding("expr-1", MARKUP, (MARKUP + "1", AWKWARD), file=MARKUP, files={MARKUP: MARKUP}, **sides),
        finding("expr-2", AWKWARD, (AWKWARD + b"x", AWKWARD + b"y"), state="known", reason=MARKUP, **sides),
    ]
    findings[0] |= {
        "title": f"{MARKUP}`",
        "nearest": MARKUP,
        "examples": [{"input": MARKUP, "file": MARKUP}],
        **vote("outvoted", (name, MARKUP, MARKUP), ("c", {"status": "error", "message": MARKUP})),
    }
    findings[1]["title"] = "<img src=x> `<img src=x>`"
    return findings, [run(impl_version=MARKUP, op=MARKUP, **sides)]


class Scene(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="lockstep é ")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())

    def results(self, findings, runs=None, folder="out", **more):
        body = {"format": 1, "runs": [run()] if runs is None else runs, "findings": findings, **more}
        self.write(f"{folder}/findings.json", json.dumps(body))

    def shell(self, script, status=0):
        path = os.environ["LOCKSTEP_BIN_DIR"] + os.pathsep + os.environ["PATH"]
        done = subprocess.run(
            ["sh", "-c", script],
            cwd=self.folder,
            env={**os.environ, "PATH": path},
            capture_output=True,
            check=False,
        )
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def form(self, flag, words="out"):
        return self.shell(f"lockstep report {words} --{flag} -").stdout.decode()
