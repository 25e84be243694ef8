//! From recorded runs to answers and scenarios: reading results and traces, fitting them, and comparing two runs.

pub mod ab;
pub mod fit;
pub mod import;
pub mod input;
pub mod layers;
pub mod results;
pub mod spending;
pub mod traces;
pub mod trials;
