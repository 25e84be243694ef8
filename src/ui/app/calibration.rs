//! The key that switches between the textbook's values and calibrated ones.

use std::sync::Arc;

use super::GUESS_FIRST;
use super::state::App;
use crate::analysis::calibration::Switch;
use crate::analysis::calibration::report::sentences;
use crate::measure::layers::NamedLayer;
use crate::scenario::Key;
use crate::scenario::Source;
use crate::scenario::StandIn;
use crate::scenario::calibration::switched_values;
use crate::ui::context::Requests;
use crate::ui::jobs::{Job, Question};
use crate::ui::message::Tone;

const NOTHING_TO_SWITCH: &str = "Every value that calibration sets was given or fitted, so there is nothing to switch.";
const NOT_REFITTED: &str = "Your accuracies were not fitted again, so this is a what-if, not your measured success.";

impl App {
    /// Switches the user's board, and asks for both figures. A lesson's board stays, since its pages rest on it.
    pub(super) fn switch_calibration(&mut self, requests: &mut Requests) {
        if self.is_masked() {
            return requests.say(Tone::Plain, GUESS_FIRST);
        }
        let document = self.document();
        let textbook = document.scenario().textbook();
        let calibrated = document.scenario().calibrated();
        if textbook == calibrated {
            return requests.say(Tone::Plain, NOTHING_TO_SWITCH);
        }
        if self.boards.lesson().is_none() {
            self.boards.own_document.switch_calibration();
        }
        self.switch_to_explain = Some(Job::new(&Arc::new(textbook), Question::Switch(Arc::new(calibrated))));
    }

    pub(super) fn explain_switch(&mut self, switch: &Switch, requests: &mut Requests) {
        self.switch_to_explain = None;
        let state = match (self.lesson_view(), self.document().scenario().is_calibrated()) {
            (Some(_), _) => "A lesson keeps its values.",
            (None, true) => "Now calibrated.",
            (None, false) if self.scenario().textbook() == *self.scenario() => "Now textbook.",
            (None, false) => "Now part calibrated, as it was.",
        };
        let moves_success = (switch.calibrated.success - switch.textbook.success).abs() > 1e-6;
        let caveat = if moves_success && self.differs_from_fitted_assumptions() { NOT_REFITTED } else { "" };
        let parts = [state, caveat, &sentences(switch)];
        requests.say(Tone::Plain, parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" "));
    }

    /// Whether a file gave the accuracies, under other assumptions than the board now has.
    fn differs_from_fitted_assumptions(&self) -> bool {
        let (document, scenario) = (self.document(), self.scenario());
        let has_file = document.layers().inputs.iter().any(|input| matches!(input, NamedLayer::File { .. }));
        let opened = document.baseline();
        has_file
            && matches!(
                scenario.source(Key::accuracy(scenario)),
                Source::User | Source::Measured | Source::StandIn(StandIn::SharedOut)
            )
            && switched_values().any(|(field, _)| field.get(&opened) != field.get(scenario))
    }
}
