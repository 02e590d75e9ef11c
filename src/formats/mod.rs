//! Files into scenes and models, with diagnostics for whatever was not taken as written.

use std::path::Path;
use std::sync::Arc;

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

pub(crate) fn open(path: &Path, _options: &Options) -> Opened {
    Opened { content: None, diagnostics: vec![Diagnostic::error(path, "unknown format")] }
}
