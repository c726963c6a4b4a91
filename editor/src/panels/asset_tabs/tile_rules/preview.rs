//! The live preview: what the rules give a layer, where the selected rule applies, and a brush to try them with.

use std::collections::BTreeSet;
use std::sync::Arc;

use egui::{Align, Layout, PointerButton, Response, StrokeKind, Ui, vec2};
use lucide_icons::Icon;
use weft_engine::prelude::*;
use weft_engine::tiling::{RuleChoice, RuledLayer, RuledTile, TilePattern, TileRuleSet};

use super::drawing::ruled_items;
use super::open_rules::OpenRules;
use super::scene::PreviewScene;
use crate::document::{EditSubject, SourceValue, TileRulePart};
use crate::painting::{CellRect, RuleSample, Stamp, line};
use crate::panels::asset_tabs::image_view::{ImageView, paint_pictures};
use crate::panels::asset_tabs::parts::{BAR_HEIGHT, OpenAsset, area, bar, hint};
use crate::stage::Canvas;
use crate::theme::{self, stage};
use crate::widgets::{PickerEntry, dropdown, icon_toggle, popup, search_list, swatch};
use crate::workspace::{UiError, UiResult, Workspace};

/// The most columns and rows that the preview works out. Each edit of a rule works them all out again.
const MAX_SIDE: i32 = 128;

/// What the preview keeps between frames.
#[derive(Default)]
pub struct RulePreview {
    /// The layer that is shown. With none it is the sample.
    layer: Option<EditSubject>,
    /// Whether `layer` has been looked for or chosen.
    is_chosen: bool,
    sample: RuleSample,
    view: ImageView,
    /// What the view fits. It stays as painting makes the layer grow.
    bounds: Option<Rect>,
    /// The value that a click paints. With none, a click finds a rule.
    value: Option<Name>,
    shows_values: bool,
    /// Where the pointer last painted in this drag.
    last_cell: Option<IVec2>,
    placed: PlacedTiles,
    /// The rules, the id of one that has no tile, and the same rules with a tile for that one.
    trial: Option<(Arc<TileRuleSet>, Name, Arc<TileRuleSet>)>,
    /// What the rules of `trial` place.
    tried: PlacedTiles,
}

/// The tiles of a block, with what they were worked out from.
#[derive(Default)]
struct PlacedTiles(Option<(RuledLayer, CellRect, Arc<[RuledTile]>)>);

impl PlacedTiles {
    fn tiles_in(&mut self, inputs: &RuledLayer, block: CellRect) -> Arc<[RuledTile]> {
        if let Some((known_inputs, known, tiles)) = &self.0
            && *known == block
            && inputs.chunks_changed_since(known_inputs).is_some_and(|chunks| chunks.is_empty())
        {
            return tiles.clone();
        }
        let tiles: Arc<[_]> = inputs.tiles_from(block.min, block.max, 1).into();
        self.0 = Some((inputs.clone(), block, tiles.clone()));
        tiles
    }
}

impl RulePreview {
    /// The scene of this frame. At first it is that of the brush's layer, or of another that uses the rules.
    pub fn scene(&mut self, workspace: &Workspace, asset: OpenAsset<'_>, rules: &Arc<TileRuleSet>) -> PreviewScene {
        let of_layer = |layer: &Option<EditSubject>| PreviewScene::of_layer(asset.model, layer.as_ref()?, asset.path);
        if let Some(scene) = of_layer(&self.layer) {
            return scene;
        }
        if !std::mem::replace(&mut self.is_chosen, true) || self.layer.is_some() {
            let brush = workspace.brush_layer().map(|(subject, _)| subject);
            let users = asset.model.users_of_tile_rules(asset.path).into_iter().map(|layer| layer.subject);
            self.layer = users.min_by_key(|layer| (Some(layer) != brush.as_ref(), layer.scope != workspace.scope()));
            self.fit();
            if let Some(scene) = of_layer(&self.layer) {
                return scene;
            }
            self.layer = None;
        }
        if self.sample.tags().is_empty() {
            self.fit();
        }
        self.sample.follow(rules);
        PreviewScene::of_sample(asset.model, &self.sample, rules)
    }

    /// Fits the whole layer into the view.
    pub fn fit(&mut self) {
        self.bounds = None;
        self.view.fit();
    }

    /// Fills `rect` with the preview. Returns the rule that a click has found.
    pub fn show(
        &mut self,
        (ui, rect): (&mut Ui, egui::Rect),
        workspace: &mut Workspace,
        (open, scene): (&OpenRules<'_>, &PreviewScene),
        selected: Option<&TileRulePart>,
    ) -> Option<TileRulePart> {
        let (top, rest) = rect.split_top_bottom_at_y(rect.top() + BAR_HEIGHT);
        let is_same_layer = self.layer_row(&mut bar(ui, "previewed", top), workspace, open);
        let mut tools = area(ui, "preview tools", rest.shrink2(vec2(6.0, 0.0)).with_max_y(rest.center().y));
        self.tool_row(&mut tools, scene);
        let (middle, bottom) =
            rest.with_min_y(tools.min_rect().bottom() + 4.0).split_top_bottom_at_y(rest.bottom() - BAR_HEIGHT + 6.0);
        if !middle.is_positive() || !is_same_layer {
            return None;
        }
        let bounds = *self.bounds.get_or_insert_with(|| scene.bounds());
        let (mut canvas, response) = self.view.show(ui, middle, "Preview of the rules", bounds.size());
        canvas.eye.center += bounds.min;
        let (block, is_whole) = shown_block(scene, &canvas);
        let tiles = self.placed.tiles_in(&scene.inputs, block);
        scene.paint_values(&canvas, block, 0.35);
        if let Some(tileset) = &scene.tileset {
            paint_pictures(ui, &canvas, ruled_items(open.asset.model, &scene.grid, tileset, &tiles));
        }
        if self.shows_values {
            scene.paint_values(&canvas, block, 0.65);
        }
        if let Some((min, max)) = scene.inputs.area {
            canvas.outline(CellRect { min, max }.outline(&scene.grid), 1.0, stage::REACH);
        }
        let tried = selected.and_then(|part| self.tried_tiles(open, scene, part, block));
        let marked = selected.map(|part| {
            let own = tiles_of(open, part, &tiles);
            // On busy art an outline alone is hard to find, so all else is dimmed, unless the designer paints.
            if let Some(tileset) = scene.tileset.as_ref().filter(|_| self.value.is_none() && !own.is_empty()) {
                canvas.painter.rect_filled(canvas.rect, 0.0, stage::SHADOW.gamma_multiply(0.7));
                paint_pictures(ui, &canvas, ruled_items(open.asset.model, &scene.grid, tileset, &own));
            }
            mark(&canvas, scene, tried.as_ref().unwrap_or(&own))
        });
        open.asset.paint_problem(&canvas);
        let advice = match marked {
            _ if !is_whole => "Only the middle of this large layer is shown".into(),
            _ if self.value.is_some() && self.layer.is_some() => "This paints in the world. Right button erases".into(),
            Some(count) => {
                let verb = if tried.is_some() { "With a tile it would apply" } else { "It applies" };
                format!("{verb} in {count} cell{} in sight", if count == 1 { "" } else { "s" })
            }
            None => "Click a tile to find its rule".into(),
        };
        hint(&mut bar(ui, "preview advice", bottom), &advice);
        self.take_pointer(workspace, (open, scene), (&canvas, &response?), selected, &tiles)
    }

    /// Returns whether the layer has stayed the same.
    fn layer_row(&mut self, ui: &mut Ui, workspace: &Workspace, open: &OpenRules<'_>) -> bool {
        const SAMPLE: &str = "A sample";
        if icon_toggle(ui, Icon::Scan, "Fit the preview", false).on_hover_text("Fit the preview   F").clicked() {
            self.fit();
        }
        let values = icon_toggle(ui, Icon::Eye, "Show the values in the preview", self.shows_values);
        self.shows_values ^= values.on_hover_text("Show the values over the tiles").clicked();
        let model = open.asset.model;
        let name = |layer: &EditSubject| format!("{} in {}", model.label(layer), layer.scope);
        let button = dropdown(ui, "Previewed layer", &self.layer.as_ref().map_or(SAMPLE.into(), name), None);
        let chosen = popup(&button.on_hover_text("The cells that the preview shows"), |ui| {
            let users = model.users_of_tile_rules(open.asset.path);
            let layers = users.iter().map(|layer| PickerEntry::new(Some(layer.subject.clone()), name(&layer.subject)));
            let sample = PickerEntry::new(None, SAMPLE).noted("in no world");
            search_list(ui, workspace.sources(), layers.chain([sample]).collect())
        });
        let Some(layer) = chosen else { return true };
        self.layer = layer;
        self.fit();
        false
    }

    fn tool_row(&mut self, ui: &mut Ui, scene: &PreviewScene) {
        self.value.take_if(|name| scene.values.iter().all(|value| value.name != *name));
        ui.with_layout(Layout::left_to_right(Align::Min).with_main_wrap(true), |ui| {
            ui.spacing_mut().item_spacing = vec2(3.0, 3.0);
            let find = icon_toggle(ui, Icon::MousePointer2, "Find the rule of a tile", self.value.is_none());
            if find.on_hover_text("Click a tile to find its rule, and again for the one below   Alt+click").clicked() {
                self.value = None;
            }
            for SourceValue { name, color, .. } in &scene.values {
                let is_on = self.value.as_ref() == Some(name);
                let button = swatch(ui, &format!("Try {name}"), name, theme::from_content(*color), is_on);
                if button.on_hover_text(format!("Paint {name} in the preview")).clicked() {
                    self.value = Some(name.clone());
                }
            }
        });
    }

    /// The tiles that a rule would place if it had one, if it has none.
    fn tried_tiles(
        &mut self,
        open: &OpenRules<'_>,
        scene: &PreviewScene,
        part: &TileRulePart,
        block: CellRect,
    ) -> Option<Vec<RuledTile>> {
        let (group, index) = open.find(part)?;
        let id = &Some(&group.rules[index?]).filter(|rule| rule.choices.is_empty())?.id;
        self.trial.take_if(|(known, its_id, _)| !Arc::ptr_eq(known, open.rules) || its_id != id);
        let (.., rules) = self.trial.get_or_insert_with(|| {
            let mut groups = open.rules.groups().to_vec();
            for rule in groups.iter_mut().flat_map(|group| &mut group.rules).filter(|rule| rule.id == *id) {
                rule.choices.push(RuleChoice::single(Tile::from_bits(0)));
            }
            (open.rules.clone(), id.clone(), Arc::new(TileRuleSet::new(open.rules.tileset().clone(), groups)))
        });
        let inputs = RuledLayer { rules: rules.clone(), ..scene.inputs.clone() };
        Some(tiles_of(open, part, &self.tried.tiles_in(&inputs, block)))
    }

    fn take_pointer(
        &mut self,
        workspace: &mut Workspace,
        (open, scene): (&OpenRules<'_>, &PreviewScene),
        (canvas, response): (&Canvas, &Response),
        selected: Option<&TileRulePart>,
        tiles: &[RuledTile],
    ) -> Option<TileRulePart> {
        let last = self.last_cell.take();
        let cell = scene.grid.cell_at(canvas.to_world(response.interact_pointer_pos().or(response.hover_pos())?));
        canvas.painter.rect_stroke(scene.cell_rect(canvas, cell), 0.0, (1.0, stage::HANDLE), StrokeKind::Inside);
        let value = scene.values.iter().find(|value| Some(&value.name) == self.value.as_ref());
        let Some(value) = value.filter(|_| !response.ctx.input(|input| input.modifiers.alt)) else {
            return if response.clicked() { rule_at(open, scene, (cell, tiles), selected) } else { None };
        };
        let is_used = |button| response.dragged_by(button) || response.clicked_by(button);
        let is_erasing = is_used(PointerButton::Secondary);
        if is_erasing || is_used(PointerButton::Primary) {
            let origin = response.ctx.input(|input| input.pointer.press_origin());
            let from = last.or(origin.map(|origin| scene.grid.cell_at(canvas.to_world(origin)))).unwrap_or(cell);
            self.last_cell = response.dragged().then_some(cell);
            let result = self.paint(workspace, scene, Some(value).filter(|_| !is_erasing), line(from, cell));
            workspace.report(result);
        }
        None
    }

    fn paint(
        &mut self,
        workspace: &mut Workspace,
        scene: &PreviewScene,
        value: Option<&SourceValue>,
        cells: impl Iterator<Item = IVec2>,
    ) -> UiResult {
        let model = workspace.project().model().clone();
        let Some((subject, mut layer)) = scene.source.as_ref().and_then(|it| Some((it, model.tile_layer(it)?))) else {
            for cell in cells {
                self.sample.cells.set(cell, value.map(|value| value.tile));
            }
            workspace.context().request_repaint();
            return Ok(());
        };
        if workspace.views().is_locked(&subject.scope, &model.specs(&subject.scope), &subject.id) {
            return Err(UiError::LayerLocked.into());
        }
        for cell in cells {
            match value {
                Some(value) => Stamp::of_value(value).paste_into(&mut layer, cell)?,
                None => layer.cells.set(cell, None),
            }
        }
        workspace.write_cells(if value.is_some() { "Paint values" } else { "Erase values" }, subject, &layer, &[])
    }
}

/// The cells to work out, and whether they are all of the layer that is in sight.
fn shown_block(scene: &PreviewScene, canvas: &Canvas) -> (CellRect, bool) {
    let reach = scene.inputs.reach().0 + TilePattern::MAX_REACH;
    let (min, max) = scene.grid.cells_around(canvas.visible());
    let (first, last) = scene.grid.cells_around(scene.bounds());
    let (min, max) = (min.max(first) - reach, max.min(last) + reach);
    let max = max.max(min);
    let size = (max - min + 1).min(IVec2::splat(MAX_SIDE));
    (CellRect::sized(min + (max - min + 1 - size) / 2, size), size == max - min + 1)
}

/// Those of `tiles` that a rule, or a rule of a group, has placed.
fn tiles_of(open: &OpenRules<'_>, part: &TileRulePart, tiles: &[RuledTile]) -> Vec<RuledTile> {
    let Some((group, index)) = open.find(part) else { return Vec::new() };
    let earlier = open.rules.groups().iter().take_while(|other| other.id != group.id);
    let first = earlier.map(|group| group.rules.len()).sum::<usize>() + index.unwrap_or(0);
    let wanted = first..first + index.map_or(group.rules.len(), |_| 1);
    tiles.iter().filter(|tile| wanted.contains(&tile.rule.into())).copied().collect()
}

/// Outlines the cells in sight in which the patterns of `tiles` were found. Returns their count.
fn mark(canvas: &Canvas, scene: &PreviewScene, tiles: &[RuledTile]) -> usize {
    let origins: BTreeSet<_> = tiles.iter().map(|tile| tile.origin.to_array()).collect();
    let mut rects: Vec<_> = origins.into_iter().map(|cell| scene.cell_rect(canvas, cell.into())).collect();
    rects.retain(|rect| canvas.rect.intersects(*rect));
    for rect in &rects {
        let (color, width) = (stage::FIELD_HANDLE, (rect.width() / 8.0).clamp(1.0, 2.0));
        canvas.painter.rect_stroke(*rect, 0.0, (width, color), StrokeKind::Middle);
    }
    rects.len()
}

/// The rule of the topmost tile on a cell, or the next below if that of one of them is selected.
fn rule_at(
    open: &OpenRules<'_>,
    scene: &PreviewScene,
    (cell, tiles): (IVec2, &[RuledTile]),
    selected: Option<&TileRulePart>,
) -> Option<TileRulePart> {
    let is_on_cell =
        |tile: &&RuledTile| scene.grid.cell_at(scene.grid.cell_box(tile.cell).center() + tile.offset) == cell;
    let indices: BTreeSet<_> = tiles.iter().filter(is_on_cell).map(|tile| usize::from(tile.rule)).collect();
    let rules = indices.into_iter().filter_map(|index| open.rules.rules().nth(index));
    let parts: Vec<_> = rules.map(|rule| TileRulePart::Rule(rule.id.clone())).collect();
    parts.iter().skip_while(|part| Some(*part) != selected).nth(1).or(parts.first()).cloned()
}
