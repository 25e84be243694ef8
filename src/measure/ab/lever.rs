//! B as A with one lever moved: the result becomes that lever's factors, in place of assumed ones.

use super::matching::{factor_for, factor_range, match_cost, misses, reachable_success};
use super::summary::AbTest;
use crate::base::{Error, Result};
use crate::engine::{Figure, evaluate};
use crate::scenario::fields::*;
use crate::scenario::{Field, Inference, Key, Name, Partition, Prompt, Scenario, Source, Value, split_assignment};

const LEVERS: &str = "these have one: strategy.prompt=tuned or dynamic; strategy.inference=react, composed or \
                      thinking; strategy.fine_tuned=true; strategy.model=NAME";

/// A lever's setting, and the keys that say what it does.
#[derive(Clone, Debug)]
pub struct MeasuredLever {
    pub key: Key,
    pub value: Value,
    pub error_factor: Key,
    /// The keys that set its dollars and its seconds. Not every lever changes the time.
    pub price: Key,
    pub time: Option<Key>,
    calls: Option<Key>,
}

impl MeasuredLever {
    /// Reads `KEY=VALUE`, and makes `base` a scenario in which that setting can be chosen and has its effect.
    pub fn parse(assignment: &str, base: &mut Scenario) -> Result<Self> {
        let Some((typed, setting)) = split_assignment(assignment) else {
            return Err(Error::new("there is no `=`").help("write KEY=VALUE, such as strategy.inference=thinking"));
        };
        let no_factor = || Error::new("this has no error factor of its own to measure").help(LEVERS);
        let key = Key::parse(typed.trim(), base)?;
        let value = if key.is(&STRATEGY_MODEL) {
            base.models.declare(Name::parse(setting)?)?.into()
        } else if [&STRATEGY_PROMPT, &STRATEGY_INFERENCE, &STRATEGY_FINE_TUNED].iter().any(|lever| key.is(lever)) {
            key.read(setting.trim())?
        } else {
            return Err(no_factor());
        };
        let moved = key.with(base, value.clone())?.strategy;
        let with_keys = |error_factor: &'static Field, price: &'static Field| Self {
            key,
            value: value.clone(),
            error_factor: error_factor.into(),
            price: price.into(),
            time: None,
            calls: None,
        };
        let of_inference = |[error_factor, output, time, calls]: [&'static Field; 4]| Self {
            time: Some(time.into()),
            calls: Some(calls.into()),
            ..with_keys(error_factor, output)
        };
        let lever = if key.is(&STRATEGY_MODEL) {
            Self::of_model(moved.model)
        } else if key.is(&STRATEGY_INFERENCE) {
            of_inference(inference_fields(moved.inference).ok_or_else(no_factor)?)
        } else if key.is(&STRATEGY_PROMPT) {
            let [error_factor, tokens] = prompt_fields(moved.prompt).ok_or_else(no_factor)?;
            with_keys(error_factor, tokens)
        } else if moved.fine_tuned {
            with_keys(&ASSUMPTIONS_FINE_TUNING_ERROR_FACTOR, &ASSUMPTIONS_FINE_TUNING_PRICE_FACTOR)
        } else {
            return Err(no_factor());
        };
        if moved == base.strategy {
            return Err(Error::new("A has this setting already")
                .help("name the setting that B ran with; --measured-with describes A"));
        }
        if key.is(&STRATEGY_PROMPT) && moved.prompt == Prompt::Dynamic && moved.partition == Partition::Global {
            // Without a partition, a dynamic prompt would act as a tuned one.
            base.strategy.partition = Partition::Graph;
            base.measured_with = base.measured_with.map(|_| base.strategy);
        }
        Ok(lever)
    }

    pub(super) fn of_model(name: Name) -> Self {
        Self {
            key: Key::from(&STRATEGY_MODEL),
            value: name.into(),
            error_factor: Key::of_model(name, &MODEL_ERROR_FACTOR),
            price: Key::of_model(name, &MODEL_PRICE_FACTOR),
            time: Some(Key::of_model(name, &MODEL_TIME_FACTOR)),
            calls: None,
        }
    }

    /// The scenario with the lever moved.
    pub fn as_b(&self, scenario: &Scenario) -> Result<Scenario> {
        self.key.with(scenario, self.value.clone())
    }

    /// A's scenario, with the error factor at which moving the lever gives B's success.
    pub(super) fn with_error_factor(&self, a: &Scenario, test: &AbTest) -> Result<Scenario> {
        let factor = factor_for(self.error_factor, &self.as_b(a)?, reachable_success(&test.b));
        self.error_factor.with(a, Value::Real(factor))
    }

    /// The same with the factor's range, and with the cost factors that give B's dollars and seconds.
    pub fn measure(&self, a: &Scenario, test: &AbTest) -> Result<Scenario> {
        let mut b = self.as_b(&self.with_error_factor(a, test)?)?;
        let range = factor_range(self.error_factor, &b, &test.success, evaluate(a).success);
        b.state_bounds(self.error_factor, Some(range));
        b.record_source(self.error_factor, Source::Measured);
        // A cost that is known of one run only says nothing of the ratio.
        let dollars = test.a.dollars.and(test.b.dollars);
        match_cost(self.price, &mut b, Figure::Dollars, dollars)?;
        if let Some(calls) = self.calls
            && misses(&b, &test.b).iter().any(|miss| miss.figure == Figure::Dollars && dollars.is_some())
        {
            // No amount of output gives B's cost with the assumed number of calls.
            match_cost(calls, &mut b, Figure::Dollars, dollars)?;
            match_cost(self.price, &mut b, Figure::Dollars, dollars)?;
        }
        if let Some(time) = self.time {
            match_cost(time, &mut b, Figure::Seconds, test.a.seconds.and(test.b.seconds))?;
        }
        b.strategy = a.strategy;
        b.available.fine_tuning |= self.key.is(&STRATEGY_FINE_TUNED);
        Ok(b)
    }

    /// The setting as `--set` takes it.
    pub fn assignment(&self) -> String {
        format!("{}={}", self.key.field.key, self.value)
    }
}

/// The error factor and the tokens.
fn prompt_fields(prompt: Prompt) -> Option<[&'static Field; 2]> {
    match prompt {
        Prompt::Plain => None,
        Prompt::Tuned => Some([&ASSUMPTIONS_PROMPT_TUNED_ERROR_FACTOR, &ASSUMPTIONS_PROMPT_TUNED_TOKENS]),
        Prompt::Dynamic => Some([&ASSUMPTIONS_PROMPT_DYNAMIC_ERROR_FACTOR, &ASSUMPTIONS_PROMPT_DYNAMIC_TOKENS]),
    }
}

/// The error, output and time factors, and the calls.
fn inference_fields(inference: Inference) -> Option<[&'static Field; 4]> {
    match inference {
        Inference::Direct | Inference::Mixed => None,
        Inference::React => Some([
            &ASSUMPTIONS_INFERENCE_REACT_ERROR_FACTOR,
            &ASSUMPTIONS_INFERENCE_REACT_OUTPUT_FACTOR,
            &ASSUMPTIONS_INFERENCE_REACT_TIME_FACTOR,
            &ASSUMPTIONS_INFERENCE_REACT_CALLS,
        ]),
        Inference::Composed => Some([
            &ASSUMPTIONS_INFERENCE_COMPOSED_ERROR_FACTOR,
            &ASSUMPTIONS_INFERENCE_COMPOSED_OUTPUT_FACTOR,
            &ASSUMPTIONS_INFERENCE_COMPOSED_TIME_FACTOR,
            &ASSUMPTIONS_INFERENCE_COMPOSED_CALLS,
        ]),
        Inference::Thinking => Some([
            &ASSUMPTIONS_INFERENCE_THINKING_ERROR_FACTOR,
            &ASSUMPTIONS_INFERENCE_THINKING_OUTPUT_FACTOR,
            &ASSUMPTIONS_INFERENCE_THINKING_TIME_FACTOR,
            &ASSUMPTIONS_INFERENCE_THINKING_CALLS,
        ]),
    }
}
