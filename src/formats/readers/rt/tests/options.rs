use super::*;
use crate::scene::{Finish, Material};

fn material(options: &str) -> Material {
    scene(&open(&format!("{START}sp 0,0,0 1 255,0,0 {options}"))).objects[1].material.clone().unwrap()
}

#[test]
fn options_reach_materials_lights_and_cameras() {
    let opened = open(&format!("{START}L 0,0,0 1 Radius=2\nC 0,0,0 0,0,1 70 aperture=0.5 FOCUS=3"));
    let (light, camera) = (scene(&opened).lights[1], scene(&opened).cameras[1]);
    assert_eq!((light.radius, light.colour, camera.aperture, camera.focus), (2.0, WHITE, 0.5, Some(3.0)));
    assert_eq!(located(&opened), []);

    let found =
        material("shininess=9 reflect=0.5 material=Glass fuzz=0.25 ior=2 checker=0, 0, 255 tile=3 bump_depth=-2");
    assert_eq!((found.shininess, found.reflect, found.finish), (9.0, 0.5, Finish::Glass));
    assert_eq!((found.fuzz, found.ior), (0.25, 2.0));
    let patterns = found.patterns.unwrap();
    assert_eq!((patterns.checker, patterns.tile, patterns.bump_depth), (Some([0.0, 0.0, 1.0]), 3.0, -2.0));
    assert_eq!(material("emit=4 material=metal").finish, Finish::Emitter(4.0));
}

#[test]
fn a_lone_weight_implies_the_other() {
    for (options, kd, ks) in [("kd=0.25", 0.25, 0.75), ("ks=0", 1.0, 0.0), ("kd=1 ks=1", 1.0, 1.0), ("kd=7", 1.0, 0.0)]
    {
        assert_eq!((material(options).kd, material(options).ks), (kd, [ks; 3]), "{options}");
    }
}

#[test]
fn a_faulty_option_is_one_warning_with_a_remedy() {
    for option in ["gloss=1", "radius=1", "kd=high", "fuzz=2", "ior=0", "material=wood", "texture=", "chessboard"] {
        let line = format!("sp 0,0,0 1 9,9,9 {option}\n");
        let opened = open(&format!("{START}{line}{line}"));
        assert_eq!((located(&opened), scene(&opened).objects.len()), (vec![(Severity::Warning, Some(5), option)], 3));
        assert!(opened.diagnostics[0].help().is_some());
    }
    assert_eq!(material("checkerboard").patterns.unwrap().checker, Some([0.0; 3]));
}

#[test]
fn a_picture_is_loaded_once_and_a_faulty_one_is_left_out() {
    let root = tempfile::tempdir().unwrap();
    image::RgbImage::new(2, 2).save(root.path().join("my wood.png")).unwrap();
    fs::write(root.path().join("bad.png"), "text").unwrap();
    let good = "sp 0,0,0 1 9,9,9 texture=\"my wood.png\" bump=\"./my wood.png\"";
    let text = format!("{START}{good}\nsp 0,0,0 1 9,9,9 texture=bad.png\nsp 0,0,0 1 9,9,9 normal=lost.png");
    let opened = parse(&root.path().join("a.rt"), text.as_bytes(), &Reading::default());
    assert_eq!(located(&opened), [(Severity::Warning, Some(6), "bad.png"), (Severity::Warning, Some(7), "lost.png")]);
    let patterns = |object: usize| scene(&opened).objects[object].material.clone().unwrap().patterns;
    let found = patterns(1).unwrap();
    assert!(std::sync::Arc::ptr_eq(&found.texture.unwrap().texture, &found.bump.unwrap().texture));
    assert!(patterns(2).is_none() && patterns(3).is_none());
}

#[test]
fn options_change_the_materials_of_a_shared_mesh() {
    let root = tempfile::tempdir().unwrap();
    fs::write(root.path().join("t.mtl"), "newmtl red\nKd 1 0 0").unwrap();
    let mesh = "mtllib t.mtl\nusemtl red\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 1 1\nf 1/1 2/1 3/1";
    fs::write(root.path().join("t.obj"), mesh).unwrap();
    let text = format!("obj t.obj\nobj t.obj reflect=0.5 checker=0,0,0\n{START}");
    let opened = parse(&root.path().join("a.rt"), text.as_bytes(), &Reading::default());
    let [plain, shiny] = [0, 1].map(|at| match &scene(&opened).objects[at].shape {
        Shape::Model { model, .. } => model.clone(),
        other => panic!("{other:?}"),
    });
    assert!(std::sync::Arc::ptr_eq(&plain.parts, &shiny.parts) && shiny.parts[0].mesh.geometry.coordinates.is_some());
    assert_eq!((plain.materials[1].reflect, shiny.materials[1].reflect), (0.0, 0.5));
    assert_eq!(shiny.materials[1].colour, [1.0, 0.0, 0.0]);
}
