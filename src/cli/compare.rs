use super::common::bounds::print_simulated_wait;
use super::common::{
    FormatFlag, Layers, PerMonthFlag, Progress, RankingFlag, Status, Suggestions, design, designs, preset_names, warn,
};
use crate::analysis::compare::structure::Differences;
use crate::analysis::compare::{self, Design, rank, within_reach};
use crate::analysis::uncertainty::{RangeOverrides, affordable_draws, weigh};
use crate::base::Result;
use crate::base::document::OutputFormat;
use crate::base::text::clean;
use crate::engine::{CompiledScenario, warnings};
use crate::measure::layers::replaced::ab_command;
use crate::measure::layers::{NamedLayer, Recipe};
use crate::scenario::{PresetKind, Scenario, preset};
use crate::terminal::files::layers::open_layer;

/// Rank designs on one task
#[derive(clap::Args)]
#[command(after_help = "Examples:
  agentboard compare support-desk
  agentboard compare code-change --with react --with deep-thinking --by success
  agentboard compare invoice-intake --uncertain --range 2 --range task.coupling=0:0.4")]
pub struct CompareArgs {
    #[command(flatten)]
    layers: Layers,
    /// A design to rank, laid over the layers; by default every built-in strategy, and a file's own
    #[arg(long, value_name = "LAYER", value_parser = Suggestions(preset_names), hide_possible_values = true)]
    with: Vec<String>,
    #[command(flatten)]
    ranking: RankingFlag,
    /// Draw counts and assumptions from their ranges, and give each design an interval and its share of wins
    #[arg(long)]
    uncertain: bool,
    /// In place of their own ranges: a factor either way for all assumptions, or KEY=LOW:HIGH for one key
    #[arg(long, value_name = "RANGE", requires = "uncertain")]
    range: Vec<String>,
    /// How many draws; 2,000 by default, and fewer on a very long task
    #[arg(long, value_name = "N", requires = "uncertain", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    draws: Option<u32>,
    /// The seed of the draws
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    per_month_flag: PerMonthFlag,
    #[command(flatten)]
    output: FormatFlag,
}

/// Those of `--with`; or else every built-in strategy, and the user's own where a file sets `[strategy]`.
pub fn rivals(recipe: &Recipe, with: &[String]) -> Result<Vec<Design>> {
    if !with.is_empty() {
        return designs(recipe, with);
    }
    let built_in: Vec<String> = preset::of_kind(PresetKind::Strategy).map(|preset| preset.name.into()).collect();
    let mut rivals = designs(recipe, &built_in)?;
    if let Some(name) = recipe.own_design() {
        rivals.push(Design { name: clean(name), title: clean(name), scenario: recipe.build()? });
    }
    Ok(rivals)
}

/// What a command line asks to have ranked.
struct Comparison {
    title: String,
    /// The scenario in which `--range` finds its keys.
    scenario: Scenario,
    designs: Vec<Design>,
    /// Whether the designs share the scenario's task, so that each can be told as a change to it.
    is_one_task: bool,
    /// Whether they are the built-in strategies, and the design of a file or a pattern.
    has_own_design: bool,
    /// The designs that are files of results, each with its name.
    runs: Vec<(String, NamedLayer)>,
    /// What was left out, and what the ranking rests on.
    remarks: Vec<String>,
}

impl Comparison {
    fn open(layers: &Layers, with: &[String]) -> Result<Self> {
        let recipe = layers.recipe()?;
        let added: Vec<NamedLayer> = with.iter().map(|name| open_layer(name)).collect::<Result<_>>()?;
        // A file that every `--with` would replace is a design too.
        let is_replaced = |place: &usize| added.iter().all(|input| input.is_rival_of(&recipe.inputs[*place]));
        let files = if added.is_empty() {
            recipe.rival_files()
        } else {
            (0..recipe.inputs.len()).filter(is_replaced).collect()
        };
        if files.is_empty() && added.is_empty() {
            let scenario = recipe.build()?;
            recipe.notes(true).into_iter().for_each(warn);
            let designs = within_reach(rivals(&recipe, &[])?, &scenario);
            let remarks =
                compare::report::left_out(&scenario).into_iter().chain(compare::report::caveats(&scenario)).collect();
            let has_own_design = recipe.own_design().is_some() || recipe.inputs.iter().any(|own| own.path().is_some());
            return Ok(Self {
                title: scenario.task_title().into(),
                scenario,
                designs,
                is_one_task: true,
                has_own_design,
                runs: Vec::new(),
                remarks,
            });
        }

        let shared = recipe.without(|place| files.contains(&place));
        let alone =
            |file: &usize| (&recipe.inputs[*file], recipe.without(|place| place != *file && files.contains(&place)));
        let laid_over = added.iter().map(|input| (input, shared.with(input.clone())));
        let names = files.iter().map(|file| &layers.layers[*file]).chain(with);
        let scenario = if files.is_empty() { recipe.build()? } else { alone(&files[0]).1.build()? };
        let (mut designs, mut runs, mut warned) = (Vec::new(), Vec::new(), Vec::new());
        for ((input, own), name) in files.iter().map(alone).chain(laid_over).zip(names) {
            designs.push(Design { name: clean(name), ..design(input, &own)? });
            if input.holds_results() {
                runs.push((clean(name), input.clone()));
            }
            for note in own.notes(true) {
                if !warned.contains(&note) {
                    warn(&note);
                    warned.push(note);
                }
            }
        }
        let is_one_task = files.is_empty() && runs.is_empty();
        let mut remarks = Vec::new();
        if is_one_task {
            remarks.extend(designs.iter().filter_map(|design| compare::report::borrowed(design, &scenario)));
            remarks.extend(compare::report::caveats(&scenario));
        }
        let title = if is_one_task { scenario.task_title() } else { "Each file's own task" };
        Ok(Self { title: title.into(), scenario, designs, is_one_task, has_own_design: false, runs, remarks })
    }
}

/// Gives each warning of any design, once.
fn warn_about(designs: &[Design]) {
    let mut warned = Vec::new();
    for warning in designs.iter().flat_map(|design| warnings(&CompiledScenario::new(design.scenario.clone()))) {
        if !warned.contains(&warning) {
            warn(format_args!("in some designs, {warning}"));
            warned.push(warning);
        }
    }
}

impl CompareArgs {
    fn overrides(&self, scenario: &Scenario) -> Result<RangeOverrides> {
        let mut overrides = RangeOverrides::default();
        for text in &self.range {
            overrides.add(text, scenario).map_err(|error| error.within(&format!("--range {text}")))?;
        }
        Ok(overrides)
    }

    pub fn run(self) -> Result<Status> {
        let by = self.ranking.by()?;
        let Comparison { title, scenario, designs: rivals, is_one_task, has_own_design, runs, mut remarks } =
            Comparison::open(&self.layers, &self.with)?;
        let mut overrides = self.overrides(&scenario)?;
        let solved = Progress::at_least(rivals.len() as u64, "designs").run(async |work| {
            let ranked = rank(rivals, by, work).await;
            let differences = if is_one_task {
                Some(Differences::of(&ranked, &scenario, has_own_design, by, work).await)
            } else {
                None
            };
            (ranked, differences)
        });
        let Some((ranked, differences)) = solved else { return Ok(Status::INTERRUPTED) };
        let designs: Vec<_> = ranked.iter().map(|(design, _)| design.clone()).collect();
        warn_about(&designs);

        let mut uncertainty = None;
        let run_of = |design: &Design| runs.iter().find(|(name, _)| *name == design.name).map(|(_, input)| input);
        // A ranking of samples would mislead without its intervals.
        if self.uncertain || runs.len() > 1 {
            overrides.measured_apart = (0..designs.len()).filter(|&place| run_of(&designs[place]).is_some()).collect();
            let affordable = designs.iter().map(|design| affordable_draws(&design.scenario, 2000)).min();
            let draws = self.draws.or(affordable).unwrap_or(1);
            // After the draws come the moves of single assumptions, until one flips the winner.
            let watch = Progress::at_least(draws.into(), "cases");
            uncertainty = watch.run(async |work| weigh(&designs, by, &overrides, draws, self.seed, work).await);
            if uncertainty.is_none() {
                return Ok(Status::INTERRUPTED);
            }
        }
        let mut report = compare::report::report(
            &title,
            &ranked,
            by,
            self.per_month_flag.per_month,
            uncertainty.as_ref(),
            differences.as_ref(),
        );
        if let [(_, a), (_, b), ..] = &runs[..] {
            remarks.push(compare::report::pointer_to_ab(&ab_command(a, b)));
        }
        for remark in remarks {
            match self.output.format {
                OutputFormat::Table | OutputFormat::Markdown => report = report.text(remark),
                OutputFormat::Json | OutputFormat::Csv => warn(remark),
            }
        }
        self.output.print(&report)?;
        for (design, figures) in ranked.iter().filter(|_| self.output.format == OutputFormat::Table) {
            print_simulated_wait(&design.name, &design.scenario, figures);
        }
        Ok(Status::Done)
    }
}
