//! The error that the library gives for a file.

use std::fmt;

use crate::base::diagnostic::{Diagnostic, Severity};

/// Why a file gave no scene. It displays as its first error.
#[derive(Clone, Debug)]
pub struct OpenError {
    pub(super) diagnostics: Vec<Diagnostic>,
    /// The file is sound, but lacks the scene or the clip that was asked for.
    pub(crate) is_bad_choice: bool,
}

impl OpenError {
    pub(crate) fn of(error: Diagnostic) -> Self {
        Self { diagnostics: vec![error], is_bad_choice: false }
    }

    /// The file's errors, of which there is at least one, and its warnings.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }
}

impl fmt::Display for OpenError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let first = self.diagnostics.iter().find(|diagnostic| diagnostic.severity() == Severity::Error);
        first.map_or(Ok(()), |error| error.fmt(f))
    }
}

impl std::error::Error for OpenError {}
