//! `--passes`: several outputs of each frame, which go into a file each.

use std::path::Path;

use rayon::prelude::*;

use crate::base::diagnostic::Diagnostic;
use crate::base::film::{Image, Output};
use crate::command::batch::{InputFile, Pattern};
use crate::command::cli::failure::Failure;
use crate::command::cli::flags::RenderArgs;
use crate::output::{Pass, PassFormat};

pub(super) struct Passes {
    files: Vec<(Output, Pattern)>,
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

    pub fn patterns(&self) -> impl Iterator<Item = &Pattern> {
        self.files.iter().map(|(_, pattern)| pattern)
    }

    pub fn pattern_of(&self, output: Output) -> Option<&Pattern> {
        self.files.iter().find(|(own, _)| *own == output).map(|(_, pattern)| pattern)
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
