//! The answers to an agenda's questions, which a learner's handout must not give away.

use super::condition::{Quantity, Subject};
use super::scene::LessonScene;
use super::template::Template;
use super::{Agenda, Lesson, Page};
use crate::analysis::wording::words;
use crate::engine::Figure;

/// What is printed in place of a figure that answers another question.
const STAND_IN: &str = "[shown in the lesson]";

/// These add up to 100%, so each tells of the others.
const OUTCOMES: [Figure; 3] = [Figure::Success, Figure::Silent, Figure::Stopped];

#[derive(Default)]
pub struct Secrets<'a>(Vec<Secret<'a>>);

struct Secret<'a> {
    question: &'a Page,
    figure: Figure,
    value: f64,
}

impl Secret<'_> {
    fn text(&self) -> String {
        words::figure(self.figure, self.value)
    }

    fn is_shown_by(&self, scene: &LessonScene) -> bool {
        words::figure(self.figure, self.figure.of(&scene.figures)) == self.text()
    }

    fn is_told_by(&self, figure: Figure, scene: &LessonScene) -> bool {
        let asked = self.figure;
        let is_related = figure == asked || (OUTCOMES.contains(&figure) && OUTCOMES.contains(&asked));
        // Any figure of the answer may settle a question with choices.
        self.is_shown_by(scene) && (is_related || !self.question.choices.is_empty())
    }
}

impl<'a> Secrets<'a> {
    pub fn of(agenda: &'a Agenda) -> Self {
        let mut secrets = Vec::new();
        for lesson in &agenda.lessons {
            for question in &lesson.pages {
                secrets.extend(lesson.truth(question).map(|(figure, value)| Secret { question, figure, value }));
            }
        }
        Self(secrets)
    }

    /// Whether a picture of this scene would show an answer.
    pub fn are_shown_by(&self, scene: &LessonScene) -> bool {
        self.0.iter().any(|secret| secret.is_shown_by(scene))
    }

    fn of_others(&self, page: &Page) -> impl Iterator<Item = &Secret<'a>> {
        self.0.iter().filter(move |secret| !std::ptr::eq(secret.question, page))
    }

    /// One of a page's texts, without the answers to other questions.
    pub fn fill(&self, template: &Template, lesson: &Lesson, page: &Page) -> String {
        let stand_in = |quantity: Quantity| {
            let Subject::Figure(figure) = quantity.subject else { return None };
            let scene = &lesson.scenes[quantity.scene.unwrap_or(page.opens_on)];
            self.of_others(page).any(|secret| secret.is_told_by(figure, scene)).then(|| STAND_IN.to_owned())
        };
        let text = template.fill_hiding(&lesson.scenes, lesson.scenes[page.opens_on].evaluated(), &stand_in);
        self.hide_typed(text, page)
    }

    /// Hides answers that were typed into a text. A bare number could mean anything, so it stays.
    pub fn hide_typed(&self, mut text: String, page: &Page) -> String {
        for answer in self.of_others(page).map(Secret::text).filter(|answer| answer.contains(['%', '$'])) {
            text = hide_whole(&text, &answer);
        }
        text
    }
}

/// Whether the text holds `number`, and not only as part of a longer one.
pub fn has_whole(text: &str, number: &str) -> bool {
    hide_whole(text, number) != text
}

/// Replaces `number` wherever it is not part of a longer one.
fn hide_whole(text: &str, number: &str) -> String {
    let mut hidden = String::new();
    let mut copied = 0;
    for (place, _) in text.match_indices(number) {
        let end = place + number.len();
        let is_part = text[..place].ends_with(|c: char| c.is_ascii_digit() || c == '.')
            || text[end..].starts_with(|c: char| c.is_ascii_digit());
        if !is_part {
            hidden += &text[copied..place];
            hidden += STAND_IN;
            copied = end;
        }
    }
    hidden + &text[copied..]
}
