//! Fast readers for the forms that exporters write. They take eight digits at a time from a window of fixed size, which
//! spares the bounds checks. Each returns a value and where it ends, or `None` to leave the text to the general reader.

/// Enough for three of the longest plain numbers or corners, and a wide load after them.
pub(super) const WINDOW: usize = 96;
pub(super) type Window = [u8; WINDOW];

const EACH_BYTE: u64 = 0x0101_0101_0101_0101;
const POWERS_OF_TEN: [f64; 16] = [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];

/// Three decimals with one space between them.
#[inline(always)]
pub(super) fn vector(window: &Window) -> Option<([f64; 3], usize)> {
    let (x, end) = decimal(window, 0).filter(|&(_, end)| window[end] == b' ')?;
    let (y, end) = decimal(window, end + 1).filter(|&(_, end)| window[end] == b' ')?;
    let (z, end) = decimal(window, end + 1)?;
    Some(([x, y, z], end))
}

/// A word with a point and at most 15 digits, for which one division rounds correctly.
#[inline(always)]
pub(super) fn decimal(window: &Window, at: usize) -> Option<(f64, usize)> {
    let negative = window[at] == b'-';
    let start = at + usize::from(negative);
    let head = eight_at(window, start);
    let whole = count_digits(head);
    if whole == 8 || window[start + whole] != b'.' {
        return None;
    }
    let before_point = (1 << (8 * whole)) - 1;
    let joined = head & before_point | eight_at(window, start + 1) & !before_point;
    let mut count = count_digits(joined);
    if count == 0 {
        return None;
    }
    let mut digits = value_of_digits(joined, count);
    if window[start + 1 + count] > b' ' {
        let tail = eight_at(window, start + 1 + count);
        let more = count_digits(tail);
        if more == 0 || more == 8 || window[start + 1 + count + more] > b' ' {
            return None;
        }
        digits = digits * POWERS_OF_TEN[more] as i64 + value_of_digits(tail, more);
        count += more;
    }
    let magnitude = digits as f64 / POWERS_OF_TEN[count - whole];
    Some((f64::from_bits(magnitude.to_bits() | u64::from(negative) << 63), start + 1 + count))
}

/// The indices of the positions, the normals and the coordinates of a face whose line ends after three corners.
#[inline(always)]
pub(super) fn triangle<const COORDINATES: bool>(window: &Window) -> Option<([[i32; 3]; 3], usize)> {
    let (a, end) = corner::<COORDINATES>(window, 0).filter(|&(_, end)| window[end] == b' ')?;
    let (b, end) = corner::<COORDINATES>(window, end + 1).filter(|&(_, end)| window[end] == b' ')?;
    let (c, end) = corner::<COORDINATES>(window, end + 1)?;
    let end = if window[end] == b' ' { end + 1 } else { end };
    let indices = [[a[0], b[0], c[0]], [a[1], b[1], c[1]], [a[2], b[2], c[2]]];
    matches!(window[end], b'\n' | b'\r').then_some((indices, end))
}

#[inline(always)]
fn corner<const COORDINATES: bool>(window: &Window, at: usize) -> Option<([i32; 3], usize)> {
    let (position, mut end) = index(window, at)?;
    let length = end - at;
    if window[end] != b'/' {
        return Some(([position, 0, 0], end));
    }
    end += 1;
    let mut coordinate = 0;
    if window[end] != b'/' {
        if COORDINATES {
            (coordinate, end) = index(window, end)?;
        } else {
            end += count_digits(eight_at(window, end));
        }
        if window[end] != b'/' {
            return Some(([position, 0, coordinate], end));
        }
    }
    end += 1;
    // A normal often has its position's index, and comparing is cheaper than converting.
    if (eight_at(window, at) ^ eight_at(window, end)) << (64 - 8 * length) == 0 && window[end + length] <= b' ' {
        return Some(([position, position, coordinate], end + length));
    }
    index(window, end).map(|(normal, end)| ([position, normal, coordinate], end))
}

/// From one to seven digits.
#[inline(always)]
pub(super) fn index(window: &Window, at: usize) -> Option<(i32, usize)> {
    let bytes = eight_at(window, at);
    let count = count_digits(bytes);
    (1..8).contains(&count).then(|| (value_of_digits(bytes, count) as i32, at + count))
}

#[inline(always)]
fn eight_at(window: &Window, at: usize) -> u64 {
    window[at..].first_chunk().map_or(0, |bytes| u64::from_le_bytes(*bytes))
}

/// How many of the eight bytes are digits before the first that is not.
#[inline(always)]
fn count_digits(bytes: u64) -> usize {
    let values = bytes ^ (EACH_BYTE * u64::from(b'0'));
    let above_nine = (values.wrapping_add(EACH_BYTE * (0x7f - 9)) | values) & (EACH_BYTE * 0x80);
    above_nine.trailing_zeros() as usize / 8
}

/// The first `count` bytes, from 1 to 8, as a decimal number. Neighbours merge in pairs, fours and eights.
#[inline(always)]
fn value_of_digits(bytes: u64, count: usize) -> i64 {
    let digits = (bytes << (64 - 8 * count)) & (EACH_BYTE * 0x0f);
    let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    (fours.wrapping_mul(10_000 << 32 | 1) >> 32) as i64
}
