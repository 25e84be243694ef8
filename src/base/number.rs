//! Numbers and yes/no answers as people type them.

use super::error::{Error, Result};

/// Reads a finite number, with a decimal point or comma and with any thousands separators.
///
/// `1,234` could be either. `comma_groups` says whether it means 1234; with `None` it is refused.
pub fn parse_number(text: &str, comma_groups: Option<bool>) -> Result<f64> {
    let text = text.trim();
    let bad = || Error::new(format!("`{text}` is not a number"));
    let signed = text.replace('−', "-");
    let spaced = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '_', '\'', '’'];
    let ungrouped = |whole: &str, separators: &[char]| {
        let mut groups = whole.split(separators);
        let first = groups.next().unwrap_or("").trim_start_matches(['-', '+']);
        let leads = (1..=3).contains(&first.len()) && !first.starts_with('0');
        (leads && groups.all(|group| group.len() == 3)).then(|| whole.replace(separators, ""))
    };
    let decimal = match (signed.rfind(','), signed.rfind('.')) {
        (Some(comma), Some(point)) => Some(comma.max(point)),
        (None, Some(point)) => (signed.matches('.').count() == 1).then_some(point),
        (Some(_), None) if signed.matches(',').count() > 1 => None,
        (Some(comma), None) if ungrouped(&signed, &[',']).is_some() => match comma_groups {
            Some(groups) => (!groups).then_some(comma),
            None => {
                let (whole, decimal) = (signed.replace(',', ""), signed.replace(',', "."));
                return Err(Error::new(format!("`{text}` is ambiguous")).help(format!("write {whole} or {decimal}")));
            }
        },
        (comma, None) => comma,
    };
    let (whole, fraction) = decimal.map_or((signed.as_str(), None), |at| (&signed[..at], Some(&signed[at + 1..])));
    let separators: Vec<char> = spaced.into_iter().chain([',', '.']).collect();
    let whole =
        if whole.contains(&separators[..]) { ungrouped(whole, &separators).ok_or_else(bad)? } else { whole.into() };
    let plain = fraction.map_or(whole.clone(), |fraction| format!("{whole}.{fraction}"));
    plain.parse().ok().filter(|number: &f64| number.is_finite()).ok_or_else(bad)
}

/// Reads true/false, yes/no, on/off or 1/0, in any letter case.
pub fn parse_flag(text: &str) -> Option<bool> {
    match text.trim().to_lowercase().as_str() {
        "true" | "yes" | "y" | "on" | "1" => Some(true),
        "false" | "no" | "n" | "off" | "0" => Some(false),
        _ => None,
    }
}

/// Rounds to this many significant digits, so that 0.1 + 0.2 is 0.3.
pub fn round_significant(number: f64, digits: usize) -> f64 {
    format!("{number:.*e}", digits - 1).parse().unwrap_or(number)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_numbers_as_people_write_them() {
        let cases = [
            ("0,94", 0.94),
            ("0,945", 0.945),
            (" 12 000 ", 12e3),
            ("1,234.5", 1234.5),
            ("1.234,5", 1234.5),
            ("1,000,000", 1e6),
            ("1_000", 1e3),
            ("1e-3", 0.001),
            ("−2", -2.0),
            (".5", 0.5),
        ];
        for (text, number) in cases {
            assert_eq!(parse_number(text, None), Ok(number), "{text}");
        }
    }

    #[test]
    fn refuses_what_is_unclear() {
        for text in ["1,234", "nan", "inf", "1e999", "", "1 2", "1.2.3", "1,2,3", ",", "0x10"] {
            assert!(parse_number(text, None).is_err(), "{text}");
        }
        assert_eq!(parse_number("1,234", Some(true)), Ok(1234.0));
        assert_eq!(parse_number("1,234", Some(false)), Ok(1.234));
    }
}
