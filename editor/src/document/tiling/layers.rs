//! Finds the layers by rule of a scope, and the sources that they look at.

use indexmap::IndexMap;
use weft_engine::content::EntitySpec;
use weft_engine::prelude::*;
use weft_engine::tiling::RuledLayer;

use crate::document::model::{EditScope, EditSubject, Model, ScopeSpecs};

/// A layer whose tiles rules choose.
#[derive(Clone, PartialEq)]
pub struct LayerByRule {
    pub subject: EditSubject,
    /// The path of its rules.
    pub rules: Option<Name>,
    pub source: Option<EditSubject>,
    pub mask: Option<EditSubject>,
}

/// A tile layer that rules look at.
#[derive(Clone)]
pub struct RuleSource {
    pub subject: EditSubject,
    pub tilemap: Tilemap,
    /// The layers by rule that look at it, in the file's order. There is at least one.
    pub readers: Vec<LayerByRule>,
    /// The reader with the most rules, which gives the source its look.
    pub main_reader: EditSubject,
    /// Its tiles stand for something, and are no art. No other tile belongs in it.
    pub holds_only_values: bool,
}

/// The fields of a layer by rule that have controls of their own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RuledField {
    Rules,
    Options,
    Kept,
}

impl RuledField {
    /// What a field of a component is to a layer by rule.
    pub fn of(component: &str, field: &str) -> Option<Self> {
        match field {
            _ if component != AutoTiles::NAME => None,
            "rules" => Some(Self::Rules),
            "options" => Some(Self::Options),
            "kept" => Some(Self::Kept),
            _ => None,
        }
    }
}

impl LayerByRule {
    fn of(scope: &EditScope, spec: &EntitySpec) -> Option<Self> {
        let record = spec.component(AutoTiles::NAME)?;
        let link = |field| if let Some(Value::Link(id)) = record.get(field) { Some(scope.subject(id)) } else { None };
        let rules = record.get("rules").and_then(Value::as_text).map(Name::from);
        Some(Self { subject: scope.subject(&spec.id), rules, source: link("source"), mask: link("mask") })
    }
}

impl Model {
    /// The subject, if it is a layer by rule.
    pub fn layer_by_rule(&self, subject: &EditSubject) -> Option<LayerByRule> {
        LayerByRule::of(&subject.scope, &*self.spec(subject)?)
    }

    /// The subject's resolved `auto_tiles`, if it has one.
    pub fn auto_tiles(&self, subject: &EditSubject) -> Option<AutoTiles> {
        self.spec(subject)?.component(AutoTiles::NAME).map(AutoTiles::from_record)
    }

    /// All that the tiles of a layer by rule depend on, and the tileset that they are of.
    pub fn ruled_inputs(&self, subject: &EditSubject) -> Option<(RuledLayer, Name)> {
        let (layer, auto, tilemap) =
            (self.layer_by_rule(subject)?, self.auto_tiles(subject)?, self.tile_layer(subject)?);
        let [source, mask] = [layer.source, layer.mask].map(|link| self.tile_layer(&link?));
        let bound = auto.bind(self, &tilemap, [source.as_ref(), mask.as_ref()])?;
        Some((bound.inputs, bound.tileset_path.clone()))
    }

    /// The layers by rule of a scope, in the file's order. A world's other entities cost nothing.
    pub fn layers_by_rule(&self, scope: &EditScope) -> Vec<LayerByRule> {
        let specs = self.specs(scope);
        let ScopeSpecs::OfWorld(world) = &specs else {
            return specs.values().filter_map(|spec| LayerByRule::of(scope, spec)).collect();
        };
        AutoTiles::layers_of(world).filter_map(|spec| LayerByRule::of(scope, spec)).collect()
    }

    /// The layers of all worlds that use a file of rules.
    pub fn users_of_tile_rules(&self, path: &Name) -> Vec<LayerByRule> {
        let all = self.worlds.keys().flat_map(|world| self.layers_by_rule(&EditScope::World(world.clone())));
        all.filter(|layer| layer.rules.as_ref() == Some(path)).collect()
    }

    /// The sources of a scope, those with the most readers first.
    pub fn source_layers(&self, scope: &EditScope) -> Vec<RuleSource> {
        let mut readers = IndexMap::<_, Vec<_>>::new();
        for layer in self.layers_by_rule(scope) {
            if let Some(source) = layer.source.clone().filter(|source| *source != layer.subject) {
                readers.entry(source).or_default().push(layer);
            }
        }
        let mut sources: Vec<_> =
            readers.into_iter().filter_map(|(subject, readers)| self.source_with(subject, readers)).collect();
        sources.sort_by_key(|source| std::cmp::Reverse(source.readers.len()));
        sources
    }

    /// The sources of all worlds.
    pub fn all_source_layers(&self) -> impl Iterator<Item = RuleSource> {
        self.worlds.keys().flat_map(|world| self.source_layers(&EditScope::World(world.clone())))
    }

    /// The source of a layer by rule, or the layer itself if it is a source.
    pub fn source_layer(&self, layer: &EditSubject) -> Option<RuleSource> {
        let subject = self.layer_by_rule(layer).and_then(|layer| layer.source).unwrap_or_else(|| layer.clone());
        let mut readers = self.layers_by_rule(&layer.scope);
        readers.retain(|reader| reader.source.as_ref() == Some(&subject) && reader.subject != subject);
        self.source_with(subject, readers)
    }

    fn source_with(&self, subject: EditSubject, readers: Vec<LayerByRule>) -> Option<RuleSource> {
        let rule_count = |layer: &&LayerByRule| Some(self.tile_rules(layer.rules.as_ref()?)?.rules().count());
        let main_reader = readers.iter().max_by_key(rule_count)?.subject.clone();
        let tilemap = self.tile_layer(&subject)?;
        let mut sets = tilemap.tilesets.iter().filter_map(|path| path.0.as_ref());
        let holds_only_values =
            !tilemap.visible || !tilemap.tilesets.is_empty() && sets.all(|path| self.has_only_values(path));
        Some(RuleSource { subject, tilemap, readers, main_reader, holds_only_values })
    }

    /// Whether all tiles of a set have tags, but for blank ones at the end of its last row.
    pub(in crate::document) fn has_only_values(&self, path: &str) -> bool {
        self.tileset(path).is_some_and(|set| {
            let tagged = set.details.values().filter(|details| !details.tags.is_empty()).count() as u32;
            let grid = set.grid_size();
            tagged as usize == set.details.len() && tagged > grid.x * grid.y.saturating_sub(1)
        })
    }

    /// The first and the last cell inside the edge of a layer by rule, or of a source's main reader.
    pub fn edge_of(&self, layer: &EditSubject) -> Option<(IVec2, IVec2)> {
        self.auto_tiles(layer).or_else(|| self.auto_tiles(&self.source_layer(layer)?.main_reader))?.area()
    }

    /// The tilesets to paint a layer with by hand, the likeliest first. For a source of values they are its reader's.
    pub fn hand_tilesets(&self, layer: &EditSubject) -> Vec<Name> {
        let source = self.source_layer(layer).filter(|source| source.subject == *layer && source.holds_only_values);
        let layer = source.as_ref().map_or(layer, |source| &source.main_reader);
        self.ruled_tileset(layer).into_iter().chain(self.tilesets_of(layer)).collect()
    }

    /// The tileset that the rules of a layer take their tiles from.
    pub fn ruled_tileset(&self, layer: &EditSubject) -> Option<Name> {
        self.auto_tiles(layer)?.tileset_path(self).filter(|path| self.tileset(path).is_some()).cloned()
    }
}
