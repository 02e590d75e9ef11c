//! Phong pictures, held to those of the true shapes.

mod drawing;
mod reference;

use drawing::{draw, draw_beside, places};
use reference::Shape::{Cone, Cylinder, Octahedron, Plane, Sphere, Square, Triangle};
use reference::{HEIGHT, Reference, Vector, WIDTH, octahedron_file, v};
use tessray::{Mode, Settings};

const GOLDEN_ANGLE: f64 = 2.399_963;
const MODES: [Mode; 2] = [Mode::Hybrid, Mode::Trace];
/// How far an edge may be from its true place, in pixels.
const REACH: f64 = 0.3;
/// How far a colour may be off, out of 255.
const TOLERANCE: f64 = 3.0;
/// Shadows at grazing light and seams between surfaces may move further.
const MOST_STRAYS: usize = 2;

fn centres(mode: Mode) -> Settings {
    Settings::default().size(WIDTH, HEIGHT).samples(1).mode(mode)
}

/// Whether the true picture takes this colour within [`REACH`] of the pixel's centre.
fn explains(reference: &Reference, (x, y): (u32, u32), rgb: [u8; 3]) -> bool {
    let drawn = Vector::from(rgb.map(f64::from));
    let (mut least, mut most) = (Vector::repeat(255.0), Vector::zeros());
    // Shading changes steeply at a silhouette, so the spiral is dense. Most pixels stop at its first point.
    (0..4_096).map(f64::from).any(|step| {
        let (radius, angle) = (REACH * (step / 4_096.0).sqrt(), step * GOLDEN_ANGLE);
        let colour =
            reference.colour_at(f64::from(x) + 0.5 + radius * angle.cos(), f64::from(y) + 0.5 + radius * angle.sin());
        (least, most) = (least.inf(&colour), most.sup(&colour));
        (least - drawn).max() <= TOLERANCE && (drawn - most).max() <= TOLERANCE
    })
}

/// Cracks, acne, misplaced edges and wrong shading all show as pixels that the reference does not explain.
#[track_caller]
fn assert_true_with(reference: &Reference, scale: f64, shift: Vector, settings: fn(Mode) -> Settings) {
    let text = reference.text(scale, shift);
    let [hybrid, traced] = MODES.map(|mode| draw_beside(&[octahedron_file()], &text, &settings(mode)));
    assert!(places(&hybrid).any(|(x, y)| hybrid.rgb(x, y) != hybrid.rgb(0, 0)), "blank:\n{text}");
    for (mode, image) in MODES.iter().zip([&hybrid, &traced]) {
        let strays: Vec<_> = places(image).filter(|&(x, y)| !explains(reference, (x, y), image.rgb(x, y))).collect();
        let count = strays.len();
        assert!(count <= MOST_STRAYS, "{mode:?}: {count} wrong pixels, from {:?}, in\n{text}", &strays[..3]);
    }
    let differs = |&(x, y): &(u32, u32)| hybrid.rgb(x, y).iter().zip(traced.rgb(x, y)).any(|(a, b)| a.abs_diff(b) > 1);
    let apart = places(&hybrid).filter(differs).count();
    assert!(apart <= (WIDTH * HEIGHT / 1_000) as usize, "the modes differ in {apart} pixels of\n{text}");
}

#[track_caller]
fn assert_true(reference: &Reference) {
    assert_true_with(reference, 1.0, Vector::zeros(), centres);
}

fn floor() -> Reference {
    Reference::default().with(Plane { point: v(0, 0, 0), normal: v(0, 1, 0) })
}

fn every_shape() -> Reference {
    floor()
        .with(Sphere { centre: v(-3.1, 1.2, 0.4), diameter: 2.3 })
        .with(Cylinder { centre: v(0.1, 1.4, -0.6), axis: v(0.4, 1, 0.7), diameter: 1.5, height: 2.2 })
        .with(Cone { apex: v(3.3, 2.9, -0.2), axis: v(-0.2, -1, 0.3), diameter: 2.1, height: 2.4 })
        .with(Square { centre: v(-1.6, 2.9, -2.7), normal: v(0.3, 0.4, 1), side: 2.6 })
        .with(Triangle([v(0.6, 0.2, 2.4), v(2.7, 0.3, 1.9), v(1.5, 1.9, 1.3)]))
        .light(v(-5, 9, 7), 0.6)
        .light(v(7, 6, 3), 0.35)
}

fn from_the_front(reference: Reference) -> Reference {
    reference.seen(v(0.4, 3.7, 9.3), v(0, 1.3, 0), 60.0)
}

fn from_afar(reference: Reference) -> Reference {
    reference.seen(v(90, 350, 1100), v(0, 1.3, 0), 0.55)
}

#[test]
fn every_shape_is_true_from_every_side() {
    assert_true(&from_the_front(every_shape()));
    assert_true(&every_shape().seen(v(-3, 2.5, -10), v(0, 1.3, 0), 65.0));
    assert_true(&every_shape().seen(v(0.3, 11, 0.1), v(0.3, 0, 0.1), 70.0));
    assert_true(&every_shape().seen(v(-0.9, 0.05, 0.8), v(-0.9, 5, 0.8), 140.0));
}

#[test]
fn the_scale_and_place_of_a_scene_do_not_matter() {
    for (scale, shift) in [(1e-4, v(0, 0, 0)), (1e5, v(0, 0, 0)), (1.0, v(3e6, -7e5, 2e6))] {
        assert_true_with(&from_the_front(every_shape()), scale, shift, centres);
    }
}

#[test]
fn wide_and_narrow_lenses_are_true() {
    assert_true(&every_shape().seen(v(-1.1, 1.5, 1.4), v(-1, 1.4, 0), 168.0));
    assert_true_with(&from_afar(every_shape()), 1.0, Vector::zeros(), |mode| centres(mode).segments(128));
}

#[test]
fn the_rims_of_distant_shapes_are_true() {
    assert_true(&from_afar(every_shape()));
}

#[test]
fn the_insides_of_a_sphere_and_a_cylinder_are_lit() {
    assert_true(&from_the_front(every_shape().with(Sphere { centre: v(0, 2, 0), diameter: 27.0 })));
    let hall = Cylinder { centre: v(0, 2, 0), axis: v(0.1, 0.05, 1), diameter: 22.0, height: 26.0 };
    assert_true(&every_shape().with(hall).seen(v(0.4, 3.7, 9.3), v(0, 3, 0), 115.0));
}

#[test]
fn a_planet_serves_as_a_floor() {
    let planet = Reference::default().with(Sphere { centre: v(0, -6000, 0), diameter: 12_000.0 });
    assert_true(&from_the_front(planet.with(Sphere { centre: v(0, 1.5, 0), diameter: 3.0 }).light(v(5, 8, 4), 0.8)));
}

#[test]
fn a_plane_through_the_eye_is_not_seen() {
    let ball = floor().with(Sphere { centre: v(0, 0.3, 0), diameter: 3.0 }).light(v(3, 5, 6), 0.8);
    assert_true(&ball.seen(v(0, 0, 6), v(0, 0.2, 0), 60.0));
}

#[test]
fn a_light_on_a_plane_shines_into_the_room() {
    let ceiling = Plane { point: v(0, 6, 0), normal: v(0, -1, 0) };
    let room = floor().with(ceiling).with(Sphere { centre: v(0, 1.5, 0), diameter: 2.0 });
    assert_true(&from_the_front(room.light(v(1, 6, 2), 0.8)));
}

#[test]
fn no_light_passes_through_a_plane_whichever_way_it_faces() {
    for normal in [v(0, 1, 0), v(0, -1, 0)] {
        let ground = Reference::default().with(Plane { point: v(0, 0, 0), normal });
        let lit_from_both_sides = ground.light(v(2, -3, 4), 0.9).light(v(-4, 6, 1), 0.5);
        assert_true(&from_the_front(lit_from_both_sides.with(Sphere { centre: v(0, 2, 0), diameter: 2.5 })));
    }
}

#[test]
fn a_cylinder_seen_along_its_axis_is_a_disc() {
    for axis in [v(1, 0, 0), v(0, 1, 0), v(0, 0, -1)] {
        let cylinder = Reference::default().with(Cylinder { centre: v(0, 0, 0), axis, diameter: 3.0, height: 5.0 });
        assert_true(&cylinder.light(axis * 9.0, 0.7).seen(axis * 9.0, v(0, 0, 0), 55.0));
    }
}

#[test]
fn a_wide_lens_stretches_the_spheres_at_its_edges() {
    let ball = |x| Sphere { centre: v(x, 0, -7), diameter: 3.0 };
    let row = Reference::default().with(ball(-9)).with(ball(0)).with(ball(9)).light(v(0, 0, 0), 0.7);
    assert_true(&row.seen(v(0, 0, 0), v(0, 0, -1), 125.0));
}

#[test]
fn a_field_of_view_of_180_is_drawn_as_179() {
    let wall = |fov| draw(&format!("C 0,0,1 0,0,-1 {fov};L 0,0,40 1;pl 0,0,0 0,0,1 250,99,9"), &centres(Mode::Hybrid));
    assert!(wall(180) == wall(179) && wall(180) != wall(178) && wall(180).rgb(0, 0) != [0; 3]);
}

#[test]
fn a_mesh_keeps_its_normals_under_uneven_and_mirrored_scale() {
    for scale in [v(3, 1.2, 1.9), v(-3, 1.2, 1.9), v(-1.1, -2, 2.8)] {
        let mesh = Octahedron { position: v(0, 2.2, 0), degrees: v(25, -40, 15), scale };
        // A light by the eye keeps the terminator out of sight, where a coarse mesh has no one true picture.
        assert_true(&from_the_front(floor().with(mesh).light(v(0.7, 3.9, 9.3), 0.8)));
    }
}

#[test]
fn low_light_leaves_no_acne() {
    let ball = Sphere { centre: v(-2, 1, 0), diameter: 2.0 };
    assert_true(&from_the_front(floor().with(ball).light(v(-40, 4, 3), 1.0)));
}

#[test]
fn a_coarse_sphere_has_a_smooth_terminator() {
    let scene = "A 0 0,0,0; C 0,0,30 0,0,-1 4; L 900,300,100 1; sp 0,0,0 3 255,255,255 ks=0";
    for mode in MODES {
        let image = draw(scene, &centres(mode).segments(16));
        let steps =
            places(&image).filter(|&(x, _)| x > 0).map(|(x, y)| image.rgb(x, y)[0].abs_diff(image.rgb(x - 1, y)[0]));
        let steepest = steps.max().unwrap();
        assert!((1..=4).contains(&steepest), "{mode:?}: a step of {steepest}");
    }
}

#[test]
fn no_ray_leaks_out_of_a_closed_shape() {
    // The odd size sends rays straight at corners and along edges.
    for shape in ["sp 0,0,0 4", "cy 0,0,0 0,0,1 4 3", "co 0,0,-2 0,0,1 5 4", "obj octahedron.obj 0,0,0 0,0,0 2"] {
        let scene = format!("A 1 255,255,255; C 0,0,0 0,0,-1 120; {shape} 255,255,255");
        for mode in MODES {
            let image = draw_beside(&[octahedron_file()], &scene, &centres(mode).size(129, 129).segments(24));
            assert_eq!(places(&image).find(|&(x, y)| image.rgb(x, y) != [255; 3]), None, "{mode:?} {shape}");
        }
    }
}

#[test]
fn an_anti_aliased_edge_shows_its_coverage() {
    // The picture spans -1 to 1, and the edge x = y/4 + 0.1 covers a known share of each row.
    let scene = "A 1 255,255,255; C 0,0,1 0,0,-1 90; tr -0.9,-4,0 1.1,4,0 -30,0,0 255,255,255";
    for mode in MODES {
        let adaptive = Settings::default().size(32, 32).mode(mode);
        for (settings, tolerance) in [(adaptive.clone(), 0.15), (adaptive.samples(64), 0.05)] {
            let image = draw(scene, &settings);
            for row in 0..32 {
                let covered: f64 = (0..32).map(|x| f64::from(image.rgb(x, row)[0]) / 255.0).sum();
                let expected = 17.6 + (15.5 - f64::from(row)) / 4.0;
                assert!((covered - expected).abs() < tolerance, "row {row}: {covered}, not {expected}; {settings:?}");
            }
        }
    }
}

#[test]
fn coincident_surfaces_neither_speckle_nor_shadow_each_other() {
    let stage = "A 0.2 255,255,255; C 0.3,4,6 0,-0.6,-1 60; L 3,7,4 0.8";
    for shape in ["pl 0,0,0 0.1,1,0.2", "sp 0,0,0 4", "cy 0,0,0 1,2,1 3 3", "sq 0,0,0 0.1,1,0.2 5"] {
        let [red, blue] = ["255,0,0", "0,0,255"].map(|colour| format!("{shape} {colour}"));
        for mode in MODES {
            let both = draw(&format!("{stage}; {red}; {blue}"), &centres(mode));
            let alone = [&red, &blue].map(|object| draw(&format!("{stage}; {object}"), &centres(mode)));
            assert!(alone.contains(&both), "{mode:?} {shape}");
        }
    }
}

#[test]
fn hundreds_of_triangles_to_a_pixel_are_true_too() {
    assert_true_with(&from_the_front(every_shape()), 1.0, Vector::zeros(), |mode| centres(mode).segments(2_048));
}

#[test]
fn a_crowd_of_balls_casts_true_shadows() {
    // They hang out of sight, so thickly that the beams toward the light hold hundreds.
    let mut random = fastrand::Rng::with_seed(1);
    let crowd = (0..1_500).fold(floor(), |scene, _| {
        let centre = v(4.0 * random.f64() - 2.0, 10.0 + 4.0 * random.f64(), 4.0 * random.f64() - 2.0);
        scene.with(Sphere { centre, diameter: 0.1 })
    });
    let ball = Sphere { centre: v(0, 1, 0), diameter: 2.0 };
    assert_true(&crowd.with(ball).light(v(0, 20, 0), 0.8).seen(v(0, 8, 16), v(0, 0, 0), 70.0));
}
