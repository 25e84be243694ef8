//! What multiplies the odds of a step's error.

use super::layout::{Context, Layout};
use crate::scenario::Scenario;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    Prompt,
    Inference,
    Tools,
    History,
    LostDetail,
    FineTuning,
    Review,
    /// What the update, the partition and negotiation do beyond the mechanisms above.
    Update,
    Partition,
    Collaboration,
    /// The reciprocal of the factors above under `[measured_with]`.
    Measured,
    /// The model that the step runs on, against the one that its figures describe.
    Model,
}

impl Cause {
    pub const ALL: [Self; 12] = [
        Self::Prompt,
        Self::Inference,
        Self::Tools,
        Self::History,
        Self::LostDetail,
        Self::FineTuning,
        Self::Review,
        Self::Update,
        Self::Partition,
        Self::Collaboration,
        Self::Measured,
        Self::Model,
    ];
}

/// A factor for each cause.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Factors {
    prompt: f64,
    inference: f64,
    tools: f64,
    history: f64,
    lost_detail: f64,
    fine_tuning: f64,
    review: f64,
    update: f64,
    partition: f64,
    collaboration: f64,
    pub(super) measured: f64,
    pub(super) model: f64,
}

impl Factors {
    /// Nothing acts, as on a tool.
    pub const NONE: Self = Self {
        prompt: 1.0,
        inference: 1.0,
        tools: 1.0,
        history: 1.0,
        lost_detail: 1.0,
        fine_tuning: 1.0,
        review: 1.0,
        update: 1.0,
        partition: 1.0,
        collaboration: 1.0,
        measured: 1.0,
        model: 1.0,
    };

    /// Those that follow from one layout.
    pub(super) fn of_design(scenario: &Scenario, layout: &Layout, context: Context) -> Self {
        let assumed = &scenario.assumptions;
        let strategy = &layout.strategy;
        let update = assumed.update(strategy.update);
        let history = update.history(context.held);
        let is_dropped = update.drops(context.held);
        let lost = if is_dropped { 1.0 - history / context.held } else { 0.0 };
        Self {
            prompt: assumed.prompt(strategy.prompt).error_factor,
            inference: assumed.inference(context.inference).error_factor,
            tools: 1.0 + f64::from(context.tools.saturating_sub(1)) / assumed.tools_to_double,
            history: 1.0 + history / assumed.history_to_double,
            lost_detail: 1.0 + lost * (update.loss + update.loss_per_coupling * scenario.task.coupling.get()),
            fine_tuning: if strategy.fine_tuned { assumed.fine_tuning.error_factor } else { 1.0 },
            review: if layout.has_lead() { assumed.handoff.review_factor } else { 1.0 },
            update: if is_dropped { update.error_factor } else { 1.0 },
            partition: layout.partition_effect.error_factor,
            collaboration: if strategy.rounds > 0 { assumed.collaboration.error_factor } else { 1.0 },
            ..Self::NONE
        }
    }

    /// The product of the factors that `of_design` sets.
    pub(super) fn design_product(&self) -> f64 {
        let of_mechanisms = self.prompt
            * self.inference
            * self.tools
            * self.history
            * self.lost_detail
            * self.fine_tuning
            * self.review;
        of_mechanisms * (self.update * self.partition * self.collaboration)
    }

    pub fn of(&self, cause: Cause) -> f64 {
        match cause {
            Cause::Prompt => self.prompt,
            Cause::Inference => self.inference,
            Cause::Tools => self.tools,
            Cause::History => self.history,
            Cause::LostDetail => self.lost_detail,
            Cause::FineTuning => self.fine_tuning,
            Cause::Review => self.review,
            Cause::Update => self.update,
            Cause::Partition => self.partition,
            Cause::Collaboration => self.collaboration,
            Cause::Measured => self.measured,
            Cause::Model => self.model,
        }
    }
}
