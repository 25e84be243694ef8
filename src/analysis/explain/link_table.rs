//! The links of one path, as a table and as JSON.

use serde_json::{Value as Json, json};

use super::segments::ChainSegment;
use super::{links, reasons};
use crate::analysis::wording::words;
use crate::base::document::{TextTable, object};
use crate::base::text::{grouped, plural};
use crate::engine::{Cause, LinkInRun, Role, RunPath, StepDetail};
use crate::scenario::{Name, Safeguards, Step, Turns, Value};

/// The keys of a link that follow all others in CSV.
pub const LAST_COLUMNS: &[&str] = &[
    "factors.model",
    "branch",
    "share",
    "tool",
    "model",
    "finishes",
    "fails",
    "runs_out_of_turns",
    "turns",
    "turns_p95",
    "max_turns",
    "mean_turns",
    "voters",
    "pick",
    "escalate",
];

/// How a link came by its accuracy, if it is a step.
fn step_detail(path: RunPath, link: usize) -> Option<StepDetail> {
    path.chain.block_of(link).detail.filter(|_| path.chain.links[link].role == Role::Step)
}

fn listed_step(path: RunPath<'_>, link: usize) -> Option<&Step> {
    path.scenario.task.steps.list().get(step_detail(path, link)?.entry as usize)
}

pub fn is_tool(path: RunPath, link: usize) -> bool {
    listed_step(path, link).is_some_and(Step::is_tool)
}

pub fn turns(path: RunPath, link: usize) -> Option<Turns> {
    listed_step(path, link)?.turns()
}

/// The model that a link calls, if it is a step that calls one.
fn model(path: RunPath, link: usize) -> Option<Name> {
    step_detail(path, link).filter(|_| !is_tool(path, link)).map(|detail| detail.model)
}

/// "on large", in a scenario whose models matter.
pub fn model_note(path: RunPath, link: usize) -> Option<String> {
    model(path, link).filter(|_| path.scenario.uses_models()).map(|model| format!("on {model}"))
}

/// How often a link ends with no answer, for each cause that it has.
pub fn failure_notes(path: RunPath, link: usize) -> Vec<String> {
    let fails = path.chain.links[link].fails;
    let mut notes = Vec::new();
    if fails.turn_limit > 0.0 {
        notes.push(format!("{} run out of turns", words::percent(fails.turn_limit)));
    }
    if fails.failure > 0.0 {
        let resends = path.chain.repetition(link).map_or(0, |repetition| repetition.fail_retries);
        let after = if resends > 0 { format!(" after {}", plural(resends.into(), "resend")) } else { String::new() };
        notes.push(format!("{} fail{after}", words::percent(fails.failure)));
    }
    notes
}

/// The safeguards that act at a segment's end: those of its checkpoint, or else those that redo a stage which failed.
pub fn guard_after<'a>(path: RunPath<'a>, segment: &ChainSegment) -> Option<&'a Safeguards> {
    let tree = path.tree;
    if let Some(checkpoints) = segment.checkpoints {
        return Some(&tree.guards[checkpoints.guard]);
    }
    let failing = tree.stages.iter().filter(|stage| stage.can_fail());
    let mut ending_here = failing.filter(|stage| {
        let last = tree.node_of(stage).links().next_back();
        last.is_some_and(|last| segment.holds(LinkInRun { link: last.link, nth: last.first }))
    });
    ending_here.next().map(|stage| tree.guard_of(stage)).filter(|guard| words::redoes_failures(guard))
}

/// Every link of a run, with equal steps written out one by one.
pub fn json(path: RunPath, weakest: Option<LinkInRun>) -> Vec<Json> {
    let mut links = Vec::new();
    for segment in ChainSegment::all(path) {
        let last_guard = guard_after(path, &segment);
        for before in 0..segment.count {
            let place = LinkInRun { link: segment.link, nth: segment.first + before };
            let is_checked = segment.has_checkpoint_after(before + 1);
            let guard = last_guard.filter(|_| is_checked || before + 1 == segment.count);
            let marks = json!({"checkpoint": is_checked, "weakest": weakest == Some(place)});
            links.push(object([link_json(path, place), marks, shape_json(path, place.link, guard)]));
        }
    }
    links
}

fn link_json(path: RunPath, place: LinkInRun) -> Json {
    let block = path.chain.block_of(place.link);
    let link = &path.chain.links[place.link];
    let detail = step_detail(path, place.link);
    let factors =
        |detail: StepDetail| object(Cause::ALL.map(|cause| json!({reasons::key(cause): detail.factor(cause)})));
    json!({
                "name": links::name_in_run(path, place),
                "kind": link.role.word(),
                "accuracy": link.accuracy,
                "error": link.error,
                "sticky": link.sticky,
                "tokens": link.usage.tokens,
                "dollars": link.usage.dollars,
                "seconds": link.usage.seconds,
                "messages": link.usage.messages,
                "part": links::part_name(path.chain, block.part),
                "inference": detail.filter(|_| link.calls_model).map(|detail| detail.inference.word()),
                "base_accuracy": detail.map(|detail| detail.base_accuracy.get()),
                "factors": detail.map(factors),
    })
}

/// A link's branch, model, turns and failures, and what the safeguards after it pick and escalate to.
fn shape_json(path: RunPath, link: usize, guard: Option<&Safeguards>) -> Json {
    let own = &path.chain.links[link];
    let turns = turns(path, link);
    json!({
            "branch": path.branch.map(Name::as_str),
            "share": path.share,
            "tool": is_tool(path, link),
            "model": model(path, link).map(Name::as_str),
            "finishes": own.finishes,
            "fails": own.fails.failure,
            "runs_out_of_turns": own.fails.turn_limit,
            "turns": turns.map(|turns| turns.median),
            "turns_p95": turns.map(|turns| turns.p95),
            "max_turns": turns.map(|turns| turns.most),
            "mean_turns": turns.and(path.chain.repetition(link)).map(|repetition| repetition.mean_turns),
            "voters": guard.map(|guard| guard.voters),
            "pick": guard.filter(|guard| guard.voters > 1).map(|guard| guard.pick.word()),
            "escalate": guard.and_then(|guard| guard.escalate).map(Name::as_str),
            "work_factor": own.calls_model.then_some(path.chain.work_factor),
    })
}

/// Each link with the factors that are not all 1, and its cost. A long chain shows its start, end and weakest link.
pub fn table(path: RunPath, weakest: Option<LinkInRun>, most: usize) -> TextTable {
    let acts = |cause: &Cause| {
        path.chain.blocks.iter().filter_map(|block| block.detail).any(|step| step.factor(*cause) != 1.0)
    };
    let causes: Vec<Cause> = Cause::ALL.into_iter().filter(acts).collect();
    let mut headings = vec!["link".to_owned(), ">base".into()];
    headings.extend(causes.iter().map(|cause| format!(">{}", reasons::key(*cause))));
    headings.extend([">right", ">tokens", ">dollars", ">seconds", ""].map(String::from));

    let mut table = TextTable::new(headings);
    let segments = ChainSegment::all(path);
    let middle = most / 2..segments.len().saturating_sub(most / 2);
    let mut last_was_shown = true;
    for (place, segment) in segments.iter().enumerate() {
        let is_weakest = weakest.is_some_and(|weakest| segment.holds(weakest));
        let is_shown = is_weakest || !middle.contains(&place);
        if is_shown {
            table.row(table_row(path, segment, &causes, is_weakest));
        } else if last_was_shown {
            table.row(["…"]);
        }
        last_was_shown = is_shown;
    }
    table
}

fn table_row(path: RunPath, segment: &ChainSegment, causes: &[Cause], is_weakest: bool) -> Vec<String> {
    let mut cells = vec![segment.name(path)];
    match step_detail(path, segment.link) {
        Some(step) => {
            cells.push(words::value(&Value::Share(step.base_accuracy)));
            cells.extend(causes.iter().map(|cause| reasons::factor(step.factor(*cause))));
        }
        None => cells.resize(2 + causes.len(), String::new()),
    }

    let link = &path.chain.links[segment.link];
    cells.push(words::fine_percent(link.accuracy));
    cells.push(words::amount(link.usage.tokens));
    cells.push(words::dollars(link.usage.dollars));
    cells.push(words::seconds(link.usage.seconds));

    let mut notes = Vec::new();
    if segment.count > 1 {
        notes.push(format!("×{}", grouped(segment.count.into())));
    }
    if is_tool(path, segment.link) {
        notes.push("tool".into());
    }
    if turns(path, segment.link).is_some() {
        notes.push("loop".into());
    }
    notes.extend(model_note(path, segment.link));
    if is_weakest {
        notes.push("weakest".into());
    }
    match segment.checkpoint_spacing() {
        Some(spacing) => notes.push(format!("checkpoint {spacing}")),
        None if segment.checkpoints.is_some() => notes.push("checkpoint".into()),
        None => {}
    }
    cells.push(notes.join(", "));
    cells
}

/// What the table has no room for: a sentence for each loop, each link that can fail, and each checkpoint that does
/// more than vote, judge once and retry. There are at most `most`.
pub fn remarks(path: RunPath, most: usize) -> Vec<String> {
    let mut remarks = Vec::from_iter(work_remark(path));
    for segment in ChainSegment::all(path) {
        if remarks.len() >= most {
            remarks.push("There is more: `explain --format csv` lists every link.".into());
            break;
        }
        let name = segment.name(path);
        let mut notes = Vec::new();
        if let Some((turns, repetition)) = turns(path, segment.link).zip(path.chain.repetition(segment.link)) {
            notes.push(format!(
                "a loop of {}, and {} on average",
                words::turns(turns),
                words::amount(repetition.mean_turns)
            ));
        }
        notes.extend(failure_notes(path, segment.link));
        if !notes.is_empty() {
            remarks.push(format!("{name}: {}.", notes.join("; ")));
        }
        match guard_after(path, &segment) {
            Some(guard) if !guard.can_reject() => {
                remarks.push(format!("On a failure up to {name}: {}.", words::after_rejection(guard)))
            }
            Some(guard) if !is_plain(guard) => remarks.push(format!("After {name}: {}.", words::checkpoint(guard))),
            _ => {}
        }
    }
    remarks
}

fn work_remark(path: RunPath) -> Option<String> {
    let work = path.chain.work_factor;
    let against = if path.scenario.measured_with.is_some() { "the design that was measured" } else { "one loop" };
    (work != 1.0).then(|| {
        let size = reasons::factor(work);
        format!(
            "The partition's work_factor puts each model step at {size} the tokens, dollars and seconds of {against}."
        )
    })
}

fn is_plain(guard: &Safeguards) -> bool {
    let plain = Safeguards::default();
    guard.pick == plain.pick
        && guard.escalate.is_none()
        && guard.gate.judges == 1
        && guard.retry_factor == plain.retry_factor
        && guard.retry_share == plain.retry_share
}
