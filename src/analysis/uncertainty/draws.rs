//! Draws of the uncertain inputs of several designs. In each draw, designs that share an input get the same value.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::inputs::{Input, acting, counts, store};
use super::observed;
use super::overrides::RangeOverrides;
use super::stream::StreamKey;
use crate::analysis::{evaluate_metered, evaluation_effort};
use crate::base::work::{Meter, SHORT_STEP, Task, Work};
use crate::engine::{Figures, evaluate_draw};
use crate::scenario::{Key, KeyScope, Scenario};

/// The effort of drawing one input and storing it.
const EFFORT_OF_INPUT: u64 = 8;

/// A value for each input. One that has none stays as it is.
pub type ParameterDraw = Vec<Option<f64>>;

/// An input of one design or of several.
pub struct SharedInput {
    pub input: Input,
    /// The first design that has it, in which its key is to be read.
    pub owner: usize,
    stream: u64,
}

/// A scenario, and where the inputs go in it.
struct DrawnScenario {
    scenario: Scenario,
    figures: Figures,
    /// The place of each of its inputs, with its key in this scenario.
    slots: Vec<(usize, Key)>,
    /// The effort of solving it in one draw.
    effort: u64,
}

impl DrawnScenario {
    fn new(scenario: Scenario, figures: Figures, slots: Vec<(usize, Key)>) -> Self {
        let effort = evaluation_effort(&scenario) + EFFORT_OF_INPUT * slots.len() as u64;
        Self { scenario, figures, slots, effort }
    }

    fn is_moved_by(&self, value_of: impl Fn(usize) -> Option<f64>) -> bool {
        self.slots.iter().any(|(place, _)| value_of(*place).is_some())
    }

    fn with(&self, value_of: impl Fn(usize) -> Option<f64>) -> Scenario {
        let mut scenario = self.scenario.clone();
        for (place, key) in &self.slots {
            if let Some(number) = value_of(*place) {
                store(*key, &mut scenario, number);
            }
        }
        scenario
    }
}

#[derive(Default)]
pub struct ParameterSpace {
    pub inputs: Vec<SharedInput>,
    places: HashMap<StreamKey, usize>,
    /// Each design, with the place of the measured design that its accuracies come from.
    designs: Vec<(DrawnScenario, Option<usize>)>,
    /// Each measured design, with the first design that came from it.
    measured: Vec<(DrawnScenario, usize)>,
}

impl ParameterSpace {
    pub async fn of(scenarios: &[&Scenario], overrides: &RangeOverrides, work: &Work) -> Self {
        let survey = async |place: usize| {
            let mut meter = Meter::default();
            let inputs = acting(scenarios[place], overrides, &mut meter).await;
            (inputs, evaluate_metered(scenarios[place].clone(), &mut meter).await)
        };
        let surveys = work.map(scenarios.len(), SHORT_STEP, &survey).await;
        let mut space = Self::default();
        let mut meter = Meter::default();
        for (place, (inputs, figures)) in surveys.into_iter().enumerate() {
            let scenario = scenarios[place].clone();
            let slots = space.register_inputs(inputs, &scenario, place, overrides, &mut meter).await;
            let measured = space.find_measured(&scenario, place, overrides, &mut meter).await;
            space.designs.push((DrawnScenario::new(scenario, figures, slots), measured));
        }
        space
    }

    /// One scenario in which only the counts are uncertain. `None` if it has no count.
    pub async fn of_counts(scenario: &Scenario, meter: &mut Meter) -> Option<Self> {
        const FIRST_STREAM: u64 = 1000;
        let counts = counts(scenario, meter).await;
        if counts.is_empty() {
            return None;
        }
        let slots = counts.iter().map(|count| count.key).enumerate().collect();
        let figures = evaluate_metered(scenario.clone(), meter).await;
        let inputs =
            counts.into_iter().zip(FIRST_STREAM..).map(|(input, stream)| SharedInput { input, owner: 0, stream });
        Some(Self {
            inputs: inputs.collect(),
            designs: vec![(DrawnScenario::new(scenario.clone(), figures, slots), None)],
            ..Self::default()
        })
    }

    /// The figures of every design, in each of these random draws.
    pub fn sample<'a>(&'a self, draws: Range<usize>, seed: u64, work: &'a Work) -> Task<'a, Vec<Vec<Figures>>> {
        let first = draws.start;
        Box::pin(work.map(draws.len(), self.effort(), move |place| self.solve(self.drawn(seed, first + place))))
    }

    /// Gives each input a place: that of the same input of an earlier design, or else a new one.
    async fn register_inputs(
        &mut self,
        inputs: Vec<Input>,
        scenario: &Scenario,
        owner: usize,
        overrides: &RangeOverrides,
        meter: &mut Meter,
    ) -> Vec<(usize, Key)> {
        let own_run = overrides.measured_apart.contains(&owner).then_some(owner);
        let mut occurrences: HashMap<StreamKey, usize> = HashMap::new();
        let mut slots = Vec::new();
        for input in inputs {
            let mut identity = StreamKey::of(&input, scenario, own_run);
            let count = occurrences.entry(identity.clone()).or_default();
            identity.occurrence = *count;
            *count += 1;
            let key = input.key;
            let stream = identity.stream();
            let place = *self.places.entry(identity).or_insert(self.inputs.len());
            if place == self.inputs.len() {
                self.inputs.push(SharedInput { input, owner, stream });
            }
            slots.push((place, key));
            meter.spend(10 * EFFORT_OF_INPUT).await;
        }
        slots
    }

    /// The place of the measured design behind a scenario. Designs with the same accuracies have the same one.
    async fn find_measured(
        &mut self,
        scenario: &Scenario,
        owner: usize,
        overrides: &RangeOverrides,
        meter: &mut Meter,
    ) -> Option<usize> {
        let is_apart = |design: usize| overrides.measured_apart.contains(&design);
        let is_same = |(known, first): &(DrawnScenario, usize)| {
            !is_apart(owner) && !is_apart(*first) && have_same_results(&known.scenario, scenario)
        };
        if let Some(known) = self.measured.iter().position(is_same) {
            return Some(known);
        }
        let scenario = observed::measured_design(scenario)?;
        let inputs = acting(&scenario, overrides, meter).await;
        let slots = self.register_inputs(inputs, &scenario, owner, overrides, meter).await;
        let figures = evaluate_metered(scenario.clone(), meter).await;
        self.measured.push((DrawnScenario::new(scenario, figures, slots), owner));
        Some(self.measured.len() - 1)
    }

    /// The figures of each design as it stands.
    pub fn points(&self) -> Vec<Figures> {
        self.designs.iter().map(|(design, _)| design.figures).collect()
    }

    /// Whether some design's success is held to what was observed.
    pub fn is_anchored(&self) -> bool {
        !self.measured.is_empty()
    }

    /// Whether either design rests on a count or a stated range of its own.
    pub fn differ_in_measurements(&self, one: usize, other: usize) -> bool {
        let has_own = |design: &DrawnScenario, rival: &DrawnScenario| {
            let shared: HashSet<usize> = rival.slots.iter().map(|(place, _)| *place).collect();
            let (ours, theirs) = (&design.scenario, &rival.scenario);
            // A measurement that both hold is shared, even if it acts in only one of them.
            let is_in_both = |key: Key| match key.scope {
                KeyScope::Top => key.get(ours) == key.get(theirs) && key.stated_range(ours) == key.stated_range(theirs),
                _ => ours.task.steps == theirs.task.steps && ours.ranges == theirs.ranges,
            };
            design.slots.iter().any(|(place, key)| {
                self.inputs[*place].input.is_measurement() && !shared.contains(place) && !is_in_both(*key)
            })
        };
        let (one, other) = (&self.designs[one].0, &self.designs[other].0);
        has_own(one, other) || has_own(other, one)
    }

    /// The inputs that a draw gives a value.
    pub fn drawn_inputs(&self) -> Vec<Input> {
        let inputs = self.inputs.iter().map(|shared| &shared.input);
        inputs.filter(|input| !input.is_textbook_spread()).cloned().collect()
    }

    /// The effort of solving one draw.
    pub fn effort(&self) -> u64 {
        let anchoring: u64 = self.measured.iter().map(|(measured, _)| observed::USUAL_TRIES * measured.effort).sum();
        anchoring + self.designs.iter().map(|(design, _)| design.effort).sum::<u64>()
    }

    pub(super) fn drawn(&self, seed: u64, draw: usize) -> ParameterDraw {
        let value = |SharedInput { input, stream, .. }: &SharedInput| {
            (!input.is_textbook_spread()).then(|| input.distribution.draw(seed, draw, *stream))
        };
        self.inputs.iter().map(value).collect()
    }

    /// The draw in which one input is at a position in its range, and all else is as it stands.
    pub fn with_one_moved(&self, place: usize, position: f64) -> ParameterDraw {
        let mut parameters = vec![None; self.inputs.len()];
        parameters[place] = Some(self.inputs[place].input.distribution.at(position));
        parameters
    }

    pub fn solve(&self, parameters: ParameterDraw) -> Task<'_, Vec<Figures>> {
        Box::pin(async move { self.solve_only(parameters, &Vec::from_iter(0..self.designs.len())).await })
    }

    /// The figures of the designs at these places.
    pub async fn solve_only(&self, parameters: ParameterDraw, designs: &[usize]) -> Vec<Figures> {
        let mut meter = Meter::default();
        let mut powers = Vec::new();
        for (measured, _) in &self.measured {
            powers.push(self.exponent_matching_observed(measured, &parameters, &mut meter).await);
        }
        let mut solved = Vec::with_capacity(designs.len());
        for &place in designs {
            let (design, measured) = &self.designs[place];
            let power = measured.map_or(1.0, |measured| powers[measured]);
            if power == 1.0 && !design.is_moved_by(|input| parameters[input]) {
                solved.push(design.figures);
                continue;
            }
            let mut scenario = design.with(|input| parameters[input]);
            observed::raise_accuracies(&mut scenario, power);
            solved.push(evaluate_draw(scenario).await);
            meter.spend(design.effort).await;
        }
        solved
    }

    /// The power of the accuracies at which this draw's assumptions leave the measured design's success as it was.
    async fn exponent_matching_observed(
        &self,
        measured: &DrawnScenario,
        parameters: &ParameterDraw,
        meter: &mut Meter,
    ) -> f64 {
        let is_held = |place: usize| observed::is_held(&self.inputs[place].input);
        if !measured.is_moved_by(|place| parameters[place].filter(|_| is_held(place))) {
            return 1.0;
        }
        let as_measured = measured.with(|place| parameters[place].filter(|_| !is_held(place)));
        let observed = evaluate_metered(as_measured, meter).await.success;
        observed::exponent_for_success(&measured.with(|place| parameters[place]), observed, meter).await
    }
}

fn have_same_results(one: &Scenario, other: &Scenario) -> bool {
    let accuracies = |scenario: &Scenario| -> Vec<_> {
        scenario.task.steps.list().iter().filter_map(|step| step.accuracy).chain([scenario.task.accuracy]).collect()
    };
    one.measured_with == other.measured_with
        && one.task.spread == other.task.spread
        && one.ranges == other.ranges
        && accuracies(one) == accuracies(other)
}
