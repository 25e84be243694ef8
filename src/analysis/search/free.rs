//! The keys that a search may vary, read from the words of `--free`.

use crate::analysis::advise::capability::Capability;
use crate::analysis::advise::scope::{has_nothing_to_split, lacks_step_shares, may_propose};
use crate::analysis::sweep::axis::Axis;
use crate::base::text::normal;
use crate::base::{Error, Result};
use crate::scenario::Tag;
use crate::scenario::{Field, Key, Scenario, Section, Value, fields};

/// The keys of the group `safeguards`. The slowest to vary comes first, since moving it moves the checkpoints.
static SAFEGUARDS_GROUP: [&Field; 5] = [
    &fields::SAFEGUARDS_CHECK_EVERY,
    &fields::SAFEGUARDS_GATE,
    &fields::SAFEGUARDS_VOTERS,
    &fields::SAFEGUARDS_RETRIES,
    &fields::SAFEGUARDS_FALLBACK,
];

pub fn names_group(free: &[String], group: &str) -> bool {
    free.iter().any(|word| normal(word) == group)
}

/// Whether `free` asks for a choice among steps whose shares of the errors are unknown.
pub fn chooses_steps_blindly(scenario: &Scenario, free: &[String]) -> bool {
    lacks_step_shares(scenario) && (names_group(free, "checks") || names_group(free, "models"))
}

/// What is free unless the user says. Models join only where the scenario has to do with them, and where it is known
/// which steps err.
pub fn usual_groups(scenario: &Scenario) -> Vec<String> {
    let models = (scenario.uses_models() && !lacks_step_shares(scenario)).then_some("models");
    ["strategy", "safeguards"].into_iter().chain(models).map(String::from).collect()
}

/// One axis for each key that `free` names or that is in a group that it names. Those of groups come first.
/// A group holds only the settings that the user has the capabilities for.
pub fn free_axes(scenario: &Scenario, free: &[String], places_checks: bool) -> Result<Vec<Axis>> {
    let usual = |key: Key| usual_values(key, scenario);
    let can_vary = |key: &Key| !(places_checks && is_decided_by_placement(key.field));
    // Where each step's model is chosen, the lever has nothing to add.
    let frees_lever_model = scenario.uses_models() && !names_group(free, "models");
    let is_lever = |field: &&Field| frees_lever_model || *field != &fields::STRATEGY_MODEL;
    let mut named: Vec<Axis> = Vec::new();
    let mut of_groups: Vec<Key> = Vec::new();
    for word in free {
        let blame = |error: Error| error.within(&format!("--free {word}"));
        match normal(word).as_str() {
            "checks" => {}
            "strategy" => of_groups.extend(Section::Strategy.fields().filter(is_lever).map(Key::from)),
            "models" => of_groups.push(Key::from(&fields::SAFEGUARDS_ESCALATE)),
            "safeguards" => of_groups.extend(SAFEGUARDS_GROUP.map(Key::from).into_iter().filter(can_vary)),
            _ => {
                let mut axis = Axis::parse(word, scenario, usual).map_err(blame)?;
                let declared = axis.values.iter().map(|value| axis.key.as_declared(value.clone(), scenario));
                axis.values = declared.collect::<Result<_>>().map_err(blame)?;
                if !can_vary(&axis.key) {
                    let error = Error::new("this key cannot vary while checks are placed");
                    return Err(blame(error.help("fix it with --set, or search it in a run of its own")));
                }
                named.retain(|earlier| earlier.key != axis.key);
                named.push(axis);
            }
        }
    }

    if has_nothing_to_split(scenario) && !named.iter().any(|axis| axis.key.is(&fields::STRATEGY_PARTITION)) {
        // These stay locked, and would only swell the count of designs.
        of_groups.retain(|key| key.field.section != Section::Strategy || !key.is_locked(scenario));
    }

    let mut axes: Vec<Axis> = Vec::new();
    for key in of_groups.into_iter().chain(named.iter().map(|axis| axis.key)) {
        if axes.iter().any(|axis| axis.key == key) {
            continue;
        }
        axes.push(match named.iter().find(|axis| axis.key == key) {
            Some(axis) => axis.clone(),
            None => {
                let mut values = usual(key)?;
                values.retain(|value| may_propose(key, value, scenario));
                Axis { key, name: key.name(scenario), values }
            }
        });
    }
    Ok(axes)
}

/// What the search uses although the user is said to lack it, since `--free` asked for it by name.
pub fn borrowed_capabilities(scenario: &Scenario, axes: &[Axis], places_checks: bool) -> Vec<Capability> {
    let needs = |axis: &Axis, capability| {
        axis.values.iter().any(|value| Capability::missing_for(axis.key, value, scenario) == Some(capability))
    };
    let is_borrowed = |capability: &Capability| {
        let is_placed = places_checks && *capability == Capability::Gate && capability.is_missing(scenario);
        is_placed || axes.iter().any(|axis| needs(axis, *capability))
    };
    Capability::ALL.into_iter().filter(is_borrowed).collect()
}

/// Whether placing checks sets this key itself, or depends on its staying as it is.
fn is_decided_by_placement(field: &Field) -> bool {
    field.has(Tag::Judge)
        || field.has(Tag::StepCheck)
        || field == &fields::SAFEGUARDS_CHECK_EVERY
        || field == &fields::STEP_REPEAT
}

/// A key's usual settings, and the one that it has now.
fn usual_values(key: Key, scenario: &Scenario) -> Result<Vec<Value>> {
    let mut values = key.usual_settings(scenario);
    if values.is_empty() {
        let name = key.name(scenario);
        return Err(Error::new(format!("{name} is not a lever, so it has no usual settings"))
            .help(format!("give the values to try: {name}=A,B,C")));
    }
    let own = key.effective(scenario);
    if own != Value::Unset && !values.contains(&own) {
        values.push(own);
    }
    Ok(values)
}
