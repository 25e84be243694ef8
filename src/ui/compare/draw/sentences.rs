//! What Compare says: the winner, how sure that is, and what the selected design is.

use super::Standings;
use crate::analysis::compare::report;
use crate::analysis::wording::{wait, words};
use crate::engine::{Figure, Figures};
use crate::scenario::Scenario;

const COLUMNS_EXPLAINED: &str = "“paper's” is a score that charges only for talk between agents. “wins” is how often a \
    design comes first when the uncertain numbers are varied.";
const WEIGHING: &str = "Weighing how sure that is…";

fn right_and_cost(figures: &Figures) -> String {
    format!("{} right for {}", words::percent(figures.success), words::figure_of(Figure::Dollars, figures))
}

pub fn winner(standings: Standings, by: Figure) -> String {
    let ranked = &standings.comparison.ranked;
    let (best, figures) = &ranked[0];
    let wins = match by {
        Figure::Success => "is right most often",
        Figure::PaperScore => "is best by the paper's score",
        _ => "is best",
    };
    let (title, figures) = (&best.title, right_and_cost(figures));
    match standings.yours {
        Some(0) => format!("Yours {wins}: {figures} a request."),
        Some(yours) => format!("{title} {wins}: {figures}. Yours is {}.", right_and_cost(&ranked[yours].1)),
        None => format!("{title} {wins}: {figures} a request."),
    }
}

/// What could change the answer.
pub fn caveat(standings: Standings, scenario: &Scenario) -> String {
    let uncertainty = standings.comparison.uncertainty.as_ref();
    let lead = uncertainty.map_or(WEIGHING.into(), |uncertainty| report::lead(&standings.designs(), uncertainty));
    match report::caveat_in_brief(scenario) {
        Some(assumed) => format!("{assumed} {lead}"),
        None => lead,
    }
}

/// The note for a selected design whose time is only a lower bound.
fn bounded_wait(standings: Standings) -> Option<String> {
    let (design, figures) = &standings.comparison.ranked[standings.selected];
    let simulated = standings.comparison.waits[standings.selected].as_ref()?;
    Some(wait::brief_note(&design.title, figures, simulated))
}

pub fn selected(standings: Standings) -> String {
    let (design, figures) = &standings.comparison.ranked[standings.selected];
    let what = match design.scenario.built_in() {
        _ if design.scenario.is_design_unknown() => "The agent that gave your results.",
        Some(preset) => &preset.description,
        None if standings.yours == Some(standings.selected) => "The design on your board.",
        None => "The agent as it was measured.",
    };
    let time = words::figure_of(Figure::Seconds, figures);
    bounded_wait(standings).unwrap_or_else(|| format!("{} takes {time} a request. {what}", design.title))
}

/// What the further columns mean, and what would give another winner.
pub fn details(standings: Standings) -> String {
    let Some(uncertainty) = &standings.comparison.uncertainty else { return WEIGHING.into() };
    let flip = report::flip(&standings.designs(), uncertainty, |_| "one assumption");
    let field = uncertainty.flip.as_ref().map(|flip| flip.key.field);
    let assumption = field.map_or(String::new(), |field| format!(" “{}”", field.help));
    bounded_wait(standings).unwrap_or_else(|| format!("{COLUMNS_EXPLAINED} {flip}{assumption}"))
}
