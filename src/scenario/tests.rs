//! Layering, keys and the reference page; and the parsers, fuzzed.

mod evidence;
mod sources;
mod version_2;
mod version_3;

use proptest::prelude::*;
use proptest::strategy::Strategy;
use proptest::test_runner::{Config, RngSeed};

use super::lock::LockRule;
use super::*;
use crate::analysis::evaluate::requirement::Requirement;
use crate::analysis::sweep::axis::Axis;
use crate::analysis::uncertainty::RangeOverrides;
use crate::base::{Result, SourceText};
use crate::engine::tests::scenario;
use crate::engine::{Figure, evaluate};
use crate::lesson::Lesson;
use crate::lesson::guesses::parse_guesses;

/// Seeded, and quick unless `PROPTEST_CASES` asks for more.
pub fn seeded(cases: u32) -> Config {
    let cases = if std::env::var_os("PROPTEST_CASES").is_some() { Config::default().cases } else { cases };
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Holds a page of the docs to what the code gives. With `UPDATE_DOCS` set, it writes the page instead.
pub fn assert_page(path: &str, wanted: &str) {
    let path = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&path, wanted).unwrap();
    }
    let page = std::fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    assert!(page == wanted, "{} is out of date: run UPDATE_DOCS=1 cargo test", path.display());
}

pub fn layered(scenario: &Scenario, toml: &str) -> Result<Scenario> {
    let mut scenario = scenario.clone();
    Layer::parse(SourceText::new("test.toml", toml))?.apply(&mut scenario).map(|()| scenario)
}

#[test]
fn the_reference_page_is_the_table_of_fields() {
    let page = include_str!("../../docs/scenario.md").replace("\r\n", "\n");
    let mut wanted = format!("{}## Keys\n", page.split("## Keys\n").next().unwrap());
    // A branch has no fixed key, so the page describes it in words.
    for section in Section::ALL.into_iter().filter(|section| *section != Section::Branches) {
        let heading = match section {
            Section::Top => "At the top".into(),
            Section::StepOn => "A step's `on.MODEL`".into(),
            Section::Models => "`[models.NAME]`".into(),
            Section::MeasuredWith => "`[measured_with]`, beside the keys of `[strategy]`".into(),
            Section::Step => format!("`[[{}]]`", section.name()),
            _ => format!("`[{}]`", section.name()),
        };
        wanted += &format!("\n### {heading}\n\n| key | default | allowed | meaning |\n|---|---|---|---|\n");
        for field in section.fields() {
            let default = match section {
                Section::Models => field.get_in_model(&ModelProfile::default_of(Name::STANDARD)),
                _ => field.get(&Scenario::default()),
            };
            let default = write::toml_value(&default).map_or(String::new(), |value| format!("`{value}`"));
            let lock = match field.lock_rule {
                LockRule::Nothing => String::new(),
                needs @ (LockRule::InheritingStep | LockRule::CountedSteps | LockRule::StepOnLeversModel) => {
                    format!(" Locked where {}.", needs.describe(field).replace('*', "\\*"))
                }
                needs => format!(" It {}.", needs.describe(field)),
            };
            wanted +=
                &format!("| `{}` | {default} | {} | {}{lock} |\n", field.leaf(), field.kind.describe(), field.help);
        }
    }
    assert_page("docs/scenario.md", &wanted);
}

#[test]
fn every_row_is_whole_and_in_its_own_section() {
    for section in Section::ALL {
        for field in section.fields() {
            assert!(field.section == section && field.key.starts_with(section.name()), "{field:?}");
            assert!(!field.label.is_empty() && !field.help.is_empty(), "{field:?}");
            if !section.is_named() {
                assert_eq!(Key::parse(field.key, &Scenario::default()), Ok(Key::from(field)));
            }
            for setting in field.settings_to_try() {
                assert_eq!(field.kind.parse(&setting.to_string()), Ok(setting));
            }
        }
    }
}

#[test]
fn a_refused_value_leaves_the_steps_as_they_were() {
    let mut counted = scenario("task.steps=5000");
    assert!(counted.assign("task.step.*.repeat=3").is_err());
    assert!(Key::of_entry(5000, &fields::STEP_SECONDS).set(&mut counted, Value::Real(1.0)).is_err());
    assert_eq!(counted, scenario("task.steps=5000"));
    counted.assign("task.step.*.repeat=2").unwrap();
    assert_eq!(counted.task.steps.total(), MAX_STEPS);
}

#[test]
fn a_built_in_strategy_undoes_the_one_before_and_keeps_a_files_safeguards() {
    assert_eq!(scenario("support-desk four-layers react"), scenario("support-desk react"));
    assert_eq!(scenario("support-desk react").name, "Support desk");
    let own = "safeguards.retries = 3";
    let mut before = layered(&Scenario::default(), own).unwrap().with_strategy(preset::find("four-layers").unwrap());
    assert_eq!(before.safeguards.retries, 1);
    let mut after = layered(&scenario("four-layers"), own).unwrap();
    for built in [&mut before, &mut after] {
        preset::find("react").unwrap().apply(built).unwrap();
        assert_eq!(*built, scenario("react safeguards.retries=3"));
    }
}

#[test]
fn a_list_replaces_what_was_there_and_a_count_cannot() {
    let listed = layered(&scenario("support-desk"), "[[task.step]]\nrepeat = 3").unwrap();
    assert_eq!((listed.task.steps.total(), listed.task.tools), (3, 40));
    assert!(layered(&listed, "task.steps = 4").unwrap_err().summary().starts_with("test.toml:1"));
}

#[test]
fn a_step_is_addressed_by_name_number_or_star() {
    let mut dotted = scenario("support-desk task.step.3.name=v1.check");
    assert_eq!(scenario("support-desk task.step.Decide.seconds=9"), scenario("support-desk task.step.5.seconds=9"));
    dotted.assign("task.step.v1.check.check.retries=2").unwrap();
    dotted.assign("task.step.read policy.accuracy = \"47/50\"").unwrap();
    assert!(dotted.task.steps.list()[2].check.is_some() && write::full(&dotted).contains("accuracy = \"47/50\""));
    assert_eq!(evaluate(&scenario("support-desk task.step.*.accuracy=1")).success, 1.0);
    assert_eq!(scenario("support-desk task.step.1.lane=a task.step.1.lane="), scenario("support-desk"));
}

#[test]
fn values_are_read_as_people_write_them() {
    let written =
        "[Task]\nSteps = 10.0\naccuracy = \" 94 % \"\n[strategy]\nupdate = \"Summarise\"\nfine-tuned = \"Yes\"";
    let wanted = scenario("task.accuracy=0.94 strategy.update=summarize strategy.fine_tuned=true");
    assert_eq!(layered(&Scenario::default(), written).unwrap(), wanted);
}

#[test]
fn the_ends_of_every_range_give_finite_figures() {
    let busy = scenario(
        "four-layers strategy.partition=agents strategy.topology=parallel strategy.rounds=1 strategy.inference=mixed task.added_tokens=9000 task.tools=9 task.coupling=0.5 measured_with.update=select",
    );
    let ends = |field: &'static Field| {
        field.kind.range().into_iter().flat_map(|range| [range.min, range.max].map(|end| range.nearest(end)))
    };
    let mut extremes = Vec::new();
    for start in [Scenario::default(), Key::from(&fields::TASK_SPREAD).with(&busy, Value::Real(1.0)).unwrap()] {
        let (mut lowest, mut highest) = (start.clone(), start.clone());
        for field in Field::top_level() {
            extremes.extend(ends(field).map(|end| Key::from(field).with(&start, end).unwrap()));
            ends(field).zip([&mut lowest, &mut highest]).for_each(|(end, all)| field.set(all, end));
        }
        extremes.extend([lowest, highest]);
    }
    for extreme in extremes {
        let figures = evaluate(&extreme);
        let mut scalars = Figure::SCALARS.into_iter().filter(|(figure, _)| *figure != Figure::CostPerSuccess);
        assert!(
            scalars.all(|(figure, _)| figure.of(&figures).is_finite()),
            "{figures:?} from {:?}",
            changes(&Scenario::default(), &extreme)
        );
        assert!((figures.success + figures.silent + figures.stopped - 1.0).abs() < 1e-9);
    }
}

/// Text that is nearly what the parsers read.
fn near_miss() -> impl Strategy<Value = String> {
    let pieces = prop::sample::select(
        "0 1 47 50 0.5 1e308 1e-320 4294967296 -1 nan inf . , , / % : : = = >= < ≥ * { } [ ] \" ' $ − é 日 \u{0} \u{1b} \u{202e} \n \u{a0} \
         task. step. task.step.1. task.step.*. check check. accuracy steps repeat name lane measured_with strategy.update \
         safeguards.check_every end none success pass^ dollars start. falls within of from to"
            .split(' ')
            .chain([" ", " / ", " - "])
            .collect::<Vec<_>>(),
    );
    prop_oneof![9 => prop::collection::vec(pieces, 0..7).prop_map(|pieces| pieces.concat()), 1 => any::<String>()]
}

/// An error can be printed, and sends nothing to the terminal but text.
fn assert_harmless<T>(result: Result<T>) -> Option<T> {
    result
        .map_err(|error| assert!(!error.to_string().contains(|c: char| c.is_control() && c != '\n'), "{error:?}"))
        .ok()
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn a_value_is_refused_or_reads_back_the_same(field in 0..all_fields().len(), text in near_miss()) {
        let kind = all_fields()[field].kind;
        if let Some(value) = assert_harmless(kind.parse(&text)) {
            prop_assert_eq!(kind.parse(&value.to_string()), Ok(value));
        }
    }

    #[test]
    fn an_assignment_is_refused_or_saves_and_opens_again(field in 0..2 * all_fields().len(), key in near_miss(), text in near_miss()) {
        let mut changed = scenario("quick-answer");
        let key = all_fields().get(field).map_or(key.as_str(), |field| field.key);
        if assert_harmless(changed.assign(&format!("{key}={text}"))).is_some() {
            prop_assert_eq!(layered(&Scenario::default(), &write::full(&changed)), Ok(changed.clone()));
            let mut rebuilt = scenario("quick-answer");
            for change in changes(&rebuilt.clone(), &changed) {
                prop_assert!(rebuilt.assign(&change.to_string()).is_ok());
            }
            prop_assert_eq!(rebuilt, changed);
        }
    }

    #[test]
    fn ranges_requirements_and_guesses_are_refused_or_sound(field in 0..all_fields().len(), text in near_miss()) {
        let (start, assignment) = (Scenario::default(), format!("{}={text}", all_fields()[field].key));
        for axis in [&text, &assignment].into_iter().filter_map(|text| assert_harmless(Axis::parse(text, &start, |_| Ok(Vec::new())))) {
            prop_assert!(axis.values.iter().all(|value| value.number().is_none_or(f64::is_finite)) && !axis.values.is_empty());
        }
        for limit in [text.clone(), format!("success>={text}")].iter().filter_map(|text| assert_harmless(Requirement::parse(text))) {
            prop_assert!(limit.bound.is_finite());
        }
        assert_harmless(RangeOverrides::default().add(&assignment, &Scenario::default()));
        prop_assert!(assert_harmless(parse_guesses(Figure::Success, &text)).into_iter().flatten().all(|guess| (0.0..=1.0).contains(&guess)));
    }

    #[test]
    fn damaged_files_are_refused_or_read(at in 0.0..1.0, cut in 0..12usize, text in near_miss()) {
        let damaged = |whole: &str| {
            let from = whole.floor_char_boundary((at * whole.len() as f64) as usize);
            format!("{}{text}{}", &whole[..from], &whole[whole.floor_char_boundary(from + cut)..])
        };
        assert_harmless(layered(&Scenario::default(), &damaged(include_str!("../../presets/starter.toml"))));
        let lesson = SourceText::new("lesson.toml", damaged(include_str!("../../presets/lessons/where-to-check.toml")));
        for fault in assert_harmless(crate::lesson::tests::parse("lesson", lesson)).iter().flat_map(Lesson::faults) {
            assert_harmless::<()>(Err(fault));
        }
    }
}

fn all_fields() -> Vec<&'static Field> {
    Field::all().collect()
}
