//! Where values come from, in memory and in files.

use crate::base::SourceText;
use crate::engine::tests::scenario;
use crate::scenario::edit::edited;
use crate::scenario::{Key, Layer, Scenario, Source, fields, preset, write};

fn read(text: &str) -> Scenario {
    let mut scenario = Scenario::default();
    Layer::parse(SourceText::new("mine.toml", text)).unwrap().apply(&mut scenario).unwrap();
    scenario
}

fn source(name: &str, scenario: &Scenario) -> Source {
    scenario.source(Key::parse(name, scenario).unwrap())
}

#[test]
fn a_default_that_the_user_states_is_theirs_and_has_no_range() {
    let stated = scenario("support-desk safeguards.gate_recall=0.8");
    let recall = Key::from(&fields::SAFEGUARDS_GATE_RECALL);
    assert_eq!((stated.source(recall), recall.is_assumed(&stated), recall.range(&stated)), (Source::User, false, None));
    assert!(recall.is_assumed(&scenario("support-desk")));
}

#[test]
fn a_saved_file_keeps_every_source() {
    let mut saved = scenario("router calibrated test-suite task.sticky=0.3 task.step.1.accuracy=0.5");
    saved.record_source(&fields::TASK_SECONDS, Source::Measured);
    let reread = read(&write::full(&saved));
    for key in Key::all_with_values(&saved).into_iter().filter(|key| key.is_input(&saved)) {
        assert_eq!(reread.source(key), saved.source(key), "{}", key.name(&saved));
    }
}

#[test]
fn a_value_that_is_edited_by_hand_becomes_the_users() {
    let file = |seconds| format!("[task]\nseconds = {seconds}\n[sources]\nmeasured = ['task.seconds=4.5']");
    assert_eq!(source("task.seconds", &read(&file("4.5"))), Source::Measured);
    assert_eq!(source("task.seconds", &read(&file("6"))), Source::User);
}

#[test]
fn a_source_follows_its_step() {
    let mut moved = scenario("support-desk task.step.decide.accuracy=0.5");
    moved.task.steps.list_mut().reverse();
    moved.assign("task.step.reply.name=answer").unwrap();
    let sources = ["decide", "answer"].map(|step| source(&format!("task.step.{step}.accuracy"), &moved));
    assert_eq!(sources, [Source::User, Source::Preset]);
}

#[test]
fn a_copy_of_a_preset_holds_teaching_values() {
    let copy = read(&preset::find("support-desk").unwrap().copy().unwrap());
    assert_eq!(source("task.step.decide.accuracy", &copy), Source::Preset);
}

#[test]
fn only_an_older_file_has_its_sources_guessed() {
    let body = "[task]\nspread = 2\n[assumptions]\nhistory_to_double = 18000";
    assert!(source("task.spread", &read(&format!("version = 2\n{body}"))).is_evidence());
    assert_eq!(source("task.spread", &read(&format!("version = 3\n{body}"))), Source::User);
}

#[test]
fn a_file_keeps_the_values_that_an_earlier_release_calibrated() {
    let body = "[assumptions]\ninference.react.error_factor = 0.72\ninference.composed.error_factor = 0.84";
    let sources = "[sources]\nevidence = ['assumptions.inference.react.error_factor=0.72']";
    for text in [format!("version = 2\n{body}"), format!("version = 3\n{body}\n{sources}")] {
        let opened = read(&text);
        assert!(source("assumptions.inference.react.error_factor", &opened).is_evidence());
        assert_eq!(opened.assumptions.agents.work_factor, 1.0);
        let assumed = opened.calibrated().assumptions;
        assert_eq!((assumed.react.error_factor, assumed.agents.work_factor), (0.72, 4.0));
    }
}

#[test]
fn an_older_file_cannot_have_copied_values_that_were_calibrated_later() {
    let opened = read("version = 2\n[assumptions]\ntools_to_double = 200\nfine_tuning.error_factor = 0.8");
    assert_eq!(source("assumptions.tools_to_double", &opened), Source::User);
}

#[test]
fn saving_into_a_file_adds_sources_only_where_they_are_needed() {
    let text = "version = 2\n[task]\nspread = 1 # mine\n";
    let opened = read(text);
    let mut changed = opened.clone();
    changed.assign("task.tools=3").unwrap();
    assert_eq!(edited(text, &opened, &changed).unwrap(), format!("{text}tools = 3\n"));

    changed.calibrate_with("llm-judge");
    changed.assign("whole_run.gate_recall=0.5").unwrap();
    let saved = edited(text, &opened, &changed).unwrap();
    assert!(saved.starts_with("version = 3") && saved.contains("# mine"), "{saved}");
    assert!(source("safeguards.gate_recall", &read(&saved)).is_evidence());
    assert_eq!(source("whole_run.gate_recall", &read(&saved)), Source::User);
}
