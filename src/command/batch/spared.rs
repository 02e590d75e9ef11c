//! The files that a run reads, which none of its outputs may replace.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use super::InputFile;
use crate::formats::{self, Reading, STANDARD_STREAM, may_name_files};

pub(crate) struct Spared<'a> {
    inputs: &'a [InputFile],
    reading: &'a Reading,
    /// The indices of the inputs that may name other files, by their real folders.
    neighbours: OnceLock<HashMap<PathBuf, Vec<usize>>>,
    known: Mutex<Known>,
}

#[derive(Default)]
struct Known {
    /// By their real paths.
    files: HashSet<PathBuf>,
    /// Those whose inputs have all been asked what they name.
    folders: HashSet<PathBuf>,
}

impl<'a> Spared<'a> {
    pub fn new(inputs: &'a [InputFile], reading: &'a Reading) -> Self {
        let spared = Self { inputs, reading, neighbours: OnceLock::new(), known: Mutex::default() };
        spared.add(inputs.iter().map(|input| &**input));
        spared
    }

    pub fn add(&self, files: impl IntoIterator<Item = impl AsRef<Path>>) {
        let real: Vec<_> = files.into_iter().filter_map(|file| file.as_ref().canonicalize().ok()).collect();
        self.known().files.extend(real);
    }

    /// An input whose turn is yet to come may name the file too. So before a file is replaced, those beside it are
    /// read.
    pub fn holds(&self, output: &Path) -> bool {
        if output == STANDARD_STREAM {
            return false;
        }
        let Some(output) = output.canonicalize().ok().filter(|output| output.is_file()) else { return false };
        let folder = output.parent().unwrap_or(&output);
        if self.inputs.len() > 1 && !self.known().folders.contains(folder) {
            let reading = Reading { deny_warnings: false, ..self.reading.clone() };
            for &index in self.neighbours().get(folder).into_iter().flatten() {
                self.add(formats::open(&self.inputs[index], &reading).named_files);
            }
            self.known().folders.insert(folder.to_owned());
        }
        self.known().files.contains(&output)
    }

    fn neighbours(&self) -> &HashMap<PathBuf, Vec<usize>> {
        self.neighbours.get_or_init(|| {
            let mut neighbours = HashMap::<_, Vec<usize>>::new();
            let may_name =
                |(_, input): &(usize, &InputFile)| may_name_files(&self.reading.telling_name(input)) && input.is_file();
            for (index, input) in self.inputs.iter().enumerate().filter(may_name) {
                let folder = Path::new(".").join(input.parent().unwrap_or(input)).canonicalize();
                neighbours.entry(folder.unwrap_or_default()).or_default().push(index);
            }
            neighbours
        })
    }

    fn known(&self) -> MutexGuard<'_, Known> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
