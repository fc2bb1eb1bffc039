//! usage: time-jinja askama|minijinja TEMPLATE DATA
//! A timer (see timer.h) for two Rust template engines. Only rendering is timed, into a buffer that is reused.
//! Askama compiles its templates into this program, so it takes only the name of TEMPLATE.
use std::{env, fs, hint::black_box, path::Path, time::Duration};

use askama::Template;
use cpu_time::ProcessTime;
use minijinja::{value::Serde, Environment, Value};
use serde::{de::DeserializeOwned, Deserialize};

#[derive(Template, Deserialize)]
#[template(path = "table.html")]
struct Table {
    title: String,
    rows: Vec<Row>,
}

#[derive(Deserialize)]
struct Row {
    id: u32,
    name: String,
    email: String,
    note: String,
    count: u32,
    active: bool,
}

#[derive(Template, Deserialize)]
#[template(path = "letter.html")]
struct Letter {
    customer: Person,
    order: u32,
    shipped: bool,
    date: String,
    lines: Vec<Line>,
}

#[derive(Deserialize)]
struct Person {
    name: String,
    email: String,
}

#[derive(Deserialize)]
struct Line {
    quantity: u32,
    item: String,
}

#[derive(Template, Deserialize)]
#[template(path = "catalog.html")]
struct Catalog {
    currency: String,
    sections: Vec<Section>,
}

#[derive(Deserialize)]
struct Section {
    slug: String,
    title: String,
    products: Vec<Product>,
}

#[derive(Deserialize)]
struct Product {
    id: u32,
    name: String,
    maker: Person,
    description: String,
    price: f64,
    stock: u32,
    tags: Vec<String>,
}

/// Prints the best seconds for a round, as timer.c does.
fn time(mut round: impl FnMut()) {
    let began = ProcessTime::now();
    let (mut best, mut batch, mut batches) = (f64::INFINITY, 1, 0);
    while batches < 5 || began.elapsed() < Duration::from_millis(250) {
        let start = ProcessTime::now();
        (0..batch).for_each(|_| round());
        let taken = start.elapsed();
        best = best.min(taken.as_secs_f64() / f64::from(batch));
        if taken < Duration::from_micros(500) {
            batch *= 2;
        }
        batches += 1;
    }
    eprintln!("{best:.12}");
}

fn askama<Page: Template + DeserializeOwned>(data: &str) -> String {
    let page: Page = serde_json::from_str(data).expect("reading the data");
    let mut html = String::new();
    time(|| {
        html.clear();
        black_box(&page).render_into(&mut html).expect("rendering");
    });
    html
}

fn minijinja(source: &str, data: &str) -> String {
    let mut environment = Environment::new();
    environment
        .add_template("page.html", source)
        .expect("parsing");
    let page = environment.get_template("page.html").expect("loading");
    let json: serde_json::Value = serde_json::from_str(data).expect("reading the data");
    let context = Value::from(Serde(&json));
    let mut html = Vec::new();
    time(|| {
        html.clear();
        page.render_captured_to(context.clone(), &mut html)
            .expect("rendering");
    });
    String::from_utf8(html).expect("the page is UTF-8")
}

fn main() {
    let arguments: Vec<String> = env::args().collect();
    let template = Path::new(&arguments[2]);
    let data = fs::read_to_string(&arguments[3]).expect("reading DATA");
    let name = template.file_stem().and_then(|stem| stem.to_str());
    let html = match (arguments[1].as_str(), name) {
        ("askama", Some("table")) => askama::<Table>(&data),
        ("askama", Some("letter")) => askama::<Letter>(&data),
        ("askama", Some("catalog")) => askama::<Catalog>(&data),
        ("minijinja", _) => minijinja(
            &fs::read_to_string(template).expect("reading TEMPLATE"),
            &data,
        ),
        _ => panic!("no such engine or template"),
    };
    // Both drop a template's last line feed.
    println!("{html}");
}
