//! Widgets: things to draw with. They know nothing of the app.

pub mod answer;
pub mod badge;
pub mod bands;
pub mod big_text;
pub mod brief;
pub mod canvas;
pub mod guesses;
pub mod outcome_bar;
pub mod picture;
pub mod plot;
pub mod theme;
