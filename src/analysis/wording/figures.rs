//! One design's figures.

use serde_json::{Value as Json, json};

use super::{wait, words};
use crate::analysis::evaluate::requirement::Requirement;
use crate::base::document::{TextTable, object};
use crate::base::stats::COVERAGE;
use crate::base::text::grouped;
use crate::engine::simulation::SimulatedWait;
use crate::engine::{Figure, Figures, MAX_K};
use crate::scenario::{Change, Probability, Scenario, Value};

/// The figures that tell designs apart in a table.
pub const HEADLINE: [Figure; 7] = [
    Figure::Success,
    Figure::Silent,
    Figure::Stopped,
    Figure::Dollars,
    Figure::Seconds,
    Figure::PaperScore,
    Figure::Score,
];

pub fn headline_headings() -> impl Iterator<Item = String> {
    HEADLINE.into_iter().map(|figure| format!(">{}", figure.name()))
}

pub fn headline_cells(figures: &Figures) -> impl Iterator<Item = String> {
    HEADLINE.into_iter().map(|figure| words::figure_of(figure, figures))
}

/// Those of `Figure::DETAILS` that tell something about any of these designs. Where only checks stop runs, `stopped`
/// says it all.
pub fn details<'a>(designs: impl Iterator<Item = &'a Figures> + Clone) -> Vec<Figure> {
    let occurs = |figure: &Figure| designs.clone().any(|figures| figure.of(figures) > 0.0);
    let mut shown = Vec::new();
    if occurs(&Figure::StoppedByTurnLimit) || occurs(&Figure::StoppedByFailure) {
        shown.extend(Figure::STOP_CAUSES);
    }
    shown.push(Figure::ModelEscalations);
    shown.retain(occurs);
    shown
}

/// The headline figures of several designs, with the details that apply to any of them.
pub struct FigureColumns(Vec<Figure>);

impl FigureColumns {
    pub fn of<'a>(designs: impl Iterator<Item = &'a Figures> + Clone) -> Self {
        Self(with_details(&HEADLINE, &details(designs)))
    }

    pub fn headings(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|figure| match figure {
            Figure::ModelEscalations => ">escalated".into(),
            _ => format!(">{}", figure.name().replace("stopped_by_", "by ").replace("turn_", "turn ")),
        })
    }

    pub fn cells(&self, figures: &Figures) -> impl Iterator<Item = String> {
        self.0.iter().map(|figure| words::figure_of(*figure, figures))
    }
}

/// The figures with each detail in its place: the causes after `stopped`, and the rest after `escalations` or last.
pub fn with_details(figures: &[Figure], details: &[Figure]) -> Vec<Figure> {
    let mut all = figures.to_vec();
    for detail in details.iter().rev() {
        let follows = if detail.is_share() { Figure::Stopped } else { Figure::Escalations };
        let place = all.iter().position(|figure| *figure == follows).map_or(all.len(), |place| place + 1);
        all.insert(place, *detail);
    }
    all
}

pub fn json(figures: &Figures) -> Json {
    let scalars = Figure::SCALARS.map(|(figure, key)| json!({key: figure.of(figures)}));
    let rest = json!({
        "pass_all": figures.pass_all,
        "pass_any": figures.pass_any,
        "seconds_is_lower_bound": figures.seconds_are_lower_bound(),
    });
    let details = Figure::DETAILS.map(|(figure, key)| json!({key: figure.of(figures)}));
    object(scalars.into_iter().chain([rest]).chain(details))
}

pub fn value_json(value: &Value) -> Json {
    match value {
        Value::Unset => Json::Null,
        Value::Flag(flag) => json!(flag),
        Value::Whole(whole) => json!(whole),
        _ => value.number().map_or_else(|| json!(value.to_string()), |number| json!(number)),
    }
}

pub fn set_json(set: &[Change]) -> Json {
    object(set.iter().map(|change| json!({&change.key: value_json(&change.value)})))
}

/// The figures that `--per-month` adds up, with their JSON keys.
const MONTHLY: [(Figure, &str); 3] =
    [(Figure::Dollars, "dollars"), (Figure::Silent, "silent"), (Figure::Escalations, "escalations")];

/// `{per_month: {…}}`, or nothing without a number of runs.
pub fn monthly_json(runs: Option<u64>, of: impl Fn(Figure) -> f64) -> Json {
    let Some(runs) = runs else { return Json::Null };
    let mut totals = json!({"runs": runs});
    for (figure, key) in MONTHLY {
        totals[key] = json!(of(figure) * runs as f64);
    }
    json!({"per_month": totals})
}

/// Dollars, silent failures and escalations in a month.
pub fn monthly_cells(runs: u64, of: impl Fn(Figure) -> f64) -> [String; 3] {
    let [dollars, silent, escalations] = MONTHLY.map(|(figure, _)| of(figure) * runs as f64);
    [words::dollars(dollars), words::amount(silent), words::amount(escalations)]
}

pub fn monthly_text(runs: Option<u64>, of: impl Fn(Figure) -> f64) -> Option<String> {
    let runs = runs?;
    let [dollars, silent, escalations] = monthly_cells(runs, of);
    Some(format!("At {} runs a month: {dollars}, {silent} silent failures, {escalations} escalations.", grouped(runs)))
}

pub fn requirement(requirement: &Requirement) -> String {
    let bound = match requirement.figure {
        share if share.is_share() => words::value(&Value::Share(Probability::clamped(requirement.bound))),
        figure => words::figure(figure, requirement.bound),
    };
    format!("{} {} {bound}", requirement.figure.name(), requirement.relation.sign())
}

pub fn meaning(figure: Figure) -> &'static str {
    match figure {
        Figure::Success => "finished, and right",
        Figure::Silent => "finished, wrong, and nobody knows",
        Figure::Stopped => "ended with no answer",
        Figure::StoppedByCheck => "a checkpoint gave up",
        Figure::StoppedByTurnLimit => "a loop ran out of turns",
        Figure::StoppedByFailure => "a step failed, as in a timeout",
        Figure::ModelEscalations => "to another model",
        Figure::Tokens => "read and written",
        Figure::Dollars => "spent on one run",
        Figure::Seconds => "of waiting",
        Figure::Messages => "between agents",
        Figure::Escalations => "to a human",
        Figure::CollabCost => "the paper's CollabCost",
        Figure::TotalCost => "dollars, waiting and messages",
        Figure::CostPerSuccess => "dollars / success",
        Figure::PaperScore => "success − λ·collab_cost",
        Figure::Score => "success − λ·total_cost − penalty·silent",
        Figure::PassAll(_) => "all of k runs succeed",
        Figure::PassAny(_) => "at least one of k does",
    }
}

pub fn design_table(scenario: &Scenario) -> TextTable {
    let objective = &scenario.objective;
    let mut table = TextTable::new(["", ""]);
    table.row(["Task".into(), words::task(scenario)]);
    table.row(["Strategy".into(), words::strategy(scenario)]);
    table.row(["Safeguards".into(), words::safeguards(scenario)]);
    table.row(["Objective".into(), format!("λ {} · silent penalty {}", objective.lambda, objective.silent_penalty)]);
    table
}

/// Every figure, with its interval if there are any, and its simulated value if it is only a bound.
pub fn figures_table(figures: &Figures, intervals: &[(Figure, [f64; 2])], wait: Option<&SimulatedWait>) -> TextTable {
    let mut headings = vec!["figure".to_owned(), ">value".into()];
    if wait.is_some() {
        headings.push(">simulated".into());
    }
    if !intervals.is_empty() {
        headings.push(format!("{}% interval", 100.0 * COVERAGE));
    }
    headings.push("meaning".into());

    let mut table = TextTable::new(headings);
    for figure in with_details(&Figure::SCALARS.map(|(figure, _)| figure), &details([figures].into_iter())) {
        let mut cells = vec![figure.name(), words::figure_of(figure, figures)];
        if wait.is_some() {
            cells.push(wait::simulated_value(figure, figures, wait).unwrap_or_default());
        }
        if let Some((_, ends)) = intervals.iter().find(|(own, _)| *own == figure) {
            let [low, high] = ends.map(|end| words::marked(figure, end, figures.precision(figure)));
            cells.push(format!("{low} to {high}"));
        }
        cells.push(match words::one_in(figure.of(figures)) {
            Some(rarity) if figure.is_share() => format!("{}: {rarity}", meaning(figure)),
            _ => meaning(figure).into(),
        });
        table.row(cells);
    }
    table
}

pub fn between(figure: Figure, [low, high]: [f64; 2]) -> String {
    format!("{} to {}", words::figure(figure, low), words::figure(figure, high))
}

pub fn repeats_table(figures: &Figures) -> TextTable {
    let mut headings = vec!["k".to_owned()];
    headings.extend((1..=MAX_K).map(|k| format!(">{k}")));
    let mut table = TextTable::new(headings);
    for (name, chances) in [("pass^k", figures.pass_all), ("pass@k", figures.pass_any)] {
        let mut cells = vec![name.to_owned()];
        cells.extend(chances.map(words::percent));
        table.row(cells);
    }
    table
}
