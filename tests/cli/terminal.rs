//! The real program in a pseudo-terminal.

use std::fs;
use std::io::{Read, Write};
use std::path::Path;
use std::process::Command;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

const PROGRAM: &str = env!("CARGO_BIN_EXE_agentboard");

/// Only a test that has failed waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

struct Session {
    master: Box<dyn MasterPty + Send>,
    keys: Box<dyn Write + Send>,
    child: Box<dyn Child + Send + Sync>,
    output: Receiver<Vec<u8>>,
    terminal: vt100::Parser,
    /// The terminal's settings before the program started.
    settings: String,
}

/// Runs a shell script in which `$0` is the program.
fn spawn(folder: &Path, script: &str) -> (Box<dyn MasterPty + Send>, Box<dyn Child + Send + Sync>, String) {
    let pty = native_pty_system().openpty(PtySize { rows: 24, cols: 80, ..PtySize::default() }).unwrap();
    let mut command = CommandBuilder::new("sh");
    command.args(["-c", script, PROGRAM]);
    command.cwd(folder);
    command.env("AGENTBOARD_STATE_DIR", folder);
    command.env("TERM", "xterm-256color");
    command.env_remove("NO_COLOR");
    let settings = format!("{:?}", pty.master.get_termios());
    (pty.master, pty.slave.spawn_command(command).unwrap(), settings)
}

impl Session {
    fn start(folder: &Path, script: &str) -> Self {
        let ((master, child, settings), (sender, output)) = (spawn(folder, script), channel());
        let mut reader = master.try_clone_reader().unwrap();
        std::thread::spawn(move || {
            let mut bytes = [0; 4096];
            while reader.read(&mut bytes).is_ok_and(|count| count > 0 && sender.send(bytes[..count].to_vec()).is_ok()) {
            }
        });
        Self {
            keys: master.take_writer().unwrap(),
            master,
            child,
            output,
            terminal: vt100::Parser::default(),
            settings,
        }
    }

    fn press(&mut self, keys: &str) -> &mut Self {
        self.keys.write_all(keys.as_bytes()).unwrap();
        self
    }

    #[track_caller]
    fn sees(&mut self, text: &str) -> &mut Self {
        while !self.terminal.screen().contents().contains(text) {
            let Ok(bytes) = self.output.recv_timeout(PATIENCE) else {
                panic!("no `{text}` in\n{}", self.terminal.screen().contents())
            };
            self.terminal.process(&bytes);
        }
        self
    }

    #[track_caller]
    fn assert_restored(&self) {
        let screen = self.terminal.screen();
        assert!(!screen.alternate_screen() && !screen.hide_cursor() && !screen.bracketed_paste());
        assert_eq!(screen.mouse_protocol_mode(), vt100::MouseProtocolMode::None);
        assert_eq!(format!("{:?}", self.master.get_termios()), self.settings);
    }

    fn status(&mut self) -> u32 {
        self.child.wait().unwrap().exit_code()
    }
}

#[test]
fn a_lever_moves_and_quitting_tells_how_to_come_back() {
    let folder = tempfile::tempdir().unwrap();
    let mut session = Session::start(folder.path(), "exec \"$0\" ten-agents");
    session.sees("34.9%").press("\x1b[A\x1b[A\x1b[C\x1b[C\x1b[C").sees("51.7%");
    assert!(session.terminal.screen().alternate_screen());
    session.press("q").sees("agentboard ten-agents --set strategy.update=isolate").assert_restored();
    assert_eq!(session.status(), 0);
}

#[test]
fn ctrl_c_and_sigterm_restore_the_terminal() {
    let folder = tempfile::tempdir().unwrap();
    for signalled in [false, true] {
        let mut session = Session::start(folder.path(), "exec \"$0\"");
        session.sees("70.2%");
        if signalled {
            Command::new("sh").args(["-c", &format!("kill {}", session.child.process_id().unwrap())]).status().unwrap();
        } else {
            session.press("\x03");
        }
        session.sees("agentboard support-desk react").assert_restored();
        assert_eq!(session.status(), if signalled { 143 } else { 0 });
    }
}

#[test]
fn ctrl_z_hands_the_terminal_to_the_shell_and_fg_takes_it_back() {
    let folder = tempfile::tempdir().unwrap();
    let mut session = Session::start(folder.path(), "set -m; \"$0\"; echo in the shell; read line; fg");
    session.sees("70.2%").press("\x1a").sees("in the shell").assert_restored();
    session.press("\n").sees("Strategy Capability Board").sees("70.2%").press("q").sees("agentboard support-desk");
    assert_eq!(session.status(), 0);
}

#[test]
fn it_ends_when_its_terminal_closes() {
    let folder = tempfile::tempdir().unwrap();
    // Behind a shell that ignores SIGHUP, the program gets no signal and must notice by itself.
    for script in ["exec \"$0\"", "trap '' HUP; \"$0\"; exit $?"] {
        let (master, mut child, _) = spawn(folder.path(), script);
        let (mut reader, mut seen) = (master.try_clone_reader().unwrap(), Vec::new());
        while !String::from_utf8_lossy(&seen).contains("quit") {
            let mut bytes = [0; 4096];
            let count = reader.read(&mut bytes).unwrap();
            assert!(count > 0);
            seen.extend(&bytes[..count]);
        }
        drop((reader, master));
        let (sender, ended) = channel();
        std::thread::spawn(move || sender.send(child.wait().unwrap().exit_code()));
        assert_eq!(ended.recv_timeout(PATIENCE), Ok(129), "{script}");
    }
}

#[test]
fn it_follows_a_file_that_an_editor_replaces() {
    let folder = tempfile::tempdir().unwrap();
    let replace = |text: &str| {
        fs::write(folder.path().join("swap"), text).unwrap();
        fs::rename(folder.path().join("swap"), folder.path().join("mine.toml")).unwrap();
    };
    replace("task.accuracy = 0.9");
    let mut session = Session::start(folder.path(), "exec \"$0\" mine.toml");
    session.sees("34.9%");
    replace("task.accuracy = 0.95");
    session.sees("59.9%");
    replace("task.accuracy = 99");
    session.sees("mine.toml:1").sees("59.9%");
    fs::write(folder.path().join("mine.toml"), "task.accuracy = 0.99").unwrap();
    session.sees("90.4%").press("q");
    assert_eq!(session.status(), 0);
}

#[test]
fn keys_are_answered_while_the_heaviest_scenario_is_worked_on() {
    let folder = tempfile::tempdir().unwrap();
    let limits = "task.steps=10000 safeguards.voters=31 safeguards.retries=100 safeguards.gate=true safeguards.gate_false_alarm=0.9 \
        task.sticky=0 whole_run.gate=true whole_run.restarts=100 task.added_tokens=1";
    let sets: String = limits.split_whitespace().map(|set| format!(" --set {set}")).collect();
    let mut session = Session::start(folder.path(), &format!("NO_COLOR=1 exec \"$0\"{sets}"));
    session.sees("10,000 steps").press("2").sees("2 Compare").press("6").sees("What is the task");
    assert_eq!(session.terminal.screen().cell(0, 60).unwrap().fgcolor(), vt100::Color::Default);
    assert_eq!(session.press("q").sees("agentboard").status(), 0);
}

#[test]
fn a_save_past_the_limit_on_file_size_is_refused_and_the_edit_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    let text = format!("{}task.accuracy = 0.9\n", "# A comment that makes the file long.\n".repeat(60));
    fs::write(folder.path().join("mine.toml"), &text).unwrap();
    let mut session = Session::start(folder.path(), "ulimit -f 1; exec \"$0\" mine.toml --set task.accuracy=0.95");
    session.sees("59.9").press("w").sees("Save as").press("\r").sees("Are you sure?").press("y").sees("file too large");
    Command::new("sh").args(["-c", &format!("kill {}", session.child.process_id().unwrap())]).status().unwrap();
    session.sees("agentboard mine.toml --set task.accuracy=0.95").assert_restored();
    assert_eq!(fs::read_to_string(folder.path().join("mine.toml")).unwrap(), text);
}
