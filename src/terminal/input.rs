//! A terminal's events, as the app's own input.

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEventKind};

use crate::ui::canvas::ClickMap;
use crate::ui::input::{KeyPress, UserInput};

/// `clicks` is the screen that the user was looking at.
pub fn user_input(event: Event, clicks: &ClickMap) -> Option<UserInput> {
    match event {
        // Windows also sends the release of each key.
        Event::Key(key) if !key.is_release() => key_press(key).map(UserInput::Key),
        Event::Paste(text) => Some(UserInput::Paste(text)),
        Event::Mouse(mouse) => match mouse.kind {
            MouseEventKind::ScrollUp => Some(UserInput::Scroll(-1)),
            MouseEventKind::ScrollDown => Some(UserInput::Scroll(1)),
            MouseEventKind::Down(MouseButton::Left) => {
                Some(UserInput::Click(clicks.action_at(mouse.column, mouse.row)))
            }
            _ => None,
        },
        _ => None,
    }
}

fn key_press(key: KeyEvent) -> Option<KeyPress> {
    let has_shift = key.modifiers.contains(KeyModifiers::SHIFT);
    let has_control = key.modifiers.contains(KeyModifiers::CONTROL);
    let has_alt = key.modifiers.contains(KeyModifiers::ALT);
    Some(match key.code {
        // AltGr arrives as Ctrl with Alt.
        KeyCode::Char(typed) if has_control == has_alt => KeyPress::Char(typed),
        // Some terminals send 0x08 for Backspace, and a line feed for Enter. They arrive as Ctrl with a letter.
        KeyCode::Char('h') if has_control => KeyPress::Backspace,
        KeyCode::Char('j') if has_control => KeyPress::Enter,
        KeyCode::Char(letter) if has_control => KeyPress::Ctrl(letter.to_ascii_lowercase()),
        KeyCode::Left if has_shift => KeyPress::ShiftLeft,
        KeyCode::Right if has_shift => KeyPress::ShiftRight,
        KeyCode::Left => KeyPress::Left,
        KeyCode::Right => KeyPress::Right,
        KeyCode::Up => KeyPress::Up,
        KeyCode::Down => KeyPress::Down,
        KeyCode::Enter => KeyPress::Enter,
        KeyCode::Esc => KeyPress::Esc,
        KeyCode::Tab => KeyPress::Tab,
        KeyCode::BackTab => KeyPress::ShiftTab,
        KeyCode::PageUp => KeyPress::PageUp,
        KeyCode::PageDown => KeyPress::PageDown,
        KeyCode::Backspace => KeyPress::Backspace,
        KeyCode::F(number) => KeyPress::Function(number),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_codes_are_the_keys_that_send_them() {
        let with = |letter, modifiers| key_press(KeyEvent::new(KeyCode::Char(letter), modifiers));
        assert_eq!(with('h', KeyModifiers::CONTROL), Some(KeyPress::Backspace));
        assert_eq!(with('j', KeyModifiers::CONTROL), Some(KeyPress::Enter));
        assert_eq!(with('c', KeyModifiers::CONTROL), Some(KeyPress::Ctrl('c')));
        assert_eq!(with('@', KeyModifiers::CONTROL | KeyModifiers::ALT), Some(KeyPress::Char('@')));
        assert_eq!(with('q', KeyModifiers::ALT), None);
    }
}
