//! How the studies ask agentboard for a prediction.

use agentboard::{Figures, Scenario, evaluate};
use serde_json::Value as Json;

/// A scenario as a file would give it, under either set of assumptions.
pub struct Design(pub String);

impl Design {
    pub fn textbook(&self) -> Figures {
        self.with(&[])
    }

    pub fn calibrated(&self) -> Figures {
        let file = tempfile::Builder::new().suffix(".toml").tempfile().unwrap();
        std::fs::write(&file, &self.0).unwrap();
        evaluate(&Scenario::load(&[file.path().to_str().unwrap(), "calibrated"]).unwrap())
    }

    /// The textbook's assumptions, but for these keys.
    pub fn with(&self, settings: &[(&str, f64)]) -> Figures {
        let mut scenario = Scenario::from_toml(&self.0).unwrap();
        for (key, value) in settings {
            scenario.set(key, &format!("{value:.12}")).unwrap();
        }
        evaluate(&scenario)
    }
}

/// The file that `agentboard fit` writes for a table of trials.
pub struct FittedFile(tempfile::TempDir);

impl FittedFile {
    pub fn of(table: &str) -> Self {
        let fitted = Self(tempfile::tempdir().unwrap());
        let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_agentboard"));
        command.args(["fit", "-", "--out", &fitted.path("fitted.toml")]).write_stdin(table).assert().success();
        fitted
    }

    fn path(&self, name: &str) -> String {
        self.0.path().join(name).to_str().unwrap().into()
    }

    pub fn scenario(&self) -> Scenario {
        Scenario::load(&[self.path("fitted.toml").as_str()]).unwrap()
    }

    /// The file as it was written, under one more layer.
    pub fn under(&self, layer: &str) -> Figures {
        std::fs::write(self.path("layer.toml"), layer).unwrap();
        evaluate(&Scenario::load(&[self.path("fitted.toml").as_str(), &self.path("layer.toml")]).unwrap())
    }
}

/// What `agentboard fit` makes of pass^1 and pass^2, as a task of one step.
pub fn fit(pass_1: f64, pass_2: f64) -> Json {
    let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_agentboard"));
    command.args(["fit", "--pass-k", &format!("{pass_1:.9},{pass_2:.9}"), "--steps", "1", "--format", "json"]);
    serde_json::from_slice(&command.assert().success().get_output().stdout).unwrap()
}
