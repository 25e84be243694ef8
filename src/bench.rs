//! Private work that the benchmarks must reach. It is no part of the API, and may change in any release.

use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;
use ratatui::layout::Rect;
use ratatui::widgets::Paragraph;

use crate::Scenario;
use crate::analysis::search::{Search, Space};
use crate::base::work::{Work, finish};
use crate::engine::Figure;
use crate::scenario::{PresetKind, fields, preset};
use crate::terminal::files::layers::open_recipe;
use crate::terminal::threads;
use crate::ui::app::{App, keys};
use crate::ui::input::{KeyPress, UserInput};
use crate::ui::jobs::Queue;
use crate::ui::widgets::theme::Theme;

const SCREEN: Rect = Rect::new(0, 0, 120, 36);

/// A terminal that does all that a real one does, except send its bytes anywhere.
fn terminal() -> Option<Terminal<CrosstermBackend<std::io::Sink>>> {
    let options = ratatui::TerminalOptions { viewport: ratatui::Viewport::Fixed(SCREEN) };
    Terminal::with_options(CrosstermBackend::new(std::io::sink()), options).ok()
}

/// Every built-in task with every built-in strategy.
pub fn boards() -> Vec<[&'static str; 2]> {
    let strategies = |task| preset::of_kind(PresetKind::Strategy).map(move |strategy| [task, strategy.name]);
    preset::of_kind(PresetKind::Task).map(|task| task.name).flat_map(strategies).collect()
}

pub fn patterns() -> Vec<&'static str> {
    preset::of_kind(PresetKind::Pattern).map(|pattern| pattern.name).collect()
}

/// Each call moves the lever F, one way and then back, and solves, previews and draws the board.
pub fn lever_move(layers: &[&str]) -> Option<impl FnMut() + use<>> {
    let mut app = finish(App::open(open_recipe(layers, &[]).ok()?)).ok()?;
    let mut terminal = terminal()?;
    let work = Work::on_this_thread();
    let press = |app: &mut App, key| app.update(keys::action_for(UserInput::Key(key), app));
    let scenario = app.scenario().clone();
    app.board_mut().select_field(&fields::STRATEGY_INFERENCE, &scenario).then_some(())?;
    finish(app.run_jobs(&Queue::ALL, &work));
    let mut key = KeyPress::Right;
    Some(move || {
        key = if key == KeyPress::Left { KeyPress::Right } else { KeyPress::Left };
        press(&mut app, key);
        finish(app.run_jobs(&[Queue::Figures, Queue::Previews], &work));
        terminal.draw(|frame| drop(app.draw(frame.buffer_mut(), Theme::default()))).ok();
    })
}

/// Each call draws one plain paragraph that fills the same screen.
pub fn paragraph() -> Option<impl FnMut()> {
    let (mut terminal, text) = (terminal()?, vec!["plain words ".repeat(10); SCREEN.height.into()].join("\n"));
    Some(move || _ = terminal.draw(|frame| frame.render_widget(Paragraph::new(text.as_str()), SCREEN)))
}

/// Chooses each step's model, with no escalation, and returns how many designs that covered exactly.
pub fn choose_models(scenario: &Scenario) -> Option<u64> {
    let free = ["models".into(), "safeguards.escalate=none".into()];
    let search = Search::new(Space::new(&scenario.0, &free, None).ok()?, Vec::new(), Figure::Score);
    let findings = finish(search.run(&Work::on_this_thread()));
    findings.exact.then_some(findings.searched)
}

/// Searches the default grid, `plainly` or as `optimize` does, and returns the best score.
pub fn search(scenario: &Scenario, plainly: bool) -> Option<f64> {
    let search = Search::new(Space::new(&scenario.0, &[], None).ok()?, Vec::new(), Figure::Score);
    Some(if plainly { search.run_plainly() } else { finish(search.run(&threads::in_long_steps())) }.best?.figures.score)
}
