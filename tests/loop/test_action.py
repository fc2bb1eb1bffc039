"""usage: test_action.py PROGRAMS

Runs the steps of action.yml as a runner would.
The cache, the artifact store and Lockstep's own build are stand-ins.
"""

import glob
import json
import re
import shlex
import shutil

from stage import PROGRAMS, ROOT, Stage, main

SOURCES = "CMakeLists.txt Makefile cmake corpora fuzz gen impl oracle packaging".split()


class Action(Stage):
    def setUp(self):
        super().setUp()
        self.action = json.loads(
            self.shell(
                f"lockstep-jsonnet -J {shlex.quote(str(ROOT))} -e \"std.parseYaml(importstr 'action.yml')\""
            )
        )
        for name in SOURCES:
            self.write(self.top / "action" / name, "")
        self.write(self.top / "action/tools/packages", "#!/bin/sh\n", 0o755)
        self.write(
            self.top / "bin/make",
            '#!/bin/sh\nmkdir -p "${4#PREFIX=}/bin" && ln -s "$BUILT" "${4#PREFIX=}/bin"\n',
            0o755,
        )
        self.caches, self.run_id = {}, 0
        self.shell("lockstep init jsonnet './my-jsonnet {file}'")

    def value_of(self, expression):
        context = self.write(self.top / "context.json", json.dumps(self.context))
        expression = shlex.quote(expression)
        return self.shell(f"lockstep-expr --context {shlex.quote(str(context))} {expression}").removesuffix(
            "\n"
        )

    def expand(self, text):
        return re.sub(r"\$\{\{(.*?)\}\}", lambda found: self.value_of(found[1]), str(text))

    def use(self, name, given):
        if name.startswith("actions/upload-artifact@"):
            self.artifact = given["path"].splitlines()[0]
        elif name.startswith("actions/cache/save@"):
            self.assertNotIn(given["key"], self.caches)
            saved = {
                path: self.top / f"cache-{len(self.caches)}-{at}"
                for at, path in enumerate(glob.glob(given["path"]))
            }
            self.caches[given["key"]] = {
                path: shutil.copytree(path, copy, symlinks=True) for path, copy in saved.items()
            }
        else:
            keys = [key for key in self.caches if key.startswith(given.get("restore-keys", given["key"]))]
            for path, copy in self.caches[keys[-1]].items() if keys else []:
                shutil.copytree(copy, path, symlinks=True)
            return {"cache-hit": "true"} if given["key"] in keys else {}
        return {}

    def run_script(self, step):
        files = {
            name: self.top / "temp" / name for name in ("GITHUB_OUTPUT", "GITHUB_PATH", "GITHUB_STEP_SUMMARY")
        }
        self.write(files["GITHUB_OUTPUT"], "")
        environment = {name: self.expand(value) for name, value in step.get("env", {}).items()}
        environment |= {name: str(path) for name, path in files.items()}
        environment |= {"GITHUB_ACTION_PATH": str(self.top / "action"), "RUNNER_TEMP": str(self.top / "temp")}
        self.assertNotIn("${{", step["run"])
        folder = shlex.quote(self.expand(step.get("working-directory", ".")))
        script = f"cd {folder}; bash -eo pipefail -c {shlex.quote(step['run'])} && echo ' 0' || echo \" $?\""
        self.log, status = self.shell(script, BUILT=str(PROGRAMS / "lockstep"), **environment).rsplit(" ", 1)
        return int(status), dict(
            line.split("=", 1) for line in files["GITHUB_OUTPUT"].read_text().splitlines()
        )

    def run_job(self, event, **inputs):
        """Returns the first failing status. `self.ran` gets the names of the steps that ran."""
        shutil.rmtree(self.top / "temp", ignore_errors=True)
        self.run_id, self.ran, self.artifact, failure = self.run_id + 1, [], None, 0
        github = {"event_name": event, "run_id": str(self.run_id), "run_attempt": "1"}
        self.context = {"github": github, "runner": {"temp": str(self.top / "temp")}, "steps": {}}
        self.context["inputs"] = {
            name: self.expand(it["default"]) for name, it in self.action["inputs"].items()
        } | inputs
        for step in self.action["runs"]["steps"]:
            condition = step.get("if", "true")
            result = {"outcome": "skipped", "outputs": {}}
            if (not failure or "always()" in condition) and self.value_of(condition) == "true":
                self.ran.append(step.get("name"))
                given = {name: self.expand(value) for name, value in step.get("with", {}).items()}
                status, outputs = (
                    self.run_script(step) if "run" in step else (0, self.use(step["uses"], given))
                )
                result = {"outcome": "failure" if status else "success", "outputs": outputs}
                failure = failure or status
            self.context["steps"][step.get("id", "")] = result
        return failure

    def summary(self):
        return (self.top / "temp/GITHUB_STEP_SUMMARY").read_text()

    def test_pull_requests(self):
        self.assertEqual(self.run_job("pull_request"), 0, self.log)
        self.assertIn("Build Lockstep", self.ran)
        self.assertEqual(len(self.caches), 1)

        self.build("floor")
        self.assertEqual(self.run_job("pull_request", checks="jsonnet"), 1, self.log)
        self.assertNotIn("Build Lockstep", self.ran)
        self.assertIn("std.floor", self.summary())
        self.shell('test -s "$GOT/report/report.html" && lockstep accept "$GOT"', GOT=self.artifact)

        self.write(self.top / "action/impl", "a later release")
        self.assertEqual(self.run_job("pull_request"), 0, self.log)
        self.assertIn("Build Lockstep", self.ran)

    def test_nights(self):
        self.context = {"github": {"event_name": "schedule"}}
        self.assertEqual(self.expand(self.action["inputs"]["hunt"]["default"]), "3000")
        self.run_job("schedule", hunt="1")
        (saved,) = self.caches["lockstep-hunt/lockstep/1-1"].values()
        self.write(saved / "fuzzer-corpus/carried-on", "1 + 1")
        self.run_job("schedule", hunt="1")
        (saved,) = self.caches["lockstep-hunt/lockstep/2-1"].values()
        self.assertTrue((saved / "fuzzer-corpus/carried-on").exists())

    def test_inputs_stay_text(self):
        self.assertEqual(self.run_job("push", checks="--help $(touch$IFS'made')"), 2)
        self.assertFalse((self.folder / "made").exists())
        self.assertEqual(self.run_job("push", name="../up"), 2)
        self.assertEqual(self.ran, ["Prepare"])


main()
