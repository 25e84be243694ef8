//! Colours and glyphs on different terminals, each played by the test through a pseudo-terminal.

use std::io::{Read, Write};
use std::process::Command;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

const QUESTION: &str = "\x1b]11;?";
const WHITE_ANSWER: &str = "\x1b]11;rgb:ffff/ffff/ffff\x1b\\";
const BLACK_ANSWER: &str = "\x1b]11;rgb:0000/0000/0000\x07";
const DARK_ACCENT: &str = "38;5;75";
const LIGHT_ACCENT: &str = "38;5;26";
/// Up twice, and then Right three times. On `ten-agents` they turn 34.9% into 51.7%.
const LEVER_KEYS: &str = "\x1b[A\x1b[A\x1b[C\x1b[C\x1b[C";
const SWEEP: &str = "sweep ten-agents --vary task.steps=1:5";

/// Only a test that has failed waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

struct FakeTerminal {
    master: Box<dyn MasterPty + Send>,
    input: Box<dyn Write + Send>,
    child: Box<dyn Child + Send + Sync>,
    chunks: Receiver<Vec<u8>>,
    output: Vec<u8>,
    screen: vt100::Parser,
    settings_before: String,
    _state: tempfile::TempDir,
}

impl FakeTerminal {
    /// Runs a shell script in which `$0` is the program. `typed_ahead` is waiting before it starts.
    fn run(script: &str, typed_ahead: &str) -> Self {
        let state = tempfile::tempdir().unwrap();
        let pty = native_pty_system().openpty(PtySize { rows: 24, cols: 80, ..PtySize::default() }).unwrap();
        let mut command = CommandBuilder::new("/bin/sh");
        command.args(["-c", script, env!("CARGO_BIN_EXE_agentboard")]);
        command.env_clear();
        command.env("AGENTBOARD_STATE_DIR", state.path());
        command.env("TERM", "xterm-256color");
        let mut input = pty.master.take_writer().unwrap();
        input.write_all(typed_ahead.as_bytes()).unwrap();
        let settings_before = format!("{:?}", pty.master.get_termios());
        let child = pty.slave.spawn_command(command).unwrap();

        let mut reader = pty.master.try_clone_reader().unwrap();
        let (sender, chunks) = channel();
        std::thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(count @ 1..) = reader.read(&mut bytes) {
                sender.send(bytes[..count].to_vec()).ok();
            }
        });
        let screen = vt100::Parser::default();
        Self { master: pty.master, input, child, chunks, output: Vec::new(), screen, settings_before, _state: state }
    }

    fn board(variables: &str, flags: &str) -> Self {
        Self::run(&format!("{variables} exec \"$0\" ten-agents {flags}"), "")
    }

    fn send(&mut self, text: &str) -> &mut Self {
        self.input.write_all(text.as_bytes()).unwrap();
        self
    }

    fn output(&self) -> String {
        String::from_utf8_lossy(&self.output).into_owned()
    }

    /// Waits until the text has been written, or stands on the screen.
    #[track_caller]
    fn wait_for(&mut self, text: &str) -> &mut Self {
        while !self.output().contains(text) && !self.screen.screen().contents().contains(text) {
            let Ok(chunk) = self.chunks.recv_timeout(PATIENCE) else {
                panic!("no {text:?} in\n{}", self.screen.screen().contents())
            };
            self.screen.process(&chunk);
            self.output.extend(chunk);
        }
        self
    }

    #[track_caller]
    fn ends_restored(&mut self) {
        self.child.wait().unwrap();
        assert_eq!(format!("{:?}", self.master.get_termios()), self.settings_before);
    }

    /// Quits the board once it is drawn, and gives all that it wrote.
    #[track_caller]
    fn quit(&mut self) -> String {
        self.wait_for("quit").send("q").wait_for("agentboard ten-agents").ends_restored();
        self.output()
    }
}

#[test]
fn the_theme_follows_the_terminals_answer() {
    for (answer, accent) in [(WHITE_ANSWER, LIGHT_ACCENT), (BLACK_ANSWER, DARK_ACCENT)] {
        // The longer wait for a remote terminal leaves a busy machine time to answer.
        let output = FakeTerminal::board("SSH_CONNECTION=test", "").wait_for(QUESTION).send(answer).quit();
        assert!(output.contains(accent), "{output:?}");
    }
}

#[test]
fn keys_that_are_typed_while_the_terminal_is_asked_reach_the_board() {
    for answer in [WHITE_ANSWER, ""] {
        FakeTerminal::board("", "").wait_for(QUESTION).send(LEVER_KEYS).send(answer).wait_for("51.7%").quit();
    }
    FakeTerminal::run("exec \"$0\" ten-agents", LEVER_KEYS).wait_for("51.7%").quit();
}

#[test]
fn a_late_answer_is_not_taken_for_keys() {
    let mut terminal = FakeTerminal::board("", "");
    terminal.wait_for("34.9%").send(WHITE_ANSWER).send(LEVER_KEYS).wait_for("51.7%").quit();
    terminal.wait_for("agentboard ten-agents --set strategy.update=isolate\r\n");
}

#[test]
fn the_colours_follow_a_late_answer() {
    FakeTerminal::board("", "").wait_for(DARK_ACCENT).send(WHITE_ANSWER).wait_for(LIGHT_ACCENT).quit();
}

#[test]
fn a_signal_while_the_terminal_is_asked_leaves_it_restored() {
    let mut terminal = FakeTerminal::board("SSH_CONNECTION=test", "");
    let process = terminal.wait_for(QUESTION).child.process_id().unwrap();
    Command::new("sh").args(["-c", &format!("kill {process}")]).status().unwrap();
    terminal.ends_restored();
}

#[test]
fn the_terminal_is_not_asked_when_something_else_decides() {
    for (variables, flags) in [("", "--theme dark"), ("NO_COLOR=1", ""), ("COLORFGBG='0;15'", ""), ("TERM=linux", "")] {
        assert!(!FakeTerminal::board(variables, flags).quit().contains(QUESTION), "{variables}{flags}");
    }
}

#[test]
fn the_linux_console_gets_16_colours_and_a_vt100_gets_none() {
    const BRIGHT_CYAN: &str = "\x1b[96";
    let console = FakeTerminal::board("TERM=linux", "").quit();
    assert!(console.contains(BRIGHT_CYAN) && !console.contains("8;5;"), "{console:?}");
    let vt100 = FakeTerminal::board("TERM=vt100", "").quit();
    assert!(!vt100.contains(BRIGHT_CYAN) && !vt100.contains("8;5;"), "{vt100:?}");
}

#[test]
fn a_locale_that_is_not_utf8_gets_ascii() {
    assert!(FakeTerminal::board("LANG=C.UTF-8 LC_ALL=C", "").quit().is_ascii());
    assert!(!FakeTerminal::board("LANG=C.UTF-8", "").quit().is_ascii());
}

#[test]
fn a_printed_chart_leaves_typed_keys_to_the_shell() {
    let script = format!("\"$0\" {SWEEP}; read line; echo \"the shell read $line\"");
    FakeTerminal::run(&script, "this\n").wait_for("the shell read this").ends_restored();
}

#[test]
fn a_printed_chart_has_16_colours_on_the_linux_console() {
    let mut terminal = FakeTerminal::run(&format!("TERM=linux \"$0\" {SWEEP}; echo ended"), "");
    let output = terminal.wait_for("ended").output();
    assert!(output.contains("\x1b[96m") && !output.contains("8;5;"), "{output:?}");
}
