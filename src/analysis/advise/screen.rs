//! Advice for a person to read: three parts on one screen.

use super::capability::Capability;
use super::from_runs::{self, RunFinding};
use super::proposal::{Part, Proposal, error_factor};
use super::report::{assignments, instructions, needs};
use super::{Advice, Weakness, unavailable};
use crate::analysis::experiments::wording;
use crate::analysis::wording::words;
use crate::base::document::{OutputFormat, Printout, TextTable};
use crate::base::text::{join_list, plural, quote, shorten, width};
use crate::engine::Figure;
use crate::scenario::{Change, Scenario, fields};

const LINES: usize = 40;
const COLUMNS: usize = 100;
/// The most rows of each part, tried in turn until the advice fits.
const ROWS: [[usize; 3]; 6] = [[4, 4, 3], [4, 4, 2], [3, 4, 2], [3, 3, 2], [2, 2, 2], [1, 1, 1]];
const MOST_STEPS: usize = 3;
const LONGEST_NAME: usize = 40;
/// A longer name of a file would not leave room for the rest of its command.
const LONGEST_FILE: usize = 45;

pub struct Screen<'a> {
    pub scenario: &'a Scenario,
    pub advice: &'a Advice,
    pub by: Figure,
    /// The file of results or traces among the layers.
    pub runs_file: Option<&'a str>,
}

impl Screen<'_> {
    pub fn passages(&self) -> Printout {
        let fits = |rows: &[usize; 3]| {
            let text = self.with_rows(*rows).marking_placeholders(self.scenario).render(OutputFormat::Table);
            text.lines().count() <= LINES
        };
        self.with_rows(ROWS.into_iter().find(fits).unwrap_or(ROWS[ROWS.len() - 1]))
    }

    fn with_rows(&self, [of_runs, of_model, of_experiments]: [usize; 3]) -> Printout {
        Printout::default()
            .heading(format!("{}: what to change", shorten(&words::title(self.scenario), 80)))
            .passages_of(self.runs_part(of_runs))
            .passages_of(self.model_part(of_model))
            .passages_of(self.experiment_part(of_experiments))
            .text(self.footnote())
    }

    fn runs_part(&self, most: usize) -> Printout {
        let title = Part::Runs.title();
        let shown: Vec<&RunFinding> = from_runs::shown(&self.advice.findings).take(most).collect();
        let Some(observed) = self.scenario.observed_as_is().filter(|_| !shown.is_empty()) else {
            let reason = from_runs::why_none(self.scenario, self.scenario.observed_as_is().is_some());
            return Printout::default().text(format!("{title}: {}{}", reason[..1].to_lowercase(), &reason[1..]));
        };
        let runs_file = self.runs_file.filter(|name| width(&quote(name)) <= LONGEST_FILE);
        let item = |finding: &RunFinding| match finding {
            RunFinding::Limit { limit, .. } => format!(
                "{} It was chosen on these runs, so try it on new ones: {}",
                finding.sentence(),
                from_runs::replay_command(limit, runs_file)
            ),
            _ => finding.sentence(),
        };
        let figures = summary(|figure| observed.figure(&figure.name()));
        Printout::default()
            .heading(format!("{title}: {}, {figures}", plural(observed.runs, "run")))
            .list(shown.into_iter().map(item).collect())
    }

    fn model_part(&self, most: usize) -> Printout {
        let figures = summary(|figure| self.is_known(figure).then(|| figure.of(&self.advice.now)));
        let heading = Printout::default().heading(format!("{}: now {figures}", Part::Model.title()));
        let set = |proposal: &Proposal| {
            let flags: Vec<String> = self.changes(proposal).map(|change| format!("--set {change}")).collect();
            let needs = needs(&proposal.settings, self.scenario).map(|needs| format!("needs {needs}"));
            needs.into_iter().chain([flags.join(" ")]).collect()
        };
        match self.table(Part::Model, most, "move, and what it needs", set) {
            Some(table) => heading.table(table),
            None => heading.text("No further check, retry or vote would gain."),
        }
        .texts(self.weakest_steps())
    }

    fn experiment_part(&self, most: usize) -> Printout {
        let title = Part::Experiment.title();
        let condition = if self.scenario.is_design_unknown() { ", if not done yet" } else { "" };
        match self.table(Part::Experiment, most, "move, and its test: runs A without it, B with it", |own| {
            self.experiment(own)
        }) {
            Some(table) => {
                Printout::default().heading(format!("{title}{condition}: these gains are assumed")).table(table)
            }
            None => Printout::default().text(format!("{title}: no lever would gain.")),
        }
    }

    /// What published experiments found of each lever that a proposal moves.
    fn findings(&self, proposal: &Proposal) -> Vec<String> {
        let contradiction = proposal.contradiction(self.scenario, &self.advice.now);
        let found = contradiction.map(|(tested, own)| format!("but {}", wording::found_instead(tested, own)));
        proposal.citations(self.scenario).iter().map(wording::brief).chain(found).collect()
    }

    /// The lines under a lever: what it needs, and how to settle it.
    fn experiment(&self, proposal: &Proposal) -> Vec<String> {
        let (key, value) = &proposal.settings[0];
        let change = join_list(self.changes(proposal), "and");
        // These factors act only once A's history or agents are described, which a short command does not do.
        let needs_design = key.is(&fields::STRATEGY_UPDATE) || key.is(&fields::STRATEGY_ROUNDS);
        let command = match error_factor(*key, value, self.scenario).filter(|_| !needs_design) {
            Some(_) => format!("agentboard ab A B --lever {change}"),
            None => format!("agentboard ab A B  # B has {change}"),
        };
        let needs = needs(&proposal.settings, self.scenario).map(|needs| format!("needs {needs}"));
        needs.into_iter().chain([command]).collect()
    }

    /// Each setting as a shell needs it. A step with a long name goes by its number.
    fn changes(&self, proposal: &Proposal) -> impl Iterator<Item = String> {
        let written = |scenario| assignments(&proposal.settings, scenario);
        let unnamed = Scenario::default();
        let is_short = |changes: &Vec<Change>| changes.iter().all(|change| width(&change.key) <= LONGEST_NAME);
        let changes = Some(written(self.scenario)).filter(is_short).unwrap_or_else(|| written(&unnamed));
        changes.into_iter().map(|change| quote(&change.to_string()))
    }

    /// Whether a figure is more than a default.
    fn is_known(&self, figure: Figure) -> bool {
        figure != Figure::Seconds || unavailable::untimed(self.scenario).is_none()
    }

    /// A part's first proposals, each with its `notes` under it. Nothing if the part has none.
    fn table(
        &self,
        part: Part,
        most: usize,
        heading: &str,
        notes: impl Fn(&Proposal) -> Vec<String>,
    ) -> Option<TextTable> {
        const HEADINGS: [&str; 3] = ["right, points", "silent", "cost"];
        let proposals: Vec<&Proposal> = self.advice.proposals_in(part).take(most).collect();
        let cells: Vec<_> = proposals.iter().map(|proposal| self.figure_cells(proposal)).collect();
        let column_width = |column: usize| {
            cells.iter().flatten().map(|row| width(&row[column])).fold(HEADINGS[column].len(), usize::max)
        };
        let room = COLUMNS.saturating_sub((0..3).map(|column| column_width(column) + 2).sum::<usize>() + 2);

        let mut table = TextTable::new(HEADINGS.map(|own| format!(">{own}")).into_iter().chain([heading.into()]));
        for (proposal, figures) in proposals.iter().zip(&cells) {
            let mut lines = wrapped(&instructions(&proposal.settings, self.scenario), room, "");
            let under = self.findings(proposal).into_iter().chain(notes(proposal));
            lines.extend(under.flat_map(|note| wrapped(&note, room, "  ")));
            for (place, line) in lines.into_iter().enumerate() {
                table.row(figures.get(place).cloned().unwrap_or_default().into_iter().chain([line]));
            }
        }
        (!proposals.is_empty()).then_some(table)
    }

    /// Two rows of changes. Under that of success stands its interval, and under that of cost the time.
    fn figure_cells(&self, proposal: &Proposal) -> [[String; 3]; 2] {
        let change = |figure: Figure| words::signed(figure, figure.of(&proposal.figures) - figure.of(&self.advice.now));
        let interval =
            proposal.forecast.as_ref().map(|forecast| words::signed_range(Figure::Success, forecast.success_gain));
        let time = Some(change(Figure::Seconds)).filter(|time| time != "0" && self.is_known(Figure::Seconds));
        [
            [Figure::Success, Figure::Silent, Figure::Dollars].map(change),
            [interval.unwrap_or_default(), String::new(), time.unwrap_or_default()],
        ]
    }

    fn weakest_steps(&self) -> Option<String> {
        let named = |step: &Weakness| {
            let points = match step.intervals {
                Some(intervals) => words::signed_range(Figure::Success, intervals.success_gain),
                None => words::signed(Figure::Success, step.figures.success - self.advice.now.success),
            };
            format!("{} ({points})", shorten(&step.name, LONGEST_NAME))
        };
        let first = self.advice.steps.first().filter(|_| self.scenario.task.steps.entries() > 1)?;
        let steps = self.advice.steps.iter().take(MOST_STEPS).map(named).collect::<Vec<_>>().join(", ");
        let caveat =
            if first.intervals.is_some() { " Only whole runs were scored, so the order is unsure." } else { "" };
        let more = match self.advice.steps.iter().skip(MOST_STEPS).map(|step| step.rows).sum::<usize>() {
            0 => String::new(),
            count => format!(" and {count} more"),
        };
        Some(format!("Points from halving one step's errors: {steps}{more}.{caveat}"))
    }

    fn footnote(&self) -> String {
        let mut sentences = Vec::new();
        if self.advice.value_decides_order {
            sentences.push(value_of_success(self.scenario, self.by));
        }
        if self.scenario.is_design_unknown() && self.scenario.traced_strategy().is_none() {
            sentences.push("Name your design with `fit --measured-with`.".into());
        }
        let needs_judge = |proposal: &Proposal| {
            proposal.settings.iter().any(|(key, value)| {
                Capability::needed_for(*key, value, self.scenario) == Some(Capability::Gate)
                    && Capability::recall_of(*key).is_some_and(|recall| self.scenario.source(recall).is_teaching())
            })
        };
        if self.advice.proposals.iter().any(needs_judge) {
            sentences.push("The judge's rate is a guess: the layers llm-judge and test-suite give public ones.".into());
        }
        if self.advice.proposals.iter().any(|proposal| !proposal.citations(self.scenario).is_empty()) {
            sentences.push("`agentboard evidence` has the studies.".into());
        }
        sentences.push("--format csv has every move.".into());
        sentences.join(" ")
    }
}

/// "74.0% right, at $0.029 and 13 s a run", with the figures that are known.
fn summary(of: impl Fn(Figure) -> Option<f64>) -> String {
    let known = |figure: Figure| of(figure).map(|value| words::figure(figure, value));
    let right = known(Figure::Success).map_or("unscored".into(), |share| format!("{share} right"));
    match join_list([Figure::Dollars, Figure::Seconds].into_iter().filter_map(known), "and") {
        paid if paid.is_empty() => right,
        paid => format!("{right}, at {paid} a run"),
    }
}

fn value_of_success(scenario: &Scenario, by: Figure) -> String {
    let objective = scenario.objective;
    let worth = |successes: f64| match objective.lambda {
        0.0 => format!("{} of a success", words::amount(successes)),
        lambda => words::dollars(successes / lambda),
    };
    let success = (objective.lambda > 0.0).then(|| format!("a success as worth {}", worth(1.0)));
    let counts_silent = by == Figure::Score && objective.silent_penalty > 0.0;
    let silent = counts_silent.then(|| format!("a silent error as costing {}", worth(objective.silent_penalty)));
    format!("The order takes {}; [objective] sets that.", join_list(success.into_iter().chain(silent), "and"))
}

/// A text in lines of at most `room` columns. A flag stays with its value.
fn wrapped(text: &str, room: usize, indent: &str) -> Vec<String> {
    const NO_BREAK: &str = "--set\u{a0}";
    let options = textwrap::Options::new(room)
        .word_splitter(textwrap::WordSplitter::NoHyphenation)
        .initial_indent(indent)
        .subsequent_indent("  ");
    textwrap::wrap(&text.replace("--set ", NO_BREAK), options)
        .iter()
        .map(|line| line.replace(NO_BREAK, "--set "))
        .collect()
}
