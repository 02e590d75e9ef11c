//! What every reader is given, and what it gives.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Choice;
use super::files::Files;
use super::files::model_search::{Listings, Search};
use crate::base::diagnostic::Diagnostic;
use crate::scene::{Description, Lighting, Materials, Model, Script};

/// How files are read.
#[derive(Clone, Debug, Default)]
pub(crate) struct Reading {
    pub files: Files,
    pub listings: Listings,
    /// An extension, which stands in for that of the file that is opened.
    pub format: Option<&'static str>,
    /// For a bare model. Its time also moves each `obj` line that names a clip.
    pub choice: Choice,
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
    pub lighting: Lighting,
    /// The model of materials may yet change, so all that either takes is wanted.
    pub is_for_both_models: bool,
}

impl Reading {
    /// A name that tells the format of the file that is opened.
    pub fn telling_name(&self, path: &Path) -> PathBuf {
        self.format.map_or_else(|| path.to_owned(), |extension| Path::new("file").with_extension(extension))
    }

    pub(super) fn search(&self) -> Search<'_> {
        Search { files: &self.files, listings: &self.listings }
    }

    /// Whether what only the physically based model takes is wanted of a format that is usually drawn by Phong's.
    pub(super) fn is_physical(&self) -> bool {
        self.is_for_both_models || self.lighting.materials_for(Materials::Phong) == Materials::Pbr
    }

    /// The same, for files that may have come or gone since.
    pub fn afresh(&self) -> Self {
        Self { listings: Listings::default(), ..self.clone() }
    }
}

/// What is wanted of one model's file.
pub(super) struct Request<'a> {
    pub path: &'a Path,
    pub reading: &'a Reading,
    pub choice: &'a Choice,
    /// The scene puts a pattern on the model, whatever its own materials are.
    pub is_patterned: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Opened {
    /// `None` exactly when there is an error.
    pub content: Option<Content>,
    /// Errors, then warnings.
    pub diagnostics: Vec<Diagnostic>,
    /// How lines were read on whose meaning authors disagree.
    pub notes: Vec<Diagnostic>,
    /// The meshes, libraries and pictures that were read besides, in no fixed order.
    pub named_files: Vec<PathBuf>,
    /// The error is only that the file lacks the scene or the clip that was asked for.
    pub is_bad_choice: bool,
}

impl Opened {
    pub(super) fn refused(error: Diagnostic) -> Self {
        Self { diagnostics: vec![error], ..Self::default() }
    }
}

#[derive(Debug)]
pub(crate) enum Content {
    Scene(Arc<Description>),
    Model(Arc<Model>),
    Script(Script),
}
