//! Checks whether a symbol may be renamed or deleted, and finds the files that define it.

use std::sync::Arc;

use weft_engine::content::{FileRole, InputBinding, LANGUAGE_NAME_KEY, ProjectFile, split_addon, suggestion};
use weft_engine::draw::BusMix;
use weft_engine::features::ENGINE_MESSAGES;
use weft_engine::prelude::{Diagnostic, Name};
use weft_engine::script::syntax::parse;

use crate::document::error::{Edited, RenameError};
use crate::document::mentions::{Mention, Symbol, SymbolKind};
use crate::document::model::{Model, descriptor_extension};

impl Model {
    /// The files that define a symbol: first the project's, then the add-ons'.
    pub fn own_files(&self, symbol: &Symbol) -> Vec<Arc<ProjectFile>> {
        let mut files: Vec<_> = self.files.iter().filter(|file| symbol.is_defined_by(file.path())).cloned().collect();
        files.sort_by_key(|file| split_addon(file.path()).0.is_some());
        files
    }

    /// Checks that the symbol exists and belongs to the project, which may then rename or delete it.
    pub fn check_owned(&self, symbol: &Symbol) -> Edited {
        let Symbol { kind, name } = symbol;
        let comes_with_program =
            |component: &str| self.schemas.get(component).is_some() && self.component_file(component).is_none();
        let is_built_in = match kind {
            SymbolKind::Component => comes_with_program(name),
            SymbolKind::Field(owner) | SymbolKind::Case(owner) => {
                comes_with_program(owner.split('.').next().unwrap_or_default())
            }
            SymbolKind::Action => {
                InputBinding::default_actions().contains_key(name)
                    || self.game.offered_actions.contains(name)
                    || self.is_named_by_used_behaviour(symbol)
            }
            SymbolKind::Message => {
                let mut handlers = self.program.handled_messages().filter(|(message, _)| *message == name);
                ENGINE_MESSAGES.contains(&name.as_str())
                    || self.program.engine().declared_messages().any(|message| message == name)
                    || handlers.any(|(_, component)| component.is_none_or(|name| self.definition_file(name).is_none()))
                    || self.is_named_by_used_behaviour(symbol)
            }
            SymbolKind::Tag => {
                self.program.engine().declared_tags().any(|tag| tag == name) || self.is_named_by_used_behaviour(symbol)
            }
            SymbolKind::Bus => BusMix::BUILT_IN.contains(&name.as_str()),
            SymbolKind::Key => {
                name == LANGUAGE_NAME_KEY
                    || self.marked_keys().contains(name)
                    || self.is_named_by_used_behaviour(symbol)
            }
            _ => false,
        };
        if *kind == SymbolKind::Key
            && let Some(text) = self.source_texts().iter().find(|text| text.key == *name)
        {
            return Err(RenameError::KeyOfOtherFile { key: name.clone(), file: text.file.clone() }.into());
        }
        let exists = match kind {
            SymbolKind::Field(_) | SymbolKind::Case(_) | SymbolKind::Animation(_) => self.definition(symbol).is_some(),
            SymbolKind::Action => self.game.actions.contains_key(name),
            SymbolKind::Tag | SymbolKind::Message | SymbolKind::Bus => self.has_certain_use(symbol),
            SymbolKind::Key => self.defines_key(name),
            _ => !self.own_files(symbol).is_empty(),
        };
        let suggested = match kind {
            SymbolKind::Type => suggestion(name, self.types.keys()),
            SymbolKind::World => suggestion(name, self.worlds.keys()),
            SymbolKind::Asset => suggestion(name, self.assets().keys()),
            SymbolKind::Component => suggestion(name, self.schemas.iter().map(|schema| &schema.name)),
            SymbolKind::Key => suggestion(name, self.translations().keys()),
            _ => String::new(),
        };
        match (is_built_in, exists) {
            (true, _) => Err(RenameError::BuiltIn { symbol: symbol.clone() }.into()),
            (_, false) => Err(RenameError::Unknown { symbol: symbol.clone(), suggestion: suggested }.into()),
            _ => Ok(()),
        }
    }

    /// Checks that every JSON file parses, and every script that may lead to a use of `name`, so that none is missed.
    pub(super) fn check_readable(&self, name: &str) -> Edited {
        if let Some(broken) = self.files.iter().find(|file| file.role().is_json() && !file.syntax_errors().is_empty()) {
            return Err(RenameError::InvalidJson(broken.path().clone()).into());
        }
        let scripts = self.files.iter().filter(|file| match file.role() {
            FileRole::SharedScript => self.is_used_with_any_addons(file),
            role => role == FileRole::Script,
        });
        // A script that does not parse also hides the shared scripts that only it calls.
        let suspects = scripts.filter(|file| file.text().is_ok_and(|text| text.contains(name) || text.contains("::")));
        match suspects.filter_map(|file| parse(file).err()).next() {
            Some(error) => Err(RenameError::InvalidScript(error.into()).into()),
            None => Ok(()),
        }
    }

    /// Checks that `symbol` can be given the name `new`, whichever add-ons are enabled.
    pub fn check_rename(&self, symbol: &Symbol, new: &str) -> Edited {
        self.check_rename_in_this_variant(symbol, new)?;
        for variant in self.addon_variants() {
            variant
                .check_rename_in_this_variant(symbol, new)
                .map_err(|cause| RenameError::InDisabledAddon(cause.into()))?;
        }
        Ok(())
    }

    /// Checks that nothing uses the tag, message or bus `new`. These have no definition, so all files are searched.
    pub fn check_unused(&self, kind: &SymbolKind, new: &str) -> Edited {
        let is_built_in = *kind == SymbolKind::Message
            && (ENGINE_MESSAGES.contains(&new)
                || self.program.handled_messages().any(|(message, _)| message == new)
                || self.program.engine().declared_messages().any(|message| message == new))
            || *kind == SymbolKind::Bus && BusMix::BUILT_IN.contains(&new);
        let symbol = kind.clone().named(new);
        if matches!(kind, SymbolKind::Tag | SymbolKind::Message | SymbolKind::Bus)
            && (is_built_in || self.has_certain_use(&symbol))
        {
            return Err(RenameError::InUse { symbol }.into());
        }
        Ok(())
    }

    fn check_rename_in_this_variant(&self, symbol: &Symbol, new: &str) -> Result<(), RenameError> {
        let extension = |path: &str| {
            let last = || path.rsplit('.').next().unwrap_or_default();
            descriptor_extension(path).map_or_else(last, |extension| &extension[1..]).to_lowercase()
        };
        if symbol.kind == SymbolKind::Asset && extension(&symbol.name) != extension(new) {
            return Err(RenameError::ExtensionChanged(extension(&symbol.name)));
        }
        if let SymbolKind::Field(owner) = &symbol.kind
            && let Some(derived) = self.schemas.iter().find(|schema| {
                let inherits = schema.field(&symbol.name).is_some_and(|(_, field)| {
                    self.field_symbol(&schema.name, field).kind == SymbolKind::Field(owner.clone())
                });
                inherits && schema.fields.iter().any(|field| field.name == new)
            })
        {
            return Err(RenameError::FieldExists { component: derived.name.clone(), field: new.into() });
        }
        if let Some(file) = self.file_in_the_way(symbol, new) {
            return Err(RenameError::TakenByFile { name: new.into(), file });
        }
        if let SymbolKind::Case(owner) = &symbol.kind
            && let Some(existing) = self.enum_value_like(owner, new).filter(|existing| *existing != symbol.name)
        {
            return Err(RenameError::TakenInOtherCase(existing));
        }
        let only_changes_case = matches!(symbol.kind, SymbolKind::Type | SymbolKind::World | SymbolKind::Asset)
            && symbol.name != new
            && symbol.name.to_lowercase() == new.to_lowercase();
        if !only_changes_case {
            self.validate_new_name(&symbol.kind.clone().named(new))?;
        }
        Ok(())
    }

    /// A file that has the new name in any letter case. It may be a script with no schema, or in a disabled add-on.
    fn file_in_the_way(&self, symbol: &Symbol, new: &str) -> Option<Name> {
        let own = self.own_files(symbol);
        let taken = symbol.kind.clone().named(&new.to_lowercase());
        let others = self.files.iter().filter(|file| own.iter().all(|own| own.path() != file.path()));
        others.map(|file| file.path()).find(|path| taken.is_defined_by(&path.to_lowercase())).cloned()
    }

    /// The value of the enum field `owner` that equals `name` in any letter case.
    fn enum_value_like(&self, owner: &Name, name: &str) -> Option<Name> {
        let file = self.component_file(owner.split('.').next()?)?;
        let mut existing = None;
        self.mentions(file, &mut |Mention { symbol, .. }| {
            if symbol.kind == SymbolKind::Case(owner.clone()) && symbol.name.eq_ignore_ascii_case(name) {
                existing = Some(symbol.name);
            }
        });
        existing
    }

    /// The symbol that `name` resolves to, perhaps through a `was` list.
    pub(in crate::document) fn resolve_name(&self, kind: &SymbolKind, name: &str) -> Option<Symbol> {
        let current = match kind {
            SymbolKind::Type => self.entity_type(name)?.blueprint.type_name.clone()?,
            SymbolKind::World => self.world(name)?.0.clone(),
            SymbolKind::Component => self.schemas.get(name)?.name.clone(),
            SymbolKind::Field(owner) => self.schemas.get(owner)?.field(name)?.1.name.clone(),
            _ => return None,
        };
        Some(kind.clone().named(&current))
    }

    /// The first error that `self` has and `before` lacks, with the enabled add-ons or with further add-ons.
    pub(in crate::document) fn new_error(&self, before: &Self) -> Option<Diagnostic> {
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
    /// Whether the file at `path` defines the symbol, in the project or in an add-on.
    fn is_defined_by(&self, path: &str) -> bool {
        let inside = split_addon(path).1;
        let name = self.name.as_str();
        match self.kind {
            SymbolKind::Type => inside == format!("entities/{name}.json"),
            SymbolKind::World => inside == format!("worlds/{name}.json"),
            SymbolKind::Asset => inside == name || path == name,
            SymbolKind::Component => {
                inside.starts_with("components/")
                    && ["json", "rhai"].iter().any(|extension| inside.ends_with(&format!("/{name}.{extension}")))
            }
            _ => false,
        }
    }
}
