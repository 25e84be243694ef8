//! Removing keys and tables from a TOML text. Every comment in or beside them stays where it was.

use std::ops::Range;

use toml_edit::{Document, Item, Key, Table};
use toml_parser::lexer::TokenKind;

use super::not_toml;
use super::path::ItemPath;
use super::tokens::{Token, tokens, tokens_within};
use crate::base::Result;

/// The text without the items at these paths. A path that leads nowhere is passed over.
pub fn without(text: &str, paths: &[ItemPath]) -> Result<String> {
    let document = Document::parse(text).map_err(not_toml)?;
    let tokens = tokens(text);
    let mut eraser = Eraser { erased: vec![false; tokens.len()], tokens };
    for (key, item) in paths.iter().filter_map(|path| path.find(document.as_item())) {
        eraser.erase_item(key, item);
    }
    Ok(eraser.remaining_text())
}

struct Eraser<'a> {
    tokens: Vec<Token<'a>>,
    erased: Vec<bool>,
}

impl Eraser<'_> {
    fn erase_item(&mut self, key: &Key, item: &Item) {
        match item {
            Item::None => {}
            Item::Table(table) => self.erase_table(table),
            Item::ArrayOfTables(tables) => tables.iter().for_each(|table| self.erase_table(table)),
            Item::Value(value) => match value.as_inline_table().filter(|table| table.is_dotted()) {
                Some(dotted) => {
                    for (key, item) in dotted.iter().filter_map(|(name, _)| dotted.get_key_value(name)) {
                        self.erase_item(key, item);
                    }
                }
                None => {
                    if let (Some(key), Some(value)) = (key.span(), value.span()) {
                        self.erase_pair(key.start..value.end);
                    }
                }
            },
        }
    }

    fn erase_table(&mut self, table: &Table) {
        let has_header = !table.is_dotted() && !table.is_implicit();
        if let Some(span) = table.span().filter(|_| has_header) {
            let first = tokens_within(&self.tokens, &span).start;
            let length = self.tokens[first..].iter().take_while(|token| token.kind != TokenKind::Newline).count();
            self.erase_code(first..first + length);
        }
        for (key, item) in table.iter().filter_map(|(name, _)| table.get_key_value(name)) {
            self.erase_item(key, item);
        }
    }

    /// Erases `key = value`, given the bytes from the last part of the key to the end of the value.
    fn erase_pair(&mut self, bytes: Range<usize>) {
        let mut pair = tokens_within(&self.tokens, &bytes);
        let precedes_key =
            |token: &Token| matches!(token.kind, TokenKind::Newline | TokenKind::Comma | TokenKind::LeftCurlyBracket);
        pair.start = self.tokens[..pair.start].iter().rposition(precedes_key).map_or(0, |place| place + 1);
        self.erase_code(pair.clone());

        // In an inline table, one comma goes too: the one after the pair, or else the one before it.
        let remains = |place: &usize| self.tokens[*place].is_code() && !self.erased[*place];
        let is_comma = |place: &usize| self.tokens[*place].kind == TokenKind::Comma;
        let Some(next) = (pair.end..self.tokens.len()).find(|place| self.tokens[*place].is_code()) else { return };
        let comma = match self.tokens[next].kind {
            TokenKind::Comma if !self.erased[next] => Some(next),
            TokenKind::Comma | TokenKind::RightCurlyBracket => (0..pair.start).rfind(remains).filter(is_comma),
            _ => None,
        };
        if let Some(comma) = comma {
            self.erased[comma] = true;
        }
    }

    /// Erases these tokens, but for comments and line breaks.
    fn erase_code(&mut self, places: Range<usize>) {
        for place in places {
            self.erased[place] |= !matches!(self.tokens[place].kind, TokenKind::Comment | TokenKind::Newline);
        }
    }

    /// What is left. A line that has been emptied goes, and a comment that is left alone takes its line's indent.
    fn remaining_text(&self) -> String {
        let marked: Vec<_> = self.tokens.iter().zip(self.erased.iter().copied()).collect();
        let mut text = String::new();
        for line in marked.split_inclusive(|(token, _)| token.kind == TokenKind::Newline) {
            let kept: String = line.iter().filter(|(_, erased)| !erased).map(|(token, _)| token.text).collect();
            if !line.iter().any(|(_, erased)| *erased) {
                text += &kept;
            } else if !kept.trim().is_empty() {
                if let Some((indent, _)) = line.first().filter(|(token, _)| token.kind == TokenKind::Whitespace) {
                    text += indent.text;
                }
                text += kept.trim_start();
            }
        }
        text
    }
}
