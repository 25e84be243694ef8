//! Two sets of edits to one scenario, brought together: those made on the board, and those made in its file.

use super::ancestry::{ancestors, descendants};
use super::diff::{changes_outside_steps, model_changes};
use super::field::Field;
use super::section::Section;
use super::steps::{Step, Steps};
use super::types::Scenario;
use crate::scenario::Tag;

/// Carries the edits from `old` to `edited` over to `new`. Where `new` changed a key too, it wins.
pub fn rebase(old: &Scenario, edited: &Scenario, new: &Scenario) -> Scenario {
    let changes_to = |later: &Scenario| [model_changes(old, later), changes_outside_steps(old, later)].concat();
    let file_changes = changes_to(new);
    let mut merged = new.clone();
    for change in changes_to(edited) {
        if file_changes.iter().all(|in_file| in_file.key != change.key) {
            // A change is refused only if it names a model that the file has removed, and then the file wins.
            merged.assign(&change.to_string()).ok();
        }
    }
    for field in Field::top_level().filter(|field| edited.source(*field) != old.source(*field)) {
        if field.get(&merged) == field.get(edited) && new.source(field) == old.source(field) {
            merged.copy_value(field, edited);
        }
    }
    merged.task.steps = merge_steps(&old.task.steps, &edited.task.steps, &new.task.steps);
    if new.task.branches == old.task.branches {
        merged.task.branches.clone_from(&edited.task.branches);
    }
    if new.ranges == old.ranges {
        merged.ranges.clone_from(&edited.ranges);
    }
    merged.adopt_models_of(edited);
    if merged.check().is_err() {
        // One side's steps do not fit the other's branches.
        merged.task.steps = new.task.steps.clone();
        merged.task.branches.clone_from(&new.task.branches);
    }
    for removed in old.models.names().filter(|name| !edited.models.contains(*name)) {
        // A model that the file has come to use stays.
        merged.remove_model(removed).ok();
    }
    Scenario { lineage: edited.lineage.clone(), ..merged }
}

fn merge_steps(old: &Steps, board: &Steps, file: &Steps) -> Steps {
    if file == old {
        return board.clone();
    }
    let any_is_counted = [old, board, file].iter().any(|steps| steps.list().is_empty());
    if board == old || any_is_counted {
        return file.clone();
    }
    Steps::from_list(merge_lists(old.list(), board.list(), file.list())).unwrap_or_else(|_| file.clone())
}

/// One side's edited list, and how its steps match those of the old list.
struct EditedList<'a> {
    steps: &'a [Step],
    ancestors: Vec<Option<usize>>,
    descendants: Vec<Option<usize>>,
}

impl<'a> EditedList<'a> {
    fn new(old: &[Step], steps: &'a [Step]) -> Self {
        let ancestors = ancestors(old, steps);
        Self { steps, descendants: descendants(&ancestors, old.len()), ancestors }
    }

    /// What has become of an old step on this side; nothing if it was deleted.
    fn version_of(&self, old_place: usize) -> Option<&'a Step> {
        self.descendants[old_place].map(|place| &self.steps[place])
    }

    fn is_reordered(&self) -> bool {
        !self.ancestors.iter().flatten().is_sorted()
    }
}

/// Steps are matched by what they are, not by where they stand, since either side may have moved them.
fn merge_lists(old: &[Step], board: &[Step], file: &[Step]) -> Vec<Step> {
    let board = EditedList::new(old, board);
    let file = EditedList::new(old, file);
    let merged_step = |side: &EditedList, place: usize| {
        let Some(old_place) = side.ancestors[place] else { return Some(side.steps[place].clone()) };
        match (board.version_of(old_place), file.version_of(old_place)) {
            (Some(on_board), Some(in_file)) => Some(merge_step(&old[old_place], on_board, in_file)),
            // A step that the board deleted comes back if the file has changed it.
            (None, Some(in_file)) if *in_file != old[old_place] => Some(in_file.clone()),
            _ => None,
        }
    };

    // The order is the board's, unless the file's has changed.
    let (leader, other) = if file.is_reordered() { (&file, &board) } else { (&board, &file) };
    let mut leading_steps = (0..leader.steps.len()).filter_map(|place| merged_step(leader, place));

    // A step that only the other side has goes in at its own place. One that was added at the end stays at the end.
    let added_at_end_from = other.ancestors.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
    let mut list = Vec::new();
    for (place, ancestor) in other.ancestors.iter().enumerate() {
        if ancestor.is_some_and(|old_place| leader.version_of(old_place).is_some()) {
            continue;
        }
        let Some(step) = merged_step(other, place) else { continue };
        let steps_before = if place >= added_at_end_from { usize::MAX } else { place.saturating_sub(list.len()) };
        list.extend(leading_steps.by_ref().take(steps_before));
        list.push(step);
    }
    list.extend(leading_steps);
    list
}

/// The board's step, with each key that the file changed. A check counts as one key.
fn merge_step(old: &Step, on_board: &Step, in_file: &Step) -> Step {
    let mut merged = on_board.clone();
    for field in Section::Step.fields().filter(|field| !field.has(Tag::StepCheck)) {
        let value = field.get_in_step(in_file);
        if value != field.get_in_step(old) {
            field.set_in_step(&mut merged, value);
        }
    }
    for &(model, _) in old.on.iter().chain(&in_file.on) {
        let measured = in_file.measured_on(model);
        if measured != old.measured_on(model) {
            merged.change_measured_on(model, |own| *own = measured.copied().unwrap_or_default());
        }
    }
    if in_file.ranges != old.ranges {
        merged.ranges.clone_from(&in_file.ranges);
    }
    if in_file.check != old.check {
        merged.check.clone_from(&in_file.check);
    }
    merged
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::tests::scenario;

    /// Steps written as `name:seconds`.
    fn listed(steps: &str) -> Scenario {
        let step = |step: &str| {
            step.split_once(':').map(|(name, seconds)| format!("{{name='{name}',seconds={seconds}}}")).unwrap()
        };
        scenario(&format!("task.step=[{}]", steps.split(' ').map(step).collect::<Vec<_>>().join(",")))
    }

    #[test]
    fn the_longest_lists_merge_when_every_step_has_changed() {
        let list = |numbers: &mut dyn Iterator<Item = u32>, change: fn(&mut Step)| {
            let mut steps: Vec<_> =
                numbers.map(|number| Step { name: Some(format!("s{number}")), ..Step::default() }).collect();
            steps.iter_mut().for_each(change);
            steps
        };
        let old = list(&mut (0..10_000), |_| {});
        let board = list(&mut (0..10_000).rev(), |step| step.seconds = Some(1.0));
        let file = list(&mut (0..10_000), |step| step.dollars = Some(2.0));
        let wanted = list(&mut (0..10_000).rev(), |step| {
            step.seconds = Some(1.0);
            step.dollars = Some(2.0);
        });
        assert!(merge_lists(&old, &board, &file) == wanted);
    }

    #[test]
    fn an_edit_in_the_file_finds_its_step_wherever_the_board_has_put_it() {
        let merges = [
            ("b:2 a:1 c:3", "a:9 b:2 c:3", "b:2 a:9 c:3"),
            ("a:1 v:7 b:2 c:3", "a:1 b:9 c:3", "a:1 v:7 b:9 c:3"),
            ("a:5 b:2 c:3", "c:3 b:2 a:1", "c:3 b:2 a:5"),
            ("a:1 v:7 b:2 c:3", "a:1 b:2 c:3 w:8", "a:1 v:7 b:2 c:3 w:8"),
            ("a:1 c:3", "a:9 b:2 c:3", "a:9 c:3"),
            ("a:1 c:3", "a:1 b:9 c:3", "a:1 b:9 c:3"),
            ("x:1 b:5 c:3", "a:1 b:9", "x:1 b:9"),
        ];
        for (board, file, wanted) in merges {
            assert_eq!(
                rebase(&listed("a:1 b:2 c:3"), &listed(board), &listed(file)),
                listed(wanted),
                "{board} and {file}"
            );
        }
    }
}
