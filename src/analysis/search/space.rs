//! The grid of designs that a search covers.

use std::sync::Arc;

use super::assignment::{Assignment, Assignments, Slot, from_places};
use super::dimension::{Dimension, changes_in, count, neighbours, number_of, place_of, set, settings};
use super::free::{borrowed_capabilities, free_axes, names_group, usual_groups};
use super::grid::Scope;
use super::nearby::Nearby;
use super::placement::Placements;
use crate::analysis::advise::capability::Capability;
use crate::analysis::sweep::axis::Axis;
use crate::analysis::{MOST_EFFORT, evaluation_effort};
use crate::base::text::grouped;
use crate::base::work::Meter;
use crate::base::{Error, Result};
use crate::engine::{Bounder, Figure, Figures, effort, evaluate_in_steps, solving_effort};
use crate::scenario::{Key, KeyScope, Scenario, Section, Value, fields};

/// Placements of checks are all tried up to this much effort, and always up to this many.
const EXACT_EFFORT: f64 = 1.2e8;
const ALWAYS_EXACT: f64 = 65_536.0;

/// One design of a space.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Choice {
    Grid {
        outer: u64,
        inner: u64,
        models: Assignment,
    },
    /// The steps that have a check, where placements are too many to number.
    Checks(Arc<[u32]>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Space {
    /// The scenario that the user gave.
    pub(super) origin: Scenario,
    /// The same, made ready for checks to be placed if they are to be.
    pub(super) base: Scenario,
    /// Keys that change the links of the chain.
    outer: Vec<Dimension>,
    /// Keys that change only what happens at checkpoints.
    inner: Vec<Dimension>,
    pub(super) placements: Option<Placements>,
    /// Where placements are too many, how many a climb may try.
    climb: Option<u64>,
    pub(super) assignments: Assignments,
    /// Whether requests differ in difficulty, so that bounds can rule designs out.
    pub(super) has_spread: bool,
    /// How fine a rule those bounds need, for the design with the most voters and tries.
    pub(super) bound_level: u32,
    /// Where changes are limited, the choices of outer keys and models that stay within the limit.
    pub(super) nearby: Option<Nearby>,
    /// What is searched although `[available]` says that the user lacks it.
    pub borrowed: Vec<Capability>,
}

impl Space {
    /// `free` holds keys, with or without values, and the groups `strategy`, `safeguards`, `models` and `checks`.
    pub fn new(origin: &Scenario, free: &[String], most_checks: Option<u32>) -> Result<Self> {
        Self::within(origin, free, most_checks, None)
    }

    /// The same, with only the designs that differ from the origin in at most `most_changes` settings.
    pub fn within(
        origin: &Scenario,
        free: &[String],
        most_checks: Option<u32>,
        most_changes: Option<u32>,
    ) -> Result<Self> {
        let usual = usual_groups(origin);
        let free = if free.is_empty() { &usual } else { free };
        let places_checks = names_group(free, "checks");
        if most_checks.is_some() && !places_checks {
            return Err(Error::new("--max-checks limits the checks that are placed").help("add --free checks"));
        }
        let mut base = origin.clone();
        let most_checks = most_checks.into_iter().chain(most_changes).min();
        let placements = places_checks.then(|| Placements::new(&mut base, most_checks));
        let axes = free_axes(&base, free, places_checks)?;
        if most_changes.is_some() {
            check_changes_can_be_counted(origin, &axes, places_checks)?;
        }
        let assignments =
            if names_group(free, "models") { Assignments::new(&base, &axes)? } else { Assignments::default() };

        let mut heaviest = base.clone();
        for axis in &axes {
            axis.key.set(&mut heaviest, axis.largest())?;
        }
        // Loops are worked through once for all the designs that share a chain.
        let per_chain: f64 =
            axes.iter().filter(|axis| acts_at_checkpoints(axis.key)).map(|axis| axis.values.len() as f64).product();
        let solving = solving_effort(&heaviest) as f64;
        let effort_each = solving + (effort(&heaviest) as f64 - solving) / per_chain;
        let placement_count = placements.as_ref().map_or(1.0, Placements::count);
        // Models make no grid too large, since they can be left to a climb.
        let must_be_tried = |axis: &&Axis| assignments.slots.is_empty() || !axis.key.is(&fields::SAFEGUARDS_ESCALATE);
        let size =
            placement_count * axes.iter().filter(must_be_tried).map(|axis| axis.values.len() as f64).product::<f64>();
        let climbs = axes.is_empty() && placement_count > ALWAYS_EXACT.max(EXACT_EFFORT / effort_each);
        if !climbs && most_changes.is_none() && size * effort_each > MOST_EFFORT {
            return Err(too_large(size, MOST_EFFORT / effort_each));
        }
        let climb = climbs.then_some((EXACT_EFFORT / effort_each).max(200.0) as u64);

        let dimension = |axis: &Axis| {
            let dimension = Dimension::new(axis, &base);
            if most_changes.is_some() { dimension.counting_changes(&base) } else { dimension }
        };
        let outer = axes.iter().filter(|axis| !acts_at_checkpoints(axis.key)).map(dimension).collect();
        let inner = axes.iter().filter(|axis| acts_at_checkpoints(axis.key)).map(dimension).collect();
        let has_spread = heaviest.task.spread > 0.0;
        let bound_level = Bounder::level_for(&heaviest);
        let borrowed = borrowed_capabilities(origin, &axes, places_checks);
        let origin = origin.clone();
        let space = Self {
            origin,
            base,
            outer,
            inner,
            placements,
            climb,
            assignments,
            has_spread,
            bound_level,
            nearby: None,
            borrowed,
        };
        match most_changes.filter(|_| !climbs) {
            Some(most) => space.limited_to(most, effort_each),
            None => Ok(space),
        }
    }

    fn limited_to(mut self, most_changes: u32, effort_each: f64) -> Result<Self> {
        let of_models = self.assignments.slots.iter().map(Slot::count);
        let sizes: Vec<u64> = self.outer.iter().map(Dimension::size).chain(of_models).collect();
        let placed = if self.placements.is_some() { self.base.task.steps.total() } else { 0 };
        let nearby = Nearby::new(&sizes, most_changes.min((sizes.len() + self.inner.len()) as u32 + placed));
        let chains = nearby.count() as f64;
        self.nearby = Some(nearby);

        let in_floats = |dimensions: &[Dimension]| dimensions.iter().map(|it| it.size() as f64).product::<f64>();
        let inner = in_floats(&self.inner) * self.placements.as_ref().map_or(1.0, Placements::count);
        let size = self.size() as f64;
        // Each chain is built, and looks through all the inner designs for those within the limit.
        let effort = size * effort_each + chains * (evaluation_effort(&self.base) as f64 + inner / 8.0);
        if effort > MOST_EFFORT || in_floats(&self.outer) >= u64::MAX as f64 {
            let help = "lower --max-changes, or free fewer keys (--free strategy, --free safeguards, --free KEY)";
            return Err(too_large(size, 0.0).help(help));
        }
        Ok(self)
    }

    /// How many designs stay within the limit on changes.
    fn size_within(&self, nearby: &Nearby) -> u64 {
        let sizes: Vec<u64> = self.inner.iter().map(Dimension::size).collect();
        let inner = Nearby::new(&sizes, nearby.most);
        let most_checks = if self.placements.is_some() { nearby.most } else { 0 };
        let mut size = 0.0;
        for checks in 0..=most_checks {
            let placements = self.placements.as_ref().map_or(1.0, |placements| placements.count_with(checks));
            let left = nearby.most - checks;
            for changes in 0..=left.min(sizes.len() as u32) {
                size += placements * inner.with_exactly(changes) as f64 * nearby.with_at_most(left - changes) as f64;
            }
        }
        size as u64
    }

    /// The outer design and the models of this number among the nearby ones, and the inner designs that may join them.
    pub(super) fn nearby_chain(&self, nearby: &Nearby, number: u64) -> (u64, Assignment, Scope) {
        let places = nearby.numbered(number);
        let changes = places.iter().filter(|place| **place > 0).count() as u32;
        let (outer, models) = places.split_at(self.outer.len());
        let models = from_places(models.iter().map(|place| *place as u16).collect());
        (number_of(&self.outer, outer), models, Scope::Changing(nearby.most - changes))
    }

    /// Whether every placement of checks is tried.
    pub fn is_exact(&self) -> bool {
        self.climb.is_none()
    }

    /// How many designs there are, or `u64::MAX` if there are more.
    pub fn size(&self) -> u64 {
        if let Some(nearby) = &self.nearby {
            return self.size_within(nearby);
        }
        let assignments = self.assignments.count().unwrap_or(u64::MAX);
        self.climb.unwrap_or_else(|| assignments.saturating_mul(self.outer_size() * self.inner_size()))
    }

    /// How many designs `Scope::OwnModels` holds.
    pub(super) fn size_with_own_models(&self) -> u64 {
        let escalation = self.inner.iter().position(|dimension| dimension.key.is(&fields::SAFEGUARDS_ESCALATE));
        self.outer_size() * self.inner_size() / escalation.map_or(1, |place| count(&self.inner[place..=place]))
    }

    pub(super) fn is_in(&self, scope: Scope, inner: u64) -> bool {
        let escalate = Key::from(&fields::SAFEGUARDS_ESCALATE);
        match scope {
            Scope::All => true,
            Scope::OwnModels => place_of(&self.inner, inner, escalate).is_none_or(|place| place == 0),
            Scope::Changing(most) => {
                let placed = self.placements.as_ref().map(|placements| placements.numbered(inner / count(&self.inner)));
                changes_in(&self.inner, inner) + placed.map_or(0, |steps| steps.len() as u32) <= most
            }
        }
    }

    /// Whether an inner design is no more than its safeguards and whole run, with locks that no outer key can move.
    pub(super) fn has_steady_locks(&self) -> bool {
        let is_lever = |key: Key| key.scope == KeyScope::Top && key.field.section == Section::Strategy;
        self.placements.is_none() && self.outer.iter().all(|dimension| is_lever(dimension.key))
    }

    /// The designs with one key or one step's model changed. Since a cheap model pays only with a way to catch its
    /// errors, they include all steps on one model together with a change to a safeguard.
    pub(super) fn neighbours(&self, choice: &Choice) -> Vec<Choice> {
        let Choice::Grid { outer, inner, ref models } = *choice else { return Vec::new() };
        let design = |outer, inner, models: &Assignment| Choice::Grid { outer, inner, models: models.clone() };
        let inners = neighbours(&self.inner, inner);
        let mut found = Vec::new();
        for uniform in self.assignments.uniform() {
            found.extend([inner].iter().chain(&inners).map(|&inner| design(outer, inner, &uniform)));
        }
        found.extend(self.assignments.neighbours(models).iter().map(|models| design(outer, inner, models)));
        found.extend(inners.iter().map(|&inner| design(outer, inner, models)));
        found.extend(neighbours(&self.outer, outer).into_iter().map(|outer| design(outer, inner, models)));
        found
    }

    pub(super) fn outer_size(&self) -> u64 {
        count(&self.outer)
    }

    pub(super) fn inner_size(&self) -> u64 {
        count(&self.inner) * self.placements.as_ref().map_or(1, |placements| placements.count() as u64)
    }

    /// Sets the outer keys. Gives their complexity, or `None` if another design of the grid has the same figures.
    pub(super) fn set_outer(&self, scenario: &mut Scenario, index: u64) -> Option<u32> {
        set(&self.outer, scenario, index)
    }

    /// The same for the inner keys and the checks.
    pub(super) fn set_inner(&self, scenario: &mut Scenario, index: u64) -> Option<u32> {
        let Some(placements) = &self.placements else { return set(&self.inner, scenario, index) };
        let steps = placements.numbered(index / count(&self.inner));
        placements.place(scenario, &steps);
        Some(set(&self.inner, scenario, index)? + steps.len() as u32)
    }

    /// The same for both.
    pub(super) fn set(&self, scenario: &mut Scenario, outer: u64, inner: u64) -> Option<u32> {
        Some(self.set_outer(scenario, outer)? + self.set_inner(scenario, inner)?)
    }

    pub(super) fn design(&self, choice: &Choice) -> Scenario {
        let mut scenario = self.base.clone();
        match choice {
            Choice::Grid { outer, inner, models } => {
                self.set_outer(&mut scenario, *outer);
                self.set_inner(&mut scenario, *inner);
                self.assignments.set(&mut scenario, models);
            }
            Choice::Checks(steps) => {
                if let Some(placements) = &self.placements {
                    placements.place(&mut scenario, steps);
                }
            }
        }
        scenario
    }

    /// The design to advise, with its figures. Each key whose setting changes no figure keeps the user's own value.
    ///
    /// Among equal designs the search takes the simplest, which may move a key that has nothing to act on.
    pub(super) async fn advised_design(&self, choice: &Choice, meter: &mut Meter) -> (Scenario, Figures) {
        let mut design = self.design(choice);
        let mut figures = solve(&design, meter).await;
        let Choice::Grid { outer, inner, ref models } = *choice else { return (design, figures) };

        let mut moves: Vec<_> = settings(&self.outer, outer).chain(settings(&self.inner, inner)).collect();
        moves.retain(|(key, value)| key.scope != KeyScope::Top || key.get(&self.base) != *value);
        // Dropping one move can leave another with nothing to act on, so go round until none is dropped.
        let mut place = 0;
        let mut kept_in_a_row = 0;
        while kept_in_a_row < moves.len() {
            place %= moves.len();
            let mut fewer = moves.clone();
            fewer.remove(place);
            if let Ok(plainer) = self.with_moves(&fewer, inner, models) {
                let plainer_figures = solve(&plainer, meter).await;
                if are_same(&plainer_figures, &figures) {
                    design = plainer;
                    figures = plainer_figures;
                    moves = fewer;
                    kept_in_a_row = 0;
                    continue;
                }
            }
            place += 1;
            kept_in_a_row += 1;
        }
        (design, figures)
    }

    /// The base with these keys set, and with these models and the checks of this inner design.
    fn with_moves(&self, moves: &[(Key, Value)], inner: u64, models: &Assignment) -> Result<Scenario> {
        let mut scenario = self.base.clone();
        for (key, value) in moves {
            key.set(&mut scenario, value.clone())?;
        }
        if let Some(placements) = &self.placements {
            placements.place(&mut scenario, &placements.numbered(inner / count(&self.inner)));
        }
        self.assignments.set(&mut scenario, models);
        Ok(scenario)
    }
}

async fn solve(design: &Scenario, meter: &mut Meter) -> Figures {
    meter.spend(2 * evaluation_effort(design)).await;
    evaluate_in_steps(design.clone()).await
}

/// Changes are counted from the user's design, so the grid must be able to hold that design.
fn check_changes_can_be_counted(origin: &Scenario, axes: &[Axis], places_checks: bool) -> Result<()> {
    if places_checks && (origin.safeguards.can_reject() || origin.task.steps.checked() > 0) {
        return Err(Error::new("--free checks replaces the checks that this design has, so changes cannot be counted")
            .help("use --max-checks in place of --max-changes"));
    }
    let is_uneven =
        |axis: &&Axis| axis.key.entry().is_none() && axis.key.field.of_step() && !axis.key.is_uniform(origin);
    match axes.iter().find(is_uneven) {
        Some(axis) => Err(Error::new(format!("the steps differ in {}, so changes to it cannot be counted", axis.name))
            .help("free the key of each step by itself, or leave out --max-changes")),
        None => Ok(()),
    }
}

fn acts_at_checkpoints(key: Key) -> bool {
    key.scope == KeyScope::Top && matches!(key.field.section, Section::Safeguards | Section::WholeRun)
}

/// Whether two designs differ by no more than floating-point error in every figure.
fn are_same(a: &Figures, b: &Figures) -> bool {
    let close = |x: f64, y: f64| x == y || (x - y).abs() < 1e-12 * x.abs().min(y.abs());
    Figure::SCALARS.into_iter().chain(Figure::DETAILS).all(|(figure, _)| close(figure.of(a), figure.of(b)))
        && a.pass_all.iter().zip(&b.pass_all).all(|(x, y)| close(*x, *y))
}

fn too_large(size: f64, affordable: f64) -> Error {
    let size = if size < 1e15 { grouped(size as u64) } else { "over 10^15".into() };
    Error::new(format!("a grid of {size} designs is too large to finish on this task")).help(format!(
        "up to {} would do: free fewer keys (--free strategy, --free safeguards, --free KEY), \
         or give fewer values (--free KEY=A,B)",
        grouped(affordable as u64)
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::search::{Search, SearchResult};
    use crate::base::work::{Work, finish};
    use crate::engine::evaluate;
    use crate::engine::tests::scenario;

    fn search(start: &Scenario, free: &str) -> SearchResult {
        let free: Vec<_> = free.split(' ').map(String::from).collect();
        let search = Search::new(Space::new(start, &free, None).unwrap(), Vec::new(), Figure::Score);
        finish(search.run(&Work::on_this_thread()))
    }

    #[test]
    fn one_step_is_not_split_into_parts() {
        let best = search(&scenario("task.steps=1 task.accuracy=0.6 task.tools=20"), "strategy").best.unwrap();
        let set: Vec<_> = best.set.iter().map(ToString::to_string).collect();
        for idle in ["parts", "topology", "update"] {
            assert!(!set.join(" ").contains(idle), "{set:?}");
        }
    }

    #[test]
    fn every_advised_setting_changes_a_figure() {
        let searches = [
            ("task.steps=1 task.accuracy=0.6 task.tools=20", "strategy"),
            ("task.steps=1 collaborative strategy.update=select", "strategy"),
            ("task.steps=2 control-flow task.added_tokens=100", "strategy"),
            ("task.steps=1 four-layers safeguards.check_every=end", "safeguards"),
            ("task.steps=3 task.step.*.inference=react strategy.inference=thinking", "strategy"),
            ("task.steps=4", "strategy.parts=2,5 strategy.prompt task.step.2.inference safeguards.agreement"),
        ];
        for (words, free) in searches {
            let start = scenario(words);
            let findings = search(&start, free);
            for found in findings.front.iter().chain(&findings.best) {
                for left_out in &found.set {
                    let mut without = start.clone();
                    for change in found.set.iter().filter(|change| *change != left_out) {
                        without.assign(&change.to_string()).unwrap();
                    }
                    assert!(!are_same(&evaluate(&without), &found.figures), "{left_out} for {words}");
                }
            }
        }
    }
}
