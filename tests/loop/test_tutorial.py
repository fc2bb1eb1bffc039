"""usage: test_tutorial.py PROGRAMS

Runs the commands of docs/tutorial.md in turn. A comment there, <!-- build: FAULT... -->, says which faults
the implementation has from then on, and <!-- status: N... --> how the next command may end. The sentences
that the page shows of a command's output must be there too, but for their numbers.
"""

import re

from stage import ROOT, Stage, main

PAGE = (ROOT / "docs/tutorial.md").read_text()


def pattern_of(line):
    return re.sub(r"\d[\d,]*", lambda _: r"[\d,]+", re.escape(line))


class Tutorial(Stage):
    def follow(self, command, shown, statuses):
        # A hunt of a second goes the same way.
        printed = self.shell(re.sub(r"--hunt \d+", "--hunt 1 --seed 1", command), statuses)
        for line in shown.splitlines():
            if re.match(r"[A-Z]", line):
                self.assertRegex(printed, pattern_of(line), command)

    def test_commands(self):
        statuses, followed = [0], 0
        for step in re.finditer(r"^<!-- (build|status):(.*) -->$|^```console\n([^\0]*?)^```$", PAGE, re.M):
            if step[1] == "build":
                self.build(*step[2].split())
            elif step[1] == "status":
                statuses = list(map(int, step[2].split()))
            for session in re.split(r"^\$ ", step[3] or "", flags=re.M)[1:]:
                self.follow(*session.split("\n", 1), statuses)
                statuses, followed = [0], followed + 1
        self.assertEqual(followed, len(re.findall(r"^\$ ", PAGE, re.M)))
        self.assertGreater(followed, 5)

    def test_workflow(self):
        self.assertIn((ROOT / "docs/examples/lockstep.yml").read_text(), PAGE)

    def test_the_readme_starts_alike(self):
        start = re.search(r"```sh\n(lockstep init.*?)```", (ROOT / "README.md").read_text(), re.S)[1]
        for line in start.splitlines():
            self.assertIn(f"$ {line.split('#')[0].strip()}", PAGE)


main()
