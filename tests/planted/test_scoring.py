"""The causes benchmark must notice each way of grouping badly."""

import unittest

from cause_faults import Fault
from scoring import Finding, mixed, score

FAULTS = {name: Fault("expr", name, "", "", "", inside="a" if name == "i" else "") for name in "abi"}
# Each letter of an input is a fault that changes its answer.
TRUTH = {case: set(case) & set(FAULTS) for case in ["a", "a2", "b", "ab", "ai", "-"]}


def scored(*groups):
    return score([Finding(group[0], "", group[0], list(group)) for group in groups], TRUTH, FAULTS)


class Scoring(unittest.TestCase):
    def test_one_finding_for_each_cause_is_clean(self):
        result = scored(["a", "a2", "ab", "ai"], ["b", "ab"], ["ai"])
        self.assertEqual((result.hidden, mixed(result, TRUTH, set(FAULTS))), ([], 0))
        self.assertEqual([len(result.shown[name]) for name in "abi"], [1, 1, 1])

    def test_the_outer_fault_does_not_show_the_inner(self):
        self.assertEqual(scored(["a", "ai"], ["b"]).hidden, ["i"])

    def test_a_member_with_another_cause_is_mixed_and_hidden(self):
        result = scored(["a", "b"], ["ai"])
        self.assertEqual(
            (result.hidden, mixed(result, TRUTH, {"b"}), mixed(result, TRUTH, {"i"})), (["b"], 1, 0)
        )

    def test_a_minimal_input_with_two_causes_or_none_shows_nothing(self):
        result = scored(["ab"], ["-"])
        self.assertEqual((result.shown, mixed(result, TRUTH, {"a"})), ({}, 2))

    def test_two_findings_for_a_cause_are_both_counted(self):
        self.assertEqual(len(scored(["a"], ["a2"]).shown["a"]), 2)


if __name__ == "__main__":
    unittest.main()
