//! A against B: the verdict, the figures behind it, and what was made of them.

mod findings;
mod fitted;
pub mod sentences;

use serde_json::{Value as Json, json};

pub use findings::notes;
pub use fitted::with_scenario;

use super::findings::AbFinding;
use super::{AbTest, Comparison, GateResult, Method, POWER, Sampling, SideSummary, TaskList, Verdict};
use crate::analysis::wording::words;
use crate::base::document::{Printout, TextTable, object};
use crate::base::stats::COVERAGE;
use crate::base::text::{grouped, shorten};

/// How many tasks of a list the text names.
const NAMED: usize = 3;
/// The keys of the JSON that are lists of any length, and so are no columns of CSV.
const LISTS: [&str; 6] = ["gates", "won", "lost", "first_only_in_a", "first_only_in_b", "notes"];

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

fn comparison_json(found: &Comparison) -> Json {
    json!({
        "difference": found.difference,
        "interval": found.interval,
        "p_value": found.p_value,
        "wins": found.wins.count,
        "losses": found.losses.count,
        "ties": found.ties,
        "too_close": found.verdict() == Verdict::TooClose,
        "tasks_to_settle": found.tasks_to_settle,
    })
}

fn means_json(found: &Comparison) -> Json {
    let [a, b] = found.means.values;
    object([json!({"a": a, "b": b}), comparison_json(found)])
}

/// `found` is the comparison that the outermost keys describe.
fn json(test: &AbTest, found: &Comparison) -> Json {
    let overlap = test.overlap.map(|overlap| {
        json!({"both": overlap.both, "only_a": overlap.only_a, "only_b": overlap.only_b, "neither": overlap.neither})
    });
    let sides = json!({"tasks": test.tasks(), "a": run_json(&test.a), "b": run_json(&test.b)});
    let details = json!({
        "coverage": COVERAGE,
        "power": POWER,
        "test": match found.method {
            Method::Sign => "sign",
            Method::Permutation => "permutation",
            Method::DrawnPermutation(_) => "drawn_permutation",
            Method::TrialPermutation => "trial_permutation",
            Method::UnpairedPermutation => "unpaired_permutation",
            Method::Welch => "welch",
        },
        "overlap": overlap,
        "only_in_a": test.a.unpaired.count,
        "only_in_b": test.b.unpaired.count,
        "won": found.wins.first,
        "lost": found.losses.first,
        "first_only_in_a": test.a.unpaired.first,
        "first_only_in_b": test.b.unpaired.first,
    });
    let sampling = match found.sampling {
        Sampling::Tasks => Json::Null,
        Sampling::Clusters => json!({"clusters": found.means.units[0] as u64}),
        Sampling::Unpaired => json!({"paired": false}),
    };
    let mean = test.score.as_ref().map_or(Json::Null, |score| json!({"mean": means_json(score)}));
    object([sides, comparison_json(found), details, sampling, mean])
}

fn gate_json(result: &GateResult) -> Json {
    let found = &result.comparison;
    let gate = json!({"figure": found.metric.word(), "passed": result.is_passed(), "margin": result.margin});
    object([gate, means_json(found)])
}

fn gates_json(gates: &[GateResult]) -> Json {
    if gates.is_empty() {
        return Json::Null;
    }
    json!({"passed": gates.iter().all(GateResult::is_passed), "gates": gates.iter().map(gate_json).collect::<Vec<_>>()})
}

/// A printout of this JSON, which has one row in CSV.
fn printout(json: Json) -> Printout {
    let mut row = json.clone();
    if let Json::Object(members) = &mut row {
        members.retain(|key, _| !LISTS.contains(&key.as_str()));
    }
    Printout::new(json).csv_rows(row)
}

/// A heading and each run's figure under it, for the figures that either run has.
pub fn figures(test: &AbTest) -> Vec<(&'static str, [String; 2])> {
    let column = |heading, figure: fn(&SideSummary) -> Option<f64>, in_words: fn(f64) -> String| {
        let values = [&test.a, &test.b].map(figure);
        let cells = values.map(|value| value.map_or("–".into(), in_words));
        values.iter().any(Option::is_some).then_some((heading, cells))
    };
    let columns = [
        test.score.as_ref().map(|score| ("mean score", score.means.values.map(words::score))),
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

fn tasks_table(found: &Comparison) -> TextTable {
    let mut table = TextTable::new(["", ">tasks", "which"]);
    table.row(["B wins".into(), grouped(found.wins.count), named(&found.wins)]);
    table.row(["B loses".into(), grouped(found.losses.count), named(&found.losses)]);
    table.row(["tied".into(), grouped(found.ties), String::new()]);
    table
}

/// `findings` say how the files were read, and which tasks were left out. `is_of_scores` is whether the JSON's
/// `difference` and the keys beside it describe the mean score, and not success.
pub fn report(test: &AbTest, is_of_scores: bool, gates: &[GateResult], findings: &[AbFinding]) -> Printout {
    let notes = notes(findings);
    let leading = test.leading();
    let json = json(test, if is_of_scores { leading } else { &test.success });
    let report = printout(object([json, json!({"notes": notes}), gates_json(gates)]))
        .heading(sentences::verdict(test))
        .texts(gates.iter().map(sentences::gate))
        .table(table(test))
        .text(format!("{} {}", sentences::difference(leading), sentences::method(leading)))
        .texts(sentences::what_would_settle(test));
    let report = if leading.sampling == Sampling::Unpaired { report } else { report.table(tasks_table(leading)) };
    report.texts(sentences::passes_beside_scores(test)).texts(notes)
}

/// For runs that nothing judged, of which only the costs can be compared.
pub fn report_on_gates(gates: &[GateResult], findings: &[AbFinding]) -> Printout {
    let notes = notes(findings);
    printout(object([gates_json(gates), json!({"notes": notes})])).texts(gates.iter().map(sentences::gate)).texts(notes)
}
