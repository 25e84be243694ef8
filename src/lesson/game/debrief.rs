//! What the player is told when the game is over.

use super::dashboard::WeekSeen;
use super::day::Totals;
use super::mistake::Mistake;
use super::moves::Move;
use super::plan::Setup;
use super::players::Player;
use super::state::Game;
use super::world::{ADDED_TOOLS, NEW_REQUESTS_IN_DAY, Surprise, World};
use super::{DAYS_IN_WEEK, REQUESTS_IN_DAY, STEPS, SURPRISE_DAY, whole_dollars};
use crate::engine::{CompiledScenario, evaluate};
use crate::scenario::{Probability, Scenario};

/// A smaller gain or loss, in dollars, is far within what luck does to a week.
const LEAST_WEEKLY_GAIN: f64 = 25.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WeekTruth {
    pub truth: Totals,
    pub seen: WeekSeen,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Debrief {
    pub weeks: Vec<WeekTruth>,
    pub days: Vec<Totals>,
    pub totals: Totals,
    /// How each built-in player does with the same seed.
    pub players: [(Player, Totals); 3],
    /// Sentences on the weak step, the judge, the surprise, the measuring player, each change that was tried or
    /// shipped, and the player who follows the textbook.
    pub world: Vec<String>,
    pub weak_step: usize,
    pub costliest: Option<Mistake>,
}

impl Debrief {
    /// It plays three more games, so keep the result.
    pub fn of(game: &Game) -> Self {
        let seen = (0..).zip(game.dashboard().weeks);
        let world = &game.world;
        let games = Player::RIVALS.map(|player| (player, player.play(game.seed().clone())));
        let [measurer, textbook] =
            [Player::Measurer, Player::Textbook].map(|player| what_it_did(player, &games[player as usize].1));
        let facts = [weak_step(world), judge(world), surprise(world), measurer];
        Self {
            weeks: seen.map(|(week, seen)| WeekTruth { truth: game.totals_of_week(week), seen }).collect(),
            days: game.days.clone(),
            totals: game.totals(),
            players: games.each_ref().map(|(player, game)| (*player, game.totals())),
            world: facts.into_iter().chain(changes(game)).chain([textbook]).collect(),
            weak_step: world.weak_step,
            costliest: Mistake::costliest(game),
        }
    }
}

fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

/// How often a step goes wrong under a design that has only steps.
fn errors_at(step: usize, scenario: Scenario) -> String {
    percent(CompiledScenario::new(scenario).main_path().chain.links[step].error)
}

fn weak_step(world: &World) -> String {
    let (name, errors) = (STEPS[world.weak_step], errors_at(world.weak_step, world.scenario.clone()));
    let wrong = percent(evaluate(&world.scenario).silent);
    format!("At the start, {wrong} of answers were wrong. The weak step was {name}, which slipped in {errors} of runs.")
}

fn judge(world: &World) -> String {
    let gate = world.scenario.safeguards.gate;
    let [caught, false_alarms] = [gate.recall, gate.false_alarm].map(Probability::get).map(percent);
    format!("The judge caught {caught} of wrong answers, and rejected {false_alarms} of right ones.")
}

fn surprise(world: &World) -> String {
    let what = match world.surprise {
        Surprise::NewKind { step } => format!(
            "one request in {} was of a new kind, which {} often got wrong",
            REQUESTS_IN_DAY / NEW_REQUESTS_IN_DAY,
            STEPS[step]
        ),
        Surprise::MoreTools => format!("the agent had {ADDED_TOOLS} more tools to read about and choose from"),
        Surprise::WorseStep { step, .. } => format!("{} went wrong much more often", STEPS[step]),
    };
    format!("From week {}, {what}.", SURPRISE_DAY / DAYS_IN_WEEK + 1)
}

/// A built-in player's fixes and shipped changes, in their order.
fn what_it_did(player: Player, game: &Game) -> String {
    let changes = game.turns().iter().filter(|turn| matches!(turn.played, Move::Fix(_) | Move::Ship(_)));
    let changes: Vec<_> = changes.map(|turn| turn.words.as_str()).collect();
    format!("“{}” chose to {}.", player.name(), changes.join("; "))
}

/// What each change was really worth on the day when it was first tried or shipped.
fn changes(game: &Game) -> Vec<String> {
    let mut told = Vec::new();
    let mut sentences = Vec::new();
    for turn in game.turns() {
        let (Move::Trial(design) | Move::Ship(design)) = &turn.played else { continue };
        let live = game.plan.setup_on(turn.day);
        let change = design.change_from(&live.design);
        if told.contains(&change) {
            continue;
        }
        let changed = Setup { design: design.clone(), ..live.clone() };
        let gain = f64::from(DAYS_IN_WEEK) * (game.world.expected_money(&changed) - game.world.expected_money(&live));
        let worth = match gain {
            _ if gain.abs() < LEAST_WEEKLY_GAIN => "about the same".into(),
            ..0.0 => format!("{} less", whole_dollars(-gain)),
            _ => format!("{} more", whole_dollars(gain)),
        };
        sentences.push(format!("With {change}, a week is worth {worth}."));
        told.push(change);
    }
    sentences
}
