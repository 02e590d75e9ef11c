//! The bytes of a picture file into textures.

use std::error::Error;
use std::io::{BufRead, BufReader, Cursor, Seek};
use std::path::Path;
use std::sync::Arc;

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, RgbaImage};
use image_extras::xpm::XpmDecoder;

use crate::assets::texture::Texture;
use crate::base::simd::encoded;
use crate::formats::files::names::ends_with;
use crate::formats::{Files, text};

pub(crate) const MAX_PICTURE_SIDE: u32 = 16_384;

#[derive(Clone)]
pub(crate) struct Picture {
    /// As sRGB, and as its numbers are written. They differ only for a file of linear light.
    pub colour: Arc<Texture>,
    pub data: Arc<Texture>,
    pub looks_like_normals: bool,
}

impl Picture {
    /// The error is why it cannot be used.
    pub fn from_bytes(bytes: &[u8], name: &[u8]) -> Result<Self, String> {
        decode(Cursor::new(bytes), name).map(Self::new).map_err(|cause| cause.to_string())
    }

    pub(super) fn new(image: DynamicImage) -> Self {
        let bytes_per_level = image.color().bytes_per_pixel() / image.color().channel_count();
        let as_srgb = (bytes_per_level == 4).then(|| {
            let mut light = image.to_rgba32f();
            for pixel in light.pixels_mut() {
                let [red, green, blue] = encoded([pixel[0], pixel[1], pixel[2]]);
                pixel.0 = [red, green, blue, pixel[3]];
            }
            Arc::new(Texture::new(DynamicImage::from(light).into_rgba8()))
        });
        let heights = (bytes_per_level > 1).then(|| {
            let brightness = |pixel: &image::Rgb<u16>| (pixel.0.into_iter().map(u32::from).sum::<u32>() / 3) as u16;
            image.to_rgb16().pixels().map(brightness).collect()
        });
        let image = image.into_rgba8();
        let looks_like_normals = looks_like_normals(&image);
        let data = Arc::new(Texture::new(image).with_heights(heights));
        Self { colour: as_srgb.unwrap_or_else(|| Arc::clone(&data)), data, looks_like_normals }
    }
}

/// The error is why it cannot be used.
pub(super) fn decode_file(files: &Files, file: &Path, name: &[u8]) -> Result<DynamicImage, String> {
    let (reader, _) = files.open(file, u64::MAX).map_err(|cause| cause.to_string())?;
    decode(BufReader::new(reader), name).map_err(|cause| cause.to_string())
}

/// The contents tell the format, and only where they cannot does the `name`.
fn decode(mut file: impl BufRead + Seek, name: &[u8]) -> Result<DynamicImage, Box<dyn Error>> {
    match file.fill_buf()? {
        #[cfg(feature = "ktx2")]
        start if start.starts_with(b"\xabKTX 20") => transcoded(&mut file),
        #[cfg(feature = "dds")]
        start if start.starts_with(b"DDS ") => with_decoder(image_extras::dds::DdsDecoder::new(file)?),
        _ if ends_with(name, ".xpm") => {
            with_decoder(XpmDecoder::new(Cursor::new(without_const(&text::read_stream(file)?)))?)
        }
        _ => {
            // Nothing in a TGA file marks it.
            let mut reader = ImageReader::new(file);
            if ends_with(name, ".tga") {
                reader.set_format(ImageFormat::Tga);
            }
            with_decoder(reader.with_guessed_format()?.into_decoder()?)
        }
    }
}

fn with_decoder(decoder: impl ImageDecoder) -> Result<DynamicImage, Box<dyn Error>> {
    check_size(decoder.dimensions(), decoder.color_type().bytes_per_pixel())?;
    Ok(DynamicImage::from_decoder(decoder)?)
}

#[cfg(feature = "ktx2")]
fn transcoded(file: &mut impl BufRead) -> Result<DynamicImage, Box<dyn Error>> {
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes)?;
    let unreadable = |cause: basisu::Error| format!("its KTX2 data cannot be read ({cause:?})");
    let transcoder = basisu::Transcoder::new(&bytes).map_err(unreadable)?;
    let (width, height) = transcoder.base_dimensions();
    check_size((width, height), 4)?;
    let pixels =
        transcoder.transcode(0, basisu::TargetFormat::Rgba32, basisu::DecodeFlags::NONE).map_err(unreadable)?;
    Ok(RgbaImage::from_raw(width, height, pixels).ok_or("its KTX2 data is too short")?.into())
}

/// A decoder takes its memory on the header's word, and aborts if there is none. So it is asked for here first.
fn check_size((width, height): (u32, u32), bytes_per_pixel: u8) -> Result<(), String> {
    let size = format!("it is {width} by {height} pixels");
    if [width, height].iter().any(|side| !(1..=MAX_PICTURE_SIDE).contains(side)) {
        return Err(format!("{size}, and the limit is 1 to 16,384 a side"));
    }
    let with_copies = (width as usize * height as usize).saturating_mul(2 * usize::from(bytes_per_pixel) + 4);
    let mut room = Vec::<u8>::new();
    room.try_reserve_exact(with_copies).map_err(|_| format!("{size}, and there is no memory for that"))?;
    drop(std::hint::black_box(room));
    Ok(())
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

    fn read(file: &Path) -> Result<RgbaImage, Box<dyn Error>> {
        Ok(decode(Cursor::new(fs::read(file)?), file.as_os_str().as_encoded_bytes())?.into_rgba8())
    }

    #[test]
    fn every_format_gives_the_same_pixels() {
        let folder = tempfile::tempdir().unwrap();
        for extension in [
            "png",
            "jpg",
            "bmp",
            "ppm",
            "tga",
            #[cfg(feature = "tiff")]
            "tiff",
            #[cfg(feature = "webp")]
            "webp",
        ] {
            let file = folder.path().join(format!("a.{extension}"));
            RgbImage::from_pixel(3, 2, Rgb([200, 100, 50])).save(&file).unwrap();
            let image = read(&file).unwrap();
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
            assert_eq!(read(&file).unwrap().into_raw(), [255, 0, 0, 255, 0, 0, 255, 255], "{kind}");
        }
    }

    #[test]
    fn the_size_limit_is_checked_before_the_pixels_are_read() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("a.ppm");
        fs::write(&file, "P6 16385 1 255\n").unwrap();
        assert!(read(&file).unwrap_err().to_string().contains("16,384"));
    }

    #[test]
    fn normals_are_told_from_heights() {
        assert!(looks_like_normals(&RgbaImage::from_pixel(5, 1, Rgba([150, 120, 250, 255]))));
        for grey in 0..=255 {
            assert!(!looks_like_normals(&RgbaImage::from_pixel(1, 1, Rgba([grey, grey, grey, 255]))));
        }
    }
}
