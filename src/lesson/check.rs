//! What `learn --check` verifies: each claim holds, and each try can be done and is not done already.

use super::changes::is_accuracy_key;
use super::scene::{Evaluated, LessonScene};
use super::{Claim, Lesson, Page};
use crate::analysis::lever::Lever;
use crate::base::Error;
use crate::base::text::join_list;
use crate::scenario::fields::TASK_MEAN_ACCURACY;
use crate::scenario::{Scenario, changes};

impl Lesson {
    pub fn claims(&self) -> usize {
        self.claims.len()
    }

    /// An error for each false claim, and for each try that cannot be done or is already done.
    pub fn faults(&self) -> Vec<Error> {
        let mut faults: Vec<_> = self.claims.iter().filter_map(|claim| self.fault_in_claim(claim)).collect();
        for page in &self.pages {
            let Some(solution) = page.solution else { continue };
            if let Some(error) = self.fault_in_try(page, &self.scenes[page.opens_on], &self.scenes[solution]) {
                faults.push(self.source.blame(error, Some(page.raw.span.clone())));
            }
        }
        faults
    }

    /// A warning for each question whose answer changes a key that its `changes` does not list.
    pub fn warnings(&self) -> Vec<Error> {
        self.pages.iter().filter_map(|page| self.unlisted_changes_warning(page)).collect()
    }

    fn unlisted_changes_warning(&self, page: &Page) -> Option<Error> {
        let unlisted = page.unlisted_changes.as_ref().filter(|changes| !changes.is_empty())?;
        let keys = join_list(unlisted.iter().map(|change| &change.key), "and");
        let error = Error::new(format!("the answer also changes {keys}"))
            .help("take that out of the answer's scene, or say it in the question and add it to `changes`");
        Some(self.source.blame(error, Some(page.raw.span.clone())))
    }

    /// Whether this board finishes the page's try.
    pub fn is_done(&self, page: &Page, board: Evaluated) -> bool {
        !page.until.is_empty() && page.until.iter().all(|condition| condition.holds(&self.scenes, board))
    }

    fn fault_in_claim(&self, claim: &Claim) -> Option<Error> {
        let start = self.scenes.start().evaluated();
        if claim.condition.holds(&self.scenes, start) {
            return None;
        }
        let error = Error::new(format!("the claim `{}` is false", claim.raw.text))
            .help(claim.condition.describe_sides(&self.scenes, start));
        Some(self.source.blame(error, Some(claim.raw.span.clone())))
    }

    fn fault_in_try(&self, page: &Page, shown: &LessonScene, solution: &LessonScene) -> Option<Error> {
        if self.is_done(page, shown.evaluated()) {
            let error = Error::new("this is done before anything is moved");
            return Some(error.help("tighten `until`, or start from another `scene`"));
        }
        if !self.is_done(page, solution.evaluated()) {
            let error = Error::new("the solution does not meet `until`");
            return Some(error.help("loosen `until`, or mend the solution's scene"));
        }
        let key = unreachable_key(&page.levers, &shown.scenario, &solution.scenario)?;
        Some(Error::new(format!("the solution changes {key}, which the learner cannot")).help("add it to `levers`"))
    }
}

/// A key that still differs from the solution after each lever has been moved to where the solution has it.
fn unreachable_key(levers: &[Lever], shown: &Scenario, solution: &Scenario) -> Option<String> {
    let mut reached = shown.clone();
    for lever in levers {
        let value = lever.value(solution);
        match lever {
            Lever::Checks => reached.task = reached.with_pinned(solution).task,
            _ if lever.window(solution).contains(&value) => reached = lever.moved(&reached, value).unwrap_or(reached),
            _ => {}
        }
    }
    let mut wanted = solution.clone();
    wanted.task.steps.unroll();
    reached.task.steps.unroll();

    // Moving the mean accuracy scales each step's accuracy, which then matches the solution's only up to rounding.
    let moves_mean = levers.iter().filter_map(Lever::key).any(|key| key.field == &TASK_MEAN_ACCURACY);
    let mut differing = changes(&reached, &wanted).into_iter().map(|change| change.key);
    differing.find(|key| !(moves_mean && is_accuracy_key(key, solution)))
}
