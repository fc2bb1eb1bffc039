"""The benchmark runner notices a wrong or failing contender. usage: test_measuring.py BENCH-MEASURE"""

import sys
import tempfile
import unittest
from pathlib import Path

import measuring
from measuring import Contender, Result, Work

MEASURE = Path(sys.argv.pop())


def shell(script: str, may_differ: bool = False, is_timer: bool = False) -> Contender:
    return Contender(script, ["sh", "-c", script, "sh"], is_timer, may_differ)


def run(work: Work) -> list[Result]:
    return measuring.run(work, MEASURE)


class Measuring(unittest.TestCase):
    def test_outputs_are_compared_by_their_parts(self) -> None:
        contenders = [shell("echo 1; echo 2"), shell("echo 1.0; echo 2"), shell("echo 1"), shell("echo a")]
        results = run(Work("", contenders, measuring.as_json_lines))
        self.assertEqual([result.difference for result in results], ["", "", "1 of 2 differ", "is not JSON"])
        self.assertEqual([result.is_wrong for result in results], [False, False, True, True])

    def test_a_peer_that_is_no_reference_may_fail(self) -> None:
        _, peer = run(Work("", [shell("true"), shell("echo why >&2; exit 3", may_differ=True)]))
        self.assertEqual((peer.failure, peer.is_wrong), ("exit 3: why", False))

    def test_ours_must_have_the_recorded_digest(self) -> None:
        self.assertTrue(run(Work("", [shell("true")], digest="0"))[0].is_wrong)

    def test_a_timer_reports_its_own_time(self) -> None:
        (result,) = run(Work("", [shell("echo 42 >&2", is_timer=True)]))
        self.assertEqual(result.seconds, 42)
        self.assertGreater(result.kilobytes, 0)

    def test_copies_are_rewritten_and_compared(self) -> None:
        with tempfile.NamedTemporaryFile() as file:
            ours, peer = run(Work("", [shell('echo a >>"$1"'), shell("true")], rewrites=[Path(file.name)]))
            self.assertEqual((ours.output, peer.difference, file.read()), (b"a\n", "differs", b""))


unittest.main()
