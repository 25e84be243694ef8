//! A against B: the verdict, the figures behind it, and what was made of them.

mod findings;
mod fitted;
pub mod sentences;

use serde_json::{Value as Json, json};

pub use fitted::with_scenario;

use super::findings::AbFinding;
use super::{AbTest, Method, POWER, SideSummary, TaskList, Verdict};
use crate::analysis::wording::words;
use crate::base::document::{Printout, TextTable};
use crate::base::stats::COVERAGE;
use crate::base::text::{grouped, shorten};

/// How many tasks of a list the text names.
const NAMED: usize = 3;
/// The keys of the JSON that are lists of any length, and so are no columns of CSV.
const LISTS: [&str; 5] = ["won", "lost", "first_only_in_a", "first_only_in_b", "notes"];

fn run_json(run: &SideSummary) -> Json {
    json!({
        "name": run.name,
        "trials": run.trials.trials(),
        "success": run.success,
        "dollars": run.dollars,
        "cost_per_success": run.cost_per_success(),
        "tokens": run.tokens,
        "seconds": run.seconds,
    })
}

fn json(test: &AbTest, notes: &[String]) -> Json {
    let overlap = test.overlap;
    json!({
        "tasks": test.tasks,
        "a": run_json(&test.a),
        "b": run_json(&test.b),
        "difference": test.difference,
        "interval": test.interval,
        "p_value": test.p_value,
        "wins": test.wins.count,
        "losses": test.losses.count,
        "ties": test.ties(),
        "too_close": test.verdict() == Verdict::TooClose,
        "tasks_to_settle": test.tasks_to_settle,
        "coverage": COVERAGE,
        "power": POWER,
        "test": match test.method {
            Method::Sign => "sign",
            Method::Permutation => "permutation",
            Method::DrawnPermutation(_) => "drawn_permutation",
        },
        "overlap": {"both": overlap.both, "only_a": overlap.only_a, "only_b": overlap.only_b, "neither": overlap.neither},
        "only_in_a": test.a.unpaired.count,
        "only_in_b": test.b.unpaired.count,
        "won": test.wins.first,
        "lost": test.losses.first,
        "first_only_in_a": test.a.unpaired.first,
        "first_only_in_b": test.b.unpaired.first,
        "notes": notes,
    })
}

/// A heading and each run's figure under it, for the figures that either run has.
pub fn figures(test: &AbTest) -> Vec<(&'static str, [String; 2])> {
    let column = |heading, figure: fn(&SideSummary) -> Option<f64>, in_words: fn(f64) -> String| {
        let values = [&test.a, &test.b].map(figure);
        let cells = values.map(|value| value.map_or("–".into(), in_words));
        values.iter().any(Option::is_some).then_some((heading, cells))
    };
    let columns = [
        column("success", |run| Some(run.success), words::percent),
        column("a trial", |run| run.dollars, words::dollars),
        column("a success", SideSummary::cost_per_success, words::dollars),
        column("time", |run| run.seconds, words::seconds),
        column("tokens", |run| run.tokens, words::amount),
    ];
    columns.into_iter().flatten().collect()
}

fn table(test: &AbTest) -> TextTable {
    let columns = figures(test);
    let heading =
        |heading: &str| if heading.starts_with("a ") { format!(">cost of {heading}") } else { format!(">{heading}") };
    let headings = columns.iter().map(|(own, _)| heading(own));
    let mut table = TextTable::new([String::new(), "run".into(), ">trials".into()].into_iter().chain(headings));
    for (side, (letter, run)) in [("A", &test.a), ("B", &test.b)].into_iter().enumerate() {
        let start = [letter.into(), run.name.clone(), grouped(run.trials.trials())];
        table.row(start.into_iter().chain(columns.iter().map(|(_, cells)| cells[side].clone())));
    }
    table
}

/// "x, y, z and 51 more".
fn named(tasks: &TaskList) -> String {
    let names: Vec<_> = tasks.first.iter().take(NAMED).map(|name| shorten(name, 40)).collect();
    match tasks.count - names.len() as u64 {
        0 => names.join(", "),
        more => format!("{} and {} more", names.join(", "), grouped(more)),
    }
}

fn tasks_table(test: &AbTest) -> TextTable {
    let mut table = TextTable::new(["", ">tasks", "which"]);
    table.row(["B wins".into(), grouped(test.wins.count), named(&test.wins)]);
    table.row(["B loses".into(), grouped(test.losses.count), named(&test.losses)]);
    table.row(["tied".into(), grouped(test.ties()), String::new()]);
    table
}

/// `findings` say how the files were read, and which tasks were left out.
pub fn report(test: &AbTest, findings: &[AbFinding]) -> Printout {
    let notes = findings::notes(findings);
    let json = json(test, &notes);
    let mut row = json.clone();
    if let Json::Object(members) = &mut row {
        members.retain(|key, _| !LISTS.contains(&key.as_str()));
    }
    Printout::new(json)
        .csv_rows(row)
        .heading(sentences::verdict(test))
        .table(table(test))
        .text(format!("{} {}", sentences::difference(test), sentences::method(test)))
        .texts(sentences::what_would_settle(test))
        .table(tasks_table(test))
        .texts(notes)
}
