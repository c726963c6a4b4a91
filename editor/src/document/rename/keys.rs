//! Renames a key of a translation in each language and in each use. A message takes its attributes along.

use std::collections::BTreeSet;

use super::rewrite::UncertainUses;
use crate::document::edits::Draft;
use crate::document::error::{Edited, NameError, RenameError};
use crate::document::mentions::{MentionRole, Symbol, SymbolKind, SymbolUse};

impl Draft {
    /// Moves the translation of an action's name along with the action.
    pub(super) fn rename_action_label(&mut self, old: &str, new: &str, uncertain: UncertainUses) -> Edited {
        let [old, new] = [old, new].map(|action| format!("action-{action}"));
        let exists =
            |key: &str| self.model.translations().languages().iter().any(|language| language.entry(key).is_some());
        if exists(&old) && !exists(&new) {
            self.rename_key(&SymbolKind::Key.named(&old), &new, uncertain)?;
        }
        Ok(())
    }

    /// Returns the uncertain uses. The caller has checked that the key exists, and that `new` is free.
    pub(super) fn rename_key(
        &mut self,
        symbol: &Symbol,
        new: &str,
        uncertain: UncertainUses,
    ) -> Edited<Vec<SymbolUse>> {
        let (model, old) = (self.model.clone(), symbol.name.as_str());
        let message_of = |key: &str| key.split_once('.').map(|(message, _)| message.to_owned());
        let refuse = |rule| Err(NameError::Invalid { name: new.into(), rule }.into());
        if old.starts_with('-') != new.starts_with('-') {
            return refuse("the name of a term starts with `-`, and no other does");
        } else if message_of(old) != message_of(new) {
            return refuse("an attribute keeps what is before its dot, and no other key has a dot");
        }
        // A file that has an error may hide a use.
        let mut texts =
            model.translations().files().flat_map(|file| file.entries.iter().map(move |entry| (file, entry)));
        if let Some((file, entry)) =
            texts.find(|(file, entry)| entry.error.is_some() && file.text()[entry.value.clone()].contains(old))
        {
            return Err(RenameError::InvalidTranslation { file: file.file.path().clone(), line: entry.line }.into());
        }
        let is_moved = |key: &str| key.strip_prefix(old).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
        let mut moved = BTreeSet::new();
        for (file, mentions) in
            model.all_mentions(|found| found.symbol.kind == SymbolKind::Key && is_moved(&found.symbol.name))
        {
            let mut changes = Vec::new();
            for found in mentions {
                let start = found.range.start;
                match (found.role, found.symbol.name.contains('.'), new.split_once('.')) {
                    // Only an attribute's own name is written where it is defined.
                    (MentionRole::Definition, true, None) => {}
                    (MentionRole::Definition, true, Some((_, name))) => {
                        changes.push((found.location, found.range, name))
                    }
                    _ => changes.push((found.location, start..start + old.len(), new)),
                }
                moved.insert(found.symbol);
            }
            self.replace_names(&file, changes)?;
        }
        for key in moved {
            self.log_rename(&key, &format!("{new}{}", &key.name[old.len()..]))?;
        }
        self.refresh();
        if let Some(error) = self.model.new_error(&model) {
            return Err(RenameError::NewError(error.into()).into());
        }
        let mut left = self.model.uses(symbol);
        left.retain(|found| !found.is_certain);
        self.rename_uncertain_uses(symbol, new, uncertain)?;
        Ok(left)
    }
}
