//! Putting the question to a Unix terminal, and waiting a moment for its answer.

use std::fs::File;
use std::io::{self, IsTerminal, Write, stdin, stdout};
use std::os::fd::{AsFd, OwnedFd};
use std::time::{Duration, Instant};

use crossterm::event;
use crossterm::terminal::{disable_raw_mode, enable_raw_mode};
use nix::sys::signal::{SigSet, SigmaskHow, Signal};
use nix::unistd::{getpgrp, tcgetpgrp};
use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::TypedKeys;
use super::filter::AnswerFilter;
use crate::terminal::escape;

/// xterm's "what is your background colour?", known as OSC 11.
const QUESTION: &[u8] = b"\x1b]11;?\x07";

/// What a terminal that never answers costs, on this machine and over a network.
const LOCAL_WAIT: Duration = Duration::from_millis(150);
const REMOTE_WAIT: Duration = Duration::from_millis(500);

/// Asks, and gives the filter whatever arrives until the answer has or the time is up.
pub fn ask(filter: &mut AnswerFilter, typed_keys: TypedKeys) -> io::Result<()> {
    // A background job would be stopped for changing the terminal's mode.
    if tcgetpgrp(stdout()).is_ok_and(|foreground| foreground != getpgrp()) {
        return Ok(());
    }
    let input = open_input()?;
    let _raw_mode = RawMode::enter()?;
    if typed_keys == TypedKeys::ForShell && wait_for_input(&input, Duration::ZERO)? {
        return Ok(());
    }
    stdout().write_all(QUESTION)?;
    stdout().flush()?;
    filter.expect_answer();

    let is_remote = std::env::var_os("SSH_CONNECTION").is_some();
    let deadline = Instant::now() + if is_remote { REMOTE_WAIT } else { LOCAL_WAIT };
    while filter.answer().is_none() && Instant::now() < deadline {
        // crossterm's own wait would never end if the terminal closed meanwhile.
        if wait_for_input(&input, deadline.saturating_duration_since(Instant::now()))? {
            while event::poll(Duration::ZERO)? {
                escape::read_events()?.into_iter().for_each(|event| filter.push(event));
            }
        }
    }
    Ok(())
}

/// The stream that crossterm reads keys from.
fn open_input() -> io::Result<OwnedFd> {
    if stdin().is_terminal() { stdin().as_fd().try_clone_to_owned() } else { Ok(File::open("/dev/tty")?.into()) }
}

/// Whether there is input to read within this time. It is an error if the terminal has closed.
fn wait_for_input(input: &OwnedFd, time: Duration) -> io::Result<bool> {
    let time = Timespec::try_from(time).map_err(io::Error::other)?;
    let mut watched = [PollFd::new(input, PollFlags::IN)];
    match poll(&mut watched, Some(&time)) {
        Ok(0) | Err(rustix::io::Errno::INTR) => Ok(false),
        Ok(_) if watched[0].revents() == PollFlags::IN => Ok(true),
        Ok(_) => Err(io::ErrorKind::BrokenPipe.into()),
        Err(error) => Err(error.into()),
    }
}

/// While this lives, the terminal neither echoes nor waits for Enter. A signal that would end the program is held back
/// on this thread until the terminal has been restored.
struct RawMode {
    blocked_before: SigSet,
}

impl RawMode {
    fn enter() -> io::Result<Self> {
        let signals = SigSet::from_iter([Signal::SIGINT, Signal::SIGTERM, Signal::SIGQUIT, Signal::SIGTSTP]);
        let guard = Self { blocked_before: signals.thread_swap_mask(SigmaskHow::SIG_BLOCK)? };
        enable_raw_mode()?;
        Ok(guard)
    }
}

impl Drop for RawMode {
    fn drop(&mut self) {
        disable_raw_mode().ok();
        self.blocked_before.thread_set_mask().ok();
    }
}
