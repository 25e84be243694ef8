//! The keys of format version 3: saving them, and their locks.

use super::layered;
use crate::engine::tests::{cases_in, scenario};
use crate::scenario::edit::edited;
use crate::scenario::*;

#[test]
fn every_case_saves_and_opens_again() {
    let plain = Scenario::default();
    for (name, case, _) in cases_in("tests/cases-3") {
        assert_eq!(layered(&plain, &write::full(&case)).unwrap(), case, "{name}");
        let reread = layered(&plain, &write::without_defaults(&case)).unwrap();
        assert_eq!(write::full(&reread), write::full(&case), "{name}");
        let in_own_file = edited("version = 1\n", &plain, &case).unwrap();
        assert_eq!(layered(&plain, &in_own_file).unwrap(), case, "{name}");
        let mut by_assignments = plain.clone();
        for change in changes(&plain, &case) {
            by_assignments.assign(&change.to_string()).unwrap();
        }
        assert_eq!(by_assignments, case, "{name}");
    }
}

#[test]
fn lanes_needed_is_locked_until_labels_make_a_fork_on_some_path() {
    let is_locked = |words: &str| Key::from(&fields::TASK_LANES_NEEDED).is_locked(&scenario(words));
    assert!(is_locked("fan-out"));
    assert!(is_locked("task.step=[{lane='a'},{lane='a'},{},{lane='b'}]"));
    assert!(!is_locked("task.step=[{},{lane='a'},{lane='b'}]"));
    let branches = "task.branches={x=1,y=1}";
    assert!(is_locked(&format!("{branches} task.step=[{{lane='a',branch='x'}},{{lane='b',branch='y'}}]")));
    assert!(!is_locked(&format!("{branches} task.step=[{{lane='a'}},{{branch='x'}},{{lane='b'}}]")));
}

/// A saved file leaves its defaults out, so a default can change only with the format's version.
#[test]
fn the_defaults_are_those_that_saved_files_rely_on() {
    let plain = Scenario::default();
    assert_eq!(layered(&plain, include_str!("defaults_3.toml")).unwrap(), plain);
    assert_eq!(write::without_defaults(&plain), "version = 3\n");
}

#[test]
fn a_file_without_defaults_keeps_every_value_and_source() {
    let others = ["measured_with={}", "task.spread=0 calibrated", "models.mine={} models.small.time_factor=3"];
    for words in preset::all().iter().map(|preset| preset.name).chain(others) {
        let saved = scenario(words);
        let reread = layered(&Scenario::default(), &write::without_defaults(&saved)).unwrap();
        assert_eq!(write::full(&reread), write::full(&saved), "{words}");
    }
}
