//! One object's triangles and their colours, into a mesh.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use super::resources::{Group, Object, Resources};
use super::slicers::Verdict;
use crate::assets::mesh::{Attribute, Geometry, Row, Soup};
use crate::formats::building::faces::{Faces, push_values};
use crate::formats::fault::Fault;
use crate::scene::rgb_from_bytes;

/// What colours the triangles of one material slot.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Paint {
    /// The filament, if there is one.
    Bare,
    Solid([u8; 3]),
    Corners,
    /// By its number in the object's model part.
    Texture(u32),
}

/// With the paint of each slot. `ranges` are a slicer's, in order, and `name` is what a message calls the object.
pub(super) fn faces(
    object: Object,
    resources: &Resources,
    ranges: &[(RangeInclusive<u32>, Verdict)],
    name: &str,
) -> Result<(Faces, Vec<Paint>), Fault> {
    let (origin, written) = object.positions.finish();
    let mut geometry = Geometry::default();
    let vertices =
        Soup::of(&written).weld(|[x, y, z]| geometry.positions.push([x, y, z, if x.is_finite() { 0.0 } else { x }]));

    let mut slots = HashMap::new();
    let mut paints = Vec::new();
    let [mut colours, mut coordinates] = [(); 2].map(|()| None::<Attribute>);
    for (number, triangle) in (0..).zip(&object.triangles) {
        let range = ranges[..ranges.partition_point(|(range, _)| *range.start() <= number)].last();
        let verdict =
            range.filter(|(range, _)| range.contains(&number)).map_or(Verdict::PLAIN, |&(_, verdict)| verdict);
        if !verdict.is_printed {
            continue;
        }
        let lost = |group: u32| Fault::damaged(format!("{name} refers to a property of group {group} that is missing"));
        let own = triangle.paint.map(|(group, entries)| paint_of(resources, group, entries).ok_or_else(|| lost(group)));
        let (paint, values) =
            own.transpose()?.unwrap_or((verdict.colour.map_or(Paint::Bare, Paint::Solid), [[0.0; 4]; 3]));

        // The triangles that have no use for an attribute share its first value.
        let before = geometry.triangles.len();
        for (attribute, is_used) in
            [(&mut colours, paint == Paint::Corners), (&mut coordinates, matches!(paint, Paint::Texture(_)))]
        {
            let unused = || Attribute { values: vec![[1.0; 4]], corners: Some(vec![[0; 4]; before]) };
            match attribute {
                _ if is_used => push_values(attribute.get_or_insert_with(unused), 3, values),
                Some(attribute) => attribute.corners.get_or_insert_default().push([0; 4]),
                None => {}
            }
        }
        let slot = *slots.entry(paint).or_insert_with(|| {
            paints.push(paint);
            paints.len() as u32 - 1
        });
        let [a, b, c] = triangle.corners.map(|corner| vertices.get(corner as usize).copied().unwrap_or(u32::MAX));
        geometry.triangles.push([a, b, c, slot]);
    }
    Ok((Faces::new(origin, Geometry { colours, coordinates, ..geometry }), paints))
}

/// With its value at each corner. `None` if the group or an entry is missing.
fn paint_of(resources: &Resources, group: u32, entries: [u32; 3]) -> Option<(Paint, [Row; 3])> {
    fn at_corners<T: Copy>(list: &[T], entries: [u32; 3]) -> Option<[T; 3]> {
        let [a, b, c] = entries.map(|entry| list.get(entry as usize).copied());
        Some([a?, b?, c?])
    }
    // Multi-properties may start with composites, which are made of base materials.
    let (mut group, mut entries) = (resources.groups.get(&group)?, entries);
    for _ in 0..2 {
        if let Group::Mixed(first, mixes) = group {
            (group, entries) = (resources.groups.get(first)?, at_corners(mixes, entries)?);
        }
    }
    Some(match group {
        Group::Bases(colours) => (Paint::Solid(*colours.get(entries[0] as usize)?), [[0.0; 4]; 3]),
        Group::Colours(colours) => (
            Paint::Corners,
            at_corners(colours, entries)?.map(rgb_from_bytes).map(|[red, green, blue]| [red, green, blue, 1.0]),
        ),
        Group::Coordinates(texture, places) => {
            (Paint::Texture(*texture), at_corners(places, entries)?.map(|[u, v]| [u, v, 0.0, 0.0]))
        }
        Group::Mixed(..) => return None,
    })
}
