//! Reasons that bear on what a model step uses: the work that a partition repeats, and the compaction of history.

use super::{Reason, factor, share};
use crate::analysis::wording::words::amount;
use crate::engine::{RunPath, StepDetail};
use crate::scenario::{Key, fields};

/// The partition's work factor, against that of the design that was measured.
pub fn of_partition(path: RunPath) -> Option<Reason> {
    let size = path.chain.work_factor;
    if size == 1.0 {
        return None;
    }
    let partitions = [Some(path.chain.strategy), path.scenario.measured_with].into_iter().flatten();
    let mut keys =
        partitions.filter_map(|strategy| fields::rows_of_partition(strategy.partition)).map(|rows| rows.work_factor);
    let mut reason = Reason::given("work", factor(size), "the tokens, dollars and time", keys.next()?);
    reason.sentence = format!("It takes {} times the tokens, money and time.", amount(size));
    reason.keys.extend(keys.map(Key::from));
    Some(reason)
}

/// How far a full history is cut, where the step finds one that is compacted.
pub fn of_compaction(path: RunPath, detail: &StepDetail) -> Option<Reason> {
    let chosen = path.chain.strategy.update;
    let update = path.scenario.assumptions.update(chosen);
    if update.shrink_to.get() == 1.0 || update.keep == 0 || !update.drops(detail.held) {
        return None;
    }
    let because = format!("of {} tokens stay at a cut", amount(update.keep.into()));
    let sentence = format!("A full history is cut to {} of its length.", share(update.shrink_to));
    let field = fields::rows_of_update(chosen).shrink_to;
    Some(Reason::given("compaction", share(update.shrink_to), &because, field).told(sentence))
}

pub fn change(before: RunPath, after: RunPath) -> Option<String> {
    let [from, to] = [before, after].map(|path| factor(path.chain.work_factor));
    (from != to).then(|| format!("work of a step {from} → {to}"))
}
