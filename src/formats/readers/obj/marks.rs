//! A file that has no faces: its lines and points, or else all its vertices.

use std::io;
use std::path::Path;

use super::joined::Joined;
use super::painting;
use crate::assets::mesh::{Attribute, Geometry, Primitive};
use crate::base::diagnostic::Diagnostic;
use crate::formats::Reading;
use crate::formats::building::faces::Faces;
use crate::formats::model_draft::ModelDraft;
use crate::formats::readers::mtl::Definition;

pub(super) fn draft(mut joined: Joined, path: &Path, reading: &Reading) -> io::Result<ModelDraft> {
    let colours = joined.take_colours();
    let (origin, positions) = joined.positions.finish();
    let geometry = Geometry {
        normals: (joined.normals.len() == positions.len()).then(|| Attribute::per_vertex(joined.normals)),
        colours: painting::colours(colours, positions.len()),
        positions,
        ..Geometry::default()
    };
    let draft_of = |geometry: Geometry, primitive: Primitive, marks| {
        let mut faces = Faces::new(origin, geometry);
        faces.set_marks(primitive, marks);
        ModelDraft::of_faces(faces, vec![Definition::default()], path, reading)
    };
    let mut draft = match joined.marks {
        [lines, points] if lines.is_empty() => draft_of(geometry, Primitive::Points, points)?,
        [lines, points] if points.is_empty() => draft_of(geometry, Primitive::Lines, lines)?,
        [lines, points] => {
            draft_of(geometry.clone(), Primitive::Lines, lines)?.joined(draft_of(geometry, Primitive::Points, points)?)
        }
    };
    let warning = Diagnostic::warning(path, "it has no faces, so it is drawn as points or lines");
    draft.warnings.push(warning.with_help("if it should be a surface, the file is cut short; copy or export it again"));
    Ok(draft)
}
