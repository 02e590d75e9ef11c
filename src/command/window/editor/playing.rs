//! Playing a model's clip.

use std::sync::Arc;

use super::Editor;

impl Editor {
    /// Plays or pauses if there is a clip, and otherwise shows a script's next picture.
    pub(super) fn play_or_show_next(&mut self) {
        self.document.animate();
        match self.document.fps() {
            Some(_) => self.playing = self.playing.is_none().then(|| (self.now, self.document.index())),
            None => self.show_next_picture(),
        }
    }

    /// Goes to the frame that is due, but only once the last has been seen.
    pub(super) fn play_on(&mut self) {
        let (Some((start, first)), Some(fps)) = (self.playing, self.document.fps()) else { return };
        if self.picture.as_ref().is_some_and(|it| Arc::ptr_eq(&it.order.scene, &self.document.scene)) {
            let due = first + ((self.now - start).as_secs_f64() * fps) as usize;
            self.document.show(due % self.document.count(), self.size);
        }
    }
}
