//! Lockstep's protocol in front of rsjsonnet; see docs/third-party.md.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Debug;

use lockstep_protocol::{Value, json, rejection, serve, unsupported};
use rsjsonnet_lang::arena::Arena;
use rsjsonnet_lang::interner::InternedStr;
use rsjsonnet_lang::program::{
    self, Callbacks, EvalError, EvalErrorKind, EvalStackTraceItem, ImportError, LoadError,
    NativeError, Program, Thunk,
};
use rsjsonnet_lang::span::SpanId;

const OPTIONS: [&str; 4] = ["ext_str", "ext_code", "tla_str", "tla_code"];

type Variables<'p> = Vec<(InternedStr<'p>, Thunk<'p>)>;

/// A request's files, found by their exact names.
struct Files<'a, 'p> {
    texts: &'a Value,
    loaded: HashMap<String, Thunk<'p>>,
}

impl<'p> Callbacks<'p> for Files<'_, 'p> {
    fn import(
        &mut self,
        program: &mut Program<'p>,
        from: SpanId,
        path: &str,
    ) -> Result<Thunk<'p>, ImportError> {
        if !self.loaded.contains_key(path) {
            let code = self.import_str(program, from, path)?;
            let thunk = load(program, path, &code).map_err(|_| ImportError)?;
            self.loaded.insert(path.into(), thunk);
        }
        Ok(self.loaded[path].clone())
    }

    fn import_str(
        &mut self,
        _program: &mut Program<'p>,
        _from: SpanId,
        path: &str,
    ) -> Result<String, ImportError> {
        self.texts[path].as_str().map(Into::into).ok_or(ImportError)
    }

    fn import_bin(
        &mut self,
        program: &mut Program<'p>,
        from: SpanId,
        path: &str,
    ) -> Result<Vec<u8>, ImportError> {
        self.import_str(program, from, path).map(String::into_bytes)
    }

    fn trace(&mut self, _program: &mut Program<'p>, _text: &str, _stack: &[EvalStackTraceItem]) {}

    fn native_call(
        &mut self,
        _program: &mut Program<'p>,
        _name: InternedStr<'p>,
        _arguments: &[program::Value<'p>],
    ) -> Result<program::Value<'p>, NativeError> {
        Err(NativeError)
    }
}

fn main() -> std::io::Result<()> {
    let hello = json!({
        "name": "rsjsonnet",
        "version": "0.5.1",
        "languages": ["jsonnet", "yaml"],
        "ops": ["eval"],
        "lacks": ["bad_utf8", "option:output", "option:string"],
    });
    serve(hello, answer)
}

fn answer(request: &Value, input: &str) -> Value {
    let mut options = request["options"].as_object().into_iter().flatten();
    if request.get("op").is_some()
        || request.get("files_base64").is_some()
        || options.any(|(name, _)| !OPTIONS.contains(&name.as_str()))
    {
        return unsupported("only evaluation to JSON, with text files and variables");
    }
    let outcome = match request["lang"].as_str() {
        Some("jsonnet") => evaluate(input, &request["files"], &request["options"]),
        Some("yaml") => evaluate(
            "std.parseYaml(std.extVar('input'))",
            &Value::Null,
            &json!({"ext_str": {"input": input}}),
        ),
        _ => return unsupported("no such language"),
    };
    match outcome {
        Ok(text) => json!({"status": "ok", "text": format!("{text}\n")}),
        Err(reply) => reply,
    }
}

/// Only the command words its errors. The library's are shown as data, without their places.
fn describe(error: &impl Debug) -> String {
    let mut shown = format!("{error:?}");
    while let Some(start) = shown.find("Inline { offset")
        && let Some(length) = shown[start..].find('}')
    {
        shown.replace_range(start..=start + length, "_");
    }
    shown
}

fn failure(error: EvalError) -> Value {
    match error.kind {
        EvalErrorKind::StackOverflow => json!({"status": "limit", "message": "stack overflow"}),
        EvalErrorKind::Other { message, .. } => rejection("eval", &message),
        kind => rejection("eval", &describe(&kind)),
    }
}

fn load<'p>(program: &mut Program<'p>, name: &str, code: &str) -> Result<Thunk<'p>, LoadError> {
    let (context, _) = program.span_manager_mut().insert_source_context(code.len());
    program.load_source(context, code.as_bytes(), true, name)
}

fn texts(object: &Value) -> impl Iterator<Item = (&String, &str)> {
    let members = object.as_object().into_iter().flatten();
    members.filter_map(|(name, text)| Some((name, text.as_str()?)))
}

/// As the command does, this reads the code of every variable, used or not.
fn variables<'p>(
    program: &mut Program<'p>,
    strings: &Value,
    code: &Value,
) -> Result<Variables<'p>, Value> {
    let mut all = BTreeMap::new();
    for (name, text) in texts(strings) {
        all.insert(name, program.value_to_thunk(&program::Value::string(text)));
    }
    for (name, text) in texts(code) {
        let thunk = load(program, name, text).map_err(|error| rejection("eval", &describe(&error)));
        all.insert(name, thunk?);
    }
    let intern = |(name, thunk): (&String, _)| (program.intern_str(name), thunk);
    Ok(all.into_iter().map(intern).collect())
}

/// The result's text, or the reply that says why there is none.
fn evaluate(code: &str, texts: &Value, options: &Value) -> Result<String, Value> {
    let arena = Arena::new();
    let mut program = Program::new(&arena);
    let loaded = HashMap::new();
    let mut files = Files { texts, loaded };
    let root = load(&mut program, "main.jsonnet", code);
    let root = root.map_err(|error| rejection("parse", &describe(&error)))?;
    for (name, thunk) in variables(&mut program, &options["ext_str"], &options["ext_code"])? {
        program.add_ext_var(name, &thunk);
    }
    let arguments = variables(&mut program, &options["tla_str"], &options["tla_code"])?;
    let mut value = program.eval_value(&root, &mut files).map_err(failure)?;
    if value.is_function() {
        let called = program.eval_call(&root, &[], &arguments, &mut files);
        value = called.map_err(failure)?;
    } else if !arguments.is_empty() {
        let message = "top-level arguments provided, but root value is not a function";
        return Err(rejection("eval", message));
    }
    program.manifest_json(&value, true).map_err(failure)
}
