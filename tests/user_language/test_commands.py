"""The commands on a user's own language, with the examples of docs/any-language.md."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parents[2] / "docs/examples"
SIMPLE, LIBRARY = (f"exec:{sys.executable} -S csv/readers.py {name}" for name in ("simple", "library"))
SIDES = ("--impl", SIMPLE, "--against", LIBRARY)


class Scene(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)
        for name in ("csv", "ipv4"):
            shutil.copytree(EXAMPLES / name, self.folder / name)

    def write(self, name, text):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_bytes(text.encode())

    def lockstep(self, status, *arguments, within="."):
        command = [Path(os.environ["LOCKSTEP_BIN_DIR"], "lockstep"), *arguments]
        ended = subprocess.run(command, cwd=self.folder / within, capture_output=True, check=False)
        output = (ended.stdout + ended.stderr).decode(errors="replace")
        self.assertEqual(ended.returncode, status, output)
        return output

    def results(self, out="out"):
        return json.loads((self.folder / out / "findings.json").read_bytes())

    def inputs(self):
        return [found.get("input") for found in self.results()["findings"]]


class Files(Scene):
    def test_each_way_to_name_a_language_gives_the_same_one(self):
        names = ["csv", "./csv/", "csv/language.json", "csv/csv.grammar", self.folder / "csv"]
        self.assertEqual(len({self.lockstep(0, "gen", name) for name in names}), 1)

    def test_settings_are_read_as_people_save_them(self):
        self.write("v4/language.json", '\ufeff{\r\n"grammar": "../ipv4/ipv4.abnf", "start": "BYTE"}\r\n')
        self.assertIn('"lang":"v4"', self.lockstep(0, "gen", "v4"))
        self.assertIn('"status":"ok"', self.lockstep(0, "run", "v4", "-e", "255", "--json"))
        self.assertIn("allows no digit at 1:3", self.lockstep(0, "run", "v4", "-e", "256"))

    def test_a_fault_is_named(self):
        self.write("bad/huge.abnf", "".join(f"r{i} = r{i + 1} r{i + 1}\n" for i in range(40)) + 'r40 = "x"')
        self.write("bad/prose.abnf", "a = b\nb = <a word>")
        for settings, message in [
            ('{\n"grammar": }', "language.json:2: not a JSON object"),
            ("{}", 'it needs a "grammar", or "seeds"'),
            ('{"gramar": "a.abnf"}', '"gramar" is not one of'),
            ('{"grammar": "a.g4"}', '"grammar" is the path of a .abnf'),
            ('{"grammar": "a.abnf"}', "cannot read ./bad/a.abnf"),
            ('{"grammar": "prose.abnf"}', "./bad/prose.abnf:2: <a word> is prose"),
            ('{"grammar": "huge.abnf"}', "gives no input within 24000 bytes"),
            ('{"seeds": ["gone"]}', "cannot read ./bad/gone"),
            ('{"seeds": ".", "name": "../up"}', '"name" is up to 40 letters'),
            ('{"seeds": ".", "compare": "text"}', '"compare" is one of'),
        ]:
            self.write("bad/language.json", settings)
            self.assertIn(message, self.lockstep(2, "gen", "bad"))
        self.assertIn("not one of the languages", self.lockstep(2, "gen", "ipv4"))
        os.truncate(self.folder / "csv/seeds/quoted.csv", 1 << 30)
        self.assertIn("larger than the 16 MiB", self.lockstep(2, "gen", "csv"))

    def test_compare_says_how_output_counts(self):
        self.write("cases/one", "1.0.0.0")
        for compare, other, status in [
            ("json", "[ 1.0 ]", 0),
            ("json", "[2]", 1),
            ("bytes", "[ 1.0 ]", 1),
            ("none", "[2]", 0),
        ]:
            self.write("ipv4/language.json", json.dumps({"grammar": "ipv4.abnf", "compare": compare}))
            sides = ["--impl", "cli:echo '[1]'", "--against", f"cli:echo '{other}'"]
            self.lockstep(status, "diff", "ipv4", *sides, "--corpus", "cases", "--no-reduce")

    def test_one_implementation_is_held_to_the_grammar(self):
        self.write("cases/valid", "10.0.0.255")
        lax = [
            "diff",
            "ipv4/ipv4.abnf",
            "--impl",
            r"cli:grep -axE '([0-9]+\.){3}[0-9]+'",
            "--corpus",
            "cases",
        ]
        self.lockstep(0, *lax)
        self.write("cases/invalid", "192.168.017.254")
        self.lockstep(1, *lax, "--out", "out")
        self.assertEqual(self.inputs(), ["0.0.00.0"])

    def test_silent_crashes_are_not_merged_for_sharing_a_word(self):
        self.write("calls.abnf", 'call = %s"f" ("<" / ">" / ".")')
        self.write("crash.sh", 'case $(cat) in "f<" | "f>>") echo "Segmentation fault" >&2; exit 139;; esac')
        for name, text in [("a", "f."), ("b", "f<"), ("c", "f>>")]:
            self.write(f"cases/{name}", text)
        sides = ["--impl", "cli:sh crash.sh", "--against", "cli:true"]
        self.lockstep(1, "diff", "calls.abnf", *sides, "--corpus", "cases", "--out", "out")
        self.assertEqual(sorted(self.inputs()), ["f<", "f>>"])

    def test_a_grammar_with_pools_is_no_side(self):
        self.write("names.grammar", "start = <bind n [a-z]> <last n>")
        self.assertIn("is not exact", self.lockstep(2, "run", "names.grammar", "-e", "ab"))


class Life(Scene):
    def setUp(self):
        super().setUp()
        self.write("cases/one.csv", 'id,note\n7,"two\nlines",end\n')
        self.lockstep(1, "diff", "csv", *SIDES, "--corpus", "cases", "--out", "out")

    def test_a_finding_is_minimal(self):
        self.assertEqual(self.inputs()[0], '"\n"')

    def test_a_fixture_holds_the_trusted_answer(self):
        self.lockstep(0, "add", "out")
        self.lockstep(1, "diff", "csv", "--impl", SIMPLE)
        self.lockstep(0, "diff", "csv", "--impl", LIBRARY)
        self.lockstep(0, "export", "csv", "corpora/csv/regressions", "--out", "suite")

    def test_a_known_entry_covers_its_cause_and_no_other(self):
        self.lockstep(0, "add", "out", "--known", "It reads line by line")
        self.write("cases/two.csv", 'a,"b\nc"')
        self.lockstep(0, "diff", "csv", *SIDES, "--corpus", "cases")
        self.write("cases/three.csv", 'a,"b"c')
        self.lockstep(1, "diff", "csv", *SIDES, "--corpus", "cases")

    def test_a_recording_stands_in_for_its_oracle(self):
        self.lockstep(0, "record", "csv", "--oracle", LIBRARY, "--corpus", "cases")
        self.assertIn("recorded:library", self.lockstep(1, "diff", "csv", "--impl", SIMPLE))
        self.lockstep(0, "record", "csv", "--oracle", LIBRARY, "--check")

    def test_findings_are_read_where_the_grammar_is_not(self):
        self.assertIn("lockstep run ./csv ", self.lockstep(0, "report", ".", "--markdown", "-", within="out"))
        shutil.rmtree(self.folder / "csv")
        self.lockstep(0, "report", "out", "--html", "page.html")
        self.assertIn('<th scope="col">csv</th>', (self.folder / "page.html").read_text())
        self.lockstep(0, "add", "out")
        fixture = next((self.folder / "corpora/csv/regressions").iterdir())
        self.assertEqual(json.loads(fixture.read_bytes())["language"]["path"], "./csv")


class Hunts(Scene):
    def hunt(self, language, *more):
        self.lockstep(
            1, "hunt", language, *SIDES, "--out", "out", "--seed", "1", "--max-findings", "1", *more
        )
        self.assertLessEqual(len(self.inputs()[0]), 4)

    def test_with_a_grammar(self):
        self.hunt("csv", "--no-seeds")

    def test_with_samples_alone(self):
        self.write("csv/language.json", '{"seeds": "seeds"}')
        self.hunt("csv")
        self.assertEqual(self.results()["findings"][0]["language"]["file_ending"], ".csv")
