//! The host in a browser. The page (`page/`) sends it requests as JSON, and does what the answers say.
//!
//! To make a request, the page calls `agentboard_reserve`, fills that memory, and calls `agentboard_answer`. A request
//! is one line of JSON. The bytes of a file may follow it.

mod files;
mod host;
mod input;
mod link;
mod messages;
mod panel;
mod queues;
mod screen;
#[cfg(test)]
mod tests;

use std::cell::RefCell;

use crate::base::work::finish;
use host::Host;
use messages::{Answer, Notice, Request};

thread_local! {
    static HOST: RefCell<Host> = RefCell::new(finish(Host::new()));
    /// The request, and then the answer that takes its place.
    static MAILBOX: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Makes room for a request of this many bytes, and says where it is.
#[unsafe(no_mangle)]
extern "C" fn agentboard_reserve(length: usize) -> *mut u8 {
    MAILBOX.set(vec![0; length]);
    agentboard_mailbox()
}

/// Does the request, and gives the length of the answer.
#[unsafe(no_mangle)]
extern "C" fn agentboard_answer() -> usize {
    let mut line = MAILBOX.take();
    let line_end = line.iter().position(|byte| *byte == b'\n');
    let attachment = line_end.map(|end| line.split_off(end + 1)).unwrap_or_default();
    let answer = match serde_json::from_slice::<Request>(&line) {
        Ok(request) => HOST.with_borrow_mut(|host| host.answer(request, attachment)),
        Err(error) => {
            let notice = Notice::Say { text: format!("The page sent a request that cannot be read: {error}") };
            Answer { notices: vec![notice], ..Answer::default() }
        }
    };
    MAILBOX.set(serde_json::to_vec(&answer).expect("an answer holds only text and numbers"));
    MAILBOX.with_borrow(Vec::len)
}

/// Where the answer is.
#[unsafe(no_mangle)]
extern "C" fn agentboard_mailbox() -> *mut u8 {
    MAILBOX.with_borrow_mut(|bytes| bytes.as_mut_ptr())
}
