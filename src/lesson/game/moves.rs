//! What a player can do, and why a move may be refused.

use std::fmt;

use super::STEPS;
use super::design::{Design, OFFERS};
use crate::base::text::plural;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Move {
    Read,
    TestJudge,
    /// Compares this design with the live one, and ships nothing.
    Trial(Design),
    /// A step, by its place.
    Fix(usize),
    /// Allowed once a week. With no limit, shipping every likely change unseen earns more than measuring does.
    Ship(Design),
    /// Lets the days that are left go by.
    EndWeek,
}

impl Move {
    /// The days that it needs.
    pub fn days(&self) -> u32 {
        match self {
            Self::EndWeek => 0,
            Self::Read | Self::TestJudge | Self::Ship(_) => 1,
            Self::Trial(_) | Self::Fix(_) => 2,
        }
    }

    /// `live` is the design before the move.
    pub fn words(&self, live: &Design) -> String {
        match self {
            Self::Read => format!("read {} runs", super::RUNS_IN_READING),
            Self::TestJudge => "test the judge".into(),
            Self::Trial(design) => format!("trial {}", design.change_from(live)),
            Self::Fix(step) => format!("fix {}", STEPS.get(*step).unwrap_or(&"a step")),
            Self::Ship(design) => format!("ship {}", design.change_from(live)),
            Self::EndWeek => "end the week".into(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Refusal {
    GameOver,
    TooFewDays {
        needed: u32,
        left: u32,
    },
    AlreadyShipped,
    NoSuchStep,
    NoChange,
    /// The first two of them, in words.
    SeveralChanges([String; 2]),
    NotOffered {
        setting: String,
        choices: String,
    },
}

impl Refusal {
    /// Why one design cannot follow another, if it cannot.
    pub(super) fn of_change(design: &Design, live: &Design) -> Option<Self> {
        let settings = design.settings_since(live);
        let moved = || settings.iter().map(|(lever, value)| (&OFFERS[*lever], value));
        if let Some((offer, value)) = moved().find(|(offer, value)| offer.place_of(value).is_none()) {
            return Some(Self::NotOffered { setting: offer.phrase(value), choices: offer.choices() });
        }
        let mut main = moved().filter(|(offer, _)| offer.lesson.is_some()).map(|(offer, value)| offer.phrase(value));
        match (main.next(), main.next()) {
            (Some(first), Some(second)) => Some(Self::SeveralChanges([first, second])),
            _ => design.changes_from(live).is_empty().then_some(Self::NoChange),
        }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::GameOver => write!(formatter, "The four weeks are over."),
            Self::TooFewDays { left: 0, .. } => write!(formatter, "This week has no days left. End the week."),
            Self::TooFewDays { needed, left } => {
                write!(formatter, "That takes {}, and this week has {left} left.", plural((*needed).into(), "day"))
            }
            Self::AlreadyShipped => write!(formatter, "You can ship one change a week. This week's is used."),
            Self::NoSuchStep => write!(formatter, "The agent has no such step."),
            Self::NoChange => write!(formatter, "That is the design that is running. Move a lever first."),
            Self::SeveralChanges([first, second]) => write!(formatter, "One change at a time: {first}, or {second}."),
            Self::NotOffered { setting, choices } => {
                write!(formatter, "The game does not offer {setting}. Choose {choices}.")
            }
        }
    }
}
