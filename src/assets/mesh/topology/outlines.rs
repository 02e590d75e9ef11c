//! Which sides of a mesh's triangles are those of the polygons that they were cut from.

use crate::assets::mesh::Corners;

/// For each triangle, bit `i` is set if its side from corner `i` to the next is one of its polygon's. That holds unless
/// another of the polygon's triangles runs back along it.
pub(crate) fn outlines_of(triangles: &[Corners], continues_polygon: &[bool]) -> Vec<u32> {
    let sides_of = |&[a, b, c, _]: &Corners| [[a, b], [b, c], [c, a]];
    let mut outlines = Vec::with_capacity(triangles.len());
    let mut sides = Vec::new();
    for polygon in continues_polygon.chunk_by(|_, &continues| continues) {
        let polygon = &triangles[outlines.len()..][..polygon.len()];
        sides.clear();
        sides.extend(polygon.iter().flat_map(sides_of));
        sides.sort_unstable();
        let is_outer = |[from, to]: [u32; 2]| sides.binary_search(&[to, from]).is_err();
        let bit = |(corner, side): (usize, [u32; 2])| u32::from(is_outer(side)) << corner;
        let bits_of = |triangle: &Corners| sides_of(triangle).into_iter().enumerate().map(bit).sum::<u32>();
        outlines.extend(polygon.iter().map(bits_of));
    }
    outlines
}
