//! The host, driven as the page drives it. `page/browser.test.js` tests the page itself.

mod links;

use super::host::Host;
use super::input::key_named;
use super::messages::{Notice, Request};
use crate::base::work::finish;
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

#[test]
fn a_press_is_announced_once_and_a_late_one_does_nothing() {
    let mut host = finish(Host::new());
    let draw = |host: &mut Host| end_move(host, Request::Draw { columns: 42, rows: 18, is_picture_only: true });
    let press = |host: &mut Host, id: &str| end_move(host, Request::Press { id: id.into() });
    draw(&mut host);
    press(&mut host, "lever/strategy.partition/graph");
    let notices = draw(&mut host);
    let [Notice::Panel { .. }, Notice::Announce { text }, Notice::Screen { .. }] = &notices[..] else {
        panic!("the host gave {}", serde_json::to_string(&notices).unwrap());
    };
    assert!(text.contains("Actions: graph.") && text.contains("are right, up"), "{text}");
    press(&mut host, "dialog/close");
    assert!(matches!(draw(&mut host)[..], [Notice::Screen { .. }]));
}
