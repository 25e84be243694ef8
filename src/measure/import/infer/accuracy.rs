//! The accuracy of each step, from the verdicts on it or on its branch or from a check, and the spread.

use super::design::Design;
use super::gate::add_gate;
use super::imported::AccuracyMethod;
use super::outline::count_of;
use super::passes::Passes;
use super::rates::Rates;
use crate::analysis::evaluate::percentiles::SEED;
use crate::base::number::round_significant;
use crate::base::roots::find_root;
use crate::base::stats::wilson;
use crate::engine::evaluate;
use crate::measure::fit::costs::use_by_step;
use crate::measure::fit::{INFERRED, Observations, fit_spread, max_spread, state_range, state_spread_range};
use crate::measure::import::findings::ImportFinding;
use crate::measure::observe::MOST_MISS_OF_SUCCESS;
use crate::measure::runs::{Label, Run, RunTable, StepTally, TaskCount, Trials};
use crate::scenario::{Key, Name, Probability, Scenario, Source, Step, fields};

const FAULTLESS: Probability = Probability::clamped(1.0);

/// Some steps, which are given one accuracy at which a stretch of the run passes as often as it did.
struct StepsSharingAccuracy {
    entries: Vec<usize>,
    /// The steps of the stretch, and its branch.
    stretch: Vec<usize>,
    branch: Option<Name>,
    /// The share that are right, of the passes that finished it.
    share: Probability,
    bounds: [f64; 2],
}

/// Enough digits that the error keeps four.
fn rounded(accuracy: f64) -> Probability {
    Probability::clamped(round_significant(1.0 - round_significant(1.0 - accuracy, 4), 15))
}

impl StepsSharingAccuracy {
    /// The accuracy at which this share of the runs that finish the stretch are right.
    fn accuracy_for(&self, scenario: &Scenario, share: f64) -> f64 {
        let mut alone = scenario.clone();
        alone.task.branches.retain(|(name, _)| Some(*name) == self.branch);
        let excess = |accuracy: f64| {
            let step_at = |&entry: &usize| {
                let step = &scenario.task.steps.list()[entry];
                let own = self.entries.contains(&entry).then(|| Probability::clamped(accuracy));
                Step { accuracy: own.or(step.accuracy), branches: Vec::new(), ..step.clone() }
            };
            let mut tried = alone.clone();
            *tried.task.steps.list_mut() = self.stretch.iter().map(step_at).collect();
            let figures = evaluate(&tried);
            figures.success - share * (figures.success + figures.silent)
        };
        if share >= 1.0 { 1.0 } else { find_root([0.0, 1.0], excess) }
    }

    /// Whether the count is the accuracy of one step, as it stands.
    fn keeps_count(&self, scenario: &Scenario) -> bool {
        let steps = scenario.task.steps.list();
        let is_faultless = |entry: &usize| self.entries.contains(entry) || steps[*entry].accuracy == Some(FAULTLESS);
        let is_own_count = self.bounds != UNKNOWN && self.share.count().is_some();
        let is_one_call = matches!(self.entries[..], [only] if steps[only].turns.is_none());
        is_own_count && is_one_call && self.stretch.iter().all(is_faultless)
    }

    fn fit(&self, scenario: &mut Scenario) {
        let accuracy = if self.keeps_count(scenario) {
            self.share
        } else {
            rounded(self.accuracy_for(scenario, self.share.get()))
        };
        for &entry in &self.entries {
            scenario.task.steps.list_mut()[entry].accuracy = Some(accuracy);
        }
    }

    /// Each step is drawn from its range by itself, so the ranges of several are wider, to leave the whole as unsure.
    fn state_ranges(&self, scenario: &mut Scenario) {
        if self.keeps_count(scenario) {
            return;
        }
        let fitted = scenario.task.steps.list()[self.entries[0]].accuracy.map_or(1.0, Probability::get);
        let widening = (self.entries.len() as f64).sqrt();
        let bounds = self.bounds.map(|share| fitted + widening * (self.accuracy_for(scenario, share) - fitted));
        for &entry in &self.entries {
            state_range(scenario, Key::of_entry(entry, &fields::STEP_ACCURACY), bounds.map(|end| end.clamp(0.0, 1.0)));
        }
    }
}

/// The range of the pass rate of a branch that has no scored run.
const UNKNOWN: [f64; 2] = [0.05, 1.0];

/// Accuracies that are shared out need no record, since `[known]` is theirs.
fn record_sources(scenario: &mut Scenario, methods: &[AccuracyMethod]) {
    for (entry, method) in methods.iter().enumerate() {
        let source = match method {
            AccuracyMethod::Scored => Source::Measured,
            _ if !scenario.known.step_accuracy => continue,
            AccuracyMethod::OfBranch => Source::Measured,
            AccuracyMethod::Faultless | AccuracyMethod::Placeholder | AccuracyMethod::Check => INFERRED,
        };
        scenario.record_source(Key::of_entry(entry, &fields::STEP_ACCURACY), source);
    }
}

pub struct AccuracyFit<'a> {
    pub table: &'a RunTable,
    pub passes: &'a Passes<'a>,
    pub design: &'a Design,
    pub tallies: &'a [StepTally],
}

impl AccuracyFit<'_> {
    /// The task and the verdict of each scored run that finished, of one branch or of all.
    fn verdicts(&self, branch: Option<usize>) -> impl Iterator<Item = (Option<Label>, bool)> {
        let is_among = move |run: &usize| branch.is_none_or(|branch| self.design.branches.of_runs[*run] == branch);
        let runs = self.passes.table.runs();
        let finished = (0..runs.len()).filter(is_among).map(|row| runs[row]).filter(|run| !run.errored);
        finished.filter_map(|run| Some((run.task, run.verdict?)))
    }

    pub fn count(&self, branch: Option<usize>) -> TaskCount {
        let passed = self.verdicts(branch).filter(|(_, has_passed)| *has_passed).count() as u64;
        TaskCount { trials: self.verdicts(branch).count() as u64, passed }
    }

    /// Nothing unless some task has several verdicts.
    fn repeated_trials(&self) -> Option<Trials> {
        let runs = self.table.runs();
        // Where only a sample was scored, all the unscored failures would outweigh it.
        let are_all_scored = runs.iter().all(|run| run.errored || run.verdict.is_some());
        let verdict = |run: &Run| Some((run.task, run.verdict.or(are_all_scored.then_some(false))?));
        let trials = Trials::of_verdicts(runs.iter().filter(|run| run.task.is_some()).filter_map(verdict));
        (trials.most() > 1).then_some(trials)
    }

    /// A loop's placeholder is for all its turns together, so that a long one does not seem hopeless.
    fn leave_placeholders(&self, scenario: &mut Scenario) -> Vec<AccuracyMethod> {
        let usual = scenario.task.accuracy.get();
        let uses = use_by_step(scenario);
        for (step, used) in scenario.task.steps.list_mut().iter_mut().zip(uses) {
            let of_turn = step.turns.map(|_| 1.0 - round_significant(1.0 - usual.powf(used.turns.recip()), 2));
            step.accuracy = if step.is_tool() { Some(FAULTLESS) } else { of_turn.map(rounded) };
        }
        let method = |step: &Step| if step.is_tool() { AccuracyMethod::Faultless } else { AccuracyMethod::Placeholder };
        scenario.task.steps.list().iter().map(method).collect()
    }

    /// Gives a step with scores its count. A loop that was scored as a whole has to be fitted, and is returned.
    fn score_step(&self, scenario: &mut Scenario, entry: usize) -> Option<StepsSharingAccuracy> {
        let tally = &self.tallies[entry];
        let step = &mut scenario.task.steps.list_mut()[entry];
        let is_by_turn = step.turns.is_some() && tally.scores.trials == tally.scored_turns;
        let count = if is_by_turn { tally.scores } else { tally.scored_visits };
        let share = count_of(count.passed, count.trials);
        step.accuracy = Some(share);
        let bounds = wilson(share.get(), count.trials as f64);
        (step.turns.is_some() && !is_by_turn).then(|| StepsSharingAccuracy {
            entries: vec![entry],
            stretch: vec![entry],
            branch: None,
            share,
            bounds,
        })
    }

    /// The share of a branch's finished runs that are right, and its range. Nothing where its steps' scores say it all.
    fn pass_rate(&self, branch: usize, findings: &mut Vec<ImportFinding>) -> Option<(Probability, [f64; 2])> {
        let (own, all) = (self.count(Some(branch)), self.count(None));
        if all.trials == 0 || (self.table.is_judged_by_steps && own.trials > 0) {
            return None;
        }
        if own.trials == 0 {
            findings.push(ImportFinding::UnscoredBranch(self.design.branch_names[branch].clone()));
            return Some((count_of(all.passed, all.trials), UNKNOWN));
        }
        let bounds = Trials::of_verdicts(self.verdicts(Some(branch))).success_bounds();
        let shares_steps = self.design.steps_of(branch).iter().any(|&step| self.design.steps[step].branches.len() > 1);
        if shares_steps && own.passed == own.trials && all.passed < all.trials {
            // One branch with no wrong answer does not clear the steps that it shares. It gets half a run like the others.
            let error = 0.5 * (1.0 - all.passed as f64 / all.trials as f64) / own.trials as f64;
            return Some((Probability::clamped(1.0 - error), bounds));
        }
        Some((count_of(own.passed, own.trials), bounds))
    }

    /// Gives the wrong answers of each branch to its unscored steps, but for those that a better branch has fitted.
    /// Under a check, the stretch that it judges and the steps outside it are fitted apart.
    fn steps_carrying_errors(
        &self,
        scenario: &Scenario,
        rates: Option<&Rates>,
        findings: &mut Vec<ImportFinding>,
    ) -> Vec<StepsSharingAccuracy> {
        let mut is_fitted: Vec<bool> = self.tallies.iter().map(|tally| tally.scores.trials > 0).collect();
        let mut groups = Vec::new();
        for &branch in &self.design.fitting_order {
            let (steps, mut unfitted) = (self.design.steps_of(branch), self.design.answering_steps(branch));
            unfitted.retain(|&entry| !is_fitted[entry]);
            if unfitted.is_empty() {
                continue;
            }
            let path = rates.and_then(|rates| rates.paths.iter().find(|(path, _)| path.branches.contains(&branch)));
            let targets = match rates.zip(path) {
                Some((rates, (path, accuracy))) => {
                    let (inside, outside) = steps.iter().partition(|&&step| self.design.steps[step].is_repeated);
                    let rate = |share: f64| (Probability::clamped(share), wilson(share, path.runs));
                    let outside = self.table.has_verdicts().then(|| (outside, rate(rates.accuracy_outside)));
                    [Some((inside, rate(*accuracy))), outside]
                }
                None => [self.pass_rate(branch, findings).map(|rate| (steps, rate)), None],
            };
            for (stretch, (share, bounds)) in targets.into_iter().flatten() {
                let entries: Vec<usize> = unfitted.iter().copied().filter(|entry| stretch.contains(entry)).collect();
                entries.iter().for_each(|&entry| is_fitted[entry] = true);
                let branch = scenario.task.branch_names().nth(branch);
                groups.push(StepsSharingAccuracy { entries, stretch, branch, share, bounds });
            }
        }
        groups.retain(|group| !group.entries.is_empty());
        groups
    }

    /// The spread at which the steps' counts come nearest to the observed success, and its range. Nothing where success
    /// does not depend on it, as with one step that errs, or where no spread explains the scores of whole runs.
    fn spread_for_success(&self, scenario: &Scenario, fit_all: impl Fn(&mut Scenario)) -> Option<(f64, [f64; 2])> {
        const LEAST_EFFECT: f64 = 0.002;
        let observed = self.table.success()?;
        let success_at = |spread: f64| {
            let mut tried = scenario.clone();
            tried.task.spread = spread;
            fit_all(&mut tried);
            evaluate(&tried).success
        };
        if success_at(max_spread()) - success_at(0.0) < LEAST_EFFECT {
            return None;
        }
        let spread_for = |success: f64| find_root([0.0, max_spread()], |spread| success_at(spread) - success);
        let spread = spread_for(observed);
        let is_explained =
            self.table.is_judged_by_steps || (success_at(spread) - observed).abs() <= MOST_MISS_OF_SUCCESS;
        is_explained.then(|| (spread, wilson(observed, self.count(None).trials.max(1) as f64).map(spread_for)))
    }

    /// The spread at which the checked agent's repeats of a task agree as often as they did. Nothing at the cap.
    fn spread_under_check(&self, scenario: &Scenario, rates: &Rates) -> Option<(f64, Observations)> {
        let repeats = Observations::of_trials(&self.repeated_trials()?, SEED);
        let mut checked = scenario.clone();
        checked.task.spread = rates.spread;
        self.fit_to_verdicts(&mut checked, Some(rates), &mut Vec::new());
        add_gate(&mut checked, self.design, rates);
        let spread = round_significant(fit_spread(&checked, &repeats.target)?, 3);
        (spread < max_spread()).then_some((spread, repeats))
    }

    /// Gives the scenario its accuracies, its spread and the gate of its check.
    pub fn apply(&self, scenario: &mut Scenario, findings: &mut Vec<ImportFinding>) -> Vec<AccuracyMethod> {
        let mut rates = self.design.check.as_ref().map(|_| Rates::fit(self.passes, self.design, scenario, None));
        let measured = rates.as_ref().and_then(|rates| self.spread_under_check(scenario, rates));
        if let Some((spread, _)) = measured {
            rates = Some(Rates::fit(self.passes, self.design, scenario, Some(spread)));
            scenario.task.spread = spread;
        } else if let Some(Rates { spread, spread_bounds: Some(bounds), .. }) = rates {
            scenario.task.spread = round_significant(spread, 3);
            state_range(scenario, Key::from(&fields::TASK_SPREAD), bounds);
            scenario.record_source(&fields::TASK_SPREAD, INFERRED);
        }
        let methods = if self.table.has_verdicts() {
            self.fit_to_verdicts(scenario, rates.as_ref(), findings)
        } else {
            scenario.known.accuracy = false;
            scenario.known.step_accuracy = false;
            let methods = self.leave_placeholders(scenario);
            // Placeholders that give back the rejections make the runs cost what they did.
            self.steps_carrying_errors(scenario, rates.as_ref(), findings).iter().for_each(|group| group.fit(scenario));
            methods
        };
        if let Some(rates) = &rates {
            add_gate(scenario, self.design, rates);
            findings.extend(self.passes.failures_not_repeated().map(ImportFinding::FailuresNotRepeated));
        }
        if let Some((_, repeats)) = &measured {
            findings.extend(state_spread_range(scenario, repeats).map(ImportFinding::Fit));
            scenario.record_source(&fields::TASK_SPREAD, Source::Measured);
        }
        methods
    }

    fn fit_to_verdicts(
        &self,
        scenario: &mut Scenario,
        rates: Option<&Rates>,
        findings: &mut Vec<ImportFinding>,
    ) -> Vec<AccuracyMethod> {
        scenario.task.steps.list_mut().iter_mut().for_each(|step| step.accuracy = Some(FAULTLESS));
        let mut methods = vec![AccuracyMethod::Faultless; self.tallies.len()];
        let mut groups = Vec::new();
        for entry in (0..methods.len()).filter(|&entry| self.tallies[entry].scores.trials > 0) {
            methods[entry] = AccuracyMethod::Scored;
            groups.extend(self.score_step(scenario, entry));
        }
        for group in self.steps_carrying_errors(scenario, rates, findings) {
            group.entries.iter().for_each(|&entry| methods[entry] = AccuracyMethod::OfBranch);
            groups.push(group);
        }
        let mut answering = (0..self.design.branches.list.len()).map(|branch| self.design.answering_steps(branch));
        // One step that answers alone has its branch's whole share, unless a check hides some of it.
        scenario.known.step_accuracy = answering.all(|steps| {
            (steps.len() == 1 && rates.is_none()) || steps.iter().all(|&entry| methods[entry] == AccuracyMethod::Scored)
        });

        let fit_all = |scenario: &mut Scenario| groups.iter().for_each(|group| group.fit(scenario));
        fit_all(scenario);
        // The spread of a checked agent is fitted with its gate.
        let repeats =
            self.repeated_trials().filter(|_| rates.is_none()).map(|trials| Observations::of_trials(&trials, SEED));
        let spread = repeats.as_ref().and_then(|repeats| fit_spread(scenario, &repeats.target));
        let is_all_counted = rates.is_none() && !methods.contains(&AccuracyMethod::OfBranch);
        if let Some((spread, repeats)) = spread.zip(repeats) {
            scenario.task.spread = round_significant(spread, 3);
            fit_all(scenario);
            findings.extend(state_spread_range(scenario, &repeats).map(ImportFinding::Fit));
            let source = if scenario.task.spread < max_spread() { Source::Measured } else { INFERRED };
            scenario.record_source(&fields::TASK_SPREAD, source);
        } else if is_all_counted && let Some((spread, bounds)) = self.spread_for_success(scenario, fit_all) {
            scenario.task.spread = round_significant(spread, 3);
            fit_all(scenario);
            state_range(scenario, Key::from(&fields::TASK_SPREAD), bounds);
            scenario.record_source(&fields::TASK_SPREAD, INFERRED);
        }
        groups.iter().for_each(|group| group.state_ranges(scenario));
        record_sources(scenario, &methods);
        methods
    }
}
