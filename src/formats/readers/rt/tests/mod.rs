mod options;
mod properties;

use std::fs;
use std::sync::Arc;

use super::draft::WHITE;
use super::*;
use crate::Severity;
use crate::scene::{Background, Description, Light, Point, Vector};

const START: &str = "A 0.2 255,255,255\nC 0,0,9 0,0,-1 70\nL 1,2,3 0.5\nsp 0,0,0 2 255,0,0\n";

fn open(text: &str) -> Opened {
    parse(Path::new("a.rt"), text.as_bytes(), &Reading::default())
}

fn scene(opened: &Opened) -> &Description {
    match &opened.content {
        Some(Content::Scene(scene)) => scene,
        _ => panic!("{:?}", opened.diagnostics),
    }
}

/// The severity, line and field of each diagnostic.
fn located(opened: &Opened) -> Vec<(Severity, Option<usize>, &str)> {
    let field = |diagnostic| Diagnostic::excerpt(diagnostic).map_or("", |(text, field)| &text[field]);
    opened.diagnostics.iter().map(|diagnostic| (diagnostic.severity(), diagnostic.line(), field(diagnostic))).collect()
}

#[test]
fn spellings_of_one_line_agree_silently() {
    let expected = format!("{:?}", scene(&open(&format!("{START}cy 1,2,3 0,1,0 4 0.5 255,0,0"))));
    for line in [
        "CY\t1.,+2,3e0\u{a0}0,7,0 4 .5 255,0,0# note",
        "  cy 1, 2, 3, 0, 1, 0 4 0.5 255, 0, 0, // note\r\n",
        "cy 1,2,3 0,1e-200,0 255,0,0 4 0.5\r// note",
    ] {
        let opened = open(&format!("{START}{line}"));
        assert_eq!((format!("{:?}", scene(&opened)), located(&opened)), (expected.clone(), vec![]), "{line}");
    }
}

#[test]
fn values_land_where_the_format_puts_them() {
    let opened = open(&format!("{START}R 640 480\nbackground 0,0,255 255,0,0\nco 0,1,0 0,-2,0 3 4 0,51,0"));
    let scene = scene(&opened);
    assert_eq!((scene.size, scene.ambient.ratio), (Some((640, 480)), 0.2));
    assert_eq!(scene.background, Background { up: [0.0, 0.0, 1.0], down: [1.0, 0.0, 0.0] });
    assert_eq!(scene.lights, [Light { line: 3, ..Light::point(Point::new(1.0, 2.0, 3.0), 0.5, WHITE) }]);
    assert!(matches!(scene.objects[1].shape, Shape::Cone { axis, radius: 1.5, height: 4.0, .. } if axis.y == -1.0));
    assert_eq!(scene.objects[1].material.as_ref().unwrap().colour, [0.0, 0.2, 0.0]);
}

#[test]
fn a_faulty_field_is_named() {
    for (line, field) in [
        ("sp 0,0 1 9,9,9", "0,0"),
        ("sp 0,,0 1 9,9,9", "0,,0"),
        ("sp 0,0,0 nan 9,9,9", "nan"),
        ("sp 0,0,0 1e16 9,9,9", "1e16"),
        ("sp 0,0,0 -1 9,9,9", "-1"),
        ("sp 0,0,0 1 255.51.255", "255.51.255"),
        ("sp 0,0,0 1", "sp"),
        ("c 0,0,0 0,0,1 181", "181"),
        ("obj teapot 0,0,0", "teapot"),
    ] {
        let opened = open(&format!("{START}{line}"));
        assert!(opened.content.is_none());
        assert_eq!(located(&opened), [(Severity::Error, Some(5), field)]);
    }
}

#[test]
fn a_slip_is_named_with_its_remedy() {
    for (line, cause, remedy) in [
        ("sp 0,0,0 2,5 9,9,9", "the diameter `2,5` has a decimal comma", "`2.5`"),
        ("sp 0,5,1,2 1 9,9,9", "has 4 numbers", "decimal comma"),
        ("obj a.obj 0,0,0 0,0,0 0,5", "decimal comma", "`0.5`"),
        ("sp 4,,,5,6 1 9,9,9", "a comma too many", "`1,2.5,3`"),
        ("A 40,50,60", "the ratio is missing", "`A ratio r,g,b`"),
        ("sp 1 ,2,3 1 9,9,9", "a space before a comma", "remove the space"),
        ("sp 0,\u{2212}1,0 1 9,9,9", "typographic dash", "`-`"),
        ("sp (0,1,0) 1 9,9,9", "brackets", "bare"),
        ("sp 0,0,0 1 9.9.9", "a point where a comma belongs", "comma"),
        ("C 0,0,0 0,0,1 70°", "`°` after a number", "no unit"),
        ("sp 0,0,0 1\u{202f}9,9,9", "U+202F", "plain spaces"),
        ("\u{200b}sp 0,0,0 1 9,9,9", "unknown element", "U+200B"),
        ("spehre 0,0,0 1 9,9,9", "unknown element", "did you mean `sp`?"),
        ("sp0,0,0 1 9,9,9", "unknown element", "a space after `sp`"),
        ("cu 0,0,0 1 9,9,9", "unknown element", "six `sq` lines"),
        ("sp 0,0,0 1 9,9,9 maps/oak.xpm", "extra field", "`texture=maps/oak.xpm`"),
        ("sp 0,0,0 1 9,9,9 bump:dents.png", "extra field", "`bump=dents.png`"),
        ("sp 0,0,0 1 9,9,9 ref:0.3", "extra field", "`reflect=0.3`"),
        ("sp 0,0,0 1 #FF8000", "the colour of `sp` is missing", "`255,128,0`"),
        ("sp 0,0,0 1 gold", "not a colour", "material=metal"),
        ("sp 0,0,0 1 9,9,9 reflet=1", "unknown option", "did you mean `reflect=`?"),
    ] {
        let found = open(&format!("{START}{line}")).diagnostics.remove(0);
        assert!(found.message().contains(cause) && found.help().unwrap().contains(remedy), "{found}");
    }
}

#[test]
fn strict_reading_keeps_to_one_edition() {
    const OF_2020: &str = "R 20000 9\r\nA 1 9,9,9\r\nc 0,0,9\t0,0,-1 180\r\nc 1,1,9 0,0,-0.5 0\r\n";
    let errors = |text: &str| {
        let opened = parse(Path::new("a.rt"), text.as_bytes(), &Reading { strict: true, ..Reading::default() });
        let errors = located(&opened).into_iter().filter(|(severity, ..)| *severity == Severity::Error);
        errors.map(|(_, line, field)| (line, field.to_owned())).collect::<Vec<_>>()
    };
    assert_eq!(errors(&format!("{START}cy -1,+2,3.5 0,1,0 1 2 0,0,255")), []);
    assert_eq!(errors(&format!("{OF_2020}cy 0,0,0 0,1,0 9,9,9 1 2\nsq 0,0,0 0,0,1 1 9,9,9")), []);
    for (start, line, field) in [
        (START, "# note", "# note"),
        (START, "SP 0,0,0 1 9,9,9", "SP"),
        (START, "sq 0,0,0 0,0,1 1 9,9,9", "sq"),
        (START, "L 0,0,0 1", "L"),
        (START, "sp 0,0,0 .5 9,9,9", ".5"),
        (START, "sp 1e1,0,0 1 9,9,9", "1e1,0,0"),
        (START, "sp 0,0,0 0 9,9,9", "0"),
        (START, "sp 0,0,0 1 9.0,9,9", "9.0,9,9"),
        (START, "sp 0,0,0 1 9,9,256", "9,9,256"),
        (START, "sp 0,0,0 1 9,9,9 ks=0", "ks=0"),
        (START, "pl 0,0,0 0,2,0 9,9,9", "0,2,0"),
        (START, "pl 1,1,1 0,0,0 9,9,9", "0,0,0"),
        (START, "cy 0,0,0 0,1,0 9,9,9 1 2", "9,9,9"),
        (OF_2020, "l 0,0,0 1", "l"),
        (OF_2020, "L 0,0,0 1 9,9,9", "L"),
        (OF_2020, "R 9 9", "R"),
    ] {
        assert_eq!(errors(&format!("{start}{line}")), [(Some(5), field.to_owned())], "{line}");
    }
    assert_eq!(errors("A 1 9,9,9\nC 0,0,0 0,0,1 70"), [(None, String::new())]);
}

#[test]
fn each_liberty_is_warned_of_once() {
    for (line, field, objects) in [
        ("sp 0,0,0 1 shiny 9,9,9 0.5", "shiny", 3),
        ("sp 0,0,0 1 gold", "gold", 3),
        ("sp 0,0,0 1 300,0,0", "300,0,0", 3),
        ("sp 0,0,0 0 9,9,9", "0", 1),
        ("pl 1,1,1 0,0,0 9,9,9", "0,0,0", 3),
        ("cube 1", "cube", 1),
        ("R 640", "R", 1),
        ("A 1 9,9,9", "A", 1),
        ("c 0,0,0 0,0,1 180", "180", 1),
        ("obj \"no #such.obj\"", "\"no #such.obj\"", 1),
    ] {
        let opened = open(&format!("{START}{line}\n{line}"));
        assert_eq!(located(&opened), [(Severity::Warning, Some(5), field)]);
        assert_eq!(scene(&opened).objects.len(), objects, "{line}");
    }
}

#[test]
fn a_camera_with_no_direction_looks_at_the_objects() {
    assert_eq!(scene(&open("C 0,0,0 0,0,0 70\nsp 5,0,0 1 9,9,9")).cameras[0].forward, Vector::x_axis());
    assert_eq!(scene(&open("C 0,0,0 0,0,0 70")).cameras[0].forward, Vector::z_axis());
}

#[test]
fn limits_end_the_reading() {
    assert_eq!(located(&open(""))[0], (Severity::Error, None, ""));
    assert_eq!(open(&"sp\n".repeat(100)).diagnostics.len(), MAX_ERRORS + 1);
    let lights = open(&format!("{START}{}", "L 0,0,0 1\n".repeat(5000)));
    assert_eq!(located(&lights), [(Severity::Error, Some(4 + MAX_LIGHTS), "L")]);
    let crowd = format!("{START}# sp\n\tOBJ a.obj\nspot 1\npl 0,0,0 0,1,0 9,9,9");
    let past = |limit| too_many_objects(Path::new("a.rt"), crowd.as_bytes(), limit).map(|error| error.line());
    assert_eq!([past(2), past(3)], [Some(Some(8)), None]);
}

#[test]
fn a_mesh_is_found_above_the_scene_and_loaded_once() {
    let root = tempfile::tempdir().unwrap();
    fs::create_dir(root.path().join("scenes")).unwrap();
    fs::write(root.path().join("t.OBJ"), "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3").unwrap();
    let text = format!("obj t.OBJ 1,0,0 0,0,90 2 255,0,0\n{START}mesh \"../t.OBJ\"");
    let opened = parse(&root.path().join("scenes/a.rt"), text.as_bytes(), &Reading::default());
    assert_eq!(located(&opened), []);
    let objects = &scene(&opened).objects;
    let (Shape::Model { model, placement }, Shape::Model { model: again, .. }) = (&objects[0].shape, &objects[2].shape)
    else {
        panic!("{objects:?}");
    };
    assert!(Arc::ptr_eq(model, again) && objects[0].material.is_some() && objects[2].material.is_none());
    let placed = placement.transform().matrix().transform_point(&Point::new(1.0, 0.0, 0.0));
    assert!((placed - Point::new(1.0, 2.0, 0.0)).norm() < 1e-12);
}
