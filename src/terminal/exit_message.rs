//! What is printed on quitting: the command lines that open what was on the screen again.

use std::path::Path;

use super::files::save::{Existing, write_file};
use crate::base::text::quote;
use crate::measure::layers::NamedLayer;
use crate::scenario::write;
use crate::ui::app::App;

/// `rescue_folder` is where to keep changes that no command line can hold. It is given where the user had no chance
/// to save them.
pub fn lines(app: &App, rescue_folder: Option<&Path>) -> Vec<String> {
    let mut lines = Vec::new();
    let lesson = app.play().map(|play| &play.lesson.heading.name).or(app.game_view().map(|game| &game.name));
    if lesson.is_none() || !app.own_document().history().is_empty() {
        lines.push(own_board(app, rescue_folder));
    }
    if let Some(name) = lesson {
        lines.push(format!("agentboard learn {}", quote(name)));
    }
    lines
}

fn own_board(app: &App, rescue_folder: Option<&Path>) -> String {
    let document = app.own_document();
    let rescue = || {
        let folder = rescue_folder?;
        let file = folder.join(format!("unsaved-{}.toml", std::process::id()));
        std::fs::create_dir_all(folder).ok()?;
        write_file(&file, &write::without_defaults(document.scenario()), Existing::Keep).ok()?;
        Some(format!("agentboard {}", quote(&file.to_string_lossy())))
    };
    let as_opened = || {
        let layers: Vec<_> =
            document.layers().inputs.iter().flat_map(NamedLayer::words).map(|word| quote(&word)).collect();
        format!("agentboard {}  # without the changes that were not saved", layers.join(" "))
    };
    document.command().or_else(rescue).unwrap_or_else(as_opened)
}
