//! All that has been edited in a scene's file since it was read. Lines keep their numbers, and copies follow the last.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::sync::Arc;

use crate::api::Scene;
use crate::formats::{Change, FileLines, rewrite};
use crate::scene::{Description, Item, Pose};

#[derive(Default)]
pub(super) struct Revision {
    /// For every line that was ever edited.
    pub changes: BTreeMap<usize, Change>,
    /// For each new line, the one of the file that it is a copy of.
    copies: BTreeMap<usize, usize>,
    pub removed: BTreeSet<usize>,
}

impl Revision {
    /// Gives the new line.
    pub fn copy(&mut self, line: usize, file: &[u8]) -> usize {
        let new = 1 + self.copies.keys().next_back().copied().unwrap_or_else(|| FileLines::of(file).count());
        self.copies.insert(new, self.copies.get(&line).copied().unwrap_or(line));
        self.changes.extend(self.changes.get(&line).cloned().map(|change| (new, change)));
        new
    }

    pub fn applied_to(&self, mut description: Arc<Description>) -> Scene {
        for (&line, &origin) in &self.copies {
            Arc::make_mut(&mut description).copy_item(origin, line);
        }
        if !self.removed.is_empty() {
            let Description { objects, lights, cameras, .. } = Arc::make_mut(&mut description);
            objects.retain(|object| !self.removed.contains(&object.line));
            lights.retain(|light| !self.removed.contains(&light.line));
            cameras.retain(|camera| !self.removed.contains(&camera.line));
        }
        let mut scene = Scene::of(description);
        self.changes.iter().for_each(|(&line, change)| give_pose(&mut scene, line, &change.after));
        scene
    }

    pub fn written_into(&self, file: &[u8], cylinders_from_base: bool) -> io::Result<Vec<u8>> {
        let with_copies = FileLines::of(file).with_copies(self.copies.values().copied());
        let edited = rewrite(&with_copies, &self.changes, cylinders_from_base)?;
        Ok(FileLines::of(&edited).without(&self.removed))
    }
}

/// Does nothing if the line has no item of that kind, as when its mesh has gone missing.
pub(super) fn give_pose(scene: &mut Scene, line: usize, pose: &Pose) {
    fn with_one<T: Copy, Part: From<T>>(all: &[T], index: usize, new: T) -> Vec<Part> {
        all.iter().enumerate().map(|(at, &old)| if at == index { new } else { old }.into()).collect()
    }
    let old = scene.description();
    // The editor has checked the numbers.
    _ = match (old.item_on_line(line), pose) {
        (Some(Item::Object(index)), _) => {
            pose.given_to(&old.objects[index]).map_or(Ok(()), |object| scene.set_object(index, object.into()))
        }
        (Some(Item::Light(index)), Pose::Light(light)) => scene.set_lights(with_one(&old.lights, index, *light)),
        (Some(Item::Camera(index)), Pose::Camera(camera)) => scene.set_cameras(with_one(&old.cameras, index, *camera)),
        _ => Ok(()),
    };
}
