//! What becomes of 100 requests, what each costs, and the score, with the change in each.

use ratatui::layout::Rect;

use super::placeholders;
use crate::analysis::wording::words;
use crate::base::text::plural;
use crate::engine::simulation::Ending;
use crate::engine::{Figure, Figures};
use crate::lesson::LessonPane;
use crate::ui::assumptions::AssumptionSources;
use crate::ui::canvas::{Canvas, LineWriter, padded, split_left, split_top, width};
use crate::ui::context::Context;
use crate::ui::widgets::big_text;
use crate::ui::widgets::outcome_bar::{self, ENDINGS};

/// A pane with this much room inside has padding on both sides, and a key to its bar.
const ROOMY_LINE: u16 = 32;
/// Changes stand no further to the right than this, so that they are near their figures.
const WIDEST_LINE: u16 = 44;
const COUNT_WIDTH: u16 = 4;

#[derive(Clone, Copy, PartialEq)]
enum OutcomeLine {
    Bar,
    Figure(Figure),
    /// The same figure in the recorded runs, and its value.
    Observed(Figure, f64),
    /// The end of the label above it, or a word on its figure.
    Remark(&'static str),
    Blank,
}

/// How much a line is needed, from most to least. Where rows are short, the least needed lines go first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum LineNeed {
    Headline,
    Failures,
    CostAndScore,
    Observed,
    Time,
    Bar,
    Cause,
    PaperScore,
    Remark,
    Detail,
    Spacing,
    Extra,
}

pub fn draw(canvas: &mut Canvas, area: Rect, context: &Context) {
    let theme = canvas.theme;
    let headline = context.play.map_or(Figure::Success, |play| play.figure());
    let inner = border(canvas, area, context, headline);
    let body = if theme.presenting { large_headline(canvas, inner, context, headline) } else { inner };
    let mut lines = lines(context, headline, body.width);
    while lines.len() > body.height.into() {
        let least_needed = (0..lines.len()).max_by_key(|&place| lines[place].1).unwrap_or(0);
        lines.remove(least_needed);
    }
    for (row, (line, _)) in (0..).zip(lines) {
        let area = if line == OutcomeLine::Bar { body } else { split_left(body, WIDEST_LINE).0 };
        let writer = &mut canvas.line(area, row);
        match line {
            OutcomeLine::Bar => {
                let columns = body.width.saturating_sub(u16::from(body.width < ROOMY_LINE));
                if context.is_masked {
                    writer.repeat("░", columns, theme.faint());
                } else {
                    outcome_bar::draw(writer, &context.solved().figures, columns, true);
                }
            }
            OutcomeLine::Figure(figure) => figure_line(writer, context, figure),
            OutcomeLine::Observed(figure, value) => observed_line(writer, context, figure, value),
            OutcomeLine::Remark(remark) => {
                writer.put_whole(remark, theme.dim());
            }
            OutcomeLine::Blank => {}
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
        _ if area.width < 32 && has_note => "Of 100",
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
    if inner.width >= ROOMY_LINE + 2 { padded(inner) } else { split_left(inner, u16::from(inner.width > 21)).1 }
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
fn lines(context: &Context, headline: Figure, columns: u16) -> Vec<(OutcomeLine, LineNeed)> {
    let figures = &context.solved().figures;
    let occurs = |figure: Figure| figure.of(figures) > 0.0 && !context.is_masked;
    let spacing = (OutcomeLine::Blank, LineNeed::Spacing);
    let mut lines = vec![
        (OutcomeLine::Bar, LineNeed::Bar),
        (OutcomeLine::Bar, LineNeed::Extra),
        (OutcomeLine::Figure(Figure::Success), LineNeed::Headline),
        (OutcomeLine::Figure(Figure::Silent), LineNeed::Failures),
    ];
    if columns < ROOMY_LINE && change(context, Figure::Silent).is_some() {
        lines.push((OutcomeLine::Remark("     and unnoticed"), LineNeed::Remark));
    }
    // A line that came and went with the figures would give hidden ones away.
    let stopped_before = context.reference().is_some_and(|reference| reference.solved.figures.stopped > 0.0);
    if occurs(Figure::Stopped) || stopped_before || context.is_masked {
        lines.push((OutcomeLine::Figure(Figure::Stopped), LineNeed::Failures));
    }
    if has_loud_stops(figures) {
        let causes = Figure::STOP_CAUSES.into_iter().filter(|cause| occurs(*cause));
        lines.extend(causes.map(|cause| (OutcomeLine::Figure(cause), LineNeed::Cause)));
    }

    let shows_scores = context.play.is_none() || context.focus() == Some(LessonPane::Outcomes);
    // A lesson about a score shows the cost that the score charges for.
    let cost = match headline {
        Figure::PaperScore if !shows_scores => Figure::CollabCost,
        Figure::Score if !shows_scores => Figure::TotalCost,
        _ => Figure::Dollars,
    };
    lines.extend([
        spacing,
        (OutcomeLine::Figure(cost), LineNeed::CostAndScore),
        (OutcomeLine::Figure(Figure::Seconds), LineNeed::Time),
    ]);
    if occurs(Figure::ModelEscalations) {
        lines.push((OutcomeLine::Figure(Figure::ModelEscalations), LineNeed::Cause));
    }
    if shows_scores {
        lines.extend([spacing, (OutcomeLine::Figure(Figure::Score), LineNeed::CostAndScore)]);
        if context.figure() == Figure::PaperScore {
            lines.push((OutcomeLine::Figure(Figure::PaperScore), LineNeed::CostAndScore));
        } else if occurs(Figure::Messages) {
            lines.push((OutcomeLine::Figure(Figure::PaperScore), LineNeed::PaperScore));
        } else {
            lines.push((OutcomeLine::Remark("profit, 1 at best"), LineNeed::Detail));
        }
    }
    let place_of =
        |lines: &[(OutcomeLine, _)], figure| lines.iter().position(|(line, _)| *line == OutcomeLine::Figure(figure));
    if place_of(&lines, headline).is_none() {
        lines.extend([spacing, (OutcomeLine::Figure(headline), LineNeed::Headline)]);
    }
    if let Some(observed) = context.solved().observed_as_is.as_ref().filter(|_| !context.is_masked) {
        for figure in [Figure::Success, Figure::Dollars, Figure::Seconds] {
            if let Some((place, value)) = place_of(&lines, figure).zip(observed.figure(&figure.name())) {
                let need = if figure == Figure::Seconds { LineNeed::Detail } else { LineNeed::Observed };
                lines.insert(place + 1, (OutcomeLine::Observed(figure, value), need));
            }
        }
    }
    lines
}

/// A figure of the board, or a question mark while the figures are hidden.
fn figure_text(context: &Context, figure: Figure) -> String {
    if context.is_masked { "?".into() } else { words::figure_of(figure, &context.solved().figures) }
}

/// How a figure differs from the reference's, if that shows.
fn change(context: &Context, figure: Figure) -> Option<String> {
    let before = &context.reference().filter(|_| !context.is_masked)?.solved.figures;
    Some(words::shown_change(figure, figure.of(before), figure.of(&context.solved().figures)))
        .filter(|text| text != "0")
}

/// Whether the figure is shown as a count out of 100 requests.
fn is_count(figure: Figure) -> bool {
    Figure::OUTCOMES.contains(&figure) || Figure::STOP_CAUSES.contains(&figure)
}

fn figure_line(writer: &mut LineWriter, context: &Context, figure: Figure) {
    let theme = writer.theme();
    let is_roomy = writer.room() >= ROOMY_LINE;
    let text = figure_text(context, figure);
    // The paper's score needs its whole name more than its change.
    if let Some(change) = change(context, figure).filter(|_| is_roomy || figure != Figure::PaperScore) {
        let is_good = change.starts_with('+') == figure.more_is_better();
        let style = if figure == Figure::Stopped { theme.outcome(Ending::Stopped).0 } else { theme.verdict(is_good) };
        writer.right(&change, style).right(" ", style);
    }
    if !is_count(figure) {
        let (leads, tail) = phrase(figure);
        let room = writer.room().saturating_sub(width(&text));
        match leads.iter().find(|lead| width(lead) <= room).or(leads.last()) {
            Some(lead) => writer.put(lead, theme.plain()),
            None => writer.put(&words::label(figure), theme.plain()).skip(1),
        };
        writer.put(&text, theme.strong()).put_whole(tail, theme.dim());
        return;
    }
    let outcome = Figure::OUTCOMES.iter().position(|outcome| *outcome == figure);
    let (style, glyph) = outcome.map_or((theme.dim(), " "), |place| theme.outcome(ENDINGS[place]));
    if is_roomy {
        writer.put(glyph, style).skip(1);
    }
    let count = text.trim_end_matches('%');
    writer.number(count, COUNT_WIDTH.max(width(count)), style.bold()).skip(1);
    writer.put_best(count_labels(figure, context), theme.plain());
    if let Some(rarity) = words::one_in(figure.of(&context.solved().figures)).filter(|_| !context.is_masked) {
        writer.put_whole(&format!(": {rarity}"), theme.dim());
    }
}

/// The ways to say what became of some of the 100 requests, the longest first.
fn count_labels(figure: Figure, context: &Context) -> &'static [&'static str] {
    match figure {
        Figure::Success => &["right"],
        Figure::Silent => &["wrong, unnoticed", "wrong"],
        Figure::Stopped if context.is_masked || has_loud_stops(&context.solved().figures) => &["stopped"],
        Figure::Stopped => &["stopped by a check", "stopped"],
        Figure::StoppedByCheck => &["  by a check", " check"],
        Figure::StoppedByTurnLimit => &["  by a turn limit", " turn limit", " limit"],
        _ => &["  by a failure", " failure"],
    }
}

/// The ways to lead up to a figure, the longest first, and what follows it where there is room.
fn phrase(figure: Figure) -> (&'static [&'static str], &'static str) {
    match figure {
        Figure::Dollars => (&["Each costs ", "One costs ", "Each ", ""], ""),
        Figure::TotalCost => (&["Each costs ", "Each ", ""], " with waiting and messages"),
        Figure::CollabCost => (&["Each spends ", "Each ", ""], " on messages"),
        Figure::Seconds => (&["and takes ", "takes ", ""], ""),
        Figure::ModelEscalations => (&["and escalates ", "escalates "], " times"),
        Figure::Score => (&["Score "], ""),
        Figure::PaperScore => (&["Paper's score ", "Paper "], ""),
        _ => (&[], ""),
    }
}

/// Stands under the modelled figure.
fn observed_line(writer: &mut LineWriter, context: &Context, figure: Figure, value: f64) {
    let style = writer.theme().accent();
    let runs = plural(context.solved().compiled.scenario.observed.as_ref().map_or(0, |observed| observed.runs), "run");
    let value = words::figure(figure, value);
    writer.put_best(&[format!("  {value} observed in {runs}"), format!("  {value} observed")], style);
}
