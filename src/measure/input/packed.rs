//! Files that are compressed with gzip or Zstandard, unpacked as they are read.

use std::cell::Cell;
use std::io::{self, BufRead, BufReader, ErrorKind, Read};
use std::path::Path;

use flate2::bufread::MultiGzDecoder;
use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

use super::open::{size, smaller_file_help};
use crate::base::Error;

const EXTENSIONS: [&str; 4] = ["gz", "gzip", "zst", "zstd"];
const BUFFER: usize = 64 << 10;

#[derive(Clone, Copy, PartialEq)]
pub enum Compression {
    Gzip,
    Zstd,
    /// Each frame follows four bytes that give its length, as the OpenTelemetry collector's file exporter writes them.
    ZstdAfterLengths,
}

impl Compression {
    /// How a file that starts so is compressed, if it is.
    pub fn of(head: &[u8]) -> Option<Self> {
        match head {
            [0x1f, 0x8b, ..] => Some(Self::Gzip),
            // The second is a frame to skip, with which pzstd starts.
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Some(Self::Zstd),
            [_, _, _, _, 0x28, 0xb5, 0x2f, 0xfd, ..] => Some(Self::ZstdAfterLengths),
            _ => None,
        }
    }

    fn name(self) -> &'static str {
        if self == Self::Gzip { "gzip" } else { "zstd" }
    }

    /// What `input` unpacks to. Reading fails, with an [`Error`] inside, at damage and beyond `limit` bytes.
    pub fn unpack<'a>(self, input: impl Read + 'a, limit: &'a Cell<u64>) -> impl Read + 'a {
        let input = Packed { bytes: input, has_ended: false };
        let decoder = match self {
            Self::Gzip => Decoder::Gzip(Box::new(MultiGzDecoder::new(BufReader::with_capacity(BUFFER, input)))),
            Self::Zstd => Decoder::Zstd(Box::new(ZstdFrames::new(input))),
            Self::ZstdAfterLengths => {
                Decoder::Zstd(Box::new(ZstdFrames { has_lengths: true, ..ZstdFrames::new(input) }))
            }
        };
        Unpacked { compression: self, decoder, unpacked: 0, limit, fault: None }
    }
}

/// The name that a file would have unpacked: `a.csv` for `a.csv.gz`. It has no folder.
pub fn unpacked_name(path: &Path) -> &Path {
    let is_compressed =
        path.extension().is_some_and(|own| EXTENSIONS.iter().any(|known| own.eq_ignore_ascii_case(known)));
    let name = if is_compressed { path.file_stem() } else { path.file_name() };
    name.map_or(path, Path::new)
}

/// Compressed bytes. Whether a decoder wanted more of them than there are tells a cut from other damage.
struct Packed<R> {
    bytes: R,
    has_ended: bool,
}

impl<R: Read> Read for Packed<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.bytes.read(buffer)?;
        self.has_ended = read == 0;
        Ok(read)
    }
}

enum Decoder<R> {
    Gzip(Box<MultiGzDecoder<BufReader<Packed<R>>>>),
    Zstd(Box<ZstdFrames<Packed<R>>>),
}

struct Unpacked<'a, R> {
    compression: Compression,
    decoder: Decoder<R>,
    unpacked: u64,
    limit: &'a Cell<u64>,
    /// Every read after a fault fails too, so that the fault never passes for the end of the file.
    fault: Option<Error>,
}

impl<R: Read> Unpacked<'_, R> {
    fn damage(&self, cause: &io::Error) -> Error {
        let packed = match &self.decoder {
            Decoder::Gzip(members) => members.get_ref().get_ref(),
            Decoder::Zstd(frames) => frames.input.get_ref(),
        };
        let name = self.compression.name();
        if packed.has_ended {
            Error::new(format!("this {name} file is cut off before its end"))
                .help("wait until the program that writes it has finished, or copy it again")
        } else {
            Error::new(format!("this {name} file is damaged: {cause}")).help("copy it again, or compress it again")
        }
    }
}

impl<R: Read> Read for Unpacked<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if let Some(fault) = &self.fault {
            return Err(io::Error::other(fault.clone()));
        }
        let read = match &mut self.decoder {
            Decoder::Gzip(members) => members.read(buffer),
            Decoder::Zstd(frames) => frames.read(buffer),
        };
        let limit = self.limit.get();
        let fault = match read {
            Ok(read) if self.unpacked + read as u64 <= limit => {
                self.unpacked += read as u64;
                return Ok(read);
            }
            Ok(_) => {
                Error::new(format!("the file unpacks to more than {}", size(limit))).help(smaller_file_help(limit))
            }
            Err(cause) if cause.kind() == ErrorKind::Interrupted => return Err(cause),
            Err(cause) => self.damage(&cause),
        };
        Err(io::Error::other(self.fault.insert(fault).clone()))
    }
}

/// Zstandard frames, one after another.
pub struct ZstdFrames<R> {
    input: BufReader<R>,
    decoder: FrameDecoder,
    has_lengths: bool,
    in_frame: bool,
}

impl<R: Read> ZstdFrames<R> {
    pub fn new(input: R) -> Self {
        let input = BufReader::with_capacity(BUFFER, input);
        Self { input, decoder: FrameDecoder::new(), has_lengths: false, in_frame: false }
    }

    /// Starts on the next frame, or passes over one that holds no data.
    fn start_frame(&mut self) -> io::Result<()> {
        if self.has_lengths {
            self.input.read_exact(&mut [0; 4])?;
        }
        match self.decoder.reset(&mut self.input) {
            Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame { length, .. })) => {
                io::copy(&mut (&mut self.input).take(length.into()), &mut io::sink())?;
            }
            Err(error) => return Err(io::Error::other(error)),
            Ok(()) => self.in_frame = true,
        }
        Ok(())
    }

    fn end_frame(&mut self) -> io::Result<()> {
        self.in_frame = false;
        match self.decoder.get_checksum_from_data() {
            Some(stated) if Some(stated) != self.decoder.get_calculated_checksum() => {
                Err(io::Error::other("its checksum is wrong"))
            }
            _ => Ok(()),
        }
    }
}

impl<R: Read> Read for ZstdFrames<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            if self.in_frame {
                while self.decoder.can_collect() == 0 && !self.decoder.is_finished() {
                    let one = BlockDecodingStrategy::UptoBlocks(1);
                    self.decoder.decode_blocks(&mut self.input, one).map_err(io::Error::other)?;
                }
                if self.decoder.can_collect() > 0 {
                    return self.decoder.read(buffer);
                }
                self.end_frame()?;
            }
            if self.input.fill_buf()?.is_empty() {
                return Ok(0);
            }
            self.start_frame()?;
        }
    }
}
