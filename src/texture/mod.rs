//! Pictures to sample.

#[derive(Debug)]
pub(crate) struct Texture {
    image: image::RgbaImage,
}

impl Texture {
    /// The picture has at least one pixel.
    pub fn new(image: image::RgbaImage) -> Self {
        Self { image }
    }
}
