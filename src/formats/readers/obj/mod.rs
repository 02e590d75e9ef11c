//! Wavefront OBJ, parsed as bytes on every thread. The result does not depend on where the file is cut into blocks.

mod blocks;
mod chunk;
mod cursor;
mod indices;
mod joined;
mod libraries;
mod marks;
mod painting;
mod plain;
mod shading;
#[cfg(test)]
mod tests;

use std::io;
use std::mem::take;
use std::path::Path;

use self::joined::Joined;
use super::mtl;
use crate::assets::mesh::Geometry;
use crate::assets::mesh::normals::{Smoothing, smooth};
use crate::base::diagnostic::Diagnostic;
use crate::formats::building::faces::Faces;
use crate::formats::building::fans::{self, retain};
use crate::formats::fault::Fault;
use crate::formats::files::MAX_FILE_BYTES;
use crate::formats::model_draft::ModelDraft;
use crate::formats::text::open_text;
use crate::formats::{Files, Reading};
use crate::scene::Point;

/// A block and what is parsed from it fit in one core's cache.
const BLOCK_BYTES: usize = 256 << 10;

/// Texture coordinates cost time and memory, so they are kept only if `is_patterned` or a material has a picture.
pub(super) fn read(path: &Path, reading: &Reading, is_patterned: bool) -> io::Result<ModelDraft> {
    let files = &reading.files;
    let parse =
        |with_coordinates| blocks::parse(open_text(files, path, MAX_FILE_BYTES)?, BLOCK_BYTES, with_coordinates);
    // A pipe cannot be read a second time.
    let with_coordinates = is_patterned || !files.is_regular(path);
    let mut joined = parse(with_coordinates)?;
    let mut warnings = Vec::new();
    if joined.triangles.is_empty() {
        return marks::draft(joined, path, reading);
    }
    let (mut definitions, named_files) = libraries::materials(reading, path, &joined, &mut warnings);
    if !with_coordinates && definitions.iter().any(|definition| !definition.maps.is_empty()) {
        drop(joined);
        joined = parse(true)?;
    }
    // The file may have changed between the two readings.
    definitions.resize(joined.materials.len() + 1, mtl::Definition::default());
    let (geometry, origin) = geometry(path, joined, reading, &mut warnings)?;
    Ok(ModelDraft { named_files, ..ModelDraft::of_mesh(geometry, origin, definitions, warnings) })
}

/// Only the vertices and the faces. Their slots are of no use.
pub(super) fn read_faces(files: &Files, path: &Path) -> io::Result<Faces> {
    let joined = blocks::parse(open_text(files, path, MAX_FILE_BYTES)?, BLOCK_BYTES, false)?;
    let (origin, positions) = joined.positions.finish();
    Ok(Faces::new(origin, Geometry { positions, triangles: joined.triangles, ..Geometry::default() }))
}

/// The geometry, and its origin.
fn geometry(
    path: &Path,
    mut joined: Joined,
    reading: &Reading,
    warnings: &mut Vec<Diagnostic>,
) -> io::Result<(Geometry, Point)> {
    // Warn of the normals and the coordinates that faces name in vain.
    for (indices, count, name, instead) in [
        (&joined.normal_indices, joined.normals.len(), "normal", "gets computed normals"),
        (&joined.coordinate_indices, joined.coordinates.len(), "texture coordinate", "is drawn in one colour"),
    ] {
        warnings.extend(indices.first_lost(count, &joined.triangles, joined.positions.count()).map(|triangle| {
            let message = format!("a face names a {name} that is missing; every such face {instead}");
            let help = format!("{name}s count from 1, and the file has {count}");
            Diagnostic::warning(path, message).on_line(joined.line_of(triangle)).with_help(help)
        }));
    }

    // Leave out the faces that name an unusable vertex.
    let (origin, positions) = take(&mut joined.positions).finish();
    let written = joined.triangles.len();
    let mut usable = Vec::new();
    if fans::extent(&positions, &joined.triangles).is_none() {
        usable = fans::usable(&positions, &joined.triangles);
        let first = usable.iter().position(|usable| !usable).ok_or_else(Fault::nothing_to_draw)?;
        let line = joined.line_of(first);
        retain(&mut joined.triangles, &usable);
        for corners in [joined.normal_indices.own(), joined.coordinate_indices.own()].into_iter().flatten() {
            retain(corners, &usable);
        }
        let help = format!("vertices count from 1, need three finite numbers, and the file has {}", positions.len());
        if joined.triangles.is_empty() {
            return Err(Fault::no_usable_face(Some(line)));
        }
        let message = "a face names a vertex that is missing or unreadable; every such face is left out";
        warnings.push(Diagnostic::warning(path, message).on_line(line).with_help(help));
    }

    let colours = painting::colours(joined.take_colours(), positions.len());
    let Joined { mut triangles, normals, mut normal_indices, mut coordinate_indices, groups, has_polygons, .. } =
        joined;

    // Cut the polygons.
    let mut continues_polygon = Vec::new();
    if has_polygons {
        continues_polygon = fans::continuations(&triangles);
        let corners =
            [normal_indices.own(), coordinate_indices.own(), None].map(|own| own.map_or(&mut [][..], |own| own));
        fans::triangulate(&positions, &mut triangles, corners);
    }

    // Give every corner a normal and coordinates.
    let group_of_each = || {
        let mut groups = shading::group_of_each(&groups, written);
        retain(&mut groups, &usable);
        groups
    };
    let groups = (!groups.is_empty()).then_some(group_of_each);
    let normals = match reading.crease {
        Some(degrees) => smooth(&positions, &triangles, Smoothing::Crease(degrees)),
        None => shading::normals(&positions, &triangles, normals, normal_indices, groups),
    };
    let coordinates = painting::coordinates(joined.coordinates, coordinate_indices, &triangles, positions.len());
    Ok((
        Geometry { positions, triangles, continues_polygon, normals, coordinates, colours, ..Geometry::default() },
        origin,
    ))
}
