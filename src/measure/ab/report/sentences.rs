//! The result of A against B in words, for the command line and the board alike.

use crate::base::number::round_significant;
use crate::base::stats::COVERAGE;
use crate::base::text::{grouped, plural};
use crate::measure::ab::{AbTest, Method, POWER, Verdict};

/// A difference in points, with its sign. It has as many decimals as it needs not to read as 0.
pub fn points(difference: f64) -> String {
    let size = 100.0 * difference.abs();
    let mut texts = (1..=5).map(|decimals| format!("{size:.decimals$}"));
    match texts.find(|text| text.contains(|digit| ('1'..='9').contains(&digit))) {
        None => "0".into(),
        Some(text) if difference > 0.0 => format!("+{text}"),
        Some(text) => format!("−{text}"),
    }
}

/// "p = 0.005". Near the 0.05 that decides, it has a third decimal.
pub fn p_value(p_value: f64) -> String {
    match p_value {
        ..0.001 => "p < 0.001".into(),
        0.0495..0.05 => "p < 0.05".into(),
        ..0.1 => format!("p = {p_value:.3}"),
        _ => format!("p = {p_value:.2}"),
    }
}

/// "95% interval +1.7 to +8.8".
pub fn interval(test: &AbTest) -> String {
    format!("{:.0}% interval {} to {}", 100.0 * COVERAGE, points(test.interval[0]), points(test.interval[1]))
}

/// The verdict in as few words as can be.
pub fn headline(test: &AbTest) -> &'static str {
    match test.verdict() {
        Verdict::ABetter => "A is better",
        Verdict::BBetter => "B is better",
        Verdict::TooClose => "Too close to call",
    }
}

pub fn verdict(test: &AbTest) -> String {
    let (a, b) = (&test.a.name, &test.b.name);
    let tasks = plural(test.tasks, "task");
    match test.verdict() {
        Verdict::ABetter => format!("A is better: {a} passes more often than {b}, on {tasks}."),
        Verdict::BBetter => format!("B is better: {b} passes more often than {a}, on {tasks}."),
        Verdict::TooClose => format!("Too close to call: {a} against {b}, on {tasks}."),
    }
}

pub fn difference(test: &AbTest) -> String {
    format!("B less A is {} points, {}.", points(test.difference), interval(test))
}

pub fn method(test: &AbTest) -> String {
    let method = match test.method {
        Method::Sign => "an exact sign test".into(),
        Method::Permutation => "an exact paired permutation test".into(),
        Method::DrawnPermutation(draws) => format!("a paired permutation test of {} draws", grouped(draws as u64)),
    };
    format!("By {method}, {}.", p_value(test.p_value))
}

/// Nothing where there is a verdict.
pub fn what_would_settle(test: &AbTest) -> Option<String> {
    if test.verdict() != Verdict::TooClose {
        return None;
    }
    let Some(tasks) = test.tasks_to_settle else {
        return Some("The runs tie, so there is no gap to settle. More tasks would narrow the interval.".into());
    };
    let tasks = (round_significant(tasks as f64, 2) as u64).max(test.tasks + 1);
    let trials = if test.has_repeats() { ", tried as often," } else { "" };
    Some(format!(
        "About {} tasks in all{trials} would settle it, with {:.0}% power for a gap of this size.",
        grouped(tasks),
        100.0 * POWER
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_never_contradicts_the_verdict() {
        assert_eq!([0.052, -0.0002, 0.0].map(points), ["+5.2", "−0.02", "0"]);
        assert_eq!([0.0054, 0.0499, 0.0501, 1.0].map(p_value), ["p = 0.005", "p < 0.05", "p = 0.050", "p = 1.00"]);
    }
}
