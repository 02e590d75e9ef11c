//! Files into scenes and models, with diagnostics for whatever was not taken as written.

mod files;
mod model_draft;
mod mtl;
mod obj;
mod pictures;
mod rt;

use std::io;
use std::path::Path;
use std::sync::Arc;

use self::model_draft::ModelDraft;
use self::pictures::Pictures;
use crate::diagnostic::Diagnostic;
use crate::scene::{Model, Scene};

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
}

#[derive(Debug)]
pub(crate) enum Content {
    Scene(Scene),
    Model(Arc<Model>),
}

/// Reads a model if `path` is named like one, and otherwise an `.rt` scene.
pub(crate) fn open(path: &Path, options: &Options) -> Opened {
    let opened = if names_a_model(path.as_os_str().as_encoded_bytes()) {
        read_model(path, options, false)
            .map(|draft| draft.finish(&mut Pictures::default()))
            .map(|(model, diagnostics)| Opened { content: Some(Content::Model(model)), diagnostics })
    } else {
        files::read_text(path).map(|text| rt::parse(path, &text, options))
    };
    opened.unwrap_or_else(|cause| Opened {
        content: None,
        diagnostics: vec![Diagnostic::error(path, format!("cannot use this file: {cause}"))],
    })
}

fn names_a_model(name: &[u8]) -> bool {
    [".obj", ".stl", ".ply"].iter().any(|extension| ends_with(name, extension))
}

fn ends_with(name: &[u8], extension: &str) -> bool {
    name[name.len().saturating_sub(extension.len())..].eq_ignore_ascii_case(extension.as_bytes())
}

/// `is_patterned` says that the scene puts a pattern on the model, whatever its own materials are.
fn read_model(path: &Path, options: &Options, is_patterned: bool) -> io::Result<ModelDraft> {
    if !ends_with(path.as_os_str().as_encoded_bytes(), ".obj") {
        return Err(io::Error::other("only OBJ meshes can be read; export it as OBJ"));
    }
    obj::read(path, options, is_patterned)
}
