//! Keys, figures and limits in plain words, for Explore's questions and answers.

use crate::analysis::evaluate::requirement::{Relation, Requirement};
use crate::analysis::wording::words;
use crate::engine::Figure;
use crate::scenario::{Key, KeyScope, Probability, Scenario, Value, fields};

/// What a key is called in a sentence. A lever has its name, and not its symbol.
pub fn key_name(key: Key, scenario: &Scenario) -> String {
    if key.is(&fields::TASK_MEAN_ACCURACY) {
        "average accuracy".into()
    } else if key.scope == KeyScope::Top && !key.field.symbol.is_empty() {
        key.field.label.to_lowercase()
    } else {
        words::key(key, scenario)
    }
}

/// What an axis is called. The keys that the charts open on are spelled out.
pub fn axis_name(key: Key, scenario: &Scenario) -> String {
    if key.is(&fields::TASK_MEAN_ACCURACY) || key.is(&fields::TASK_ACCURACY) {
        "chance that one step is right".into()
    } else if key.is(&fields::TASK_COUPLING) {
        "how much steps depend on each other".into()
    } else if key.is(&fields::TASK_NOVELTY) {
        "chance of needing an unplanned path".into()
    } else {
        key_name(key, scenario)
    }
}

/// What a figure is called in a sentence.
pub fn figure_name(figure: Figure) -> String {
    match figure {
        Figure::Success => "success".into(),
        Figure::Silent => "unnoticed failure".into(),
        Figure::PaperScore => "paper's score".into(),
        other => words::label(other),
    }
}

/// What a figure's axis is called.
pub fn figure_axis_name(figure: Figure) -> String {
    match figure {
        Figure::Success => "requests that end right".into(),
        Figure::Silent => "requests that end wrong, unnoticed".into(),
        other => figure_name(other),
    }
}

/// What the figure that ranks designs means, as a sentence that follows another. Success needs none.
pub fn ranking_note(by: Figure) -> &'static str {
    match by {
        Figure::Score => " The score is success, less a charge for cost and for unnoticed errors.",
        Figure::PaperScore => " The paper's score is success, less a charge for the agents' messages.",
        _ => "",
    }
}

/// "success of at least 90%".
pub fn requirement(requirement: &Requirement) -> String {
    let relation = match requirement.relation {
        Relation::Equal => "of",
        Relation::AtLeast => "of at least",
        Relation::AtMost => "of at most",
        Relation::Above => "above",
        Relation::Below => "below",
    };
    let bound = match requirement.figure {
        share if share.is_share() => words::value(&Value::Share(Probability::clamped(requirement.bound))),
        figure => words::figure(figure, requirement.bound),
    };
    format!("{} {relation} {bound}", figure_name(requirement.figure))
}
