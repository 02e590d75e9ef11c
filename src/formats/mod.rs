//! Files into scenes and models, with diagnostics for whatever was not taken as written.

mod faces;
mod files;
mod model_draft;
mod mtl;
mod obj;
mod pictures;
mod ply;
mod rt;
mod script;
mod spelling;
mod stl;
mod stream;

use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) use self::faces::{MAX_MESH_COUNT, model_of_arrays};
pub(crate) use self::files::{confine_named_files, read_stream};
use self::model_draft::ModelDraft;
use self::pictures::Pictures;
#[cfg(feature = "window")]
pub(crate) use self::rt::rewrite::{Change, Values, rewrite};
use self::stream::Fault;
use crate::diagnostic::{Diagnostic, Severity};
use crate::scene::{Model, Scene, Script, Up};

/// How files are read.
#[derive(Clone, Debug, Default)]
pub(crate) struct Reading {
    pub meshes: Options,
    /// Take a cylinder's position as the middle of its base, from which the axis points away.
    pub cylinders_from_base: bool,
    /// Flip each camera's picture left to right.
    pub left_handed: bool,
    /// A camera's field of view spans the picture's height.
    pub fov_is_vertical: bool,
    /// Hold a scene to the letter of one edition of miniRT.
    pub strict: bool,
    pub deny_warnings: bool,
}

/// How a mesh is read.
#[derive(Clone, Debug, Default)]
pub(crate) struct Options {
    /// Ignore a mesh's own normals and groups, and smooth up to this many degrees.
    pub crease: Option<f64>,
}

#[derive(Debug)]
pub(crate) struct Opened {
    /// `None` exactly when there is an error.
    pub content: Option<Content>,
    /// Errors, then warnings.
    pub diagnostics: Vec<Diagnostic>,
    /// How lines were read on whose meaning authors disagree.
    pub notes: Vec<Diagnostic>,
    /// The meshes, libraries and pictures that were read besides, in no fixed order.
    pub named_files: Vec<PathBuf>,
}

impl Opened {
    fn refused(error: Diagnostic) -> Self {
        Self { content: None, diagnostics: vec![error], notes: Vec::new(), named_files: Vec::new() }
    }
}

#[derive(Debug)]
pub(crate) enum Content {
    Scene(Scene),
    Model(Arc<Model>),
    Script(Script),
}

/// Reads a model or a script if `path` is named like one, and otherwise an `.rt` scene.
pub(crate) fn open(path: &Path, reading: &Reading) -> Opened {
    let mut opened = read(path, reading).unwrap_or_else(|cause| Opened::refused(unusable(path, &cause)));
    opened.diagnostics = opened.diagnostics.into_iter().map(with_its_line).collect();
    if reading.deny_warnings && opened.diagnostics.iter().any(|it| it.severity() == Severity::Warning) {
        opened.content = None;
        opened.diagnostics = opened.diagnostics.into_iter().map(Diagnostic::denied).collect();
    }
    opened
}

fn read(path: &Path, reading: &Reading) -> io::Result<Opened> {
    let name = path.as_os_str().as_encoded_bytes();
    if reading.strict && !name.ends_with(b".rt") {
        let error = Diagnostic::error(path, "the name of a miniRT scene must end in `.rt`");
        Ok(Opened::refused(error.with_help("rename the file, or check it without --strict")))
    } else if reading.strict && files::has_byte_order_mark(path) {
        let error = Diagnostic::error(path, "the file starts with a byte-order mark, which miniRT does not know");
        Ok(Opened::refused(error.with_help("save it as UTF-8 without BOM")))
    } else if names_a_model(name) {
        let (draft, mut pictures) = (read_model(path, &reading.meshes, false)?, Pictures::default());
        let libraries = draft.libraries.clone();
        let (model, diagnostics) = draft.finish(&mut pictures);
        let named_files = pictures.files().chain(libraries).collect();
        Ok(Opened { content: Some(Content::Model(model)), diagnostics, notes: Vec::new(), named_files })
    } else if names_a_script(path) {
        Ok(script::parse(path, &files::read_input(path)?, &reading.meshes))
    } else {
        Ok(rt::parse(path, &files::read_input(path)?, reading))
    }
}

fn unusable(path: &Path, cause: &io::Error) -> Diagnostic {
    let error = |cause: &dyn Display| Diagnostic::error(path, format!("cannot use this file: {cause}"));
    if let Some(Fault { line, message, help }) = Fault::within(cause) {
        return line.iter().fold(error(message).with_help(*help), |error, &line| error.on_line(line));
    }
    match cause.kind() {
        io::ErrorKind::NotFound => {
            let guess = files::similar(Path::new("."), path);
            error(&"it does not exist").with_help(spelling::suggesting(guess, "check the name and the current folder"))
        }
        io::ErrorKind::IsADirectory => error(&"it is a folder").with_help("name a scene or a model in it"),
        io::ErrorKind::PermissionDenied => error(cause).with_help("check who may read it"),
        io::ErrorKind::FileTooLarge => error(cause).with_help("make it smaller, or split it into several files"),
        _ => error(cause),
    }
}

/// A mesh is too large to keep as text, so a line that is to be shown is read again.
pub(crate) fn with_its_line(diagnostic: Diagnostic) -> Diagnostic {
    let Some(number) = diagnostic.line().filter(|_| diagnostic.excerpt().is_none()) else { return diagnostic };
    match files::start_of_line(diagnostic.file(), number) {
        Some(text) => diagnostic.at(number, text.trim_ascii(), 0..text.trim_ascii().len()),
        None => diagnostic,
    }
}

pub(crate) fn names_a_script(path: &Path) -> bool {
    ends_with(path.as_os_str().as_encoded_bytes(), ".in")
}

fn names_a_model(name: &[u8]) -> bool {
    [".obj", ".stl", ".ply"].iter().any(|extension| ends_with(name, extension))
}

fn ends_with(name: &[u8], extension: &str) -> bool {
    name[name.len().saturating_sub(extension.len())..].eq_ignore_ascii_case(extension.as_bytes())
}

/// `is_patterned` says that the scene puts a pattern on the model, whatever its own materials are.
fn read_model(path: &Path, options: &Options, is_patterned: bool) -> io::Result<ModelDraft> {
    match path.as_os_str().as_encoded_bytes() {
        name if ends_with(name, ".stl") => {
            let mut draft = stl::read(path)?.into_draft(path, options)?;
            draft.model.up = Up::Z;
            Ok(draft)
        }
        name if ends_with(name, ".ply") => ply::read(path)?.into_draft(path, options),
        _ => obj::read(path, options, is_patterned),
    }
}
