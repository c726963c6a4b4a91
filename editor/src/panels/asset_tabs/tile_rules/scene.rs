//! What the preview runs the rules on: the cells of a layer that uses them, or else a sample.

use std::collections::BTreeMap;
use std::sync::Arc;

use weft_engine::prelude::*;
use weft_engine::tiling::{RuledLayer, TileRuleSet};

use crate::document::{EditSubject, Model, SourceValue};
use crate::painting::{CellRect, RuleSample};
use crate::stage::Canvas;
use crate::theme::{self, VALUE_COLORS, stage};

/// The rules with their inputs, for one frame.
pub struct PreviewScene {
    pub inputs: RuledLayer,
    /// Gives the cells their shape.
    pub grid: Tilemap,
    pub tileset: Option<Name>,
    pub values: Vec<SourceValue>,
    /// The layer that painting changes. A sample has none.
    pub source: Option<EditSubject>,
}

impl PreviewScene {
    /// The scene of a layer, if it uses the rules at `path`.
    pub fn of_layer(model: &Model, subject: &EditSubject, path: &Name) -> Option<Self> {
        let layer = model.layer_by_rule(subject).filter(|layer| layer.rules.as_ref() == Some(path))?;
        let ((inputs, tileset), grid) = model.ruled_inputs(subject).zip(model.tile_layer(subject))?;
        let source = layer.source.as_ref().and_then(|source| model.tile_layer(source));
        let values = source.map(|source| model.values_of(&source)).unwrap_or_default();
        Some(Self { inputs, grid, tileset: Some(tileset), values, source: layer.source })
    }

    /// The scene of a sample.
    pub fn of_sample(model: &Model, sample: &RuleSample, rules: &Arc<TileRuleSet>) -> Self {
        let tileset = rules.tileset().0.clone().filter(|path| model.tileset(path).is_some());
        let grid = model.first_tile_layer(tileset.as_ref());
        let value = |(index, tag): (usize, &Name)| SourceValue {
            name: tag.clone(),
            tags: vec![tag.clone()],
            tileset: Name::default(),
            tile: RuleSample::tile(index),
            color: Color(VALUE_COLORS[index % VALUE_COLORS.len()].to_array()),
        };
        let values = sample.tags().iter().enumerate().map(value).collect();
        Self { inputs: sample.bind(rules, grid.cell_size), grid, tileset, values, source: None }
    }

    /// The pixels of the painted cells and of the layer's edge, with a cell around them.
    pub fn bounds(&self) -> Rect {
        let blocks = self.inputs.source.bounds().into_iter().chain(self.inputs.area);
        let (min, max) = blocks
            .reduce(|one, other| (one.0.min(other.0), one.1.max(other.1)))
            .unwrap_or((IVec2::ZERO, IVec2::splat(9)));
        self.grid.block_box(min - 1, max + 1)
    }

    /// Where a cell is in the window. Cells that interlock get a smaller box, so that no two overlap.
    pub fn cell_rect(&self, canvas: &Canvas, cell: IVec2) -> egui::Rect {
        let area = self.grid.cell_box(cell);
        let rect = egui::Rect::from_min_max(canvas.to_screen(area.min), canvas.to_screen(area.max));
        if self.grid.orientation == Orientation::Orthogonal { rect } else { rect.scale_from_center(0.5) }
    }

    /// Fills each painted cell of a block with the colour of its value.
    pub fn paint_values(&self, canvas: &Canvas, block: CellRect, opacity: f32) {
        let color_of = |tile: Tile| {
            let details = self.inputs.source_sets.get(tile.set())?.as_ref()?.details.get(&tile.plain())?;
            self.values.iter().find(|value| value.tags == details.tags).map(|value| theme::from_content(value.color))
        };
        let mut colors = BTreeMap::new();
        let mut mesh = egui::Mesh::default();
        for (cell, tile) in self.inputs.source.within(block.min, block.max, 1) {
            let color = colors.entry(tile).or_insert_with(|| color_of(tile).unwrap_or(stage::MARKER));
            mesh.add_colored_rect(self.cell_rect(canvas, cell), color.gamma_multiply(opacity));
        }
        canvas.painter.add(mesh);
    }
}
