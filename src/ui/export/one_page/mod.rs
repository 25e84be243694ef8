//! One printed page for someone who has never seen the tool. Every part has a bounded size, so that it stays one page.

mod moves;
mod picture;

use super::handout::escape;
use crate::analysis::advise::advise;
use crate::analysis::advise::scope::is_from_results;
use crate::analysis::evaluate::percentiles::{PercentileLimit, simulate_percentiles};
use crate::analysis::evaluate::requirement::Relation;
use crate::analysis::wording::words;
use crate::base::text::{grouped, join_list, plural, shorten};
use crate::base::work::Work;
use crate::engine::{CompiledScenario, Figure, Figures};
use crate::scenario::{Fallback, Partition, Scenario};

const STYLE: &str = include_str!("style.css");
const LONGEST_TITLE: usize = 60;
const LONGEST_DESCRIPTION: usize = 100;
const PERCENTS: [f64; 3] = [50.0, 95.0, 99.0];

/// How a figure is known.
#[derive(Clone, Copy, PartialEq)]
enum Basis {
    Measured,
    Estimated,
    Guessed,
}

impl Basis {
    fn tag(self) -> &'static str {
        match self {
            Self::Measured => "<span class=\"tag measured\">measured</span>",
            Self::Estimated => "<span class=\"tag\">estimated</span>",
            Self::Guessed => "<span class=\"tag\">a guess</span>",
        }
    }
}

struct Page<'a> {
    scenario: &'a Scenario,
    per_month: Option<u64>,
    /// The model's figures, by the names that `[observed]` uses.
    modelled: Vec<(String, f64)>,
}

pub async fn html(compiled: &CompiledScenario, by: Figure, per_month: Option<u64>, work: &Work) -> String {
    let scenario = &compiled.scenario;
    let mut advice = advise(scenario, by, work).await;
    advice.weigh_leading(scenario, by, work).await;
    let page = Page { scenario, per_month, modelled: modelled(compiled, &advice.now).await };
    let title = escape(&shorten(scenario.task_title(), LONGEST_TITLE));
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{title}</title>\n<style>\n{STYLE}</style>\n</head>\n<body>\n<h1>{title}</h1>\n<p>{}</p>\n\
         <h2>How it works</h2>\n{}<p><small>{}</small></p>\n\
         <h2>What it does and costs</h2>\n{}{}\
         <h2>The slowest and dearest runs</h2>\n{}\
         <h2>What to change first</h2>\n{}\
         <footer>{} Counted in the recorded runs. {} Worked out with a model of this agent, in part from assumed values. \
         {} The size of the effect is assumed. Made with agentboard, whose command <code>evidence</code> cites the \
         studies. Their matching to these changes is model-labelled.</footer>\n</body>\n</html>\n",
        escape(&introduction(scenario)),
        picture::svg(scenario),
        caption(scenario),
        page.tiles(),
        page.outcomes(),
        page.extremes(),
        page.moves(&advice),
        Basis::Measured.tag(),
        Basis::Estimated.tag(),
        Basis::Guessed.tag(),
    )
}

async fn modelled(compiled: &CompiledScenario, now: &Figures) -> Vec<(String, f64)> {
    let paid = [Figure::Dollars, Figure::Seconds];
    let percentiles =
        |figure| PERCENTS.map(|percent| PercentileLimit { percent, figure, relation: Relation::AtMost, bound: 0.0 });
    let simulated = simulate_percentiles(compiled, &paid.map(percentiles).concat()).await;
    let means = Figure::OUTCOMES.into_iter().chain(paid).map(|figure| (figure.name(), figure.of(now)));
    means.chain(simulated.iter().map(|own| (own.limit.name(), own.value))).collect()
}

fn introduction(scenario: &Scenario) -> String {
    match (scenario.observed_as_is(), &scenario.observed) {
        (Some(observed), _) => {
            format!("An AI agent, as seen in {}. A run handles one request.", plural(observed.runs, "recorded run"))
        }
        (None, Some(_)) => {
            "A changed design for an AI agent. It has not been run, so every figure is an estimate.".into()
        }
        (None, None) if is_from_results(scenario) => {
            "An AI agent, as modelled from its runs. Every figure is an estimate.".into()
        }
        (None, None) => format!(
            "{} This page rests on no recorded runs, so every figure is an estimate.",
            shorten(&scenario.description, LONGEST_DESCRIPTION)
        ),
    }
}

/// What the picture leaves out.
fn caption(scenario: &Scenario) -> String {
    let guard = &scenario.safeguards;
    let habits = [
        (scenario.strategy.partition == Partition::Agents, "shares the work among separate agents"),
        (guard.voters > 1, "compares the answers of several copies"),
        (guard.gate.on || guard.min_confidence.get() > 0.0, "checks its work along the way"),
        (guard.retries > 0, "retries what fails"),
        (guard.escalate.is_some(), "passes what fails to another model"),
        (guard.can_reject() && guard.fallback == Fallback::Human, "hands what fails to a person"),
    ];
    let habits = join_list(habits.into_iter().filter_map(|(has, habit)| has.then_some(habit)), "and");
    let branches = (scenario.task.branches.len() > 1).then(|| "Each request takes one path, as often as shown.".into());
    let habits = (!habits.is_empty()).then(|| format!("It {habits}."));
    branches.into_iter().chain(habits).collect::<Vec<String>>().join(" ")
}

impl Page<'_> {
    /// A figure as measured, or else as modelled. Nothing where the model would give only a default or a placeholder.
    fn figure(&self, name: &str) -> Option<(f64, Basis)> {
        if let Some(value) = self.scenario.observed_as_is().and_then(|observed| observed.figure(name)) {
            return Some((value, Basis::Measured));
        }
        let was_recorded = |name: &str| self.scenario.observed.as_ref().is_none_or(|runs| runs.figure(name).is_some());
        let is_founded = match name.rsplit('_').next() {
            Some("seconds") => was_recorded("seconds"),
            Some("dollars") => was_recorded("dollars") || was_recorded("tokens"),
            _ => !self.scenario.has_placeholders(),
        };
        self.modelled.iter().find(|(own, _)| is_founded && own == name).map(|(_, value)| (*value, Basis::Estimated))
    }

    fn tiles(&self) -> String {
        let tile = |figure: Figure, times: u64, about: &str| match self.figure(&figure.name()) {
            Some((value, basis)) => {
                let value = escape(&words::figure(figure, value * times as f64));
                format!("<div><b>{value}</b>{about}<br>{}</div>", basis.tag())
            }
            None => format!("<div><b>?</b>{about}<br><small>not recorded</small></div>"),
        };
        let month =
            self.per_month.map(|runs| tile(Figure::Dollars, runs, &format!("a month of {} runs", grouped(runs))));
        format!(
            "<div class=\"tiles\">{}{}{}{}</div>\n",
            tile(Figure::Success, 1, "of requests end right"),
            tile(Figure::Seconds, 1, "a request, on average"),
            tile(Figure::Dollars, 1, "a request, on average"),
            month.unwrap_or_default()
        )
    }

    fn outcomes(&self) -> String {
        if self.scenario.has_placeholders() {
            return "<p>Nobody has marked the answers right or wrong, so any rate of success would be a placeholder.</p>\n".into();
        }
        let outcomes = [
            ("success", "right", "right"),
            ("silent", "wrong", "wrong, and nobody notices"),
            ("stopped", "stopped", "stop with no answer"),
        ];
        // The three shares must add up, so they are all measured or all modelled.
        let observed = self.scenario.observed_as_is();
        let measured = |name: &str| observed.and_then(|observed| observed.figure(name));
        let share_of = |name: &str| self.modelled.iter().find(|(own, _)| own == name).map_or(0.0, |own| own.1);
        let (shares, basis) = match outcomes.map(|(name, ..)| measured(name)) {
            [Some(right), Some(wrong), Some(stopped)] => ([right, wrong, stopped], Basis::Measured),
            [Some(_), ..] => return String::new(),
            _ => (outcomes.map(|(name, ..)| share_of(name)), Basis::Estimated),
        };
        let mut bar = String::new();
        let mut legend = String::new();
        for ((_, class, meaning), share) in outcomes.into_iter().zip(shares).filter(|(_, share)| *share > 0.0) {
            bar += &format!("<span class=\"{class}\" style=\"width:{:.1}%\"></span>", 100.0 * share);
            legend +=
                &format!("<span class=\"key {class}\"></span>{} {meaning} &emsp;", escape(&words::percent(share)));
        }
        format!("<div class=\"bar\">{bar}</div>\n<p>{legend}{}</p>\n", basis.tag())
    }

    fn extremes(&self) -> String {
        let is_constant = |figure: &str| {
            let [typical, rare] = ["p50", "p99"].map(|prefix| self.figure(&format!("{prefix}_{figure}")));
            matches!(typical, Some((_, Basis::Estimated))) && typical == rare
        };
        if is_constant("seconds") && is_constant("dollars") {
            return "<p>In the model, all runs take the same time and cost the same. Real runs will vary.</p>\n".into();
        }
        let has_worst = self.figure("worst_seconds").or(self.figure("worst_dollars")).is_some();
        let columns = [
            ("p50", "A typical run"),
            ("p95", "1 in 20 is above"),
            ("p99", "1 in 100 is above"),
            ("worst", "The worst seen"),
        ];
        let columns = &columns[..3 + usize::from(has_worst)];
        let headings: String = columns.iter().map(|(_, heading)| format!("<th>{heading}</th>")).collect();
        let row = |figure: Figure, name: &str| {
            let found: Vec<_> =
                columns.iter().map(|(prefix, _)| self.figure(&format!("{prefix}_{}", figure.name()))).collect();
            let cell = |own: &Option<(f64, Basis)>| {
                own.map_or("–".into(), |(value, _)| escape(&words::figure(figure, value)))
            };
            let cells: String = found.iter().map(|own| format!("<td>{}</td>", cell(own))).collect();
            let weakest = found.iter().flatten().map(|(_, basis)| *basis).max_by_key(|basis| *basis != Basis::Measured);
            format!(
                "<tr><td><b>{name}</b></td>{cells}<td>{}</td></tr>\n",
                weakest.map_or("<small>not recorded</small>", Basis::tag)
            )
        };
        let failed = self.figure("failed_dollars_share").map_or(String::new(), |(share, basis)| {
            let share = escape(&words::percent(share));
            format!(
                "<tr><td colspan=\"{}\">{share} of the money went on runs that failed.</td><td>{}</td></tr>\n",
                columns.len() + 1,
                basis.tag()
            )
        });
        format!(
            "<table>\n<tr><th></th>{headings}<th></th></tr>\n{}{}{failed}</table>\n",
            row(Figure::Seconds, "Time"),
            row(Figure::Dollars, "Cost")
        )
    }
}
