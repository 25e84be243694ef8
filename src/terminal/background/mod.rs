//! Asking the terminal whether its background is dark or light.
//!
//! The answer comes in on the same stream as the keys, perhaps between them and perhaps late. terminal-colorsaurus
//! reads that stream itself: it drops the keys, leaves a late answer to be read as keys, and leaves the terminal raw if a
//! signal comes meanwhile. So here all input goes through one filter, and the board reads it with [`read_event`].

mod filter;
#[cfg(unix)]
mod question;

use std::io;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::escape;
use super::event::HostEvent;
use crate::ui::widgets::theme::Palette;
use filter::AnswerFilter;

/// A process has one terminal, and crossterm keeps its own state for it in a static too.
static FILTER: Mutex<AnswerFilter> = Mutex::new(AnswerFilter::new());

/// Whom the keys that the user has typed ahead are meant for.
#[derive(Clone, Copy, PartialEq)]
pub enum TypedKeys {
    /// [`read_event`] will give them to the board.
    ForBoard,
    /// They cannot be handed back to the shell, so the terminal is not asked while any are waiting.
    ForShell,
}

fn filter() -> MutexGuard<'static, AnswerFilter> {
    FILTER.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The palette that suits the terminal's background, if the terminal tells it in time.
#[cfg(unix)]
pub fn ask(typed_keys: TypedKeys) -> Option<Palette> {
    let mut filter = filter();
    question::ask(&mut filter, typed_keys).ok()?;
    palette_for(&filter.take_answer()?)
}

#[cfg(unix)]
fn palette_for(background: &str) -> Option<Palette> {
    let color = xterm_color::Color::parse(background.as_bytes()).ok()?;
    Some(if color.perceived_lightness() > 0.5 { Palette::Light } else { Palette::Dark })
}

/// Only a Unix terminal is asked.
#[cfg(not(unix))]
pub fn ask(_: TypedKeys) -> Option<Palette> {
    None
}

#[cfg(not(unix))]
fn palette_for(_: &str) -> Option<Palette> {
    None
}

/// Waits for the next input, or for a late answer. Keys that were typed while the terminal was asked come first.
pub fn read_event() -> io::Result<HostEvent> {
    loop {
        if let Some(event) = filter().next_event() {
            return Ok(HostEvent::Input(event));
        }
        if let Some(palette) = filter().take_answer().as_deref().and_then(palette_for) {
            return Ok(HostEvent::Background(palette));
        }
        for event in escape::read_events()? {
            filter().push(event);
        }
    }
}
