//! Other projects' traces, which are not part of this repository.

use std::path::Path;

use super::import_scored;
use crate::measure::import::infer::Imported;
use crate::measure::traces::{TraceOptions, TraceReader};
use crate::scenario::Source;
use crate::terminal::files::read::Disk;

fn import_sample(name: &str, task: Option<&str>) -> Imported {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data/traces").join(name);
    let options = TraceOptions { task: task.map(String::from), ..TraceOptions::default() };
    let mut reader = TraceReader::new(&options, &Disk);
    reader.add(path.to_str().unwrap()).unwrap();
    import_scored(&reader.finish().unwrap())
}

#[test]
#[ignore = "reads ../shared/data"]
fn the_made_files_give_their_truth() {
    for name in ["made-langgraph.jsonl", "made-pydantic-ai.jsonl"] {
        let found = import_sample(name, Some("app.task_id"));
        assert_eq!(found.branch_runs(), [("billing", 120), ("tech", 80)]);
        assert_eq!(found.step_names(), ["router", "billing", "tech"]);
        assert_eq!((found.fit.success.observed, found.totals.failed_runs), (Some(0.81), 0));
        assert!((found.fit.tokens.observed.unwrap() - (744_000.0 + 44_920.0) / 200.0).abs() < 1e-6);
        assert_eq!(found.step("billing").added_tokens, Some(250));
        assert!(
            found.spread_source() == Source::Measured && found.fit.rows().iter().all(|(_, row)| !row.is_poor),
            "{:#?}",
            found.fit
        );
        found.assert_means_fit();
    }
}

#[test]
#[ignore = "reads ../shared/data"]
fn real_traces_give_their_steps_and_their_means() {
    let samples: [(&str, &[&str]); 5] = [
        ("langfuse-research-agent-5.jsonl", &["planner", "classifier", "analyst + reviewer", "writer"]),
        ("otlp-genai-tempo-adk.json", &["helm_agent"]),
        ("spans-genai-any-agent.json", &["any_agent"]),
        ("spans-genai-openai-agents.json", &["coordinator", "research_specialist", "math_specialist"]),
        ("spans-openinference-smolagents.json", &["CodeAgent"]),
    ];
    for (name, steps) in samples {
        let found = import_sample(name, None);
        assert_eq!(found.step_names(), steps);
        found.assert_means_fit();
    }
}
