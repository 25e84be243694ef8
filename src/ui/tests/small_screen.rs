//! At 80x24, nothing that the app says is cut off.

use std::collections::BTreeSet;

use super::{FIGURES, Session, open};
use crate::analysis::experiments::TestedMove;
use crate::ui::jobs::Queue;

const BOARDS: [&str; 5] =
    ["support-desk react", "tool-sprawl collaborative", "ten-agents four-layers", "invoice-intake", "router"];

/// The lines that were cut, on all the screens that have been looked at.
#[derive(Default)]
struct Cuts(BTreeSet<String>);

impl Cuts {
    fn look(&mut self, app: &mut Session) {
        // An ellipsis also ends Setup's rows that open a dialog, and stands for the links that a chain folds away.
        // The names of steps under the curve are shortened to the room that each step has.
        let is_meant = |line: &str| {
            ["new_", " add…", " add a ", "|  …  |"].iter().any(|sign| line.contains(sign))
                || line.split_once("╯╰").is_some_and(|(chain, _curve)| !chain.contains('…'))
        };
        let screen = app.screen(80, 24);
        self.0.extend(screen.lines().filter(|line| line.contains('…') && !is_meant(line)).map(String::from));
    }

    /// Looks at the screen, and again after each press of the key.
    fn walk(&mut self, app: &mut Session, key: &str, presses: usize) {
        self.look(app.wait_for(FIGURES));
        for _ in 0..presses {
            self.look(app.burst(key).wait_for(FIGURES));
        }
    }

    #[track_caller]
    fn assert_none(self) {
        assert!(self.0.is_empty(), "cut off:\n{}", Vec::from_iter(self.0).join("\n"));
    }
}

#[test]
fn no_lever_is_cut_off() {
    let mut cuts = Cuts::default();
    for words in BOARDS {
        let mut app = open(words);
        cuts.walk(&mut app, "↓", 12);
        cuts.walk(app.keys("T"), "↓", 24);
        cuts.walk(app.keys("Esc S"), "↓", 26);
        cuts.walk(app.keys("Esc m"), "↓", 8);
    }
    let mut app = open(BOARDS[0]);
    for _ in 0..10 {
        cuts.walk(&mut app, "→", 4);
        app.burst("↓");
    }
    cuts.assert_none();
}

#[test]
fn no_view_is_cut_off() {
    let mut cuts = Cuts::default();
    for words in BOARDS {
        let mut app = open(words);
        cuts.walk(app.keys("2"), "↓", 10);
        cuts.walk(app.keys("c"), "↑", 10);
        cuts.walk(app.keys("d"), "↓", 10);
        app.keys("3");
        for _ in 0..6 {
            cuts.walk(&mut app, "→", 6);
            app.burst("↓");
        }
        cuts.walk(app.keys("4"), "↓", 30);
        cuts.walk(app.keys("5"), "↓", 10);
        cuts.walk(app.burst("m m m").wait_for(&Queue::ALL), "↓", 40);
        // Each table is opened, from the last one up.
        app.keys("6 PgDn*9");
        for _ in 0..12 {
            app.burst("→ ↑");
        }
        let rows = app.app().setup.rows(app.app().scenario()).len();
        cuts.walk(app.keys("PgUp*9"), "↓", rows);
    }
    let mut app = open(BOARDS[0]);
    app.keys("x");
    for _ in TestedMove::ALL {
        cuts.walk(&mut app, "↓", 10);
        cuts.walk(app.keys("Enter"), "←", 10);
        app.keys("Esc →");
    }
    for keys in ["5 m", "5 m m", "5 M", "t", "s", "l", "e", "e :pane Enter", "6 /", "?", "g"] {
        cuts.walk(open("ten-agents").keys(keys), "↓", 30);
    }
    cuts.assert_none();
}
