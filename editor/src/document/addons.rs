//! The project as it would be with add-ons that are off switched on. Their schemas say what their files name.

use std::sync::{Arc, PoisonError};

use weft_engine::prelude::{Name, Value};
use weft_engine::tooling::{GAME_FILE, split_addon};

use super::model::Changes;
use super::{Model, plain};

impl Model {
    fn addons_that_are_off(&self) -> Vec<Name> {
        let mut names: Vec<Name> =
            self.files.iter().filter_map(|file| Some(split_addon(file.path()).0?.into())).collect();
        names.dedup();
        let listed = self.addons();
        names.retain(|name| !listed.contains(name));
        names
    }

    /// `None` if there is nothing to switch on.
    fn switched_on(&self, more: Vec<Name>) -> Option<Arc<Self>> {
        let file = self.files.get(GAME_FILE).filter(|_| !more.is_empty())?;
        let mut root = file.root()?.clone();
        let mut variants = self.variants.lock().unwrap_or_else(PoisonError::into_inner);
        let variant = variants.entry(more).or_insert_with_key(|more| {
            plain::items(plain::member(plain::record(&mut root), "addons"))
                .extend(more.iter().cloned().map(Value::Text));
            Arc::new(self.changed(&Changes::from([(GAME_FILE.into(), Some(file.edited(root)))])))
        });
        Some(variant.clone())
    }

    /// With this add-on on, if one is named.
    pub fn with_addon(self: &Arc<Self>, addon: Option<&str>) -> Arc<Self> {
        let off = addon.map(Name::from).filter(|addon| !self.addons().contains(addon));
        self.switched_on(Vec::from_iter(off)).unwrap_or_else(|| self.clone())
    }

    /// `None` if no add-on is off.
    pub(super) fn with_all_addons(&self) -> Option<Arc<Self>> {
        self.switched_on(self.addons_that_are_off())
    }

    /// The project with each add-on that is off on by itself, and with all on, since one may build on another.
    pub(super) fn addon_variants(&self) -> Vec<Arc<Self>> {
        let off = self.addons_that_are_off();
        let all = if off.len() > 1 { self.switched_on(off.clone()) } else { None };
        off.into_iter().filter_map(|addon| self.switched_on(vec![addon])).chain(all).collect()
    }
}
