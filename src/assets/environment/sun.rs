//! Finding a sun in a picture, so that it can cast a shadow as a light does.

use nalgebra::Vector3;
use serde::{Deserialize, Serialize};

use super::light_map::LightMap;
use super::sphere::{Grid, luminance};

/// A sun lies within this many degrees of its brightest texel, and gives more than this share of all the light.
const RADIUS: f32 = 2.5;
const LEAST_SHARE: f32 = 0.2;

#[derive(Serialize, Deserialize)]
pub(super) struct Sun {
    /// The unit vector toward it.
    pub direction: Vector3<f32>,
    /// On a surface square to it.
    pub irradiance: [f32; 3],
    /// The picture with the hole filled.
    pub rest: LightMap,
}

impl Sun {
    /// `total` is the luminance of the whole picture, times its solid angle.
    pub fn find(picture: &LightMap, brightest: [usize; 2], total: f32) -> Option<Self> {
        let grid = picture.grid;
        let radius = RADIUS.to_radians();
        let texel_size = grid.polar_angle(1.0).max(std::f32::consts::TAU / grid.width as f32);
        if texel_size > 2.0 * radius {
            return None;
        }
        let [disc, ring] = texels_round(grid, brightest, [radius, radius + radius.max(1.5 * texel_size)]);

        // The sun is what the disc has above the mean of the ring.
        let light_of = |&[column, row]: &[usize; 2]| Vector3::from(picture.texel(column, row));
        let sky = ring.iter().map(light_of).sum::<Vector3<f32>>() / ring.len().max(1) as f32;
        let mut irradiance = Vector3::zeros();
        let mut direction = Vector3::zeros();
        for texel @ &[column, row] in &disc {
            let excess = (light_of(texel) - sky).sup(&Vector3::zeros()) * grid.solid_angle(row);
            irradiance += excess;
            direction += grid.direction(column, row) * (luminance(excess.into()) / total);
        }
        (luminance(irradiance.into()) > LEAST_SHARE * total).then(|| Self {
            direction: direction.normalize(),
            irradiance: irradiance.into(),
            rest: picture.dimmed(&disc, sky.into()),
        })
    }
}

/// Those within the first angle of one, and the others within the second.
fn texels_round(grid: Grid, [column, row]: [usize; 2], angles: [f32; 2]) -> [Vec<[usize; 2]>; 2] {
    let middle = grid.direction(column, row);
    let reach = (angles[1] / grid.polar_angle(1.0)).ceil() as usize;
    let cosines = angles.map(f32::cos);
    let mut texels = [Vec::new(), Vec::new()];
    for row in row.saturating_sub(reach)..grid.height.min(row + reach + 1) {
        // Away from the brightest texel's column, the angle only grows.
        let zone_of = |column: usize| {
            let cosine = grid.direction(column, row).dot(&middle);
            Some((column, cosines.iter().position(|&least| cosine >= least)?))
        };
        let rightward = (0..grid.width.div_ceil(2)).map_while(|step| zone_of((column + step) % grid.width));
        let leftward = (1..=grid.width / 2).map_while(|step| zone_of((column + grid.width - step) % grid.width));
        rightward.chain(leftward).for_each(|(column, zone)| texels[zone].push([column, row]));
    }
    texels
}
