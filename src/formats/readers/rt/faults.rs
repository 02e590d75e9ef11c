//! The faults of a whole scene: those that belong to no line, and the order and number of the rest.

use std::path::Path;

use crate::base::diagnostic::{Diagnostic, MAX_ERRORS};
use crate::scene::{Description, Materials};

pub(super) fn no_camera(file: &Path, text: &[u8]) -> Diagnostic {
    let (message, help) = if text.contains(&0) {
        ("this is not a text file", "save a scene as UTF-8, or as UTF-16 with a byte-order mark")
    } else if text.trim_ascii().is_empty() {
        ("the file is empty, so the scene has no camera", "start with a line such as `C 0,0,10 0,0,-1 70`")
    } else {
        ("the scene has no camera", "add a line such as `C 0,0,10 0,0,-1 70`")
    };
    Diagnostic::error(file, message).with_help(help)
}

/// A warning for each kind of element that a scene is dark or empty without.
pub(super) fn lacks(file: &Path, scene: &Description, has_ambient: bool) -> Vec<Diagnostic> {
    let is_lit_all_round = scene.materials == Materials::Pbr && scene.environment.sky.is_some();
    let mut warnings = Vec::new();
    let mut warn = |what: &str, example: &str| {
        let warning = Diagnostic::warning(file, format!("the scene has no {what}"));
        warnings.push(warning.with_help(format!("add a line such as `{example}`")));
    };
    if !has_ambient && !is_lit_all_round {
        warn("ambient light, so its shadows are black", "A 0.2 255,255,255");
    }
    if scene.lights.is_empty() && !is_lit_all_round {
        warn("light, so only ambient light shows it", "L 10,10,10 0.8 255,255,255");
    }
    if scene.objects.is_empty() {
        warn("objects, so only the background shows", "sp 0,0,0 2 255,0,0");
    }
    warnings
}

/// In the order of the lines, with one error for each. The lenient reading's comes first, as it knows more slips.
pub(super) fn merged(lenient: Vec<Diagnostic>, strict: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let mut errors = [lenient, strict].concat();
    errors.sort_by_key(|error| error.line().unwrap_or(usize::MAX));
    errors.dedup_by(|later, first| first.line().is_some() && later.line() == first.line());
    errors.truncate(MAX_ERRORS);
    errors
}

/// Says that there may be more errors than were reported.
pub(super) fn cap_note(file: &Path, errors: &[Diagnostic]) -> Option<Diagnostic> {
    let message = format!("the report stops at {MAX_ERRORS} errors");
    (errors.len() >= MAX_ERRORS).then(|| Diagnostic::note(file, message).with_help("mend these, and try again"))
}
