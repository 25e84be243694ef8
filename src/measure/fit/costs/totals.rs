//! The tokens, prices and seconds at which a scenario spends what its runs did in total.
//!
//! Dollars are accounted for as tokens, never as a flat fee, so that a lever which uses more tokens costs more.

use super::prices::fit_cache_to_shares;
use super::scaler::{CostScaler, Fields, is_in_steps};
use crate::engine::{Figure, Figures};
use crate::measure::fit::findings::FitFinding;
use crate::measure::fit::{INFERRED, Observations};
use crate::measure::runs::Measure;
use crate::scenario::fields::{self, TASK_OUTPUT_TOKENS, TASK_PRICE_FACTOR, TASK_PROMPT_TOKENS, TASK_SECONDS};
use crate::scenario::{Field, Scenario, Source, Step, Steps};

/// A cost is given back if it is within this share of the observed one.
const GIVEN_BACK: f64 = 0.01;
/// Inferred tokens that come this near need no price factor to make up for their rounding.
const NEAR_ENOUGH: f64 = 2e-4;

static OWN_TOKENS: [&Field; 2] = [&TASK_PROMPT_TOKENS, &TASK_OUTPUT_TOKENS];
static OWN_SECONDS: [&Field; 1] = [&TASK_SECONDS];
static OTHER_TOKENS: [&Field; 8] = [
    &fields::TASK_ADDED_TOKENS,
    &fields::ASSUMPTIONS_TOOL_TOKENS,
    &fields::ASSUMPTIONS_PROMPT_TUNED_TOKENS,
    &fields::ASSUMPTIONS_PROMPT_DYNAMIC_TOKENS,
    &fields::ASSUMPTIONS_HANDOFF_TOKENS,
    &fields::SAFEGUARDS_GATE_TOKENS,
    &fields::SAFEGUARDS_RETRY_TOKENS,
    &fields::WHOLE_RUN_GATE_TOKENS,
];
static OTHER_SECONDS: [&Field; 4] = [
    &fields::ASSUMPTIONS_HANDOFF_SECONDS,
    &fields::SAFEGUARDS_GATE_SECONDS,
    &fields::SAFEGUARDS_HUMAN_SECONDS,
    &fields::WHOLE_RUN_GATE_SECONDS,
];
static PRICES: [&Field; 6] = [
    &fields::PRICES_INPUT_PER_MILLION,
    &fields::PRICES_OUTPUT_PER_MILLION,
    &fields::TASK_DOLLARS,
    &fields::SAFEGUARDS_GATE_DOLLARS,
    &fields::SAFEGUARDS_HUMAN_DOLLARS,
    &fields::WHOLE_RUN_GATE_DOLLARS,
];

static CACHE: [&Field; 4] =
    [&fields::PRICES_CACHE, &fields::PRICES_CACHE_WARM, &fields::PRICES_CACHE_DISCOUNT, &fields::PRICES_CACHE_PREMIUM];

#[derive(Clone, Copy, Debug)]
pub struct Cost {
    pub measure: Measure,
    pub figure: Figure,
    pub observed: Option<f64>,
    pub fitted: f64,
    /// Tokens are inferred from dollars, and dollars from tokens. `User` stands for any layer.
    pub source: Source,
}

impl Cost {
    /// Whether the fit set the keys of this cost. Dollars that follow from tokens have none.
    pub fn is_fitted(&self) -> bool {
        self.source == Source::Measured || (self.source == INFERRED && self.measure == Measure::Tokens)
    }

    pub fn is_missed(&self) -> bool {
        self.observed.is_some_and(|observed| (self.fitted - observed).abs() > GIVEN_BACK * observed + 1e-12)
    }
}

/// Whether a layer gives any of these keys, in `[task]` or in a step.
fn gives_any(fields: Fields, base: &Scenario, given: Fields) -> bool {
    fields.iter().any(|field| given.contains(field) || field.overridden_by().is_some_and(|own| is_in_steps(own, base)))
}

/// Where equal steps cannot add up to so few tokens, some of them read one more than the others.
fn share_out_remainder(tokens: &mut CostScaler) {
    let Steps::Count(count @ 2..) = tokens.scenario.task.steps else { return };
    let prompt = tokens.scenario.task.prompt_tokens;
    let each_token = tokens.part_of(&[&TASK_PROMPT_TOKENS]) / f64::from(prompt.max(1)) / f64::from(count);
    let lacking = ((tokens.wanted - tokens.now()) / each_token).round();
    let own = if lacking > 0.0 { prompt + 1 } else { prompt.saturating_sub(1) };
    let moved = lacking.abs() as u32;
    if (1..count).contains(&moved) {
        let run_of = |steps: u32, prompt_tokens| Step { repeat: Some(steps), prompt_tokens, ..Step::default() };
        *tokens.scenario.task.steps.list_mut() = vec![run_of(count - moved, None), run_of(moved, Some(own))];
    }
}

fn fit_tokens(scenario: &mut Scenario, measured: &Observations, given: Fields) {
    let total = measured.mean(Measure::Tokens);
    let is_part = |tokens: &f64| total.is_none_or(|total| *tokens <= total);
    let [input, output] = [Measure::InputTokens, Measure::OutputTokens].map(|part| measured.mean(part).filter(is_part));
    let output = output.or(total.zip(input).map(|(total, input)| total - input));
    let mut tokens = CostScaler { scenario, figure: Figure::Tokens, wanted: total.unwrap_or(0.0) };
    if let Some(output) = output {
        tokens.set_part(&[&TASK_OUTPUT_TOKENS], output);
        // With no output tokens, a lever that multiplies them would cost nothing.
        let task = &mut tokens.scenario.task;
        task.output_tokens = task.output_tokens.max((output > 0.0).into());
    }
    match (total, input) {
        (Some(_), _) => {
            let own = if output.is_some() { &OWN_TOKENS[..1] } else { &OWN_TOKENS[..] };
            tokens.fit_with(own, &OTHER_TOKENS, given);
            // Tokens are whole, so the prompt makes up for the rounding of the rest.
            tokens.scale_to_fit(&[&TASK_PROMPT_TOKENS]);
            if !tokens.is_within(GIVEN_BACK) {
                share_out_remainder(&mut tokens);
            }
        }
        (None, Some(input)) => tokens.set_part(&[&TASK_PROMPT_TOKENS], input),
        (None, None) => {}
    }
}

fn fit_dollars(mut dollars: CostScaler, infers_tokens: bool, given: Fields) {
    if infers_tokens && dollars.has_room_for(&OWN_TOKENS) {
        dollars.scale_to_fit(&OWN_TOKENS);
        dollars.scale_to_fit(&[&TASK_PROMPT_TOKENS]);
        let task = &mut dollars.scenario.task;
        task.output_tokens = task.output_tokens.max(1);
        if dollars.is_within(NEAR_ENOUGH) {
            return;
        }
    }
    if dollars.has_room_for(&[&TASK_PRICE_FACTOR]) {
        dollars.scale_to_fit(&[&TASK_PRICE_FACTOR]);
    }
    if !dollars.is_within(NEAR_ENOUGH) {
        let prices = dollars.scalable(&PRICES, given);
        dollars.scale_to_fit(&prices);
        dollars.scale_to_fit(&[&TASK_PRICE_FACTOR]);
    }
}

/// Which costs the results have, and which the layers do.
pub struct CostFit<'a> {
    pub base: &'a Scenario,
    pub measured: &'a Observations,
    pub given: Fields<'a>,
}

impl CostFit<'_> {
    fn has_tokens(&self) -> bool {
        let measures = [Measure::Tokens, Measure::InputTokens, Measure::OutputTokens];
        measures.into_iter().any(|measure| self.measured.mean(measure).is_some())
    }

    fn infers_tokens(&self) -> bool {
        self.measured.mean(Measure::Dollars).is_some_and(|dollars| dollars > 0.0)
            && !self.has_tokens()
            && !gives_any(&OWN_TOKENS, self.base, self.given)
    }

    /// The shares of the input that were read from a cache and written to one, unless a layer prices the cache.
    fn cache_shares(&self) -> Option<[f64; 2]> {
        let sum = |measure| self.measured.spent[measure].map(|spent| spent.mean * spent.trials as f64);
        let input = sum(Measure::InputTokens).or(sum(Measure::Tokens)).filter(|input| *input > 0.0)?;
        let shares =
            [Measure::CachedTokens, Measure::CacheWriteTokens].map(|part| (sum(part).unwrap_or(0.0) / input).min(1.0));
        (shares != [0.0; 2] && !gives_any(&CACHE, self.base, self.given)).then_some(shares)
    }

    pub fn apply(&self, scenario: &mut Scenario) {
        // The steps' figures then read as they were measured. A layer's own figures keep the meaning that they had.
        let is_own = gives_any(&[&TASK_OUTPUT_TOKENS, &TASK_SECONDS], self.base, self.given);
        scenario.measured_usage |= scenario.measured_with.is_some() && self.measured.has_costs() && !is_own;
        fit_tokens(scenario, self.measured, self.given);
        if let Some([read, written]) = self.cache_shares() {
            fit_cache_to_shares(scenario, read, written);
        }
        if let Some(wanted) = self.measured.mean(Measure::Dollars) {
            fit_dollars(CostScaler { scenario, figure: Figure::Dollars, wanted }, self.infers_tokens(), self.given);
        }
        if let Some(wanted) = self.measured.mean(Measure::Seconds) {
            CostScaler { scenario, figure: Figure::Seconds, wanted }.fit_with(&OWN_SECONDS, &OTHER_SECONDS, self.given);
        }
    }

    /// Dollars, tokens and seconds of the fitted scenario.
    pub fn costs(&self, fitted: &Scenario, figures: &Figures) -> [Cost; 3] {
        let of_layers = |fields: Fields| {
            if gives_any(fields, self.base, self.given) { Source::User } else { Source::Default }
        };
        let tokens_moved = OWN_TOKENS.iter().any(|field| field.get(fitted) != field.get(self.base));
        let dollars = if self.has_tokens() { INFERRED } else { of_layers(&OWN_TOKENS) };
        let tokens = if tokens_moved || self.has_tokens() { INFERRED } else { of_layers(&OWN_TOKENS) };
        let seconds = of_layers(&OWN_SECONDS);
        let cost = |measure, figure: Figure, unless_measured| {
            let observed = self.measured.mean(measure);
            let source = if observed.is_some() { Source::Measured } else { unless_measured };
            Cost { measure, figure, observed, fitted: figure.of(figures), source }
        };
        [
            cost(Measure::Dollars, Figure::Dollars, dollars),
            cost(Measure::Tokens, Figure::Tokens, tokens),
            cost(Measure::Seconds, Figure::Seconds, seconds),
        ]
    }

    /// The keys outside the steps' own costs that had to be scaled too.
    fn scaled_others(&self, fitted: &Scenario) -> Vec<&'static Field> {
        let others = OTHER_TOKENS.into_iter().chain(OTHER_SECONDS).chain(PRICES);
        others.filter(|field| field.get(fitted) != field.get(self.base)).collect()
    }

    /// Records the source of each key that was fitted, in `[task]` and in the steps that have their own.
    pub fn record_sources(&self, fitted: &mut Scenario, [dollars, tokens, seconds]: &[Cost; 3]) {
        let mut sources: Vec<_> = self.scaled_others(fitted).into_iter().map(|field| (field, INFERRED)).collect();
        let cache = CACHE.into_iter().filter(|field| field.get(fitted) != field.get(self.base));
        sources.extend(cache.map(|field| (field, INFERRED)));
        if tokens.is_fitted() {
            sources.extend(OWN_TOKENS.map(|field| (field, tokens.source)));
        }
        sources.extend(dollars.observed.map(|_| (&TASK_PRICE_FACTOR, Source::Measured)));
        sources.extend(seconds.observed.map(|_| (&TASK_SECONDS, Source::Measured)));
        for (field, source) in sources {
            fitted.record_source(field, source);
            if let Some(of_step) = field.overridden_by() {
                fitted.record_source(of_step, source);
            }
        }
    }

    pub fn findings(&self, fitted: &Scenario, costs: &[Cost]) -> Vec<FitFinding> {
        let mut findings = Vec::new();
        let trials = self.measured.trials;
        for measure in [Measure::Dollars, Measure::Tokens, Measure::Seconds] {
            let known = self.measured.spent[measure].map_or(0, |spent| spent.trials);
            if (1..trials).contains(&known) {
                findings.push(FitFinding::PartlyKnownCost { measure, known, trials });
            }
        }
        let scaled = self.scaled_others(fitted);
        if !scaled.is_empty() {
            findings.push(FitFinding::OtherCostsScaled(scaled));
        }
        for &Cost { measure, observed, fitted, .. } in costs.iter().filter(|cost| cost.is_missed()) {
            findings.extend(observed.map(|observed| FitFinding::CostMissed { measure, observed, fitted }));
        }
        findings
    }
}
