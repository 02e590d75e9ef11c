//! PLY, ASCII or binary: a mesh, or where it has no faces, its edges or its cloud of points.

mod elements;
mod header;
mod records;

use std::io;
use std::path::Path;

use self::elements::Gathered;
use self::header::{Element, Header};
use self::records::{Body, cut_short};
use super::mtl::Definition;
use crate::assets::mesh::{Attribute, Primitive};
use crate::base::diagnostic::Diagnostic;
use crate::formats::Reading;
use crate::formats::building::faces::Faces;
use crate::formats::files::{Files, MAX_FILE_BYTES};
use crate::formats::model_draft::ModelDraft;
use crate::formats::text::open_text;
use crate::formats::text::stream::Lines;

pub(super) fn read(path: &Path, reading: &Reading) -> io::Result<ModelDraft> {
    let (mut faces, pictures) = read_faces(&reading.files, path)?;
    let slot = |name: &Vec<u8>| match faces.geometry.coordinates {
        Some(_) => Definition::of_picture(path, name, reading.search()),
        None => Definition::default(),
    };
    let slots: Vec<_> = pictures.iter().map(slot).chain([Definition::default()]).collect();
    // Beside a picture, vertices have a plain colour or a coarse copy of it.
    if slots.iter().flat_map(|slot| &slot.maps).any(|map| map.file().is_some()) {
        faces.geometry.colours = None;
    }
    ModelDraft::of_faces(faces, slots, path, reading)
}

/// With the names of its pictures.
pub(super) fn read_faces(files: &Files, path: &Path) -> io::Result<(Faces, Vec<Vec<u8>>)> {
    let mut lines = Lines::new(open_text(files, path, MAX_FILE_BYTES)?);
    let Header { encoding, elements, pictures } = Header::read(&mut lines)?;
    let mut body = Body { lines, encoding };

    // Of each kind of element, the first that has any record is drawn.
    let first =
        |names: &[&[u8]]| elements.iter().position(|it: &Element| names.contains(&&it.name[..]) && it.count > 0);
    let (vertices, faces) = (first(&[b"vertex"]), first(&[b"face", b"tristrips"]));
    let edges = first(&[b"edge"]).filter(|_| faces.is_none());
    let mut gathered = Gathered::default();
    let last = vertices.max(faces).max(edges);
    for (at, element) in elements.iter().enumerate().map(|(at, it)| (Some(at), it)).take_while(|(at, _)| *at <= last) {
        let found = match &element.name[..] {
            _ if at == vertices => gathered.vertices(&mut body, element),
            b"face" if at == faces => gathered.faces(&mut body, element, pictures.len() as u32),
            _ if at == faces => gathered.strips(&mut body, element),
            _ if at == edges => gathered.edges(&mut body, element),
            _ => body.for_each(element, |_| Ok(())),
        }?;
        if found < element.count {
            let is_drawable = at == faces && at == last && found > 0;
            if !is_drawable {
                return Err(cut_short(element, found));
            }
            let message = format!("the file counts {} faces, but ends after {found}, which are drawn", element.count);
            gathered
                .faces
                .warnings
                .push(Diagnostic::warning(path, message).with_help("if some are missing, copy or export it again"));
        }
    }

    let Gathered { faces: mut mesh, edges, face_colours, face_coordinates } = gathered;
    if faces.is_none() {
        mesh.set_marks(Primitive::Lines, edges);
    }
    // One colour for all faces is an exporter's default.
    let says_more = |colours: &Attribute| {
        mesh.geometry.colours.is_none() || colours.values.iter().any(|it| *it != colours.values[0])
    };
    mesh.geometry.colours = face_colours.filter(says_more).or(mesh.geometry.colours);
    mesh.geometry.coordinates = face_coordinates.or(mesh.geometry.coordinates);
    Ok((mesh, pictures))
}
