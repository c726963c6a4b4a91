//! The wizard that makes the usual group of rules from a template, for a new layer by rule or for a file of rules.

mod slots;
mod value;

use std::sync::Arc;

use egui::{Align, Id, Layout, Modal, ScrollArea, Sense, Ui, vec2};
use weft_engine::draw::Tileset;
use weft_engine::prelude::*;
use weft_engine::tiling::{TileRuleGroup, TileRuleGroupSettings, TileRuleSet};

use super::drawing::ruled_items;
use super::scene::PreviewScene;
use crate::actions::tiles::resume_painting;
use crate::document::{Model, RuleSource, SourceValue, TileRulePart};
use crate::flows::assets::{short_name, tileset_entries};
use crate::flows::tiling::{self, TemplatePlan};
use crate::painting::{CellRect, RuleSample, TERRAIN_PRESETS, TerrainPreset, terrain_rules};
use crate::panels::asset_tabs::image_view::{ImageView, fitted_canvas, paint_pictures};
use crate::panels::asset_tabs::parts::{BAR_HEIGHT, area, bar, hint};
use crate::panels::asset_tabs::tileset::{PresetTrial, TileSlots, paint_terrain_marks};
use crate::theme::palette;
use crate::widgets::{PickerEntry, Thumbnail, dropdown, empty_state, popup, primary_button, row, search_list};
use crate::workspace::{UiResult, Workspace};
use slots::SlotForm;
use value::WizardValue;

const MAX_SIZE: egui::Vec2 = vec2(1100.0, 680.0);
const FORM_WIDTH: f32 = 290.0;
const SLOTS_NAME: &str = "A tile for each slot";

/// Where the tiles of the template come from.
enum TileArrangement {
    Preset(PresetTrial),
    /// A terrain of the tileset.
    Terrain(Name),
    Slots(SlotForm),
}

/// The open wizard. Nothing changes until it is applied.
pub struct RuleWizard {
    /// The rules that get the group. With none, a layer is made.
    rules: Option<Name>,
    tileset: Option<Name>,
    value: WizardValue,
    arrangement: TileArrangement,
    view: ImageView,
    group_id: Name,
    /// The sources of other worlds, whose layers a world with none can have too.
    elsewhere: Vec<RuleSource>,
    failure: Option<String>,
}

impl TileArrangement {
    /// A terrain of the set, or else the simplest preset.
    fn first(model: &Model, tileset: Option<&Name>) -> Self {
        let terrain = tileset.and_then(|path| model.tileset(path)?.terrains.keys().next());
        terrain.map_or_else(|| Self::preset(&TERRAIN_PRESETS[0]), |name| Self::Terrain(name.clone()))
    }

    fn preset(preset: &'static TerrainPreset) -> Self {
        Self::Preset(PresetTrial::new(preset, IVec2::ZERO))
    }
}

impl RuleWizard {
    /// `rules` is the path of the rules that are to get a group.
    pub fn new(workspace: &Workspace, rules: Option<Name>) -> Self {
        let (model, scope) = (workspace.project().model(), workspace.scope());
        let is_for_it = |source: &RuleSource| source.readers.iter().any(|reader| reader.rules == rules);
        let mut sources = match &rules {
            Some(_) => model.all_source_layers().filter(is_for_it).collect(),
            None => model.source_layers(&scope),
        };
        let in_hand = workspace.brush_source().map(|source| source.subject);
        sources.sort_by_key(|source| Some(&source.subject) != in_hand.as_ref());
        let own_tileset = rules.as_ref().and_then(|path| model.tile_rules(path)?.tileset().0.clone());
        let tileset = own_tileset.or_else(|| workspace.tools().tileset(model));
        let elsewhere =
            if rules.is_none() && sources.is_empty() { model.all_source_layers().collect() } else { Vec::new() };
        let readers = sources.first().into_iter().flat_map(|source| &source.readers);
        let named: Vec<_> = readers
            .filter_map(|reader| model.tile_rules(reader.rules.as_ref()?))
            .flat_map(|rules| rules.tags())
            .cloned()
            .collect();
        let has_rules = |value: &SourceValue| value.tags.iter().any(|tag| named.contains(tag));
        Self {
            value: WizardValue::new(model, sources, rules.is_none(), has_rules),
            arrangement: TileArrangement::first(model, tileset.as_ref()),
            rules,
            tileset,
            view: ImageView::default(),
            group_id: TileRulePart::new_id(),
            elsewhere,
            failure: None,
        }
    }

    /// Shows the wizard over the window. Returns whether it stays open.
    pub fn show(&mut self, context: &egui::Context, workspace: &mut Workspace) -> bool {
        let had_popup = egui::Popup::is_any_open(context);
        let modal = Modal::new(Id::unique("rule wizard"))
            .frame(egui::Frame::window(&context.global_style()))
            .show(context, |ui| self.contents(ui, workspace));
        // A click beside it would throw away the slots that have been filled, so only Escape cancels.
        let is_cancelled =
            !had_popup && context.input_mut(|input| input.consume_key(egui::Modifiers::NONE, egui::Key::Escape));
        modal.inner && !is_cancelled
    }

    fn contents(&mut self, ui: &mut Ui, workspace: &mut Workspace) -> bool {
        let model = workspace.project().model().clone();
        let size = (ui.ctx().content_rect().size() - vec2(80.0, 120.0)).min(MAX_SIZE).max(vec2(560.0, 300.0));
        ui.heading(
            self.rules.as_ref().map_or("New layer by rule".into(), |path| format!("Add rules to {}", short_name(path))),
        );
        let Some((path, set)) = self.tileset.as_ref().and_then(|path| Some((path.clone(), model.tileset(path)?)))
        else {
            ui.set_width(FORM_WIDTH);
            let advice = "Rules need a tileset. Drop a sheet of tiles on the window, then press Make a tileset.";
            empty_state(ui, lucide_icons::Icon::LayoutGrid, advice);
            return !ui.button("Close").clicked();
        };
        let (whole, _) = ui.allocate_exact_size(size, Sense::hover());
        let (body, bottom) = whole.split_top_bottom_at_y(whole.bottom() - BAR_HEIGHT);
        let (left, right) = body.split_left_right_at_x(body.left() + FORM_WIDTH);
        let (form, sample) = left.split_top_bottom_at_y(left.bottom() - (left.height() * 0.32).min(210.0));
        let (top, image) = right.with_min_x(right.left() + 10.0).split_top_bottom_at_y(right.top() + BAR_HEIGHT);

        let slots = TileSlots::of(set);
        let mut view_row = bar(ui, "view", top);
        self.view.buttons(&mut view_row);
        hint(&mut view_row, &self.advice());
        let (canvas, response) = self.view.show(ui, image, "Tiles of the template", slots.size());
        slots.paint(ui, &canvas, !self.view.hides_grid);
        match &mut self.arrangement {
            TileArrangement::Preset(trial) => trial.show_on_image(&canvas, response.as_ref(), &slots),
            TileArrangement::Slots(form) => form.show_on_image(&canvas, response.as_ref(), &slots),
            TileArrangement::Terrain(name) => {
                if let Some(terrain) = set.terrains.get(name) {
                    paint_terrain_marks(&canvas, &slots, terrain);
                }
            }
        }
        let group = self.group(set);
        paint_sample(ui, sample.shrink2(vec2(0.0, 4.0)), &model, &path, &group);
        let fault = self.fault(workspace, &slots, &group);
        let plan = TemplatePlan {
            tileset: path.clone(),
            source: self.value.source().cloned(),
            value: self.value.to_add(),
            tag: self.value.tag(),
            group,
        };
        ScrollArea::vertical()
            .auto_shrink(false)
            .show(&mut area(ui, "form", form), |ui| self.form(ui, workspace, &path, set));
        self.buttons(&mut bar(ui, "answers", bottom.translate(vec2(0.0, 4.0))), workspace, &plan, fault)
    }

    fn advice(&self) -> String {
        match &self.arrangement {
            TileArrangement::Preset(_) => "Click the top left tile of the block, or drag the block".into(),
            TileArrangement::Terrain(name) => format!("The rules will choose as the terrain {name} does"),
            TileArrangement::Slots(form) => form.advice(),
        }
    }

    fn form(&mut self, ui: &mut Ui, workspace: &Workspace, path: &Name, set: &Tileset) {
        let model = workspace.project().model();
        let is_fixed = self
            .rules
            .as_ref()
            .and_then(|path| model.tile_rules(path))
            .is_some_and(|rules| rules.tileset().0.is_some());
        self.value.show(ui, workspace);
        ui.separator();
        if !is_fixed {
            row(ui, "tileset", None, |ui| {
                let picture = Some((Thumbnail::Asset(path.clone()), workspace.sources()));
                let button = dropdown(ui, "Tileset of the template", short_name(path), picture)
                    .on_hover_text("What the tiles come from");
                if let Some(new) = popup(&button, |ui| search_list(ui, workspace.sources(), tileset_entries(model))) {
                    self.arrangement = TileArrangement::first(model, Some(&new));
                    self.tileset = Some(new);
                    self.view.fit();
                }
            });
        }
        row(ui, "arrangement", None, |ui| self.arrangement_list(ui, workspace, set));
        if let TileArrangement::Slots(form) = &mut self.arrangement {
            form.show(ui, model, path);
        }
    }

    fn arrangement_list(&mut self, ui: &mut Ui, workspace: &Workspace, set: &Tileset) {
        let shown = match &self.arrangement {
            TileArrangement::Preset(trial) => trial.preset().name.into(),
            TileArrangement::Terrain(name) => format!("The terrain {name}"),
            TileArrangement::Slots(_) => SLOTS_NAME.to_owned(),
        };
        let button = dropdown(ui, "Arrangement", &shown, None).on_hover_text("How the tiles lie in the image");
        let chosen = popup(&button, |ui| {
            ui.set_width(FORM_WIDTH);
            let terrains = set.terrains.keys().map(|name| {
                PickerEntry::new(TileArrangement::Terrain(name.clone()), format!("The terrain {name}"))
                    .explained("As it is marked in the tileset")
            });
            let slots = PickerEntry::new(TileArrangement::Slots(SlotForm::new()), SLOTS_NAME)
                .explained("For any arrangement: click each tile");
            let presets = TERRAIN_PRESETS
                .iter()
                .map(|it| PickerEntry::new(TileArrangement::preset(it), it.name).explained(it.help));
            search_list(ui, workspace.sources(), terrains.chain([slots]).chain(presets).collect())
        });
        if let Some(chosen) = chosen {
            self.arrangement = chosen;
        }
    }

    fn group(&self, set: &Tileset) -> TileRuleGroup {
        let tag = self.value.tag();
        let mut rules = match &self.arrangement {
            TileArrangement::Preset(trial) => terrain_rules(set, &trial.terrain(), &tag),
            TileArrangement::Terrain(name) => {
                set.terrains.get(name).map(|it| terrain_rules(set, it, &tag)).unwrap_or_default()
            }
            TileArrangement::Slots(form) => form.template.rules(&tag),
        };
        for (index, rule) in rules.iter_mut().enumerate() {
            rule.id = format!("{}-{}", self.group_id, index + 1).into();
        }
        TileRuleGroup {
            id: self.group_id.clone(),
            settings: TileRuleGroupSettings { name: tag, ..Default::default() },
            rules,
        }
    }

    /// Why it cannot be applied yet.
    fn fault(&self, workspace: &Workspace, slots: &TileSlots<'_>, group: &TileRuleGroup) -> Option<String> {
        if let TileArrangement::Preset(trial) = &self.arrangement
            && let Some(misfit) = trial.misfit(slots)
        {
            return Some(misfit);
        }
        match self.value.check(workspace.project().model()) {
            Err(_) if self.value.tag().is_empty() => Some("Give the value a name.".into()),
            Err(error) => Some(workspace.worded(&error.to_string())),
            Ok(()) => group.rules.is_empty().then(|| "There is no tile for the rules yet.".into()),
        }
    }

    /// Returns whether the wizard stays open.
    fn buttons(&mut self, ui: &mut Ui, workspace: &mut Workspace, plan: &TemplatePlan, fault: Option<String>) -> bool {
        let (text, help) = match self.rules {
            Some(_) => ("Add the rules", "Add them as the first group"),
            None => ("Make the layer", "Make the layer and its rules, and start to paint"),
        };
        let is_applied =
            ui.add_enabled_ui(fault.is_none(), |ui| primary_button(ui, text)).inner.on_hover_text(help).clicked();
        if ui.button("Cancel").accessible_name("Cancel the wizard").on_hover_text("Cancel   Esc").clicked() {
            return false;
        }
        let copied = self.copy_button(ui, workspace);
        let result = match (&self.rules, copied) {
            (_, Some(original)) => tiling::copy_layers(workspace, &original),
            (Some(path), _) if is_applied => tiling::add_group(workspace, path, plan),
            (None, _) if is_applied => tiling::make_layer(workspace, plan),
            _ => {
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    match fault.as_ref().or(self.failure.as_ref()) {
                        Some(fault) => {
                            ui.add(egui::Label::new(egui::RichText::new(fault).color(palette(ui).warning)).truncate())
                        }
                        None => ui.weak(format!(
                            "{} rules. If the sample's edges do not join up, try other tiles.",
                            plan.group.rules.len()
                        )),
                    }
                });
                return true;
            }
        };
        !self.finish(workspace, result)
    }

    fn copy_button(&self, ui: &mut Ui, workspace: &Workspace) -> Option<RuleSource> {
        if self.elsewhere.is_empty() {
            return None;
        }
        let button = ui
            .button("As in another world…")
            .on_hover_text("Make empty layers with the values and the rules of another world");
        let model = workspace.project().model();
        let entry = |source: &RuleSource| {
            PickerEntry::new(source.clone(), source.subject.scope.to_string())
                .noted(model.label(&source.subject).as_str())
        };
        popup(&button, |ui| search_list(ui, workspace.sources(), self.elsewhere.iter().map(entry).collect()))
    }

    /// Returns whether the work is done.
    fn finish(&mut self, workspace: &mut Workspace, result: UiResult) -> bool {
        self.failure = result.err().map(|error| workspace.worded(&error.to_string()));
        if self.failure.is_none() && self.rules.is_none() {
            resume_painting(workspace);
        }
        self.failure.is_none()
    }
}

/// Shows what painting with the group would give.
fn paint_sample(ui: &Ui, rect: egui::Rect, model: &Model, tileset: &Name, group: &TileRuleGroup) {
    ui.interact(rect, ui.make_persistent_id("sample"), Sense::hover())
        .widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, "Sample of the rules"));
    // The random ids would give other variants each time.
    let mut group = group.clone();
    for (seed, rule) in (1..).zip(&mut group.rules) {
        rule.settings.seed = seed;
    }
    let rules = Arc::new(TileRuleSet::new(TilesetPath(Some(tileset.clone())), vec![group]));
    let mut sample = RuleSample::default();
    sample.follow(&rules);
    let scene = PreviewScene::of_sample(model, &sample, &rules);
    let canvas = fitted_canvas(ui, rect, scene.bounds());
    let (min, max) = sample.cells.bounds().unwrap_or_default();
    scene.paint_values(&canvas, CellRect { min, max }, 0.2);
    paint_pictures(
        ui,
        &canvas,
        ruled_items(model, &scene.grid, tileset, &scene.inputs.tiles_from(min - 1, max + 1, 1)),
    );
}
