//! Vertices and faces as a reader finds them, and the one way from there to a mesh.

use std::io;
use std::path::Path;

use super::fans::{SAME_FACE, continuations, extent, retain, triangulate, usable};
use crate::assets::mesh::normals::{DEFAULT_CREASE, Smoothing, smooth};
use crate::assets::mesh::{Attribute, Corners, Geometry, Primitive};
use crate::base::diagnostic::Diagnostic;
use crate::formats::fault::Fault;
use crate::scene::Point;

/// The most vertices or triangles. A polygon's number then leaves room for [`SAME_FACE`] in 32 bits.
pub(crate) const MAX_MESH_COUNT: usize = 1 << 28;

#[derive(Clone, Default)]
pub(crate) struct Faces {
    /// What the positions count from.
    pub origin: Point,
    /// Its triangles are fans, in which all but the first have [`SAME_FACE`] in their slot. Their indices are
    /// unchecked, and its positions may be unusable. Its attributes are sound.
    pub geometry: Geometry,
    pub warnings: Vec<Diagnostic>,
}

pub(crate) fn check_count(count: usize) -> Result<(), Fault> {
    if count > MAX_MESH_COUNT {
        let message = format!("a mesh has more vertices or triangles than the limit of {MAX_MESH_COUNT}");
        return Err(Fault::new(message, "split it into several"));
    }
    Ok(())
}

/// A face of fewer than three corners gives nothing.
pub(crate) fn fan(corners: &[u32], slot: u32) -> impl Iterator<Item = Corners> {
    let flagged = move |third: usize| if third > 2 { slot | SAME_FACE } else { slot };
    (2..corners.len()).map(move |third| [corners[0], corners[third - 1], corners[third], flagged(third)])
}

pub(crate) fn line_corners([start, end]: [u32; 2]) -> Corners {
    [start, end, end, 0]
}

pub(crate) fn point_corners(vertex: u32) -> Corners {
    [vertex, vertex, vertex, 0]
}

/// Gives the corners of a new face values of their own: one for all, or one for each.
pub(crate) fn push_values(attribute: &mut Attribute, corners: usize, values: impl IntoIterator<Item = [f32; 4]>) {
    let first = attribute.values.len() as u32;
    attribute.values.extend(values);
    let last = attribute.values.len() as u32 - 1;
    let own = |corner: usize| (first + corner as u32).min(last);
    attribute.corners.get_or_insert_default().extend((2..corners).map(|third| [first, own(third - 1), own(third), 0]));
}

impl Faces {
    pub fn new(origin: Point, geometry: Geometry) -> Self {
        Self { origin, geometry, warnings: Vec::new() }
    }

    pub fn push(&mut self, corners: &[u32], slot: u32) -> Result<(), Fault> {
        self.geometry.triangles.extend(fan(corners, slot));
        check_count(self.geometry.triangles.len())
    }

    /// Makes it these lines or points, or with none, all its vertices as points.
    pub fn set_marks(&mut self, primitive: Primitive, marks: Vec<Corners>) {
        let all = || (Primitive::Points, (0..self.geometry.positions.len() as u32).map(point_corners).collect());
        (self.geometry.primitive, self.geometry.triangles) = if marks.is_empty() { all() } else { (primitive, marks) };
    }

    /// Leaves out the faces that name a missing or unreadable vertex, and warns of the first. `part` says where it is.
    pub fn drop_unusable(&mut self, path: &Path, part: &str) {
        let Geometry { positions, triangles, primitive, .. } = &mut self.geometry;
        if extent(positions, triangles).is_some() {
            return;
        }
        let usable = usable(positions, triangles);
        let Some(first) = usable.iter().position(|usable| !usable) else { return };
        let number = triangles[..=first].iter().filter(|triangle| triangle[3] & SAME_FACE == 0).count();
        let kind = match primitive {
            Primitive::Triangles => "face",
            Primitive::Lines => "line",
            Primitive::Points => "point",
        };
        let message = format!(
            "{kind} {number}{part} names a vertex that is missing or unreadable; every such {kind} is left out"
        );
        let help = format!("a vertex needs three finite numbers, and there are {} vertices", positions.len());
        self.warnings.push(Diagnostic::warning(path, message).with_help(help));
        retain(triangles, &usable);
        self.geometry
            .attributes_mut()
            .filter_map(|it| it.corners.as_mut())
            .for_each(|corners| retain(corners, &usable));
    }

    /// The same, for a file that is just this mesh. Fails if nothing is left.
    pub fn keep_usable(&mut self, path: &Path) -> io::Result<()> {
        check_count(self.geometry.triangles.len())?;
        if self.geometry.triangles.is_empty() {
            return Err(Fault::nothing_to_draw());
        }
        self.drop_unusable(path, "");
        if self.geometry.triangles.is_empty() { Err(Fault::no_usable_face(None)) } else { Ok(()) }
    }

    /// Makes sound triangles of usable fans. They keep their places, and their slots but for [`SAME_FACE`].
    pub fn cut(&mut self) {
        self.geometry.continues_polygon = continuations(&self.geometry.triangles);
        let Geometry { positions, triangles, normals, coordinates, colours, .. } = &mut self.geometry;
        let corners = [normals, coordinates, colours].map(|it| it.as_mut().and_then(|it| it.corners.as_deref_mut()));
        triangulate(positions, triangles, corners.map(Option::unwrap_or_default));
    }

    /// Normals that are all zero count as none.
    pub fn has_normals(&self) -> bool {
        self.geometry.normals.as_ref().is_some_and(|normals| normals.values.iter().any(|&normal| normal != [0.0; 4]))
    }

    /// The angle up to which it is smoothed, unless it keeps its own normals.
    pub fn crease(&self, asked: Option<f64>) -> Option<f64> {
        asked.or_else(|| (!self.has_normals()).then_some(DEFAULT_CREASE))
    }

    /// Of faces that have been cut. With a `crease`, triangles are smoothed up to that angle.
    pub fn into_geometry(mut self, crease: Option<f64>) -> Geometry {
        let Geometry { positions, triangles, .. } = &self.geometry;
        match crease.filter(|_| !self.geometry.is_marks()) {
            Some(crease) => self.geometry.normals = smooth(positions, triangles, Smoothing::Crease(crease)),
            None if !self.has_normals() => self.geometry.normals = None,
            None => {}
        }
        self.geometry
    }
}
