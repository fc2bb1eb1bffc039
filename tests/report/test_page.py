"""The HTML page, in headless Chromium."""

import json

from browser import Browser
from scene import AWKWARD_SHOWN, MARKUP, Scene, finding, hostile_results, run, voted_results


class Page(Scene):
    @classmethod
    def setUpClass(cls):
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def show(self, words="out", width=1200):
        self.shell(f"lockstep report {words} --html page.html")
        self.browser.open(self.folder / "page.html", width)
        return self.browser

    def test_text_stays_text_and_nothing_is_fetched(self):
        self.results(*hostile_results())
        self.write(
            "out/nights.jsonl",
            json.dumps({"date": "2030-01-01T00:00:00Z", "coverage": {MARKUP: {"lines": 1}}}),
        )
        page = self.show("out --title '</title><script>'")
        self.assertEqual(page.evaluate("document.querySelectorAll('script, img, [onerror]').length"), 0)
        self.assertEqual(page.evaluate("document.title"), "</title><script>: 1 new finding")
        self.assertEqual(page.texts(".case pre"), [MARKUP, MARKUP, AWKWARD_SHOWN])
        self.assertEqual(page.texts(".reason"), [MARKUP])
        self.assertIn("Lines covered: " + MARKUP, page.texts("figcaption"))
        self.assertEqual(len(page.seen("Network.requestWillBeSent")), 1)
        self.assertEqual(page.seen("Log.entryAdded"), [])

    def test_the_differing_part_is_marked(self):
        long = "word " * 2000
        for answers, marked in [
            (("a 1E+15 b", "a 1000 b"), ["1E+15", "1000"]),
            (("xé", "xè"), ["é", "è"]),
            (("a, b", "a, b\n"), ["", "\n"]),
            ((long + "one " + long, long + "two " + long), ["one", "two"]),
            (("1", {"status": "error", "message": "no"}), ["ok", "error"]),
        ]:
            self.results([finding("expr-a", answers=answers)])
            page = self.show()
            self.assertEqual(page.texts("mark"), marked)
            self.assertLess(len("".join(page.texts(".answer"))), 2000)

    def test_the_grid_has_implementations_by_language(self):
        runs = [run(differing=30), run(lang="fromjson", impl="c"), run(op="tokens", known=10)]
        self.results([finding("expr-a")], runs)
        page = self.show()
        self.assertEqual(page.texts("#grid th"), ["expr", "fromjson", "js", "c"])
        js_expr = "25.00% 1 new40 against runner" + "50.00%tokens: 20 against runner"
        self.assertEqual(page.texts("#grid td"), ["", js_expr, "", "", "100%10 against runner"])
        page.click("#grid a[href]")
        self.assertEqual(page.texts(":target h3"), ["expr: js against runner"])

    def test_filters(self):
        known = finding("known-1", state="known", lang="fromjson")
        self.results([finding("new-1"), finding("fixed-1", state="fixed"), known])
        page = self.show()
        for box, shown, pairs in [
            ("new", ["fixed-1", "known-1"], 2),
            ("fixed", ["known-1"], 1),
            ("known", [], 0),
            ("new", ["new-1"], 1),
            ("known", ["new-1", "known-1"], 2),
            ("expr", ["known-1"], 1),
        ]:
            page.click(f"#show-{box}")
            self.assertEqual(page.texts("h4 a"), shown)
            self.assertEqual(len(page.texts(".pair h3")), pairs)

    def test_a_click_selects_the_command_or_the_issue(self):
        self.results([finding("expr-a", "'a' < 1", confirmed=False)], [run(impl_version="0.3")])
        page = self.show()
        page.click(".command")
        selected = "getSelection().toString().trimEnd()"
        self.assertEqual(page.evaluate(selected), "lockstep run expr -e \"'a' < 1\" --impl js --impl c")
        page.click("summary")
        page.click(".issue")
        issue = page.evaluate(selected)
        self.assertTrue(
            issue.startswith("### `js` and `runner` disagree on one expr input: the results differ\n")
        )
        for part in ["```text\n'a' < 1\n```", "`js` (`0.3`) gives:", "Not confirmed", "as `expr-a`."]:
            self.assertIn(part, issue)

    def test_the_issue_has_a_title_and_no_command_line(self):
        sides = {"impl": "cli:python3 /home/me/parse.py -x {file}", "against": "exec:./build/adapter"}
        found = finding("expr-a", title="`f` refuses `*`", nearest="f(1)", **sides)
        self.results([found], [run(against_name="theirs", **sides)])
        issue = self.show().evaluate("document.querySelector('.issue').textContent")
        self.assertTrue(issue.startswith("### `f` refuses `*`\n\n`parse.py` and `theirs` disagree"), issue)
        self.assertIn("They agree on this input:\n\n```text\nf(1)\n```", issue)
        self.assertNotRegex(issue, "/home|build")

    def test_a_finding_has_its_pattern_and_its_inputs(self):
        self.write("in/one.expr", "format('{0}', -0)")
        self.write("in/more.jsonl", '{"input": "1"}\n{"input": "toJSON(-0)"}\n')
        self.shell("lockstep diff expr --impl c-next --against c --corpus in --known none --out out", 1)
        found = json.loads((self.folder / "out/findings.json").read_text())["findings"]
        page = self.show()
        self.assertEqual(page.texts("h4 a"), [each["id"] for each in found])
        self.assertIn(found[0]["title"].replace("`", ""), page.texts("h4")[0])
        self.assertEqual(page.texts(".nearest pre"), [each["nearest"] for each in found if "nearest" in each])
        page.evaluate("document.querySelectorAll('.examples').forEach(e => e.open = true)")
        self.assertIn("in/more.jsonl:2toJSON(-0)", page.texts(".examples li"))

    def test_the_vote_is_a_grid_and_a_shared_cause_is_shown_once(self):
        self.results(*voted_results())
        page = self.show()
        self.assertEqual(page.texts("h1"), ["2 new findings"])
        self.assertEqual(page.texts(".votes th"), ["runner", "js", "act", "c crashes", "a gives 1"])
        cells = ["stands alone", "4", "4", "crash", "reference outvoted", "2", "1", "1"]
        self.assertEqual(page.texts(".votes tbody td"), cells)
        self.assertEqual(page.texts(".votes .agrees"), ["4", "4", "2"])
        self.assertEqual(page.texts(".case pre"), ["a", "c()"])
        page.click(".same a")
        self.assertEqual(page.texts(":target h4 a"), ["expr-a"])
        page.click("#show-new")
        self.assertEqual(page.texts(".votes th"), [])

    def test_charts(self):
        timeline = [{"seconds": 10 * i, "edges": 500 * i, "findings": i} for i in range(4)]
        self.results([], [run(timeline=timeline)])
        nights = [
            {
                "date": f"2030-01-0{day}T03:00:00Z",
                "new": day,
                "coverage": {"expr": {"covered": day, "lines": 4}},
            }
            for day in (2, 1, 3, 2)
        ]
        self.write("history/nights.jsonl", "\ufeff" + "\r\n\r\n".join(map(json.dumps, nights)))
        page = self.show("out history")
        dots = "[...document.querySelectorAll('{} circle')].map(e => e.textContent)"
        self.assertEqual(page.evaluate(dots.format(".card:not(#nights)")), ["30 s: 1,500", "30 s: 3"])
        self.assertEqual(
            page.evaluate(dots.format("#nights .new")), [f"2030-01-0{i}: {i}" for i in (1, 2, 3)]
        )
        self.assertEqual(page.evaluate(dots.format("#nights figure:last-child"))[-1], "2030-01-03: 75%")
        heights = page.evaluate(
            "[...document.querySelector('.card:not(#nights) polyline').points].map(p => p.y)"
        )
        self.assertEqual(heights, sorted(set(heights), reverse=True))
        self.assertEqual(len(heights), 4)

    def test_fits_a_phone(self):
        self.results([finding("expr-a", "x" * 900, ("y" * 900, "z"), impl="exec:" + "w" * 200)])
        self.results(*voted_results(), folder="out2")
        page = self.show("out out2", width=380)
        self.assertLessEqual(page.evaluate("document.documentElement.scrollWidth"), 380)
