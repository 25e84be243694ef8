//! Keeps the answers to an agenda's questions out of the learners' handout.

use super::condition::{Quantity, Subject};
use super::scene::LessonScene;
use super::template::Template;
use super::{Agenda, Lesson, Page, Table};
use crate::analysis::wording::words;
use crate::engine::Figure;

/// What is printed in place of a figure that answers another question.
const REDACTED: &str = "[shown in the lesson]";

/// These add up to 100%, so one can give another away.
const OUTCOMES: [Figure; 3] = [Figure::Success, Figure::Silent, Figure::Stopped];

/// The answers to hide. The default hides none.
#[derive(Default)]
pub struct Redactor<'a>(Vec<Answer<'a>>);

struct Answer<'a> {
    question: &'a Page,
    figure: Figure,
    value: f64,
}

impl Answer<'_> {
    fn text(&self) -> String {
        words::figure(self.figure, self.value)
    }

    fn is_shown_by(&self, scene: &LessonScene) -> bool {
        words::figure(self.figure, self.figure.of(&scene.figures)) == self.text()
    }

    fn is_given_away_by(&self, figure: Figure, scene: &LessonScene) -> bool {
        let asked = self.figure;
        let is_related = figure == asked || (OUTCOMES.contains(&figure) && OUTCOMES.contains(&asked));
        // Any figure of the answer may settle a question with choices.
        self.is_shown_by(scene) && (is_related || !self.question.choices.is_empty())
    }
}

impl<'a> Redactor<'a> {
    pub fn of(agenda: &'a Agenda) -> Self {
        let mut answers = Vec::new();
        for lesson in &agenda.lessons {
            for question in &lesson.pages {
                answers.extend(lesson.truth(question).map(|(figure, value)| Answer { question, figure, value }));
            }
        }
        Self(answers)
    }

    /// Whether a picture of this scene would show an answer.
    pub fn is_answer_shown_by(&self, scene: &LessonScene) -> bool {
        self.0.iter().any(|answer| answer.is_shown_by(scene))
    }

    /// The answers to every question but this page's.
    fn other_answers(&self, page: &Page) -> impl Iterator<Item = &Answer<'a>> {
        self.0.iter().filter(move |answer| !std::ptr::eq(answer.question, page))
    }

    /// One of a page's texts, without the answers to other questions.
    pub fn fill(&self, template: &Template, lesson: &Lesson, page: &Page) -> String {
        let replacement = |quantity: Quantity| {
            let Subject::Figure(figure) = quantity.subject else { return None };
            let scene = &lesson.scenes[quantity.scene.unwrap_or(page.opens_on)];
            self.other_answers(page).any(|answer| answer.is_given_away_by(figure, scene)).then(|| REDACTED.to_owned())
        };
        let text = template.fill_redacted(&lesson.scenes, lesson.scenes[page.opens_on].evaluated(), &replacement);
        self.redact_literals(text, page)
    }

    /// A page's table, without the answers to other questions.
    pub fn redact_table(&self, table: &Table, page: &Page) -> Table {
        let mut table = table.clone();
        for text in table.rows.iter_mut().flatten().chain(&mut table.columns).chain([&mut table.title, &mut table.note])
        {
            *text = self.redact_literals(std::mem::take(text), page);
        }
        table
    }

    /// Redacts answers that appear literally in a text. A bare number could mean anything, so it stays.
    pub fn redact_literals(&self, mut text: String, page: &Page) -> String {
        for answer in self.other_answers(page).map(Answer::text).filter(|answer| answer.contains(['%', '$'])) {
            text = redact_number(&text, &answer);
        }
        text
    }
}

/// Whether the text holds `number`, and not only as part of a longer one.
pub fn contains_number(text: &str, number: &str) -> bool {
    redact_number(text, number) != text
}

/// Replaces `number` wherever it is not part of a longer one.
fn redact_number(text: &str, number: &str) -> String {
    let mut redacted = String::new();
    let mut copied = 0;
    for (offset, _) in text.match_indices(number) {
        let end = offset + number.len();
        let is_part = text[..offset].ends_with(|c: char| c.is_ascii_digit() || c == '.')
            || text[end..].starts_with(|c: char| c.is_ascii_digit());
        if !is_part {
            redacted += &text[copied..offset];
            redacted += REDACTED;
            copied = end;
        }
    }
    redacted + &text[copied..]
}
