"""Lockstep's protocol in front of the C++ Jsonnet; see docs/oracles.md."""

import base64
import resource

import _jsonnet
from lockstep_adapter import Fields, rejection, serve, unsupported

MAIN_FILE = "main.jsonnet"
MAX_MEMORY = 3 << 30
KEYWORDS = {
    "ext_str": "ext_vars",
    "ext_code": "ext_codes",
    "tla_str": "tla_vars",
    "tla_code": "tla_codes",
    "max_stack": "max_stack",
}


def evaluate(code: str, keywords: Fields, files: dict[str, bytes]) -> Fields:
    def import_file(_folder: str, path: str) -> tuple[str, bytes]:
        if path not in files:
            raise RuntimeError("no match locally or in the Jsonnet library paths.")
        return path, files[path]

    try:
        text = _jsonnet.evaluate_snippet(MAIN_FILE, code, import_callback=import_file, **keywords)
    except RuntimeError as error:
        message = str(error)
        if message.startswith("INTERNAL ERROR"):
            return {"status": "crash", "message": message}
        stage = "parse" if message.startswith(f"STATIC ERROR: {MAIN_FILE}") else "eval"
        return rejection(stage, message)
    except (TypeError, ValueError):
        return unsupported("the binding passes only UTF-8 text without NUL")
    return {"status": "ok", "text": text}


def answer(request: Fields) -> Fields:
    source = request["input"]
    options = request.get("options") or {}
    if "\0" in source:
        return unsupported("the binding passes only UTF-8 text without NUL")
    if request.get("op") or any(value for name, value in options.items() if name not in KEYWORDS):
        return unsupported("the binding has no other op or output mode")
    if request.get("lang") == "yaml":
        return evaluate("std.parseYaml(std.extVar('input'))", {"ext_vars": {"input": source}}, {})
    if request.get("lang") != "jsonnet":
        return unsupported("no such language")
    files = {name: text.encode() for name, text in request.get("files", {}).items()}
    files |= {name: base64.b64decode(data) for name, data in request.get("files_base64", {}).items()}
    return evaluate(source, {KEYWORDS[name]: options[name] for name in options if name in KEYWORDS}, files)


def main() -> None:
    resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, MAX_MEMORY))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    hello = {"name": "cpp-jsonnet", "version": _jsonnet.version, "languages": ["jsonnet", "yaml"]}
    serve(hello | {"ops": ["eval"], "lacks": ["bad_utf8", "option:output", "option:string"]}, answer)


if __name__ == "__main__":
    main()
