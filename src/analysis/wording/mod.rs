//! Figures, keys and designs in words, for every report.

pub mod figures;
pub mod ticket;
pub mod unmeasured;
pub mod wait;
pub mod words;
