//! Follows `INCLUDE`. It can name only the project's own Ink files, so it reads nothing else.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use weft_data::schema::Name;

use super::compiled::StoryPlace;
use super::scan::{after_keyword, blank_ink_comments, lines_with_offsets};
use crate::diagnostic::{Diagnostic, suggestion};
use crate::files::{ProjectFile, asset_path};

const MAX_INCLUDE_DEPTH: usize = 32;
/// Several long novels.
const MAX_FILE_BYTES: usize = 16 << 20;

/// The project's Ink files, by the paths that content names them by.
pub(crate) struct StoryFiles<'a>(pub BTreeMap<&'a Name, &'a Arc<ProjectFile>>);

/// A line that holds more than comments.
pub(super) struct SourceLine {
    /// The file as content names it. For an add-on's file that is not where it lies.
    pub asset: Name,
    pub place: StoryPlace,
    pub indent: usize,
    pub text: String,
}

/// The file that `INCLUDE written` means in `including`: one in the same folder, or else in the nearest folder above.
pub(crate) fn included_path(including: &str, written: &str, exists: impl Fn(&str) -> bool) -> Option<Name> {
    let written = asset_path(written);
    let mut folder: Vec<_> = including.split('/').collect();
    while folder.pop().is_some() {
        let mut steps = folder.clone();
        for step in written.split('/') {
            match step {
                "." => {}
                ".." => _ = steps.pop()?,
                _ => steps.push(step),
            }
        }
        let path = steps.join("/");
        if exists(&path) {
            return Some(path.into());
        }
    }
    None
}

impl StoryFiles<'_> {
    fn included(&self, including: &str, written: &str) -> Option<Name> {
        included_path(including, written, |path| self.0.contains_key(&Name::from(path)))
    }

    /// `main` and all that it includes, directly or not.
    pub fn reached_from(&self, main: &Name) -> Vec<Name> {
        let mut reached = vec![main.clone()];
        let mut next = 0;
        while let Some(path) = reached.get(next).cloned() {
            next += 1;
            let text = self.0[&path].text().ok().filter(|text| text.contains("INCLUDE"));
            let text = text.map(blank_ink_comments).unwrap_or_default();
            for (_, line) in lines_with_offsets(&text) {
                let included = after_keyword(line.trim(), "INCLUDE").and_then(|written| self.included(&path, written));
                reached.extend(included.filter(|included| !reached.contains(included)));
            }
        }
        reached
    }

    /// The lines of `main`, with those of each included file in the place of its first `INCLUDE`.
    pub(super) fn lines(&self, main: &Name) -> Result<Vec<SourceLine>, Diagnostic> {
        let mut lines = Vec::new();
        self.add_lines(main, &mut Vec::new(), &mut BTreeSet::new(), &mut lines)?;
        Ok(lines)
    }

    fn add_lines(
        &self,
        path: &Name,
        chain: &mut Vec<Name>,
        seen: &mut BTreeSet<Name>,
        lines: &mut Vec<SourceLine>,
    ) -> Result<(), Diagnostic> {
        if !seen.insert(path.clone()) {
            return Ok(());
        }
        let file = self.0[path];
        let text = file.text()?;
        if text.len() > MAX_FILE_BYTES {
            return Err(Diagnostic::error(file.path(), format!("an Ink file has at most {} MB", MAX_FILE_BYTES >> 20)));
        }
        chain.push(path.clone());
        for (index, (_, line)) in lines_with_offsets(&blank_ink_comments(text)).into_iter().enumerate() {
            let place = StoryPlace { file: file.path().clone(), line: index + 1 };
            let text = line.trim();
            if let Some(written) = after_keyword(text, "INCLUDE") {
                let included = self.included(path, written).ok_or_else(|| place.error(self.why_missing(written)))?;
                if chain.contains(&included) {
                    return Err(place.error(format!("files include each other: {} > {included}", chain.join(" > "))));
                } else if chain.len() >= MAX_INCLUDE_DEPTH {
                    return Err(place.error(format!("files include each other more than {MAX_INCLUDE_DEPTH} deep")));
                }
                self.add_lines(&included, chain, seen, lines)?;
            } else if !text.is_empty() && !text.starts_with("TODO:") {
                let margin = line.chars().take_while(|letter| letter.is_whitespace());
                let indent = margin.map(|letter| if letter == '\t' { 4 } else { 1 }).sum();
                lines.push(SourceLine { asset: path.clone(), place, indent, text: text.into() });
            }
        }
        chain.pop();
        Ok(())
    }

    fn why_missing(&self, written: &str) -> String {
        let names: Vec<_> = self.0.keys().filter_map(|path| path.rsplit('/').next()).collect();
        let near = suggestion(written.rsplit('/').next().unwrap_or(written), &names);
        format!("there is no Ink file `{written}` to include among the project's assets{near}")
    }
}
