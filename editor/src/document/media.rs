//! Finds the sounds and fonts that cannot be read. A game runs without them, so loading does not look, but no
//! check passes and nothing is exported while one is in use.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use weft_engine::prelude::{AssetKind, Diagnostic, Name, Schemas};
use weft_engine::tooling::{File, FileRole, probe_font, probe_sound, unreadable_cause};

use super::{Kind, Model};

/// Remembers what it has found in each version of a file.
#[derive(Clone, Default)]
pub struct MediaCheck {
    pub problems: Vec<Diagnostic>,
    faults: BTreeMap<Name, (Arc<File>, Option<String>)>,
    /// The assets that each file names, as read with `schemas`.
    named: BTreeMap<Name, (Arc<File>, BTreeSet<Name>)>,
    schemas: Arc<Schemas>,
}

impl MediaCheck {
    pub fn of(model: &Model) -> Self {
        let mut check = Self::default();
        check.update(model);
        check
    }

    pub fn update(&mut self, model: &Model) {
        let mut known = std::mem::take(&mut self.faults);
        self.problems.clear();
        for (path, file) in model.assets().iter().filter(|(path, _)| path.starts_with("assets/")) {
            // Loading has warned of these, and has refused each use of them that is not in a script.
            if let Some(cause) = model.why_unusable(path) {
                if let Some(script) = self.first_user(model, file, path).filter(|user| user.ends_with(".rhai")) {
                    self.problems.push(Diagnostic::error(&script, format!("an asset here cannot be used. {cause}")));
                }
                continue;
            }
            let cached = known.remove(path).filter(|(known, _)| Arc::ptr_eq(known, file));
            let fault = cached.map_or_else(|| probe(file), |(_, fault)| fault);
            if let Some(cause) = &fault {
                let problem = match self.first_user(model, file, path) {
                    Some(user) => Diagnostic::error(file.path(), format!("{cause}. {user} uses it")),
                    None => Diagnostic::warning(file.path(), cause),
                };
                self.problems.push(problem);
            }
            self.faults.insert(path.clone(), (file.clone(), fault));
        }
    }

    /// The first file of the game that names an asset, by its `path` or by the path of its file in an add-on.
    fn first_user(&mut self, model: &Model, asset: &File, path: &Name) -> Option<Name> {
        if !Arc::ptr_eq(&self.schemas, &model.schemas) {
            (self.schemas, self.named) = (model.schemas.clone(), BTreeMap::new());
        }
        let addons = model.addons();
        let is_user = |file: &&Arc<File>| {
            matches!(file.role(), FileRole::Json | FileRole::Script) && file.is_switched_on(&addons)
        };
        for file in model.files.iter().filter(is_user).filter(|file| !model.assets().contains_key(file.path())) {
            if self.named.get(file.path()).is_none_or(|(known, _)| !Arc::ptr_eq(known, file)) {
                let mut named = BTreeSet::new();
                model.mentions(file, &mut |mention| {
                    if mention.symbol.kind == Kind::Asset {
                        named.insert(mention.symbol.name);
                    }
                });
                self.named.insert(file.path().clone(), (file.clone(), named));
            }
            let named = &self.named[file.path()].1;
            if named.contains(path) || named.contains(asset.path()) {
                return Some(file.path().clone());
            }
        }
        None
    }
}

fn probe(file: &File) -> Option<String> {
    if file.role() != FileRole::Media || AssetKind::Image.accepts(file.path()) {
        return None;
    }
    let bytes = file.bytes().ok()?;
    let result = if AssetKind::Font.accepts(file.path()) { probe_font(bytes) } else { probe_sound(file) };
    result.err().map(|cause| unreadable_cause(bytes, cause))
}
