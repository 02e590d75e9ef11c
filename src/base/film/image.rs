//! A finished picture.

/// The outputs of one drawing, each in rows from the top. Those that were not [asked for](crate::Settings::outputs)
/// are empty.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Image {
    pub(crate) width: u32,
    pub(crate) height: u32,
    /// Where its top left lies, if it is part of a larger picture.
    pub(crate) corner: [u32; 2],
    /// Not multiplied by alpha.
    pub(crate) rgb: Vec<u8>,
    /// One for each pixel if the background is transparent, else empty.
    pub(crate) alpha: Vec<u8>,
    pub(crate) floats: Vec<[f32; 4]>,
    pub(crate) rgba: Vec<[u8; 4]>,
    pub(crate) albedo: Vec<[u8; 3]>,
    pub(crate) depth: Vec<f32>,
    pub(crate) normals: Vec<[f32; 3]>,
    pub(crate) positions: Vec<[f32; 3]>,
    pub(crate) ids: Vec<u32>,
    pub(crate) faces: Vec<i32>,
    pub(crate) barycentrics: Vec<[f32; 3]>,
}

impl Image {
    /// The width in pixels.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The height in pixels.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// The column and row of its top left pixel in the whole picture: 0, 0 unless it is a region or a strip.
    pub fn corner(&self) -> [u32; 2] {
        self.corner
    }

    /// Red, green and blue of a pixel, counted from the top left.
    ///
    /// # Panics
    /// If the pixel lies outside the picture, or [`Output::Rgb`](crate::Output::Rgb) was left out.
    pub fn rgb(&self, x: u32, y: u32) -> [u8; 3] {
        self.rgb.as_chunks().0[self.index(x, y)]
    }

    /// How much of a pixel is covered: 255, unless the background is transparent.
    ///
    /// # Panics
    /// If the pixel lies outside the picture.
    pub fn alpha(&self, x: u32, y: u32) -> u8 {
        self.alpha.get(self.index(x, y)).copied().unwrap_or(u8::MAX)
    }

    /// Red, green and blue of every pixel.
    pub fn rgb_bytes(&self) -> &[u8] {
        &self.rgb
    }

    /// [`Output::Linear`](crate::Output::Linear): red, green and blue times alpha, and alpha. They may exceed 1. In path
    /// mode they are linear light.
    pub fn floats(&self) -> &[[f32; 4]] {
        &self.floats
    }

    /// The picture with no background. Alpha is straight: the colours are not multiplied by it.
    pub fn rgba(&self) -> &[[u8; 4]] {
        &self.rgba
    }

    /// The surfaces' colours with their patterns, over the background.
    pub fn albedo(&self) -> &[[u8; 3]] {
        &self.albedo
    }

    /// The distance along the camera's axis in the scene's units, or 0 where nothing is seen.
    pub fn depth(&self) -> &[f32] {
        &self.depth
    }

    /// The unit normal in the world, on the side that is seen and before any bump or normal map; or 0.
    pub fn normals(&self) -> &[[f32; 3]] {
        &self.normals
    }

    /// The point in the world, or 0.
    pub fn positions(&self) -> &[[f32; 3]] {
        &self.positions
    }

    /// One more than the index of the object, or 0.
    pub fn ids(&self) -> &[u32] {
        &self.ids
    }

    /// The index of the face among those that its mesh was made from, or −1 on anything but a mesh.
    pub fn faces(&self) -> &[i32] {
        &self.faces
    }

    /// The weights of that face's three corners, which give the point; or 0.
    pub fn barycentrics(&self) -> &[[f32; 3]] {
        &self.barycentrics
    }

    fn index(&self, x: u32, y: u32) -> usize {
        assert!(x < self.width && y < self.height, "pixel {x},{y} lies outside the picture");
        y as usize * self.width as usize + x as usize
    }
}
