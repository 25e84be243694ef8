//! The built-in players. They decide from the dashboard and their own turns, as a person must.

use super::dashboard::{Dashboard, read_in};
use super::design::{Design, Settings};
use super::experiments::{JudgeTest, Trial};
use super::moves::Move;
use super::seed::Seed;
use super::state::{Game, Turn};
use super::world::{calibrated, money_per_run};
use super::{RUNS_IN_READING, WEEKS};
use crate::analysis::wording::words::dollars;
use crate::scenario::{Probability, Scenario};

/// One reading points at a step if that step has this many more slips than any other.
const CLEAR_LEAD: u32 = 2;
/// A step with fewer slips than this is not worth two days.
const FEWEST_SLIPS_TO_FIX: u32 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Player {
    Idle,
    /// Ships what gains most by the textbook's values, once a week, and never reads a run.
    Textbook,
    Measurer,
    /// The best that can be done without looking: ships what public results favour, and fixes the steps in turn.
    Guesser,
}

/// A move, and one sentence that says why.
type Decision = (Move, String);

impl Player {
    /// Those that a person is compared with.
    pub const RIVALS: [Self; 3] = [Self::Idle, Self::Textbook, Self::Measurer];

    pub fn name(self) -> &'static str {
        match self {
            Self::Idle => "Does nothing",
            Self::Textbook => "Follows the textbook",
            Self::Measurer => "Measures first",
            Self::Guesser => "Guesses well",
        }
    }

    /// The next move and its reason, until the game is over.
    pub fn next_move(self, game: &Game) -> Option<Decision> {
        if game.is_over() {
            return None;
        }
        let view = View {
            dashboard: game.dashboard(),
            design: game.design(),
            turns: game.turns(),
            promising: game.promising_trial(),
            trialled: game.trialled().map(|(_, settings)| settings).collect(),
        };
        let (decision, reason_to_wait) = match self {
            Self::Idle => (None, "Every run completes, so there seems to be nothing to do."),
            Self::Textbook => (view.follow_textbook(), "The textbook says that it works, so there is no need to look."),
            Self::Measurer => (view.measure_first(), "Nothing more would pay in the days that are left."),
            Self::Guesser => (view.guess(), "There is no time for another fix."),
        };
        let decision = decision.filter(|(next, _)| view.has_days(next.days()));
        let reason_to_wait =
            if view.dashboard.days_left == 0 { "The week's days are used up." } else { reason_to_wait };
        Some(decision.unwrap_or_else(|| (Move::EndWeek, reason_to_wait.into())))
    }

    /// A whole game.
    pub fn play(self, seed: Seed) -> Game {
        let mut game = Game::new(seed);
        while self.next_move(&game).is_some_and(|(next, _)| game.play(next).is_ok()) {}
        game
    }
}

/// All that a player can see.
struct View<'a> {
    dashboard: Dashboard,
    design: &'a Design,
    turns: &'a [Turn],
    promising: Option<&'a Trial>,
    trialled: Vec<Settings>,
}

impl View<'_> {
    fn this_week(&self) -> impl Iterator<Item = &Turn> {
        self.turns.iter().filter(|turn| turn.week == self.dashboard.week)
    }

    fn has_days(&self, days: u32) -> bool {
        self.dashboard.days_left >= days
    }

    fn is_last_week(&self) -> bool {
        self.dashboard.week + 1 == WEEKS
    }

    /// The candidate that gains most where `believed` is true, with its gain a run. Nothing if none gains.
    fn best_of(&self, candidates: Vec<Design>, believed: impl Fn(&Design) -> Scenario) -> Option<(Design, f64)> {
        let now = money_per_run(&believed(self.design));
        let gains = candidates.into_iter().map(|design| {
            let gain = money_per_run(&believed(&design)) - now;
            (design, gain)
        });
        gains.filter(|(_, gain)| *gain > 0.0).max_by(|(_, one), (_, other)| one.total_cmp(other))
    }

    /// The best usual change by these beliefs, unless this week's has been shipped.
    fn best_to_ship(&self, believed: impl Fn(&Design) -> Scenario) -> Option<(Design, f64)> {
        if self.dashboard.has_shipped { None } else { self.best_of(self.design.changes(), believed) }
    }

    fn follow_textbook(&self) -> Option<Decision> {
        let (design, gain) = self.best_to_ship(Design::scenario)?;
        Some((Move::Ship(design), format!("By the textbook's values this gains the most: {} a run.", dollars(gain))))
    }

    fn guess(&self) -> Option<Decision> {
        if let Some((design, _)) = self.best_to_ship(calibrated) {
            return Some((Move::Ship(design), "Public results favour this.".into()));
        }
        let unfixed = self.dashboard.fixes.iter().position(|fixes| *fixes == 0)?;
        Some((Move::Fix(unfixed), "This step has not been fixed yet.".into()))
    }

    fn measure_first(&self) -> Option<Decision> {
        self.ship_winner().or_else(|| self.fix_or_read()).or_else(|| self.choose_change()).or_else(|| self.look_ahead())
    }

    /// The change was the favourite before its trial, so it need not have won by a margin.
    fn ship_winner(&self) -> Option<Decision> {
        let trial = self.promising.filter(|_| !self.dashboard.has_shipped)?;
        let reason = format!("In the trial it earned {} a run more, counting the bill.", dollars(trial.money_gained()));
        Some((Move::Ship(trial.design.clone()), reason))
    }

    /// Reads at the start, and when a week begins that may have brought something new. Fixes a step that stands out.
    fn fix_or_read(&self) -> Option<Decision> {
        let since_fix = self.turns.iter().rev().take_while(|turn| !matches!(turn.played, Move::Fix(_)));
        let read = read_in(since_fix.filter(|turn| turn.week == self.dashboard.week));
        let mut slips = read.by_step;
        slips.sort_unstable();
        let [.., second, most] = slips;
        let is_read_twice = read.wrong.of > RUNS_IN_READING;
        if most >= FEWEST_SLIPS_TO_FIX && (most >= second + CLEAR_LEAD || is_read_twice) && self.has_days(2) {
            let step = read.worst_step()?;
            let reason = format!("It had seen {most} of {} wrong runs slip there.", read.wrong.hits);
            return Some((Move::Fix(step), reason));
        }
        let reason = match self.this_week().filter(|turn| turn.played == Move::Read).count() {
            0 if self.dashboard.week == 0 => "A run that completes may still be wrong, and only reading shows it.",
            0 if !self.is_last_week() => "Last week's counts may no longer hold.",
            1 if most >= FEWEST_SLIPS_TO_FIX && self.has_days(3) => "No step stands out yet, so it needs more runs.",
            _ => return None,
        };
        Some((Move::Read, reason.into()))
    }

    /// The untried change that public results favour most.
    fn favourite(&self) -> Option<Design> {
        let mut candidates = self.design.changes();
        candidates.retain(|design| !self.trialled.contains(&design.settings_since(self.design)));
        self.best_of(candidates, |design| self.believed(design)).map(|(design, _)| design)
    }

    /// Works towards this week's change: a trial if it is risky and there is time, and a test if it needs the judge.
    fn choose_change(&self) -> Option<Decision> {
        // In the last week, a change also needs a day in which to gain.
        let days_to_ship = 1 + u32::from(self.is_last_week());
        if self.dashboard.has_shipped || !self.has_days(days_to_ship) {
            return None;
        }
        let design = self.favourite()?;
        let is_risky = needs_trial(&design, self.design);
        let adds_judge = judges(&design) > judges(self.design);
        let reason = match self.dashboard.judge {
            _ if is_risky && self.has_days(days_to_ship + 2) => return Some(trial(design)),
            _ if is_risky => "There is no time for a trial this week, and public results favour this.".into(),
            None if adds_judge && self.has_days(days_to_ship + 1) => return Some(test_judge()),
            Some(JudgeTest { caught, .. }) if adds_judge => {
                format!("The judge caught {} of {} wrong answers, which is enough to pay.", caught.hits, caught.of)
            }
            _ => "This seldom hurts, so a trial would not be worth two days.".into(),
        };
        Some((Move::Ship(design), reason))
    }

    /// Spends the days that are left on choosing next week's change.
    fn look_ahead(&self) -> Option<Decision> {
        if self.is_last_week() {
            return None;
        }
        let can_trial = self.promising.is_none() && self.has_days(2);
        let risky = self.favourite().filter(|design| can_trial && needs_trial(design, self.design));
        risky.map(trial).or_else(|| self.dashboard.judge.is_none().then(test_judge))
    }

    /// Public results, with the judge as it was tested.
    fn believed(&self, design: &Design) -> Scenario {
        let mut scenario = calibrated(design);
        if let Some(test) = self.dashboard.judge {
            for gate in [&mut scenario.safeguards.gate, &mut scenario.whole_run.gate] {
                gate.recall = Probability::clamped(test.caught.share());
                gate.false_alarm = Probability::clamped(test.false_alarms.share());
            }
        }
        scenario
    }
}

/// Whether a change moves a lever whose range reaches far into harm.
fn needs_trial(design: &Design, live: &Design) -> bool {
    let [to, from] = [design, live].map(|design| design.scenario().strategy);
    (to.update, to.partition, to.model) != (from.update, from.partition, from.model)
}

fn judges(design: &Design) -> u8 {
    let scenario = design.scenario();
    u8::from(scenario.safeguards.gate.on) + u8::from(scenario.whole_run.gate.on)
}

fn trial(design: Design) -> Decision {
    (Move::Trial(design), "This could gain a lot, but it helps some tasks and hurts others.".into())
}

fn test_judge() -> Decision {
    (Move::TestJudge, "A gate is only worth shipping if its judge catches enough.".into())
}
