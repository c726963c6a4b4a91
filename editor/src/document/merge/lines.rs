//! Merges and diffs texts by line, as git does, and writes git's conflict markers.

use weft_engine::content::ProjectFile;

/// `None` unless all versions are text. The inner error is the text with conflict markers.
pub(super) fn merge(
    base: Option<&ProjectFile>,
    ours: &ProjectFile,
    theirs: &ProjectFile,
) -> Option<Result<String, String>> {
    let base = base.map_or(Some(""), |base| base.text().ok())?;
    let (ours, theirs) = (ours.text().ok()?, theirs.text().ok()?);
    Some(diffy::MergeOptions::new().set_conflict_style(diffy::ConflictStyle::Merge).merge(base, ours, theirs))
}

/// Lines that two texts have in common, or in which they differ.
#[derive(Default)]
pub(super) struct DiffRun {
    pub old: String,
    pub new: String,
}

/// The diff of two texts from start to end. Empty if the texts are equal.
pub(super) fn runs(old: &str, new: &str) -> Vec<DiffRun> {
    let patch = diffy::DiffOptions::new().set_context_len(old.len() + new.len()).create_patch(old, new);
    let lines: Vec<_> = patch.hunks().iter().flat_map(diffy::Hunk::lines).collect();
    let is_common = |line: &diffy::Line<'_, str>| matches!(line, diffy::Line::Context(_));
    let mut runs = Vec::new();
    for lines in lines.chunk_by(|one, other| is_common(one) == is_common(other)) {
        let mut run = DiffRun::default();
        for line in lines {
            match line {
                diffy::Line::Context(line) => {
                    run.old += line;
                    run.new += line;
                }
                diffy::Line::Delete(line) => run.old += line,
                diffy::Line::Insert(line) => run.new += line,
            }
        }
        runs.push(run);
    }
    runs
}

/// Both versions in one text, with git's markers around each run of lines in which they differ.
pub(super) fn with_markers(ours: &str, theirs: &str, about: &str) -> String {
    let (ours, theirs) = (format!("{}\n", ours.trim_end()), format!("{}\n", theirs.trim_end()));
    let marked = |DiffRun { old, new }| {
        if old == new { old } else { format!("<<<<<<< ours: {about}\n{old}=======\n{new}>>>>>>> theirs\n") }
    };
    if ours == theirs { ours } else { runs(&ours, &theirs).into_iter().map(marked).collect() }
}
