//! Lockstep's protocol in front of jrsonnet; see docs/third-party.md.

// An interned string hashes by its address, which its reference count does not change.
#![allow(clippy::mutable_key_type)]

use std::collections::HashMap;
use std::rc::Rc;

use jrsonnet_evaluator::error::ErrorKind;
use jrsonnet_evaluator::function::CallLocation;
use jrsonnet_evaluator::manifest::JsonFormat;
use jrsonnet_evaluator::stack::limit_stack_depth;
use jrsonnet_evaluator::tla::TlaArg;
use jrsonnet_evaluator::trace::PathResolver;
use jrsonnet_evaluator::{
    AsPathLike, IStr, ImportResolver, Result, SourcePath, SourceVirtual, State, apply_tla, bail,
};
use jrsonnet_gcmodule::{Acyclic, collect_thread_cycles};
use jrsonnet_stdlib::{ContextInitializer, TracePrinter};
use lockstep_protocol::{Value, json, rejection, serve, unsupported};

/// The default of the `jrsonnet` command.
const MAX_STACK: usize = 512;
const OPTIONS: [&str; 4] = ["ext_str", "ext_code", "tla_str", "tla_code"];

/// A request's files, found by their exact names.
#[derive(Acyclic)]
struct Files(HashMap<String, String>);

impl ImportResolver for Files {
    fn resolve_from(&self, _from: &SourcePath, path: &dyn AsPathLike) -> Result<SourcePath> {
        let name = path.as_path().to_owned().to_string();
        Ok(SourcePath::new(SourceVirtual(name.into())))
    }

    fn load_file_contents(&self, resolved: &SourcePath) -> Result<Vec<u8>> {
        let name = resolved.downcast_ref::<SourceVirtual>();
        match name.and_then(|name| self.0.get(name.0.as_str())) {
            Some(text) => Ok(text.clone().into_bytes()),
            None => bail!("no file {resolved}"),
        }
    }
}

#[derive(Acyclic)]
struct Silence;

impl TracePrinter for Silence {
    fn print_trace(&self, _place: CallLocation, _text: IStr) {}
}

fn main() -> std::io::Result<()> {
    let hello = json!({
        "name": "jrsonnet",
        "version": "0.5.0-pre98",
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
    collect_thread_cycles();
    let outcome = match request["lang"].as_str() {
        Some("jsonnet") => evaluate(input, &request["files"], &request["options"]),
        Some("yaml") => evaluate(
            "std.parseYaml(std.extVar('input'))",
            &Value::Null,
            &json!({"ext_str": {"input": input}}),
        ),
        _ => return unsupported("no such language"),
    };
    match outcome.as_ref().map_err(|error| error.error()) {
        Ok(text) => json!({"status": "ok", "text": format!("{text}\n")}),
        Err(error @ ErrorKind::StackOverflow) => {
            json!({"status": "limit", "message": error.to_string()})
        }
        Err(error @ (ErrorKind::ImportSyntaxError { .. } | ErrorKind::StaticAnalysisError(_))) => {
            rejection("parse", &error.to_string())
        }
        Err(error) => rejection("eval", &error.to_string()),
    }
}

fn texts(object: &Value) -> impl Iterator<Item = (String, String)> {
    let members = object.as_object().into_iter().flatten();
    members.filter_map(|(name, text)| Some((name.clone(), text.as_str()?.to_owned())))
}

fn variables(strings: &Value, code: &Value) -> HashMap<IStr, TlaArg> {
    let strings = texts(strings).map(|(name, text)| (name.into(), TlaArg::String(text.into())));
    let code = texts(code).map(|(name, text)| (name.into(), TlaArg::InlineCode(text)));
    strings.chain(code).collect()
}

fn evaluate(code: &str, files: &Value, options: &Value) -> Result<String> {
    let library = ContextInitializer::new(PathResolver::FileName);
    library.settings_mut().trace_printer = Rc::new(Silence);
    library.settings_mut().ext_vars = variables(&options["ext_str"], &options["ext_code"]);
    let mut builder = State::builder();
    builder.import_resolver(Files(texts(files).collect()));
    builder.context_initializer(library);
    let state = builder.build();
    let _entered = state.enter();
    let _limited = limit_stack_depth(MAX_STACK);
    let value = state.evaluate_snippet("main.jsonnet", code)?;
    let arguments = variables(&options["tla_str"], &options["tla_code"]);
    apply_tla(&arguments, value)?.manifest(JsonFormat::cli(3))
}
