//! Whether the game rewards thought: the built-in players over many seeds.

use std::collections::BTreeMap;

use serde_json::{Value as Json, json};

use super::design::Design;
use super::plan::Setup;
use super::players::Player;
use super::seed::Seed;
use super::whole_dollars;
use super::world::World;
use crate::base::document::TextTable;
use crate::base::stats::median;
use crate::base::work::{SHORT_STEP, Work};

const SEEDS: usize = 200;
/// In the order of their declaration, which gives each its place.
const PLAYERS: [Player; 4] = [Player::Idle, Player::Textbook, Player::Measurer, Player::Guesser];

/// What one seed gives.
struct SeedResult {
    /// In the order of [`PLAYERS`].
    money: [f64; PLAYERS.len()],
    best_design: String,
}

/// The design that earns most in the last week, with the weak steps fixed. It is found by making the best of the usual
/// changes until none gains.
fn best_design(world: &World) -> Design {
    let mut setup = Setup { is_after_surprise: true, ..Setup::default() };
    for step in world.surprise.step().into_iter().chain([world.weak_step]) {
        setup.fixes[step] = 1;
        setup.fixes_after_surprise[step] = 1;
    }
    let with_money =
        |design: Design| (world.expected_money(&Setup { design: design.clone(), ..setup.clone() }), design);
    let mut best = with_money(Design::default());
    loop {
        let changes = best.1.changes().into_iter().map(with_money);
        match changes.max_by(|(one, _), (other, _)| one.total_cmp(other)) {
            Some(changed) if changed.0 > best.0 => best = changed,
            _ => return best.1,
        }
    }
}

/// One thing that must hold over the seeds.
struct Condition {
    key: &'static str,
    words: &'static str,
    seeds: usize,
    /// The fewest and the most seeds for which it holds.
    allowed: [usize; 2],
}

impl Condition {
    fn holds(&self) -> bool {
        (self.allowed[0]..=self.allowed[1]).contains(&self.seeds)
    }
}

pub struct Balance(Vec<SeedResult>);

impl Balance {
    pub async fn measure(work: &Work) -> Self {
        let play = async |number: usize| {
            let seed = Seed::from_number(number as u64);
            SeedResult {
                money: PLAYERS.map(|player| player.play(seed.clone()).totals().money()),
                best_design: best_design(&World::draw(&seed)).words(),
            }
        };
        Self(work.map(SEEDS, SHORT_STEP, play).await)
    }

    fn conditions(&self) -> [Condition; 4] {
        let seeds = self.0.len();
        let wins_over = |other: Player| {
            self.0.iter().filter(|seed| seed.money[Player::Measurer as usize] > seed.money[other as usize]).count()
        };
        let mut seeds_of_design = BTreeMap::new();
        for seed in &self.0 {
            *seeds_of_design.entry(&seed.best_design).or_insert(0) += 1;
        }
        [
            Condition {
                key: "beats_textbook",
                words: "measuring first beats the textbook",
                seeds: wins_over(Player::Textbook),
                allowed: [(2 * seeds).div_ceil(3), seeds],
            },
            Condition {
                key: "beats_nothing",
                words: "measuring first beats doing nothing",
                seeds: wins_over(Player::Idle),
                allowed: [(9 * seeds).div_ceil(10), seeds],
            },
            Condition {
                key: "beats_guessing",
                words: "measuring first beats guessing well",
                seeds: wins_over(Player::Guesser),
                allowed: [(2 * seeds).div_ceil(3), seeds],
            },
            Condition {
                key: "same_best_design",
                words: "one and the same design is the best",
                seeds: seeds_of_design.into_values().max().unwrap_or(0),
                allowed: [0, seeds / 2],
            },
        ]
    }

    fn median_money(&self, player: Player) -> f64 {
        median(&self.0.iter().map(|seed| seed.money[player as usize]).collect::<Vec<_>>()).unwrap_or(0.0)
    }

    /// A sentence for each condition that does not hold.
    pub fn faults(&self) -> Vec<String> {
        let failed = self.conditions().into_iter().filter(|condition| !condition.holds());
        let fault = |Condition { words, seeds, allowed: [fewest, most], .. }| {
            format!("{words} for {seeds} of {} seeds, and that must be {fewest} to {most}", self.0.len())
        };
        failed.map(fault).collect()
    }

    pub fn tables(&self) -> [TextTable; 2] {
        let heading = format!("{}, over {} seeds", super::TITLE, self.0.len());
        let mut conditions = TextTable::new([heading.as_str(), ">seeds", "needed", "result"]);
        for condition in self.conditions() {
            let needed = match condition.allowed {
                [0, most] => format!("at most {most}"),
                [fewest, _] => format!("at least {fewest}"),
            };
            let result = if condition.holds() { "ok" } else { "fails" };
            conditions.row([condition.words.into(), condition.seeds.to_string(), needed, result.into()]);
        }
        let mut players = TextTable::new(["player", ">median money"]);
        for player in PLAYERS {
            players.row([player.name().to_lowercase(), whole_dollars(self.median_money(player))]);
        }
        [conditions, players]
    }

    pub fn json(&self) -> Json {
        let mut json = json!({"seeds": self.0.len()});
        for condition in self.conditions() {
            json[condition.key] = condition.seeds.into();
        }
        json
    }
}
