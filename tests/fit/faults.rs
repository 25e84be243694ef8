//! Results whose plain reading gives a wrong figure: too few, copied, in two lists, or with costs that are not the agent's.

use serde_json::json as j;

use super::costs::{figures, written};
use super::formats::zstd_zip;
use super::*;

fn sample(name: &str) -> String {
    fault(&format!("results/{name}"))
}

fn sample_text(name: &str) -> String {
    std::fs::read_to_string(sample(name)).unwrap()
}

#[track_caller]
fn fit_of(name: &str, flags: &[&str]) -> Json {
    json(&[&["fit", &sample(name)], flags].concat(), "")
}

#[track_caller]
fn assert_observed(fit: &Json, dollars: f64, tokens: f64) {
    assert_near(&fit["costs"]["dollars"]["observed"], &[dollars]);
    assert_near(&fit["costs"]["tokens"]["observed"], &[tokens]);
}

#[track_caller]
fn assert_within(got: &Json, wanted: f64, margin: f64) {
    assert!((got.as_f64().unwrap() - wanted).abs() <= margin, "{got}, not {wanted}");
}

#[test]
fn tasks_that_are_few_or_all_alike_get_wilsons_interval() {
    assert_near(&fit_of("few-tasks.csv", &[])["intervals"]["pass_all"][0], &[0.565_517_5, 1.0]);
    let none_pass: String = (0..200).map(|trial| format!("{},0\n", trial / 2)).collect();
    let intervals = &fitted(format!("task,passed\n{none_pass}"), &[])["intervals"];
    for ends in [&intervals["pass_all"][0], &intervals["pass_all"][1], &intervals["pass_any"][1]] {
        assert_near(ends, &[0.0, 0.036_993_5]);
    }
}

#[test]
fn trials_that_crashed_are_read_from_a_second_list() {
    let fit = fit_of("second-list.json", &["--result", "assertions.Matches.value", "--task", "source_case_name"]);
    assert_eq!([&fit["trials"], &fit["errored"]], [8, 2]);
    assert_near(&fit["observed_pass_all"][0], &[0.625]);
    let results = j!([{"task": "a", "passed": true}, {"task": "b", "passed": false}, {"task": "c", "passed": true}]);
    for document in [
        j!({"results": results, "errors": [{"task": "d"}]}),
        j!({"lost": [{"task": "d", "error": "timeout"}], "results": results}),
        j!({"results": results, "failures": [{"task": "d", "passed": false}]}),
    ] {
        assert_fit(&fitted(document.to_string(), &[]), 4, &[0.5]);
    }
    for (name, records) in [
        ("failures", j!([{"task": "b", "error": "wrong city"}])),
        ("errors", j!([{"message": "disk full"}])),
        ("runs", j!([{"task": "d", "passed": true}])),
    ] {
        let fit = fitted(j!({"results": results, name: records}).to_string(), &[]);
        assert_eq!(fit["trials"], 3);
        assert_notes(&fit, &format!("Records in `{name}` are left out"));
    }
    assert_no_note(&fitted(j!({"results": results, "tags": ["x"], "errors": []}).to_string(), &[]), "left out");
}

#[test]
fn a_trial_that_a_retry_copied_counts_once() {
    let fit = fit_of("inspect-retry", &[]);
    assert_eq!([&fit["trials"], &fit["spread_known"]], [&j!(6), &j!(false)]);
    assert_notes(&fit, "4 trials left out: a copy");
    let run_again = sample_text("inspect-retry/second.json").replace("\"uuid\":\"u", "\"uuid\":\"v");
    assert_eq!(json(&["fit", &sample("inspect-retry/second.json"), "-"], run_again)["trials"], 12);
}

#[test]
fn an_answer_from_the_cache_is_no_repeat_of_an_equal_one() {
    let trials = |answers: &[(&str, bool)]| {
        let record = |(output, cached): &(&str, bool)| j!({"promptIdx": 0, "vars": {"q": 1}, "success": true, "response": {"output": output, "cached": cached}});
        fitted(answers.iter().map(record).collect::<Json>().to_string(), &[])["trials"].take()
    };
    assert_eq!(trials(&[("x", true), ("x", false), ("x", true)]), 1);
    assert_eq!(trials(&[("x", true), ("x", true), ("y", true)]), 2);
    assert_eq!(trials(&[("x", false), ("x", false)]), 2);
}

#[test]
fn the_tests_of_two_prompts_are_paired() {
    for split in ["promptIdx=0,1", "prompt.label=short,long"] {
        let ran = run(&["ab", &sample("two-prompts.json"), "--split", split], "");
        assert!(ran.status == 0 && ran.out.contains("8 tasks"), "{}{}", ran.out, ran.err);
    }
    assert_eq!(fit_of("two-prompts.json", &[])["tasks"], 16);
}

#[test]
fn a_task_in_two_clusters_is_refused() {
    let table = "task,group,run,passed\na,x,old,1\na,y,old,0\na,x,new,1\n";
    assert_refused(&["ab", "-", "--split", "run=old,new", "--cluster", "group"], table, "in two clusters, `x` and `y`");
}

#[test]
fn cached_tokens_are_counted_once_and_priced() {
    let beside = sample_text("cached-usage.jsonl");
    let costs = &fitted(&beside, &[])["costs"];
    assert_near(&costs["tokens"]["observed"], &[100_507.0]);
    assert_within(&costs["dollars"]["fitted"], 0.072, 1e-4);
    let looping = beside.replace("\"passed\"", "\"turns\":6,\"passed\"");
    for (input, flags) in [(&beside, &["-"][..]), (&beside, &["-", "--steps", "4"]), (&looping, &["-"])] {
        assert_within(&figures(&written(flags, input), &[])["dollars"], 0.072, 5e-4);
    }
    assert_within(&figures(&beside, &[])["dollars"], 0.072, 1e-4);
    assert_within(&figures(&beside.replacen(":7,", ":null,", 1), &[])["dollars"], 0.072, 1e-4);
    let grouped = "task;passed;input_tokens;cache_read_input_tokens;output_tokens\na;1;7.0;90.000;1.500\n";
    assert_near(&fitted(grouped, &[])["costs"]["tokens"]["observed"], &[91_507.0]);

    let cases = [
        (
            j!({"prompt_tokens": 1000, "completion_tokens": 100, "prompt_tokens_details": {"cached_tokens": 400}}),
            1100,
            0.00342,
        ),
        (j!({"prompt_tokens": 1000, "completion_tokens": 100, "cache_read_input_tokens": 400}), 1100, 0.00342),
        (j!({"input_tokens": 600, "output_tokens": 100, "cache_read_input_tokens": 400}), 1100, 0.00342),
        (j!({"input_tokens": 600, "output_tokens": 100, "cached_tokens": 400, "total_tokens": 1100}), 1100, 0.00342),
        (j!({"input_tokens": 600, "output_tokens": 100, "cache_creation_input_tokens": 400}), 1100, 0.0048),
    ];
    for (usage, tokens, dollars) in cases {
        let costs = &fitted(j!({"task": "a", "passed": true, "usage": usage}).to_string(), &[])["costs"];
        assert_near(&costs["tokens"]["observed"], &[tokens.into()]);
        assert_near(&costs["dollars"]["fitted"], &[dollars]);
    }
}

#[test]
fn flags_name_the_parts_of_the_tokens() {
    let flags = ["--input-tokens", "llm_in", "--output-tokens", "llm_out", "--cached-tokens", "llm_hit"];
    let costs = &fitted("task,passed,llm_in,llm_out,llm_hit\na,1,1000,100,400\n", &flags)["costs"];
    assert_near(&costs["tokens"]["observed"], &[1100.0]);
    assert_near(&costs["dollars"]["fitted"], &[0.00342]);
}

#[test]
fn a_grader_is_not_the_agent() {
    assert_observed(&fit_of("inspect-grader.json", &[]), 0.01, 6100.0);
    let without_roles = sample_text("inspect-grader.json").replace("role_usage", "other");
    for heading in [
        r#""scorers":[{"name":"judged","options":{"model":"lab/owl-9"}}]"#,
        r#""scorers":[{"name":"judged"}],"model_roles":{"grader":{"model":"lab/owl-9"}}"#,
    ] {
        assert_observed(&fitted(without_roles.replace(r#""scorers":[{"name":"judged"}]"#, heading), &[]), 0.01, 6100.0);
    }
    assert_observed(&fitted(sample_text("inspect-grader.json").replace("grader", "planner"), &[]), 0.06, 9150.0);
}

#[test]
fn inspects_headline_names_the_score() {
    let pass_1 = |log: String, flags| fitted(log, flags)["observed_pass_all"][0].take();
    let log = sample_text("inspect-headline.json");
    assert_eq!(pass_1(log.clone(), &[]), 0.5);
    assert_eq!(pass_1(log.clone(), &["--scorer", "tidy"]), 1.0);
    assert_eq!(pass_1(log.replace("\"headline\"", "\"other\""), &[]), 0.5);
    assert_eq!(pass_1(log.replace(":\"solved\",", ":\"removed\","), &[]), 1.0);
    let parts = j!({"eval": {"task": "t"}, "samples": [{"id": 1, "epoch": 1, "scores": {"s": {"value": {"a": 1, "b": 0}}}}],
        "results": {"headline": {"scorer": "s", "score": "b"}}});
    assert_eq!(pass_1(parts.to_string(), &[]), 0.0);
}

#[test]
fn inspects_archives_give_turns_and_may_be_chunked() {
    let limits = fit_of("inspect-turns.eval", &[])["turn_limits"].take();
    assert_eq!([&limits[0]["limit"], &limits[1]["limit"]], [4, 5]);
    assert_eq!(fit_of("inspect-chunked.eval", &["--where", "epoch=1"])["trials"], 2);
    let record = |id| j!({"id": id, "epoch": 1, "scores": {"s": {"value": "C"}}}).to_string();
    let entries = [
        ("samples/1_epoch_1/sample.json".into(), record(1)),
        ("samples/1_epoch_1/metadata.json".into(), j!({"level": "hard"}).to_string()),
        ("samples/1_epoch_1/events/stats.json".into(), "{}".into()),
        ("samples/2_epoch_1.json".into(), record(2)),
    ];
    assert_eq!(fitted(zstd_zip(&entries, 1.0), &[])["trials"], 2);
    assert_eq!(fitted(zstd_zip(&entries, 1.0), &["--where", "metadata.level=hard"])["trials"], 1);
}

#[test]
fn harbor_leaves_out_invalid_rewards_and_adds_up_steps() {
    let fit = fit_of("harbor-invalid", &[]);
    assert_eq!([&fit["trials"], &fit["errored"]], [4, 2]);
    assert_eq!(fit_of("harbor-invalid", &["--errored", "fail"])["trials"], 6);
    let fit = fit_of("harbor-steps", &[]);
    assert_observed(&fit, 0.5, 6100.0);
    assert_near(&fit["costs"]["seconds"]["observed"], &[60.0]);
}

#[test]
fn failures_at_the_turn_limit_are_stops() {
    let all_at_limit = sample_text("all-failures-at-limit.csv");
    let few: String = (0..100)
        .map(|task| if task < 4 { format!("{task},0,50\n") } else { format!("{task},1,{}\n", 5 + task % 9) })
        .collect();
    let mixed = format!("{all_at_limit}u0,error,4\nu1,error,7\nu2,0,8\nu3,0,9\nu4,0,6\n");
    for (results, silent, at_limit) in
        [(all_at_limit, 0.0, 0.3), (format!("task,passed,turns\n{few}"), 0.0, 0.04), (mixed, 0.12, 0.24)]
    {
        for back in [figures(&results, &[]), figures(&written(&["-"], &results), &[])] {
            assert_within(&back["silent"], silent, 1e-4);
            assert_within(&back["stopped_by_turn_limit"], at_limit, 1e-4);
        }
    }
}

#[test]
fn retries_on_a_fitted_file_give_its_pass_at_k() {
    let results = text_of("trials.csv");
    let sets =
        ["gate=true", "gate_recall=1", "gate_false_alarm=0", "retries=2"].map(|set| format!("--set=safeguards.{set}"));
    let sets: Vec<&str> = sets.iter().map(String::as_str).collect();
    let pass_at_3 = fitted(&results, &[])["pass_any"][2].as_f64().unwrap();
    for input in [written(&["-"], &results), results.clone()] {
        assert_within(&figures(&input, &sets)["success"], pass_at_3, 2e-3);
    }
    assert!(written(&["-", "--set", "task.sticky=0.5"], &results).contains("sticky = 0.5"));
    assert!(!written(&["-"], "task,passed\na,1\nb,0\n").contains("sticky"));
}

#[test]
fn the_status_of_a_call_is_no_verdict() {
    assert_refused(&["fit", &fault("traces/call-log.jsonl")], "", "agentboard import");
    for log in [
        "id,call_type,status,response_cost\n1,acompletion,success,0.02\n",
        "request_id,model,status,prompt_tokens\n1,m,ok,10\n",
        "id,status\n1,200\n2,500\n",
        r#"{"data": [{"id": 1, "model": "m", "request_id": "r", "status": "success"}]}"#,
    ] {
        assert_refused(&["fit", "-"], log, "agentboard import");
    }
    assert_fit(&fitted("task,model,trace_id,status\na,m,1,success\nb,m,2,failed\n", &[]), 2, &[0.5]);
    assert_fit(&fitted("id,call_type,status,correct\na,chat,success,1\nb,chat,success,0\n", &[]), 2, &[0.5]);
}
