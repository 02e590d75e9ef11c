//! Any file, to the reader of its format.

use std::fmt::Display;
use std::io;
use std::path::Path;

use super::fault::Fault;
use super::files::names::{ModelFormat, names_a_script};
use super::files::scene_search::similar;
use super::pictures::Pictures;
use super::readers::{read_model, rt, script};
use super::reading::Request;
use super::text::excerpts::with_its_line;
use super::{Content, Files, Opened, Reading, spelling, strangers, text};
use crate::base::diagnostic::{Diagnostic, Severity};
use crate::scene::{Lighting, Materials, metered};

/// Reads a model or a script if `path` is named like one, and otherwise an `.rt` scene.
pub(crate) fn open(path: &Path, reading: &Reading) -> Opened {
    let mut opened = read(path, reading).unwrap_or_else(|cause| Opened {
        is_bad_choice: Fault::within(&cause).is_some_and(|fault| fault.is_bad_choice),
        ..Opened::refused(unusable(&reading.files, path, &cause))
    });
    if opened.content.is_none()
        && let Some(error) = strangers::error(path, reading)
    {
        return Opened::refused(error);
    }
    remark_on_lighting(&mut opened, path, &reading.lighting);
    opened.diagnostics = opened.diagnostics.into_iter().map(|it| with_its_line(&reading.files, it)).collect();
    if reading.deny_warnings && opened.diagnostics.iter().any(|it| it.severity() == Severity::Warning) {
        opened.content = None;
        opened.diagnostics = opened.diagnostics.into_iter().map(Diagnostic::denied).collect();
    }
    opened
}

fn read(path: &Path, reading: &Reading) -> io::Result<Opened> {
    let telling_name = reading.telling_name(path);
    let name = telling_name.as_os_str().as_encoded_bytes();
    if reading.strict && !name.ends_with(b".rt") {
        let error = Diagnostic::error(path, "the name of a miniRT scene must end in `.rt`");
        Ok(Opened::refused(error.with_help("rename the file, or check it without --strict")))
    } else if reading.strict && text::has_byte_order_mark(&reading.files, path) {
        let error = Diagnostic::error(path, "the file starts with a byte-order mark, which miniRT does not know");
        Ok(Opened::refused(error.with_help("save it as UTF-8 without BOM")))
    } else if let Some(format) = ModelFormat::of(name) {
        let mut draft = read_model(format, &Request { path, reading, choice: &reading.choice, is_patterned: false })?;
        let mut pictures = Pictures::new(&reading.files);
        let mut named_files = std::mem::take(&mut draft.named_files);
        let (model, diagnostics) = draft.finish(&mut pictures);
        named_files.extend(pictures.files());
        Ok(Opened { content: Some(Content::Model(model)), diagnostics, named_files, ..Opened::default() })
    } else {
        let text = text::read_input(&reading.files, path)?;
        reading.choice.check_against_plain_file()?;
        Ok(if names_a_script(&telling_name) {
            script::parse(path, &text, reading)
        } else {
            rt::parse(path, &text, reading)
        })
    }
}

fn remark_on_lighting(opened: &mut Opened, path: &Path, lighting: &Lighting) {
    let (materials, has_sky) = match &opened.content {
        Some(Content::Scene(scene)) => (scene.materials, scene.environment.sky.is_some()),
        Some(Content::Model(model)) => {
            (lighting.materials_for(model.usual_materials), lighting.environment.sky.is_some())
        }
        Some(Content::Script(_)) => (Materials::Phong, lighting.environment.sky.is_some()),
        None => return,
    };
    if has_sky && materials == Materials::Phong {
        let warning = Diagnostic::warning(path, "the environment is ignored, since Phong shading takes none");
        opened.diagnostics.push(warning.with_help("it lights models and .rt scenes under `--materials pbr`"));
    }
    if let Some(Content::Model(model)) = &opened.content
        && let factor = metered(model)
        && factor != 1.0
    {
        let note = Diagnostic::note(path, format!("its lights are too bright to show, and are scaled by {factor:.3e}"));
        opened.notes.push(note.with_help("`--light-strength 1` takes them as they are written"));
    }
}

fn unusable(files: &Files, path: &Path, cause: &io::Error) -> Diagnostic {
    let error = |cause: &dyn Display| Diagnostic::error(path, format!("cannot use this file: {cause}"));
    if let Some(Fault { line, message, help, is_bad_choice }) = Fault::within(cause) {
        let error = if *is_bad_choice { Diagnostic::error(path, message) } else { error(message) };
        let error = error.with_help(*help);
        return if let Some(line) = *line { error.on_line(line) } else { error };
    }
    match cause.kind() {
        io::ErrorKind::NotFound => {
            let guess = similar(files, Path::new("."), path);
            error(&"it does not exist").with_help(spelling::suggesting(guess, "check the name and the current folder"))
        }
        io::ErrorKind::IsADirectory => error(&"it is a folder").with_help("name a scene or a model, if it has any"),
        io::ErrorKind::PermissionDenied => error(cause).with_help("check who may read it"),
        io::ErrorKind::FileTooLarge => error(cause).with_help("make it smaller, or split it into several files"),
        _ => error(cause),
    }
}
