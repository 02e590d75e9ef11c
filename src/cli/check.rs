//! `tessray check`: what is wrong with each file and what it holds, with nothing drawn.

use std::path::{Path, PathBuf};

use indicatif::HumanCount;
use rayon::prelude::*;
use serde_json::{Map, Value, json};

use super::args::{PoseArgs, ReadingArgs};
use super::census::Census;
use super::failure::Failure;
use super::result;
use super::values;
use super::{job, report, settings};
use crate::diagnostic::{Diagnostic, Severity};
use crate::explain;
use crate::formats::{self, Content, Reading};
use crate::render::Settings;

/// Enough files to keep the threads busy, and few enough that the first reports come soon.
const FILES_AT_ONCE: usize = 128;

struct Verdict<'a> {
    file: &'a Path,
    diagnostics: Vec<Diagnostic>,
    /// `None` if the file has errors.
    census: Option<Census>,
    is_bad_choice: bool,
}

#[derive(clap::Args)]
pub(super) struct CheckArgs {
    /// Scenes (.rt), models (.glb, .gltf, .obj, .stl, .ply, .3mf, .fbx, .off) and scripts (.in)
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Hold each file to the letter of one miniRT edition, and to a name that ends in .rt
    #[arg(long)]
    strict: bool,
    /// Print one line of JSON for each file
    #[arg(long)]
    json: bool,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = values::count(values::THREADS))]
    threads: Option<u32>,
    #[command(flatten)]
    reading: ReadingArgs,
    #[command(flatten)]
    pose: PoseArgs,
}

pub(super) fn run(args: &CheckArgs) -> Result<(), Failure> {
    let reading = Reading { strict: args.strict, ..settings::reading(&args.reading, &args.pose)? };
    job::start_threads(args.threads)?;
    let mut failed = 0;
    for files in args.files.chunks(FILES_AT_ONCE) {
        let verdicts: Vec<_> = files.par_iter().map(PathBuf::as_path).map(|file| Verdict::on(file, &reading)).collect();
        for verdict in verdicts {
            if verdict.is_bad_choice && args.files.len() == 1 {
                return Err(Failure::bad_choice(&verdict.diagnostics[0]));
            }
            failed += usize::from(verdict.census.is_none());
            if args.json {
                result::print(&verdict.json())?;
            } else {
                verdict.report();
                result::print(&verdict.summary())?;
            }
        }
    }
    if args.files.len() > 1 && !args.json {
        result::print(&format!("{} ok, {failed} with errors", args.files.len() - failed))?;
    }
    if failed == 0 { Ok(()) } else { Err(Failure::Reported) }
}

impl<'a> Verdict<'a> {
    fn on(file: &'a Path, reading: &Reading) -> Self {
        let formats::Opened { content, mut diagnostics, mut notes, is_bad_choice, .. } = formats::open(file, reading);
        diagnostics.append(&mut notes);
        if let Some(Content::Scene(scene)) = &content {
            diagnostics.extend(explain::notes(file, scene, &scene.cameras, Settings::default().size_for(scene)));
        }
        let census = content.map(|content| match content {
            Content::Scene(scene) => Census::of_scene(&scene),
            Content::Model(model) => Census::of_model(&model),
            Content::Script(script) => Census::of_script(script),
        });
        Self { file, diagnostics, census, is_bad_choice }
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
        let diagnostics = self.diagnostics.iter().map(|diagnostic| {
            let help = diagnostic.help().map(|help| format!(" ({help})")).unwrap_or_default();
            json!({
                "severity": diagnostic.severity().to_string(),
                "file": diagnostic.file().to_string_lossy(),
                "line": diagnostic.line(),
                "message": format!("{}{help}", diagnostic.message()),
            })
        });
        let census = self.census.clone().unwrap_or_else(Census::empty);
        let object = json!({
            "ok": self.census.is_some(),
            "diagnostics": diagnostics.collect::<Value>(),
            "counts": census.counts.iter().map(|&(name, count)| (name.to_owned(), count.into())).collect::<Map<_, _>>(),
            "mesh_triangles": census.mesh_triangles,
            "points": census.points,
            "lines": census.lines,
            "animations": census.clips.iter().map(|clip| json!({"name": clip.name, "seconds": clip.seconds})).collect::<Value>(),
            "bounds": census.bounds.map(|bounds| [bounds.min, bounds.max].map(<[f64; 3]>::from)),
        });
        report::json(&object)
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
