//! Wavefront OBJ, parsed as bytes on every thread. The result does not depend on where the file is cut into blocks.

mod blocks;
mod chunk;
mod cursor;
mod indices;
mod joined;
mod painting;
mod plain;
mod shading;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::io;
use std::mem::take;
use std::path::{Path, PathBuf};

use self::joined::{Joined, Named};
use super::faces::Faces;
use super::files::MAX_FILE_BYTES;
use super::model_draft::ModelDraft;
use super::stream::Fault;
use super::text::open_text;
use super::{Files, Reading, fans, mtl};
use crate::diagnostic::{Diagnostic, quoted};
use crate::mesh::Geometry;
use crate::mesh::normals::{Smoothing, smooth};
use crate::scene::{Material, Point, Up};

/// A block and what is parsed from it fit in one core's cache.
const BLOCK_BYTES: usize = 256 << 10;

/// Texture coordinates cost time and memory, so they are kept only if `is_patterned` or a material has a picture.
pub(super) fn read(path: &Path, reading: &Reading, is_patterned: bool) -> io::Result<ModelDraft> {
    let files = &reading.files;
    let parse =
        |with_coordinates| blocks::parse(open_text(files, path, MAX_FILE_BYTES)?, BLOCK_BYTES, with_coordinates);
    // A pipe cannot be read a second time.
    let with_coordinates = is_patterned || !files.is_regular(path);
    let (mut joined, mut warnings) = (parse(with_coordinates)?, Vec::new());
    let (definitions, libraries) = materials(files, path, &joined, &mut warnings);
    if !with_coordinates && definitions.iter().any(|definition| !definition.maps.is_empty()) {
        drop(joined);
        joined = parse(true)?;
    }
    let (mut materials, maps): (Vec<_>, _) = definitions.into_iter().map(|it| (it.material, it.maps)).unzip();
    // The file may have changed between the two readings.
    materials.resize(joined.materials.len() + 1, Material::default());
    let (geometry, origin) = geometry(path, joined, reading, &mut warnings)?;
    if geometry.colours.is_some() {
        materials.iter_mut().for_each(Material::take_vertex_colours);
    }
    Ok(ModelDraft { geometry, origin, materials, up: Up::Y, maps, libraries, warnings })
}

/// Only the vertices and the faces. Their slots are of no use.
pub(super) fn read_faces(files: &Files, path: &Path) -> io::Result<Faces> {
    let joined = blocks::parse(open_text(files, path, MAX_FILE_BYTES)?, BLOCK_BYTES, false)?;
    let (origin, positions) = joined.positions.finish();
    Ok(Faces { origin, positions, fans: joined.triangles, ..Faces::default() })
}

/// The geometry, and its origin.
fn geometry(
    path: &Path,
    mut joined: Joined,
    reading: &Reading,
    warnings: &mut Vec<Diagnostic>,
) -> io::Result<(Geometry, Point)> {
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
    let (origin, positions) = take(&mut joined.positions).finish();
    let written = joined.triangles.len();
    let mut usable = Vec::new();
    if fans::extent(&positions, &joined.triangles).is_none() {
        usable = fans::usable(&positions, &joined.triangles);
        let first = usable.iter().position(|usable| !usable).ok_or_else(Fault::no_faces)?;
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

    let Joined { mut triangles, normals, mut normal_indices, mut coordinate_indices, groups, has_polygons, .. } =
        joined;
    if has_polygons {
        let corners = [normal_indices.own(), coordinate_indices.own()].map(|own| own.map_or(&mut [][..], |own| own));
        fans::triangulate(&positions, &mut triangles, corners);
    }
    let group_of_each = || {
        let mut groups = shading::group_of_each(&groups, written);
        retain(&mut groups, &usable);
        groups
    };
    let groups = (!groups.is_empty()).then_some(group_of_each);
    let normals = match reading.crease {
        Some(degrees) => smooth(&positions, &triangles, Smoothing::Crease(degrees)),
        None => shading::normals(&positions, &triangles, (normals, normal_indices), groups),
    };
    let coordinates = painting::coordinates(joined.coordinates, coordinate_indices, &triangles, positions.len());
    let colours = painting::colours(joined.colours, positions.len());
    Ok((Geometry { positions, triangles, normals, coordinates, colours }, origin))
}

/// Removes the items whose entry in `keep` is false.
fn retain<T>(items: &mut Vec<T>, keep: &[bool]) {
    let mut keep = keep.iter();
    items.retain(|_| keep.next() != Some(&false));
}

/// The material of each slot, and the libraries that were read.
fn materials(
    files: &Files,
    path: &Path,
    joined: &Joined,
    warnings: &mut Vec<Diagnostic>,
) -> (Vec<mtl::Definition>, Vec<PathBuf>) {
    let (mut defined, mut seen, mut problem) = (mtl::Materials::new(), HashSet::new(), None);
    let mut look_up = mtl::LookUp::new(files);
    for Named { name, line } in &joined.libraries {
        for library in look_up.libraries(path, name) {
            let message = match library {
                Ok(file) if !seen.insert(file.clone()) => None,
                Ok(file) => (mtl::read(files, &file, warnings).map(|materials| defined.extend(materials)).err())
                    .map(|cause| format!("cannot use the material library {}: {cause}", quoted(name))),
                Err(name) => Some(format!("cannot find the material library {}", quoted(name))),
            };
            problem = problem.or(message.map(|message| (*line, message)));
        }
    }
    // A lost library explains the materials that are lost with it.
    let problem = problem.or_else(|| {
        let named = joined.materials.iter().find(|used| !used.name.is_empty() && !defined.contains_key(&used.name))?;
        Some((named.line, format!("no library defines the material {}", quoted(&named.name))))
    });
    warnings.extend(problem.map(|(line, message)| {
        let help = "faces without a material are light grey; keep the MTL file beside the OBJ file";
        Diagnostic::warning(path, message).on_line(line).with_help(help)
    }));
    let named = joined.materials.iter().map(|used| defined.get(&used.name).cloned().unwrap_or_default());
    let mut slots: Vec<_> = [mtl::Definition::default()].into_iter().chain(named).collect();
    slots.iter_mut().flat_map(|slot| &mut slot.maps).for_each(|map| map.find_file(&mut look_up));
    (slots, seen.into_iter().collect())
}
