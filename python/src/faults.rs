//! The library's errors as Python's.

use std::fmt::Display;
use std::io;

use pyo3::exceptions::{PyMemoryError, PyValueError};
use pyo3::prelude::*;
use tessray::{Diagnostic, OpenError, RenderError, Severity};

pyo3::import_exception!(tessray._errors, LoadError);

/// For the argument of this name.
pub fn bad<E: Display>(name: &str) -> impl Fn(E) -> PyErr {
    move |cause| PyValueError::new_err(format!("{name}: {cause}"))
}

pub fn unreadable(cause: impl Display) -> PyErr {
    LoadError::new_err(cause.to_string())
}

pub fn unopened(error: OpenError) -> PyErr {
    let errors = error.diagnostics().iter().filter(|diagnostic| diagnostic.severity() == Severity::Error);
    unreadable(errors.map(Diagnostic::to_string).collect::<Vec<_>>().join("\n"))
}

pub fn undrawn(error: RenderError) -> PyErr {
    match error {
        RenderError::OutOfMemory => PyMemoryError::new_err(error.to_string()),
        _ => PyValueError::new_err(error.to_string()),
    }
}

/// What a format cannot hold is the fault of the argument of this name.
pub fn unwritten(name: &str) -> impl Fn(io::Error) -> PyErr {
    move |error| if error.kind() == io::ErrorKind::InvalidInput { bad(name)(error) } else { error.into() }
}

pub fn messages(warnings: &[Diagnostic]) -> Vec<String> {
    warnings.iter().map(Diagnostic::to_string).collect()
}
