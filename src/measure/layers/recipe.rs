//! What a scenario was built from: layers, left to right, then each `--set`.

use std::path::Path;
use std::sync::Arc;

use super::fitted::FittedLayer;
use super::read::Loaded;
use crate::base::Result;
use crate::base::text::{clean, listed, normal, quote};
use crate::measure::ab::layer::{LAYER_NAME, RunsLayer};
use crate::measure::fit::report::UNKNOWN_DESIGN;
use crate::measure::flags::without_flags;
use crate::measure::note::Note;
use crate::measure::observe::observed;
use crate::measure::runs::RunTable;
use crate::scenario::calibration::CALIBRATED;
use crate::scenario::{
    BRANCHES, Key, KeyScope, Layer, Name, Preset, PresetKind, Scenario, Section, Value, changes, fields, preset,
};

/// One layer, as the user named it.
#[derive(Clone, Debug)]
pub enum NamedLayer {
    Preset(&'static Preset),
    File {
        name: String,
        loaded: Arc<Loaded>,
    },
    /// Two runs of one evaluation, fitted as one scenario.
    Runs(Arc<RunsLayer>),
}

impl NamedLayer {
    pub fn name(&self) -> &str {
        match self {
            Self::Preset(preset) => preset.name,
            Self::File { name, .. } => name,
            Self::Runs(_) => LAYER_NAME,
        }
    }

    /// The arguments that open it.
    pub fn words(&self) -> Vec<String> {
        match (self, self.name()) {
            (Self::Runs(runs), _) => runs.words.clone(),
            (_, name) if name.starts_with('-') && name != "-" => vec![format!("./{name}")],
            (_, name) => vec![name.into()],
        }
    }

    /// The file's path, unless this is a preset or standard input.
    pub fn path(&self) -> Option<&Path> {
        matches!(self, Self::File { name, .. } if name != "-").then(|| Path::new(self.name()))
    }

    /// The text that was read, if this is a file that can be saved into.
    pub fn editable_text(&self) -> Option<&str> {
        match self {
            Self::File { loaded, .. } if loaded.editable && !loaded.packed && self.path().is_some() => {
                Some(&loaded.layer.source.text)
            }
            _ => None,
        }
    }

    pub(super) fn layer(&self) -> &Layer {
        match self {
            Self::Preset(preset) => &preset.layer,
            Self::File { loaded, .. } => &loaded.layer,
            Self::Runs(runs) => &runs.layer,
        }
    }

    pub(super) fn fitted(&self) -> Option<&FittedLayer> {
        match self {
            Self::Preset(_) | Self::Runs(_) => None,
            Self::File { loaded, .. } => loaded.fitted.as_deref(),
        }
    }

    /// The same, where results give only their accuracy and spread, and traces bring no calibrated value.
    fn into_textbook(self) -> Self {
        let Self::File { name, loaded } = &self else { return self };
        let runs = loaded.runs.clone();
        let loaded = match (&loaded.fitted, &loaded.imported) {
            (Some(fitted), _) => {
                let mut layer = loaded.layer.clone();
                let mut alone = Scenario::default();
                layer.observed = layer.apply(&mut alone).ok().and(runs.as_ref()).map(|runs| observed(runs, &alone));
                Loaded { notes: fitted.textbook_notes.clone(), ..Loaded::of_data(layer) }
            }
            (_, Some(imported)) => Loaded {
                notes: loaded.notes.clone(),
                imported: Some(imported.clone()),
                ..Loaded::of_data(imported.textbook.clone())
            },
            (None, None) => return self,
        };
        Self::File { name: name.clone(), loaded: Arc::new(Loaded { runs, ..loaded }) }
    }

    /// Lays this layer over the scenario.
    pub fn apply(&self, scenario: &mut Scenario) -> Result<()> {
        let loaded = match self {
            Self::Preset(preset) => return preset.apply(scenario),
            Self::Runs(runs) => return runs.layer.apply(scenario),
            Self::File { loaded, .. } => loaded,
        };
        let stated_earlier = scenario.stated_fields();
        loaded.layer.apply(scenario)?;
        if loaded.is_fitted() {
            // The one step of results takes the place of any whose accuracies were not known.
            scenario.known.accuracy = true;
            scenario.known.step_accuracy = true;
        }
        if let Some(fitted) = self.fitted() {
            fitted.apply(scenario, &stated_earlier);
        }
        Ok(())
    }
}

#[derive(Clone, Debug, Default)]
pub struct Recipe {
    pub inputs: Vec<NamedLayer>,
    pub sets: Vec<String>,
    /// Whether results give only their accuracy and spread. `with_textbook` sets it.
    pub textbook: bool,
    /// Whether the user has no command line, so that notes must name no flag or command.
    pub lacks_flags: bool,
}

impl Recipe {
    pub fn of(inputs: Vec<NamedLayer>) -> Self {
        Self { inputs, ..Self::default() }
    }

    /// With `textbook`, results among the layers give only their accuracy and spread, and so do any that are added.
    pub fn with_textbook(self, textbook: bool) -> Self {
        if !textbook {
            return self;
        }
        Self { inputs: self.inputs.into_iter().map(NamedLayer::into_textbook).collect(), textbook, ..self }
    }

    /// The same with one more layer, which comes before the `--set`s.
    pub fn with(&self, input: NamedLayer) -> Self {
        let mut longer = self.clone();
        longer.inputs.push(input);
        longer.with_textbook(self.textbook)
    }

    /// The layers that have a say. Results or traces take the place of all earlier ones, so that no two are mixed.
    pub(super) fn inputs_in_force(&self) -> impl Iterator<Item = &NamedLayer> {
        let is_measured = |input: &NamedLayer| input.fitted().is_some() || input.holds_traces();
        let last_measured = self.inputs.iter().rposition(is_measured);
        let is_in_force =
            move |(place, input): &(usize, &NamedLayer)| !is_measured(input) || Some(*place) == last_measured;
        self.inputs.iter().enumerate().filter(is_in_force).map(|(_, input)| input)
    }

    /// The name and the runs of the last layer of results or traces.
    pub fn recorded_runs(&self) -> Option<(&str, &Arc<RunTable>)> {
        self.inputs.iter().rev().find_map(|input| match input {
            NamedLayer::File { name, loaded } => Some((name.as_str(), loaded.runs.as_ref()?)),
            _ => None,
        })
    }

    pub fn build(&self) -> Result<Scenario> {
        self.build_with_set_keys().map(|(scenario, _)| scenario)
    }

    /// The scenario, and the keys that the `--set`s name.
    fn build_with_set_keys(&self) -> Result<(Scenario, Vec<Key>)> {
        let (mut scenario, mut keys) = (Scenario::default(), Vec::new());
        for input in self.inputs_in_force() {
            input.apply(&mut scenario)?;
        }
        let mut price_factors: Vec<(Key, Value)> = Vec::new();
        for set in &self.sets {
            let assigned = scenario.assign(set).map_err(|error| error.within(&format!("--set {set}")))?;
            let Some(key) = assigned else { continue };
            keys.push(key);
            if key.field == &fields::MODEL_PRICE_FACTOR {
                price_factors.push((key, key.get(&scenario)));
            } else if key.field.section == Section::Models {
                // A model's first price resets its price factor, unless an earlier `--set` gave one.
                if let Some((factor, given)) = price_factors.iter().rfind(|(factor, _)| factor.scope == key.scope) {
                    factor.set(&mut scenario, given.clone())?;
                }
            }
        }
        if let Some(fitted) = self.inputs_in_force().find_map(NamedLayer::fitted) {
            let stated = scenario.stated_fields();
            fitted.finish(&mut scenario, &stated);
        }
        Ok((scenario, keys))
    }

    /// How files were read, and which `--set`s have no effect. With `any_design`, only those that have none under any.
    pub fn notes(&self, any_design: bool) -> Vec<Note> {
        let mut notes = Vec::new();
        for input in &self.inputs {
            match input {
                NamedLayer::File { name, loaded } => {
                    notes.extend(loaded.notes.iter().map(|note| note.reworded(|text| format!("{name}: {text}"))));
                }
                NamedLayer::Runs(runs) => notes.extend(runs.notes.iter().cloned()),
                NamedLayer::Preset(_) => {}
            }
        }
        notes.extend(self.remarks_on_scenario(any_design).into_iter().map(Note::remark));
        if self.lacks_flags {
            notes =
                notes.iter().map(|note| note.reworded(without_flags)).filter(|note| !note.text.is_empty()).collect();
        }
        notes.iter().map(|note| note.reworded(clean)).collect()
    }

    fn remarks_on_scenario(&self, any_design: bool) -> Vec<String> {
        let mut notes = Vec::new();
        let (scenario, mut keys) = self.build_with_set_keys().unwrap_or_default();
        // What tries other designs asks this in its own answer.
        if !any_design && !scenario.known.design && self.inputs.iter().any(|input| input.fitted().is_some()) {
            notes.push(UNKNOWN_DESIGN.into());
        }
        notes.extend(scenario.stated_ranges().iter().filter_map(|range| range.key.idle_range_note(&scenario)));
        notes.extend(self.notes_on_replaced_tasks());
        notes.extend(self.notes_on_assumed_names(&keys));
        notes.extend(keys.iter().filter_map(|key| key.restating_note(&scenario)));
        keys.retain(|key| !any_design || key.field.section == Section::Task);
        notes.extend(keys.iter().filter_map(|key| key.no_effect_note(&scenario)));
        notes
    }

    /// What tables of steps declared by themselves, and nothing after them describes. `set_keys` are of the `--set`s.
    fn notes_on_assumed_names(&self, set_keys: &[Key]) -> Vec<String> {
        let sets_weights = self.sets.iter().any(|set| normal(set).starts_with(BRANCHES));
        let is_set = |model: Name| set_keys.iter().any(|key| key.scope == KeyScope::Model(model));
        let mut notes = Vec::new();
        let mut scenario = Scenario::default();
        for (place, input) in self.inputs.iter().enumerate() {
            let later_layers = || self.inputs[place + 1..].iter().map(NamedLayer::layer);
            let mut branches = input.layer().assumed_branches(&scenario.task);
            branches.retain(|branch| !sets_weights && !later_layers().any(|layer| layer.gives_weight_to(*branch)));
            let mut models = input.layer().assumed_models(&scenario.models);
            models.retain(|model| !is_set(*model) && !later_layers().any(|layer| layer.describes_model(*model)));
            let file = input.name();
            if !branches.is_empty() {
                let names = listed(branches.iter().map(|name| name.as_str()));
                notes.push(format!(
                    "{file}: no layer gives these branches a weight, so they share evenly, at 1 each: {names}. \
                     Give weights under [{BRANCHES}]"
                ));
            }
            if !models.is_empty() {
                let names = listed(models.iter().map(|name| name.as_str()));
                notes.push(format!(
                    "{file}: no layer describes these models, so they count as the standard one: {names}. \
                     Describe them under [models]"
                ));
            }
            if input.apply(&mut scenario).is_err() {
                break;
            }
        }
        notes
    }

    /// The last file or pattern that sets `[strategy]`: the user's own design.
    pub fn own_design(&self) -> Option<&str> {
        let sets_strategy = |input: &&NamedLayer| match input {
            NamedLayer::File { loaded, .. } => loaded.layer.sets_section(Section::Strategy),
            NamedLayer::Preset(preset) => {
                preset.kind == PresetKind::Pattern && preset.layer.sets_section(Section::Strategy)
            }
            NamedLayer::Runs(runs) => runs.layer.sets_section(Section::Strategy),
        };
        self.inputs.iter().rfind(sets_strategy).map(NamedLayer::name)
    }

    /// The command line that opens this scenario, starting from these layers where it can.
    pub fn command(&self, scenario: &Scenario) -> String {
        let is_strategy =
            |input: &NamedLayer| matches!(input, NamedLayer::Preset(preset) if preset.kind == PresetKind::Strategy);
        // Standard input cannot be read again.
        let as_opened: Vec<_> = self.inputs.iter().filter(|input| input.name() != "-").cloned().collect();
        let mut with_last_strategy: Vec<_> = as_opened.iter().filter(|input| !is_strategy(input)).cloned().collect();
        // A strategy would reset the model that two runs chose, and `ab` takes no layers.
        with_last_strategy.extend(scenario.lineage.strategy.filter(|_| self.runs().is_none()).map(NamedLayer::Preset));

        let layerings = [as_opened, with_last_strategy].into_iter().flat_map(with_and_without_calibration);
        let ways = layerings.filter_map(|inputs| Self::of(inputs).way_to(scenario));
        let best = ways.min_by_key(|way| (way.names_another_strategy, way.words.len()));
        let mut words = best.or_else(|| Self::default().way_to(scenario)).map(|way| way.words).unwrap_or_default();
        // With no argument at all, the board would pick presets by itself.
        if words.is_empty() {
            words.push("naive-chain".into());
        }
        if self.textbook {
            words.push("--textbook".into());
        }
        let quoted: Vec<_> = words.iter().map(|word| quote(word)).collect();
        format!("agentboard {}", quoted.join(" "))
    }

    /// These layers, and the `--set`s that turn them into the scenario, if any can.
    fn way_to(&self, scenario: &Scenario) -> Option<CommandWords> {
        let mut built = self.build().ok()?;
        let mut words: Vec<String> = self.inputs.iter().flat_map(NamedLayer::words).collect();
        for change in changes(&built, scenario) {
            let assignment = change.to_string();
            built.assign(&assignment).ok()?;
            words.extend(["--set".into(), assignment]);
        }
        let names_another_strategy = built.lineage.strategy != scenario.lineage.strategy;
        built.has_settings_of(scenario).then_some(CommandWords { words, names_another_strategy })
    }
}

/// These layers, and the same with `calibrated` added or taken away.
fn with_and_without_calibration(inputs: Vec<NamedLayer>) -> [Vec<NamedLayer>; 2] {
    let is_calibration = |input: &NamedLayer| matches!(input, NamedLayer::Preset(preset) if preset.name == CALIBRATED);
    let mut switched: Vec<_> = inputs.iter().filter(|input| !is_calibration(input)).cloned().collect();
    if switched.len() == inputs.len() {
        switched.extend(preset::find(CALIBRATED).map(NamedLayer::Preset));
    }
    [inputs, switched]
}

struct CommandWords {
    words: Vec<String>,
    /// Whether the design would come back under another built-in strategy's name.
    names_another_strategy: bool,
}
