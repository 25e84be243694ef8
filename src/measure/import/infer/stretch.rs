//! The stretch of steps that runs repeat: where it begins, the check that ends it, and where each pass starts.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::callers::{Caller, Callers};
use super::cycles::RARE;
use crate::measure::runs::{CallKind, Label, RunSteps};

/// Fewer runs that repeat say nothing of a check's rates, so their stretch stays a loop.
const FEWEST_REPEATING_RUNS: usize = 3;
/// One more than the most retries that a scenario can hold.
const MOST_PASSES: usize = 101;
/// A check accepts at least this share of first passes. Steps that nearly always go round again are a loop.
const LEAST_ACCEPTED_AT_ONCE: f64 = 0.1;
/// This share of runs may depart from the pattern.
const MOST_EXCEPTIONS: f64 = 0.05;
/// So many callers are tried as the check.
const MOST_CANDIDATES: usize = 8;

pub struct Stretch {
    /// What a pass begins with. There are several where branches begin differently.
    pub heads: Vec<Caller>,
    /// Nothing where only a failure starts a run again.
    pub check: Option<Caller>,
    pub of_runs: Vec<RunLayout>,
}

/// Places among the calls of one run.
pub struct RunLayout {
    /// Where it enters the stretch, if it does.
    pub entry: Option<usize>,
    /// Where each pass after the first starts.
    pub repeats: Vec<usize>,
    /// The calls of the check.
    pub checks: Vec<usize>,
    /// Whether the check sent a pass back, other than by failing as any step may.
    was_rejected: bool,
}

/// A run, with the caller that each call belongs to.
struct OwnedCalls<'a> {
    run: &'a RunSteps,
    owners: Vec<usize>,
}

impl<'a> OwnedCalls<'a> {
    /// A tool inside the node of a model call belongs to that call's caller.
    fn new(run: &'a RunSteps, callers: &[usize]) -> Self {
        let mut latest_in_node: HashMap<Label, usize> = HashMap::new();
        let mut owners = callers.to_vec();
        for (call, owner) in run.calls.iter().zip(&mut owners) {
            if call.kind == CallKind::Model {
                latest_in_node.extend(call.node.map(|node| (node, *owner)));
            } else if let Some(around) = call.node.iter().chain(&call.agent).find_map(|name| latest_in_node.get(name)) {
                *owner = *around;
            }
        }
        Self { run, owners }
    }

    /// The callers that hand back to one which began before them.
    fn handing_back(&self) -> BTreeSet<usize> {
        let first_places: HashMap<usize, usize> = self.owners.iter().copied().zip(0..self.owners.len()).rev().collect();
        let back = self.owners.windows(2).filter(|pair| first_places[&pair[1]] < first_places[&pair[0]]);
        back.map(|pair| pair[0]).collect()
    }

    /// A pass starts at a head that follows the check or a failure.
    fn layout(&self, heads: &BTreeSet<usize>, check: Option<usize>, callers: &Callers) -> RunLayout {
        let (calls, owners) = (&self.run.calls, &self.owners);
        let checks: Vec<usize> = (0..calls.len()).filter(|&place| Some(owners[place]) == check).collect();
        let is_work = |place: &usize| calls[*place].kind == CallKind::Model && Some(owners[*place]) != check;
        let closing = (0..checks.last().copied().unwrap_or(calls.len())).rfind(is_work).map(|place| owners[place]);
        let is_head = |place: usize| {
            let is_own_call = calls[place].kind == CallKind::Model || callers.list[owners[place]].is_tool;
            is_own_call && heads.contains(&owners[place])
        };
        let entry = (0..calls.len()).find(|&place| is_head(place));
        let mut repeats = Vec::new();
        let mut pass_start = entry.unwrap_or(calls.len());
        // The latest model call or head.
        let mut latest = pass_start;
        for place in pass_start + 1..calls.len() {
            let owner = owners[place];
            let follows_failure = || {
                let mut since = calls[latest..place].iter();
                if owners[latest] == owner {
                    // A step gets over a failed call by itself, unless the error ended its span.
                    return since.any(|call| call.ends_failed_span);
                }
                let is_coordinator = owners[pass_start] == owner && closing == Some(owner);
                !is_coordinator && since.any(|call| call.ends_failed_span || call.has_failed)
            };
            if is_head(place) && (Some(owners[place - 1]) == check || follows_failure()) {
                repeats.push(place);
                pass_start = place;
            }
            if is_head(place) || calls[place].kind == CallKind::Model {
                latest = place;
            }
        }
        // A tool that is a check, such as a test suite, may reject by an error of its own.
        let is_failure = |place: usize| {
            calls[place].ends_failed_span || (calls[place].has_failed && !callers.list[owners[place]].is_tool)
        };
        let was_rejected = repeats.iter().any(|start| Some(owners[start - 1]) == check && !is_failure(start - 1));
        RunLayout { entry, repeats, checks, was_rejected }
    }
}

/// The callers that may be a check, from the one that hands back in most runs.
fn candidates(runs: &[OwnedCalls]) -> Vec<usize> {
    let mut counts: BTreeMap<usize, usize> = BTreeMap::new();
    for caller in runs.iter().flat_map(OwnedCalls::handing_back) {
        *counts.entry(caller).or_default() += 1;
    }
    let mut counts: Vec<_> = counts.into_iter().filter(|(_, runs)| *runs >= FEWEST_REPEATING_RUNS).collect();
    counts.sort_by_key(|(_, runs)| Reverse(*runs));
    counts.into_iter().take(MOST_CANDIDATES).map(|(caller, _)| caller).collect()
}

/// The callers that follow the check, and nearly always lead to it again.
fn heads_after(check: usize, runs: &[OwnedCalls]) -> BTreeSet<usize> {
    #[derive(Default)]
    struct Handovers {
        all: f64,
        last: f64,
    }
    let mut followers: BTreeMap<usize, Handovers> = BTreeMap::new();
    for OwnedCalls { run, owners } in runs {
        let last_check = owners.iter().rposition(|&owner| owner == check);
        for place in (1..owners.len()).filter(|&place| owners[place - 1] == check && owners[place] != check) {
            let is_last = last_check == Some(place - 1);
            // A run that failed may have been on its way to the check.
            if !(is_last && run.ends_in_error) {
                let handovers = followers.entry(owners[place]).or_default();
                handovers.all += 1.0;
                handovers.last += f64::from(is_last);
            }
        }
    }
    followers.retain(|_, handovers| handovers.last <= MOST_EXCEPTIONS * handovers.all);
    followers.into_keys().collect()
}

fn is_common(repeating: usize, runs: usize) -> bool {
    repeating >= FEWEST_REPEATING_RUNS && repeating as f64 >= RARE * runs as f64
}

impl Stretch {
    /// Of several stretches that end in a check, the one that repeats most calls. Those inside it stay loops.
    pub fn find(runs: &[RunSteps]) -> Option<Self> {
        let callers = Callers::of(runs);
        let owned: Vec<_> = runs.iter().zip(&callers.of_calls).map(|(run, own)| OwnedCalls::new(run, own)).collect();
        let stretch_of = |heads: BTreeSet<usize>, check: Option<usize>| {
            let of_runs: Vec<_> = owned.iter().map(|run| run.layout(&heads, check, &callers)).collect();
            let stretch = Self {
                heads: heads.iter().map(|&head| callers.list[head]).collect(),
                check: check.map(|check| callers.list[check]),
                of_runs,
            };
            (stretch.most_passes() <= MOST_PASSES).then_some(stretch)
        };
        let ending_in = |check: usize| stretch_of(heads_after(check, &owned), Some(check));
        let checked = candidates(&owned).into_iter().filter_map(ending_in).filter(Self::ends_in_check);
        checked.max_by_key(Self::repeated_calls).or_else(|| {
            let first_callers = owned.iter().map(|run| run.owners[0]).collect();
            stretch_of(first_callers, None).filter(|stretch| stretch.restarts_failures(runs))
        })
    }

    pub fn most_passes(&self) -> usize {
        1 + self.of_runs.iter().map(|run| run.repeats.len()).max().unwrap_or(0)
    }

    /// The calls of all the passes that another followed.
    fn repeated_calls(&self) -> usize {
        self.of_runs.iter().filter_map(|run| Some(run.repeats.last()? - run.entry?)).sum()
    }

    /// Whether the check rejects some first passes and accepts others, and later passes begin as the first does.
    fn ends_in_check(&self) -> bool {
        let checked = || self.of_runs.iter().filter(|run| !run.checks.is_empty());
        let runs = checked().count();
        let rejected = checked().filter(|run| run.was_rejected).count();
        let without_head = checked().filter(|run| run.entry.is_none_or(|entry| entry > run.checks[0])).count();
        is_common(rejected, runs)
            && (runs - rejected) as f64 >= LEAST_ACCEPTED_AT_ONCE * runs as f64
            && without_head as f64 <= MOST_EXCEPTIONS * runs as f64
    }

    /// Whether failures start a run again, wherever they happen, until its passes are used up.
    fn restarts_failures(&self, runs: &[RunSteps]) -> bool {
        let restarted = self.of_runs.iter().filter(|run| !run.repeats.is_empty()).count();
        let not_restarted =
            self.of_runs.iter().zip(runs).filter(|(own, run)| run.ends_in_error && own.repeats.is_empty());
        is_common(restarted, runs.len()) && 2 * not_restarted.count() < restarted
    }
}
