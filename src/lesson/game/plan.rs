//! What a player has shipped and fixed, and from which day each acts.

use super::design::{Design, Settings};
use super::{STEPS, SURPRISE_DAY};

#[derive(Clone, Debug)]
pub(super) struct Shipment {
    pub acts_from: u32,
    pub settings: Settings,
}

impl Shipment {
    /// The day that was spent on shipping it.
    pub fn day(&self) -> u32 {
        self.acts_from - 1
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Fix {
    pub acts_from: u32,
    pub step: usize,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Plan {
    /// In the order of their days.
    pub shipments: Vec<Shipment>,
    pub fixes: Vec<Fix>,
}

/// All that decides one day's runs, besides the hidden world and luck.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Setup {
    pub design: Design,
    /// How often each step has been fixed.
    pub fixes: [u32; STEPS.len()],
    pub fixes_after_surprise: [u32; STEPS.len()],
    pub is_after_surprise: bool,
}

impl Plan {
    /// The designs just before and just after one of its shipments.
    pub fn designs_around(&self, shipment: &Shipment) -> [Design; 2] {
        [shipment.day(), shipment.acts_from].map(|day| self.setup_on(day).design)
    }

    pub fn setup_on(&self, day: u32) -> Setup {
        let mut setup = Setup { is_after_surprise: day >= SURPRISE_DAY, ..Setup::default() };
        for shipment in self.shipments.iter().filter(|shipment| shipment.acts_from <= day) {
            setup.design = setup.design.with(&shipment.settings);
        }
        for fix in self.fixes.iter().filter(|fix| fix.acts_from <= day) {
            setup.fixes[fix.step] += 1;
            setup.fixes_after_surprise[fix.step] += u32::from(fix.acts_from > SURPRISE_DAY);
        }
        setup
    }
}
