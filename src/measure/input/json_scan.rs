//! Finds the ends of JSON values in buffered bytes. Where it cannot, `json` reads the value byte by byte.

const MOST_DIGITS: usize = 40;

/// How many bytes of a string come before its end or an escape.
#[inline(always)]
pub fn plain_length(bytes: &[u8]) -> usize {
    // Most strings end before a vector search would pay, so their start is searched eight bytes at a time.
    let mut length = 0;
    for word in bytes.as_chunks::<8>().0.iter().take(8) {
        let word = u64::from_le_bytes(*word);
        let found = first_equal(word, b'"') | first_equal(word, b'\\') | first_equal(word, b'\n');
        if found != 0 {
            return length + found.trailing_zeros() as usize / 8;
        }
        length += 8;
    }
    memchr::memchr3(b'"', b'\\', b'\n', &bytes[length..]).map_or(bytes.len(), |further| length + further)
}

/// A word whose lowest set bit lies in the first byte of `word` that equals `byte`. Zero if none does.
#[inline]
fn first_equal(word: u64, byte: u8) -> u64 {
    const ONES: u64 = u64::MAX / 0xff;
    let differences = word ^ (ONES * u64::from(byte));
    differences.wrapping_sub(ONES) & !differences & (ONES << 7)
}

/// The string that `bytes` start with, if it has no escapes and ends within them, and the bytes after it.
#[inline]
pub fn split_plain_string(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let inside = bytes.strip_prefix(b"\"")?;
    let (text, rest) = inside.split_at(plain_length(inside));
    Some((text, rest.strip_prefix(b"\"")?))
}

/// The bytes after the string that `bytes` start with, if it is valid and ends within them.
#[inline]
pub fn after_string(bytes: &[u8]) -> Option<&[u8]> {
    let mut rest = bytes.strip_prefix(b"\"")?;
    loop {
        rest = match &rest[plain_length(rest)..] {
            [b'"', after @ ..] => return Some(after),
            [b'\\', b'"' | b'\\' | b'/' | b'n' | b't' | b'r' | b'b' | b'f', after @ ..] => after,
            [b'\\', b'u', after @ ..] if after.get(..4)?.iter().all(u8::is_ascii_hexdigit) => after,
            _ => return None,
        };
    }
}

/// The bytes after the digits that `bytes` start with, if those are a whole value.
pub fn after_whole_number(bytes: &[u8]) -> Option<&[u8]> {
    let digits = bytes.iter().take(MOST_DIGITS).take_while(|byte| byte.is_ascii_digit()).count();
    Some(&bytes[digits..]).filter(|rest| digits > 0 && matches!(rest, [b',' | b'}' | b']', ..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_end_of_plain_text_is_found_at_every_place() {
        for place in 0..100 {
            for end in *b"\"\\\n" {
                let text: Vec<u8> = b"!#]\x0b\xa2\xdc\x8a".iter().copied().cycle().take(place).collect();
                assert_eq!(plain_length(&text), place);
                assert_eq!(plain_length(&[&text[..], &[end], b"\"and more\""].concat()), place);
            }
        }
    }

    #[test]
    fn only_a_whole_and_valid_string_is_passed_over() {
        assert_eq!(after_string(br#""a\"\\\u00e9\n", 1"#), Some(&b", 1"[..]));
        for text in [r#""a"#, r#""a\""#, r#""\x""#, r#""\u00g9""#, r#""\u0""#, "\"a\nb\"", "1"] {
            assert_eq!(after_string(text.as_bytes()), None, "{text}");
        }
    }

    #[test]
    fn digits_at_the_end_of_what_is_at_hand_may_go_on() {
        assert_eq!(after_whole_number(b"12}"), Some(&b"}"[..]));
        for text in ["12", "12.5,", "12x,", ","] {
            assert_eq!(after_whole_number(text.as_bytes()), None, "{text}");
        }
    }
}
