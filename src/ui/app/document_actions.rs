//! What every view can do to the document: pick a task or a strategy, pin, undo and reset.

use crate::analysis::wording::words;
use crate::base::text::clean;
use crate::scenario::{Preset, PresetKind, Scenario, preset};
use crate::ui::action::{Action, DocumentAction};
use crate::ui::context::UpdateContext;
use crate::ui::cursor::cycle;
use crate::ui::dialog::{Dialog, Picker, PickerItem};

pub fn update(action: DocumentAction, context: &mut UpdateContext) {
    match action {
        DocumentAction::PickTask => pick_task(context),
        DocumentAction::PickStrategy => pick_strategy(context),
        DocumentAction::UsePreset(preset) => use_preset(preset, context),
        DocumentAction::CycleStrategy(by) => {
            let all: Vec<_> = preset::of_kind(PresetKind::Strategy).collect();
            let present = context.scenario().lineage.strategy;
            use_preset(present.map_or(all[0], |present| cycle(&all, present, by)), context);
        }
        DocumentAction::SelectLink(at) => context.select_link(at),
        DocumentAction::NextBranch => next_branch(context),
        DocumentAction::TogglePin => toggle_pin(context),
        DocumentAction::Undo => {
            if !context.document.undo() {
                context.say("There is nothing to undo.");
            }
        }
        DocumentAction::Redo => {
            if !context.document.redo() {
                context.say("There is nothing to redo.");
            }
        }
        DocumentAction::Reset => match context.document.reset() {
            Ok(()) => context.say("Back to what was opened. u undoes this."),
            Err(error) => context.requests.show_error(&error),
        },
    }
}

fn next_branch(context: &mut UpdateContext) {
    let compiled = &context.results.solved.compiled;
    if !compiled.has_branches() {
        return context.say("This task has no branches.");
    }
    let next = context.results.path_shown_alone(context.document).map_or(0, |path| path.number + 1);
    context.document.shows_one_branch = next < compiled.paths().len();
    context.document.branch = compiled.path(next).branch;
    context.document.link_id = None;
}

fn preset_items(presets: impl Iterator<Item = &'static Preset>) -> Vec<PickerItem> {
    let item = |preset: &'static Preset| {
        PickerItem::new(preset.name, &preset.description, Action::Document(DocumentAction::UsePreset(preset)))
    };
    presets.map(item).collect()
}

fn tasks_and_patterns() -> impl Iterator<Item = &'static Preset> {
    preset::of_kind(PresetKind::Task).chain(preset::of_kind(PresetKind::Pattern))
}

fn pick_task(context: &mut UpdateContext) {
    let mut items = preset_items(tasks_and_patterns());
    if let Some(file) = context.document.recipe().inputs.iter().rfind(|input| input.path().is_some()) {
        let back_to_it = Action::Document(DocumentAction::Reset);
        items.push(PickerItem::new(clean(file.name()), "Your own, as you opened it.", back_to_it));
    }
    let cursor = tasks_and_patterns().position(|preset| preset.title == context.scenario().name);
    context.requests.open(Dialog::Picker(Picker::new("Task", items, cursor)));
}

fn pick_strategy(context: &mut UpdateContext) {
    let present = context.scenario().lineage.strategy;
    let cursor = preset::of_kind(PresetKind::Strategy).position(|preset| Some(preset) == present);
    let items = preset_items(preset::of_kind(PresetKind::Strategy));
    context.requests.open(Dialog::Picker(Picker::new("Strategy", items, cursor)));
}

fn use_preset(preset: &'static Preset, context: &mut UpdateContext) {
    if preset.kind == PresetKind::Strategy {
        context.document.commit(context.scenario().with_strategy(preset), None);
        return note_kept_safeguards(preset, context);
    }
    match context.document.use_task(preset) {
        Ok(()) => context.say(&preset.description),
        Err(error) => context.requests.show_error(&error),
    }
}

/// A strategy leaves the safeguards that it does not set, and its name does not tell of them.
fn note_kept_safeguards(strategy: &'static Preset, context: &mut UpdateContext) {
    let in_force = words::safeguards(context.scenario());
    let alone = context.scenario().with_design_of(&Scenario::default()).with_strategy(strategy);
    if in_force != words::safeguards(&alone) {
        context.say(format!("{}, with the safeguards that the board had ({in_force}).", strategy.title));
    }
}

fn toggle_pin(context: &mut UpdateContext) {
    context.document.toggle_pin();
    if context.document.is_pinned() {
        let design = context.scenario().design_title();
        context.say(format!(
            "Pinned {design}. Changes are now measured against it, on whatever task and λ the board has."
        ));
    } else {
        context.say("Unpinned. Changes are measured from before each move.");
    }
}
