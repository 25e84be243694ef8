//! A pasted chat as a list, for the cells and the controls alike. It shows no sender, since guesses are private.

use crate::base::text::plural;
use crate::lesson::Play;
use crate::lesson::pasted_chat::{Decision, LineKind};

pub struct ChatRow<'a> {
    /// The index of its line in the chat.
    pub line: usize,
    pub text: &'a str,
    pub counts: bool,
    /// Whether it may be a guess, and the teacher has not yet said.
    pub is_in_doubt: bool,
    /// What it counts as, or why it does not count.
    pub meaning: String,
    /// What a press on it does, if it has a reading.
    pub offer: Option<String>,
}

pub fn title(play: &Play) -> String {
    let chat = &play.poll.chat;
    let answers = plural(chat.guesses().len() as u64, "answer");
    let new_lines = chat.lines.iter().filter(|line| line.kind != LineKind::Old).count();
    let noun = if new_lines < chat.lines.len() { "new message" } else { "message" };
    format!("Understood: {answers} in {}", plural(new_lines as u64, noun))
}

pub fn rows(play: &Play) -> Vec<ChatRow<'_>> {
    let chat = &play.poll.chat;
    let ballot = play.ballot();
    let counted = chat.counted();
    let show = |guesses: &[f64]| match guesses {
        [guess] => ballot.show(*guess),
        several => plural(several.len() as u64, "answer"),
    };
    let row = |index: usize| {
        let line = &chat.lines[index];
        let counts = counted[index].is_ok();
        let offer = chat.next_decision(index, counts).map(|decision| match decision {
            Decision::Take(reading) => format!("count as {}", show(&line.readings[reading])),
            Decision::Drop => "drop".into(),
        });
        ChatRow {
            line: index,
            text: &line.message.text,
            counts,
            is_in_doubt: line.kind == LineKind::Unclear && line.decision.is_none(),
            meaning: counted[index].map_or_else(|reason| format!("not counted: {reason}"), show),
            offer,
        }
    };
    chat.listed().into_iter().map(row).collect()
}
