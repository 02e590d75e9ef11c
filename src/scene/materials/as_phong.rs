//! The Phong material that stands for one of glTF's.

use std::sync::Arc;

use super::{AlphaMode, Finish, Material, Patterns, Physical};
use crate::base::simd::encoded;

/// What a mesh's vertices have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum VertexColours {
    None,
    Opaque,
    WithAlpha,
}

impl Physical {
    pub fn as_phong(self: &Arc<Self>, vertex_colours: VertexColours) -> Material {
        let is_lit = !self.is_unlit;
        let has_alpha = self.alpha_mode != AlphaMode::Opaque;
        let is_tinted = self.base.factor != [1.0; 3] || self.is_unlit;
        let mut patterns = Patterns {
            texture: self.base.map.clone(),
            normal: self.normal.map.clone().filter(|_| is_lit),
            glow: self.emission.map.clone().filter(|_| is_lit && self.emission.factor != [0.0; 3]),
            opacity: self.base.map.clone().filter(|map| has_alpha && !map.texture.is_opaque()),
            vertex_colours: vertex_colours != VertexColours::None,
            vertex_opacity: has_alpha && vertex_colours == VertexColours::WithAlpha,
            // A picture that nothing multiplies is the same either way, and is quicker to read as it is written.
            in_light: vertex_colours != VertexColours::None || (self.base.map.is_some() && is_tinted),
            ..Patterns::default()
        };
        if patterns.normal.is_some() {
            patterns.normal_depth = self.normal.factor;
        }
        let opacity = match self.alpha_mode {
            AlphaMode::Opaque => 1.0,
            AlphaMode::Blend => self.alpha,
            AlphaMode::Mask(cutoff) => {
                let varies = patterns.opacity.is_some() || patterns.vertex_opacity;
                patterns.cutoff = varies.then(|| cutoff / self.alpha.max(f32::MIN_POSITIVE));
                f32::from(self.alpha >= cutoff)
            }
        };
        let finish = self.finish();
        Material {
            ks: [0.2 * (1.0 - self.roughness.factor); 3],
            shininess: (2.0 / self.roughness.factor.powi(4) - 2.0).clamp(2.0, 1000.0),
            finish,
            fuzz: if finish == Finish::Metal { self.roughness.factor } else { 0.0 },
            ior: if self.thickness.factor > 0.0 { self.ior.max(1.0) } else { 1.0 },
            glow: if is_lit { encoded(self.emission.factor) } else { [0.0; 3] },
            opacity,
            is_one_sided: !self.is_double_sided,
            physical: Some(Arc::clone(self)),
            patterns: (patterns != Patterns::default()).then(|| Box::new(patterns)),
            ..Material::coloured(encoded(self.base.factor))
        }
    }

    fn finish(&self) -> Finish {
        if self.is_unlit {
            Finish::Emitter(1.0)
        } else if self.metallic.factor > 0.5 && self.roughness.factor < 0.3 && self.metallic.map.is_none() {
            Finish::Metal
        } else if self.transmission.factor > 0.5 {
            Finish::Glass
        } else {
            Finish::Matte
        }
    }
}
