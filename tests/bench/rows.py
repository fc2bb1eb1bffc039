"""What is measured, against whom, and the ratios that we aim at."""

import gzip
import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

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
    return Contender("runner", [home / "dotnet", home / "adapter.dll", "--time", *arguments], is_timer=True)


def js(arguments: list[str]) -> Contender:
    command = ["node", str(programs.oracle_home("js") / "timer.js"), *arguments]
    return Contender("js", command, is_timer=True, may_differ=True)


def expr() -> Iterator[Work]:
    with gzip.open(programs.suite("actions/runner-workflows.jsonl.gz")) as lines:
        sources = [json.loads(line)["input"] for line in lines]
    inputs = [written("expressions.json", json.dumps(sources)), programs.ROOT / "corpora/expr/context.json"]
    contenders = [
        timer("lockstep", built("time-expr"), *inputs),
        *at_hand([runner, js], list(map(str, inputs))),
    ]
    yield Work(f"{len(sources):,} expressions", contenders, as_json_lines)


def fromjson() -> Iterator[Work]:
    matrix = written("matrix.json", workloads.job_matrix(500_000))
    contenders = [
        timer("lockstep", built("time-fromjson"), matrix),
        timer("cJSON", built("time-cjson"), matrix),
    ]
    yield Work("500 KB job matrix", contenders, as_json)


def yaml() -> Iterator[Work]:
    text = written("kubernetes.yaml", workloads.kubernetes_yaml(5_000_000))
    contenders = [timer("lockstep", built("time-yaml"), text), timer("libyaml", built("time-libyaml"), text)]
    yield Work("5 MB of Kubernetes YAML", contenders, as_json)


def template() -> Iterator[Work]:
    data = written("table.json", workloads.table_data(1000))
    contenders = [
        timer("lockstep", built("time-template"), written("table.tpl", workloads.TABLE_TEMPLATE), data),
        timer(
            "html/template",
            programs.go_timer("html_template"),
            written("table.html", workloads.TABLE_GO_TEMPLATE),
            data,
        ),
    ]
    yield Work("table of 1,000 rows", contenders, lambda page: [page.replace(b"&#34;", b"&quot;")])


def go_jsonnet(arguments: list[str]) -> Contender:
    return Contender("go-jsonnet", [programs.go_command("jsonnet"), *arguments])


def jrsonnet(arguments: list[str]) -> Contender:
    return Contender("jrsonnet", [programs.jrsonnet(), *arguments], may_differ=True)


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


ROWS = {
    "expr": Row("Parse and evaluate workflow expressions", expr, 10),
    "fromjson": Row("Read JSON", fromjson, 2),
    "kube-go": Row(
        "kube-prometheus, beside the reference",
        lambda: jsonnet("real/kube-prometheus", go_jsonnet),
        25,
        memory=2,
    ),
    "kube": Row("kube-prometheus", lambda: jsonnet("real/kube-prometheus", jrsonnet, sjsonnet), 1.5),
    "tempo": Row("Tempo", lambda: jsonnet("real/tempo", jrsonnet, sjsonnet), 1.5),
    "programs": Row(
        "The benchmark programs",
        lambda: jsonnet("bench", jrsonnet, sjsonnet),
        1.5,
        floors={"jrsonnet": 1 / 1.5},
    ),
    "format": Row("Format the real code bases", formatting, 5),
    "yaml": Row("Load YAML documents", yaml, 1.5),
    "template": Row("Render with escaping", template, 10),
    "diff": Row("`make diff` on one core", lambda: diff(1), 1 / 1.5),
    "diff-2": Row("`make diff` on two cores", lambda: diff(2), 1),
}
