//! Widgets: things to draw with. They know nothing of the app.

pub mod bands;
pub mod canvas;
pub mod digits;
pub mod letters;
pub mod picture;
pub mod plot;
pub mod theme;
