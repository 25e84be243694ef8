//! The published experiments, in their own command and wherever a report moves a lever.

use serde_json::{Value, json as object};

use crate::{json, run};

fn keys(value: &Value) -> Vec<&str> {
    value.as_object().unwrap().keys().map(String::as_str).collect()
}

#[test]
fn a_lever_gives_each_of_its_moves_with_its_studies() {
    let moves = json("evidence partition");
    assert_eq!([&moves[0]["move"], &moves[1]["move"]], ["graph", "agents"]);
    assert_eq!(keys(&moves[1]), ["move", "studies", "helped", "hurt"]);
    let studies = moves[1]["studies"].as_array().unwrap();
    let pooled = studies.iter().find(|study| study["cite"] == "Kim et al. 2025").unwrap();
    let expected = object!({
        "cite": "Kim et al. 2025", "address": "arXiv:2512.08296", "pairs": 216, "points": -3.0, "cost_ratio": null,
    });
    assert_eq!(*pooled, expected);
}

#[test]
fn every_picture_has_the_prediction_and_fits_a_hundred_columns() {
    for tested in json("evidence").as_array().unwrap() {
        let out = run(&format!("evidence {} --ascii", tested["move"].as_str().unwrap())).out;
        assert!(out.contains("Model: textbook") && out.contains("model-labelled"), "{out}");
        assert!(out.is_ascii() && out.lines().all(|line| line.len() <= 100), "{out}");
    }
}

#[test]
fn a_calibration_by_itself_is_laid_over_the_opening_board() {
    let out = run("evidence thinking calibrated").out;
    assert!(out.contains("Model: calibrated") && out.contains("Support desk"), "{out}");
}

#[test]
fn advice_cites_the_experiments_on_levers_alone() {
    let advice = json("advise support-desk react");
    let cited = |key: &str, value: Value| {
        let found = advice["moves"].as_array().unwrap().iter().find(|change| change["set"][key] == value);
        found.unwrap()["experiments"].clone()
    };
    let team = &cited("strategy.partition", "agents".into())[0];
    assert_eq!([&team["studies"], &team["helped"], &team["hurt"]], [10, 5, 5]);
    assert_eq!(cited("strategy.prompt", "plain".into())[0]["undone"], true);
    assert_eq!(cited("strategy.update", "isolate".into())[0]["move"], Value::Null);
    assert_eq!(cited("safeguards.gate", true.into()), object!([]));
    assert!(run("advise support-desk react").out.contains("helped in"));
}

#[test]
fn a_comparison_cites_the_levers_that_its_designs_move() {
    let out = run("compare support-desk --with react --with multi-agent").out;
    assert!(
        out.contains("partition=agents") && out.contains("What experiments found") && !out.contains("partition=graph"),
        "{out}"
    );
    let ranked = json("compare support-desk --with react");
    let moves: Vec<_> = ranked[0]["experiments"].as_array().unwrap().iter().map(|cited| &cited["move"]).collect();
    assert_eq!(moves, ["tuned-prompt", "react"]);
}

#[test]
fn the_page_cites_the_experiments() {
    let page = run("export support-desk react --format html").out;
    assert!(page.contains("In experiments, ") && page.contains("model-labelled"), "{page}");
}
