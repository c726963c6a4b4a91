//! Writes a new name over mentions in JSON files and scripts.

use std::ops::Range;

use weft_engine::content::{FileRole, PathSegment, ProjectFile};

use crate::document::edits::Draft;
use crate::document::error::{Edited, RenameError};
use crate::document::mentions::{Mention, MentionLocation, Symbol};
use crate::document::plain;
use crate::document::text::with_text;

/// What a rename does with uncertain uses: words in scripts and free text that may mean the name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UncertainUses {
    /// They are left as they are.
    Keep,
    /// They are renamed too.
    Rename,
}

impl Draft {
    /// Writes `new` over every certain mention of `symbol`.
    pub(super) fn rewrite_all(&mut self, symbol: &Symbol, new: &str) -> Edited {
        for (file, mentions) in self.model.all_mentions_of(symbol) {
            self.rewrite(&file, mentions, new)?;
        }
        Ok(())
    }

    /// Writes `new` over the uncertain uses of `symbol`, if `uncertain` asks for that.
    pub(super) fn rename_uncertain_uses(&mut self, symbol: &Symbol, new: &str, uncertain: UncertainUses) -> Edited {
        if uncertain == UncertainUses::Rename {
            for (file, mut uses) in self.model.all_uncertain_uses(symbol) {
                // A mere prefix of the name may stand for other names too.
                uses.retain(|found| found.range.len() == symbol.name.len());
                self.rewrite(&file, uses, new)?;
            }
        }
        Ok(())
    }

    /// Writes `new` over some mentions in one file.
    pub(super) fn rewrite(&mut self, file: &ProjectFile, mentions: Vec<Mention>, new: &str) -> Edited {
        let breaks_table = file.role() == FileRole::Table && new.contains([',', ';', '\'']);
        if mentions.iter().any(|mention| mention.location == MentionLocation::Script)
            && (new.contains(['"', '\\', '`']) || new.contains("${") || breaks_table)
        {
            return Err(RenameError::InvalidInScript(file.path().clone()).into());
        }
        // Other editors of Ink look for an included file from the folder of the one that includes it.
        let folder = file.path().rsplit_once('/').map_or("", |(folder, _)| folder);
        let is_included = file.role() == FileRole::Story && FileRole::of(new) == FileRole::Story;
        let beside = new.strip_prefix(folder).and_then(|rest| rest.strip_prefix('/')).filter(|_| is_included);
        let new = beside.unwrap_or(new);
        self.replace_names(file, mentions.into_iter().map(|mention| (mention.location, mention.range, new)).collect())
    }

    /// Writes each name over its range of a text, a key or the script.
    pub(in crate::document) fn replace_names(
        &mut self,
        file: &ProjectFile,
        mut changes: Vec<(MentionLocation, Range<usize>, &str)>,
    ) -> Edited {
        // Values go first, then keys from the deepest up, each from the end, so the other paths and ranges stay valid.
        let depth = |location: &MentionLocation| {
            if let MentionLocation::Key(path) = location { path.len() } else { usize::MAX }
        };
        changes.sort_by_key(|(location, range, _)| std::cmp::Reverse((depth(location), range.start)));
        let mut script = None;
        for (location, range, new) in changes {
            match location {
                MentionLocation::Script => {
                    script.get_or_insert_with(|| file.text().unwrap_or_default().to_owned()).replace_range(range, new)
                }
                MentionLocation::Value(path) => {
                    let written = self.at(file.path(), &path)?;
                    let mut text = written.to_string();
                    text.replace_range(range, new);
                    *written = text.as_str().into();
                }
                MentionLocation::Key(path) => {
                    if let [owner @ .., PathSegment::Key(key)] = &path[..] {
                        let mut renamed = key.to_string();
                        renamed.replace_range(range, new);
                        let record = plain::record(self.at(file.path(), owner)?);
                        if renamed != *key && record.get(&renamed).is_some() {
                            let error = RenameError::DuplicateKey {
                                file: file.path().clone(),
                                old: key.clone(),
                                new: renamed.into(),
                            };
                            return Err(error.into());
                        }
                        plain::rename_key(record, key, &renamed);
                    }
                }
            }
        }
        if let Some(text) = script {
            self.put(file.path(), Some(with_text(file, &text)));
        }
        Ok(())
    }
}
