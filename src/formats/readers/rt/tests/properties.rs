//! Seeded tests on scenes made up at random.

use fastrand::Rng;

use super::*;
use crate::scene::{Direction, Rgb};
use crate::{Renderer, Settings};

/// A line: its identifier, and the numbers of each field.
type Written = (&'static str, Vec<Vec<f64>>);

/// A letter for each field: `p`oint, `d`irection, `s`ize, `r`atio, `c`olour or `a`ngle.
const FORMS: [(&str, &str); 9] = [
    ("A", "rc"),
    ("C", "pda"),
    ("L", "prc"),
    ("sp", "psc"),
    ("pl", "pdc"),
    ("sq", "pdsc"),
    ("tr", "pppc"),
    ("cy", "pdssc"),
    ("co", "pdssc"),
];

fn random_field(random: &mut Rng, kind: char) -> Vec<f64> {
    let scale = 10f64.powi(random.i32(-6..9));
    let vector = Vector::from_fn(|_, _| random.f64() - 0.5);
    match kind {
        'p' => (vector * scale).as_slice().into(),
        'd' => vector.normalize().as_slice().into(),
        's' => vec![(random.f64() + 0.1) * scale],
        'r' => vec![random.f32().into()],
        'c' => (0..3).map(|_| random.u8(..).into()).collect(),
        _ => vec![1.0 + 178.0 * random.f64()],
    }
}

/// One `A` and at least one of every other element, in the order in which [`lines_of`] gives them.
fn random_lines(random: &mut Rng) -> Vec<Written> {
    let mut lines = Vec::new();
    for (identifier, kinds) in FORMS {
        for _ in 0..if identifier == "A" { 1 } else { random.usize(1..4) } {
            lines.push((identifier, kinds.chars().map(|kind| random_field(random, kind)).collect()));
        }
    }
    lines
}

fn lines_of(scene: &Description) -> Vec<Written> {
    let xyz = |point: &Point| point.coords.as_slice().to_vec();
    let along = |direction: &Direction| direction.as_slice().to_vec();
    let rgb = |colour: Rgb| colour.map(|level| (f64::from(level) * 255e3).round() / 1e3).to_vec();
    let mut lines = vec![("A", vec![vec![scene.ambient.ratio.into()], rgb(scene.ambient.colour)])];
    lines.extend(
        scene
            .cameras
            .iter()
            .map(|it| ("C", vec![xyz(&it.position), along(&it.forward), vec![it.projection.fov().unwrap()]])),
    );
    lines.extend(scene.lights.iter().map(|it| ("L", vec![xyz(&it.position), vec![it.ratio.into()], rgb(it.colour)])));
    for object in &scene.objects {
        let round = |at, axis, radius: f64, height| vec![xyz(at), along(axis), vec![2.0 * radius], vec![height]];
        let (identifier, mut fields) = match &object.shape {
            Shape::Sphere { centre, radius } => ("sp", vec![xyz(centre), vec![2.0 * radius]]),
            Shape::Plane { point, normal } => ("pl", vec![xyz(point), along(normal)]),
            Shape::Square { centre, normal, side } => ("sq", vec![xyz(centre), along(normal), vec![*side]]),
            Shape::Triangle(corners) => ("tr", corners.iter().map(xyz).collect()),
            Shape::Cylinder { centre, axis, radius, height } => ("cy", round(centre, axis, *radius, *height)),
            Shape::Cone { apex, axis, radius, height } => ("co", round(apex, axis, *radius, *height)),
            Shape::Model { .. } => unreachable!("no mesh is written"),
        };
        fields.push(rgb(object.material.as_ref().unwrap().colour));
        lines.push((identifier, fields));
    }
    lines
}

/// In any of the spellings that mean the same.
fn typed(lines: &[Written], random: &mut Rng) -> String {
    let mut pick = |choices: &[&'static str]| choices[random.usize(..choices.len())];
    let mut text = String::new();
    for (identifier, fields) in lines {
        text += pick(&["", "", " ", "\n", "# café\n", "// sp 1\r"]);
        text +=
            &if pick(&["lower", "upper"]) == "lower" { identifier.to_lowercase() } else { identifier.to_uppercase() };
        for field in fields {
            text += pick(&[" ", "   ", "\t", "\u{a0}"]);
            let comma = pick(&[",", ", ", ",\t"]);
            let number = |value: &f64| if pick(&["", "e"]) == "e" { format!("{value:+e}") } else { value.to_string() };
            text += &field.iter().map(number).collect::<Vec<_>>().join(comma);
        }
        text += pick(&["\n", "\r\n", "\r", " \n", "#1\n", "\t// note\n"]);
    }
    text
}

#[test]
fn writing_a_scene_and_reading_it_back_changes_nothing() {
    let mut random = Rng::with_seed(1);
    for _ in 0..300 {
        let written = random_lines(&mut random);
        let text = typed(&written, &mut random);
        let opened = open(&text);
        let read = lines_of(scene(&opened));
        assert_eq!((located(&opened), read.len()), (vec![], written.len()), "{text}");
        for (before, after) in written.iter().zip(&read) {
            // A direction is brought to unit length again.
            let is_kept = |(a, b): (&f64, &f64)| (a - b).abs() <= 1e-14 * a.abs();
            let all_kept = before.1.iter().flatten().zip(after.1.iter().flatten()).all(is_kept);
            assert!(before.0 == after.0 && all_kept, "{before:?} became {after:?}");
        }
    }
}

#[test]
fn mangled_text_is_drawn_or_refused_with_a_place_and_a_remedy() {
    const SPLINTERS: &str = " |\n|\r|#|//|\"|=|-|,|.|0|9|e14|e-320|nan|\0|é|\u{a0}|\u{2212}|\nobj |.obj |\nR | ior=| emit=9| \
                             checker| material=glass| reflect=1| radius=| aperture=|\nbackground ";
    let splinters: Vec<_> = SPLINTERS.split('|').map(str::as_bytes).chain([&b"\xc2"[..], b"\xff"]).collect();
    let (mut random, mut drawn) = (Rng::with_seed(2), 0);
    for round in 0..2000 {
        let mut text = typed(&random_lines(&mut random), &mut random).into_bytes();
        for _ in 0..random.usize(1..8) {
            let start = random.usize(..=text.len());
            let end = text.len().min(start + random.usize(..4));
            text.splice(start..end, splinters[random.usize(..splinters.len())].iter().copied());
        }
        let opened = parse(Path::new("a.rt"), &text, &Reading { strict: round % 4 == 0, ..Reading::default() });
        let has_error = opened.diagnostics.iter().any(|it| it.severity() == Severity::Error);
        assert_eq!(opened.content.is_none(), has_error, "{}", text.escape_ascii());
        for diagnostic in &opened.diagnostics {
            let is_placed = diagnostic.line() <= Some(lines(&text).count())
                && diagnostic.excerpt().is_none_or(|(line, field)| line.get(field).is_some());
            assert!(is_placed && diagnostic.help().is_some(), "{diagnostic}");
        }
        if !has_error && drawn < 50 {
            Renderer::new(&crate::Scene::of(scene(&opened).clone()), &Settings::default().size(8, 8).segments(8))
                .unwrap()
                .render()
                .unwrap();
            drawn += 1;
        }
    }
    assert_eq!(drawn, 50);
}
