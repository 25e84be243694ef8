//! The three outcomes, cost, time and both scores, each with its change; and the simulation beside them.

use ratatui::layout::Rect;

use super::placeholders;
use super::surface::{Canvas, Pen, padded, split_top, width};
use super::widgets::digits;
use crate::analysis::wording::{unmeasured, words};
use crate::base::text::grouped;
use crate::engine::simulation::Ending;
use crate::engine::{Figure, Figures};
use crate::lesson::LessonPane;
use crate::ui::app::jobs::{LiveRuns, Queue};
use crate::ui::app::{Action, App};

pub const ENDINGS: [Ending; 3] = [Ending::Success, Ending::Silent, Ending::Stopped];

/// A 95% interval reaches this many points to each side, for each unit of a share's standard error.
pub const MARGIN_POINTS: f64 = 196.0;

const CALIBRATED: &str = " calibrated ";

/// A line with this much room shows a change with a space after its arrow.
const ROOMY_LINE: u16 = 30;
/// A line with less room than this shows no change.
const LEAST_LINE_FOR_CHANGE: u16 = 22;

#[derive(Clone, Copy)]
enum OutcomeLine {
    Bar,
    Figure(Figure),
    Blank,
    Runs,
    Estimate,
}

/// How much a line is needed, from most to least. Where rows are short, the least needed lines go first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum LineNeed {
    Headline,
    Failures,
    CostAndScore,
    Time,
    Cause,
    Bar,
    PaperScore,
    Simulation,
    TotalCost,
    Spacing,
    ThickBar,
    Extra,
}

pub fn draw(canvas: &mut Canvas, area: Rect, app: &App) {
    let theme = canvas.theme;
    let headline = app.play().map_or(Figure::Success, |play| play.figure());
    let inner = border(canvas, area, app, headline);
    let body = if theme.presenting { large_headline(canvas, inner, app, headline) } else { inner };
    let mut lines = lines(app, headline, theme.presenting);
    while lines.len() > body.height.into() {
        let least_needed = (0..lines.len()).max_by_key(|&place| lines[place].1).unwrap_or(0);
        lines.remove(least_needed);
    }
    let reference = app.reference().filter(|_| !app.is_masked());
    let reference = reference.map(|reference| &reference.solved.figures);
    for (row, (line, _)) in (0..).zip(lines) {
        let pen = &mut canvas.line(body, row);
        match line {
            OutcomeLine::Bar if app.is_masked() => {
                pen.repeat("░", body.width, theme.faint());
            }
            OutcomeLine::Bar => bar(pen, &app.solved().figures, body.width, true),
            OutcomeLine::Figure(figure) => figure_line(pen, app, figure, reference),
            OutcomeLine::Runs if !app.is_masked() => runs(pen, app),
            OutcomeLine::Estimate if !app.is_masked() => estimate(pen, app),
            _ => {}
        }
    }
    if app.is_stale() {
        canvas.fade(inner);
    }
}

/// Draws the border, which says what the changes are measured against, and returns what is inside it.
fn border(canvas: &mut Canvas, area: Rect, app: &App, headline: Figure) -> Rect {
    let theme = canvas.theme;
    let has_note = app.reference().is_some() || app.is_stale();
    let title = match headline {
        Figure::PaperScore | Figure::Score if theme.presenting => "Score",
        _ if theme.presenting && !headline.is_share() => "Each request",
        _ if area.width < 40 && has_note => "Of 100",
        _ => "Of 100 requests",
    };
    let inner = canvas.pane(area, title, app.focus() == Some(LessonPane::Outcomes));
    if app.is_stale() {
        canvas.corner(area, title, "updating", theme.warning());
    } else if let Some(reference) = app.reference().filter(|_| !app.is_masked()) {
        let style = if app.document().is_pinned() { theme.accent() } else { theme.dim() };
        canvas.corner(area, title, &format!("vs {}", reference.label), style);
    }
    placeholders::mark(canvas, area, app);
    let taken = if app.scenario().has_placeholders() { width(unmeasured::MARK) } else { 0 };
    if app.document().is_calibrated() && taken + width(CALIBRATED) <= padded(area).width {
        canvas.sill(area).right_button(CALIBRATED, theme.accent(), Action::SwitchCalibration);
    }
    if inner.width > 26 { padded(inner) } else { inner }
}

/// Draws the headline figure in large digits, and returns the area under it.
fn large_headline(canvas: &mut Canvas, area: Rect, app: &App, headline: Figure) -> Rect {
    let theme = canvas.theme;
    let rows = if area.height >= 16 { 11 } else { area.height.saturating_sub(3).min(6) };
    let (large, rest) = split_top(area, rows);
    let style = if headline.more_is_better() { theme.verdict(true) } else { theme.strong() };
    digits::draw(canvas, large, &figure_text(app, headline), style);
    rest
}

/// Whether anything but a check stops runs. The causes then have a line each.
fn has_loud_stops(figures: &Figures) -> bool {
    figures.stopped_by_turn_limit + figures.stopped_by_failure > 0.0
}

/// Every line that the pane would show if it had the room.
fn lines(app: &App, headline: Figure, is_presenting: bool) -> Vec<(OutcomeLine, LineNeed)> {
    let shows_scores = app.play().is_none() || app.focus() == Some(LessonPane::Outcomes);
    // A lesson about a score shows the cost that the score charges for.
    let cost = match headline {
        Figure::PaperScore if !shows_scores => Figure::CollabCost,
        Figure::Score if !shows_scores => Figure::TotalCost,
        _ => Figure::Dollars,
    };
    let spacing = (OutcomeLine::Blank, LineNeed::Spacing);
    let mut lines = vec![
        (OutcomeLine::Bar, LineNeed::Bar),
        (OutcomeLine::Bar, LineNeed::ThickBar),
        (OutcomeLine::Figure(Figure::Success), LineNeed::Headline),
        (OutcomeLine::Figure(Figure::Silent), LineNeed::Failures),
        (OutcomeLine::Figure(Figure::Stopped), LineNeed::Failures),
    ];
    let figures = &app.solved().figures;
    let applying = |figure: Figure| {
        (figure.of(figures) > 0.0 && !app.is_masked()).then_some((OutcomeLine::Figure(figure), LineNeed::Cause))
    };
    if has_loud_stops(figures) {
        lines.extend(Figure::STOP_CAUSES.into_iter().filter_map(applying));
    }
    lines.extend([
        spacing,
        (OutcomeLine::Figure(cost), LineNeed::CostAndScore),
        (OutcomeLine::Figure(Figure::Seconds), LineNeed::Time),
    ]);
    lines.extend(applying(Figure::ModelEscalations));
    if shows_scores {
        lines.extend([
            (OutcomeLine::Figure(Figure::Tokens), LineNeed::Extra),
            (OutcomeLine::Figure(Figure::TotalCost), LineNeed::TotalCost),
            (OutcomeLine::Blank, LineNeed::Extra),
            (OutcomeLine::Figure(Figure::PaperScore), LineNeed::PaperScore),
            (OutcomeLine::Figure(Figure::Score), LineNeed::CostAndScore),
        ]);
    }
    if !lines.iter().any(|(line, _)| matches!(line, OutcomeLine::Figure(figure) if *figure == headline)) {
        lines.extend([spacing, (OutcomeLine::Figure(headline), LineNeed::Headline)]);
    }
    if !is_presenting {
        lines.extend([
            spacing,
            (OutcomeLine::Runs, LineNeed::Simulation),
            (OutcomeLine::Estimate, LineNeed::Simulation),
        ]);
    }
    lines
}

/// Draws the three outcomes in proportion. A `solid` bar leaves no gap to the row above.
pub fn bar(pen: &mut Pen, figures: &Figures, columns: u16, solid: bool) {
    let mut share = 0.0;
    let mut drawn = 0;
    for (ending, figure) in ENDINGS.into_iter().zip(Figure::OUTCOMES) {
        share += figure.of(figures);
        let end = (share * f64::from(columns)).round() as u16;
        let (style, glyph) = pen.theme().outcome(ending);
        let glyph = if solid && ending == Ending::Success { "█" } else { glyph };
        pen.repeat(glyph, end.saturating_sub(drawn), style);
        drawn = end;
    }
}

/// A figure of the board, or a question mark while the figures are hidden.
fn figure_text(app: &App, figure: Figure) -> String {
    if app.is_masked() { "?".into() } else { words::figure_of(figure, &app.solved().figures) }
}

fn figure_line(pen: &mut Pen, app: &App, figure: Figure, reference: Option<&Figures>) {
    let theme = pen.theme();
    let value = figure.of(&app.solved().figures);
    change_column(pen, figure, reference.map(|reference| value - figure.of(reference)));
    let outcome = Figure::OUTCOMES.iter().position(|outcome| *outcome == figure);
    let look = outcome.map(|place| theme.outcome(ENDINGS[place]));
    let value_style = look.map_or(theme.plain(), |(style, _)| style).bold();
    pen.right(&format!(" {}", figure_text(app, figure)), value_style);
    if let Some((style, glyph)) = look {
        pen.put(glyph, style).skip(1);
    }
    let label_style = if figure == app.figure() { theme.strong() } else { theme.plain() };
    pen.put_best(&figure_labels(app, figure), label_style);
}

/// Writes a figure's change at the right end of its line.
fn change_column(pen: &mut Pen, figure: Figure, change: Option<f64>) {
    let theme = pen.theme();
    let (columns, space): (usize, _) = match pen.room() {
        ROOMY_LINE.. => (10, " "),
        LEAST_LINE_FOR_CHANGE.. => (8, ""),
        _ => (0, ""),
    };
    let change = change.and_then(|change| Some((change > 0.0, words::difference(figure, change)?)));
    let mut text = match &change {
        Some((true, size)) if columns > 0 => format!("▲{space}{size}"),
        Some((false, size)) if columns > 0 => format!("▼{space}{size}"),
        _ => String::new(),
    };
    // Where the column is too narrow, an amount under 1 does without its leading 0.
    if text.chars().count() >= columns {
        text = text.replace("$0.", "$.");
    }
    let is_good = change.is_some_and(|(rose, _)| rose == figure.more_is_better());
    let style = if figure == Figure::Stopped { theme.outcome(Ending::Stopped).0 } else { theme.verdict(is_good) };
    pen.right(&format!(" {text:<0$}", columns.max(1) - 1), style);
}

/// The ways to label a figure, the longest first.
fn figure_labels(app: &App, figure: Figure) -> Vec<String> {
    let figures = &app.solved().figures;
    let label = words::label(figure);
    match figure {
        Figure::TotalCost => vec!["all costs  with time and talk".into(), "all costs".into()],
        Figure::Seconds if figures.seconds_are_lower_bound() && !app.is_masked() => time_labels(app, label),
        Figure::Stopped if figures.stopped > 0.0 && !has_loud_stops(figures) && !app.is_masked() => {
            let rarity = words::one_in(figures.stopped).map(|rarity| format!("stopped by a check: {rarity}"));
            rarity.into_iter().chain(["stopped by a check".into(), label]).collect()
        }
        Figure::StoppedByCheck => vec!["    by a check".into(), "   check".into()],
        Figure::StoppedByTurnLimit => vec!["    by a turn limit".into(), "   turn limit".into(), "   limit".into()],
        Figure::StoppedByFailure => vec!["    by a failure".into(), "   failure".into(), "  failure".into()],
        Figure::ModelEscalations => {
            vec!["escalations to a model, a run".into(), "escalations".into(), "escalated".into()]
        }
        Figure::CollabCost => vec![label, "Collab.".into()],
        Figure::PaperScore => vec!["paper  P − λ·CollabCost".into(), label, "paper".into()],
        Figure::Score => vec!["score  P − λ·all costs − silent".into(), "score  P − λ·costs − silent".into(), label],
        _ => {
            let mut labels = Vec::new();
            if Figure::OUTCOMES.contains(&figure) && !app.is_masked() {
                labels.extend(words::one_in(figure.of(figures)).map(|rarity| format!("{label}: {rarity}")));
            }
            labels.push(label);
            labels.push(figure.name().replace("success", "right"));
            labels
        }
    }
}

/// The simulation of the board as it is now.
fn fresh_runs(app: &App) -> Option<&LiveRuns> {
    app.live().filter(|live| !live.is_stale).map(|live| live.value)
}

/// Where the exact time is only a lower bound, its label gives the simulated mean. The longest comes first.
fn time_labels(app: &App, label: String) -> Vec<String> {
    let estimates = fresh_runs(app).into_iter().flat_map(|live| live.tally.estimates());
    let Some((_, simulated)) = estimates.into_iter().find(|(figure, _)| *figure == Figure::Seconds) else {
        return vec![label];
    };
    let mean = words::seconds(simulated.mean);
    vec![format!("{label}  simulated mean {mean}"), format!("{label}, sim {mean}"), format!("sim {mean}"), label]
}

fn runs(pen: &mut Pen, app: &App) {
    let Some(live) = app.live() else { return };
    for ending in live.value.endings.iter().take(pen.room().into()) {
        let (style, glyph) = pen.theme().outcome(*ending);
        pen.put(glyph, if live.is_stale { pen.theme().faint() } else { style });
    }
}

fn estimate(pen: &mut Pen, app: &App) {
    // An estimate that is still moving would read as a second answer.
    let Some(live) = fresh_runs(app).filter(|_| !app.is_waiting_for(&[Queue::Simulation])) else {
        pen.put_best(&["simulating, as a check", "simulating"], pen.theme().dim());
        return;
    };
    let runs = live.tally.runs();
    let success = live.tally.success();
    // A count of runs can truly be none or all, which the chance that it estimates need not be.
    let mean = format!("{:.1}%", 100.0 * success.mean);
    let margin = format!("±{:.1}", MARGIN_POINTS * success.stderr);
    let texts = [
        format!("{} simulated runs: {mean} {margin} right", grouped(runs)),
        format!("{} runs: {mean} {margin}", words::amount(runs as f64)),
        format!("sim {mean} {margin}"),
    ];
    pen.put_best(&texts, pen.theme().dim());
}
