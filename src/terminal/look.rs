//! Which colours and glyphs a terminal can show, going by its environment variables.

use crate::ui::widgets::theme::{ColorDepth, Palette, Theme};

/// Families of terminals, by the part of `TERM` before any `-` or `.`, that have no colour. So has any `vtNNN`.
const WITHOUT_COLOR: &[&str] = &["dumb", "unknown", "sun", "hp", "hpterm", "wy50", "wy60", "adm3a", "ibm3151"];

/// Families with 8 or 16 colours. Plain `xterm` is not among them: the terminals that give that name have 256.
const WITH_BASIC_COLORS: &[&str] =
    &["linux", "ansi", "pcansi", "cons25", "cygwin", "eterm", "hurd", "mach", "wsvt25", "dtterm", "aixterm"];

/// The variables that describe a terminal. One that is not set is empty.
#[derive(Default)]
pub struct Variables {
    term: String,
    colorterm: String,
    no_color: String,
    colorfgbg: String,
    tmux: String,
    lc_all: String,
    lc_ctype: String,
    lang: String,
}

#[derive(Clone, Copy, PartialEq)]
enum ColorSupport {
    None,
    Basic,
    Extended,
}

impl Variables {
    pub fn of_process() -> Self {
        let variables = Self::read(|name| std::env::var_os(name).unwrap_or_default().to_string_lossy().into_owned());
        if cfg!(windows) {
            // The Windows console takes Unicode whatever the locale is.
            return Self { lc_all: "UTF-8".into(), ..variables };
        }
        variables
    }

    fn read(variable: impl Fn(&str) -> String) -> Self {
        Self {
            term: variable("TERM").to_lowercase(),
            colorterm: variable("COLORTERM"),
            no_color: variable("NO_COLOR"),
            colorfgbg: variable("COLORFGBG"),
            tmux: variable("TMUX"),
            lc_all: variable("LC_ALL"),
            lc_ctype: variable("LC_CTYPE"),
            lang: variable("LANG"),
        }
    }

    /// `chosen` is the palette that the user named, which always holds. `ask_terminal` is called only if nothing else
    /// decides between dark and light.
    pub fn theme(&self, chosen: Option<Palette>, ask_terminal: impl FnOnce() -> Option<Palette>) -> Theme {
        let support = self.color_support();
        let palette = match chosen {
            Some(palette) => palette,
            None if !self.no_color.is_empty() || support == ColorSupport::None => Palette::Mono,
            None => match self.declared_background() {
                Some(palette) => palette,
                None if self.may_be_asked() => ask_terminal().unwrap_or(Palette::Dark),
                None => Palette::Dark,
            },
        };
        let depth = if support == ColorSupport::Extended { ColorDepth::Extended } else { ColorDepth::Basic };
        Theme { palette, depth, ascii: !self.is_utf8(), ..Theme::default() }
    }

    fn family(&self) -> &str {
        self.term.split(['-', '.']).next().unwrap_or("")
    }

    fn color_support(&self) -> ColorSupport {
        let family = self.family();
        let has_suffix = |suffixes: &[&str]| self.term.split('-').skip(1).any(|suffix| suffixes.contains(&suffix));
        let is_dec = family.strip_prefix("vt").is_some_and(|model| model.starts_with(|c: char| c.is_ascii_digit()));
        // Under these two names, only another variable shows that there are more than 16 colours.
        let is_unproven = matches!(family, "screen" | "rxvt") && self.colorterm.is_empty() && self.tmux.is_empty();

        if has_suffix(&["m", "mono", "old"]) {
            ColorSupport::None
        } else if has_suffix(&["256color", "direct", "truecolor"]) {
            ColorSupport::Extended
        } else if has_suffix(&["color", "8color", "16color", "88color"]) {
            ColorSupport::Basic
        } else if is_dec || WITHOUT_COLOR.contains(&family) {
            ColorSupport::None
        } else if is_unproven || WITH_BASIC_COLORS.contains(&family) {
            ColorSupport::Basic
        } else {
            ColorSupport::Extended
        }
    }

    /// `COLORFGBG` ends in the background's colour number, or in `default`, which tells nothing.
    fn declared_background(&self) -> Option<Palette> {
        let color: u8 = self.colorfgbg.rsplit(';').next()?.parse().ok()?;
        Some(if matches!(color, 7 | 15) { Palette::Light } else { Palette::Dark })
    }

    /// A console may print the question instead of answering it.
    fn may_be_asked(&self) -> bool {
        !WITH_BASIC_COLORS.contains(&self.family())
    }

    /// The first of the three variables that is set decides. If none is, as in most containers, the terminal is taken to
    /// be UTF-8 like nearly every other.
    fn is_utf8(&self) -> bool {
        let locale = [&self.lc_all, &self.lc_ctype, &self.lang].into_iter().find(|locale| !locale.is_empty());
        locale.is_none_or(|locale| locale.to_lowercase().replace('-', "").contains("utf8"))
    }
}

#[cfg(test)]
mod tests {
    use ColorDepth::{Basic, Extended};
    use Palette::{Dark, Light, Mono};

    use super::*;

    /// Reads `NAME=value NAME=value`.
    fn variables(line: &str) -> Variables {
        Variables::read(|name| {
            let value = line.split(' ').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='));
            value.unwrap_or("").to_owned()
        })
    }

    #[test]
    fn colours_follow_the_variables_and_then_the_terminals_answer() {
        // The terminal answers that it is light, so any other palette shows that it was not asked.
        let cases = [
            ("", Light, Extended),
            ("TERM=xterm", Light, Extended),
            ("TERM=xterm-kitty", Light, Extended),
            ("TERM=vte-256color", Light, Extended),
            ("TERM=screen.xterm-256color", Light, Extended),
            ("TERM=screen TMUX=yes", Light, Extended),
            ("TERM=screen", Light, Basic),
            ("TERM=xterm-16color", Light, Basic),
            ("TERM=xterm-color", Light, Basic),
            ("TERM=linux", Dark, Basic),
            ("TERM=linux COLORTERM=truecolor", Dark, Basic),
            ("TERM=linux COLORFGBG=0;15", Light, Basic),
            ("TERM=ansi", Dark, Basic),
            ("TERM=vt100", Mono, Basic),
            ("TERM=vt220-8bit COLORFGBG=0;15", Mono, Basic),
            ("TERM=linux-m", Mono, Basic),
            ("TERM=xterm-mono", Mono, Basic),
            ("TERM=xterm NO_COLOR=1", Mono, Extended),
            ("TERM=xterm NO_COLOR=", Light, Extended),
            ("TERM=xterm COLORFGBG=15;default;0", Dark, Extended),
            ("TERM=xterm COLORFGBG=0;default", Light, Extended),
        ];
        for (line, palette, depth) in cases {
            let theme = variables(line).theme(None, || Some(Light));
            assert_eq!((theme.palette, theme.depth), (palette, depth), "{line}");
        }
        assert_eq!(variables("TERM=xterm").theme(None, || None).palette, Dark);
    }

    #[test]
    fn a_named_theme_holds_and_nothing_is_asked() {
        for line in ["TERM=xterm", "TERM=vt100", "NO_COLOR=1", "COLORFGBG=15;0"] {
            assert_eq!(variables(line).theme(Some(Light), || panic!("it was asked")).palette, Light);
        }
    }

    #[test]
    fn a_locale_that_is_not_utf8_gets_ascii() {
        let cases = [
            ("", false),
            ("LANG=en_US.UTF-8", false),
            ("LANG=de_DE.utf8@euro", false),
            ("LANG=C", true),
            ("LANG=POSIX", true),
            ("LANG=ru_RU.KOI8-R", true),
            ("LANG=C LC_CTYPE=UTF-8", false),
            ("LANG=C.UTF-8 LC_CTYPE=en_US.ISO-8859-1", true),
            ("LC_CTYPE=C.UTF-8 LC_ALL=C", true),
            ("LANG=C.UTF-8 LC_ALL=", false),
        ];
        for (line, ascii) in cases {
            assert_eq!(variables(line).theme(None, || None).ascii, ascii, "{line}");
        }
    }
}
