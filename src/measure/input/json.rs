//! A streaming reader of JSON as evaluation tools write it.
//!
//! serde_json will not do here: Python writes bare `NaN` and lone surrogates, and a string that is not wanted, or is
//! wanted only as a name, must never be held whole.

use std::borrow::Cow;
use std::hash::{DefaultHasher, Hasher};
use std::io::{ErrorKind, Read};

use super::bounded::{BoundedText, KEPT, ShortName};
use super::json_scan::{after_string, after_whole_number, plain_length, split_plain_string};
use super::open::{decode, unreadable};
use crate::base::{Error, Result};

const DEEPEST: usize = 500;
const LONGEST_NUMBER: usize = 5000;

/// Whether a text starts as a JSON object or a list of them, and not as a TOML table.
pub fn starts(head: &str) -> bool {
    let head = head.trim_start();
    head.starts_with('{')
        || head.strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with(['{', ']']))
        || head.starts_with("[[[")
        // A list of lists, as `jq -s` makes of several files. No table's name starts with a brace.
        || head.trim_start_matches(['[', ' ', '\t', '\r', '\n']).starts_with('{')
}

pub struct JsonReader<'a> {
    input: Box<dyn Read + 'a>,
    buffer: Vec<u8>,
    /// The bytes of `buffer` from `at` to `end` are still to be read.
    at: usize,
    end: usize,
    depth: usize,
    pub line: usize,
    /// Whether errors quote nothing of the text, because it may be private.
    hides_text: bool,
}

impl<'a> JsonReader<'a> {
    pub fn new(input: impl Read + 'a) -> Self {
        Self { input: Box::new(input), end: 0, ..Self::of_bytes(vec![0; 64 << 10]) }
    }

    /// Reads a text that is in memory already.
    pub fn of_bytes(buffer: Vec<u8>) -> Self {
        let end = buffer.len();
        Self { input: Box::new(std::io::empty()), buffer, at: 0, end, depth: 0, line: 1, hides_text: false }
    }

    /// The same reader, whose errors quote nothing of the text.
    pub fn hiding_text(self) -> Self {
        Self { hides_text: true, ..self }
    }

    /// The buffered bytes; empty only at the end.
    #[inline]
    fn ahead(&mut self) -> Result<&[u8]> {
        if self.at == self.end {
            self.refill()?;
        }
        Ok(&self.buffer[self.at..self.end])
    }

    #[cold]
    fn refill(&mut self) -> Result<()> {
        self.end = loop {
            match self.input.read(&mut self.buffer) {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                read => break read.map_err(unreadable)?,
            }
        };
        self.at = 0;
        Ok(())
    }

    fn byte(&mut self) -> Result<u8> {
        let byte = self.ahead()?.first().copied().ok_or_else(|| self.unexpected(None, ""))?;
        self.at += 1;
        Ok(byte)
    }

    /// The next byte that is not white space.
    #[inline]
    pub fn peek(&mut self) -> Result<Option<u8>> {
        match self.buffer[..self.end].get(self.at) {
            Some(&byte @ b'!'..=b'~') => Ok(Some(byte)),
            _ => self.peek_past_space(),
        }
    }

    fn peek_past_space(&mut self) -> Result<Option<u8>> {
        loop {
            match self.ahead()?.first().copied() {
                Some(b'\n') => self.line += 1,
                Some(b' ' | b'\t' | b'\r') => {}
                // Between records: the byte-order mark of a file that was joined on, or DOS's end of file.
                Some(0xef | 0xbb | 0xbf | 0x1a) if self.depth == 0 => {}
                other => return Ok(other),
            }
            self.at += 1;
        }
    }

    /// After an error: whether the text ends on this line, in the middle of a value.
    pub fn is_cut_off_on(&mut self, line: usize) -> bool {
        self.depth > 0 && self.line <= line + 1 && matches!(self.peek(), Ok(None))
    }

    fn invalid(&self, what: &str) -> Error {
        Error::new(format!("not valid JSON: {what}")).on_line(self.line)
    }

    fn unexpected(&self, found: Option<u8>, wanted: &str) -> Error {
        let Some(found) = found else {
            return self.invalid("it ends too early").help("it was cut short or is still being written; get it whole");
        };
        self.invalid(&format!("expected {wanted}, found `{}`", found.escape_ascii())).help(match found {
            b'\'' | 0xe2 => "JSON takes straight double quotes; in Python, write it with json.dump",
            b'/' | b'#' => "JSON has no comments: remove them",
            b'}' | b']' => "remove the comma before it, or add what is missing",
            _ => "mend it there, or have the tool write it again",
        })
    }

    #[inline]
    fn expect(&mut self, byte: u8, wanted: &str) -> Result<()> {
        match self.peek()? {
            Some(found) if found == byte => self.at += 1,
            found => return Err(self.unexpected(found, wanted)),
        }
        Ok(())
    }

    /// A short cut for what is written in a usual way. `read` gets the buffered bytes, and if it can read whole values
    /// from them, without a line break, it returns the bytes that are left. Says whether it did.
    #[inline]
    pub fn read_buffered(&mut self, read: impl FnOnce(&[u8]) -> Option<&[u8]>) -> bool {
        let left = read(&self.buffer[self.at..self.end]).map(<[u8]>::len);
        left.map(|left| self.at = self.end - left).is_some()
    }

    /// Hands over the string's bytes in pieces, with its escapes undone.
    #[inline]
    fn string(&mut self, mut take: impl FnMut(&[u8])) -> Result<()> {
        self.peek()?;
        let is_read = self.read_buffered(|bytes| {
            let (text, rest) = split_plain_string(bytes)?;
            take(text);
            Some(rest)
        });
        if is_read { Ok(()) } else { self.string_in_pieces(take) }
    }

    fn skip_string(&mut self) -> Result<()> {
        self.peek()?;
        if self.read_buffered(after_string) { Ok(()) } else { self.string_in_pieces(|_| {}) }
    }

    #[inline(never)]
    fn string_in_pieces(&mut self, mut take: impl FnMut(&[u8])) -> Result<()> {
        self.expect(b'"', "a name in double quotes")?;
        // The first half of a surrogate pair. One that stays alone is replaced.
        let mut high = None;
        let mut take_after = |high: Option<u16>, bytes: &[u8]| {
            if high.is_some() {
                take("\u{fffd}".as_bytes());
            }
            take(bytes);
        };
        loop {
            let ahead = self.ahead()?;
            let plain = plain_length(ahead);
            if plain > 0 {
                let has_more = plain == ahead.len();
                take_after(high.take(), &ahead[..plain]);
                self.at += plain;
                if has_more {
                    continue;
                }
            }
            match self.byte()? {
                b'"' => break,
                b'\n' => {
                    let error = self.invalid("a string is not closed");
                    return Err(error.help("close it, or remove a line that was cut short"));
                }
                _ => {}
            }
            let escaped = match self.byte()? {
                b'u' => {
                    match self.code_unit()? {
                        unit @ 0xd800..0xdc00 => take_after(high.replace(unit), b""),
                        unit => {
                            for decoded in char::decode_utf16(high.take().into_iter().chain([unit])) {
                                take_after(None, decoded.unwrap_or('\u{fffd}').encode_utf8(&mut [0; 4]).as_bytes());
                            }
                        }
                    }
                    continue;
                }
                b'n' => b'\n',
                b't' => b'\t',
                b'r' => b'\r',
                b'b' => 0x08,
                b'f' => 0x0c,
                other @ (b'"' | b'\\' | b'/') => other,
                other => return Err(self.unexpected(Some(other), "an escape after \\")),
            };
            take_after(high.take(), &[escaped]);
        }
        if high.is_some() {
            take_after(high, b"");
        }
        Ok(())
    }

    fn code_unit(&mut self) -> Result<u16> {
        (0..4).try_fold(0, |unit, _| {
            let byte = self.byte()?;
            let digit = char::from(byte).to_digit(16).ok_or_else(|| self.unexpected(Some(byte), "a hex digit"))?;
            Ok(unit << 4 | digit as u16)
        })
    }

    fn text(&mut self) -> Result<String> {
        let mut text = BoundedText::default();
        self.string(|bytes| text.push(bytes)).map(|()| text.finish())
    }

    /// Reads a string into `name`.
    pub fn short_name(&mut self, name: &mut ShortName) -> Result<()> {
        name.clear();
        self.string(|bytes| name.push(bytes))
    }

    /// The first `most` bytes of a string.
    pub fn string_start(&mut self, most: usize) -> Result<Vec<u8>> {
        let mut start = Vec::with_capacity(most.min(512));
        self.string(|bytes| start.extend_from_slice(&bytes[..bytes.len().min(most - start.len())]))?;
        Ok(start)
    }

    /// A string, number or boolean as text. `null` and `NaN` are empty.
    pub fn scalar(&mut self) -> Result<String> {
        let first = self.peek()?;
        if first == Some(b'"') {
            return self.text();
        }
        let mut word = String::new();
        while let Some(&byte) =
            self.ahead()?.first().filter(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(byte))
            && word.len() <= LONGEST_NUMBER
        {
            word.push(byte.into());
            self.at += 1;
        }
        match word.as_str() {
            "" => Err(self.unexpected(first, "a value")),
            "null" | "NaN" | "Infinity" | "-Infinity" => Ok(String::new()),
            "true" | "false" => Ok(word),
            // The task 7.0 is the task 7.
            _ if word.parse::<f64>().is_ok() => Ok(word.strip_suffix(".0").map(Into::into).unwrap_or(word)),
            _ => {
                let what = if self.hides_text { "a word".into() } else { format!("`{}`", &word[..word.len().min(40)]) };
                let error = self.invalid(&format!("{what} is not a value"));
                Err(error.help("write true, false or null in lower case, and put double quotes around text"))
            }
        }
    }

    fn sequence(&mut self, [open, close]: [u8; 2], mut each: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        self.expect(open, if open == b'{' { "an object" } else { "a list" })?;
        self.depth += 1;
        if self.depth > DEEPEST {
            let error = Error::new(format!("the JSON is nested more than {DEEPEST} deep"));
            return Err(error.help("keep only the task, the trial and the result of each run").on_line(self.line));
        }
        let mut more = self.peek()? != Some(close);
        while more {
            each(self)?;
            more = self.peek()? == Some(b',');
            if more {
                self.at += 1;
            }
        }
        self.expect(close, if open == b'{' { "`,` or `}`" } else { "`,` or `]`" })?;
        self.depth -= 1;
        Ok(())
    }

    /// Reads an object. `each` gets a member's name, and must read its value.
    pub fn members(&mut self, mut each: impl FnMut(&mut Self, String) -> Result<()>) -> Result<()> {
        self.sequence(*b"{}", |reader| {
            let name = reader.text()?;
            reader.expect(b':', "`:`")?;
            each(reader, name)
        })
    }

    /// As `members`, but quicker, for names that are only looked at. A value that is no object is skipped.
    pub fn fields(&mut self, mut each: impl FnMut(&mut Self, &ShortName) -> Result<()>) -> Result<()> {
        if self.peek()? != Some(b'{') {
            return self.skip();
        }
        let mut name = ShortName::new();
        self.sequence(*b"{}", |reader| {
            reader.short_name(&mut name)?;
            reader.expect(b':', "`:`")?;
            each(reader, &name)
        })
    }

    /// As `items`, but a value that is no list counts as a list of one.
    pub fn one_or_many(&mut self, mut each: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        if self.peek()? == Some(b'[') { self.items(each) } else { each(self) }
    }

    /// As `scalar`, but a list or an object is skipped, and empty.
    pub fn scalar_or_empty(&mut self) -> Result<String> {
        match self.peek()? {
            Some(b'{' | b'[') => self.skip().map(|()| String::new()),
            _ => self.scalar(),
        }
    }

    /// As `scalar_or_empty`, for a text that is only looked at, and so need seldom be copied.
    pub fn scalar_in_place(&mut self) -> Result<Cow<'_, str>> {
        self.peek()?;
        let plain = split_plain_string(&self.buffer[self.at..self.end]).map(|(text, _)| text.len());
        let Some(length) = plain.filter(|&length| length <= KEPT) else {
            return self.scalar_or_empty().map(Cow::Owned);
        };
        let start = self.at + 1;
        self.at = start + length + 1;
        Ok(decode(&self.buffer[start..start + length]))
    }

    /// Reads a list. `each` must read one value.
    pub fn items(&mut self, each: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        self.sequence(*b"[]", each)
    }

    /// Checks one value, and keeps nothing of it.
    pub fn skip(&mut self) -> Result<()> {
        match self.peek()? {
            Some(b'{') => self.sequence(*b"{}", |reader| {
                reader.skip_string()?;
                reader.expect(b':', "`:`")?;
                reader.skip()
            }),
            Some(b'[') => self.items(Self::skip),
            Some(b'"') => self.skip_string(),
            _ if self.read_buffered(after_whole_number) => Ok(()),
            _ => self.scalar().map(drop),
        }
    }

    /// A digest of one value, whatever the order of its members.
    pub fn digest(&mut self) -> Result<u64> {
        let mut hasher = DefaultHasher::new();
        match self.peek()? {
            Some(b'{') => {
                let mut sum = 0u64;
                self.members(|reader, name| {
                    let mut member = DefaultHasher::new();
                    member.write(name.as_bytes());
                    member.write_u64(reader.digest()?);
                    sum = sum.wrapping_add(member.finish());
                    Ok(())
                })?;
                hasher.write_u64(sum);
            }
            Some(b'[') => self.items(|reader| reader.digest().map(|item| hasher.write_u64(item)))?,
            _ => hasher.write(self.scalar()?.as_bytes()),
        }
        Ok(hasher.finish())
    }
}
