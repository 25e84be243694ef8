//! The weakest link: the one whose errors cost most, after checks.
//!
//! What a link's errors cost is the score that the run would gain if that link never erred. So it counts lost
//! successes, silent failures, and the retries and humans that its errors call for. It is never less than the success
//! that would be gained, because an error gets no credit for the money that it saves by ending a run early.
//!
//! Each link takes constant time: only its own stage is solved again, and the result is set between those of
//! what comes before and after it, which are worked out once.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::chance::{InSeries, StretchResult};
use super::compiled::{CompiledScenario, RunPath};
use super::difficulty::Difficulty;
use super::link::Role;
use super::risk::NestedRisk;
use super::solver::Solver;
use super::spare::LaneInfluence;
use super::tree::{Node, Shape};
use crate::scenario::Scenario;

/// The most links, summed over difficulties, whose gain is worked out. Past that, every request is taken to be equally hard.
const MOST_SOLVED_LINKS: usize = 20_000;

/// Two results that differ by less than this share of their size differ only by rounding.
const ROUNDING: f64 = 1e-11;

/// Two costs that differ by less than this share of their size are a tie.
const TIE: f64 = 1e-6;

/// One execution of a link in a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LinkInRun {
    /// Its place in the chain's links.
    pub link: usize,
    /// How many equal steps that share the link come before it.
    pub nth: u32,
}

/// A link, standing for all the equal steps in a row that share it in one stage.
struct LinkGain<'a> {
    leaf: Node<'a>,
    place: LinkInRun,
    count: u32,
    stage: usize,
    /// What the run would gain if one of them never erred.
    success_gain: f64,
    score_gain: f64,
}

impl LinkGain<'_> {
    fn cost(&self) -> f64 {
        self.score_gain.max(self.success_gain)
    }
}

impl CompiledScenario {
    /// The link whose errors cost most over all requests, with the number of the path on which they cost most.
    /// Nothing where the steps' shares of the errors are unknown.
    pub fn weakest(&self) -> Option<(usize, LinkInRun)> {
        if !self.scenario.knows_step_shares() {
            return None;
        }
        if !self.has_branches() {
            return Some((0, self.path(0).weakest()?));
        }
        // A step that several branches share costs what it does on all of them.
        let mut costs = BTreeMap::new();
        let budget = MOST_SOLVED_LINKS / self.paths().len();
        for path in self.paths_taken() {
            let mut gains = path.gains();
            path.find_gains(&mut gains, budget);
            for gain in gains {
                let cost = path.share * gain.cost();
                let (total, largest, place) = costs.entry(path.place_in_task(gain.place)).or_insert((0.0, -1.0, None));
                *total += cost;
                if cost > *largest {
                    *largest = cost;
                    *place = Some((path.number, gain.place));
                }
            }
        }
        let most = costs.values().map(|(total, ..)| *total).fold(0.0, f64::max);
        let costs_most = |(total, ..): &(f64, f64, _)| *total >= most * (1.0 - TIE);
        if costs.values().all(costs_most) {
            return None;
        }
        costs.into_values().find(costs_most).and_then(|(.., place)| place)
    }
}

impl<'a> RunPath<'a> {
    /// What is the same for one link on every path that holds it: its step's entry and number within that, and its role.
    fn place_in_task(self, place: LinkInRun) -> (u32, u32, Role) {
        let role = self.chain.links[place.link].role;
        // A merge goes with the step before it.
        let with_step = if role == Role::Merge { place.link - 1 } else { place.link };
        let detail = self.chain.block_of(with_step).detail;
        detail.map_or((0, 0, role), |detail| (detail.entry, detail.offset + place.nth, role))
    }

    /// The first of the links whose errors cost most on this path, unless none stands out.
    pub fn weakest(self) -> Option<LinkInRun> {
        let has_spare_lanes = self.tree.has_spare_lanes();
        if !self.tree.has_checkpoint() && !self.chain.has_repetitions() && !has_spare_lanes {
            // Every error then has the same result, so the most frequent costs most.
            return self.most_error_prone();
        }
        let mut gains = self.gains();
        if !has_spare_lanes && self.are_alike(&gains) {
            return None;
        }
        self.find_gains(&mut gains, MOST_SOLVED_LINKS);
        let most = gains.iter().map(LinkGain::cost).fold(0.0, f64::max);
        if most == 0.0 {
            // No one link makes a difference, as when two of them always fail.
            return self.most_error_prone();
        }
        let costs_most = |gain: &LinkGain| gain.cost() >= most * (1.0 - TIE);
        if gains.iter().all(costs_most) {
            return None;
        }
        gains.into_iter().find(costs_most).map(|gain| gain.place)
    }

    fn most_error_prone(self) -> Option<LinkInRun> {
        let errors = || self.chain.links.iter().map(|link| link.error);
        let least = errors().fold(1.0, f64::min);
        let most = errors().fold(0.0, f64::max);
        if most - least <= 1e-12 {
            return None;
        }
        errors().position(|error| error >= most - 1e-12).map(|link| LinkInRun { link, nth: 0 })
    }

    /// In the order of a run, and so of the stages.
    fn gains(self) -> Vec<LinkGain<'a>> {
        let mut gains = Vec::with_capacity(self.chain.links.len());
        for (stage, own) in self.tree.stages.iter().enumerate() {
            for (leaf, links) in self.tree.node_of(own).leaves() {
                let place = LinkInRun { link: links.link, nth: links.first };
                gains.push(LinkGain { leaf, place, count: links.count, stage, success_gain: 0.0, score_gain: 0.0 });
            }
        }
        gains
    }

    /// Whether only their order tells the links apart.
    fn are_alike(self, gains: &[LinkGain]) -> bool {
        let is_like_next = |pair: &[LinkGain]| {
            let [link, next_link] = [0, 1].map(|i| &self.chain.links[pair[i].place.link]);
            let [stage, next_stage] = [0, 1].map(|i| &self.tree.stages[pair[i].stage]);
            (link.error - next_link.error).abs() <= 1e-12
                && link.sticky == next_link.sticky
                && link.usage == next_link.usage
                && stage.guard == next_stage.guard
                && stage.steps == next_stage.steps
        };
        gains.windows(2).all(is_like_next)
    }

    /// Fills in the gains, as weighted sums over difficulty.
    fn find_gains(self, gains: &mut [LinkGain], most_solved_links: usize) {
        let solver = Solver::new(self);
        let nodes: Vec<_> = solver.rule().map(|rule| rule.nodes(0).collect()).unwrap_or_default();
        if nodes.is_empty() || nodes.len() * gains.len() > most_solved_links {
            return GainSolver { path: self, solver: &solver, difficulty: None, weight: 1.0 }.add_gains(gains);
        }
        let total_weight: f64 = nodes.iter().map(|node| node.weight).sum();
        for node in nodes {
            let weight = node.weight / total_weight;
            GainSolver { path: self, solver: &solver, difficulty: Some(node.z), weight }.add_gains(gains);
        }
    }
}

/// What comes before and after one item of a series.
#[derive(Clone, Copy)]
struct Surroundings<S> {
    before: S,
    after: S,
}

impl<S: InSeries> Surroundings<S> {
    /// Those of each item, where `join` puts two items together.
    fn of_each(items: &[S], join: impl Fn(S, S) -> S) -> Vec<Self> {
        let mut all = Vec::with_capacity(items.len());
        let mut before = S::NOTHING;
        for &item in items {
            all.push(Self { before, after: S::NOTHING });
            before = join(before, item);
        }
        let mut after = S::NOTHING;
        for (own, &item) in all.iter_mut().zip(items).rev() {
            own.after = after;
            after = join(item, after);
        }
        all
    }

    fn with(&self, item: S) -> S {
        self.before.then(item).then(self.after)
    }
}

/// All of a pass through the chain but one stage.
struct RestOfPass {
    in_lane: Surroundings<StretchResult>,
    other_lanes: StretchResult,
    /// Where the stage is in a fork with spare lanes.
    influence: Option<Rc<LaneInfluence>>,
    other_sections: Surroundings<StretchResult>,
}

impl RestOfPass {
    fn with(&self, stage: StretchResult) -> StretchResult {
        let lane = self.in_lane.with(stage);
        self.other_sections.with(match &self.influence {
            Some(influence) => influence.fork_with(lane, self.other_lanes),
            None => self.other_lanes.beside(lane),
        })
    }
}

/// The gain of every link at one difficulty, or with each link's mean accuracy.
struct GainSolver<'a> {
    path: RunPath<'a>,
    solver: &'a Solver<'a>,
    difficulty: Option<Difficulty>,
    weight: f64,
}

impl GainSolver<'_> {
    fn add_gains(&self, gains: &mut [LinkGain]) {
        let stages = &self.path.tree.stages;
        let solve_stage = |stage: usize, risk: NestedRisk| self.solver.stage_with(stage, &risk);
        let same_stage = |a: &LinkGain, b: &LinkGain| a.stage == b.stage;
        let risk_of = |gain: &LinkGain| self.solver.nested_risk(gain.leaf, gain.place.link, self.difficulty);
        let one_risks: Vec<NestedRisk> = gains.iter().map(risk_of).collect();

        // Each stage as it is, and each candidate's stage without that candidate's errors.
        let mut results = Vec::with_capacity(stages.len());
        let mut mended = Vec::with_capacity(gains.len());
        for members in gains.chunk_by(same_stage) {
            let stage = members[0].stage;
            let ones = &one_risks[mended.len()..][..members.len()];
            let wholes: Vec<NestedRisk> =
                ones.iter().zip(members).map(|(one, member)| one.times(member.count)).collect();
            let others = Surroundings::of_each(&wholes, NestedRisk::then);
            results.push(solve_stage(stage, others[0].with(wholes[0])));
            for ((one, member), others) in ones.iter().zip(members).zip(others) {
                mended.push(solve_stage(stage, others.with(one.times(member.count - 1))));
            }
        }

        let rests = self.rests(&results);
        let now = self.solver.whole_run(rests[0].with(results[0]));
        for (gain, stage) in gains.iter_mut().zip(mended) {
            let better = self.solver.whole_run(rests[gain.stage].with(stage));
            gain.success_gain += self.weight * change(now.right, better.right);
            gain.score_gain += self.weight * score_gain(self.path.scenario, &now, &better);
        }
    }

    /// The rest of the pass around the first repeat of each stage. `results` holds one repeat of each.
    fn rests(&self, results: &[StretchResult]) -> Vec<RestOfPass> {
        let tree = self.path.tree;
        let with_repeats = |stage: usize| results[stage].times(tree.stages[stage].repeat);
        let result_of = |node: Node| match node.shape() {
            Shape::Stage(stage) => with_repeats(stage),
            _ => node.over_stages(&with_repeats),
        };
        let around_children = |node: Node, join: fn(StretchResult, StretchResult) -> StretchResult| {
            Surroundings::of_each(&node.children().map(result_of).collect::<Vec<_>>(), join)
        };
        let mut rests = Vec::with_capacity(results.len());
        let mut add = |mut in_lane: Surroundings<StretchResult>, other_lanes, influence, other_sections| {
            let stage = rests.len();
            in_lane.after = results[stage].times(tree.stages[stage].repeat - 1).then(in_lane.after);
            rests.push(RestOfPass { in_lane, other_lanes, influence, other_sections });
        };
        let root = tree.root();
        for (section, other_sections) in root.children().zip(around_children(root, StretchResult::then)) {
            let Shape::Fork { spare } = section.shape() else {
                let alone = Surroundings { before: StretchResult::NOTHING, after: StretchResult::NOTHING };
                add(alone, StretchResult::NOTHING, None, other_sections);
                continue;
            };
            let mut influences = Vec::new().into_iter();
            if spare > 0 {
                let lanes: Vec<_> = section.children().map(result_of).collect();
                influences = LaneInfluence::of_each(&lanes, spare as usize).into_iter();
            }
            for (lane, sides) in section.children().zip(around_children(section, StretchResult::beside)) {
                let influence = influences.next().map(Rc::new);
                for in_lane in around_children(lane, StretchResult::then) {
                    add(in_lane, sides.before.beside(sides.after), influence.clone(), other_sections);
                }
            }
        }
        rests
    }
}

fn change(from: f64, to: f64) -> f64 {
    if (to - from).abs() > ROUNDING * from.max(to) { to - from } else { 0.0 }
}

fn score_gain(scenario: &Scenario, from: &StretchResult, to: &StretchResult) -> f64 {
    let objective = &scenario.objective;
    let cost = change(from.usage.total_cost(&scenario.prices), to.usage.total_cost(&scenario.prices));
    change(from.right, to.right) - objective.lambda * cost - objective.silent_penalty * change(from.wrong, to.wrong)
}
