"""usage: test_kits.py LOCKSTEP KIT

Holds each adapter kit to the same behaviour, through an adapter that answers with its input and context.
"""

import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
KITS = ROOT / "oracle/adapter-kit"
ORACLES = Path(os.environ.get("LOCKSTEP_ORACLES") or ROOT / "build/oracles")
LOCKSTEP, KIT = sys.argv[1:]


class Behaviour:
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, files):
        for name, text in files.items():
            (self.folder / name).write_text(text)

    def ask(self, *lines, ending="\n"):
        text = ending.join(json.dumps(line, ensure_ascii=False) for line in lines)
        done = subprocess.run(self.echo(), input=text.encode(), cwd=self.folder, capture_output=True)
        self.assertEqual(done.returncode, 0, done.stderr)
        hello, *replies = [json.loads(line.decode()) for line in done.stdout.splitlines()]
        self.assertEqual((hello["protocol"], hello["name"], hello["languages"]), (1, "echo", ["expr"]))
        self.assertEqual([reply["id"] for reply in replies], [line["id"] for line in lines if "id" in line])
        return replies

    def test_a_request_has_the_latest_context_unless_it_brings_its_own(self):
        replies = self.ask(
            {"setup": {"context": {"a": 1}}},
            {"id": 1, "input": ""},
            {"id": 2, "input": "", "context": {"b": 2}},
            {"setup": {}},
            {"id": 3, "input": ""},
            {"setup": {"context": {"c": 3}}},
            {"id": 4, "input": ""},
        )
        self.assertEqual([reply["seen"] for reply in replies], [{"a": 1}, {"b": 2}, {"a": 1}, {"c": 3}])

    def test_failures_and_awkward_text_cost_no_other_case(self):
        texts = ["\0\r\n\x85\u2028\U0001f600", "é" * 100_000]
        requests = [{"input": "fail"}, {"input_base64": "/w=="}, *({"input": text} for text in texts)]
        replies = self.ask(*({"id": n, **request} for n, request in enumerate(requests)), ending="\r\n\n")
        self.assertEqual([reply["status"] for reply in replies], ["crash", "unsupported", "ok", "ok"])
        self.assertIn("on purpose", replies[0]["message"])
        self.assertEqual([reply["text"] for reply in replies[2:]], texts)


class Scripted(Behaviour):
    """A kit that is one file, to copy."""

    def setUp(self):
        super().setUp()
        shutil.copy(KITS / self.KIT_FILE, self.folder)

    def echo(self):
        name = "echo" + Path(self.KIT_FILE).suffix
        self.write({name: self.ECHO})
        return [self.PROGRAM, name]

    def test_printing_and_half_a_pair_leave_the_protocol_whole(self):
        self.assertEqual(self.ask({"id": 1, "input": "print"})[0]["text"], "\ufffd")

    def test_the_guides_example_keeps_the_protocol(self):
        example = ROOT / "docs/examples" / ("adapter" + Path(self.KIT_FILE).suffix)
        self.assertIn(f"\n{example.read_text()}```", (ROOT / "docs/adapters.md").read_text())
        shutil.copy(example, self.folder)
        command = [LOCKSTEP, "oracles", "--check", "exec:" + shlex.join([self.PROGRAM, example.name])]
        done = subprocess.run([*command, "--timeout", "60"], cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)


class Python(Scripted, unittest.TestCase):
    PROGRAM, KIT_FILE = "python3", "python/lockstep_adapter.py"
    ECHO = r"""
from lockstep_adapter import serve
def answer(request):
    text = request["input"]
    assert text != "fail", "on purpose"
    if text == "print":
        print("noise", flush=True)
        text = "\ud800"
    return {"status": "ok", "text": text, "seen": request.get("context")}
serve({"name": "echo", "languages": ["expr"]}, answer)
"""


class Node(Scripted, unittest.TestCase):
    PROGRAM, KIT_FILE = "node", "node/lockstep-adapter.mjs"
    ECHO = r"""
import { serve } from "./lockstep-adapter.mjs";
await serve({ name: "echo", languages: ["expr"] }, async ({ input, context }) => {
  if (input === "fail") throw new Error("on purpose");
  if (input === "print") console.log("noise");
  return { status: "ok", text: input === "print" ? "\ud800" : input, seen: context };
});
"""


class Go(Behaviour, unittest.TestCase):
    PROGRAM, USERS = "go", ["act", "actionlint"]
    ECHO = """package main
import "lockstep/protocol"
func main() {
    hello := protocol.Hello{Name: "echo", Languages: []string{"expr"}}
    protocol.Serve(hello, func(r protocol.Request) protocol.Answer {
        if r.Input == "fail" { panic("on purpose") }
        return protocol.Answer{"status": "ok", "text": r.Input, "seen": r.Context}
    })
}
"""

    def echo(self):
        module = "module echo\ngo 1.23\nrequire lockstep/protocol v0.0.0\n"
        module += f'replace lockstep/protocol => "{KITS}/go"'
        self.write({"go.mod": module, "main.go": self.ECHO})
        return ["go", "run", "."]


class Rust(Behaviour, unittest.TestCase):
    PROGRAM, USERS = "cargo", ["jrsonnet", "rsjsonnet", "zizmor"]
    ECHO = """
use lockstep_protocol::{json, serve};
fn main() -> std::io::Result<()> {
    serve(json!({"name": "echo", "languages": ["expr"]}), |request, input| {
        assert!(input != "fail", "on purpose");
        json!({"status": "ok", "text": input, "seen": request["context"]})
    })
}
"""

    def echo(self):
        manifest = '[package]\nname = "echo"\nedition = "2024"\n[[bin]]\nname = "echo"\npath = "main.rs"\n'
        manifest += f'[dependencies]\nlockstep-protocol = {{ path = "{KITS}/rust" }}\n'
        self.write({"Cargo.toml": manifest, "main.rs": self.ECHO})
        return ["cargo", "run", "--quiet", "--offline", "--target-dir", str(ROOT / "build/cargo")]


def is_at_hand(kit):
    """A compiled kit is tested where an adapter uses it, since its toolchain and dependencies are there."""
    is_used = not hasattr(kit, "USERS") or any((ORACLES / name / "ready").exists() for name in kit.USERS)
    return is_used and shutil.which(kit.PROGRAM)


if __name__ == "__main__":
    if not is_at_hand(globals()[KIT]):
        sys.exit(77)
    unittest.main(argv=[sys.argv[0], KIT])
