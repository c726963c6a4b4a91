//! Renames and deletes named things across the whole project.

use std::sync::Arc;

use weft_engine::prelude::*;
use weft_engine::tooling::{
    Binding, ENGINE_MESSAGES, File, FileRole, GAME_FILE, NameKind, RENAMES_FILE, Rename, Step, format, print,
    split_addon, suggestion,
};

use super::mentions::{Mention, Spot};
use super::{Draft, Edited, Kind, Model, Symbol, Use, plain};

/// What a rename does with the words in scripts that may or may not be uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubts {
    Stay,
    Follow,
}

impl Model {
    /// The files that are the thing itself, add-ons' included.
    pub fn own_files(&self, symbol: &Symbol) -> Vec<Arc<File>> {
        let mut files: Vec<_> = self.files.iter().filter(|file| symbol.owns(file.path())).cloned().collect();
        files.sort_by_key(|file| split_addon(file.path()).0.is_some());
        files
    }

    /// Why the project cannot rename or delete this, if it cannot.
    pub fn check_owned(&self, symbol: &Symbol) -> Edited {
        let (name, kind) = (&symbol.name, &symbol.kind);
        let is_in_rust =
            |component: &str| self.schemas.get(component).is_some() && self.component_file(component).is_none();
        let is_built_in = match kind {
            Kind::Component => is_in_rust(name),
            Kind::Field(owner) | Kind::Case(owner) => is_in_rust(owner.split('.').next().unwrap_or_default()),
            Kind::Action => Binding::default_actions().contains_key(name),
            Kind::Message => {
                let mut handlers = self.program.handled_messages().filter(|(message, _)| *message == name);
                ENGINE_MESSAGES.contains(&name.as_str())
                    || handlers.any(|(_, component)| component.is_none_or(|name| is_in_rust(name)))
            }
            _ => false,
        };
        let exists = match kind {
            Kind::Field(_) | Kind::Case(_) => self.definition(symbol).is_some(),
            Kind::Action => self.game.actions.contains_key(name),
            Kind::Tag | Kind::Message => self.uses(symbol).iter().any(|found| found.is_certain),
            _ => !self.own_files(symbol).is_empty(),
        };
        let near = match kind {
            Kind::Type => suggestion(name, self.types.keys()),
            Kind::World => suggestion(name, self.worlds.keys()),
            Kind::Asset => suggestion(name, self.assets().keys()),
            Kind::Component => suggestion(name, self.schemas.iter().map(|schema| &schema.name)),
            _ => String::new(),
        };
        match (is_built_in, exists) {
            (true, _) => Err(format!("The {kind} `{symbol}` belongs to the engine")),
            (_, false) => Err(format!("There is no {kind} `{symbol}`{near}")),
            _ => Ok(()),
        }
    }

    pub(super) fn check_readable(&self) -> Edited {
        match self.files.iter().find(|file| file.role().is_json() && !file.syntax_errors().is_empty()) {
            Some(broken) => {
                Err(format!("{} is not valid JSON, so its uses cannot be found; mend it first", broken.path()))
            }
            None => Ok(()),
        }
    }

    /// Why `symbol` cannot be given this name, if it cannot.
    pub fn check_rename(&self, symbol: &Symbol, new: &str) -> Edited {
        let ending = |path: &str| {
            let last = || path.rsplit('.').next().unwrap_or_default();
            super::model::described_ending(path).map_or_else(last, |ending| &ending[1..]).to_lowercase()
        };
        if symbol.kind == Kind::Asset && ending(&symbol.name) != ending(new) {
            return Err(format!("Keep the ending `.{}`, which says what the file is", ending(&symbol.name)));
        }
        if let Kind::Field(owner) = &symbol.kind
            && let Some(heir) = self.schemas.iter().find(|schema| {
                let inherits = schema.field(&symbol.name).is_some_and(|(_, field)| {
                    self.field_symbol(&schema.name, field).kind == Kind::Field(owner.clone())
                });
                inherits && schema.fields.iter().any(|field| field.name == new)
            })
        {
            return Err(format!("`{}` has a field `{new}` already", heir.name));
        }
        if let Some(file) = self.file_in_the_way(symbol, new) {
            return Err(format!("The name `{new}` is taken, by {file}"));
        }
        if let Kind::Case(owner) = &symbol.kind
            && let Some(twin) = self.case_like(owner, new).filter(|twin| *twin != symbol.name)
        {
            return Err(format!("The name `{twin}` is taken, and letter case does not tell values apart"));
        }
        let only_changes_case = matches!(symbol.kind, Kind::Type | Kind::World | Kind::Asset)
            && symbol.name != new
            && symbol.name.to_lowercase() == new.to_lowercase();
        if only_changes_case { Ok(()) } else { self.check_new_name(&symbol.kind.clone().named(new)) }
    }

    /// A file that has the name already in any letter case, also a script with no schema, or in an add-on that is off.
    fn file_in_the_way(&self, symbol: &Symbol, new: &str) -> Option<Name> {
        let (own, taken) = (self.own_files(symbol), symbol.kind.clone().named(&new.to_lowercase()));
        let others = self.files.iter().filter(|file| own.iter().all(|own| own.path() != file.path()));
        others.map(|file| file.path()).find(|path| taken.owns(&path.to_lowercase())).cloned()
    }

    fn case_like(&self, owner: &Name, name: &str) -> Option<Name> {
        let (mut twin, file) = (None, self.component_file(owner.split('.').next()?)?);
        self.mentions(file, &mut |Mention { symbol, .. }| {
            if symbol.kind == Kind::Case(owner.clone()) && symbol.name.eq_ignore_ascii_case(name) {
                twin = Some(symbol.name);
            }
        });
        twin
    }

    /// The other thing that `name` means through its `was`, if there is one.
    fn former_holder(&self, kind: &Kind, name: &str) -> Option<Symbol> {
        let present = match kind {
            Kind::Type => self.entity_type(name)?.blueprint.type_name.clone()?,
            Kind::World => self.world(name)?.0.clone(),
            Kind::Component => self.schemas.get(name)?.name.clone(),
            Kind::Field(owner) => self.schemas.get(owner)?.field(name)?.1.name.clone(),
            _ => return None,
        };
        Some(kind.clone().named(&present))
    }

    /// The first error that `self` has and `before` had not, with the add-ons as they are or with others on.
    fn new_error(&self, before: &Self) -> Option<Diagnostic> {
        let new_in = |before: &Self, after: &Self| {
            let [known, now] =
                [before, after].map(|model| Vec::from_iter(model.diagnostics.iter().filter(|found| found.is_error())));
            let is_new =
                |error: &&&Diagnostic| now.len() > known.len() && known.iter().all(|old| old.text != error.text);
            now.iter().find(is_new).map(|error| (*error).clone())
        };
        let mut variants = before.addon_variants().into_iter().zip(self.addon_variants());
        new_in(before, self).or_else(|| variants.find_map(|(before, after)| new_in(&before, &after)))
    }
}

impl Symbol {
    /// Whether the file at `path` is the thing itself, in the project or in an add-on.
    fn owns(&self, path: &str) -> bool {
        let (inside, name) = (split_addon(path).1, self.name.as_str());
        match self.kind {
            Kind::Type => inside == format!("entities/{name}.json"),
            Kind::World => inside == format!("worlds/{name}.json"),
            Kind::Asset => inside == name || path == name,
            Kind::Component => {
                inside.starts_with("components/")
                    && ["json", "rhai"].iter().any(|ending| inside.ends_with(&format!("/{name}.{ending}")))
            }
            _ => false,
        }
    }
}

impl Draft {
    /// Returns the words in scripts that may be further uses. With `keeps_old_name`, that is added to `was`, so that
    /// files from elsewhere may still use it.
    pub fn rename(&mut self, symbol: &Symbol, new: &str, keeps_old_name: bool, doubts: Doubts) -> Edited<Vec<Use>> {
        self.model.check_owned(symbol)?;
        self.model.check_rename(symbol, new)?;
        self.model.check_readable()?;
        // Files that still call something else by the new name would come to mean this.
        if let Some(other) = self.model.former_holder(&symbol.kind, new).filter(|other| other != symbol) {
            self.rewrite_all(&other, &other.name)?;
            self.refresh();
        }
        let model = self.model.clone();
        let taken = symbol.kind.clone().named(new);
        let is_engines = symbol.kind == Kind::Message
            && (ENGINE_MESSAGES.contains(&new) || model.program.handled_messages().any(|(message, _)| message == new));
        if matches!(symbol.kind, Kind::Tag | Kind::Message)
            && (is_engines || model.uses(&taken).iter().any(|found| found.is_certain))
        {
            return Err(format!(
                "The {} `{new}` is in use already, and the two could not be told apart again",
                symbol.kind
            ));
        }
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
                        plain::rename_key(plain::record(self.at(file.path(), owner)?), key, &renamed);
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
