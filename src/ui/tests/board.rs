//! The first screen.

use super::{Session, open};
use crate::analysis::lever::Lever;
use crate::engine::Figure;
use crate::scenario::{PresetKind, preset};
use crate::ui::input::UserInput;
use crate::ui::jobs::Queue;

impl Session {
    /// Clicks this many columns to the right of where a text starts.
    fn click_beside(&mut self, text: &str, columns: u16) -> &mut Self {
        let screen = self.screen(120, 36);
        let (row, line) = (0..).zip(screen.lines()).find(|(_, line)| line.contains(text)).unwrap();
        let column = line[..line.find(text).unwrap()].chars().count() as u16 + columns;
        self.input(UserInput::Click(self.clicks.action_at(column, row)));
        self.wait_for(&Queue::ALL)
    }

    fn is_on(&self, key: &str) -> bool {
        self.lever() == Some(Lever::parse(key, self.app().scenario()).unwrap())
    }
}

#[test]
fn the_six_levers_the_outcomes_and_both_pictures_are_always_there() {
    for words in ["support-desk react", "tool-sprawl multi-agent", "support-desk fan-out", "orchestrator"] {
        let mut app = open(words);
        for keys in ["", "→", "↑*9", "↓*12"] {
            let levers = ["θ Prompt", "U State update", "A Actions", "F Inference", "C Collaboration", "λ Cost weight"];
            app.keys(keys).shows(&levers).shows(&[
                "Safeguards",
                "+ Task",
                "+ More",
                " right",
                "Score ",
                "Right so far",
            ]);
        }
    }
    let screen = open("support-desk react").screen(120, 36);
    assert!(["locked", "parts", "topology", "stopped", "aper"].iter().all(|word| !screen.contains(word)), "{screen}");
}

#[test]
fn the_first_press_of_right_changes_a_figure() {
    let tasks = preset::of_kind(PresetKind::Task).map(|task| task.name);
    for words in tasks.chain(["support-desk multi-agent", "support-desk fan-out"]) {
        let mut app = open(words);
        let before = app.app().context().solved().figures;
        assert_ne!(app.keys("→").app().context().solved().figures, before, "{words}");
    }
    assert!(open("support-desk react").is_on("strategy.partition"));
}

#[test]
fn previews_are_in_success_until_another_figure_is_chosen() {
    let mut app = open("support-desk react");
    app.shows(&["would be right", "70.2%"]);
    assert_eq!(app.app().rank_by, Figure::Score);
    app.keys("b").shows(&["would score", "0.152"]).keys("b").shows(&["Paper's score"]);
    assert_eq!(app.app().rank_by, Figure::PaperScore);
}

#[test]
fn a_move_that_changes_nothing_says_why() {
    open("support-desk react").keys("@strategy.prompt →").shows(&["That changes no figure: dynamic acts as tuned"]);
    let mut app = open("task.steps=3 task.added_tokens=100");
    app.keys("p @strategy.update →").shows(&["That changes no figure: the history never outgrows"]);
}

#[test]
fn the_cursor_stays_with_its_lever_while_rows_come_and_go() {
    let mut app = open("support-desk react");
    assert!(app.keys("→ @strategy.inference u").is_on("strategy.inference"));
    assert!(app.keys("r @strategy.topology u").is_on("strategy.partition"));
}

#[test]
fn a_steps_levers_follow_a_click_on_another_step() {
    let mut app = open("support-desk react");
    app.keys("m").click("refund ").keys("@task.step.refund.accuracy Enter :80 Enter");
    app.has("support-desk react task.step.refund.accuracy=0.8");
}

#[test]
fn a_click_does_what_is_under_it_and_nothing_else() {
    let mut app = open("support-desk react");
    app.click_beside("global", 30).click("Actions").has("support-desk react");
    app.click_beside("←→", 1).has("support-desk react strategy.partition=graph");
    app.click("←→").has("support-desk react");
    assert!(app.click("↑↓").is_on("strategy.update"));
    app.click("+ More").shows(&["fine-tuned", "paper's score", "all costs"]).click("Esc back").shows(&["θ Prompt"]);
}

#[test]
fn a_typed_mean_accuracy_is_reached_or_explained() {
    let mut app = open("support-desk");
    app.keys("T Enter :50% Enter");
    assert!((app.app().scenario().task.mean_accuracy() - 0.5).abs() < 1e-10);
    open("support-desk task.step.reply.accuracy=1").keys("T Enter :5% Enter").shows(&["no lower than 12.5%"]);
}

#[test]
fn a_lever_that_forks_dependent_steps_is_remarked_on() {
    open("support-desk fan-out").shows(&["runs steps side by side that may depend"]);
    assert!(open("deep-research fan-out").app().context().solved().warnings.is_empty());
}

#[test]
fn one_note_is_shown_and_a_key_lists_them_all() {
    let mut app = open("support-desk react strategy.rounds=2 strategy.parts=5");
    app.shows(&["strategy.rounds is locked", "2 notes", "! notes"]);
    app.keys("!").shows(&["strategy.rounds is locked", "strategy.parts is locked"]);
    assert!(!app.keys("Esc").screen(80, 24).contains("is locked"));
}

#[test]
fn the_tour_ends_on_the_board_that_was_made() {
    let mut app = open("ten-agents");
    app.keys("i Space*3 ↓ ↓ → Space Space").has("support-desk react strategy.partition=graph");
    assert!(app.app().play().is_none());
    app.keys("u").has("ten-agents");
}

#[test]
fn a_phone_has_the_outcomes_and_then_the_structure() {
    let mut app = open("support-desk react");
    app.host.theme.is_picture_only = true;
    insta::assert_snapshot!("board_phone", format!("{}\n{}", app.screen(42, 18), app.keys("→").screen(42, 18)));
}
