//! The one three-way merge of files, for the editor, crash recovery and git. JSON merges by its values, and what lies
//! between them, such as comments, by line.

mod by_line;
mod children;
mod clash;
mod git;
mod lines;
mod links;
mod lists;
mod pairing;
mod renames;
mod tilesets;
mod values;

use std::sync::Arc;

use weft_engine::prelude::Value;
use weft_engine::tooling::{File, FileRole, comments};

pub use clash::Clash;
pub use git::for_git;

use super::Model;
use super::project::has_same_content;

type Version<'a> = Option<&'a Arc<File>>;

/// The merged file, with our side wherever they clash. A `None` among the clashes stands for the file as a whole.
/// `model` tells which fields are links.
pub(super) fn files(
    model: &Model,
    base: Version<'_>,
    ours: Version<'_>,
    theirs: Version<'_>,
) -> (Option<Arc<File>>, Vec<Option<Clash>>) {
    if has_same_content(base, ours) || has_same_content(ours, theirs) {
        return (theirs.cloned(), Vec::new());
    }
    if has_same_content(base, theirs) {
        return (ours.cloned(), Vec::new());
    }
    let Some((ours, theirs)) = ours.zip(theirs) else { return (ours.cloned(), vec![None]) };
    let whole = || (Some(ours.clone()), vec![None]);
    let by_line = || Some(File::new(ours.path(), lines::merge(base.map(Arc::as_ref), ours, theirs)?.ok()?));
    let Some((our_root, their_root)) = sound_root(ours).zip(sound_root(theirs)) else {
        let script = if ours.role() == FileRole::Script { by_line() } else { None };
        return script.map_or_else(whole, |script| (Some(script), Vec::new()));
    };
    let checked_by_line = |is_right: &dyn Fn(&Value) -> bool| {
        let file = by_line()?;
        let root = sound_root(&file).filter(|root| is_right(root))?;
        (!links::has_new_faults(model, links::entries_of(root), [our_root, their_root].map(links::entries_of)))
            .then_some((Some(file), Vec::new()))
    };
    let base_root = match base.map(|base| sound_root(base)) {
        // Without the base's values, what one side has deleted would pass for what the other has added.
        Some(None) => {
            return checked_by_line(&|_| by_line::have_same_tilesets(our_root, their_root)).unwrap_or_else(whole);
        }
        // Two files that were made under one name are two things. The log of renames is one, whoever began it.
        None if our_root != their_root && our_root.get("renames").is_none() => return whole(),
        base_root => base_root.flatten(),
    };
    let (mut merged, mut clashes) = values::merge(model, base_root, our_root, their_root);
    for clash in base_root.map(|base| children::contested([base, our_root, their_root])).unwrap_or_default() {
        if !clashes.iter().any(|known| clash.path.starts_with(&known.path)) {
            clash.take_ours(&mut merged);
            clashes.push(clash);
        }
    }
    if let Some(base_root) = base_root.filter(|_| !clashes.is_empty())
        && let Some(clean) = checked_by_line(&|root| by_line::agrees(base_root, &merged, &clashes, root))
    {
        return clean;
    }
    (Some(with_all_comments(&merged, base, ours, theirs)), clashes.into_iter().map(Some).collect())
}

fn sound_root(file: &File) -> Option<&Value> {
    file.path().ends_with(".json").then(|| file.valid_root())?
}

/// `merged` in the text of both sides. Once all three say the same, they differ only in comments and layout.
fn with_all_comments(merged: &Value, base: Version<'_>, ours: &Arc<File>, theirs: &Arc<File>) -> Arc<File> {
    let comments_of = |file: &File| comments(file.text().unwrap_or_default());
    let (known, [our_text, their_text]) = (
        base.map(|base| comments_of(base)).unwrap_or_default(),
        [ours, theirs].map(|side| side.edited(merged.clone())),
    );
    let joined = || {
        let text =
            lines::merge(base.map(|base| base.edited(merged.clone())).as_deref(), &our_text, &their_text)?.ok()?;
        Some(File::new(ours.path(), text)).filter(|file| sound_root(file) == Some(merged))
    };
    let result = match (comments_of(ours) == known, comments_of(theirs) == known) {
        (_, true) => our_text.clone(),
        (true, _) => their_text.clone(),
        _ => joined().unwrap_or_else(|| our_text.clone()),
    };
    // A new comment that found no place is kept at the end, rather than dropped.
    let kept = comments_of(&result);
    let homeless: String = [ours, theirs]
        .into_iter()
        .flat_map(|side| comments_of(side))
        .filter(|comment| !known.contains(comment) && !kept.contains(comment))
        .map(|comment| comment + "\n")
        .collect();
    if homeless.is_empty() {
        result
    } else {
        File::new(ours.path(), format!("{}\n{homeless}", result.text().unwrap_or_default().trim_end()))
    }
}
