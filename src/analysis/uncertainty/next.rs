//! What each input does alone, and which is most worth measuring.

use super::draws::ParameterSpace;
use super::inputs::Input;
use crate::analysis::compare::winner;
use crate::base::number::round_significant;
use crate::base::roots::Bracket;
use crate::base::stats::Z_OF_COVERAGE;
use crate::base::work::Work;
use crate::engine::{Figure, Figures};
use crate::scenario::Section;
use crate::scenario::Tag;

/// The most inputs of single steps that are moved alone. Those with the widest ranges are taken.
const MOST_OF_STEPS: usize = 24;
/// The worth of knowing an input is a mean over this many positions on each side of its value.
const POSITIONS: u32 = 20;
/// A choice that loses less than this at the worst end of a range is as good as the best.
const NEGLIGIBLE: f64 = 5e-4;
/// Designs that are nearer than this as things stand are tied. No measurement of a sensible size would part them.
const TIE: f64 = 2e-3;
/// A rival that never leads by more than this, half a point of success, is not worth a measurement.
const LEAST_STAKE: f64 = 5e-3;
/// A gap that takes more tasks than this to see is about a point or less, and is not worth the runs.
const MOST_TASKS: u64 = 10_000;
const BISECTIONS: u32 = 8;
/// A measurement need not be finer than this share of the range: so near the tipping point, either choice will do.
const FINEST: f64 = 0.1;
const FEWEST_TRIALS: f64 = 20.0;

/// The figures of every design with one input at each end of its range.
pub struct Swing {
    pub input: usize,
    pub ends: [Vec<Figures>; 2],
}

/// What one trial of a measurement is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trial {
    /// One case that goes one way or the other, such as a wrong answer shown to a gate.
    Case,
    /// One run of the whole task.
    Task,
    /// One task, run under each of two designs.
    Pair,
    /// The same, where the designs differ in their silent errors, which passes and fails do not show.
    SilentPair,
    /// One run, of which the cost or the time is noted.
    Reading,
}

/// The input whose range most affects the choice.
#[derive(Clone, Debug)]
pub struct NextMeasurement {
    pub input: Input,
    /// The design that has the input. Here and below, designs go by their places.
    pub owner: usize,
    /// The best design as things stand.
    pub choice: usize,
    /// The one that is better once the input passes the tipping point.
    pub rival: usize,
    pub tipping_point: f64,
    /// What choosing with the input known would gain, on average, in the figure that ranks.
    pub worth: f64,
    /// The trials that would tell the input's value from the tipping point, 19 times in 20.
    pub trials: u64,
    pub trial: Trial,
}

impl NextMeasurement {
    fn is_of_sensible_size(&self) -> bool {
        matches!(self.trial, Trial::Case | Trial::Reading) || self.trials <= MOST_TASKS
    }
}

pub async fn swings(space: &ParameterSpace, work: &Work) -> Vec<Swing> {
    let input = |place: usize| &space.inputs[place].input;
    let width = |place: usize| {
        let [low, high] = input(place).bounds();
        (high - low) / high.max(1.0)
    };
    let (mut of_steps, mut places): (Vec<_>, Vec<_>) =
        (0..space.inputs.len()).partition(|&place| input(place).key.entry().is_some());
    of_steps.sort_by(|&a, &b| width(b).total_cmp(&width(a)));
    places.extend(of_steps.into_iter().take(MOST_OF_STEPS));
    let swing = async |number: usize| {
        let input = places[number];
        let low = space.solve(space.with_one_moved(input, -1.0)).await;
        let high = space.solve(space.with_one_moved(input, 1.0)).await;
        Swing { input, ends: [low, high] }
    };
    work.map(places.len(), 2 * space.effort(), &swing).await
}

/// One design's lead over the present choice, as the input goes from its value to one end of its range.
#[derive(Clone, Copy)]
struct RivalLead {
    rival: usize,
    /// −1 or 1.
    end: f64,
    lead_now: f64,
    lead_at_end: f64,
}

impl RivalLead {
    fn matters(self) -> bool {
        self.lead_now < -TIE && self.lead_at_end > LEAST_STAKE
    }

    fn lead_at(self, share: f64) -> f64 {
        self.lead_now + share * (self.lead_at_end - self.lead_now)
    }
}

/// The designs that beat the choice at an end of the range.
fn rival_leads(swing: &Swing, points: &[Figures], choice: usize, by: Figure) -> Vec<RivalLead> {
    let lead = |figures: &[Figures], rival: usize| by.merit(&figures[rival]) - by.merit(&figures[choice]);
    let mut rival_leads = Vec::new();
    for (end, figures) in [-1.0, 1.0].into_iter().zip(&swing.ends) {
        let rival_lead =
            |rival| RivalLead { rival, end, lead_now: lead(points, rival), lead_at_end: lead(figures, rival) };
        rival_leads.extend((0..points.len()).map(rival_lead).filter(|rival_lead| rival_lead.lead_at_end > NEGLIGIBLE));
    }
    rival_leads
}

/// The mean of the largest lead over the input's range: the value of knowing the input.
fn worth(input: &Input, rival_leads: &[RivalLead]) -> f64 {
    let (mut sum, mut weights) = (0.0, 0.0);
    for end in [-1.0, 1.0] {
        for step in 1..=POSITIONS {
            let share = f64::from(step) / f64::from(POSITIONS);
            let leads = rival_leads.iter().filter(|rival_lead| rival_lead.end == end);
            let weight = input.distribution.weight_at(share);
            sum += weight * leads.map(|rival_lead| rival_lead.lead_at(share)).fold(0.0, f64::max);
            weights += weight;
        }
    }
    sum / weights
}

/// The best of the first `choices` designs, and the nearest that could overtake it.
pub fn tie(space: &ParameterSpace, swings: &[Swing], choices: usize, by: Figure) -> Option<[usize; 2]> {
    let mut points = space.points();
    points.truncate(choices);
    let choice = winner(points.iter().map(|figures| by.merit(figures)));
    let all = swings.iter().flat_map(|swing| rival_leads(swing, &points, choice, by));
    let nearest = all.max_by(|a, b| a.lead_now.total_cmp(&b.lead_now))?;
    Some([choice, nearest.rival])
}

/// Nothing if no one input, within its range, makes a difference to the choice among the first `choices` designs.
pub async fn most_worth_measuring(
    space: &ParameterSpace,
    swings: &[Swing],
    choices: usize,
    by: Figure,
) -> Option<NextMeasurement> {
    let mut points = space.points();
    points.truncate(choices);
    let choice = winner(points.iter().map(|figures| by.merit(figures)));
    let weighed = swings.iter().map(|swing| {
        let mut rival_leads = rival_leads(swing, &points, choice, by);
        rival_leads.retain(|rival_lead| rival_lead.matters());
        (swing.input, worth(&space.inputs[swing.input].input, &rival_leads), rival_leads)
    });
    let mut weighed: Vec<_> = weighed.collect();
    weighed.sort_by(|(_, a, _), (_, b, _)| a.total_cmp(b));
    for (place, worth, rival_leads) in weighed.into_iter().rev() {
        let found = measurement(space, place, worth, rival_leads, &points, by).await;
        if found.as_ref().is_some_and(NextMeasurement::is_of_sensible_size) {
            return found;
        }
    }
    None
}

/// How to settle the largest rival lead of the input at this place. Nothing if it has none.
async fn measurement(
    space: &ParameterSpace,
    place: usize,
    worth: f64,
    rival_leads: Vec<RivalLead>,
    points: &[Figures],
    by: Figure,
) -> Option<NextMeasurement> {
    let choice = winner(points.iter().map(|figures| by.merit(figures)));
    let shared = &space.inputs[place];
    let input = &shared.input;
    let worth_alone = |rival_lead: &RivalLead| self::worth(input, &[*rival_lead]);
    let RivalLead { rival, end, .. } =
        rival_leads.into_iter().max_by(|a, b| worth_alone(a).total_cmp(&worth_alone(b)))?;

    let pair = [choice, rival];
    let solve_at = |share: f64| space.solve_only(space.with_one_moved(place, end * share), &pair);
    let mut bracket = Bracket::of_condition(0.0, 1.0);
    for _ in 0..BISECTIONS {
        let share = bracket.trial();
        let solved = solve_at(share).await;
        bracket.narrow_condition(share, by.merit(&solved[1]) > by.merit(&solved[0]));
    }
    let far = bracket.root();
    let to_tell_apart = far.max(2.0 * FINEST);
    let there = solve_at(to_tell_apart).await;
    let figures = [[points[choice], points[rival]], [there[0], there[1]]];
    let (trial, trials) = trials(input, input.distribution.at(end * to_tell_apart), &figures, by);
    let tipping_point = input.distribution.at(end * far);
    Some(NextMeasurement {
        input: input.clone(),
        owner: shared.owner,
        choice,
        rival,
        tipping_point,
        worth,
        trials,
        trial,
    })
}

/// The trials whose 95% interval tells the input's value from another. The figures are those of the choice and its
/// rival, at the one value and at the other.
fn trials(input: &Input, other: f64, [now, there]: &[[Figures; 2]; 2], by: Figure) -> (Trial, u64) {
    /// An input is measured by outcomes if they make up this share of what it does to the lead. The rest is cost.
    const TELLING: f64 = 0.1;
    /// Silent errors are counted in place of passes if they move this many times as much.
    const MOSTLY: f64 = 1.1;
    let variance = |chance: f64| chance * (1.0 - chance);
    let gap = other - input.value;
    let gap_in_lead = |of: Figure| ((of.of(&there[1]) - of.of(&there[0])) - (of.of(&now[1]) - of.of(&now[0]))).abs();
    let is_in_silent = gap_in_lead(Figure::Silent) > MOSTLY * gap_in_lead(Figure::Success);
    let (pair, outcome) =
        if is_in_silent { (Trial::SilentPair, Figure::Silent) } else { (Trial::Pair, Figure::Success) };
    let is_accuracy = input.key.field.kind.range().is_some_and(|range| range.is_accuracy());
    let is_fitted_accuracy = is_accuracy && input.has_stated_range() && input.key.field.section == Section::Task;
    let gap_in_success = (there[0].success - now[0].success).abs().max((there[1].success - now[1].success).abs());

    let (trial, variance, gap) = if is_fitted_accuracy && gap_in_success > 0.0 {
        (Trial::Task, variance(now[0].success).max(variance(there[0].success)), gap_in_success)
    } else if input.is_count() || is_accuracy || input.key.field.has(Tag::Countable) {
        (Trial::Case, variance(input.value).max(variance(other)), gap)
    } else if gap_in_lead(outcome) > TELLING * gap_in_lead(by) {
        (pair, now.iter().map(|design| variance(outcome.of(design))).sum(), gap_in_lead(outcome))
    } else {
        // Costs and times are taken to vary from run to run by as much as their mean.
        (Trial::Reading, input.value.max(other).powi(2), gap)
    };
    let trials = (Z_OF_COVERAGE / gap).powi(2) * variance;
    (trial, round_significant(trials.max(FEWEST_TRIALS), 2) as u64)
}
