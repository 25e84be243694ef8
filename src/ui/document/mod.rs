//! The scenario that is being worked on, where it came from, and what it is measured against.
//!
//! Every view looks at the same document. A lesson has a document of its own, so that the user's stays as it was.

mod history;

use std::sync::Arc;

use crate::analysis::explain::outline::LinkId;
use crate::analysis::lever::Lever;
use crate::base::Result;
use crate::measure::layers::{NamedLayer, Recipe};
use crate::measure::runs::RunTable;
use crate::scenario::Source;
use crate::scenario::{Key, Name, Preset, PresetKind, Scenario, rebase};
use history::{History, Snapshot};

/// A terminal takes no longer line than this, so a longer command could not be pasted into one.
const LONGEST_COMMAND: usize = 4000;

#[derive(Clone, Debug)]
pub struct Document {
    /// What was opened.
    recipe: Recipe,
    now: Snapshot,
    history: History,
    pin: Option<Arc<Scenario>>,
    /// The board before the last change. For a run of moves of one lever, it is the board before the first of them.
    before: Option<Arc<Scenario>>,
    last_change: LastChange,
    /// The selected link of the chain, once the user has selected one.
    pub link_id: Option<LinkId>,
    /// The branch that the selected link is on, and whether the curve and Why show that branch alone.
    pub branch: Option<Name>,
    pub shows_one_branch: bool,
}

#[derive(Clone, Debug, PartialEq)]
enum LastChange {
    /// The user has moved on since, or nothing has changed yet.
    None,
    By(Lever),
    Other,
}

impl Document {
    pub fn open(recipe: Recipe) -> Result<Self> {
        let scenario = recipe.build()?;
        Ok(Self { recipe, ..Self::of(scenario, None) })
    }

    /// A document that no layers gave, with changes measured from `before`.
    pub fn of(scenario: Scenario, before: Option<Arc<Scenario>>) -> Self {
        Self {
            recipe: Recipe::default(),
            now: Snapshot::new(scenario, None),
            history: History::default(),
            pin: None,
            before,
            last_change: LastChange::None,
            link_id: None,
            branch: None,
            shows_one_branch: false,
        }
    }

    pub fn scenario(&self) -> &Arc<Scenario> {
        &self.now.scenario
    }

    pub fn recipe(&self) -> &Recipe {
        &self.recipe
    }

    /// The name and the runs of the results or traces that the board stands on, if it does.
    pub fn recorded_runs(&self) -> Option<(&str, &Arc<RunTable>)> {
        self.recipe.recorded_runs().filter(|_| self.now.task.is_none())
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    /// The layers that the board stands on: those that were opened, unless a built-in task has taken their place.
    pub fn layers(&self) -> Recipe {
        match self.now.task {
            Some(task) => Recipe::of(vec![NamedLayer::Preset(task)]),
            None => self.recipe.clone(),
        }
    }

    /// What the layers give under the strategy that was picked last. Setup marks the keys that differ from it.
    pub fn baseline(&self) -> Scenario {
        let layers = Recipe::of(self.layers().inputs).build().unwrap_or_default();
        match self.scenario().lineage.strategy {
            Some(picked) if layers.lineage.strategy != Some(picked) => layers.with_strategy(picked),
            _ => layers,
        }
    }

    /// The command line that opens this board again, unless it would be too long to use.
    pub fn command(&self) -> Option<String> {
        Some(self.layers().command(self.scenario())).filter(|command| command.len() <= LONGEST_COMMAND)
    }

    /// Whether the last thing that happened was a change, which the screen should then explain.
    pub fn has_just_changed(&self) -> bool {
        self.last_change != LastChange::None
    }

    /// Ends a run of moves of one lever, so that the next move is measured from here.
    pub fn end_move(&mut self) {
        self.last_change = LastChange::None;
    }

    /// Puts a scenario on the board, where undo can take it back. `mover` is the lever that made it, if one did.
    pub fn commit(&mut self, mut scenario: Scenario, moved_lever: Option<Lever>) {
        if let Some(key) = moved_lever.as_ref().and_then(Lever::key) {
            scenario.record_source(key, Source::User);
        }
        let change = moved_lever.map_or(LastChange::Other, LastChange::By);
        self.change_to(self.now.with(scenario), change);
    }

    /// Switches between textbook and calibrated values. The next switch brings back exactly what this one replaced.
    pub fn switch_calibration(&mut self) {
        let present = self.scenario();
        let earlier = self.now.before_switch.as_ref().map(|before| present.with_calibration_of(before));
        let next = match earlier.filter(|earlier| earlier != &**present) {
            Some(earlier) => Snapshot::new(earlier, self.now.task),
            None => {
                let switched = if present.is_calibrated() { present.textbook() } else { present.calibrated() };
                Snapshot { before_switch: Some(Arc::clone(present)), ..self.now.with(switched) }
            }
        };
        self.change_to(next, LastChange::Other);
    }

    /// Puts a key back as it was opened, or as calibration has it since. It is then the user's only if it was so then.
    pub fn restore(&mut self, key: Key) -> Result<()> {
        let baseline = if self.scenario().is_calibrated() { self.baseline().calibrated() } else { self.baseline() };
        let mut scenario = key.with(self.scenario(), key.get(&baseline))?;
        scenario.record_source(key, baseline.own_source(key));
        self.change_to(self.now.with(scenario), LastChange::By(Lever::Key(key)));
        Ok(())
    }

    fn change_to(&mut self, new: Snapshot, change: LastChange) {
        if new.scenario == self.now.scenario {
            // Only the sources can have changed, and that is nothing to undo.
            self.now = new;
            return;
        }
        let old = std::mem::replace(&mut self.now, new);
        let continues_a_move = matches!(change, LastChange::By(_)) && change == self.last_change;
        if !continues_a_move {
            self.before = Some(Arc::clone(&old.scenario));
        }
        self.last_change = change;
        self.history.record(old, &self.now);
    }

    /// Takes a built-in task, under the design that is on the board. A pattern brings its design, and takes it away.
    pub fn use_task(&mut self, preset: &'static Preset) -> Result<()> {
        let mut scenario = Scenario::default();
        preset.apply(&mut scenario)?;
        if preset.kind != PresetKind::Pattern {
            scenario = scenario.with_design_of(&self.chosen_design());
        }
        if self.scenario().is_calibrated() {
            scenario = scenario.calibrated();
        }
        self.change_to(Snapshot::new(scenario, Some(preset)), LastChange::Other);
        // Figures on different tasks are not worth comparing.
        self.before = None;
        self.link_id = None;
        self.shows_one_branch = false;
        self.end_move();
        Ok(())
    }

    /// Takes a whole board that was made on a built-in task, as one change that undo can take back.
    pub fn replace(&mut self, scenario: Arc<Scenario>, task: &'static Preset) {
        self.change_to(Snapshot { scenario, task: Some(task), before_switch: None }, LastChange::None);
        self.before = None;
        self.link_id = None;
        self.shows_one_branch = false;
    }

    /// The board without the settings that came with a pattern.
    fn chosen_design(&self) -> Scenario {
        let mut design = Scenario::clone(self.scenario());
        for input in &self.layers().inputs {
            if let NamedLayer::Preset(pattern) = input
                && pattern.kind == PresetKind::Pattern
            {
                design.drop_design_of(pattern);
            }
        }
        design
    }

    /// Goes back to what was opened.
    pub fn reset(&mut self) -> Result<()> {
        let opened = Snapshot::new(self.recipe.build()?, None);
        self.change_to(opened, LastChange::Other);
        Ok(())
    }

    /// Returns whether there was anything to undo.
    pub fn undo(&mut self) -> bool {
        let earlier = self.history.undo(&self.now);
        self.return_to(earlier)
    }

    /// Returns whether there was anything to redo.
    pub fn redo(&mut self) -> bool {
        let later = self.history.redo(&self.now);
        self.return_to(later)
    }

    fn return_to(&mut self, snapshot: Option<Snapshot>) -> bool {
        let Some(snapshot) = snapshot else { return false };
        let old = std::mem::replace(&mut self.now, snapshot);
        self.before = (old.task == self.now.task).then_some(old.scenario);
        self.last_change = LastChange::Other;
        true
    }

    pub fn is_pinned(&self) -> bool {
        self.pin.is_some()
    }

    pub fn pin(&mut self, design: Scenario) {
        self.pin = Some(Arc::new(design));
    }

    pub fn toggle_pin(&mut self) {
        self.pin = if self.is_pinned() { None } else { Some(Arc::clone(self.scenario())) };
    }

    /// What to call the design that changes are measured from.
    pub fn reference_label(&self) -> &'static str {
        match &self.pin {
            // Only a built-in strategy has a name that tells the pin from the board.
            Some(pin) => pin.built_in().map_or("the pin", |preset| &preset.title),
            None => "before",
        }
    }

    /// The design that changes are measured from: the pin on the present task, or else the board as it was before.
    pub fn reference(&self) -> Option<Arc<Scenario>> {
        match &self.pin {
            Some(pin) => Some(Arc::new(self.scenario().with_pinned(pin))),
            None => self.before.clone().filter(|before| !before.has_settings_of(self.scenario())),
        }
    }

    /// The scenario has been saved, and these layers open it.
    pub fn saved_as(&mut self, recipe: Recipe) {
        self.recipe = recipe;
        self.now.task = None;
    }

    /// Takes layers that were read again, and returns whether they had changed.
    ///
    /// Levers that were moved on the board stay where they are, unless the edit moved them too.
    pub fn follow(&mut self, reread: Recipe) -> Result<bool> {
        let old = self.recipe.build()?;
        let new = reread.build()?;
        self.recipe = reread;
        let has_changed = new != old;
        let scenario = match self.now.task {
            Some(_) if !has_changed => return Ok(false),
            Some(_) => new,
            None => rebase(&old, self.scenario(), &new),
        };
        let next = if has_changed { Snapshot::new(scenario, None) } else { self.now.with(scenario) };
        self.change_to(next, LastChange::Other);
        Ok(has_changed)
    }
}
