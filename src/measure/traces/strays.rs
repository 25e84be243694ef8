//! A second instrumentation that does not share the first one's context records each model call as a trace of its own.

use std::collections::HashMap;

use super::calls::{NEIGHBOURS, SAME_CALL, agree};
use super::span::{CallRecord, Description, Id, SpanKind, SpanRecord};
use super::store::TraceRecord;
use super::tree::TreeSpan;

/// The root of a trace that is one model call and nothing else.
fn lone_call(trace: &TraceRecord, descriptions: &[Description]) -> Option<TreeSpan> {
    if trace.calls.len() > 1 || !trace.scores.is_empty() {
        return None;
    }
    let spans = trace.spans.iter().map(|record| TreeSpan::new(record, trace, descriptions));
    let mut telling = spans.filter(|span| span.is_root() || span.about.kind != SpanKind::Unknown);
    let root = telling.next().filter(|span| span.is_root() && span.about.kind == SpanKind::Model)?;
    telling.next().is_none().then_some(root)
}

/// Whether a stray call repeats a call whose span lies around it in time.
fn repeats(stray: &TreeSpan, call: &TreeSpan) -> bool {
    let Some(((start, end), (call_start, call_end))) = stray.interval().zip(call.interval()) else { return false };
    let [tokens, call_tokens] = [stray, call].map(|span| (span.usage.input_tokens, span.usage.output_tokens));
    let has_same_tokens = tokens == call_tokens && tokens.0.is_some();
    let has_same_times = start - call_start <= SAME_CALL && call_end - end <= SAME_CALL;
    end - call_end <= SAME_CALL
        && stray.about.name != call.about.name
        && agree(stray.response, call.response)
        && (has_same_tokens || (has_same_times && agree(tokens.0, call_tokens.0) && agree(tokens.1, call_tokens.1)))
}

/// Moves each stray call under the span of another trace that reports the same call.
pub fn adopt(traces: &mut [TraceRecord], descriptions: &[Description]) {
    let lone = traces.iter().enumerate().filter_map(|(place, trace)| Some((lone_call(trace, descriptions)?, place)));
    let mut strays: Vec<(TreeSpan, usize)> = lone.collect();
    if strays.is_empty() {
        return;
    }
    strays.sort_by_key(|(span, _)| span.start);
    let by_response: HashMap<Id, &(TreeSpan, usize)> =
        strays.iter().filter_map(|stray| Some((stray.0.response?, stray))).collect();
    for place in 0..traces.len() {
        if lone_call(&traces[place], descriptions).is_some() {
            continue;
        }
        for nth in 0..traces[place].spans.len() {
            let call = TreeSpan::new(&traces[place].spans[nth], &traces[place], descriptions);
            if call.about.kind != SpanKind::Model {
                continue;
            }
            let first = strays.partition_point(|(stray, _)| stray.start < call.start.map(|start| start - SAME_CALL));
            let near = strays[first..].iter().take(NEIGHBOURS).filter(|(stray, _)| repeats(stray, &call));
            let mut twins = call.response.and_then(|id| by_response.get(&id).copied()).into_iter().chain(near);
            if let Some((stray, from)) = twins.find(|(_, from)| !traces[*from].spans.is_empty()) {
                let records = std::mem::take(&mut traces[*from].spans);
                let description =
                    records.iter().find(|record| record.id == stray.id).map_or(0, |root| root.description);
                let trace = &mut traces[place];
                let usage = Some(trace.calls.len());
                trace.calls.push(CallRecord::new(stray.usage, stray.response));
                trace.spans.push(SpanRecord::new(
                    stray.id,
                    Some(call.id),
                    [stray.start, stray.end],
                    description,
                    usage,
                ));
            }
        }
    }
}
