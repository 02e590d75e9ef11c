//! What the user chooses of forward shading.

use crate::engine::world::{Anchor, Light};
use crate::scene::Point;

/// The look of pyrender, for [`Settings::forward_shading`](crate::Settings::forward_shading).
///
/// It takes materials from [`MetallicRoughness`](crate::MetallicRoughness), and lights that are
/// [punctual](crate::Light::punctual). Normals are not turned toward the eye, and a surface without them faces it.
/// Vertex colours multiply the light, and are not decoded.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct ForwardShading {
    pub(super) look: Look,
    pub(super) eye: Point,
    pub(super) background: [f32; 4],
    sun_shadows: bool,
    spot_shadows: bool,
    point_shadows: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Look {
    Lit,
    Flat,
    Plain,
}

impl ForwardShading {
    /// Cook and Torrance's highlight over Lambert's term, under a gamma of 2.2. It is seen from the point `eye`, even
    /// by parallel rays.
    pub fn lit(eye: [f64; 3]) -> Self {
        Self {
            look: Look::Lit,
            eye: eye.into(),
            background: [0.0, 0.0, 0.0, 1.0],
            sun_shadows: false,
            spot_shadows: false,
            point_shadows: false,
        }
    }

    /// The base colour times its texture and the vertex colours, with no light or curve.
    pub fn flat() -> Self {
        Self { look: Look::Flat, ..Self::lit([0.0; 3]) }
    }

    /// The base colour alone.
    pub fn plain() -> Self {
        Self { look: Look::Plain, ..Self::flat() }
    }

    /// Red, green, blue and alpha. The default is opaque black.
    pub fn background(self, rgba: [f32; 4]) -> Self {
        Self { background: rgba.map(|level| if level > 0.0 { level.min(1.0) } else { 0.0 }), ..self }
    }

    /// Whether suns cast shadows. By default they do not.
    pub fn sun_shadows(self, sun_shadows: bool) -> Self {
        Self { sun_shadows, ..self }
    }

    /// Whether spot lights cast shadows. By default they do not.
    pub fn spot_shadows(self, spot_shadows: bool) -> Self {
        Self { spot_shadows, ..self }
    }

    /// Whether point lights cast shadows. By default they do not.
    pub fn point_shadows(self, point_shadows: bool) -> Self {
        Self { point_shadows, ..self }
    }

    pub(crate) fn is_lit(&self) -> bool {
        self.look == Look::Lit
    }

    pub(crate) fn has_shadows(&self) -> bool {
        self.is_lit() && (self.sun_shadows || self.spot_shadows || self.point_shadows)
    }

    pub(super) fn is_shadowed(&self, light: &Light) -> bool {
        match light.anchor {
            Anchor::Along(_) => self.sun_shadows,
            Anchor::At(_) if light.is_spot() => self.spot_shadows,
            Anchor::At(_) => self.point_shadows,
        }
    }
}
