//! The current tool, the tile brush, and the pointer's position in the world.

use weft_engine::content::PathSegment;
use weft_engine::prelude::{Name, Vec2};

use super::views::Views;
use crate::document::{EditScope, EditSubject, Model, RuleSource};
use crate::painting::{Brush, PaintMode, Stamp, nearest_tileset};

/// What a click in the viewport does.
#[derive(Clone, Default, PartialEq)]
pub enum Tool {
    #[default]
    Select,
    /// Places instances of a type.
    Place(Name),
    Paint(PaintMode),
    /// Points a link of the selected entities at what is clicked.
    Eyedropper {
        component: Name,
        field: Name,
        path: Vec<PathSegment>,
    },
}

/// The state of the tools that outlasts a gesture.
#[derive(Default)]
pub struct ToolState {
    current: Tool,
    brush: Brush,
    /// The tileset that the palette shows.
    tileset: Option<Name>,
    /// The scope and the layer that `tileset` was chosen for.
    canvas: Option<(EditScope, Option<EditSubject>)>,
    /// The source of that layer, or the layer itself if it is one.
    source: Option<EditSubject>,
    pointer: Option<Vec2>,
}

impl ToolState {
    /// The current tool.
    pub fn current(&self) -> &Tool {
        &self.current
    }

    /// Changes the tool.
    pub fn set(&mut self, tool: Tool) {
        self.current = tool;
    }

    /// Whether the select tool is current.
    pub fn is_selecting(&self) -> bool {
        self.current == Tool::Select
    }

    /// Whether a tile tool is current.
    pub fn is_painting(&self) -> bool {
        matches!(self.current, Tool::Paint(_))
    }

    /// What the tile tools paint with, and the selected cells.
    pub fn brush(&self) -> &Brush {
        &self.brush
    }

    /// For changing the brush.
    pub fn brush_mut(&mut self) -> &mut Brush {
        &mut self.brush
    }

    /// The tileset that the palette shows, if the project has any.
    pub fn tileset(&self, model: &Model) -> Option<Name> {
        let scope = &self.canvas.as_ref()?.0;
        let chosen = self.tileset.clone().filter(|path| model.tileset(path).is_some());
        chosen.or_else(|| nearest_tileset(&scope.to_string(), model.tilesets(), None))
    }

    /// Lets the palette show a tileset, until another layer or scope brings its own.
    pub fn show_tileset(&mut self, path: Name) {
        self.tileset = Some(path);
    }

    /// Gives the brush a terrain, and lets the palette show its tileset.
    pub fn choose_terrain(&mut self, tileset: &Name, terrain: &str) {
        self.brush.set_terrain(tileset, terrain);
        self.show_tileset(tileset.clone());
    }

    /// Gives the brush the layer of the active scope, and that layer's tileset. A `selected` layer becomes the scope's
    /// layer. The scope's entities are searched only when it becomes active or loses its layer.
    pub(super) fn follow_layer(&mut self, model: &Model, views: &mut Views, selected: Option<EditSubject>) {
        let scope = views.active.clone();
        let is_new_scope = self.canvas.as_ref().is_none_or(|(known, _)| *known != scope);
        let kept = views.brush_layers.iter().find(|layer| layer.scope == scope).cloned();
        let layer = match selected.or(kept.clone().filter(|layer| model.tile_layer(layer).is_some())) {
            None if is_new_scope || kept.is_some() => {
                let by_rule = model.source_layers(&scope).into_iter().next().map(|source| source.main_reader);
                by_rule.or_else(|| model.tile_layers(&scope).pop())
            }
            layer => layer,
        };
        if layer != kept {
            views.brush_layers.retain(|layer| layer.scope != scope);
            views.brush_layers.extend(layer.clone());
        }
        let canvas = Some((scope.clone(), layer.clone()));
        let is_new_layer = self.canvas != canvas;
        if is_new_layer {
            self.canvas = canvas;
            self.brush.selection.take_if(|_| is_new_scope);
            self.follow_tileset(model, &scope, layer.as_ref(), is_new_scope);
        }
        let source = layer.as_ref().and_then(|layer| model.source_layer(layer));
        let is_new_source = self.source.as_ref() != source.as_ref().map(|source| &source.subject);
        self.source = source.as_ref().map(|source| source.subject.clone());
        match source {
            None => self.brush.switch(false),
            Some(source) => {
                let is_source = layer.as_ref() == Some(&source.subject);
                if is_new_source || is_new_layer && is_source {
                    self.brush.switch(source.holds_only_values || !is_source);
                }
                self.follow_values(model, &source, is_new_source);
            }
        }
        // A tileset that was renamed or deleted would be written into the layer.
        if self.brush.tileset().is_some_and(|path| model.tileset(path).is_none()) {
            self.brush.set_stamp(Stamp { are_values: self.brush.paints_values(), ..Stamp::default() });
        }
    }

    /// Lets the palette show a tileset that suits the layer.
    fn follow_tileset(&mut self, model: &Model, scope: &EditScope, layer: Option<&EditSubject>, is_new_scope: bool) {
        let mut own = layer.map(|layer| model.hand_tilesets(layer)).unwrap_or_default();
        if own.is_empty() && is_new_scope {
            own.extend(model.tile_layers(scope).iter().rev().flat_map(|layer| model.tilesets_of(layer)));
        }
        if own.is_empty() && is_new_scope {
            own.extend(nearest_tileset(&scope.to_string(), model.tilesets(), self.tileset.as_ref()));
        }
        if !own.is_empty() && self.tileset.as_ref().is_none_or(|shown| !own.contains(shown)) {
            self.tileset = own.first().cloned();
        }
        // Tiles that are still in hand from another world would be painted with nothing in the palette to show them.
        if is_new_scope {
            self.brush.switch(false);
            self.source = None;
            if self.brush.tileset() != self.tileset.as_ref() {
                self.brush.set_stamp(Stamp::default());
            }
        }
    }

    /// Sees to it that a brush for values has some that exist: those of the same names in a new source, or its first.
    fn follow_values(&mut self, model: &Model, source: &RuleSource, is_new_source: bool) {
        if !self.brush.paints_values() {
            return;
        }
        let stamp = &mut self.brush.stamp;
        if is_new_source {
            stamp.take_values_of(model, &source.tilemap);
        }
        let is_own = |path: &Name| source.tilemap.tilesets.iter().any(|own| own.0.as_ref() == Some(path));
        let is_usable = stamp.tiles.first().is_some_and(|(_, path, tile)| {
            model.tileset(path).is_some_and(|set| set.picture(*tile).is_some()) && (is_own(path) || !is_new_source)
        });
        if !is_usable {
            let first = model.values_of(&source.tilemap).first().map(Stamp::of_value);
            *stamp = first.unwrap_or(Stamp { are_values: true, ..Stamp::default() });
        }
    }

    /// The pointer's position in the world, if it was over the active viewport when the dock was last drawn.
    pub fn pointer(&self) -> Option<Vec2> {
        self.pointer
    }

    /// The window calls this once a frame, after it has drawn the dock.
    pub fn set_pointer(&mut self, pointer: Option<Vec2>) {
        self.pointer = pointer;
    }

    /// Stops placing a type that no longer exists.
    pub fn retain_existing(&mut self, model: &Model) {
        if matches!(&self.current, Tool::Place(name) if !model.types.contains_key(name)) {
            self.current = Tool::Select;
        }
    }
}
