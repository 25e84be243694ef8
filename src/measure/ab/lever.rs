//! B as A with one lever moved: the result becomes that lever's factors, in place of assumed ones.

use super::inert::why_inert;
use super::matching::{SuccessKey, match_cost, misses, reachable_success};
use super::summary::AbTest;
use crate::base::text::join_list;
use crate::base::{Error, Result};
use crate::engine::{Figure, evaluate};
use crate::measure::fit::INFERRED;
use crate::scenario::fields::*;
use crate::scenario::{
    Inference, Key, Name, Partition, Prompt, Scenario, Section, Source, Strategy, Topology, Update, Value,
    split_assignment,
};

/// The effects that a setting's dollars grow with. A setting has at most one of them.
const PRICE_EFFECTS: [&str; 5] = ["work_factor", "output_factor", "tokens", "price_factor", "overhead"];

/// A lever's setting, and the keys that say what it does.
#[derive(Clone, Debug)]
pub struct MeasuredLever {
    pub key: Key,
    pub value: Value,
    /// The key that sets B's success.
    pub error_factor: Key,
    /// The keys that set its dollars and its seconds. Not every lever has them.
    pub price: Option<Key>,
    pub time: Option<Key>,
    calls: Option<Key>,
}

impl MeasuredLever {
    /// Reads `KEY=VALUE`, and makes `base` a scenario in which that setting can be chosen and has its effect.
    pub fn parse(assignment: &str, base: &mut Scenario) -> Result<Self> {
        let Some((typed, setting)) = split_assignment(assignment) else {
            return Err(Error::new("there is no `=`").help("write KEY=VALUE, such as strategy.inference=thinking"));
        };
        let key = Key::parse(typed.trim(), base)?;
        if key.field.section != Section::Strategy || key != Key::from(key.field) {
            let levers: Vec<_> = Section::Strategy.fields().map(|field| field.key).collect();
            return Err(Error::new("this is not a lever").help(format!("the levers are {}", join_list(levers, "and"))));
        }
        let is_model = key.is(&STRATEGY_MODEL);
        let value =
            if is_model { base.models.declare(Name::parse(setting)?)?.into() } else { key.read(setting.trim())? };
        let moved = key.with(base, value.clone())?.strategy;
        if moved == base.strategy {
            return Err(Error::new("A has this setting already")
                .help(format!("name the setting that B ran with, or give A's with --set {}=VALUE", key.field.key)));
        }
        if is_model {
            return Ok(Self::of_model(moved.model));
        }
        if base.strategy != Strategy::default() {
            // A's own factors are then divided out, so that measuring one of them leaves A as it is.
            base.measured_with.get_or_insert(base.strategy);
        }
        let varies_by_part = (key.is(&STRATEGY_PROMPT) && moved.prompt == Prompt::Dynamic)
            || (key.is(&STRATEGY_INFERENCE) && moved.inference == Inference::Mixed);
        if varies_by_part && moved.partition == Partition::Global {
            // Without a partition, the setting would act as a simpler one.
            base.strategy.partition = Partition::Graph;
            base.measured_with = base.measured_with.map(|_| base.strategy);
        }
        Ok(match joining_key(key, &base.strategy, &moved) {
            Some(error_factor) => Self { key, value, error_factor, price: None, time: None, calls: None },
            None => Self::of_settings(key, key.get(base), value)?,
        })
    }

    /// The keys are those of B's setting. Where that is the one which the others are measured against, they are A's.
    fn of_settings(key: Key, of_a: Value, of_b: Value) -> Result<Self> {
        let own_keys = |setting: &Value| {
            // `mixed` is `thinking` on some of the steps.
            let is_mixed = *setting == Value::Word(Inference::Mixed.word());
            let setting = if is_mixed { Value::Word(Inference::Thinking.word()) } else { setting.clone() };
            let effect = |effect| key.effect_of(&setting, effect);
            Some(Self {
                key,
                value: of_b.clone(),
                error_factor: effect("error_factor")?,
                price: PRICE_EFFECTS.into_iter().find_map(effect),
                time: effect("time_factor"),
                calls: effect("calls"),
            })
        };
        let settings = [&of_b, &of_a].into_iter().filter(|setting| **setting != Value::Word(Update::Append.word()));
        settings.into_iter().find_map(own_keys).ok_or_else(|| {
            Error::new("neither setting has an error factor to measure").help("compare the runs without --lever")
        })
    }

    pub(super) fn of_model(name: Name) -> Self {
        Self {
            key: Key::from(&STRATEGY_MODEL),
            value: name.into(),
            error_factor: Key::of_model(name, &MODEL_ERROR_FACTOR),
            price: Some(Key::of_model(name, &MODEL_PRICE_FACTOR)),
            time: Some(Key::of_model(name, &MODEL_TIME_FACTOR)),
            calls: None,
        }
    }

    /// The scenario with the lever moved.
    pub fn as_b(&self, scenario: &Scenario) -> Result<Scenario> {
        self.key.with(scenario, self.value.clone())
    }

    /// The key that sets B's success, or why it cannot.
    fn success_key(&self, a: &Scenario) -> Result<SuccessKey> {
        let b = self.as_b(a)?;
        SuccessKey::new(self.error_factor, a, b.strategy).ok_or_else(|| why_inert(self.key, self.error_factor, a, &b))
    }

    /// The error factor at which moving the lever gives B's success, if A depends on it too. A must be fitted with it.
    pub(super) fn factor_shared_with_a(&self, a: &Scenario, test: &AbTest) -> Result<Option<Value>> {
        let key = self.success_key(a)?;
        Ok(key.moves_a.then(|| key.value_for(a, reachable_success(&test.b))))
    }

    /// A's scenario, with the error factor at which moving the lever gives B's success.
    pub(super) fn with_error_factor(&self, a: &Scenario, test: &AbTest) -> Result<Scenario> {
        self.error_factor.with(a, self.success_key(a)?.value_for(a, reachable_success(&test.b)))
    }

    /// The same with the factor's range, and with the cost factors that give B's dollars and seconds.
    pub fn measure(&self, a: &Scenario, test: &AbTest) -> Result<Scenario> {
        let mut measured = self.with_error_factor(a, test)?;
        let range = self.success_key(a)?.range(&measured, &test.success);
        measured.state_bounds(self.error_factor, (range[0] < range[1]).then_some(range));
        let source = if self.falls_short(&measured, test)? { INFERRED } else { Source::Measured };
        measured.record_source(self.error_factor, source);
        self.match_costs(&mut measured, test)?;
        measured.available.fine_tuning |= self.key.is(&STRATEGY_FINE_TUNED);
        Ok(measured)
    }

    fn match_costs(&self, a: &mut Scenario, test: &AbTest) -> Result<()> {
        let of_b = self.as_b(a)?.strategy;
        // A cost that is known of one run only says nothing of the ratio.
        let known = |figure, of_a: Option<f64>, of_b: Option<f64>| Some((figure, of_a.and(of_b)?));
        let dollars = known(Figure::Dollars, test.a.dollars, test.b.dollars);
        let tokens = known(Figure::Tokens, test.a.tokens, test.b.tokens);
        let seconds = known(Figure::Seconds, test.a.seconds, test.b.seconds);
        // A partition's work shows in all three.
        let price = if self.key.is(&STRATEGY_PARTITION) { dollars.or(tokens).or(seconds) } else { dollars };
        let set = |a: &mut Scenario, key: Option<Key>, cost: Option<(Figure, f64)>| match key.zip(cost) {
            Some((key, (figure, observed))) => match_cost(key, a, of_b, figure, observed),
            None => Ok(()),
        };
        set(a, self.price, price)?;
        if self.calls.is_some() && misses(&self.as_b(a)?, &test.b).iter().any(|miss| miss.figure == Figure::Dollars) {
            // No amount of output gives B's cost with the assumed number of calls.
            set(a, self.calls, dollars)?;
            set(a, self.price, dollars)?;
        }
        set(a, self.time, seconds)
    }

    /// Whether no value of the error factor gives B's success, so that the scenario has the nearest.
    pub(super) fn falls_short(&self, measured: &Scenario, test: &AbTest) -> Result<bool> {
        const NEAR: f64 = 1e-3;
        Ok((evaluate(&self.as_b(measured)?).success - reachable_success(&test.b)).abs() > NEAR)
    }

    /// The setting as `--set` takes it.
    pub fn assignment(&self) -> String {
        format!("{}={}", self.key.field.key, self.value)
    }
}

/// More parts, another topology and further rounds have no factor of their own. This is the key through which they act.
fn joining_key(lever: Key, a: &Strategy, b: &Strategy) -> Option<Key> {
    let has = |topology| a.topology == topology || b.topology == topology;
    let field = if lever.is(&STRATEGY_ROUNDS) && a.rounds > 0 && b.rounds > 0 {
        // Their gain first rises with `probe_accuracy` and then falls, so runs cannot tell that.
        &ASSUMPTIONS_HANDOFF_ERROR
    } else if lever.is(&STRATEGY_PARTS) {
        if a.partition == Partition::Graph { &TASK_NOVELTY } else { &ASSUMPTIONS_HANDOFF_ERROR }
    } else if !lever.is(&STRATEGY_TOPOLOGY) {
        return None;
    } else if a.partition == Partition::Agents && has(Topology::Chain) {
        &ASSUMPTIONS_HANDOFF_REVIEW_FACTOR
    } else {
        &ASSUMPTIONS_HANDOFF_MERGE_CONFLICT
    };
    Some(field.into())
}
