//! Simulated requests flowing through the chain: how far they have come, and where each is at this moment.

use std::time::Duration;

use crate::engine::simulation::Ending;
use crate::ui::jobs::{Beat, Happening, Journey};

/// How long a request stays at a link, or at whatever else happens to it.
const BEAT: Duration = Duration::from_millis(500);
/// A new request sets out once in this many beats.
const BEATS_APART: usize = 3;
/// A longer wait, such as for a suspended terminal, does not make the requests jump.
const LONGEST_TICK: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Flow {
    elapsed: Duration,
    pub is_paused: bool,
    /// Whether it has been sent straight to its end.
    pub is_skipped: bool,
}

/// A request that is on its way.
pub struct Traveller {
    /// From 1.
    pub number: usize,
    pub beat: Beat,
}

/// The flow at one moment.
#[derive(Default)]
pub struct FlowMoment {
    /// The earliest to set out comes first.
    pub travellers: Vec<Traveller>,
    /// How much of the beat has gone by, from 0 to 1.
    pub progress: f64,
    /// How the requests that have arrived ended.
    pub endings: Vec<Ending>,
    pub requests: usize,
    /// The latest thing worth telling.
    pub news: Option<Traveller>,
}

impl FlowMoment {
    pub fn count(&self, ending: Ending) -> usize {
        self.endings.iter().filter(|own| **own == ending).count()
    }

    pub fn is_over(&self) -> bool {
        self.endings.len() == self.requests
    }
}

fn beats_in_all(journeys: &[Journey]) -> u32 {
    let ends = journeys.iter().enumerate().map(|(place, journey)| place * BEATS_APART + journey.len());
    ends.max().unwrap_or(0) as u32
}

impl Flow {
    fn beat(self) -> u32 {
        (self.elapsed.as_millis() / BEAT.as_millis()) as u32
    }

    pub fn is_over(self, journeys: &[Journey]) -> bool {
        self.is_skipped || self.beat() >= beats_in_all(journeys)
    }

    pub fn tick(&mut self, time: Duration) {
        self.elapsed += time.min(LONGEST_TICK);
    }

    /// Pauses at the next middle of a beat, where each request is in the middle of its box.
    pub fn step(&mut self) {
        let middle = BEAT * self.beat() + BEAT / 2;
        self.elapsed = if self.elapsed < middle { middle } else { middle + BEAT };
        self.is_paused = true;
    }

    /// Goes back to the first beat, and to its middle if paused, as a step does.
    pub fn rewind(&mut self) {
        self.elapsed = if self.is_paused { BEAT / 2 } else { Duration::ZERO };
    }

    pub fn moment(self, journeys: &[Journey]) -> FlowMoment {
        let progress = self.elapsed.div_duration_f64(BEAT).fract();
        let mut moment = FlowMoment { progress, requests: journeys.len(), ..FlowMoment::default() };
        let beat = if self.is_skipped { beats_in_all(journeys) } else { self.beat() };
        let mut age_of_news = usize::MAX;
        for (place, journey) in journeys.iter().enumerate() {
            let Some(now) = (beat as usize).checked_sub(place * BEATS_APART) else { break };
            let number = place + 1;
            match (journey.get(now), journey.last().map(|last| last.happening)) {
                (Some(&beat), _) => moment.travellers.push(Traveller { number, beat }),
                (None, Some(Happening::Ends(ending))) => moment.endings.push(ending),
                (None, _) => {}
            }
            let is_news = |beat: &Beat| !matches!(beat.happening, Happening::Passes | Happening::Ends(Ending::Success));
            let latest = journey[..journey.len().min(now + 1)].iter().rposition(is_news);
            if let Some(latest) = latest.filter(|latest| now - latest < age_of_news) {
                age_of_news = now - latest;
                moment.news = Some(Traveller { number, beat: journey[latest] });
            }
        }
        moment
    }
}
