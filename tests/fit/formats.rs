//! Each tool's output, in each of its forms.

use ruzstd::encoding::{CompressionLevel, compress_to_vec};
use serde_json::json as j;

use super::*;

fn parsed(name: &str) -> Json {
    serde_json::from_str(&text_of(name)).unwrap()
}

fn lines(records: &Json) -> String {
    records.as_array().unwrap().iter().map(|record| format!("{record}\n")).collect()
}

/// A zip whose entries are packed with Zstandard, in two frames each. It states each size times `stretch`.
pub fn zstd_zip(entries: &[(String, String)], stretch: f64) -> Vec<u8> {
    let (mut body, mut directory) = (Vec::new(), Vec::new());
    for (name, text) in entries {
        let halves = <[&[u8]; 2]>::from(text.as_bytes().split_at(text.len() / 2));
        let packed = halves.map(|half| compress_to_vec(half, CompressionLevel::Fastest)).concat();
        let sizes = [crc32fast::hash(text.as_bytes()), packed.len() as u32, (text.len() as f64 * stretch) as u32];
        let facts = [
            &[63, 0, 0, 0, 93, 0, 0, 0, 33, 0][..],
            &sizes.map(u32::to_le_bytes).concat(),
            &[name.len() as u8, 0, 0, 0],
        ]
        .concat();
        let offset = (body.len() as u32).to_le_bytes();
        directory.extend([&b"PK\x01\x02\x3f\x03"[..], &facts, &[0; 10], &offset, name.as_bytes()].concat());
        body.extend([&b"PK\x03\x04"[..], &facts, name.as_bytes(), &packed].concat());
    }
    let count = (entries.len() as u16).to_le_bytes();
    let places = [directory.len(), body.len()].map(|size| (size as u32).to_le_bytes()).concat();
    [&body[..], &directory, b"PK\x05\x06\0\0\0\0", &count, &count, &places, &[0, 0]].concat()
}

#[test]
fn every_format_is_told_from_its_content() {
    let formats = [
        ("trials.csv", "a table", 0),
        ("trials.tsv", "a table", 0),
        ("trials.jsonl", "JSON records", 0),
        ("tau.json", "τ-bench", 1),
        ("tau2.json", "τ²-bench", 1),
        ("inspect.json", "an Inspect log", 1),
        ("inspect.eval", "an Inspect log", 1),
        ("promptfoo.json", "promptfoo", 1),
    ];
    for (name, format, errored) in formats {
        for fit in [json(&["fit", &fixture(name)], ""), fitted(std::fs::read(fixture(name)).unwrap(), &[])] {
            assert_usual(&fit);
            assert!(fit["format"].as_str().unwrap().starts_with(format), "{fit}");
            assert_eq!(fit["errored"], errored, "{name}");
        }
    }
}

#[test]
fn a_flag_overrules_each_tools_rule_for_errors() {
    let trials = |name, flags: &[&str]| fitted(text_of(name), flags)["trials"].clone();
    assert_eq!(trials("tau.json", &["--errored", "skip"]), 11);
    assert_eq!(trials("promptfoo.json", &["--errored", "skip"]), 11);
    assert_eq!(trials("tau2.json", &["--errored", "fail"]), 13);
    assert_eq!(trials("inspect.json", &["--errored", "fail", "--unscored", "fail"]), 14);
}

#[test]
fn flags_name_columns_and_pick_rows() {
    let table = "Suite;Q;Model;Note (%)\ns;1;big;90\ns;1;big;79,9\nt;1;big;80\nt;1;big;100\ns;1;small;0\n";
    let flags = ["--task", "suite", "--task", "q", "--result", "note", "--threshold", "80%", "--where", "model=Big"];
    let fit = fitted(table, &flags);
    assert_near(&fit["observed_pass_all"], &[0.75, 0.5]);
    assert_notes(&fit, "1 trial left out by --where");
    assert_refused(&["fit", "-"], table, "no task among the columns: `Suite`, `Q`");
    assert_refused(&["fit", "-", "--task", "suit"], table, "did you mean `Suite`?");

    let nested = "{\"q\": 1, \"error\": \"down\"}\n{\"q\": 1.0, \"judge\": {\"mark\": 7}, \"results\": [{}]}\n";
    let fit = fitted(nested, &["--task", "q", "--result", "judge.mark", "--threshold", "7"]);
    assert_near(&fit["observed_pass_all"], &[0.5, 0.0]);
    assert_eq!(fit["errored"], 1);
}

#[test]
fn what_might_mislead_is_noted() {
    assert_notes(&fitted("model,task,passed\nbig,a,1\nsmall,a,0\n", &[]), "--where model=big");
    assert_notes(&fitted(r#"{"model":"big","id":1,"ok":1} {"model":"small","id":1,"ok":1}"#, &[]), "--where model=big");
    assert_notes(&fitted("task,score\na,0.9\na,1\n", &[]), "1 trial scored between 0 and 1");
    assert_notes(&fitted("task,score\na,3\na,1\n", &[]), "1 trial scored above 1");
    assert_notes(&fitted("task,score,passed\na,3,0\n", &[]), "read from `passed`, not `score`");
    assert_notes(&fitted(text_of("trials.csv").repeat(2), &[]), "12 trials had the same task and trial number");
}

#[test]
fn records_may_be_lines_a_list_or_a_list_in_an_object() {
    let list = format!("[{}]", text_of("trials.jsonl").trim().replace('\n', ","));
    assert_usual(&fitted(&list, &[]));
    assert_usual(&fitted(format!("{{\"name\": \"run\", \"status\": \"ok\", \"results\": {list}}}"), &[]));
    assert_usual(&fitted(text_of("trials.jsonl").replace("messages", "results"), &[]));
    assert_eq!(fitted("{\"task\": \"\\ud83d\", \"passed\": true}", &[])["trials"], 1);
}

#[test]
fn long_names_that_differ_only_at_the_end_are_different_tasks() {
    let long = "é".repeat(100_000);
    for (name, start) in [("trials.csv", "\n"), ("trials.jsonl", "\"task_id\": \"")] {
        assert_usual(&fitted(text_of(name).trim_end().replace(start, &format!("{start}{long}")), &[]));
    }
}

#[test]
fn tau2_runs_may_be_a_folder_or_only_its_index() {
    let (folder, mut head) = (tempfile::tempdir().unwrap(), parsed("tau2.json"));
    let simulations = head.as_object_mut().unwrap().remove("simulations").unwrap();
    let entry = |run: &Json| {
        j!({"id": run["id"], "task_id": run["task_id"], "trial": run["trial"], "reward": run["reward_info"]["reward"],
            "termination_reason": run["termination_reason"]})
    };
    assert_refused(&["fit", "-"], head.to_string(), "has no simulations");
    std::fs::write(folder.path().join("results.json"), head.to_string()).unwrap();
    std::fs::create_dir(folder.path().join("simulations")).unwrap();
    for (number, run) in simulations.as_array().unwrap().iter().enumerate() {
        std::fs::write(folder.path().join(format!("simulations/{number}.json")), run.to_string()).unwrap();
    }
    assert_usual(&json(&["fit", folder.path().to_str().unwrap()], ""));
    head["simulation_index"] = simulations.as_array().unwrap().iter().map(entry).collect();
    assert_usual(&fitted(head.to_string(), &[]));
    std::fs::write(folder.path().join("results.json"), head.to_string()).unwrap();
    assert_usual(&json(&["fit", folder.path().join("results.json").to_str().unwrap()], ""));
    head["simulations"] = simulations;
    assert_usual(&fitted(head.to_string(), &[]));
}

#[test]
fn inspect_scores_may_be_nan_partial_or_of_several_scorers() {
    let log = text_of("inspect.json").replace("null", "NaN");
    let fit = fitted(&log, &[]);
    assert_usual(&fit);
    assert_eq!(fit["unscored"], 1);
    assert_notes(&fit, "`match` is read");
    assert_near(&fitted(&log, &["--threshold", "0.5"])["observed_pass_all"][0], &[8.0 / 12.0]);
    assert_usual(&fitted(&log, &["--scorer", "judge.facts", "--threshold", "0.9"]));
    assert_near(&fitted(&log, &["--scorer", "judge.tone"])["accuracy"], &[1.0]);
    assert_refused(&["fit", "-", "--scorer", "mach"], &log, "did you mean `match`?");
    assert_refused(&["fit", "-"], log.replace("\"C\"", "[1, 0]"), "are lists");
    assert_refused(&["fit", "-"], log.replacen("\"samples\"", "\"other\"", 1), "holds no samples");
}

#[test]
fn an_unscored_first_sample_does_not_change_the_scorer() {
    let sample =
        |a: &str| format!(r#"{{"id": 1, "epoch": 1, "scores": {{"a": {{"value": {a}}}, "b": {{"value": 0}}}}}}"#);
    for scored in ["1", r#"{"x": 1, "y": 0}"#] {
        let fit = fitted(sample("NaN") + &sample(scored), &[]);
        assert_eq!([&fit["accuracy"], &fit["unscored"]], [1.0, 1.0]);
    }
}

#[test]
fn an_eval_log_is_read_from_whatever_it_has() {
    let samples = parsed("inspect.json")["samples"].clone();
    let file = |sample: &Json| (format!("samples/{}_epoch_{}.json", sample["id"], sample["epoch"]), sample.to_string());
    let files: Vec<_> = samples.as_array().unwrap().iter().map(file).collect();
    let [summaries, journal] =
        ["summaries.json", "_journal/summaries/10.json"].map(|name| vec![(name.to_owned(), samples.to_string())]);
    let stale = [(files[0].0.clone(), files[0].1.replace("\"C\"", "\"I\""))];
    let rerun = [&[("_journal/summaries/9.json".to_owned(), format!("[{}]", stale[0].1))], &journal[..]].concat();
    for entries in [[&files[..], &journal, &summaries].concat(), [&stale[..], &files, &journal].concat(), rerun] {
        let fit = fitted(zstd_zip(&entries, 1.0), &[]);
        assert_usual(&fit);
        assert_notes(&fit, "no header.json");
    }
    let whole = zstd_zip(&summaries, 1.0);
    assert_refused(&["fit", "-"], &whole[..whole.len() / 2], "cannot unpack it");
    assert_refused(&["fit", "-"], zstd_zip(&summaries, 1e6), "unpacks to more than 1 GiB");
    assert_refused(&["fit", "-"], zstd_zip(&summaries, 0.5), "larger than stated");
    assert_refused(&["fit", "-"], zstd_zip(&[("a.txt".into(), "text".into())], 1.0), "not an Inspect log");
    assert_refused(
        &["eval", "-"],
        zstd_zip(&[("xl/workbook.xml".into(), "<a/>".into())], 1.0),
        "save the sheet as CSV",
    );
}

#[test]
fn promptfoo_output_may_be_lines_or_an_older_version() {
    let records = parsed("promptfoo.json")["results"]["results"].clone();
    assert_usual(&fitted(lines(&records), &[]));
    let older = |provider: &'static str| {
        records.as_array().unwrap().iter().map(move |record| {
            let graded = (record["failureReason"] != 2).then(|| j!({"pass": record["success"]}));
            j!({"provider": {"id": provider}, "prompt": {"raw": record["testIdx"], "display": "Help with {{topic}}"},
                "vars": {"topic": record["testCase"]["assert"][0]["value"]}, "success": record["success"],
                "error": record["error"], "gradingResult": graded})
        })
    };
    let output = j!({"version": 2, "results": older("big").chain(older("small")).collect::<Json>(), "table": {}});
    let fit = fitted(output.to_string(), &[]);
    assert_eq!([&fit["tasks"], &fit["errored"]], [8, 2]);
    assert_notes(&fit, "2 pairs of prompt and provider");
    assert_usual(&fitted(j!({"results": output}).to_string(), &["--where", "provider.id=small"]));
}

#[test]
fn broken_json_is_refused_with_its_line() {
    let good = "{\"task\": 1, \"passed\": true}\n";
    let cases = [
        (format!("{good}{{\"task\": 1, \"pas"), "standard input:2: not valid JSON: it ends too early"),
        (format!("{good}\n{{\"task\": 1, \"passed\": True}}"), ":3: not valid JSON: `True`"),
        (format!("{good}{{\"task\": 1, \"passed\": \"maybe\"}}"), ":2: passed: `maybe` is not a result"),
        (format!("{good}{{\"passed\": 1}}"), ":2: this trial has no task"),
        (format!("{{\"a\": {}", "[".repeat(100_000)), "nested more than 500 deep"),
        ("{\"task\": 1}\n{\"task\": 2}".into(), "no result among the columns"),
        ("{\"steps\": 3}".into(), "no list of trials"),
        ("[]".into(), "no trials"),
        (text_of("tau2.json").repeat(2), "a second log starts here"),
    ];
    cases.iter().for_each(|(text, part)| assert_refused(&["fit", "-"], text, part));
}
