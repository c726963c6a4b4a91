//! Finds the images, sounds and fonts that cannot be decoded. A game runs without them, so loading does not decode them,
//! but no check passes and nothing is exported while the game uses such a file.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use weft_engine::audio::probe_sound;
use weft_engine::content::{FileRole, ProjectFile, decode_picture, split_addon, unreadable_cause};
use weft_engine::draw::probe_font;
use weft_engine::prelude::{AssetKind, Diagnostic, Name, Schemas};

use super::mentions::{MentionRole, SymbolKind};
use super::model::Model;

/// The problems of images, sounds and fonts, with caches so that only changed files are read again.
#[derive(Clone, Default)]
pub struct MediaCheck {
    pub problems: Vec<Diagnostic>,
    /// The probed version of each asset, and why it cannot be read.
    probed: BTreeMap<Name, (Arc<ProjectFile>, Option<String>)>,
    /// The assets that each file names, as read with `schemas`.
    named_assets: BTreeMap<Name, (Arc<ProjectFile>, BTreeSet<Name>)>,
    schemas: Arc<Schemas>,
}

impl MediaCheck {
    /// Checks a model from scratch.
    pub fn of(model: &Model) -> Self {
        let mut check = Self::default();
        check.update(model);
        check
    }

    /// Brings `problems` up to date with `model`.
    pub fn update(&mut self, model: &Model) {
        let mut known = std::mem::take(&mut self.probed);
        self.problems.clear();
        for (path, file) in model.assets().iter().filter(|(path, _)| path.starts_with("assets/")) {
            // Loading has warned of an unusable asset, and has refused each use of it outside scripts and cues.
            if let Some(cause) = model.asset_error(path) {
                let is_in_cue = model.sound_cues().any(|(_, cue)| cue.paths().any(|recording| recording == path));
                if let Some(user) =
                    self.first_user(model, file, path).filter(|user| is_in_cue || user.ends_with(".rhai"))
                {
                    self.problems.push(Diagnostic::error(&user, format!("an asset here cannot be used. {cause}")));
                }
                continue;
            }
            let cached = known.remove(path).filter(|(known, _)| Arc::ptr_eq(known, file));
            let error = cached.map_or_else(|| probe(file), |(_, error)| error);
            if let Some(cause) = &error {
                let problem = match self.first_user(model, file, path) {
                    Some(user) => Diagnostic::error(file.path(), format!("{cause}. {user} uses it")),
                    None => Diagnostic::warning(file.path(), cause),
                };
                self.problems.push(problem);
            }
            self.probed.insert(path.clone(), (file.clone(), error));
        }
    }

    /// The first file of the game that names an asset, by its `path`, by the path of its file in an add-on, or through
    /// a cue.
    fn first_user(&mut self, model: &Model, asset: &ProjectFile, path: &Name) -> Option<Name> {
        if !Arc::ptr_eq(&self.schemas, &model.schemas) {
            self.schemas = model.schemas.clone();
            self.named_assets.clear();
        }
        let addons = model.addons();
        let is_user = |file: &&Arc<ProjectFile>| {
            matches!(file.role(), FileRole::Json | FileRole::Script) && file.is_enabled(&addons)
                || file.role() == FileRole::SharedScript && model.is_used(file)
        };
        let (assets, others): (Vec<_>, Vec<_>) =
            model.files.iter().filter(is_user).partition(|file| model.assets().contains_key(file.path()));
        // A sheet or a tileset uses an image only if it is used itself, and tile rules lead to a tileset.
        let mut paths = BTreeSet::from([path.clone(), asset.path().clone()]);
        for _ in 0..2 {
            for file in &assets {
                if !self.assets_named_by(model, file).is_disjoint(&paths) {
                    paths.extend([file.path().clone(), split_addon(file.path()).1.into()]);
                }
            }
        }
        let user = others.into_iter().find(|file| !self.assets_named_by(model, file).is_disjoint(&paths));
        user.map(|file| file.path().clone())
    }

    fn assets_named_by(&mut self, model: &Model, file: &Arc<ProjectFile>) -> &BTreeSet<Name> {
        if self.named_assets.get(file.path()).is_none_or(|(known, _)| !Arc::ptr_eq(known, file)) {
            let mut named_assets = BTreeSet::new();
            model.mentions(file, &mut |mention| {
                if mention.symbol.kind == SymbolKind::Asset && mention.role != MentionRole::Sought {
                    named_assets.insert(mention.symbol.name);
                }
            });
            self.named_assets.insert(file.path().clone(), (file.clone(), named_assets));
        }
        &self.named_assets[file.path()].1
    }
}

/// Why an image, a sound or a font cannot be decoded, if it cannot.
fn probe(file: &ProjectFile) -> Option<String> {
    if file.role() != FileRole::Media {
        return None;
    }
    let bytes = file.bytes().ok()?;
    let result = if AssetKind::Image.accepts(file.path()) {
        decode_picture(bytes).map(drop).map_err(|error| error.to_string())
    } else if AssetKind::Font.accepts(file.path()) {
        probe_font(bytes).map_err(|error| error.to_string())
    } else {
        probe_sound(file).map_err(|error| error.to_string())
    };
    result.err().map(|cause| unreadable_cause(bytes, cause))
}
