//! What each kind of line means.

mod fitting;
pub(super) mod lighting;
pub(super) mod look;
pub(super) mod maps;
pub(super) mod meshes;
pub(super) mod shapes;
pub(super) mod view;

use super::syntax::Line;
use crate::scene::Light;

#[derive(Clone, Copy)]
pub(super) enum Element {
    Size,
    Ambient,
    Background,
    Camera,
    Light,
    AimedLight(fn(&mut Line) -> Option<Light>),
    Environment,
    Shape(fn(&mut Line) -> shapes::Parsed),
    Mesh,
}

impl Element {
    /// In any letter case. With how it is written.
    pub fn named(identifier: &[u8]) -> Option<(Self, &'static str)> {
        let is_named = |name: &&str| name.as_bytes().eq_ignore_ascii_case(identifier);
        ELEMENTS.iter().find(|(names, ..)| names.iter().any(is_named)).map(|&(_, element, usage)| (element, usage))
    }

    pub fn is_object(self) -> bool {
        matches!(self, Self::Shape(_) | Self::Mesh)
    }
}

/// Each element's identifiers, and how it is written.
const ELEMENTS: [(&[&str], Element, &str); 15] = [
    (&["sp"], Element::Shape(shapes::sphere), "sp x,y,z diameter r,g,b"),
    (&["tr", "tri"], Element::Shape(shapes::triangle), "tr x,y,z x,y,z x,y,z r,g,b"),
    (&["cy"], Element::Shape(shapes::cylinder), "cy x,y,z ax,ay,az diameter height r,g,b"),
    (&["co", "cn", "cone"], Element::Shape(shapes::cone), "co x,y,z ax,ay,az diameter height r,g,b"),
    (&["sq"], Element::Shape(shapes::square), "sq x,y,z nx,ny,nz side r,g,b"),
    (&["pl"], Element::Shape(shapes::plane), "pl x,y,z nx,ny,nz r,g,b"),
    (&["obj", "mesh"], Element::Mesh, "obj path [x,y,z [rx,ry,rz [scale [r,g,b]]]]"),
    (&["L"], Element::Light, "L x,y,z ratio [r,g,b]"),
    (&["C"], Element::Camera, "C x,y,z dx,dy,dz fov"),
    (&["A"], Element::Ambient, "A ratio r,g,b"),
    (&["R"], Element::Size, "R width height"),
    (&["background"], Element::Background, "background r,g,b [r,g,b]"),
    (&["sun"], Element::AimedLight(lighting::sun), "sun dx,dy,dz ratio [r,g,b]"),
    (&["spot"], Element::AimedLight(lighting::spot), "spot x,y,z dx,dy,dz angle ratio [r,g,b]"),
    (&["environment"], Element::Environment, "environment studio|none|r,g,b|path.hdr"),
];
