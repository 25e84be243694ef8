//! A fork with spare lanes, exactly. It finishes if enough of its lanes do, and is right if enough of them are.
//!
//! At one difficulty the lanes are independent, so each count has a Poisson binomial distribution.

use super::chance::{Chance, InSeries, LoudStops, StretchResult, TINY};
use super::usage::Usage;

/// Counts that are less likely than this are dropped, because subnormal numbers are slow.
const NEGLIGIBLE: f64 = 1e-150;

/// About this many terms of a count take as long as solving one link.
const TERMS_IN_A_LINK: u64 = 16;

/// The effort of solving such a fork, given its lanes' results.
pub fn effort(lanes: usize, spare: usize) -> u64 {
    1 + (2 * (lanes - spare) * (spare + 1)) as u64 / TERMS_IN_A_LINK
}

/// How a fork ends that can do without `spare` of these lanes. Every lane runs to its own end.
///
/// The cause of a stop is that of the first stopped lane that cannot be spared.
pub fn fork_result(lanes: &[StretchResult], spare: usize) -> StretchResult {
    let right = LaneCount::enough(lanes, spare, is_right, |_, _| {});
    let usage = lanes.iter().fold(Usage::NOTHING, |sum, lane| sum.beside(lane.usage));
    if lanes.iter().all(|lane| lane.stopped == 0.0) {
        return StretchResult::unjudged(right, usage);
    }
    let mut loud = LoudStops::NONE;
    let add_causes = |lane: &StretchResult, before: &LaneCount| loud = loud.plus(before.with_misses(spare), lane.loud);
    let finished = LaneCount::enough(lanes, spare, finishes, add_causes);

    // The two differences are equal, and that of the smaller numbers has more digits.
    let wrong = if right.no < finished.yes { right.no - finished.no } else { finished.yes - right.yes };
    let can_be_wrong = right.no > 0.0 && finished.yes > 0.0 && lanes.iter().any(|lane| lane.wrong > 0.0);
    let wrong = if can_be_wrong { wrong.max(TINY) } else { 0.0 };
    StretchResult { right: right.yes, wrong, stopped: finished.no, loud, usage }
}

fn is_right(lane: &StretchResult) -> Chance {
    Chance { yes: lane.right, no: lane.wrong + lane.stopped }
}

fn finishes(lane: &StretchResult) -> Chance {
    Chance { yes: lane.finished(), no: lane.stopped }
}

/// The distribution of the number of misses among the lanes so far, where the fork's outcome is still open.
#[derive(Clone)]
struct LaneCount {
    needed: usize,
    spare: usize,
    counted: usize,
    /// The chances of `fewest` misses, of one more, and so on.
    open: Vec<f64>,
    fewest: usize,
    /// The chances that there are enough hits already, and too many misses.
    decided: Chance,
}

impl LaneCount {
    fn new(lanes: usize, spare: usize) -> Self {
        let decided = Chance { yes: 0.0, no: 0.0 };
        Self { needed: lanes - spare, spare, counted: 0, open: vec![1.0], fewest: 0, decided }
    }

    /// The chance that at most `spare` lanes miss. `see` is shown each lane, with the count of those before it.
    fn enough(
        lanes: &[StretchResult],
        spare: usize,
        hits: fn(&StretchResult) -> Chance,
        mut see: impl FnMut(&StretchResult, &Self),
    ) -> Chance {
        let mut count = Self::new(lanes.len(), spare);
        for lane in lanes {
            see(lane, &count);
            count.add(hits(lane));
        }
        let can_hit = lanes.iter().filter(|lane| hits(lane).yes > 0.0).count();
        let can_miss = lanes.iter().filter(|lane| hits(lane).no > 0.0).count();
        let unless_impossible = |chance: f64, can_happen| if can_happen { chance.clamp(TINY, 1.0) } else { 0.0 };
        Chance {
            yes: unless_impossible(count.decided.yes, can_hit >= count.needed),
            no: unless_impossible(count.decided.no, can_miss > spare),
        }
    }

    fn add(&mut self, hits: Chance) {
        self.counted += 1;
        let mut with_one_fewer = 0.0;
        for chance in &mut self.open {
            let before = *chance;
            *chance = before * hits.yes + with_one_fewer * hits.no;
            with_one_fewer = before;
        }
        if self.fewest + self.open.len() > self.spare {
            self.decided.no += with_one_fewer * hits.no;
        } else {
            self.open.push(with_one_fewer * hits.no);
        }
        if self.counted == self.fewest + self.needed && !self.open.is_empty() {
            self.decided.yes += std::mem::take(&mut self.open[0]);
        }

        while self.open.pop_if(|chance| *chance < NEGLIGIBLE).is_some() {}
        let dropped = self.open.iter().take_while(|chance| **chance < NEGLIGIBLE).count();
        self.open.drain(..dropped);
        self.fewest += dropped;
    }

    fn with_misses(&self, misses: usize) -> f64 {
        misses.checked_sub(self.fewest).and_then(|place| self.open.get(place)).copied().unwrap_or(0.0)
    }
}

/// For each lane, the chance that it decides the count, because exactly `spare` of the others miss.
fn chances_of_deciding(lanes: &[StretchResult], spare: usize, hits: fn(&StretchResult) -> Chance) -> Vec<f64> {
    let mut counts_before = Vec::with_capacity(lanes.len());
    LaneCount::enough(lanes, spare, hits, |_, before| counts_before.push(before.clone()));
    let mut after = LaneCount::new(lanes.len(), spare);
    let mut deciding = vec![0.0; lanes.len()];
    for (place, before) in counts_before.iter().enumerate().rev() {
        let with_rest_after = |(misses, chance): (usize, &f64)| chance * after.with_misses(spare - misses);
        deciding[place] = (before.fewest..).zip(&before.open).map(with_rest_after).sum();
        after.add(hits(&lanes[place]));
    }
    deciding
}

/// How a fork's outcomes depend on one of its lanes. They are linear in that lane's.
#[derive(Clone, Copy)]
pub struct LaneInfluence {
    fork: StretchResult,
    lane: StretchResult,
    /// The chances that the lane decides whether the fork is right, and whether it finishes.
    decides_right: f64,
    decides_finishing: f64,
}

impl LaneInfluence {
    pub fn of_each(lanes: &[StretchResult], spare: usize) -> Vec<Self> {
        let fork = fork_result(lanes, spare);
        let decides_right = chances_of_deciding(lanes, spare, is_right);
        let decides_finishing = chances_of_deciding(lanes, spare, finishes);
        let of_lane = |place: usize| Self {
            fork,
            lane: lanes[place],
            decides_right: decides_right[place],
            decides_finishing: decides_finishing[place],
        };
        (0..lanes.len()).map(of_lane).collect()
    }

    /// The fork's result if the lane's were `changed`. `other_lanes` are those side by side, for what they use.
    /// The causes of stops are left as they were.
    pub fn fork_with(&self, changed: StretchResult, other_lanes: StretchResult) -> StretchResult {
        let more_right = self.decides_right * (changed.right - self.lane.right);
        let more_stopped = self.decides_finishing * (changed.stopped - self.lane.stopped);
        StretchResult {
            right: (self.fork.right + more_right).max(0.0),
            wrong: (self.fork.wrong - more_right - more_stopped).max(0.0),
            stopped: (self.fork.stopped + more_stopped).max(0.0),
            loud: self.fork.loud,
            usage: other_lanes.beside(changed).usage,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lane(right: f64, wrong: f64) -> StretchResult {
        let stopped = 1.0 - right - wrong;
        StretchResult {
            right,
            wrong,
            stopped,
            loud: LoudStops { failure: stopped, turn_limit: 0.0 },
            ..Default::default()
        }
    }

    fn unequal_lanes() -> Vec<StretchResult> {
        [(0.5, 0.25), (0.9, 0.05), (0.0, 0.5), (1.0, 0.0), (0.125, 0.0), (0.7, 0.2)].map(|(a, b)| lane(a, b)).into()
    }

    fn outcomes(result: StretchResult) -> [f64; 3] {
        [result.right, result.wrong, result.stopped]
    }

    #[track_caller]
    fn assert_close(got: [f64; 3], wanted: [f64; 3]) {
        assert!(got.iter().zip(wanted).all(|(a, b)| (a - b).abs() < 1e-12), "{got:?}, not {wanted:?}");
    }

    #[test]
    fn the_count_is_the_sum_over_every_way_that_the_lanes_can_end() {
        let lanes = unequal_lanes();
        for spare in 0..lanes.len() {
            let mut wanted = [0.0; 3];
            for way in 0..3_usize.pow(lanes.len() as u32) {
                let mut chance = 1.0;
                let mut counts = [0; 3];
                for (place, lane) in (0..).zip(&lanes) {
                    let outcome = way / 3_usize.pow(place) % 3;
                    chance *= outcomes(*lane)[outcome];
                    counts[outcome] += 1;
                }
                let [_, wrong, stopped] = counts;
                wanted[usize::from(wrong + stopped > spare) + usize::from(stopped > spare)] += chance;
            }
            let result = fork_result(&lanes, spare);
            assert_close(outcomes(result), wanted);
            assert!((result.loud.failure - result.stopped).abs() < 1e-12);
        }
    }

    #[test]
    fn a_lanes_influence_gives_the_fork_with_that_lane_changed() {
        let lanes = unequal_lanes();
        for spare in 1..lanes.len() {
            for (place, influence) in LaneInfluence::of_each(&lanes, spare).into_iter().enumerate() {
                let mut changed = lanes.clone();
                changed[place] = lane(0.6, 0.3);
                let got = influence.fork_with(changed[place], StretchResult::NOTHING);
                assert_close(outcomes(got), outcomes(fork_result(&changed, spare)));
            }
        }
    }

    #[test]
    fn a_thousand_lanes_neither_overflow_nor_make_anything_impossible() {
        let even = fork_result(&vec![lane(0.5, 0.5); 999], 499);
        assert_close(outcomes(even), [0.5, 0.5, 0.0]);
        for spare in [1, 500, 999] {
            for one in [lane(0.01, 0.01), lane(0.98, 0.01)] {
                let outcomes = outcomes(fork_result(&vec![one; 1000], spare));
                assert!(outcomes.iter().all(|chance| *chance > 0.0), "{spare}: {outcomes:?}");
                assert!((outcomes.iter().sum::<f64>() - 1.0).abs() < 1e-12, "{spare}: {outcomes:?}");
            }
        }
    }
}
