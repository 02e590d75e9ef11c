//! `tessray FILE... -o OUT`: pictures, into files.

mod frame;
mod input;
mod outlet;
mod passes;
mod plan;
mod saved_cameras;
mod scene_file;
mod several;
mod sheet;
mod sink;
mod stats;

use std::mem::ManuallyDrop;

use super::failure::Failure;
use super::flags::RenderArgs;
use super::flags::values::EnvironmentChoice;
use super::inputs;
use super::printing::{Progress, report};
use super::signals::Interrupt;
use crate::command::batch::{InputFile, Spared};
use crate::formats::note_files_as_read;
use input::{Input, Run};
use plan::Plan;
use sheet::Cells;

pub(super) fn run(args: RenderArgs, interrupt: &Interrupt) -> Result<(), Failure> {
    args.job.threads.start()?;
    let mut plan = Plan::new(&args)?;
    let inputs = inputs::gather(&args.files, args.files_from.as_deref(), inputs::opens_alone, &mut plan.reading)?;
    let is_one_file = args.files_from.is_none() && args.files.len() == 1 && *inputs[0] == args.files[0];
    plan.settle(&inputs)?;
    let share = plan.take_share(inputs.len() as u32);
    if plan.draws_parts() {
        note_files_as_read();
    }

    let spared = Spared::new(&inputs, &plan.reading);
    spared.add(args.files_from.iter().chain(&args.data.cameras));
    if let Some(EnvironmentChoice::File(panorama)) = &args.job.light.environment {
        spared.add([panorama]);
    }
    interrupt.tidy_up_first()?;
    let draw = || {
        let progress = Progress::start(plan.quiet);
        let run = Run { plan: &plan, interrupt, progress: &progress, spared: &spared };
        if !is_one_file {
            return several::run(&inputs[share.start as usize..share.end as usize], &run);
        }
        let input = Input { run: &run, file: &inputs[0], index: 0, on_progress: &|done| progress.advance_to(done) };
        // The process is about to end, which frees large buffers sooner.
        input.draw(|source| _ = ManuallyDrop::new(source)).map(drop)
    };
    match plan.sink.cells() {
        Some(cells) => write_sheet(cells, &plan, &inputs, &spared, draw)?,
        None => draw()?,
    }

    if !plan.quiet {
        for word in plan.pattern.unknown_words() {
            report::note(
                &format!("{word} stays as it is in the output's name"),
                "those that are filled are {name}, {ext}, {dir}, {rel}, {pass} and {#}",
            );
        }
        report::suggest_sse4();
    }
    Ok(())
}

/// Finds what faults it can before `draw` fills the cells. A bad input among several still leaves a sheet.
fn write_sheet(
    cells: &Cells,
    plan: &Plan,
    inputs: &[InputFile],
    spared: &Spared,
    draw: impl FnOnce() -> Result<(), Failure>,
) -> Result<(), Failure> {
    let Some(path) = inputs.first().map(|first| plan.pattern.path(first, 1)) else { return Ok(()) };
    if inputs.iter().all(|input| plan.is_up_to_date(&path, input)) {
        return Ok(());
    }
    let foreseen: Vec<_> = inputs.iter().map(|input| plan.foreseen_pictures(input)).collect();
    if let Some(size) = plan.settings.size {
        cells.check_size(foreseen.iter().sum(), size)?;
    }
    Failure::unless_replaceable(&path, spared)?;
    plan.try_out(&path)?;

    let outcome = draw();
    if matches!(outcome, Ok(()) | Err(Failure::Reported))
        && let Some(sheet) = cells.compose(inputs, &foreseen)?
    {
        // Only now is it known which files the inputs name.
        Failure::unless_replaceable(&path, spared)?;
        cells.destination.save(&path, &sheet, None).map_err(|error| Failure::unwritten(&path, &error))?;
    }
    outcome
}
