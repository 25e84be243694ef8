//! The three parts of advice, and every step, ranked by its gain.

use ratatui::layout::Rect;

use crate::analysis::advise::proposal::{Part, Proposal};
use crate::analysis::advise::{self, Advice, from_runs};
use crate::analysis::wording::{unmeasured, words};
use crate::analysis::{experiments, uncertainty};
use crate::engine::Figure;
use crate::scenario::Scenario;
use crate::ui::canvas::{Canvas, LineWriter, go_to, padded, scrolled, split_bottom, width, wrap};
use crate::ui::context::Context;
use crate::ui::widgets::brief;

const GAIN_WIDTH: u16 = 7;
/// Room for any ticket that holds no name.
const NAME_WIDTH: u16 = 40;
const INTERVAL_WIDTH: u16 = 23;
const LEAST_ROOM_FOR_PRICE: u16 = 14;
const LONGEST_BAR: u16 = 50;
const MOST_FINDINGS: usize = 3;

/// A line of the upper pane.
enum Line {
    Heading(Part),
    Text(String),
    /// The place of a proposal.
    Proposal(usize),
}

/// Draws both lists, and returns a line about the selected row. The `cursor` counts the moves first, then the steps.
pub fn draw(canvas: &mut Canvas, area: Rect, context: &Context, advice: &Advice, cursor: usize) -> String {
    let unranked = unmeasured::why_unranked(context.scenario()).filter(|_| advice.steps.is_empty());
    let rows = unranked.map_or(advice.steps.len(), |reason| wrap(reason, area.width.saturating_sub(4)).len());
    let step_rows = (rows as u16).saturating_add(2).min(area.height / 3);
    let (top, low) = split_bottom(area, step_rows);
    parts(canvas, top, context, advice, cursor);
    if let Some(reason) = unranked {
        let inner = padded(canvas.pane(low, "Steps", false));
        canvas.paragraph(inner, reason, canvas.theme.dim());
    } else {
        steps(canvas, low, context.rank_by, advice, cursor);
    }
    match advice.proposals.get(cursor) {
        Some(selected) => {
            let mut lines = vec![about_proposal(selected, context.scenario(), advice)];
            lines.extend(selected.citations(context.scenario()).iter().map(experiments::wording::citation));
            lines.join("\n")
        }
        None => {
            let Some(step) = advice.steps.get(cursor - advice.proposals.len()) else { return String::new() };
            format!(
                "Halve the errors of {}: {}. Enter does it.",
                step.name,
                advise::report::price(&advice.now, &step.figures)
            )
        }
    }
}

fn about_proposal(proposal: &Proposal, scenario: &Scenario, advice: &Advice) -> String {
    let (key, _) = proposal.settings[0];
    let opening = if advise::report::is_conditional(key, scenario) { "If not done yet" } else { "Forecast" };
    let price = advise::report::price(&advice.now, &proposal.figures);
    if let Some(needs) = advise::report::needs(&proposal.settings, scenario) {
        return format!("{opening}: {price}. Needs {needs}.");
    }
    match proposal.forecast.as_ref().and_then(|forecast| advise::assumptions::assumptions(forecast, scenario, 1)) {
        Some(names) if names.contains('*') => format!("{opening}: {price}. Rests on {names} (* is a guess)."),
        Some(names) => format!("{opening}: {price}. Rests on {names}."),
        None => format!("{opening}: {price}. Enter does it."),
    }
}

fn lines(advice: &Advice, scenario: &Scenario, columns: u16) -> Vec<Line> {
    let sentence = |finding: &from_runs::RunFinding| match finding {
        from_runs::RunFinding::Limit { .. } => format!("{} It was chosen on these runs.", finding.sentence()),
        _ => finding.sentence(),
    };
    let mut texts: Vec<String> = from_runs::shown(&advice.findings).take(MOST_FINDINGS).map(sentence).collect();
    if texts.is_empty() {
        texts.push(from_runs::why_none(scenario).into());
    }
    let mut lines = vec![Line::Heading(Part::Runs)];
    lines.extend(texts.iter().flat_map(|text| wrap(text, columns)).map(Line::Text));
    for part in [Part::Model, Part::Experiment] {
        lines.push(Line::Heading(part));
        let places = (0..advice.proposals.len()).filter(|&place| advice.proposals[place].part == part);
        lines.extend(places.map(Line::Proposal));
        if advice.proposals_in(part).next().is_none() {
            lines.push(Line::Text("No such move would gain.".into()));
        }
    }
    lines
}

fn proposal_row(writer: &mut LineWriter, context: &Context, advice: &Advice, place: usize, is_selected: bool) {
    let theme = writer.theme();
    let proposal = &advice.proposals[place];
    let name = advise::report::instructions(&proposal.settings, context.scenario());
    gain_and_name(writer, context.rank_by, proposal.gain, &name, is_selected);
    let interval = proposal
        .forecast
        .as_ref()
        .map(|forecast| format!("95%: {}", uncertainty::report::gain_range(forecast, context.rank_by)));
    let interval = interval.unwrap_or_default();
    if width(&interval) <= writer.room() {
        writer.cell(&interval, INTERVAL_WIDTH.max(width(&interval) + 2).min(writer.room()), theme.dim());
    }
    if writer.room() >= LEAST_ROOM_FOR_PRICE {
        let price = advise::report::price(&advice.now, &proposal.figures);
        let short_price = price.replace(" points", "").replace("for ", "");
        let fitting = brief::clauses(&short_price, writer.room()).to_owned();
        writer.put_best(&[price, short_price, fitting], theme.dim());
    }
}

fn parts(canvas: &mut Canvas, area: Rect, context: &Context, advice: &Advice, cursor: usize) {
    let theme = canvas.theme;
    let title = format!("What to change, by gain in {}", words::label(context.rank_by));
    let inner = canvas.pane(area, &title, false);
    if context.scenario().is_design_unknown() {
        canvas.corner_note(area, &title, "any lever may be in use already", theme.warning());
    }
    let lines = lines(advice, context.scenario(), inner.width.saturating_sub(4));
    let selected = lines.iter().position(|line| matches!(line, Line::Proposal(place) if *place == cursor));
    // At the first proposal, the part that comes before it stays on show.
    let scroll = selected.filter(|line| cursor > 0 || *line >= usize::from(inner.height)).unwrap_or(0);
    for (row, line) in scrolled(scroll, lines.len(), inner.height) {
        match &lines[line] {
            Line::Heading(part) => {
                canvas.line(padded(inner), row).put(part.title(), theme.strong());
            }
            Line::Text(text) => {
                canvas.line(padded(inner), row).skip(2).put(text, theme.plain());
            }
            Line::Proposal(place) => {
                let mut writer = canvas.item(inner, row, *place == cursor, go_to(*place));
                proposal_row(&mut writer, context, advice, *place, *place == cursor);
            }
        }
    }
    canvas.scrollbar(area, scroll, lines.len());
    if let Some(trust) = &advice.trust {
        canvas.footnote(area, &uncertainty::report::next_in_brief(trust, context.scenario()));
    }
}

fn steps(canvas: &mut Canvas, area: Rect, by: Figure, advice: &Advice, cursor: usize) {
    let theme = canvas.theme;
    let first = advice.proposals.len();
    let scroll = cursor.saturating_sub(first);
    let inner = canvas.pane(area, "Steps, by the gain from halving their error rate", false);
    let largest = advice.steps.iter().map(|step| step.gain).fold(1e-12, f64::max);
    for (row, place) in scrolled(scroll, advice.steps.len(), inner.height) {
        let step = &advice.steps[place];
        let is_selected = first + place == cursor;
        let mut writer = canvas.item(inner, row, is_selected, go_to(first + place));
        gain_and_name(&mut writer, by, step.gain, &step.name, is_selected);
        if let Some(intervals) = step.intervals {
            writer.put_whole(&format!("95%: {}", words::signed_range(by, intervals.gain)), theme.dim());
            continue;
        }
        let room = writer.room().saturating_sub(1).min(LONGEST_BAR);
        let length = (step.gain / largest * f64::from(room)).round() as u16;
        writer.repeat("━", length, theme.verdict(true));
    }
    canvas.scrollbar(area, scroll, advice.steps.len());
    if advice.steps.iter().any(|step| step.intervals.is_some()) {
        canvas.footnote(area, "Only whole runs were scored, so the order is unsure.");
    }
}

fn gain_and_name(writer: &mut LineWriter, by: Figure, gain: f64, name: &str, is_selected: bool) {
    let theme = writer.theme();
    let is_noticeable = words::difference(by, gain).is_some();
    let gain_style = if is_noticeable { theme.verdict(gain > 0.0).bold() } else { theme.dim() };
    writer.number(&words::signed(by, gain), GAIN_WIDTH, gain_style).skip(2);
    let shortened = format!("{}, and more", brief::clauses(name, writer.room().saturating_sub(width(", and more"))));
    let name = if width(name) > writer.room() && !shortened.starts_with(',') { &shortened } else { name };
    writer.cell(
        name,
        NAME_WIDTH.max(width(name).saturating_add(2)),
        if is_selected { theme.accent() } else { theme.plain() },
    );
}
