use std::path::Path;
use std::sync::Arc;

use super::common::{
    Destination, FormatFlag, Layers, ReadingFlags, Status, Suggestions, print_note, warn, while_reading,
};
use crate::base::document::OutputFormat;
use crate::base::{Error, Result};
use crate::engine::{CompiledScenario, warnings};
use crate::measure::fit::report::{FitData, fit_file, report};
use crate::measure::fit::{FitTarget, Observations, fit, fit_textbook, parse_pass_k};
use crate::measure::input::extension::FileKind;
use crate::measure::layers::read::add_or_load;
use crate::measure::layers::{Loaded, NamedLayer};
use crate::measure::observe;
use crate::measure::results::ResultsReader;
use crate::scenario::{Field, Layer, MAX_STEPS, PresetKind, Scenario, Steps, preset};
use crate::terminal::files::layers::{open_layer, open_recipe, preset_named};
use crate::terminal::files::read::Disk;

/// Find a task's accuracy, spread and costs from the results of an evaluation
#[derive(clap::Args)]
#[command(after_help = "Examples:
  agentboard fit results.csv
  agentboard fit run.eval --steps 8 --measured-with react --out my-agent.toml
  agentboard fit runs.jsonl --task case --result judge.score --threshold 0.8 --where model=small
  agentboard fit --pass-k 1=0.61,8=0.25

More files or folders of results may follow RESULTS. Their trials are pooled, by the names of their tasks.
Other layers after RESULTS describe the rest of the task. Steps that they list keep their proportions.
The exit status is 1 if no accuracy gives the observed pass^1 under that design.")]
pub struct FitArgs {
    /// A file or folder of trials: CSV, TSV, a workbook, JSON or JSON Lines, or the output of τ-bench, τ²-bench, Inspect,
    /// promptfoo, Harbor or SWE-bench; - is standard input
    #[arg(value_name = "RESULTS", required_unless_present = "pass_k", value_hint = clap::ValueHint::AnyPath)]
    results: Option<String>,
    #[command(flatten)]
    layers: Layers,
    /// Published figures in place of RESULTS: pass^1, pass^2 and so on, or any two as in 1=0.61,8=0.25
    #[arg(long, value_name = "P1,P2", conflicts_with = "ReadingFlags")]
    pass_k: Option<String>,
    /// How many steps a run takes; by default those of the layers, or a loop if turns are known, or 1
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_STEPS)))]
    steps: Option<u32>,
    /// The design that the trials ran on: a built-in strategy, or a file
    #[arg(long, value_name = "STRATEGY", value_parser = Suggestions(strategy_names), hide_possible_values = true)]
    measured_with: Option<String>,
    /// The seed of the intervals' draws
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    output: FormatFlag,
    #[command(flatten)]
    reading: ReadingFlags,
}

pub(super) fn strategy_names() -> Vec<&'static str> {
    preset::of_kind(PresetKind::Strategy).map(|preset| preset.name).collect()
}

pub(super) fn design(name: &str) -> Result<NamedLayer> {
    let input = open_layer(name).map_err(|error| error.within("--measured-with"))?;
    match &input {
        NamedLayer::Preset(preset) if preset.kind != PresetKind::Strategy => {
            Err(Error::new(format!("`{name}` is a {}, not a strategy", preset.kind.word()))
                .help(format!("give it as a layer; the strategies are {}", strategy_names().join(", ")))
                .within("--measured-with"))
        }
        _ => Ok(input),
    }
}

/// What the command's arguments hold.
struct FitInputs {
    observed: FitData,
    measured: Observations,
    layers: Vec<NamedLayer>,
}

impl FitArgs {
    /// With --pass-k, the first argument is a layer like the rest.
    fn published(&self, figures: &str) -> Result<FitInputs> {
        let pass_all = parse_pass_k(figures).map_err(|error| error.within(&format!("--pass-k {figures}")))?;
        let names = self.results.iter().chain(&self.layers.layers);
        Ok(FitInputs {
            measured: Observations::of_target(FitTarget::published(&pass_all)),
            observed: FitData::published(&pass_all),
            layers: names.map(|name| open_layer(name)).collect::<Result<_>>()?,
        })
    }

    /// Each argument after the first holds more results, or is a layer. Its content tells which.
    fn measured(&self) -> Result<FitInputs> {
        let options = self.reading.options();
        let mut reader = ResultsReader::new(&options, &Disk);
        reader.add(self.results.as_deref().unwrap_or("-"))?;
        let mut layers = Vec::new();
        for name in &self.layers.layers {
            let is_file = preset_named(name).is_none() && (name == "-" || Path::new(name).exists());
            if !is_file {
                layers.push(open_layer(name)?);
            } else if let Some(loaded) = add_or_load(name, &mut reader)? {
                layers.push(NamedLayer::File { name: name.clone(), loaded: Arc::new(loaded) });
            }
        }
        let results = reader.finish()?;
        let measured = Observations::of_runs(&results.runs, self.seed);
        Ok(FitInputs { observed: FitData::of_results(results, self.seed), measured, layers })
    }

    /// The scenario whose accuracy, spread and costs are to be found, and the keys that the user stated.
    fn base(&self, layers: Vec<NamedLayer>) -> Result<(Scenario, Vec<&'static Field>)> {
        let mut recipe = open_recipe(&[], &self.layers.set)?;
        recipe.inputs = layers;
        recipe.inputs.extend(self.measured_with.as_deref().map(design).transpose()?);
        let holds_results =
            |input: &&NamedLayer| matches!(input, NamedLayer::File { loaded, .. } if loaded.is_fitted());
        if let Some(second) = recipe.inputs.iter().find(holds_results) {
            let error = Error::new("these are results too, and one set is fitted at a time");
            return Err(error.help("give the files of results first, or else --pass-k").within(second.name()));
        }
        let layer = Layer::of("", Steps::Count(self.steps.unwrap_or(1)), Vec::new());
        let loaded = Arc::new(Loaded::of_data(layer));
        // --steps overrules the layers' steps, and they overrule the default of 1.
        let at = if self.steps.is_some() { recipe.inputs.len() } else { 0 };
        recipe.inputs.insert(at, NamedLayer::File { name: "--steps".into(), loaded });
        let mut scenario = recipe.build()?;
        recipe.notes(false).into_iter().for_each(warn);
        if scenario.has_placeholders() {
            // The results take their place, and are of whole runs.
            scenario.known.accuracy = true;
            scenario.known.step_accuracy = false;
        }
        if self.measured_with.is_some() {
            scenario.measured_with = Some(scenario.strategy);
        }
        let stated = scenario.stated_fields();
        Ok((scenario, stated))
    }

    pub fn run(self) -> Result<Status> {
        self.destination.check_for(FileKind::Scenario)?;
        let FitInputs { mut observed, measured, layers } = match &self.pass_k {
            Some(figures) => self.published(figures)?,
            None => while_reading(|| self.measured())?,
        };
        let (mut base, given) = self.base(layers)?;
        if base.name.is_empty() {
            base.name = observed.results.as_ref().map_or("Published figures".into(), |results| results.title.clone());
        }
        if base.description.is_empty() {
            base.description = format!("Fitted by agentboard. {}", observed.origin());
        }
        observed.is_textbook = self.layers.textbook;
        let mut fit =
            if self.layers.textbook { fit_textbook(&base, &measured.target) } else { fit(&base, &given, &measured) };
        warnings(&CompiledScenario::new(fit.scenario.clone())).into_iter().for_each(warn);
        self.output.print(&report(&observed, &fit))?;
        if matches!(self.output.format, OutputFormat::Json | OutputFormat::Csv) {
            observed.notes(&fit).into_iter().for_each(warn);
        }
        if !fit.reached {
            let unwritten = if self.destination.out.is_some() { ", so no file was written" } else { "" };
            print_note(format_args!("no accuracy gives the observed pass^{}{unwritten}", measured.target.first.k));
            return Ok(Status::Unmet);
        }
        if self.destination.out.is_some() {
            let published = [Some(measured.target.first), measured.target.second].into_iter().flatten();
            fit.scenario.observed = Some(match &observed.results {
                Some(results) => observe::observed(&results.runs, &fit.scenario),
                None => observe::published(published.map(|pass| (pass.k, pass.share)), &fit.scenario),
            });
        }
        self.destination.write(&fit_file(&fit)).map(|()| Status::Done)
    }
}
