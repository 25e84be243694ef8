//! The file that a fit writes: only what differs from the defaults, with where each fitted value comes from.

use crate::measure::fit::{CostBasis, Fit};
use crate::scenario::basis::Basis;
use crate::scenario::write::{Remarks, short};
use crate::scenario::{Key, Section, fields};

impl Fit {
    fn remark_on_task(&self, key: Key) -> Option<&'static str> {
        let [dollars, tokens, seconds] = self.costs.map(|cost| cost.basis);
        let is_tokens = key.is(&fields::TASK_PROMPT_TOKENS) || key.is(&fields::TASK_OUTPUT_TOKENS);
        let is_price_factor = key.is(&fields::TASK_PRICE_FACTOR);
        let remarks = [
            (key.is(&fields::TASK_ACCURACY) && self.turns.is_some(), "fitted: of one turn, as are the costs"),
            (key.is(&fields::TASK_ACCURACY), "fitted: of one step"),
            (key.is(&fields::TASK_SPREAD) && self.spread_is_loose, "fitted, but barely known: see its range"),
            (key.is(&fields::TASK_SPREAD) && self.spread_known, "fitted: how much tasks differ in difficulty"),
            (key.is(&fields::TASK_SPREAD) && self.spread_is_typical, "typical of public results, and not measured"),
            (key.is(&fields::TASK_FAILS) && self.has_fitted_fails, "fitted to the trials that errored"),
            (is_tokens && tokens == CostBasis::Measured, "fitted to the measured tokens"),
            (is_tokens && tokens == CostBasis::Inferred, "inferred, and not measured"),
            (is_price_factor && dollars == CostBasis::Measured, "fitted to the measured dollars"),
            (key.is(&fields::TASK_SECONDS) && seconds == CostBasis::Measured, "fitted to the measured seconds"),
        ];
        remarks.into_iter().find(|(applies, _)| *applies).map(|(_, remark)| remark)
    }
}

impl Remarks for Fit {
    fn on_key(&self, key: Key) -> Option<&'static str> {
        let is_calibrated = || matches!(key.basis(&self.scenario), Basis::Calibrated(_));
        self.remark_on_task(key).or_else(|| is_calibrated().then_some("calibrated on public results"))
    }

    fn on_section(&self, section: Section) -> Option<&'static str> {
        match section {
            Section::Top => Some("A key that is left out has its default."),
            Section::Step => self.turns.map(|_| "A loop: the median and 95th percentile of its turns, and its limit."),
            Section::MeasuredWith => Some("The design that the trials ran on."),
            Section::Available => Some("Advice uses only what you have. Change each that you have to true."),
            Section::Known if !self.scenario.known.design => {
                Some("Nobody said which design the trials ran on. Fit again with --measured-with to say so.")
            }
            _ => None,
        }
    }

    fn on_ranges(&self) -> &'static str {
        "Each key's true value is within its range, 19 times in 20."
    }
}

pub fn fit_file(fit: &Fit) -> String {
    short(&fit.scenario, fit)
}
