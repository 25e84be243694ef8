//! One execution of a step, or of one turn of a loop: its chance of being right, and what it uses.

use super::chance::Chance;
use super::factors::Factors;
use super::layout::{Context, Layout};
use super::usage::Usage;
use crate::scenario::{Cache, MeasuredOn, ModelProfile, Name, Probability, Scenario, Step};

pub struct Execution {
    pub right: Chance,
    pub usage: Usage,
    pub factors: Factors,
}

/// The models of a step that names none. They are looked up once for a whole chain.
#[derive(Clone, Copy)]
pub struct UsualModels<'a> {
    /// A model that takes the place of whichever any step would run on.
    escalated_to: Option<Name>,
    runs_on: &'a ModelProfile,
    home: &'a ModelProfile,
}

impl<'a> UsualModels<'a> {
    pub fn new(scenario: &'a Scenario, escalated_to: Option<Name>) -> Self {
        Self {
            escalated_to,
            runs_on: scenario.models.get(scenario.strategy.model),
            home: scenario.models.get(scenario.measured_with.map_or(Name::STANDARD, |with| with.model)),
        }
    }
}

/// A step where it stands in a design.
pub struct StepInPlace<'a> {
    scenario: &'a Scenario,
    step: &'a Step,
    layout: &'a Layout,
    pub context: Context,
    /// Where it stood in the design that it was measured on.
    measured: Option<(&'a Layout, Context)>,
    /// The model that it runs on.
    pub model: Name,
    runs_on: &'a ModelProfile,
    /// The model that its own figures describe.
    home: &'a ModelProfile,
    /// What was measured on the model that it runs on.
    on_model: Option<&'a MeasuredOn>,
}

impl<'a> StepInPlace<'a> {
    #[inline]
    pub fn new(
        scenario: &'a Scenario,
        step: &'a Step,
        (layout, context): (&'a Layout, Context),
        measured: Option<(&'a Layout, Context)>,
        usual: UsualModels<'a>,
    ) -> Self {
        let named = usual.escalated_to.or(step.instead_model).or(step.model);
        let model = named.unwrap_or(layout.strategy.model);
        Self {
            scenario,
            step,
            layout,
            context: Context { inference: step.instead_inference.unwrap_or(context.inference), ..context },
            measured,
            model,
            runs_on: named.map_or(usual.runs_on, |named| scenario.models.get(named)),
            home: step.model.map_or(usual.home, |own| scenario.models.get(own)),
            on_model: step.measured_on(model),
        }
    }

    pub fn added_tokens(&self) -> f64 {
        self.step.added_tokens.unwrap_or(self.scenario.task.added_tokens).into()
    }

    /// The accuracy that the factors start from.
    pub fn base_accuracy(&self) -> Probability {
        self.on_model.and_then(|on| on.accuracy).or(self.step.accuracy).unwrap_or(self.scenario.task.accuracy)
    }

    fn own_seconds(&self) -> f64 {
        self.on_model.and_then(|on| on.seconds).or(self.step.seconds).unwrap_or(self.scenario.task.seconds)
    }

    fn own_dollars(&self) -> f64 {
        self.on_model.and_then(|on| on.dollars).or(self.step.dollars).unwrap_or(self.scenario.task.dollars)
    }

    /// `further_held` is what a loop's earlier turns have added. `new_tokens` is all that has been added since the
    /// part's previous model call began, and is `None` for its first.
    #[inline]
    pub fn execution(&self, further_held: f64, new_tokens: Option<f64>) -> Execution {
        let base = self.base_accuracy().get();
        if self.step.is_tool() {
            let usage = Usage { dollars: self.own_dollars(), seconds: self.own_seconds(), ..Usage::NOTHING };
            return Execution { right: Chance::of(base), usage, factors: Factors::NONE };
        }
        let later = |context: Context| Context { held: context.held + further_held, ..context };
        let mut factors = Factors::of_design(self.scenario, self.layout, later(self.context));
        let mut odds_factor = factors.design_product();
        if let Some((layout, context)) = self.measured {
            let as_measured = Factors::of_design(self.scenario, layout, later(context)).design_product();
            factors.measured = as_measured.recip();
            odds_factor /= as_measured;
        }
        if self.on_model.is_none_or(|on| on.accuracy.is_none()) {
            factors.model = self.runs_on.error_factor / self.home.error_factor;
        }

        // The odds are `wrong` to `base`. Kept as a pair, they need no infinity at accuracy 0.
        let wrong = (1.0 - base) * odds_factor * factors.model;
        let recovery = self.scenario.task.recovery.get();
        let right =
            Chance { yes: (base + wrong * recovery) / (base + wrong), no: wrong * (1.0 - recovery) / (base + wrong) };
        Execution { right, usage: self.model_usage(self.context.held + further_held, new_tokens), factors }
    }

    #[inline]
    fn model_usage(&self, held: f64, new_tokens: Option<f64>) -> Usage {
        let Scenario { task, prices, assumptions, .. } = self.scenario;
        let strategy = &self.layout.strategy;
        let update = assumptions.update(strategy.update);
        let inference = assumptions.inference(self.context.inference);
        let history = update.history(held);
        let is_dropped = update.drops(held);

        let mut output_tokens = f64::from(self.step.output_tokens.unwrap_or(task.output_tokens));
        let mut seconds = self.own_seconds();
        if let Some((_, measured)) = self.measured.filter(|_| self.scenario.measured_usage) {
            let as_measured = assumptions.inference(measured.inference);
            output_tokens /= as_measured.output_factor;
            seconds /= as_measured.time_factor;
        }
        if self.on_model.is_none_or(|on| on.seconds.is_none()) {
            seconds *= self.runs_on.time_factor / self.home.time_factor;
        }

        let fixed = f64::from(self.step.prompt_tokens.unwrap_or(task.prompt_tokens))
            + f64::from(assumptions.prompt(strategy.prompt).tokens)
            + f64::from(self.context.tools) * f64::from(assumptions.tool_tokens);
        let cached_history = new_tokens.map_or(0.0, |new| update.cached_history(held, new));
        let billed = self.billed_input(fixed, new_tokens.is_some() || prices.cache_warm, history, cached_history);
        let upkeep = if is_dropped { update.overhead * self.added_tokens() } else { 0.0 };
        let written = output_tokens * inference.output_factor + upkeep;
        let calls = f64::from(inference.calls);

        let input_price = self.runs_on.input_per_million.unwrap_or(prices.input_per_million);
        let output_price = self.runs_on.output_per_million.unwrap_or(prices.output_per_million);
        let token_dollars = (calls * billed * input_price + written * output_price) / 1e6;
        let tuning = if strategy.fine_tuned { assumptions.fine_tuning.price_factor } else { 1.0 };
        let step_factor = self.step.price_factor.unwrap_or(task.price_factor);
        let work = self.layout.work_factor_over(self.measured.map(|(layout, _)| layout));
        Usage {
            tokens: work * (calls * (fixed + history) + written),
            dollars: work * (token_dollars * step_factor * tuning * self.runs_on.price_factor + self.own_dollars()),
            seconds: work * seconds * inference.time_factor,
            ..Usage::NOTHING
        }
    }

    /// One call's input, as the number of tokens at the plain price that would cost the same.
    fn billed_input(&self, fixed: f64, is_fixed_cached: bool, history: f64, cached_history: f64) -> f64 {
        let prices = &self.scenario.prices;
        let cached_fixed = if is_fixed_cached { fixed } else { 0.0 };
        let (cached, cacheable, never_cached) = match prices.cache {
            Cache::History => (cached_fixed + cached_history, fixed + history, 0.0),
            Cache::Prompt => (cached_fixed, fixed, history),
        };
        cached * (1.0 - prices.cache_discount.get())
            + (cacheable - cached) * (1.0 + prices.cache_premium)
            + never_cached
    }
}
