//! The decision that cost most: the game is solved again with one decision changed, and luck left out.

use super::design::{Design, OFFERS};
use super::plan::{Fix, Plan, Shipment};
use super::state::{Game, Outcome};
use super::world::World;
use super::{DAYS_IN_WEEK, STEPS, SURPRISE_DAY, WEEKS, whole_dollars};

/// A day to read and two to fix.
const DAYS_TO_FIND_AND_FIX: u32 = 3;
/// Two days for a trial and one to ship.
const DAYS_TO_TRY_AND_SHIP: u32 = 3;
/// A smaller loss, in dollars, is within what luck does to a game.
const LEAST_LOSS: f64 = 250.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Mistake {
    /// From 0.
    pub week: u32,
    /// How much more the other decision would have earned, on average.
    pub dollars: f64,
    pub sentence: String,
    /// The name of the built-in lesson that explains it.
    pub lesson: &'static str,
}

/// The player's plan with one decision changed.
struct Alternative {
    plan: Plan,
    /// The day of the decision.
    day: u32,
    /// What the player did, as a sentence, and the subject of "would have earned more".
    did: String,
    instead: String,
    lesson: &'static str,
}

/// What a plan earns on average in its first days. Equal days are solved once.
fn expected_money(world: &World, plan: &Plan, days: u32) -> f64 {
    let setups: Vec<_> = (0..days).map(|day| plan.setup_on(day)).collect();
    setups.chunk_by(PartialEq::eq).map(|equal| equal.len() as f64 * world.expected_money(&equal[0])).sum()
}

fn week_of(day: u32) -> u32 {
    day / DAYS_IN_WEEK + 1
}

fn lesson_on(after: &Design, before: &Design) -> &'static str {
    after.main_lever_since(before).and_then(|lever| OFFERS[lever].lesson).unwrap_or("retries")
}

/// Leaving out each change that was shipped.
fn without_each_shipment(game: &Game) -> impl Iterator<Item = Alternative> {
    game.plan.shipments.iter().enumerate().map(|(place, shipment)| {
        let day = shipment.day();
        let [before, after] = game.plan.designs_around(shipment);
        let mut plan = game.plan.clone();
        plan.shipments.remove(place);
        let was_trialled = game.trialled().any(|(tried_on, settings)| tried_on < day && settings == shipment.settings);
        let untried = if was_trialled { "" } else { ", with no trial" };
        Alternative {
            plan,
            day,
            did: format!("In week {} you shipped {}{untried}.", week_of(day), after.change_from(&before)),
            instead: "Leaving it out".into(),
            lesson: lesson_on(&after, &before),
        }
    })
}

/// Fixing a step as soon as reading could have found it, where it began to go wrong on day `since`.
fn with_prompt_fix(game: &Game, step: usize, since: u32) -> Option<Alternative> {
    let (name, week) = (STEPS[step], week_of(since));
    let mut plan = game.plan.clone();
    let prompt_fix = Fix { acts_from: since + DAYS_TO_FIND_AND_FIX, step };
    let own_fix = plan.fixes.iter().position(|fix| fix.step == step && fix.acts_from > since);
    let own_fix = own_fix.map(|place| plan.fixes.remove(place));
    plan.fixes.push(prompt_fix);
    let has_read = game.turns().iter().any(|turn| turn.day >= since && matches!(turn.outcome, Outcome::Read(_)));
    let fault =
        if since == 0 { format!("The weak step was {name}") } else { format!("In week {week}, {name} got worse") };
    let (did, lesson) = match own_fix {
        Some(fix) if fix.acts_from <= prompt_fix.acts_from => return None,
        Some(fix) => (format!("{fault}, and it took you {} days to fix it.", fix.acts_from - since), "compounding"),
        None if has_read => (format!("{fault}, and you left it unfixed."), "compounding"),
        None => (format!("{fault}, and you read no runs that would have shown it."), "silent-failure"),
    };
    let instead = format!("Reading runs on the Monday of week {week}, and then fixing it,");
    Some(Alternative { plan, day: since, did, instead, lesson })
}

/// Making a week's one change each usual change whose lever the player never moved. `week` counts from 0.
fn with_each_missed_change(game: &Game, week: u32) -> Vec<Alternative> {
    let monday = week * DAYS_IN_WEEK;
    let live = game.plan.setup_on(monday).design;
    let shipped = || game.plan.shipments.iter().flat_map(|shipment| &shipment.settings);
    let mut alternatives = Vec::new();
    for design in live.changes() {
        let Some(lever) = design.main_lever_since(&live) else { continue };
        if shipped().any(|(moved, _)| *moved == lever) {
            continue;
        }
        let mut plan = game.plan.clone();
        plan.shipments.retain(|shipment| week_of(shipment.day()) != week_of(monday));
        let settings = design.settings_since(&live);
        plan.shipments.push(Shipment { acts_from: monday + DAYS_TO_TRY_AND_SHIP, settings });
        plan.shipments.sort_by_key(|shipment| shipment.acts_from);
        alternatives.push(Alternative {
            plan,
            day: monday,
            did: format!("You never shipped {}.", design.change_from(&live)),
            instead: format!("Making that your change of week {}", week_of(monday)),
            lesson: OFFERS[lever].lesson.unwrap_or("board"),
        });
    }
    alternatives
}

/// Making each shipped change in an earlier week. That week's own change, if it had one, takes its place.
fn with_each_change_sooner(game: &Game) -> Vec<Alternative> {
    let mut alternatives = Vec::new();
    for (place, shipment) in game.plan.shipments.iter().enumerate() {
        let day = shipment.day();
        let [before, after] = game.plan.designs_around(shipment);
        for monday in (0..day / DAYS_IN_WEEK).map(|week| week * DAYS_IN_WEEK) {
            let week = week_of(monday);
            let mut plan = game.plan.clone();
            let instead = match plan.shipments.iter_mut().find(|other| week_of(other.day()) == week) {
                Some(displaced) => {
                    displaced.acts_from = shipment.acts_from;
                    format!("Swapping it with your change of week {week}")
                }
                None => format!("Shipping it in week {week}"),
            };
            plan.shipments[place].acts_from = monday + DAYS_TO_TRY_AND_SHIP;
            plan.shipments.sort_by_key(|shipment| shipment.acts_from);
            // Two changes to one lever end in another design when their order changes.
            if plan.setup_on(game.today()).design == *game.design() {
                alternatives.push(Alternative {
                    plan,
                    day: monday,
                    did: format!("You did not ship {} until week {}.", after.change_from(&before), week_of(day)),
                    instead,
                    lesson: lesson_on(&after, &before),
                });
            }
        }
    }
    alternatives
}

impl Mistake {
    /// Only hindsight shows which change was best, so a missed or late one is named only if nothing else cost much.
    pub(super) fn costliest(game: &Game) -> Option<Self> {
        let world = &game.world;
        let of_decisions = without_each_shipment(game)
            .chain(with_prompt_fix(game, world.weak_step, 0))
            .chain(world.surprise.step().and_then(|step| with_prompt_fix(game, step, SURPRISE_DAY)));
        Self::largest(game, of_decisions.collect()).or_else(|| {
            let missed = (0..WEEKS).flat_map(|week| with_each_missed_change(game, week));
            Self::largest(game, missed.chain(with_each_change_sooner(game)).collect())
        })
    }

    fn largest(game: &Game, alternatives: Vec<Alternative>) -> Option<Self> {
        let money_of = |plan: &Plan| expected_money(&game.world, plan, game.today());
        let as_played = money_of(&game.plan);
        let losses = alternatives.into_iter().map(|other| (money_of(&other.plan) - as_played, other));
        let (dollars, best) = losses.max_by(|(one, _), (other, _)| one.total_cmp(other))?;
        (dollars >= LEAST_LOSS).then(|| Self {
            week: best.day / DAYS_IN_WEEK,
            dollars,
            sentence: format!("{} {} would have earned about {} more.", best.did, best.instead, whole_dollars(dollars)),
            lesson: best.lesson,
        })
    }
}
