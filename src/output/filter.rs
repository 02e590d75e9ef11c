//! PNG's filters, which turn a row into its differences from a guess.

const SUB: u8 = 1;
const PAETH: u8 = 4;

/// Fills `line` with a filter's number and the filtered row. Paeth suits smooth shading so well that trying the others
/// is not worth the time.
pub(super) fn filter(row: &[u8], above: Option<&[u8]>, channels: usize, line: &mut [u8]) {
    let (head, rest) = line.split_at_mut(1 + channels);
    let bytes = rest.iter_mut().zip(&row[channels..]).zip(row);
    head[1..].copy_from_slice(&row[..channels]);
    if let Some(above) = above {
        head[0] = PAETH;
        head[1..].iter_mut().zip(above).for_each(|(byte, &up)| *byte = byte.wrapping_sub(up));
        for (((difference, byte), &left), (&up, &corner)) in bytes.zip(above[channels..].iter().zip(above)) {
            *difference = byte.wrapping_sub(paeth(left, up, corner));
        }
    } else {
        head[0] = SUB;
        bytes.for_each(|((difference, byte), &left)| *difference = byte.wrapping_sub(left));
    }
}

/// Whichever is nearest to `left + up - corner`. It stays within 8 bits, so that a vector holds the most of them.
fn paeth(left: u8, up: u8, corner: u8) -> u8 {
    let (from_left, from_up) = (up.abs_diff(corner), left.abs_diff(corner));
    // Unless the corner lies between the others, it is the farthest.
    let from_corner = if (left < corner) == (corner < up) { from_left.abs_diff(from_up) } else { u8::MAX };
    let other = if from_up <= from_corner { up } else { corner };
    if from_left <= from_up.min(from_corner) { left } else { other }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paeth_picks_the_nearest_and_the_first_of_a_tie() {
        for [left, up, corner, _] in (0..1u32 << 24).map(u32::to_le_bytes) {
            let guess = i32::from(left) + i32::from(up) - i32::from(corner);
            let nearest = [left, up, corner].into_iter().min_by_key(|&byte| guess.abs_diff(byte.into()));
            assert_eq!(Some(paeth(left, up, corner)), nearest);
        }
    }
}
