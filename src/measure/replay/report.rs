//! A replay: the runs, and what the given limits would have done, or else what limits could do.

use serde::Serialize;
use serde_json::{Value as Json, json};

use super::curve::{CurvePoint, curve};
use super::cut::{LimitKind, Limits};
use super::money::{MoneyShare, dollars_by_model, dollars_by_step, share_spent_on_failures};
use super::requirement::Judged;
use super::summary::{Summary, success_bounds, summary};
use super::wording::{NOT_TOLD, change, effect, in_detail};
use crate::analysis::wording::words;
use crate::base::document::{Printout, TextTable, object};
use crate::base::number::round_significant;
use crate::base::text::{clean, grouped, join_list, plural, shorten};
use crate::engine::Figure;
use crate::measure::runs::RecordedRuns;

const MOST_SHARES: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum RunSource {
    Observed,
    Simulated,
}

pub struct Replay {
    runs: RecordedRuns,
    source: RunSource,
    limits: Limits,
    before: Summary,
    after: Summary,
    /// For each of `LimitKind::ALL`.
    curves: [Vec<CurvePoint>; 3],
    pub requirements: Vec<Judged>,
    pub per_month: Option<u64>,
}

impl Replay {
    pub fn new(runs: RecordedRuns, source: RunSource, limits: Limits) -> Self {
        let before = summary(&runs.table, Limits::NONE);
        let after = if limits == Limits::NONE { before } else { summary(&runs.table, limits) };
        let curves = LimitKind::ALL.map(|kind| curve(&runs.table, kind));
        Self { runs, source, limits, before, after, curves, requirements: Vec::new(), per_month: None }
    }

    /// With no passages for people to read.
    pub fn data(&self) -> Printout {
        Printout::new(self.json()).csv_rows(self.csv_rows())
    }

    pub fn passages(&self) -> Printout {
        let count = self.runs.table.runs().len() as u64;
        let noun = if self.source == RunSource::Simulated { "simulated run" } else { "recorded run" };
        let printout = Printout::default().heading(format!("{}: {}", self.runs.name, plural(count, noun)));
        let printout = if self.limits == Limits::NONE { self.survey(printout) } else { self.comparison(printout) };
        let met = self.requirements.iter().filter(|judged| judged.is_met());
        printout.texts(met.map(|judged| format!("Met: {}.", verdict(judged)))).list(self.notes())
    }

    /// A line for each requirement that is not met.
    pub fn complaints(&self) -> impl Iterator<Item = String> {
        self.requirements.iter().filter(|judged| !judged.is_met()).map(|judged| format!("not met: {}", verdict(judged)))
    }

    /// How the files were read, and which runs lack an amount that others have.
    pub fn notes(&self) -> Vec<String> {
        let table = &self.runs.table;
        let gap = |kind: LimitKind| {
            let (stating, all) = (table.total(kind.measure()).count, table.runs().len() as u64);
            let (lacking, word) = (grouped(all - stating), kind.measure().word());
            (stating > 0 && stating < all).then(|| {
                format!("The {word} of {lacking} of the runs are unknown, so no figure or limit of {word} counts them.")
            })
        };
        self.runs.notes.iter().cloned().chain(LimitKind::ALL.into_iter().filter_map(gap)).collect()
    }

    fn monthly_dollars(&self, runs: &Summary) -> Option<f64> {
        Some(runs.dollars? * self.per_month? as f64)
    }

    fn json(&self) -> Json {
        let [turns, seconds, dollars] = &self.curves;
        let always = json!({
            "runs": self.runs.table.runs().len(),
            "source": self.source,
            "before": self.before,
            "after": self.after,
            "limits": {"turns": turns, "seconds": seconds, "dollars": dollars},
        });
        let monthly = self.per_month.map(|runs| {
            let [before, after] = [&self.before, &self.after].map(|runs| self.monthly_dollars(runs));
            json!({"per_month": {"runs": runs, "dollars_before": before, "dollars": after}})
        });
        let verdict = |judged: &Judged| json!({"requirement": requirement(judged), "met": judged.is_met(), "value": judged.value});
        let verdicts: Vec<_> = self.requirements.iter().map(verdict).collect();
        let requirements = (!verdicts.is_empty()).then(|| json!({"requirements": verdicts}));
        object([Some(always), monthly, requirements].into_iter().flatten())
    }

    /// The runs with no limit, and then under the given limits, or else under each of the curves'.
    fn csv_rows(&self) -> Json {
        let mut rows = vec![(Limits::NONE, self.before)];
        if self.limits == Limits::NONE {
            for (kind, points) in LimitKind::ALL.into_iter().zip(&self.curves) {
                rows.extend(points.iter().map(|point| (Limits::only(kind, point.limit), point.runs)));
            }
        } else {
            rows.push((self.limits, self.after));
        }
        let row = |(limits, runs): (Limits, Summary)| {
            let mut row = json!({"source": self.source, "max_turns": null, "max_seconds": null, "max_dollars": null});
            for (kind, limit) in limits.iter() {
                row[format!("max_{}", kind.measure().word())] = json!(limit);
            }
            let monthly = self.per_month.map(|_| json!({"dollars_per_month": self.monthly_dollars(&runs)}));
            object([row, json!(runs), monthly.unwrap_or_default()])
        };
        rows.into_iter().map(row).collect()
    }

    fn assumptions(&self) -> String {
        let mut sentences = vec![NOT_TOLD];
        if self.runs.table.steps().is_empty() {
            sentences.push("A cut run is taken to have spent its dollars, seconds and turns in proportion.");
        } else {
            sentences.push("Every model call of a run counts as a turn.");
        }
        if self.source == RunSource::Simulated {
            sentences.insert(0, "These runs are simulated, so they are only as true as the scenario.");
        }
        sentences.join(" ")
    }

    /// The runs with and without the given limits.
    fn comparison(&self, printout: Printout) -> Printout {
        let (before, after) = (&self.before, &self.after);
        let mut table = TextTable::new(["", ">no limit", ">limited", ">change"]);
        let figures = [
            ("success", Figure::Success, before.success, after.success),
            ("mean cost", Figure::Dollars, before.dollars, after.dollars),
            ("95th-percentile cost", Figure::Dollars, before.p95_dollars, after.p95_dollars),
            ("worst cost", Figure::Dollars, before.worst_dollars, after.worst_dollars),
            ("cost of a month", Figure::Dollars, self.monthly_dollars(before), self.monthly_dollars(after)),
            ("mean time", Figure::Seconds, before.seconds, after.seconds),
            ("95th-percentile time", Figure::Seconds, before.p95_seconds, after.p95_seconds),
            ("worst time", Figure::Seconds, before.worst_seconds, after.worst_seconds),
        ];
        for (name, unit, before, after) in figures {
            let Some((before, after)) = before.zip(after) else { continue };
            table.row([name.into(), in_detail(unit, before), in_detail(unit, after), change(unit, before, after)]);
        }
        let limits = join_list(self.limits.iter().map(|(kind, limit)| kind.limit_in_words(limit)), "and");
        printout.text(format!("Setting {limits} {}.", effect(before, after))).table(table).text(self.assumptions())
    }

    /// The runs, where their money went, and a curve for each kind of limit that cuts any.
    fn survey(&self, mut printout: Printout) -> Printout {
        let Summary { dollars, p95_dollars, worst_dollars, seconds, p95_seconds, worst_seconds, .. } = self.before;
        printout = printout.texts(self.headline());
        if dollars.or(seconds).is_some() {
            let mut table = TextTable::new(["a run's", ">mean", ">95th percentile", ">worst"]);
            for (unit, amounts) in [
                (Figure::Dollars, [dollars, p95_dollars, worst_dollars]),
                (Figure::Seconds, [seconds, p95_seconds, worst_seconds]),
            ] {
                if amounts[0].is_some() {
                    let cells = amounts.into_iter().flatten().map(|amount| in_detail(unit, amount));
                    table.row(std::iter::once(words::label(unit)).chain(cells));
                }
            }
            printout = printout.table(table);
        }
        let by_step = shares("By step", &dollars_by_step(&self.runs.table));
        let by_model = shares("By model", &dollars_by_model(&self.runs.table));
        printout = printout.list(by_step.into_iter().chain(by_model).collect());

        let mut has_curve = false;
        for (kind, points) in LimitKind::ALL.into_iter().zip(&self.curves) {
            let shown: Vec<_> = points.iter().filter(|point| point.runs.cut > 0.0 || point.is_tightest).collect();
            if shown.iter().any(|point| point.runs.cut > 0.0) {
                printout = printout.table(self.curve_table(kind, &shown));
                has_curve = true;
            }
        }
        let chosen = "The marked limits are the tightest that lose at most one point. They were chosen on these runs, \
            so expect to lose more on others.";
        match self.curves.iter().flatten().any(|point| point.is_tightest) {
            _ if self.curves.iter().all(Vec::is_empty) => {
                printout.text("No limit can be tried, since no run states what it spent. Add a column `dollars`, `seconds` or `turns`.")
            }
            _ if !has_curve => printout.text("The runs are alike, so a limit would cut all of them or none."),
            true => printout.text(format!("{chosen} {}", self.assumptions())),
            false => printout.text(self.assumptions()),
        }
    }

    fn headline(&self) -> Option<String> {
        let table = &self.runs.table;
        let success = self.before.success.zip(success_bounds(table)).map(|(success, bounds)| {
            let [success, low, high] = [success, bounds[0], bounds[1]].map(words::percent);
            match self.source {
                RunSource::Observed => format!("Success is {success} (95% interval: {low} to {high})."),
                // More runs would narrow that interval, but make the scenario no truer.
                RunSource::Simulated => format!("Success is {success}."),
            }
        });
        let failures = share_spent_on_failures(table)
            .map(|share| format!("{} of the money went on runs that failed.", words::percent(share)));
        let month = self.per_month.zip(self.monthly_dollars(&self.before));
        let month =
            month.map(|(runs, dollars)| format!("{} a month cost {}.", plural(runs, "run"), words::dollars(dollars)));
        let sentences: Vec<String> = [success, failures, month].into_iter().flatten().collect();
        (!sentences.is_empty()).then(|| sentences.join(" "))
    }

    fn curve_table(&self, kind: LimitKind, points: &[&CurvePoint]) -> TextTable {
        let cells = |runs: &Summary| {
            [
                (">cut", Some(words::percent(runs.cut))),
                (">success", runs.success.map(words::percent)),
                (">mean cost", runs.dollars.map(|dollars| in_detail(Figure::Dollars, dollars))),
                (">a month", self.monthly_dollars(runs).map(words::dollars)),
                (">mean time", runs.seconds.map(|seconds| in_detail(Figure::Seconds, seconds))),
            ]
        };
        let flag = format!(">{}", kind.flag());
        let known = cells(&self.before).into_iter().filter_map(|(heading, cell)| cell.and(Some(heading)));
        let mut table = TextTable::new([flag.as_str()].into_iter().chain(known).chain([""]));
        for point in points {
            let figures = cells(&point.runs).into_iter().filter_map(|(_, cell)| cell);
            let mark = if point.is_tightest { "<- tightest" } else { "" };
            table.row([kind.amount_in_words(point.limit)].into_iter().chain(figures).chain([mark.into()]));
        }
        table
    }
}

/// "By step: plan 61.0%, answer 39.0%." Nothing where there are no shares.
fn shares(title: &str, shares: &[MoneyShare]) -> Option<String> {
    let in_words = |share: &MoneyShare| format!("{} {}", shorten(&clean(&share.name), 40), words::percent(share.share));
    let mut parts: Vec<String> = shares.iter().take(MOST_SHARES).map(in_words).collect();
    if let Some(rest) = shares.get(MOST_SHARES..).filter(|rest| !rest.is_empty()) {
        let share = words::percent(rest.iter().map(|share| share.share).sum());
        parts.push(format!("{} {share}", plural(rest.len() as u64, "other")));
    }
    (!parts.is_empty()).then(|| format!("{title}, the money went on {}.", join_list(parts, "and")))
}

/// A value with enough digits to be told from a bound that is near.
fn in_full(unit: Figure, value: f64) -> String {
    match unit {
        Figure::Success => format!("{}%", round_significant(100.0 * value, 6)),
        Figure::Dollars => format!("${}", round_significant(value, 6)),
        Figure::Seconds => format!("{} s", round_significant(value, 6)),
        _ => round_significant(value, 9).to_string(),
    }
}

fn requirement(Judged { requirement, .. }: &Judged) -> String {
    format!("{} {} {}", requirement.name, requirement.relation.sign(), in_full(requirement.unit(), requirement.bound))
}

fn verdict(judged: &Judged) -> String {
    format!("{}; it is {}", requirement(judged), in_full(judged.requirement.unit(), judged.value))
}
