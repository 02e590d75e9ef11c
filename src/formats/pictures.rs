//! The picture files that scenes and materials name, each decoded once.

use std::collections::{HashMap, HashSet};
use std::error::Error;
use std::io::{BufReader, Cursor};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, RgbaImage};
use image_extras::xpm::XpmDecoder;
use rayon::prelude::*;

use super::names::ends_with;
use super::{Files, text};
use crate::texture::Texture;

pub(crate) const MAX_PICTURE_SIDE: u32 = 16_384;
pub(super) const HELP: &str = "use a PNG, JPEG, BMP, PPM, TGA or XPM file of at most 16,384 pixels a side";

#[derive(Clone)]
pub(super) struct Picture {
    pub texture: Arc<Texture>,
    pub looks_like_normals: bool,
    pub is_opaque: bool,
}

pub(super) struct Pictures {
    source: Files,
    /// Each picture by its canonical path, or why it cannot be used.
    known: HashMap<PathBuf, Result<Picture, String>>,
}

impl Pictures {
    pub fn new(source: &Files) -> Self {
        Self { source: source.clone(), known: HashMap::new() }
    }

    /// Decodes `files` in parallel, so that `get` finds them ready.
    pub fn load(&mut self, files: impl Iterator<Item = PathBuf>) {
        let Self { source, known } = self;
        let new: HashSet<_> =
            files.map(|file| source.canonical(&file)).filter(|file| !known.contains_key(file)).collect();
        known.par_extend(new.into_par_iter().map(|file| (file.clone(), picture(source, &file))));
    }

    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        self.known.keys().cloned()
    }

    pub fn get(&mut self, file: &Path) -> Result<Picture, String> {
        self.known.entry(self.source.canonical(file)).or_insert_with_key(|file| picture(&self.source, file)).clone()
    }
}

fn picture(files: &Files, file: &Path) -> Result<Picture, String> {
    let image = read(files, file).map_err(|cause| cause.to_string())?;
    Ok(Picture {
        looks_like_normals: looks_like_normals(&image),
        is_opaque: image.pixels().all(|pixel| pixel[3] == u8::MAX),
        texture: Arc::new(Texture::new(image)),
    })
}

fn read(files: &Files, file: &Path) -> Result<RgbaImage, Box<dyn Error>> {
    if ends_with(file.as_os_str().as_encoded_bytes(), ".xpm") {
        return decode(XpmDecoder::new(Cursor::new(without_const(&text::read_text(files, file)?)))?);
    }
    let mut reader = ImageReader::new(BufReader::new(files.open(files.named(file)?, u64::MAX)?.0));
    // The content has the last word, but nothing in it marks a TGA file.
    ImageFormat::from_path(file).into_iter().for_each(|format| reader.set_format(format));
    decode(reader.with_guessed_format()?.into_decoder()?)
}

fn decode(decoder: impl ImageDecoder) -> Result<RgbaImage, Box<dyn Error>> {
    match decoder.dimensions() {
        (1..=MAX_PICTURE_SIDE, 1..=MAX_PICTURE_SIDE) => Ok(DynamicImage::from_decoder(decoder)?.into_rgba8()),
        (width, height) => Err(format!("it is {width} by {height} pixels, and the limit is 1 to 16,384 a side").into()),
    }
}

/// An XPM file is C source, and the decoder knows only the declaration without `const`.
fn without_const(source: &[u8]) -> Vec<u8> {
    let (declaration, body) = source.split_at(memchr::memchr(b'{', source).unwrap_or(0));
    let words = declaration.split_inclusive(|&byte| byte.is_ascii_whitespace() || byte == b'*');
    let kept = words.map(|word| match word.strip_prefix(b"const") {
        Some(separator @ [_]) => separator,
        _ => word,
    });
    kept.chain([body]).collect::<Vec<_>>().concat()
}

/// Whether most pixels are unit vectors that lean out of the surface, which the greys of a height map are not.
fn looks_like_normals(image: &RgbaImage) -> bool {
    const GRID: u32 = 32;
    let is_normal = |cell: &u32| {
        let pixel = image.get_pixel(cell % GRID * image.width() / GRID, cell / GRID * image.height() / GRID);
        let [x, y, z, _] = pixel.0.map(|level| f32::from(level) / 127.5 - 1.0);
        z > x.abs().max(y.abs()) + 0.1 && (0.5..1.5).contains(&(x * x + y * y + z * z))
    };
    (0..GRID * GRID).filter(is_normal).count() as u32 > GRID * GRID / 2
}

#[cfg(test)]
mod tests {
    use std::fs;

    use image::{Rgb, RgbImage, Rgba};

    use super::*;

    #[test]
    fn every_format_gives_the_same_pixels() {
        let folder = tempfile::tempdir().unwrap();
        for extension in ["png", "jpg", "bmp", "ppm", "tga"] {
            let file = folder.path().join(format!("a.{extension}"));
            RgbImage::from_pixel(3, 2, Rgb([200, 100, 50])).save(&file).unwrap();
            let image = read(&Files::Disk, &file).unwrap();
            assert_eq!(image.dimensions(), (3, 2));
            assert!(image[(2, 1)].0.iter().zip([200, 100, 50, 255]).all(|(a, b)| a.abs_diff(b) < 4), "{extension}");
        }
    }

    #[test]
    fn xpm_may_be_constant_and_name_its_colours() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("a.XPM");
        for kind in ["char *", "const char *", "const char * const ", "char const*const "] {
            let body = "\"2 1 2 1\",\n\"r c #FF0000\",\n\"b c blue\",\n\"rb\"";
            fs::write(&file, format!("/* XPM */\nstatic {kind}constant[] = {{\n{body}\n}};\n")).unwrap();
            assert_eq!(read(&Files::Disk, &file).unwrap().into_raw(), [255, 0, 0, 255, 0, 0, 255, 255], "{kind}");
        }
    }

    #[test]
    fn the_size_limit_is_checked_before_the_pixels_are_read() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("a.ppm");
        fs::write(&file, "P6 16385 1 255\n").unwrap();
        assert!(read(&Files::Disk, &file).unwrap_err().to_string().contains("16,384"));
    }

    #[test]
    fn normals_are_told_from_heights() {
        assert!(looks_like_normals(&RgbaImage::from_pixel(5, 1, Rgba([150, 120, 250, 255]))));
        for grey in 0..=255 {
            assert!(!looks_like_normals(&RgbaImage::from_pixel(1, 1, Rgba([grey, grey, grey, 255]))));
        }
    }
}
