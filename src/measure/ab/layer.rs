//! The scenario that was fitted to A and B, as a layer.

use std::sync::Arc;

use super::file::scenario_text;
use super::{AbTest, PairScenario};
use crate::base::{Result, SourceText};
use crate::measure::note::Note;
use crate::scenario::Layer;

/// What the layer of A and B is called.
pub const LAYER_NAME: &str = "A against B";

/// The scenario of two runs, as a layer that remembers their test.
#[derive(Debug)]
pub struct RunsLayer {
    /// The arguments that open it again.
    pub words: Vec<String>,
    pub layer: Layer,
    pub test: Arc<AbTest>,
    /// The `--set`s that turn the scenario into A, into B, and into a cascade where there is one.
    pub designs: Vec<(String, Vec<String>)>,
    /// What the user should know about how the runs were read and fitted.
    pub notes: Vec<Note>,
}

impl RunsLayer {
    pub fn new(words: Vec<String>, test: AbTest, pair: &PairScenario) -> Result<Self> {
        let layer = Layer::parse(SourceText::new(LAYER_NAME, scenario_text(&test, pair, "FILE")))?;
        let mut designs = vec![("A".to_owned(), Vec::new()), ("B".into(), vec![pair.lever.assignment()])];
        designs.extend(pair.cascade(&test).map(|sets| ("Cascade".into(), sets)));
        Ok(Self { words, layer, test: Arc::new(test), designs, notes: Vec::new() })
    }
}
