//! `[observed]`: what recorded runs showed, kept beside the scenario that was fitted to them.

use toml_edit::{Array, Item, TableLike};

use super::field::Tag;
use super::fields;
use super::key::{Key, KeyScope};
use super::section::Section;
use super::types::Scenario;
use super::write::inline;
use crate::base::text::clean;
use crate::base::{Error, Result, SourceText};

pub const OBSERVED: &str = "observed";
const COMMENT: &str = "# What the runs showed. --require is judged on it until you change the scenario.";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Observed {
    pub runs: u64,
    /// Each figure that the runs state, by its name in `--require`: `success`, `silent`, `stopped`, `pass^2`, and
    /// `dollars`, `seconds` and `tokens` with their `p50_`, `p90_`, `p95_`, `p99_` and `worst_`. Beside those stand
    /// `success_low` and `success_high`, which bound its 95% interval, `failed_dollars_share`, and `cached_share` of
    /// the input tokens.
    pub figures: Vec<(String, f64)>,
    /// The names of the figures that the model fits poorly.
    pub poor_fit: Vec<String>,
    /// The tightest limit of each kind that loses at most one point of success on these runs.
    pub limits: Vec<ObservedLimit>,
    /// Each step's share of the dollars, the largest first.
    pub step_shares: Vec<(String, f64)>,
    /// Of the scenario as it was fitted.
    checksum: u32,
}

/// What a limit would have done to the runs.
#[derive(Clone, Debug, PartialEq)]
pub struct ObservedLimit {
    /// "turns", "seconds" or "dollars".
    pub kind: String,
    pub limit: f64,
    /// The share of runs that it cuts.
    pub cut: f64,
    pub success: Option<f64>,
    pub dollars: Option<f64>,
    pub seconds: Option<f64>,
}

impl ObservedLimit {
    fn read(kind: &str, item: &Item) -> Option<Self> {
        let get = |key: &str| number(item.get(key)?);
        let [success, dollars, seconds] = ["success", "dollars", "seconds"].map(get);
        Some(Self { kind: clean(kind), limit: get("limit")?, cut: get("cut")?, success, dollars, seconds })
    }

    fn to_toml(&self) -> String {
        let pairs = [
            ("limit", Some(self.limit)),
            ("cut", Some(self.cut)),
            ("success", self.success),
            ("dollars", self.dollars),
            ("seconds", self.seconds),
        ];
        let table = inline(pairs.into_iter().map(|(key, number)| (key, number.map(Into::into))));
        format!("limits.{} = {table}\n", toml_edit::Key::new(&self.kind))
    }
}

fn number(item: &Item) -> Option<f64> {
    item.as_float().or(item.as_integer().map(|whole| whole as f64)).filter(|number| number.is_finite())
}

/// Each entry of a table as `read` gives it. Nothing if the item is no table, or an entry cannot be read.
fn entries<T>(item: &Item, read: impl Fn(&str, &Item) -> Option<T>) -> Option<Vec<T>> {
    item.as_table_like()?.iter().map(|(name, item)| read(name, item)).collect()
}

impl Observed {
    pub fn figure(&self, name: &str) -> Option<f64> {
        self.figures.iter().find(|(own, _)| own == name).map(|(_, value)| *value)
    }

    /// A record of this scenario, with no figure yet.
    pub fn of_scenario(scenario: &Scenario) -> Self {
        Self { checksum: scenario.checksum(), ..Self::default() }
    }

    pub(super) fn read(text: &SourceText, table: &dyn TableLike) -> Result<Self> {
        let mut observed = Self::default();
        for (name, item) in table.iter() {
            observed.read_entry(name, item).ok_or_else(|| {
                let error = Error::new(format!("`{OBSERVED}.{name}` is not as agentboard wrote it"));
                text.blame(error.help("fit or import the runs again, or remove [observed]"), item.span())
            })?;
        }
        Ok(observed)
    }

    fn read_entry(&mut self, name: &str, item: &Item) -> Option<()> {
        match name {
            "runs" => self.runs = item.as_integer()?.try_into().ok()?,
            "checksum" => self.checksum = item.as_integer()?.try_into().ok()?,
            "poor_fit" => {
                self.poor_fit = item.as_array()?.iter().map(|name| name.as_str().map(clean)).collect::<Option<_>>()?;
            }
            "limits" => self.limits = entries(item, ObservedLimit::read)?,
            "step_shares" => self.step_shares = entries(item, |step, share| Some((clean(step), number(share)?)))?,
            _ => self.figures.push((clean(name), number(item)?)),
        }
        Some(())
    }

    /// The table, after an empty line and a comment.
    pub(super) fn to_toml(&self) -> String {
        let line = |prefix: &str, (name, number): &(String, f64)| {
            format!("{prefix}{} = {}\n", toml_edit::Key::new(name), toml_edit::Value::from(*number))
        };
        let mut text = format!("\n{COMMENT}\n[{OBSERVED}]\nruns = {}\n", self.runs);
        text.extend(self.figures.iter().map(|figure| line("", figure)));
        text += &format!("poor_fit = {}\n", self.poor_fit.iter().collect::<Array>());
        text.extend(self.limits.iter().map(ObservedLimit::to_toml));
        text.extend(self.step_shares.iter().map(|share| line("step_shares.", share)));
        text + &format!("checksum = {}\n", self.checksum)
    }
}

impl Scenario {
    /// What the runs showed, unless something that bears on it has been changed since they were fitted.
    pub fn observed_as_is(&self) -> Option<&Observed> {
        self.observed.as_deref().filter(|observed| observed.checksum == self.checksum())
    }

    /// Of the keys that bear on what a run does and costs. Defaults are left out, so that new keys do not change it.
    fn checksum(&self) -> u32 {
        let has_gate = |key: &Key| match key.field.section {
            Section::WholeRun => self.whole_run.gate.on,
            _ => self.all_safeguards().any(|guard| guard.gate.on),
        };
        let bears_on_runs = |key: &Key| {
            let sections = [Section::Top, Section::Objective, Section::Available, Section::Known];
            let others = [&fields::STEP_NAME, &fields::PRICES_PER_SECOND, &fields::PRICES_PER_MESSAGE];
            let is_of_idle_gate = key.field.has(Tag::GateDetail) && key.scope == KeyScope::Top && !has_gate(key);
            !sections.contains(&key.field.section)
                && !others.contains(&key.field)
                && !is_of_idle_gate
                && !key.is_at_default(self)
        };
        let line = |key: Key| {
            let owner = match key.scope {
                KeyScope::StepOn(_, name) | KeyScope::Model(name) | KeyScope::Branch(name) => name.as_str(),
                KeyScope::MeasuredWith => Section::MeasuredWith.name(),
                KeyScope::Top | KeyScope::Step(_) => "",
            };
            format!("{} {} {owner} {}\n", key.field.key, key.entry().map_or(0, |entry| entry + 1), key.get(self))
        };
        let mut lines: Vec<String> = Key::all_with_values(self).into_iter().filter(bears_on_runs).map(line).collect();
        lines.sort_unstable();
        crc32fast::hash(lines.concat().as_bytes())
    }
}
