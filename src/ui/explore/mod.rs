//! The Explore view: sweeps, who-wins maps, solving, advice, the best design, and where to put gates.

pub mod controls;
mod draw;
mod hints;
mod keys;
mod limits;
mod wording;

pub use draw::{about, chart, draw, draw_result};
pub use hints::hint_word;

use std::mem::discriminant;
use std::sync::Arc;

use super::action::{Action, ChartAxis, Cursor, ExploreAction, ExploreMode, View};
use super::context::UpdateContext;
use super::cursor::{cycle, stepped};
use super::dialog::{AskedFor, Dialog, Picker, PickerItem, TextBox};
use super::document::Document;
use super::jobs::{AxisSpec, Exploration, ExploreQuestion, GoalSpec, Job, JobResults, Question, Shown};
use super::message::Tone;
use crate::analysis::advise::capability::with_settings;
use crate::analysis::advise::halved;
use crate::analysis::evaluate::requirement::{Relation, Requirement};
use crate::analysis::search::SearchResult;
use crate::analysis::sweep::axis::{Axis, parse_values};
use crate::analysis::wording::figures;
use crate::base::Result;
use crate::engine::Figure;
use crate::scenario::{Key, PresetKind, Scenario, fields, preset};
use keys::can_vary;
use limits::{SearchLimits, typed_form};

#[derive(Clone, Debug)]
pub struct ExploreView {
    pub mode: ExploreMode,
    /// The keys that the user picked for a sweep and for a map.
    swept: Option<AxisSpec>,
    mapped: Option<[AxisSpec; 2]>,
    /// The figure that a sweep charts.
    pub figure: Figure,
    goal: GoalSpec,
    limits: SearchLimits,
    /// The selected point, answer or row, once the user has picked one.
    cursor: Option<usize>,
    /// The selected line of a sweep: 0 for the board's own design, and then each rival.
    pub line: usize,
    applied: Option<AppliedResult>,
    /// The search that the user stopped.
    stopped: Option<Job>,
}

/// A result that was put on the board. The exploration stays as it was, so that its other results can be tried.
#[derive(Clone, Debug)]
struct AppliedResult {
    explored: Arc<Scenario>,
    on_board: Arc<Scenario>,
}

impl Default for ExploreView {
    fn default() -> Self {
        Self {
            mode: ExploreMode::Sweep,
            swept: None,
            mapped: None,
            figure: Figure::Success,
            goal: GoalSpec::Target(Requirement { figure: Figure::Success, relation: Relation::Equal, bound: 0.9 }),
            limits: SearchLimits::default(),
            cursor: None,
            line: 0,
            applied: None,
            stopped: None,
        }
    }
}

/// The values of a key as they would be typed.
fn typed_range(spec: &AxisSpec, scenario: &Scenario) -> String {
    let axis = spec.axis(scenario, 2);
    let values: Vec<_> = axis.values.iter().map(ToString::to_string).collect();
    if axis.numbers().is_some() { format!("{}:{}", values[0], values[values.len() - 1]) } else { values.join(",") }
}

/// The same key with the values that were typed; with none, it gets its usual ones.
fn with_range(spec: &AxisSpec, text: &str) -> Result<AxisSpec> {
    let values = if text.is_empty() { None } else { Some(parse_values(spec.key, text)?) };
    Ok(AxisSpec { key: spec.key, values })
}

impl ExploreView {
    /// The board that is explored.
    fn explored<'a>(&'a self, document: &'a Document) -> &'a Arc<Scenario> {
        match &self.applied {
            Some(applied) if applied.on_board == *document.scenario() => &applied.explored,
            _ => document.scenario(),
        }
    }

    fn swept(&self, scenario: &Scenario) -> AxisSpec {
        let picked = self.swept.clone().filter(|spec| can_vary(spec.key, scenario));
        picked.unwrap_or_else(|| AxisSpec::of(Key::accuracy(scenario)))
    }

    fn mapped(&self, scenario: &Scenario) -> [AxisSpec; 2] {
        let picked = self.mapped.clone().filter(|both| both.iter().all(|spec| can_vary(spec.key, scenario)));
        picked
            .unwrap_or_else(|| [&fields::TASK_COUPLING, &fields::TASK_NOVELTY].map(|field| AxisSpec::of(field.into())))
    }

    pub fn job(&self, document: &Document, by: Figure) -> Job {
        let scenario = self.explored(document);
        let limits = self.limits.on_figures.clone();
        let question = match self.mode {
            ExploreMode::Sweep => ExploreQuestion::Sweep(self.swept(scenario)),
            ExploreMode::Map => {
                let [across, up] = self.mapped(scenario);
                ExploreQuestion::Map(across, up)
            }
            ExploreMode::Solve => ExploreQuestion::Solve(self.swept(scenario), self.goal, by),
            ExploreMode::Advice => ExploreQuestion::Advice(by),
            ExploreMode::Best => ExploreQuestion::Best { limits, by },
            ExploreMode::Gates => ExploreQuestion::Gates { limits, by, most_checks: self.limits.most_checks },
        };
        Job::new(scenario, Question::Exploration(question))
    }

    pub fn has_stopped(&self, job: &Job) -> bool {
        self.stopped.as_ref() == Some(job)
    }

    /// The latest exploration that answers the kind of question that `job` asks.
    pub fn exploration<'a>(job: &Job, results: &'a JobResults) -> Option<Shown<'a, Exploration>> {
        match (&results.exploration.job()?.question, &job.question) {
            (Question::Exploration(answered), Question::Exploration(asked))
                if discriminant(answered) == discriminant(asked) =>
            {
                results.exploration.shown_for(job)
            }
            _ => None,
        }
    }

    /// The selected place in an exploration, and how many it has.
    fn selection(&self, exploration: &Exploration) -> Option<(usize, usize)> {
        let (natural, count) = match exploration {
            Exploration::Sweep(sweep) => {
                let place = |axis: &Axis| axis.present(&sweep.own.scenario).unwrap_or(axis.values.len() / 2);
                (sweep.axes.iter().fold(0, |point, axis| point * axis.values.len() + place(axis)), sweep.points())
            }
            Exploration::Solution(_, solution, _) => {
                let chosen = solution.answers.iter().position(|answer| answer.value == solution.chosen.value);
                (chosen.unwrap_or(0), solution.answers.len().max(1))
            }
            Exploration::Advice(advice) => (0, (advice.proposals.len() + advice.steps.len()).max(1)),
            // The place after the front stands for the best design, which a search may yet replace.
            Exploration::SearchResult(findings) => (findings.front.len(), findings.front.len() + 1),
            Exploration::Refused(_) => return None,
        };
        Some((self.cursor.unwrap_or(natural).min(count.checked_sub(1)?), count))
    }

    /// Explores the board as it is now, from the start.
    pub fn restart(&mut self) {
        self.applied = None;
        self.stopped = None;
    }

    pub fn update(&mut self, action: ExploreAction, context: &mut UpdateContext) {
        match action {
            ExploreAction::Cursor(cursor) => self.navigate(cursor, context),
            ExploreAction::SetMode(mode) => self.set_mode(mode),
            ExploreAction::CycleMode(by) => self.set_mode(cycle(&ExploreMode::ALL, self.mode, by)),
            ExploreAction::PickKey(direction) => self.pick_key(direction, context),
            ExploreAction::Vary(direction, key) => self.vary(direction, key, context.scenario()),
            ExploreAction::PickFigure if self.mode == ExploreMode::Sweep => self.pick_figure(context),
            ExploreAction::PickFigure => {}
            ExploreAction::Chart(figure) => self.figure = figure,
            ExploreAction::AskForConstraint => self.ask_for_constraint(context),
        }
    }

    fn set_mode(&mut self, mode: ExploreMode) {
        if mode != self.mode {
            self.mode = mode;
            self.cursor = None;
            self.line = 0;
            self.restart();
        }
    }

    fn navigate(&mut self, cursor: Cursor, context: &mut UpdateContext) {
        let job = self.job(context.document, context.rank_by);
        let shown = Self::exploration(&job, context.results);
        let is_search = matches!(self.mode, ExploreMode::Best | ExploreMode::Gates);
        let is_searching = is_search && !context.results.has_finished(&job) && !self.has_stopped(&job);
        match (cursor, shown) {
            (Cursor::Back, Some(shown)) if is_searching && !shown.is_stale => self.stopped = Some(job),
            (Cursor::Back, _) => context.requests.then(Action::Show(View::Board)),
            (Cursor::To(place), _) => self.cursor = Some(place),
            (Cursor::Down(by), Some(shown)) => self.move_cursor(shown.value, 0, by),
            (Cursor::Right(by), Some(shown)) => self.move_cursor(shown.value, by, 0),
            (Cursor::Enter, Some(shown)) if !shown.is_stale => self.apply_selected(shown.value, job.scenario, context),
            _ => {}
        }
    }

    fn move_cursor(&mut self, exploration: &Exploration, right: isize, down: isize) {
        let Some((cursor, count)) = self.selection(exploration) else { return };
        self.cursor = match exploration {
            Exploration::Sweep(map) if map.axes.len() == 2 => {
                let rows = map.axes[1].values.len();
                let column = stepped(cursor / rows, right, count / rows);
                Some(column * rows + stepped(cursor % rows, -down, rows))
            }
            Exploration::Sweep(sweep) => {
                self.line = stepped(self.line, down, sweep.rivals.len() + 1);
                Some(stepped(cursor, right, count))
            }
            // Up and down go back to the best design.
            Exploration::SearchResult(_) if down != 0 => None,
            Exploration::SearchResult(findings) => Some(along_front(findings, cursor, right)),
            _ => Some(stepped(cursor, right + down, count)),
        };
    }

    fn apply_selected(&mut self, exploration: &Exploration, explored: Arc<Scenario>, context: &mut UpdateContext) {
        let Some(selected) = self.selected_scenario(exploration, &explored, context.rank_by) else { return };
        if selected.as_ref().is_ok_and(|selected| selected.has_settings_of(context.scenario())) {
            return context.say("That changes nothing: it is on the board already.");
        }
        context.requests.say(Tone::Good, "That is on the board now. 1 shows it; u takes it back.");
        context.try_commit(selected, None);
        if self.mode == ExploreMode::Advice {
            // Advice builds on itself, so it is worked out again for the new board.
            self.cursor = None;
        } else {
            self.applied = Some(AppliedResult { explored, on_board: Arc::clone(context.document.scenario()) });
        }
    }

    fn selected_scenario(
        &self,
        exploration: &Exploration,
        explored: &Scenario,
        by: Figure,
    ) -> Option<Result<Scenario>> {
        let (cursor, _) = self.selection(exploration)?;
        Some(match exploration {
            Exploration::Sweep(map) if map.axes.len() == 2 => map.at(&map.rivals[map.winner(cursor, by)], cursor),
            Exploration::Sweep(sweep) => {
                let rival = self.line.checked_sub(1).and_then(|rival| sweep.rivals.get(rival));
                sweep.at(rival.unwrap_or(&sweep.own), cursor)
            }
            Exploration::Solution(_, solution, _) => {
                let answer = solution.answers.get(cursor).unwrap_or(&solution.chosen);
                solution.key.with(explored, answer.value.clone())
            }
            Exploration::Advice(advice) => match advice.proposals.get(cursor) {
                Some(advised) => Ok(with_settings(explored, &advised.settings)),
                None => Ok(halved(explored, advice.steps.get(cursor - advice.proposals.len())?.entries.clone())),
            },
            Exploration::SearchResult(findings) => {
                Ok(findings.front.get(cursor).or(findings.best.as_ref())?.scenario.clone())
            }
            Exploration::Refused(_) => return None,
        })
    }

    fn pick_key(&self, direction: ChartAxis, context: &mut UpdateContext) {
        let scenario = context.scenario();
        let [across, up] = self.mapped(scenario);
        let present = match (self.mode, direction) {
            (ExploreMode::Sweep | ExploreMode::Solve, ChartAxis::Across) => self.swept(scenario).key,
            (ExploreMode::Map, ChartAxis::Across) => across.key,
            (ExploreMode::Map, ChartAxis::Up) => up.key,
            _ => return,
        };
        let keys = keys::offered(scenario);
        let item = |&key: &Key| {
            let about = format!("{} ({})", key.field.help, key.name(scenario));
            PickerItem::new(
                wording::key_name(key, scenario),
                about,
                Action::Explore(ExploreAction::Vary(direction, key)),
            )
        };
        let cursor = keys.iter().position(|key| *key == present);
        let picker = Picker::new("What to vary", keys.iter().map(item).collect(), cursor);
        context.requests.open(Dialog::Picker(picker));
    }

    fn vary(&mut self, direction: ChartAxis, key: Key, scenario: &Scenario) {
        self.cursor = None;
        self.restart();
        if self.mode != ExploreMode::Map {
            self.swept = Some(AxisSpec::of(key));
            return;
        }
        // Picking the key of the other axis swaps the two.
        let [across, up] = self.mapped(scenario);
        self.mapped = Some(match direction {
            ChartAxis::Across if up.key == key => [up, across],
            ChartAxis::Up if across.key == key => [up, across],
            ChartAxis::Across => [AxisSpec::of(key), up],
            ChartAxis::Up => [across, AxisSpec::of(key)],
        });
    }

    fn pick_figure(&self, context: &mut UpdateContext) {
        let repeats = [2, 4, 8].into_iter().flat_map(|k| [Figure::PassAll(k), Figure::PassAny(k)]);
        let scalars = Figure::SCALARS.map(|(figure, _)| figure);
        let details = Figure::DETAILS.map(|(figure, _)| figure);
        let all: Vec<_> = scalars.into_iter().chain(repeats).chain(details).collect();
        let item = |&figure: &Figure| {
            PickerItem::new(
                wording::figure_name(figure),
                figures::meaning(figure),
                Action::Explore(ExploreAction::Chart(figure)),
            )
        };
        let cursor = all.iter().position(|figure| *figure == self.figure);
        context.requests.open(Dialog::Picker(Picker::new("What to chart", all.iter().map(item).collect(), cursor)));
    }

    fn ask_for_constraint(&self, context: &mut UpdateContext) {
        let scenario = self.explored(context.document);
        let mut limits: Vec<_> = self.limits.on_figures.iter().map(typed_form).collect();
        let (title, about, present) = match self.mode {
            ExploreMode::Advice => return,
            ExploreMode::Sweep => {
                let about = "FROM:TO, FROM:TO:STEP or A,B,C. Leave it empty for the usual range.";
                ("Range", about, typed_range(&self.swept(scenario), scenario))
            }
            ExploreMode::Map => {
                let about = "Across, then a space, then up: each FROM:TO, FROM:TO:STEP or A,B,C.";
                ("Ranges", about, self.mapped(scenario).map(|spec| typed_range(&spec, scenario)).join(" "))
            }
            ExploreMode::Solve => {
                let about = "A figure and a number, such as success=90% or dollars<=0.5; or a strategy to tie with, \
                             such as collaborative.";
                match self.goal {
                    GoalSpec::Target(target) => ("Target", about, typed_form(&target)),
                    GoalSpec::Tie(preset) => ("Target", about, preset.name.into()),
                }
            }
            ExploreMode::Best => {
                ("Limits", "On any figures, such as: success>=90% silent<2% dollars<1", limits.join(" "))
            }
            ExploreMode::Gates => {
                if let Some(most) = self.limits.most_checks {
                    limits.insert(0, format!("checks<={most}"));
                }
                ("Limits", "On the checks and on any figures, such as: checks<=2 silent<5%", limits.join(" "))
            }
        };
        context.requests.open(Dialog::TextBox(TextBox::new(AskedFor::Constraint, title, about, &present)));
    }

    /// Takes the range, the target or the limits that were typed.
    pub fn enter_constraint(&mut self, text: &str, document: &Document) -> Result<()> {
        let scenario = Arc::clone(self.explored(document));
        match self.mode {
            ExploreMode::Sweep => self.swept = Some(with_range(&self.swept(&scenario), text)?),
            ExploreMode::Map => {
                let [across, up] = self.mapped(&scenario);
                let mut ranges = text.split_whitespace();
                let across = with_range(&across, ranges.next().unwrap_or(""))?;
                let up = with_range(&up, ranges.next().unwrap_or(""))?;
                self.mapped = Some([across, up]);
            }
            ExploreMode::Solve => {
                self.goal = match preset::find(text).filter(|preset| preset.kind == PresetKind::Strategy) {
                    Some(rival) => GoalSpec::Tie(rival),
                    None => GoalSpec::Target(Requirement::parse(text)?),
                };
            }
            ExploreMode::Gates => self.limits = SearchLimits::parse(text)?,
            ExploreMode::Advice | ExploreMode::Best => {
                let typed = SearchLimits::parse(text)?;
                self.limits = SearchLimits { most_checks: typed.most_checks.or(self.limits.most_checks), ..typed };
            }
        }
        self.cursor = None;
        Ok(())
    }
}

/// From the best design, the walk starts at its own place on the front, or else at the front's nearest cost.
fn along_front(findings: &SearchResult, cursor: usize, by: isize) -> usize {
    let front = &findings.front;
    let best = findings.best.as_ref().map(|best| &best.set);
    let place_of_best = front.iter().position(|found| Some(&found.set) == best);
    if let Some(place) = Some(cursor).filter(|cursor| *cursor < front.len()).or(place_of_best) {
        return stepped(place, by, front.len());
    }
    let cost = findings.best.as_ref().map_or(0.0, |best| best.figures.total_cost);
    stepped(front.partition_point(|found| found.figures.total_cost < cost), by.min(0), front.len())
}
