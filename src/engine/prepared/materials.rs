//! A scene's materials as rows, for kernels to gather.

use super::physical::{self, PHYSICAL_FIELDS};
use super::pictures::Pictures;
use super::{Paint, PhysicalField, feature};
use crate::assets::mesh::Row;
use crate::base::simd::*;
use crate::scene::{AlphaMode, Finish, Material, Materials, Patterns};

/// The rows of one material. Colours are as written.
#[derive(Clone, Copy)]
pub(crate) enum Field {
    /// Red, green and blue, and the bits of its [`feature`]s.
    Colour,
    /// kd, the square of the cosine below which the highlight is too faint to show, and the opacity.
    Weights,
    /// ks, and the shininess.
    Highlight,
    /// The share that is a mirror, the fuzz, and the index of refraction.
    Optics,
    /// The glow, and how much of its colour an emitter gives off.
    Emission,
    /// [`Self::Colour`], with the colour as linear light.
    Light,
}

const FIELDS: usize = 6;

/// Material 0 is the default.
#[derive(Clone)]
pub(crate) struct MaterialTable {
    rows: Vec<[Row; FIELDS]>,
    /// Empty under Phong's model.
    physical_rows: Vec<[Row; PHYSICAL_FIELDS]>,
    paints: Vec<Option<Box<Paint>>>,
    pictures: Pictures,
    model: Materials,
}

impl MaterialTable {
    pub(super) fn new(model: Materials) -> Self {
        let mut table = Self {
            rows: Vec::new(),
            physical_rows: Vec::new(),
            paints: Vec::new(),
            pictures: Pictures::default(),
            model,
        };
        table.add(&[Material::default()]);
        table
    }

    /// Returns the index of the first.
    pub(super) fn add(&mut self, materials: &[Material]) -> u32 {
        let first = self.len() as u32;
        let count = self.len() + materials.len();
        self.rows.resize(count, Default::default());
        self.physical_rows.resize(if self.model == Materials::Pbr { count } else { 0 }, Default::default());
        self.paints.resize(count, None);
        (first..).zip(materials).for_each(|(index, material)| self.replace(index, material));
        first
    }

    pub(super) fn replace(&mut self, index: u32, material: &Material) {
        let index = index as usize;
        let values = (self.model == Materials::Pbr).then(|| material.as_physical());
        let may_vary = material.patterns.is_some() || values.is_some();
        let paint = if may_vary { Paint::of(material, values.as_ref()) } else { None };
        let features = match &values {
            Some(values) => {
                self.physical_rows[index] = physical::rows_for(material, values);
                physical::features_of(material, values) | if paint.is_some() { feature::PATTERNED } else { 0 }
            }
            None => features_of(material),
        };
        self.rows[index] = rows_for(material, features);
        paint.iter().for_each(|paint| self.pictures.add(paint));
        self.paints[index] = paint;
    }

    /// Makes every picture ready to be read.
    pub fn prepare_pictures(&self, is_linear: bool) {
        self.pictures.prepare(is_linear);
    }

    pub(super) fn len(&self) -> usize {
        self.rows.len()
    }

    #[inline(always)]
    pub fn row(&self, material: u32, field: Field) -> &Row {
        &self.rows[material as usize][field as usize]
    }

    #[inline(always)]
    pub fn features(&self, material: u32) -> u32 {
        self.row(material, Field::Colour)[3].to_bits()
    }

    #[inline(always)]
    pub fn paint(&self, material: u32) -> Option<&Paint> {
        self.paints[material as usize].as_deref()
    }

    /// [`Self::gather`], under the physically based model.
    #[inline(always)]
    pub fn gather_physical<S: Simd>(&self, material: U<S>, field: PhysicalField) -> (V3<S>, F<S>) {
        rows_of(self.physical_rows.as_flattened(), material * PHYSICAL_FIELDS as u32 + field as u32)
    }

    /// The first three numbers of a field of each lane's material, and the fourth.
    #[inline(always)]
    pub fn gather<S: Simd>(&self, material: U<S>, field: Field) -> (V3<S>, F<S>) {
        rows_of(self.rows.as_flattened(), (material << 2) + (material << 1) + field as u32)
    }
}

const _: () = assert!(FIELDS == 6, "`gather` multiplies by six");

fn rows_for(material: &Material, features: u32) -> [Row; FIELDS] {
    let row = |[red, green, blue]: [f32; 3], fourth: f32| [red, green, blue, fourth];
    let (emit, reflect) = match material.finish {
        Finish::Emitter(strength) => (strength, 0.0),
        _ => (0.0, material.reflect),
    };
    [
        row(material.colour, f32::from_bits(features)),
        [material.kd, faintest_highlight(material), material.opacity, 0.0],
        row(material.ks, material.shininess),
        [reflect, material.fuzz, material.ior, 0.0],
        row(material.glow, emit),
        row(decoded(material.colour), f32::from_bits(features)),
    ]
}

/// The square of the cosine at which the highlight is a fiftieth of a level, with its sign.
fn faintest_highlight(material: &Material) -> f32 {
    const FAINT: f32 = 1.0 / (50.0 * 255.0);
    match (material.ks.into_iter().fold(0.0, f32::max), material.shininess) {
        (0.0, _) => f32::MAX,
        // Even 0 to the power 0 is 1.
        (_, 0.0) => -2.0,
        // A bound from below, since eˣ ≥ 1 + x. Unlike `powf`, it rounds alike on every system.
        (ks, shininess) => {
            let octaves = ((FAINT / ks).to_bits() >> 23) as f32 - 127.0;
            (1.0 + 2.0 * octaves * std::f32::consts::LN_2 / shininess).max(0.0)
        }
    }
}

fn features_of(material: &Material) -> u32 {
    let default = Material::coloured(material.colour);
    let has_own_weights = (material.kd, material.ks, material.shininess) != (default.kd, default.ks, default.shininess);
    let is_blended = material.physical.as_ref().is_some_and(|physical| physical.alpha_mode == AlphaMode::Blend);
    let has_lone_colour_map = matches!(
        material.patterns.as_deref(),
        Some(Patterns {
            texture: Some(_),
            checker: None,
            bump: None,
            normal: None,
            glow: None,
            opacity: None,
            vertex_colours: false,
            in_light: false,
            ..
        })
    );
    feature::those_that_hold([
        (material.finish == Finish::Metal, feature::METAL),
        (material.finish == Finish::Glass, feature::GLASS),
        (matches!(material.finish, Finish::Emitter(_)), feature::EMITTER | feature::GLOWING),
        (material.reflect > 0.0, feature::MIRROR),
        (material.is_sheer(), feature::SHEER),
        (material.is_sheer() && is_blended, feature::BLENDS_LIGHT),
        (material.glow != [0.0; 3], feature::GLOWING),
        (material.patterns.is_some() && !has_lone_colour_map, feature::PATTERNED),
        (has_lone_colour_map, feature::COLOUR_MAP),
        (material.per_polygon, feature::PER_POLYGON),
        (has_own_weights, feature::OWN_WEIGHTS),
    ])
}
