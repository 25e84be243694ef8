//! A room's guesses and votes, as they are typed or found in a pasted chat.

use std::iter::repeat_n;

use super::chat::{self, ChatMessage};
use crate::analysis::evaluate::requirement::parse_amount;
use crate::analysis::wording::words;
use crate::base::text::join_list;
use crate::base::{Error, Result};
use crate::engine::Figure;

/// The most people that one tally, such as `3x14`, can stand for.
const MAX_TALLY: usize = 10_000;
/// The fewest guesses that are drawn as a histogram.
pub const MIN_GUESSES_FOR_HISTOGRAM: usize = 3;
/// Words after a number, and words before one, which show that it is small talk: "brb 2 min", "slide 3".
const UNITS_OF_TIME: [&str; 10] = ["sec", "secs", "second", "seconds", "min", "mins", "minute", "minutes", "am", "pm"];
const NUMBERED_THINGS: [&str; 6] = ["slide", "page", "step", "room", "question", "lesson"];
const TIMES_SIGNS: [char; 4] = ['x', 'X', '×', '*'];

/// Reads one or several guesses, set apart by spaces, commas or semicolons. A share may be 35, 35% or 0.35.
pub fn parse_guesses(figure: Figure, text: &str) -> Result<Vec<f64>> {
    let text = text.replace(" %", "%").replace(", ", " ").replace(';', " ");
    let mut guesses = Vec::new();
    for word in text.split_whitespace() {
        let parts = if figure.is_share() && is_comma_list(word) { word.split(',').collect() } else { vec![word] };
        for part in parts {
            let part = part.trim_end_matches(',');
            if !part.is_empty() {
                let (guess, times) = split_tally(part)?;
                guesses.extend(repeat_n(parse_guess(figure, guess)?, times));
            }
        }
    }
    if guesses.is_empty() {
        return Err(Error::new("type a guess first").help("any number will do"));
    }
    Ok(guesses)
}

/// `30,60` and `1,2,3` are lists of shares, while `34,9` and `0,35` have a decimal comma.
fn is_comma_list(word: &str) -> bool {
    let Some((before, after)) = word.split_once(',') else { return false };
    after.contains(',') || (before != "0" && after.len() > 1)
}

/// A guess of 1 or more at a share is taken as a percentage.
fn parse_guess(figure: Figure, word: &str) -> Result<f64> {
    // A score can be any number, so this reads the word without a range.
    match parse_amount(Figure::Score, word) {
        Ok(percent) if figure.is_share() && percent >= 1.0 && !word.ends_with('%') => {
            parse_amount(figure, &format!("{percent}%")).map_err(|error| error.help("guess from 0 to 100"))
        }
        _ => parse_amount(figure, word),
    }
}

/// Splits `3x14` into the answer and the number of people who gave it.
fn split_tally(word: &str) -> Result<(&str, usize)> {
    let Some((answer, times)) = word.split_once(TIMES_SIGNS) else { return Ok((word, 1)) };
    match times.parse() {
        Ok(times @ 0..=MAX_TALLY) if !answer.is_empty() => Ok((answer, times)),
        _ => Err(Error::new(format!("`{word}` is not a tally")).help("write 3x14 for fourteen people who say 3")),
    }
}

/// The number that a choice starts with, in digits or in words.
fn number_in_choice(text: &str) -> Option<String> {
    const NUMBERS: [&str; 11] = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
    let text = text.to_lowercase();
    let first = text.split_whitespace().next()?.trim_end_matches([',', ':', '.']);
    if ["none", "no", "nothing", "never"].contains(&first) {
        return Some("0".into());
    }
    let in_words = NUMBERS.iter().position(|number| *number == first).map(|number| number.to_string());
    in_words.or_else(|| first.contains(|c: char| c.is_ascii_digit()).then(|| first.into()))
}

/// The key that picks each choice. Choices that are digits are picked by those, and other numbers by letters.
fn labels_for(texts: &[String]) -> Vec<char> {
    let numbers: Vec<_> = texts.iter().filter_map(|text| number_in_choice(text)).collect();
    if numbers.is_empty() {
        return ('1'..='9').take(texts.len()).collect();
    }
    let digits: Vec<char> = numbers.iter().filter_map(|number| number.parse().ok()).collect();
    let are_distinct = digits.iter().enumerate().all(|(index, digit)| !digits[..index].contains(digit));
    if digits.len() == texts.len() && are_distinct { digits } else { ('A'..='I').take(texts.len()).collect() }
}

/// What a question takes as an answer: a value of its figure, or one of its choices.
#[derive(Clone, Debug)]
pub struct Ballot {
    figure: Figure,
    choices: Vec<String>,
    pub labels: Vec<char>,
}

/// One message of a chat, and the guesses that were read from it.
#[derive(Clone, Debug)]
pub struct ParsedMessage {
    pub message: ChatMessage,
    /// Its guesses, or why it does not count.
    pub guesses: Result<Vec<f64>, &'static str>,
}

impl Ballot {
    pub fn new(figure: Figure, choices: Vec<String>) -> Self {
        Self { figure, labels: labels_for(&choices), choices }
    }

    pub fn choice_for(&self, key: char) -> Option<usize> {
        self.labels.iter().position(|label| label.eq_ignore_ascii_case(&key))
    }

    /// A guess in words. A vote is the index of its choice.
    pub fn show(&self, guess: f64) -> String {
        match self.choices.get(guess as usize) {
            Some(choice) => choice.clone(),
            None => words::figure(self.figure, guess).replace(".0%", "%"),
        }
    }

    /// Reads a text that holds only guesses or votes.
    pub fn read_typed(&self, text: &str) -> Result<Vec<f64>> {
        if self.choices.is_empty() {
            return parse_guesses(self.figure, text);
        }
        let not_a_choice = || {
            let labels = join_list(self.labels.iter().map(char::to_string), "or");
            Error::new("that is not one of the choices").help(format!("type one of {labels}"))
        };
        let mut votes = Vec::new();
        for word in text.split([' ', ',', ';']).filter(|word| !word.is_empty()) {
            let (keys, times) = split_tally(word)?;
            if times != 1 && keys.chars().count() > 1 {
                return Err(not_a_choice());
            }
            for key in keys.chars() {
                votes.extend(repeat_n(self.choice_for(key).ok_or_else(not_a_choice)? as f64, times));
            }
        }
        if votes.is_empty() { Err(not_a_choice()) } else { Ok(votes) }
    }

    /// Reads pasted chats. Each person has one guess, which is their last.
    pub fn read_chats(&self, logs: &[String]) -> Vec<ParsedMessage> {
        let mut messages: Vec<ParsedMessage> = Vec::new();
        for message in logs.iter().flat_map(|log| chat::messages(log)) {
            let guesses = self.read_message(&message);
            if guesses.is_ok() && message.name.is_some() {
                let earlier = messages.iter_mut().rfind(|old| old.guesses.is_ok() && old.message.name == message.name);
                if let Some(earlier) = earlier {
                    earlier.guesses = Err("guessed again later");
                }
            }
            messages.push(ParsedMessage { message, guesses });
        }
        messages
    }

    fn read_message(&self, message: &ChatMessage) -> Result<Vec<f64>, &'static str> {
        let text = message.text.trim_end_matches("(edited)").trim().replace(" %", "%").replace(" percent", "%");
        // Where votes are letters, "bad" is a word and not three of them.
        let is_word = |word: &str| word.len() > 1 && word.chars().all(char::is_alphabetic);
        if message.name.is_none()
            && !text.split(' ').any(is_word)
            && !text.starts_with('+')
            && let Ok(list) = self.read_typed(&text)
        {
            return Ok(list);
        }
        let is_choice = |choice: &String| choice.eq_ignore_ascii_case(text.trim_end_matches(['.', '!']));
        if let Some(index) = self.choices.iter().position(is_choice) {
            return Ok(vec![index as f64]);
        }
        if let Some(index) = self.choice_named_in_words(&text) {
            return Ok(vec![index as f64]);
        }
        let is_decoration = |c: char| !c.is_alphanumeric() && !"%.-".contains(c);
        let words = text.split_whitespace().filter(|word| !word.starts_with(['@', ':', '+']));
        let words =
            words.map(|word| word.trim_matches(is_decoration).trim_end_matches("ish").trim_end_matches(['.', '-']));
        let words: Vec<&str> = words.collect();
        let is_answer =
            |index: &usize| self.could_be_answer(words[*index], &text) && !self.is_small_talk(&words, *index);
        let mut answers: Vec<_> = (0..words.len()).filter(is_answer).map(|index| words[index]).collect();
        if answers.iter().any(|word| word.ends_with('%')) {
            answers.retain(|word| word.ends_with('%'));
        }
        let [answer] = answers[..] else {
            return Err(if answers.is_empty() { "no guess in it" } else { "more than one number" });
        };
        match self.read_typed(answer) {
            Ok(guesses) if guesses.len() == 1 || answer.contains(TIMES_SIGNS) => Ok(guesses),
            _ if self.choices.is_empty() => Err("not a possible value"),
            _ => Err("not one of the choices"),
        }
    }

    /// Where choices are numbers, the one that a short message names in words: "one", "no talk", "three or more".
    fn choice_named_in_words(&self, message: &str) -> Option<usize> {
        let is_in_words = !message.contains(|c: char| c.is_ascii_digit());
        let answer = number_in_choice(message).filter(|_| is_in_words && message.split_whitespace().count() <= 3)?;
        let index = self.choices.iter().position(|choice| number_in_choice(choice).as_ref() == Some(&answer))?;
        // "no idea" and "one moment" are not votes, because their second word is not in the choice.
        let choice = self.choices[index].to_lowercase();
        let fits = |word: &str| ["or", "more"].contains(&word) || choice.contains(word);
        message.to_lowercase().split_whitespace().skip(1).all(fits).then_some(index)
    }

    /// Whether the number at `index` is a time or a reference, as in "brb 2 min" or "slide 3".
    fn is_small_talk(&self, words: &[&str], index: usize) -> bool {
        let is_listed = |word: Option<&&str>, list: &[&str]| {
            word.is_some_and(|word| list.iter().any(|listed| listed.eq_ignore_ascii_case(word)))
        };
        let is_time = self.figure != Figure::Seconds && is_listed(words.get(index + 1), &UNITS_OF_TIME);
        let is_reference = is_listed(words[..index].last(), &NUMBERED_THINGS);
        !words[index].ends_with('%') && (is_time || is_reference)
    }

    fn could_be_answer(&self, word: &str, message: &str) -> bool {
        if self.labels.first() == Some(&'A') {
            // In a sentence, "a" and "I" are words.
            let is_alone = !message.contains(' ');
            let is_label = |key: char| self.choice_for(key).is_some() && (is_alone || !"aiI".contains(key));
            return word.parse().is_ok_and(is_label);
        }
        let is_number_part = |c: char| !c.is_alphabetic() || "xXsk".contains(c);
        word.trim_start_matches(['-', '.']).starts_with(|c: char| c.is_ascii_digit())
            && word.chars().all(is_number_part)
    }
}

/// The guesses that count.
pub fn counted(messages: &[ParsedMessage]) -> Vec<f64> {
    messages.iter().filter_map(|message| message.guesses.as_ref().ok()).flatten().copied().collect()
}

/// Each distinct guess with its count, in ascending order.
pub fn tallies(guesses: &[f64]) -> Vec<(f64, usize)> {
    let mut sorted = guesses.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted.chunk_by(|a, b| a == b).map(|same| (same[0], same.len())).collect()
}

/// Turns a pasted chat into typed percentages, such as `35% 60%x2`. A text with no guesses stays as it is.
pub fn as_typed(log: &str) -> String {
    let ballot = Ballot::new(Figure::Success, Vec::new());
    let guesses = counted(&ballot.read_chats(&[log.into()]));
    if guesses.is_empty() {
        return log.trim().into();
    }
    let typed = |(guess, times): (f64, usize)| {
        let percent = (guess * 1000.0).round() / 10.0;
        if times == 1 { format!("{percent}% ") } else { format!("{percent}%x{times} ") }
    };
    tallies(&guesses).into_iter().map(typed).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ballot(choices: &[&str]) -> Ballot {
        Ballot::new(Figure::Success, choices.iter().map(|choice| choice.to_string()).collect())
    }

    #[test]
    fn each_person_has_one_guess_and_chatter_has_none() {
        let log =
            "Ana: 20\nR2D2: maybe ~35%?\nBo 7: 10 steps, so 60 %\nCy: 30 or 40\nDi: +1 lol 2nd\nEd: 900\nAna: 0.5";
        let messages = ballot(&[]).read_chats(&[log.into()]);
        assert_eq!(counted(&messages), [0.35, 0.6, 0.5]);
        assert!(counted(&ballot(&[]).read_chats(&["Di: +1\nEd: :100:".into()])).is_empty());
        let reasons: Vec<_> = messages.iter().filter_map(|message| message.guesses.clone().err()).collect();
        assert_eq!(reasons, ["guessed again later", "more than one number", "no guess in it", "not a possible value"]);
    }

    #[test]
    fn small_talk_does_not_replace_a_guess() {
        let log = "Ana: 60\nAna: brb 2 min\nBo: can you zoom in on slide 2?";
        assert_eq!(counted(&ballot(&[]).read_chats(&[log.into()])), [0.6]);
    }

    #[test]
    fn a_choice_that_is_a_number_can_be_named_in_words() {
        let rounds = ballot(&["One round", "Three rounds", "No talk at all"]);
        let log = "Ana: one\nBo: no talk\nCy: three or more\nDi: none\nEd: no idea\nFi: one moment";
        assert_eq!(counted(&rounds.read_chats(&[log.into()])), [0.0, 2.0, 1.0, 2.0]);
    }

    #[test]
    fn a_tally_is_that_many_votes() {
        let three = ballot(&["Up", "Level", "Down"]);
        assert_eq!(three.read_typed("3x14 12").unwrap(), [vec![2.0; 14], vec![0.0, 1.0]].concat());
        assert_eq!(ballot(&[]).read_typed("35x2 50").unwrap(), [0.35, 0.35, 0.5]);
        assert!(["3x", "x3", "4x2", "12x2", "3x99999999"].iter().all(|text| three.read_typed(text).is_err()));
        assert_eq!(counted(&three.read_chats(&["Ana: 3\nBo: 12\nCy: level".into()])), [2.0, 1.0]);
    }

    #[test]
    fn a_choice_that_is_a_number_gets_no_other_number() {
        assert_eq!(ballot(&["None", "One", "3 or more"]).labels, ['0', '1', '3']);
        assert_eq!(ballot(&["One round", "Two rounds", "No talk"]).labels, ['1', '2', '0']);
        assert_eq!(ballot(&["None", "Some"]).labels, ['A', 'B']);
        assert_eq!(ballot(&["10%", "50%"]).labels, ['A', 'B']);
        assert_eq!(ballot(&["Better", "Worse"]).labels, ['1', '2']);
    }
}
