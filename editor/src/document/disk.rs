//! Writes many files as one. Each is first written in full beside its place; then a list of the moves is put down,
//! and from that moment the save counts as made: whoever opens the project next finishes it.

use std::io;
use std::path::{Component, Path, PathBuf};

use weft_engine::prelude::OpenError;
use weft_engine::tooling::{replace_file, stage_file, write_atomically};

use super::model::Changes;

const MOVES_FILE: &str = ".weft-save";

/// Each path of the project with the name of the staged file beside it, or `None` to delete it.
type Moves = Vec<(String, Option<String>)>;

/// `before_step` runs before each write to the disk, so that a test can fail or stop there.
pub(super) fn write_all(
    root: &Path,
    changes: &Changes,
    before_step: &mut dyn FnMut() -> io::Result<()>,
) -> Result<(), String> {
    let mut staged = Vec::new();
    for (path, file) in changes {
        let stage = || {
            let place = inside(root, path)?;
            file.as_ref().map(|file| stage_file(&place, file.bytes().map_err(io::Error::other)?)).transpose()
        };
        staged.push((path, before_step().and_then(|()| stage()).map_err(|error| format!("{path}: {error}"))?));
    }
    if staged.is_empty() {
        return Ok(());
    }
    let name = |file: &tempfile::NamedTempFile| Some(file.path().file_name()?.to_str()?.to_owned());
    // Deletions go first: on some systems a file that only changes its letter case is deleted under its old name.
    let mut moves: Moves = staged.iter().map(|(path, file)| (path.to_string(), file.as_ref().and_then(name))).collect();
    moves.sort_by_key(|(_, staged)| staged.is_some());
    let list = serde_json::to_vec(&moves).map_err(|error| error.to_string())?;
    before_step()
        .and_then(|()| write_atomically(&root.join(MOVES_FILE), &list))
        .map_err(|error| format!("{}: {error}", root.display()))?;
    staged.into_iter().filter_map(|(_, file)| file).for_each(|file| _ = file.keep());
    carry_out(root, &moves, before_step)
        .map_err(|error| format!("{error}; the save is finished when the project is next saved or opened"))
}

/// Completes a save that was cut off after it counted as made.
pub fn finish_interrupted_save(root: &Path) -> Result<(), OpenError> {
    let Ok(list) = std::fs::read(root.join(MOVES_FILE)) else { return Ok(()) };
    let moves = serde_json::from_slice(&list).map_err(io::Error::other);
    let result = moves.and_then(|moves| carry_out(root, &moves, &mut || Ok(())));
    result.map_err(|source| OpenError::Unreadable { path: root.join(MOVES_FILE), source })
}

fn carry_out(root: &Path, moves: &Moves, before_step: &mut dyn FnMut() -> io::Result<()>) -> io::Result<()> {
    let unless_done = |result: io::Result<()>| {
        result.or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })
    };
    let staged_place = |path: &str, name: &str| inside(root, &Path::new(path).with_file_name(name).to_string_lossy());
    // Once a file has been moved into place, the deletions are over, and one more could hit that very file.
    let has_moved_any = moves.iter().any(|(path, staged)| {
        staged.as_ref().is_some_and(|name| staged_place(path, name).is_ok_and(|place| !place.exists()))
    });
    for (path, staged) in moves {
        let place = inside(root, path)?;
        let result = before_step().and_then(|()| match staged {
            Some(name) => replace_file(&staged_place(path, name)?, &place),
            None if has_moved_any => Ok(()),
            None => std::fs::remove_file(&place),
        });
        unless_done(result).map_err(|error| io::Error::new(error.kind(), format!("{path}: {error}")))?;
    }
    before_step()?;
    unless_done(std::fs::remove_file(root.join(MOVES_FILE)))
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

/// Where a path of the project is written, unless it or a link on the way leads out of the project.
fn inside(root: &Path, path: &str) -> io::Result<PathBuf> {
    let place = root.join(path);
    let is_plain = Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
    let nearest = place.ancestors().find_map(|existing| existing.canonicalize().ok());
    if is_plain && nearest.is_some_and(|real| root.canonicalize().is_ok_and(|root| real.starts_with(root))) {
        Ok(place)
    } else {
        Err(io::Error::other("it leads out of the project"))
    }
}

#[cfg(test)]
mod tests {
    use weft_engine::prelude::Files;
    use weft_engine::tooling::File;

    use super::*;

    const OLD: [(&str, &str); 3] =
        [("entities/a.json", "old a"), ("game.json", "old game"), ("worlds/w.json", "old w")];
    const NEW: [(&str, &str); 3] =
        [("entities/b/c.json", "new c"), ("game.json", "new game"), ("worlds/w.json", "new w")];

    fn changes(files: &[(&str, &str)]) -> Changes {
        files.iter().map(|(path, text)| ((*path).into(), Some(File::new(path, text)))).collect()
    }

    #[test]
    fn a_save_that_stops_at_any_step_leaves_the_project_wholly_old_or_wholly_new() {
        let mut outcomes = Vec::new();
        for steps in 0.. {
            let folder = tempfile::tempdir().unwrap();
            write_all(folder.path(), &changes(&OLD), &mut || Ok(())).unwrap();
            let (mut update, mut left) = (changes(&NEW), 0..steps);
            update.insert("entities/a.json".into(), None);
            let result = write_all(folder.path(), &update, &mut || {
                left.next().map(drop).ok_or(io::ErrorKind::StorageFull.into())
            });

            finish_interrupted_save(folder.path()).unwrap();
            let files = Files::read(folder.path()).unwrap();
            let found: Vec<_> = files.iter().map(|file| (file.path().as_str(), file.text().unwrap())).collect();
            assert!(found == OLD || found == NEW, "after {steps} steps: {found:?}");
            assert!(!folder.path().join(MOVES_FILE).exists());
            outcomes.push(found == NEW);
            if result.is_ok() {
                break;
            }
        }
        assert_eq!(outcomes, [[false; 5].as_slice(), &[true; 6]].concat());
    }

    #[test]
    fn a_list_of_moves_reaches_nothing_outside_the_project() {
        let folder = tempfile::tempdir().unwrap();
        let (root, bystander) = (folder.path().join("project"), folder.path().join("bystander"));
        std::fs::create_dir(&root).unwrap();
        std::fs::write(&bystander, "").unwrap();
        std::fs::write(root.join(MOVES_FILE), r#"[["../bystander", null]]"#).unwrap();
        assert!(finish_interrupted_save(&root).is_err());
        assert!(bystander.exists());
    }
}
