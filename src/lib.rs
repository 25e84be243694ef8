//! Explore the trade-offs between AI agent designs.
//!
//! This is the engine behind the `agentboard` program: load a [`Scenario`], then [`evaluate`] it exactly, or
//! [`simulate`] it.
//!
//! ```
//! use agentboard::{Scenario, evaluate, simulate};
//!
//! // Presets or files, laid left to right, as on the command line.
//! let mut scenario = Scenario::load(&["ten-agents"])?;
//! assert!((evaluate(&scenario).success - 0.9_f64.powi(10)).abs() < 1e-9);
//!
//! scenario.set("strategy.update", "isolate")?;
//! let exact = evaluate(&scenario);
//! let drawn = simulate(&scenario, 100_000, 1);
//! assert!((drawn.success.mean - exact.success).abs() < 4.0 * drawn.success.stderr);
//! # Ok::<(), agentboard::Error>(())
//! ```

#![warn(missing_docs)]
#![cfg_attr(not(any(test, target_family = "wasm")), warn(unused_crate_dependencies))]
#![cfg_attr(test, allow(clippy::disallowed_macros, clippy::disallowed_methods, clippy::disallowed_types))]
#![cfg_attr(
    target_family = "wasm",
    allow(dead_code, unused_imports, reason = "some of the core serves only the commands")
)]

// The core. Each module uses only those before it.
mod base;

mod scenario;

mod engine;

mod analysis;

mod measure;

mod lesson;

mod ui;

// The hosts, which alone touch files, clocks, threads and the terminal.
#[cfg(not(target_family = "wasm"))]
#[doc(hidden)]
pub mod bench;
#[cfg(not(target_family = "wasm"))]
mod cli;
#[cfg(not(target_family = "wasm"))]
mod terminal;
#[cfg(any(test, target_family = "wasm"))]
mod web;

pub use base::Error;
#[cfg(not(target_family = "wasm"))]
#[doc(hidden)]
pub use cli::run;
pub use engine::Figures;
pub use engine::simulation::Estimate;

/// A task and a design for it. It is always valid: every way of making or changing one checks its input.
#[derive(Clone, Debug, Default)]
pub struct Scenario(scenario::Scenario);

/// Two scenarios are equal if all their keys are, whichever presets they were built from.
impl PartialEq for Scenario {
    fn eq(&self, other: &Self) -> bool {
        self.0.has_settings_of(&other.0)
    }
}

impl Scenario {
    /// Builds a scenario from layers, left to right. Each is a built-in preset's name or a file's path.
    ///
    /// # Errors
    ///
    /// If a layer cannot be found or read, or holds something that is not allowed.
    #[cfg(not(target_family = "wasm"))]
    pub fn load<S: AsRef<str>>(layers: &[S]) -> Result<Self, Error> {
        terminal::files::layers::open_recipe(layers, &[])?.build().map(Self)
    }

    /// Reads a scenario from the text of a TOML file.
    ///
    /// # Errors
    ///
    /// If the text is not TOML, or holds an unknown key or a value that is not allowed.
    pub fn from_toml(text: &str) -> Result<Self, Error> {
        let mut built = Self::default();
        scenario::Layer::parse(base::SourceText::new("scenario", text))?.apply(&mut built.0)?;
        Ok(built)
    }

    /// Sets one key, as `--set KEY=VALUE` does.
    ///
    /// # Errors
    ///
    /// If the key is unknown or the value is not allowed. The scenario is then unchanged.
    pub fn set(&mut self, key: &str, value: &str) -> Result<(), Error> {
        let mut changed = self.0.clone();
        changed.assign(&format!("{key}={value}"))?;
        self.0 = changed;
        Ok(())
    }

    /// The scenario as TOML, with every value stated.
    pub fn to_toml(&self) -> String {
        scenario::write::full(&self.0)
    }
}

/// Solves a scenario exactly.
pub fn evaluate(scenario: &Scenario) -> Figures {
    engine::evaluate(&scenario.0)
}

/// What a simulation found. Each estimate is of the [`Figures`] field with its name.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Simulation {
    /// The share of runs that finished with the right answer.
    pub success: Estimate,
    /// The share that finished with a wrong one.
    pub silent: Estimate,
    /// The share that a check, a turn limit or a loud failure ended with no answer.
    pub stopped: Estimate,
    /// Tokens read and written in a run.
    pub tokens: Estimate,
    /// Dollars spent on a run.
    pub dollars: Estimate,
    /// The wait for a run.
    pub seconds: Estimate,
    /// Messages between agents in a run.
    pub messages: Estimate,
    /// Stages of a run that a human redid.
    pub escalations: Estimate,
}

/// Draws runs event by event, on all cores. One seed gives one result, on any number of them.
#[cfg(not(target_family = "wasm"))]
pub fn simulate(scenario: &Scenario, runs: u64, seed: u64) -> Simulation {
    let model = engine::CompiledScenario::new(scenario.0.clone());
    let simulator = engine::simulation::Simulator::new(&model, seed);
    let tally = base::work::finish(simulator.run(runs, &terminal::threads::in_long_steps()));
    let [success, silent, stopped, tokens, dollars, seconds, messages, escalations] =
        tally.estimates().map(|(_, estimate)| estimate);
    Simulation { success, silent, stopped, tokens, dollars, seconds, messages, escalations }
}
