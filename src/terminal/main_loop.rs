//! The main thread: wait for an event, hand it to the app, draw.

use std::io;
use std::path::Path;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use super::event::HostEvent;
use super::files::progress;
use super::host::{Host, ScreenRequest};
use super::screen::{self, Screen};
use super::{exit_message, input};
use crate::ui::action::Action;
use crate::ui::app::{App, keys};
use crate::ui::canvas::ClickMap;
use crate::ui::jobs::Queue;
use crate::ui::widgets::theme::Theme;

/// After a key, the screen waits this long for its figures before it shows the old ones, marked.
const FIGURES_WAIT: Duration = Duration::from_millis(12);
/// The time between two frames of the live simulation.
const FRAME: Duration = Duration::from_millis(40);
/// The time between two ticks, while the app is moving.
const TICK: Duration = Duration::from_millis(33);
/// The screen is drawn at least once in this many events.
const MOST_EVENTS_AT_ONCE: usize = 1000;

pub struct Ended {
    pub status: u8,
    /// The command lines that open what was on the screen again.
    pub exit_message: Vec<String>,
}

struct MainLoop {
    host: Host,
    screen: Screen,
    events: Receiver<HostEvent>,
    /// What can be clicked on the screen that was drawn last.
    clicks: ClickMap,
    /// When the app was last told the time, for as long as it is moving.
    last_tick: Option<Instant>,
}

/// The exit status, once the loop is to end.
type LoopResult = Result<(), u8>;

/// Runs the app until it is quit, starting with the `first` actions. An error means that no terminal could be had.
pub fn run(app: App, theme: Theme, first: Vec<Action>) -> io::Result<Ended> {
    let (sender, events) = channel();
    screen::listen_for_signals(&sender)?;
    let screen = Screen::open(theme.depth)?;
    // A theme that was asked for by name holds even under NO_COLOR.
    crossterm::style::force_color_output(true);
    screen::read_input(sender.clone());
    let progress_file = progress::path();
    let mut host = Host::start(app, theme, progress_file.clone(), FRAME, &sender);
    for action in first {
        host.act(action);
    }
    let mut main_loop = MainLoop { host, screen, events, clicks: ClickMap::default(), last_tick: None };
    let status = loop {
        if let Err(status) = main_loop.run_once() {
            break status;
        }
    };
    drop(main_loop.screen);
    let app = main_loop.host.finish();
    let rescue_folder = progress_file.as_deref().and_then(Path::parent).filter(|_| status != 0);
    Ok(Ended { status, exit_message: exit_message::lines(&app, rescue_folder) })
}

impl MainLoop {
    /// Draws the screen, and then sleeps until something happens.
    fn run_once(&mut self) -> LoopResult {
        self.wait_briefly_for_figures()?;
        self.clicks = self.screen.draw(&self.host.app, self.host.theme).map_err(|_| screen::HUNG_UP)?;
        if let Some(event) = self.next_event()? {
            self.handle(event)?;
        }
        for _ in 0..MOST_EVENTS_AT_ONCE {
            let Ok(event) = self.events.try_recv() else { break };
            self.handle(event)?;
        }
        self.tick_if_due();
        Ok(())
    }

    /// Sleeps until an event comes. While the app is moving, it wakes for the next tick too.
    fn next_event(&mut self) -> Result<Option<HostEvent>, u8> {
        if !self.host.app.is_moving() {
            self.last_tick = None;
            return self.events.recv().map(Some).map_err(|_| 0);
        }
        let last_tick = self.last_tick.get_or_insert_with(Instant::now);
        match self.events.recv_timeout(TICK.saturating_sub(last_tick.elapsed())) {
            Ok(event) => Ok(Some(event)),
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => Err(0),
        }
    }

    fn tick_if_due(&mut self) {
        let Some(time) = self.last_tick.map(|last| last.elapsed()).filter(|time| *time >= TICK) else { return };
        self.last_tick = Some(Instant::now());
        self.host.act(Action::Tick(time));
    }

    fn wait_briefly_for_figures(&mut self) -> LoopResult {
        let deadline = Instant::now() + FIGURES_WAIT;
        while self.host.app.is_waiting_for(&[Queue::Figures, Queue::Previews]) {
            let time_left = deadline.checked_duration_since(Instant::now());
            let Some(event) = time_left.and_then(|time| self.events.recv_timeout(time).ok()) else { break };
            self.handle(event)?;
        }
        Ok(())
    }

    fn handle(&mut self, event: HostEvent) -> LoopResult {
        let action = match event {
            HostEvent::End(status) => return Err(status),
            HostEvent::Continued => {
                self.screen.repaint().ok();
                return Ok(());
            }
            HostEvent::Background(palette) => {
                self.host.theme.palette = palette;
                return Ok(());
            }
            HostEvent::Action(action) => *action,
            HostEvent::Input(event) => {
                let Some(input) = input::user_input(event, &self.clicks) else { return Ok(()) };
                // What was on the screen may no longer be there. The next draw says what is.
                self.clicks = ClickMap::default();
                keys::action_for(input, &self.host.app)
            }
        };
        match self.host.act(action) {
            Some(ScreenRequest::Quit) => return Err(0),
            Some(ScreenRequest::Suspend) => self.screen.suspend().unwrap_or(()),
            Some(ScreenRequest::Copy(text)) => self.screen.copy(&text).unwrap_or(()),
            None => {}
        }
        Ok(())
    }
}
