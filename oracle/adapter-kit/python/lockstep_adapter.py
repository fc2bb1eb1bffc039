"""The adapter's side of Lockstep's protocol; see docs/adapters.md. Copy this file beside your adapter."""

import json
import os
import platform
import re
import sys
import traceback
from collections.abc import Callable
from typing import Any

Fields = dict[str, Any]

_HALF_A_PAIR = re.compile("[\ud800-\udfff]")


def rejection(stage: str, message: str) -> Fields:
    """The implementation refused the input at a stage, "parse" or "eval"."""
    return {"status": "error", "stage": stage, "message": message}


def unsupported(reason: str) -> Fields:
    """The implementation cannot be asked this."""
    return {"status": "unsupported", "message": reason}


def _reply_to(request: Fields, answer: Callable[[Fields], Fields]) -> Fields:
    if "input" not in request:
        return unsupported("the input is not UTF-8 text")
    try:
        return answer(request)
    except Exception as error:
        traceback.print_exc()
        return {"status": "crash", "message": f"{type(error).__name__}: {error}"}


def serve(hello: Fields, answer: Callable[[Fields], Fields]) -> None:
    """Sends `hello`, then gives each request to `answer`. An exception is reported as a crash.

    A request has the members of the latest `setup` line, such as `context`, unless it brings its own.
    From here on, whatever the implementation prints goes to stderr.
    """
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)

    # Each line is flushed, so an abort in native code loses no earlier reply.
    def send(line: Fields) -> None:
        text = _HALF_A_PAIR.sub("\ufffd", json.dumps(line, ensure_ascii=False))
        replies.write(text.encode() + b"\n")
        replies.flush()

    send({"protocol": 1, "runtime": f"Python {platform.python_version()} {platform.machine()}", **hello})
    setup: Fields = {}
    for request in map(json.loads, filter(bytes.strip, sys.stdin.buffer)):
        if "setup" in request:
            setup |= request["setup"]
        else:
            send({**_reply_to(setup | request, answer), "id": request.get("id")})
