//! The build's items and their components, followed through all the model parts that they name.

use std::collections::HashMap;

use super::package::{Package, key};
use super::resources::{self, Link, Object, Resources};
use super::slicers::{Project, Verdict};
use crate::base::diagnostic::quoted;
use crate::formats::building::tree::Tree;
use crate::formats::fault::Fault;
use crate::scene::Transform;

pub(super) const ROOT: usize = 0;

/// An item or a component.
pub(super) struct Node {
    pub object: usize,
    pub transform: Transform,
    /// The filament of all that is under it.
    pub colour: Option<[u8; 3]>,
}

/// An object that the build reaches.
pub(super) struct Reached {
    /// Its model part, and its number there.
    pub part: usize,
    pub id: u32,
    pub object: Object,
    components: Vec<u32>,
}

#[derive(Default)]
pub(super) struct Build {
    /// The root model first.
    pub parts: Vec<Resources>,
    pub objects: Vec<Reached>,
    pub nodes: Vec<Node>,
    pub items: Vec<u32>,
    part_names: Vec<String>,
    part_indices: HashMap<String, usize>,
    object_indices: HashMap<(usize, u32), usize>,
}

impl Tree for Build {
    fn len(&self) -> usize {
        self.nodes.len()
    }

    fn children(&self, node: u32) -> &[u32] {
        &self.objects[self.nodes[node as usize].object].components
    }

    fn name(&self, node: u32) -> String {
        let Reached { part, id, .. } = self.objects[self.nodes[node as usize].object];
        self.name_of(part, id)
    }
}

impl Build {
    pub fn read(package: &mut Package, project: &Project) -> Result<Self, Fault> {
        let mut build = Self::default();
        let root = root_name(package)?;
        build.part(package, &root)?;
        for item in std::mem::take(&mut build.parts[ROOT].items) {
            let node = build.add_node(package, ROOT, &item, project.colour_of(item.object))?;
            build.items.push(node);
        }
        let mut next = 0;
        while let Some(&mut Reached { part, id, ref mut object, .. }) = build.objects.get_mut(next) {
            for (place, link) in std::mem::take(&mut object.components).iter().enumerate() {
                let verdict = if part == ROOT { project.component(id, place, link.object) } else { Verdict::PLAIN };
                if verdict.is_printed {
                    let node = build.add_node(package, part, link, verdict.colour)?;
                    build.objects[next].components.push(node);
                }
            }
            next += 1;
        }
        Ok(build)
    }

    pub fn name_of(&self, part: usize, id: u32) -> String {
        format!("object {id} of {}", quoted(self.part_names[part].as_bytes()))
    }

    /// Its index. It is read the first time.
    fn part(&mut self, package: &mut Package, name: &str) -> Result<usize, Fault> {
        if !self.part_indices.contains_key(&key(name)) {
            self.parts.push(resources::read(package, name)?);
            self.part_indices.insert(key(name), self.part_names.len());
            self.part_names.push(name.to_owned());
        }
        Ok(self.part_indices[&key(name)])
    }

    fn add_node(
        &mut self,
        package: &mut Package,
        within: usize,
        link: &Link,
        colour: Option<[u8; 3]>,
    ) -> Result<u32, Fault> {
        let part = link.path.as_ref().map_or(Ok(within), |name| self.part(package, name))?;
        let id = link.object;
        if !self.object_indices.contains_key(&(part, id)) {
            let object = self.parts[part].objects.remove(&id);
            let object = object
                .ok_or_else(|| Fault::damaged(format!("it refers to {}, which is missing", self.name_of(part, id))))?;
            self.object_indices.insert((part, id), self.objects.len());
            self.objects.push(Reached { part, id, object, components: Vec::new() });
        }
        self.nodes.push(Node { object: self.object_indices[&(part, id)], transform: link.transform, colour });
        Ok(self.nodes.len() as u32 - 1)
    }
}

fn root_name(package: &mut Package) -> Result<String, Fault> {
    const RELATIONSHIPS: &str = "_rels/.rels";
    let mut root = None;
    if package.has(RELATIONSHIPS) {
        package.for_each_tag(RELATIONSHIPS, |tag| {
            if let [Some(kind), Some(target)] = tag.values(["Type", "Target"])
                && kind.ends_with("/3dmodel")
            {
                root.get_or_insert(target.into_owned());
            }
            Ok(())
        })?;
    }
    Ok(root.unwrap_or_else(|| "/3D/3dmodel.model".to_owned()))
}
