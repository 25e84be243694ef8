//! The chain in words: what each link is called, where checkpoints stand, and the paper's equation.

use crate::analysis::wording::words;
use crate::base::text::grouped;
use crate::engine::{Block, Chain, Figures, LinkInRun, Role, RunPath};
use crate::scenario::{Inference, Partition, Topology};

/// What a part is called: its lane label, or "node 2", "agent 2".
pub fn part_name(chain: &Chain, part: usize) -> String {
    let noun = match chain.strategy.partition {
        Partition::Global if chain.parts.len() == 1 => return "one loop".into(),
        Partition::Global => "part",
        Partition::Graph => "node",
        Partition::Agents => "agent",
    };
    chain.parts[part].label.clone().unwrap_or_else(|| format!("{noun} {}", part + 1))
}

/// "3 of 5 needed", if this part is a lane of a fork that has some to spare.
pub fn lanes_needed(chain: &Chain, part: usize) -> Option<String> {
    let part = &chain.parts[part];
    let lanes = part.fork.as_ref().filter(|_| part.spare_lanes > 0)?.len() as u64;
    Some(format!("{} of {} needed", grouped(lanes - u64::from(part.spare_lanes)), grouped(lanes)))
}

/// What some neighbouring steps of one entry are called. `first` counts from the block's first step.
pub fn steps_name(path: RunPath, block: &Block, first: u32, count: u32) -> String {
    let Some(detail) = block.detail else { return "merge".into() };
    let steps = &path.scenario.task.steps;
    let span = |from: u32| if count == 1 { format!("{from}") } else { format!("{from}–{}", from + count - 1) };
    match steps.list().get(detail.entry as usize) {
        None => format!("step{} {}", if count == 1 { "" } else { "s" }, span(block.step + first + 1)),
        Some(entry) if entry.times() == count => steps.label(detail.entry as usize),
        Some(_) => format!("{} #{}", steps.label(detail.entry as usize), span(detail.offset + first + 1)),
    }
}

pub fn name(path: RunPath, link: usize) -> String {
    let block = path.chain.block_of(link);
    let part = || part_name(path.chain, block.part);
    match path.chain.links[link].role {
        Role::Step | Role::Merge => steps_name(path, block, 0, block.count),
        Role::Report => format!("report from {}", part()),
        role => format!("{} to {}", role.word(), part()),
    }
}

/// What one execution of a link is called: "step 4", where the link itself is "steps 2–9".
pub fn name_in_run(path: RunPath, place: LinkInRun) -> String {
    match path.chain.links[place.link].role {
        Role::Step => steps_name(path, path.chain.block_of(place.link), place.nth, 1),
        _ => name(path, place.link),
    }
}

/// The paper's equation for this design.
pub fn equation(chain: &Chain) -> String {
    let step = if chain.strategy.inference == Inference::React {
        "∫ P(aᵢ|tᵢ,sᵢ₋₁) P(tᵢ|sᵢ₋₁) dtᵢ"
    } else {
        "P(aᵢ|sᵢ₋₁)"
    };
    let product = match (chain.strategy.partition, chain.strategy.topology) {
        (Partition::Global, _) => format!("∏ {step}"),
        (Partition::Graph, _) => format!("∏ P(route) · ∏ {step}"),
        (Partition::Agents, Topology::Chain) => "∏ [ P(c_K|a_L) · P(a_K|c_K) ]".into(),
        (Partition::Agents, _) => "∏ [ P(c_L|a_L) · P(a_K|c_L) · P(c_K|a_K) ]".into(),
    };
    let merges = chain.links.iter().any(|link| link.role == Role::Merge);
    let merge = if merges { " · P(merge|results)" } else { "" };
    let finish = if can_fail(chain) { " · ∏ P(finishes)" } else { "" };
    format!("P(a|c) = {product}{merge}{finish}")
}

/// Whether any link can end with no answer.
pub fn can_fail(chain: &Chain) -> bool {
    chain.links.iter().any(|link| link.fails.total() > 0.0)
}

/// The chance that every link finishes and is right at the first try, on a request of average difficulty.
pub fn product(chain: &Chain) -> f64 {
    let possible = chain.links.iter().all(|link| link.accuracy > 0.0 && link.finishes > 0.0);
    let product: f64 =
        chain.walk().map(|(block, link)| (link.accuracy * link.finishes).powi(block.count as i32)).product();
    if possible { product.max(f64::MIN_POSITIVE) } else { 0.0 }
}

/// The equation's factors as numbers, with at most `most` of them written out, and their product.
pub fn numbers(chain: &Chain, most: usize) -> String {
    let mut factors: Vec<(f64, u32)> = Vec::new();
    let accuracies = chain.walk().map(|(block, link)| (link.accuracy, block.count));
    let failing = chain.walk().filter(|(_, link)| link.fails.total() > 0.0);
    for (factor, times) in accuracies.chain(failing.map(|(block, link)| (link.finishes, block.count))) {
        match factors.last_mut() {
            Some((last, count)) if (*last - factor).abs() < 1e-12 => *count += times,
            _ => factors.push((factor, times)),
        }
    }
    let written = |&(accuracy, count): &(f64, u32)| {
        // Enough decimals to show the first digit that is not a nine, and one more where a power magnifies the rounding.
        let error = (1.0 - accuracy).max(1e-7);
        let first_not_nine = (-error.log10() - 1e-9).ceil() as usize;
        let digits = first_not_nine.max(3) + usize::from(count > 1);
        let number = if accuracy == 1.0 { "1".into() } else { format!("{accuracy:.digits$}") };
        if count > 1 { format!("{number}^{count}") } else { number }
    };
    let mut terms: Vec<String> = factors.iter().take(most).map(written).collect();
    if factors.len() > most {
        let rest: u32 = factors[most..].iter().map(|(_, count)| count).sum();
        terms.push(format!("({} more)", grouped(rest.into())));
    }
    format!("= {} = {}", terms.join(" × "), words::percent(product(chain)))
}

/// Why success is not the plain product, if it is not.
pub fn beyond_product(path: RunPath, figures: &Figures) -> Option<String> {
    let whole_run = &path.scenario.whole_run;
    let mut failing = path.tree.stages.iter().filter(|stage| stage.can_fail());
    let is_redone = failing.any(|stage| whole_run.restarts > 0 || words::redoes_failures(path.tree.guard_of(stage)));
    let guarded = path.tree.has_checkpoint() || whole_run.gate.on || is_redone;
    let needed = (0..path.chain.parts.len()).find_map(|part| lanes_needed(path.chain, part));
    let remedies = match (needed, guarded) {
        (Some(needed), true) => Some(format!("Spare lanes ({needed}) and safeguards")),
        (Some(needed), false) => Some(format!("Spare lanes ({needed})")),
        (None, true) => Some("Safeguards".into()),
        (None, false) => None,
    };
    let cause = match (remedies, path.scenario.task.spread > 0.0) {
        (Some(remedies), true) => format!("{remedies}, and failures gathering on hard requests, make"),
        (Some(remedies), false) => format!("{remedies} make"),
        (None, true) => "Failures gather on hard requests, which makes".into(),
        (None, false) => return None,
    };
    let [right, silent, stopped] = [figures.success, figures.silent, figures.stopped].map(words::percent);
    Some(format!("{cause} that {right} right, {silent} silently wrong and {stopped} stopped."))
}
