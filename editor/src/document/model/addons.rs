//! Variants of a model with disabled add-ons enabled. Only an add-on's schemas say which texts in its files are names.

use std::sync::{Arc, PoisonError};

use weft_engine::content::{GAME_FILE, split_addon};
use weft_engine::prelude::{Name, Value};

use super::Model;
use super::change_set::ChangeSet;
use crate::document::plain;

impl Model {
    fn disabled_addons(&self) -> Vec<Name> {
        let mut names: Vec<Name> =
            self.files.iter().filter_map(|file| Some(split_addon(file.path()).0?.into())).collect();
        names.dedup();
        let listed = self.addons();
        names.retain(|name| !listed.contains(name));
        names
    }

    /// The model with `addons` enabled too. `None` if the list is empty, or game.json cannot be parsed.
    fn with_enabled(&self, addons: Vec<Name>) -> Option<Arc<Self>> {
        if addons.is_empty() {
            return None;
        }
        let file = self.files.get(GAME_FILE)?;
        let mut root = file.root()?.clone();
        let mut variants = self.variants.lock().unwrap_or_else(PoisonError::into_inner);
        let variant = variants.entry(addons).or_insert_with_key(|addons| {
            plain::items(plain::member(plain::record(&mut root), "addons"))
                .extend(addons.iter().cloned().map(Value::Text));
            Arc::new(self.changed(&ChangeSet::from([(GAME_FILE.into(), Some(file.edited(root)))])))
        });
        Some(variant.clone())
    }

    /// The model with `addon` enabled. With `None`, the model itself.
    pub fn with_addon(self: &Arc<Self>, addon: Option<&str>) -> Arc<Self> {
        let disabled = addon.map(Name::from).filter(|addon| !self.addons().contains(addon));
        self.with_enabled(Vec::from_iter(disabled)).unwrap_or_else(|| self.clone())
    }

    /// The model with every add-on enabled. `None` if no add-on is disabled.
    pub(in crate::document) fn with_all_addons(&self) -> Option<Arc<Self>> {
        self.with_enabled(self.disabled_addons())
    }

    /// One model for each disabled add-on, and one with all enabled, since an add-on may build on another.
    pub(in crate::document) fn addon_variants(&self) -> Vec<Arc<Self>> {
        let disabled = self.disabled_addons();
        let all = if disabled.len() > 1 { self.with_enabled(disabled.clone()) } else { None };
        disabled.into_iter().filter_map(|addon| self.with_enabled(vec![addon])).chain(all).collect()
    }
}
