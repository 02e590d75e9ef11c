//! `tessray check`: what is wrong with each file and what it holds, with nothing drawn.

use std::path::{Path, PathBuf};

use indicatif::HumanCount;
use rayon::prelude::*;
use serde_json::{Map, Value, json};

use super::census::Census;
use crate::base::diagnostic::{Diagnostic, Severity};
use crate::command::cli::failure::Failure;
use crate::command::cli::flags::{PoseArgs, ReadingArgs, ThreadArgs, settings};
use crate::command::cli::inputs;
use crate::command::cli::printing::{report, result};
use crate::command::explain::notes_on_file;
use crate::formats::{self, Content, Reading, STANDARD_STREAM};

/// Enough files to keep the threads busy, and few enough that the first reports come soon.
const FILES_AT_ONCE: usize = 128;

#[derive(clap::Args)]
pub(crate) struct CheckArgs {
    /// Scenes (.rt), models (.glb, .gltf, .obj, .stl, .ply, .3mf, .fbx, .off), scripts (.in), and folders of them
    #[arg(required_unless_present = "files_from", value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Take more inputs from this list, one a line; - is standard input
    #[arg(long, value_name = "PATH")]
    files_from: Option<PathBuf>,
    /// Tell only of errors
    #[arg(short, long)]
    quiet: bool,
    /// For files that should all be refused: tell only of those that are not, and fail if there is one
    #[arg(long)]
    expect_errors: bool,
    /// Hold each file to the letter of one miniRT edition, and to a name that ends in .rt
    #[arg(long)]
    strict: bool,
    /// Print one line of JSON for each file
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    threads: ThreadArgs,
    #[command(flatten)]
    reading: ReadingArgs,
    #[command(flatten)]
    pose: PoseArgs,
}

pub(crate) fn run(args: &CheckArgs) -> Result<(), Failure> {
    let mut reading = Reading { strict: args.strict, ..settings::reading(&args.reading, &args.pose)? };
    let inputs = inputs::gather(&args.files, args.files_from.as_deref(), inputs::opens_alone, &mut reading)?;
    args.threads.start()?;
    let wants_notes = !args.quiet && !args.expect_errors;
    let mut failed = 0;
    for files in inputs.chunks(FILES_AT_ONCE) {
        let verdicts: Vec<_> = files.par_iter().map(|file| Verdict::on(file, &reading, wants_notes)).collect();
        for mut verdict in verdicts {
            if verdict.is_bad_choice && inputs.len() == 1 {
                return Err(Failure::bad_choice(&verdict.diagnostics[0]));
            }
            let has_failed = if args.expect_errors { !verdict.is_refused() } else { verdict.census.is_none() };
            failed += usize::from(has_failed);
            verdict.diagnostics.retain(|it| wants_notes || it.severity() == Severity::Error);
            if args.json && (has_failed || !args.expect_errors) {
                result::print(&verdict.json())?;
            } else if has_failed || wants_notes {
                verdict.report();
                result::print(&verdict.summary())?;
            }
        }
    }
    if inputs.len() > 1 && !args.json && wants_notes {
        result::print(&format!("{} ok, {failed} with errors", inputs.len() - failed))?;
    }
    if failed == 0 { Ok(()) } else { Err(Failure::Reported) }
}

struct Verdict<'a> {
    file: &'a Path,
    diagnostics: Vec<Diagnostic>,
    /// `None` if the file has errors.
    census: Option<Census>,
    is_bad_choice: bool,
}

impl<'a> Verdict<'a> {
    fn on(file: &'a Path, reading: &Reading, wants_notes: bool) -> Self {
        let formats::Opened { content, mut diagnostics, mut notes, is_bad_choice, .. } = formats::open(file, reading);
        diagnostics.append(&mut notes);
        diagnostics.extend(content.iter().filter(|_| wants_notes).flat_map(|content| notes_on_file(file, content)));
        let census = content.map(|content| match content {
            Content::Scene(scene) => Census::of_scene(&scene),
            Content::Model(model) => Census::of_model(&model),
            Content::Script(script) => Census::of_script(script),
        });
        Self { file, diagnostics, census, is_bad_choice }
    }

    /// A file that is not there has an error, but has not been refused.
    fn is_refused(&self) -> bool {
        self.census.is_none() && (self.file.is_file() || self.file == STANDARD_STREAM)
    }

    fn report(&self) {
        if self.census.is_none() {
            report::line(report::ERROR_HEADING);
        }
        report::diagnostics(&self.diagnostics);
    }

    fn summary(&self) -> String {
        let count = |severity| self.diagnostics.iter().filter(|it| it.severity() == severity).count() as u64;
        let faults = listed([("errors", count(Severity::Error)), ("warnings", count(Severity::Warning))]);
        let summary = match &self.census {
            None => faults,
            Some(census) => {
                let in_models = [
                    ("mesh triangles", census.mesh_triangles),
                    ("points", census.points),
                    ("lines", census.lines),
                    ("animations", census.clips.len() as u64),
                ];
                let held = listed(census.counts.into_iter().chain(in_models));
                if faults.is_empty() { format!("ok ({held})") } else { format!("ok with {faults} ({held})") }
            }
        };
        report::escaped(&format!("{}: {summary}", self.file.display()))
    }

    fn json(&self) -> String {
        let census = self.census.clone().unwrap_or_else(Census::empty);
        let clips = census.clips.iter().map(|clip| json!({"name": clip.name, "seconds": clip.seconds}));
        let object = json!({
            "file": self.file.to_string_lossy(),
            "ok": self.census.is_some(),
            "diagnostics": result::diagnostics_as_json(&self.diagnostics),
            "counts": census.counts.iter().map(|&(name, count)| (name.to_owned(), count.into())).collect::<Map<_, _>>(),
            "mesh_triangles": census.mesh_triangles,
            "points": census.points,
            "lines": census.lines,
            "animations": clips.collect::<Value>(),
            "bounds": census.bounds.map(|bounds| [bounds.min, bounds.max].map(<[f64; 3]>::from)),
        });
        result::json(&object)
    }
}

/// Such as "1 sphere, 2 meshes", from plural names.
fn listed<'a>(counts: impl IntoIterator<Item = (&'a str, u64)>) -> String {
    let phrases = counts.into_iter().filter_map(|(name, count)| match (name, count) {
        (_, 0) => None,
        ("meshes", 1) => Some("1 mesh".to_owned()),
        (_, 1) => Some(format!("1 {}", name.trim_end_matches('s'))),
        _ => Some(format!("{} {name}", HumanCount(count))),
    });
    phrases.collect::<Vec<_>>().join(", ")
}
