//! Animations: their keys, and the values between them.

use nalgebra::Vector4;

use super::json::{self, Whole, find};
use super::store::Store;
use crate::formats::fault::Fault;
use crate::scene::Clip;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Property {
    Translation,
    Rotation,
    Scale,
    Weights,
}

#[derive(Clone, Copy, PartialEq)]
enum Interpolation {
    Step,
    Linear,
    /// Each key is a tangent in, a value, and a tangent out.
    Cubic,
}

pub(super) struct Channel {
    pub node: usize,
    pub property: Property,
    interpolation: Interpolation,
    /// There is at least one.
    times: Vec<f32>,
    values: Vec<f32>,
    /// The numbers in one value.
    width: usize,
}

/// A clip lasts from 0 to its latest key. One that is not played need not be sound.
pub(super) fn list(store: &Store) -> Vec<Clip> {
    let last_key = |sampler: &json::Sampler| {
        let times = store.accessor(sampler.input).ok()?;
        Some(times.row(times.count.checked_sub(1)?, [0.0; 4])[0]).filter(|time| time.is_finite())
    };
    let clip = |animation: &json::Animation| {
        let seconds = animation.samplers.iter().filter_map(last_key).fold(0.0, f32::max);
        // By way of its digits, 1.16 stays 1.16.
        Clip { name: animation.name.clone().unwrap_or_default(), seconds: seconds.to_string().parse().unwrap_or(0.0) }
    };
    store.gltf.animations.iter().map(clip).collect()
}

/// Those of a clip that move nodes or weights.
pub(super) fn channels(store: &Store, clip: usize) -> Result<Vec<Channel>, Fault> {
    let animation = &store.gltf.animations[clip];
    let mut channels = Vec::new();
    for json::Channel { sampler: index, target } in &animation.channels {
        let (property, least_width) = match target.path.as_str() {
            "translation" => (Property::Translation, 3),
            "rotation" => (Property::Rotation, 4),
            "scale" => (Property::Scale, 3),
            "weights" => (Property::Weights, 0),
            _ => continue,
        };
        let Some(Whole(node)) = target.node else { continue };
        find(&store.gltf.nodes, "nodes", Whole(node))?;
        let sampler = find(&animation.samplers, &format!("animations[{clip}].samplers"), *index)?;
        let (interpolation, per_key) = match sampler.interpolation.as_deref() {
            Some("STEP") => (Interpolation::Step, 1),
            Some("CUBICSPLINE") => (Interpolation::Cubic, 3),
            _ => (Interpolation::Linear, 1),
        };
        let times = store.numbers(sampler.input)?;
        let values = store.numbers(sampler.output)?;
        let Some(width) = values.len().checked_div(per_key * times.len()) else { continue };
        if width < least_width {
            return Err(Fault::damaged(format!("animations[{clip}].samplers[{}] has fewer values than keys", index.0)));
        }
        let width = if property == Property::Weights { width } else { least_width };
        channels.push(Channel { node, property, interpolation, times, values, width });
    }
    Ok(channels)
}

impl Channel {
    /// It holds its end values outside its own keys. A rotation is not yet of unit length.
    pub fn at(&self, seconds: f64) -> Vec<f64> {
        let is_cubic = self.interpolation == Interpolation::Cubic;
        let row = |row: usize| self.values[row * self.width..][..self.width].iter().map(|&number| f64::from(number));
        let value = |key: usize| row(if is_cubic { 3 * key + 1 } else { key });

        // Find the keys on either side. The time is rounded as theirs were, so that it can fall on one.
        let next = self.times.partition_point(|&time| time <= seconds as f32);
        if next == 0 || next == self.times.len() || self.interpolation == Interpolation::Step {
            return value(next.saturating_sub(1)).collect();
        }
        let span = f64::from(self.times[next]) - f64::from(self.times[next - 1]);
        let t =
            Some((seconds - f64::from(self.times[next - 1])) / span).filter(|t| *t > 0.0).map_or(0.0, |t| t.min(1.0));
        let ends = value(next - 1).zip(value(next));

        if is_cubic {
            let tangents = row(3 * next - 1).zip(row(3 * next));
            let hermite = |((a, b), (out, into)): ((f64, f64), (f64, f64))| {
                a + (b - a) * t * t * (3.0 - 2.0 * t) + span * t * (1.0 - t) * ((1.0 - t) * out - t * into)
            };
            ends.zip(tangents).map(hermite).collect()
        } else if self.property == Property::Rotation {
            let [a, b] = [next - 1, next]
                .map(|key| Vector4::from_iterator(value(key)).try_normalize(0.0).unwrap_or(Vector4::w()));
            slerp(&a, &b, t).as_slice().to_vec()
        } else {
            ends.map(|(a, b)| a + (b - a) * t).collect()
        }
    }
}

/// The shorter way from one unit quaternion to another, at an even speed (Shoemake 1985), and of any length.
fn slerp(a: &Vector4<f64>, b: &Vector4<f64>, t: f64) -> Vector4<f64> {
    let b = if a.dot(b) < 0.0 { -b } else { *b };
    let angle = a.dot(&b).min(1.0).acos();
    if angle < 1e-6 { a.lerp(&b, t) } else { a * ((1.0 - t) * angle).sin() + b * (t * angle).sin() }
}
