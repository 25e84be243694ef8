//! What is kept of the runs: a fixed amount, however many there are.

use super::event::{Ending, SimulatedRun, StopCause};
use crate::base::stats::quantile_of_counts;
use crate::engine::Figure;

/// A simulated mean, with its standard error.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// The mean over the runs.
    pub mean: f64,
    /// The standard error of that mean.
    pub stderr: f64,
}

impl Estimate {
    /// From the sums of the runs' distances from `origin`, and of their squares.
    fn from_sums(runs: u64, origin: f64, sum: f64, squares: f64) -> Self {
        let runs = runs.max(1) as f64;
        let variance = (squares - sum * sum / runs).max(0.0) / (runs - 1.0).max(1.0);
        Self { mean: origin + sum / runs, stderr: (variance / runs).sqrt() }
    }
}

const MEASURED: [Figure; 5] = [Figure::Tokens, Figure::Dollars, Figure::Seconds, Figure::Messages, Figure::Escalations];

/// Sums and sums of squares, taken from the first run's values so that a small variance keeps its digits.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Moments {
    runs: u64,
    origin: [f64; 5],
    sum: [f64; 5],
    squares: [f64; 5],
}

impl Moments {
    #[inline]
    pub fn record(&mut self, run: &SimulatedRun) {
        let used = &run.usage;
        let values = [used.tokens, used.dollars, used.seconds, used.messages, used.escalations];
        if self.runs == 0 {
            self.origin = values;
        }
        self.runs += 1;
        for (i, value) in values.into_iter().enumerate() {
            let offset = value - self.origin[i];
            self.sum[i] += offset;
            self.squares[i] += offset * offset;
        }
    }

    pub fn runs(&self) -> u64 {
        self.runs
    }

    /// Tokens, dollars, seconds, messages and escalations.
    pub fn estimates(&self) -> [(Figure, Estimate); 5] {
        std::array::from_fn(|i| {
            (MEASURED[i], Estimate::from_sums(self.runs, self.origin[i], self.sum[i], self.squares[i]))
        })
    }

    pub fn merge(&mut self, other: &Self) {
        if self.runs == 0 {
            self.origin = other.origin;
        }
        self.runs += other.runs;
        for i in 0..MEASURED.len() {
            let (shift, runs) = (other.origin[i] - self.origin[i], other.runs as f64);
            self.sum[i] += other.sum[i] + runs * shift;
            self.squares[i] += other.squares[i] + 2.0 * shift * other.sum[i] + runs * shift * shift;
        }
    }
}

/// Counts in logarithmic bins, 128 to each doubling: a bin's middle is within 0.4% of all that it holds.
#[derive(Clone, Debug, PartialEq)]
pub struct Histogram {
    bins: Vec<u64>,
    least: f64,
    most: f64,
}

impl Default for Histogram {
    fn default() -> Self {
        Self { bins: vec![0; Self::BINS], least: f64::INFINITY, most: 0.0 }
    }
}

impl Histogram {
    /// A float's exponent and the top seven bits of its fraction are its bin.
    const SHIFT: u32 = 45;
    /// The first bin holds everything below 2⁻⁴⁰.
    const FIRST: u64 = (1023 - 40) << 7;
    /// The last ends at 2⁹⁰, beyond what any scenario can use.
    const BINS: usize = 130 << 7;

    #[inline]
    fn record(&mut self, value: f64) {
        self.bins[((value.to_bits() >> Self::SHIFT).saturating_sub(Self::FIRST) as usize).min(Self::BINS - 1)] += 1;
        if value < self.least {
            self.least = value;
        }
        if value > self.most {
            self.most = value;
        }
    }

    fn merge(&mut self, other: &Self) {
        for (bin, other) in self.bins.iter_mut().zip(&other.bins) {
            *bin += other;
        }
        self.least = self.least.min(other.least);
        self.most = self.most.max(other.most);
    }

    /// Each bin that holds anything: its middle, and its count.
    pub fn filled(&self) -> impl Iterator<Item = (f64, u64)> + Clone {
        self.bins.iter().enumerate().filter(|(_, count)| **count > 0).map(|(bin, count)| {
            let middle = f64::from_bits((bin as u64 + Self::FIRST) << Self::SHIFT | 1 << (Self::SHIFT - 1));
            (if bin == 0 { 0.0 } else { middle }.clamp(self.least, self.most), *count)
        })
    }

    /// The least value that this share of the runs do not exceed.
    pub fn quantile(&self, share: f64) -> f64 {
        quantile_of_counts(self.filled(), share).unwrap_or(0.0)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct RunTotals {
    successes: u64,
    silent: u64,
    stopped: u64,
    /// The stopped runs that gave no answer, by their cause.
    out_of_turns: u64,
    failed: u64,
    /// The sums of the runs' escalations to another model, and of their squares.
    model_escalations: u64,
    model_escalations_squared: u64,
    pub(super) moments: Moments,
    pub dollars: Histogram,
    pub seconds: Histogram,
}

impl RunTotals {
    /// Counts a run. Its moments are merged apart, because their order matters.
    #[inline]
    pub(super) fn record(&mut self, run: &SimulatedRun) {
        self.successes += u64::from(run.ending == Ending::Success);
        self.silent += u64::from(run.ending == Ending::Silent);
        self.stopped += u64::from(run.ending == Ending::Stopped);
        self.out_of_turns += u64::from(run.stop == Some(StopCause::TurnLimit));
        self.failed += u64::from(run.stop == Some(StopCause::Failure));
        if run.usage.model_escalations > 0.0 {
            let escalations = run.usage.model_escalations as u64;
            self.model_escalations += escalations;
            self.model_escalations_squared += escalations * escalations;
        }
        self.dollars.record(run.usage.dollars);
        self.seconds.record(run.usage.seconds);
    }

    pub(super) fn merge_counts(&mut self, other: &Self) {
        self.successes += other.successes;
        self.silent += other.silent;
        self.stopped += other.stopped;
        self.out_of_turns += other.out_of_turns;
        self.failed += other.failed;
        self.model_escalations += other.model_escalations;
        self.model_escalations_squared += other.model_escalations_squared;
        self.dollars.merge(&other.dollars);
        self.seconds.merge(&other.seconds);
    }

    pub fn runs(&self) -> u64 {
        self.moments.runs
    }

    /// The outcomes, then tokens, dollars, seconds, messages and escalations.
    pub fn estimates(&self) -> [(Figure, Estimate); 8] {
        let [tokens, dollars, seconds, messages, escalations] = self.moments.estimates();
        let success = (Figure::Success, self.share(self.successes));
        let silent = (Figure::Silent, self.share(self.silent));
        let stopped = (Figure::Stopped, self.share(self.stopped));
        [success, silent, stopped, tokens, dollars, seconds, messages, escalations]
    }

    /// The estimates of `Figure::DETAILS`.
    pub fn details(&self) -> [(Figure, Estimate); 4] {
        let escalations =
            Estimate::from_sums(self.runs(), 0.0, self.model_escalations as f64, self.model_escalations_squared as f64);
        [
            (Figure::ModelEscalations, escalations),
            (Figure::StoppedByCheck, self.share(self.stopped - self.out_of_turns - self.failed)),
            (Figure::StoppedByTurnLimit, self.share(self.out_of_turns)),
            (Figure::StoppedByFailure, self.share(self.failed)),
        ]
    }

    pub fn success(&self) -> Estimate {
        self.share(self.successes)
    }

    fn share(&self, count: u64) -> Estimate {
        Estimate::from_sums(self.runs(), 0.0, count as f64, count as f64)
    }
}
