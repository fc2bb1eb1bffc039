"""One fault. The package's docstring explains the fields."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Fault:
    language: str
    name: str
    witness: str
    function: str
    code: str
    replaces: str = ""
    inside: str = ""  # the fault on whose wrong path alone this one fires
    late: bool = False
