//! Real traces with known totals. They are other people's, and are not part of this repository.

use super::*;
use crate::measure::traces::is_traces;

fn sample_text(name: &str) -> String {
    std::fs::read_to_string(format!("{}/../shared/data/traces/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn sample(name: &str) -> Traces {
    let text = sample_text(name);
    assert!(is_traces(&text[..text.floor_char_boundary(256 << 10)]), "{name}");
    read_with(text, &options(name.starts_with("made").then_some("app.task_id"), &[])).unwrap()
}

#[test]
#[ignore = "reads ../shared/data"]
fn single_traces_have_their_known_calls() {
    let executor = "AgentExecutor tavily_search AgentExecutor tavily_extract AgentExecutor";
    let team = "coordinator research_specialist lookup_stock_price research_specialist coordinator math_specialist \
        multiply_numbers math_specialist multiply_numbers math_specialist coordinator";
    for (name, steps, input_tokens) in [
        ("otlp-genai-tempo-adk.json", "helm_agent helm_list_releases helm_agent", 4648),
        ("otlp-openinference-langchain-agent.json", executor, 0),
        ("otlp-openinference-rag.json", "VectorStoreRetriever stuff_documents_chain", 629),
        ("langfuse-langgraph.json", "agent Web-Search agent", 168),
        ("spans-openinference-smolagents.json", "CodeAgent web_search CodeAgent final_answer", 6256),
        ("spans-genai-openai-agents.json", team, 1870),
    ] {
        let traces = sample(name);
        assert_eq!(names(&traces, &traces.runs[0]).join(" "), steps, "{name}");
        assert_eq!((traces.runs.len(), totals(&traces)[1]), (1, input_tokens), "{name}");
    }
}

#[test]
#[ignore = "reads ../shared/data"]
fn their_other_known_figures_hold() {
    let tempo = sample("otlp-genai-tempo-adk.json");
    assert_eq!([tempo.tally.read, tempo.tally.orphaned, tempo.tally.merged], [86, 9, 4]);
    assert_eq!(totals(&sample("otlp-openinference-rag.json")), [1, 629, 19, 0]);
    let langfuse = sample("langfuse-langgraph.json");
    assert_eq!(scores(&langfuse), [("hallucination", 0.1, None), ("toxicity", 0.0, None)]);
    for (name, spans) in [("openinference-smolagents", 7), ("genai-openai-agents", 17), ("genai-any-agent", 6)] {
        assert_eq!(sample(&format!("spans-{name}.json")).tally.read, spans);
    }
    let priced = sample("spans-genai-any-agent.json");
    assert_eq!(calls(&priced, CallKind::Model).filter_map(|call| call.usage.dollars).count(), 3);
}

#[test]
#[ignore = "reads ../shared/data"]
fn five_runs_are_of_one_agent() {
    let research = sample("langfuse-research-agent-5.jsonl");
    assert_eq!(agents(&research), ["research-agent"; 5]);
    let steps = ["planner", "classifier", "analyst", "reviewer", "writer"];
    assert!(calls(&research, CallKind::Model).all(|call| steps.contains(&research.labels.text(call.name))));
    assert_eq!(totals(&research), [67, 48300, 4889, 7808]);
    let sql = sample("langsmith-sql-agent-5.jsonl");
    assert_eq!(agents(&sql), ["LangGraph"; 5]);
    assert_eq!(totals(&sql), [19, 22005, 2005, 11520]);
}

#[test]
#[ignore = "reads ../shared/data"]
fn the_made_files_give_their_truth() {
    let truth = sample_text("made.truth.json");
    let truth: std::collections::BTreeMap<String, u32> = serde_json::from_str(&truth).unwrap();
    for name in ["made-pydantic-ai.jsonl", "made-langgraph.jsonl"] {
        let traces = sample(name);
        let mut found = std::collections::BTreeMap::new();
        let mut add = |key: String, count: u32| *found.entry(key).or_default() += count;
        for run in &traces.runs {
            assert!(!run.has_failed && run.agent == traces.runs[0].agent && run.scores[0].step.is_none());
            add("traces".into(), 1);
            add("passed".into(), run.scores[0].value as u32);
            add(format!("route.{}", names(&traces, run)[1]), 1);
            add(format!("rounds.{}", run.calls.iter().filter(|call| call.kind == CallKind::Model).count() - 2), 1);
        }
        for call in calls(&traces, CallKind::Model) {
            add(format!("llm_calls.{}", traces.labels.text(call.name)), 1);
        }
        for call in calls(&traces, CallKind::Tool) {
            add(format!("tool_calls.{}", traces.labels.text(call.name)), 1);
            add(format!("tool_errors.{}", traces.labels.text(call.name)), call.has_failed.into());
        }
        for (key, &count) in ["input_tokens", "output_tokens", "cached_tokens"].into_iter().zip(&totals(&traces)[1..]) {
            add(key.into(), count);
        }
        assert_eq!(found, truth, "{name}");
        assert_eq!(traces.runs.iter().filter_map(|run| run.task).collect::<std::collections::HashSet<_>>().len(), 50);
    }
}
