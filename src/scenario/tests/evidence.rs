//! Ranges, calibration, and what a value rests on.

use std::collections::BTreeSet;

use crate::base::SourceText;
use crate::engine::tests::scenario;
use crate::engine::{CompiledScenario, evaluate, warnings};
use crate::scenario::calibration::values_of;
use crate::scenario::edit::edited;
use crate::scenario::{Evidence, Field, Key, Layer, Scenario, Section, Source, changes, fields, write};

const FILE: &str = "version = 2
[[task.step]]
name = 'read'
accuracy = 0.9
[[task.step]]
name = 'write'
accuracy = 0.8
[ranges]
task.spread = [1, 7]  # from last year's runs
'task.step.write.accuracy' = ['70%', 0.85]
";

fn read(text: &str) -> crate::base::Result<Scenario> {
    let mut scenario = Scenario::default();
    Layer::parse(SourceText::new("mine.toml", text))?.apply(&mut scenario)?;
    Ok(scenario)
}

fn key(name: &str, scenario: &Scenario) -> Key {
    Key::parse(name, scenario).unwrap()
}

fn bounds(name: &str, scenario: &Scenario) -> Option<[f64; 2]> {
    key(name, scenario).range(scenario).map(|range| range.bounds)
}

#[test]
fn a_range_follows_its_step_into_a_saved_file_and_a_command_line() {
    let old = read(FILE).unwrap();
    assert_eq!(bounds("task.spread", &old), Some([1.0, 7.0]));
    assert_eq!(read(&write::full(&old)).unwrap(), old);

    let mut new = old.clone();
    new.task.steps.list_mut().swap(0, 1);
    new.assign("task.step.1.name=draft").unwrap();
    new.assign("ranges.task.sticky=[0.1, 0.4]").unwrap();
    assert_eq!(bounds("task.step.draft.accuracy", &new), Some([0.7, 0.85]));
    let saved = edited(FILE, &old, &new).unwrap();
    assert!(saved.contains("task.spread = [1, 7]  # from last year's runs"), "{saved}");
    assert_eq!(read(&saved).unwrap(), new);

    for (from, to) in [(&old, &new), (&new, &old), (&Scenario::default(), &new)] {
        let mut built = from.clone();
        for change in changes(from, to) {
            built.assign(&change.to_string()).unwrap();
        }
        assert_eq!(built, *to);
    }
}

#[test]
fn a_value_that_leaves_its_range_is_taken_as_given() {
    let mut moved = read(FILE).unwrap();
    moved.assign("task.step.write.accuracy=0.99").unwrap();
    assert_eq!(bounds("task.step.write.accuracy", &moved), None);
}

#[test]
fn a_bad_range_says_what_is_wrong() {
    let faults = [
        ("'task.spread' = [7, 1]", "write [1, 7]"),
        ("'task.spread' = 3", "not two numbers"),
        ("'task.spread' = [1, 2, 3]", "not two numbers"),
        ("'task.spred' = [1, 2]", "spread"),
        ("'task.accuracy' = [0.5, 95]", "out of range"),
        ("'strategy.prompt' = [1, 2]", "not a number"),
        ("'models.mine.error_factor' = [1, 2]", "no layer describes"),
    ];
    for (line, wanted) in faults {
        let error = read(&format!("[ranges]\n{line}")).unwrap_err().to_string();
        assert!(error.contains(wanted) && error.contains("mine.toml"), "{line}: {error}");
    }
}

#[test]
fn calibration_raises_a_plain_chain_and_can_be_undone() {
    let calibrated = scenario("ten-agents calibrated");
    assert_eq!((1000.0 * evaluate(&calibrated).success).round(), 547.0);
    assert_eq!(calibrated.textbook(), scenario("ten-agents"));
    assert_eq!(calibrated.safeguards.gate, Scenario::default().safeguards.gate);
    assert_eq!(scenario("task.spread=0.5").calibrated().task.spread, 0.5);
}

#[test]
fn a_gate_is_calibrated_only_by_its_own_layer() {
    let source = |layers: &str| scenario(layers).source(&fields::SAFEGUARDS_GATE_RECALL);
    assert_eq!(source("calibrated"), Source::Default);
    assert!(matches!(source("llm-judge"), Source::Evidence(evidence) if evidence.bounds == [0.28, 0.68]));
    assert!(matches!(source("test-suite"), Source::Evidence(evidence) if evidence.bounds == [0.75, 0.88]));
    assert_eq!(source("test-suite safeguards.gate_recall=0.9"), Source::User);
}

#[test]
fn every_assumption_lies_in_its_range_and_a_teaching_range_reaches_no_effect() {
    for scenario in [Scenario::default(), scenario("calibrated")] {
        for key in Key::in_section(Section::Assumptions, &scenario) {
            let Some(range) = key.range(&scenario) else { continue };
            let [low, high] = range.bounds;
            assert!((low..=high).contains(&key.get(&scenario).number().unwrap()), "{key:?}");
            if range.source == Source::Default && key.field.key.ends_with("factor") {
                assert!(range.bounds.contains(&1.0), "{key:?}");
            }
        }
    }
}

#[test]
fn a_range_is_widened_to_reach_the_textbooks_value() {
    let widened = [
        ("assumptions.partition.agents.work_factor", [1.5, 9.0], [1.0, 9.0]),
        ("assumptions.update.summarize.shrink_to", [0.1, 0.5], [0.1, 1.0]),
        ("assumptions.inference.composed.error_factor", [0.5, 1.5], [0.4, 1.5]),
        ("assumptions.partition.graph.error_factor", [0.5, 3.0], [0.5, 3.0]),
    ];
    for (name, calibrated, textbook) in widened {
        assert_eq!(bounds(name, &scenario("calibrated")), Some(calibrated));
        assert_eq!(bounds(name, &Scenario::default()), Some(textbook));
        assert_eq!(bounds(name, &scenario(&format!("calibrated {name}=1"))), None);
    }
}

#[test]
fn the_starter_file_has_every_calibrated_assumption_with_its_source() {
    let (starter, calibrated) = (read(include_str!("../../../presets/starter.toml")).unwrap(), scenario("calibrated"));
    for field in Section::Assumptions.fields() {
        assert_eq!((field.get(&starter), starter.source(field)), (field.get(&calibrated), calibrated.source(field)));
    }
}

#[test]
fn a_gates_layer_warns_once_and_only_while_no_gate_is_on() {
    let count = |words| warnings(&CompiledScenario::new(scenario(words))).len();
    assert_eq!(["llm-judge", "llm-judge safeguards.gate=true", "test-suite whole_run.gate=true"].map(count), [1, 0, 0]);
}

#[test]
fn the_page_on_evidence_has_each_value_with_its_range_and_source() {
    let page = include_str!("../../../docs/model.md");
    let rows: Vec<&str> =
        page.split("| key | layer |").nth(1).unwrap().lines().skip(2).take_while(|line| !line.is_empty()).collect();
    let row_of = |field: &Field, evidence: &Evidence| {
        let (_, value) = values_of(evidence.layer).find(|(set, _)| *set == field).unwrap();
        let (key, default, [low, high]) = (field.key, field.get(&Scenario::default()), evidence.bounds);
        format!("| `{key}` | `{}` | {default} | {value} | {low} to {high} | {} |", evidence.layer, evidence.citation)
    };
    // The final gate has the evidence of the other.
    let with_evidence = Field::top_level().filter(|field| field.section != Section::WholeRun);
    let wanted = with_evidence.flat_map(|field| field.evidence.iter().map(move |evidence| row_of(field, evidence)));
    assert_eq!(BTreeSet::from_iter(rows.into_iter().map(String::from)), wanted.collect());
}
