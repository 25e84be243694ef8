//! Numbers as people read them.

use crate::base::number::round_significant;
use crate::base::text::{grouped, plural};
use crate::engine::{Figure, Figures, Precision};
use crate::scenario::{
    CheckEvery, Fallback, Gate, Key, KeyScope, Name, Pick, PresetKind, Safeguards, Scenario, Section, Turns, Value,
    fields, preset,
};

/// A chance to a tenth of a point. Only the impossible reads 0.0%, and only the certain 100%.
pub fn percent(chance: f64) -> String {
    match chance {
        ..=0.0 => "0.0%".into(),
        ..0.0005 => "<0.1%".into(),
        1.0.. => "100%".into(),
        0.9995.. => ">99.9%".into(),
        _ => format!("{:.1}%", 100.0 * chance),
    }
}

/// A chance with as many nines as it has, for a link of a long chain.
pub fn fine_percent(chance: f64) -> String {
    if !(0.999..1.0).contains(&chance) {
        return percent(chance);
    }
    let shown = (2..=5).map(|digits| format!("{:.digits$}", 100.0 * chance)).find(|text| !text.starts_with("100"));
    shown.map_or(">99.99999%".into(), |text| format!("{}%", text.trim_end_matches('0')))
}

/// "1 in 640", for a chance that is too small for a percentage to tell.
pub fn one_in(chance: f64) -> Option<String> {
    (1e-9..0.01).contains(&chance).then(|| format!("1 in {}", grouped(round_significant(chance.recip(), 2) as u64)))
}

/// A count to about three digits: 0.25, 840, 1,200, 96k, 1.2M.
pub fn amount(number: f64) -> String {
    let size = number.abs();
    let scaled = |unit: f64, suffix: &str| format!("{}{suffix}", round_significant(number / unit, 3));
    match size {
        0.0 => "0".into(),
        ..0.001 => "<0.001".into(),
        ..999.5 => scaled(1.0, ""),
        ..9999.5 => format!("{}{}", if number < 0.0 { "-" } else { "" }, grouped(size.round() as u64)),
        ..99_500.0 => format!("{:.0}k", number / 1e3),
        ..999_500.0 => scaled(1e3, "k"),
        ..9.995e8 => scaled(1e6, "M"),
        ..9.995e11 => scaled(1e9, "B"),
        _ => format!("{number:.1e}"),
    }
}

pub fn dollars(dollars: f64) -> String {
    match dollars {
        ..=0.0 => "$0".into(),
        ..0.00005 => "<$0.0001".into(),
        ..0.00995 => {
            let text = format!("${dollars:.4}");
            text.strip_suffix('0').unwrap_or(&text).into()
        }
        ..0.1995 => format!("${dollars:.3}"),
        ..99.995 => format!("${dollars:.2}"),
        ..999_999.5 => format!("${}", grouped(dollars.round() as u64)),
        _ if dollars.is_finite() => format!("${}", amount(dollars)),
        _ => "none".into(),
    }
}

pub fn seconds(seconds: f64) -> String {
    match seconds {
        ..=0.0 => "0 s".into(),
        ..0.05 => "<0.1 s".into(),
        ..9.95 => format!("{seconds:.1} s"),
        ..9999.5 => format!("{} s", grouped(seconds.round() as u64)),
        ..360_000.0 => format!("{:.1} h", seconds / 3600.0),
        _ => format!("{} d", amount(seconds / 86400.0)),
    }
}

pub fn score(score: f64) -> String {
    let text = match score.abs() {
        ..0.0005 => "0.000".into(),
        ..9.9995 => format!("{score:.3}"),
        _ => amount(score),
    };
    text.replacen('-', "−", 1)
}

pub fn figure(figure: Figure, value: f64) -> String {
    match figure {
        _ if figure.is_share() => percent(value),
        Figure::Dollars | Figure::CollabCost | Figure::TotalCost | Figure::CostPerSuccess => dollars(value),
        Figure::Seconds => seconds(value),
        Figure::Score | Figure::PaperScore => score(value),
        _ => amount(value),
    }
}

/// One of a design's figures, marked if it is only a bound: "≥85 s".
pub fn figure_of(which: Figure, figures: &Figures) -> String {
    marked(which, which.of(figures), figures.precision(which))
}

/// A value of a figure, with ≥ or ≤ before it if it is only a bound.
pub fn marked(which: Figure, value: f64, precision: Precision) -> String {
    let text = figure(which, value);
    match precision {
        Precision::Exact => text,
        // "≥<0.1 s" would say nothing.
        Precision::LowerBound if text.starts_with('<') => format!("≥{}", figure(which, 0.0)),
        Precision::LowerBound => format!("≥{text}"),
        Precision::UpperBound => format!("≤{text}"),
    }
}

/// The size of a change, in points for a share; nothing if it is too small to show.
pub fn difference(which: Figure, change: f64) -> Option<String> {
    let text = if which.is_share() { format!("{:.1}", 100.0 * change.abs()) } else { figure(which, change.abs()) };
    let reads_as_zero = text.starts_with('<') || !text.contains(|c| ('1'..='9').contains(&c));
    (change.is_finite() && !reads_as_zero).then_some(text)
}

/// A change with its sign: "+17.6", "−$0.42", "0".
pub fn signed(which: Figure, change: f64) -> String {
    match difference(which, change) {
        None => "0".into(),
        Some(size) if change > 0.0 => format!("+{size}"),
        Some(size) => format!("−{size}"),
    }
}

/// The change between two values as they are shown, so that it adds up with them: 70.2% to 77.8% is "+7.6".
pub fn shown_change(which: Figure, from: f64, to: f64) -> String {
    let [before, after] = [from, to].map(|value| figure(which, value));
    match (ShownNumber::read(&before), ShownNumber::read(&after)) {
        _ if before == after => "0".into(),
        (Some(before), Some(after)) if before.unit == after.unit => {
            let change = after.value - before.value;
            let sign = if change > 0.0 { "+" } else { "−" };
            let size = match before.decimals.max(after.decimals) {
                0 => grouped(change.abs().round() as u64),
                decimals => format!("{:.decimals$}", change.abs()),
            };
            format!("{sign}{}{size}{}", after.currency, after.unit.trim_end_matches('%'))
        }
        _ => signed(which, to - from),
    }
}

/// A figure as it is shown, taken apart.
struct ShownNumber<'a> {
    currency: &'a str,
    value: f64,
    decimals: usize,
    unit: &'a str,
}

impl<'a> ShownNumber<'a> {
    /// Nothing for a bound such as "<0.1%".
    fn read(text: &'a str) -> Option<Self> {
        let (currency, rest) = text.split_at(usize::from(text.starts_with('$')));
        let (digits, unit) =
            rest.split_at(rest.find(|c: char| !c.is_ascii_digit() && !"−.,".contains(c)).unwrap_or(rest.len()));
        let value = digits.replace('−', "-").replace(',', "").parse().ok()?;
        let decimals = digits.split_once('.').map_or(0, |(_, decimals)| decimals.len());
        Some(Self { currency, value, decimals, unit })
    }
}

/// An interval of a change: "−0.012 to +0.085".
pub fn signed_range(which: Figure, bounds: [f64; 2]) -> String {
    let [low, high] = bounds.map(|change| signed(which, change));
    if low == high { low } else { format!("{low} to {high}") }
}

/// What a figure is called on screen.
pub fn label(figure: Figure) -> String {
    match figure {
        Figure::Success => "right".into(),
        Figure::Silent => "silently wrong".into(),
        Figure::Dollars => "cost".into(),
        Figure::Seconds => "time".into(),
        Figure::CollabCost => "CollabCost".into(),
        other => other.name().replace('_', " "),
    }
}

/// A key's value for reading, not for typing back: 95%, 47/50, 12,000, on.
pub fn value(value: &Value) -> String {
    match value {
        Value::Unset => "–".into(),
        Value::Flag(on) => if *on { "on" } else { "off" }.into(),
        Value::Share(share) if share.count().is_none() => {
            // A share near 1 gets a further digit for each leading nine.
            let shortfall = (1.0 - share.get()).max(1e-15);
            let nines = (-shortfall.log10()).max(0.0) as usize;
            let digits = (nines + 3).clamp(4, 15);
            format!("{}%", Value::Real(round_significant(100.0 * share.get(), digits)))
        }
        Value::Whole(whole) => grouped((*whole).into()),
        Value::Real(real) if *real >= 1000.0 => grouped(real.round() as u64),
        Value::Real(real) => Value::Real(round_significant(*real, 4)).to_string(),
        other => other.to_string(),
    }
}

/// What a key is called in a sentence: "U", "retries", "decide's accuracy".
pub fn key(key: Key, scenario: &Scenario) -> String {
    let field = key.field;
    let label = if field.label.starts_with("ReAct") { field.label.into() } else { field.label.to_lowercase() };
    match (key.scope, key.entry()) {
        (KeyScope::Model(model), _) => format!("{model}'s {label}"),
        (KeyScope::Branch(branch), _) => format!("{branch}'s {label}"),
        (KeyScope::StepOn(_, model), Some(entry)) => format!("{} {label} on {model}", scenario.task.steps.label(entry)),
        (KeyScope::StepOn(_, model), None) => format!("every step's {label} on {model}"),
        (_, Some(entry)) => format!("{} {label}", scenario.task.steps.label(entry)),
        (KeyScope::Step(_), None) => format!("every step's {label}"),
        (KeyScope::MeasuredWith, _) => format!("measured with {label}"),
        _ if field == &fields::STRATEGY_ROUNDS => "rounds".into(),
        _ if field.symbol.is_empty() => label,
        _ => field.symbol.into(),
    }
}

/// A loop's length: "about 12 turns, at most 50".
pub fn turns(turns: Turns) -> String {
    let about = if turns.p95 > turns.median { "about " } else { "" };
    let noun = if turns.median == 1.0 { "turn" } else { "turns" };
    format!("{about}{} {noun}, at most {}", amount(turns.median), grouped(turns.most.into()))
}

/// "gate", or "gate of 3 judges, 2 to pass".
pub fn gate(gate: &Gate) -> String {
    if gate.judges == 1 { "gate".into() } else { format!("gate of {} judges, {} to pass", gate.judges, gate.quorum()) }
}

/// How one answer is picked from those of several copies.
fn pick(guard: &Safeguards) -> String {
    let voters = guard.voters;
    match guard.pick {
        Pick::Majority => format!("{} of {voters} votes", guard.quorum()),
        Pick::Plurality => format!("commonest of {voters}"),
        Pick::Best => format!("best of {voters}"),
        Pick::Filtered => format!("commonest of {voters} filtered"),
    }
}

/// What a checkpoint does: "gate · 3 of 4 votes · 1 retry · then a human".
pub fn checkpoint(guard: &Safeguards) -> String {
    if !guard.can_reject() {
        return "nothing judges".into();
    }
    let floor = guard.min_confidence;
    let parts = [
        guard.gate.on.then(|| gate(&guard.gate)),
        (floor.get() > 0.0).then(|| format!("confidence ≥ {}", value(&Value::Share(floor)))),
        (guard.voters > 1).then(|| pick(guard)),
        Some(after_rejection(guard)),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

/// What follows an attempt that is rejected or fails: "1 retry · escalate to large · then stop".
pub fn after_rejection(guard: &Safeguards) -> String {
    let fallback = match guard.fallback {
        Fallback::Stop => "then stop",
        Fallback::Human => "then a human",
        Fallback::Continue => "then go on",
    };
    let feedback = if guard.retry_factor == 1.0 { "" } else { " with feedback" };
    let share = guard.retry_share;
    let part =
        if share.get() == 1.0 { String::new() } else { format!(" of {} of the work", value(&Value::Share(share))) };
    let parts = [
        (guard.retries > 0).then(|| plural(guard.retries.into(), "retry") + &part + feedback),
        guard.escalate.map(|model| format!("escalate to {model}")),
        Some(fallback.into()),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

/// Whether a stage that fails gets another chance.
pub fn redoes_failures(guard: &Safeguards) -> bool {
    guard.retries > 0 || guard.escalate.is_some() || guard.fallback == Fallback::Human
}

/// All of a scenario's safeguards in one line.
pub fn safeguards(scenario: &Scenario) -> String {
    let guard = &scenario.safeguards;
    let whole = &scenario.whole_run;
    let every = match guard.check_every {
        CheckEvery::Steps(1) => "each step".into(),
        CheckEvery::Steps(steps) => format!("every {steps} steps"),
        CheckEvery::Part => "each part".into(),
        CheckEvery::End => "at the end".into(),
    };
    let checks = u64::from(scenario.task.steps.checked());
    let only_redoes = !guard.can_reject() && scenario.task.can_fail() && redoes_failures(guard);
    let restarts = whole.restarts > 0 && !Key::from(&fields::WHOLE_RUN_RESTARTS).is_locked(scenario);
    let parts = [
        guard.can_reject().then(|| format!("{every}: {}", checkpoint(guard))),
        only_redoes.then(|| format!("on a failure: {}", after_rejection(guard))),
        (checks > 0).then(|| plural(checks, "step check")),
        whole.gate.on.then(|| format!("final {}", gate(&whole.gate))),
        restarts.then(|| plural(whole.restarts.into(), "restart")),
    ];
    let parts: Vec<String> = parts.into_iter().flatten().collect();
    if parts.is_empty() { "none".into() } else { parts.join(" · ") }
}

/// The task in one line.
pub fn task(scenario: &Scenario) -> String {
    let task = &scenario.task;
    let about = if task.steps.list().is_empty() { "" } else { "~" };
    let accuracy = fine_percent(task.mean_accuracy()).replace(".0%", "%");
    let mut parts = vec![format!("{} at {about}{accuracy}", plural(task.steps.total().into(), "step"))];
    if task.branches.len() > 1 {
        parts.push(format!("{} branches", task.branches.len()));
    }
    let loops: u32 = task.steps.list().iter().filter(|step| step.turns.is_some()).map(|step| step.times()).sum();
    if loops > 0 {
        parts.push(plural(loops.into(), "loop"));
    }
    if task.tools > 0 {
        parts.push(plural(task.tools.into(), "tool"));
    }
    for field in [&fields::TASK_COUPLING, &fields::TASK_NOVELTY, &fields::TASK_SPREAD] {
        let own = field.get(scenario);
        if own.number() > Some(0.0) {
            parts.push(format!("{} {}", field.leaf(), value(&own)));
        }
    }
    if task.fails.get() > 0.0 {
        parts.push(format!("fails {}", value(&Value::Share(task.fails))));
    }
    parts.join(" · ")
}

/// The levers that are not locked, in one line.
pub fn strategy(scenario: &Scenario) -> String {
    let lever = |lever: Key| match lever.get(scenario) {
        _ if lever.is(&fields::STRATEGY_MODEL) => {
            let model = scenario.strategy.model;
            (model != Name::STANDARD).then(|| format!("model {model}"))
        }
        Value::Flag(on) => on.then(|| lever.field.label.into()),
        Value::Whole(count) => Some(plural(count.into(), lever.field.leaf().trim_end_matches('s'))),
        setting => Some(format!("{} {setting}", lever.field.symbol).trim().to_owned()),
    };
    let levers = Section::Strategy.fields().map(Key::from).filter(|lever| !lever.is_locked(scenario));
    levers.filter_map(lever).collect::<Vec<_>>().join(" · ")
}

/// The task and the design. A pattern is both, until a strategy is laid over it.
pub fn title(scenario: &Scenario) -> String {
    let pattern = preset::of_kind(PresetKind::Pattern).find(|pattern| pattern.title == scenario.name);
    if let Some(pattern) = pattern.filter(|_| scenario.lineage.strategy.is_none()) {
        let mut original = Scenario::default();
        let is_unchanged = pattern.apply(&mut original).is_ok() && original.has_settings_of(scenario);
        return format!("{}{}", pattern.title, if is_unchanged { "" } else { ", changed" });
    }
    format!("{} · {}", scenario.task_title(), scenario.design_title())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scenario::Probability;

    #[test]
    fn a_tiny_chance_is_never_a_false_zero_or_hundred() {
        let shown = [0.0, 1e-300, 0.0004, 0.3487, 0.9996, 1f64.next_down(), 1.0].map(percent);
        assert_eq!(shown, ["0.0%", "<0.1%", "<0.1%", "34.9%", ">99.9%", ">99.9%", "100%"]);
        assert_eq!(one_in(0.65f64.powi(15)).unwrap(), "1 in 640");
        assert_eq!(
            [0.999, 0.9999, 0.999_996, 1.0 - 1e-12].map(fine_percent),
            ["99.9%", "99.99%", "99.9996%", ">99.99999%"]
        );
        let share = |x| value(&Value::Share(Probability::clamped(x)));
        assert_eq!(
            [0.002, 0.95, 0.989_519, 0.998_946_9, 0.999_999_9, 1.0].map(share),
            ["0.2%", "95%", "98.95%", "99.895%", "99.99999%", "100%"]
        );
    }

    #[test]
    fn a_shown_change_adds_up_with_the_rounded_figures() {
        assert_eq!(shown_change(Figure::Success, 0.34868, 0.51735), "+16.8");
        assert_eq!(shown_change(Figure::Dollars, 0.824, 0.0934), "−$0.727");
        assert_eq!(shown_change(Figure::Seconds, 24.4, 9.46), "−14.5 s");
        assert_eq!(shown_change(Figure::Score, -0.1114, 0.1524), "+0.263");
        assert_eq!(shown_change(Figure::Success, 0.7016, 0.7024), "0");
    }

    #[test]
    fn a_bound_is_marked() {
        assert_eq!(marked(Figure::Seconds, 85.2, Precision::LowerBound), "≥85 s");
        assert_eq!(marked(Figure::Seconds, 0.01, Precision::LowerBound), "≥0 s");
        assert_eq!(marked(Figure::Score, -0.25, Precision::UpperBound), "≤−0.250");
    }

    #[test]
    fn amounts_keep_to_a_few_characters() {
        assert_eq!([0.0928, 0.121, 0.404, 1234.5, 3e9].map(dollars), ["$0.093", "$0.121", "$0.40", "$1,235", "$3B"]);
        assert_eq!([96_400.0, 1200.0, 0.25, 1e20].map(amount), ["96k", "1,200", "0.25", "1.0e20"]);
        assert_eq!([-0.0001, -0.3106, -2e6].map(score), ["0.000", "−0.311", "−2M"]);
        assert_eq!([0.176, -1e-9].map(|change| signed(Figure::Success, change)), ["+17.6", "0"]);
    }
}
