//! A fit's findings in words.

use std::fmt;

use crate::base::number::round_significant;
use crate::base::text::{grouped, plural};
use crate::engine::MAX_K;
use crate::measure::fit::PassK;
use crate::measure::fit::findings::{FitFinding, MissCause};

impl fmt::Display for FitFinding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = match self {
            Self::SpreadFromRepeatedTasks { tasks } => format!(
                "Some tasks have one trial, so spread is estimated from the {} with more.",
                plural(*tasks, "task")
            ),
            Self::RepeatedTasksAgree { tasks } => format!(
                "Spread cannot be known: all trials of the {} with more than one agree.",
                plural(*tasks, "task")
            ),
            Self::OneTrialEach => "With one trial a task, spread cannot be known: run each task at least twice.".into(),
            Self::OneFigure { k } => {
                let other = if *k == 1 { 2 } else { 1 };
                format!("From pass^{k} alone, spread cannot be known: give pass^{other} too.")
            }
            Self::FiguresConverted => format!(
                "The model goes up to k = {MAX_K}, so the figures were first turned into pass^1 and pass^{MAX_K}. \
                 That is exact for a design with no safeguards."
            ),
            Self::Unreachable { observed, nearest } => unreachable_figure(*observed, *nearest),
            Self::SpreadNotFitted { first, spread, is_typical } => spread_not_fitted(*first, *spread, *is_typical),
            Self::SecondFigureMissed { first, second, fitted, spread, cause } => {
                second_figure_missed(first.k, *second, *fitted, *spread, *cause)
            }
            Self::WideSpreadRange { bounds: [low, high] } => format!(
                "These trials say little of spread, so its range is wide: {low} to {high}. Run more tasks to narrow it."
            ),
            Self::TurnLimit { trials, turns } => format!(
                "{} failed at {turns} turns, the most that any took, so that is taken for the limit.",
                plural(*trials, "trial")
            ),
            Self::LimitLeftOut => {
                "The loop has no limit, since it would run out of turns too often to give the pass rate.".into()
            }
            Self::LoopLeftOut => {
                "The loop is left out, since it would run out of turns too often to give the pass rate.".into()
            }
            Self::TooFewTurnsKnown => {
                "Fewer than half of the trials give their turns, so these do not make a loop.".into()
            }
            Self::StepsGiven => "The steps are given, so the turns in the results do not make a loop.".into(),
            Self::ErrorsAsWrongAnswers => {
                "Errored trials count as wrong answers, since this design cannot stop that often.".into()
            }
            Self::PartlyKnownCost { measure, known, trials } => format!(
                "Only {} of {} trials give their {}, and the fit goes by those.",
                grouped(*known),
                grouped(*trials),
                measure.word()
            ),
            Self::OtherCostsScaled(fields) => format!(
                "The steps' own costs could not give what was observed, so these were scaled too: {}.",
                fields.iter().map(|field| field.key).collect::<Vec<_>>().join(", ")
            ),
            Self::AssumedCacheDiscount(discount) => format!(
                "A cached token is assumed to save {:.0}% of the input price. `prices.cache_discount` is that, less \
                 the cache's misses.",
                100.0 * discount
            ),
            Self::CostMissed { measure, observed, fitted } => format!(
                "The scenario does not give back the observed {}: {} against {}. Tokens are whole numbers, and \
                 what a layer says of prices and safeguards is kept.",
                measure.word(),
                round_significant(*fitted, 3),
                round_significant(*observed, 3)
            ),
        };
        f.write_str(&text)
    }
}

fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

fn unreachable_figure(PassK { k, share }: PassK, nearest: f64) -> String {
    let (observed, fitted) = (percent(share), percent(nearest));
    if nearest < share {
        format!(
            "No accuracy gives pass^{k} = {observed}: with faultless steps this design reaches {fitted}, as its \
             handoffs, routes or gates lose the rest. Lower their errors with --set, such as \
             assumptions.handoff.error=0."
        )
    } else {
        format!(
            "No accuracy gives pass^{k} = {observed}: with steps that always err this design still reaches \
             {fitted}. Lower task.recovery or safeguards.human_accuracy with --set."
        )
    }
}

fn spread_not_fitted(first: PassK, spread: f64, is_typical: bool) -> String {
    let kept = if is_typical {
        format!("is taken to be {spread}, which is typical of public results")
    } else {
        format!("stays at {spread}")
    };
    match first.share {
        1.0.. => format!(
            "All trials passed, so accuracy is set to 100%, and spread, which cannot be known, {kept}. The true \
             accuracy is probably lower: add harder tasks or more trials."
        ),
        ..=0.0 => format!("No trial passed, so accuracy is set to 0%, and spread, which cannot be known, {kept}."),
        _ if first.k == 1 => format!("Spread {kept}, so the fitted pass^k for k above 1 is an assumption."),
        _ => format!("Spread {kept}, so the fitted pass^k for any other k is an assumption."),
    }
}

fn second_figure_missed(first_k: usize, second: PassK, fitted: f64, spread: f64, cause: MissCause) -> String {
    let (k, observed, fitted) = (second.k, percent(second.share), percent(fitted));
    match cause {
        MissCause::Stops => format!(
            "Errors and limits strike any task alike in the model, so even its largest spread, {spread}, gives \
             pass^{k} = {fitted}, against {observed} observed."
        ),
        MissCause::AboveLargestSpread => format!(
            "Tasks nearly always pass or always fail, so spread is set to its largest value, {spread}. That gives \
             pass^{k} = {fitted}, against {observed} observed."
        ),
        MissCause::BelowNoSpread => format!(
            "pass^{k} ({observed}) is below {} ({fitted}), which the model cannot give and few trials can by \
             chance, so spread is set to 0.",
            if (first_k, k) == (1, 2) { "pass^1 squared" } else { "that of equally hard tasks" }
        ),
        MissCause::FirstFigure => format!(
            "This design reaches pass^{first_k} only with faultless steps and a larger spread, so it gives pass^{k} = \
             {fitted}, against {observed} observed."
        ),
    }
}
