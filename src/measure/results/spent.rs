//! Which columns or fields hold a trial's dollars, tokens, seconds and turns, and how their values are read.

use std::borrow::Cow;

use super::counter::TrialCounter;
use super::findings::TrialOddity;
use super::record::{LIST, OBJECT, Record};
use super::{ReadingOptions, columns};
use crate::base::number::parse_number;
use crate::base::text::shorten;
use crate::base::{Error, Result};
use crate::measure::input::table::{ColumnName, is_missing};
use crate::measure::runs::{Measure, Spent};

/// The objects of a record in which usual names are looked for too.
const CONTAINERS: &[&str] = &[
    "usage",
    "tokenusage",
    "usagemetadata",
    "metrics",
    "stats",
    "modelstats",
    "info.modelstats",
    "metadata",
    "response.usage",
];

/// Anthropic, Bedrock and Inspect count cached tokens beside `input_tokens`, under these names. Others count them in it.
const BESIDE_INPUT_TOKENS: &[&str] = &[
    "cachereadinputtokens",
    "cachecreationinputtokens",
    "cachewriteinputtokens",
    "inputtokenscacheread",
    "inputtokenscachewrite",
];

/// The usual names of a measure's column, as `name_key` gives them, the likeliest first.
fn usual_names(measure: Measure) -> impl Iterator<Item = &'static str> {
    let names = match measure {
        Measure::Dollars => {
            "dollars costusd totalcostusd usd totalcost cost agentcost instancecost costdollars usdcost costinusd \
             llmcost apicost spend costcents"
        }
        Measure::Tokens => "totaltokens tokens tokenstotal ntokens numtokens tokencount tokensused totaltokencount",
        Measure::InputTokens => {
            "inputtokens prompttokens totalinputtokens ninputtokens tokensin tokensinput intokens tokenssent \
             prompttokencount"
        }
        Measure::OutputTokens => {
            "outputtokens completiontokens totaloutputtokens noutputtokens tokensout tokensoutput outtokens \
             tokensreceived candidatestokencount"
        }
        Measure::CachedTokens => {
            "cachedtokens prompttokensdetails.cachedtokens inputtokensdetails.cachedtokens cachereadinputtokens \
             cachereadtokens cachedinputtokens inputcachedtokens cachedprompttokens inputtokendetails.cacheread \
             inputtokendetails.cachereadtokens inputtokenscacheread cachedcontenttokencount promptcachehittokens \
             ncachetokens tokenscached cacheread"
        }
        Measure::CacheWriteTokens => {
            "cachecreationinputtokens cachewriteinputtokens cachewritetokens cachecreationtokens \
             inputtokendetails.cachecreation inputtokendetails.cachewritetokens inputtokenscachewrite cachewrite"
        }
        Measure::Seconds => {
            "seconds secs durationseconds durations durationsec durationsecs durationms duration latencyseconds \
             latencys latencysec latencyms latency elapsedseconds elapseds elapsedsec elapsedms elapsed elapsedtime \
             totaltime walltime walltimes wallseconds runtime runtimes runtimeseconds runtimems timeseconds times \
             timesec timems time milliseconds ms durationminutes durationmin minutes taskduration"
        }
        Measure::Turns => {
            "turns numturns nturns turncount totalturns calls apicalls llmcalls modelcalls numcalls ncalls steps \
             numsteps nsteps stepcount totalsteps iterations"
        }
    };
    names.split(' ')
}

fn is_called(name: &ColumnName, usual: &str) -> bool {
    let is_container = |outer: &str| outer.strip_suffix('.').is_some_and(|outer| CONTAINERS.contains(&outer));
    name.key.strip_suffix(usual).is_some_and(|outer| outer.is_empty() || is_container(outer))
}

/// Whether this is a usual name for something that a trial spent.
pub fn is_usual_amount(name: &ColumnName) -> bool {
    Measure::ALL.into_iter().flat_map(usual_names).any(|usual| is_called(name, usual))
}

/// No trial spends more than this. A larger number is something else, such as a date.
fn most(measure: Measure) -> f64 {
    match measure {
        Measure::Dollars | Measure::Turns => 1e6,
        Measure::Seconds => 1e7,
        _ => 1e11,
    }
}

/// The units that may end a name or a value, each with its size. Of two that end alike, the longer comes first.
fn units(measure: Measure) -> &'static [(&'static str, f64)] {
    match measure {
        Measure::Dollars => &[("cents", 0.01), ("usd", 1.0), ("$", 1.0)],
        Measure::Seconds => &[
            ("milliseconds", 0.001),
            ("millis", 0.001),
            ("ms", 0.001),
            ("minutes", 60.0),
            ("mins", 60.0),
            ("min", 60.0),
            ("hours", 3600.0),
            ("seconds", 1.0),
            ("sec", 1.0),
            ("s", 1.0),
        ],
        _ => &[],
    }
}

/// The flag that names a measure's column, and the name that it was given.
pub fn flags(options: &ReadingOptions) -> impl Iterator<Item = (Measure, &'static str, &str)> {
    let flags = [
        (Measure::Dollars, "--dollars", &options.dollars),
        (Measure::Tokens, "--tokens", &options.tokens),
        (Measure::InputTokens, "--input-tokens", &options.input_tokens),
        (Measure::OutputTokens, "--output-tokens", &options.output_tokens),
        (Measure::CachedTokens, "--cached-tokens", &options.cached_tokens),
        (Measure::CacheWriteTokens, "--cache-write-tokens", &options.cache_write_tokens),
        (Measure::Seconds, "--seconds", &options.seconds),
        (Measure::Turns, "--turns", &options.turns),
    ];
    flags.into_iter().filter_map(|(measure, flag, typed)| Some((measure, flag, typed.as_deref()?)))
}

/// What a flag is given so that its measure is not read at all.
pub const NO_COLUMN: &str = "none";

/// Whether flags decide where a measure is read from. A named total takes the place of the parts that are not named,
/// and a named input and output that of the total.
fn is_decided_by_flags(measure: Measure, options: &ReadingOptions) -> bool {
    let is_named = |measure| flags(options).any(|(own, ..)| own == measure);
    is_named(measure)
        || match measure {
            Measure::Dollars | Measure::Seconds | Measure::Turns => false,
            Measure::Tokens => is_named(Measure::InputTokens) && is_named(Measure::OutputTokens),
            _ => is_named(Measure::Tokens),
        }
}

#[derive(Clone, Debug)]
pub struct SpentColumn {
    pub measure: Measure,
    pub name: ColumnName,
    /// Whether a flag named it. Only then is a value that cannot be read an error.
    is_named: bool,
}

impl SpentColumn {
    /// A cell of a table with semicolons, which has decimal commas. There a count of 90.000 is ninety thousand.
    pub fn with_commas_for_points<'c>(&self, cell: Cow<'c, str>) -> Cow<'c, str> {
        let is_count = units(self.measure).is_empty();
        if is_count && cell.contains('.') && !cell.contains(',') { cell.replace('.', ",").into() } else { cell }
    }

    fn amount(&self, cell: &str) -> Option<f64> {
        let units = units(self.measure);
        let cell: Cow<str> = if cell.bytes().any(|byte| byte.is_ascii_uppercase()) {
            cell.to_ascii_lowercase().into()
        } else {
            cell.into()
        };
        let in_value = units.iter().find_map(|(unit, size)| Some((cell.strip_suffix(unit)?, *size)));
        let in_name = || units.iter().find(|(unit, _)| self.name.key.ends_with(unit)).map_or(1.0, |(_, size)| *size);
        let (number, size) = in_value.unwrap_or_else(|| (&cell, in_name()));
        let number = number.trim().trim_start_matches('$');
        let runs_to_thousands = size < 1.0 || units.is_empty();
        let amount = size * number.parse().ok().or_else(|| parse_number(number, Some(runs_to_thousands)).ok())?;
        (0.0..=most(self.measure)).contains(&amount).then_some(amount)
    }

    /// Reads one trial's value into `spent`.
    fn read(&self, cell: &str, spent: &mut Spent, counter: &mut TrialCounter) -> Result<()> {
        let amount = self.amount(cell.trim());
        spent[self.measure] = amount;
        if amount.is_some() {
            counter.name_source(self.measure, &self.name.written);
        } else if is_missing(cell) {
            return Ok(());
        } else if self.is_named {
            let error = Error::new(format!("`{}` is not a number of {}", shorten(cell, 60), self.measure.word()));
            return Err(error.help("write a number from 0 up, or nothing if it is unknown").about(&self.name.written));
        } else {
            counter.count_oddity(TrialOddity::UnreadableAmount(self.measure));
        }
        Ok(())
    }
}

/// Makes cached tokens a part of the input, where they were counted beside it. The amounts tell which it is if they
/// can, and else `is_beside_by_name` does.
pub fn count_cache_as_input(spent: &mut Spent, is_beside_by_name: bool) {
    if spent[Measure::InputTokens].or(spent[Measure::Tokens]).is_none() {
        // They would be taken for a part of the other trials' input.
        spent[Measure::CachedTokens] = None;
        spent[Measure::CacheWriteTokens] = None;
    }
    let cache = spent[Measure::CachedTokens].unwrap_or(0.0) + spent[Measure::CacheWriteTokens].unwrap_or(0.0);
    let Some(input) = spent[Measure::InputTokens].filter(|_| cache > 0.0) else { return };
    let parts = spent[Measure::OutputTokens].map(|output| input + output);
    let beyond_parts = spent[Measure::Tokens].zip(parts).map(|(total, parts)| total - parts);
    if cache > input || beyond_parts == Some(cache) || (is_beside_by_name && beyond_parts != Some(0.0)) {
        spent[Measure::InputTokens] = Some(input + cache);
        spent[Measure::Tokens] = spent[Measure::Tokens].map(|total| total.max(parts.unwrap_or(input) + cache));
    }
}

/// What a trial spent, from its cell in each column.
pub fn read<'c>(
    cells: impl Iterator<Item = (&'c SpentColumn, impl AsRef<str>)>,
    counter: &mut TrialCounter,
) -> Result<Spent> {
    read_over(Spent::default(), cells, counter)
}

fn read_over<'c>(
    mut spent: Spent,
    cells: impl Iterator<Item = (&'c SpentColumn, impl AsRef<str>)>,
    counter: &mut TrialCounter,
) -> Result<Spent> {
    let mut has_input_tokens = false;
    let mut has_cache_beside = false;
    for (column, cell) in cells {
        column.read(cell.as_ref(), &mut spent, counter)?;
        let key = &column.name.key;
        match column.measure {
            Measure::InputTokens => has_input_tokens = key.ends_with("inputtokens"),
            Measure::CachedTokens | Measure::CacheWriteTokens => {
                has_cache_beside |= BESIDE_INPUT_TOKENS.iter().any(|name| key.ends_with(name));
            }
            _ => {}
        }
    }
    count_cache_as_input(&mut spent, has_input_tokens && has_cache_beside);
    Ok(spent)
}

/// The columns that flags name, among those that are there.
fn named_columns<'n>(
    names: impl Iterator<Item = &'n ColumnName> + Clone,
    options: &ReadingOptions,
) -> impl Iterator<Item = SpentColumn> {
    flags(options).filter_map(move |(measure, _, typed)| {
        Some(SpentColumn { measure, name: columns::find(names.clone(), typed)?.clone(), is_named: true })
    })
}

/// The columns to read: those that flags name, and for the other measures those with a usual name.
pub fn columns_among(names: &[&ColumnName], options: &ReadingOptions) -> Vec<SpentColumn> {
    let mut found: Vec<_> = named_columns(names.iter().copied(), options).collect();
    for measure in Measure::ALL.into_iter().filter(|measure| !is_decided_by_flags(*measure, options)) {
        let is_free = |name: &ColumnName| found.iter().all(|column| column.name != *name);
        let name = usual_names(measure)
            .find_map(|usual| names.iter().find(|name| is_called(name, usual) && is_free(name)).copied());
        found.extend(name.map(|name| SpentColumn { measure, name: name.clone(), is_named: false }));
    }
    found
}

/// The fields to read from records of no known tool. They are looked for again when a record has other fields.
#[derive(Default)]
pub struct SpentFields {
    looked_among: Vec<ColumnName>,
    columns: Vec<SpentColumn>,
}

impl SpentFields {
    /// `is_taken` picks the fields that are read as something else.
    pub fn read(
        &mut self,
        record: &Record,
        is_taken: impl Fn(&ColumnName) -> bool,
        counter: &mut TrialCounter,
    ) -> Result<Spent> {
        let plain = record.fields.iter().filter(|(_, value)| value != OBJECT && value != LIST);
        let names = plain.map(|(name, _)| name);
        if !names.clone().eq(&self.looked_among) {
            self.looked_among = names.clone().cloned().collect();
            self.columns = columns_among(&names.filter(|name| !is_taken(name)).collect::<Vec<_>>(), counter.options);
        }
        read(self.columns.iter().map(|column| (column, record.text(&column.name.key))), counter)
    }
}

/// What a known tool says that a trial spent, with the fields that flags name in place of its own.
pub fn with_named_fields(by_tool: &Spent, record: &Record, counter: &mut TrialCounter) -> Result<Spent> {
    let options = counter.options;
    let is_kept = |measure, amount: &f64| !is_decided_by_flags(measure, options) && *amount <= most(measure);
    let spent = Spent::from_fn(|measure| by_tool[measure].filter(|amount| is_kept(measure, amount)));
    let columns: Vec<_> = named_columns(record.fields.iter().map(|(name, _)| name), options).collect();
    read_over(spent, columns.iter().map(|column| (column, record.text(&column.name.key))), counter)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_unit_is_read_from_the_value_or_else_from_the_name() {
        let amount =
            |measure, name, cell| SpentColumn { measure, name: ColumnName::new(name), is_named: true }.amount(cell);
        assert_eq!(amount(Measure::Seconds, "latency_ms", "1,500"), Some(1.5));
        assert_eq!(amount(Measure::Seconds, "Duration (min)", "2"), Some(120.0));
        assert_eq!(amount(Measure::Seconds, "latency", "250 ms"), Some(0.25));
        assert_eq!(amount(Measure::Dollars, "cost", "$0,125"), Some(0.125));
        assert_eq!(amount(Measure::Tokens, "tokens", "12,000"), Some(12000.0));
        for cell in ["-1", "1735000000", "soon", "NaN", "inf", ""] {
            assert_eq!(amount(Measure::Seconds, "time", cell), None, "{cell}");
        }
    }
}
