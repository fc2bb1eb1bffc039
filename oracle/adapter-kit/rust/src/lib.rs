//! The adapter's side of Lockstep's protocol; see docs/adapters.md.

use std::io::{self, Write};
use std::panic::{self, AssertUnwindSafe};

use serde_json::Map;
pub use serde_json::{Value, json};

/// The implementation refused the input at a stage, "parse" or "eval".
pub fn rejection(stage: &str, message: &str) -> Value {
    json!({"status": "error", "stage": stage, "message": message})
}

/// The implementation cannot be asked this.
pub fn unsupported(reason: &str) -> Value {
    json!({"status": "unsupported", "message": reason})
}

/// Sends `hello`, then gives each request and its input to `answer`. A panic is reported as a crash.
///
/// A request has the members of the latest `setup` line, such as `context`, unless it brings its own.
pub fn serve(mut hello: Value, answer: impl Fn(&Value, &str) -> Value) -> io::Result<()> {
    // Each line is written at once, so a stack overflow loses no earlier reply.
    let send = |line: Value| io::stdout().write_all(format!("{line}\n").as_bytes());
    hello["protocol"] = json!(1);
    send(hello)?;
    panic::set_hook(Box::new(|_| {}));
    let mut setup = Map::new();
    for request in serde_json::Deserializer::from_reader(io::stdin().lock()).into_iter() {
        let mut request: Map<String, Value> = request?;
        if let Some(given) = request.remove("setup") {
            setup.extend(serde_json::from_value::<Map<_, _>>(given)?);
            continue;
        }
        // A context is large, so it is lent and not copied.
        let mut lent: Vec<_> = setup.iter_mut().collect();
        lent.retain(|(name, _)| !request.contains_key(*name));
        for (name, value) in &mut lent {
            request.insert(name.clone(), value.take());
        }
        let mut request = Value::Object(request);
        let mut reply = match request["input"].as_str() {
            Some(input) => guarded(|| answer(&request, input)),
            None => unsupported("the input is not UTF-8 text"),
        };
        reply["id"] = request["id"].clone();
        send(reply)?;
        for (name, value) in lent {
            *value = request[name].take();
        }
    }
    Ok(())
}

fn guarded(answer: impl FnOnce() -> Value) -> Value {
    panic::catch_unwind(AssertUnwindSafe(answer)).unwrap_or_else(|cause| {
        let formatted = cause.downcast_ref::<String>().map(String::as_str);
        let message = formatted.or(cause.downcast_ref::<&str>().copied());
        json!({"status": "crash", "message": message.unwrap_or("panic")})
    })
}
