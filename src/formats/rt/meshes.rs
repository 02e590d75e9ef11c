//! The `obj` element, and the loading of the files that a scene names.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::fields::Field;
use super::line::{Liberty, Line};
use super::look::Look;
use super::maps::{Maps, NamedMap};
use super::slips;
use crate::diagnostic::{Diagnostic, quoted};
use crate::formats::Reading;
use crate::formats::look_up::{find_from_scene, look_up_help};
use crate::formats::model_draft::ModelDraft;
use crate::formats::models::read_model;
use crate::formats::names::names_a_model;
use crate::formats::pictures::Pictures;
use crate::formats::stream::Fault;
use crate::scene::{Material, Model, Object, Rgb, Shape, Trs, Vector};

/// An `obj` line whose file is yet to be read.
pub(super) struct MeshLine<'a> {
    /// How many objects of other kinds come before it.
    after: usize,
    number: usize,
    text: &'a [u8],
    path: Field<'a>,
    placement: Trs,
    colour: Option<Rgb>,
    look: Look,
    pub maps: Vec<NamedMap<'a>>,
}

impl<'a> MeshLine<'a> {
    /// Authors order the fields in many ways, so each is known by its form. `None` if the scale is zero.
    pub fn parse(line: &mut Line, text: &'a [u8], after: usize) -> Result<Option<Self>, Diagnostic> {
        let fields = std::mem::take(&mut line.rest);
        let Some(path_at) = fields.iter().position(|field| names_a_model(field.unquoted())) else {
            let help = "give a path that ends in `.obj`, `.stl` or `.ply`, in double quotes if it has spaces";
            return Err(line.error(fields.first().unwrap_or(line.identifier), "the line names no mesh".into(), help));
        };
        let is_malformed = |field: &Field| field.starts_like_a_number() && field.number().is_none();

        let [position, rotation, scale, colour] = places(fields, path_at);
        let order = [Some(path_at), position, rotation, scale, colour];
        let extras = || (0..fields.len()).filter(|&at| !order.contains(&Some(at))).map(|at| &fields[at]);
        if let Some(field) = extras().find(|field| is_malformed(field) && field.triple().is_none()) {
            // `2,5` can only be the scale once the position and the rotation are given.
            let is_scale = rotation.is_some() && scale.is_none();
            return Err(line.malformed(
                field,
                "field",
                if is_scale { slips::in_number(field) } else { slips::in_triple(field, None) },
            ));
        }
        if let Some(at) = (0..).zip(order).find_map(|(usual, at)| at.filter(|&at| at != usual)) {
            let (message, help) = ("is out of the usual order, and is read by its form", line.usage);
            line.warn(
                Liberty::MeshOrder,
                &fields[at],
                message,
                &format!("write `{help}`, and quote a path with spaces"),
            );
        }
        line.ignore(extras().next().map(std::slice::from_ref).unwrap_or_default());
        let (look, maps) = (Look::parse(line), NamedMap::parse_all(line, text));

        let vector = |at: Option<usize>| {
            let field = &fields[at?];
            field.triple().map(Vector::from).or(field.number().map(Vector::repeat))
        };
        let factors = vector(scale).unwrap_or(Vector::repeat(1.0));
        if scale.is_some_and(|at| !line.has_size(factors.amin(), &fields[at])) {
            return Ok(None);
        }
        let [position, degrees] = [position, rotation].map(|at| vector(at).unwrap_or_default());
        let span = fields[path_at].span.clone();
        Ok(Some(Self {
            after,
            number: line.number,
            text,
            path: Field { text: &text[span.clone()], span },
            placement: Trs::from_degrees(position.into(), degrees, factors),
            colour: colour.and_then(|at| line.rgb(&fields[at])),
            look,
            maps,
        }))
    }

    /// The options change the line's colour if it has one, and otherwise each of the model's materials.
    fn object(&self, mut model: Arc<Model>, maps: &Maps) -> Object {
        let restyled = |mut material: Material| {
            self.look.apply(&mut material);
            self.maps.iter().for_each(|map| maps.apply(map, &mut material));
            material
        };
        let material = self.colour.map(Material::coloured).map(restyled);
        if material.is_none() && (self.look != Look::default() || !self.maps.is_empty()) {
            model = Arc::new(model.with_materials(model.materials.iter().cloned().map(restyled).collect()));
        }
        Object::new(Shape::Model { model, placement: self.placement }, material, self.number)
    }

    fn left_out(&self, scene: &Path, file: &Path, cause: &io::Error) -> Diagnostic {
        let (cause, help) = match Fault::within(cause) {
            Some(Fault { line: Some(line), message, help }) => {
                (format!("{message}, as at {}:{line}", file.display()), *help)
            }
            Some(fault) => (fault.message.clone(), fault.help),
            None => (cause.to_string(), "mend the file, or remove this line"),
        };
        self.warning(scene, format!("the mesh {} is left out: {cause}", quoted(self.path.unquoted()))).with_help(help)
    }

    fn warning(&self, scene: &Path, message: String) -> Diagnostic {
        Diagnostic::warning(scene, message).at(self.number, self.text, self.path.span.clone())
    }
}

/// Which of a line's fields are the position, the rotation, the scale and the colour.
pub(super) fn places(fields: &[Field], path_at: usize) -> [Option<usize>; 4] {
    let mut triples = (0..fields.len()).filter(|&at| fields[at].triple().is_some()).peekable();
    let (position, rotation) = (triples.next(), triples.next());
    // Where the order is another author's, a triple that would flatten the mesh is rather its colour.
    let can_be_scale = |&at: &usize| path_at == 0 || fields[at].triple().is_some_and(|xyz| !xyz.contains(&0.0));
    let scale = fields.iter().position(|field| field.number().is_some()).or_else(|| triples.next_if(can_be_scale));
    let colour = triples.find(|&at| Some(at) > scale);
    [position, rotation, scale, colour]
}

/// The model of each line. Each file is read once.
pub(super) fn load(
    scene: &Path,
    lines: &[MeshLine],
    reading: &Reading,
    pictures: &mut Pictures,
    named_files: &mut Vec<PathBuf>,
    warnings: &mut Vec<Diagnostic>,
) -> Vec<Option<Arc<Model>>> {
    let (mut to_read, mut by_name, mut by_file, mut missing) = (Vec::new(), HashMap::new(), HashMap::new(), None);
    for line in lines {
        let name = line.path.unquoted();
        by_name.entry(name).or_insert_with(|| {
            let Some(path) = find_from_scene(&reading.files, scene, name) else {
                missing.get_or_insert(line);
                return None;
            };
            Some(*by_file.entry(reading.files.canonical(&path)).or_insert_with(|| {
                to_read.push((path, line));
                to_read.len() - 1
            }))
        });
    }
    warnings.extend(missing.map(|line| {
        let message = format!("cannot find the mesh {}, so it is left out", quoted(line.path.unquoted()));
        line.warning(scene, message).with_help(look_up_help(&reading.files, scene, line.path.unquoted()))
    }));

    let mut is_patterned = vec![false; to_read.len()];
    for line in lines.iter().filter(|line| line.look.has_checker() || !line.maps.is_empty()) {
        if let Some(index) = by_name[line.path.unquoted()] {
            is_patterned[index] = true;
        }
    }
    let read = |((path, _), is_patterned): (&(PathBuf, _), bool)| read_model(path, reading, is_patterned);
    let drafts: Vec<_> = to_read.par_iter().zip(is_patterned).map(read).collect();
    pictures.load(drafts.iter().flatten().flat_map(ModelDraft::picture_files));
    named_files.extend(to_read.iter().map(|(path, _)| path.clone()));
    named_files.extend(drafts.iter().flatten().flat_map(|draft| draft.libraries.clone()));
    let mut models = Vec::new();
    for (draft, (file, line)) in drafts.into_iter().zip(&to_read) {
        let result = draft.map(|draft| draft.finish(pictures));
        let (model, more) = match result {
            Ok((model, more)) => (Some(model), more),
            Err(cause) => (None, vec![line.left_out(scene, file, &cause)]),
        };
        models.push(model);
        warnings.extend(more);
    }

    lines.iter().map(|line| by_name[line.path.unquoted()].and_then(|index| models[index].clone())).collect()
}

/// Puts the meshes among `others` in the order of their lines.
pub(super) fn place(
    lines: &[MeshLine],
    models: Vec<Option<Arc<Model>>>,
    maps: &Maps,
    others: Vec<Object>,
) -> Vec<Object> {
    if lines.is_empty() {
        return others;
    }
    let (mut objects, mut others, mut taken) = (Vec::new(), others.into_iter(), 0);
    for (line, model) in lines.iter().zip(models) {
        objects.extend(others.by_ref().take(line.after - taken));
        taken = line.after;
        objects.extend(model.map(|model| line.object(model, maps)));
    }
    objects.extend(others);
    objects
}
