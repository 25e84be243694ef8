//! What each command gives.

use std::fs;
use std::process::{Command, Stdio};

use serde_json::json;

use crate::{assert_near, json, json_in, run, run_in};

#[test]
fn without_a_terminal_the_board_prints_what_eval_would() {
    assert_eq!(run("").out, run("eval support-desk react").out);
    assert_eq!(json("ten-agents --set task.tools=3"), json("eval ten-agents --set task.tools=3"));
    assert_near(&json("--set task.accuracy=0.9")["success"], 0.9f64.powi(10));
}

#[test]
fn a_layer_can_be_standard_input() {
    let ran =
        run_in(tempfile::tempdir().unwrap(), "eval ten-agents - --format json", "[strategy]\nupdate = \"isolate\"");
    assert_eq!(ran.out, run("eval ten-agents --set strategy.update=isolate --format json").out);
}

#[test]
fn the_status_says_whether_there_was_an_answer() {
    let lines = [
        ("eval ten-agents --require 'success>=0.3' --require 'dollars<$1'", 0),
        ("eval ten-agents --require 'success>=90%'", 1),
        ("solve --for safeguards.gate_recall --target success=0.99", 1),
        ("optimize --free strategy --require 'success>=1'", 1),
        ("eval --runs 3", 2),
    ];
    lines.into_iter().for_each(|(line, status)| assert_eq!(run(line).status, status, "{line}"));
}

#[test]
fn warnings_go_to_standard_error_and_stop_nothing() {
    for line in ["eval support-desk --set task.accuracy=0.5", "sweep support-desk --vary task.accuracy=0.5,1"] {
        let ran = run(&format!("{line} --format json"));
        assert!(
            ran.status == 0 && ran.err.contains("task.step.*.accuracy") && ran.out.starts_with(['{', '[']),
            "{}",
            ran.err
        );
    }
}

#[test]
fn explain_lists_links_whose_product_is_success() {
    let explained = json("explain tool-sprawl fan-out");
    let links = explained["links"].as_array().unwrap();
    assert_eq!(links.len(), 12 + 6 + 1);
    assert_near(&explained["success"], links.iter().map(|link| link["accuracy"].as_f64().unwrap()).product());
}

#[test]
fn simulate_gives_one_result_for_a_seed_and_tells_a_run() {
    let on = |threads| json(&format!("simulate invoice-intake --runs 20000 --seed 5 --trace --threads {threads}"));
    let one = on(1);
    assert_eq!(one, on(3));
    assert!(one["trace"]["events"][0].as_str().unwrap().starts_with("triage: "));
    let dollars = &one["figures"]["dollars"];
    assert!(["p50", "p95", "p99"].map(|key| dollars[key].as_f64().unwrap()).is_sorted());
}

#[test]
fn compare_adds_the_users_own_design_and_names_it_as_typed() {
    let folder = tempfile::tempdir().unwrap();
    run_in(&folder, "new mine.toml", "");
    let names =
        |line| json_in(&folder, line).as_array().unwrap().iter().map(|row| row["name"].clone()).collect::<Vec<_>>();
    assert!(names("compare mine.toml").len() == 11 && names("compare mine.toml").contains(&json!("mine.toml")));
    assert_eq!(names("compare support-desk").len(), 10);
    assert_eq!(names("compare support-desk --with react --with four-layers --by success"), ["four-layers", "react"]);
}

#[test]
fn budgets_are_the_figures_times_the_runs() {
    let figures = json("eval ten-agents four-layers --per-month 1000");
    for key in ["dollars", "silent", "escalations"] {
        assert_near(&figures["per_month"][key], 1000.0 * figures[key].as_f64().unwrap());
    }
    assert_near(
        &figures["cost_per_success"],
        figures["dollars"].as_f64().unwrap() / figures["success"].as_f64().unwrap(),
    );
}

#[test]
fn a_written_design_has_the_figures_that_were_found_and_overwrites_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let line = "optimize code-change --set task.steps=8 --set safeguards.retries=2 --free checks --max-checks 2 --out best.toml";
    assert_eq!(json_in(&folder, line)["best"]["score"], json_in(&folder, "eval best.toml")["score"]);
    fs::write(folder.path().join("best.toml"), "mine").unwrap();
    for line in [line, "new best.toml", "export --out best.toml"] {
        assert_eq!(run_in(&folder, line, "").status, 2);
    }
    assert_eq!(fs::read_to_string(folder.path().join("best.toml")).unwrap(), "mine");
    assert_eq!(run_in(&folder, "new best.toml --force", "").status, 0);
}

#[test]
fn a_scenario_is_never_written_under_the_name_of_another_format() {
    let folder = tempfile::tempdir().unwrap();
    let table = "name,accuracy\nread,0.9\n";
    fs::write(folder.path().join("steps.csv"), table).unwrap();
    for command in ["new", "optimize --free strategy.update --out"] {
        for name in ["steps.csv", "best.json", "best.PNG", "best.md"] {
            let ran = run_in(&folder, &format!("{command} {name} --force"), "");
            assert_eq!((ran.status, ran.out.as_str()), (2, ""), "{command} {name}");
            assert!(ran.err.contains("end the name in .toml"), "{}", ran.err);
        }
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("steps.csv", folder.path().join("link.toml")).unwrap();
        assert_eq!(run_in(&folder, "new link.toml --force", "").status, 2);
    }
    assert_eq!(fs::read_to_string(folder.path().join("steps.csv")).unwrap(), table);
}

#[test]
fn a_scenario_under_any_other_name_opens_again() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["best", "best.txt", "best.TOML", "best.v2"] {
        let found = json_in(&folder, &format!("optimize --free strategy.update --out {name}"));
        assert_eq!(found["best"]["score"], json_in(&folder, &format!("eval {name}"))["score"], "{name}");
    }
    let starter = run_in(&folder, "eval -", &run("new -").out).out;
    for name in ["mine", "react", "sweep", "'my pipeline.toml'"] {
        let told = run_in(&folder, &format!("new {name}"), "").err;
        let command = told.split('`').nth(1).unwrap();
        assert_eq!(run_in(&folder, command.strip_prefix("agentboard ").unwrap(), "").out, starter, "{command}");
    }
}

#[test]
fn advise_prints_one_row_for_equal_steps_and_lists_them_all_as_data() {
    let printed = run("advise --set task.steps=40").out;
    let rows: Vec<_> = printed.lines().filter(|line| line.contains("halving")).collect();
    assert_eq!(rows, ["Points from halving one step's errors: any of steps 1 to 40 (+0.3)."]);
    assert_eq!(json("advise --set task.steps=40")["steps"].as_array().unwrap().len(), 40);
    assert_eq!(run("advise --set task.steps=40 --format csv").out.matches("\nstep,").count(), 40);
}

#[test]
fn a_sweep_of_several_batches_is_one_list() {
    let line = "sweep --vary task.accuracy=0:1:0.0008 --with react";
    let printed = run(&format!("{line} --format json")).out;
    let rows: serde_json::Value = serde_json::from_str(&printed).unwrap();
    assert_eq!(printed, format!("{rows:#}\n"));
    assert_eq!(rows.as_array().unwrap().len(), 1251);
    assert_near(&rows[1000]["success"], 0.8f64.powi(10));
    let csv = run(&format!("{line} --format csv")).out;
    assert_eq!((csv.lines().count(), csv.matches("task.accuracy").count()), (1252, 1));
}

#[test]
fn a_sweep_with_an_impossible_point_prints_no_row() {
    let ran =
        run("sweep support-desk --vary task.step.1.repeat=1:6000:50 --vary task.step.2.repeat=1:6000:200 --format csv");
    assert_eq!((ran.status, ran.out.as_str()), (2, ""));
    assert!(ran.err.contains("repeats included"), "{}", ran.err);
}

#[test]
fn a_large_chart_and_a_large_map_are_drawn() {
    let chart = run("sweep --vary task.accuracy=0:1:0.01").out;
    assert!(chart.contains("right by task.accuracy") && chart.contains("all 101 rows"), "{chart}");
    let map = run("sweep support-desk --vary task.coupling=0:1:0.1 --vary task.novelty=0:0.2:0.02").out;
    assert!(map.contains("Share of the map") && map.contains("all 121 rows"), "{map}");
}

#[test]
fn optimize_tells_where_checks_go_without_listing_their_keys() {
    let printed = run("optimize invoice-intake --set safeguards.retries=2 --free checks").out;
    let told = "Set: a check after extract and after bank details and after match order and after post.\n";
    assert!(printed.contains(told), "{printed}");
}

#[test]
fn names_stay_text_in_every_format() {
    let name = "=a|b<i>&\"c'`d";
    let set =
        shlex::try_join(["--set", &format!("name={name}"), "--set", &format!("task.step.1.name={name}")]).unwrap();
    let output = |command, format| run(&format!("{command} quick-answer {set} --format {format}")).out;
    assert!(output("explain", "csv").contains("\n\"'=a|b<i>&\"\"c'`d\",step,"));
    assert!(output("explain", "markdown").contains("| =a\\|b&lt;i&gt;&amp;\"c'\\`d |"));
    assert!(output("export", "markdown").starts_with("# =a\\|b&lt;i&gt;&amp;"));
    assert!(output("export", "mermaid").contains("[\"<p>#61;a#124;b#60;i#62;#38;#34;c'#96;d<br/>"));
    assert!(
        output("export", "svg").contains(">=a|b&lt;i&gt;&amp;&quot;c'`d<") && !output("export", "svg").contains("<i>")
    );
    assert_eq!(json(&format!("explain quick-answer {set}"))["links"][0]["name"], name);
}

#[test]
fn the_report_has_its_sections_and_its_command_reproduces_it() {
    let report = run("export invoice-intake control-flow --set task.step.post.accuracy=9/10").out;
    for heading in ["Design", "Figures", "Comparison", "Chain", "Assumptions", "Reproduce"] {
        assert!(report.contains(&format!("\n## {heading}")), "{heading}");
    }
    let command = report.lines().rev().nth(1).unwrap();
    assert_eq!(run(&command.replacen("agentboard", "export", 1)).out, report);
}

#[test]
fn a_false_claim_fails_the_check() {
    let folder = tempfile::tempdir().unwrap();
    let lesson =
        include_str!("../../presets/lessons/memory.toml").replacen("\"success rises\"", "\"success falls\"", 1);
    fs::write(folder.path().join("mine.toml"), lesson).unwrap();
    let ran = run_in(&folder, "learn --check mine.toml", "");
    assert!(ran.status == 1 && ran.err.contains("mine.toml:5: the claim `success falls` is false"), "{}", ran.err);
}

#[test]
fn completions_know_the_presets_and_the_manual_has_each_command() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert!(run(&format!("completions {shell}")).out.contains("support-desk"), "{shell}");
    }
    assert!(run("man").out.contains(".SS optimize"));
    assert_eq!(run("--version").out, format!("agentboard {}\n", env!("CARGO_PKG_VERSION")));
}

#[test]
fn a_reader_that_leaves_ends_it_quietly() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_agentboard"));
    command.args(["explain", "--set", "task.steps=10000", "--format", "json"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

/// The limit on a file's size kills the writer partway through, as a crash or a full disk would stop it.
#[cfg(unix)]
#[test]
fn a_kill_during_a_save_leaves_the_old_file_whole() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("mine.toml"), "name = \"old\"").unwrap();
    let script = ["-c", "ulimit -f 1; exec \"$0\" export --out mine.toml --force", env!("CARGO_BIN_EXE_agentboard")];
    assert!(!Command::new("sh").args(script).current_dir(&folder).output().unwrap().status.success());
    assert_eq!(fs::read_to_string(folder.path().join("mine.toml")).unwrap(), "name = \"old\"");
}

#[test]
fn version_names_the_release() {
    assert_eq!(run("--version").out, "agentboard 0.3.0\n");
}
