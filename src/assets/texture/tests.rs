use image::{Rgba, RgbaImage};

use super::*;
use crate::base::simd::*;

fn grey(width: u32, height: u32, level: impl Fn(u32, u32) -> u8) -> Texture {
    Texture::new(RgbaImage::from_fn(width, height, |x, y| Rgba([level(x, y), level(x, y), level(x, y), 255])))
}

/// What every vector level agrees on.
fn read(texture: &Texture, layer: Layer, centre: [f32; 2], spans: [[f32; 2]; 2], clamp: bool) -> [f32; 3] {
    let results: Vec<_> = Level::available()
        .map(|level| {
            dispatch!(level, simd => {
                let all = |pair: [f32; 2]| pair.map(|value| splat(simd, value));
                let product = |a: usize, b: usize| spans[0][a] * spans[0][b] + spans[1][a] * spans[1][b];
                let squares = all([product(0, 0), product(1, 1)]);
                let footprint = Footprint { centre: all(centre), squares, mixed: splat(simd, product(0, 1)) };
                Texture::filtered_together([(texture, layer)].into_iter(), &footprint, Addressing::clamped_if(clamp), 1)[0].lane(0)
            })
        })
        .collect();
    assert!(results.iter().all(|result| *result == results[0]), "{results:?}");
    results[0]
}

const POINT: [[f32; 2]; 2] = [[0.0; 2]; 2];
const WHOLE: [[f32; 2]; 2] = [[9.0, 0.0], [0.0, 9.0]];

#[track_caller]
fn assert_near(found: f32, expected: f32) {
    assert!((found - expected).abs() < 0.005, "{found} is not {expected}");
}

#[test]
fn the_edge_blends_with_the_far_side_unless_it_is_clamped() {
    let texture = grey(2, 1, |x, _| 255 * x as u8);
    for (u, repeated, clamped) in [(0.25, 0.0, 0.0), (0.625, 0.75, 0.75), (1.0, 0.5, 1.0), (-0.25, 1.0, 0.0)] {
        assert_near(read(&texture, Layer::Colour, [u, 0.5], POINT, false)[0], repeated);
        assert_near(read(&texture, Layer::Colour, [u, 0.5], POINT, true)[0], clamped);
    }
}

#[test]
fn a_distant_picture_of_any_size_is_its_mean() {
    for (width, height) in [(1, 1), (7, 5), (16, 3), (1, 9)] {
        let texture = grey(width, height, |x, y| if x == width - 1 && y == 0 { 255 } else { 0 });
        for layer in [Layer::Colour, Layer::Light, Layer::Opacity] {
            assert_near(read(&texture, layer, [0.3, 0.6], WHOLE, false)[0], 1.0 / (width * height) as f32);
        }
    }
}

#[test]
fn a_long_footprint_keeps_stripes_along_it_and_evens_those_across() {
    let texture = grey(64, 64, |x, _| 255 * (x % 2) as u8);
    let (texel, on_white) = (1.0 / 64.0, [33.5 / 64.0, 0.5]);
    assert_near(read(&texture, Layer::Colour, on_white, [[texel, 0.0], [0.0, 8.0 * texel]], false)[0], 1.0);
    assert_near(read(&texture, Layer::Colour, on_white, [[8.0 * texel, 0.0], [0.0, texel]], false)[0], 0.5);
}

#[test]
fn slopes_rise_toward_white_with_v_upward() {
    let texture = grey(32, 16, |x, y| (4 * x + 6 * y) as u8);
    let [across, up, _] = read(&texture, Layer::Slopes, [0.5, 0.5], POINT, false);
    assert_near(across, 4.0 * 32.0 / 255.0);
    assert_near(up, -6.0 * 16.0 / 255.0);
}

#[test]
fn opacity_is_alpha_where_there_is_any() {
    let texture = Texture::new(RgbaImage::from_pixel(2, 2, Rgba([255, 255, 255, 51])));
    assert_near(read(&texture, Layer::Opacity, [0.5; 2], POINT, false)[0], 0.2);
}

#[test]
fn numbers_that_are_not_finite_still_read_the_picture() {
    for bad in [f32::NAN, f32::INFINITY, -3e38] {
        assert_near(read(&grey(5, 3, |_, _| 51), Layer::Colour, [bad; 2], [[bad; 2]; 2], false)[0], 0.2);
    }
}
