//! The built-in tasks, strategies, patterns and calibrations.

use std::sync::LazyLock;

use super::edit::with_sources_of;
use super::key::{Key, KeyScope};
use super::layer::Layer;
use super::section::Section;
use super::source::Source;
use super::steps::Step;
use super::types::{Lineage, Scenario, Strategy};
use crate::base::error::{Result, SourceText};
use crate::base::text::normal;
use crate::scenario::Tag;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PresetKind {
    Task,
    Strategy,
    /// A task together with its design. It is laid over other layers just as a copy of its file would be.
    Pattern,
    /// Values from public results, for any task and design.
    Calibration,
}

impl PresetKind {
    pub fn word(self) -> &'static str {
        match self {
            Self::Task => "task",
            Self::Strategy => "strategy",
            Self::Pattern => "pattern",
            Self::Calibration => "calibration",
        }
    }
}

#[derive(Debug)]
pub struct Preset {
    /// What users type.
    pub name: &'static str,
    pub kind: PresetKind,
    pub title: String,
    pub description: String,
    pub layer: Layer,
}

macro_rules! files {
    ($kind:ident, $folder:literal: $($name:literal)*) => {
        [$((PresetKind::$kind, $name, include_str!(concat!("../../presets/", $folder, "/", $name, ".toml")))),*]
    };
}

static PRESETS: LazyLock<Vec<Preset>> = LazyLock::new(|| {
    let tasks = files!(Task, "tasks":
        "support-desk" "code-change" "deep-research" "tool-sprawl" "quick-answer" "ten-agents" "invoice-intake"
        "blank");
    let strategies = files!(Strategy, "strategies":
        "react" "composable" "deep-thinking" "fine-tuned" "control-flow" "multi-agent" "collaborative" "fan-out"
        "naive-chain" "four-layers");
    let patterns = files!(Pattern, "patterns":
        "router" "coding-loop" "cascade" "sample-and-filter" "draft-and-review" "corrective-rag" "orchestrator"
        "judge-panel" "research-team" "fix-until-green" "plan-and-execute" "approval" "long-session");
    let calibrations = files!(Calibration, "calibrations": "calibrated" "llm-judge" "test-suite");
    let load = |(kind, name, text): (PresetKind, &'static str, &str)| -> Result<Preset> {
        // A preset's kind gives its values their source, so none is guessed.
        let mut layer = Layer::parse(SourceText::new(name, text))?;
        layer.sources.get_or_insert_default();
        let mut alone = Scenario::default();
        layer.apply(&mut alone)?;
        Ok(Preset { name, kind, title: alone.name, description: alone.description, layer })
    };
    let all: Result<_> = tasks.into_iter().chain(strategies).chain(patterns).chain(calibrations).map(load).collect();
    all.unwrap_or_else(|error| unreachable!("a built-in preset is invalid: {error}"))
});

pub fn all() -> &'static [Preset] {
    &PRESETS
}

pub fn of_kind(kind: PresetKind) -> impl Iterator<Item = &'static Preset> + Clone {
    all().iter().filter(move |preset| preset.kind == kind)
}

pub fn find(name: &str) -> Option<&'static Preset> {
    let name = normal(name).replace('_', "-");
    all().iter().find(|preset| preset.name == name)
}

impl PartialEq for Preset {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Preset {
    pub fn apply(&'static self, scenario: &mut Scenario) -> Result<()> {
        match self.kind {
            PresetKind::Task | PresetKind::Pattern => return self.layer.apply_as_preset(scenario),
            PresetKind::Strategy => *scenario = scenario.with_strategy(self),
            PresetKind::Calibration => scenario.calibrate_with(self.name),
        }
        Ok(())
    }

    /// A task's or a pattern's file, with a record that its values are teaching values until they are edited.
    pub fn copy(&self) -> Result<String> {
        let mut scenario = Scenario::default();
        self.layer.apply_as_preset(&mut scenario)?;
        with_sources_of(self.layer.source.text.clone(), &scenario)
    }
}

impl Scenario {
    /// This task under a built-in strategy, which takes the place of `[strategy]` and of the last one's safeguards.
    pub fn with_strategy(&self, preset: &'static Preset) -> Self {
        let mut next = Self { strategy: Strategy::default(), ..self.clone() };
        let last_set = self.lineage.strategy.into_iter().flat_map(|last| last.layer.entries());
        for (key, set) in last_set {
            let displaced = self.lineage.displaced.iter().find(|(field, _)| *field == key.field);
            // A safeguard that has been moved since is the user's own, and stays.
            if let Some((field, before)) = displaced.filter(|_| key.get(self) == *set) {
                field.set(&mut next, before.clone());
            }
        }
        next.lineage = Lineage { strategy: Some(preset), displaced: Vec::new() };
        for (key, value) in preset.layer.entries().filter(|(key, _)| key.field.section != Section::Top) {
            if key.field.section != Section::Strategy {
                next.lineage.displaced.push((key.field, key.field.get(&next)));
            }
            key.field.set(&mut next, value.clone());
            next.record_source(key, Source::Preset);
        }
        next
    }

    /// This task under the strategy and safeguards of another scenario.
    pub fn with_design_of(&self, other: &Self) -> Self {
        let mut next = self.clone();
        // What a human costs and how good they are belongs to the task.
        let of_design = Section::Safeguards.fields().filter(|field| !field.has(Tag::Human));
        for field in of_design.chain(Section::WholeRun.fields()) {
            next.copy_value(field, other);
        }
        next.strategy = other.strategy;
        next.lineage = other.lineage.clone();
        next.adopt_models_of(other);
        next
    }

    /// Puts the settings that a pattern gave back to their defaults. Those of a strategy, or moved since, stay.
    pub fn drop_design_of(&mut self, pattern: &Preset) {
        let defaults = Self::default();
        let is_of_design = |key: &Key| {
            key.scope == KeyScope::Top
                && matches!(key.field.section, Section::Strategy | Section::Safeguards | Section::WholeRun)
        };
        for (key, value) in pattern.layer.entries().filter(|(key, _)| is_of_design(key)) {
            let is_replaced = self.lineage.strategy.is_some() && key.field.section == Section::Strategy;
            let is_as_given = !is_replaced && key.get(self) == *value;
            match self.lineage.displaced.iter_mut().find(|(field, _)| *field == key.field) {
                Some((_, displaced)) if displaced == value => *displaced = key.default_value(),
                Some(_) => {}
                None if is_as_given => self.copy_value(key.field, &defaults),
                None => {}
            }
        }
    }

    /// This task and λ under a pinned design, with its steps' checks and `instead` where they can be matched up.
    pub fn with_pinned(&self, pinned: &Self) -> Self {
        let mut next = self.with_design_of(pinned);
        let steps = &mut next.task.steps;
        let mut held = pinned.task.steps.clone();
        let has_design =
            |step: &Step| step.check.is_some() || step.instead_model.is_some() || step.instead_inference.is_some();
        if *steps != held && steps.total() == held.total() && steps.list().iter().chain(held.list()).any(has_design) {
            steps.unroll();
            held.unroll();
            for (step, held) in steps.list_mut().iter_mut().zip(held.list()) {
                step.check.clone_from(&held.check);
                step.instead_model = held.instead_model;
                step.instead_inference = held.instead_inference;
            }
            next.adopt_models_of(pinned);
        }
        next
    }

    pub fn task_title(&self) -> &str {
        if self.name.is_empty() { "Untitled task" } else { &self.name }
    }

    /// Whether the figures come from results, and nobody has said which design gave them.
    pub fn is_design_unknown(&self) -> bool {
        !self.known.design
    }

    /// The strategy that was measured, where the steps are named and its levers are unknown, as traces leave it.
    pub(crate) fn traced_strategy(&self) -> Option<Strategy> {
        let has_named_steps = self.task.steps.list().iter().any(|step| step.name.is_some());
        self.measured_with.filter(|_| self.is_design_unknown() && has_named_steps)
    }

    /// Whether nothing was scored, so that the accuracies only stand in for real ones.
    pub(crate) fn has_placeholders(&self) -> bool {
        !self.known.accuracy
    }

    /// Whether it is known how the errors are shared among the steps.
    pub(crate) fn knows_step_shares(&self) -> bool {
        self.known.accuracy && self.known.step_accuracy
    }

    /// The built-in strategy that the design is, unchanged.
    pub fn built_in(&self) -> Option<&'static Preset> {
        let matches = |preset: &&'static Preset| self.with_strategy(preset).has_settings_of(self);
        let guarded = self.safeguards.can_reject() || self.whole_run.gate.on || self.task.steps.checked() > 0;
        match self.lineage.strategy {
            Some(preset) => Some(preset).filter(matches),
            None => of_kind(PresetKind::Strategy).filter(|_| !guarded && !self.is_design_unknown()).find(matches),
        }
    }

    /// What the design is called: the built-in strategy that it is, or that it was changed from.
    pub fn design_title(&self) -> String {
        if self.is_design_unknown() && self.lineage.strategy.is_none() {
            let traced = self.traced_strategy();
            let has_other_design = self.strategy != self.measured_with.unwrap_or_default()
                || self.safeguards.can_reject()
                || self.whole_run.gate.on;
            // An agent may have been measured with its checks, and only the record of its runs can tell.
            let is_changed = if self.observed.is_some() { self.observed_as_is().is_none() } else { has_other_design };
            let title = if traced.is_some() { "As measured" } else { "Unknown design" };
            return format!("{title}{}", if is_changed { ", changed" } else { "" });
        }
        let changed =
            || self.lineage.strategy.map_or("Own design".into(), |preset| format!("{}, changed", preset.title));
        self.built_in().map_or_else(changed, |preset| preset.title.clone())
    }
}
