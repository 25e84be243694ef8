//! The model against other people's results. This makes docs/validation.md and its plots, and checks the measured
//! figures of the lesson `reality`.

#![allow(
    clippy::disallowed_macros,
    clippy::disallowed_methods,
    clippy::disallowed_types,
    reason = "only the core may not"
)]

mod advice;
mod data;
mod engine;
mod judges;
mod levers;
mod page;
mod plot;
mod reality;
mod repeats;
mod rescues;
mod samples;
mod study;
mod turns;

use std::fs;
use std::path::Path;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

#[test]
#[ignore = "reads ../shared/data"]
fn the_page_and_its_plots_are_current() {
    let data = data::folder();
    for (name, text) in page::files(&data) {
        let path = Path::new(ROOT).join(&name);
        if std::env::var_os("UPDATE_DOCS").is_some() {
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(&path, &text).unwrap();
        }
        let stored = fs::read_to_string(&path).unwrap_or_default().replace("\r\n", "\n");
        assert!(stored == text, "{name} is out of date: run UPDATE_DOCS=1 cargo test --test validation -- --ignored");
    }
}
