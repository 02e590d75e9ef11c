//! The patches that differing pixels make.

/// The pixel of the largest patch that lies farthest from its rim.
pub(super) fn deepest_of_largest(differing: &[bool], width: usize) -> Option<[usize; 2]> {
    let mut left = differing.to_vec();
    let patches = (0..differing.len()).map(|seed| take_patch(&mut left, width, seed));
    let largest = patches.max_by_key(Vec::len)?;

    // The chessboard distance to the rim, in a pass down and a pass up (Rosenfeld and Pfaltz 1966).
    let stride = width + 2;
    let padded = |pixel: usize| (pixel / width + 1) * stride + pixel % width + 1;
    let mut depths = vec![0u32; stride * (differing.len() / width + 2)];
    let mut pixels = largest;
    pixels.sort_unstable();
    let steps = [1, stride - 1, stride, stride + 1];
    for at in pixels.iter().map(|&pixel| padded(pixel)) {
        depths[at] = steps.iter().map(|step| depths[at - step] + 1).fold(u32::MAX, u32::min);
    }
    for at in pixels.iter().rev().map(|&pixel| padded(pixel)) {
        depths[at] = steps.iter().map(|step| depths[at + step] + 1).fold(depths[at], u32::min);
    }
    let deepest = pixels.into_iter().max_by_key(|&pixel| depths[padded(pixel)])?;
    Some([deepest % width, deepest / width])
}

/// Removes the patch that a pixel is in, if it is in one, and gives its pixels.
fn take_patch(left: &mut [bool], width: usize, seed: usize) -> Vec<usize> {
    let mut patch = Vec::from_iter(std::mem::take(&mut left[seed]).then_some(seed));
    let mut next = 0;
    while let Some(&pixel) = patch.get(next) {
        let x = pixel % width;
        let neighbours = [
            (x > 0).then(|| pixel - 1),
            (x + 1 < width).then_some(pixel + 1),
            pixel.checked_sub(width),
            Some(pixel + width),
        ];
        patch.extend(neighbours.into_iter().flatten().filter(|&other| left.get_mut(other).is_some_and(std::mem::take)));
        next += 1;
    }
    patch
}
