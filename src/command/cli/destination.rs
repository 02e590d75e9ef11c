//! The kind of file that `-o` names.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use indicatif::HumanCount;

use super::failure::Failure;
use crate::base::film::Image;
use crate::output::{Animated, Animation, ImageFormat, Protocol, Record, replace_file};

pub(super) const FRAMES_PER_SECOND: f64 = 25.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Destination {
    Still(ImageFormat),
    Animated { format: Animated, per_second: f64 },
    Terminal(Protocol),
}

impl Destination {
    /// Refuses what the format cannot hold, before any time is spent on drawing.
    pub fn of(path: &Path, transparent: bool, per_second: f64) -> Result<Self, Failure> {
        if let Some(format) = Animated::of(path) {
            return Ok(Self::Animated { format, per_second });
        }
        ImageFormat::of(path, transparent).map(Self::Still).map_err(|error| {
            Failure::usage(format!("cannot write '{}': {error}; or .gif or .apng, for an animation", path.display()))
        })
    }

    /// Likewise.
    pub fn check_size(self, size: [u32; 2]) -> Result<(), Failure> {
        let (name, limit) = match self {
            Self::Still(ImageFormat::Jpeg) => ("JPEG", 65_500),
            Self::Animated { format: Animated::Gif, .. } => ("GIF", 65_535),
            _ => return Ok(()),
        };
        match size.iter().all(|&side| side <= limit) {
            true => Ok(()),
            false => Err(Failure::usage(format!(
                "a {name} has at most {} pixels a side; write .png",
                HumanCount(limit.into())
            ))),
        }
    }

    pub fn holds_floats(self) -> bool {
        matches!(self, Self::Still(format) if format.holds_floats())
    }

    pub fn keeps_records(self) -> bool {
        self == Self::Still(ImageFormat::Png)
    }

    /// The format, if it can be written while the picture is drawn.
    pub fn in_strips(self) -> Option<ImageFormat> {
        match self {
            Self::Still(format @ (ImageFormat::Png | ImageFormat::Ppm)) => Some(format),
            _ => None,
        }
    }

    /// Writes a file of this one picture.
    pub fn save(self, path: &Path, image: &Image, record: Option<&Record>) -> io::Result<()> {
        match self {
            Self::Still(format) => replace_file(path, |file| format.encode(image, record.map(Record::text), file)),
            Self::Terminal(protocol) => {
                let mut out = BufWriter::new(io::stdout().lock());
                protocol.write(image, &mut out).and_then(|()| out.flush())
            }
            Self::Animated { format, per_second } => {
                let mut animation = Animation::start(path, format, image, 1, per_second)?;
                animation.add(image)?;
                animation.finish()
            }
        }
    }
}
