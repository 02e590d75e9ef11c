//! A picture as the text that makes a terminal show it.

use std::io::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine};

use super::ImageFormat;
use crate::base::film::Image;

/// The most bytes of base64 in one of kitty's commands.
const KITTY_CHUNK: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Protocol {
    /// Half blocks in 24-bit colour, two pixels to a cell.
    Blocks,
    Kitty,
    Iterm,
    Sixel,
}

impl Protocol {
    /// The pixels across and down a cell. But for blocks, that is a guess on the small side.
    pub fn cell(self) -> [u32; 2] {
        if self == Self::Blocks { [1, 2] } else { [8, 16] }
    }

    pub fn write(self, image: &Image, out: &mut impl Write) -> io::Result<()> {
        let png = || {
            let mut bytes = Vec::new();
            image.write(ImageFormat::Png, &mut bytes).map(|()| bytes)
        };
        match self {
            Self::Blocks => return write_blocks(image, out),
            Self::Kitty => {
                let text = BASE64_STANDARD.encode(png()?);
                for start in (0..text.len()).step_by(KITTY_CHUNK) {
                    let end = text.len().min(start + KITTY_CHUNK);
                    // Transmit a PNG and show it, with no answer.
                    let keys = if start == 0 { "a=T,f=100,q=2," } else { "" };
                    write!(out, "\x1b_G{keys}m={};{}\x1b\\", u8::from(end < text.len()), &text[start..end])?;
                }
            }
            Self::Iterm => {
                let png = png()?;
                write!(out, "\x1b]1337;File=inline=1;size={}:{}\x07", png.len(), BASE64_STANDARD.encode(&png))?;
            }
            Self::Sixel => {
                let rgba: Vec<_> = image.rgb.as_chunks().0.iter().flat_map(|&[r, g, b]| [r, g, b, u8::MAX]).collect();
                let text =
                    icy_sixel::sixel_encode(&rgba, image.width as usize, image.height as usize, &Default::default());
                out.write_all(text.map_err(io::Error::other)?.as_bytes())?;
            }
        }
        writeln!(out)
    }
}

fn write_blocks(image: &Image, out: &mut impl Write) -> io::Result<()> {
    const UPPER: u8 = 38;
    const LOWER: u8 = 48;
    for top in (0..image.height).step_by(2) {
        for x in 0..image.width {
            for (y, half) in (top..image.height).zip([UPPER, LOWER]) {
                let [red, green, blue] = image.rgb(x, y);
                if x == 0 || image.rgb(x - 1, y) != [red, green, blue] {
                    write!(out, "\x1b[{half};2;{red};{green};{blue}m")?;
                }
            }
            write!(out, "▀")?;
        }
        writeln!(out, "\x1b[0m")?;
    }
    Ok(())
}
