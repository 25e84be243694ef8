//! A lesson's `[[case]]`: a measured result, and the two scenes that predict it.

use super::scene::Scenes;
use crate::analysis::wording::words;
use crate::engine::Figure;

#[derive(Clone, Debug)]
pub struct RealCase {
    pub figure: Figure,
    pub value: f64,
    /// Whose data the value comes from.
    pub credit: String,
    /// The scene that predicts it from the textbook's assumptions.
    pub textbook: usize,
    /// The scene that predicts it from calibrated ones.
    pub calibrated: usize,
}

impl RealCase {
    /// What the textbook scene and the calibrated one give.
    pub fn predictions(&self, scenes: &Scenes) -> [f64; 2] {
        [self.textbook, self.calibrated].map(|scene| self.figure.of(&scenes[scene].figures))
    }

    /// The measured value, in words.
    pub fn text(&self) -> String {
        words::figure(self.figure, self.value)
    }

    /// How far a prediction is off, such as `3.1 points too high`.
    pub fn miss(&self, predicted: f64) -> String {
        // Shares are compared as they are shown, so that the room can check the subtraction.
        let shown = |value: f64| if self.figure.is_share() { (1000.0 * value).round() / 1000.0 } else { value };
        let difference = shown(predicted) - shown(self.value);
        let side = if difference > 0.0 { "high" } else { "low" };
        match words::difference(self.figure, difference) {
            None => "as measured".into(),
            Some(size) if self.figure.is_share() => format!("{size} points too {side}"),
            Some(size) => format!("{size} too {side}"),
        }
    }
}
