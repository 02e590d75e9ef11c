//! The stage for a bare model: a camera that frames it, and lights from several sides.

use std::sync::Arc;

use nalgebra::{Matrix3, Vector2};
use rayon::prelude::*;

use super::{
    Camera, Direction, Finish, Light, Material, Model, Object, Point, Scene, Shape, Trs, Vector, frame_facing,
};

/// The field of view across the picture's longer side, in degrees: narrow enough to distort little.
const LENS: f64 = 30.0;
/// The share of the tighter side that the model fills.
const FILL: f64 = 0.9;
const AMBIENT: f32 = 0.22;
/// Key, fill and rim: where each stands (right, up, away from the camera), its ratio and its colour.
const LIGHTS: [([f64; 3], f32, [f32; 3]); 3] = [
    ([-0.45, 0.6, -0.75], 0.72, [1.0, 0.97, 0.92]),
    ([0.8, -0.15, -0.6], 0.28, [0.86, 0.92, 1.0]),
    ([0.55, 0.6, 0.6], 0.25, [1.0, 1.0, 1.0]),
];
/// In radii of the model: far enough to light it evenly.
const LIGHT_DISTANCE: f64 = 8.0;
/// A colour whose brightest channel is below this would vanish against the black background.
const DARKEST: f32 = 0.2;
/// The same, for a model that has no brighter colour to show its shape.
const DARKEST_ALONE: f32 = 0.35;
/// Mirrors and glass have only the black background to show, so at least this share of them is matte.
const LEAST_MATTE: f32 = 0.6;
/// Fewer vertices than this are not worth another thread.
const VERTICES_PER_TASK: usize = 1 << 14;

/// The side from which a bare model is seen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Side {
    Front,
    Back,
    Left,
    Right,
    Top,
    Bottom,
    #[default]
    Iso,
}

/// The axis of a model that points up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Up {
    Y,
    Z,
}

/// How a bare model is shown.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Staging {
    pub side: Side,
    /// `None` for what is usual in the model's format.
    pub up: Option<Up>,
    pub ortho: bool,
    /// In place of its materials.
    pub colour: Option<super::Rgb>,
    /// The number of steps in one whole turn.
    pub turntable: Option<u32>,
}

impl Scene {
    /// Shows `model` from +x, +y, +z in a picture whose width is `aspect` times its height.
    pub(crate) fn staging(model: &Model, aspect: f64) -> Self {
        let has_bright_vertices = model.mesh().geometry.colours.as_flattened().iter().any(|&level| level >= DARKEST);
        // The first slot is for faces with no material, which a model with materials seldom has.
        let is_dark = model.materials[1..].iter().all(|it| it.colour.iter().all(|&level| level < DARKEST_ALONE));
        let (darkest, mut materials) = (if is_dark { DARKEST_ALONE } else { DARKEST }, model.materials.clone());
        materials.iter_mut().for_each(|material| make_visible(material, darkest, has_bright_vertices));
        let model = Arc::new(model.with_materials(materials));
        let forward = Direction::new_normalize(Vector::repeat(-1.0));
        let (right, up) = frame_facing(&forward);
        let world_from_stage = Matrix3::from_columns(&[right, up, *forward]);
        let centre = model.bounds.centre();
        let radius = Some(model.bounds.reach().norm()).filter(|radius| *radius > 0.0).unwrap_or(1.0);
        let in_world = |point: Vector| centre + world_from_stage * point * radius;

        let half_view = Vector2::new(aspect, 1.0) / aspect.max(1.0) * (LENS / 2.0).to_radians().tan();
        let vertices = Vertices::new(&model, centre, world_from_stage.transpose() / radius);
        let eye = vertices.eye_framing(half_view * FILL);
        let light = |(towards, ratio, colour)| Light {
            radius: 0.0,
            line: 0,
            position: in_world(Vector::from(towards).normalize() * LIGHT_DISTANCE),
            ratio,
            colour,
        };
        Self {
            ambient: super::Ambient { ratio: AMBIENT, colour: [1.0; 3] },
            cameras: vec![Camera::new(in_world(eye), forward, 2.0 * half_view.x.atan().to_degrees())],
            lights: LIGHTS.map(light).into(),
            objects: vec![Object { shape: Shape::Model { model, placement: Trs::default() }, material: None, line: 0 }],
            ..Self::default()
        }
    }
}

fn make_visible(material: &mut Material, darkest: f32, has_bright_vertices: bool) {
    if material.finish == Finish::Glass {
        (material.finish, material.opacity) = (Finish::Matte, LEAST_MATTE);
    }
    material.reflect = material.reflect.min(1.0 - LEAST_MATTE);
    if let Some(patterns) =
        material.patterns.as_mut().filter(|patterns| patterns.vertex_colours && !has_bright_vertices)
    {
        patterns.vertex_colours = false;
        material.colour = [0.0; 3];
    }
    let brightest = material.colour.into_iter().fold(0.0, f32::max);
    if brightest < darkest {
        // A texture multiplies the colour, and would be as good as black under a dim one.
        let is_textured = material.patterns.as_ref().is_some_and(|patterns| patterns.texture.is_some());
        let lift = if is_textured { 1.0 } else { darkest } - brightest;
        material.colour = material.colour.map(|level| level + lift);
    }
}

/// The vertices that faces use, in stage space: x right, y up, z away, and the model inside the unit ball.
struct Vertices<'a> {
    model: &'a Model,
    used: Vec<bool>,
    centre: Point,
    stage_from_centred: Matrix3<f64>,
}

impl<'a> Vertices<'a> {
    fn new(model: &'a Model, centre: Point, stage_from_centred: Matrix3<f64>) -> Self {
        let geometry = &model.mesh().geometry;
        let mut used = vec![false; geometry.positions.len()];
        for &corner in geometry.triangles.iter().flat_map(|triangle| &triangle[..3]) {
            used[corner as usize] = true;
        }
        Self { model, used, centre, stage_from_centred }
    }

    /// The nearest eye that sees every vertex within the tangents `half_view`, and sees them centred.
    fn eye_framing(&self, half_view: Vector2<f64>) -> Vector {
        /// Keeps the eye outside a model that has next to no breadth.
        const NEAREST: f64 = -1.1;

        // Push each side of the view pyramid in until it touches; opposite sides then meet at the eye.
        let touching = self.outermost(|point, axis, sign| sign * point[axis] - half_view[axis] * point.z);
        let meeting = |axis: usize| {
            let [low, high] = touching[axis];
            let depth = (low.z + high.z - (high[axis] - low[axis]) / half_view[axis]) / 2.0;
            ((low[axis] + high[axis] - half_view[axis] * (high.z - low.z)) / 2.0, depth)
        };
        let ((x, z_for_width), (y, z_for_height)) = (meeting(0), meeting(1));
        let eye = Vector::new(x, y, z_for_width.min(z_for_height).min(NEAREST));

        // The looser side's outline differs from that far back, so slide until its margins are equal too.
        let outline = self.outermost(|point, axis, sign| sign * (point[axis] - eye[axis]) / (point.z - eye.z));
        let middle = |axis: usize| {
            let [low, high] = outline[axis];
            let (low_depth, high_depth) = (low.z - eye.z, high.z - eye.z);
            (low[axis] * high_depth + high[axis] * low_depth) / (low_depth + high_depth)
        };
        Vector::new(middle(0), middle(1), eye.z)
    }

    /// For x and y, the vertices with the greatest `measure(vertex, axis, sign)` at signs −1 and +1.
    fn outermost(&self, measure: impl Fn(&Vector, usize, f64) -> f64 + Sync) -> [[Vector; 2]; 2] {
        const SIDES: [(usize, f64); 4] = [(0, -1.0), (0, 1.0), (1, -1.0), (1, 1.0)];
        let shift = self.model.origin - self.centre;
        let [left, right, bottom, top] = (&self.model.mesh().geometry.positions, &self.used)
            .into_par_iter()
            .with_min_len(VERTICES_PER_TASK)
            .filter(|(_, used)| **used)
            .map(|(&[x, y, z, _], _)| {
                let point = self.stage_from_centred * (Vector::new(x.into(), y.into(), z.into()) + shift);
                SIDES.map(|(axis, sign)| (measure(&point, axis, sign), point))
            })
            .reduce(
                || [(f64::NEG_INFINITY, Vector::zeros()); 4],
                // A tie goes to the earlier vertex, however the work was split.
                |earlier, later| std::array::from_fn(|i| if later[i].0 > earlier[i].0 { later[i] } else { earlier[i] }),
            )
            .map(|(_, point)| point);
        [[left, right], [bottom, top]]
    }
}

#[cfg(test)]
mod tests {
    use super::super::{Bounds, Map, Patterns};
    use super::*;
    use crate::mesh::Geometry;
    use crate::texture::Texture;

    #[test]
    fn patterns_are_kept_and_black_is_lifted() {
        let staged = |colour, patterns, has_bright_vertices| {
            let mut material = Material { patterns: Some(Box::new(patterns)), ..Material::coloured([colour; 3]) };
            make_visible(&mut material, DARKEST, has_bright_vertices);
            (material.colour[0], material.patterns.unwrap().vertex_colours)
        };
        let texture = Some(Map::new(Arc::new(Texture::new(image::RgbaImage::new(1, 1)))));
        let textured = Patterns { texture, ..Patterns::default() };
        let painted = Patterns { vertex_colours: true, ..Patterns::default() };
        assert_eq!(staged(0.0, Patterns::default(), false), (DARKEST, false));
        assert_eq!(staged(0.5, textured.clone(), false), (0.5, false));
        assert_eq!(staged(0.0, textured, false), (1.0, false));
        assert_eq!(staged(0.5, painted.clone(), true), (0.5, true));
        assert_eq!(staged(0.5, painted, false), (DARKEST, false));
    }

    #[test]
    fn the_projected_outline_is_centred_and_fills_the_tighter_side() {
        let mut random = fastrand::Rng::with_seed(1);
        for (scale, aspect) in [(1.0, 1.0), (1e-9, 0.25), (1e9, 16.0 / 9.0), (3.0, 5.0)] {
            let origin = Point::new(500.0, -70.0, 9.0) * f64::from(scale);
            let positions: Vec<_> =
                (0..9).map(|_| [1.0, 2.0, 3.0, 0.0].map(|side| side * scale * random.f32())).collect();
            let points: Vec<_> =
                positions.iter().map(|&[x, y, z, _]| origin + Vector::new(x.into(), y.into(), z.into())).collect();
            let geometry = Geometry {
                positions,
                triangles: vec![[0, 1, 2, 0], [3, 4, 5, 0], [6, 7, 8, 0]],
                ..Geometry::default()
            };
            let model =
                Model::new(geometry, origin, Bounds::of_points(points.clone()).unwrap(), vec![Material::default()]);

            let camera = Scene::staging(&model, aspect).cameras[0];
            let clip_from_eye_centred = camera.clip_from_view(aspect) * camera.view_from_eye_centred();
            let projected =
                points.iter().map(|point| clip_from_eye_centred.transform_point(&(point - camera.position).into()));
            let outline = Bounds::of_points(projected).unwrap();
            assert!(outline.centre().coords.xy().norm() < 0.01, "{outline:?}");
            assert!((outline.reach().xy().max() - FILL).abs() < 1e-3, "{outline:?}");
        }
    }
}
