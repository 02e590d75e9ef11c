//! GIF and APNG files, written a frame at a time. They loop for ever.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use super::palette::{CLEAR, Palette};
use super::{Draft, pixels};
use crate::base::film::Image;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Animated {
    Gif,
    Apng,
}

impl Animated {
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "gif" => Some(Self::Gif),
            "apng" => Some(Self::Apng),
            _ => None,
        }
    }
}

pub(crate) struct Animation {
    encoder: Encoder,
    draft: Draft,
    size: (u32, u32),
}

enum Encoder {
    Gif(Gif),
    Apng(png::Writer<BufWriter<File>>),
}

struct Gif {
    encoder: gif::Encoder<BufWriter<File>>,
    palette: Palette,
    /// The palette is no longer the one in the file's header.
    is_local: bool,
    /// In hundredths of a second: how long a frame should show, and when the next should start.
    delay: f64,
    clock: f64,
}

impl Animation {
    /// Starts a file of so many `frames`, all like `first`, which must then be added like the rest.
    pub fn start(path: &Path, format: Animated, first: &Image, frames: u32, per_second: f64) -> io::Result<Self> {
        let draft = Draft::new(path)?;
        let out = BufWriter::new(draft.file.try_clone()?);
        let encoder = match format {
            Animated::Gif => {
                let side =
                    |side| u16::try_from(side).map_err(|_| io::Error::other("a GIF has at most 65,535 pixels a side"));
                let (width, height, palette) = (side(first.width)?, side(first.height)?, Palette::suited_to(first));
                let mut encoder = gif::Encoder::new(out, width, height, &palette.table()).map_err(io::Error::other)?;
                encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
                Encoder::Gif(Gif { encoder, palette, is_local: false, delay: 100.0 / per_second, clock: 0.0 })
            }
            Animated::Apng => {
                let mut encoder = png::Encoder::new(out, first.width, first.height);
                encoder.set_color(if first.alpha.is_empty() { png::ColorType::Rgb } else { png::ColorType::Rgba });
                // The default level would take many times as long as drawing the picture.
                encoder.set_compression(png::Compression::Fast);
                encoder.set_animated(frames, 0)?;
                encoder.set_frame_delay(100, (100.0 * per_second).round() as u16)?;
                Encoder::Apng(encoder.write_header()?)
            }
        };
        Ok(Self { encoder, draft, size: (first.width, first.height) })
    }

    pub fn add(&mut self, image: &Image) -> io::Result<()> {
        if (image.width, image.height) != self.size {
            return Err(io::Error::other("its frames differ in size; give them all one with --size"));
        }
        match &mut self.encoder {
            Encoder::Gif(gif) => gif.add(image).map_err(io::Error::other),
            Encoder::Apng(writer) => Ok(writer.write_image_data(&pixels::bytes(image))?),
        }
    }

    pub fn finish(self) -> io::Result<()> {
        match self.encoder {
            Encoder::Gif(gif) => gif.encoder.into_inner().map_err(io::Error::other)?.flush()?,
            Encoder::Apng(writer) => writer.finish()?,
        }
        self.draft.finish()
    }
}

impl Gif {
    fn add(&mut self, image: &Image) -> Result<(), gif::EncodingError> {
        let indices = self.palette.indices(image).unwrap_or_else(|| {
            (self.palette, self.is_local) = (Palette::suited_to(image), true);
            self.palette.indices(image).expect("a palette suits its first image")
        });
        // The format counts in whole hundredths, so the times are rounded and not the delays.
        let start = self.clock.round();
        self.clock += self.delay;
        let is_opaque = image.alpha.is_empty();
        self.encoder.write_frame(&gif::Frame {
            width: image.width as u16,
            height: image.height as u16,
            delay: (self.clock.round() - start) as u16,
            dispose: if is_opaque { gif::DisposalMethod::Keep } else { gif::DisposalMethod::Background },
            transparent: (!is_opaque).then_some(CLEAR),
            palette: self.is_local.then(|| self.palette.table()),
            buffer: indices.into(),
            ..gif::Frame::default()
        })
    }
}
