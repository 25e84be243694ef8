//! The one error type: what is wrong, where, and how to mend it.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use super::text::{clean, shorten};

/// A result whose error is an [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Lines longer than this are cited by number, without being shown.
const LONGEST_EXCERPT: usize = 400;
const LONGEST_MESSAGE: usize = 600;

/// Bad input. Its `Display` names the place, the fault and the fix.
#[derive(Clone, Debug, PartialEq)]
pub struct Error(Box<ErrorDetail>);

#[derive(Clone, Debug, Default, PartialEq)]
struct ErrorDetail {
    message: String,
    help: Option<String>,
    origin: Option<String>,
    line: Option<usize>,
    excerpt: Option<(String, Range<usize>)>,
}

impl Error {
    pub(crate) fn new(message: impl AsRef<str>) -> Self {
        Self(Box::new(ErrorDetail {
            message: shorten(&clean(message.as_ref()), LONGEST_MESSAGE),
            ..ErrorDetail::default()
        }))
    }

    pub(crate) fn help(mut self, help: impl AsRef<str>) -> Self {
        self.0.help = Some(clean(help.as_ref()));
        self
    }

    /// Adds help unless the error has some already.
    pub(crate) fn or_help(self, help: impl AsRef<str>) -> Self {
        if self.0.help.is_some() { self } else { self.help(help) }
    }

    /// Puts the key or column at fault before the message.
    pub(crate) fn about(mut self, subject: &str) -> Self {
        self.0.message = format!("{}: {}", clean(subject), self.0.message);
        self
    }

    /// For an error about one flag that was caused by another, which stands in for it.
    pub(crate) fn renaming(mut self, flag: &str, other: &str) -> Self {
        self.0.message = self.0.message.replace(flag, &clean(other));
        self.0.help = self.0.help.map(|help| help.replace(flag, &clean(other)));
        self
    }

    /// Names the file or argument at fault, unless one is named already.
    pub(crate) fn within(mut self, origin: &str) -> Self {
        self.0.origin.get_or_insert_with(|| shorten(&clean(origin), LONGEST_EXCERPT));
        self
    }

    pub(crate) fn on_line(mut self, line: usize) -> Self {
        self.0.line.get_or_insert(line);
        self
    }

    /// Forgets where the error is, for a text that the user never wrote as such.
    pub(crate) fn placeless(self) -> Self {
        Self(Box::new(ErrorDetail { message: self.0.message, help: self.0.help, ..ErrorDetail::default() }))
    }

    fn headline(&self) -> String {
        match (&self.0.origin, self.0.line) {
            (Some(origin), Some(line)) => format!("{origin}:{line}: {}", self.0.message),
            (Some(origin), None) => format!("{origin}: {}", self.0.message),
            (None, _) => self.0.message.clone(),
        }
    }

    /// The whole error in one line, for the board.
    pub(crate) fn summary(&self) -> String {
        match &self.0.help {
            Some(help) => format!("{}; {help}", self.headline()),
            None => self.headline(),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut group = Group::with_title(Level::ERROR.no_name().primary_title(self.headline()));
        if let (Some((text, span)), Some(line)) = (&self.0.excerpt, self.0.line) {
            let marked = AnnotationKind::Primary.span(span.clone());
            group = group.element(Snippet::source(text).line_start(line).annotation(marked));
        }
        if let Some(help) = &self.0.help {
            group = group.element(Level::HELP.message(help));
        }
        f.write_str(Renderer::plain().render(&[group]).trim_end())
    }
}

impl std::error::Error for Error {}

/// A named text that errors can point into.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SourceText {
    pub name: String,
    pub text: String,
}

impl SourceText {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into() }
    }

    /// Parses the text as TOML, keeping the place of every key and value.
    pub fn toml(&self) -> Result<toml_edit::Document<&str>> {
        toml_edit::Document::parse(self.text.as_str()).map_err(|fault| {
            let error = Error::new(format!("not valid TOML: {}", fault.message().trim()));
            self.blame(error.help(self.syntax_hint(fault.span())), fault.span())
        })
    }

    fn syntax_hint(&self, span: Option<Range<usize>>) -> &'static str {
        let line = span.and_then(|span| self.text.get(self.line_around(span.start))).unwrap_or("");
        let value = line.split_once('=').map_or("", |(_, value)| value.trim());
        if line.matches(['[', '{', '.']).count() > 60 {
            "this is nested far too deeply: no key has more than four levels"
        } else if line.trim_start().starts_with("```") {
            "remove the ``` lines: they are Markdown"
        } else if line.trim_start().starts_with('[') {
            "write a table's name alone on its line: [task], or [[task.step]] for a step"
        } else if line.contains(['“', '”', '‘', '’']) {
            "use straight quotes: \"text\""
        } else if line.contains('\u{a0}') {
            "this line holds a non-breaking space; type a plain one"
        } else if value.starts_with(|c: char| c.is_ascii_digit()) && value.contains(',') {
            "write numbers with a decimal point and no separators: 0.94, 12000"
        } else {
            "write key = value, with words, percentages and counts in quotes: \"append\", \"94%\", \"47/50\""
        }
    }

    fn line_around(&self, at: usize) -> Range<usize> {
        let at = self.text.floor_char_boundary(at);
        let start = self.text[..at].rfind('\n').map_or(0, |i| i + 1);
        start..self.text[at..].find(['\r', '\n']).map_or(self.text.len(), |i| at + i)
    }

    /// Points the error at these bytes of the text.
    pub fn blame(&self, error: Error, span: Option<Range<usize>>) -> Error {
        let (None, Some(span)) = (&error.0.origin, span) else { return error.within(&self.name) };
        let line = self.line_around(span.start);
        let mut error = error.within(&self.name).on_line(1 + self.text[..line.start].matches('\n').count());
        if (1..=LONGEST_EXCERPT).contains(&line.len()) {
            let offset = |at: usize| {
                let at = self.text.floor_char_boundary(at).clamp(line.start, line.end);
                clean(&self.text[line.start..at]).len()
            };
            error.0.excerpt = Some((clean(&self.text[line.clone()]), offset(span.start)..offset(span.end)));
        }
        error
    }
}
