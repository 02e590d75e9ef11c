//! Pictures for materials.

use std::path::Path;
use std::sync::Arc;

use image::RgbaImage;

use crate::api::BuildError;
use crate::api::checked::picture_size;
use crate::assets::texture::{self, Addressing, Wrap};
use crate::formats::read_texture;
use crate::scene::Map;

/// A picture that materials can share. A clone shares it too.
#[derive(Clone, Debug)]
pub struct Texture {
    picture: Arc<texture::Texture>,
    addressing: Addressing,
}

impl Texture {
    /// From red, green, blue and alpha in rows from the top. On a mesh, the coordinates (0, 0) are its bottom left.
    ///
    /// # Errors
    /// If a side is 0 or above 16,384, or there are not width × height pixels.
    pub fn new(width: u32, height: u32, pixels: &[[u8; 4]]) -> Result<Self, BuildError> {
        picture_size("a texture", width, height, pixels.len())?;
        let image = RgbaImage::from_raw(width, height, pixels.as_flattened().into()).expect("the pixels were counted");
        Ok(Self { picture: Arc::new(texture::Texture::new(image)), addressing: Addressing::default() })
    }

    /// Reads any picture that a scene may name.
    ///
    /// # Errors
    /// If the file cannot be read as one.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, BuildError> {
        let path = path.as_ref();
        let unusable = |cause| BuildError(format!("cannot use {} as a texture: {cause}", path.display()));
        Ok(Self { picture: read_texture(path).map_err(unusable)?, addressing: Addressing::default() })
    }

    /// What lies beyond its edges, along u and along v. By default it repeats.
    #[must_use]
    pub fn wrap(self, along_u: Wrap, along_v: Wrap) -> Self {
        Self { addressing: Addressing { wraps: [along_u, along_v], ..self.addressing }, ..self }
    }

    /// Whether texels that are larger than a pixel show as squares. By default they are blended.
    #[must_use]
    pub fn nearest(self, is_nearest: bool) -> Self {
        Self { addressing: Addressing { is_nearest, ..self.addressing }, ..self }
    }

    pub(super) fn map(&self) -> Map {
        Map { addressing: self.addressing, ..Map::new(Arc::clone(&self.picture)) }
    }
}
