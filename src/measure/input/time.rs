//! Times as traces and results write them, in nanoseconds since 1970.

use jiff::Timestamp;

const SECOND: i64 = 1_000_000_000;

/// A count of nanoseconds. It has too many digits to go through a float, unless it was written as one.
pub fn nanoseconds(text: &str) -> Option<i64> {
    scaled(text, 1)
}

/// A date with a time, or a count since 1970 whose size tells its unit.
pub fn instant(text: &str) -> Option<i64> {
    let Ok(count) = text.parse::<f64>() else { return date_time(text) };
    let unit = match count {
        ..1e11 => SECOND,
        ..1e14 => 1_000_000,
        ..1e17 => 1000,
        _ => 1,
    };
    scaled(text, unit)
}

fn scaled(text: &str, unit: i64) -> Option<i64> {
    let time = match text.parse::<i64>() {
        Ok(count) => count.checked_mul(unit)?,
        Err(_) => (text.parse::<f64>().ok().filter(|count| count.is_finite())? * unit as f64) as i64,
    };
    (0..i64::MAX).contains(&time).then_some(time)
}

/// The seconds from one date and time to a later one.
pub fn seconds_between(start: &str, end: &str) -> Option<f64> {
    let nanoseconds = date_time(end)? - date_time(start)?;
    (nanoseconds >= 0).then(|| nanoseconds as f64 / SECOND as f64)
}

/// `2025-01-31T12:00:00.5+01:00`. A time with no offset is in UTC.
///
/// Databases also export `2025/01/31 12:00:00.5 +0100`, `… UTC`, and more than nine decimals, which jiff refuses. So
/// the text is first put in the form of RFC 3339.
fn date_time(text: &str) -> Option<i64> {
    let (date, rest) = text.split_at_checked("2025-01-31".len())?;
    let rest = rest.get(1..)?;
    let (time, zone) =
        rest.split_at(rest.find(|c: char| !matches!(c, '0'..='9' | ':' | '.' | ',')).unwrap_or(rest.len()));
    let time = &time[..time.len().min("12:00:00.123456789".len())];
    let offset = zone.split([' ', '[', 'Z']).find(|word| word.starts_with(['+', '-'])).unwrap_or("Z");
    let timestamp: Timestamp = [&date.replace(['/', '.'], "-"), "T", time, offset].concat().parse().ok()?;
    i64::try_from(timestamp.as_nanosecond()).ok().filter(|time| *time >= 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_instant_is_read_in_every_spelling() {
        for text in [
            "2024-02-29T12:00:00.5Z",
            "2024-02-29 12:00:00.500000",
            "2024-02-29T13:30:00.500+01:30",
            "2024-02-29T07:00:00.5000000009-0500",
            "2024-02-29 12:00:00.5 UTC",
            "2024-02-29T12:00:00.5+00:00Z",
            "2024/02/29 13:00:00,5 +0100 CET",
            "2024-02-29 14:00:00.5+02",
            "1709208000500",
            "1709208000500000",
            "1709208000500000000",
        ] {
            assert_eq!(instant(text), Some(1_709_208_000_500_000_000), "{text}");
        }
    }

    #[test]
    fn nanoseconds_keep_their_last_digit() {
        assert_eq!(nanoseconds("1709208000500000001"), Some(1_709_208_000_500_000_001));
    }

    #[test]
    fn what_is_no_time_is_unknown() {
        for text in ["", "yesterday", "-5", "1e999", "9999-01-01T00:00:00Z", "2024-02-29T12:00:é0"] {
            assert_eq!(instant(text), None, "{text}");
        }
    }

    #[test]
    fn a_duration_may_cross_a_leap_day() {
        assert_eq!(seconds_between("2024-02-28T23:59:30Z", "2024-03-01T00:00:00.5+00:00"), Some(86430.5));
        assert_eq!(seconds_between("2024-02-28T23:59:30Z", ""), None);
    }

    #[test]
    fn a_duration_may_cross_time_zones() {
        assert_eq!(seconds_between("2024-03-31T01:59:00+01:00", "2024-03-31T03:01:00+02:00"), Some(120.0));
    }
}
