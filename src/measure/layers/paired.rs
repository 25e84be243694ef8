//! Two files of results among the layers, paired as A against B.

use std::path::Path;
use std::sync::Arc;

use super::recipe::{NamedLayer, Recipe};
use crate::base::{Error, Result};
use crate::measure::ab::findings::{findings_on_costs, findings_on_reading, findings_on_scenario};
use crate::measure::ab::layer::RunsLayer;
use crate::measure::ab::{AbTest, PairScenario, TwoSides, USUAL_SEED, starting_point};
use crate::measure::input::open::FileStore;
use crate::measure::note::Finding;
use crate::measure::recorded::RunOptions;
use crate::scenario::Steps;

impl Recipe {
    /// Where two of the layers are results, the same with both as models of one scenario, in the place of the first.
    pub fn with_runs_paired(mut self, store: &dyn FileStore) -> Result<Self> {
        let holds_results =
            |place: &usize| matches!(&self.inputs[*place], NamedLayer::File { loaded, .. } if loaded.is_fitted());
        let places: Vec<usize> = (0..self.inputs.len()).filter(holds_results).collect();
        let [first, second] = places[..] else { return Ok(self) };
        let names = [self.inputs[first].name(), self.inputs[second].name()];
        // A pipe cannot be read again.
        if !names.iter().map(Path::new).all(|path| store.is_file(path) || store.is_folder(path)) {
            return Err(Error::new("two runs on the board must be files or folders")
                .help("for a pipe, write agentboard ab A B --board"));
        }
        let sides = TwoSides::of_files(names, &[RunOptions::default(), RunOptions::default()], store)?;
        let pairing = sides.pairing()?;
        let test = AbTest::of(&pairing, sides.is_graded(), USUAL_SEED)?;
        let mut base = starting_point(self.textbook);
        base.task.steps = Steps::Count(1);
        base.known.design = false;
        let mut pair = PairScenario::of(&test, base, None)?;
        sides.record_a(&mut pair.scenario);
        let findings = [
            findings_on_reading(&pairing, &sides, sides.is_graded()),
            findings_on_costs(&test),
            findings_on_scenario(&test, &pair),
        ];
        let notes = findings.iter().flatten().map(Finding::note).collect();
        let layer = RunsLayer { notes, ..RunsLayer::new(names.map(String::from).into(), test, &pair)? };
        self.inputs[first] = NamedLayer::Runs(Arc::new(layer));
        self.inputs.remove(second);
        Ok(self)
    }

    /// The two runs that the scenario was fitted to, if it was.
    pub fn runs(&self) -> Option<&Arc<RunsLayer>> {
        self.inputs.iter().find_map(|input| if let NamedLayer::Runs(runs) = input { Some(runs) } else { None })
    }
}
