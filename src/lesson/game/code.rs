//! A game as a short code, such as `ONCALL-KETTLE-8J4Z16QX`.
//!
//! After the prefix and the seed come the moves as bits, five to a character. Then one character holds the version of
//! the rules, one the length of the seed, and two the checksum. Hyphens mean nothing. Codes are stored and shared, so
//! every version must keep the prefix and those last four characters.

use std::fmt;

use super::design::{Design, OFFERS};
use super::moves::Move;
use super::seed::Seed;
use super::state::Game;
use crate::lesson::code::{ALPHABET, Bits, CHECKSUM_LENGTH, character, checksum, is_well_formed, normalize};

const PREFIX: &str = "ONCALL";
/// Whatever changes the money of any game needs a new version.
const RULES_VERSION: usize = 1;
const HYPHENS: [char; 3] = ['-', '–', '‑'];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CodeError {
    Damaged,
    /// It is the code of a challenge's design.
    Design,
    NotAGame,
    OtherVersion,
    /// The checksum holds, but the rules refuse a move.
    Impossible,
}

impl CodeError {
    pub fn reason(self) -> &'static str {
        match self {
            Self::Damaged => "the code has a typing slip, or a piece is missing",
            Self::Design => "the code is a challenge's design, not a game",
            Self::NotAGame => "a game's code starts with ONCALL",
            Self::OtherVersion => "the code is from another version of the game",
            Self::Impossible => "the code holds a move that the rules do not allow",
        }
    }
}

impl fmt::Display for CodeError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.reason())
    }
}

/// The number of each kind of move. The commonest have the shortest.
const END_WEEK: u64 = 0;
const READ: u64 = 1;
const SHIP: u64 = 2;
const FIX: u64 = 3;
const TRIAL: u64 = 4;
const TEST_JUDGE: u64 = 5;

/// How many levers move, less one. Then for each, how many are passed over before it, and the place of its setting.
fn write_change(bits: &mut Bits, design: &Design, live: &Design) {
    let settings = design.settings_since(live);
    bits.write(settings.len().saturating_sub(1) as u64);
    let mut next_lever = 0;
    for (lever, value) in settings {
        bits.write((lever - next_lever) as u64);
        bits.write(OFFERS[lever].place_of(&value).unwrap_or_default() as u64);
        next_lever = lever + 1;
    }
}

fn read_place(bits: &mut Bits) -> Option<usize> {
    u16::try_from(bits.read()?).ok().map(usize::from)
}

fn read_change(bits: &mut Bits, live: &Design) -> Option<Design> {
    let mut settings = Vec::new();
    let mut next_lever = 0;
    for _ in 0..=bits.read()? {
        let lever = next_lever + read_place(bits)?;
        settings.push((lever, OFFERS.get(lever)?.setting(read_place(bits)?)?));
        next_lever = lever + 1;
    }
    Some(Design::of(&live.with(&settings).scenario()))
}

fn read_move(kind: u64, bits: &mut Bits, live: &Design) -> Option<Move> {
    match kind {
        END_WEEK => Some(Move::EndWeek),
        READ => Some(Move::Read),
        SHIP => read_change(bits, live).map(Move::Ship),
        FIX => read_place(bits).map(Move::Fix),
        TRIAL => read_change(bits, live).map(Move::Trial),
        TEST_JUDGE => Some(Move::TestJudge),
        _ => None,
    }
}

/// A seed may hold letters that the alphabet lacks, so each of its letters counts as two characters.
fn checksum_of(word: &str, rest: &str) -> String {
    let digits = word.bytes().flat_map(|byte| [byte / 32, byte % 32]);
    checksum(&digits.map(|digit| character(digit.into())).chain(rest.chars()).collect::<String>())
}

pub(super) fn encode(seed: &Seed, moves: Bits, version: usize) -> String {
    let word = seed.to_string().to_ascii_uppercase();
    let rest = format!("{}{}{}", moves.into_characters(), character(version), character(word.len()));
    format!("{PREFIX}-{word}-{rest}{}", checksum_of(&word, &rest))
}

/// What follows the prefix, in capitals and without hyphens or spaces.
fn after_prefix(code: &str) -> Option<String> {
    let kept = code.chars().filter(|letter| !letter.is_whitespace() && !HYPHENS.contains(letter));
    let code = kept.collect::<String>().to_ascii_uppercase();
    let (prefix, rest) = code.split_at_checked(PREFIX.len())?;
    (normalize(prefix) == normalize(PREFIX)).then(|| rest.into())
}

/// The seed, the version and the moves, if the checksum holds.
fn split(text: &str) -> Option<(Seed, usize, Bits)> {
    let digits = normalize(text);
    let length_at = digits.len().checked_sub(CHECKSUM_LENGTH + 1).filter(|_| text.is_ascii())?;
    let digit_at = |place: usize| ALPHABET.find(digits.get(place..=place)?);
    let (word_length, version_at) = (digit_at(length_at)?, length_at.checked_sub(1)?);
    let moves = digits.get(word_length..version_at).filter(|moves| moves.chars().all(|c| ALPHABET.contains(c)))?;
    let word = &text[..word_length];
    if !digits.ends_with(&checksum_of(word, &digits[word_length..=length_at])) {
        return None;
    }
    Some((Seed::parse(word).ok()?, digit_at(version_at)?, Bits::from_characters(moves)))
}

/// Whether a word of a chat is meant as a code, though it may be damaged or a challenge's.
pub fn looks_like_code(word: &str) -> bool {
    // The game's name alone is no code, nor is a word such as "on-calls".
    after_prefix(word).is_some_and(|rest| rest.len() > CHECKSUM_LENGTH + 2) || is_design_code(word)
}

fn is_design_code(word: &str) -> bool {
    word.find(HYPHENS) == Some(3) && is_well_formed(&normalize(word))
}

impl Game {
    /// The game so far, whether it is over or not.
    pub fn code(&self) -> String {
        let mut bits = Bits::default();
        let mut live = &Design::default();
        for turn in self.turns() {
            match &turn.played {
                Move::EndWeek => bits.write(END_WEEK),
                Move::Read => bits.write(READ),
                Move::TestJudge => bits.write(TEST_JUDGE),
                Move::Fix(step) => {
                    bits.write(FIX);
                    bits.write(*step as u64);
                }
                Move::Trial(design) => {
                    bits.write(TRIAL);
                    write_change(&mut bits, design, live);
                }
                Move::Ship(design) => {
                    bits.write(SHIP);
                    write_change(&mut bits, design, live);
                    live = design;
                }
            }
        }
        encode(self.seed(), bits, RULES_VERSION)
    }

    /// Plays a code's moves again.
    pub fn from_code(code: &str) -> Result<Self, CodeError> {
        let foreign = || if is_design_code(code.trim()) { CodeError::Design } else { CodeError::NotAGame };
        let (seed, version, mut bits) = split(&after_prefix(code).ok_or_else(foreign)?).ok_or(CodeError::Damaged)?;
        if version != RULES_VERSION {
            return Err(CodeError::OtherVersion);
        }
        let mut game = Self::new(seed);
        // The zeros that fill the last character are no number.
        while let Some(kind) = bits.read() {
            let played = read_move(kind, &mut bits, game.design()).ok_or(CodeError::Impossible)?;
            game.play(played).map_err(|_| CodeError::Impossible)?;
        }
        Ok(game)
    }
}
