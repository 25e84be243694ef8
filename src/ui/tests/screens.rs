//! What each view looks like.

use ratatui::style::Color;

use super::open;
use crate::base::text::width;
use crate::ui::widgets::theme::Palette;

const SCREENS: [(&str, &str, &str); 26] = [
    ("board", "support-desk react", "p s :control Enter @strategy.update"),
    ("board_agents", "tool-sprawl multi-agent", "@strategy.rounds"),
    ("board_lanes", "invoice-intake", "S"),
    ("board_fork", "deep-research fan-out safeguards.gate=true safeguards.retries=2", ". c"),
    ("board_long", "collaborative task.steps=10000 task.accuracy=0.9999 strategy.parts=1000 task.spread=2", ". c c"),
    ("board_link", "support-desk control-flow", "@strategy.update o"),
    ("board_branches", "tests/cases-2/router.toml", ". B"),
    ("board_loop", "tests/cases-2/loop-then-tests.toml task.step.report.kind=tool", "m"),
    ("why_cascade", "tests/cases-2/cascade-nested.toml", "3 → d"),
    ("presenting", "ten-agents", "P G @strategy.update →*3 G :20␣60␣75 Enter"),
    ("experiments", "support-desk react", "x"),
    ("experiments_few", "support-desk react calibrated", "@strategy.update x ↓"),
    ("experiments_study", "support-desk react", "x ↓*3 Enter"),
    ("compare", "support-desk react", "2"),
    ("why", "tool-sprawl collaborative", "3 →*3"),
    ("runs", "ten-agents four-layers", "4 f"),
    ("sweep", "ten-agents", "5"),
    ("map", "support-desk react", "5 m"),
    ("solve", "support-desk control-flow", "5 m m x :novelty Enter = :collaborative Enter"),
    ("advice", "support-desk react", "5 m m m"),
    ("gates", "support-desk react safeguards.retries=2", "5 M = :checks<=2 Enter"),
    ("setup", "invoice-intake", "6 ↓*4 Enter ↓*2 →"),
    ("help", "support-desk react", "?"),
    ("lesson_predict", "", "l :compounding Enter :60"),
    ("lesson_reveal", "", "l :where Enter 2 Enter"),
    ("challenge", "", "l :budget Enter ↓ → h"),
];

#[test]
fn each_view_looks_as_it_did() {
    for (name, words, keys) in SCREENS {
        let mut app = open(words);
        app.keys(keys);
        insta::assert_snapshot!(name, format!("{}\n{}", app.screen(80, 24), app.screen(120, 36)));
    }
}

#[test]
fn ascii_is_ascii_and_mono_has_no_colour_at_any_size() {
    for (name, words, keys) in SCREENS {
        let mut app = open(words);
        app.keys(keys);
        app.host.theme.ascii = true;
        app.host.theme.palette = Palette::Mono;
        let widths = (0..4).chain(58..64).chain([79, 80, 99, 100, 130, 200, 400]);
        for (columns, rows) in
            widths.flat_map(|columns| [0, 1, 15, 16, 17, 19, 20, 24, 30, 50].map(|rows| (columns, rows)))
        {
            let plain =
                |cell: &ratatui::buffer::Cell| cell.symbol().is_ascii() && [cell.fg, cell.bg] == [Color::Reset; 2];
            assert!(app.buffer(columns, rows).content.iter().all(plain), "{name} at {columns}x{rows}");
        }
        let in_ascii = app.host.theme;
        app.host.theme.ascii = false;
        let mut screen = app.buffer(120, 36);
        let question_marks =
            |screen: &ratatui::buffer::Buffer| screen.content.iter().filter(|cell| cell.symbol() == "?").count();
        let written = question_marks(&screen);
        in_ascii.finish(&mut screen);
        assert_eq!(question_marks(&screen), written, "{name} has a glyph with no stand-in");
    }
}

#[test]
fn a_tiny_screen_asks_for_room() {
    assert!(open("").screen(59, 24).contains("more room") && open("").screen(80, 15).contains("more room"));
}

#[test]
fn wide_and_control_characters_break_no_border() {
    let name = "日本語の🙂とても長い名前ですよ\u{1b}[2J\u{7}e\u{301}";
    let words = format!("invoice-intake name={name} task.step.*.name={name} task.step.3.lane={name}");
    for keys in ["", ".", "o", "2", "3", "4", "5 m m m", "6", "6 /", "6 ↓*3 Enter ↓ Enter", "t"] {
        let mut app = open(&words);
        app.keys(keys);
        for (columns, rows) in [(80, 24), (81, 24), (120, 36)] {
            let screen = app.screen(columns, rows);
            assert!(!screen.contains(|c: char| c.is_control() && c != '\n'), "{screen}");
            for line in screen.lines().filter(|line| line.starts_with(['│', '╭', '╰'])) {
                assert!(
                    width(line) == usize::from(columns) && line.ends_with(['│', '╮', '╯', '█']),
                    "{keys}:\n{screen}"
                );
            }
            let sides = |line: &str| line.matches(['┃', '█']).count();
            assert!(screen.lines().filter(|line| line.contains('┃')).all(|line| sides(line) >= 2), "{keys}:\n{screen}");
        }
    }
}
