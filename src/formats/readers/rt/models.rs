//! Loading the models that a scene's `obj` lines name, and placing them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::elements::maps::{Maps, NamedMap};
use super::elements::meshes::MeshLine;
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::formats::files::names::ModelFormat;
use crate::formats::files::scene_search::{find_from_scene, look_up_help};
use crate::formats::model_draft::ModelDraft;
use crate::formats::pictures::Pictures;
use crate::formats::readers::read_model;
use crate::formats::reading::Request;
use crate::formats::{Choice, Reading};
use crate::scene::{Material, Model, Object, Shape};

/// A file to read, for one of its scenes and one of its clips.
struct Wanted<'l, 'a> {
    path: PathBuf,
    format: ModelFormat,
    /// The first that names it.
    line: &'l MeshLine<'a>,
    is_patterned: bool,
}

/// The model of each line, in its pose. Each file is read once for each scene and clip that is chosen of it.
pub(super) fn load(
    scene: &Path,
    lines: &[MeshLine],
    reading: &Reading,
    pictures: &mut Pictures,
    named_files: &mut Vec<PathBuf>,
    warnings: &mut Vec<Diagnostic>,
) -> Vec<Option<Arc<Model>>> {
    let (wanted, indices) = find_files(scene, lines, reading, warnings);
    let read = |&Wanted { ref path, format, line, is_patterned }: &Wanted| {
        let choice = Choice { time: line.choice.time.map(|_| 0.0), ..line.choice.clone() };
        read_model(format, &Request { path, reading, choice: &choice, is_patterned })
    };
    let drafts: Vec<_> = wanted.par_iter().map(read).collect();
    pictures.load(drafts.iter().flatten().flat_map(ModelDraft::picture_files));
    named_files.extend(wanted.iter().map(|it| it.path.clone()));
    named_files.extend(drafts.iter().flatten().flat_map(|draft| draft.named_files.clone()));
    let mut models = Vec::new();
    for (draft, Wanted { path, line, .. }) in drafts.into_iter().zip(&wanted) {
        let (model, more) = match draft.map(|draft| draft.finish(pictures)) {
            Ok((model, more)) => (Some(model), more),
            Err(cause) => (None, vec![line.left_out(scene, path, &cause)]),
        };
        models.push(model);
        warnings.extend(more);
    }

    // Only a line that names a clip moves with the scene's time.
    let mut poses = HashMap::new();
    let posed = |(line, index): (&MeshLine, Option<usize>)| {
        let model = models[index?].as_ref()?;
        let moves = line.choice.animation.is_some();
        let time = line.choice.time.unwrap_or(0.0) + reading.choice.time.filter(|_| moves).unwrap_or(0.0);
        let pose = || match if time == 0.0 { Model::clone(model) } else { model.at(time) } {
            later if moves => Arc::new(later),
            later => Arc::new(Model { motion: None, ..later }),
        };
        Some(Arc::clone(poses.entry((index, time.to_bits())).or_insert_with(pose)))
    };
    lines.iter().zip(indices).map(posed).collect()
}

/// With the index among those of each line's file, if it is found.
fn find_files<'l, 'a>(
    scene: &Path,
    lines: &'l [MeshLine<'a>],
    reading: &Reading,
    warnings: &mut Vec<Diagnostic>,
) -> (Vec<Wanted<'l, 'a>>, Vec<Option<usize>>) {
    let mut wanted = Vec::new();
    let mut by_name = HashMap::new();
    let mut by_choice = HashMap::new();
    let index_of = |line: &'l MeshLine<'a>| {
        let name = line.path.unquoted();
        let find = || find_from_scene(&reading.files, scene, name).map(|path| (reading.files.canonical(&path), path));
        let (canonical, path) = by_name.entry(name).or_insert_with(find).as_ref()?;
        let format = ModelFormat::of(name)?;
        let Choice { scene, animation, time, .. } = &line.choice;
        let key = (canonical.clone(), scene, animation, animation.is_none() && time.is_some());
        let index = *by_choice.entry(key).or_insert_with(|| {
            wanted.push(Wanted { path: path.clone(), format, line, is_patterned: false });
            wanted.len() - 1
        });
        wanted[index].is_patterned |= line.look.has_checker() || !line.maps.is_empty();
        Some(index)
    };
    let indices: Vec<_> = lines.iter().map(index_of).collect();
    warnings.extend(indices.iter().position(Option::is_none).map(|at| &lines[at]).map(|line| {
        let message = format!("cannot find the mesh {}, so it is left out", quoted(line.path.unquoted()));
        line.warning(scene, message).with_help(look_up_help(&reading.files, scene, line.path.unquoted()))
    }));
    (wanted, indices)
}

/// Puts the meshes among `others` in the order of their lines.
///
/// A line's options change its colour if it has one, and otherwise each of the model's materials. Lines with the same
/// options share those.
pub(super) fn place(
    lines: &[MeshLine],
    models: &[Option<Arc<Model>>],
    maps: &Maps,
    others: Vec<Object>,
) -> Vec<Object> {
    if lines.is_empty() {
        return others;
    }
    let mut objects = Vec::new();
    let mut others = others.into_iter();
    let mut taken = 0;
    let mut restyled = HashMap::new();
    let mut adjusted = HashMap::new();
    for (line, model) in lines.iter().zip(models) {
        objects.extend(others.by_ref().take(line.after - taken));
        taken = line.after;
        let Some(mut model) = model.as_ref() else { continue };
        let material = line.colour.map(|colour| line.restyled(Material::coloured(colour), maps));
        if material.is_none() && (line.look != Default::default() || !line.maps.is_empty()) {
            let options = (format!("{:?}", line.look), line.maps.iter().map(NamedMap::as_written).collect::<Vec<_>>());
            model = restyled.entry((Arc::as_ptr(model), options)).or_insert_with(|| {
                Arc::new(
                    model.with_materials(model.materials.iter().map(|it| line.restyled(it.clone(), maps)).collect()),
                )
            });
        }
        if let Some(adjustment) = line.fitting.adjustment(model) {
            let key = (Arc::as_ptr(model), adjustment.matrix().map(f64::to_bits));
            model = adjusted.entry(key).or_insert_with(|| Arc::new(model.adjusted(&adjustment)));
        }
        let shape = Shape::Model { model: Arc::clone(model), placement: line.fitting.rested(model, line.placement) };
        objects.push(Object::new(shape, material, line.number));
    }
    objects.extend(others);
    objects
}
