//! Times as traces write them, in nanoseconds since 1970.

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

/// `2025-01-31T12:00:00.5+01:00`. A space may stand for the `T`, and a time with no zone is in UTC.
fn date_time(text: &str) -> Option<i64> {
    let part = |from: usize, length: usize| digits(text.get(from..from + length)?);
    let days = days_since_1970(part(0, 4)?, part(5, 2)?, part(8, 2)?);
    let seconds = ((days * 24 + part(11, 2)?) * 60 + part(14, 2)?) * 60 + part(17, 2)?;
    let rest = text.get(19..)?.trim_start_matches(['.', ',']);
    let (fraction, zone) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
    let fraction = &fraction[..fraction.len().min(9)];
    let nanoseconds = digits(fraction)? * 10_i64.pow(9 - fraction.len() as u32);
    let time = (seconds - zone_seconds(zone.trim())?).checked_mul(SECOND)?.checked_add(nanoseconds)?;
    (time >= 0).then_some(time)
}

fn digits(text: &str) -> Option<i64> {
    text.chars().try_fold(0, |number, digit| Some(number * 10 + i64::from(digit.to_digit(10)?)))
}

fn zone_seconds(zone: &str) -> Option<i64> {
    let Some(offset) = zone.strip_prefix(['+', '-']) else { return Some(0) };
    let minutes = offset.get(2..)?.trim_start_matches(':').get(..2).map_or(Some(0), digits)?;
    let seconds = (digits(offset.get(..2)?)? * 60 + minutes) * 60;
    Some(if zone.starts_with('-') { -seconds } else { seconds })
}

/// Counts years from March, so that a leap day comes last.
fn days_since_1970(year: i64, month: i64, day: i64) -> i64 {
    let (year, month) = if month > 2 { (year, month - 3) } else { (year - 1, month + 9) };
    let leap_days = year / 4 - year / 100 + year / 400;
    year * 365 + leap_days + (153 * month + 2) / 5 + day - 719_469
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
}
