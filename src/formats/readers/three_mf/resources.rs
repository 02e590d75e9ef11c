//! What one model part of a 3MF file holds, as it is written.

use std::collections::HashMap;

use nalgebra::Matrix3;

use super::package::{Package, Tag, colour};
use crate::assets::mesh::Positions;
use crate::assets::texture::{Addressing, Wrap};
use crate::base::diagnostic::quoted;
use crate::formats::building::faces::check_count;
use crate::formats::building::values::finite_or_zero;
use crate::formats::fault::Fault;
use crate::formats::text::numbers::number;
use crate::formats::text::words::words;
use crate::scene::{Transform, Vector};

/// How the namespaces of the core, of materials and of production end.
const KNOWN_NAMESPACES: [&str; 3] = ["/core/2015/02", "/material/2015/02", "/production/2015/06"];
const UNCOLOURED: [u8; 3] = [204; 3];

#[derive(Default)]
pub(super) struct Resources {
    pub millimetres_per_unit: f64,
    pub objects: HashMap<u32, Object>,
    pub groups: HashMap<u32, Group>,
    /// Each texture's part, and how it is read.
    pub textures: HashMap<u32, (String, Addressing)>,
    pub items: Vec<Link>,
}

#[derive(Default)]
pub(super) struct Object {
    pub positions: Positions,
    pub triangles: Vec<Triangle>,
    pub components: Vec<Link>,
}

pub(super) struct Triangle {
    pub corners: [u32; 3],
    /// A group, and an entry of it for each corner.
    pub paint: Option<(u32, [u32; 3])>,
}

/// An item of the build, or a component.
pub(super) struct Link {
    /// The model part that has the object, if that is another.
    pub path: Option<String>,
    pub object: u32,
    pub transform: Transform,
}

pub(super) enum Group {
    Bases(Vec<[u8; 3]>),
    Colours(Vec<[u8; 3]>),
    /// In the texture of that number.
    Coordinates(u32, Vec<[f32; 2]>),
    /// Multi-properties and composites, each as an entry of their first group.
    Mixed(u32, Vec<u32>),
}

/// The resource whose children are being read.
#[derive(Default)]
struct Reader {
    resources: Resources,
    id: u32,
    object: Option<Object>,
    /// The object's group and entry, for triangles that have none.
    paint: [Option<u32>; 2],
    /// The entry that stands for every composite of the group.
    first_base: u32,
}

pub(super) fn read(package: &mut Package, name: &str) -> Result<Resources, Fault> {
    let mut reader = Reader::default();
    package.for_each_tag(name, |tag| reader.take(tag, name))?;
    reader.end_object();
    Ok(reader.resources)
}

fn first_whole(list: Option<&str>) -> u32 {
    list.and_then(|list| list.split_whitespace().next()?.parse().ok()).unwrap_or(0)
}

impl Reader {
    fn take(&mut self, tag: &Tag, part: &str) -> Result<(), Fault> {
        const RESOURCE_DEPTH: usize = 2;
        if tag.depth <= RESOURCE_DEPTH {
            self.end_object();
            self.id = tag.wholes(["id"])[0].unwrap_or(u32::MAX);
        }
        match (tag.name(), &mut self.object) {
            ("vertex", Some(object)) => {
                let position = tag.values(["x", "y", "z"]).map(|it| it.and_then(|it| number(it.trim().as_bytes())));
                object.positions.extend(&[position.map(|at| at.unwrap_or(f64::NAN))]);
                check_count(object.positions.count())?;
            }
            ("triangle", Some(object)) => {
                let [a, b, c, group, first, second, third] = tag.wholes(["v1", "v2", "v3", "pid", "p1", "p2", "p3"]);
                let [own_group, own_entry] = self.paint;
                let paint = match first {
                    Some(first) => {
                        group.or(own_group).map(|it| (it, [first, second.unwrap_or(first), third.unwrap_or(first)]))
                    }
                    None => own_group.map(|it| (it, [own_entry.unwrap_or(0); 3])),
                };
                object.triangles.push(Triangle { corners: [a, b, c].map(|it| it.unwrap_or(u32::MAX)), paint });
                check_count(object.triangles.len())?;
            }
            ("component", Some(object)) => object.components.push(link(tag, part)?),
            ("object", None) => (self.object, self.paint) = (Some(Object::default()), tag.wholes(["pid", "pindex"])),
            ("item", None) => self.resources.items.push(link(tag, part)?),
            ("model", None) if tag.depth == 0 => self.resources.millimetres_per_unit = unit_of(tag)?,
            (_, None) => self.take_property(tag),
            _ => {}
        }
        Ok(())
    }

    fn end_object(&mut self) {
        self.resources.objects.extend(self.object.take().map(|object| (self.id, object)));
    }

    fn take_property(&mut self, tag: &Tag) {
        let colour_at = |key: &str| tag.value(key).and_then(|text| colour(&text)).unwrap_or(UNCOLOURED);
        let first_at = |key: &str| first_whole(tag.value(key).as_deref());
        let groups = &mut self.resources.groups;
        match (tag.name(), groups.get_mut(&self.id)) {
            ("basematerials", _) => _ = groups.insert(self.id, Group::Bases(Vec::new())),
            ("colorgroup", _) => _ = groups.insert(self.id, Group::Colours(Vec::new())),
            ("texture2dgroup", _) => _ = groups.insert(self.id, Group::Coordinates(first_at("texid"), Vec::new())),
            ("multiproperties", _) => _ = groups.insert(self.id, Group::Mixed(first_at("pids"), Vec::new())),
            ("compositematerials", _) => {
                groups.insert(self.id, Group::Mixed(first_at("matid"), Vec::new()));
                self.first_base = first_at("matindices");
            }
            ("base", Some(Group::Bases(colours))) => colours.push(colour_at("displaycolor")),
            ("color", Some(Group::Colours(colours))) => colours.push(colour_at("color")),
            ("multi", Some(Group::Mixed(_, entries))) => entries.push(first_at("pindices")),
            ("composite", Some(Group::Mixed(_, entries))) => entries.push(self.first_base),
            ("tex2coord", Some(Group::Coordinates(_, places))) => {
                let place = tag.values(["u", "v"]).map(|it| it.and_then(|it| number(it.trim().as_bytes())));
                places.push(place.map(|at| finite_or_zero(at.unwrap_or(0.0) as f32)));
            }
            ("texture2d", _) => {
                let [path, across, up, filter] = tag.values(["path", "tilestyleu", "tilestylev", "filter"]);
                let wraps = [across, up].map(|style| match style.as_deref() {
                    Some("clamp" | "none") => Wrap::Clamp,
                    Some("mirror") => Wrap::Mirror,
                    _ => Wrap::Repeat,
                });
                let addressing = Addressing { wraps, is_nearest: filter.as_deref() == Some("nearest") };
                self.resources.textures.insert(self.id, (path.unwrap_or_default().into(), addressing));
            }
            _ => {}
        }
    }
}

/// In millimetres. Fails if the model requires an unknown extension.
fn unit_of(model: &Tag) -> Result<f64, Fault> {
    let mut prefixes: Vec<String> =
        model.value("requiredextensions").unwrap_or_default().split_whitespace().map(Into::into).collect();
    prefixes.truncate(64);
    for prefix in prefixes {
        let namespace = model.value(&format!("xmlns:{prefix}")).map_or(prefix, Into::into);
        if !KNOWN_NAMESPACES.iter().any(|known| namespace.ends_with(known)) {
            let namespace: String = namespace.chars().take(200).collect();
            let message = format!("it requires the extension `{namespace}`, which is not supported");
            return Err(Fault::new(message, "export it as plain meshes"));
        }
    }
    Ok(match model.value("unit").as_deref() {
        Some("micron") => 1e-3,
        Some("centimeter") => 10.0,
        Some("inch") => 25.4,
        Some("foot") => 304.8,
        Some("meter") => 1e3,
        _ => 1.0,
    })
}

fn link(tag: &Tag, part: &str) -> Result<Link, Fault> {
    let unreadable = |key: &str| {
        Fault::damaged(format!(
            "the `{key}` of an {} in {} cannot be read",
            quoted(tag.name().as_bytes()),
            quoted(part.as_bytes())
        ))
    };
    let [path, transform] = tag.values(["path", "transform"]);
    let numbers: Option<Vec<f64>> = words(transform.unwrap_or_default().as_bytes()).take(13).map(number).collect();
    // Four rows of three, which multiply from the right.
    let transform = match numbers.as_deref() {
        Some([]) => Transform::default(),
        Some(all @ [.., x, y, z]) if all.len() == 12 => {
            Transform { linear: Matrix3::from_column_slice(&all[..9]), translation: Vector::new(*x, *y, *z) }
        }
        _ => return Err(unreadable("transform")),
    };
    let object = tag.wholes(["objectid"])[0].ok_or_else(|| unreadable("objectid"))?;
    Ok(Link { path: path.map(Into::into), object, transform })
}
