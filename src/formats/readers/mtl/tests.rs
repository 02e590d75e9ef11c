use image::{Rgb, RgbImage};

use super::*;
use crate::formats::pictures::Pictures;
use crate::scene::Finish;

/// The material of `statements`, beside a grey `my grey.png` and a normal map `blue.png`, and the lines warned of.
fn load(statements: &str) -> (Material, Vec<Option<usize>>) {
    let (folder, mut warnings) = (tempfile::tempdir().unwrap(), Vec::new());
    for (name, colour) in [("my grey.png", [90; 3]), ("blue.png", [128, 128, 255])] {
        RgbImage::from_pixel(2, 2, Rgb(colour)).save(folder.path().join(name)).unwrap();
    }
    let text = format!("newmtl a\n{}", statements.replace("; ", "\n"));
    let materials = parse(&folder.path().join("a.mtl"), text.as_bytes(), true, &mut warnings).unwrap();
    let Definition { mut material, mut maps } = materials[&b"a"[..]].clone();
    maps.iter_mut().for_each(|map| map.find_file(crate::formats::Reading::default().search()));
    warnings.extend(MapStatement::apply_all(&maps, &mut material, &mut Pictures::new(&crate::formats::Files::Disk)));
    (material, warnings.iter().map(Diagnostic::line).collect())
}

#[test]
fn odd_lines_and_names_lose_nothing_else() {
    let text = b"Kd 1 1 1\nnewmtl  caf\xe9 noir \rKd 0.5\nmap_Kd\nillum 2.0\r\nnewmtl\nKd xyz 1 1 1\n\
                 newmtl red # note\n\tKd 2 0 0 # note";
    let mut warnings = Vec::new();
    let materials = parse(Path::new("a.mtl"), text, true, &mut warnings).unwrap();
    let colours = [&b"caf\xe9 noir"[..], b"", b"red"].map(|name| materials[name].material.colour);
    assert_eq!(colours, [[0.5; 3], Material::LIGHT_GREY, [1.0, 0.0, 0.0]]);
    assert_eq!(warnings.iter().map(Diagnostic::line).collect::<Vec<_>>(), [Some(7)]);
}

#[test]
fn a_broad_highlight_is_dimmed() {
    for (statements, ks, shininess) in
        [("Ks 0.5; Ns 250", 0.5, 250.0), ("Ks 1; Ns 2", 0.0625, 2.0), ("Ks 1; Ns 0", 0.0, 1.0), ("illum 1", 0.0, 64.0)]
    {
        let (material, _) = load(statements);
        assert_eq!((material.ks, material.shininess), ([ks; 3], shininess), "{statements}");
    }
}

#[test]
fn d_wins_over_tr_and_nothing_is_invisible() {
    for (statements, opacity) in
        [("Tr 0.25", 0.75), ("d 0.5; Tr 0.9", 0.5), ("Tr 0.9; d 1", 1.0), ("Tr 1", 1.0), ("d 0", 1.0)]
    {
        assert_eq!(load(statements).0.opacity, opacity, "{statements}");
    }
}

#[test]
fn emission_is_unclamped_unless_a_map_confines_it() {
    assert_eq!(load("Ke 17 12 4").0.glow, [17.0, 12.0, 4.0]);
    assert_eq!(load("Ke 1 1 1; map_Ke blue.png").0.glow, [0.0; 3]);
}

#[test]
fn only_plain_intent_makes_mirrors_and_glass() {
    for (statements, finish, reflect) in [
        ("illum 0", Finish::Emitter(1.0), 0.0),
        ("illum 3; Kd 0.2; Ks 0.5", Finish::Matte, 0.0),
        ("illum 3; Kd 0.1; Ks 0.9", Finish::Matte, 0.9),
        ("illum 5; Ks 0.3", Finish::Matte, 0.3),
        ("illum 4; Ni 1; d 0.5", Finish::Matte, 0.0),
        ("illum 7; Ks 1; Ni 1.5", Finish::Matte, 0.0),
        ("illum 7; Ni 1.3; d 0.1", Finish::Glass, 0.0),
    ] {
        let (material, _) = load(statements);
        assert_eq!((material.finish, material.reflect), (finish, reflect), "{statements}");
    }
}

#[test]
fn options_stand_before_or_after_a_name() {
    let (material, warned) = load("map_Kd -blendu on -s 2 3 1 C:\\art\\my grey.png -o 0.5 -mm 0 1 -clamp on");
    let map = material.patterns.unwrap().texture.unwrap();
    assert_eq!((map.scale, map.offset, map.addressing.is_clamped()), ([2.0, 3.0], [0.5, 0.0], true));
    assert_eq!((material.colour, warned), ([1.0; 3], vec![]));
}

#[test]
fn a_picture_takes_the_role_that_suits_it() {
    for (statements, expected) in [
        ("bump -bm 2 my grey.png", (true, 2.0, false, false)),
        ("map_Bump blue.png", (false, 1.0, true, false)),
        ("norm my grey.png; map_d blue.png", (false, 1.0, true, true)),
        ("map_d blue.png; map_Kd blue.png", (false, 1.0, false, false)),
    ] {
        let found = load(statements).0.patterns.unwrap();
        let found = (found.bump.is_some(), found.bump_depth, found.normal.is_some(), found.opacity.is_some());
        assert_eq!(found, expected, "{statements}");
    }
}

#[test]
fn a_missing_picture_leaves_the_colour() {
    let (material, warned) = load("Kd 1 0 0; map_Kd lost.png");
    assert_eq!((material.colour, material.patterns.is_none(), warned), ([1.0, 0.0, 0.0], true, vec![Some(3)]));
}
