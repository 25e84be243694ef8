//! Phrases and numbers that more than one screen shows.

use crate::analysis::wording::words;
use crate::base::text::plural;
use crate::scenario::{Key, Scenario, fields};

/// A 95% interval reaches this many points to each side, for each unit of a share's standard error.
pub const MARGIN_POINTS: f64 = 196.0;

pub fn share_text(share: f64) -> String {
    words::percent(share).replace(".0%", "%")
}

/// What a key means, and what its present setting does.
pub fn key_help(key: Key, scenario: &Scenario) -> String {
    let value = key.get(scenario);
    let assumed = &scenario.assumptions;
    let kept = || match assumed.update(scenario.strategy.update).keep {
        0 => "nothing".into(),
        keep => format!("up to {}", plural(keep.into(), "token")),
    };
    let setting = match (key.lock(scenario), key.acts_as(&value, scenario)) {
        (Some(lock), _) if key.is(&fields::STRATEGY_MODEL) => format!("Locked: {lock}. m changes one step's."),
        (Some(lock), _) => format!("Locked: {lock}."),
        (_, Some(stand_in)) => format!("With A = global, {value} acts as {stand_in}."),
        _ if key.is(&fields::STRATEGY_UPDATE) => format!("Here it keeps {}.", kept()),
        _ if key.is(&fields::OBJECTIVE_LAMBDA) => {
            success_worth(scenario).map_or("At 0, cost counts for nothing.".into(), |worth| format!("Here {worth}."))
        }
        _ => String::new(),
    };
    format!("{} {setting}", key.field.help)
}

/// What λ says that a success is worth, unless that is infinite.
pub fn success_worth(scenario: &Scenario) -> Option<String> {
    let lambda = scenario.objective.lambda;
    (lambda > 1e-12).then(|| format!("a success is worth {}", words::dollars(lambda.recip())))
}
