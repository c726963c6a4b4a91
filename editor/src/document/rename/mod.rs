//! Renames and deletes named things across the whole project.

mod checks;

use weft_engine::prelude::*;
use weft_engine::tooling::{File, FileRole, GAME_FILE, NameKind, RENAMES_FILE, Rename, Step, format, print};

use super::mentions::{Mention, Spot};
use super::{Draft, Edited, Kind, Symbol, Use, plain};

/// What a rename does with the words in scripts that may or may not be uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubts {
    Stay,
    Follow,
}

impl Draft {
    /// Returns the words in scripts that may be further uses. With `keeps_old_name`, that is added to `was`, so that
    /// files from elsewhere may still use it.
    pub fn rename(&mut self, symbol: &Symbol, new: &str, keeps_old_name: bool, doubts: Doubts) -> Edited<Vec<Use>> {
        self.model.check_owned(symbol)?;
        self.model.check_rename(symbol, new)?;
        self.model.check_readable()?;
        self.model.check_unused(&symbol.kind, new)?;
        // Files that still call something else by the new name would come to mean this.
        if let Some(other) = self.model.former_holder(&symbol.kind, new).filter(|other| other != symbol) {
            self.rewrite_all(&other, &other.name)?;
            self.refresh();
        }
        let model = self.model.clone();
        let own_files = model.own_files(symbol);
        let was = match model.definition(symbol) {
            Some((file, Mention { spot: Spot::Key(path), .. })) if matches!(symbol.kind, Kind::Field(_)) => {
                Some((file, path))
            }
            _ => own_files
                .iter()
                .find(|file| symbol.kind != Kind::Asset && file.path().ends_with(".json"))
                .map(|file| (file, Vec::new())),
        };
        if let Some((file, path)) = was {
            let mut names = self.at(file.path(), &path)?.get("was").cloned().unwrap_or_default();
            plain::items(&mut names)
                .retain(|name| name.as_text().is_none_or(|name| name != new && name != symbol.name));
            plain::items(&mut names).extend(keeps_old_name.then(|| Value::Text(symbol.name.clone())));
            self.set_member(file.path(), &path, "was", Some(names).filter(|names| !plain::is_blank(names)))?;
        }
        self.rewrite_all(symbol, new)?;
        for old in own_files.iter().map(|file| file.path()) {
            let (folder, ending) = old
                .rsplit_once(&format!("{}.", symbol.name))
                .map(|(folder, ending)| (folder, format!(".{ending}")))
                .filter(|_| symbol.kind != Kind::Asset)
                .unwrap_or_else(|| (old.strip_suffix(symbol.name.as_str()).unwrap_or_default(), String::new()));
            let (path, file) = (format!("{folder}{new}{ending}"), self.file(old));
            let bytes = file.as_ref().map(|file| file.bytes()).transpose().map_err(|cause| format!("{old} {cause}"))?;
            self.put(old, None);
            self.put(&path, bytes.map(|bytes| File::new(&path, bytes)));
        }
        self.log_rename(symbol, new)?;
        self.refresh();
        if let Some(error) = self.model.new_error(&model) {
            return Err(format!("That name would break {error}"));
        }
        let mut left = self.model.uses(symbol);
        left.retain(|found| !found.is_certain);
        self.treat_doubts(symbol, new, doubts)?;
        Ok(left)
    }

    fn rewrite_all(&mut self, symbol: &Symbol, new: &str) -> Edited {
        let mentions = self.model.all_mentions(|mention| mention.symbol == *symbol);
        mentions.into_iter().try_for_each(|(file, mentions)| self.rewrite(&file, mentions, new))
    }

    pub(super) fn treat_doubts(&mut self, symbol: &Symbol, new: &str, doubts: Doubts) -> Edited {
        if doubts == Doubts::Follow {
            for (file, mut words) in self.model.all_doubts(symbol) {
                // A text that only begins the name stands for other names too.
                words.retain(|word| word.range.len() == symbol.name.len());
                self.rewrite(&file, words, new)?;
            }
        }
        Ok(())
    }

    /// Adds to the log by which saved games follow.
    pub(super) fn log_rename(&mut self, symbol: &Symbol, new: &str) -> Edited {
        let (kind, of) = match &symbol.kind {
            Kind::Type => (NameKind::Type, None),
            Kind::World => (NameKind::World, None),
            Kind::Asset => (NameKind::Asset, None),
            Kind::Component => (NameKind::Component, None),
            Kind::Field(owner) => (NameKind::Field, Some(owner)),
            Kind::Case(owner) => (NameKind::Value, Some(owner)),
            Kind::Tag => (NameKind::Tag, None),
            Kind::Message => (NameKind::Message, None),
            Kind::Action => (NameKind::Action, None),
            Kind::Id(world) => (NameKind::Id, Some(world)),
        };
        let mut entry =
            Rename { kind, of: of.cloned().unwrap_or_default(), from: symbol.name.clone(), to: new.into() }.to_value();
        if of.is_none() {
            plain::record(&mut entry).remove("of");
        }
        if self.file(RENAMES_FILE).is_none() {
            let doc = "Players' saved games follow these renames, the oldest first. Keep this file with the project.";
            self.put(
                RENAMES_FILE,
                Some(File::new(RENAMES_FILE, print(&Value::Record(Record::from([("doc", doc.into())]))))),
            );
        }
        plain::items(self.at(RENAMES_FILE, &plain::steps(["renames"]))?).push(entry);
        // Otherwise a list that began on one line would grow along it.
        if let Some(text) = self.file(RENAMES_FILE).and_then(|file| format(file.text().ok()?)) {
            self.put(RENAMES_FILE, Some(File::new(RENAMES_FILE, text)));
        }
        Ok(())
    }

    pub(super) fn rewrite(&mut self, file: &File, mut mentions: Vec<Mention>, new: &str) -> Edited {
        // From the end and from the inside, so that the places of the others hold.
        let depth = |mention: &Mention| if let Spot::Key(path) = &mention.spot { path.len() } else { usize::MAX };
        mentions.sort_by_key(|mention| std::cmp::Reverse((depth(mention), mention.range.start)));
        if file.role() == FileRole::Script
            && !mentions.is_empty()
            && (new.contains(['"', '\\', '`']) || new.contains("${"))
        {
            return Err(format!(
                "That name cannot stand in {}: use no quote, backslash, backtick or `${{`",
                file.path()
            ));
        }
        let mut script = None;
        for Mention { spot, range, .. } in mentions {
            match spot {
                Spot::Script => {
                    script.get_or_insert_with(|| file.text().unwrap_or_default().to_owned()).replace_range(range, new)
                }
                Spot::Value(path) => {
                    let written = self.at(file.path(), &path)?;
                    let mut text = written.to_string();
                    text.replace_range(range, new);
                    *written = text.as_str().into();
                }
                Spot::Key(path) => {
                    if let [owner @ .., Step::Key(key)] = &path[..] {
                        let mut renamed = key.to_string();
                        renamed.replace_range(range, new);
                        let record = plain::record(self.at(file.path(), owner)?);
                        if renamed != *key && record.get(&renamed).is_some() {
                            return Err(format!(
                                "{} has both `{key}` and `{renamed}`; take one out first",
                                file.path()
                            ));
                        }
                        plain::rename_key(record, key, &renamed);
                    }
                }
            }
        }
        script.into_iter().for_each(|text| self.put(file.path(), Some(File::new(file.path(), text))));
        Ok(())
    }

    /// Deletes a thing. Where a component or a field is written on entities, that goes too; other uses stay, and
    /// show as problems.
    pub fn delete_symbol(&mut self, symbol: &Symbol) -> Edited {
        let model = self.model.clone();
        model.check_owned(symbol)?;
        for file in
            model.files.iter().filter(|_| matches!(symbol.kind, Kind::Component | Kind::Field(_) | Kind::Case(_)))
        {
            for mention in model.mentions_of(symbol, file).into_iter().rev() {
                match (&mention.spot, mention.role) {
                    (Spot::Key(path), _) | (Spot::Value(path), super::mentions::Role::Definition) => match &path[..] {
                        [owner @ .., Step::Key(key)] => self.set_member(file.path(), owner, key, None)?,
                        [list @ .., Step::Index(index)] => _ = plain::items(self.at(file.path(), list)?).remove(*index),
                        [] => {}
                    },
                    _ => {}
                }
            }
        }
        if symbol.kind == Kind::Action {
            self.set_member(GAME_FILE, &plain::steps(["actions"]), &symbol.name, None)?;
        }
        model.own_files(symbol).iter().for_each(|file| self.put(file.path(), None));
        Ok(())
    }
}
