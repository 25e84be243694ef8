//! The models that a scenario's steps can run on.

use std::sync::{Arc, LazyLock};

use super::fields;
use super::name::{NONE, Name};
use super::types::Scenario;
use super::value::Stored;
use crate::base::error::{Error, Result};
use crate::base::text::{grouped, normal, one_of};

pub(super) const MOST_MODELS: usize = 1000;

/// How a model differs from the standard one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ModelProfile {
    pub error_factor: f64,
    pub price_factor: f64,
    pub time_factor: f64,
    /// The model's own prices, in place of those of `[prices]`.
    pub input_per_million: Option<f64>,
    pub output_per_million: Option<f64>,
}

const fn factors(error_factor: f64, price_factor: f64, time_factor: f64) -> ModelProfile {
    ModelProfile { error_factor, price_factor, time_factor, input_per_million: None, output_per_million: None }
}

const STANDARD: ModelProfile = factors(1.0, 1.0, 1.0);
const BUILT_IN: [(Name, ModelProfile); 3] =
    [(Name::SMALL, factors(1.6, 0.15, 0.6)), (Name::STANDARD, STANDARD), (Name::LARGE, factors(0.7, 3.0, 1.5))];

impl ModelProfile {
    /// The profile that a model has until a file says otherwise.
    pub fn default_of(name: Name) -> Self {
        BUILT_IN.iter().find(|(built_in, _)| *built_in == name).map_or(STANDARD, |(_, profile)| *profile)
    }

    pub fn has_own_prices(&self) -> bool {
        self.input_per_million.is_some() || self.output_per_million.is_some()
    }
}

/// The three built-in models, then the scenario's own. Copies share one list.
#[derive(Clone, Debug)]
pub struct Models(Arc<Vec<(Name, ModelProfile)>>);

impl Default for Models {
    fn default() -> Self {
        static SHARED: LazyLock<Models> = LazyLock::new(|| Models(Arc::new(BUILT_IN.to_vec())));
        SHARED.clone()
    }
}

impl PartialEq for Models {
    /// The order in which models were declared makes no difference.
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
            || (self.0.len() == other.0.len() && self.0.iter().all(|model| other.0.contains(model)))
    }
}

impl Models {
    pub fn names(&self) -> impl Iterator<Item = Name> + Clone + '_ {
        self.0.iter().map(|(name, _)| *name)
    }

    pub fn contains(&self, name: Name) -> bool {
        self.names().any(|own| own == name)
    }

    pub fn is_built_in(name: Name) -> bool {
        BUILT_IN.iter().any(|(built_in, _)| *built_in == name)
    }

    /// A model's profile. One that is not declared has the factors of 1 that it would be declared with.
    pub fn get(&self, name: Name) -> &ModelProfile {
        self.0.iter().find(|(own, _)| *own == name).map_or(&STANDARD, |(_, profile)| profile)
    }

    /// The declared model that this name means.
    pub fn resolve(&self, name: Name) -> Result<Name> {
        name.among(self.names()).ok_or_else(|| {
            let names: Vec<_> = self.names().map(Name::as_str).collect();
            let help = format!("{}; or declare it as [models.{}]", one_of(name.as_str(), &names), name.in_toml());
            Error::new(format!("there is no model `{name}`")).help(help)
        })
    }

    /// Adds a model unless it is there already, and returns its name as it was first spelled.
    pub fn declare(&mut self, name: Name) -> Result<Name> {
        if let Some(declared) = name.among(self.names()) {
            return Ok(declared);
        }
        if normal(name.as_str()) == NONE {
            return Err(Error::new("a model cannot be called `none`")
                .help("choose another name: escalate = \"none\" means that there is no escalation"));
        }
        if self.0.len() == MOST_MODELS {
            let most = grouped(MOST_MODELS as u64);
            return Err(Error::new(format!("there are more than {most} models")).help("declare fewer"));
        }
        Arc::make_mut(&mut self.0).push((name, STANDARD));
        Ok(name)
    }

    /// Declares a model that must be new.
    pub(super) fn add(&mut self, name: Name) -> Result<()> {
        match name.among(self.names()) {
            Some(taken) => Err(Error::new(format!("there is a model `{taken}` already")).help("choose another name")),
            None => self.declare(name).map(drop),
        }
    }

    /// Declares a model, and changes its profile.
    pub(super) fn change(&mut self, name: Name, change: impl FnOnce(&mut ModelProfile)) -> Result<()> {
        let name = self.declare(name)?;
        if let Some((_, profile)) = Arc::make_mut(&mut self.0).iter_mut().find(|(own, _)| *own == name) {
            change(profile);
        }
        Ok(())
    }

    fn adopt(&mut self, names: impl Iterator<Item = Name>, other: &Self) {
        for name in names {
            if name.among(self.names()).is_none() {
                Arc::make_mut(&mut self.0).push((name, *other.get(name)));
            }
        }
    }
}

impl Scenario {
    /// Every mention of a model outside `[models]`. A name may come several times.
    pub fn named_models(&self) -> impl Iterator<Item = Name> + '_ {
        let of_design =
            [Some(self.strategy.model), self.safeguards.escalate, self.measured_with.map(|with| with.model)];
        let of_steps = self.task.steps.list().iter().flat_map(|step| {
            let escalate = step.check.as_ref().map(|check| check.get(&fields::SAFEGUARDS_ESCALATE));
            let escalate = escalate.and_then(Name::from_value).filter(|name| name.as_str() != NONE);
            [step.model, step.instead_model, escalate]
                .into_iter()
                .flatten()
                .chain(step.on.iter().map(|(name, _)| *name))
        });
        of_design.into_iter().flatten().chain(of_steps)
    }

    /// Whether the scenario names a model other than the standard one, or changes `[models]`.
    pub fn uses_models(&self) -> bool {
        self.models != Models::default() || self.named_models().any(|name| name != Name::STANDARD)
    }

    /// Removes one of the scenario's own models, which nothing may name.
    pub fn remove_model(&mut self, name: Name) -> Result<()> {
        let name = self.models.resolve(name)?;
        if Models::is_built_in(name) {
            return Err(Error::new(format!("the model `{name}` always exists")).help("change its factors instead"));
        }
        if self.named_models().any(|named| named == name) {
            return Err(Error::new(format!("the model `{name}` is in use"))
                .help("first choose another for the lever, the steps and the checks that name it"));
        }
        Arc::make_mut(&mut self.models.0).retain(|(own, _)| *own != name);
        Ok(())
    }

    /// Takes from `other` each model that this scenario does not declare.
    pub(super) fn adopt_all_models_of(&mut self, other: &Self) {
        self.models.adopt(other.models.names(), &other.models);
    }

    /// Takes from `other` each model that this scenario names and does not declare.
    pub(super) fn adopt_models_of(&mut self, other: &Self) {
        let mut missing: Vec<Name> = self.named_models().filter(|name| !self.models.contains(*name)).collect();
        missing.sort();
        missing.dedup();
        self.models.adopt(missing.into_iter(), &other.models);
        // Every name is now declared, though perhaps in another spelling, so this cannot fail.
        self.respell_names().ok();
    }
}
