//! The cases of the lesson `reality`. Each is the typical one of its study, and its figures are those of the data.

use std::path::Path;

use crate::study::Method::{Calibrated, Textbook};
use crate::study::Study;
use crate::{data, judges, rescues, samples};

/// What the lesson's cases are picked from, in its order.
pub fn studies(data: &Path) -> [(&'static str, Study); 3] {
    [
        ("votes", samples::whole_votes(data)),
        ("cascades", rescues::cascades(&rescues::swebench(data))),
        ("judges", judges::single_judges(data)),
    ]
}

#[test]
#[ignore = "reads ../shared/data"]
fn the_lesson_shows_the_typical_cases_with_their_measured_figures() {
    let data = data::folder();
    let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_agentboard"));
    let printed = command.args(["learn", "reality", "--handout", "--answers"]).assert().success();
    let handout = String::from_utf8_lossy(&printed.get_output().stdout);
    let answers: Vec<_> = handout.lines().filter(|line| line.starts_with("> Answer")).collect();
    let studies = studies(&data);
    assert_eq!(answers.len(), studies.len(), "{handout}");
    for (answer, (_, study)) in answers.into_iter().zip(studies) {
        let case = study.typical(Calibrated);
        let shares = [case.observed, case.predicted(Textbook), case.predicted(Calibrated)];
        let [measured, textbook, calibrated] = shares.map(|share| format!("{:.1}%", 100.0 * share));
        let wanted = format!("{measured}, as measured. The textbook says {textbook}, and calibrated {calibrated}.");
        assert!(answer.ends_with(&wanted), "{} gives {wanted}\nThe lesson has: {answer}", case.name);
    }
}
