"""usage: time_grammarinator.py FOLDER DEPTH MORE BYTES

A timer (see timer.h) for Grammarinator, which is installed in FOLDER with the generator that it made of
Json.g4. A round generates inputs until it has BYTES. MORE is the chance that a list goes on.
"""

import importlib
import json
import random
import sys
import time
from typing import Any

sys.path.insert(0, sys.argv[1])
runtime: Any = importlib.import_module("grammarinator.runtime")
generator: Any = importlib.import_module("JsonGenerator").JsonGenerator

ROUNDS = 3


def generate(depth: int, more: float, size: int) -> list[str]:
    random.seed(1)
    lists = {(rule, index): more for rule in ("array", "jsonObject") for index in (0, 1)}
    model = runtime.WeightedModel(runtime.DefaultModel(), probs=lists) if more != 0.5 else None
    texts = []
    while size > 0:
        texts.append(str(generator(model=model, limit=runtime.RuleSize(depth, float("inf"))).document()))
        size -= len(texts[-1].encode())
    return texts


def main() -> None:
    best = float("inf")
    size = int(sys.argv[4])
    for _ in range(ROUNDS):
        start = time.process_time()
        texts = generate(int(sys.argv[2]), float(sys.argv[3]), size)
        # Its last input may go far past the size, which is not held against it.
        best = min(best, (time.process_time() - start) * size / sum(len(text.encode()) for text in texts))
    for text in texts:
        print(json.dumps(text))
    print(best, file=sys.stderr)


main()
