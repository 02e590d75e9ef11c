//! The editor and its worker as a user drives them, with real files and no display.

mod editing;
mod pictures;
mod reloading;

use std::fs::{self, File};
use std::path::PathBuf;
use std::time::{Duration, Instant, SystemTime};

use tempfile::TempDir;

use super::action::{Action, Gesture, Nudge};
use super::{Document, Editor, Setup};
use crate::engine::render::Settings;
use crate::formats::Reading;
use crate::scene::Staging;

const SIZE: (u32, u32) = (96, 64);
/// The ball is 2 to the right at a depth of 8, so it is seen 48 × 2/8 pixels right of the middle.
const ROOM: &str = "A 0.2 255,255,255\r\nc 0,0,8 0,0,-1 90\r\nc 8,0,0 -1,0,0 90\r\nl 4,6,8 .8\r\n\
                    sp  2,0.0,0\t3 255,40,40 # ball\r\npl 0,-2,0 0,1,0 60,200,60\r\ntorus 1";
const BALL: [f64; 2] = [60.0, 32.0];
const SKY: [f64; 2] = [5.0, 5.0];
const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

struct Session {
    editor: Editor,
    folder: TempDir,
    file: PathBuf,
    clock: Instant,
    writes: u64,
}

impl Session {
    /// Opens the first of the files.
    fn open_with(files: &[(&str, &str)], reading: Reading, settings: Settings) -> Self {
        let folder = TempDir::new().unwrap();
        files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
        let (file, staging) = (folder.path().join(files[0].0), Staging::default());
        let document = Document::open(Setup { file: file.clone(), reading, staging, settings });
        let mut editor = Editor::new(document.unwrap(), SIZE).unwrap();
        editor.snapshot_folder = folder.path().to_owned();
        Self { editor, folder, file, clock: Instant::now(), writes: 0 }
    }

    fn open(files: &[(&str, &str)]) -> Self {
        Self::open_with(files, Reading::default(), Settings::default())
    }

    fn with_ball_selected() -> Self {
        let mut session = Self::open(&[("room.rt", ROOM)]);
        session.editor.gesture(Gesture::Click(BALL));
        session
    }

    fn act(&mut self, actions: &[Action]) {
        actions.iter().for_each(|&action| self.editor.act(action));
    }

    fn on_disk(&self) -> String {
        fs::read_to_string(&self.file).unwrap()
    }

    fn notice(&self) -> String {
        self.editor.captions().notice.map(|notice| notice.text).unwrap_or_default()
    }

    fn selection(&self) -> String {
        self.editor.captions().selection.unwrap_or_default()
    }

    /// As another program would, and at a later time however coarse the file system's clock is.
    fn write(&mut self, name: &str, text: &str) {
        self.writes += 1;
        let (path, time) = (self.folder.path().join(name), SystemTime::now() + Duration::from_secs(5 * self.writes));
        fs::write(&path, text).unwrap();
        File::options().write(true).open(path).unwrap().set_modified(time).unwrap();
    }

    #[track_caller]
    fn wait_until(&mut self, holds: impl Fn(&Self) -> bool) {
        for _ in 0..30_000 {
            self.clock += Duration::from_millis(200);
            self.editor.tick(self.clock);
            if holds(self) {
                return;
            }
            std::thread::sleep(Duration::from_millis(1));
        }
        panic!("it never happened: {:?}", self.editor.captions());
    }
}

const fn nudge(nudge: Nudge, sign: i32) -> Action {
    Action::Nudge { nudge, sign, repeats: false }
}

const GROW: Action = nudge(Nudge::Grow, 1);
