//! The bytes of a file, as a host hands them over. What is compressed is unpacked, what is not text is refused, and
//! text is read in the encoding that it has.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::packed::{Compression, unpacked_name};
use crate::base::{Error, Result, SourceText};

/// The largest scenario, lesson or table of steps. 10,000 steps with every key are a quarter of it.
pub const LARGEST_TEXT: u64 = 16 << 20;
/// The largest file of results or traces.
pub const LARGEST_RESULTS: u64 = 16 << 30;
/// A format is told from this many bytes.
pub const HEAD: u64 = 256 << 10;

/// After a fault in what a compressed file holds, this much of it is searched for damage.
const SEARCHED_FOR_DAMAGE: u64 = 1 << 30;

const PARQUET_TO_JSON: &str = "convert it to JSON Lines: duckdb -c \"COPY (FROM 'FILE.parquet') TO 'FILE.jsonl'\"";
const PROTOBUF_TO_JSON: &str = "export the traces as JSON: give the collector's file exporter `format: json`";

/// Where files come from: a disk, or buffers in memory. The host provides it.
pub trait FileStore {
    /// Opens a file of at most `limit` bytes.
    fn open(&self, path: &Path, limit: u64) -> Result<Opened>;
    fn is_folder(&self, path: &Path) -> bool;
    fn is_file(&self, path: &Path) -> bool;
    /// The path of everything in a folder, in any order.
    fn list(&self, folder: &Path) -> Result<Vec<PathBuf>>;

    /// The same in order of name, without hidden files, such as the `._NAME.json` that macOS leaves beside a copy.
    /// A compressed file is left out where the same is there unpacked, so that nothing counts twice.
    fn list_visible(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        let mut paths = self.list(folder)?;
        paths.retain(|path| !path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".")));
        paths.sort();
        let is_copy = |path: &PathBuf| {
            let unpacked = path.with_file_name(unpacked_name(path));
            unpacked.file_name() != path.file_name()
                && paths.binary_search(&unpacked).is_ok()
                && self.is_file(&unpacked)
        };
        Ok(paths.iter().filter(|path| !is_copy(path)).cloned().collect())
    }
}

trait ReadSeek: Read + Seek {}

impl<T: Read + Seek> ReadSeek for T {}

/// The bytes of an [`Opened`] file. All handles share one position, so only the newest may be read.
pub struct RawBytes<'a>(&'a RefCell<Box<dyn ReadSeek>>);

impl Read for RawBytes<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.borrow_mut().read(buffer)
    }
}

impl Seek for RawBytes<'_> {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.0.borrow_mut().seek(position)
    }
}

/// `a.csv.gz` has both `csv` and `gz`.
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let mut own = [path, unpacked_name(path)].into_iter().filter_map(Path::extension);
    own.any(|own| extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension)))
}

/// A file's name without its folder and extension. That of `runs/a.csv.gz` is `a`.
pub fn stem(path: &Path) -> Cow<'_, str> {
    unpacked_name(path).file_stem().unwrap_or(path.as_os_str()).to_string_lossy()
}

/// A file that can be read from its start any number of times.
pub struct Opened {
    /// What errors call it.
    pub name: String,
    bytes: RefCell<Box<dyn ReadSeek>>,
    size: u64,
    compression: Option<Compression>,
    /// The most that it may unpack to.
    limit: Cell<u64>,
    encoding: FileEncoding,
    /// How its text starts; empty for a zip or a workbook.
    pub head: String,
}

#[derive(Clone, Copy, PartialEq)]
enum FileEncoding {
    Zip,
    Workbook,
    /// UTF-8, or Windows-1252 wherever it is not.
    Bytes,
    Wide(&'static Encoding),
}

pub fn unreadable(error: io::Error) -> Error {
    let error = match error.downcast::<Error>() {
        Ok(explained) => return explained,
        Err(error) => error,
    };
    match error.kind() {
        ErrorKind::NotFound => Error::new("there is no such file").help("check the name and the folder"),
        ErrorKind::PermissionDenied => Error::new("cannot read it: permission denied").help("make it readable"),
        _ => Error::new(format!("cannot read it: {error}")).help("check that the file is whole, or make it again"),
    }
}

/// "16 MiB", "1 GiB".
pub fn size(bytes: u64) -> String {
    if bytes < 1 << 30 { format!("{} MiB", bytes >> 20) } else { format!("{} GiB", bytes >> 30) }
}

pub fn too_large(limit: u64) -> Error {
    Error::new(format!("the file is larger than {}", size(limit))).help(smaller_file_help(limit))
}

pub fn smaller_file_help(limit: u64) -> &'static str {
    match limit {
        LARGEST_TEXT => "no scenario, lesson or table of steps is that large: check that this is the right file",
        _ => "export fewer traces, or of results keep only the task, the trial and the result of each run",
    }
}

/// Bytes as UTF-8, or else as Windows-1252.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map_or_else(|_| WINDOWS_1252.decode_without_bom_handling(bytes).0, Cow::Borrowed)
}

/// Text is Unicode, or else Windows-1252. Detectors such as chardetng never report UTF-16, and choose one encoding for
/// a whole file, so they would misread UTF-16 without a byte-order mark, and files that were joined from two programs.
fn encoding_of(head: &[u8]) -> Result<FileEncoding> {
    let zeros = |from: usize| head.iter().skip(from).step_by(2).take(512).filter(|&&byte| byte == 0).count();
    // Without a mark, UTF-16 shows in the zero half of each ASCII character.
    let mostly = |these: usize, those: usize| these > head.len().min(1024) / 4 && those <= these / 8;
    let refuse = |what: &str, help: &str| Err(Error::new(format!("this is {what}")).help(help));
    match head {
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Ok(FileEncoding::Zip),
        [0xd0, 0xcf, 0x11, 0xe0, ..] => Ok(FileEncoding::Workbook),
        _ if Compression::of(head).is_some() => refuse("a file that was compressed twice", "unpack it once"),
        [0xfd, b'7', b'z', b'X', b'Z', ..] => refuse("compressed with xz", "unpack it first, with xz -d"),
        [b'B', b'Z', b'h', _, b'1', b'A', b'Y', ..] => {
            refuse("compressed with bzip2", "unpack it first, with bzip2 -d")
        }
        [b'P', b'A', b'R', b'1', 0x15, ..] => refuse("a Parquet file", PARQUET_TO_JSON),
        _ if is_tar(head) => refuse("a tar archive", "unpack it with tar -xf, and name the folder or a file from it"),
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => refuse("UTF-32 text", "save it as UTF-8"),
        [0xff, 0xfe, ..] => Ok(FileEncoding::Wide(UTF_16LE)),
        [0xfe, 0xff, ..] => Ok(FileEncoding::Wide(UTF_16BE)),
        _ if mostly(zeros(1), zeros(0)) => Ok(FileEncoding::Wide(UTF_16LE)),
        _ if mostly(zeros(0), zeros(1)) => Ok(FileEncoding::Wide(UTF_16BE)),
        _ if is_protobuf(head) => refuse("binary data that looks like protobuf", PROTOBUF_TO_JSON),
        _ => refuse_binary(head).map(|()| FileEncoding::Bytes),
    }
}

fn is_tar(head: &[u8]) -> bool {
    head.get(257..).is_some_and(|rest| rest.starts_with(b"ustar\0") || rest.starts_with(b"ustar  \0"))
}

/// OTLP starts with the tag of field 1, perhaps after four bytes of length, and soon has the tag of field 2.
fn is_protobuf(head: &[u8]) -> bool {
    matches!(head, [0x0a, ..] | [0, _, _, _, 0x0a, ..]) && head.iter().take(256).any(|&byte| byte == 0x12)
}

/// A few control characters, such as the colours of a transcript, do not make a file binary.
fn refuse_binary(text: &[u8]) -> Result<()> {
    let start = &text[..text.len().min(1024)];
    let controls = start.iter().filter(|&&byte| byte < 0x20 && !b"\t\n\r\x0c\x1b".contains(&byte)).count();
    if start.contains(&0) || controls > 4 + start.len() / 20 {
        let error = Error::new("this is a binary file, not text: it holds NUL or other control bytes");
        return Err(error.help("give a text file (TOML, CSV, TSV or JSON), or remove those bytes"));
    }
    Ok(())
}

/// The first bytes of an input, from which its format is told.
pub fn head_of(input: impl Read) -> Result<Vec<u8>> {
    let mut head = Vec::new();
    input.take(HEAD).read_to_end(&mut head).map(|_| head).map_err(unreadable)
}

/// Whether a file that starts so may hold results or traces. Only those may be large, and as text they all have
/// delimiters.
pub fn may_be_results(head: &[u8]) -> Result<bool> {
    if Compression::of(head).is_some() {
        return Ok(true);
    }
    Ok(matches!(encoding_of(head)?, FileEncoding::Zip | FileEncoding::Workbook)
        || head.iter().any(|byte| b",;\t|".contains(byte)))
}

impl Opened {
    /// Takes a file of at most `limit` bytes, unpacked. Only its start is read now.
    pub fn new(name: &str, mut bytes: impl Read + Seek + 'static, limit: u64) -> Result<Self> {
        let size = bytes.seek(SeekFrom::End(0)).map_err(unreadable)?;
        bytes.rewind().map_err(unreadable)?;
        let compression = Compression::of(&head_of(&mut bytes)?);
        let mut opened = Self {
            name: name.into(),
            bytes: RefCell::new(Box::new(bytes)),
            size,
            compression,
            limit: Cell::new(limit),
            encoding: FileEncoding::Bytes,
            head: String::new(),
        };
        let encoding = encoding_of(&head_of(opened.unpacked()?)?);
        opened.encoding = encoding.map_err(|error| opened.damage_or(error))?;
        opened.check_size(limit)?;
        if opened.is_zip() && opened.is_laid_out_as_workbook()? {
            opened.encoding = FileEncoding::Workbook;
        }
        if opened.is_zip() || opened.is_workbook() {
            if opened.is_compressed() {
                let what = if opened.is_zip() { "a zip archive" } else { "a workbook" };
                return Err(Error::new(format!("this is {what} that was compressed again")).help("unpack it once"));
            }
            return Ok(opened);
        }
        let head = head_of(opened.bytes()?)?;
        refuse_binary(&head)?;
        // The head may end inside a character.
        let cut = str::from_utf8(&head).err().filter(|fault| fault.error_len().is_none());
        opened.head = decode(&head[..cut.map_or(head.len(), |fault| fault.valid_up_to())]).into_owned();
        if opened.head.trim().is_empty() && (head.len() as u64) < HEAD {
            let what = if head.is_empty() { "it is empty" } else { "it is empty but for white space" };
            return Err(Error::new(what).help("check that it was saved, or that the program that writes it finished"));
        }
        Ok(opened)
    }

    /// Refuses a larger file. What a compressed one unpacks to is known only later, and its reading fails then.
    pub fn check_size(&self, limit: u64) -> Result<()> {
        self.limit.set(limit.min(self.limit.get()));
        if self.size > limit { Err(too_large(limit)) } else { Ok(()) }
    }

    fn is_laid_out_as_workbook(&self) -> Result<bool> {
        let head = head_of(self.raw()?)?;
        let starts_with = |entry: &str| head.get(30..).is_some_and(|rest| rest.starts_with(entry.as_bytes()));
        let entries = ["[Content_Types].xml", "_rels/", "docProps/", "xl/", "mimetype"];
        Ok(self.has_extension(&["xlsx", "xlsm", "xlsb", "ods", "numbers"]) || entries.into_iter().any(starts_with))
    }

    pub fn is_workbook(&self) -> bool {
        self.encoding == FileEncoding::Workbook
    }

    pub fn is_zip(&self) -> bool {
        self.encoding == FileEncoding::Zip
    }

    pub fn is_compressed(&self) -> bool {
        self.compression.is_some()
    }

    /// The error to show for a fault in the text. Damage to a compressed file garbles its text long before a checksum
    /// shows it, and is then the real cause.
    pub fn damage_or(&self, fault: Error) -> Error {
        if !self.is_compressed() {
            return fault;
        }
        let read_through = |bytes: Box<dyn Read + '_>| {
            io::copy(&mut bytes.take(SEARCHED_FOR_DAMAGE), &mut io::sink()).map_err(unreadable)
        };
        self.unpacked().and_then(read_through).err().unwrap_or(fault)
    }

    pub fn has_extension(&self, extensions: &[&str]) -> bool {
        has_extension(Path::new(&self.name), extensions)
    }

    /// The file as it is, from its start.
    pub fn raw(&self) -> Result<RawBytes<'_>> {
        let mut raw = RawBytes(&self.bytes);
        raw.rewind().map_err(unreadable)?;
        Ok(raw)
    }

    fn unpacked(&self) -> Result<Box<dyn Read + '_>> {
        Ok(match self.compression {
            Some(compression) => Box::new(compression.unpack(self.raw()?, &self.limit)),
            None => Box::new(self.raw()?),
        })
    }

    /// The text from its start, without a byte-order mark. Its pieces are for `decode`.
    pub fn bytes(&self) -> Result<impl Read + '_> {
        let wide = if let FileEncoding::Wide(encoding) = self.encoding { Some(encoding) } else { None };
        Ok(DecodeReaderBytesBuilder::new().encoding(wide).utf8_passthru(true).strip_bom(true).build(self.unpacked()?))
    }

    /// The whole text.
    pub fn source(&self) -> Result<SourceText> {
        let read = || {
            if self.is_zip() {
                return Err(Error::new("this is a zip archive, not text").help("unpack it, and name a file from it"));
            }
            if self.is_workbook() {
                return Err(Error::new("this is a workbook, not text").help("only results and steps are read from one"));
            }
            self.check_size(LARGEST_TEXT)?;
            let mut bytes = Vec::new();
            self.bytes()?.take(2 * LARGEST_TEXT).read_to_end(&mut bytes).map_err(unreadable)?;
            // Line by line, so that one line pasted in another encoding does not garble the rest.
            let text: String = bytes.split_inclusive(|&byte| byte == b'\n').map(decode).collect();
            let text = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
            Ok(if text.contains('\n') { text.replace("\r\r\n", "\r\n") } else { text.replace('\r', "\n") })
        };
        read().map(|text| SourceText::new(&self.name, text)).map_err(|error| error.within(&self.name))
    }
}
