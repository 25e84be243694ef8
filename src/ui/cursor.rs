//! Moving through lists.

/// The item that is `by` places on, going round.
pub fn cycle<T: Copy + PartialEq>(items: &[T], from: T, by: isize) -> T {
    let place = items.iter().position(|item| *item == from).unwrap_or(0);
    items[(place as isize + by).rem_euclid(items.len() as isize) as usize]
}

/// A cursor moved along a list of `count` items, and stopped at its ends.
pub fn stepped(cursor: usize, by: isize, count: usize) -> usize {
    let last = count.saturating_sub(1);
    cursor.min(last).saturating_add_signed(by).min(last)
}
