//! Writes many files as one. Each is first written in full beside its place; then a list of the moves is put down,
//! and from that moment the save counts as made: whoever opens the project next finishes it. The list also says what
//! each file held, so that an edit made in between is merged with, and not overwritten.

use std::io;
use std::path::{Component, Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use weft_engine::prelude::{Engine, Files, OpenError};
use weft_engine::tooling::{
    File, FileRole, UNFINISHED_SAVE_FILE, place_on_disk, replace_file, stage_file, write_atomically,
};

use super::disk_lock::{DiskLock, stray_files};
use super::model::Changes;
use super::{Model, merge};

/// One file of a save.
#[derive(Serialize, Deserialize)]
struct Move {
    path: String,
    /// The name of the staged file beside it, or `None` to delete it.
    staged: Option<String>,
    /// What it held, unless that is unknown. The lists of format 1 have only the first two, as pairs.
    #[serde(default)]
    original: Option<Original>,
}

impl Move {
    fn is_moved(&self, root: &Path) -> bool {
        self.staged.as_ref().is_some_and(|name| staged_place(root, &self.path, name).is_ok_and(|place| !place.exists()))
    }
}

#[derive(Serialize, Deserialize)]
struct Original {
    /// `None` if there was no file.
    checksum: Option<u32>,
    /// The base for a merge.
    text: Option<String>,
}

impl Original {
    fn of(file: Option<&File>) -> Option<Self> {
        let checksum = file.map(File::bytes).transpose().ok()?.map(|bytes| crc32fast::hash(bytes));
        let mergeable = file.filter(|file| file.role().is_json() || file.role() == FileRole::Script);
        Some(Self { checksum, text: mergeable.and_then(|file| file.text().ok()).map(str::to_owned) })
    }
}

pub(super) struct Save<'a> {
    /// For merges.
    pub model: &'a Model,
    pub root: &'a Path,
    /// Runs before each write to the disk, so that a test can fail or stop there.
    pub before_step: &'a mut dyn FnMut() -> io::Result<()>,
}

impl Save<'_> {
    /// `known` is what the disk should hold now. Returns a note for each file that held something else, and could not
    /// take its change.
    pub fn write_all(mut self, known: &Files, changes: &Changes) -> Result<Vec<String>, String> {
        if changes.is_empty() {
            return Ok(Vec::new());
        }
        let root = self.root;
        let _lock = DiskLock::acquire(root).map_err(|error| error.to_string())?;
        let (mut staged, mut moves) = (Vec::new(), Vec::new());
        for (path, file) in changes {
            let mut stage = || {
                (self.before_step)()?;
                let place = target(root, path)?;
                file.as_ref().map(|file| stage_file(&place, file.bytes().map_err(io::Error::other)?)).transpose()
            };
            // Closed at once, since a save may have more files than a process can keep open.
            let file = stage().map_err(|error| format!("{path}: {error}"))?.map(|file| file.into_temp_path());
            let name = file.as_ref().and_then(|file| Some(file.file_name()?.to_str()?.to_owned()));
            let original = Original::of(known.get(path).map(AsRef::as_ref));
            moves.push(Move { path: path.to_string(), staged: name, original });
            staged.extend(file);
        }
        // One move is atomic by itself.
        if let [only] = &moves[..] {
            let note = self.carry_out_one(only, SystemTime::now());
            return note.map(Vec::from_iter).map_err(|error| format!("{}: {error}", only.path));
        }
        // Deletions go first: on some systems a file that only changes its letter case is deleted under its old name.
        moves.sort_by_key(|step| step.staged.is_some());
        let list = serde_json::to_vec(&moves).map_err(|error| error.to_string())?;
        (self.before_step)()
            .and_then(|()| write_atomically(&root.join(UNFINISHED_SAVE_FILE), &list))
            .map_err(|error| format!("{}: {error}", root.display()))?;
        staged.iter_mut().for_each(|file| file.disable_cleanup(true));
        self.carry_out(&moves)
            .map_err(|error| format!("{error}; the save is finished when the project is next saved or opened"))
    }

    fn carry_out(&mut self, moves: &[Move]) -> io::Result<Vec<String>> {
        let (root, list) = (self.root, self.root.join(UNFINISHED_SAVE_FILE));
        // Once a file has been moved into place, the deletions are over, and one more could hit that very file.
        let (has_moved_any, began) = (moves.iter().any(|step| step.is_moved(root)), list.metadata()?.modified()?);
        let mut notes = Vec::new();
        for step in
            moves.iter().filter(|step| if step.staged.is_some() { !step.is_moved(root) } else { !has_moved_any })
        {
            let note = self.carry_out_one(step, began);
            notes.extend(note.map_err(|error| io::Error::new(error.kind(), format!("{}: {error}", step.path)))?);
        }
        (self.before_step)()?;
        std::fs::remove_file(list).map(|()| notes)
    }

    fn carry_out_one(
        &mut self,
        Move { path, staged, original }: &Move,
        began: SystemTime,
    ) -> io::Result<Option<String>> {
        (self.before_step)()?;
        let place = target(self.root, path)?;
        let present = read_outside(&place).ok();
        let is_untouched = match original {
            Some(original) => original.checksum == present.as_deref().map(crc32fast::hash),
            None => !place.metadata().and_then(|file| file.modified()).is_ok_and(|changed| changed > began),
        };
        let Some(name) = staged else {
            return match place.exists() {
                true if is_untouched => std::fs::remove_file(place_on_disk(self.root, path)).map(|()| None),
                true => Ok(Some(format!("{path} was to be deleted, but it has been changed since, so it stays"))),
                false => Ok(None),
            };
        };
        let staged = staged_place(self.root, path, name)?;
        if is_untouched {
            return replace_file(&staged, &place).map(|()| None);
        }
        let base = original.as_ref().and_then(|original| original.text.as_ref()).map(|text| File::new(path, text));
        let (edited, saved) = (present.map(|bytes| File::new(path, bytes)), File::new(path, std::fs::read(&staged)?));
        let (merged, clashes) = merge::files(self.model, base.as_ref(), edited.as_ref(), Some(&saved));
        if !clashes.is_empty() {
            let spare = self.set_aside(path, &staged)?;
            return Ok(Some(format!(
                "{path} has been changed or deleted since. That stays, and the saved version is {spare}"
            )));
        }
        if let Some(merged) = merged {
            write_atomically(&place, merged.bytes().map_err(io::Error::other)?)?;
        }
        std::fs::remove_file(staged).map(|()| None)
    }

    /// Keeps a staged file beside its place, under a name that Weft passes over. Returns that.
    fn set_aside(&self, path: &str, staged: &Path) -> io::Result<String> {
        let is_free = |spare: &String| place_on_disk(self.root, spare).symlink_metadata().is_err();
        let spare = (1..).map(|number| format!("{path}.{number}.bak")).find(is_free).unwrap_or_default();
        replace_file(staged, &target(self.root, &spare)?).map(|()| spare)
    }

    /// Carries out the moves that are left, unless someone has put back all that had been moved, as `git checkout`
    /// does: the rest alone would then be half a save.
    fn finish(&mut self, moves: &[Move]) -> io::Result<Vec<String>> {
        let root = self.root;
        let is_put_back = |step: &&Move| {
            let original = step.original.as_ref()?.checksum?;
            Some(read_outside(&target(root, &step.path).ok()?).is_ok_and(|bytes| crc32fast::hash(&bytes) == original))
        };
        let (moved, waiting): (Vec<_>, Vec<_>) = moves.iter().partition(|step| step.is_moved(root));
        let put_back: Vec<_> = moved.iter().filter_map(is_put_back).collect();
        if put_back.is_empty() || put_back.contains(&false) {
            let mut notes = vec![format!("an interrupted save of {} files has been finished", moves.len())];
            notes.extend(self.carry_out(moves)?);
            return Ok(notes);
        }
        let mut notes =
            vec!["an interrupted save has been given up, since the files that it had written were put back".into()];
        for Move { path, staged, .. } in waiting {
            if let Some(name) = staged {
                notes.push(format!(
                    "the saved version of {path} is {}",
                    self.set_aside(path, &staged_place(root, path, name)?)?
                ));
            }
        }
        let made = moved.iter().filter(|Move { path, original, .. }| {
            original.as_ref().is_some_and(|original| original.checksum.is_none()) && place_on_disk(root, path).exists()
        });
        notes.extend(made.map(|Move { path, .. }| format!("{path} was made by that save, and is still there")));
        std::fs::remove_file(root.join(UNFINISHED_SAVE_FILE)).map(|()| notes)
    }
}

/// Finishes an interrupted save, and clears the temporary files that a crash has left. Returns notes for the designer.
pub fn recover_folder(engine: &Engine, root: &Path) -> Result<Vec<String>, OpenError> {
    let mut notes = Vec::new();
    if root.join(UNFINISHED_SAVE_FILE).exists() {
        notes = finish_interrupted_save(&Model::new(engine, Files::default()), root)?;
    }
    // With the lock in hand no save is under way, and with no list no staged file is waited for.
    if !stray_files(root).is_empty()
        && let Ok(_lock) = DiskLock::acquire(root)
        && !root.join(UNFINISHED_SAVE_FILE).exists()
    {
        for stray in stray_files(root).into_iter().filter(|stray| !DiskLock::is_at(stray)) {
            _ = std::fs::remove_file(stray);
        }
    }
    Ok(notes)
}

/// Completes a save that was cut off after it counted as made.
pub(super) fn finish_interrupted_save(model: &Model, root: &Path) -> Result<Vec<String>, OpenError> {
    let place = root.join(UNFINISHED_SAVE_FILE);
    let finish = || {
        if !place.exists() {
            return Ok(Vec::new());
        }
        let _lock = DiskLock::acquire(root)?;
        // It was another editor's, which has finished it meanwhile.
        let Ok(list) = std::fs::read(&place) else { return Ok(Vec::new()) };
        Save { model, root, before_step: &mut || Ok(()) }.finish(&serde_json::from_slice::<Vec<Move>>(&list)?)
    };
    finish().map_err(|source| OpenError::Unreadable { path: place.clone(), source })
}

/// Reads a file that the designer names, to bring into the project.
pub fn read_outside(path: &Path) -> Result<Vec<u8>, String> {
    const LARGEST: u64 = 256 << 20;
    let refusal = || io::Error::other(format!("it is not a file of up to {} MB", LARGEST >> 20));
    let bytes = path
        .metadata()
        .and_then(|file| if file.is_file() && file.len() <= LARGEST { std::fs::read(path) } else { Err(refusal()) });
    bytes.map_err(|error| format!("{} cannot be read: {error}", path.display()))
}

/// The file that a path of the project is written to: for a link, the one that it leads to, so that it stays a link.
fn target(root: &Path, path: &str) -> io::Result<PathBuf> {
    let place = place_on_disk(root, path);
    let is_plain = Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
    let nearest = place.ancestors().find_map(|existing| existing.canonicalize().ok());
    if is_plain && nearest.is_some_and(|real| root.canonicalize().is_ok_and(|root| real.starts_with(root))) {
        Ok(place.canonicalize().ok().filter(|_| place.is_symlink()).unwrap_or(place))
    } else {
        Err(io::Error::other("it leads out of the project"))
    }
}

fn staged_place(root: &Path, path: &str, name: &str) -> io::Result<PathBuf> {
    let name = Path::new(name).file_name().ok_or_else(|| io::Error::other("its staged file has no name"))?;
    Ok(target(root, path)?.with_file_name(name))
}
