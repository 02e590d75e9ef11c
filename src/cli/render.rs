//! `tessray FILE -o OUT`: one picture, into a file.

use std::mem::ManuallyDrop;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Instant;

use indicatif::HumanCount;

use super::args::RenderArgs;
use super::failure::Failure;
use super::interrupt::Interrupt;
use super::job::Job;
use super::progress::Progress;
use super::{report, settings};
use crate::explain;
use crate::film::Image;
use crate::output::{Format, numbered, partial};
use crate::render::{Mode, Settings};
use crate::scene::Scene;

pub(super) fn run(args: RenderArgs, interrupt: &Interrupt) -> Result<(), Failure> {
    let started = Instant::now();
    let file = args.file.as_deref().expect("clap requires a file");
    let output = output_path(&args, file);
    let settings = suited_to(&output, settings::from_flags(&args.job)?)?;
    let refines = settings.mode == Mode::Path;
    let job = Job::start(file.to_owned(), &args.job, settings)?;
    let draw = |scene: &Scene, output: PathBuf| {
        let loaded = Instant::now();
        let renderer = job.renderer(scene)?;
        let built = Instant::now();

        let mut image = ManuallyDrop::new(Image::default());
        let progress = (!job.quiet).then(Progress::start);
        let deferral = refines.then(|| interrupt.defer_once());
        let frame = renderer.draw(&renderer.camera(), &mut image, &|done| {
            if let Some(progress) = &progress {
                progress.advance_to(done);
            }
            if interrupt.happened() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        drop((progress, deferral));
        let drawn = Instant::now();

        // Quitting in the middle of the write would leave its temporary file behind.
        interrupt.defer();
        let output = if frame.stopped { partial(&output) } else { output };
        image.save(&output).map_err(|error| {
            Failure::problem(format!("cannot write {}: {error}", output.display()), "name another place with -o")
        })?;
        if frame.stopped && !job.quiet {
            report::line(&format!("Stopped. The picture so far is in {}", output.display()));
        }
        if interrupt.happened() {
            return Err(Failure::Interrupted);
        }
        if !job.quiet && explain::shows_nothing(&image) {
            let size = (image.width(), image.height());
            report::diagnostics(&explain::notes(file, scene, &[renderer.camera()], size));
        }
        if args.stats {
            let milliseconds = |from: Instant, to: Instant| format!("{:.2} ms", (to - from).as_secs_f64() * 1e3);
            let rows = [
                ("picture", format!("{}x{}", image.width(), image.height())),
                ("objects", HumanCount(scene.objects.len() as u64).to_string()),
                ("lights", HumanCount(scene.lights.len() as u64).to_string()),
                ("instances", HumanCount(frame.instances as u64).to_string()),
                ("triangles", HumanCount(frame.triangles).to_string()),
                ("threads", rayon::current_num_threads().to_string()),
                ("simd", renderer.simd_name().to_owned()),
                ("load", milliseconds(started, loaded)),
                ("build", milliseconds(loaded, built)),
                ("draw", milliseconds(built, drawn)),
                ("write", milliseconds(drawn, Instant::now())),
            ];
            for (name, value) in rows {
                report::line(&format!("{name:<10} {value}"));
            }
        }
        Ok(())
    };
    job.with_source(|source| {
        let count = job.count(source);
        if count > 1 && numbered(&output, 1) == output {
            return Err(Failure::usage(format!(
                "there are {count} frames: put a # in the output's name for the number"
            )));
        }
        (0..count).try_for_each(|index| draw(&job.scene(source, index), numbered(&output, index as u32 + 1)))
    })
}

fn output_path(args: &RenderArgs, file: &Path) -> PathBuf {
    match &args.output {
        Some(pattern) => pattern.clone(),
        None => Path::new(file.file_name().unwrap_or_default()).with_extension("bmp"),
    }
}

/// Asks for what the output's format needs, and refuses what it cannot hold, before any time is spent on drawing.
fn suited_to(output: &Path, settings: Settings) -> Result<Settings, Failure> {
    let format = Format::of(output, settings.transparent)
        .map_err(|error| Failure::usage(format!("cannot write '{}': {error}", output.display())))?;
    Ok(settings.floats(format.holds_floats()))
}
