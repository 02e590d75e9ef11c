//! Why a model cannot be used.

use std::{fmt, io};

const CUT_SHORT_HELP: &str = "the file is cut short, or of another kind; copy or export it again";

/// It travels in an [`io::Error`], and whoever named the model words the diagnostic.
#[derive(Clone, Debug)]
pub(super) struct Fault {
    pub line: Option<usize>,
    pub message: String,
    pub help: &'static str,
    /// The file is sound, but lacks the scene or the clip that was asked for.
    pub is_bad_choice: bool,
}

impl Fault {
    pub fn new(message: impl Into<String>, help: &'static str) -> Self {
        Self { line: None, message: message.into(), help, is_bad_choice: false }
    }

    /// For a file that only a program writes.
    pub fn damaged(message: impl Into<String>) -> Self {
        Self::new(message, "the file is damaged; copy or export it again")
    }

    pub fn error(line: Option<usize>, message: impl Into<String>, help: &'static str) -> io::Error {
        Self { line, ..Self::new(message, help) }.into()
    }

    pub fn cut_short(promised: usize, things: &str, found: usize) -> io::Error {
        Self::error(None, format!("it promises {promised} {things}, but ends after {found}"), CUT_SHORT_HELP)
    }

    pub fn nothing_to_draw() -> io::Error {
        Self::error(None, "it has no faces, lines or points to draw", "export it again, with its meshes visible")
    }

    /// `line` is that of the first face.
    pub fn no_usable_face(line: Option<usize>) -> io::Error {
        let message = "every face names a vertex that is missing or unreadable";
        Self::error(line, message, "a face must give the numbers of its vertices, and a vertex three finite numbers")
    }

    /// For a decoder that this build leaves out.
    #[cfg(not(all(feature = "3mf", feature = "draco", feature = "fbx", feature = "meshopt")))]
    pub fn not_built(feature: &str) -> Self {
        Self::new(format!("tessray was built without the feature `{feature}`"), "build it with that feature")
    }

    pub fn within(error: &io::Error) -> Option<&Self> {
        error.get_ref()?.downcast_ref()
    }
}

impl From<Fault> for io::Error {
    fn from(fault: Fault) -> Self {
        Self::other(fault)
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.line.map_or(Ok(()), |line| write!(f, "on its line {line}, "))?;
        f.write_str(&self.message)
    }
}

impl std::error::Error for Fault {}
