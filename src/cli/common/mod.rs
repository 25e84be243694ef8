//! What the subcommands share: layers, flags, output, progress and exit statuses.

pub mod bounds;
mod destination;
mod flags;
mod interrupt;
mod layers;
mod output;
mod progress;
mod reading;
mod runs;
mod status;

pub use destination::{Destination, check_extension, existing};
pub use flags::{LimitFlags, PerMonthFlag, RankingFlag, Suggestions, count, preset_names};
pub use interrupt::hold_off_during;
pub use layers::{Layers, design, designs, model};
pub use output::{FormatFlag, print, print_note, print_part, warn};
pub use progress::{Progress, Threads, while_reading};
pub use reading::{ReadingFlags, score};
pub use runs::{Rereadable, ScoreFlags};
pub use status::Status;

// Earlier names, until their last callers have moved.
