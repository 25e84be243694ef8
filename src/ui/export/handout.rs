//! The handout as one HTML file that prints: the lessons with their pictures, the levers, a worksheet and the sources.

use crate::analysis::lever::Lever;
use crate::base::work::Work;
use crate::lesson::handout::{self, INSTRUCTION, LessonSheet, SheetItem};
use crate::lesson::{Agenda, LessonKind, LessonPane, Phase, Table};
use crate::scenario::{Field, Section, ValueKind, fields};
use crate::ui::pane::Pane;
use crate::ui::widgets::theme::{Palette, Theme};

const STYLE: &str = include_str!("style.css");
const WORKSHEET: &str = include_str!("worksheet.html");
/// Empty axes, which stand in for a picture that would show an answer.
const SKETCH: &str = include_str!("sketch.html");

const CAVEAT: &str = "The figures are exact for a mathematical model. The size of each lever's effect is an \
                      assumption of that model, not a measurement.";

/// The sheet of levers always has these, and any others that the agenda's lessons offer.
const MAIN_LEVERS: [&Field; 10] = [
    &fields::STRATEGY_PROMPT,
    &fields::STRATEGY_UPDATE,
    &fields::STRATEGY_PARTITION,
    &fields::STRATEGY_INFERENCE,
    &fields::STRATEGY_ROUNDS,
    &fields::SAFEGUARDS_GATE,
    &fields::SAFEGUARDS_VOTERS,
    &fields::SAFEGUARDS_RETRIES,
    &fields::SAFEGUARDS_FALLBACK,
    &fields::OBJECTIVE_LAMBDA,
];

pub async fn html(agenda: &Agenda, answers: bool, work: &Work) -> String {
    let title = escape(&handout::title(agenda, answers));
    let mut page = format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{title}</title>\n<style>\n{STYLE}</style>\n</head>\n<body>\n\
         <header>\n<h1>{title}</h1>\n<p>{INSTRUCTION} {CAVEAT}</p>\n</header>\n"
    );
    for (number, sheet) in (1..).zip(handout::sheets(agenda, answers)) {
        let picture = picture(&sheet, answers, work).await;
        page += &lesson_section(number, &sheet, &picture);
    }
    page += &levers_section(agenda);
    page += WORKSHEET;
    page += "<section class=\"sources\">\n<h2>Sources</h2>\n<ul>\n";
    page.extend(handout::sources(agenda).into_iter().map(|source| format!("<li>{}</li>\n", escape(source))));
    page + "</ul>\n</section>\n</body>\n</html>\n"
}

pub(super) fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

async fn picture(sheet: &LessonSheet<'_>, answers: bool, work: &Work) -> String {
    let first = sheet.lesson.first_question().unwrap_or(&sheet.lesson.pages[0]);
    let Some(scenario) = sheet.pictured else {
        let asks_for_share = first.phase == Phase::Predict && sheet.lesson.figure.is_share();
        return if asks_for_share { SKETCH.into() } else { String::new() };
    };
    let mut scenario = scenario.clone();
    if scenario.name.is_empty() {
        scenario.name.clone_from(&sheet.lesson.heading.title);
    }
    // A tour's text is printed whole, and speaks of the curve if any page shows it.
    let tours_curve = sheet.lesson.heading.kind == LessonKind::Tour
        && sheet.lesson.pages.iter().any(|page| page.phase == Phase::Reveal && page.focus == LessonPane::Curve);
    // The levers and the matrix show the figures of other designs, and so the answers.
    let pane = match first.focus {
        _ if tours_curve => Pane::Curve,
        LessonPane::Chain | LessonPane::Link => Pane::Chain,
        LessonPane::Cost => Pane::Cost,
        LessonPane::Repeats => Pane::Repeats,
        _ => Pane::Curve,
    };
    let caption = match first.phase {
        Phase::Predict if answers && first.measurement.is_none() => "The answer.",
        Phase::Predict => "Before the change.",
        _ => "At the start.",
    };
    let svg = super::pane(&scenario, pane, Theme { palette: Palette::Light, ..Theme::default() }, work).await;
    format!("<figure>\n{svg}<figcaption>{caption}</figcaption>\n</figure>\n")
}

fn lesson_section(number: usize, sheet: &LessonSheet, picture: &str) -> String {
    let heading = &sheet.lesson.heading;
    let minutes = heading.minutes.map_or(String::new(), |minutes| format!("{minutes} min · "));
    // The picture is of the question's board, so it stands beside the question.
    let question = sheet.items.iter().position(|item| matches!(item, SheetItem::Page(Phase::Predict, _)));
    let (opening, rest) = sheet.items.split_at(question.unwrap_or(0));
    let [opening, rest] = [opening, rest].map(|items| items.iter().map(item_as_html).collect::<String>());
    format!(
        "<section class=\"lesson\">\n<h2>{number}. {} <small>{minutes}<code>{}</code></small></h2>\n\
         {opening}{picture}{rest}</section>\n",
        escape(&sheet.title),
        escape(&sheet.command),
    )
}

fn item_as_html(item: &SheetItem) -> String {
    let tick_box = |(label, is_ticked): &(String, bool)| {
        format!("<li>{} {}</li>\n", if *is_ticked { '☑' } else { '☐' }, escape(label))
    };
    match item {
        SheetItem::Prose(text) => format!("<p>{}</p>\n", escape(text)),
        SheetItem::Table(table) => table_as_html(table),
        SheetItem::Page(phase, text) => format!("<p><b>{}.</b> {}</p>\n", phase.word(), escape(text)),
        SheetItem::Boxes(boxes) => {
            format!("<ul class=\"boxes\">\n{}</ul>\n", boxes.iter().map(tick_box).collect::<String>())
        }
        SheetItem::Blank(label) => format!("<p class=\"blank\">{label}:</p>\n"),
        SheetItem::Answer(text) => format!("<p class=\"answer\">{}</p>\n", escape(text)),
        SheetItem::Hint(text) => format!("<p><i>Hint:</i> {}</p>\n", escape(text)),
    }
}

fn table_as_html(table: &Table) -> String {
    let row = |cells: &[String], tag: &str| {
        let cells: String = cells.iter().map(|cell| format!("<{tag}>{}</{tag}>", escape(cell))).collect();
        format!("<tr>{cells}</tr>\n")
    };
    let mut html = format!(
        "<table class=\"text\">\n<caption>{} <small>{}</small></caption>\n",
        escape(&table.title),
        escape(&table.note)
    );
    if !table.columns.is_empty() {
        html += &row(&table.columns, "th");
    }
    html.extend(table.rows.iter().map(|cells| row(cells, "td")));
    html + "</table>\n"
}

fn levers_section(agenda: &Agenda) -> String {
    let mut levers = MAIN_LEVERS.to_vec();
    let offered = agenda.lessons.iter().flat_map(|lesson| &lesson.pages).flat_map(|page| &page.levers);
    for key in offered.filter_map(Lever::key) {
        if !levers.contains(&key.field) {
            levers.push(key.field);
        }
    }
    let (design, facts): (Vec<_>, Vec<_>) = levers
        .into_iter()
        .partition(|field| matches!(field.section, Section::Strategy | Section::Safeguards | Section::WholeRun));
    format!(
        "<section class=\"sheet\">\n<h2>The levers</h2>\n\
         <p>A lever is a setting that you can move on the board. The letters are the paper's. \
         Under each name is its key, which you write in a file or after <code>--set</code>.</p>\n{}{}</section>\n",
        lever_table("The design", &design),
        lever_table("The task, and what you value", &facts),
    )
}

fn lever_table(heading: &str, levers: &[&Field]) -> String {
    let row = |field: &&Field| {
        let settings = match field.kind {
            ValueKind::Choice(words) => words.join(", "),
            kind => kind.describe(),
        };
        format!(
            "<tr><td><b>{} {}</b><br><code>{}</code></td><td>{}</td><td>{}</td></tr>\n",
            field.symbol,
            escape(field.label),
            escape(field.key),
            escape(field.help),
            escape(&settings),
        )
    };
    format!(
        "<table class=\"levers\">\n<thead><tr><th>{heading}</th><th>What it is</th><th>Settings</th></tr></thead>\n\
         {}</table>\n",
        levers.iter().map(row).collect::<String>()
    )
}
