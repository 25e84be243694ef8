//! The host, driven as the page drives it. `page/browser.test.js` tests the page itself.

mod links;

use super::host::Host;
use super::input::key_named;
use super::messages::{Notice, Request};
use crate::ui::app::bindings::BINDINGS;
use crate::ui::input::KeyPress;

/// Does the request and all the work that follows from it.
fn end_move(host: &mut Host, request: Request) -> Vec<Notice> {
    let mut answer = host.answer(request, Vec::new());
    let mut notices = Vec::new();
    let mut now = 0.0;
    loop {
        notices.extend(answer.notices);
        let Some(due) = answer.next_work else { return notices };
        now = due.max(now);
        answer = host.answer(Request::Work { now }, Vec::new());
    }
}

#[test]
fn every_binding_but_suspend_has_a_key_that_the_page_can_send() {
    for binding in BINDINGS.iter().filter(|binding| !matches!(binding.keys, [(KeyPress::Ctrl('z'), _)])) {
        let can_be_sent = |key: &KeyPress| key_named(&key.to_string()) == Some(*key);
        assert!(binding.keys.iter().any(|(key, _)| can_be_sent(key)), "{}", binding.help);
    }
    assert_eq!(key_named("Backspace"), Some(KeyPress::Backspace));
    assert_eq!(key_named("Ctrl-C"), None);
}
