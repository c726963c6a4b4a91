//! Merges three versions of a file: chooses between the merge by value and the merge by line, and keeps comments.

use std::sync::Arc;

use weft_engine::content::json::comments;
use weft_engine::content::{FileRole, ProjectFile};
use weft_engine::prelude::Value;

use super::clash::Clash;
use super::{by_line, children, lines, links, spelling, strings, values};
use crate::document::model::{Model, has_same_content};
use crate::document::text::with_text;

type FileVersion<'a> = Option<&'a Arc<ProjectFile>>;

/// The merged file, with our side wherever the two clash, and the clashes. A `None` among the clashes stands for the
/// whole file. `model` says which fields are links.
pub fn merge_files(
    model: &Model,
    base: FileVersion<'_>,
    ours: FileVersion<'_>,
    theirs: FileVersion<'_>,
) -> (Option<Arc<ProjectFile>>, Vec<Option<Clash>>) {
    if has_same_content(base, ours) || has_same_content(ours, theirs) {
        return (theirs.cloned(), Vec::new());
    }
    if has_same_content(base, theirs) {
        return (ours.cloned(), Vec::new());
    }
    let Some((ours, theirs)) = ours.zip(theirs) else { return (ours.cloned(), vec![None]) };
    if ours.role() == FileRole::Strings
        && let Some(merged) = strings::merge(base, ours, theirs)
    {
        return (Some(merged), Vec::new());
    }
    let whole_file_clash = || (Some(ours.clone()), vec![None]);
    let by_line = || Some(with_text(ours, &lines::merge(base.map(Arc::as_ref), ours, theirs)?.ok()?));
    let Some((our_root, their_root)) = valid_json_root(ours).zip(valid_json_root(theirs)) else {
        let script = if ours.role().is_code() || ours.role() == FileRole::Strings { by_line() } else { None };
        return script.map_or_else(whole_file_clash, |script| (Some(script), Vec::new()));
    };
    let checked_by_line = |is_correct: &dyn Fn(&Value) -> bool| {
        let file = by_line()?;
        let root = valid_json_root(&file).filter(|root| is_correct(root))?;
        let sides = [our_root, their_root].map(links::entries_of);
        if links::has_new_id_errors(model, links::entries_of(root), sides) {
            None
        } else {
            Some((Some(file), Vec::new()))
        }
    };
    let base_root = match base.map(|base| valid_json_root(base)) {
        // Without the base's values, what one side has deleted would pass for what the other has added.
        Some(None) => {
            return checked_by_line(&|_| by_line::have_same_tilesets(our_root, their_root))
                .unwrap_or_else(whole_file_clash);
        }
        // Two files that were added under one name are different things. Only the log of renames merges even so.
        None if our_root != their_root && our_root.get("renames").is_none() => return whole_file_clash(),
        base_root => base_root.flatten(),
    };
    let (merged, clashes) = match base_root.map(|base| spelling::spelt_alike(base, our_root, their_root)) {
        Some([base, theirs]) => merge_roots(model, Some(&base), our_root, &theirs),
        None => merge_roots(model, None, our_root, their_root),
    };
    if !clashes.is_empty()
        && let Some(base_root) = base_root
        && let Some(clean) = checked_by_line(&|root| by_line::agrees(base_root, &merged, &clashes, root))
    {
        return clean;
    }
    (Some(with_all_comments(&merged, base, ours, theirs)), clashes.into_iter().map(Some).collect())
}

/// Merges the values of three versions of a JSON file, with our side wherever the two clash.
pub fn merge_roots(model: &Model, base: Option<&Value>, ours: &Value, theirs: &Value) -> (Value, Vec<Clash>) {
    let (mut merged, mut clashes) = values::merge(model, base, ours, theirs);
    for clash in base.map(|base| children::contested([base, ours, theirs])).unwrap_or_default() {
        if !clashes.iter().any(|known| clash.path.starts_with(&known.path)) {
            clash.take_ours(&mut merged);
            clashes.push(clash);
        }
    }
    (merged, clashes)
}

/// The value of a JSON file that has no syntax errors.
pub(super) fn valid_json_root(file: &ProjectFile) -> Option<&Value> {
    if file.path().ends_with(".json") { file.valid_root() } else { None }
}

/// The text of `merged`, with the comments of both sides. Once `merged` is spliced into all three versions, they differ
/// only in comments and layout, which merge by line.
fn with_all_comments(
    merged: &Value,
    base: FileVersion<'_>,
    ours: &Arc<ProjectFile>,
    theirs: &Arc<ProjectFile>,
) -> Arc<ProjectFile> {
    let comments_of = |file: &ProjectFile| comments(file.text().unwrap_or_default());
    let known = base.map(|base| comments_of(base)).unwrap_or_default();
    let [our_text, their_text] = [ours, theirs].map(|side| side.edited(merged.clone()));
    let joined = || {
        let text =
            lines::merge(base.map(|base| base.edited(merged.clone())).as_deref(), &our_text, &their_text)?.ok()?;
        Some(ProjectFile::new(ours.path(), text)).filter(|file| valid_json_root(file) == Some(merged))
    };
    let result = match (comments_of(ours) == known, comments_of(theirs) == known) {
        (_, true) => our_text.clone(),
        (true, _) => their_text.clone(),
        _ => joined().unwrap_or_else(|| our_text.clone()),
    };
    // A new comment that the merge has lost is appended to the file.
    let kept = comments_of(&result);
    let orphaned: String = [ours, theirs]
        .into_iter()
        .flat_map(|side| comments_of(side))
        .filter(|comment| !known.contains(comment) && !kept.contains(comment))
        .map(|comment| comment + "\n")
        .collect();
    if orphaned.is_empty() {
        result
    } else {
        ProjectFile::new(ours.path(), format!("{}\n{orphaned}", result.text().unwrap_or_default().trim_end()))
    }
}
