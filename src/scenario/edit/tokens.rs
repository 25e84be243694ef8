//! A TOML text as tokens and lines, so that a `#` or a line break inside a string is never taken for a real one.

use std::ops::Range;

use toml_parser::Source;
use toml_parser::lexer::TokenKind;

pub struct Token<'a> {
    pub kind: TokenKind,
    pub start: usize,
    pub text: &'a str,
}

impl Token<'_> {
    /// Whether the token means anything to a parser, unlike a space, a comment or a line break.
    pub fn is_code(&self) -> bool {
        !matches!(self.kind, TokenKind::Whitespace | TokenKind::Comment | TokenKind::Newline | TokenKind::Eof)
    }
}

pub fn tokens(text: &str) -> Vec<Token<'_>> {
    let token = |token: toml_parser::lexer::Token| {
        let span = token.span();
        Token { kind: token.kind(), start: span.start(), text: &text[span.start()..span.end()] }
    };
    Source::new(text).lex().map(token).collect()
}

/// The places of the tokens that start within these bytes.
pub fn tokens_within(tokens: &[Token], bytes: &Range<usize>) -> Range<usize> {
    let first_from = |byte: usize| tokens.partition_point(|token| token.start < byte);
    first_from(bytes.start)..first_from(bytes.end)
}

#[derive(Clone, Copy, PartialEq)]
pub enum LineKind {
    Blank,
    /// A comment alone on its line.
    Comment,
    Code,
}

/// One line with its line break. A string of several lines stays within one of these.
pub struct SourceLine<'a> {
    pub kind: LineKind,
    pub start: usize,
    /// The line up to any comment.
    pub code: &'a str,
    /// The comment from its `#` on, or nothing.
    pub comment: &'a str,
    pub text: &'a str,
}

pub fn lines(text: &str) -> Vec<SourceLine<'_>> {
    let mut lines = Vec::new();
    let mut start = 0;
    for line in tokens(text).split_inclusive(|token| token.kind == TokenKind::Newline) {
        let end = line.last().map_or(start, |last| last.start + last.text.len());
        if end == start {
            continue;
        }
        let comment = line.iter().find(|token| token.kind == TokenKind::Comment);
        let kind = match comment {
            _ if line.iter().any(Token::is_code) => LineKind::Code,
            Some(_) => LineKind::Comment,
            None => LineKind::Blank,
        };
        lines.push(SourceLine {
            kind,
            start,
            code: text[start..comment.map_or(end, |comment| comment.start)].trim_end(),
            comment: comment.map_or("", |comment| comment.text),
            text: &text[start..end],
        });
        start = end;
    }
    lines
}
