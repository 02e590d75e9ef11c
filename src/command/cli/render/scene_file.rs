//! `-o scene.rt`: a scene that shows a bare model as its stage does.

use std::io::Write;
use std::path::Path;

use super::plan::Plan;
use crate::base::diagnostic::Diagnostic;
use crate::command::batch::beside;
use crate::command::cli::failure::Failure;
use crate::formats::{Source, text_of_stage};
use crate::output::replace_file;
use crate::scene::Materials;

/// Gives notes on what a scene cannot say.
pub(super) fn save(input: &Path, source: &Source, output: &Path, plan: &Plan) -> Result<Vec<Diagnostic>, Failure> {
    let unfit = |cause: &str| Failure::usage(format!("cannot make a scene of '{}': {cause}", input.display()));
    let Some(model) = source.model() else { return Err(unfit("that takes a bare model")) };
    let stage = source.scene(0, &plan.staging, plan.settings.size);
    let camera = &stage.cameras[plan.settings.camera.min(stage.cameras.len() - 1)];
    let size = plan.settings.size_for(&stage);
    let text = text_of_stage(&stage, camera, size, &beside(output, input), &plan.reading.choice).map_err(unfit)?;
    replace_file(output, |file| file.write_all(text.as_bytes())).map_err(|error| Failure::unwritten(output, &error))?;

    let is_physical = stage.materials == Materials::Pbr;
    let is_brightened =
        plan.staging.colour.is_none() && stage.objects[0].model().is_some_and(|it| it.materials != model.materials);
    let notes = [
        (is_physical, "a scene has no line for the tone curve", "draw it with `--tone neutral`"),
        (
            is_physical && !model.lights.is_empty(),
            "the model's own lights are left out",
            "add `L`, `spot` or `sun` lines",
        ),
        (is_brightened, "in a scene, black, mirror and glass materials are not lightened", "add a `background` line"),
        (stage.floor.is_some(), "a scene has no floor that shows only shadows", "add a `pl` line"),
        (camera.roll.abs() > 1e-3, "a scene's camera is upright, so the picture is turned", "turn the mesh instead"),
    ];
    Ok(notes
        .into_iter()
        .filter(|note| note.0)
        .map(|(_, message, help)| Diagnostic::note(output, message).with_help(help))
        .collect())
}
