//! How a surface looks.

/// Red, green and blue, from 0 to 1.
pub(crate) type Rgb = [f32; 3];

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Material {
    pub colour: Rgb,
    /// The weight of Phong's diffuse term.
    pub kd: f32,
    /// The weight of Phong's highlight.
    pub ks: f32,
    pub shininess: f32,
}

impl Material {
    pub const LIGHT_GREY: Rgb = [0.8; 3];

    pub fn coloured(colour: Rgb) -> Self {
        Self { colour, kd: 0.8, ks: 0.2, shininess: 64.0 }
    }
}

impl Default for Material {
    fn default() -> Self {
        Self::coloured(Self::LIGHT_GREY)
    }
}
