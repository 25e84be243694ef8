//! Texts that take bounded room, however long they are in a file.

use std::hash::{DefaultHasher, Hasher};

use super::open::decode;

/// Of a longer string, this many bytes are kept, and a digest of the rest.
pub const KEPT: usize = 200;
const LONGEST_NAME: usize = 120;

/// A text of any length in bounded room. Two of them are equal if the texts are.
#[derive(Default)]
pub struct BoundedText {
    kept: Vec<u8>,
    rest: Option<DefaultHasher>,
}

impl BoundedText {
    pub fn text_of(bytes: Vec<u8>) -> String {
        if bytes.len() <= KEPT {
            return Self { kept: bytes, rest: None }.finish();
        }
        let mut text = Self::default();
        text.push(&bytes);
        text.finish()
    }

    /// The text, if it is short and UTF-8, and so would stay as it is.
    pub fn unchanged(bytes: &[u8]) -> Option<&str> {
        if bytes.len() <= KEPT { str::from_utf8(bytes).ok() } else { None }
    }

    pub fn push(&mut self, bytes: &[u8]) {
        let (kept, rest) = bytes.split_at(bytes.len().min(KEPT - self.kept.len()));
        self.kept.extend(kept);
        if !rest.is_empty() {
            self.rest.get_or_insert_default().write(rest);
        }
    }

    pub fn finish(self) -> String {
        match self.rest {
            None => String::from_utf8(self.kept).unwrap_or_else(|error| decode(error.as_bytes()).into_owned()),
            Some(rest) => format!("{}…{:x}", String::from_utf8_lossy(&self.kept), rest.finish()),
        }
    }
}

/// A member's name, held without allocation. One that is too long to mean anything, or is not UTF-8, is empty.
pub struct ShortName {
    bytes: [u8; LONGEST_NAME],
    length: usize,
}

impl ShortName {
    pub fn new() -> Self {
        Self { bytes: [0; LONGEST_NAME], length: 0 }
    }

    pub fn clear(&mut self) {
        self.length = 0;
    }

    #[inline]
    pub fn push(&mut self, bytes: &[u8]) {
        if let Some(room) = self.bytes.get_mut(self.length..self.length + bytes.len()) {
            room.copy_from_slice(bytes);
        }
        self.length = (self.length + bytes.len()).min(LONGEST_NAME + 1);
    }

    #[inline]
    pub fn bytes(&self) -> &[u8] {
        self.bytes.get(..self.length).unwrap_or_default()
    }

    pub fn text(&self) -> &str {
        str::from_utf8(self.bytes()).unwrap_or_default()
    }

    /// The same for `traceId`, `traceID` and `trace_id`: in lower case, without underscores.
    pub fn folded(&self) -> Self {
        let mut folded = Self::new();
        let mut length = 0;
        for &byte in self.bytes() {
            folded.bytes[length] = byte.to_ascii_lowercase();
            length += usize::from(byte != b'_');
        }
        folded.length = length;
        folded
    }
}
