//! Which settings of a strategy act as others. The engine, the locks and the search all ask here.

use super::types::{Inference, Partition, Prompt, Scenario, Strategy, Task, Topology};

impl Strategy {
    /// The strategy that a run follows: each setting that cannot take effect is replaced by the one that it acts as.
    /// `steps` is the length of the run, and `has_lanes` says whether any step has a lane label.
    pub fn in_force(mut self, steps: u32, has_lanes: bool) -> Self {
        // Each part holds at least one step.
        self.parts = self.parts.min(steps);
        if has_lanes {
            // The labels say what runs side by side, and a lead, if there are agents, briefs each part.
            self.topology = Topology::Hierarchy;
        }
        if self.partition != Partition::Agents {
            // Only agents negotiate, and only agents have a lead.
            self.rounds = 0;
            if self.topology == Topology::Hierarchy {
                self.topology = Topology::Chain;
            }
        }
        if self.partition == Partition::Global {
            // With no nodes or roles, there is nothing to vary the prompt or the inference by.
            if self.prompt == Prompt::Dynamic {
                self.prompt = Prompt::Tuned;
            }
            if self.inference == Inference::Mixed {
                self.inference = Inference::React;
            }
        }
        self
    }
}

impl Task {
    /// Whether lane labels lay out every path.
    pub(super) fn lanes_decide(&self) -> bool {
        self.every_path_has(|step| step.lane.is_some())
    }

    /// The most lanes that `lane` labels put side by side, on any path. A fork has two or more.
    pub fn widest_labelled_fork(&self) -> u32 {
        if !self.steps.has_lanes() {
            return 0;
        }
        let on_path = |branch| {
            let (mut widest, mut lanes, mut previous) = (0, 0, None);
            for lane in self.steps.list().iter().filter(|step| step.is_on(branch)).map(|step| step.lane.as_ref()) {
                lanes = if lane.is_none() { 0 } else { lanes + u32::from(lane != previous) };
                widest = widest.max(lanes);
                previous = lane;
            }
            widest
        };
        self.branch_names().map(|name| on_path(Some(name))).max().unwrap_or_else(|| on_path(None))
    }

    /// Whether lane or part labels lay out every path, under a partition.
    pub fn labels_decide(&self) -> bool {
        self.every_path_has(|step| step.lane.is_some() || step.part.is_some())
    }
}

impl Scenario {
    /// What `strategy` comes to on every path of this scenario's task.
    pub(super) fn strategy_in_force(&self, mut strategy: Strategy) -> Strategy {
        if strategy.topology == Topology::Parallel && self.task.labels_decide() {
            // Parts that are made by `part` labels run in order.
            strategy.topology = Topology::Hierarchy;
        }
        strategy.in_force(self.task.steps.total(), self.task.lanes_decide())
    }
}
