//! The merge for git's merge driver, which writes conflict markers into the result.

use weft_engine::content::ProjectFile;

use super::clash::Clash;
use super::file::{merge_files, valid_json_root};
use super::lines;
use crate::document::model::Model;

/// The merged bytes, and a description of each conflict that is marked in them.
pub fn merge_for_git(model: &Model, base: &[u8], ours: &[u8], theirs: &[u8]) -> (Vec<u8>, Vec<String>) {
    // Git gives an empty base for a file that both sides have added.
    let base = (!base.is_empty()).then(|| ProjectFile::new("merged.json", base));
    let [ours, theirs] = [ours, theirs].map(|bytes| ProjectFile::new("merged.json", bytes));
    let bytes = |file: &ProjectFile| file.bytes().map(|bytes| bytes.to_vec()).unwrap_or_default();
    let (merged, clashes) = merge_files(model, base.as_ref(), Some(&ours), Some(&theirs));
    let Some((merged, clashes)) = merged.zip(clashes.into_iter().collect::<Option<Vec<_>>>()) else {
        let about = match base {
            None => "the file, which both have added",
            Some(_) => "the file, of which a version is not valid JSON",
        };
        let marked = match lines::merge(base.as_deref(), &ours, &theirs) {
            Some(Ok(text)) if valid_json_root(&ours).zip(valid_json_root(&theirs)).is_none() => {
                return (text.into(), Vec::new());
            }
            Some(Err(marked)) => Some(marked),
            _ => {
                ours.text().ok().zip(theirs.text().ok()).map(|(ours, theirs)| lines::with_markers(ours, theirs, about))
            }
        };
        return (marked.map_or_else(|| bytes(&ours), String::into_bytes), vec![about.into()]);
    };
    let mut their_root = match merged.root() {
        Some(root) if !clashes.is_empty() => root.clone(),
        _ => return (bytes(&merged), Vec::new()),
    };
    for clash in &clashes {
        clash.take_theirs(&mut their_root);
    }
    let names: Vec<_> = clashes.iter().map(Clash::to_string).collect();
    let theirs = merged.edited(their_root);
    let [ours, theirs] = [&merged, &theirs].map(|side| side.text().unwrap_or_default());
    (lines::with_markers(ours, theirs, &names.join(", ")).into_bytes(), names)
}
