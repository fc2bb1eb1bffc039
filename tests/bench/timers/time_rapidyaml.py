"""usage: time_rapidyaml.py FOLDER FILE

A timer (see timer.h) for rapidyaml, which is installed in FOLDER. It is at its best: it parses in place, into
a tree that keeps its memory, and the cost of calling it from Python is taken off.
"""

import json
import sys
import time
from pathlib import Path

sys.path.insert(0, sys.argv[1])
import ryml  # noqa: E402

SECONDS = 0.25


def best_seconds(text: bytes, tree: ryml.Tree) -> float:
    best = float("inf")
    batch = max(1, 100_000 // (len(text) + 1000))
    end = time.process_time() + SECONDS
    while time.process_time() < end:
        copies = [bytearray(text) for _ in range(batch)]
        start = time.process_time()
        for copy in copies:
            tree.clear()
            ryml.parse_substr(copy, tree)
        best = min(best, (time.process_time() - start) / batch)
    return best


def value_of(tree: ryml.Tree, node: int) -> object:
    """rapidyaml gives no scalar a type. JSON's are enough for the benchmark's files."""
    children = list(ryml.children(tree, node))
    if tree.is_map(node):
        return {ryml.u(tree.key(child)): value_of(tree, child) for child in children}
    if tree.is_seq(node):
        return [value_of(tree, child) for child in children]
    text = ryml.u(tree.val(node) or b"")
    try:
        return json.loads(text or "null") if tree.is_val_plain(node) else text
    except ValueError:
        return text


def main() -> None:
    text = Path(sys.argv[2]).read_bytes()
    tree = ryml.parse_in_arena(text)
    print(json.dumps(value_of(tree, tree.root_id())))
    print(best_seconds(text, ryml.Tree()) - best_seconds(b" ", ryml.Tree()), file=sys.stderr)


main()
