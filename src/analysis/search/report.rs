//! What a search found, in words.

use serde_json::{Value as Json, json};

use super::{FoundDesign, Method, SearchResult};
use crate::analysis::advise::forecasts::CheckedAnswer;
use crate::analysis::advise::{assumptions, unavailable};
use crate::analysis::uncertainty;
use crate::analysis::wording::figures::{self, headline_cells, headline_headings, set_json};
use crate::analysis::wording::ticket::ticket;
use crate::analysis::wording::words;
use crate::base::document::{Printout, TextTable, object};
use crate::base::text::{grouped, plural, quote};
use crate::engine::{Figure, evaluate};
use crate::scenario::Tag;
use crate::scenario::{Change, Key, Scenario, Section, Steps, fields};

const MOST_FRONT_ROWS: usize = 15;

/// What makes `scenario` differ from the one that it was set on, in a few words.
pub fn changes(set: &[Change], scenario: &Scenario) -> String {
    let mut moves_checks = false;
    let mut parts = Vec::new();
    for change in set {
        let key = Key::parse(&change.key, scenario).ok();
        let replaces_steps = change.key == Section::Step.name();
        if replaces_steps || key.is_some_and(is_of_check) {
            moves_checks = true;
        } else {
            let name = key.map_or_else(|| change.key.clone(), |key| words::key(key, scenario));
            parts.push(format!("{name} {}", words::value(&change.value)));
        }
    }
    if moves_checks {
        parts.insert(0, checks(&scenario.task.steps));
    }
    if parts.is_empty() { "no change".into() } else { parts.join(" · ") }
}

/// Whether the key is one step's check, or a safeguard inside it other than its model to escalate to.
fn is_of_check(key: Key) -> bool {
    key.entry().is_some()
        && key.field != &fields::SAFEGUARDS_ESCALATE
        && (key.field.has(Tag::StepCheck) || key.field.section == Section::Safeguards)
}

/// Which steps have a check of their own.
fn checks(steps: &Steps) -> String {
    let checked = steps.list().iter().enumerate().filter(|(_, step)| step.check.is_some());
    let names: Vec<_> = checked.map(|(entry, _)| steps.label(entry)).collect();
    match names.len() {
        0 => "no checks".into(),
        1..=4 => format!("a check after {}", names.join(" and after ")),
        5..=16 => format!("a check after each of {}", names.join(", ")),
        count => format!("a check after each of {count} steps"),
    }
}

/// How far a search got, and how far its answer can be trusted.
pub fn coverage(findings: &SearchResult) -> String {
    let searched = grouped(findings.searched);
    let size = grouped(findings.size);
    if !findings.finished {
        return format!("The best so far, after {searched} of {size} designs.");
    }
    match findings.method {
        Method::Solving | Method::Bounds => {
            format!("The search was exact: none of its {size} designs does better in the model.")
        }
        Method::Placing => format!(
            "This is not exact: there are too many placements to try all, so {searched} were tried, one change at a time."
        ),
        Method::Climb => format!(
            "This is not exact: there are too many choices of models to try all, so {searched} designs were tried."
        ),
    }
}

/// What the leading design is called: it is only the closest if no design meets the limits.
fn leader_name(findings: &SearchResult) -> &'static str {
    if findings.front.is_empty() { "closest" } else { "best" }
}

/// Each change of a design as a piece of work, with its assignment. Nothing where checks move, which are told whole.
pub fn tickets<'a>(found: &'a FoundDesign, origin: &Scenario) -> Option<Vec<(String, &'a Change)>> {
    let worded = |change: &'a Change| {
        let key = Key::parse(&change.key, &found.scenario).ok().filter(|key| !is_of_check(*key))?;
        // The ticket takes one key from where it was to where it ends, with the others in place.
        let before = key.with(&found.scenario, key.get(origin)).ok()?;
        Some((ticket(key, &change.value, &before), change))
    };
    found.set.iter().map(worded).collect::<Option<Vec<_>>>().filter(|tickets| !tickets.is_empty())
}

fn work_to_do(origin: &Scenario, found: &FoundDesign) -> Printout {
    let Some(tickets) = tickets(found, origin) else {
        return Printout::default().text(format!("Set: {}.", changes(&found.set, &found.scenario)));
    };
    let heading = if origin.is_design_unknown() { "change, if not done yet" } else { "change" };
    let mut table = TextTable::new([heading, "--set"]);
    for (ticket, change) in tickets {
        table.row([ticket, quote(&change.to_string())]);
    }
    Printout::default().table(table)
}

/// The answer's success as an interval, and how many assumptions its gain rests on. Nothing if it changes nothing.
pub fn forecast(origin: &Scenario, findings: &SearchResult) -> Option<String> {
    let weighed = findings.weighed.as_ref().filter(|weighed| !weighed.candidates[0].set.is_empty())?;
    let forecast = &weighed.trust.candidates[0];
    let [low, high] = forecast.interval(Figure::Success)?.map(words::percent);
    let assumed = plural(forecast.rests_on.len() as u64, "assumption");
    let grounds = match (forecast.rests_on.len(), assumptions::teaching_values(forecast, origin)) {
        (0, _) => "no assumption".into(),
        (_, 0) => assumed,
        (all, taught) if all == taught => plural(all as u64, "teaching value"),
        (_, taught) => format!("{assumed}, including {}", plural(taught as u64, "teaching value")),
    };
    let by = weighed.trust.by;
    let unit = if by.is_share() { "points".into() } else { format!("in {}", words::label(by)) };
    let gain = uncertainty::report::gain_range(forecast, by);
    let opening = if origin.is_design_unknown() { "If not done yet" } else { "Forecast" };
    Some(format!("{opening} (95%): {low} to {high} right, a gain of {gain} {unit}. That rests on {grounds}."))
}

/// What the answer rests on, where its interval comes from, and what to measure next.
fn doubts(origin: &Scenario, weighed: &CheckedAnswer) -> [String; 2] {
    const MOST_NAMED: usize = 5;
    let forecast = &weighed.trust.candidates[0];
    let mut sentences = Vec::new();
    sentences.extend(
        assumptions::assumptions(forecast, origin, MOST_NAMED)
            .map(|names| format!("The gain depends most on {names}.")),
    );
    if assumptions::teaching_values(forecast, origin) > 0 {
        sentences.push(assumptions::MARK_EXPLAINED.into());
    }
    sentences.push(uncertainty::report::method(&weighed.trust));
    sentences.extend(unavailable::untimed(origin));
    [
        sentences.join(" "),
        uncertainty::report::next(&weighed.trust, weighed.owner_of_next(origin), |place| choice_name(weighed, place)),
    ]
}

/// What to call each design that was weighed. The user's own comes first.
fn choice_name(weighed: &CheckedAnswer, place: usize) -> String {
    match place.checked_sub(1).map(|rank| &weighed.candidates[rank]) {
        Some(found) if place == 1 && !found.set.is_empty() => "this design".into(),
        Some(found) => changes(&found.set, &found.scenario),
        None => "no change".into(),
    }
}

/// What `optimize` prints. `command` opens the best design.
pub fn findings(
    scenario: &Scenario,
    findings: &SearchResult,
    by: Figure,
    per_month: Option<u64>,
    command: Option<String>,
) -> Printout {
    let limits_are_met = !findings.front.is_empty();
    let title = if limits_are_met {
        format!("the best design by {}", by.name())
    } else {
        "no design meets the limits; this comes closest".into()
    };
    let mut report = as_data(scenario, findings, per_month)
        .heading(format!("{}: {title}", scenario.task_title()))
        .texts(unavailable::unknown_design(scenario));
    if let Some(best) = &findings.best {
        let mut table = TextTable::new([String::new()].into_iter().chain(headline_headings()));
        table.row(["now".into()].into_iter().chain(headline_cells(&evaluate(scenario))));
        table.row([leader_name(findings).into()].into_iter().chain(headline_cells(&best.figures)));
        let monthly = figures::monthly_text(per_month, |figure| figure.of(&best.figures));
        report = report
            .texts(forecast(scenario, findings))
            .passages_of(work_to_do(scenario, best))
            .table(table)
            .texts(monthly)
            .texts(findings.weighed.iter().flat_map(|weighed| doubts(scenario, weighed)));
    }
    let is_split = |found: &FoundDesign| found.scenario.strategy.partition != scenario.strategy.partition;
    let unsplit = unavailable::unsplit(scenario).filter(|_| !findings.front.iter().chain(&findings.best).any(is_split));
    let extent = [Some(coverage(findings)), unavailable::left_out(scenario, &findings.borrowed), unsplit];
    report = report.text(extent.into_iter().flatten().collect::<Vec<_>>().join(" "));
    if let Some(command) = command {
        report = report.code("sh", command);
    }
    if limits_are_met { with_front(report, &findings.front) } else { report }
}

/// The part of the report that JSON and CSV show.
fn as_data(origin: &Scenario, findings: &SearchResult, per_month: Option<u64>) -> Printout {
    let row = |found: &FoundDesign| {
        let monthly = figures::monthly_json(per_month, |figure| figure.of(&found.figures));
        object([json!({"set": set_json(&found.set)}), figures::json(&found.figures), monthly])
    };
    let leader = findings.best.as_ref().map(row);
    let front: Vec<Json> = findings.front.iter().map(row).collect();

    let with_kind = |kind: &str, row: &Json| object([json!({"kind": kind}), row.clone()]);
    let leader_row = leader.iter().map(|row| with_kind(leader_name(findings), row));
    let rows = leader_row.chain(front.iter().map(|row| with_kind("front", row))).collect();
    let weighed = findings.weighed.as_deref();
    let forecast = weighed.map(|weighed| &weighed.trust.candidates[0]);
    let leader = leader.map(|leader| object([leader, assumptions::json(forecast, origin)]));
    let next = |weighed: &CheckedAnswer| {
        uncertainty::report::next_json(weighed.trust.next.as_ref(), weighed.owner_of_next(origin), |place| {
            choice_name(weighed, place)
        })
    };
    let data = json!({
        "searched": findings.searched,
        "solved": findings.solved,
        "exact": findings.exact && findings.finished,
        "best": leader.as_ref().filter(|_| !front.is_empty()),
        "closest": leader.as_ref().filter(|_| front.is_empty()),
        "front": front,
        "measure_next": weighed.map(next),
        "design_known": !origin.is_design_unknown(),
    });
    Printout::new(data).csv_rows(rows)
}

/// Adds a table of the front. Of a long one, it has both ends and an even sample between them.
fn with_front(report: Printout, front: &[FoundDesign]) -> Printout {
    let count = front.len();
    let shown = count.min(MOST_FRONT_ROWS);
    let mut table = TextTable::new([">success", ">total_cost", ">score", "set"]);
    for row in 0..shown {
        let found = &front[row * (count - 1) / (shown - 1).max(1)];
        let cells =
            [Figure::Success, Figure::TotalCost, Figure::Score].map(|figure| words::figure_of(figure, &found.figures));
        table.row(cells.into_iter().chain([changes(&found.set, &found.scenario)]));
    }
    let sample = if shown < count { format!(" ({shown} of {count}; --format csv lists all)") } else { String::new() };
    report.heading(format!("The front of success against total cost{sample}")).table(table)
}
