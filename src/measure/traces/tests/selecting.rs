//! Whose runs they are, and which of them `--where` keeps.

use super::*;

/// A run whose model calls are each in a node.
fn run(trace: usize, root: &str, attributes: Json, nodes: &[&str]) -> Vec<Json> {
    let start = 100 * trace as i64;
    let mut spans = vec![span(&format!("t{trace}//r"), root, [start, start + 90], attributes)];
    for (place, name) in nodes.iter().enumerate() {
        let times = [start + 10 * place as i64, start + 10 * place as i64 + 9];
        spans.push(span(&format!("t{trace}/r/{name}"), name, times, node(name)));
        spans.push(span(&format!("t{trace}/{name}/{place}"), "chat", times, chat(Some(1))));
    }
    spans
}

#[test]
fn runs_of_one_agent_have_one_name_even_without_their_root() {
    let rootless = run(3, "ticket-3", json!({}), &["plan"]).split_off(1);
    let runs =
        [run(1, "ticket-1", json!({}), &["plan"]), run(2, "ticket 5f3a9c1e", json!({}), &["plan", "write"]), rootless];
    assert_eq!(agents(&read(&runs.concat())), ["ticket"; 3]);
}

#[test]
fn agents_differ_by_their_root_their_service_or_their_nodes() {
    let service = |name: &str| json!({"service.name": name});
    let runs = [
        run(1, "POST /chat", service("desk"), &["plan"]),
        run(2, "triage", service("east"), &["plan"]),
        run(3, "triage", service("west"), &["plan"]),
        run(4, "LangGraph", json!({}), &["route", "bill"]),
        run(5, "LangGraph", json!({}), &["route", "mend"]),
        run(6, "LangGraph", json!({}), &["draft"]),
    ];
    let wanted = ["desk", "east/triage", "west/triage", "LangGraph/route", "LangGraph/route", "LangGraph/draft"];
    assert_eq!(agents(&read(&runs.concat())), wanted);
}

fn two_agents() -> String {
    let first = run(
        1,
        "sales",
        json!({"service.name": "shop", "tier": 3, "tags": ["a", "b"], "input.value": "SECRET x"}),
        &["plan"],
    );
    lines(&[first, run(2, "support", json!({"metadata": {"tier": 7}}), &["plan", "write"])].concat())
}

#[test]
fn conditions_keep_whole_traces() {
    for (condition, wanted) in [
        ("agent=sales", "sales"),
        ("agent!=sales", "support"),
        ("service=shop", "sales"),
        ("service.name!=shop", "support"),
        ("name=write", "support"),
        ("name!=write", "sales"),
        ("tier>5", "support"),
        ("metadata.tier=7", "support"),
        ("tags=b", "sales"),
    ] {
        let traces = read_with(two_agents(), &options(None, &[condition])).unwrap();
        assert_eq!((agents(&traces), traces.tally.filtered_traces), (vec![wanted], 1), "{condition}");
        assert_eq!(names(&traces, &traces.runs[0])[0], "plan");
    }
}

#[test]
fn options_that_match_nothing_are_errors() {
    let error = |task, conditions: &[&str]| read_with(two_agents(), &options(task, conditions)).unwrap_err().summary();
    assert!(error(None, &["teir=3"]).contains("no span has `teir`"));
    assert!(error(None, &["agent=x"]).ends_with("may be sales, support"));
    assert!(error(Some("case"), &[]).contains("no span has `case`"));
    assert!(!error(None, &["input.value>3"]).contains("SECRET"));
}

#[test]
fn a_task_that_is_a_prompt_is_kept_as_a_digest() {
    let traces = read_with(two_agents(), &options(Some("input.value"), &[])).unwrap();
    assert!(traces.runs[0].task.is_some() && !format!("{traces:?}").contains("SECRET"));
}
