//! 3MF, with the materials and production extensions, and slicers' projects. Lengths become millimetres.

mod build;
mod mesh;
mod package;
mod resources;
mod slicers;

use std::collections::{BTreeSet, HashMap};
use std::io;
use std::path::Path;

use rayon::prelude::*;

use self::build::{Build, ROOT};
use self::mesh::Paint;
use self::package::Package;
use self::slicers::Project;
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::formats::Reading;
use crate::formats::building::tree::Tree;
use crate::formats::fault::Fault;
use crate::formats::files::MAX_FILE_BYTES;
use crate::formats::model_draft::ModelDraft;
use crate::formats::pictures::{self, Picture};
use crate::scene::{Map, Material, Model, Part, Posed, Transform, Vector, rgb_from_bytes};

/// An object's mesh, and the paint of each of its slots.
type Painted = (Part, Vec<Paint>);
/// By model part and number.
type Maps = HashMap<(usize, u32), Map>;

pub(super) fn read(path: &Path, reading: &Reading) -> io::Result<ModelDraft> {
    let mut package = Package::new(reading.files.read(path, MAX_FILE_BYTES)?)?;
    let project = Project::read(&mut package)?;
    let mut build = Build::read(&mut package, &project)?;
    let placings = build.placings(&build.items)?;
    let mut warnings = Vec::new();
    let meshes = meshes(&mut build, &project, path, reading, &mut warnings)?;
    let maps = maps(&mut package, &build, &meshes, path, &mut warnings);

    // Place each mesh, with a set of materials for each filament that it is printed in.
    let in_millimetres = Transform::default().prescaled(&Vector::repeat(build.parts[ROOT].millimetres_per_unit));
    let mut states: Vec<(Transform, Option<[u8; 3]>)> = Vec::with_capacity(placings.len());
    let mut materials = vec![Material::default()];
    let mut slots = HashMap::new();
    let mut parts = Vec::new();
    for placing in placings {
        let node = &build.nodes[placing.node as usize];
        let (above, filament) = placing.parent.map_or((in_millimetres, None), |parent| states[parent as usize]);
        let (transform, filament) = (above * node.transform, node.colour.or(filament));
        states.push((transform, filament));
        let Some((part, paints)) = &meshes[node.object] else { continue };
        let slots = slots.entry((node.object, filament)).or_insert_with(|| {
            let first = materials.len() as u32;
            materials
                .extend(paints.iter().map(|&paint| material(paint, filament, build.objects[node.object].part, &maps)));
            first..materials.len() as u32
        });
        parts.extend(part.placed(&transform).map(|part| Part { slots: slots.clone(), ..part }));
    }
    if parts.is_empty() && package.has_one_ending_in(".gcode") {
        return Err(Fault::error(
            None,
            "it is a sliced file, and has no mesh",
            "open the project that it was sliced from",
        ));
    }
    ModelDraft::new(Model::of(Posed { parts, ..Posed::default() }, materials.into()), Vec::new(), warnings)
}

/// For each object that has any usable triangle.
fn meshes(
    build: &mut Build,
    project: &Project,
    path: &Path,
    reading: &Reading,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Vec<Option<Painted>>, Fault> {
    let objects: Vec<_> = build.objects.iter_mut().map(|it| (it.part, it.id, std::mem::take(&mut it.object))).collect();
    let mesh_of = |(part, id, object)| {
        let name = build.name_of(part, id);
        let ranges = if part == ROOT { project.ranges(id) } else { Vec::new() };
        let (mut faces, paints) = mesh::faces(object, &build.parts[part], &ranges, &name)?;
        faces.drop_unusable(path, &format!(" of {name}"));
        let warnings = std::mem::take(&mut faces.warnings);
        let origin = faces.origin;
        let crease = faces.crease(reading.crease);
        let is_empty = faces.geometry.triangles.is_empty();
        let part =
            (!is_empty).then(|| Part::grouped(faces.into_geometry(crease), origin, &vec![false; paints.len()], 0));
        Ok((part.map(|part| (part, paints)), warnings))
    };
    let outcomes: Vec<Result<_, Fault>> = objects.into_par_iter().map(mesh_of).collect();
    let mut meshes = Vec::with_capacity(outcomes.len());
    for outcome in outcomes {
        let (mesh, more) = outcome?;
        meshes.push(mesh);
        warnings.extend(more);
    }
    Ok(meshes)
}

/// The textures that are drawn, each decoded once, on all threads.
fn maps(
    package: &mut Package,
    build: &Build,
    meshes: &[Option<Painted>],
    path: &Path,
    warnings: &mut Vec<Diagnostic>,
) -> Maps {
    let mut used = HashMap::new();
    for (object, (_, paints)) in build.objects.iter().zip(meshes).filter_map(|(it, mesh)| Some((it, mesh.as_ref()?))) {
        for &paint in paints {
            if let Paint::Texture(id) = paint {
                used.insert((object.part, id), build.parts[object.part].textures.get(&id).cloned().unwrap_or_default());
            }
        }
    }
    let names: BTreeSet<&str> = used.values().map(|(name, _)| name.as_str()).collect();
    let files: Vec<_> =
        names.into_iter().map(|name| (name, package.bytes(name).map_err(|fault| fault.message))).collect();
    let decode =
        |(name, bytes): (_, Result<Vec<u8>, String>)| (name, bytes.and_then(|it| Picture::from_bytes(&it, b"")));
    let mut pictures = HashMap::new();
    for (name, outcome) in files.into_par_iter().map(decode).collect::<Vec<(&str, _)>>() {
        match outcome {
            Ok(picture) => _ = pictures.insert(name, picture.colour),
            Err(cause) => warnings.push(pictures::left_out(path, &quoted(name.as_bytes()), &cause)),
        }
    }
    let map = |(&key, (name, addressing)): (_, &(String, _))| {
        Some((key, Map { addressing: *addressing, ..Map::new(pictures.get(name.as_str())?.clone()) }))
    };
    used.iter().filter_map(map).collect()
}

fn material(paint: Paint, filament: Option<[u8; 3]>, part: usize, maps: &Maps) -> Material {
    let solid = |colour: [u8; 3]| Material::coloured(rgb_from_bytes(colour));
    let mut material = filament.map(solid).unwrap_or_default();
    match paint {
        Paint::Bare => {}
        Paint::Solid(colour) => material = solid(colour),
        Paint::Corners => material.take_vertex_colours(),
        Paint::Texture(id) => {
            if let Some(map) = maps.get(&(part, id)) {
                material.colour = [1.0; 3];
                material.patterns.get_or_insert_default().texture = Some(map.clone());
            }
        }
    }
    material
}
