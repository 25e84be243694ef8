//! Telling the terminal's answer from the user's keys.
//!
//! The answer is `ESC ] 11;rgb:ffff/ffff/ffff`, ended by `BEL` or by `ESC \`. crossterm reports it as key presses:
//! Alt-], then each character, and then Ctrl-G or Alt-\.

// Where the terminal is never asked, events only pass through.
#![cfg_attr(not(unix), allow(dead_code))]

use std::collections::VecDeque;

use crossterm::event::{Event, KeyCode, KeyModifiers};

const ANSWER_START: &str = "\x1b]11;";
const ANSWER_ENDS: [&str; 2] = ["\x07", "\x1b\\"];
const LONGEST_ANSWER: usize = 40;

pub struct AnswerFilter {
    is_waiting: bool,
    answer: Option<String>,
    /// Events that may yet turn out to be the answer.
    held: Vec<Event>,
    /// The user's own events, which the board has not read yet.
    passed: VecDeque<Event>,
}

impl AnswerFilter {
    pub const fn new() -> Self {
        Self { is_waiting: false, answer: None, held: Vec::new(), passed: VecDeque::new() }
    }

    pub fn expect_answer(&mut self) {
        self.is_waiting = true;
    }

    /// The colour that the terminal named, such as `rgb:ffff/ffff/ffff`.
    pub fn answer(&self) -> Option<&str> {
        self.answer.as_deref()
    }

    pub fn take_answer(&mut self) -> Option<String> {
        self.answer.take()
    }

    pub fn next_event(&mut self) -> Option<Event> {
        self.passed.pop_front()
    }

    pub fn push(&mut self, event: Event) {
        let Some(sent) = as_sent(&event).filter(|_| self.is_waiting) else {
            self.passed.push_back(event);
            return;
        };
        let so_far: String = self.held.iter().filter_map(as_sent).collect();
        if let Some(color) = so_far.strip_prefix(ANSWER_START)
            && ANSWER_ENDS.contains(&sent.as_str())
        {
            self.answer = Some(color.to_owned());
            self.is_waiting = false;
            self.held.clear();
            return;
        }
        if !could_be_answer(&(so_far + &sent)) {
            self.passed.extend(self.held.drain(..));
        }
        if !self.held.is_empty() || could_be_answer(&sent) {
            self.held.push(event);
        } else {
            self.passed.push_back(event);
        }
    }
}

fn could_be_answer(text: &str) -> bool {
    let in_color = |c: char| c.is_ascii_hexdigit() || "rgb:/#".contains(c);
    match text.strip_prefix(ANSWER_START) {
        Some(color) => color.len() <= LONGEST_ANSWER && color.chars().all(in_color),
        None => ANSWER_START.starts_with(text),
    }
}

/// What the terminal sent for this event, if it is of a kind that the answer is made of.
fn as_sent(event: &Event) -> Option<String> {
    let key = event.as_key_press_event()?;
    match (key.code, key.modifiers) {
        (KeyCode::Char('g'), KeyModifiers::CONTROL) => Some("\x07".into()),
        (KeyCode::Char(c), KeyModifiers::ALT) => Some(format!("\x1b{c}")),
        (KeyCode::Char(c), KeyModifiers::NONE | KeyModifiers::SHIFT) => Some(c.into()),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use crossterm::event::KeyEvent;

    use super::*;

    /// The events that crossterm makes of these characters.
    fn events(sent: &str) -> Vec<Event> {
        let mut characters = sent.chars();
        let mut events = Vec::new();
        while let Some(character) = characters.next() {
            let (character, modifiers) = match character {
                '\x1b' => (characters.next().unwrap(), KeyModifiers::ALT),
                '\x07' => ('g', KeyModifiers::CONTROL),
                _ => (character, KeyModifiers::NONE),
            };
            events.push(Event::Key(KeyEvent::new(KeyCode::Char(character), modifiers)));
        }
        events
    }

    #[test]
    fn the_answer_is_taken_out_and_the_keys_pass_in_order() {
        let cases = [
            ("1r\x1b]11;rgb:ffff/FFFF/ffff\x07q", Some("rgb:ffff/FFFF/ffff"), "1rq"),
            ("\x1b]11;rgb:00/00/00\x1b\\2", Some("rgb:00/00/00"), "2"),
            ("\x1b]\x1b]11;#fff\x07", Some("#fff"), "\x1b]"),
            ("11;q\x07", None, "11;q\x07"),
            ("\x1b]1q", None, "\x1b]1q"),
        ];
        for (sent, answer, keys) in cases {
            let mut filter = AnswerFilter::new();
            filter.expect_answer();
            for event in events(sent) {
                filter.push(event);
            }
            assert_eq!(filter.answer(), answer, "{sent:?}");
            assert_eq!(filter.passed, events(keys), "{sent:?}");
        }
    }
}
