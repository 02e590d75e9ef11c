//! Mirrors, glass, lenses and global illumination, held to values that physics fixes.

mod drawing;

use std::f64::consts::PI;

use drawing::{draw, places};
use tessray::{Image, Mode, RenderError, Renderer, Scene, Settings, Specular, Tone};

const TRACING_MODES: [Mode; 3] = [Mode::Hybrid, Mode::Trace, Mode::Path];
const WHITE: &str = "255,255,255";
/// Looks at the origin of a white floor, through so narrow a lens that every pixel sees the same.
const FLOOR: &str = "C 0,1,3 0,-1,-3 0.5; pl 0,0,0 0,1,0 255,255,255";

fn small(mode: Mode) -> Settings {
    Settings::default().size(24, 24).samples(64).mode(mode)
}

/// The light that a level stands for. Only path mode uses the sRGB curve.
fn light(level: u8, mode: Mode) -> f64 {
    let value = f64::from(level) / 255.0;
    match mode {
        Mode::Path if value > 0.04045 => ((value + 0.055) / 1.055).powf(2.4),
        Mode::Path => value / 12.92,
        _ => value,
    }
}

fn mean_red(image: &Image, mode: Mode) -> f64 {
    places(image).map(|(x, y)| light(image.rgb(x, y)[0], mode)).sum::<f64>() / f64::from(image.width() * image.height())
}

#[track_caller]
fn assert_light_with(scene: &str, mode: Mode, adjust: impl Fn(Settings) -> Settings, expected: f64) {
    let actual = mean_red(&draw(scene, &adjust(small(mode))), mode);
    assert!((actual - expected).abs() < 0.004 + 0.02 * expected, "{mode:?}: {actual}, not {expected}, in {scene}");
}

#[track_caller]
fn assert_light(scene: &str, mode: Mode, expected: f64) {
    assert_light_with(scene, mode, |settings| settings, expected);
}

#[test]
fn under_an_even_sky_a_ball_shows_its_albedo_times_the_sky() {
    let (sky, grey) = (light(200, Mode::Path), light(150, Mode::Path));
    for (look, albedo) in [
        ("150,150,150", grey),
        ("150,150,150 material=metal", grey),
        ("150,150,150 material=metal fuzz=0.3", grey),
        ("255,255,255 material=glass", 1.0),
        ("255,255,255 reflect=0.5", 1.0),
    ] {
        assert_light(&format!("background 200,200,200; C 0,0,9 0,0,-1 6; sp 0,0,0 2 {look}"), Mode::Path, albedo * sky);
    }
}

#[test]
fn a_white_corner_vanishes_under_an_even_sky() {
    let scene = format!("background 170,170,170; {FLOOR}; sp 0,1,-0.6 2 {WHITE}; cy 1.2,1,0.5 0,1,0 1.5 2 {WHITE}");
    assert_light(&scene, Mode::Path, light(170, Mode::Path));
}

#[test]
fn light_in_a_closed_ball_sums_over_its_bounces() {
    let scene = "C 0,0,1 0,0,-1 50; L 0,0,0 0.15; sp 0,0,0 6 225,225,225";
    let albedo = light(225, Mode::Path);
    assert_light(scene, Mode::Path, 0.15 * albedo / (1.0 - albedo));
    assert_light_with(scene, Mode::Path, |settings| settings.bounces(1), 0.15 * (albedo + albedo * albedo));
}

#[test]
fn an_emitter_lights_a_floor_by_its_form_factor() {
    // A ball of radius r at height h gives (r/h)², and a disc r²/(r² + h²).
    assert_light(&format!("{FLOOR}; sp 0,5,0 2 {WHITE} emit=10"), Mode::Path, 10.0 / 25.0);
    assert_light(&format!("{FLOOR}; cy 0,3.5,0 0,1,0 4 1 {WHITE} emit=1.5"), Mode::Path, 1.5 * 4.0 / 13.0);
    let sine = 1.0 / 5_f64.sqrt();
    assert_light(&format!("{FLOOR}; sq 0,2,0 0,1,0 2 {WHITE} emit=2"), Mode::Path, 8.0 / PI * sine * sine.atan());
}

#[test]
fn glass_reflects_by_fresnel_and_wholly_past_the_critical_angle() {
    for mode in TRACING_MODES {
        for ior in [1.5_f64, 2.4] {
            let pane = format!("pl 0,0,0 0,1,0 {WHITE} material=glass ior={ior}");
            let above = format!("background {WHITE}; C 0,2,0 0,-1,0 1; {pane}; pl 0,-1,0 0,1,0 0,0,0");
            assert_light(&above, mode, ((ior - 1.0) / (ior + 1.0)).powi(2));
            let below = format!("C 0,-1,0 3,2,0 1; {pane}; pl 0,-3,0 0,1,0 {WHITE} emit=0.5");
            assert_light(&below, mode, 0.5);
        }
    }
}

#[test]
fn glass_bends_a_ray_by_snell() {
    // The ray meets the surface at the origin, with a sine of 0.6, and goes on with one of 0.4.
    let bent = 5.0 * 0.4_f64.asin().tan();
    for mode in TRACING_MODES {
        let target_at = |x: f64| {
            let scene = format!(
                "C -3,4,0 3,-4,0 0.2; pl 0,0,0 0,1,0 {WHITE} material=glass; sq {x},-5,0 0,1,0 0.2 {WHITE} emit=1"
            );
            mean_red(&draw(&scene, &small(mode)), mode)
        };
        assert!(target_at(bent) > 0.4 && target_at(bent + 0.2) == 0.0 && target_at(bent - 0.2) == 0.0, "{mode:?}");
    }
}

#[test]
fn glass_tints_its_shadow() {
    let scene = format!("{FLOOR} ks=0; L 0,9,0 1; sp 0,5,0 2 255,0,255 material=glass");
    let [red, green, _] = draw(&scene, &small(Mode::Hybrid)).rgb(12, 12);
    assert!(red > 200 && green == 0, "{red},{green}");
}

#[test]
fn a_ray_bounces_between_mirrors_up_to_the_limit() {
    // At 45° the ray meets a mirror at x = 1, 3 and 5, and then the glowing wall.
    let mirror = "0,1,0 0,0,0 reflect=0.8";
    let scene = format!("C 0,0,0 1,1,0 0.5; pl 0,1,0 {mirror}; pl 0,-1,0 {mirror}; pl 6,0,0 1,0,0 {WHITE} emit=1");
    for mode in TRACING_MODES {
        assert_light_with(&scene, mode, |settings| settings.bounces(3), 0.8_f64.powi(3));
        assert_light_with(&scene, mode, |settings| settings.bounces(2), 0.0);
    }
    assert_light(&scene, Mode::Raster, 0.0);
}

#[test]
fn a_lens_blurs_what_is_out_of_focus() {
    // The ball, 10 away, is 4 pixels in radius. Focused at 5, the lens spreads each point over a radius of 8.
    let fov = 2.0 * 0.1_f64.atan().to_degrees();
    for mode in TRACING_MODES {
        for (focus, expected) in [("focus=5", 4_f64.hypot(8.0)), ("focus=10", 4.0), ("", 4.0)] {
            let scene = format!("C 0,0,0 0,0,-1 {fov} aperture=1 {focus}; sp 0,0,-10 0.5 {WHITE} emit=1");
            let image = draw(&scene, &small(mode).size(32, 32));
            let moment =
                |(x, y)| light(image.rgb(x, y)[0], mode) * (f64::from(x) - 15.5).hypot(f64::from(y) - 15.5).powi(2);
            let total = mean_red(&image, mode) * 32.0 * 32.0;
            let radius = (2.0 * places(&image).map(moment).sum::<f64>() / total).sqrt();
            assert!((radius - expected).abs() < 0.5, "{mode:?} {focus}: a radius of {radius}, not {expected}");
        }
    }
}

#[test]
fn a_shade_cuts_off_its_share_of_a_ball_of_light() {
    // From the floor, the shade's edge crosses the lamp's disc `offset` radii from its middle.
    for offset in [-0.5_f64, 0.0, 0.5] {
        let shade = format!("sq {},50,0 0,1,0 20 0,0,0", 10.0 + 2.0 * offset);
        let hidden = (offset.acos() - offset * (1.0 - offset * offset).sqrt()) / PI;
        for mode in TRACING_MODES {
            assert_light(&format!("{FLOOR} ks=0; L 0,100,0 1 {WHITE} radius=4; {shade}"), mode, 1.0 - hidden);
        }
    }
}

#[test]
fn falloff_follows_the_inverse_square() {
    let scene = format!("{FLOOR} ks=0; L 0,4,0 1");
    for mode in TRACING_MODES {
        assert_light(&scene, mode, 1.0);
        assert_light_with(&scene, mode, |settings| settings.falloff(Some(2.0)), 0.25);
        let with_middle = format!("{scene}; sp 3,4,0 0.01 0,0,0");
        assert_light_with(&with_middle, mode, |settings| settings.falloff(None), 9.0 / 16.0);
    }
}

#[test]
fn each_highlight_follows_its_formula() {
    // The eye is on the normal, and the light 60° from it.
    let scene = "C 0,1,0 0,-1,0 0.5; L 1732,1000,0 1; pl 0,0,0 0,1,0 102,102,102 kd=0.5 ks=0.5 shininess=4";
    for (specular, expected) in
        [(Specular::Phong, 0.1 + 0.5 / 16.0), (Specular::Blinn, 0.1 + 0.5 * 9.0 / 16.0), (Specular::None, 0.2)]
    {
        assert_light_with(scene, Mode::Hybrid, |settings| settings.specular(specular), expected);
    }
}

#[test]
fn exposure_clamp_and_tone_shape_the_light() {
    let glowing = |emit: f64| format!("{FLOOR} emit={emit}");
    assert_light_with(&glowing(0.1), Mode::Path, |settings| settings.exposure(2.0), 0.4);
    assert_light_with(&glowing(4.0), Mode::Path, |settings| settings.exposure(-3.0), 0.5);
    assert_light_with(&glowing(4.0), Mode::Path, |settings| settings.clamp(0.3), 0.3);
    let toned = [0.2, 1.0, 2.0].map(|emit| draw(&glowing(emit), &small(Mode::Path).tone(Tone::Aces)).rgb(0, 0)[0]);
    assert!(toned[0] < toned[1] && toned[1] < toned[2] && toned[2] < 255, "{toned:?}");
}

#[test]
fn a_transparent_background_leaves_no_fringe() {
    // The square covers 12.5 by 12.5 pixels.
    let scene = format!("background 0,255,0; C 0,0,12 0,0,-1 90; sq 0,0,0 0,0,1 12.5 255,0,0 emit=1; A 0 {WHITE}");
    for mode in [Mode::Hybrid, Mode::Trace, Mode::Raster, Mode::Path] {
        let image = draw(&scene, &small(mode).transparent(true));
        let covered: f64 = places(&image).map(|(x, y)| f64::from(image.alpha(x, y)) / 255.0).sum();
        assert!((covered - 12.5 * 12.5).abs() < 1.5, "{mode:?}: {covered}");
        assert_eq!((image.alpha(0, 0), image.alpha(12, 12)), (0, 255), "{mode:?}");
        for (x, y) in places(&image).filter(|&(x, y)| image.alpha(x, y) > 0) {
            assert!(matches!(image.rgb(x, y), [250..=255, 0, 0]), "{mode:?}: {:?} at {x},{y}", image.rgb(x, y));
        }
    }
}

#[test]
fn settings_out_of_range_are_refused() {
    let scene = Scene::open(concat!(env!("CARGO_MANIFEST_DIR"), "/scenes/shapes.rt")).unwrap();
    for (settings, error) in [
        (Settings::default().bounces(65_537), RenderError::Bounces),
        (Settings::default().exposure(f32::NAN), RenderError::Exposure),
        (Settings::default().clamp(0.0), RenderError::Clamp),
        (Settings::default().falloff(Some(f64::INFINITY)), RenderError::Falloff),
        (Settings::default().edge_crease(f64::NAN), RenderError::Crease),
        (Settings::default().edge_crease(181.0), RenderError::Crease),
    ] {
        assert_eq!(Renderer::new(&scene, &settings).err(), Some(error));
    }
}
