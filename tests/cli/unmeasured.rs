//! Accuracies that are placeholders, or that were shared out from whole runs, never pass for measurements.

use crate::{json, run};

const PLACEHOLDERS: &str = "invoice-intake --set known.accuracy=false";
const WHOLE_RUNS: &str = "invoice-intake --set known.step_accuracy=false --set strategy.partition=agents \
    --set task.step.2.instead.model=large";

#[test]
fn every_command_marks_placeholders_in_every_format() {
    for command in [
        "eval",
        "explain",
        "simulate --runs 100",
        "compare",
        "advise",
        "optimize --free strategy.inference",
        "sweep --vary task.coupling=0,0.5",
        "solve --for task.mean_accuracy --target success=0.5",
    ] {
        let printed = |format: &str| run(&format!("{command} {PLACEHOLDERS} --format {format}")).out;
        for format in ["table", "markdown"] {
            assert_eq!(printed(format).matches("The accuracies are placeholders").count(), 1, "{command} {format}");
        }
        assert!(printed("json").contains("\"accuracy_is_placeholder\": true"), "{command}");
        assert!(printed("csv").lines().next().unwrap().contains("accuracy_is_placeholder"), "{command}");
    }
    assert!(json("eval invoice-intake").get("accuracy_is_placeholder").is_none());
}

#[test]
fn every_export_marks_placeholders() {
    for flags in ["--format markdown", "--format mermaid", "--format svg", "--pane ranking"] {
        assert!(run(&format!("export {PLACEHOLDERS} {flags}")).out.contains("placeholder"), "{flags}");
    }
    assert_eq!(
        json(&format!("explain {PLACEHOLDERS} --set task.step.1.accuracy=0.9"))["inputs"][0]["basis"],
        "placeholder"
    );
    assert_eq!(json(&format!("explain {PLACEHOLDERS} --set task.step.1.accuracy=9/10"))["inputs"][0]["basis"], "user");
}

#[test]
fn steps_whose_shares_are_unknown_have_intervals_and_are_not_singled_out() {
    let singles_out = |advice: &serde_json::Value| {
        let moves = advice["moves"].to_string();
        [moves.contains("instead.model\":"), moves.contains("\"strategy.inference\":\"mixed\"")]
    };
    let known = json(&format!("advise {WHOLE_RUNS} --set known.step_accuracy=true"));
    assert_eq!((singles_out(&known), known["steps_unranked"].is_null()), ([true; 2], true));

    let unknown = json(&format!("advise {WHOLE_RUNS}"));
    assert_eq!(singles_out(&unknown), [false; 2]);
    // A step with a count keeps its accuracy, and this task has no count.
    let first_step = &json("advise support-desk --set known.step_accuracy=false")["steps"][0];
    let [low, high] = [0, 1].map(|end| first_step["intervals"]["gain"][end].as_f64().unwrap());
    assert!(low < high && (low..=high).contains(&first_step["gain"].as_f64().unwrap()));
    assert!(unknown["steps_unranked"].as_str().unwrap().contains("only whole runs were scored"));
    assert!(run(&format!("advise {WHOLE_RUNS}")).out.replace('\n', " ").contains("the order is unsure"));
    assert!(!json(&format!("explain {WHOLE_RUNS}")).to_string().contains("\"weakest\":true"));
    assert!(run(&format!("optimize {WHOLE_RUNS} --free checks --max-checks 1")).err.contains("rests on an assumption"));
}
