//! A material's patterns, with the pictures that it reads in groups that share their footprints.

use crate::assets::texture::{Layer, Texture};
use crate::scene::{Map, Material, Patterns, Physical};

/// What a picture multiplies, or tilts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Role {
    Colour,
    Glow,
    Opacity,
    Normal,
    Bump,
    Metallic,
    Roughness,
    Glossiness,
    Occlusion,
    Specular,
    Reflectance,
    Transmission,
    Coat,
    CoatRoughness,
    CoatNormal,
    Sheen,
    SheenRoughness,
}

#[derive(Clone)]
pub(crate) struct Read {
    pub map: Map,
    /// `None` for a colour, which is read as the mode asks.
    pub layer: Option<Layer>,
    pub roles: Vec<Role>,
}

#[derive(Clone)]
pub(crate) struct Paint {
    pub patterns: Patterns,
    /// The maps of a group [lie alike](Map::lies_like).
    pub groups: Vec<Vec<Read>>,
    /// A bit for each set of coordinates that it takes.
    pub sets: u16,
    pub occlusion_strength: f32,
    pub coat_normal_depth: f32,
}

impl Paint {
    /// With the material's values for the physically based model, if it is to take that. `None` if nothing varies.
    pub(super) fn of(material: &Material, physical: Option<&Physical>) -> Option<Box<Self>> {
        let mut paint = Self {
            patterns: material.patterns.as_deref().cloned().unwrap_or_default(),
            groups: Vec::new(),
            sets: 0,
            occlusion_strength: physical.map_or(0.0, |it| it.occlusion.factor),
            coat_normal_depth: physical.map_or(0.0, |it| it.clearcoat_normal.factor),
        };
        if let Some(patterns) = material.patterns.as_deref() {
            paint.add_patterns(patterns);
        }
        if let Some(physical) = physical.filter(|physical| !physical.is_unlit) {
            paint.add_physical(physical);
        }
        (material.patterns.is_some() || !paint.groups.is_empty()).then(|| Box::new(paint))
    }

    fn add_patterns(&mut self, Patterns { checker, texture, bump, normal, glow, opacity, in_light, .. }: &Patterns) {
        self.sets |= u16::from(checker.is_some());
        self.add(texture, in_light.then_some(Layer::Light), Role::Colour);
        self.add(glow, None, Role::Glow);
        self.add(opacity, Some(Layer::Opacity), Role::Opacity);
        self.add(normal, Some(Layer::Colour), Role::Normal);
        self.add(bump, bump.as_ref().map(|map| Layer::of_bumps(map.addressing.is_clamped())), Role::Bump);
    }

    fn add_physical(&mut self, physical: &Physical) {
        let glossy = physical.reflectance.as_ref();
        let glossy_map = &glossy.and_then(|it| it.map.clone());
        let reflectance_map = if glossy.is_some() { glossy_map } else { &physical.specular_colour.map };
        for (map, layer, role) in [
            (&physical.metallic.map, Layer::Colour, Role::Metallic),
            (&physical.roughness.map, Layer::Colour, Role::Roughness),
            (&physical.occlusion.map, Layer::Colour, Role::Occlusion),
            (&physical.specular.map, Layer::Opacity, Role::Specular),
            (reflectance_map, Layer::Light, Role::Reflectance),
            (glossy_map, Layer::Opacity, Role::Glossiness),
            (&physical.transmission.map, Layer::Colour, Role::Transmission),
            (&physical.clearcoat.map, Layer::Colour, Role::Coat),
            (&physical.clearcoat_roughness.map, Layer::Colour, Role::CoatRoughness),
            (&physical.clearcoat_normal.map, Layer::Colour, Role::CoatNormal),
            (&physical.sheen_colour.map, Layer::Light, Role::Sheen),
            (&physical.sheen_roughness.map, Layer::Opacity, Role::SheenRoughness),
        ] {
            // A picture with no alpha would give its brightness in place of that.
            if layer != Layer::Opacity || map.as_ref().is_some_and(|map| !map.texture.is_opaque()) {
                self.add(map, Some(layer), role);
            }
        }
    }

    fn add(&mut self, map: &Option<Map>, layer: Option<Layer>, role: Role) {
        let Some(map) = map else { return };
        self.sets |= 1 << map.set;
        if let Some(read) = self.groups.iter_mut().flatten().find(|read| read.map == *map && read.layer == layer) {
            return read.roles.push(role);
        }
        let read = Read { map: map.clone(), layer, roles: vec![role] };
        match self.groups.iter_mut().find(|group| group.len() < Texture::MOST_TOGETHER && group[0].map.lies_like(map)) {
            Some(group) => group.push(read),
            None => self.groups.push(vec![read]),
        }
    }
}
