//! Lockstep's protocol in front of zizmor's crates for expressions and workflows; see docs/third-party.md.

use github_actions_expressions::call::{Call, Function};
use github_actions_expressions::{Evaluation, Expr, Origin, SpannedExpr};
use github_actions_models::workflow::Workflow;
use lockstep_protocol::{Value, json, rejection, serve, unsupported};

fn main() -> std::io::Result<()> {
    let hello = json!({
        "name": "zizmor",
        "version": "1.32.0",
        "languages": ["expr", "fromjson", "workflow"],
        "ops": ["expr:eval", "expr:parse", "fromjson:eval", "workflow:parse"],
        "lacks": ["job_functions", "filters", "calls", "context", "bad_utf8"],
    });
    serve(hello, answer)
}

fn answer(request: &Value, input: &str) -> Value {
    match (request["lang"].as_str(), request["op"].as_str()) {
        (Some("expr"), op @ (None | Some("parse"))) => match Expr::parse(input) {
            Err(error) => rejection("parse", &error.to_string()),
            Ok(_) if op.is_some() => json!({"status": "ok"}),
            Ok(tree) => describe(tree.inner),
        },
        (Some("fromjson"), None) => describe(call(Function::FromJSON, input.into())),
        (Some("workflow"), Some("parse")) if request.get("files").is_some() => {
            json!({"status": "unsupported", "lacks": "calls"})
        }
        (Some("workflow"), Some("parse")) => match yaml_serde::from_str::<Workflow>(input) {
            Err(error) => rejection("parse", &error.to_string()),
            Ok(_) => json!({"status": "ok"}),
        },
        _ => unsupported("no such language or op"),
    }
}

fn call(func: Function, inner: Expr<'_>) -> Expr<'_> {
    let origin = Origin::new(0..0, "");
    let args = vec![SpannedExpr { origin, inner }];
    Expr::Call(Call { func, args })
}

// The crate folds constants. It gives nothing for an error, as for what depends on a context.
fn describe(tree: Expr<'_>) -> Value {
    let (Some(value), Some(as_json)) = (tree.consteval(), call(Function::ToJSON, tree).consteval())
    else {
        return json!({"status": "unsupported", "lacks": "context"});
    };
    let kind = match value {
        Evaluation::Null => "Null",
        Evaluation::Boolean(_) => "Boolean",
        Evaluation::Number(_) => "Number",
        Evaluation::String(_) => "String",
        Evaluation::Array(_) => "Array",
        Evaluation::Object(_) => "Object",
    };
    json!({
        "status": "ok",
        "kind": kind,
        "text": value.sema().to_string(),
        "json": as_json.sema().to_string(),
    })
}
