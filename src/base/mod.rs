//! What every other folder needs: errors, text, numbers, statistics, work in bounded steps, and printed documents.

pub mod bookmark;
pub mod document;
pub mod error;
pub mod markdown;
pub mod number;
pub mod roots;
pub mod stats;
pub mod text;
pub mod work;

pub use error::{Error, Result, SourceText};
