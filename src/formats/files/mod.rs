//! Finding and opening files. They come from the disk, or from a program that hands over their bytes.

pub(super) mod model_search;
pub(super) mod names;
pub(super) mod scene_search;
pub(super) mod stamp;

use std::collections::HashMap;
use std::ffi::OsString;
use std::fmt;
use std::fs::File;
use std::io::{self, Cursor, Read, Seek};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

/// The most bytes of a mesh's file, which is never held whole.
pub(super) const MAX_FILE_BYTES: u64 = 16 << 30;

/// The name of standard input, and of standard output.
pub(crate) const STANDARD_STREAM: &str = "-";
/// Held for the whole process, so that no reader can be called without it.
static ROOT: OnceLock<PathBuf> = OnceLock::new();

/// From now on, a file on disk that another file names counts as missing unless it is inside `folder`.
pub(crate) fn confine_named_files(folder: &Path) -> io::Result<()> {
    let folder = folder.canonicalize()?;
    if !folder.is_dir() {
        return Err(io::ErrorKind::NotADirectory.into());
    }
    ROOT.set(folder).map_err(|_| io::Error::other("there is a root already"))
}

pub(super) fn is_confined() -> bool {
    ROOT.get().is_some()
}

#[derive(Clone, Default)]
pub(crate) enum Files {
    #[default]
    Disk,
    /// The disk, and what came through standard input.
    Piped(Bytes),
    Memory(Arc<Memory>),
}

type Resolver = Box<dyn Fn(&Path) -> Option<Vec<u8>> + Send + Sync>;

pub(crate) struct Memory {
    resolver: Resolver,
    /// Its answers so far.
    known: Mutex<HashMap<PathBuf, Option<Bytes>>>,
}

#[derive(Clone)]
pub(crate) struct Bytes(Arc<Vec<u8>>);

impl AsRef<[u8]> for Bytes {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl Memory {
    fn get(&self, path: &Path) -> Option<Bytes> {
        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        let resolve = |path: &PathBuf| Some(Bytes(Arc::new((self.resolver)(path)?)));
        known.entry(without_dots(path)).or_insert_with_key(resolve).clone()
    }
}

pub(super) trait Reader: Read + Seek + Send {}

impl<T: Read + Seek + Send> Reader for T {}

impl Files {
    /// One file, and the means to get those that it names.
    pub fn in_memory(name: &Path, bytes: Vec<u8>, resolver: Resolver) -> Self {
        let known = HashMap::from([(without_dots(name), Some(Bytes(Arc::new(bytes))))]);
        Self::Memory(Arc::new(Memory { resolver, known: Mutex::new(known) }))
    }

    /// Reads standard input to its end.
    pub fn with_standard_input() -> io::Result<Self> {
        let mut bytes = Vec::new();
        io::stdin().take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
        Ok(Self::Piped(Bytes(Arc::new(bytes))))
    }

    /// With its length, which for a pipe is 0. Fails if that is above `limit`.
    pub(super) fn open(&self, path: &Path, limit: u64) -> io::Result<(Box<dyn Reader>, u64)> {
        let (reader, length): (Box<dyn Reader>, u64) = match self {
            Self::Piped(bytes) if path == STANDARD_STREAM => {
                (Box::new(Cursor::new(bytes.clone())), bytes.0.len() as u64)
            }
            Self::Disk | Self::Piped(_) => {
                let file = File::open(path)?;
                stamp::note(path, &file);
                let length = file.metadata()?.len();
                (Box::new(file), length)
            }
            Self::Memory(memory) => {
                let bytes = memory.get(path).ok_or(io::ErrorKind::NotFound)?;
                (Box::new(Cursor::new(bytes.clone())), bytes.0.len() as u64)
            }
        };
        if length > limit { Err(too_large(limit)) } else { Ok((reader, length)) }
    }

    /// All its bytes.
    pub(super) fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        let (file, length) = self.open(path, limit)?;
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(length as usize)?;
        file.take(limit + 1).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > limit { Err(too_large(limit)) } else { Ok(bytes) }
    }

    /// Whether it can be read more than once, which a pipe cannot.
    pub(super) fn is_regular(&self, path: &Path) -> bool {
        match self {
            Self::Piped(_) if path == STANDARD_STREAM => true,
            Self::Disk | Self::Piped(_) => path.is_file(),
            Self::Memory(memory) => memory.get(path).is_some(),
        }
    }

    /// Whether a file may name `path`: it is a regular file, and inside the root once links and `..` are followed.
    pub(super) fn may_be_named(&self, path: &Path) -> bool {
        let is_inside = |root: &PathBuf| path.canonicalize().is_ok_and(|path| path.starts_with(root));
        self.is_regular(path) && (matches!(self, Self::Memory(_)) || ROOT.get().is_none_or(is_inside))
    }

    /// `path`, if a file may name it.
    pub(super) fn named<'a>(&self, path: &'a Path) -> io::Result<&'a Path> {
        self.may_be_named(path)
            .then_some(path)
            .ok_or_else(|| io::Error::new(io::ErrorKind::NotFound, "it cannot be found"))
    }

    /// Of a file or a folder. A resolver knows no folders, so with one anything may.
    pub(super) fn may_exist(&self, path: &Path) -> bool {
        matches!(self, Self::Memory(_)) || path.exists()
    }

    /// The one path of a file that has several.
    pub(super) fn canonical(&self, path: &Path) -> PathBuf {
        match self {
            Self::Disk | Self::Piped(_) => path.canonicalize().unwrap_or_else(|_| path.to_owned()),
            Self::Memory(_) => without_dots(path),
        }
    }

    /// The names in a folder, as far as they can be listed.
    pub(super) fn entries(&self, folder: &Path) -> impl Iterator<Item = OsString> + use<> {
        let listing = (!matches!(self, Self::Memory(_))).then(|| folder.read_dir().ok()).flatten();
        listing.into_iter().flatten().flatten().map(|entry| entry.file_name())
    }
}

impl fmt::Debug for Files {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if matches!(self, Self::Memory(_)) { "Memory" } else { "Disk" })
    }
}

/// With `.` and `..` worked out, but for any `..` at its start.
fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components().filter(|part| *part != Component::CurDir) {
        if part == Component::ParentDir && plain.file_name().is_some() {
            plain.pop();
        } else {
            plain.push(part);
        }
    }
    plain
}

pub(super) fn too_large(limit: u64) -> io::Error {
    let limit = if limit >= 1 << 30 { format!("{} GiB", limit >> 30) } else { format!("{} MiB", limit >> 20) };
    io::Error::new(io::ErrorKind::FileTooLarge, format!("it is larger than the limit of {limit}"))
}
