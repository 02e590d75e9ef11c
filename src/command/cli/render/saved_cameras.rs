//! `--save-cameras`: the cameras of all an input's frames, whichever are drawn.

use std::io;
use std::path::Path;

use super::plan::Plan;
use crate::api::{CameraList, Scene};
use crate::base::film::Output;
use crate::command::batch::{InputFile, Pattern, Reel, Shot, beside};
use crate::command::cli::cameras;
use crate::command::cli::failure::Failure;
use crate::formats::{Photo, Source};

pub(super) fn save(input: &InputFile, source: &Source, reel: &Reel, output: &Path, plan: &Plan) -> Result<(), Failure> {
    let settings = plan.settings_for(source);
    let depth = plan.sink.passes().and_then(|passes| passes.pattern_of(Output::Depth));
    let shots: Vec<Shot> = (1..=reel.frames() as u32).map(|frame| reel.shot(frame)).collect();
    let mut list = CameraList::default();
    for shots in shots.chunk_by(Shot::shares_scene) {
        let scene = Scene::of(shots[0].description(source, &plan.staging, settings.size));
        cameras::chosen(input, &scene, settings)?;
        let scene = scene.description();
        for shot in shots {
            let (camera, size) = shot.camera(scene, plan.rig.as_ref(), settings.size_for(scene));
            let file = |pattern: &Pattern| beside(output, &pattern.path(input, shot.number));
            list.0.push(Photo {
                camera: scene.world_from_file.map_or(camera, |moved| camera.moved(&moved.inverse())),
                size: size.into(),
                file: Some(file(&plan.pattern)),
                depth_file: depth.map(file),
            });
        }
    }
    list.save(output).map_err(|error| match error.kind() {
        io::ErrorKind::InvalidInput => Failure::usage(format!("cannot use --save-cameras: {error}")),
        _ => Failure::problem(
            format!("cannot write {}: {error}", output.display()),
            "name another place with --save-cameras",
        ),
    })
}
