//! Quantiles and intervals.
//!
//! A quantile is the least value that at least that share of the values do not exceed, so it is always one of them.

/// The share of draws that an interval holds.
pub const COVERAGE: f64 = 0.95;
/// The standard deviations on each side of the mean that hold [`COVERAGE`] of a normal distribution.
pub const Z_OF_COVERAGE: f64 = 1.959_963_984_540_054;

/// The place of a quantile among `count` sorted values, from 0.
pub fn rank(share: f64, count: u64) -> Option<u64> {
    let last = count.checked_sub(1)?;
    // The product may be a rounding error above a whole number.
    let values_needed = (share * count as f64 - 1e-9).ceil() as u64;
    Some(values_needed.saturating_sub(1).min(last))
}

fn select(values: &mut [f64], rank: usize) -> f64 {
    *values.select_nth_unstable_by(rank, f64::total_cmp).1
}

/// The quantile of values in any order. It reorders them.
pub fn quantile(values: &mut [f64], share: f64) -> Option<f64> {
    let rank = rank(share, values.len() as u64)?;
    Some(select(values, rank as usize))
}

/// The quantile of a histogram: values in rising order, each with its count.
pub fn quantile_of_counts(counts: impl Iterator<Item = (f64, u64)> + Clone, share: f64) -> Option<f64> {
    value_at(counts.clone(), rank(share, counts.map(|(_, count)| count).sum())?)
}

/// An estimate of the quantile of the distribution that a histogram was drawn from. It may lie between two values.
pub fn estimated_quantile(counts: impl Iterator<Item = (f64, u64)> + Clone, share: f64) -> Option<f64> {
    let place = share * counts.clone().map(|(_, count)| count).sum::<u64>().checked_sub(1)? as f64;
    let below = value_at(counts.clone(), place.floor() as u64)?;
    let above = value_at(counts, place.ceil() as u64)?;
    Some(below + (above - below) * place.fract())
}

fn value_at(mut counts: impl Iterator<Item = (f64, u64)>, rank: u64) -> Option<f64> {
    let mut seen = 0;
    counts.find_map(|(value, count)| {
        seen += count;
        (seen > rank).then_some(value)
    })
}

/// The ends of the middle share of the values, with as many left out below as above. It reorders them.
pub fn central_interval(values: &mut [f64], coverage: f64) -> Option<[f64; 2]> {
    let high = rank(coverage.midpoint(1.0), values.len() as u64)? as usize;
    let low = values.len() - 1 - high;
    Some([select(values, low), select(values, high)])
}

/// The middle value, or the mean of the middle two.
pub fn median(values: &[f64]) -> Option<f64> {
    central_interval(&mut values.to_vec(), 0.0).map(|[one, other]| one.midpoint(other))
}

/// One end of Wilson's score interval for a share that was seen in independent trials. `z` is negative for the lower.
pub fn wilson_bound(share: f64, trials: f64, z: f64) -> f64 {
    let shrinkage = z * z / trials;
    let half_width = (shrinkage * (share * (1.0 - share) + shrinkage / 4.0)).sqrt();
    ((share + shrinkage / 2.0 + half_width.copysign(z)) / (1.0 + shrinkage)).clamp(0.0, 1.0)
}

/// Wilson's score interval, with [`COVERAGE`].
pub fn wilson(share: f64, trials: f64) -> [f64; 2] {
    [-Z_OF_COVERAGE, Z_OF_COVERAGE].map(|z| wilson_bound(share, trials, z))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quantile_is_the_least_value_that_its_share_do_not_exceed() {
        let mut values: Vec<f64> = (1..=20).rev().map(f64::from).collect();
        let found = [0.0, 0.5, 0.95, 0.96, 1.0].map(|share| quantile(&mut values, share).unwrap());
        assert_eq!(found, [1.0, 10.0, 19.0, 20.0, 20.0]);
        assert_eq!(quantile(&mut [], 0.5), None);
    }

    #[test]
    fn a_histogram_has_the_quantiles_of_its_values() {
        let counts = [(1.0, 2), (5.0, 0), (7.0, 1), (9.0, 1)];
        let found = [0.0, 0.5, 0.51, 1.0].map(|share| quantile_of_counts(counts.into_iter(), share).unwrap());
        assert_eq!(found, [1.0, 1.0, 7.0, 9.0]);
        assert_eq!(estimated_quantile(counts.into_iter(), 0.5), Some(4.0));
    }

    #[test]
    fn a_central_interval_leaves_out_as_many_on_each_side() {
        let mut values: Vec<f64> = (1..=100).map(f64::from).collect();
        assert_eq!(central_interval(&mut values, COVERAGE), Some([3.0, 98.0]));
        assert_eq!([median(&[9.0, 1.0, 2.0, 4.0]), median(&[3.0]), median(&[])], [Some(3.0), Some(3.0), None]);
    }

    #[test]
    fn five_passes_in_five_trials_leave_room_for_a_rate_of_57_percent() {
        let [low, high] = wilson(1.0, 5.0);
        assert!((low - 0.5655).abs() < 1e-4 && (high - 1.0).abs() < 1e-12);
    }
}
