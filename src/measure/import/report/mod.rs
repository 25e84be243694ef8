//! An import: what was read, the pipeline that was found, and how well it gives back the traces.

mod data;
mod findings;
mod pipeline;
mod sentences;

use super::Import;
use super::infer::{FigureCheck, FitCheck};
use crate::analysis::wording::words;
use crate::base::document::{Printout, TextTable};
use crate::base::text::{grouped, plural, shorten};

pub use sentences::{NextCommand, remarks};

const MOST_AGENTS: usize = 8;
const UNKNOWN: &str = "unknown";

pub fn report(import: &Import, next: &NextCommand) -> Printout {
    let runs = plural(import.found.totals.traces, "run");
    let (advice, command) = next.of(import);
    let setbacks = [sentences::repeats(&import.found), sentences::errors(&import.found)];
    let setbacks = setbacks.into_iter().flatten().reduce(|repeats, errors| format!("{repeats} {errors}"));
    Printout::new(data::json(import))
        .heading(format!("{}: {runs} from {}", import.found.scenario.task_title(), import.reading.files))
        .passages_of(agents(import))
        .text(sentences::what_was_read(import))
        .table(pipeline::table(&import.found))
        .texts(pipeline::rest(&import.found))
        .table(fit_table(&import.found.fit))
        .text(sentences::accuracy(import))
        .texts(setbacks)
        .list(findings::caveats(import))
        .text(advice)
        .code("sh", command)
}

/// The agents of files that hold several.
fn agents(import: &Import) -> Printout {
    let Some(mixture) = sentences::mixture(import) else { return Printout::default() };
    let mut table = TextTable::new(["agent", ">runs", "to import it"]);
    for agent in import.reading.agents.iter().take(MOST_AGENTS) {
        table.row([shorten(&agent.name, 40), grouped(agent.runs), agent.flag()]);
    }
    let unshown = import.reading.agents.len().saturating_sub(MOST_AGENTS) as u64;
    let rest = (unshown > 0).then(|| format!("--format json lists {} more.", grouped(unshown)));
    Printout::default().text(mixture).table(table).texts(rest)
}

fn fit_table(fit: &FitCheck) -> TextTable {
    let mut table = TextTable::new(["a run's", ">observed", ">modelled", ""]);
    let mut add = |name: &str, row: FigureCheck, show: fn(f64) -> String, unmodelled: &str| {
        table.row([
            name.into(),
            row.observed.map_or(UNKNOWN.into(), show),
            row.modelled.map_or(unmodelled.into(), show),
            match row {
                FigureCheck { is_poor: true, .. } => "poor fit".into(),
                FigureCheck { observed: None, modelled: Some(_), .. } => "rests on defaults".into(),
                _ => String::new(),
            },
        ]);
    };
    add("success", fit.success, words::percent, "placeholder");
    add("tokens", fit.tokens, |tokens| grouped(tokens.round() as u64), UNKNOWN);
    add("dollars", fit.dollars, words::dollars, UNKNOWN);
    add("mean seconds", fit.seconds, seconds, UNKNOWN);
    add("median seconds", fit.median_seconds, seconds, UNKNOWN);
    add("95th-percentile seconds", fit.p95_seconds, seconds, UNKNOWN);
    table
}

/// Short times keep enough digits to be compared.
fn seconds(seconds: f64) -> String {
    if seconds > 0.0 && seconds < 1.0 { format!("{seconds:.3} s") } else { words::seconds(seconds) }
}
