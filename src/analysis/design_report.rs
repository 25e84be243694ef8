//! The report to take home: a design, its figures, its rivals, its chain and what it assumes.

use super::compare::structure::Differences;
use super::compare::{self, contenders, rank};
use super::evaluate::defaults::{acting_defaults, model_factors};
use super::evaluate::defaults_report;
use super::explain::inputs::{InputSource, Inputs};
use super::explain::mermaid;
use super::explain::report::{Explanation, RowLimits};
use super::uncertainty::intervals;
use super::wording::{figures, wait, words};
use crate::base::document::{OutputFormat, Printout, TextTable};
use crate::base::work::Work;
use crate::engine::simulation::SimulatedWait;
use crate::engine::{CompiledScenario, Figure, warnings};
use crate::scenario::{Key, Scenario, Section};

/// The report as Markdown. `command` opens the same board.
pub async fn markdown(compiled: &CompiledScenario, by: Figure, command: &str, work: &Work) -> String {
    let scenario = &compiled.scenario;

    let solved = compiled.solve_in_steps().await;
    let intervals = intervals(scenario, 1, work).await;
    let wait = SimulatedWait::of(compiled, &solved).await;
    let leaned_on = acting_defaults(compiled, &solved, &scenario.stated_fields(), work).await;
    let ranked = rank(contenders(scenario), by, work).await;
    let differences = Differences::of(&ranked, scenario, scenario.built_in().is_none(), by, work).await;
    let explanation = Explanation::new(compiled, &solved).await;
    let inputs = Inputs::of(compiled, &solved, work).await;
    Printout::default()
        .heading(words::title(scenario))
        .texts(Some(scenario.description.clone()).filter(|text| !text.is_empty()))
        .heading("Design")
        .table(figures::design_table(scenario))
        .heading("Figures")
        .table(figures::figures_table(&solved, &intervals, wait.as_ref()))
        .table(figures::repeats_table(&solved))
        .texts(wait::note(&solved, wait.as_ref()))
        .passages_of(defaults_report::passages(&leaned_on, &solved, scenario))
        .texts(warnings(compiled).into_iter().map(|warning| format!("Warning: {warning}.")))
        .heading(format!("Comparison, by {}", by.name()))
        .table(compare::report::table(&ranked, None))
        .texts(compare::report::left_out(scenario))
        .texts(compare::report::caveats(scenario))
        .passages_of(compare::report::experiments(&ranked, Some(scenario)))
        .passages_of(compare::report::differences(&ranked, &differences, by))
        .heading("Chain")
        .code("mermaid", mermaid::flowchart(compiled, solved.success))
        .passages_of(explanation.branches())
        .passages_of(explanation.paths(RowLimits { factors: 12, links: 60 }))
        .heading("Inputs")
        .passages_of(inputs.passages())
        .heading("Assumptions")
        .text("The figures follow from these values. They are calculated, and only as good as the values are.")
        .table(assumptions_table(scenario))
        .heading("Reproduce")
        .code("sh", command)
        .marking_placeholders(scenario)
        .render(OutputFormat::Markdown)
}

fn assumptions_table(scenario: &Scenario) -> TextTable {
    let defaults = Scenario::default();
    let mut table = TextTable::new(["key", ">value", "kind and range", "meaning"]);
    let basis = |key: Key| InputSource::of(key, scenario).map_or(String::new(), |basis| basis.brief());
    let assumed = Section::Assumptions.fields().filter(|field| Key::from(*field).is_in_sight(scenario));
    for field in assumed.chain(Section::Prices.fields()) {
        let value = field.get(scenario);
        let default = field.get(&defaults);
        let changed = if value == default { String::new() } else { format!(" Changed from {default}.") };
        table.row([field.key.into(), value.to_string(), basis(field.into()), format!("{}{changed}", field.help)]);
    }
    for key in model_factors(scenario) {
        table.row([key.name(scenario), key.get(scenario).to_string(), basis(key), key.field.help.into()]);
    }
    table
}
