"""Python's json module, as an implementation of fromJSON."""

import json

from lockstep_adapter import Fields, rejection, serve, unsupported

KINDS = {type(None): "Null", bool: "Boolean", float: "Number", str: "String", list: "Array", dict: "Object"}


def answer(request: Fields) -> Fields:
    if request["lang"] != "fromjson" or "op" in request:
        return unsupported("it only reads JSON")
    try:
        value = json.loads(request["input"])
    except ValueError as error:
        return rejection("eval", str(error))
    kind = KINDS.get(type(value), "Number")
    printed = json.dumps(value, indent=2, ensure_ascii=False)
    text = {"Null": "", "String": value, "Array": kind, "Object": kind}.get(kind, printed)
    return {"status": "ok", "kind": kind, "text": text, "json": printed}


serve({"name": "python-json", "languages": ["fromjson"], "lacks": ["lenient"]}, answer)
