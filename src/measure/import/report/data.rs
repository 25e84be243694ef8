//! An import as JSON. What the traces do not state is null.

use serde_json::{Value as Json, json};

use super::remarks;
use crate::analysis::wording::unmeasured;
use crate::base::document::object;
use crate::base::text::clean;
use crate::measure::import::infer::{
    AccuracyMethod, FigureCheck, FitCheck, FoundBranch, FoundRepeats, FoundStep, Limit,
};
use crate::measure::import::{AgentRuns, Import, Scored};
use crate::measure::traces::ScoreSummary;
use crate::scenario::{Name, Step};

fn by_key(fit: &FitCheck) -> [(&'static str, FigureCheck); 6] {
    [
        ("success", fit.success),
        ("tokens", fit.tokens),
        ("dollars", fit.dollars),
        ("seconds", fit.seconds),
        ("seconds_p50", fit.median_seconds),
        ("seconds_p95", fit.p95_seconds),
    ]
}

fn branch(branch: &FoundBranch) -> Json {
    json!({
        "name": branch.name,
        "share": branch.share,
        "runs": branch.runs,
        "scored": branch.scored,
        "passed": (branch.scored > 0).then_some(branch.passed),
        "folded": branch.is_folded,
    })
}

fn step((found, step): (&FoundStep, &Step)) -> Json {
    let method = match found.accuracy {
        AccuracyMethod::Scored => "scored",
        AccuracyMethod::OfBranch => "shared_out",
        AccuracyMethod::Faultless => "faultless",
        AccuracyMethod::Placeholder => "placeholder",
        AccuracyMethod::Check => "check",
    };
    json!({
        "name": found.name,
        "kind": found.kind.word(),
        "runs": found.runs,
        "branches": step.branches.iter().map(|name| name.as_str()).collect::<Json>(),
        "lane": step.lane,
        "part": step.part,
        "model": step.model.map(Name::as_str),
        "turns": found.turns.map(|turns| json!({"median": turns.median, "p95": turns.p95, "most": turns.most})),
        "max_turns": found.turns.filter(|_| found.has_turn_limit).map(|turns| turns.most),
        "tools": found.tools,
        "accuracy_basis": method,
    })
}

fn repeats(repeats: &FoundRepeats) -> Json {
    let check = repeats.check.as_ref();
    json!({
        "kind": if repeats.is_restart { "restart" } else { "retry" },
        "most": repeats.most,
        "runs": repeats.runs,
        "at_limit": match repeats.limit {
            Limit::Stops => Some("stop"),
            Limit::Continues => Some("continue"),
            Limit::NotReached => None,
        },
        "check": check.map(|check| &check.found.name),
        "verdicts": check.map(|check| check.verdicts),
        "rejections": check.map(|check| check.rejections),
    })
}

fn agent(agent: &AgentRuns) -> Json {
    json!({"name": agent.name, "traces": agent.runs, "where": agent.condition()})
}

fn score(score: &ScoreSummary) -> Json {
    json!({"name": clean(&score.name), "count": score.count, "lowest": score.lowest, "highest": score.highest})
}

fn results(scored: &Scored) -> Json {
    let Scored::ByResults(join) = scored else { return Json::Null };
    json!({
        "joined_by": join.by.word(),
        "matched": join.runs_with_result,
        "traces_without_result": join.runs_without_result,
        "results_without_trace": join.results_without_run,
    })
}

pub fn json(import: &Import) -> Json {
    let (found, spans) = (&import.found, import.reading.spans);
    let (totals, rows) = (found.totals, by_key(&found.fit));
    let side = |of: fn(FigureCheck) -> Option<f64>| object(rows.map(|(key, row)| json!({key: of(row)})));
    let data = json!({
        "traces": totals.traces,
        "model_calls": totals.model_calls,
        "input_tokens": totals.input_tokens,
        "output_tokens": totals.output_tokens,
        "cached_tokens": totals.cached_tokens,
        "tool_calls": totals.tool_calls,
        "observed": side(|row| row.observed),
        "modelled": side(|row| row.modelled),
        "spans": spans.read,
        "skipped_spans": spans.skipped,
        "orphaned_spans": spans.orphaned,
        "merged_spans": spans.merged,
        "empty_traces": spans.empty_traces,
        "filtered_traces": spans.filtered_traces,
        "described_traces": found.described_runs,
        "folded_traces": found.folded_runs,
        "failed_traces": totals.failed_runs,
        "scored_traces": totals.scored_runs,
        "score": if let Scored::ByScore(rule) = &import.reading.scored { Some(clean(&rule.name)) } else { None },
        "results": results(&import.reading.scored),
        "spread": found.is_spread_fitted().then_some(found.scenario.task.spread),
        "step_accuracy_known": found.scenario.knows_step_shares(),
        "poor_fit": rows.iter().filter(|(_, row)| row.is_poor).map(|(key, _)| *key).collect::<Json>(),
        "branches": found.branches.iter().map(branch).collect::<Json>(),
        "steps": found.pipeline().into_iter().map(step).collect::<Json>(),
        "repeats": found.repeats.as_ref().map(repeats),
        "agents": import.reading.agents.iter().map(agent).collect::<Json>(),
        "scores": import.reading.scores.iter().map(score).collect::<Json>(),
        "formats": import.reading.formats,
        "notes": remarks(import),
    });
    object([data, unmeasured::json(&found.scenario)])
}
