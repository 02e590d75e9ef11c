//! The marks that well-known mistakes leave.

use super::tolerance::{Planes, TOLERANCE};

/// Fewer pixels than this make no pattern.
pub(super) const FEWEST: usize = 16;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Pattern {
    /// Surfaces shadow themselves in specks.
    Acne,
    /// Levels above 255 start again from 0.
    Wrapping,
    /// The object on this line is not where it should be.
    Missing(usize),
}

/// Whether many of the differing pixels are darker than they should be, and than those on both sides of them.
pub(super) fn has_acne(theirs: &Planes, ours: &Planes, differing: &[bool], width: usize) -> bool {
    let brightness = |planes: &Planes, pixel: usize| planes.iter().map(|plane| i32::from(plane[pixel])).sum::<i32>();
    let is_speck = |&pixel: &usize| {
        let lit = brightness(theirs, pixel) + i32::from(TOLERANCE);
        let is_lit = |other: Option<usize>| {
            other.is_some_and(|it| differing.get(it) == Some(&false) && brightness(theirs, it) > lit)
        };
        let lies_between = |step: usize| is_lit(pixel.checked_sub(step)) && is_lit(Some(pixel + step));
        brightness(ours, pixel) > lit && (lies_between(1) || lies_between(width))
    };
    is_common(differing, 0.15, is_speck)
}

/// Whether many of them are what is left of the `unclamped` colour once 256 is taken away.
pub(super) fn has_wrapping(theirs: &Planes, unclamped: &[[f32; 4]], differing: &[bool]) -> bool {
    let wraps = |&pixel: &usize| {
        let levels = [0, 1, 2].map(|channel| (255.0 * unclamped[pixel][channel]).round() as u32);
        let is_like = |(&level, plane): (&u32, &Vec<u8>)| {
            (plane[pixel].wrapping_sub(level as u8) as i8).unsigned_abs() <= 2 * TOLERANCE
        };
        levels.iter().any(|&level| level > 255) && levels.iter().zip(theirs).all(is_like)
    };
    is_common(differing, 0.15, wraps)
}

fn is_common(differing: &[bool], share: f64, holds: impl Fn(&usize) -> bool) -> bool {
    let pixels = || (0..differing.len()).filter(|&pixel| differing[pixel]);
    let count = pixels().filter(holds).count();
    count >= FEWEST && count as f64 >= share * pixels().count() as f64
}
