//! One path in one row: chances in brackets, and the links between.

use ratatui::layout::Rect;
use ratatui::style::Style;

use super::fold::{DiagramBuilder, LinkBox, LinkKind, Piece, details};
use super::paint::{checkpoint_style, link_style};
use crate::analysis::explain::outline::PathLinkId;
use crate::base::text::shorten;
use crate::engine::Role;
use crate::ui::canvas::{Canvas, select_link, width};
use crate::ui::widgets::theme::Theme;
use crate::ui::wording::share_text;

struct Span {
    text: String,
    style: Style,
    link: Option<PathLinkId>,
}

struct Strip {
    theme: Theme,
    spans: Vec<Span>,
}

pub fn draw(canvas: &mut Canvas, area: Rect, builder: &DiagramBuilder, path: usize) {
    let theme = canvas.theme;
    let compiled = &builder.solved.compiled;
    let label = match compiled.path(path).branch.filter(|_| compiled.has_branches()) {
        Some(branch) => format!("{} ({}) ", shorten(branch.as_str(), 12), share_text(compiled.path(path).share)),
        None => String::new(),
    };
    let mut strips = details().map(|detail| {
        let mut strip = Strip { theme, spans: vec![Span { text: label.clone(), style: theme.strong(), link: None }] };
        for piece in builder.whole_path(path, detail) {
            strip.piece(&piece);
        }
        strip.plain(" ");
        strip.spans
    });
    let fits =
        |spans: &Vec<Span>| spans.iter().map(|span| usize::from(width(&span.text))).sum::<usize>() <= area.width.into();
    let mut writer = canvas.line(area, 0);
    for span in strips.find(fits).unwrap_or_default() {
        match span.link {
            Some(at) => writer.button(&span.text, span.style, select_link(at)),
            None => writer.put(&span.text, span.style),
        };
    }
}

impl Strip {
    fn plain(&mut self, text: &str) {
        self.spans.push(Span { text: text.into(), style: self.theme.dim(), link: None });
    }

    fn piece(&mut self, piece: &Piece) {
        match piece {
            Piece::Part { links, .. } => {
                for alike in links.chunk_by(|a, b| a.kind != LinkKind::Connector && b.kind != LinkKind::Connector) {
                    if alike[0].kind == LinkKind::Connector {
                        self.link(&alike[0]);
                    } else {
                        self.steps(alike);
                    }
                }
            }
            Piece::Fork { lanes, merge } => {
                for (place, lane) in lanes.iter().enumerate() {
                    self.plain(if place > 0 { " | " } else { "" });
                    self.piece(lane);
                }
                self.link(merge);
            }
            Piece::Gap(_) => self.plain(" … "),
            Piece::Branches(_) | Piece::FinalGate(_) => {}
        }
    }

    fn steps(&mut self, steps: &[LinkBox]) {
        for (place, step) in steps.iter().enumerate() {
            self.plain(if place == 0 { "[" } else { " " });
            self.link(step);
        }
        self.plain("]");
    }

    fn link(&mut self, link: &LinkBox) {
        let chance = format!("{}{}", link.chance.replace(' ', ""), if link.is_weakest { "!" } else { "" });
        let sign = if link.at.link_id.role == Role::Route { "◇" } else { "▸" };
        let text = match link.at.link_id.role {
            Role::Step => chance,
            Role::Merge => format!(" merge {chance}"),
            _ if link.is_weakest => format!("{sign} {chance}"),
            _ => sign.into(),
        };
        let usual = if link.kind == LinkKind::Connector { self.theme.accent() } else { self.theme.plain() };
        self.spans.push(Span { text, style: link_style(self.theme, link, usual), link: Some(link.at) });
        if let Some(mark) = &link.checkpoint {
            let text = mark.bracketed(mark.sign);
            self.spans.push(Span { text, style: checkpoint_style(self.theme), link: Some(link.at) });
        }
    }
}
