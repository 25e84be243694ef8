//! The word that a game's hidden world and all its luck are drawn from.

use std::fmt;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use crate::base::text::clean;
use crate::base::{Error, Result};

pub(super) const LONGEST_SEED: usize = 16;

/// Words that are easy to say across a room, and to spell.
const WORDS: [&str; 48] = [
    "kettle", "maple", "otter", "lemon", "rocket", "pebble", "tiger", "mango", "walnut", "comet", "velvet", "pepper",
    "island", "button", "falcon", "garden", "hammer", "jungle", "ladder", "magnet", "napkin", "orange", "pencil",
    "rabbit", "saddle", "tunnel", "violin", "window", "zebra", "acorn", "basket", "candle", "dragon", "engine",
    "forest", "ginger", "helmet", "insect", "jacket", "kitten", "lantern", "meadow", "noodle", "onion", "parrot",
    "river", "spoon", "turtle",
];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Seed(String);

impl Seed {
    /// Letter case and outer spaces make no difference.
    pub fn parse(word: &str) -> Result<Self> {
        let word = word.trim();
        if (1..=LONGEST_SEED).contains(&word.len()) && word.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            return Ok(Self(word.to_ascii_lowercase()));
        }
        Err(Error::new(format!("`{}` cannot be a game's word", clean(word)))
            .help(format!("use up to {LONGEST_SEED} letters from a to z, or digits, such as `{}`", WORDS[0])))
    }

    /// One of 4,800 words, some of which end in a number.
    pub fn from_number(number: u64) -> Self {
        let count = WORDS.len() as u64;
        let word = WORDS[(number % count) as usize];
        match number / count % 100 {
            0 => Self(word.into()),
            suffix => Self(format!("{word}{suffix}")),
        }
    }

    /// Another word, for another go.
    pub fn next(&self) -> Self {
        let number = self.number_for("next");
        let next = Self::from_number(number);
        if next == *self { Self::from_number(number.wrapping_add(1)) } else { next }
    }

    /// A number for each purpose, so that drawing more for one disturbs no other. It is FNV-1a, on every platform.
    pub(super) fn number_for(&self, purpose: &str) -> u64 {
        let text = format!("{} {purpose}", self.0);
        text.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3))
    }

    pub(super) fn dice_for(&self, purpose: &str) -> Dice {
        Dice(Xoshiro256PlusPlus::seed_from_u64(self.number_for(purpose)))
    }
}

impl fmt::Display for Seed {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

/// Draws whole numbers in a way that depends neither on the size of a `usize` nor on a crate's choice of method.
pub(super) struct Dice(Xoshiro256PlusPlus);

impl Dice {
    pub fn below(&mut self, count: u32) -> u32 {
        (self.0.next_u64() % u64::from(count)) as u32
    }

    /// A share between two whole percentages, either of them included.
    pub fn share_between(&mut self, [low, high]: [u32; 2]) -> f64 {
        f64::from(low + self.below(high - low + 1)) / 100.0
    }
}
