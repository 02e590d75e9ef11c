//! What the flags for data sets ask: a list of cameras, several passes of each frame, and a file of the cameras.

use std::io;
use std::path::Path;

use rayon::prelude::*;

use crate::api::CameraList;
use crate::batch::{InputFile, Pattern, Rig, beside};
use crate::cli::failure::Failure;
use crate::cli::flags::RenderArgs;
use crate::cli::flags::settings::FIELD_OF_VIEW;
use crate::cli::printing::report;
use crate::diagnostic::Diagnostic;
use crate::film::{Image, Output};
use crate::formats::Photo;
use crate::output::{Pass, PassFormat};
use crate::scene::{Camera, Description, Staging, Up};

/// Reads the file of `--cameras`, and tells its warnings.
pub(super) fn rig(args: &RenderArgs, staging: &Staging) -> Result<Option<Rig>, Failure> {
    let Some(path) = &args.data.cameras else {
        let fov = args.job.aim.fov.unwrap_or(FIELD_OF_VIEW);
        let views = |count: u32| Rig::Views {
            count: count as usize,
            fov,
            up: staging.up.unwrap_or(Up::Y),
            is_parallel: staging.ortho,
        };
        return Ok(args.data.views.map(views));
    };
    let (list, warnings) = CameraList::open(path, args.job.picture.size.map(Into::into))?;
    if args.job.reading.deny_warnings && !warnings.is_empty() {
        return Err(Failure::Input(warnings.into_iter().map(Diagnostic::denied).collect()));
    }
    if !args.job.quiet {
        report::diagnostics(&warnings);
    }
    Ok(Some(Rig::Listed(list.0)))
}

/// The outputs of each frame, which go into a file each.
pub(super) struct Passes {
    pub files: Vec<(Output, Pattern)>,
    format: PassFormat,
    depth_scale: f64,
}

impl Passes {
    /// `None` if there is only the picture, in a format for pictures. `pattern` becomes that of the first pass.
    pub fn new(args: &RenderArgs, pattern: &mut Pattern) -> Result<Option<Self>, Failure> {
        let format = PassFormat::of(&args.telling_name());
        let mut outputs = args.data.passes.clone();
        if outputs.is_empty() && format != Some(PassFormat::Npy) {
            return Ok(None);
        }
        outputs.extend(outputs.is_empty().then_some(Output::Rgb));
        let mut files: Vec<(Output, Pattern)> = Vec::new();
        for output in outputs {
            if files.iter().all(|(known, _)| *known != output) {
                files.push((output, pattern.for_pass(output.name())));
            }
        }
        if files.len() > 1 && !pattern.has_place_for_pass() {
            return Err(Failure::usage("several passes need {pass} in the output's name, as in -o '{pass}-###.png'"));
        }
        *pattern = pattern.for_pass(files[0].0.name());
        if matches!(files[..], [(Output::Rgb, _)]) && format != Some(PassFormat::Npy) {
            return Ok(None);
        }

        let unfit = |output: Output| {
            let fitting = ["png", "exr", "npy"].into_iter().filter(|extension| {
                PassFormat::of(&Path::new("a").with_extension(extension)).is_some_and(|format| format.holds(output))
            });
            let name = output.name();
            let fitting = fitting.collect::<Vec<_>>().join(" or .");
            Failure::usage(format!(
                "the format of '{}' cannot hold the pass {name}; write .{fitting}",
                pattern.0.display()
            ))
        };
        let format = format.ok_or_else(|| unfit(files[files.len() - 1].0))?;
        files.iter().try_for_each(|&(output, _)| if format.holds(output) { Ok(()) } else { Err(unfit(output)) })?;
        Ok(Some(Self { files, format, depth_scale: args.data.depth_scale }))
    }

    pub fn outputs(&self) -> Vec<Output> {
        self.files.iter().map(|&(output, _)| output).collect()
    }

    /// Gives a warning for each file that some values did not fit.
    pub fn save(&self, mut image: Image, input: &InputFile, frame: u32) -> Result<Vec<Diagnostic>, Failure> {
        let size = [image.width, image.height];
        let take = |(output, pattern): &(Output, Pattern)| {
            (Pass { output: *output, size, array: image.take(*output) }, pattern.path(input, frame))
        };
        let passes: Vec<_> = self.files.iter().map(take).collect();
        let saved = passes.into_par_iter().map(|(pass, path)| {
            let help = if pass.output == Output::Depth { "lower --depth-scale, or write .npy" } else { "write .npy" };
            let fits =
                pass.save(&path, self.format, self.depth_scale).map_err(|error| Failure::unwritten(&path, &error))?;
            Ok((!fits).then(|| {
                Diagnostic::warning(&path, "some values do not fit in 16 bits, and are 65,535").with_help(help)
            }))
        });
        saved.filter_map(Result::transpose).collect()
    }
}

/// The cameras of one input's frames, on their way to `--save-cameras`.
pub(super) struct SavedCameras<'a> {
    path: &'a Path,
    list: CameraList,
}

impl<'a> SavedCameras<'a> {
    pub fn new(path: &'a Path) -> Self {
        Self { path, list: CameraList::default() }
    }

    /// `files` are those of its first pass, and of its depth.
    pub fn add(&mut self, scene: &Description, (camera, size): (Camera, (u32, u32)), files: [Option<&Path>; 2]) {
        let camera = scene.world_from_file.map_or(camera, |moved| camera.moved(&moved.inverse()));
        let [file, depth_file] = files.map(|file| Some(beside(self.path, file?)));
        self.list.0.push(Photo { camera, size: size.into(), file, depth_file });
    }

    pub fn finish(self) -> Result<(), Failure> {
        self.list.save(self.path).map_err(|error| match error.kind() {
            io::ErrorKind::InvalidInput => Failure::usage(format!("cannot use --save-cameras: {error}")),
            _ => Failure::problem(
                format!("cannot write {}: {error}", self.path.display()),
                "name another place with --save-cameras",
            ),
        })
    }
}
