//! `tessray FILE`: the window.

use super::cameras;
use super::failure::Failure;
use super::flags::{RenderArgs, settings};
use super::job::Job;
use super::printing::report;
use crate::command::window::{Document, Editor, Setup, Window, do_without_an_input_method, fitted_to_screen};

pub(super) fn run(args: &RenderArgs) -> Result<(), Failure> {
    do_without_an_input_method();
    // The main thread is in neither pool, since it must always be free for input.
    args.job.threads.pool().build_global().map_err(Failure::no_threads)?;
    let mut job = Job::new(args.window_file()?, &args.job, settings::from_flags(&args.job)?)?;
    job.reading = settings::played(job.reading, args.animation.animate);
    job.reading.choice.may_play = true;
    job.staging.fps = args.played_fps();
    let editor = editor(&job, fitted_to_screen)?;
    let window = Window::open(&editor).map_err(no_display)?;
    if !job.quiet {
        let document = editor.document();
        report::diagnostics(editor.warnings());
        report::diagnostics(&job.idle.notes(&job.file, document.source(), document.description(), document.settings()));
    }
    window.run(editor, args.job.threads.pool().build().map_err(Failure::no_threads)?).map_err(no_display)
}

/// `fit` turns the picture's size into the window's.
pub(super) fn editor(job: &Job, fit: fn((u32, u32)) -> (u32, u32)) -> Result<Editor, Failure> {
    let document = Document::open(Setup {
        file: job.file.clone(),
        reading: job.reading.clone(),
        staging: job.staging,
        settings: job.settings.clone(),
    })?;
    cameras::check_own(&job.file, document.source(), &job.staging, document.settings())?;
    cameras::checked(&job.file, document.scene(), document.settings())?;
    let size = fit(document.settings().size_for(document.description()));
    Ok(Editor::new(document, size)?)
}

fn no_display(error: minifb::Error) -> Failure {
    let message = format!("there is no display to open a window on ({error})");
    Failure::problem(message, "draw into a file instead, as in `-o out.png`, or right here with `--terminal`")
}
