//! The three built-in players. They decide from the dashboard and their own turns, as a person must.

use super::dashboard::{Dashboard, read_in};
use super::design::{Design, Settings};
use super::experiments::{JudgeTest, Trial};
use super::moves::Move;
use super::seed::Seed;
use super::state::{Game, Outcome, Turn};
use super::world::{calibrated, money_per_run};
use super::{RUNS_IN_READING, STEPS, WEEKS};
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
}

/// A move, and one sentence that says why.
type Decision = (Move, String);

impl Player {
    pub const ALL: [Self; 3] = [Self::Idle, Self::Textbook, Self::Measurer];

    pub fn name(self) -> &'static str {
        match self {
            Self::Idle => "Does nothing",
            Self::Textbook => "Follows the textbook",
            Self::Measurer => "Measures first",
        }
    }

    /// The next move and its reason, until the game is over.
    pub fn next_move(self, game: &Game) -> Option<Decision> {
        if game.is_over() {
            return None;
        }
        let view = View { dashboard: game.dashboard(), design: game.design(), turns: game.turns() };
        let (decision, reason_to_wait) = match self {
            Self::Idle => (None, "Every run completes, so there seems to be nothing to do."),
            Self::Textbook => (view.follow_textbook(), "The textbook says that it works, so there is no need to look."),
            Self::Measurer => (view.measure_first(), "Nothing more would pay in the days that are left."),
        };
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
}

impl View<'_> {
    fn this_week(&self) -> impl Iterator<Item = &Turn> {
        self.turns.iter().filter(|turn| turn.week == self.dashboard.week)
    }

    fn has_days(&self, days: u32) -> bool {
        self.dashboard.days_left >= days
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

    fn follow_textbook(&self) -> Option<Decision> {
        if self.this_week().next().is_some() {
            return None;
        }
        let (design, gain) = self.best_of(self.design.changes(), Design::scenario)?;
        Some((Move::Ship(design), format!("By the textbook's values this gains the most: {} a run.", dollars(gain))))
    }

    fn measure_first(&self) -> Option<Decision> {
        let decision = self.act_on_last_turn().or_else(|| self.fix_or_read()).or_else(|| self.experiment());
        decision.filter(|(next, _)| self.has_days(next.days()))
    }

    /// Ships what the latest experiment speaks for.
    fn act_on_last_turn(&self) -> Option<Decision> {
        match &self.turns.iter().rfind(|turn| turn.played != Move::EndWeek)?.outcome {
            Outcome::Trial(trial) => ship_if_it_earned_more(trial),
            Outcome::Judge(test) => self.ship_judge(*test),
            _ => None,
        }
    }

    fn ship_judge(&self, test: JudgeTest) -> Option<Decision> {
        let with_judge = self.design.changes().into_iter().filter(has_judge).collect();
        let (design, _) = self.best_of(with_judge, |design| self.believed(design))?;
        let (hits, of) = (test.caught.hits, test.caught.of);
        Some((Move::Ship(design), format!("The judge caught {hits} of {of} wrong answers, which is enough to pay.")))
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
            let reason = format!("{most} of the {} wrong runs slipped at {}.", read.wrong.hits, STEPS[step]);
            return Some((Move::Fix(step), reason));
        }
        let reason = match self.this_week().filter(|turn| turn.played == Move::Read).count() {
            0 if self.dashboard.week == 0 => "A run that completes may still be wrong, and only reading shows it.",
            0 if self.dashboard.week + 1 < WEEKS => "Last week's counts may no longer hold.",
            1 if most >= FEWEST_SLIPS_TO_FIX && self.has_days(3) => "No step stands out yet, so it needs more runs.",
            _ => return None,
        };
        Some((Move::Read, reason.into()))
    }

    /// Tests the judge, and then takes up the changes that public results favour, each once.
    fn experiment(&self) -> Option<Decision> {
        if self.dashboard.judge.is_none() {
            return Some((Move::TestJudge, "A judge is only worth shipping if it catches enough.".into()));
        }
        // In the last week, a change needs a day in which to gain, and a trial also needs a day to ship.
        let is_last_week = self.dashboard.week + 1 == WEEKS;
        let can_ship = self.has_days(if is_last_week { 2 } else { 1 });
        let can_trial = self.has_days(if is_last_week { 4 } else { 2 });
        let tried = self.trialled();
        let mut candidates = self.design.changes();
        candidates.retain(|design| match needs_trial(design, self.design) {
            true => can_trial && !tried.contains(&design.settings_since(self.design)),
            false => can_ship,
        });
        let (design, _) = self.best_of(candidates, |design| self.believed(design))?;
        Some(match needs_trial(&design, self.design) {
            true => (Move::Trial(design), "This could gain a lot, but it helps some tasks and hurts others.".into()),
            false => (Move::Ship(design), "This seldom hurts, so a trial would not be worth two days.".into()),
        })
    }

    /// What each trial so far has changed.
    fn trialled(&self) -> Vec<Settings> {
        let mut live = &Design::default();
        let mut trialled = Vec::new();
        for turn in self.turns {
            match &turn.played {
                Move::Trial(design) => trialled.push(design.settings_since(live)),
                Move::Ship(design) => live = design,
                _ => {}
            }
        }
        trialled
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

fn has_judge(design: &Design) -> bool {
    let scenario = design.scenario();
    scenario.safeguards.gate.on || scenario.whole_run.gate.on
}

/// The change was the favourite before its trial, so it need not win by a margin.
fn ship_if_it_earned_more(trial: &Trial) -> Option<Decision> {
    let [live, changed] = trial.money_per_run();
    let reason = format!("In the trial it earned {} a run more, counting the bill.", dollars(changed - live));
    (changed > live).then(|| (Move::Ship(trial.design.clone()), reason))
}
