//! A file inside a link: `NAME/PACKED`, or `NAME/~KEY` for one that is too large, which the browser stores by its key.

use std::io::{Read, Write};
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use flate2::Compression;
use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;

use crate::base::{Error, Result};

/// The most characters that one file takes in a link. Two such files fit the shortest address that browsers allow.
pub const LONGEST_PACKED: usize = 30_000;
/// Nothing larger is packed, or unpacked.
const LARGEST_UNPACKED: usize = 4 << 20;
const KEY_MARK: char = '~';

/// A file that the user has given to the page.
#[derive(Clone)]
pub struct LinkedFile {
    pub name: String,
    pub bytes: Arc<[u8]>,
    /// What follows the name in a link.
    content: String,
}

impl LinkedFile {
    pub fn new(name: String, bytes: Arc<[u8]>) -> Self {
        let key = || format!("{KEY_MARK}{:08x}-{}", crc32fast::hash(&bytes), bytes.len());
        let content = pack(&bytes).filter(|packed| packed.len() <= LONGEST_PACKED).unwrap_or_else(key);
        Self { name, bytes, content }
    }

    /// Reads a part of a link. The inner error is the name of a file that `stored` does not have.
    pub fn read(text: &str, stored: impl Fn(&str) -> Option<Arc<[u8]>>) -> Result<Result<Self, String>> {
        let (name, content) = text.rsplit_once('/').ok_or_else(damaged)?;
        let bytes = match content.strip_prefix(KEY_MARK) {
            Some(key) => stored(key),
            None => Some(unpack(content)?.into()),
        };
        Ok(bytes.map(|bytes| Self { name: name.into(), bytes, content: content.into() }).ok_or_else(|| name.into()))
    }

    pub fn text(&self) -> String {
        format!("{}/{}", self.name, self.content)
    }

    /// Its key in the browser's storage, if it is too large for a link.
    pub fn key(&self) -> Option<&str> {
        self.content.strip_prefix(KEY_MARK)
    }
}

pub fn pack(bytes: &[u8]) -> Option<String> {
    if bytes.len() > LARGEST_UNPACKED {
        return None;
    }
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes).ok()?;
    Some(URL_SAFE_NO_PAD.encode(encoder.finish().ok()?))
}

pub fn unpack(packed: &str) -> Result<Vec<u8>> {
    let compressed = URL_SAFE_NO_PAD.decode(packed).map_err(|_| damaged())?;
    let mut bytes = Vec::new();
    let mut decoder = ZlibDecoder::new(&compressed[..]).take(LARGEST_UNPACKED as u64 + 1);
    decoder.read_to_end(&mut bytes).map_err(|_| damaged())?;
    if bytes.len() > LARGEST_UNPACKED { Err(damaged()) } else { Ok(bytes) }
}

pub fn damaged() -> Error {
    Error::new("part of it is missing or changed").help("copy the whole link again")
}
