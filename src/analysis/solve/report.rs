//! A solution in words.

use serde_json::{Value as Json, json};

use super::{Goal, Solution, TriedValue};
use crate::analysis::evaluate::requirement::Requirement;
use crate::analysis::wording::figures::{self, FigureColumns, value_json};
use crate::analysis::wording::words;
use crate::base::document::{Printout, TextTable, object};
use crate::base::number::round_significant;
use crate::scenario::{Scenario, Value};

/// A solved value with enough digits to use.
pub fn solved_value(value: &Value) -> String {
    match (value, value.number()) {
        (Value::Whole(_), _) | (_, None) => value.to_string(),
        (_, Some(number)) => {
            let leading_nines = if (0.9..1.0).contains(&number) { (-(1.0 - number).log10()) as usize } else { 0 };
            Value::Real(round_significant(number, (4 + leading_nines).clamp(6, 13))).to_string()
        }
    }
}

fn setting(key: &str, tried: &TriedValue) -> String {
    format!("{key} = {}", solved_value(&tried.value))
}

fn tie_sentence(key: &str, answer: &TriedValue, [own, rival]: [&str; 2]) -> String {
    let setting = setting(key, answer);
    if answer.value.number().is_none() {
        return format!("They tie at {setting}.");
    }
    let [below, above] = if answer.holds_above { [rival, own] } else { [own, rival] };
    let event = if answer.gap.abs() < 1e-6 { "They tie" } else { "The lead changes" };
    format!("{event} at {setting}: {below} is ahead below that, and {above} above.")
}

fn target_sentence(key: &str, answer: &TriedValue, target: &Requirement) -> String {
    let overshoots = answer.value.number().is_some() && answer.gap.abs() > 1e-6 * target.bound.abs().max(1.0);
    let remark = match answer.value {
        Value::Whole(_) if answer.holds_above => ": the least that meets the target",
        Value::Whole(_) => ": the most that meets the target",
        _ if overshoots => ": the figure jumps past the target there",
        _ => "",
    };
    let reached = words::figure_of(target.figure, &answer.figures);
    format!("{} gives {} {reached}{remark}.", setting(key, answer), target.figure.name())
}

/// What a solution says, a sentence for each answer. `names` are those of the two designs of a tie.
pub fn solution_sentences(key: &str, goal: &Goal, solution: &Solution, names: [&str; 2]) -> Vec<String> {
    let [own, rival] = names;
    let chosen = &solution.chosen;
    let count = solution.answers.len();
    match goal {
        Goal::Tie(..) if solution.everywhere => vec![format!("{own} and {rival} are level at every value of {key}.")],
        Goal::Tie(_, by) if count == 0 => {
            let leader = if chosen.gap < 0.0 { rival } else { own };
            let gap = words::figure(*by, chosen.gap.abs());
            vec![
                format!("No value of {key} makes them tie: {leader} stays ahead."),
                format!("They come closest at {}, {gap} apart in {}.", setting(key, chosen), by.name()),
            ]
        }
        Goal::Target(target) if count == 0 || solution.everywhere => {
            let which = if count == 0 { "No" } else { "Every" };
            let closest = words::figure_of(target.figure, &chosen.figures);
            vec![
                format!("{which} value of {key} gives {}.", figures::requirement(target)),
                format!("The closest is {closest}, at {}.", setting(key, chosen)),
            ]
        }
        _ => {
            let mut sentences = Vec::new();
            if count > 1 {
                sentences.push(format!("There are {count} answers."));
            }
            sentences.extend(solution.answers.iter().map(|answer| match goal {
                Goal::Tie(..) => tie_sentence(key, answer, names),
                Goal::Target(target) => target_sentence(key, answer, target),
            }));
            sentences
        }
    }
}

/// What `solve` prints.
pub fn solution(scenario: &Scenario, key: &str, goal: &Goal, solution: &Solution, names: [&str; 2]) -> Printout {
    let row = |tried: &TriedValue| {
        object([json!({"key": key, "value": value_json(&tried.value)}), figures::json(&tried.figures)])
    };
    let values: Json = solution.answers.iter().map(|answer| value_json(&answer.value)).collect();
    let report = if solution.answers.is_empty() {
        Printout::new(json!({"key": key, "value": null, "values": values, "closest": row(&solution.chosen)}))
    } else {
        let rows = solution.answers.iter().map(row).collect();
        Printout::new(object([row(&solution.chosen), json!({"values": values})])).csv_rows(rows)
    };

    let shown = if solution.answers.is_empty() { std::slice::from_ref(&solution.chosen) } else { &solution.answers };
    let columns = FigureColumns::of(shown.iter().map(|tried| &tried.figures));
    let mut table = TextTable::new([format!(">{key}")].into_iter().chain(columns.headings()));
    for tried in shown {
        table.row([solved_value(&tried.value)].into_iter().chain(columns.cells(&tried.figures)));
    }
    let title = match goal {
        Goal::Tie(..) => format!("{} · {} against {}", scenario.task_title(), names[0], names[1]),
        Goal::Target(_) => words::title(scenario),
    };
    report.heading(title).texts(solution_sentences(key, goal, solution, names)).table(table)
}
