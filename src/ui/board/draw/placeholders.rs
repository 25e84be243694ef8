//! The mark on a pane whose figures follow from placeholder accuracies.

use ratatui::layout::Rect;

use crate::analysis::wording::unmeasured::MARK;
use crate::ui::canvas::Canvas;
use crate::ui::context::Context;

/// Sets the mark into the left of the pane's bottom border, where it applies.
pub fn mark(canvas: &mut Canvas, pane: Rect, context: &Context) {
    if context.scenario().has_placeholders() {
        let style = canvas.theme.warning().bold();
        canvas.bottom_border(pane).put(MARK, style);
    }
}
