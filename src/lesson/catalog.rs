//! The built-in lessons: those of the workshop in its order, and then the rest.

use std::sync::Arc;

use super::{Agenda, Heading, Lesson};
use crate::base::text::normal;
use crate::base::work::Work;
use crate::base::{Error, Result, SourceText};

macro_rules! files {
    ($($name:literal)*) => { &[$(($name, include_str!(concat!("../../presets/lessons/", $name, ".toml")))),*] };
}

const FILES: &[(&str, &str)] = files!(
    "on-call" "compounding" "silent-failure" "board" "handoff" "your-pipeline"
    "opening" "tour" "thought" "memory" "collaboration" "four-layers" "on-a-budget" "partition" "retries"
    "where-to-check" "voting" "thinking" "fan-out" "consistency" "routing" "turn-limits" "cascades" "picking" "reality"
    "two-gates" "one-agent" "price-of-talk"
);

/// The name of the built-in agenda, which is the 90-minute workshop.
pub const PATH: &str = "workshop";

pub fn names() -> Vec<&'static str> {
    FILES.iter().map(|(name, _)| *name).collect()
}

pub fn headings() -> Vec<Heading> {
    FILES.iter().filter_map(|(name, text)| Heading::parse(name, &SourceText::new(*name, *text)).ok()).collect()
}

/// The built-in lesson with this name, ignoring case and `-` for `_`.
pub fn find(name: &str) -> Option<&'static str> {
    names().into_iter().find(|built_in| normal(built_in) == normal(name))
}

/// The lessons of the 90-minute workshop, which are those that state their minutes.
pub async fn open_workshop(work: &Work) -> Result<Agenda> {
    let mut lessons = Vec::new();
    for heading in headings().iter().filter(|heading| heading.minutes.is_some()) {
        lessons.push(Arc::new(open(&heading.name, work).await?));
    }
    Ok(Agenda::of(lessons))
}

/// Reads a built-in lesson, and solves its scenes.
pub async fn open(name: &str, work: &Work) -> Result<Lesson> {
    let missing = |name: &str| Error::new(format!("`{name}` is not built in"));
    let (name, text) = FILES.iter().find(|(built_in, _)| *built_in == name).ok_or_else(|| missing(name))?;
    Lesson::parse(name, SourceText::new(*name, *text), &|file| Err(missing(file)), work).await
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::work::finish;
    use crate::lesson::handout;

    fn workshop() -> Agenda {
        finish(open_workshop(&Work::on_this_thread())).unwrap()
    }

    #[test]
    fn the_workshop_leaves_fifteen_minutes_for_the_recap_and_for_slack() {
        let headings = workshop().headings();
        let plan: Vec<_> = headings.iter().map(|heading| (heading.name.as_str(), heading.minutes.unwrap())).collect();
        let expected = [
            ("on-call", 25),
            ("compounding", 8),
            ("silent-failure", 8),
            ("board", 12),
            ("handoff", 10),
            ("your-pipeline", 12),
        ];
        assert_eq!(plan, expected);
        assert!(headings.iter().all(|heading| heading.keep.is_some()));
    }

    #[test]
    fn an_answer_follows_from_the_figures_in_its_question() {
        let questions = [
            ("compounding", vec!["10 steps", "90%"], 0.9_f64.powi(10)),
            ("silent-failure", vec!["40.1%", "45%"], 0.401 * (1.0 - 0.45)),
            ("board", vec!["81.1%", "3 junctions", "10%"], 0.811 * 0.9_f64.powi(3)),
            (
                "handoff",
                vec!["8 steps", "98%", "two briefs and two reports", "90.0%"],
                0.98_f64.powi(8) * 0.9_f64.powi(4),
            ),
            ("cascades", vec!["75.0%", "80%", "passes all its right ones", "78.4%"], 0.75 + 0.25 * 0.8 * 0.784),
            ("turn-limits", vec!["51.3%", "92%"], 0.513 * 0.92),
            ("partition", vec!["83.4%", "three junctions", "10%"], 0.834 * 0.9_f64.powi(3)),
            ("picking", vec!["8 patches", "40%"], 1.0 - 0.6_f64.powi(8)),
            ("routing", vec!["80%", "96%", "90%", "98%"], (0.8 * 0.96 + 0.2 * 0.9) * 0.98),
        ];
        for (name, stated, worked_out) in questions {
            let lesson = crate::terminal::files::lessons::open_lesson(name).unwrap();
            let question = lesson.first_question().unwrap();
            assert!(stated.iter().all(|figure| question.text.contains(figure)), "{}", question.text);
            let (_, truth) = lesson.truth(question).unwrap();
            assert!((truth - worked_out).abs() < 0.001, "{name}: {truth} against {worked_out}");
        }
    }

    #[test]
    fn the_learners_handout_has_the_tables_that_give_no_answer_away() {
        let workshop = workshop();
        let [blank, answers] = [false, true].map(|answers| handout::markdown(&workshop, answers));
        for table in ["| Deep thinking | That graph", "| Works | Inside a step |", "These messages are made up."] {
            assert!(blank.contains(table), "{table} is not in\n{blank}");
        }
        // A first draft is good 90% of the time: 0.9 × 0.8 + (0.9 × 0.2 + 0.1 × 0.8) × 0.9 = 0.954.
        let bill = "| One round | 95.4% | 70.5% |";
        assert!(answers.contains(bill) && !blank.contains("One round"), "{answers}");
        assert!(!blank.contains("shown in the lesson"), "{blank}");
    }
}
