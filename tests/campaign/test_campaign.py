"""usage: test_campaign.py LOCKSTEP. Runs whole nights under the real libFuzzer, on a toy target."""

import json
import os
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path
from unittest import mock

HERE = Path(__file__).resolve().parent
CAMPAIGN = HERE.parents[1] / "fuzz" / "campaign"
LOCKSTEP = Path(sys.argv.pop(1)).resolve()
sys.path.insert(0, str(CAMPAIGN))

import crashes  # noqa: E402
import files  # noqa: E402
import jobs  # noqa: E402
import merge  # noqa: E402
import programs  # noqa: E402

OVERFLOW = """INFO: Seed: 1
==7==ERROR: AddressSanitizer: heap-buffer-overflow on address 0x6020 at pc 0x55 bp 0x7f sp 0x7f
READ of size 1 at 0x6020 thread T0
    #0 0x55 in __asan_memcpy (/b/fuzz-expr+0xe2) (BuildId: 3f)
    #1 0x56 in take /a b/impl/expr/parse.c:10:5
    #2 0x57 in expr_parse /a b/build/../impl/expr/parse.c:20

0x6020 is located 0 bytes to the right of 1-byte region
    #1 0x58 in ls_allocate /a b/impl/base/meter.c:3:1
"""


class Causes(unittest.TestCase):
    def test_a_cause_is_the_kind_and_the_first_stack(self):
        self.assertEqual(crashes.read_crash(OVERFLOW).cause, "heap-buffer-overflow in take < expr_parse")

    def test_values_and_chance_places_are_left_out(self):
        undefined = crashes.read_crash("a.c:1:2: runtime error: shift exponent -64 is negative\n")
        self.assertEqual(undefined.cause, "shift exponent N is negative")
        endless = OVERFLOW.replace("heap-buffer-overflow", "stack-overflow")
        self.assertEqual(crashes.read_crash(endless).cause, "stack-overflow")
        self.assertIsNone(crashes.read_crash("Done 10 runs"))


def finding(name, **more):
    return {"id": name, "impl": "js", "against": "c", "class": "value", "state": "new", "jobs": ["a"], **more}


class States(unittest.TestCase):
    def states(self, tonight, earlier, finished):
        found = merge.classify(merge.Night(tonight, finished=finished), earlier, "2026-01-02")
        return {each["id"]: each["state"] for each in found}, [each["id"] for each in merge.to_carry(found)]

    def test_only_a_finished_job_can_show_that_a_finding_is_fixed(self):
        earlier = [finding("x"), finding("y", jobs=["a", "b"]), finding("z", **{"class": "flaky"})]
        self.assertEqual(
            self.states([], earlier, {"a"}), ({"x": "fixed", "y": "known", "z": "known"}, ["y", "z"])
        )

    def test_accepted_differences_are_not_carried(self):
        self.assertEqual(self.states([finding("x", state="known")], [], {"a"}), ({"x": "known"}, []))

    def test_an_old_id_between_other_sides_is_new(self):
        self.assertEqual(self.states([finding("x", impl="act")], [], set())[0], {"x": "new"})
        found = merge.classify(merge.Night([finding("x", impl="act")]), [finding("x")], "2026-01-02")
        self.assertEqual([each["state"] for each in found], ["new", "known"])

    def test_a_finding_left_unreduced_gets_its_lasting_id(self):
        job = jobs.Job("a", "hunt", "expr", "expr", arguments=("--impl", "c-next", "--against", "c"))
        with tempfile.TemporaryDirectory() as work, mock.patch.multiple(jobs, LOCKSTEP=LOCKSTEP):
            folder = Path(work)
            (folder / "rough.expr").write_text("true && (-0)")
            files.write_findings(folder, [finding("rough", input="true && (-0)"), finding("old", input="1")])
            with mock.patch.multiple(programs, LOCKSTEP=LOCKSTEP):
                jobs.finish_reduction(job, folder, [finding("old")])
            self.assertEqual([each["input"] for each in files.read_findings(folder)], ["1", "-0"])

    def test_shards_share_out_every_job_once(self):
        plan = jobs.fuzz_jobs()
        shares = [jobs.share_of(plan, index, 3) for index in (1, 2, 3)]
        self.assertCountEqual(sum(shares, []), plan)
        self.assertLessEqual(max(map(len, shares)) - min(map(len, shares)), 1)


class Nights(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory(prefix="campaign é ")
        cls.addClassCleanup(folder.cleanup)
        cls.build = Path(folder.name)
        toy = cls.build / "toy"
        flags = ["-fsanitize=fuzzer", "-fprofile-instr-generate", "-fcoverage-mapping"]
        subprocess.run(["clang", *flags, HERE / "toy_target.c", "-o", toy], check=True)
        links = {
            f"{kind}/fuzz/fuzz-{name}": toy
            for kind in ("sanitize", "fuzz-coverage")
            for name in ("expr", "yaml")
        }
        for name, program in {"bin/lockstep": LOCKSTEP, **links}.items():
            (cls.build / name).parent.mkdir(parents=True, exist_ok=True)
            (cls.build / name).symlink_to(program)

    def setUp(self):
        self.out = self.build / self._testMethodName

    def start(self, faults, *words):
        environment = {
            **os.environ,
            "LOCKSTEP_BUILD": str(self.build),
            "LOCKSTEP_ORACLES": str(self.build / "no oracles"),
            "LLVM_PROFILE_FILE": str(self.build / "profile"),
            "TOY_FAULTS": faults,
        }
        command = [
            CAMPAIGN / "campaign.py",
            words[0],
            "--out",
            self.out,
            "--seconds",
            "1",
            "--seed",
            "1",
            *words[1:],
        ]
        return subprocess.Popen(
            command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        )

    def expect(self, status, faults, *words):
        with self.start(faults, *words) as child:
            output = child.communicate()[0]
        self.assertEqual(child.returncode, status, output)
        return output

    def night(self, status, faults):
        for shard in ("1/2", "2/2"):
            self.expect(
                0, faults, "nightly", "--shard", shard, "--only", "fuzz-expr-libfuzzer fuzz-yaml-libfuzzer"
            )
        self.expect(status, faults, "nightly", "--shard", "merge")
        return self.reported()

    def reported(self):
        found = json.loads((self.out / "report" / "findings.json").read_text())["findings"]
        return {each["input"]: each["state"] for each in found if each["lang"] == "expr"}

    def test_a_night_fails_only_on_what_is_new(self):
        self.assertEqual(self.night(1, "&"), {"&": "new"})
        self.assertIn(
            "+++ b/corpora/expr/seeds/crash-expr-", (self.out / "report" / "fixtures.patch").read_text()
        )
        self.assertEqual(self.night(1, "&*"), {"&": "known", "*": "new"})
        self.assertEqual(self.night(0, ""), {"&": "fixed", "*": "fixed"})
        self.assertEqual(len((self.out / "report" / "nights.jsonl").read_text().splitlines()), 3)
        self.assertGreater(
            json.loads(next(self.out.glob("merged-shards/1*/*/outcome.json")).read_text())["inherited"], 0
        )

    def test_a_killed_shard_keeps_its_findings(self):
        with self.start(
            "&", "nightly", "--shard", "1/1", "--only", "fuzz-expr-libfuzzer", "--seconds", "5"
        ) as child:
            while child.poll() is None and not list(self.out.glob("shards/*/*/*.expr")):
                time.sleep(0.02)
            child.kill()
        self.assertIn(
            "fuzz-expr-libfuzzer: it did not finish", self.expect(1, "&", "nightly", "--shard", "merge")
        )
        self.assertEqual(list(self.reported().values()), ["new"])

    def test_a_missing_shard_fails_the_merge(self):
        self.expect(0, "", "nightly", "--shard", "1/2", "--only", "fuzz-expr-libfuzzer fuzz-yaml-libfuzzer")
        self.assertIn("no shard has fuzz-yaml-libfuzzer", self.expect(2, "", "nightly", "--shard", "merge"))
        self.assertIn("no shard has fuzz-yaml-libfuzzer", (self.out / "report" / "summary.md").read_text())

    def test_slips_are_named(self):
        self.assertIn("no target matches 'exp'", self.expect(2, "", "fuzz", "--target", "exp"))
        self.assertIn("neither I/N", self.expect(2, "", "nightly", "--shard", "3/2"))
        self.assertIn("no shard to merge", self.expect(2, "", "nightly", "--shard", "merge"))


if __name__ == "__main__":
    unittest.main()
