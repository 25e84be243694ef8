//! Parses a chat that was pasted from Zoom, Teams, Meet or Slack into senders and messages.

use std::collections::BTreeSet;

use crate::base::text::clean;

#[derive(Clone, Debug, PartialEq)]
pub struct ChatMessage {
    pub name: Option<String>,
    /// The time of day in its header. It is empty if the chat has no times.
    pub time: String,
    pub text: String,
    /// Whether it may be somebody else's words, or the chat program's: a quotation, or a count of reactions.
    pub may_be_quoted: bool,
}

/// How the chat programs start a line that quotes another message.
const QUOTE_MARKS: [&str; 5] = [">", "replying to ", "reacted to ", "removed a ", "begin reference"];
const DAYS: &str = "today yesterday monday tuesday wednesday thursday friday saturday sunday mon tue wed thu fri";
const MONTHS: &str = "january february march april may june july august september october november december \
                      jan feb mar apr jun jul aug sep sept oct nov dec";

/// Each line that is not a header. A line with no name above it or before it is a message without a name.
pub fn messages(log: &str) -> Vec<ChatMessage> {
    let mut reader = ChatReader::default();
    for line in log.split(['\n', '\r', '\u{2028}']) {
        let line = clean(&line.replace(['\u{feff}', '\u{200b}', '\u{200e}', '\u{200f}'], ""));
        let words: Vec<_> = line.split_whitespace().collect();
        if !words.is_empty() {
            reader.read(&words.join(" "));
        }
    }
    reader.messages
}

#[derive(Default)]
struct ChatReader {
    messages: Vec<ChatMessage>,
    /// The sender in the last header, which is a line with a name or a time.
    sender: Option<String>,
    senders: BTreeSet<String>,
    time: String,
    lines_since_header: usize,
    /// The previous line, if it was read as a message. If a bare time follows, it was really a sender's name.
    last_message_line: Option<String>,
    /// Teams quotes a message with its sender's name, and does not mark where the quotation ends.
    is_in_quotation: bool,
}

impl ChatReader {
    fn read(&mut self, line: &str) {
        let previous_line = self.last_message_line.take();
        if let Some((before, after)) = split_at_time(line).filter(|(before, _)| !before.trim_end().contains(": ")) {
            self.time = line[before.len()..line.len() - after.len()].into();
            return self.read_header(before, after, previous_line);
        }
        match split_at_name(line) {
            Some((name, "")) if self.sender.is_none() || name.starts_with("From ") => self.set_sender(name),
            Some((name, text)) if self.sender.is_none() || name.starts_with("From ") => {
                self.push_message(Some(sender_name(name)), text, false);
            }
            _ => {
                let is_count = line.parse::<u32>().is_ok() && previous_line.is_some_and(|line| is_reaction(&line));
                self.is_in_quotation |= self.senders.contains(line);
                self.push_message(self.sender.clone(), line, is_count || self.is_in_quotation);
                self.last_message_line = Some(line.into());
            }
        }
    }

    /// Reads a line with a time in it, from the parts before and after the time.
    fn read_header(&mut self, before: &str, after: &str, previous_line: Option<String>) {
        let before = strip_date(before);
        let (has_am_pm, after) = strip_am_pm(after);
        let after = after.trim_start_matches([']', ')', ' ', '-', '|', ':']);
        let after = if after.trim_matches(['(', ')']).eq_ignore_ascii_case("edited") { "" } else { after };
        if after.starts_with(',') && split_at_time(after).is_some() {
            // Meet's saved chat has two times on a line of their own, and `Name: text` under them.
            self.sender = None;
        } else if let Some((name, text)) = split_at_name(if before.is_empty() { after } else { &before }) {
            self.set_sender(name);
            self.push_message(self.sender.clone(), if before.is_empty() { text } else { after }, false);
        } else if has_letters(&before) {
            self.set_sender(&before);
            self.push_message(self.sender.clone(), after, false);
        } else if has_letters(after) {
            self.set_sender(after);
        } else if !after.is_empty() {
            self.push_message(None, after, false);
        } else if let Some(name) = previous_line.filter(|line| line.starts_with(char::is_alphabetic) || has_am_pm) {
            // Slack also puts a bare time between two messages of one person.
            if has_am_pm || self.sender.is_none() || self.lines_since_header > 1 || self.senders.contains(&name) {
                self.messages.pop();
                self.lines_since_header -= 1;
                self.set_sender(&name);
            }
        }
    }

    fn set_sender(&mut self, name: &str) {
        let name = sender_name(name);
        let is_quotation_next = self.messages.last().is_some_and(|last| last.text.starts_with("Begin Reference"));
        self.is_in_quotation = self.sender.is_some() && (self.lines_since_header == 0 || is_quotation_next);
        // Teams puts "TEXT by NAME" above each message.
        self.messages.pop_if(|last| last.text.ends_with(&format!(" by {name}")));
        self.senders.insert(name.clone());
        self.sender = Some(name);
        self.lines_since_header = 0;
    }

    fn push_message(&mut self, name: Option<String>, text: &str, may_be_quoted: bool) {
        if !text.is_empty() {
            let may_be_quoted = may_be_quoted || QUOTE_MARKS.iter().any(|mark| text.to_lowercase().starts_with(mark));
            self.messages.push(ChatMessage { name, time: self.time.clone(), text: text.into(), may_be_quoted });
            self.lines_since_header += 1;
        }
    }
}

fn has_letters(text: &str) -> bool {
    text.contains(char::is_alphabetic)
}

/// The text before and after the first time of day, such as 9:05 or 10:02:15.345.
fn split_at_time(line: &str) -> Option<(&str, &str)> {
    let bytes = line.as_bytes();
    let is_digit = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_digit);
    let is_minutes = |at: usize| is_digit(at) && bytes[at] < b'6' && is_digit(at + 1) && !is_digit(at + 2);
    let colon = (1..bytes.len()).find(|&at| bytes[at] == b':' && is_digit(at - 1) && is_minutes(at + 1))?;
    let start = if colon >= 2 && matches!(bytes[colon - 2], b'0'..=b'2') { colon - 2 } else { colon - 1 };
    let mut end = colon + 3;
    while matches!(bytes.get(end), Some(b':' | b'.')) && is_digit(end + 1) {
        end += 1;
        while is_digit(end) {
            end += 1;
        }
    }
    Some((&line[..start], &line[end..]))
}

/// Strips a leading AM or PM, and says whether there was one.
fn strip_am_pm(text: &str) -> (bool, &str) {
    let text = text.trim_start();
    let mut rests = ["AM", "PM", "am", "pm", "a.m.", "p.m."].into_iter().filter_map(|marker| text.strip_prefix(marker));
    rests.find(|rest| !rest.starts_with(char::is_alphabetic)).map_or((false, text), |rest| (true, rest))
}

fn is_listed(word: &str, list: &str) -> bool {
    list.split_whitespace().any(|listed| listed.eq_ignore_ascii_case(word.trim_matches([',', '.'])))
}

/// The text before a time, without its date and its opening bracket.
fn strip_date(before: &str) -> String {
    let before = before.split('[').next().unwrap_or("").trim_end_matches(['(', ' ', ',', '-']);
    let is_number = |word: &str| word.starts_with(|c: char| c.is_ascii_digit());
    let mut words: Vec<_> = before.split_whitespace().collect();
    while let Some(&last) = words.last() {
        // "May" alone is a name, and "Room 101" ends in a number that is no date.
        let month = words.iter().rposition(|word| is_listed(word, MONTHS));
        let month = month.filter(|at| at + 1 < words.len() && words[at + 1..].iter().all(|word| is_number(word)));
        match month {
            Some(at) => words.truncate(at),
            None if is_listed(last, DAYS) || last == "at" || (is_number(last) && last.contains(['/', '-', '.'])) => {
                words.pop();
            }
            None => break,
        }
    }
    if words.iter().all(|word| is_number(word)) { String::new() } else { words.join(" ") }
}

/// Splits `Name: text`.
fn split_at_name(line: &str) -> Option<(&str, &str)> {
    let (name, text) = line.split_once(": ").or_else(|| line.split_once(':'))?;
    let is_emoji_or_url = text.starts_with("//") || (name.ends_with(' ') && text.ends_with(':'));
    let is_name = has_letters(name) && !name.contains(':') && !is_emoji_or_url;
    is_name.then(|| (name.trim(), text.trim()))
}

/// The sender alone. Zoom writes "From Ana to Everyone", or "Ana to Me (Direct Message)".
fn sender_name(name: &str) -> String {
    let name = name.strip_prefix("From ").unwrap_or(name);
    let name = name.rsplit_once(" to ").or_else(|| name.rsplit_once(" To ")).map_or(name, |(sender, _)| sender);
    name.trim_matches([' ', ':']).into()
}

/// Whether the line is an emoji or a note of reactions, under which the chat program may put their count.
fn is_reaction(line: &str) -> bool {
    let is_emoji_code = line.starts_with(':') && line.ends_with(':');
    is_emoji_code || line.contains(" reaction") || !line.contains(|c: char| c.is_ascii() || c.is_alphanumeric())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The messages that are a number and their sender's own, each after that sender's name.
    fn own_numbers(log: &str) -> Vec<String> {
        let own = messages(log).into_iter().filter(|one| !one.may_be_quoted && one.text.parse::<u32>().is_ok());
        own.map(|message| format!("{} {}", message.name.unwrap(), message.text)).collect()
    }

    #[test]
    fn each_programs_log_gives_the_same_two_messages() {
        let logs = [
            "10:02:15 From Ana to Everyone: 35\n10:02:19\t From  Room 101 : 40",
            "2026-03-22 10:02:15 From Ana to Everyone:\r\n\t35\r\n2026-03-22 10:02:19 From Room 101 to Me (Direct \
             Message):\r\n\t40\r\n2026-03-22 10:02:30 From Bo to Everyone:\r\n\tReacted to \"40\" with 👍",
            "00:12:34\tAna:\t35\n00:12:40\tRoom 101:\t40",
            "Ana to Everyone 10:02 AM\n35\nRoom 101 to Everyone 10:03 AM\n40",
            "[10:02 AM] Ana\n35\n like 1\n[3/22/2026 10:03 AM] Room 101\n40",
            "35 by Ana\nAna\n10:02 AM\n\n35\n1 Like reaction.\n40 by Room 101\nRoom 101\nYesterday 10:03 AM\n40",
            "Ana\r10:02\r35\rRoom 101\r10:03\r40",
            "Ana10:02\u{202f}AM\n35\nRoom 10110:03\u{202f}AM\n40",
            "00:01:02.345,00:01:05.345\nAna: 35\n\n00:01:09.000,00:01:12.000\nRoom 101: 40",
            "Monday, March 23rd\nAna\n  10:02 AM\n35\n:+1:\n2\n3 replies\nRoom 101  [10:03 AM]\n40",
            "Ana: 35\nAna: back at 10:30\nRoom 101: 40",
            "Ana March 22, 2026 at 10:02 AM\n35\nRoom 101 Mar 22 10:03 AM\n40",
        ];
        for log in logs {
            assert_eq!(own_numbers(log), ["Ana 35", "Room 101 40"], "{log}");
        }
    }

    #[test]
    fn a_quotation_or_a_count_of_reactions_is_nobodys_own_message() {
        let replies = [
            "Bo\n10:04 AM\nAna\n10:01 AM\n20\n7",
            "Bo\n10:04 AM\nBegin Reference, 20 by Ana\nAna\n10:01 AM\n20\nreally?",
            "[10:04 AM] Bo\n[10:01 AM] Ana\n20\nreally?",
            "[10:04 AM] Bo\nAna\n20\nreally?",
            "👍\n2 Like reactions.\n2",
        ];
        for reply in replies {
            let log = format!("Ana\n10:02 AM\n35\n{reply}\nCy\n10:05 AM\n40");
            assert_eq!(own_numbers(&log), ["Ana 35", "Cy 40"], "{log}");
        }
    }

    #[test]
    fn a_bare_time_between_two_messages_keeps_their_writer() {
        let read = messages("Ana  10:02 AM\nabout 35\n10:03\nno, 40");
        assert_eq!(read.iter().map(|message| message.name.as_deref()).collect::<Vec<_>>(), [Some("Ana"); 2]);
    }
}
