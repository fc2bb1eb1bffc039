"""The faults of the causes benchmark, which are all on at once. Many are made to look alike.

To add one, append a `Fault` to its language's module, with `late=True` if it was written after the grouping
was last tuned; those are reported apart. Its `code` is C that is wrong only while `ON` holds. It becomes the
first statement of `function`, which is looked for in all of the language's engine, or with `replaces` takes
the place of that text in the function. The witness is an input that shows the fault; Lockstep never sees it.
"""

from . import expr, jsonnet, yaml
from .fault import Fault

__all__ = ["FAULTS", "Fault"]

FAULTS = [*expr.FAULTS, *jsonnet.FAULTS, *yaml.FAULTS]
