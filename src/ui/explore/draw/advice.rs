//! What to change first, and then every other move and step that would gain.

use ratatui::layout::Rect;

use super::answer::{self, Answer};
use crate::analysis::advise::proposal::{Part, Proposal};
use crate::analysis::advise::{self, Advice, Weakness, from_runs};
use crate::analysis::wording::{unmeasured, words};
use crate::analysis::{experiments, uncertainty};
use crate::engine::{Figure, Figures};
use crate::scenario::Scenario;
use crate::ui::canvas::{Canvas, LineWriter, go_to, scrolled, split_top, wrap};
use crate::ui::context::Context;
use crate::ui::explore::wording::{figure_name, ranking_note};
use crate::ui::widgets::outcome_bar;

const QUESTION: &str = "What should I change first?";
const COLUMN_WIDTH: u16 = 8;
/// The table is no wider than this, so that its figures stay near their rows.
const WIDEST_TABLE: u16 = 100;
const MOST_FINDINGS: usize = 3;

/// A line of the list.
enum Line<'a> {
    Heading(&'static str),
    Text(String),
    /// One line of the name of a row that can be selected. Only its first line has the figures.
    Row {
        place: usize,
        text: String,
        figures: Option<&'a Figures>,
    },
}

/// The `cursor` counts the moves first, then the steps.
pub fn draw(canvas: &mut Canvas, area: Rect, context: &Context, advice: &Advice, cursor: usize) {
    let scenario = context.scenario();
    let findings = findings(advice);
    let inner = answer::pane(canvas, area, &in_words(advice, scenario));
    if canvas.theme.is_picture_only {
        before_and_after(canvas, inner, advice, cursor, scenario);
    } else {
        let table = Rect { x: inner.x.saturating_sub(1), width: (inner.width + 1).min(WIDEST_TABLE), ..inner };
        let (scroll, count) = list(canvas, table, context, advice, findings.get(1..).unwrap_or_default(), cursor);
        canvas.scrollbar(Rect { y: table.y + 1, height: table.height, ..area }, scroll, count);
        if scenario.is_design_unknown() {
            canvas.corner_note(area, QUESTION, "any lever may be in use already", canvas.theme.warning());
        }
    }
}

/// A line about the selected row.
pub fn about(context: &Context, advice: &Advice, cursor: usize) -> String {
    match advice.proposals.get(cursor) {
        Some(proposal) => about_proposal(proposal, context.scenario(), context.rank_by),
        None => advice
            .steps
            .get(cursor - advice.proposals.len())
            .map_or(String::new(), |step| about_step(step, context.rank_by)),
    }
}

/// What the user's own runs show, as sentences.
fn findings(advice: &Advice) -> Vec<String> {
    let sentence = |finding: &from_runs::RunFinding| match finding {
        from_runs::RunFinding::Limit { .. } => format!("{} It was chosen on these runs.", finding.sentence()),
        _ => finding.sentence(),
    };
    from_runs::shown(&advice.findings).take(MOST_FINDINGS).map(sentence).collect()
}

/// What the runs show comes before what the model says.
pub fn in_words(advice: &Advice, scenario: &Scenario) -> Answer {
    let text = match (findings(advice).first(), advice.proposals.first()) {
        (Some(finding), _) => format!("From your runs: {finding}"),
        (None, Some(proposal)) => format!("{}.", advise::report::instructions(&proposal.settings, scenario)),
        (None, None) => "No one change to the design would gain.".into(),
    };
    Answer { question: QUESTION.into(), text }
}

/// The name and the figures of each row that can be selected.
fn row<'a>(advice: &'a Advice, place: usize, scenario: &Scenario) -> Option<(String, &'a Figures)> {
    match advice.proposals.get(place) {
        Some(proposal) => Some((advise::report::instructions(&proposal.settings, scenario), &proposal.figures)),
        None => advice.steps.get(place - advice.proposals.len()).map(|step| (step.name.clone(), &step.figures)),
    }
}

fn about_proposal(proposal: &Proposal, scenario: &Scenario, by: Figure) -> String {
    let (key, _) = proposal.settings[0];
    let mut sentences = Vec::new();
    if advise::report::is_conditional(key, scenario) {
        sentences.push("This holds if it is not done yet.".to_owned());
    }
    let needs = advise::report::needs(&proposal.settings, scenario);
    sentences.extend(needs.as_ref().map(|needs| format!("It needs {needs}.")));
    if let Some(forecast) = &proposal.forecast {
        let range = uncertainty::report::gain_range(forecast, by);
        sentences.push(format!("The gain in {} is 95% likely to lie from {range}.", figure_name(by)));
        sentences.extend(advise::assumptions::assumptions(forecast, scenario, 1).filter(|_| needs.is_none()).map(
            |names| {
                let mark = if names.contains('*') { " (* is a guess)" } else { "" };
                format!("It rests on {names}{mark}.")
            },
        ));
    }
    let citations: Vec<_> = proposal.citations(scenario).iter().map(experiments::wording::citation).collect();
    let note = if citations.is_empty() { ranking_note(by) } else { "" };
    let own = format!("{}{note}", sentences.join(" ")).trim().to_owned();
    [own].into_iter().filter(|own| !own.is_empty()).chain(citations).collect::<Vec<_>>().join("\n")
}

fn about_step(step: &Weakness, by: Figure) -> String {
    let doubt = step.intervals.map_or(String::new(), |intervals| {
        let range = words::signed_range(by, intervals.gain);
        format!(" The gain in {} may be {range}, since only whole runs were scored.", figure_name(by))
    });
    format!("Enter halves the errors of {}.{doubt}", step.name)
}

fn lines<'a>(advice: &'a Advice, findings: &[String], context: &Context, columns: u16) -> Vec<Line<'a>> {
    let scenario = context.scenario();
    let text = |text: &str| wrap(text, columns + 3 * COLUMN_WIDTH).into_iter().map(Line::Text);
    let row_lines = |place: usize| {
        let Some((name, figures)) = row(advice, place, scenario) else { return Vec::new() };
        let line = |(line, text)| Line::Row { place, text, figures: (line == 0).then_some(figures) };
        wrap(&name, columns).into_iter().enumerate().map(line).collect()
    };
    let mut lines = Vec::new();
    let mut add = |heading: &'static str, under: Vec<Line<'a>>| {
        if !under.is_empty() {
            lines.push(Line::Heading(heading));
            lines.extend(under);
        }
    };
    let no_finding = (advice.findings.is_empty() && scenario.observed.is_some())
        .then(|| from_runs::why_none(scenario, context.solved().observed_as_is.is_some()));
    add(Part::Runs.title(), findings.iter().map(String::as_str).chain(no_finding).flat_map(text).collect());
    for (part, heading) in
        [(Part::Model, "Where the model has been tested"), (Part::Experiment, "Less sure: worth an experiment")]
    {
        let places = (0..advice.proposals.len()).filter(|&place| advice.proposals[place].part == part);
        add(heading, places.flat_map(row_lines).collect());
    }
    let unranked = unmeasured::why_unranked(scenario).filter(|_| advice.steps.is_empty());
    let steps = (0..advice.steps.len()).flat_map(|step| row_lines(advice.proposals.len() + step));
    add("If one step made half as many errors", steps.chain(unranked.into_iter().flat_map(text)).collect());
    let next = advice.trust.as_ref().map(|trust| uncertainty::report::next_in_brief(trust, scenario));
    add("To be surer", next.as_deref().into_iter().flat_map(text).collect());
    lines
}

/// Draws the table, and returns the selected line and how many lines there are.
fn list(
    canvas: &mut Canvas,
    area: Rect,
    context: &Context,
    advice: &Advice,
    findings: &[String],
    cursor: usize,
) -> (usize, usize) {
    let theme = canvas.theme;
    let by = context.rank_by;
    let columns = [Figure::Success, Figure::Dollars, if by == Figure::Success { Figure::Seconds } else { by }];
    let name_width = area.width.saturating_sub(3 * COLUMN_WIDTH + 3);
    let cells = |writer: &mut LineWriter, figures: &Figures, style| {
        writer.at(name_width + 3);
        for figure in columns {
            writer.number(&words::figure_of(figure, figures), COLUMN_WIDTH, style);
        }
    };
    let mut writer = canvas.line(area, 0);
    writer.at(name_width + 3);
    for figure in columns {
        let heading = if figure == Figure::PaperScore { "score".into() } else { words::label(figure) };
        writer.number(&heading, COLUMN_WIDTH, theme.dim());
    }
    cells(canvas.line(area, 1).skip(1).put("With no change", theme.dim()), &advice.now, theme.dim());

    let (_, body) = split_top(area, 2);
    let lines = lines(advice, findings, context, name_width);
    let selected = lines.iter().position(|line| matches!(line, Line::Row { place, .. } if *place == cursor));
    // At the first row, what comes before it stays on show.
    let scroll = selected.filter(|line| cursor > 0 || *line >= usize::from(body.height)).unwrap_or(0);
    for (row, line) in scrolled(scroll, lines.len(), body.height) {
        match &lines[line] {
            Line::Heading(heading) => {
                canvas.line(body, row).skip(1).put(heading, theme.strong());
            }
            Line::Text(text) => {
                canvas.line(body, row).skip(3).put(text, theme.plain());
            }
            Line::Row { place, text, figures } => {
                let style = if *place == cursor { theme.accent() } else { theme.plain() };
                let mut writer = canvas.item(body, row, selected == Some(line), go_to(*place));
                writer.skip(2).put(text, style);
                if let Some(figures) = figures {
                    cells(&mut writer, figures, style);
                }
            }
        }
    }
    (scroll, lines.len())
}

/// The outcomes as they are, and under the selected row.
fn before_and_after(canvas: &mut Canvas, area: Rect, advice: &Advice, cursor: usize, scenario: &Scenario) {
    let theme = canvas.theme;
    let after = row(advice, cursor, scenario).map(|(name, figures)| match cursor {
        _ if cursor >= advice.proposals.len() => (format!("With half the errors in {name}"), figures),
        0 if findings(advice).is_empty() => ("With that change".into(), figures),
        _ => (name, figures),
    });
    let mut rest = area;
    for (name, figures) in [("With no change".to_owned(), &advice.now)].into_iter().chain(after) {
        rest = answer::text(canvas, rest, &name, theme.strong());
        outcome_bar::draw(&mut canvas.line(rest, 0), figures, rest.width, false);
        let [right, cost] = [Figure::Success, Figure::Dollars].map(|figure| words::figure_of(figure, figures));
        canvas.line(rest, 1).put(&format!("{right} right, for {cost} a request"), theme.plain());
        rest = split_top(rest, 3).1;
    }
}
