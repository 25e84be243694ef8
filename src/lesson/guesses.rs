//! A room's guesses and votes, as they are typed.

use std::iter::repeat_n;

use crate::analysis::evaluate::requirement::parse_amount;
use crate::analysis::wording::words;
use crate::base::text::join_list;
use crate::base::{Error, Result};
use crate::engine::Figure;

/// The most people that one tally, such as `3x14`, can stand for.
const MAX_TALLY: usize = 10_000;
/// The fewest guesses that are drawn as a histogram.
pub const MIN_GUESSES_FOR_HISTOGRAM: usize = 3;
const TIMES_SIGNS: [char; 4] = ['x', 'X', '×', '*'];

/// Reads one or several guesses, set apart by spaces, commas or semicolons. A share may be 35, 35% or 0.35.
pub fn parse_guesses(figure: Figure, text: &str) -> Result<Vec<f64>> {
    let text = text.replace(" %", "%").replace(", ", " ").replace(';', " ");
    let mut guesses = Vec::new();
    for word in text.split_whitespace() {
        let parts = if figure.is_share() && is_comma_list(word) { word.split(',').collect() } else { vec![word] };
        for part in parts {
            let part = part.trim_end_matches([',', '.']);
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

/// `30,60`, `30%,60%` and `1,2,3` are lists of shares, while `34,9`, `0,35` and `12,25%` have a decimal comma.
fn is_comma_list(word: &str) -> bool {
    let Some((before, after)) = word.split_once(',') else { return false };
    let rest = after.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_fraction = before == "0" || after.len() - rest.len() == 1 || rest.starts_with('%');
    after.contains(',') || before.contains(|c: char| !c.is_ascii_digit()) || !is_fraction
}

/// A guess of 1 or more at a share is taken as a percentage.
fn parse_guess(figure: Figure, word: &str) -> Result<f64> {
    if word.split_once('/').is_some_and(|(part, whole)| part == whole) {
        return Err(Error::new(format!("`{word}` could mean half, or all")).help("write 50 or 100"));
    }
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

impl Ballot {
    pub fn new(figure: Figure, choices: Vec<String>) -> Self {
        Self { figure, labels: labels_for(&choices), choices }
    }

    pub fn choice_for(&self, key: char) -> Option<usize> {
        self.labels.iter().position(|label| label.eq_ignore_ascii_case(&key))
    }

    /// Whether a word of some choice starts with this letter, as it is written or in lower case.
    pub fn has_word_starting_with(&self, letter: char) -> bool {
        let mut words = self.choices.iter().flat_map(|choice| choice.split(' '));
        words.any(|word| word.starts_with(letter) || word.to_lowercase().starts_with(letter))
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
        if let Some(choice) = self.choice_named(text) {
            return Ok(vec![choice as f64]);
        }
        let not_a_choice = || {
            let labels = join_list(self.labels.iter().map(char::to_string), "or");
            Error::new("that is not one of the choices").help(format!("type one of {labels}"))
        };
        let mut votes = Vec::new();
        for word in text.split([' ', ',', ';', '.']).filter(|word| !word.is_empty()) {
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

    /// The one choice that starts with these words, or that is the number which this word names.
    pub fn choice_named(&self, text: &str) -> Option<usize> {
        let words_of = |text: &str| -> Vec<String> {
            let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
            words.map(str::to_lowercase).skip_while(|word| word == "the").collect()
        };
        // One letter or digit is a choice's key, and a sign before the words changes their sense.
        let text = Some(text.trim()).filter(|text| text.starts_with(char::is_alphanumeric))?;
        let words = Some(words_of(text)).filter(|words| words.concat().chars().count() > 1)?;
        let number = number_in_choice(text).filter(|_| words.len() == 1);
        let choices = || self.choices.iter().map(|choice| (words_of(choice), number_in_choice(choice)));
        let is_named = |(own, own_number): &(Vec<String>, _)| {
            own.starts_with(&words) || (number.is_some() && number == *own_number)
        };
        let named: Vec<_> = choices().enumerate().filter(|(_, choice)| is_named(choice)).collect();
        match named[..] {
            [(index, _)] => Some(index),
            _ => choices().position(|(own, _)| own == words),
        }
    }
}

/// Each distinct guess with its count, in ascending order.
pub fn tallies(guesses: &[f64]) -> Vec<(f64, usize)> {
    let mut sorted = guesses.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted.chunk_by(|a, b| a == b).map(|same| (same[0], same.len())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ballot(choices: &[&str]) -> Ballot {
        Ballot::new(Figure::Success, choices.iter().map(|choice| choice.to_string()).collect())
    }

    #[test]
    fn a_comma_is_a_decimal_point_or_sets_guesses_apart() {
        let read = |text| ballot(&[]).read_typed(text).unwrap();
        assert_eq!(read("35,5% 35,5 % 35,5x2"), [0.355; 4]);
        assert_eq!(read("12,25% 30%,60% 30,60"), [0.1225, 0.3, 0.6, 0.3, 0.6]);
        assert!(ballot(&[]).read_typed("50/50").is_err());
    }

    #[test]
    fn words_name_one_choice_or_are_refused() {
        let costs = ballot(&["As good, and cheaper", "Worse, but cheaper", "Worse, and more expensive"]);
        assert_eq!(costs.read_typed("worse but cheaper!").unwrap(), [1.0]);
        assert_eq!(costs.read_typed("As good").unwrap(), [0.0]);
        assert!(["worse", "cheaper", "not as good", "a"].iter().all(|text| costs.read_typed(text).is_err()));
    }

    #[test]
    fn a_tally_is_that_many_votes() {
        let three = ballot(&["Up", "Level", "Down"]);
        assert_eq!(three.read_typed("3x14 12").unwrap(), [vec![2.0; 14], vec![0.0, 1.0]].concat());
        assert_eq!(ballot(&[]).read_typed("35x2 50").unwrap(), [0.35, 0.35, 0.5]);
        assert!(["3x", "x3", "4x2", "12x2", "3x99999999"].iter().all(|text| three.read_typed(text).is_err()));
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
