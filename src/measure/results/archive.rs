//! Inspect's `.eval` log: a zip of JSON files, packed with Deflate or Zstandard.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, BufReader, Read};

use zip::{CompressionMethod, ZipArchive};

use super::collector::RecordCollector;
use super::findings::ResultsFinding;
use super::record::{Enclosing, Record};
use super::{FileTrials, ReadingOptions, inspect};
use crate::base::{Error, Result};
use crate::measure::input::json::JsonReader;
use crate::measure::input::open::{LARGEST_RESULTS, Opened, RawBytes, size};
use crate::measure::input::packed::ZstdFrames;

/// The most that one file in the log may unpack to.
const LARGEST_ENTRY: u64 = 1 << 30;

/// A large sample is a folder, `samples/ID_epoch_N/`. This file in it is the sample, without its metadata and transcript.
const CHUNKED_SAMPLE: &str = "/sample.json";

fn is_sample(entry: &str) -> bool {
    let after_epoch = entry.rsplit_once("_epoch_").map_or("", |(_, rest)| rest);
    after_epoch.find('/').is_none_or(|slash| &after_epoch[slash..] == CHUNKED_SAMPLE)
}

/// Holds an entry to the size and the checksum that the archive states for it.
struct Checked<R> {
    input: R,
    left: u64,
    sum: crc32fast::Hasher,
    stated: u32,
}

impl<R: Read> Read for Checked<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.input.read(buffer)?;
        self.sum.update(&buffer[..read]);
        self.left = self.left.checked_sub(read as u64).ok_or_else(|| io::Error::other("it is larger than stated"))?;
        if read == 0 && self.sum.clone().finalize() != self.stated {
            return Err(io::Error::other("its checksum is wrong"));
        }
        Ok(read)
    }
}

fn damaged(error: zip::result::ZipError) -> Error {
    Error::new(format!("cannot unpack it: {error}"))
        .help("if it was cut short, get it again; or convert it with `inspect log convert --to json`")
}

struct EvalArchive<'a> {
    options: &'a ReadingOptions,
    name: &'a str,
    zip: ZipArchive<BufReader<RawBytes<'a>>>,
}

impl EvalArchive<'_> {
    fn check_sizes(&self, entries: &[(&str, usize)]) -> Result<()> {
        let mut total = 0;
        for &(name, index) in entries {
            let unpacked = self.zip.by_index_data(index).map_err(damaged)?.size();
            let too_large = |what: &str, limit: u64| {
                Error::new(format!("{what} unpacks to more than {}", size(limit)))
                    .help("export the id, epoch and score of each sample as CSV")
            };
            if unpacked > LARGEST_ENTRY {
                return Err(too_large(name, LARGEST_ENTRY));
            }
            total += unpacked;
            if total > LARGEST_RESULTS {
                return Err(too_large("it", LARGEST_RESULTS));
            }
        }
        Ok(())
    }

    fn read<T>(&mut self, (name, index): (&str, usize), take: impl FnOnce(&mut JsonReader) -> Result<T>) -> Result<T> {
        let unpack = || {
            let entry = self.zip.by_index_data(index).map_err(damaged)?;
            let left = entry.size();
            let stated = entry.crc32();
            let input: Box<dyn Read> = if entry.compression() == CompressionMethod::ZSTD {
                // Inspect cuts a large file into several frames.
                Box::new(ZstdFrames::new(self.zip.by_index_raw(index).map_err(damaged)?))
            } else {
                Box::new(self.zip.by_index(index).map_err(damaged)?)
            };
            let mut reader = JsonReader::new(Checked { input, left, sum: crc32fast::Hasher::new(), stated });
            let taken = take(&mut reader)?;
            // Reading on to the end is what checks the sum.
            match reader.peek()? {
                None => Ok(taken),
                Some(_) => Err(Error::new("not valid JSON: there is more after its end").help("get the log again")),
            }
        };
        unpack().map_err(|error| error.within(&format!("{} ({name})", self.name)))
    }

    /// A sample that was run again has a later summary, which holds. A first pass finds out how many each has.
    fn add_summaries(&mut self, lists: &[(&str, usize)], trials: &mut RecordCollector) -> Result<()> {
        let options = self.options;
        let sample = |record: &Record| record.digest(&["id", "epoch"]);
        let mut each = |take: &mut dyn FnMut(Record) -> Result<()>| {
            lists
                .iter()
                .try_for_each(|&list| self.read(list, |reader| reader.items(|item| take(Record::read(item, options)?))))
        };
        let mut to_come = HashMap::<u64, u32>::new();
        each(&mut |record| {
            *to_come.entry(sample(&record)).or_default() += 1;
            Ok(())
        })?;
        each(&mut |record| match to_come.get_mut(&sample(&record)) {
            Some(count @ 2..) => {
                *count -= 1;
                Ok(())
            }
            _ => trials.add(record),
        })
    }
}

pub fn read<'a>(file: &Opened, options: &'a ReadingOptions) -> Result<FileTrials<'a>> {
    let mut log =
        EvalArchive { options, name: &file.name, zip: ZipArchive::new(BufReader::new(file.raw()?)).map_err(damaged)? };
    // A sample that was run again is written again under the same name, and the later one holds.
    let named = |index| Some((log.zip.name_for_index(index)?.ok()?.into_owned(), index));
    let entries: BTreeMap<String, usize> = (0..log.zip.len()).filter_map(named).collect();
    let entry = |name: &str| entries.get_key_value(name).map(|(name, index)| (name.as_str(), *index));
    let under = |folder: &str| -> Vec<_> {
        let inside = entries.iter().filter(|(name, _)| name.starts_with(folder) && name.ends_with(".json"));
        let mut found: Vec<_> = inside.map(|(name, index)| (name.as_str(), *index)).collect();
        // The journal is numbered, and 10.json comes after 9.json.
        found.sort_by_key(|(name, _)| name.len());
        found
    };
    let header = entry("header.json").or_else(|| entry("_journal/start.json"));
    // Each of the three lists every sample. Summaries are the quickest to read, but have only the usual fields.
    let summaries = entry("summaries.json");
    let mut samples = under("samples/");
    samples.retain(|(name, _)| is_sample(name));
    let metadata_of = |sample: &str| entry(&format!("{}/metadata.json", sample.strip_suffix(CHUNKED_SAMPLE)?));
    let own_fields = options.result.is_some()
        || !options.task.is_empty()
        || options.trial.is_some()
        || options.cluster.is_some()
        || super::spent::flags(options).next().is_some()
        || !options.conditions.is_empty();
    let (parts, are_lists) = match summaries {
        Some(summaries) if !own_fields || samples.is_empty() => (vec![summaries], true),
        _ if samples.is_empty() => (under("_journal/summaries/"), true),
        _ => (samples, false),
    };
    if parts.is_empty() && header.is_none() {
        return Err(Error::new("this zip archive is not an Inspect log").help("unpack it, and name a file from it"));
    }
    let metadata: Vec<_> = parts.iter().filter_map(|(name, _)| metadata_of(name)).collect();
    log.check_sizes(&[&parts[..], &metadata, header.as_slice()].concat())?;

    let around =
        header.map(|header| log.read(header, |reader| Record::read(reader, options))).transpose()?.unwrap_or_default();
    let mut trials = RecordCollector::new(options);
    trials.heading = inspect::Heading::of(&around);
    if are_lists {
        log.add_summaries(&parts, &mut trials)?;
    } else {
        for part in parts {
            let mut record = log.read(part, |reader| Record::read(reader, options))?;
            if let Some(metadata) = metadata_of(part.0) {
                log.read(metadata, |reader| record.member(reader, Enclosing::default(), "metadata".into(), options))?;
            }
            trials.add(record).map_err(|error| error.within(&format!("{} ({})", file.name, part.0)))?;
        }
    }
    if trials.is_empty() {
        return Err(inspect::no_samples());
    }
    let mut found = trials.finish(&around)?;
    if let (FileTrials::Trials(counter), None) = (&mut found, entry("header.json")) {
        counter.findings.push(ResultsFinding::NoLogHeader);
    }
    Ok(found)
}
