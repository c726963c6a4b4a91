//! Merges whole files: their values by [`super::merge`], and what lies between the values, such as comments, by line.

use std::sync::Arc;

use weft_engine::prelude::Value;
use weft_engine::tooling::{File, comments};

use super::merge::{self, Clash};
use super::project::has_same_content;

type Version<'a> = Option<&'a Arc<File>>;

/// The merged file, with our side wherever they clash. A `None` among the clashes stands for the file as a whole.
pub(super) fn files(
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
    let Some((our_root, their_root)) = sound_root(ours).zip(sound_root(theirs)) else {
        let by_line = by_line(base, ours, theirs).and_then(Result::ok).filter(|_| ours.path().ends_with(".rhai"));
        return by_line
            .map_or_else(|| (Some(ours.clone()), vec![None]), |text| (Some(File::new(ours.path(), text)), Vec::new()));
    };
    let (merged, clashes) = merge::values(base.and_then(|base| sound_root(base)), our_root, their_root);
    (Some(with_all_comments(&merged, base, ours, theirs)), clashes.into_iter().map(Some).collect())
}

fn sound_root(file: &File) -> Option<&Value> {
    file.path().ends_with(".json").then(|| file.root().filter(|_| file.syntax_errors().is_empty()))?
}

/// `None` unless all are text. The inner error is the text with conflict markers.
fn by_line(base: Version<'_>, ours: &File, theirs: &File) -> Option<Result<String, String>> {
    let base = base.map_or(Some(""), |base| base.text().ok())?;
    Some(diffy::MergeOptions::new().set_conflict_style(diffy::ConflictStyle::Merge).merge(
        base,
        ours.text().ok()?,
        theirs.text().ok()?,
    ))
}

/// `merged` in the text of both sides. Once all three say the same, they differ only in comments and layout.
fn with_all_comments(merged: &Value, base: Version<'_>, ours: &Arc<File>, theirs: &Arc<File>) -> Arc<File> {
    let comments_of = |file: &File| comments(file.text().unwrap_or_default());
    let (known, [our_text, their_text]) = (
        base.map(|base| comments_of(base)).unwrap_or_default(),
        [ours, theirs].map(|side| side.edited(merged.clone())),
    );
    let joined = || {
        let text = by_line(base.map(|base| base.edited(merged.clone())).as_ref(), &our_text, &their_text)?.ok()?;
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

/// The merge as git wants it: the bytes of the result and, for each conflict that is marked in them, what it is about.
pub fn for_git(base: &[u8], ours: &[u8], theirs: &[u8]) -> (Vec<u8>, Vec<String>) {
    let [base, ours, theirs] = [base, ours, theirs].map(|bytes| File::new("merged.json", bytes));
    let bytes = |file: &File| file.bytes().map(|bytes| bytes.to_vec()).unwrap_or_default();
    let (merged, clashes) = files(Some(&base), Some(&ours), Some(&theirs));
    let Some((merged, clashes)) = merged.zip(clashes.into_iter().collect::<Option<Vec<_>>>()) else {
        let conflict = vec!["the file, which is not valid JSON on both sides".to_owned()];
        return match by_line(Some(&base), &ours, &theirs) {
            Some(Ok(text)) => (text.into_bytes(), Vec::new()),
            marked => (marked.and_then(Result::err).map_or_else(|| bytes(&ours), String::into_bytes), conflict),
        };
    };
    let Some(mut their_root) = merged.root().filter(|_| !clashes.is_empty()).cloned() else {
        return (bytes(&merged), Vec::new());
    };
    clashes.iter().for_each(|clash| clash.take_theirs(&mut their_root));
    let names: Vec<_> = clashes.iter().map(Clash::to_string).collect();
    let text = marked(
        merged.text().unwrap_or_default(),
        merged.edited(their_root).text().unwrap_or_default(),
        &names.join(", "),
    );
    (text.into_bytes(), names)
}

/// Both versions in one text, with git's markers around each run of lines in which they differ.
fn marked(ours: &str, theirs: &str, about: &str) -> String {
    let (ours, theirs) = (format!("{}\n", ours.trim_end()), format!("{}\n", theirs.trim_end()));
    let patch = diffy::DiffOptions::new().set_context_len(ours.len() + theirs.len()).create_patch(&ours, &theirs);
    let (lines, mut text): (Vec<_>, _) = (patch.hunks().iter().flat_map(diffy::Hunk::lines).collect(), String::new());
    for run in
        lines.chunk_by(|one, other| matches!(one, diffy::Line::Context(_)) == matches!(other, diffy::Line::Context(_)))
    {
        let [mut same, mut our_side, mut their_side] = [(); 3].map(|()| String::new());
        for line in run {
            match line {
                diffy::Line::Context(line) => same += line,
                diffy::Line::Delete(line) => our_side += line,
                diffy::Line::Insert(line) => their_side += line,
            }
        }
        text += &if same.is_empty() {
            format!("<<<<<<< ours: {about}\n{our_side}=======\n{their_side}>>>>>>> theirs\n")
        } else {
            same
        };
    }
    if text.is_empty() { ours.clone() } else { text }
}
