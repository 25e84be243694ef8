//! Everything that the main thread waits for. It all comes down one channel, so with nothing to do the thread sleeps.

use crate::ui::action::Action;
use crate::ui::widgets::theme::Palette;

/// The exit status after a panic.
pub const PANICKED: u8 = 101;

pub enum HostEvent {
    Input(crossterm::event::Event),
    /// The terminal has told its background, after the board had stopped waiting for it.
    Background(Palette),
    /// What another thread has for the app: a job's report, or news of a file.
    Action(Box<Action>),
    /// The process was stopped and has been continued.
    #[cfg_attr(not(unix), expect(dead_code, reason = "only Unix has job control"))]
    Continued,
    /// A signal, a closed terminal, or a worker's panic; with the exit status for it.
    End(u8),
}

impl From<Action> for HostEvent {
    fn from(action: Action) -> Self {
        Self::Action(Box::new(action))
    }
}
