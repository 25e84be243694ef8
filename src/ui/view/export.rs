//! The board as a file to take away: a report, a diagram, a picture or a full scenario.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::surface::{Canvas, padded, split_bottom, split_top};
use super::widgets::picture;
use super::widgets::theme::{Palette, Theme};
use super::{board, chain, compare, curve, explore, lesson, levers, matrix, outcomes, runs, why};
use crate::analysis::explain::mermaid;
use crate::analysis::takeaway;
use crate::analysis::wording::words;
use crate::base::work::Work;
use crate::measure::input::extension::FileKind;
use crate::scenario::{Scenario, write};
use crate::ui::app::App;
use crate::ui::app::action::View;
use crate::ui::app::jobs::Queue;
pub use crate::ui::app::picture::Pane;
use crate::ui::app::picture::PictureOf;

const SLIDE: Rect = Rect::new(0, 0, 120, 34);
/// One pane has fewer cells than the board, so that its letters are larger on a slide.
const PANE_SLIDE: Rect = Rect::new(0, 0, 88, 25);
const PAGE_SLIDE: Rect = Rect::new(0, 0, 104, 30);
const CAVEAT: &str = "Exact for the model. The size of each lever's effect is assumed, not measured.";
const PLACEHOLDER_CAVEAT: &str = "The accuracies are placeholders, and so is every figure that follows from them.";
const NO_COMMAND: &str = "# This board has too many changes for a command line. Save it to a file, and open that.";

/// The text of the file. `app` is a copy from [`App::for_a_picture`], since its figures may have to be worked out.
pub async fn text(app: App, kind: FileKind, theme: Theme, work: &Work) -> String {
    let mut app = app.without_motion();
    match kind {
        FileKind::Scenario => write::full(app.scenario()),
        FileKind::Mermaid => {
            app.work_out(&[Queue::Figures], work).await;
            mermaid::flowchart(&app.solved().model, app.solved().figures.success)
        }
        FileKind::Markdown => {
            app.work_out(&[Queue::Figures], work).await;
            let command = app.document().command().unwrap_or_else(|| NO_COMMAND.into());
            takeaway::markdown(&app.solved().model, app.document().given(), app.by, &command, work).await
        }
        FileKind::Svg => {
            app.work_out(&[Queue::Figures, Queue::Previews, Queue::Simulation], work).await;
            if app.view() != View::Board {
                app.work_out(&[Queue::Aside, Queue::Study], work).await;
            }
            slide(&app, theme)
        }
    }
}

/// One pane of a scenario's board, as SVG.
pub async fn pane(scenario: &Scenario, pane: Pane, theme: Theme, work: &Work) -> String {
    let mut app = App::of_scenario(scenario.clone()).await.showing_pane(pane);
    app.is_presenting = theme.presenting;
    text(app, FileKind::Svg, theme, work).await
}

fn draw_pane(canvas: &mut Canvas, area: Rect, app: &App, pane: Pane) {
    match pane {
        Pane::Levers => levers::draw(canvas, area, app),
        Pane::Outcomes => outcomes::draw(canvas, area, app),
        Pane::Curve | Pane::Cost | Pane::Repeats => curve::draw(canvas, area, app),
        Pane::Chain | Pane::Link => chain::draw(canvas, area, app),
        Pane::Matrix | Pane::Ranking | Pane::Rivals => compare::draw_alone(canvas, area, app, pane),
        Pane::Why => {
            why::draw(canvas, area, app);
        }
        Pane::Runs => {
            runs::draw(canvas, area, app);
        }
        Pane::Explore => {
            explore::study(canvas, area, app);
        }
    }
}

/// A picture has all colours and glyphs, whatever the terminal has.
fn slide(app: &App, terminal_theme: Theme) -> String {
    let is_dark = super::frame::theme_for(app, terminal_theme).palette == Palette::Dark;
    let palette = if is_dark { Palette::Dark } else { Palette::Light };
    let theme = Theme { palette, presenting: app.is_presenting, ..Theme::default() };
    let title = app.play().map_or_else(|| words::title(app.scenario()), |play| play.lesson.heading.title.clone());
    let area = match app.picture_of() {
        PictureOf::Board => SLIDE,
        PictureOf::Pane(Pane::Matrix) => Rect { height: matrix::ROWS + 2, ..PANE_SLIDE },
        PictureOf::Pane(Pane::Ranking) => Rect { height: 16, ..PAGE_SLIDE },
        PictureOf::Pane(_) => PANE_SLIDE,
        PictureOf::LessonPage => PAGE_SLIDE,
    };
    let (top, rest) = split_top(area, 1);
    let (body, foot) = split_bottom(rest, 1);

    let mut buffer = Buffer::empty(area);
    let mut canvas = Canvas::new(&mut buffer, theme);
    match (app.picture_of(), app.play()) {
        (PictureOf::LessonPage, Some(play)) => lesson::draw(&mut canvas, top, body, app, play),
        (picture_of, _) => {
            canvas.line(padded(top), 0).right(" agentboard", theme.accent()).put(&title, theme.strong());
            if let PictureOf::Pane(pane) = picture_of {
                draw_pane(&mut canvas, body, app, pane);
            } else {
                board::draw(&mut canvas, body, app);
            }
        }
    }
    if app.scenario().has_placeholders() {
        canvas.line(padded(foot), 0).put(PLACEHOLDER_CAVEAT, theme.warning());
    } else {
        canvas.line(padded(foot), 0).put(CAVEAT, theme.dim());
    }
    picture::svg(&buffer, palette, &title)
}
