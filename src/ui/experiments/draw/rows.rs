//! A row for each study, on one axis of points, with this board's prediction in its place among them.

use ratatui::layout::Rect;
use ratatui::style::Style;

use super::marks;
use crate::analysis::experiments::{Mark, PointsAxis, Prediction, StudyResult, TaskKind, TestedMove, wording};
use crate::base::text::plural;
use crate::ui::action::{Action, ExperimentsAction};
use crate::ui::assumptions::AssumptionSources;
use crate::ui::canvas::{Canvas, LineWriter, padded, scrolled, split_bottom, split_top, width};
use crate::ui::context::Context;
use crate::ui::experiments::prediction;
use crate::ui::jobs::Shown;

const POINTS_WIDTH: u16 = 7;
const COST_WIDTH: u16 = 7;
const NAME_WIDTH: u16 = 25;
const ROOMY_NAME_WIDTH: u16 = 32;
const ROOMY_FROM: u16 = 100;
/// In a narrower area the dots have a line of their own, under the study's name.
const LEAST_WIDTH_FOR_ONE_LINE: u16 = 64;

#[derive(Clone, Copy, PartialEq)]
enum Entry {
    /// Its place among the studies.
    Study(usize),
    Model,
}

#[derive(Clone, Copy, PartialEq)]
enum Line {
    Heading,
    First(Entry),
    /// The dots in a narrow area, and elsewhere a few words about the entry.
    Second(Entry),
    Blank,
}

/// What every line is drawn from.
struct Picture<'a> {
    tested: TestedMove,
    studies: &'a [(TaskKind, StudyResult)],
    cursor: Option<usize>,
    /// The kind of task that the board's is, unless its figures are hidden.
    model_kind: Option<TaskKind>,
    prediction: Option<Shown<'a, Option<Prediction>>>,
    assumptions: &'static str,
    axis: PointsAxis,
    is_narrow: bool,
    /// The column at which the axis starts.
    axis_start: u16,
}

/// The rows that hold every study, with the headings, the model and the scale.
pub fn least_rows(studies: &[(TaskKind, StudyResult)]) -> usize {
    studies.len() + TaskKind::ALL.len() + 2
}

pub fn draw(
    canvas: &mut Canvas,
    area: Rect,
    tested: TestedMove,
    studies: &[(TaskKind, StudyResult)],
    cursor: Option<usize>,
    context: &Context,
) {
    let picture = Picture::new(tested, studies, cursor, area.width, context);
    let room = usize::from(area.height.saturating_sub(1));
    let layouts = [(true, true), (true, false), (picture.is_narrow, true), (picture.is_narrow, false)];
    let mut layouts = layouts.map(|(has_second_lines, has_gap)| picture.lines(has_second_lines, has_gap));
    let fitting = layouts.iter().position(|lines| lines.len() <= room).unwrap_or(layouts.len() - 1);
    let lines = std::mem::take(&mut layouts[fitting]);

    let (_, area) = split_top(area, (room.saturating_sub(lines.len()).div_ceil(2)) as u16);
    let (area, _) = split_top(area, lines.len() as u16 + 1);
    let (body, scale) = split_bottom(area, 1);
    let selected = lines.iter().position(|(_, line)| Some(*line) == cursor.map(|row| Line::First(Entry::Study(row))));
    let shown: Vec<_> = scrolled(selected.unwrap_or(0), lines.len(), body.height).collect();
    for &(row, place) in &shown {
        let (kind, line) = lines[place];
        picture.line(canvas, Rect { width: body.width.saturating_sub(1), ..body }, row, kind, line, place == 0);
    }
    let theme = canvas.theme;
    canvas.line(scale, 0).at(picture.axis_start).put(&picture.axis.labels(), theme.plain());
    let is_study = |line: &Line| matches!(line, Line::First(Entry::Study(_)));
    let hidden = studies.len() - shown.iter().filter(|(_, place)| is_study(&lines[*place].1)).count();
    if hidden > 0 && !picture.is_narrow {
        let key = if cursor.is_some() { "↑↓" } else { "x" };
        canvas.line(padded(scale), 0).put(key, theme.accent()).put(&format!(" shows {hidden} more"), theme.dim());
    }
    if cursor.is_some() && lines.len() > room {
        // The bar stands on the pane's border, and `scrollbar` leaves out the first and last rows.
        let framed = Rect::new(body.x, body.y.saturating_sub(1), body.width + 1, body.height + 2);
        canvas.scrollbar(framed, selected.unwrap_or(0), lines.len());
    }
}

impl<'a> Picture<'a> {
    fn new(
        tested: TestedMove,
        studies: &'a [(TaskKind, StudyResult)],
        cursor: Option<usize>,
        columns: u16,
        context: &Context<'a>,
    ) -> Self {
        let is_narrow = columns < LEAST_WIDTH_FOR_ONE_LINE;
        let (axis_start, after_axis) = match columns {
            _ if is_narrow => (1, 1),
            ROOMY_FROM.. => (1 + ROOMY_NAME_WIDTH, POINTS_WIDTH + COST_WIDTH + 1),
            _ => (1 + NAME_WIDTH, POINTS_WIDTH + COST_WIDTH + 1),
        };
        let shows_model = !context.is_masked && !context.is_predicting();
        let prediction = prediction(tested, context).filter(|_| shows_model);
        let predicted = prediction.as_ref().and_then(|shown| shown.value.as_ref()).map(|known| known.points);
        let kind = if context.scenario().task.steps.total() == 1 { TaskKind::Question } else { TaskKind::Agent };
        Self {
            tested,
            studies,
            cursor,
            model_kind: shows_model.then_some(kind),
            prediction,
            assumptions: AssumptionSources::of(context.scenario()).word(),
            axis: PointsAxis::new(tested, predicted, columns.saturating_sub(axis_start + after_axis).into()),
            is_narrow,
            axis_start,
        }
    }

    fn predicted(&self) -> Option<&Prediction> {
        self.prediction.as_ref()?.value.as_ref()
    }

    /// The entries for one kind of task, the largest gain first.
    fn entries(&self, kind: TaskKind) -> Vec<Entry> {
        let rows = || (0..self.studies.len()).filter(|row| self.studies[*row].0 == kind);
        let mut entries: Vec<_> = rows().map(Entry::Study).collect();
        if self.model_kind == Some(kind) {
            let predicted = self.predicted().map_or(f64::NEG_INFINITY, |known| known.points);
            entries.insert(rows().filter(|row| self.studies[*row].1.points >= predicted).count(), Entry::Model);
        }
        entries
    }

    fn lines(&self, has_second_lines: bool, has_gap: bool) -> Vec<(TaskKind, Line)> {
        let mut lines = Vec::new();
        for kind in TaskKind::ALL {
            let entries = self.entries(kind);
            if entries.is_empty() {
                continue;
            }
            if has_gap && !lines.is_empty() {
                lines.push((kind, Line::Blank));
            }
            lines.push((kind, Line::Heading));
            for entry in entries {
                lines.push((kind, Line::First(entry)));
                lines.extend(has_second_lines.then_some((kind, Line::Second(entry))));
            }
        }
        lines
    }

    fn line(&self, canvas: &mut Canvas, area: Rect, row: u16, kind: TaskKind, line: Line, is_top: bool) {
        let mut writer = match line {
            Line::First(Entry::Study(place)) | Line::Second(Entry::Study(place)) => {
                let is_selected = self.cursor == Some(place) && matches!(line, Line::First(_));
                canvas.item(area, row, is_selected, Action::Experiments(ExperimentsAction::Open(self.tested, place)))
            }
            _ => canvas.line(area, row),
        };
        let writer = &mut writer;
        let marks = match (line, self.is_narrow) {
            (Line::First(entry), false) | (Line::Second(entry), true) => Some(self.marks(entry)),
            (_, false) => Some(self.axis.empty_marks()),
            (_, true) => None,
        };
        if let Some(marks) = marks {
            let is_beside_model = self.model_kind == Some(kind) && matches!(line, Line::First(_) | Line::Second(_));
            let predicted = self.predicted().filter(|_| is_beside_model).map(|known| known.points);
            marks::write(writer.at(self.axis_start), &self.axis, &marks, predicted);
        }
        match line {
            Line::Heading => self.heading(writer, kind, is_top),
            Line::First(Entry::Study(place)) => self.study(writer, place),
            Line::First(Entry::Model) => self.model(writer),
            Line::Second(entry) if !self.is_narrow => self.about(writer, entry),
            Line::Second(_) | Line::Blank => {}
        }
    }

    fn marks(&self, entry: Entry) -> Vec<Mark> {
        match (entry, self.predicted()) {
            (Entry::Study(place), _) => self.axis.marks(&self.studies[place].1),
            (Entry::Model, Some(known)) => self.axis.prediction_marks(known.points),
            (Entry::Model, None) => self.axis.empty_marks(),
        }
    }

    fn heading(&self, writer: &mut LineWriter, kind: TaskKind, is_top: bool) {
        let theme = writer.theme();
        if is_top {
            if !self.is_narrow {
                marks::name_sides(writer, &self.axis, self.axis_start);
            }
            figures(writer, ("points", theme.dim()), ("cost", theme.dim()));
        }
        writer.at(1).put(kind.title(), theme.strong().underlined());
    }

    fn study(&self, writer: &mut LineWriter, place: usize) {
        let theme = writer.theme();
        let (_, row) = &self.studies[place];
        let cost_style = if row.measured_cost_ratio().is_some() { theme.plain() } else { theme.dim() };
        let points_style = theme.change(row.points).bold();
        figures(writer, (&wording::points(row.points), points_style), (&wording::cost(row.cost), cost_style));
        let mark = if row.study.own_method { marks::OWN_METHOD } else { "" };
        let room = writer.at(1).room().saturating_sub(width(mark));
        let cite = &row.study.cite;
        let name = if width(cite) <= room { cite } else { cite.rsplit_once(' ').map_or("", |(authors, _)| authors) };
        let style = if self.cursor == Some(place) { theme.selected() } else { theme.plain() };
        writer.put(name, style).put(mark, theme.warning());
    }

    fn model(&self, writer: &mut LineWriter) {
        let theme = writer.theme();
        let style =
            if self.prediction.as_ref().is_none_or(|shown| shown.is_stale) { theme.faint() } else { theme.accent() };
        match (&self.prediction, self.predicted()) {
            (_, Some(known)) => {
                let cost = known.cost_ratio.map(wording::ratio).unwrap_or_default();
                figures(writer, (&wording::points(known.points), style), (&cost, style));
            }
            (Some(_), None) => {
                writer.at(1).right(" does not apply", theme.dim());
            }
            (None, None) => {}
        }
        let names = ["This board, a model", "A model"].map(|name| format!("{} {name}", marks::PREDICTION));
        writer.at(1).put_best(&names, theme.accent());
    }

    fn about(&self, writer: &mut LineWriter, entry: Entry) {
        let forms = match entry {
            Entry::Model => vec![format!("assumptions: {}", self.assumptions), self.assumptions.into()],
            Entry::Study(place) => {
                let (_, row) = &self.studies[place];
                let pairs = plural(row.pairs.len() as u64, "pair");
                let benchmarks = row.benchmarks();
                let count = plural(benchmarks.len() as u64, "benchmark");
                vec![format!("{}, {pairs}", benchmarks.join(", ")), format!("{count}, {pairs}"), pairs]
            }
        };
        let fitting = forms.iter().find(|form| width(form) + 3 <= self.axis_start);
        let style = writer.theme().dim();
        writer.at(2).put(fitting.map_or("", String::as_str), style);
    }
}

/// The two columns at the right end of a line.
fn figures(writer: &mut LineWriter, points: (&str, Style), cost: (&str, Style)) {
    writer.at(0);
    for ((text, style), columns) in [(cost, COST_WIDTH), (points, POINTS_WIDTH)] {
        writer.right(&format!("{text:>columns$}", columns = columns.into()), style);
    }
}
