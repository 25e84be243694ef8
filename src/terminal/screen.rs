//! The terminal: taken over, read from, and always given back.

use std::io::{self, Write, stdout};
use std::mem::ManuallyDrop;
use std::sync::mpsc::Sender;
use std::thread;

use crossterm::clipboard::CopyToClipboard;
use crossterm::event::{
    DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture, Event, MouseEventKind,
};
use crossterm::terminal::{
    Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen, disable_raw_mode, enable_raw_mode,
};
use crossterm::{cursor, execute};
use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;

use super::background;
use super::basic_colors::BasicColorWriter;
use super::event::HostEvent;
use crate::ui::app::App;
use crate::ui::canvas::ClickMap;
use crate::ui::widgets::theme::{ColorDepth, Theme};

/// The exit status after the terminal has closed, as for SIGHUP.
pub const HUNG_UP: u8 = 129;

/// Restores the terminal when it is dropped, and before a panic is reported.
pub struct Screen {
    /// Its own `Drop` would panic on a terminal that has closed.
    terminal: ManuallyDrop<Terminal<CrosstermBackend<Box<dyn Write>>>>,
}

fn enter() -> io::Result<()> {
    enable_raw_mode()?;
    execute!(stdout(), EnterAlternateScreen, Clear(ClearType::All), EnableMouseCapture)?;
    // Old Windows consoles lack this, and lose nothing by that.
    execute!(stdout(), EnableBracketedPaste).ok();
    Ok(())
}

/// Each part is tried whatever became of the one before.
fn leave() {
    execute!(stdout(), DisableBracketedPaste).ok();
    execute!(stdout(), DisableMouseCapture).ok();
    execute!(stdout(), LeaveAlternateScreen, cursor::Show).ok();
    disable_raw_mode().ok();
}

impl Screen {
    pub fn open(depth: ColorDepth) -> io::Result<Self> {
        let output: Box<dyn Write> = match depth {
            ColorDepth::Extended => Box::new(stdout()),
            ColorDepth::Basic => Box::new(BasicColorWriter::new(stdout())),
        };
        let terminal = ManuallyDrop::new(Terminal::new(CrosstermBackend::new(output))?);
        enable_raw_mode()?;
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            leave();
            report(panic);
        }));
        let screen = Self { terminal };
        enter().map(|()| screen)
    }

    pub fn draw(&mut self, app: &App, theme: Theme) -> io::Result<ClickMap> {
        let mut clicks = ClickMap::default();
        self.terminal.draw(|frame| clicks = app.draw(frame.buffer_mut(), theme))?;
        Ok(clicks)
    }

    /// Takes the terminal over again, and forgets what was on it.
    pub fn repaint(&mut self) -> io::Result<()> {
        disable_raw_mode()?;
        enter()?;
        self.terminal.swap_buffers();
        Ok(())
    }

    /// Asks the terminal to put a text on the clipboard, by OSC 52. A terminal that cannot does not say so.
    pub fn copy(&mut self, text: &str) -> io::Result<()> {
        execute!(stdout(), CopyToClipboard::to_clipboard_from(text))
    }

    /// Hands the terminal to the shell, until the job is continued.
    pub fn suspend(&mut self) -> io::Result<()> {
        leave();
        #[cfg(unix)]
        signal_hook::low_level::raise(signal_hook::consts::SIGTSTP).ok();
        self.repaint()
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        // After a panic the hook has done this, and doing it again would move the cursor back over the report.
        if crossterm::terminal::is_raw_mode_enabled().unwrap_or(true) {
            leave();
        }
    }
}

/// Reads on a thread that is never joined, because on a closed terminal the read may never return.
pub fn read_input(events: Sender<HostEvent>) {
    thread::spawn(move || {
        while let Ok(event) = background::read_event() {
            let is_idle = matches!(&event, HostEvent::Input(Event::Mouse(mouse))
                if matches!(mouse.kind, MouseEventKind::Moved | MouseEventKind::Drag(_)));
            if !is_idle && events.send(event).is_err() {
                return;
            }
        }
        events.send(HostEvent::End(HUNG_UP)).ok();
    });
}

#[cfg(unix)]
pub fn listen_for_signals(events: &Sender<HostEvent>) -> io::Result<()> {
    use rustix::event::{PollFd, PollFlags, poll};
    use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM};

    let mut signals = signal_hook::iterator::Signals::new([SIGTERM, SIGHUP, SIGINT, SIGQUIT, SIGCONT])?;
    let (signalled, closed) = (events.clone(), events.clone());
    thread::spawn(move || {
        signals.forever().try_for_each(|signal| {
            signalled
                .send(if signal == SIGCONT { HostEvent::Continued } else { HostEvent::End(128 + signal as u8) })
                .ok()
        })
    });
    // SIGHUP reaches only the processes that the terminal controls, so the terminal itself is watched too.
    thread::spawn(move || {
        let out = stdout();
        let mut terminal = [PollFd::new(&out, PollFlags::empty())];
        while poll(&mut terminal, None) == Err(rustix::io::Errno::INTR) {}
        if terminal[0].revents().contains(PollFlags::HUP) {
            closed.send(HostEvent::End(HUNG_UP)).ok();
        }
    });
    Ok(())
}

#[cfg(not(unix))]
pub fn listen_for_signals(_: &Sender<HostEvent>) -> io::Result<()> {
    Ok(())
}

#[cfg(all(test, unix))]
mod tests {
    use portable_pty::{CommandBuilder, PtySize, native_pty_system};

    const CHILD: &str = "AGENTBOARD_TEST_PANICS";

    /// Runs itself again in a pseudo-terminal, where it takes the screen and panics.
    #[test]
    fn a_panic_gives_the_terminal_back_before_it_is_reported() {
        if std::env::var_os(CHILD).is_some() {
            let _screen = super::Screen::open(Default::default()).unwrap();
            panic!("on purpose");
        }
        let pty = native_pty_system().openpty(PtySize::default()).unwrap();
        let mut command = CommandBuilder::new(std::env::current_exe().unwrap());
        command.args(["a_panic_gives_the_terminal_back", "--nocapture"]);
        command.env(CHILD, "1");
        let (before, mut child) = (pty.master.get_termios(), pty.slave.spawn_command(command).unwrap());
        drop(pty.slave);
        let mut output = Vec::new();
        pty.master.try_clone_reader().unwrap().read_to_end(&mut output).ok();
        assert!(!child.wait().unwrap().success());
        let output = String::from_utf8_lossy(&output);
        let order = ["\x1b[?1049h", "\x1b[?1049l", "on purpose"].map(|part| output.rfind(part).unwrap());
        assert!(order.is_sorted(), "{output:?}");
        assert_eq!(pty.master.get_termios(), before);
    }
}
