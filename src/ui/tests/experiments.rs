//! The experiments on the screen: the lever's line, the picture, lessons and slides, and whose assumptions these are.

use super::{Session, open};
use crate::analysis::experiments::{TaskKind, TestedMove, predict, wording};
use crate::base::work::{Work, finish};
use crate::measure::input::extension::FileKind;
use crate::terminal::files::lessons::open_lesson;
use crate::ui::action::{Action, FileAction};
use crate::ui::export;
use crate::ui::pane::{Pane, PictureOf};
use crate::ui::widgets::theme::{Palette, Theme};

const LESSON: &str = r#"
title = "Teams"
levers = ["strategy.partition"]
keep = "Teams cost more."
[scenes.start]
layers = ["support-desk", "react"]
[scenes.team]
set = ["strategy.partition=agents"]
[predict]
text = "How often is a team right?"
answer = "team"
experiments = "agents"
[[reveal]]
text = "Here is what happened when people tried it."
experiments = "agents"
[[try]]
text = "Beat the team."
experiments = "partition"
scene = "start"
until = ["success >= 99%"]
solution = "team"
"#;

impl Session {
    fn move_on_show(&self) -> Option<TestedMove> {
        self.app().experiments().map(|view| view.tested)
    }

    fn start_text(&mut self, text: &str) -> crate::base::Result<&mut Self> {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("teams.toml");
        std::fs::write(&path, text).unwrap();
        Ok(self.start(&open_lesson(path.to_str().unwrap())?))
    }
}

#[test]
fn the_selected_lever_says_what_studies_found() {
    let mut app = open("support-desk react");
    app.keys("@strategy.prompt").shows(&["a tuned prompt helped in all 5 studies.  x shows them"]);
    app.keys("↓ →*3").shows(&["None of these experiments tests update = isolate."]);
    app.keys("x").shows(&["Summarizing helped", "None of these experiments tests update = isolate."]);
    app.keys("Esc ←*3 ↓").shows(&["In experiments, a team helped in 5 studies and hurt in 5.  x shows them"]);
    app.keys("→ → ↑ ↓").shows(&["the textbook says", "E calibrate"]).click("E calibrate");
    app.has("support-desk react calibrated strategy.partition=agents");
    assert!(!app.keys("↑ ↓").screen(80, 24).contains("the textbook says"));
}

#[test]
fn the_picture_has_every_study_and_the_engines_prediction() {
    let mut app = open("support-desk react");
    app.keys("@strategy.prompt x");
    for tested in TestedMove::ALL {
        assert_eq!(app.move_on_show(), Some(tested));
        let prediction = finish(predict(tested, app.app().scenario())).unwrap();
        for screen in [app.screen(80, 24), app.screen(120, 36), app.screen(40, 44)] {
            let has_row = |name: &str, points: f64| {
                screen.lines().any(|line| line.contains(name) && line.contains(&wording::points(points)))
            };
            for row in TaskKind::ALL.into_iter().flat_map(|kind| tested.results().rows(kind)) {
                let (authors, _) = row.study.cite.rsplit_once(' ').unwrap();
                assert!(has_row(authors, row.points), "{authors}:\n{screen}");
            }
            assert!(has_row("This board", prediction.points) && screen.contains("model-labelled"), "{screen}");
        }
        app.keys("→");
    }
    app.keys("x").has("support-desk react");
    assert_eq!(app.move_on_show(), None);
}

#[test]
fn the_mouse_opens_the_picture_and_a_study() {
    let mut app = open("support-desk react");
    app.click("shows them").click(" a graph ").click("Wu et al. 2024");
    app.shows(&["StateFlow", "arXiv:2403.11322", "Benchmarks", "Models", "Compared", wording::OWN_METHOD]);
    assert_eq!(app.click("Esc").move_on_show(), Some(TestedMove::Graph));
    assert_eq!(app.click("1 Board").move_on_show(), None);
}

#[test]
fn a_phone_shows_the_picture_in_ascii() {
    let mut app = open("support-desk react");
    app.host.theme = Theme { ascii: true, palette: Palette::Mono, ..Theme::default() };
    let screens = [app.keys("x").screen(40, 36), app.keys("Enter").screen(40, 36)];
    insta::assert_snapshot!("phone", screens.join("\n"));
    for keys in ["↓*9", "Enter ↓*9"] {
        app.keys(keys);
        for (columns, rows) in (35..70).flat_map(|columns| [16, 19, 20, 40].map(|rows| (columns, rows))) {
            assert!(app.screen(columns, rows).is_ascii());
        }
    }
}

#[test]
fn the_prediction_is_not_shown_before_a_guess() {
    let mut app = open("support-desk react");
    assert_eq!(app.keys("P G x").move_on_show(), None);
    app.keys("P").start_text(LESSON).unwrap().shows(&["Kim et al. 2025"]);
    assert!(!app.screen(120, 36).contains("This board"));
    assert_eq!(app.click("Kim et al. 2025").move_on_show(), None);
}

#[test]
fn a_lesson_names_a_move_or_a_lever() {
    let mut app = open("");
    app.start_text(LESSON).unwrap().keys(":70 Enter").shows(&["a team helped", "This board", "Khatua", "Tran and"]);
    let reveal = app.screen(80, 24);
    assert_eq!(app.keys("x").move_on_show(), Some(TestedMove::Agents));
    app.keys("Esc Space →").shows(&["Levers", "a graph helped"]);
    insta::assert_snapshot!("lesson", format!("{reveal}\n{}", app.screen(80, 24)));
    let error = app.start_text(&LESSON.replace("\"partition\"", "\"isolate\"")).err().unwrap();
    assert!(error.to_string().contains("none of the experiments tests `isolate`"), "{error}");
}

#[test]
fn a_slide_shows_the_move_that_is_on_the_screen() {
    let mut app = open("support-desk react");
    app.keys("x ←").act(Action::File(FileAction::ExportPicture(PictureOf::Pane(Pane::Experiments))));
    let svg =
        finish(export::text(app.app().copy_for_export(), FileKind::Svg, Theme::default(), &Work::on_this_thread()));
    assert!(["graph", "Trivedi", "◆", "textbook"].iter().all(|word| svg.contains(word)), "{svg}");
}

#[test]
fn compare_and_advice_cite_each_lever_that_they_move() {
    let mut app = open("support-desk react");
    app.keys("2").shows(&["▸Control flow", "In studies, ", "helped in 4 of 5", "a graph in 2 of 4"]);
    assert!(app.keys("x").move_on_show().is_some_and(|tested| tested <= TestedMove::Select));
    app.keys("5 m m m").click("Give each node").shows(&["a graph helped in 2 of"]);
}

#[test]
fn the_board_says_whose_assumptions_it_has_at_every_size() {
    let own = "assumptions.tools_to_double=77";
    let cases = [
        (String::new(), "textbook"),
        ("calibrated".into(), "calibrated"),
        (own.into(), "textbook + yours"),
        (format!("calibrated {own}"), "calibrated + yours"),
    ];
    for (words, label) in cases {
        let mut app = open(&format!("support-desk react {words}"));
        for keys in ["", "v", "v v f", "Esc P"] {
            app.keys(keys);
            for (columns, rows) in [(60, 16), (80, 24), (120, 36)] {
                let screen = app.screen(columns, rows);
                assert!(screen.contains(label) && screen.contains("yours") == label.contains("yours"), "{screen}");
            }
        }
    }
}
