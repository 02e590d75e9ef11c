//! 3MF.

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::{BLUE, FRONT, RED, assert_bounds, assert_colour, census, holding, red_and_blue};
use crate::folder::Folder;

const CORNERS: &str = r#"<vertices><vertex x="0" y="0" z="0"/><vertex x="1" y="0" z="0"/><vertex x="1" y="1" z="0"/>
    <vertex x="0" y="1" z="0"/></vertices>"#;

fn archive(parts: &[(&str, &[u8])]) -> Folder {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in parts {
        archive.start_file(*name, SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    holding("a.3mf", archive.finish().unwrap().into_inner())
}

/// The unit square as object 1, with these attributes on its lower right and upper left triangles.
fn square(resources: &str, lower: &str, upper: &str) -> String {
    format!(
        r#"<model unit="inch"><resources>{resources}<object id="1"><mesh>{CORNERS}<triangles>
        <triangle v1="0" v2="1" v3="2" {lower}/><triangle v1="0" v2="2" v3="3" {upper}/></triangles></mesh></object>
        </resources><build><item objectid="1"/></build></model>"#
    )
}

#[test]
fn components_of_several_parts_are_placed_in_millimetres() {
    let names = ["3D/3dmodel.model", "3D/other.model", "Metadata/Slic3r_PE_model.config", "Metadata/Slic3r_PE.config"];
    let parts: Vec<_> = names.into_iter().zip(include_str!("project.xml").split('\x0c').map(str::as_bytes)).collect();
    let report = census(&archive(&parts), "a.3mf");
    assert_eq!(report["mesh_triangles"], 11);
    assert_bounds(&report, [[0., 0., 0.], [50., 10., 20.]]);
}

#[test]
fn base_materials_and_colour_groups() {
    let resources = r##"<basematerials id="2"><base displaycolor="#000000"/><base displaycolor="#FF8000"/></basematerials>
        <m:colorgroup id="3"><m:color color="#0000ffff"/></m:colorgroup>"##;
    let folder =
        archive(&[("3D/3dmodel.model", square(resources, r#"pid="2" p1="1""#, r#"pid="3" p1="0""#).as_bytes())]);
    assert_bounds(&census(&folder, "a.3mf"), [[0., 0., 0.], [25.4, 25.4, 0.]]);
    let picture = folder.render(&format!("a.3mf {FRONT}"));
    assert_colour(&picture, (30, 30), [255, 128, 0]);
    assert_colour(&picture, (10, 10), BLUE);
}

#[test]
fn a_texture() {
    let resources = r#"<texture2d id="2" path="/3D/Textures/a.png"/><texture2dgroup id="3" texid="2">
        <tex2coord u="0" v="0"/><tex2coord u="1" v="0"/></texture2dgroup>"#;
    let model = square(resources, r#"pid="3" p1="0" p2="1" p3="1""#, r#"pid="3" p1="0" p2="1" p3="0""#);
    let folder = archive(&[
        ("3D/3dmodel.model", model.as_bytes()),
        ("3D/Textures/a.png", &red_and_blue(image::ImageFormat::Png)),
    ]);
    let picture = folder.render(&format!("a.3mf --deny-warnings {FRONT}"));
    assert_colour(&picture, (10, 20), RED);
    assert_colour(&picture, (30, 20), BLUE);
}

#[test]
fn a_slicers_modifier_is_left_out_and_a_part_takes_its_filaments_colour() {
    let parts = br#"<config><object id="1">
        <volume firstid="0" lastid="0"><metadata key="volume_type" value="ModelPart"/><metadata key="extruder" value="2"/></volume>
        <volume firstid="1" lastid="1"><metadata key="volume_type" value="ParameterModifier"/></volume></object></config>"#;
    let folder = archive(&[
        ("3D/3dmodel.model", square("", "", "").as_bytes()),
        ("Metadata/Slic3r_PE_model.config", parts),
        ("Metadata/Slic3r_PE.config", b"; filament_colour = #0000FF;#FF0000\n"),
    ]);
    assert_eq!(census(&folder, "a.3mf")["mesh_triangles"], 1);
    assert_colour(&folder.render(&format!("a.3mf {FRONT}")), (30, 30), RED);
}

#[test]
fn faults_are_named() {
    let clean = square("", "", "");
    let ring = r#"<object id="9"><components><component objectid="9"/></components></object>"#;
    let cases = [
        (format!("<!DOCTYPE model [<!ENTITY a \"b\">]>{clean}"), "DTD"),
        (clean.replace("<model", r#"<model xmlns:b="urn:beams" requiredextensions="b""#), "urn:beams"),
        (clean.replace(r#"objectid="1""#, r#"objectid="77""#), "77"),
        (square(ring, "", "").replace(r#"item objectid="1""#, r#"item objectid="9""#), "itself"),
        (clean[..clean.len() / 2].to_owned(), "3dmodel.model"),
    ];
    for (model, cause) in cases {
        let report = archive(&[("3D/3dmodel.model", model.as_bytes())]).run("check a.3mf", 1);
        assert!(report.contains(cause), "{cause}: {report}");
    }
    archive(&[("notes.txt", b"no model")]).run("check a.3mf", 1);
}
