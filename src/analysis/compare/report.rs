//! Designs side by side: a comparison, and how sure it is.

use serde_json::{Value as Json, json};

use super::structure::{Differences, changes};
use super::{Design, out_of_reach, shows_as_measured};
use crate::analysis::advise::capability::Capability;
use crate::analysis::advise::unavailable;
use crate::analysis::experiments::report::{citations_json, cited};
use crate::analysis::experiments::{citations_among, citations_between};
use crate::analysis::uncertainty::{self, FURTHEST_FLIP, Uncertainty};
use crate::analysis::wording::figures::{self, FigureColumns};
use crate::analysis::wording::{unmeasured, words};
use crate::base::document::{Printout, TextTable, object};
use crate::base::stats::COVERAGE;
use crate::base::text::grouped;
use crate::engine::{Figure, Figures};
use crate::scenario::{Change, Field, KeyScope, Scenario};

fn share_of_draws(share: f64) -> String {
    match share {
        0.0 | 1.0 | 0.01..=0.99 => format!("{:.0}%", 100.0 * share),
        ..0.01 => "<1%".into(),
        _ => ">99%".into(),
    }
}

pub fn wins(uncertainty: &Uncertainty, design: usize) -> String {
    share_of_draws(uncertainty.spreads[design].win_share)
}

/// Whether the first design's lead is clear.
pub fn lead(designs: &[&Design], uncertainty: &Uncertainty) -> String {
    let leader = &designs[0].title;
    let varied = "when the uncertain numbers are varied";
    let lead = match uncertainty.too_close() {
        Some(rival) => {
            let ahead = share_of_draws(uncertainty.spreads[rival].behind_leader);
            let rival = &designs[rival].title;
            format!("It is too close to call: {varied}, {leader} beats {rival} only {ahead} of the time.")
        }
        None if uncertainty.drawn.is_empty() && designs.len() > 1 => {
            format!("{leader} leads if every input is exact: none that acts has a count or a range.")
        }
        None => format!("It is a clear lead: {varied}, {leader} comes first {} of the time.", wins(uncertainty, 0)),
    };
    let deciding = match uncertainty.too_close() {
        Some(rival) => &uncertainty.spreads[rival..=rival],
        None => &uncertainty.spreads[..],
    };
    match deciding.iter().find(|standing| standing.is_measured_apart) {
        Some(apart) => format!("{lead} Between separate measurements, a clear lead needs {}%.", 100.0 * apart.bar()),
        None => lead,
    }
}

/// The least change of one assumption that gives another winner. `name` says what to call that assumption.
pub fn flip(designs: &[&Design], uncertainty: &Uncertainty, name: fn(&Field) -> &str) -> String {
    let Some(flip) = &uncertainty.flip else {
        return format!("No one assumption changes the winner, even if it is {FURTHEST_FLIP} times larger or smaller.");
    };
    let [from, to] = [&flip.from, &flip.to].map(words::value);
    let remark = if uncertainty.is_out_of_range(flip) { ", which is outside its likely range" } else { "" };
    let moved = match flip.key.scope {
        KeyScope::Model(model) => format!("{model}'s {}", flip.key.field.label.to_lowercase()),
        _ => name(flip.key.field).into(),
    };
    format!("{} would win if {moved} went from {from} to {to}{remark}.", designs[flip.winner].title)
}

/// What to know before believing a ranking of strategies on this scenario.
pub fn caveats(scenario: &Scenario) -> Vec<String> {
    if !shows_as_measured(scenario) {
        return Vec::new();
    }
    let assumed = if scenario.has_measured_effect() {
        "The gains rest on assumptions, except for the lever that you measured, which may be too close to call: \
         --uncertain shows how sure the ranking is."
    } else {
        "The gains over the agent as measured rest on assumptions, not on your results."
    };
    unavailable::unknown_design(scenario).into_iter().chain([assumed.into()]).collect()
}

/// The same, for where there is room for one line.
pub fn caveat_in_brief(scenario: &Scenario) -> Option<&'static str> {
    let caveat = if scenario.is_design_unknown() {
        "Gains are assumed; the agent may use any lever already."
    } else if scenario.has_measured_effect() {
        "Gains are assumed, except for the lever that you measured."
    } else {
        "Gains rest on assumptions, not on your results."
    };
    shows_as_measured(scenario).then_some(caveat)
}

/// The built-in strategies that need what the user lacks, or that have nothing to split. Nothing if there are none.
pub fn left_out(scenario: &Scenario) -> Option<String> {
    let with_needs =
        |(design, needs): &(Design, Vec<Capability>)| format!("{} ({})", design.name, unavailable::names(needs, "and"));
    let parts: Vec<_> = out_of_reach(scenario).iter().map(with_needs).collect();
    let lacking = (!parts.is_empty()).then(|| format!("Left out, as not available: {}.", parts.join(", ")));
    let unsplit = unavailable::unsplit(scenario).filter(|_| shows_as_measured(scenario));
    lacking.into_iter().chain(unsplit).reduce(|first, second| format!("{first} {second}"))
}

/// The note for a design that was asked for by name, and needs what the user lacks.
pub fn borrowed(design: &Design, scenario: &Scenario) -> Option<String> {
    let needs = Capability::lacked_by(&design.scenario, scenario);
    (!needs.is_empty()).then(|| {
        format!("{} needs {}, which [available] says you lack.", design.name, unavailable::names(&needs, "and"))
    })
}

/// Where two files of results are better compared.
pub fn pointer_to_ab(command: &str) -> String {
    format!("These runs are ranked as separate samples. If they share their tasks, pairing them tells more: {command}")
}

pub fn table(ranked: &[(Design, Figures)], per_month: Option<u64>) -> TextTable {
    let columns = FigureColumns::of(ranked.iter().map(|(_, solved)| solved));
    let mut headings = vec!["design".to_owned()];
    headings.extend(columns.headings());
    headings.push(">per success".into());
    if per_month.is_some() {
        headings.extend([">$/month", ">silent/month", ">escalations/month"].map(String::from));
    }
    let mut table = TextTable::new(headings);
    for (design, solved) in ranked {
        let mut cells = vec![design.name.clone()];
        cells.extend(columns.cells(solved));
        cells.push(words::figure_of(Figure::CostPerSuccess, solved));
        if let Some(runs) = per_month {
            cells.extend(figures::monthly_cells(runs, |figure| figure.of(solved)));
        }
        table.row(cells);
    }
    table
}

/// What a design changes, as `--set` would: "prompt=tuned, inference=react".
pub fn changes_text(design: &Design, own: &Scenario) -> Option<String> {
    let brief = |change: &Change| change.to_string().replace("strategy.", "").replace("safeguards.", "");
    let changes: Vec<String> = changes(&design.scenario, own).iter().map(brief).collect();
    (!changes.is_empty()).then(|| changes.join(", "))
}

/// What experiments found of the levers in which the designs differ from `own`, or else from the leader.
pub fn experiments(ranked: &[(Design, Figures)], own: Option<&Scenario>) -> Printout {
    let Some(start) = starting_design(ranked, own) else { return Printout::default() };
    cited(&citations_among(start, ranked.iter().map(|(design, _)| &design.scenario)))
}

/// The design that levers are moved from: the user's own, or else the leader.
fn starting_design<'a>(ranked: &'a [(Design, Figures)], own: Option<&'a Scenario>) -> Option<&'a Scenario> {
    own.or_else(|| ranked.first().map(|(design, _)| &design.scenario))
}

/// What each design changes, and how the structures rank by themselves.
pub fn differences(ranked: &[(Design, Figures)], differences: &Differences, by: Figure) -> Printout {
    let item =
        |(design, _): &(Design, Figures)| Some(format!("{}: {}", design.name, changes_text(design, &differences.own)?));
    let items: Vec<String> = ranked.iter().filter_map(item).collect();
    let mut printout = Printout::default();
    if !items.is_empty() {
        printout = printout.heading("What each changes").list(items);
    }
    if differences.structures.is_empty() {
        return printout;
    }
    let mut table = TextTable::new(["design".into()].into_iter().chain(figures::headline_headings()));
    let mut same = Vec::new();
    for (place, (design, solved)) in differences.structures.iter().enumerate() {
        let is_repeat =
            |(_, earlier): &(Design, Figures)| figures::headline_cells(earlier).eq(figures::headline_cells(solved));
        match differences.structures[..place].iter().find(|earlier| is_repeat(earlier)) {
            Some((earlier, _)) => same.push(format!("{} (like {})", design.name, earlier.name)),
            None => table.row([design.name.clone()].into_iter().chain(figures::headline_cells(solved))),
        }
    }
    printout
        .heading(format!("The structure alone, with your own prompt, reasoning and model, by {}", by.name()))
        .table(table)
        .texts((!same.is_empty()).then(|| format!("With the same figures: {}.", same.join(", "))))
}

fn differences_json(design: &Design, differences: &Differences) -> Json {
    let alone = differences.structures.iter().find(|(own, _)| own.name == design.name);
    json!({
        "changes": figures::set_json(&changes(&design.scenario, &differences.own)),
        "structure_alone": alone.map(|(_, solved)| figures::json(solved)),
    })
}

/// What `compare` prints. Designs on different tasks have no `against_own`.
pub fn report(
    task: &str,
    ranked: &[(Design, Figures)],
    by: Figure,
    per_month: Option<u64>,
    uncertainty: Option<&Uncertainty>,
    against_own: Option<&Differences>,
) -> Printout {
    let designs: Vec<_> = ranked.iter().map(|(design, _)| design).collect();
    let row = |(place, (design, solved)): (usize, &(Design, Figures))| {
        let names = json!({"name": design.name, "title": design.title});
        let monthly = figures::monthly_json(per_month, |figure| figure.of(solved));
        let standing = uncertainty.map_or(Json::Null, |uncertainty| standing_json(&designs, uncertainty, place, by));
        object([names, figures::json(solved), monthly, standing, unmeasured::json(&design.scenario)])
    };
    let rows: Vec<Json> = ranked.iter().enumerate().map(row).collect();
    let own = against_own.map(|differences| &differences.own);
    let in_full = |(row, design): (&Json, &&Design)| {
        let citations = starting_design(ranked, own).map(|start| citations_between(start, &design.scenario));
        let changes = against_own.map_or(Json::Null, |own| differences_json(design, own));
        object([row.clone(), changes, citations_json(&citations.unwrap_or_default())])
    };
    let report = Printout::new(rows.iter().zip(&designs).map(in_full).collect())
        .csv_rows(rows.into())
        .heading(format!("{task}: designs by {}, best first", by.name()))
        .texts(placeholders_among(&designs))
        .table(table(ranked, per_month))
        .passages_of(experiments(ranked, own))
        .passages_of(against_own.map(|own| differences(ranked, own, by)).unwrap_or_default());
    let Some(uncertainty) = uncertainty else { return report };
    report
        .heading("How sure is that?")
        .table(standings_table(&designs, uncertainty, by))
        .texts([lead(&designs, uncertainty), flip(&designs, uncertainty, |field| field.key)])
        .text(method(uncertainty, &designs))
}

/// The warning of placeholder accuracies. It names the designs that have them, unless all do.
fn placeholders_among(designs: &[&Design]) -> Option<String> {
    let marked = designs.iter().filter(|design| design.scenario.has_placeholders());
    match marked.map(|design| design.name.as_str()).collect::<Vec<_>>() {
        names if names.is_empty() => None,
        names if names.len() == designs.len() => Some(unmeasured::PLACEHOLDERS.into()),
        names => Some(format!("{}: {}", names.join(", "), unmeasured::PLACEHOLDERS)),
    }
}

/// How the design at this place fared in the draws. The leader's also says how safe its lead is.
fn standing_json(designs: &[&Design], uncertainty: &Uncertainty, place: usize, by: Figure) -> Json {
    let standing = &uncertainty.spreads[place];
    let intervals = object([json!({"success": standing.success}), json!({by.name(): standing.ranked})]);
    let own = json!({"win_share": standing.win_share, "intervals": intervals});
    if place > 0 {
        return own;
    }
    let drawn: Vec<Json> =
        uncertainty.drawn.iter().map(|input| uncertainty::report::input_json(input, &designs[0].scenario)).collect();
    let flip = uncertainty.flip.as_ref().map(|flip| {
        json!({"key": flip.key.name(&designs[0].scenario), "value": figures::value_json(&flip.to), "winner": designs[flip.winner].name})
    });
    object([own, json!({"too_close": uncertainty.too_close().is_some(), "flip": flip, "drawn": drawn})])
}

fn standings_table(designs: &[&Design], uncertainty: &Uncertainty, by: Figure) -> TextTable {
    let interval = |figure: Figure| format!("{}, {}% interval", figure.name(), 100.0 * COVERAGE);
    let mut table = TextTable::new(["design".into(), ">wins".into(), interval(by), interval(Figure::Success)]);
    for (design, standing) in designs.iter().zip(&uncertainty.spreads) {
        table.row([
            design.name.clone(),
            share_of_draws(standing.win_share),
            figures::between(by, standing.ranked),
            figures::between(Figure::Success, standing.success),
        ]);
    }
    table
}

/// How the draws were made.
fn method(uncertainty: &Uncertainty, designs: &[&Design]) -> String {
    let draws = grouped(uncertainty.draws.into());
    if uncertainty.drawn.is_empty() {
        return "Nothing was drawn. Write an accuracy as a count, such as \"47/50\", or give it a range under [ranges].".into();
    }
    let mut text = format!("{draws} draws of {}.", uncertainty::report::drawn(&uncertainty.drawn));
    if uncertainty.drawn.iter().any(|input| input.is_count()) {
        text += " Counts are drawn from their Beta posterior.";
    }
    if let Some(factor) = uncertainty.overrides.factor {
        text += &format!(" Each assumption is drawn from its value ÷ {factor} to × {factor}.");
        if designs.iter().any(|design| design.scenario.uses_models()) {
            text += " The factors of the models are among those assumptions.";
        }
    }
    for (key, low, high) in &uncertainty.overrides.ranges {
        text += &format!(" {} is drawn from {low} to {high}.", key.name(&designs[0].scenario));
    }
    text + uncertainty::report::held(uncertainty.is_anchored)
}
