//! Opens fuzzed text from memory or in a temporary folder, so that no name in it leads to a file outside.

use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Once};
use std::{env, fs};

use tempfile::TempDir;
use tessray::{Opening, Scene};

/// What fuzzed text can name. Each target replaces one of them.
const FILES: [(&str, &str); 5] = [
    ("a.obj", "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 1\nusemtl a\nf 1/1 2/1 3/1\nusemtl b\nf 3 2 1\n"),
    ("a.mtl", "newmtl a\nKd 1 0 0\nnewmtl b\nmap_Kd a.ppm\n"),
    ("a.in", "object a.asc 1 1 1 0.8 0.2 9\nobserver 0 0 9 0 0 0 0 1 99 30\ndisplay\n"),
    ("a.asc", "4 1\n0 0 0\n1 0 0\n1 1 0\n0 1 0\n4 1 2 3 4\n"),
    ("a.ppm", "P3 2 1 255 255 0 0 128 128 255\n"),
];

struct Folder {
    /// A level down in a temporary folder, since a script also looks in `../Mesh`.
    folder: PathBuf,
    _temporary: TempDir,
    /// The files in the folders above and in the current one, where a scene's bare names are looked up too.
    names_outside: Vec<String>,
}

static FOLDER: LazyLock<Folder> = LazyLock::new(|| {
    use_one_thread();
    let temporary = TempDir::new().unwrap();
    let folder = temporary.path().join("in");
    fs::create_dir(&folder).unwrap();
    for (name, contents) in FILES {
        fs::write(folder.join(name), contents).unwrap();
    }
    let (whole, current) = (folder.canonicalize().unwrap(), env::current_dir().unwrap());
    let names_outside = whole.ancestors().skip(1).chain([&*current]).flat_map(file_names).collect();
    Folder { folder, _temporary: temporary, names_outside }
});

/// Coverage repeats only on one thread.
fn use_one_thread() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap());
}

/// Opens a model from memory, where it can name no file, and poses it if it has a clip.
pub fn open_model(name: &str, bytes: &[u8]) {
    use_one_thread();
    match Opening::default().time(0.4).open_bytes(name, bytes, |_| None) {
        Ok((mut scene, _)) => {
            scene.set_time(1.5).unwrap();
            scene.prepare();
        }
        Err(error) => assert!(!error.to_string().is_empty(), "a file is refused with no error"),
    }
}

fn file_names(folder: &Path) -> impl Iterator<Item = String> + use<> {
    let files = fs::read_dir(folder).unwrap().flatten().filter(|entry| entry.path().is_file());
    files.map(|entry| entry.file_name().to_string_lossy().into_owned())
}

/// `text` without `/` and `\`.
pub fn without_separators(text: &[u8]) -> Vec<u8> {
    text.iter().copied().filter(|byte| !matches!(byte, b'/' | b'\\')).collect()
}

/// Writes `text` as the file `written`, and opens the file `opened`.
pub fn open(written: &str, text: &[u8], opened: &str) {
    let Folder { folder, names_outside, .. } = &*FOLDER;
    // UTF-16 would hide a name from the filters, and its decoder is not ours.
    let is_utf16 = matches!(text, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
    let readable = String::from_utf8_lossy(text);
    if is_utf16 || names_outside.iter().any(|name| readable.contains(name)) {
        return;
    }
    fs::write(folder.join(written), text).unwrap();
    if let Err(error) = Scene::open(folder.join(opened)) {
        assert!(!error.to_string().is_empty(), "a file is refused with no error");
    }
}
