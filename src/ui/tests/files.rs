//! Saving, exporting, and following files as they change.

use std::fs;
use std::path::Path;

use super::{Session, open};
use crate::terminal::exit_message;
use crate::terminal::files::read::load;
use crate::ui::dialog::Dialog;
use crate::ui::jobs::Queue;

fn open_file(path: &Path, text: &str) -> Session {
    fs::write(path, text).unwrap();
    open(path.to_str().unwrap())
}

impl Session {
    fn wait_for_accuracy(&mut self, accuracy: f64) -> &mut Self {
        self.wait_until(|app| app.scenario().task.accuracy.get() == accuracy).wait_for(&Queue::ALL)
    }

    fn paste_path(&mut self, path: &Path) -> &mut Self {
        self.keys(&format!(":{}", path.display()))
    }
}

#[test]
fn setup_edits_steps_and_saves_them_into_the_users_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.toml");
    fs::write(&path, include_str!("../../../presets/starter.toml")).unwrap();
    let mut app = open(path.to_str().unwrap());
    app.keys("6 ↓*3 a :rank Enter ↓*15 Enter :web Enter J k ↓ d w Enter").shows(&["Write the changes into"]);
    assert!(!fs::read_to_string(&path).unwrap().contains("rank"));
    app.keys("y").shows(&["Wrote"]);
    let text = fs::read_to_string(&path).unwrap();
    let order = [
        "# Your pipeline",
        "retrieve",
        "# passed/total",
        "\"decide\"",
        "name = \"rank\"\nlane = \"web\"\ncheck = { gate = true }",
    ];
    assert!(order.map(|part| text.find(part).expect(part)).is_sorted() && !text.contains("\"answer\""), "{text}");

    // The file changes between the question and its answer.
    app.keys("1 → w Enter");
    fs::write(&path, text.clone() + "# later\n").unwrap();
    app.burst("y").wait_until(|app| app.dialog().is_some()).keys("n");
    assert!(fs::read_to_string(&path).unwrap().ends_with("# later\n"));
}

#[test]
fn a_note_on_lost_data_comes_first_whatever_the_words_of_the_others() {
    let folder = tempfile::tempdir().unwrap();
    let rows = "task_id,passed\na,1\na,0\nb,1\nb,1\nc,0\nc,0\n";
    // Every note starts with the name of its file.
    let session = open_file(&folder.path().join("skipped.csv"), &format!("{rows}Total,3\n"));
    let note = session.app().gravest_note().unwrap();
    assert!(note.contains("row of totals"), "{note}");
}

#[test]
fn the_board_follows_its_file_and_outlives_a_bad_edit() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("m.toml");
    let mut app = open_file(&path, "task.accuracy = 0.9");
    app.keys("@strategy.prompt →");
    fs::write(&path, "task.accuracy = 94").unwrap();
    app.wait_until(|app| app.sync_error().is_some_and(|sync_error| sync_error.contains("m.toml:1")));
    app.shows(&["last good board"]).has("task.accuracy=0.9 strategy.prompt=tuned");
    fs::write(&path, "task.accuracy = 0.94").unwrap();
    app.wait_for_accuracy(0.94).has("task.accuracy=0.94 strategy.prompt=tuned");
    assert!(app.app().sync_error().is_none());
}

#[test]
fn the_board_follows_its_file_into_a_folder_that_is_made_again() {
    let root = tempfile::tempdir().unwrap();
    let folder = root.path().join("a/b");
    fs::create_dir_all(&folder).unwrap();
    let path = folder.join("m.toml");
    let mut app = open_file(&path, "task.accuracy = 0.9");
    fs::remove_dir_all(root.path().join("a")).unwrap();
    app.wait_until(|app| app.sync_error().is_some());
    fs::create_dir_all(&folder).unwrap();
    for accuracy in [0.8, 0.7] {
        fs::write(&path, format!("task.accuracy = {accuracy}")).unwrap();
        app.wait_for_accuracy(accuracy);
    }
    assert!(app.app().sync_error().is_none());
}

#[cfg(unix)]
#[test]
fn the_board_follows_a_link_that_is_pointed_elsewhere() {
    for (link, target_in_folder, opened) in [("m.toml", "own.toml", "m.toml"), ("current", "", "current/own.toml")] {
        let root = tempfile::tempdir().unwrap();
        let point_at = |folder: &str, accuracy: f64| {
            fs::create_dir(root.path().join(folder)).unwrap();
            fs::write(root.path().join(folder).join("own.toml"), format!("task.accuracy = {accuracy}")).unwrap();
            fs::remove_file(root.path().join(link)).ok();
            std::os::unix::fs::symlink(Path::new(folder).join(target_in_folder), root.path().join(link)).unwrap();
        };
        point_at("first", 0.9);
        let mut app = open(root.path().join(opened).to_str().unwrap());
        point_at("second", 0.8);
        app.wait_for_accuracy(0.8);
        fs::write(root.path().join("second/own.toml"), "task.accuracy = 0.7").unwrap();
        app.wait_for_accuracy(0.7).shows(&["the board has followed it"]);
    }
}

#[test]
fn a_text_box_stays_open_and_on_its_step_while_the_file_changes() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("m.toml");
    let mut app = open_file(&path, "task.step = [{ name = 'a' }, { name = 'b' }]");
    app.keys("6 ↓*3 Enter ↓ Enter :se");
    fs::write(&path, "task.accuracy = 0.8\ntask.step = [{ name = 'b' }, { name = 'a' }]").unwrap();
    app.wait_for_accuracy(0.8).keys("q Enter");
    assert!(!app.has_quit);
    app.has("task.accuracy=0.8 task.step=[{name='b'},{name='seq'}]");
}

#[test]
fn nothing_is_written_under_the_name_of_another_format() {
    let folder = tempfile::tempdir().unwrap();
    let table = folder.path().join("steps.csv");
    let mut app = open_file(&table, "name,accuracy\nfetch,0.9\n");
    for keys in ["w", "e Enter", "e :svg Enter"] {
        app.keys(keys).paste_path(&table).keys("Enter");
        assert!(matches!(app.app().dialog(), Some(Dialog::TextBox(text_box)) if text_box.error.is_some()), "{keys}");
        app.keys("Esc");
    }
    assert_eq!(fs::read_to_string(table).unwrap(), "name,accuracy\nfetch,0.9\n");
}

#[test]
fn quitting_waits_for_an_export_and_keys_are_answered_meanwhile() {
    let folder = tempfile::tempdir().unwrap();
    let report = folder.path().join("report.md");
    let mut app = open("ten-agents");
    app.keys("@strategy.prompt e Enter").paste_path(&report).burst("Enter → q").has("ten-agents strategy.prompt=tuned");
    assert!(!app.has_quit);
    assert!(app.wait_for(&[]).has_quit);
    assert!(fs::read_to_string(report).unwrap().contains("34.9%"));
}

#[test]
fn quitting_offers_to_save_what_no_command_line_can_hold() {
    let folder = tempfile::tempdir().unwrap();
    let steps: String = (0..400).map(|step| format!("[[task.step]]\naccuracy = 0.999{step:03}\n")).collect();
    let mut app = open_file(&folder.path().join("long.toml"), &steps);
    app.keys("T ← q").shows(&["Save before you quit?"]).keys("Esc");
    assert!(!app.has_quit && app.exit_message()[0].len() < 200);

    // A signal leaves no time to ask.
    let rescued = exit_message::lines(app.app(), Some(folder.path())).remove(0);
    assert!(open(rescued.trim_start_matches("agentboard ")).app().scenario().has_settings_of(app.app().scenario()));

    let saved = folder.path().join("saved.toml");
    assert!(app.keys("q y").paste_path(&saved).keys("Enter").has_quit);
    assert_eq!(app.exit_message(), [format!("agentboard {}", saved.display())]);
}

/// One run of one model call, as a flat span.
const TRACE: &str = r#"{"trace_id": "a1", "span_id": "b1", "name": "chat", "start_time": "2025-01-01T00:00:00Z",
    "end_time": "2025-01-01T00:00:02Z", "attributes": {"gen_ai.operation.name": "chat", "gen_ai.agent.name": "writer",
    "gen_ai.request.model": "mini", "gen_ai.usage.input_tokens": 900, "gen_ai.usage.output_tokens": 40}}"#;

#[test]
fn traces_open_with_their_placeholders_marked_and_are_never_saved_into() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("traces.txt");
    let mut app = open_file(&path, TRACE);
    for view in ["1", "2", "3", "4", "5", "6"] {
        app.keys(view).shows(&[" placeholders "]);
    }
    app.keys("1 w").paste_path(&path).keys("Enter").shows(&["holds the data"]);
    assert_eq!(fs::read_to_string(&path).unwrap(), TRACE);
}

#[test]
fn an_imported_file_keeps_its_comments_when_it_is_saved() {
    let folder = tempfile::tempdir().unwrap();
    let traces = folder.path().join("traces.json");
    fs::write(&traces, TRACE).unwrap();
    let imported = load(traces.to_str().unwrap()).unwrap().layer.source.text;
    let path = folder.path().join("mine.toml");
    open_file(&path, &imported).keys("@strategy.prompt → w Enter y").shows(&["Wrote"]);
    let saved = fs::read_to_string(&path).unwrap();
    assert!(saved.contains("prompt = \"tuned\"") && imported.lines().all(|line| saved.contains(line)), "{saved}");
}
