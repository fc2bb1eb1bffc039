"""The command, the job summary, the JUnit file and the commands that reproduce findings."""

import base64
import json
import re
import subprocess
from html.parser import HTMLParser
from xml.etree import ElementTree

from scene import AWKWARD, AWKWARD_SHOWN, MARKUP, Scene, finding, hostile_results, run, voted_results


class Rendered(HTMLParser):
    """Markdown as GitHub's own parser reads it: the tags, and the text of each piece of code."""

    def __init__(self, markdown):
        super().__init__()
        self.tags = []
        self.code = []
        self.in_code = False
        command = ["cmark-gfm", "--unsafe", "--extension", "table"]
        self.feed(
            subprocess.run(command, input=markdown.encode(), capture_output=True, check=True).stdout.decode()
        )

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.in_code = tag == "code"

    def handle_endtag(self, tag):
        self.in_code = False

    def handle_data(self, data):
        if self.in_code:
            self.code.append(data)


class Command(Scene):
    def test_writes_all_three_forms_of_a_real_diff(self):
        self.write("one.expr", "1e15")
        self.shell("lockstep diff expr --impl c --against c-next --corpus one.expr")
        self.shell("lockstep report lockstep-out")
        written = self.folder / "lockstep-out/report"
        self.assertEqual(
            sorted(p.name for p in written.iterdir()), ["junit.xml", "report.html", "summary.md"]
        )
        summary = (written / "summary.md").read_text()
        self.assertIn("## Lockstep: Nothing unexplained\n", summary)
        self.assertIn("| `expr` | `c` | `c-next` | 1 | 100% | 0 | 0 | 0 | 0 |", summary)

    def test_a_named_form_is_written_alone(self):
        self.results([])
        self.shell("lockstep report out/findings.json --junit new/a.xml")
        self.assertEqual(sorted(p.name for p in self.folder.rglob("*.*")), ["a.xml", "findings.json"])

    def test_bad_input_is_named(self):
        self.results([])
        self.write("empty/note", "")
        self.write("cut/findings.json", '{"format": 1,\n')
        self.write("later/findings.json", '{"format": 2, "findings": []}')
        self.write("nights/nights.jsonl", '\n{"date": "yesterday"}\n')
        for words, message in [
            ("", "name a folder"),
            ("absent", "cannot read absent"),
            ("out empty", "no findings.json in or below empty"),
            ("cut", "cut/findings.json:"),
            ("later", "a later Lockstep"),
            ("out nights", 'nights.jsonl:2: "date"'),
            ("out --html empty/note/a", "cannot write empty/note/a"),
        ]:
            self.assertIn(message, self.shell(f"lockstep report {words}", 2).stderr.decode())
        self.assertFalse((self.folder / "lockstep-out").exists())

    def test_shards_merge_by_pair_and_cause(self):
        self.results([finding("expr-a", "long input", count=2)], [run(differing=2)], "shards/1")
        swapped = {"impl": "runner", "against": "js"}
        findings = [finding("expr-a", "short", ("right", "wrong"), count=3, **swapped)]
        self.results(findings, [run(differing=3, skipped=4, **swapped)], "shards/2/hunt")
        summary = self.form("markdown", "shards shards/1")
        self.assertIn("| `expr` | `js` | `runner` | 25 | 80.00% | 4 | 1 | 0 | 0 |", summary)
        self.assertIn("`js` gives:\n\n```text\nstatus: ok\ntext: wrong\n", summary)
        self.assertNotIn("long input", summary)
        self.assertIn("5 inputs", self.form("html", "shards"))

    def test_only_full_agreement_is_100_percent(self):
        self.results([], [run(agreed=9999999, known=1), run(lang="fromjson", agreed=0, skipped=5)])
        summary = self.form("markdown")
        self.assertIn("| 10,000,000 | 99.99% |", summary)
        self.assertIn("| 0 | - | 5 |", summary)
        self.results([], [run(agreed=0, skipped=5)])
        self.assertIn("Nothing was compared", self.form("markdown"))


class Summary(Scene):
    def test_text_stays_text(self):
        findings, runs = hostile_results()
        findings[1]["state"] = "new"
        self.results(findings, runs)
        page = Rendered(self.form("markdown", "out --title '<h1>*x*'"))
        allowed = {
            "h2",
            "p",
            "code",
            "pre",
            "b",
            "details",
            "summary",
            "table",
            "thead",
            "tbody",
            "tr",
            "th",
            "td",
        }
        self.assertLessEqual(set(page.tags), allowed)
        self.assertEqual(page.tags.count("td"), 2 * 9)
        for text in [
            "<h1>*x*",
            MARKUP + "\n",
            AWKWARD_SHOWN,
            f"exec:{MARKUP}\\n# <U+001B>",
            f"file {MARKUP}",
        ]:
            self.assertIn(text, page.code)
        self.assertIn(f"expr {MARKUP}", page.code)

    def test_a_vote_orders_the_findings_and_shows_each_cause_once(self):
        self.results(*voted_results())
        summary = self.form("markdown")
        self.assertEqual(
            re.findall("</code>: (.*)</summary>", summary),
            [
                "<code>c</code> crashes (stands alone)",
                "<code>a</code> gives <code>1</code> (reference outvoted)",
            ],
        )
        self.assertIn("```text\njs, act: 1\nrunner: 2\n```", summary)
        failures = ElementTree.fromstring(self.form("junit")).iter("failure")
        self.assertIn("`c` crashes", [failure.get("message") for failure in failures])

    def test_stays_within_githubs_limit(self):
        files = {f"f{i}": "x" * 3000 for i in range(8)}
        self.results([finding(f"expr-{i}", files=files) for i in range(60)])
        summary = self.form("markdown")
        self.assertLess(len(summary.encode()), 1 << 20)
        self.assertIn(f"The HTML report has {60 - summary.count('</details>')} more.", summary)


class JUnit(Scene):
    def test_states_and_counts(self):
        findings = [
            finding("expr-n"),
            finding("expr-k", state="known", reason="why"),
            finding("expr-f", state="fixed"),
        ]
        self.results(findings, [run(skipped=2), run(lang="fromjson", agreed=0)], interrupted=True)
        root = ElementTree.fromstring(self.form("junit"))
        outcomes = {case.get("name"): [child.tag for child in case] for case in root.iter("testcase")}
        expected = {
            "cases that agree": [],
            "cases not compared": ["skipped"],
            "expr-n": ["failure"],
            "expr-f": ["failure"],
            "expr-k": ["skipped"],
            "every run finished": ["error"],
            "enough was examined": ["failure"],
        }
        self.assertEqual(outcomes, expected)
        for group in [root, *root]:
            for key, tag in [("tests", "testcase"), ("failures", "failure"), ("errors", "error")]:
                self.assertEqual(int(group.get(key)), len(list(group.iter(tag))))
        for suite in root:
            self.assertEqual(int(suite.get("skipped")), len(list(suite.iter("skipped"))))
        # All that Jenkins's junit-10.xsd allows there.
        self.assertEqual(set(root.keys()), {"name", "tests", "failures", "errors", "time"})

    def test_text_stays_text(self):
        self.results(*hostile_results())
        root = ElementTree.fromstring(self.form("junit"))
        self.assertIn(MARKUP, root.find(".//failure").text)
        self.assertEqual(root.find(".//skipped").get("message"), MARKUP)
        self.assertIn(AWKWARD_SHOWN, root.find(".//skipped").text)


class Reproduce(Scene):
    def command(self):
        return re.search(r"```+sh\n(.*)\n", self.form("markdown"))[1]

    def test_the_command_asks_exactly_the_case(self):
        for source in [
            b"",
            b"1e15",
            b"-1",
            b"'a'",
            b"'$HOME'",
            MARKUP.encode(),
            AWKWARD,
            b"a\n\n",
            bytes(range(256)),
        ]:
            self.results([finding("expr-a", source, impl="c", against="exec:lockstep 'serve'")])
            asked = json.loads(self.shell(self.command() + " --json").stdout)
            given = asked["input"].encode() if "input" in asked else base64.b64decode(asked["input_base64"])
            self.assertEqual(given, source)
            self.assertEqual(list(asked["answers"]), ["c", "exec:lockstep 'serve'"])
        self.assertFalse((self.folder / "made").exists())

    def test_a_recording_is_asked_only_what_it_holds(self):
        for more, sides in [
            ({"original": "1"}, "js --impl recorded:runner"),
            ({"original": "1 + 1"}, "js --impl c"),
            ({"impl": "c"}, "c --impl runner"),
            ({"impl": "recorded:js", "against": "c"}, "js --impl c"),
        ]:
            self.results([finding("expr-a", **more)])
            self.assertEqual(self.command(), f"lockstep run expr -e 1 --impl {sides}")

    def test_a_fuzz_targets_crash_is_run_by_that_target(self):
        self.results([finding("expr-a", AWKWARD, impl="fuzz-expr", against="expected")])
        self.write("build/sanitize/fuzz/fuzz-expr", '#!/bin/sh\ncat "$1"')
        (self.folder / "build/sanitize/fuzz/fuzz-expr").chmod(0o755)
        self.assertEqual(self.shell(self.command()).stdout, AWKWARD)

    def test_a_long_case_is_taken_from_its_file(self):
        self.results([finding("expr-a", "1" * 5000)])
        self.assertIn("-e 1111", self.command())
        self.write("out/expr-a.expr", "1" * 5000)
        self.assertIn("run expr expr-a.expr --impl", self.command())
