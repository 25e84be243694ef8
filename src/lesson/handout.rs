//! What a handout says of each lesson, and the handout as Markdown.

use super::redaction::Redactor;
use super::{Agenda, Lesson, LessonKind, Page, Phase, Table};
use crate::analysis::wording::words;
use crate::base::markdown::{escape, fenced};
use crate::base::text::plural;
use crate::scenario::Scenario;

pub const INSTRUCTION: &str = "At each question, write your prediction down before the answer is shown.";

const GAME_BLANKS: [&str; 3] = ["Your code", "The decision that cost you most", "What you would do first next time"];

const PAPER: &str =
    "The paper: Stephens and Salawu, “Mathematical Framing for Different Agent Strategies”, arXiv 2512.04469";

/// One lesson's part of a handout. Its texts are plain, and each format escapes them.
pub struct LessonSheet<'a> {
    pub lesson: &'a Lesson,
    pub title: String,
    /// The command that plays the lesson.
    pub command: String,
    pub items: Vec<SheetItem>,
    /// The board to draw beside it, unless that would show an answer, or what the game hides.
    pub pictured: Option<&'a Scenario>,
}

pub enum SheetItem {
    Page(Phase, String),
    /// A page that is only read, before any question.
    Prose(String),
    Table(Table),
    /// Choices or goals, each with whether it is ticked.
    Boxes(Vec<(String, bool)>),
    /// A line to write on, with its label.
    Blank(&'static str),
    Answer(String),
    Hint(String),
}

pub fn title(agenda: &Agenda, answers: bool) -> String {
    format!("{}{}", agenda.title, if answers { ", with answers" } else { "" })
}

/// The paper, and then what the lessons cite.
pub fn sources(agenda: &Agenda) -> Vec<&str> {
    let mut sources = vec![PAPER];
    for source in agenda.lessons.iter().flat_map(|lesson| &lesson.sources) {
        if !sources.contains(&source.as_str()) {
            sources.push(source);
        }
    }
    sources
}

/// Without `answers`, the pages after a question are left out, but for the tables that give no answer away.
pub fn sheets(agenda: &Agenda, answers: bool) -> Vec<LessonSheet<'_>> {
    let redactor = if answers { Redactor::default() } else { Redactor::of(agenda) };
    agenda.lessons.iter().map(|lesson| sheet(lesson, answers, &redactor)).collect()
}

fn sheet<'a>(lesson: &'a Lesson, answers: bool, redactor: &Redactor) -> LessonSheet<'a> {
    let heading = &lesson.heading;
    let first = lesson.first_question().unwrap_or(&lesson.pages[0]);
    let mut items = Vec::new();
    for page in &lesson.pages {
        let reveals_answer = match page.phase {
            Phase::Predict => false,
            Phase::Reveal | Phase::Try => lesson.follows_question(page),
            Phase::Keep => true,
        };
        if answers || !reveals_answer {
            items.extend(page_items(lesson, page, answers, redactor));
        }
        // Any figure in a table could be an answer, or lead to one.
        let table = page.table.as_ref().filter(|table| answers || !reveals_answer || !table.quotes_figures);
        items.extend(table.map(|table| SheetItem::Table(redactor.redact_table(table, page))));
    }
    if heading.kind == LessonKind::Game && !answers {
        items.extend(GAME_BLANKS.map(SheetItem::Blank));
    }
    if heading.keep.is_some() && heading.kind != LessonKind::Challenge && !answers {
        items.push(SheetItem::Blank("One sentence to keep"));
    }
    if heading.kind == LessonKind::Challenge && !answers {
        items.extend(["Your best design", "Its figures"].map(SheetItem::Blank));
    }
    // A real case's answer is a measured value, so no scene shows it.
    let answer = first.answer.filter(|_| answers && first.measurement.is_none());
    let scene = &lesson.scenes[answer.unwrap_or(first.opens_on)];
    let prefix = if heading.kind == LessonKind::Challenge { "Challenge: " } else { "" };
    LessonSheet {
        lesson,
        title: format!("{prefix}{}", heading.title),
        command: format!("agentboard learn {}", shlex::try_quote(&heading.name).unwrap_or_default()),
        items,
        pictured: (!redactor.is_answer_shown_by(scene) && heading.kind != LessonKind::Game).then_some(&scene.scenario),
    }
}

fn page_items(lesson: &Lesson, page: &Page, answers: bool, redactor: &Redactor) -> Vec<SheetItem> {
    let text = redactor.fill(&page.templates.text, lesson, page);
    let is_prose = page.phase == Phase::Reveal && !lesson.follows_question(page);
    let mut items = vec![if is_prose { SheetItem::Prose(text) } else { SheetItem::Page(page.phase, text) }];
    let mut boxes = Vec::new();
    for (template, (_, is_true)) in page.templates.choices.iter().zip(&page.choices) {
        boxes.push((redactor.fill(template, lesson, page), answers && *is_true));
    }
    if lesson.heading.kind == LessonKind::Challenge {
        for goal in &page.until {
            let goal = goal.describe(&lesson.scenes, lesson.scenes.start().evaluated());
            boxes.push((redactor.redact_literals(goal, page), false));
        }
    }
    if !boxes.is_empty() {
        items.push(SheetItem::Boxes(boxes));
    } else if page.phase == Phase::Predict && !answers {
        items.push(SheetItem::Blank("Your answer"));
    }
    if answers {
        items.extend(page_answers(lesson, page));
    }
    items
}

fn page_answers(lesson: &Lesson, page: &Page) -> Vec<SheetItem> {
    let mut items = Vec::new();
    if let Some((figure, truth)) = lesson.truth(page) {
        let show = |value| words::figure(figure, value);
        let lead = if page.choices.is_empty() { "Answer" } else { "The board then shows" };
        let mut answer = format!("{lead}: {} {}", words::label(figure), show(truth));
        if let Some(measurement) = &page.measurement {
            let [textbook, calibrated] = measurement.predictions(&lesson.scenes).map(show);
            answer += &format!(", as measured. The textbook says {textbook}, and calibrated {calibrated}");
        }
        items.push(SheetItem::Answer(answer + "."));
    }
    items.extend(page.hints.iter().cloned().map(SheetItem::Hint));
    if !page.done.is_empty() {
        items.push(SheetItem::Answer(page.done.clone()));
    }
    let index = lesson.pages.iter().position(|other| std::ptr::eq(other, page));
    if let Some(challenge) = index.and_then(|index| lesson.challenge(index)) {
        items.push(SheetItem::Answer(format!("Par: {}.", challenge.recipe())));
    }
    items
}

pub fn markdown(agenda: &Agenda, answers: bool) -> String {
    let mut text = format!("# {}\n\n{INSTRUCTION}\n\n", escape(&title(agenda, answers)));
    for sheet in sheets(agenda, answers) {
        text += &format!("## {}\n\n", escape(&sheet.title));
        if let Some(minutes) = sheet.lesson.heading.minutes {
            text += &format!("About {}.\n\n", plural(minutes.into(), "minute"));
        }
        text += &fenced("sh", &sheet.command);
        text += "\n";
        text.extend(sheet.items.iter().map(item_as_markdown));
    }
    text += "## Sources\n\n";
    text.extend(sources(agenda).into_iter().map(|source| format!("- {}\n", escape(source))));
    text
}

fn item_as_markdown(item: &SheetItem) -> String {
    let tick_box =
        |(label, is_ticked): &(String, bool)| format!("- [{}] {}\n", if *is_ticked { 'x' } else { ' ' }, escape(label));
    match item {
        SheetItem::Page(phase, text) => format!("**{}.** {}\n\n", phase.word(), escape(text)),
        SheetItem::Prose(text) => format!("{}\n\n", escape(text)),
        SheetItem::Table(table) => table_as_markdown(table),
        SheetItem::Boxes(boxes) => boxes.iter().map(tick_box).collect::<String>() + "\n",
        SheetItem::Blank(label) => format!("{label}: {}\n\n", "\\_".repeat(20)),
        SheetItem::Answer(text) => format!("> {}\n\n", escape(text)),
        SheetItem::Hint(text) => format!("Hint: {}\n\n", escape(text)),
    }
}

fn table_as_markdown(table: &Table) -> String {
    let line =
        |cells: &[String]| format!("| {} |\n", cells.iter().map(|cell| escape(cell)).collect::<Vec<_>>().join(" | "));
    let width = table.rows[0].len();
    let mut headings = table.columns.clone();
    headings.resize(width, String::new());
    let mut text = format!("**{}**\n\n{}|{}\n", escape(&table.title), line(&headings), "---|".repeat(width));
    text.extend(table.rows.iter().map(|row| line(row)));
    if !table.note.is_empty() {
        text += &format!("\n{}\n", escape(&table.note));
    }
    text + "\n"
}
