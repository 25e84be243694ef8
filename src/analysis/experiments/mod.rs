//! Published experiments that moved one lever, and this board's prediction beside them.
//!
//! Changes in success are in points. Studies are counted and never pooled, since one study has most of the pairs.

mod axis;
mod citation;
mod data;
mod moves;
mod picture;
mod prediction;
pub mod report;
mod results;
#[cfg(test)]
mod tests;
pub mod wording;

pub use axis::{Mark, PointsAxis};
pub use citation::{Citation, citations_among, citations_between};
pub use data::{Cost, CostBasis, Pair, Study, TaskKind, pairs, studies};
pub use moves::{Coverage, Subject, TestedMove};
pub use prediction::{Contradiction, Prediction, predict};
pub use results::{MoveResults, StudyResult};
