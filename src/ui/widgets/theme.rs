//! Styles by role, and the glyphs that stand in for others on a plain terminal.

use std::ops::RangeInclusive;

use ratatui::buffer::Buffer;
use ratatui::style::{Color, Modifier, Style};

use crate::engine::simulation::Ending;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Palette {
    /// For a dark background.
    #[default]
    Dark,
    /// For a light background.
    Light,
    /// No colour at all.
    Mono,
}

/// Which colours the terminal can show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ColorDepth {
    /// The 256 that nearly every terminal has. Those from 16 up look the same in every colour scheme.
    #[default]
    Extended,
    /// Only the first 16.
    Basic,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Theme {
    pub palette: Palette,
    pub depth: ColorDepth,
    pub ascii: bool,
    /// Heavy lines and high contrast, for a projector.
    pub presenting: bool,
    /// The host shows the controls and the text itself, as on a phone, so the cells hold only the picture.
    pub is_picture_only: bool,
}

/// One role's colour, as a terminal's colour number, for each background and depth.
#[derive(Clone, Copy)]
struct RoleColor {
    dark: u8,
    light: u8,
    basic_dark: u8,
    basic_light: u8,
}

// The basic colours that can be read on black or on white. Green and yellow cannot be read on white.
const BLACK: u8 = 0;
const RED: u8 = 1;
const GREEN: u8 = 2;
const BLUE: u8 = 4;
const MAGENTA: u8 = 5;
const CYAN: u8 = 6;
const GREY: u8 = 7;
const BRIGHT_RED: u8 = 9;
const BRIGHT_GREEN: u8 = 10;
const BRIGHT_YELLOW: u8 = 11;
const BRIGHT_MAGENTA: u8 = 13;
const BRIGHT_CYAN: u8 = 14;
const WHITE: u8 = 15;

const DIM: RoleColor = RoleColor { dark: 249, light: 239, basic_dark: GREY, basic_light: BLACK };
const DIM_PRESENTING: RoleColor = RoleColor { dark: 252, light: 236, ..DIM };
const FAINT: RoleColor = RoleColor { dark: 245, light: 242, ..DIM };
const FAINT_PRESENTING: RoleColor = RoleColor { dark: 248, light: 240, ..DIM };
const ACCENT: RoleColor = RoleColor { dark: 75, light: 26, basic_dark: BRIGHT_CYAN, basic_light: BLUE };
const WARNING: RoleColor = RoleColor { dark: 215, light: 130, basic_dark: BRIGHT_YELLOW, basic_light: MAGENTA };
const SUCCESS: RoleColor = RoleColor { dark: 78, light: 28, basic_dark: BRIGHT_GREEN, basic_light: BLUE };
const SILENT: RoleColor = RoleColor { dark: 204, light: 161, basic_dark: BRIGHT_RED, basic_light: RED };
const STOPPED: RoleColor = RoleColor { dark: 221, light: 94, basic_dark: BRIGHT_YELLOW, basic_light: MAGENTA };

/// There are too few basic colours for each series to have its own, but each also has a letter.
const SERIES: [RoleColor; 10] = [
    RoleColor { dark: 111, light: 25, basic_dark: BRIGHT_CYAN, basic_light: BLUE },
    RoleColor { dark: 180, light: 94, basic_dark: BRIGHT_YELLOW, basic_light: RED },
    RoleColor { dark: 141, light: 91, basic_dark: BRIGHT_MAGENTA, basic_light: MAGENTA },
    RoleColor { dark: 44, light: 23, basic_dark: CYAN, basic_light: BLACK },
    RoleColor { dark: 149, light: 28, basic_dark: BRIGHT_GREEN, basic_light: BLUE },
    RoleColor { dark: 215, light: 130, basic_dark: WHITE, basic_light: RED },
    RoleColor { dark: 212, light: 163, basic_dark: BRIGHT_MAGENTA, basic_light: MAGENTA },
    RoleColor { dark: 227, light: 58, basic_dark: GREEN, basic_light: BLUE },
    RoleColor { dark: 250, light: 241, basic_dark: GREY, basic_light: BLACK },
    RoleColor { dark: 203, light: 160, basic_dark: BRIGHT_RED, basic_light: RED },
];

impl Theme {
    /// The style for a colour. Where there is no colour, `mono` stands in for it.
    fn color(self, color: RoleColor, mono: Modifier) -> Style {
        let color = match (self.palette, self.depth) {
            (Palette::Mono, _) => return Style::new().add_modifier(mono),
            (Palette::Dark, ColorDepth::Extended) => color.dark,
            (Palette::Light, ColorDepth::Extended) => color.light,
            (Palette::Dark, ColorDepth::Basic) => color.basic_dark,
            (Palette::Light, ColorDepth::Basic) => color.basic_light,
        };
        Style::new().fg(Color::Indexed(color))
    }

    pub fn plain(self) -> Style {
        Style::new()
    }

    pub fn strong(self) -> Style {
        Style::new().bold()
    }

    pub fn dim(self) -> Style {
        self.color(if self.presenting { DIM_PRESENTING } else { DIM }, Modifier::empty())
    }

    /// Borders, axes, and what is locked or stale.
    pub fn faint(self) -> Style {
        if self.presenting { self.color(FAINT_PRESENTING, Modifier::empty()) } else { self.color(FAINT, Modifier::DIM) }
    }

    pub fn accent(self) -> Style {
        self.color(ACCENT, Modifier::empty()).bold()
    }

    pub fn warning(self) -> Style {
        self.color(WARNING, Modifier::BOLD)
    }

    /// A lever's present setting.
    pub fn chosen(self) -> Style {
        let shaded = !self.presenting && self.depth == ColorDepth::Extended;
        match self.palette {
            Palette::Dark if shaded => Style::new().fg(Color::Indexed(231)).bg(Color::Indexed(238)).bold(),
            Palette::Light if shaded => Style::new().fg(Color::Indexed(16)).bg(Color::Indexed(253)).bold(),
            _ => Style::new().reversed(),
        }
    }

    /// Whatever the arrow keys would move.
    pub fn selected(self) -> Style {
        self.accent().reversed()
    }

    /// An outcome keeps one colour and one glyph everywhere.
    pub fn outcome(self, ending: Ending) -> (Style, &'static str) {
        match ending {
            Ending::Success => (self.color(SUCCESS, Modifier::empty()), "▆"),
            Ending::Silent => (self.color(SILENT, Modifier::empty()), "▒"),
            Ending::Stopped => (self.color(STOPPED, Modifier::empty()), "·"),
        }
    }

    pub fn verdict(self, good: bool) -> Style {
        self.outcome(if good { Ending::Success } else { Ending::Silent }).0
    }

    /// A gain or a loss, in points. One that reads as zero is neither.
    pub fn change(self, points: f64) -> Style {
        if points.abs() < 0.05 { self.plain() } else { self.verdict(points > 0.0) }
    }

    /// One of several designs in a chart.
    pub fn series(self, place: usize) -> Style {
        self.color(SERIES[place % SERIES.len()], Modifier::empty())
    }

    /// The last pass over a drawn screen. In ASCII mode it replaces each other glyph, cell for cell.
    pub fn finish(self, buffer: &mut Buffer) {
        if !self.ascii {
            return;
        }
        for cell in buffer.content.iter_mut().filter(|cell| !cell.symbol().is_ascii()) {
            let plain = cell.symbol().chars().next().map_or(' ', ascii_stand_in);
            cell.set_char(plain);
        }
    }

    /// The same for a printed text.
    pub fn finish_text(self, text: String) -> String {
        let plain = |glyph: char| if glyph.is_ascii() { glyph } else { ascii_stand_in(glyph) };
        if self.ascii { text.chars().map(plain).collect() } else { text }
    }
}

fn ascii_stand_in(glyph: char) -> char {
    const BOX_LINES: RangeInclusive<char> = '\u{2500}'..='\u{257f}';
    const BLOCKS: RangeInclusive<char> = '\u{2580}'..='\u{259f}';
    const BRAILLE: RangeInclusive<char> = '\u{2800}'..='\u{28ff}';
    const STAND_INS: &[(&str, char)] = &[
        ("─–−╌", '-'),
        ("━═", '='),
        ("│┃┊▏║", '|'),
        ("█▇▆▅", '#'),
        ("▒×✗", 'x'),
        ("·…", '.'),
        ("▀▘▝", '"'),
        ("▄▖▗▁▂▃", '_'),
        ("▸→▶≥", '>'),
        ("◂←≤", '<'),
        ("▲↑", '^'),
        ("▼↓✓", 'v'),
        ("●◆★•", '*'),
        ("◇○", 'o'),
        ("↺", '@'),
        ("θ", 'T'),
        ("λ", 'L'),
        ("τ", 't'),
        ("β", 'b'),
        ("∏", 'P'),
        ("∫", 'S'),
        ("Σ", 'E'),
        ("ᵢ", 'i'),
        ("ᵏ", 'k'),
        ("₋", '-'),
        ("₁", '1'),
        ("²", '2'),
        ("₀", '0'),
        ("÷", '/'),
        ("±", '~'),
        ("’‘", '\''),
        ("“”", '"'),
        ("░╎", ':'),
        ("†", '+'),
    ];
    match STAND_INS.iter().find(|(glyphs, _)| glyphs.contains(glyph)) {
        Some((_, plain)) => *plain,
        None if BOX_LINES.contains(&glyph) => '+',
        None if BLOCKS.contains(&glyph) => '#',
        None if BRAILLE.contains(&glyph) => '.',
        None => '?',
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The 16 basic colours as the Linux console shows them. Other terminals let the user choose them.
    const CONSOLE: [u32; 16] = [
        0x000000, 0xaa0000, 0x00aa00, 0xaa5500, 0x0000aa, 0xaa00aa, 0x00aaaa, 0xaaaaaa, 0x555555, 0xff5555, 0x55ff55,
        0xffff55, 0x5555ff, 0xff55ff, 0x55ffff, 0xffffff,
    ];

    fn rgb(color: Color) -> u32 {
        let Color::Indexed(number) = color else { panic!("{color} has no number") };
        let level = |step: u32| if step == 0 { 0 } else { 55 + 40 * step };
        match u32::from(number) {
            grey @ 232.. => 0x010101 * (8 + 10 * (grey - 232)),
            cube @ 16.. => level((cube - 16) / 36) << 16 | level((cube - 16) / 6 % 6) << 8 | level((cube - 16) % 6),
            basic => CONSOLE[basic as usize],
        }
    }

    /// The contrast ratio of WCAG 2. It is the same whichever colour is in front, so it covers reversed text too.
    fn contrast(one: u32, other: u32) -> f64 {
        let luminance = |rgb: u32| {
            let [_, red, green, blue] = rgb.to_be_bytes().map(|level| {
                let level = f64::from(level) / 255.0;
                if level <= 0.04045 { level / 12.92 } else { ((level + 0.055) / 1.055).powf(2.4) }
            });
            0.2126 * red + 0.7152 * green + 0.0722 * blue
        };
        let ratio = (luminance(one) + 0.05) / (luminance(other) + 0.05);
        ratio.max(1.0 / ratio)
    }

    fn every_style(theme: Theme) -> Vec<Style> {
        let mut styles = Vec::new();
        for presenting in [false, true] {
            let theme = Theme { presenting, ..theme };
            styles.extend([theme.plain(), theme.strong(), theme.dim(), theme.faint()]);
            styles.extend([theme.accent(), theme.warning(), theme.chosen(), theme.selected()]);
            styles.extend([Ending::Success, Ending::Silent, Ending::Stopped].map(|ending| theme.outcome(ending).0));
            styles.extend((0..SERIES.len()).map(|place| theme.series(place)));
        }
        styles
    }

    #[test]
    fn all_text_has_a_contrast_of_4_5_to_1() {
        assert!((contrast(0x000000, 0xffffff) - 21.0).abs() < 1e-9);
        let backgrounds = [
            (Palette::Dark, 0x000000),
            (Palette::Dark, 0x121212),
            (Palette::Dark, 0x1e1e1e),
            (Palette::Light, 0xffffff),
        ];
        for (palette, background) in backgrounds {
            for depth in [ColorDepth::Extended, ColorDepth::Basic] {
                for style in every_style(Theme { palette, depth, ..Theme::default() }) {
                    assert!(!style.add_modifier.contains(Modifier::DIM));
                    // Text without a colour has the terminal's own, which the user chose.
                    let Some(color) = style.fg else { continue };
                    let ratio = contrast(rgb(color), style.bg.map_or(background, rgb));
                    assert!(ratio >= 4.5, "{style:?} on {background:06x} has {ratio:.2}:1");
                }
            }
        }
    }

    #[test]
    fn a_theme_uses_only_the_colours_that_its_terminal_has() {
        let colors = |palette, depth| {
            let styles = every_style(Theme { palette, depth, ..Theme::default() });
            styles.into_iter().flat_map(|style| [style.fg, style.bg]).flatten()
        };
        for palette in [Palette::Dark, Palette::Light] {
            assert!(colors(palette, ColorDepth::Basic).all(|color| matches!(color, Color::Indexed(..16))));
            assert!(colors(palette, ColorDepth::Extended).all(|color| matches!(color, Color::Indexed(16..))));
        }
        assert_eq!(colors(Palette::Mono, ColorDepth::Extended).count(), 0);
    }
}
