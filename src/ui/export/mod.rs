//! The board as a file to take away: a report, a diagram, a picture or a full scenario.

pub mod handout;
pub mod one_page;

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Rect};

use super::action::View;
use super::app::App;
use super::assumptions::AssumptionSources;
use super::canvas::{Canvas, padded};
use super::jobs::Queue;
use super::pane::{Pane, PictureOf};
use super::widgets::picture;
use super::widgets::theme::{Palette, Theme};
use super::{board, compare, experiments, explore, lesson, runs, why};
use crate::analysis::design_report;
use crate::analysis::explain::mermaid;
use crate::analysis::wording::words;
use crate::base::work::Work;
use crate::lesson::LessonPane;
use crate::measure::input::extension::FileKind;
use crate::scenario::{Scenario, write};

const SLIDE: Rect = Rect::new(0, 0, 120, 34);
/// One pane has fewer cells than the board, so that its letters are larger on a slide.
const PANE_SLIDE: Rect = Rect::new(0, 0, 88, 25);
const PAGE_SLIDE: Rect = Rect::new(0, 0, 104, 30);
const CAVEAT: &str = "Exact for the model. The size of each lever's effect is assumed, not measured.";
const PLACEHOLDER_CAVEAT: &str = "The accuracies are placeholders, and so is every figure that follows from them.";
const NO_COMMAND: &str = "# This board has too many changes for a command line. Save it to a file, and open that.";

/// The text of the file. `app` is a copy from [`App::copy_for_export`], since its figures may have to be worked out.
pub async fn text(app: App, kind: FileKind, theme: Theme, work: &Work) -> String {
    let mut app = app.without_motion();
    match kind {
        FileKind::Scenario => write::full(app.scenario()),
        FileKind::Mermaid => {
            app.run_jobs(&[Queue::Figures], work).await;
            mermaid::flowchart(&app.context().solved().compiled, app.context().solved().figures.success)
        }
        FileKind::Markdown => {
            app.run_jobs(&[Queue::Figures], work).await;
            let command = app.document().command().unwrap_or_else(|| NO_COMMAND.into());
            design_report::markdown(&app.context().solved().compiled, app.rank_by, &command, work).await
        }
        FileKind::Html => {
            app.run_jobs(&[Queue::Figures], work).await;
            one_page::html(&app.context().solved().compiled, app.rank_by, None, work).await
        }
        FileKind::Svg => {
            app.run_jobs(&[Queue::Figures, Queue::Previews, Queue::Simulation], work).await;
            if app.view() == View::Explore {
                app.run_jobs(&[Queue::Analysis, Queue::Search], work).await;
            } else if app.view() != View::Board {
                app.run_jobs(&[Queue::Auxiliary, Queue::Analysis], work).await;
            } else if shows_experiments(&app) {
                app.run_jobs(&[Queue::Analysis], work).await;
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

fn shows_experiments(app: &App) -> bool {
    app.experiments().is_some() || app.context().focus() == Some(LessonPane::Experiments)
}

fn draw_pane(canvas: &mut Canvas, area: Rect, app: &App, pane: Pane) {
    let context = &app.context();
    match pane {
        Pane::Levers => board::draw_levers(canvas, area, app.board(), context),
        Pane::Outcomes => board::draw_outcomes(canvas, area, context),
        Pane::Curve | Pane::Cost | Pane::Repeats => board::draw_curve(canvas, area, app.board(), context),
        Pane::Chain | Pane::Link => board::draw_chain(canvas, area, app.board(), context),
        Pane::Matrix | Pane::Ranking | Pane::Rivals => compare::draw_pane(canvas, area, &app.compare, context, pane),
        Pane::Experiments => {
            if let Some(view) = app.experiments() {
                experiments::draw_pane(canvas, area, view.tested, context);
            }
        }
        Pane::Why => why::draw(canvas, area, &app.why, context),
        Pane::Runs => runs::draw(canvas, area, &app.runs, context),
        Pane::Explore => explore::draw_result(canvas, area, &app.explore, context),
    }
}

/// A picture has all colours and glyphs, whatever the terminal has.
fn slide(app: &App, terminal_theme: Theme) -> String {
    let is_dark = app.theme(terminal_theme).palette == Palette::Dark;
    let palette = if is_dark { Palette::Dark } else { Palette::Light };
    let theme = Theme { palette, presenting: app.is_presenting, ..Theme::default() };
    let title = app.play().map_or_else(|| words::title(app.scenario()), |play| play.lesson.heading.title.clone());
    let area = match app.picture_of() {
        PictureOf::Board => SLIDE,
        PictureOf::Pane(Pane::Matrix) => Rect { height: compare::MATRIX_ROWS + 2, ..PANE_SLIDE },
        PictureOf::Pane(Pane::Ranking) => Rect { height: 16, ..PAGE_SLIDE },
        PictureOf::Pane(_) => PANE_SLIDE,
        PictureOf::LessonPage => PAGE_SLIDE,
    };
    let [top, body, foot] =
        area.layout(&Layout::vertical([Constraint::Length(1), Constraint::Fill(1), Constraint::Length(1)]));

    let mut buffer = Buffer::empty(area);
    let mut canvas = Canvas::new(&mut buffer, theme);
    match (app.picture_of(), app.lesson_view()) {
        (PictureOf::LessonPage, Some(lesson)) => lesson::draw(&mut canvas, top, body, lesson, &app.why, &app.context()),
        (picture_of, _) => {
            canvas.line(padded(top), 0).right(" agentboard", theme.accent()).put(&title, theme.strong());
            if let PictureOf::Pane(pane) = picture_of {
                draw_pane(&mut canvas, body, app, pane);
            } else {
                board::draw(&mut canvas, body, app.board(), &app.context());
            }
        }
    }
    if app.scenario().has_placeholders() {
        canvas.line(padded(foot), 0).put(PLACEHOLDER_CAVEAT, theme.warning());
    } else if shows_experiments(app) {
        let assumptions = AssumptionSources::of(app.scenario()).word();
        let caveat = format!("The dots are published results. The model's assumptions: {assumptions}.");
        canvas.line(padded(foot), 0).put(&caveat, theme.dim());
    } else {
        canvas.line(padded(foot), 0).put(CAVEAT, theme.dim());
    }
    picture::svg(&buffer, palette, &title)
}
