//! Results carry more than a pass rate, and the scenario that is made of them gives it back.

use super::*;

/// 40 tasks of two trials. A trial takes 30,000 + 2,000 tokens, $0.25 and 90 seconds on average.
fn costly(columns: &[&str]) -> String {
    let mut table = format!("task,passed,{}\n", columns.join(","));
    for trial in 0..80 {
        let size = [0.5, 1.5, 0.75, 1.25][trial % 4];
        let cell = |column: &&str| match *column {
            "cost" | "spent" => 0.25 * size,
            "input_tokens" => 30000.0 * size,
            "output_tokens" => 2000.0 * size,
            "tokens" => 32000.0 * size,
            "latency_ms" => 90000.0 * size,
            _ => 8.0 * size,
        };
        let cells: Vec<_> = columns.iter().map(|column| cell(column).to_string()).collect();
        table += &format!("t{},{},{}\n", trial / 2, trial % 10 < 5, cells.join(","));
    }
    table
}

#[track_caller]
fn assert_within_1_percent(got: &Json, wanted: f64, case: &str) {
    assert!((got.as_f64().unwrap() - wanted).abs() <= 0.01 * wanted, "{case}: {got}, not {wanted}");
}

/// The scenario that `fit --out` writes.
#[track_caller]
pub fn written(args: &[&str], input: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("fitted.toml");
    json(&[&["fit"], args, &["--out", path.to_str().unwrap()]].concat(), input);
    std::fs::read_to_string(path).unwrap()
}

#[track_caller]
pub fn figures(input: &str, more: &[&str]) -> Json {
    let mut figures = json(&[&["eval", "-"], more].concat(), input);
    figures["leans_on"].take();
    figures
}

#[test]
fn every_figure_comes_back_under_any_steps_design_and_layers() {
    let cases: [&[&str]; 7] = [
        &[],
        &["--steps", "8"],
        &["--measured-with", "deep-thinking"],
        &["--steps", "6", "--measured-with", "four-layers"],
        &["--steps", "6", "--measured-with", "multi-agent"],
        &["support-desk", "--measured-with", "control-flow"],
        &["code-change", "react"],
    ];
    let all = costly(&["cost", "input_tokens", "output_tokens", "latency_ms", "calls"]);
    for case in cases {
        let back = figures(&written(&[&["-"], case].concat(), &all), &[]);
        for (figure, wanted) in [("success", 0.5), ("dollars", 0.25), ("tokens", 32000.0), ("seconds", 90.0)] {
            assert_within_1_percent(&back[figure], wanted, &format!("{figure} of {case:?}"));
        }
        let only_dollars = figures(&written(&[&["-"], case].concat(), &costly(&["cost"])), &[]);
        assert_within_1_percent(&only_dollars["dollars"], 0.25, &format!("{case:?}"));
    }
    assert_eq!(figures(&all, &[]), figures(&written(&["-"], &all), &[]));
}

#[test]
fn few_tokens_are_shared_unevenly_among_the_steps() {
    let short = "task,passed,input_tokens,output_tokens\na,1,58,2\nb,0,58,2\n";
    assert_near(&figures(&written(&["-", "--steps", "8"], short), &[])["tokens"], &[60.0]);
}

#[test]
fn tools_that_would_use_more_than_all_the_tokens_are_scaled_down() {
    let fit = fitted("task,passed,tokens\na,1,4700\nb,0,4700\n", &["tool-sprawl"]);
    assert_within_1_percent(&fit["costs"]["tokens"]["fitted"], 4700.0, "tool-sprawl");
    assert_notes(&fit, "assumptions.tool_tokens");
}

#[test]
fn dollars_alone_become_tokens_so_that_levers_cost_more() {
    let results = costly(&["cost"]);
    let costs = &fitted(&results, &[])["costs"];
    assert_eq!(["dollars", "tokens", "seconds"].map(|cost| &costs[cost]["basis"]), ["measured", "inferred", "default"]);
    assert_within_1_percent(&figures(&results, &["--set", "safeguards.voters=3"])["dollars"], 0.75, "three voters");
    assert!(figures(&results, &["deep-thinking"])["dollars"].as_f64() > Some(0.5));
    assert!(run(&["fit", "-"], &results).out.replace('\n', " ").contains("The seconds are still defaults"));
}

#[test]
fn flags_name_columns_and_a_missing_value_is_not_zero() {
    let dollars = |input: &str, flags| fitted(input, flags)["costs"]["dollars"]["observed"].take();
    assert_near(&dollars(&costly(&["spent"]), &["--dollars-column", "spent"]), &[0.25]);
    assert_eq!(dollars(&costly(&["cost"]), &["--dollars", "none"]), Json::Null);
    assert_near(&dollars("task,passed,cost\na,1,$2\nb,0,\nc,1,n/a\nd,0,high\n", &[]), &[2.0]);
    let records = r#"{"task":"a","passed":false} {"task":"b","passed":true,"usage":{"cost":3}}"#;
    assert_near(&dollars(records, &[]), &[3.0]);
    assert_refused(&["fit", "-", "--dollars", "cost"], "task,passed,cost\na,1,high\n", "not a number of dollars");
    assert_refused(&["fit", "-", "--turns", "cals"], costly(&["calls"]), "`cals`");
    assert_refused(&["fit", "-", "--seconds", "took"], records, "`took`");
}

#[test]
fn each_tool_gives_what_it_records() {
    let tau2 = r#"{"simulations":[{"task_id":"a","reward_info":{"reward":1},"agent_cost":0.5,"user_cost":9,"duration":7,
        "messages":[{"role":"assistant"},{"role":"user","usage":{"prompt_tokens":999,"completion_tokens":9}},
        {"role":"assistant","usage":{"prompt_tokens":100,"completion_tokens":10}},
        {"role":"assistant","usage":{"prompt_tokens":200,"completion_tokens":10}}]}]}"#;
    let inspect = r#"{"id":1,"epoch":1,"scores":{"s":{"value":"C"}},"total_time":7,"model_usage":{"a/m-4.1":
        {"input_tokens":100,"output_tokens":20,"total_tokens":320,"total_cost":0.5}},
        "messages":[{"role":"assistant","source":"input"},{"role":"assistant"},{"role":"assistant"}]}"#;
    let harbor = r#"{"task_name":"a","verifier_result":{"rewards":{"reward":1}},"agent_result":{"n_input_tokens":300,
        "n_output_tokens":20,"cost_usd":0.5,"metadata":{"n_episodes":2}},
        "agent_execution":{"started_at":"2025-01-31T23:59:58Z","finished_at":"2025-02-01T00:00:05Z"}}"#;
    let promptfoo = r#"{"promptIdx":0,"success":true,"cost":0.5,"latencyMs":7000,
        "response":{"tokenUsage":{"total":320,"prompt":300,"completion":20}}}"#;
    for (input, turns) in [(tau2, Some(2.0)), (inspect, Some(2.0)), (harbor, Some(2.0)), (promptfoo, None)] {
        let fit = fitted(input, &[]);
        let observed = ["dollars", "tokens", "seconds"].map(|cost| fit["costs"][cost]["observed"].clone());
        assert_near(&observed.into_iter().collect(), &[0.5, 320.0, 7.0]);
        assert_eq!(fit["turns"]["median"].as_f64(), turns, "{input}");
    }
    let details =
        r#"{"a__b-1":{"cost":1,"api_calls":4,"resolved":true},"a__b-2":{"cost":2,"api_calls":6,"resolved":false}}"#;
    let fit = fitted(details, &[]);
    assert_eq!([&fit["accuracy"], &fit["costs"]["dollars"]["observed"], &fit["turns"]["median"]], [0.5, 1.5, 5.0]);
}

#[test]
fn turns_make_a_loop_with_success_under_each_limit() {
    let fit = json(&["fit", &fault("turns.csv")], "");
    assert_near(&fit["accuracy"], &[0.6]);
    assert!(fit["turn_accuracy"].as_f64() > Some(0.9) && fit["turns"]["limit"] == 24, "{fit}");
    for (limit, observed) in [(8, 0.3), (12, 0.5), (24, 0.6)] {
        let under = fit["turn_limits"].as_array().unwrap().iter().find(|under| under["limit"] == limit).unwrap();
        assert_near(&under["observed"], &[observed]);
        assert!((under["predicted"].as_f64().unwrap() - observed).abs() < 0.1, "{under}");
    }
    assert_eq!(fitted("task,passed,turns\na,1,9\nb,0,\nc,1,\n", &[])["turn_accuracy"], Json::Null);
    let all_pass = "task,passed,turns\na,1,1\nb,1,2\nc,1,3\nd,1,200\n";
    assert_near(&figures(all_pass, &[])["success"], &[1.0]);
}

#[test]
fn errored_trials_stop_loudly() {
    for turns in ["steps", "other"] {
        let results = format!("task,result,{turns}\na,pass,3\nb,pass,5\nc,fail,4\nd,error,2\n");
        let back = figures(&results, &[]);
        assert_near(
            &["success", "silent", "stopped"].map(|share| back[share].clone()).into_iter().collect(),
            &[0.5, 0.25, 0.25],
        );
        assert_near(&fitted(&results, &[])["accuracy"], &[0.5]);
        assert_eq!(fitted(&results, &["--errored", "skip"])["fails"], 0.0);
    }
}

#[test]
fn calibrated_values_give_way_to_the_users_own_and_to_the_textbook() {
    let once = "task,passed,cost\na,1,1\nb,0,1\n";
    assert_eq!(fitted(once, &[])["spread"], 2.0);
    assert_eq!(fitted(once, &["--set", "task.spread=0"])["spread"], 0.0);
    let textbook = figures(once, &["--textbook"]);
    assert_eq!(textbook, figures("[task]\nsteps = 1\naccuracy = 0.5", &[]));
    assert_eq!(textbook, figures(&written(&["-", "--textbook"], once), &[]));

    let folder = tempfile::tempdir().unwrap();
    let own = folder.path().join("own.toml");
    std::fs::write(&own, "task.spread = 0\nprices.input_per_million = 1").unwrap();
    let earlier = json(&["eval", own.to_str().unwrap(), "-"], once);
    assert_near(&earlier["pass_all"][1], &[0.25]);
    assert_within_1_percent(&earlier["dollars"], 1.0, "at other prices");
    assert_near(&figures(once, &[own.to_str().unwrap()])["pass_all"][1], &[0.25]);
}

#[test]
fn the_file_is_short_and_says_what_is_known() {
    let rows: String = (0..200).map(|task| format!("{task},{}\n", task < 101)).collect();
    let results = format!("task,passed\n{rows}");
    let file = written(&["-"], &results);
    for part in ["\"task.accuracy\" = [0.436, 0.574]", "gate = false", "design = false", "# typical"] {
        assert!(file.contains(part), "no `{part}` in {file}");
    }
    let before_records = file.lines().take_while(|line| !["[observed]", "[sources]"].contains(line));
    let own_lines = before_records.filter(|line| !line.contains("# calibrated"));
    assert!(file.contains("partition.agents.work_factor = 4.0"), "{file}");
    assert!(own_lines.count() < 32 && !file.contains("\"task.spread\""), "{file}");
    assert!(!written(&["-", "--measured-with", "react"], &results).contains("design = false"));
    assert!(written(&["-"], &costly(&["cost"])).contains("\"task.spread\" = ["));
}

#[test]
#[ignore = "reads ../shared/data"]
fn each_real_agent_gets_its_success_and_dollars_back() {
    let data = shared_data();
    let path = data.join("evidence/swebench_runs.csv");
    let text = std::fs::read_to_string(&path).unwrap();
    let (header, rows) = text.split_once('\n').unwrap();
    let mut by_model = std::collections::BTreeMap::<&str, Vec<&str>>::new();
    for row in rows.lines() {
        by_model.entry(row.split(',').next().unwrap()).or_default().push(row);
    }
    assert!(by_model.len() > 10);
    for (model, rows) in by_model {
        let cells = |column| rows.iter().map(move |row| row.split(',').nth(column).unwrap().parse::<f64>().unwrap());
        let [success, dollars] = [2, 4].map(|column| cells(column).sum::<f64>() / rows.len() as f64);
        let saved = written(&[path.to_str().unwrap(), "--where", &format!("model={model}")], "");
        for input in [saved, format!("{header}\n{}\n", rows.join("\n"))] {
            let back = figures(&input, &[]);
            assert_near(&back["success"], &[success]);
            assert_within_1_percent(&back["dollars"], dollars, model);
        }
    }
}
