//! Joining an escape sequence that arrives in two pieces, as it may over a network.
//!
//! crossterm takes an `ESC` with nothing behind it for the Esc key at once, and the rest for typed characters. It has no
//! setting for a wait, and its parser is private. So the sequences that the app uses are read again here.

use std::io;
use std::time::Duration;

use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};

/// How long the rest of a sequence is waited for. The Esc key acts this much later.
const WAIT: Duration = Duration::from_millis(100);
const PASTE_START: &str = "200";

/// Waits for input, and gives the events that were meant.
pub fn read_events() -> io::Result<Vec<Event>> {
    let first = event::read()?;
    // A Windows console sends keys, not sequences.
    if cfg!(windows) {
        return Ok(vec![first]);
    }
    Ok(joined(first, &mut || event::poll(WAIT).ok()?.then(event::read)?.ok()))
}

/// `next` gives the next event, if one comes soon.
fn joined(first: Event, next: &mut dyn FnMut() -> Option<Event>) -> Vec<Event> {
    if first != Event::Key(KeyCode::Esc.into()) {
        return vec![first];
    }
    let Some(second) = next() else { return vec![first] };
    match typed(&second) {
        // These start and end the terminal's answer about its background.
        Some(mark @ (']' | '\\')) => vec![Event::Key(KeyEvent::new(KeyCode::Char(mark), KeyModifiers::ALT))],
        Some('[' | 'O') => rest_of_sequence(vec![first, second], next),
        _ => [vec![first], joined(second, next)].concat(),
    }
}

/// Reads parameters up to the final character. What turns out to be no sequence is given back as it was typed.
fn rest_of_sequence(mut read: Vec<Event>, next: &mut dyn FnMut() -> Option<Event>) -> Vec<Event> {
    let mut parameters = String::new();
    while let Some(event) = next() {
        match typed(&event) {
            Some(parameter @ '0'..='?') => parameters.push(parameter),
            Some('~') if parameters == PASTE_START => return vec![pasted(next)],
            Some(last @ '@'..='~') => return meaning(&parameters, last).into_iter().collect(),
            _ => return [read, joined(event, next)].concat(),
        }
        read.push(event);
    }
    read
}

/// crossterm drops the mark that ends a paste whose start it missed, so the paste ends where the input pauses.
fn pasted(next: &mut dyn FnMut() -> Option<Event>) -> Event {
    let character = |event: Event| match event.as_key_press_event().map(|key| (key.code, key.modifiers))? {
        (KeyCode::Enter, _) | (KeyCode::Char('j'), KeyModifiers::CONTROL) => Some('\n'),
        (KeyCode::Tab, _) => Some('\t'),
        _ => typed(&event),
    };
    Event::Paste(std::iter::from_fn(next).filter_map(character).collect())
}

fn typed(event: &Event) -> Option<char> {
    let key = event.as_key_press_event()?;
    key.code.as_char().filter(|_| (key.modifiers - KeyModifiers::SHIFT).is_empty())
}

/// The event of a whole sequence, in xterm's numbering, if the app has a use for it.
fn meaning(parameters: &str, last: char) -> Option<Event> {
    let numbers: Vec<u16> = parameters.trim_start_matches('<').split(';').flat_map(str::parse::<u16>).collect();
    let code = match (last, &numbers[..]) {
        ('M', &[button, column, row]) => return mouse(button, column, row),
        ('A', _) => KeyCode::Up,
        ('B', _) => KeyCode::Down,
        ('C', _) => KeyCode::Right,
        ('D', _) => KeyCode::Left,
        ('Z', _) => KeyCode::BackTab,
        ('P'..='S', _) => KeyCode::F(1 + last as u8 - b'P'),
        ('~', [5, ..]) => KeyCode::PageUp,
        ('~', [6, ..]) => KeyCode::PageDown,
        ('~', &[number @ 11..=15, ..]) => KeyCode::F(number as u8 - 10),
        _ => return None,
    };
    let modifiers = if numbers.get(1) == Some(&2) { KeyModifiers::SHIFT } else { KeyModifiers::NONE };
    Some(Event::Key(KeyEvent::new(code, modifiers)))
}

fn mouse(button: u16, column: u16, row: u16) -> Option<Event> {
    let kind = match button {
        0 => MouseEventKind::Down(MouseButton::Left),
        64 => MouseEventKind::ScrollUp,
        65 => MouseEventKind::ScrollDown,
        _ => return None,
    };
    let (column, row) = (column.checked_sub(1)?, row.checked_sub(1)?);
    Some(Event::Mouse(MouseEvent { kind, column, row, modifiers: KeyModifiers::NONE }))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(code: KeyCode) -> Event {
        Event::Key(code.into())
    }

    /// What is made of these characters, when crossterm reports each as a key.
    fn read(sent: &str) -> Vec<Event> {
        let mut events = sent.chars().map(|sent| match sent {
            '\x1b' => key(KeyCode::Esc),
            '\r' => key(KeyCode::Enter),
            _ => key(KeyCode::Char(sent)),
        });
        let mut meant = Vec::new();
        while let Some(first) = events.next() {
            meant.extend(joined(first, &mut || events.next()));
        }
        meant
    }

    #[test]
    fn a_sequence_in_pieces_is_the_key_that_sent_it() {
        let with = |code, modifiers| Event::Key(KeyEvent::new(code, modifiers));
        let cases = [
            ("\x1b[C", key(KeyCode::Right)),
            ("\x1bOA", key(KeyCode::Up)),
            ("\x1b[1;2D", with(KeyCode::Left, KeyModifiers::SHIFT)),
            ("\x1b[6~", key(KeyCode::PageDown)),
            ("\x1b[15~", key(KeyCode::F(5))),
            ("\x1b[<0;12;3M", mouse(0, 12, 3).unwrap()),
            ("\x1b[200~40\rq", Event::Paste("40\nq".into())),
            ("\x1b]", with(KeyCode::Char(']'), KeyModifiers::ALT)),
        ];
        for (sent, meant) in cases {
            assert_eq!(read(sent), [meant], "{sent:?}");
        }
        assert_eq!(read("\x1b[<35;12;3M"), [], "a move of the mouse presses no key");
    }

    #[test]
    fn the_esc_key_and_what_is_typed_after_it_pass() {
        let esc = || key(KeyCode::Esc);
        assert_eq!(read("\x1b"), [esc()]);
        assert_eq!(read("\x1bq"), [esc(), key(KeyCode::Char('q'))]);
        assert_eq!(read("\x1b["), [esc(), key(KeyCode::Char('['))]);
        assert_eq!(read("\x1b\x1b[C"), [esc(), key(KeyCode::Right)]);
    }
}
