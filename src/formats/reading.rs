//! What every reader is given, and what it gives.

use std::path::PathBuf;
use std::sync::Arc;

use super::files::Files;
use crate::diagnostic::Diagnostic;
use crate::scene::{Description, Model, Script};

/// How files are read.
#[derive(Clone, Debug, Default)]
pub(crate) struct Reading {
    pub files: Files,
    /// Ignore a mesh's own normals and groups, and smooth up to this many degrees.
    pub crease: Option<f64>,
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
    pub(super) fn refused(error: Diagnostic) -> Self {
        Self { content: None, diagnostics: vec![error], notes: Vec::new(), named_files: Vec::new() }
    }
}

#[derive(Debug)]
pub(crate) enum Content {
    Scene(Arc<Description>),
    Model(Arc<Model>),
    Script(Script),
}
