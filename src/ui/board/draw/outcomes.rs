//! The three outcomes, cost, time and both scores, each with its change; and the simulation beside them.

use ratatui::layout::Rect;

use super::placeholders;
use crate::analysis::wording::words;
use crate::base::text::{grouped, plural};
use crate::engine::simulation::Ending;
use crate::engine::{Figure, Figures};
use crate::lesson::LessonPane;
use crate::ui::assumptions::AssumptionSources;
use crate::ui::canvas::{Canvas, LineWriter, padded, split_top};
use crate::ui::context::Context;
use crate::ui::jobs::LiveRuns;
use crate::ui::widgets::big_text;
use crate::ui::widgets::outcome_bar::{self, ENDINGS};
use crate::ui::wording::MARGIN_POINTS;

/// A line with this much room shows a change with a space after its arrow.
const ROOMY_LINE: u16 = 30;
/// A line with less room than this shows no change.
const LEAST_LINE_FOR_CHANGE: u16 = 22;

#[derive(Clone, Copy)]
enum OutcomeLine {
    Bar,
    Figure(Figure),
    /// The same figure in the recorded runs, and its value.
    Observed(Figure, f64),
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
    Observed,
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

pub fn draw(canvas: &mut Canvas, area: Rect, context: &Context) {
    let theme = canvas.theme;
    let headline = context.play.map_or(Figure::Success, |play| play.figure());
    let inner = border(canvas, area, context, headline);
    let body = if theme.presenting { large_headline(canvas, inner, context, headline) } else { inner };
    let mut lines = lines(context, headline, theme.presenting);
    while lines.len() > body.height.into() {
        let least_needed = (0..lines.len()).max_by_key(|&place| lines[place].1).unwrap_or(0);
        lines.remove(least_needed);
    }
    let reference = context.reference().filter(|_| !context.is_masked);
    let reference = reference.map(|reference| &reference.solved.figures);
    for (row, (line, _)) in (0..).zip(lines) {
        let writer = &mut canvas.line(body, row);
        match line {
            OutcomeLine::Bar if context.is_masked => {
                writer.repeat("░", body.width, theme.faint());
            }
            OutcomeLine::Bar => outcome_bar::draw(writer, &context.solved().figures, body.width, true),
            OutcomeLine::Figure(figure) => figure_line(writer, context, figure, reference),
            OutcomeLine::Observed(figure, value) => observed_line(writer, context, figure, value),
            OutcomeLine::Runs if !context.is_masked => runs(writer, context),
            OutcomeLine::Estimate if !context.is_masked => estimate(writer, context),
            _ => {}
        }
    }
    if context.is_stale() {
        canvas.fade(inner);
    }
}

/// Draws the border, which says what the changes are measured against, and returns what is inside it.
fn border(canvas: &mut Canvas, area: Rect, context: &Context, headline: Figure) -> Rect {
    let theme = canvas.theme;
    let has_note = context.reference().is_some() || context.is_stale();
    let title = match headline {
        Figure::PaperScore | Figure::Score if theme.presenting => "Score",
        _ if theme.presenting && !headline.is_share() => "Each request",
        _ if area.width < 40 && has_note => "Of 100",
        _ => "Of 100 requests",
    };
    let inner = canvas.pane(area, title, context.focus() == Some(LessonPane::Outcomes));
    if context.is_stale() {
        canvas.corner_note(area, title, "updating", theme.warning());
    } else if let Some(reference) = context.reference().filter(|_| !context.is_masked) {
        let style = if context.document.is_pinned() { theme.accent() } else { theme.dim() };
        canvas.corner_note(area, title, &format!("vs {}", reference.label), style);
    }
    placeholders::mark(canvas, area, context);
    if !context.scenario().has_placeholders() {
        AssumptionSources::of(context.scenario()).mark(&mut canvas.bottom_border(area), padded(area).width);
    }
    if inner.width > 26 { padded(inner) } else { inner }
}

/// Draws the headline figure in large digits, and returns the area under it.
fn large_headline(canvas: &mut Canvas, area: Rect, context: &Context, headline: Figure) -> Rect {
    let theme = canvas.theme;
    let rows = if area.height >= 16 { 11 } else { area.height.saturating_sub(3).min(6) };
    let (large, rest) = split_top(area, rows);
    let style = if headline.more_is_better() { theme.verdict(true) } else { theme.strong() };
    big_text::figure(canvas, large, &figure_text(context, headline), style);
    rest
}

/// Whether anything but a check stops runs. The causes then have a line each.
fn has_loud_stops(figures: &Figures) -> bool {
    figures.stopped_by_turn_limit + figures.stopped_by_failure > 0.0
}

/// Every line that the pane would show if it had the room.
fn lines(context: &Context, headline: Figure, is_presenting: bool) -> Vec<(OutcomeLine, LineNeed)> {
    let shows_scores = context.play.is_none() || context.focus() == Some(LessonPane::Outcomes);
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
    let figures = &context.solved().figures;
    let applying = |figure: Figure| {
        (figure.of(figures) > 0.0 && !context.is_masked).then_some((OutcomeLine::Figure(figure), LineNeed::Cause))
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
    for figure in [Figure::Success, Figure::Dollars, Figure::Seconds] {
        let modelled = lines.iter().position(|(line, _)| matches!(line, OutcomeLine::Figure(own) if *own == figure));
        let observed = context.solved().compiled.scenario.observed_as_is().filter(|_| !context.is_masked);
        if let Some((place, value)) = modelled.zip(observed.and_then(|observed| observed.figure(&figure.name()))) {
            let need = if figure == Figure::Seconds { LineNeed::TotalCost } else { LineNeed::Observed };
            lines.insert(place + 1, (OutcomeLine::Observed(figure, value), need));
        }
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

/// A figure of the board, or a question mark while the figures are hidden.
fn figure_text(context: &Context, figure: Figure) -> String {
    if context.is_masked { "?".into() } else { words::figure_of(figure, &context.solved().figures) }
}

fn figure_line(writer: &mut LineWriter, context: &Context, figure: Figure, reference: Option<&Figures>) {
    let theme = writer.theme();
    let value = figure.of(&context.solved().figures);
    change_column(writer, figure, reference.map(|reference| value - figure.of(reference)));
    let outcome = Figure::OUTCOMES.iter().position(|outcome| *outcome == figure);
    let look = outcome.map(|place| theme.outcome(ENDINGS[place]));
    let value_style = look.map_or(theme.plain(), |(style, _)| style).bold();
    writer.right(&format!(" {}", figure_text(context, figure)), value_style);
    if let Some((style, glyph)) = look {
        writer.put(glyph, style).skip(1);
    }
    let label_style = if figure == context.figure() { theme.strong() } else { theme.plain() };
    writer.put_best(&figure_labels(context, figure), label_style);
}

/// Stands under the modelled figure, with its value in the same column.
fn observed_line(writer: &mut LineWriter, context: &Context, figure: Figure, value: f64) {
    let style = writer.theme().accent();
    let runs = context.solved().compiled.scenario.observed.as_ref().map_or(0, |observed| observed.runs);
    change_column(writer, figure, None);
    writer.right(&format!(" {}", words::figure(figure, value)), style);
    writer
        .put_best(&[format!("  observed in {}", plural(runs, "run")), "  observed".into(), " observed".into()], style);
}

/// Writes a figure's change at the right end of its line.
fn change_column(writer: &mut LineWriter, figure: Figure, change: Option<f64>) {
    let theme = writer.theme();
    let (columns, space): (usize, _) = match writer.room() {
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
    writer.right(&format!(" {text:<0$}", columns.max(1) - 1), style);
}

/// The ways to label a figure, the longest first.
fn figure_labels(context: &Context, figure: Figure) -> Vec<String> {
    let figures = &context.solved().figures;
    let label = words::label(figure);
    match figure {
        Figure::TotalCost => vec!["all costs  with time and talk".into(), "all costs".into()],
        Figure::Seconds if figures.seconds_are_lower_bound() && !context.is_masked => time_labels(context, label),
        Figure::Stopped if figures.stopped > 0.0 && !has_loud_stops(figures) && !context.is_masked => {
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
            if Figure::OUTCOMES.contains(&figure) && !context.is_masked {
                labels.extend(words::one_in(figure.of(figures)).map(|rarity| format!("{label}: {rarity}")));
            }
            labels.push(label);
            labels.push(figure.name().replace("success", "right"));
            labels
        }
    }
}

/// The simulation of the board as it is now.
fn fresh_runs<'a>(context: &Context<'a>) -> Option<&'a LiveRuns> {
    context.live().filter(|live| !live.is_stale).map(|live| live.value)
}

/// Where the exact time is only a lower bound, its label gives the simulated mean. The longest comes first.
fn time_labels(context: &Context, label: String) -> Vec<String> {
    let estimates = fresh_runs(context).into_iter().flat_map(|live| live.tally.estimates());
    let Some((_, simulated)) = estimates.into_iter().find(|(figure, _)| *figure == Figure::Seconds) else {
        return vec![label];
    };
    let mean = words::seconds(simulated.mean);
    vec![format!("{label}  simulated mean {mean}"), format!("{label}, sim {mean}"), format!("sim {mean}"), label]
}

fn runs(writer: &mut LineWriter, context: &Context) {
    let Some(live) = context.live() else { return };
    for ending in live.value.endings.iter().take(writer.room().into()) {
        let (style, glyph) = writer.theme().outcome(*ending);
        writer.put(glyph, if live.is_stale { writer.theme().faint() } else { style });
    }
}

fn estimate(writer: &mut LineWriter, context: &Context) {
    // An estimate that is still moving would read as a second answer.
    let Some(live) = fresh_runs(context).filter(|_| !context.is_simulating()) else {
        writer.put_best(&["simulating, as a check", "simulating"], writer.theme().dim());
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
    writer.put_best(&texts, writer.theme().dim());
}
