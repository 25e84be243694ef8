//! The experiments in words, for the board and for every report.

use super::results::extent;
use super::{Citation, Contradiction, Cost, CostBasis, Prediction, StudyResult, TestedMove};
use crate::analysis::wording::words;
use crate::base::text::{join_list, plural};
use crate::engine::Figure;
use crate::scenario::{Field, Value, fields};

pub const MODEL_LABELLED: &str = "The matching of studies to our levers is model-labelled.";
pub const OWN_METHOD: &str = "the authors tested their own method";
pub const DERIVED: &str = "derived from other figures, not measured";

/// A change in success: "+6.8", "−3.0", "0".
pub fn points(points: f64) -> String {
    words::signed(Figure::Success, points / 100.0)
}

/// A ratio of costs: "×0.47", "×2.6", "×11".
pub fn ratio(ratio: f64) -> String {
    match ratio {
        ..1.095 => format!("×{ratio:.2}"),
        ..9.95 => format!("×{ratio:.1}"),
        _ => format!("×{ratio:.0}"),
    }
}

/// A study's cost, for a column. One that was not measured is in brackets, and none is empty.
pub fn cost(cost: Option<Cost>) -> String {
    match cost {
        None => String::new(),
        Some(Cost { ratio: derived, basis: CostBasis::Derived }) => format!("({})", ratio(derived)),
        Some(measured) => ratio(measured.ratio),
    }
}

fn range([low, high]: [f64; 2], word: fn(f64) -> String) -> String {
    if word(low) == word(high) { word(low) } else { format!("{} to {}", word(low), word(high)) }
}

fn studies(count: usize) -> String {
    if count == 1 { "1 study".into() } else { format!("{count} studies") }
}

/// "A team", for a heading.
pub fn title(tested: TestedMove) -> String {
    let (first, rest) = tested.phrase().split_at(1);
    first.to_uppercase() + rest
}

/// "helped in 5 studies and hurt in 5".
pub fn counts(tested: TestedMove) -> String {
    let results = tested.results();
    match (results.helped, results.hurt, results.level()) {
        (helped, 0, 0) => format!("helped in all {}", studies(helped)),
        (0, hurt, 0) => format!("hurt in all {}", studies(hurt)),
        (helped, hurt, 0) => format!("helped in {} and hurt in {hurt}", studies(helped)),
        (helped, hurt, level) => format!("helped in {helped} of {} and hurt in {hurt}", studies(helped + hurt + level)),
    }
}

/// "In experiments, a team helped in 5 studies and hurt in 5."
pub fn line(tested: TestedMove) -> String {
    format!("In experiments, {} {}.", tested.phrase(), counts(tested))
}

/// The least and the greatest of the studies' results: "−18.4 to +11.4".
pub fn points_found(tested: TestedMove) -> String {
    let found = extent(tested.results().studies.iter().map(|result| result.points));
    found.map_or_else(String::new, |found| range(found, points))
}

/// The measured costs, and how many studies they are from: "×1.04 to ×4.5 (3)".
pub fn costs_found(tested: TestedMove) -> Option<String> {
    let ratios = tested.results().measured_cost_ratios();
    let count = ratios.len();
    Some(format!("{} ({count})", range(extent(ratios)?, ratio)))
}

/// What a setting that nobody has tested is called in a sentence.
pub(super) fn untested_phrase(lever: &Field, setting: &Value) -> String {
    match setting {
        _ if lever == &fields::STRATEGY_MODEL => "a change of model".into(),
        Value::Word(word) => format!("{} = {word}", lever.leaf()),
        _ => format!("the number of {}", lever.leaf()),
    }
}

pub fn untested(lever: &Field, setting: &Value) -> String {
    none_tests(&untested_phrase(lever, setting))
}

pub(super) fn none_tests(phrase: &str) -> String {
    format!("None of these experiments tests {phrase}.")
}

/// The line for a lever at a setting.
pub fn setting_line(lever: &Field, setting: &Value) -> String {
    TestedMove::cited_at(lever, setting).map_or_else(|| untested(lever, setting), line)
}

/// A whole sentence.
pub fn citation(citation: &Citation) -> String {
    match citation {
        Citation::Made(tested) => line(*tested),
        Citation::Undone(tested) => format!("This gives up {}, which {}.", tested.phrase(), counts(*tested)),
        Citation::Untested(lever, setting) => untested(lever, setting),
    }
}

/// A clause for a list: "a team helped in 5 studies and hurt in 5".
pub fn brief(citation: &Citation) -> String {
    match citation {
        Citation::Made(tested) => format!("{} {}", tested.phrase(), counts(*tested)),
        Citation::Undone(tested) => format!("{} (given up here) {}", tested.phrase(), counts(*tested)),
        Citation::Untested(lever, setting) => {
            format!("{} is untested", untested_phrase(lever, setting))
        }
    }
}

/// The experiments' side of a contradiction: "3 studies measured ×1.04 to ×4.5 the cost".
pub fn found_instead(tested: TestedMove, contradiction: Contradiction) -> String {
    let results = tested.results();
    match contradiction {
        Contradiction::Cost { measured, .. } => {
            format!("{} measured {} the cost", studies(results.measured_cost_ratios().len()), range(measured, ratio))
        }
        Contradiction::Success { found, .. } => {
            format!("{} found {} points", studies(results.studies.len()), range(found, points))
        }
    }
}

/// "3 studies measured ×1.04 to ×4.5 the cost, but the textbook says ×0.52."
pub fn contradiction(prediction: &Prediction) -> Option<String> {
    let who = if prediction.is_textbook { "the textbook" } else { "this board" };
    let contradiction = prediction.contradiction?;
    let predicted = match contradiction {
        Contradiction::Cost { predicted, .. } => ratio(predicted),
        Contradiction::Success { predicted, .. } => points(predicted),
    };
    let reason = if prediction.lacks_work_factor { ": its steps list all the work, so none is repeated" } else { "" };
    Some(format!("{}, but {who} says {predicted}{reason}.", found_instead(prediction.tested, contradiction)))
}

/// All that is known of a study's result, each with its label.
pub fn details(result: &StudyResult) -> Vec<(&'static str, String)> {
    let study = result.study;
    let mut found = format!("{} points, ", points(result.points));
    found += &match extent(result.pairs.iter().map(|pair| pair.points())) {
        Some(ends) if result.pairs.len() > 1 => {
            format!("the median of {} from {}", plural(result.pairs.len() as u64, "pair"), range(ends, points))
        }
        _ => "in one pair".into(),
    };
    let cost = match result.cost {
        None => "not reported".into(),
        Some(Cost { ratio: own, basis: CostBasis::Dollars }) => format!("{} in dollars", ratio(own)),
        Some(Cost { ratio: own, basis: CostBasis::Tokens }) => format!("{} in tokens", ratio(own)),
        Some(Cost { ratio: own, basis: CostBasis::Derived }) => format!("about {}, {DERIVED}", ratio(own)),
    };
    let mut details = vec![
        ("Compared", result.arms().join("; ")),
        ("Benchmarks", join_list(result.benchmarks(), "and")),
        ("Models", join_list(result.models(), "and")),
        ("Found", found),
        ("Cost", cost),
        ("Source", format!("{}, \"{}\", {} ({})", study.cite, study.title, study.address, result.places().join("; "))),
    ];
    details.extend(study.own_method.then(|| ("Note", OWN_METHOD.into())));
    details
}
