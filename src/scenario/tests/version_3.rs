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
