//! What follows from the board's state and the context together.

use std::sync::Arc;

use super::BoardView;
use super::flow::{Flow, FlowMoment};
use crate::analysis::lever::Lever;
use crate::engine::{Figure, Figures};
use crate::scenario::{Field, Key, Section};
use crate::ui::context::Context;
use crate::ui::jobs::{Job, Previews, Question};
use crate::ui::transition::CurveShape;

impl BoardView {
    /// The selected lever, if it may be moved.
    pub fn lever(&self, context: &Context) -> Option<Lever> {
        self.selected_lever(context.scenario()).filter(|_| !context.is_predicting())
    }

    /// The field of the selected lever, unless it is a step's own.
    pub fn selected_field(&self, context: &Context) -> Option<&'static Field> {
        let key = self.selected_lever(context.scenario())?.key()?;
        (key == Key::from(key.field)).then_some(key.field)
    }

    pub fn previews_job(&self, context: &Context) -> Option<Job> {
        Some(Job::new(context.document.scenario(), Question::Previews(self.lever(context)?)))
    }

    pub fn previews<'a>(&self, context: &Context<'a>) -> Option<&'a Previews> {
        context.results.previews.of(&self.previews_job(context)?)
    }

    /// The figure that the previews are in. The weights of the score move no other figure.
    pub fn previewed_figure(&self, context: &Context) -> Figure {
        let is_weight = self.selected_field(context).is_some_and(|field| field.section == Section::Objective);
        if is_weight && context.figure() == Figure::Success { Figure::Score } else { context.figure() }
    }

    /// The figures of the setting that the selected lever has just been moved from.
    pub(super) fn figures_before_move<'a>(&self, context: &Context<'a>) -> Option<&'a Figures> {
        let moved = self.last_move.as_ref().filter(|moved| Arc::ptr_eq(&moved.result, context.document.scenario()))?;
        self.previews(context)?.iter().find(|(value, _)| *value == moved.from).map(|(_, figures)| figures)
    }

    /// The flow, unless an open link covers it or it would give hidden figures away.
    pub fn visible_flow(&self, context: &Context) -> Option<Flow> {
        self.flow.filter(|_| !self.is_link_open && !context.is_masked)
    }

    /// Where the flowing requests are now, once they have been simulated.
    pub fn flow_moment(&self, context: &Context) -> Option<FlowMoment> {
        Some(self.visible_flow(context)?.moment(context.timelines()?))
    }

    /// The compounding curve at this moment.
    pub fn curve_shape(&self, context: &Context) -> CurveShape {
        let moving = context.transition.shape().filter(|_| context.transition.is_moving());
        moving.unwrap_or_else(|| self.resting_shape(context))
    }

    /// The compounding curve once it has stopped moving.
    pub fn resting_shape(&self, context: &Context) -> CurveShape {
        let (_, curve) = context.charted(context.solved());
        let earlier = context.reference().map_or(&[][..], |reference| context.charted(&reference.solved).1);
        let floor = if self.is_zoomed { CurveShape::zoomed_floor(curve.iter().chain(earlier)) } else { 0.0 };
        CurveShape::of(curve, floor)
    }
}
