//! Advice fits one screen, in three parts, and the page for a manager says what was measured.

use std::fs;

use tempfile::TempDir;

use crate::{ROOT, json, json_in, run, run_in};

#[track_caller]
fn assert_fits(folder: &str, layers: &str) {
    let ran = run_in(folder, &format!("advise {layers}"), "");
    assert_eq!(ran.status, 0, "{layers}: {}", ran.err);
    assert!(ran.out.lines().count() <= 40 && ran.out.lines().all(|line| line.chars().count() <= 100), "{}", ran.out);
    let parts = ["From your runs", "From the tested model", "Worth an experiment"];
    assert!(parts.map(|part| ran.out.find(part).unwrap()).is_sorted(), "{}", ran.out);
}

/// Results in which the dearest runs all fail.
fn results() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let row = |task: u32| format!("t{task},{},{}\n", u8::from(task < 70), if task < 90 { 0.1 } else { 5.0 });
    let rows: String = (0..100).map(row).collect();
    fs::write(folder.path().join("runs.csv"), format!("task,passed,dollars\n{rows}")).unwrap();
    folder
}

#[test]
fn advice_on_every_preset_fits_one_screen() {
    for preset in json("presets").as_array().unwrap() {
        assert_fits(ROOT, preset["name"].as_str().unwrap());
    }
    assert_fits(ROOT, &format!("coding-loop --set task.step.1.name={} --set known.accuracy=false", "x".repeat(90)));
}

#[test]
#[ignore = "reads ../shared/data"]
fn advice_on_every_imported_agent_fits_one_screen() {
    let folder = tempfile::tempdir().unwrap();
    for entry in fs::read_dir(format!("{ROOT}/../shared/data/traces")).unwrap() {
        let path = entry.unwrap().path().to_str().unwrap().to_owned();
        let results = path.strip_suffix(".jsonl.gz").map_or(String::new(), |stem| format!("--results {stem}.csv"));
        if path.contains(".json") && !path.contains("truth") {
            let file = format!("{}.toml", path.rsplit('/').next().unwrap());
            assert_eq!(run_in(&folder, &format!("import {path} {results} --out {file}"), "").status, 0, "{path}");
            assert_fits(folder.path().to_str().unwrap(), &file);
        }
    }
}

#[test]
fn advice_on_runs_opens_with_a_limit_and_offers_a_judge() {
    let folder = results();
    assert_fits(folder.path().to_str().unwrap(), "runs.csv");
    let out = run_in(&folder, "advise runs.csv", "").out.split_whitespace().collect::<Vec<_>>().join(" ");
    for words in
        ["chosen on these runs", "agentboard replay runs.csv --max-dollars", "needs a judge", "agentboard ab A B"]
    {
        assert!(out.contains(words), "{words}: {out}");
    }
    let advice = json_in(&folder, "advise runs.csv");
    assert_eq!(advice["from_runs"][0]["name"], "max_dollars");
    assert!(advice["moves"].as_array().unwrap().iter().any(|change| change["part"] == "experiment"));
}

#[test]
fn an_own_design_is_ranked_by_structure_alone_too() {
    let ranked = json("compare support-desk --set known.design=false");
    let named = |name: &str| ranked.as_array().unwrap().iter().find(|design| design["name"] == name).unwrap();
    assert_eq!(named("deep-thinking")["changes"]["strategy.inference"], "thinking");
    assert_eq!(named("deep-thinking")["structure_alone"], named("react")["structure_alone"]);
    assert!(named("react")["structure_alone"]["success"].is_number());
    assert!(json("compare support-desk")[0]["structure_alone"].is_null());
}

#[test]
fn the_page_says_what_was_measured_and_what_was_not_recorded() {
    let folder = results();
    assert_eq!(run_in(&folder, "export runs.csv --per-month 1000 --out page.html", "").status, 0);
    let page = fs::read_to_string(folder.path().join("page.html")).unwrap();
    for words in ["100 recorded runs", "<b>70.0%</b>", "<b>$590</b>", "$5.00", "not recorded", "Stop a run at"] {
        assert!(page.contains(words), "{words}: {page}");
    }
    assert_eq!(run("export --per-month 5").status, 2);
}

#[test]
fn the_page_is_plain_bounded_and_escaped() {
    let page = run("export --set 'name=<script>' --set task.steps=100 --set 'task.step.1.name=<i>' --format html").out;
    assert!(page.contains("&lt;script&gt;") && page.contains("&lt;i&gt;") && page.matches("<rect").count() <= 15);
    assert!(["<script", "<i>", "http", "score"].iter().all(|word| !page.contains(word)), "{page}");
    assert!(!page.contains(|letter| ('Α'..='ω').contains(&letter)));
}
