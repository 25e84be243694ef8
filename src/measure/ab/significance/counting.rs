//! The exact distribution of a sum of independent terms, counted in whole numbers.

/// The most additions that counting may take.
const MOST_ADDITIONS: usize = 50_000_000;
/// The most parts that the largest size is counted in.
const MOST_PARTS: f64 = 10_000.0;

/// Positive sizes as multiples of their greatest common divisor. They are rounded where that is too fine.
pub fn in_whole_parts(sizes: &[f64]) -> Vec<usize> {
    let largest = sizes.iter().copied().fold(0.0, f64::max);
    let finest = largest / MOST_PARTS;
    let mut divisor = largest;
    for mut remainder in sizes.iter().copied() {
        // Euclid's algorithm, in which a rounding error is no remainder.
        while remainder > 1e-9 * largest && divisor > finest {
            (divisor, remainder) = (remainder, (divisor - remainder * (divisor / remainder).round()).abs());
        }
    }
    sizes.iter().map(|size| (size / divisor.max(finest)).round() as usize).collect()
}

/// The chance that the sum is at most `limit`. `None` if counting would take long.
///
/// Each term is a size, and the chances that it is added 0, 1, 2 or more times.
pub fn lower_tail<'a>(terms: impl Iterator<Item = (usize, &'a [f64])> + Clone, limit: usize) -> Option<f64> {
    let additions: usize = terms.clone().map(|(_, chances)| chances.len() - 1).sum();
    if additions.saturating_mul(limit.saturating_add(1)) > MOST_ADDITIONS {
        return None;
    }
    let mut of_sums = vec![0.0; limit + 1];
    of_sums[0] = 1.0;
    for (size, chances) in terms {
        let mut with_term = vec![0.0; limit + 1];
        for (times, chance) in chances.iter().enumerate().take_while(|(times, _)| times * size <= limit) {
            for (after, before) in with_term[times * size..].iter_mut().zip(&of_sums) {
                *after += chance * before;
            }
        }
        of_sums = with_term;
    }
    Some(of_sums.iter().sum())
}
