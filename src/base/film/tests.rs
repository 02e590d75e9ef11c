use super::*;
use crate::base::simd::*;

fn developed(development: Development, light: [f32; 3], alpha: f32) -> [u8; 4] {
    let on_level = |level: Level| {
        dispatch!(level, simd => {
            let radiance = Radiance { light: V3::splat(simd, light), clear: splat(simd, 1.0 - alpha) };
            (development.pixels(development.exposed(radiance))[0] ^ (0xFF << 24)).to_le_bytes()
        })
    };
    let results: Vec<_> = Level::available().map(on_level).collect();
    assert!(results.iter().all(|result| *result == results[0]), "{results:?}");
    results[0]
}

#[test]
fn light_is_rounded_to_the_nearest_level_and_cut_off_at_both_ends() {
    assert_eq!(developed(Development::default(), [100.4 / 255.0, 100.6 / 255.0, 8.0], 1.0), [100, 101, 255, 255]);
    assert_eq!(developed(Development::default(), [-1.0, 0.0, f32::INFINITY], 1.0), [0, 0, 255, 255]);
}

#[test]
fn linear_light_is_exposed_and_then_takes_the_srgb_curve() {
    let exposure = Some(Exposure { gain: 4.0, tone: Tone::None });
    let development = Development { is_finished: false, exposure, is_linear: true, is_transparent: false };
    assert_eq!(developed(development, [0.045, 0.125, 0.0005], 1.0), [118, 188, 7, 255]);
}

#[test]
fn a_partly_covered_pixel_has_the_colour_of_a_whole_one_under_any_curve() {
    for tone in [Tone::None, Tone::Aces] {
        let exposure = Some(Exposure { gain: 1.0, tone });
        let development = Development { is_finished: false, exposure, is_linear: true, is_transparent: true };
        let [red, green, blue, _] = developed(development, [0.8, 0.4, 0.1], 1.0);
        assert_eq!(developed(development, [0.2, 0.1, 0.025], 0.25), [red, green, blue, 64]);
    }
}

#[test]
fn sums_are_not_cut_off_and_leave_out_what_is_not_a_number() {
    let simd = Level::portable();
    let mut sums = RadianceBuffer::default();
    sums.set_black(2);
    let mut light = splat(simd, 3.0);
    light[1] = f32::NAN;
    sums.scatter(U::splat(simd, 18), &Radiance::opaque(V3::grey(light)), 0b1111);
    assert_eq!([sums.get(simd, 1).light.lane(2), sums.get(simd, 0).light.lane(2)], [[9.0; 3], [0.0; 3]]);
}

#[test]
fn a_tile_lands_where_it_meets_the_picture_without_its_margin() {
    let outputs = Outputs::of(&[Output::Rgb, Output::Ids]);
    let tile = Region { corner: [10, 20], size: [42, 6] };
    let area = Region { corner: [13, 22], size: [50, 3] };
    for level in Level::available() {
        let mut film = TileFilm::default();
        film.make_room([44, 8], outputs);
        let mut image = Image::default();
        image.prepare(area, outputs, true).unwrap();
        dispatch!(level, simd => {
            for [left, top] in (0..22).map(|packet| [packet % 11 * 4, packet / 11 * 4]) {
                // Each pixel holds its own column and row in the picture.
                let words = (lane_numbers(simd) & 3) + (left + 9) + (((lane_numbers(simd) >> 2) + (top + 19)) << 8);
                film.write_packet(Output::Rgb, [left, top], [words | (55 << 24)]);
                film.write_packet(Output::Ids, [left, top], [words]);
            }
            film.copy_to(simd, &mut image.band(), outputs, &tile, 1);
        });
        for (index, [x, y]) in (0..150).map(|index| [index % 50, index / 50]).enumerate() {
            let [column, row, alpha] = if x < 39 { [x + 13, y + 22, 200] } else { [0; 3] };
            assert_eq!((image.rgb(x, y), image.alpha(x, y)), ([column as u8, row as u8, 0], alpha as u8));
            assert_eq!(image.ids()[index], column + (row << 8));
        }
    }
}
