//! The result of A against B in words, for the command line and the board alike.

use crate::analysis::wording::words;
use crate::base::number::round_significant;
use crate::base::stats::COVERAGE;
use crate::base::text::{grouped, plural};
use crate::measure::ab::{AbTest, Comparison, GateResult, Method, Metric, POWER, Sampling, Verdict};

/// A difference with its sign: in points, in a score's units, or as a percentage of a cost. It has as many decimals as
/// it needs not to read as 0.
pub fn signed(metric: Metric, difference: f64) -> String {
    let (size, fewest) = if metric == Metric::Score { (difference.abs(), 3) } else { (100.0 * difference.abs(), 1) };
    let mut texts = (fewest..=fewest + 4).map(|decimals| format!("{size:.decimals$}"));
    let unit = if metric.is_cost() { "%" } else { "" };
    match texts.find(|text| text.contains(|digit| !"0.".contains(digit))) {
        None => format!("0{unit}"),
        Some(text) if difference > 0.0 => format!("+{text}{unit}"),
        Some(text) => format!("−{text}{unit}"),
    }
}

/// The same, with "points" where it is in those.
fn with_unit(metric: Metric, difference: f64) -> String {
    signed(metric, difference) + if metric == Metric::Success { " points" } else { "" }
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
pub fn interval(found: &Comparison) -> String {
    if found.interval.iter().any(|end| end.is_infinite()) {
        return "with too little data for an interval".into();
    }
    let [low, high] = found.interval.map(|end| signed(found.metric, end));
    format!("{:.0}% interval {low} to {high}", 100.0 * COVERAGE)
}

/// What was compared: "80 tasks in 8 clusters".
pub fn extent(found: &Comparison) -> String {
    let [of_a, of_b] = found.means.units.map(|units| units as u64);
    match found.sampling {
        Sampling::Tasks => plural(found.tasks(), "task"),
        Sampling::Clusters => format!("{} in {}", plural(found.tasks(), "task"), plural(of_a, "cluster")),
        Sampling::Unpaired => format!("{} and {}", grouped(of_a), plural(of_b, "unpaired run")),
    }
}

/// The verdict in as few words as can be.
pub fn headline(found: &Comparison) -> &'static str {
    match found.verdict() {
        Verdict::ABetter => "A is better",
        Verdict::BBetter => "B is better",
        Verdict::TooClose => "Too close to call",
    }
}

pub fn verdict(test: &AbTest) -> String {
    let (a, b, found) = (&test.a.name, &test.b.name, test.leading());
    let does_better = if found.metric == Metric::Score { "scores higher" } else { "passes more often" };
    let claim = match found.verdict() {
        Verdict::ABetter => format!("{a} {does_better} than {b}"),
        Verdict::BBetter => format!("{b} {does_better} than {a}"),
        Verdict::TooClose => format!("{a} against {b}"),
    };
    format!("{}: {claim}, on {}.", headline(found), extent(found))
}

pub fn difference(found: &Comparison) -> String {
    let difference = format!("B less A is {}, {}.", with_unit(found.metric, found.difference), interval(found));
    if found.metric != Metric::Score {
        return difference;
    }
    let [a, b] = found.means.values.map(words::score);
    match found.difference {
        0.0 => format!("The mean score stayed at {a}. {difference}"),
        ..0.0 => format!("The mean score fell from {a} to {b}. {difference}"),
        _ => format!("The mean score rose from {a} to {b}. {difference}"),
    }
}

pub fn method(found: &Comparison) -> String {
    let of_clusters = if found.sampling == Sampling::Clusters { " on whole clusters" } else { "" };
    let method = match found.method {
        Method::Sign => format!("an exact sign test{of_clusters}"),
        Method::Permutation => format!("an exact paired permutation test{of_clusters}"),
        Method::DrawnPermutation(draws) => {
            format!("a paired permutation test of {} draws{of_clusters}", grouped(draws as u64))
        }
        Method::TrialPermutation => "a permutation test of each task's trials".into(),
        Method::UnpairedPermutation => "an unpaired permutation test".into(),
        Method::Welch => "Welch's t-test".into(),
    };
    format!("By {method}, {}.", p_value(found.p_value))
}

/// The pass rates in a line, where the report leads with the scores.
pub fn passes_beside_scores(test: &AbTest) -> Option<String> {
    let found = &test.success;
    test.score.is_some().then(|| {
        let (difference, interval) = (with_unit(found.metric, found.difference), interval(found));
        format!("In success, B less A is {difference}, {interval}. --threshold sets the lowest score that passes.")
    })
}

/// Nothing where there is a verdict, or the runs are unpaired.
pub fn what_would_settle(test: &AbTest) -> Option<String> {
    tasks_to_settle(test, &format!(", with {:.0}% power for a gap of this size", 100.0 * POWER))
}

/// The same, with another end to the sentence.
pub fn tasks_to_settle(test: &AbTest, ending: &str) -> Option<String> {
    let found = test.leading();
    if found.verdict() != Verdict::TooClose || found.sampling == Sampling::Unpaired {
        return None;
    }
    let Some(tasks) = found.tasks_to_settle else {
        return Some("The runs tie, so there is no gap to settle. More tasks would narrow the interval.".into());
    };
    let tasks = (round_significant(tasks as f64, 2) as u64).max(found.tasks() + 1);
    let clusters = if found.sampling == Sampling::Clusters { ", in clusters of this size" } else { "" };
    let trials = if test.has_repeats() { ", tried as often" } else { "" };
    let comma = if clusters.is_empty() && trials.is_empty() { "" } else { "," };
    Some(format!("About {} tasks in all{clusters}{trials}{comma} would settle it{ending}.", grouped(tasks)))
}

/// Whether a gate passed, and why.
pub fn gate(result: &GateResult) -> String {
    let found = &result.comparison;
    let reason = match result.margin {
        None if result.is_passed() => "B is not worse beyond noise".into(),
        None => "B is worse beyond noise".into(),
        Some(margin) => {
            let limit = with_unit(found.metric, -found.metric.gain(margin));
            if result.is_passed() {
                format!("B is within the margin of {limit}")
            } else if result.losses()[0] > margin {
                format!("B is past the margin of {limit}")
            } else {
                format!("the runs do not show that B is within the margin of {limit}")
            }
        }
    };
    format!(
        "The gate on {} {}: {reason}. The change is {}, {}, on {}.",
        if found.metric == Metric::Score { "the mean score" } else { found.metric.word() },
        if result.is_passed() { "passed" } else { "failed" },
        with_unit(found.metric, found.difference),
        interval(found),
        extent(found)
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_never_contradicts_the_verdict() {
        assert_eq!([0.052, -0.0002, 0.0].map(|difference| signed(Metric::Success, difference)), ["+5.2", "−0.02", "0"]);
        assert_eq!([0.0054, 0.0499, 0.0501, 1.0].map(p_value), ["p = 0.005", "p < 0.05", "p = 0.050", "p = 1.00"]);
    }
}
