//! What a screen works with besides its own state. The app lends it for one call.

mod read;
mod update;

pub use read::Context;
pub use update::{Requests, UpdateContext, read_typed};
