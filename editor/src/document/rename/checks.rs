//! Which files are a named thing, and whether it may be renamed or deleted.

use std::sync::Arc;

use weft_engine::prelude::{Diagnostic, Name};
use weft_engine::tooling::{Binding, ENGINE_MESSAGES, File, split_addon, suggestion};

use crate::document::mentions::Mention;
use crate::document::model::described_ending;
use crate::document::{Edited, Kind, Model, Symbol};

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
            Kind::Tag | Kind::Message => self.is_used(symbol),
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

    pub(in crate::document) fn check_readable(&self) -> Edited {
        match self.files.iter().find(|file| file.role().is_json() && !file.syntax_errors().is_empty()) {
            Some(broken) => {
                Err(format!("{} is not valid JSON, so its uses cannot be found; mend it first", broken.path()))
            }
            None => Ok(()),
        }
    }

    /// Why `symbol` cannot be given this name, if it cannot.
    pub fn check_rename(&self, symbol: &Symbol, new: &str) -> Edited {
        self.check_rename_as_it_is(symbol, new)?;
        let in_variant = |variant: &Arc<Self>| variant.check_rename_as_it_is(symbol, new);
        self.addon_variants()
            .iter()
            .try_for_each(in_variant)
            .map_err(|cause| format!("{cause}, in an add-on that is off"))
    }

    /// Tags and messages have no definition, so it takes a search of all files to tell whether a name is free.
    pub fn check_unused(&self, kind: &Kind, new: &str) -> Edited {
        let is_engines = *kind == Kind::Message
            && (ENGINE_MESSAGES.contains(&new) || self.program.handled_messages().any(|(message, _)| message == new));
        let is_used = || self.is_used(&kind.clone().named(new));
        if matches!(kind, Kind::Tag | Kind::Message) && (is_engines || is_used()) {
            return Err(format!("The {kind} `{new}` is in use already, and the two could not be told apart again"));
        }
        Ok(())
    }

    fn check_rename_as_it_is(&self, symbol: &Symbol, new: &str) -> Edited {
        let ending = |path: &str| {
            let last = || path.rsplit('.').next().unwrap_or_default();
            described_ending(path).map_or_else(last, |ending| &ending[1..]).to_lowercase()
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
    pub(super) fn former_holder(&self, kind: &Kind, name: &str) -> Option<Symbol> {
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
    pub(super) fn new_error(&self, before: &Self) -> Option<Diagnostic> {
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
