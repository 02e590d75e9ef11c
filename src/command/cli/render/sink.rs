//! What a run makes of its inputs.

use std::io::{self, IsTerminal};

use super::passes::Passes;
use super::sheet::Cells;
use crate::command::batch::Pattern;
use crate::command::cli::destination::Destination;
use crate::command::cli::failure::Failure;
use crate::command::cli::flags::RenderArgs;
use crate::command::cli::flags::values::CameraChoice;
use crate::command::cli::printing::terminal;
use crate::engine::render::Settings;
use crate::output::Sheet;

pub(super) enum Sink {
    /// A picture of each frame, or an animation of each input.
    Pictures(Destination),
    /// One picture of all frames of all inputs.
    Sheet(Cells),
    Passes(Passes),
    /// An `.rt` scene round each model. Nothing is drawn.
    Scene,
}

impl Sink {
    /// `pattern` becomes that of the first pass, if there are passes.
    pub fn new(args: &RenderArgs, settings: &Settings, pattern: &mut Pattern) -> Result<Self, Failure> {
        let name = args.telling_name();
        let passes = Passes::new(args, pattern)?;
        if name.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("rt")) {
            return check_for_scene(args).map(|()| Self::Scene);
        }
        if args.terminal.is_none() && pattern.is_standard_output() && io::stdout().is_terminal() {
            return Err(Failure::usage(
                "standard output is a terminal; send it into a pipe or a file, or use --terminal",
            ));
        }
        let destination = match (passes, args.terminal) {
            (Some(_), _) if settings.transparent => {
                return Err(Failure::usage("with passes, ask for rgba in place of a transparent background"));
            }
            (Some(_), _) if args.sheet.is_some() => {
                return Err(Failure::usage("a sheet is a picture, and not an .npy array"));
            }
            (Some(passes), _) => return Ok(Self::Passes(passes)),
            (None, Some(_)) if settings.transparent => {
                return Err(Failure::usage("a picture in the terminal needs a background"));
            }
            (None, Some(asked)) => Destination::Terminal(terminal::protocol(asked)),
            (None, None) => Destination::of(&name, settings.transparent, args.animation.fps)?,
        };
        let Some(columns) = args.sheet else { return Ok(Self::Pictures(destination)) };
        let floor = args.job.model.floor.then_some([1.0; 3]);
        let background = settings.paper().or(settings.background).or(floor).unwrap_or_default();
        Ok(Self::Sheet(Cells::new(Sheet { columns, has_captions: args.captions, background }, destination)))
    }

    /// With the outputs that it takes, and the size that a terminal has room for.
    pub fn suited(&self, settings: Settings) -> Settings {
        match (self.passes(), self.destination()) {
            (Some(passes), _) => settings.outputs(&passes.outputs()).file_coordinates(true),
            (None, Some(Destination::Terminal(protocol))) => {
                let (width, height) = terminal::size(protocol);
                let room = self.cells().map_or((width, height), |cells| {
                    let side = (width / cells.sheet.columns).max(1);
                    (side, side.min(height))
                });
                Settings { size: settings.size.or(Some(room)), ..settings }
            }
            (None, Some(destination)) => settings.floats(destination.holds_floats()),
            (None, None) => settings,
        }
    }

    pub fn destination(&self) -> Option<Destination> {
        match self {
            Self::Pictures(destination) | Self::Sheet(Cells { destination, .. }) => Some(*destination),
            Self::Passes(_) | Self::Scene => None,
        }
    }

    pub fn cells(&self) -> Option<&Cells> {
        if let Self::Sheet(cells) = self { Some(cells) } else { None }
    }

    pub fn passes(&self) -> Option<&Passes> {
        if let Self::Passes(passes) = self { Some(passes) } else { None }
    }

    pub fn is_sheet(&self) -> bool {
        matches!(self, Self::Sheet(_))
    }

    /// Whether one file can hold an input's frames, one after another.
    pub fn is_animated(&self) -> bool {
        matches!(self, Self::Pictures(Destination::Animated { .. }))
    }
}

/// Refuses the flags that ask for frames, or for a part of one.
fn check_for_scene(args: &RenderArgs) -> Result<(), Failure> {
    let flags = [
        ("--sheet", args.sheet.is_some()),
        ("--turntable", args.animation.turntable.is_some()),
        ("--animate", args.animation.animate),
        ("--camera all", args.job.picture.camera == Some(CameraChoice::All)),
        ("--look with several sides", args.job.model.look.len() > 1),
        ("--views", args.data.views.is_some()),
        ("--cameras", args.data.cameras.is_some()),
        ("--save-cameras", args.data.save_cameras.is_some()),
        ("--region", args.split.region.is_some()),
    ];
    match flags.into_iter().find(|&(_, is_given)| is_given) {
        Some((flag, _)) => Err(Failure::usage(format!("{flag} is for pictures, and an .rt scene holds one view"))),
        None => Ok(()),
    }
}
