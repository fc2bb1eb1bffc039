"""What is measured, against whom, and the ratios that we aim at."""

import gzip
import html
import json
import os
import re
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import generation
import programs
import workloads
from measuring import Contender, Work, as_json, as_json_lines
from programs import built, written

REAL_CODE = ("kube-prometheus", "tempo", "grafonnet-lib")

Peer = Callable[[list[str]], Contender]  # from its arguments
MISSING_PEERS: set[str] = set()  # why a row lacks one of its peers


@dataclass(frozen=True)
class Row:
    description: str
    works: Callable[[], Iterator[Work]]
    speed: float  # the fastest peer's time over ours, as a geometric mean of the works
    memory: float = 0  # the same for peak memory
    floors: dict[str, float] = field(default_factory=dict)  # by peer, the least speed on any one work


def timer(name: str, program: Path, *inputs: Path) -> Contender:
    return Contender(name, [program, *inputs], is_timer=True)


def at_hand(peers: Sequence[Peer], arguments: list[str]) -> list[Contender]:
    """The peers that are installed, of which there must be one."""
    found = []
    reasons = []
    for peer in peers:
        try:
            found.append(peer(arguments))
        except programs.Skipped as reason:
            reasons.append(str(reason))
    if not found:
        raise programs.Skipped(", or ".join(reasons))
    MISSING_PEERS.update(reasons)
    return found


def runner(arguments: list[str]) -> Contender:
    home = programs.oracle_home("runner")
    return Contender("runner", [home / "dotnet", home / "adapter.dll", *arguments], is_timer=True)


def js(arguments: list[str]) -> Contender:
    command = ["node", str(programs.oracle_home("js") / "timer.js"), *arguments]
    return Contender("js", command, is_timer=True, may_differ=True)


def actionlint(arguments: list[str]) -> Contender:
    command = [str(programs.oracle_home("actionlint") / "adapter"), *arguments]
    return Contender("actionlint", command, is_timer=True, may_differ=True)


def expr() -> Iterator[Work]:
    with gzip.open(programs.suite("actions/runner-workflows.jsonl.gz")) as lines:
        sources = [json.loads(line)["input"] for line in lines]
    inputs = [written("expressions.json", json.dumps(sources)), programs.ROOT / "corpora/expr/context.json"]
    contenders = [
        timer("lockstep", built("time-expr"), *inputs),
        *at_hand([runner, js], ["--time", *map(str, inputs)]),
    ]
    yield Work(f"{len(sources):,} expressions", contenders, as_json_lines)


def fromjson() -> Iterator[Work]:
    ours, simdjson = built("time-fromjson"), programs.simdjson_timer()
    for name, file, text in [
        ("a step's output, 270 B", "output.json", workloads.step_output()),
        ("a job matrix, 500 KB", "matrix.json", workloads.job_matrix(500_000)),
        ("pull requests, 8 MB", "pulls.json", workloads.pull_requests(8_000_000)),
    ]:
        path = written(file, text)
        yield Work(name, [timer("lockstep", ours, path), timer("simdjson", simdjson, path)], as_json)


def workflow() -> Iterator[Work]:
    with gzip.open(programs.suite("workflow/public.jsonl.gz")) as lines:
        sources = [json.loads(line)["input"] for line in lines]
    path = written("workflows.json", json.dumps(sources))
    contenders = [
        timer("lockstep", built("time-workflow"), path),
        *at_hand([runner, js, actionlint], ["--time-workflows", str(path)]),
    ]
    yield Work(f"{len(sources):,} workflows", contenders, as_json_lines)


def yaml() -> Iterator[Work]:
    ours = built("time-yaml")
    rapidyaml = [Path(sys.executable), programs.HERE / "timers/time_rapidyaml.py", programs.rapidyaml()]
    for name, file, text in [
        ("settings, 400 B", "settings.yaml", workloads.SETTINGS),
        ("Kubernetes manifests, 5 MB", "kubernetes.yaml", workloads.kubernetes_yaml(5_000_000)),
        ("an API's description, 12 MB", "api.yaml", workloads.api_description(12_000_000)),
    ]:
        path = written(file, text)
        yield Work(name, [timer("lockstep", ours, path), timer("rapidyaml", *rapidyaml, path)], as_json)


def as_html(page: bytes) -> list[object]:
    """Engines spell their character references differently, and minijinja escapes the slash too."""
    page = page.replace(b"&#x2f;", b"/")
    return [re.sub(r"&#?\w+;", lambda found: f"&#{ord(html.unescape(found[0]))};", page.decode())]


def template() -> Iterator[Work]:
    ours, jinja = built("time-template"), programs.jinja_timer()
    for name, stem, text in [
        ("a letter, 260 B", "letter", workloads.letter_data()),
        ("a table of 1,000 rows", "table", workloads.table_data(1000)),
        ("a catalog, 5 MB", "catalog", workloads.catalog_data(200)),
    ]:
        source, data = programs.HERE / "templates" / stem, written(f"{stem}.json", text)
        peers = [
            Contender(peer, [jinja, peer.lower(), source.with_suffix(".html"), data], is_timer=True)
            for peer in ("Askama", "minijinja")
        ]
        yield Work(name, [timer("lockstep", ours, source.with_suffix(".tpl"), data), *peers], as_html)


def go_jsonnet(arguments: list[str]) -> Contender:
    return Contender("go-jsonnet", [programs.go_command("jsonnet"), *arguments])


def jrsonnet(arguments: list[str]) -> Contender:
    command = programs.rust_command("jrsonnet", programs.JRSONNET, "mimalloc")
    return Contender("jrsonnet", [command, *arguments], may_differ=True)


def rsjsonnet(arguments: list[str]) -> Contender:
    command = programs.rust_command("rsjsonnet", programs.RSJSONNET)
    return Contender("rsjsonnet", [command, *arguments], may_differ=True)


def sjsonnet(arguments: list[str]) -> Contender:
    java = ["java", "-Xss1g", "-cp", f"{programs.oracle_home('sjsonnet')}/lib/*"]
    # It has no -s: its stack is the JVM's.
    own = arguments[2:] if arguments[0] == "-s" else arguments
    command = [*java, str(programs.HERE / "timers/SjsonnetTimer.java"), *own]
    return Contender("sjsonnet", command, is_timer=True, may_differ=True)


def jsonnet(prefix: str, *peers: Peer) -> Iterator[Work]:
    """The runs of the suite whose folder starts with `prefix`."""
    runs = [json.loads(line) for line in programs.suite("jsonnet/runs.jsonl").read_text().splitlines()]
    ours, warm = built("lockstep-jsonnet"), built("time-jsonnet")
    for run in runs:
        home, arguments = run["cwd"], run["args"]
        if not home.startswith(prefix):
            continue
        folder = programs.suite("jsonnet/bench") if home == "bench" else programs.real(Path(home).name)
        contenders = [Contender("lockstep", [ours, *arguments]), *at_hand(peers, arguments)]
        if any(contender.is_timer for contender in contenders):
            contenders.append(Contender("lockstep", [warm, *arguments], is_timer=True, is_our_timer=True))
        name = Path(arguments[-1]).parts[0].removesuffix(".jsonnet")
        yield Work(name, contenders, as_json, folder, run["stdout_sha256"])


def diff(jobs: int) -> Iterator[Work]:
    def count(output: bytes) -> list[object]:
        totals = json.loads(output)
        return [totals["compared"] + totals["skipped"]]

    options = ["--recorded-pairs", "--json", f"--jobs={jobs}", f"--out={programs.SCRATCH}/diff"]
    contenders = [
        Contender("lockstep", [built("lockstep"), "diff", *options]),
        timer("engines alone", built("time-engines")),
    ]
    yield Work("every recorded pair", contenders, count, programs.ROOT)


def formatting() -> Iterator[Work]:
    files = sorted(
        path for name in REAL_CODE for path in programs.real(name).rglob("*.*sonnet") if path.is_file()
    )
    contenders = [
        Contender("lockstep", [built("lockstep-jsonnetfmt"), "-i"]),
        Contender("go-jsonnet", [programs.go_command("jsonnetfmt"), "-i"]),
    ]
    yield Work(f"{len(files):,} files", contenders, lambda texts: list(texts.split(b"\0")), rewrites=files)


def fuzzing() -> Iterator[Work]:
    script = [Path(sys.executable), programs.HERE / "timers/time_fuzzer.py"]
    for name in ("expr", "jsonnet", "template", "yaml"):
        words = subprocess.check_output([built("lockstep"), "gen", name, "--dictionary"], text=True)
        released = programs.released_fuzz_target(name)
        seeds = programs.ROOT / "corpora" / name / "seeds"
        rest = [*map(str, [released, written(f"{name}.dict", words), seeds]), os.environ.get("TIME", "60")]
        contenders = [
            Contender("lockstep", [*script, programs.fuzz_target(name), *rest], is_timer=True),
            Contender("released", [*script, released, *rest], is_timer=True),
        ]
        yield Work(f"one execution of {name}", contenders, remark="{} edges, the peer's {}")


JSONNET_PEERS = (jrsonnet, rsjsonnet, sjsonnet)

ROWS = {
    "expr": Row("Parse and evaluate workflow expressions", expr, 10),
    "fromjson": Row("Read JSON", fromjson, 1),
    "workflow": Row("Load the public workflows", workflow, 20),
    "kube-go": Row(
        "kube-prometheus, beside the reference",
        lambda: jsonnet("real/kube-prometheus", go_jsonnet),
        25,
        memory=2,
    ),
    "kube": Row("kube-prometheus", lambda: jsonnet("real/kube-prometheus", *JSONNET_PEERS), 5),
    "tempo": Row("Tempo", lambda: jsonnet("real/tempo", *JSONNET_PEERS), 1.5),
    "programs": Row(
        "The benchmark programs",
        lambda: jsonnet("bench", *JSONNET_PEERS),
        2.5,
        floors={"jrsonnet": 1, "rsjsonnet": 1, "sjsonnet": 1},
    ),
    "format": Row("Format the real code bases", formatting, 5),
    "yaml": Row("Load YAML documents", yaml, 2, floors={"rapidyaml": 2}),
    "template": Row("Render with escaping", template, 1.2, floors={"minijinja": 5}),
    "fuzz": Row("The fuzz targets, beside the released ones; TIME=60 seconds each", fuzzing, 3),
    "generate": Row("Generate JSON from a grammar", generation.works, 10),
    "diff": Row("`make diff` on one core", lambda: diff(1), 1 / 1.5),
    "diff-2": Row("`make diff` on two cores", lambda: diff(2), 1),
}
