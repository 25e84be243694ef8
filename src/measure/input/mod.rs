//! From bytes to records: files, compression, text, JSON, delimited tables, and the values in them.

pub mod bounded;
pub mod condition;
pub mod extension;
pub mod folder;
pub mod json;
pub mod json_scan;
pub mod open;
pub mod outcome;
pub mod packed;
pub mod percent;
pub mod rows;
pub mod table;
pub mod time;
mod workbook;
