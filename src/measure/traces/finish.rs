//! Turns the records of all traces into runs, and keeps those that `--where` asks for.

use std::collections::{BTreeSet, HashMap};

use super::TraceOptions;
use super::agents::name_agents;
use super::builder::RunBuilder;
use super::findings::TraceFinding;
use super::row::{TraceFormat, Vocabularies};
use super::selection::{ConditionMatches, is_negative};
use super::span::Id;
use super::store::{ScoreRecord, SpanStore};
use super::strays;
use super::trace::{Trace, Traces};
use super::tree::Tree;
use super::vocabulary::is_unneeded_amount;
use crate::base::text::{plural, shorten};
use crate::base::{Error, Result};
use crate::measure::input::condition::RowCondition;
use crate::measure::runs::Labels;

const MOST_AGENTS_LISTED: usize = 8;

pub fn finish(mut store: SpanStore, options: &TraceOptions, mut findings: Vec<TraceFinding>) -> Result<Traces> {
    store.end_reading();
    let formats = store.formats.iter().map(|&format| format_name(format, &store)).collect();
    let scorers = move_linked_scores(&mut store);
    strays::adopt(&mut store.traces, &store.descriptions);
    let unknown: Vec<String> = store.unknown_amounts.iter().filter(|key| !is_unneeded_amount(key)).cloned().collect();
    findings.extend((!unknown.is_empty()).then_some(TraceFinding::UnknownAmounts(unknown)));
    findings.extend((store.calls_without_run > 0).then_some(TraceFinding::CallsWithoutRun(store.calls_without_run)));
    let SpanStore { mut labels, descriptions, mut traces, mut tally, loose_scores, unreadable_scores, .. } = store;
    drop(store.trace_places);
    let mut loose: HashMap<Option<Id>, Vec<ScoreRecord>> = HashMap::new();
    for score in loose_scores {
        loose.entry(score.target).or_default().push(score);
    }

    let (mut runs, mut agent_names, mut verdicts, mut starts) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let (mut stray_scores, mut shared, mut early_failures) = (0, 0, 0);
    // From the last to the first, so that the records are freed as the runs grow.
    while let Some(mut trace) = traces.pop() {
        if traces.len() < traces.capacity() / 8 * 7 {
            traces.shrink_to_fit();
        }
        let scorers = scorers.get(&traces.len()).map_or(&[][..], Vec::as_slice);
        let builder = RunBuilder::new(Tree::new(&trace, &descriptions, scorers, &mut tally)?, &labels);
        if !builder.has_calls() {
            tally.empty_traces += u64::from(!trace.spans.is_empty() && scorers.is_empty());
            early_failures += u64::from(builder.has_failed_root());
            stray_scores += trace.scores.len();
            continue;
        }
        if !loose.is_empty() {
            trace.scores.extend(builder.targets().filter_map(|(id, _)| loose.remove(&Some(id))).flatten());
        }
        stray_scores += builder.drop_stray_scores(&mut trace.scores);
        tally.merged += builder.found.merged;
        shared += builder.found.shared;
        agent_names.push(builder.agent_names(&trace));
        verdicts.push(trace.verdicts);
        starts.push(builder.start());
        (trace.spans, trace.calls) = (Vec::new(), Vec::new());
        runs.push(builder.build(trace, &mut labels));
    }
    if runs.is_empty() {
        return Err(no_calls(tally.read, tally.skipped));
    }
    if let Some(key) = options.task.as_ref().filter(|_| runs.iter().all(|run| run.task.is_none())) {
        return Err(Error::new(format!("no span has `{}`, which --task names", shorten(key, 60)))
            .help("name an attribute or a metadata key that is the same for all runs of one task"));
    }
    name_agents(&mut runs, &agent_names, &mut labels);

    let is_kept = select(&runs, &verdicts, &options.conditions, &labels)?;
    tally.filtered_traces = is_kept.iter().filter(|&&is_kept| !is_kept).count() as u64;
    let mut kept: Vec<_> =
        runs.into_iter().zip(starts).zip(is_kept).filter_map(|(run, is_kept)| is_kept.then_some(run)).collect();
    kept.sort_unstable_by(|(one, one_start), (other, other_start)| (one_start, &one.id).cmp(&(other_start, &other.id)));
    let runs = kept.into_iter().map(|(run, _)| run).collect();

    stray_scores += loose.values().map(Vec::len).sum::<usize>();
    findings.extend((stray_scores > 0).then_some(TraceFinding::StrayScores(stray_scores as u64)));
    findings.extend((early_failures > 0).then_some(TraceFinding::EarlyFailures(early_failures)));
    findings.extend((unreadable_scores > 0).then_some(TraceFinding::UnreadableScores(unreadable_scores)));
    findings.extend((shared > 0).then_some(TraceFinding::SharedTokens(shared)));
    Ok(Traces { labels, runs, tally, formats, findings })
}

fn format_name(format: TraceFormat, store: &SpanStore) -> String {
    let Vocabularies { gen_ai, open_inference, mlflow } = store.vocabularies;
    let all = [(gen_ai, "gen_ai"), (open_inference, "OpenInference"), (mlflow, "MLflow")];
    let met: Vec<&str> = all.into_iter().filter_map(|(is_met, name)| is_met.then_some(name)).collect();
    let attributes = if met.is_empty() { String::new() } else { format!(" with {} attributes", met.join(" and ")) };
    match format {
        TraceFormat::Otlp => format!("OTLP/JSON{attributes}"),
        TraceFormat::FlatSpans => format!("flat spans{attributes}"),
        TraceFormat::Langfuse => "Langfuse observations".into(),
        TraceFormat::LangSmith => "LangSmith runs".into(),
        TraceFormat::OpenAiAgents => "OpenAI Agents spans".into(),
        TraceFormat::Jaeger => format!("Jaeger's JSON{attributes}"),
        TraceFormat::CallLog => "a gateway's log of calls".into(),
        TraceFormat::PortkeyLog => "Portkey's log of calls, whose costs are taken as cents".into(),
        TraceFormat::ClaudeCodeEvents => "Claude Code's events".into(),
        TraceFormat::Transcript => "Claude Code's transcripts".into(),
    }
}

fn no_calls(read: u64, skipped: u64) -> Error {
    match read {
        0 => Error::new("there are no spans, only scores or summaries of traces")
            .help("give the spans as well; from Langfuse, export the observations and not the table of traces"),
        _ if read == skipped => Error::new("no span has both a trace id and an id of its own")
            .help("export the spans with their ids, and those of their parents"),
        _ => Error::new(format!("there is no model call and no tool call in {}", plural(read, "span")))
            .help("trace the agent with a library that writes gen_ai.* or OpenInference attributes"),
    }
}

/// Hands each late score to the trace that its link names. Returns the spans that carried them, in order, by trace.
fn move_linked_scores(store: &mut SpanStore) -> HashMap<usize, Vec<Id>> {
    let mut scorers: HashMap<usize, Vec<Id>> = HashMap::new();
    for linked in std::mem::take(&mut store.linked_scores) {
        let (trace, span) = linked.link;
        let place = store.trace_places.get(&trace).map(|&place| place as usize);
        let place = place.filter(|&place| !store.traces[place].spans.is_empty());
        // The root of a run may have a score of its own, and a link to whatever started it.
        let is_own_run = place != Some(linked.trace) && store.traces[linked.trace].spans.len() > 1;
        if is_own_run && !linked.is_evaluator {
            store.traces[linked.trace].scores.push(linked.score);
            continue;
        }
        scorers.entry(linked.trace).or_default().push(linked.carrier);
        let score = ScoreRecord { target: linked.score.target.and(span), ..linked.score };
        match place {
            Some(place) => store.traces[place].scores.push(score),
            None => store.loose_scores.push(ScoreRecord { target: span, ..score }),
        }
    }
    scorers.values_mut().for_each(|spans| spans.sort_unstable());
    scorers
}

/// For each run, whether it meets all conditions.
fn select(
    runs: &[Trace],
    verdicts: &[ConditionMatches],
    conditions: &[RowCondition],
    labels: &Labels,
) -> Result<Vec<bool>> {
    let mut is_kept = vec![true; runs.len()];
    for (place, condition) in conditions.iter().enumerate() {
        let key = condition.column.as_str();
        let is_named = |run: &Trace| condition.holds(labels.text(run.agent)).unwrap_or(false) != is_negative(condition);
        // The name of a whole agent means that agent, and not the others that call it.
        let names_whole_agent = key == "agent" && runs.iter().any(is_named);
        let mut has_key = false;
        for ((run, &read), is_kept) in runs.iter().zip(verdicts).zip(&mut is_kept) {
            let mut verdicts = if names_whole_agent { ConditionMatches::default() } else { read };
            if key == "agent" || key == "name" {
                verdicts.test(place, condition, labels.text(run.agent));
            }
            if key == "agent" && !names_whole_agent {
                for agent in run.calls.iter().filter_map(|call| call.agent) {
                    verdicts.test(place, condition, labels.text(agent));
                }
            }
            has_key |= verdicts.has_key_of(place);
            *is_kept &= verdicts.holds(place, condition);
        }
        if !has_key {
            return Err(Error::new(format!("no span has `{}`, which --where names", shorten(key, 60)))
                .help("name agent, service, name, model, or the key of an attribute or of metadata"));
        }
    }
    if !is_kept.contains(&true) {
        let agents: BTreeSet<&str> = runs.iter().map(|run| labels.text(run.agent)).collect();
        let listed: Vec<&str> = agents.into_iter().take(MOST_AGENTS_LISTED).collect();
        return Err(Error::new(format!("--where leaves none of the {}", plural(runs.len() as u64, "run")))
            .help(format!("check its values; `agent` may be {}", listed.join(", "))));
    }
    Ok(is_kept)
}
