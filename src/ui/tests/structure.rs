//! The chain pane: each structure has its picture, and no preset's is cut or empty.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use crate::analysis::explain::outline::{LinkId, PathLinkId};
use crate::base::work::finish;
use crate::engine::tests::scenario;
use crate::scenario::preset::{self, PresetKind};
use crate::ui::action::{Action, DocumentAction};
use crate::ui::app::App;
use crate::ui::board;
use crate::ui::canvas::Canvas;
use crate::ui::widgets::picture;
use crate::ui::widgets::theme::Theme;

/// The pane in a narrow place, at 80x24, on a phone and at 120x36.
const SIZES: [(u16, u16); 4] = [(44, 7), (48, 8), (42, 10), (72, 18)];

fn app(words: &str) -> App {
    finish(App::of_scenario(scenario(words)))
}

/// The pane as text, and the links that clicks on it can select.
fn drawn(app: &App, (columns, rows): (u16, u16)) -> (String, Vec<PathLinkId>) {
    let area = Rect::new(0, 0, columns, rows);
    let mut buffer = Buffer::empty(area);
    let mut canvas = Canvas::new(&mut buffer, Theme::default());
    board::draw_chain(&mut canvas, area, app.board(), &app.context());
    let link_of = |(_, action)| match action {
        Action::Document(DocumentAction::SelectLink(at)) => Some(at),
        _ => None,
    };
    let clicks = canvas.targets.into_iter().filter_map(link_of).collect();
    (picture::text(&buffer, false), clicks)
}

fn pane(app: &App, size: (u16, u16)) -> String {
    drawn(app, size).0
}

/// Every task with every strategy, and every pattern under each setting of A.
fn designs() -> Vec<String> {
    let with_strategies = |task: &'static str| {
        preset::of_kind(PresetKind::Strategy).map(move |strategy| format!("{task} {}", strategy.name))
    };
    let with_partitions =
        |pattern: &'static str| ["global", "graph", "agents"].map(|own| format!("{pattern} strategy.partition={own}"));
    let tasks = preset::of_kind(PresetKind::Task).flat_map(|task| with_strategies(task.name));
    tasks.chain(preset::of_kind(PresetKind::Pattern).flat_map(|pattern| with_partitions(pattern.name))).collect()
}

fn holds(pane: &str, texts: &[&str]) {
    for text in texts {
        assert!(pane.contains(text), "no `{text}` in\n{pane}");
    }
}

#[test]
fn each_structure_has_its_own_title_and_picture() {
    let pictures = [
        ("react", ["One agent in a loop", "think ─▸ act ─▸ observe", "8 steps, 40 tools"]),
        ("control-flow", ["A graph of 4 nodes", "┌", "◇"]),
        ("multi-agent strategy.topology=chain", ["A relay of 3 agents", "agent 3", "handoff"]),
        ("multi-agent", ["A team with a lead", "─  lead  ─", "agent 3"]),
    ];
    for (strategy, texts) in pictures {
        let app = app(&format!("support-desk {strategy}"));
        holds(&pane(&app, SIZES[0]), &texts);
        for size in SIZES {
            holds(&pane(&app, size), &[texts[0], "weakest"]);
        }
    }
}

#[test]
fn no_preset_is_cut_or_empty_or_hides_a_lane() {
    for words in designs() {
        let app = app(&words);
        let solved = app.context().solved();
        for size in SIZES {
            let (pane, clicks) = drawn(&app, size);
            assert!(!pane.contains('…'), "{words}\n{pane}");
            for path in solved.compiled.paths() {
                for part in &path.chain.parts {
                    let link_id = LinkId::step(part.steps.start);
                    let path = if link_id.step < solved.shared_steps { 0 } else { path.number };
                    assert!(clicks.contains(&PathLinkId { path, link_id }), "{words}\n{pane}");
                }
            }
            let has_check = solved.compiled.paths().any(|path| path.tree.has_checkpoint());
            assert!(!has_check || pane.contains('◆'), "{words}\n{pane}");
        }
    }
}

#[test]
fn safeguards_loops_and_talk_are_named_in_words() {
    let named = [
        ("ten-agents four-layers", &["3 of 4 votes", "1 retry", "a human"][..]),
        ("support-desk collaborative", &["2 rounds of talk"]),
        ("research-team", &["3 of 5 needed", "about 6 turns, at most 15", "forums"]),
        ("judge-panel", &["5 judges"]),
        ("cascade", &["large"]),
    ];
    for (words, texts) in named {
        for size in SIZES {
            holds(&pane(&app(words), size), texts);
        }
    }
}

#[test]
fn a_bar_keeps_its_length_when_another_link_changes() {
    let bar_of_first = |accuracy: f64| {
        let pane = pane(&app(&format!("support-desk task.step.decide.accuracy={accuracy}")), (72, 18));
        let row = pane.lines().find(|row| row.contains("classify")).unwrap();
        row.chars().filter(|glyph| ('█'..='▏').contains(glyph)).collect::<String>()
    };
    assert!(!bar_of_first(0.99).is_empty());
    assert_eq!(bar_of_first(0.99), bar_of_first(0.6));
}

#[test]
fn any_pane_is_drawn_within_its_border() {
    let designs = [
        "task.steps=10000 safeguards.gate=true whole_run.gate=true",
        "task.steps=500 fan-out strategy.parts=12",
        "task.steps=500 control-flow strategy.parts=12 strategy.topology=parallel",
        "approval strategy.partition=agents",
        "invoice-intake control-flow",
        "research-team whole_run.gate=true",
    ];
    for app in designs.map(app) {
        for (columns, rows) in
            (0..130).step_by(7).flat_map(|columns| [0, 2, 3, 4, 5, 7, 12, 30].map(|rows| (columns, rows)))
        {
            let pane = pane(&app, (columns, rows));
            let mut inside = pane.lines().skip(1).take(usize::from(rows).saturating_sub(2));
            assert!(columns < 7 || inside.all(|row| row.starts_with("│ ") && row.ends_with(" │")), "{pane}");
        }
    }
}

#[test]
fn teams_at_120x36() {
    let panes = ["orchestrator", "research-team", "code-change fan-out"].map(|words| pane(&app(words), (72, 18)));
    insta::assert_snapshot!(panes.join("\n"));
}
