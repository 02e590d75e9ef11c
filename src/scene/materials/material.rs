//! How a surface looks.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Map, Physical, Rgb, Textured};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Material {
    pub colour: Rgb,
    /// The weight of Phong's diffuse term.
    pub kd: f32,
    /// The weight of Phong's highlight.
    pub ks: Rgb,
    pub shininess: f32,
    /// It is meant to have no gloss at all. A highlight may also be black because it is spread over everything.
    pub is_dull: bool,
    pub finish: Finish,
    /// The share that is a plain mirror, from 0 to 1.
    pub reflect: f32,
    /// How rough mirrors, metal and glass are, from 0 to 1.
    pub fuzz: f32,
    /// Glass's index of refraction, above 0.
    pub ior: f32,
    /// Light that is given off besides all else.
    pub glow: Rgb,
    /// The share of light that does not pass straight through, from 0 to 1.
    pub opacity: f32,
    pub alpha_use: AlphaUse,
    /// With flat shading, each of a model's polygons is lit as its centre is.
    pub per_polygon: bool,
    /// The camera sees through its back.
    pub is_one_sided: bool,
    /// glTF's values, if the others were made from them.
    pub physical: Option<Arc<Physical>>,
    /// For the physically based model alone, in place of what the other values give.
    pub metallic: Option<Box<Textured<f32>>>,
    pub roughness: Option<Box<Textured<f32>>>,
    /// Boxed, since few of a scene's many objects have any.
    pub patterns: Option<Box<Patterns>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Finish {
    #[default]
    Matte,
    Metal,
    Glass,
    /// Gives off this much of its colour, and reflects nothing.
    Emitter(f32),
}

/// What the opacity and its patterns stand for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum AlphaUse {
    Opacity,
    /// The surface stops all light. In forward shading they are its pixel's alpha.
    Written,
    /// Likewise, and they blend that pixel with the one behind it.
    Blended,
}

/// What varies across a surface.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Patterns {
    /// The colour of every other square.
    pub checker: Option<Rgb>,
    /// Multiplies the colour.
    pub texture: Option<Map>,
    /// White is high.
    pub bump: Option<Map>,
    pub bump_depth: f32,
    /// Red is right and green is up.
    pub normal: Option<Map>,
    /// Multiplies its lean.
    pub normal_depth: f32,
    /// Multiplies the glow.
    pub glow: Option<Map>,
    /// Multiplies the opacity: by its alpha if it has any, else by its brightness.
    pub opacity: Option<Map>,
    /// What they leave of the opacity counts as all from this up, and otherwise as none.
    pub cutoff: Option<f32>,
    /// How many times as often all of them repeat.
    pub tile: f32,
    /// The mesh's vertex colours multiply the colour, and with `vertex_opacity` their alpha the opacity.
    pub vertex_colours: bool,
    pub vertex_opacity: bool,
    /// The colours multiply as linear light, which the vertex colours are already.
    pub in_light: bool,
}

impl Material {
    pub const LIGHT_GREY: Rgb = [0.8; 3];

    pub fn coloured(colour: Rgb) -> Self {
        Self {
            colour,
            kd: 0.8,
            ks: [0.2; 3],
            shininess: 64.0,
            is_dull: false,
            finish: Finish::Matte,
            reflect: 0.0,
            fuzz: 0.0,
            ior: 1.5,
            glow: [0.0; 3],
            opacity: 1.0,
            alpha_use: AlphaUse::Opacity,
            per_polygon: false,
            is_one_sided: false,
            physical: None,
            metallic: None,
            roughness: None,
            patterns: None,
        }
    }

    pub fn set_ks(&mut self, ks: f32) {
        self.ks = [ks; 3];
        self.is_dull = ks == 0.0;
    }

    /// Lets a mesh's vertex colours stand in place of its own colour.
    pub fn take_vertex_colours(&mut self) {
        self.colour = [1.0; 3];
        self.patterns.get_or_insert_default().vertex_colours = true;
    }

    /// The same colours, with no light on them.
    pub fn unlit(&self) -> Self {
        Self { finish: Finish::Emitter(1.0), ..self.clone() }
    }

    /// Light passes straight through some or all of it.
    pub fn is_sheer(&self) -> bool {
        self.alpha_use == AlphaUse::Opacity && self.has_alpha()
    }

    pub fn has_alpha(&self) -> bool {
        self.opacity < 1.0 || self.patterns.as_ref().is_some_and(|it| it.opacity.is_some() || it.vertex_opacity)
    }

    pub fn is_see_through(&self) -> bool {
        self.finish == Finish::Glass || self.is_sheer()
    }
}

impl Default for Material {
    fn default() -> Self {
        Self { roughness: Textured::given(0.5), ..Self::coloured(Self::LIGHT_GREY) }
    }
}

impl Default for Patterns {
    fn default() -> Self {
        Self {
            checker: None,
            texture: None,
            bump: None,
            bump_depth: 1.0,
            normal: None,
            normal_depth: 1.0,
            glow: None,
            opacity: None,
            cutoff: None,
            tile: 1.0,
            vertex_colours: false,
            vertex_opacity: false,
            in_light: false,
        }
    }
}
