//! Counting how the lanes of a fork end. Stages in a row outside any fork count as one lane.

use super::event::RunEvent;
use super::run::Runner;
use super::script::ScriptedSection;

/// How the lanes of one section have ended so far.
#[derive(Clone, Copy, Default)]
pub struct LaneEnds {
    ended: u32,
    wrong: u32,
    stopped: u32,
}

impl<Tell: FnMut(RunEvent)> Runner<'_, Tell> {
    #[inline(always)]
    pub(super) fn begin_section(&mut self, section: &ScriptedSection) -> LaneEnds {
        if section.spare > 0 {
            let lanes = section.lanes.len() as u32;
            (self.tell)(RunEvent::SpareFork { lanes, needed: lanes - section.spare });
        }
        LaneEnds::default()
    }

    /// `answer` is whether the lane is right, or `None` if it stopped.
    #[inline(always)]
    pub(super) fn end_lane(&mut self, section: &ScriptedSection, ends: &mut LaneEnds, answer: Option<bool>) {
        ends.wrong += u32::from(answer == Some(false));
        ends.stopped += u32::from(answer.is_none());
        if section.spare > 0 {
            (self.tell)(RunEvent::LaneEnded { part: section.first_part + ends.ended as usize, answer });
            if ends.stopped <= section.spare {
                self.stop = None;
            }
        }
        ends.ended += 1;
    }

    /// Whether the section is right, or `None` if it stops the pass.
    #[inline(always)]
    pub(super) fn end_section(&mut self, section: &ScriptedSection, ends: LaneEnds) -> Option<bool> {
        let LaneEnds { ended, wrong, stopped } = ends;
        if section.spare > 0 {
            let right = ended - wrong - stopped;
            (self.tell)(RunEvent::LanesCounted { right, wrong, stopped, needed: ended - section.spare });
        }
        (stopped <= section.spare).then_some(wrong + stopped <= section.spare)
    }
}
