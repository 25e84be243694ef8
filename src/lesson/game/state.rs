//! A game in play: the days that have been run, and the moves that were made.

use super::dashboard::{WeekSeen, read_in};
use super::day::{Runs, Totals};
use super::design::Design;
use super::experiments::{JudgeTest, Trial};
use super::moves::{Move, Refusal};
use super::plan::{Fix, Plan, Shipment};
use super::reading::{Reading, Tally};
use super::seed::Seed;
use super::world::World;
use super::{DAYS_IN_WEEK, REQUESTS_IN_DAY, RUNS_IN_READING, STEPS, WEEKS, WRONG_ANSWERS_PER_COMPLAINT};

/// What a move showed the player.
#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    Read(Reading),
    Judge(JudgeTest),
    Trial(Trial),
    Fixed(usize),
    Shipped,
    WeekEnded(WeekSeen),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Turn {
    /// The week and the day of the game on which it began, both from 0.
    pub week: u32,
    pub day: u32,
    pub played: Move,
    pub words: String,
    pub outcome: Outcome,
}

#[derive(Clone, Debug)]
pub struct Game {
    seed: Seed,
    design: Design,
    turns: Vec<Turn>,
    /// How many weeks have been ended.
    pub(super) week: u32,
    pub(super) world: World,
    pub(super) plan: Plan,
    pub(super) days: Vec<Totals>,
}

/// Everything else follows from the seed and the moves.
impl PartialEq for Game {
    fn eq(&self, other: &Self) -> bool {
        self.seed == other.seed && self.turns == other.turns
    }
}

impl Game {
    pub fn new(seed: Seed) -> Self {
        let world = World::draw(&seed);
        Self {
            seed,
            design: Design::default(),
            turns: Vec::new(),
            week: 0,
            world,
            plan: Plan::default(),
            days: Vec::new(),
        }
    }

    pub fn seed(&self) -> &Seed {
        &self.seed
    }

    /// The live design.
    pub fn design(&self) -> &Design {
        &self.design
    }

    pub fn turns(&self) -> &[Turn] {
        &self.turns
    }

    pub fn is_over(&self) -> bool {
        self.week == WEEKS
    }

    /// The truth about all runs so far. A player must not see it before the game is over.
    pub fn totals(&self) -> Totals {
        self.days.iter().copied().sum()
    }

    /// The next day to be run, from 0.
    pub(super) fn today(&self) -> u32 {
        self.days.len() as u32
    }

    pub(super) fn days_left(&self) -> u32 {
        (self.week + 1).min(WEEKS) * DAYS_IN_WEEK - self.today()
    }

    /// Whether this week's one change has been shipped.
    pub(super) fn has_shipped(&self) -> bool {
        self.turns.iter().any(|turn| turn.week == self.week && turn.outcome == Outcome::Shipped)
    }

    /// Why the calendar allows no move of this kind now, if it does not.
    pub fn refusal_of_kind(&self, wanted: &Move) -> Option<Refusal> {
        let (needed, left) = (wanted.days(), self.days_left());
        match wanted {
            _ if self.is_over() => Some(Refusal::GameOver),
            Move::Ship(_) if self.has_shipped() => Some(Refusal::AlreadyShipped),
            _ if needed > left => Some(Refusal::TooFewDays { needed, left }),
            _ => None,
        }
    }

    /// Why the move cannot be made now, if it cannot.
    pub fn refusal(&self, wanted: &Move) -> Option<Refusal> {
        self.refusal_of_kind(wanted).or_else(|| match wanted {
            Move::Fix(step) if *step >= STEPS.len() => Some(Refusal::NoSuchStep),
            Move::Trial(design) | Move::Ship(design) => Refusal::of_change(design, &self.design),
            _ => None,
        })
    }

    /// Makes a move and runs its days. A refused move changes nothing.
    pub fn play(&mut self, played: Move) -> Result<(), Refusal> {
        if let Some(refusal) = self.refusal(&played) {
            return Err(refusal);
        }
        let (week, day, words) = (self.week, self.today(), played.words(&self.design));
        let days = if played == Move::EndWeek { self.days_left() } else { played.days() };
        for day in day..day + days {
            let totals = self.runs_of(day).totals();
            // A day is billed in whole dollars, so that the sums on a screen add up.
            self.days.push(Totals { bill: totals.bill.round(), ..totals });
        }
        let acts_from = self.today();
        let outcome = match &played {
            Move::Read => Outcome::Read(self.read(day)),
            Move::TestJudge => {
                Outcome::Judge(JudgeTest::run(&self.world, self.seed.number_for(&format!("judge {day}"))))
            }
            Move::Trial(design) => {
                let seed = self.seed.number_for(&format!("trial {day}"));
                Outcome::Trial(Trial::run(&self.world, &self.plan.setup_on(day), design, seed))
            }
            Move::Fix(step) => {
                self.plan.fixes.push(Fix { acts_from, step: *step });
                Outcome::Fixed(*step)
            }
            Move::Ship(design) => {
                self.plan.shipments.push(Shipment { acts_from, settings: design.settings_since(&self.design) });
                self.design = design.clone();
                Outcome::Shipped
            }
            Move::EndWeek => {
                self.week += 1;
                Outcome::WeekEnded(self.seen_of_week(week))
            }
        };
        self.turns.push(Turn { week, day, played, words, outcome });
        Ok(())
    }

    pub(super) fn runs_of(&self, day: u32) -> Runs {
        let traffic = self.world.traffic(&self.plan.setup_on(day));
        Runs::new(traffic, first_number_of(day)..first_number_of(day + 1), self.seed.number_for("runs"))
    }

    /// Some of a day's runs, picked at random.
    fn read(&self, day: u32) -> Reading {
        let mut dice = self.seed.dice_for(&format!("reading {day}"));
        let mut unread: Vec<u64> = (first_number_of(day)..first_number_of(day + 1)).collect();
        let picked = (0..RUNS_IN_READING).map(|_| unread.swap_remove(dice.below(unread.len() as u32) as usize));
        let of_day = self.runs_of(day);
        let runs: Vec<_> = picked.filter_map(|number| of_day.read(number)).collect();
        Reading { tally: Tally::of(&runs), runs }
    }

    fn seen_of_week(&self, week: u32) -> WeekSeen {
        let truth = self.totals_of_week(week);
        let mut dice = self.seed.dice_for(&format!("complaints {week}"));
        WeekSeen {
            completed: truth.completed_share(),
            dollars_per_run: truth.dollars_per_run(),
            complaints: (0..truth.wrong).filter(|_| dice.below(WRONG_ANSWERS_PER_COMPLAINT) == 0).count() as u32,
            read: read_in(self.turns.iter().filter(|turn| turn.week == week)),
        }
    }
}

/// Runs are numbered from 1, through the whole game.
pub(super) fn first_number_of(day: u32) -> u64 {
    u64::from(day * REQUESTS_IN_DAY) + 1
}
