//! Simulated requests flowing through the chain: how far they have come, and where each is at this moment.

use std::time::Duration;

use crate::engine::simulation::Ending;
use crate::ui::jobs::{EventKind, Timeline, TimelineEvent};

/// How long each event of a request's timeline is shown.
const SLOT: Duration = Duration::from_millis(500);
/// A new request starts once in this many slots.
const SLOTS_APART: usize = 3;
/// A longer wait, such as for a suspended terminal, does not make the requests jump.
const LONGEST_TICK: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Flow {
    elapsed: Duration,
    pub is_paused: bool,
    /// Whether it has been sent straight to its end.
    pub is_skipped: bool,
}

/// An event of one request's timeline.
pub struct RequestEvent {
    /// The request's number, from 1.
    pub number: usize,
    pub event: TimelineEvent,
}

/// The flow at one moment.
#[derive(Default)]
pub struct FlowMoment {
    /// In the order in which they started.
    pub in_flight: Vec<RequestEvent>,
    /// How much of the slot has gone by, from 0 to 1.
    pub progress: f64,
    /// How the requests that have arrived ended.
    pub endings: Vec<Ending>,
    pub requests: usize,
    /// The latest event that is not a plain pass or a success.
    pub latest_event: Option<RequestEvent>,
}

impl FlowMoment {
    pub fn count(&self, ending: Ending) -> usize {
        self.endings.iter().filter(|own| **own == ending).count()
    }

    pub fn is_over(&self) -> bool {
        self.endings.len() == self.requests
    }
}

fn slots_in_all(timelines: &[Timeline]) -> u32 {
    let ends = timelines.iter().enumerate().map(|(place, timeline)| place * SLOTS_APART + timeline.len());
    ends.max().unwrap_or(0) as u32
}

impl Flow {
    fn slot(self) -> u32 {
        (self.elapsed.as_millis() / SLOT.as_millis()) as u32
    }

    pub fn is_over(self, timelines: &[Timeline]) -> bool {
        self.is_skipped || self.slot() >= slots_in_all(timelines)
    }

    pub fn tick(&mut self, time: Duration) {
        self.elapsed += time.min(LONGEST_TICK);
    }

    /// Pauses at the next middle of a slot, where each request is in the middle of its box.
    pub fn step(&mut self) {
        let middle = SLOT * self.slot() + SLOT / 2;
        self.elapsed = if self.elapsed < middle { middle } else { middle + SLOT };
        self.is_paused = true;
    }

    /// Goes back to the first slot, and to its middle if paused, as a step does.
    pub fn rewind(&mut self) {
        self.elapsed = if self.is_paused { SLOT / 2 } else { Duration::ZERO };
    }

    pub fn moment(self, timelines: &[Timeline]) -> FlowMoment {
        let progress = self.elapsed.div_duration_f64(SLOT).fract();
        let mut moment = FlowMoment { progress, requests: timelines.len(), ..FlowMoment::default() };
        let slot = if self.is_skipped { slots_in_all(timelines) } else { self.slot() };
        let mut age_of_latest = usize::MAX;
        for (place, timeline) in timelines.iter().enumerate() {
            let Some(now) = (slot as usize).checked_sub(place * SLOTS_APART) else { break };
            let number = place + 1;
            match (timeline.get(now), timeline.last().map(|last| last.kind)) {
                (Some(&event), _) => moment.in_flight.push(RequestEvent { number, event }),
                (None, Some(EventKind::Ends(ending))) => moment.endings.push(ending),
                (None, _) => {}
            }
            let is_notable =
                |event: &TimelineEvent| !matches!(event.kind, EventKind::Passes | EventKind::Ends(Ending::Success));
            let latest = timeline[..timeline.len().min(now + 1)].iter().rposition(is_notable);
            if let Some(latest) = latest.filter(|latest| now - latest < age_of_latest) {
                age_of_latest = now - latest;
                moment.latest_event = Some(RequestEvent { number, event: timeline[latest] });
            }
        }
        moment
    }
}
