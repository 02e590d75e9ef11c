//! `tessray FILE`: the window.

use std::path::PathBuf;

use rayon::ThreadPoolBuilder;

use super::args::{JobArgs, RenderArgs};
use super::failure::Failure;
use super::idle::IdleFlags;
use super::{inputs, job, report, settings};
use crate::window::{Document, Editor, Setup, Window, do_without_an_input_method, fitted_to_screen};

pub(super) fn run(args: &RenderArgs) -> Result<(), Failure> {
    do_without_an_input_method();
    // The main thread is in neither pool, since it must always be free for input.
    let threads = || ThreadPoolBuilder::new().num_threads(args.job.threads.map_or(0, |count| count as usize));
    threads().build_global().map_err(Failure::no_threads)?;
    let mut setup = setup(args.window_file()?, &args.job)?;
    setup.reading = settings::played(setup.reading, args.animation.animate);
    setup.reading.choice.may_play = true;
    setup.staging.fps = args.played_fps();
    let editor = editor(setup, fitted_to_screen)?;
    let no_window = |error: minifb::Error| {
        let message = format!("there is no display to open a window on ({error})");
        Failure::problem(message, "draw into a file instead, as in `-o out.png`, or right here with `--terminal`")
    };
    let window = Window::open(&editor).map_err(no_window)?;
    if !args.job.quiet {
        report::diagnostics(editor.warnings());
        let document = editor.document();
        let idle = IdleFlags::new(&args.job, false);
        report::diagnostics(&idle.notes(
            &args.files[0],
            document.source(),
            document.description(),
            document.settings(),
        ));
    }
    window.run(editor, threads().build().map_err(Failure::no_threads)?).map_err(no_window)
}

pub(super) fn setup(file: PathBuf, args: &JobArgs) -> Result<Setup, Failure> {
    let mut reading = settings::reading_for(args)?;
    inputs::take_if_piped(&file, &mut reading)?;
    let settings = settings::for_file(&file, &reading, settings::from_flags(args)?, args);
    Ok(Setup { file, reading, staging: settings::staging(args), settings })
}

/// `fit` turns the picture's size into the window's.
pub(super) fn editor(setup: Setup, fit: fn((u32, u32)) -> (u32, u32)) -> Result<Editor, Failure> {
    let file = setup.file.clone();
    let staging = setup.staging;
    let document = Document::open(setup)?;
    job::check_own_camera(&file, document.source(), &staging, document.settings())?;
    job::camera(&file, document.scene(), document.settings())?;
    let size = fit(document.settings().size_for(document.description()));
    Ok(Editor::new(document, size)?)
}
