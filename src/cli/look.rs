//! The flags that choose colours, glyphs and motion.

use std::io::{IsTerminal, stdout};

use clap::builder::PossibleValue;

use crate::terminal::background::{self, TypedKeys};
use crate::terminal::look::Variables;
use crate::ui::widgets::theme::{Palette, Theme};

#[derive(clap::Args, Clone, Default)]
pub struct Look {
    /// The colours; by default from NO_COLOR, TERM and the terminal's background
    #[arg(long, value_enum, value_name = "THEME", global = true, display_order = 100)]
    pub theme: Option<Palette>,
    /// Draw with ASCII alone, as is done where the locale is not UTF-8
    #[arg(long, global = true, display_order = 100)]
    ascii: bool,
    /// Let nothing on the board move by itself, as is done where AGENTBOARD_NO_MOTION is set
    #[arg(long, global = true, display_order = 100)]
    no_motion: bool,
}

impl clap::ValueEnum for Palette {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Dark, Self::Light, Self::Mono]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(match self {
            Self::Dark => PossibleValue::new("dark"),
            Self::Light => PossibleValue::new("light"),
            Self::Mono => PossibleValue::new("mono").help("No colour at all"),
        })
    }
}

impl Look {
    /// As with `NO_COLOR`, a variable that is empty counts as not set.
    pub fn has_motion(&self) -> bool {
        !self.no_motion && std::env::var_os("AGENTBOARD_NO_MOTION").is_none_or(|value| value.is_empty())
    }

    /// The theme for the board. This may ask the terminal for its background, so call it once, before the board opens.
    pub fn theme(&self, presenting: bool) -> Theme {
        Theme { presenting, ..self.detect(stdout().is_terminal(), TypedKeys::ForBoard) }
    }

    /// The theme for a chart that a command prints. One that is not for the screen looks the same wherever it is made.
    pub fn chart_theme(&self, on_screen: bool) -> Theme {
        self.detect(on_screen, TypedKeys::ForShell)
    }

    fn detect(&self, on_screen: bool, typed_keys: TypedKeys) -> Theme {
        if !on_screen {
            return Theme { palette: Palette::Mono, ascii: self.ascii, ..Theme::default() };
        }
        let mut theme = Variables::of_process().theme(self.theme, || background::ask(typed_keys));
        theme.ascii |= self.ascii;
        theme
    }
}
