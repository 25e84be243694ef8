//! Layers whose task is replaced by a later layer's, so that their steps and accuracy count for nothing.

use super::recipe::{NamedLayer, Recipe};
use crate::base::text::quote;
use crate::scenario::{Key, Section, fields};

impl NamedLayer {
    /// Whether this is a file of results or a table of steps, which is given for nothing but its task.
    fn is_data(&self) -> bool {
        matches!(self, Self::File { loaded, .. } if !loaded.editable)
    }

    pub fn holds_results(&self) -> bool {
        matches!(self, Self::File { loaded, .. } if loaded.is_fitted())
    }

    pub fn holds_traces(&self) -> bool {
        matches!(self, Self::File { loaded, .. } if loaded.imported.is_some())
    }

    fn sets(&self, wanted: Key) -> bool {
        self.layer().entries().any(|(key, _)| key == wanted)
    }

    fn gives_steps(&self) -> bool {
        self.layer().steps().is_some() || self.sets(Key::from(&fields::TASK_STEPS))
    }

    fn gives_task_accuracy(&self) -> bool {
        self.sets(Key::from(&fields::TASK_ACCURACY))
    }

    /// Whether no step is left to take its accuracy from an earlier layer.
    fn gives_every_accuracy(&self) -> bool {
        let listed = self.layer().steps().map_or(&[][..], |steps| steps.list());
        self.holds_traces()
            || self.gives_task_accuracy()
            || (!listed.is_empty() && listed.iter().all(|step| step.accuracy.is_some()))
    }

    /// Whether nothing is left of an earlier layer's steps and accuracy, once this one is laid over it.
    fn replaces_task_of(&self, earlier: &Self) -> bool {
        let has_task = earlier.gives_steps() || earlier.gives_task_accuracy();
        let steps_go = self.gives_steps() || !earlier.gives_steps();
        let accuracy_goes = self.gives_every_accuracy() || !earlier.gives_task_accuracy();
        has_task && steps_go && accuracy_goes
    }

    /// Whether two files make sense only side by side: both are data, or the later leaves nothing of the earlier.
    pub fn is_rival_of(&self, earlier: &Self) -> bool {
        let are_files = matches!((self, earlier), (Self::File { .. }, Self::File { .. }));
        let is_overruled = |(key, _): (Key, _)| key.field.section == Section::Top || self.sets(key);
        let models = |layers: &[&Self]| {
            Recipe::of(layers.iter().copied().cloned().collect()).build().ok().map(|scenario| scenario.models)
        };
        let leaves_nothing =
            || earlier.layer().entries().all(is_overruled) && models(&[self]) == models(&[earlier, self]);
        are_files && self.replaces_task_of(earlier) && ((self.is_data() && earlier.is_data()) || leaves_nothing())
    }
}

impl Recipe {
    /// A warning for each layer whose task is replaced, where either of the two is a file of results or a table.
    pub fn notes_on_replaced_tasks(&self) -> Vec<String> {
        let note = |(place, earlier): (usize, &NamedLayer)| {
            let replaces =
                |later: &&NamedLayer| (later.is_data() || earlier.is_data()) && later.replaces_task_of(earlier);
            let later = self.inputs[place + 1..].iter().find(replaces)?;
            let (first, second) = (earlier.name(), later.name());
            let help = match (earlier.holds_results(), later.holds_results()) {
                (true, true) => format!("To compare the two runs: {}", ab_command(earlier, later)),
                (_, true) if earlier.holds_traces() => join_command(earlier, later),
                (true, _) if later.holds_traces() => join_command(later, earlier),
                (false, true) => "To fit those steps to these results, give both to `agentboard fit`".into(),
                _ => "To rank the two, give each to `agentboard compare --with`".into(),
            };
            Some(format!("{first}: its steps and accuracy are not used, as {second} replaces them. {help}"))
        };
        self.inputs.iter().enumerate().filter_map(note).collect()
    }

    /// The places of the files that stand for different designs, and so cannot be layers of one. None, or several.
    pub fn rival_files(&self) -> Vec<usize> {
        let inputs = &self.inputs;
        let has_rival = |place: &usize| {
            inputs[..*place].iter().any(|earlier| inputs[*place].is_rival_of(earlier))
                || inputs[place + 1..].iter().any(|later| later.is_rival_of(&inputs[*place]))
        };
        (0..inputs.len()).filter(has_rival).collect()
    }

    /// The same without the layers at these places.
    pub fn without(&self, is_dropped: impl Fn(usize) -> bool) -> Self {
        let kept = self.inputs.iter().enumerate().filter(|(place, _)| !is_dropped(*place));
        Self { inputs: kept.map(|(_, input)| input.clone()).collect(), ..self.clone() }
    }
}

/// The command that pairs two runs by task.
pub fn ab_command(a: &NamedLayer, b: &NamedLayer) -> String {
    format!("agentboard ab {} {}", quote(a.name()), quote(b.name()))
}

fn join_command(traces: &NamedLayer, results: &NamedLayer) -> String {
    format!("To use both: agentboard import {} --results {}", quote(traces.name()), quote(results.name()))
}
