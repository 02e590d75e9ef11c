//! Cutting triangles finer where it is needed, with no cracks between them.

/// Splits edges for as long as `middle` gives a vertex for them, and returns the triangles that are left.
///
/// `middle` sees only an edge's two ends, so the triangles on both sides of it agree.
pub(super) fn split_edges<V: Copy>(mut patches: Vec<[V; 3]>, middle: impl Fn(&V, &V) -> Option<V>) -> Vec<[V; 3]> {
    let mut finished = Vec::new();
    while let Some(corners) = patches.pop() {
        let middles = [0, 1, 2].map(|edge| middle(&corners[edge], &corners[(edge + 1) % 3]));
        // Start from a split edge that follows a whole one, so that three templates cover all cases.
        let turn = (0..3).find(|&edge| middles[edge].is_some() && middles[(edge + 2) % 3].is_none()).unwrap_or(0);
        let [a, b, c] = [0, 1, 2].map(|index| corners[(turn + index) % 3]);
        match [0, 1, 2].map(|index| middles[(turn + index) % 3]) {
            [Some(ab), Some(bc), Some(ca)] => patches.extend([[a, ab, ca], [ab, b, bc], [ca, bc, c], [ab, bc, ca]]),
            [Some(ab), Some(bc), None] => patches.extend([[ab, b, bc], [a, ab, bc], [a, bc, c]]),
            [Some(ab), None, _] => patches.extend([[a, ab, c], [ab, b, c]]),
            [None, ..] => finished.push(corners),
        }
    }
    finished
}
