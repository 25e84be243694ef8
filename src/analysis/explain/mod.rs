//! Why a design has its figures: its links, their factors, and where each input comes from.

pub mod inputs;
pub mod link_table;
pub mod links;
pub mod mermaid;
pub mod outline;
pub mod reasons;
pub mod report;
pub mod segments;
