//! The short code of a design, such as `KTM-3F9A2QX`.
//!
//! Three letters name the challenge. After the hyphen come the settings of its levers as bits, five to a character,
//! and a checksum of two characters. Codes are stored and shared, so this layout must not change.

use std::collections::VecDeque;

use super::Challenge;
use crate::analysis::lever::Lever;
use crate::scenario::{Check, Scenario, Value};

/// Crockford's base 32, which leaves out the letters that look like digits.
pub(super) const ALPHABET: &str = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";
/// The letters of the tag that names a challenge. With no vowels, it cannot spell a word or a name.
const TAG_LETTERS: &[u8] = b"BCDFGHJKMNPQRSTVWXZ";
const TAG_LENGTH: usize = 3;
pub(super) const CHECKSUM_LENGTH: usize = 2;
/// The largest prime that two characters hold. It catches every wrong character, and every swap of neighbours.
const CHECKSUM_MODULUS: usize = 1021;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CodeError {
    Typo,
    OtherChallenge,
    NotOffered,
}

impl CodeError {
    pub fn reason(self) -> &'static str {
        match self {
            Self::Typo => "the code has a typing slip",
            Self::OtherChallenge => "the code is for another challenge, or other levers",
            Self::NotOffered => "it uses a setting that this challenge does not offer",
        }
    }
}

#[derive(Default)]
pub(super) struct Bits(VecDeque<bool>);

impl Bits {
    /// Elias's gamma code, in which small numbers are short.
    pub(super) fn write(&mut self, number: u64) {
        let number = number + 1;
        let length = number.ilog2();
        self.0.extend((0..length).map(|_| false));
        self.0.extend((0..=length).rev().map(|bit| number >> bit & 1 == 1));
    }

    pub(super) fn read(&mut self) -> Option<u64> {
        let length = self.0.iter().position(|bit| *bit).filter(|length| *length < 63)?;
        self.0.drain(..length);
        let mut number = 0;
        for _ in 0..=length {
            number = 2 * number + u64::from(self.0.pop_front()?);
        }
        Some(number - 1)
    }

    fn write_text(&mut self, text: &str) {
        self.write(text.len() as u64);
        for byte in text.bytes() {
            self.write(byte.into());
        }
    }

    fn read_text(&mut self) -> Option<String> {
        let bytes: Option<_> = (0..self.read()?).map(|_| u8::try_from(self.read()?).ok()).collect();
        String::from_utf8(bytes?).ok()
    }

    /// A number that is not negative, as its digits and how many of them follow the point.
    fn write_decimal(&mut self, digits: u64, decimals: usize) {
        self.write(digits);
        self.write(decimals as u64);
    }

    fn read_decimal(&mut self) -> Option<String> {
        let number: f64 = format!("{}e-{}", self.read()?, self.read()?).parse().ok()?;
        Some(number.to_string())
    }

    pub(super) fn into_characters(mut self) -> String {
        let mut text = String::new();
        while !self.0.is_empty() {
            let digit = (0..5).fold(0, |digit, _| 2 * digit + usize::from(self.0.pop_front().unwrap_or(false)));
            text.push(character(digit));
        }
        text
    }

    pub(super) fn from_characters(characters: &str) -> Self {
        let digits = characters.chars().filter_map(|character| ALPHABET.find(character));
        Self(digits.flat_map(|digit| (0..5).rev().map(move |bit| digit >> bit & 1 == 1)).collect())
    }
}

pub(super) fn character(digit: usize) -> char {
    ALPHABET.as_bytes()[digit].into()
}

pub(super) fn checksum(text: &str) -> String {
    let digits = text.chars().filter_map(|character| ALPHABET.find(character));
    let remainder = digits.chain([0; CHECKSUM_LENGTH]).fold(1, |sum, digit| (32 * sum + digit) % CHECKSUM_MODULUS);
    let checksum = CHECKSUM_MODULUS - remainder;
    [character(checksum / 32), character(checksum % 32)].into_iter().collect()
}

/// A code without its hyphens, in capitals, and with look-alike letters read as digits.
pub(super) fn normalize(code: &str) -> String {
    code.to_ascii_uppercase().replace(['-', '–', '‑'], "").replace('O', "0").replace(['I', 'L'], "1")
}

pub(super) fn is_well_formed(normalized: &str) -> bool {
    let has_valid_characters =
        normalized.len() > TAG_LENGTH + CHECKSUM_LENGTH && normalized.chars().all(|c| ALPHABET.contains(c));
    has_valid_characters && normalized.ends_with(&checksum(&normalized[..normalized.len() - CHECKSUM_LENGTH]))
}

fn checks_of(scenario: &Scenario) -> Vec<Option<Check>> {
    let mut steps = scenario.task.steps.clone();
    steps.unroll();
    steps.list().iter().map(|step| step.check.clone()).collect()
}

/// The index of each step whose check was toggled. A check that was replaced by a plain gate counts as two toggles.
fn toggles(from: &Scenario, to: &Scenario) -> Vec<u64> {
    let mut indices = Vec::new();
    for (index, (old, new)) in (0..).zip(checks_of(from).into_iter().zip(checks_of(to))) {
        if old != new {
            indices.extend(old.iter().chain(&new).map(|_| index));
        }
    }
    indices
}

/// How a lever's setting is encoded. A number from `FIRST_STOP` on is an index into the lever's stops.
const UNMOVED: u64 = 0;
const AS_DECIMAL: u64 = 1;
const AS_TEXT: u64 = 2;
const FIRST_STOP: u64 = 3;

fn write_setting(bits: &mut Bits, lever: &Lever, built: &Scenario, setting: &Value) {
    let decimal = setting.number().and_then(|number| {
        let text = number.to_string();
        let digits = text.replace('.', "").parse::<u64>().ok().filter(|digits| *digits < 1 << 60)?;
        Some((digits, text.split_once('.').map_or(0, |(_, decimals)| decimals.len())))
    });
    let stop = lever.stops(built).0.iter().position(|stop| stop == setting);
    if lever.value(built) == *setting {
        bits.write(UNMOVED);
    } else if let Some((digits, decimals)) = decimal.filter(|_| lever.is_number()) {
        bits.write(AS_DECIMAL);
        bits.write_decimal(digits, decimals);
    } else if let Some(stop) = stop {
        bits.write(FIRST_STOP + stop as u64);
    } else {
        bits.write(AS_TEXT);
        bits.write_text(&setting.to_string());
    }
}

/// `None` if the bits ask for something that the lever cannot do.
fn read_setting(bits: &mut Bits, lever: &Lever, mut built: Scenario) -> Option<Scenario> {
    if *lever == Lever::Checks {
        for _ in 0..bits.read()? {
            let index = u32::try_from(bits.read()?).ok().filter(|index| *index < built.task.steps.total())?;
            built.task.steps.toggle_check(index);
        }
        return Some(built);
    }
    let setting = match bits.read()? {
        UNMOVED => return Some(built),
        AS_DECIMAL => lever.key()?.read(&bits.read_decimal()?).ok()?,
        AS_TEXT => lever.key()?.read(&bits.read_text()?).ok()?,
        stop => lever.stops(&built).0.into_iter().nth(usize::try_from(stop - FIRST_STOP).ok()?)?,
    };
    lever.moved(&built, setting).ok()
}

impl Challenge<'_> {
    /// A strategy moves other levers, so it comes first. Checks can split a repeated step, so they come last.
    fn levers_in_order(&self) -> Vec<&Lever> {
        let mut levers: Vec<_> = self.page.levers.iter().collect();
        levers.sort_by_key(|lever| (!matches!(lever, Lever::Strategies(_)), **lever == Lever::Checks));
        levers
    }

    /// A hash of the title, the page and the levers. It leaves out the file's name, which learners may change.
    fn tag(&self) -> String {
        let mut identity = format!("{} {}", self.lesson.heading.title, self.page_index);
        for lever in &self.page.levers {
            identity += &match lever {
                Lever::Key(key) => key.name(&self.start.scenario),
                Lever::Checks => "checks".into(),
                Lever::Strategies(presets) => presets.iter().map(|preset| preset.name).collect(),
            };
        }
        let hash = crc32fast::hash(identity.as_bytes()) as usize;
        let letter = |digit: u32| char::from(TAG_LETTERS[hash / TAG_LETTERS.len().pow(digit) % TAG_LETTERS.len()]);
        (0..TAG_LENGTH as u32).map(letter).collect()
    }

    /// The whole code: the tag, the bits and the checksum.
    fn encode(&self, bits: Bits) -> String {
        let text = format!("{}-{}", self.tag(), bits.into_characters());
        format!("{text}{}", checksum(&text))
    }

    pub fn code(&self, design: &Scenario) -> String {
        let mut bits = Bits::default();
        let mut built = self.start.scenario.clone();
        for lever in self.levers_in_order() {
            if *lever == Lever::Checks {
                let indices = toggles(&built, design);
                bits.write(indices.len() as u64);
                for index in indices {
                    bits.write(index);
                }
                continue;
            }
            let setting = lever.value(design);
            write_setting(&mut bits, lever, &built, &setting);
            if lever.value(&built) != setting {
                built = lever.moved(&built, setting).unwrap_or(built);
            }
        }
        self.encode(bits)
    }

    /// Builds a code's design from the challenge's start, by moving only the levers that it offers.
    pub fn design(&self, code: &str) -> Result<Scenario, CodeError> {
        let code = normalize(code);
        if !is_well_formed(&code) {
            return Err(CodeError::Typo);
        }
        let settings =
            code[..code.len() - CHECKSUM_LENGTH].strip_prefix(&self.tag()).ok_or(CodeError::OtherChallenge)?;
        let mut bits = Bits::from_characters(settings);
        let mut built = self.start.scenario.clone();
        for lever in self.levers_in_order() {
            built = read_setting(&mut bits, lever, built).ok_or(CodeError::NotOffered)?;
        }
        if bits.0.contains(&true) { Err(CodeError::NotOffered) } else { Ok(built) }
    }

    /// Whether a word of a chat is meant as a code, though it may be mistyped or for another challenge.
    pub(super) fn looks_like_code(&self, word: &str) -> bool {
        let normalized = normalize(word);
        let tag = self.tag();
        let same_letters = tag.chars().filter(|letter| normalized.chars().take(TAG_LENGTH).any(|c| c == *letter));
        let has_shape = word.find(['-', '–', '‑']).is_some_and(|at| at.abs_diff(TAG_LENGTH) <= 1);
        let has_tag = normalized.bytes().take(TAG_LENGTH).all(|letter| TAG_LETTERS.contains(&letter));
        normalized.len() > TAG_LENGTH
            && (normalized.starts_with(&tag) || (has_shape && (has_tag || same_letters.count() >= 2)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::evaluate;
    use crate::terminal::files::lessons::open_lesson;

    #[test]
    fn every_setting_of_every_challenge_comes_back_from_its_code() {
        for name in ["on-a-budget", "one-agent", "two-gates", "price-of-talk"] {
            let lesson = open_lesson(name).unwrap();
            let challenge = lesson.challenge(0).unwrap();
            let par = &lesson.scenes[challenge.page.solution.unwrap()].scenario;
            let mut designs = vec![par.clone(), challenge.start.scenario.clone()];
            for lever in &challenge.page.levers {
                designs.extend(lever.stops(par).0.into_iter().map(|stop| lever.moved(par, stop).unwrap()));
            }
            for design in designs {
                let code = challenge.code(&design).to_lowercase();
                assert_eq!(evaluate(&challenge.design(&code).unwrap()), evaluate(&design), "{name} {code}");
            }
        }
    }

    #[test]
    fn typos_other_challenges_and_settings_not_on_offer_are_refused() {
        let budget = open_lesson("on-a-budget").unwrap();
        let challenge = budget.challenge(0).unwrap();
        let code = normalize(&challenge.code(&budget.scenes[1].scenario));
        for index in 0..code.len() {
            let mut typos: Vec<_> =
                ALPHABET.chars().map(|wrong| format!("{}{wrong}{}", &code[..index], &code[index + 1..])).collect();
            let mut swapped = code.clone().into_bytes();
            swapped.swap(index, index.saturating_sub(1));
            typos.push(String::from_utf8(swapped).unwrap());
            for typo in typos.iter().filter(|typo| **typo != code) {
                assert_eq!(challenge.design(typo).err(), Some(CodeError::Typo), "{typo}");
            }
        }
        let gates = open_lesson("two-gates").unwrap();
        let gates = gates.challenge(0).unwrap();
        assert_eq!(gates.design(&code).err(), Some(CodeError::OtherChallenge));
        for numbers in [vec![1, 6], vec![0, 0]] {
            let mut bits = Bits::default();
            for number in numbers {
                bits.write(number);
            }
            assert_eq!(gates.design(&gates.encode(bits)).err(), Some(CodeError::NotOffered));
        }
    }
}
