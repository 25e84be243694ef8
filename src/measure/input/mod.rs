//! From bytes to records: files, compression, text, JSON and delimited tables.

pub mod bounded;
pub mod extension;
pub mod json;
pub mod json_scan;
pub mod open;
pub mod packed;
pub mod percent;
pub mod rows;
pub mod table;
