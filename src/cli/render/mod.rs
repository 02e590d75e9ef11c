//! `tessray FILE... -o OUT`: pictures, into files.

mod data_set;
mod input;
mod outlet;
mod plan;
mod scene_file;
mod several;
mod sheet;
mod stats;

use std::mem::ManuallyDrop;

use super::failure::Failure;
use super::flags::RenderArgs;
use super::flags::values::EnvironmentChoice;
use super::inputs;
use super::printing::{Progress, report};
use super::signals::Interrupt;
use crate::batch::Spared;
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
    if plan.sheet.is_some() && inputs.iter().all(|input| plan.is_up_to_date(&plan.sheet_path(&inputs), input)) {
        return Ok(());
    }
    interrupt.tidy_up_first()?;
    let cells = plan.sheet.map(|sheet| Cells::new(sheet, &plan, &inputs, &spared)).transpose()?;
    let progress = Progress::start(plan.quiet);
    let run = Run { plan: &plan, interrupt, progress: &progress, spared: &spared, cells: cells.as_ref() };
    let outcome = if is_one_file {
        let input = Input { run: &run, file: &inputs[0], index: 0, on_progress: &|done| progress.advance_to(done) };
        // The process is about to end, which frees large buffers sooner.
        input.draw(|source| _ = ManuallyDrop::new(source)).map(drop)
    } else {
        several::run(&inputs[share.start as usize..share.end as usize], &run)
    };
    drop(progress);
    if matches!(outcome, Ok(()) | Err(Failure::Reported)) {
        cells.map_or(Ok(()), Cells::save)?;
    }
    outcome?;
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
