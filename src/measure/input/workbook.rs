//! The sheets of a workbook, each as CSV. The page does without them, to stay small.

use super::open::Opened;
use crate::base::{Error, Result};

const SAVE_AS_CSV: &str = "save the sheet as CSV, and open that";

pub struct Sheet {
    pub name: String,
    /// Each row is on the line of its number.
    pub csv: String,
    pub filled_rows: usize,
}

#[cfg(target_family = "wasm")]
pub fn sheets(_: &Opened) -> Result<Vec<Sheet>> {
    Err(Error::new("this is a workbook, which the page does not read").help(SAVE_AS_CSV))
}

#[cfg(not(target_family = "wasm"))]
pub use desktop::sheets;

#[cfg(not(target_family = "wasm"))]
mod desktop {
    use std::io::{Cursor, Read};

    use calamine::{Data, Range, Reader, SheetType, SheetVisible};

    use super::{Error, Opened, Result, SAVE_AS_CSV, Sheet};
    use crate::measure::input::open::{size, unreadable};

    /// A workbook is held in memory, so this is the most that it may be, packed or unpacked.
    const LARGEST: u64 = 256 << 20;

    fn text_of(cell: &Data) -> String {
        match cell {
            Data::DateTime(time) if time.is_duration() => format!("{:.3} s", time.as_f64() * 86_400.0),
            Data::DateTime(time) => {
                let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
                let date = format!("{year:04}-{month:02}-{day:02}");
                if time.as_f64().fract() == 0.0 { date } else { format!("{date} {hour:02}:{minute:02}:{second:02}") }
            }
            Data::String(text) => format!("\"{}\"", text.replace('"', "\"\"").replace(['\r', '\n'], " ")),
            other => other.to_string(),
        }
    }

    fn sheet_of(name: String, cells: &Range<Data>) -> Sheet {
        let mut csv = "\n".repeat(cells.start().map_or(0, |(row, _)| row as usize));
        for row in cells.rows() {
            csv += &row.iter().map(text_of).collect::<Vec<_>>().join(",");
            csv += "\n";
        }
        let filled_rows = cells.rows().filter(|row| row.iter().any(|cell| *cell != Data::Empty)).count();
        Sheet { name, csv, filled_rows }
    }

    fn bytes_of(file: &Opened) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        file.raw()?.take(LARGEST + 1).read_to_end(&mut bytes).map_err(unreadable)?;
        let unpacked = zip::ZipArchive::new(Cursor::new(&bytes)).ok().and_then(|zip| zip.decompressed_size());
        if unpacked.unwrap_or(0).max(bytes.len() as u128) > LARGEST.into() {
            return Err(Error::new(format!("this workbook holds more than {}", size(LARGEST))).help(SAVE_AS_CSV));
        }
        Ok(bytes)
    }

    /// The sheets that are neither hidden nor empty, of which there is at least one.
    pub fn sheets(file: &Opened) -> Result<Vec<Sheet>> {
        let bytes = bytes_of(file)?;
        let mut workbook = calamine::open_workbook_auto_from_rs(Cursor::new(&bytes[..])).map_err(|_| {
            let message = "cannot read it as an .xlsx, an .ods or an .xls workbook: it is damaged, has a password, or \
                           is some other document";
            Error::new(message).help(SAVE_AS_CSV)
        })?;
        let mut listed = workbook.sheets_metadata().to_vec();
        listed.retain(|sheet| sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible);
        let mut sheets = Vec::new();
        for calamine::Sheet { name, .. } in listed {
            let damaged = |error| Error::new(format!("cannot read the sheet `{name}`: {error}")).help(SAVE_AS_CSV);
            let cells = workbook.worksheet_range(&name).map_err(damaged)?;
            sheets.push(sheet_of(name, &cells));
        }
        sheets.retain(|sheet| sheet.filled_rows > 0);
        if sheets.is_empty() {
            return Err(
                Error::new("this workbook is empty").help("check that it was saved, and its sheet is not hidden")
            );
        }
        Ok(sheets)
    }
}
