//! Limits, and what one run has spent when it meets the first of them.

use std::array::from_fn;

use crate::measure::runs::{Call, CallKind, Measure, RunTable};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LimitKind {
    Turns,
    Seconds,
    Dollars,
}

impl LimitKind {
    pub const ALL: [Self; 3] = [Self::Turns, Self::Seconds, Self::Dollars];

    pub fn measure(self) -> Measure {
        MEASURES[self as usize]
    }

    /// Whether any of the runs says what it spent of this kind.
    pub fn is_known(self, table: &RunTable) -> bool {
        table.amounts(self.measure()).next().is_some()
    }
}

/// What a replay follows. Those that can be limited come first, in the order of `LimitKind`.
pub(super) const MEASURES: [Measure; 4] = [Measure::Turns, Measure::Seconds, Measure::Dollars, Measure::Tokens];

/// An amount of each of `MEASURES`. NaN where the run does not say.
pub(super) type Amounts = [f64; MEASURES.len()];

pub(super) const SECONDS: usize = LimitKind::Seconds as usize;
pub(super) const DOLLARS: usize = LimitKind::Dollars as usize;

/// Traces keep their amounts as `f32`, so an amount that is over a limit by no more than its rounding is within it.
pub(super) fn is_over(amount: f64, limit: f64) -> bool {
    amount > limit * (1.0 + f64::from(f32::EPSILON))
}

/// At most one limit of each kind.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limits([f64; LimitKind::ALL.len()]);

impl Limits {
    pub const NONE: Self = Self([f64::INFINITY; LimitKind::ALL.len()]);

    pub fn only(kind: LimitKind, limit: f64) -> Self {
        Self::NONE.with(kind, limit)
    }

    pub fn with(mut self, kind: LimitKind, limit: f64) -> Self {
        self.0[kind as usize] = limit;
        self
    }

    pub fn iter(self) -> impl Iterator<Item = (LimitKind, f64)> {
        LimitKind::ALL.into_iter().zip(self.0).filter(|(_, limit)| limit.is_finite())
    }

    /// What a run has spent when it meets the first limit, if all accrues evenly between two moments.
    /// Nothing if it is within every limit at the second.
    fn met_between(self, from: Amounts, to: Amounts) -> Option<Amounts> {
        let passed = (0..self.0.len()).filter(|&kind| is_over(to[kind], self.0[kind]));
        let share = passed.map(|kind| (self.0[kind] - from[kind]) / (to[kind] - from[kind])).reduce(f64::min)?;
        let mut spent: Amounts = from_fn(|at| from[at] + share.max(0.0) * (to[at] - from[at]));
        for (amount, limit) in spent.iter_mut().zip(self.0) {
            // The amount that met its limit is that limit, with no rounding error. NaN stays.
            if *amount > limit * (1.0 - 1e-12) {
                *amount = limit;
            }
        }
        Some(spent)
    }
}

/// One run under limits.
pub(super) struct Replayed {
    pub is_cut: bool,
    pub spent: Amounts,
}

pub(super) fn replay_run(table: &RunTable, row: usize, limits: Limits) -> Replayed {
    let totals = MEASURES.map(|measure| table.spent(row, measure).unwrap_or(f64::NAN));
    let Some(in_proportion) = limits.met_between(Amounts::default(), totals) else {
        return Replayed { is_cut: false, spent: totals };
    };
    let by_calls = table.steps().get(row).and_then(|steps| {
        progress(&steps.calls, totals).windows(2).find_map(|moments| limits.met_between(moments[0], moments[1]))
    });
    Replayed { is_cut: true, spent: by_calls.unwrap_or(in_proportion) }
}

/// What a call adds to its run. Time passes whether or not a call is under way.
fn spent_by(call: &Call) -> Amounts {
    let tokens = [call.usage.input_tokens, call.usage.output_tokens].into_iter().flatten().map(f64::from).sum();
    let tokens = if call.kind == CallKind::Model { tokens } else { 0.0 };
    [f64::from(u8::from(call.is_answered())), 0.0, call.dollars().unwrap_or(0.0), tokens]
}

/// What a run had spent at its start, whenever a call started or ended, and at its end. A call spends evenly.
fn progress(calls: &[Call], totals: Amounts) -> Vec<Amounts> {
    let starts_and_ends = calls.iter().flat_map(|call| [(call.start, call, true), (call.end, call, false)]);
    let mut events: Vec<_> = starts_and_ends.collect();
    events.sort_by(|one, other| one.0.total_cmp(&other.0));

    let mut spent = totals.map(|total| if total.is_nan() { total } else { 0.0 });
    let mut moments = vec![spent];
    let mut per_second = Amounts::default();
    let mut now = 0.0;
    for (time, call, is_start) in events {
        let elapsed = (f64::from(time) - now).max(0.0);
        now += elapsed;
        spent = from_fn(|at| spent[at] + elapsed * per_second[at]);
        spent[SECONDS] += elapsed;
        moments.push(spent);

        let own = spent_by(call);
        let duration = f64::from(call.end) - f64::from(call.start);
        if duration > 0.0 {
            let sign = if is_start { 1.0 } else { -1.0 };
            per_second = from_fn(|at| per_second[at] + sign * own[at] / duration);
        } else if is_start {
            spent = from_fn(|at| spent[at] + own[at]);
            moments.push(spent);
        }
    }
    moments.push(totals);
    moments
}
