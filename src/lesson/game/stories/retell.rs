//! Puts the words of a refund request into the story of any simulated run that has `support-desk`'s steps.

use super::{MADE_UP, STEPS, tell};
use crate::analysis::simulate::story::Story;
use crate::engine::simulation::Ending;
use crate::scenario::Scenario;

/// Any other scenario's story is left as it is. `number` chooses the request.
pub fn retell(story: &mut Story, scenario: &Scenario, number: u64) {
    let names = scenario.task.steps.list().iter().map(|step| step.name.as_deref().unwrap_or_default());
    if !names.eq(STEPS) {
        return;
    }
    // Whether each step is wrong in the attempt in hand, and whether it stays wrong once that attempt has been judged.
    let mut is_wrong = [false; STEPS.len()];
    let mut stays_wrong = is_wrong;
    let mut next_line = 0;
    for link in &story.links {
        if link.line != next_line {
            is_wrong = stays_wrong;
        }
        next_line = link.line + 1;
        let Some(place) = STEPS.iter().position(|step| *step == link.name) else { continue };
        let (leans_to, text) = &mut story.lines[link.line];
        stays_wrong[place] = *leans_to == Some(Ending::Silent);
        is_wrong[place] = stays_wrong[place] || !link.is_right;
        let slipped: Vec<_> = (0..STEPS.len()).filter(|step| is_wrong[*step]).collect();
        let told = &tell(number, &slipped, false).lines[place].text;
        *text = match text.split_once(": ").filter(|_| is_wrong[place]) {
            Some((_, verdict)) => format!("{}: {told} ({verdict})", link.name),
            None => format!("{}: {told}", link.name),
        };
    }
    story.links.clear();
    story.lines.insert(0, (None, tell(number, &[], false).request));
    story.note = Some(MADE_UP);
}
