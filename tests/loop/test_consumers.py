"""usage: test_consumers.py PROGRAMS [Consumers.test_NAME]

Each consumer of docs/export.md passes a right implementation, and fails one with a fault.
"""

import shutil

from stage import ROOT, Stage, main

EXAMPLES = ROOT / "docs/examples/consumers"


class Consumers(Stage):
    def consume(self, program, arguments, example, place, files):
        if not shutil.which(program):
            self.skipTest(f"there is no {program}")
        source = (EXAMPLES / example).read_text()
        self.assertIn(source[source.rindex("\n\n") :].strip(), (ROOT / "docs/export.md").read_text())
        for name, text in {place: source, **files}.items():
            self.write(self.folder / name, text)
        self.shell("lockstep export jsonnet --out golden")
        self.shell(f"{program} {arguments}")

        self.build("floor")
        witness = self.shell("basename $(grep -lxF 'std.floor(1.5)' golden/*.jsonnet) .jsonnet").strip()
        failures = self.shell(f"! {program} {arguments}")
        self.assertIn(witness if program != "cargo" else "golden/", failures)  # that one stops at its first

    def test_pytest(self):
        program = "pytest" if shutil.which("pytest") else "pytest-3"
        self.environment["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
        self.consume(program, "-q", "test_golden.py", "test_golden.py", {})

    def test_go(self):
        self.consume(
            "go", "test -count=1 -vet=off", "golden_test.go", "golden_test.go", {"go.mod": "module golden\n"}
        )

    def test_cargo(self):
        manifest = '[package]\nname = "golden"\nversion = "0.1.0"\nedition = "2021"\n'
        self.consume("cargo", "test --offline", "golden.rs", "tests/golden.rs", {"Cargo.toml": manifest})


main()
