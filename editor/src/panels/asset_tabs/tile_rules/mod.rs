//! The tab of a file of tile rules: the list of rules, the selected one, and a live preview. Also the wizard.

mod choices;
mod drawing;
mod list;
mod open_rules;
mod pattern;
mod preview;
mod scene;
mod settings;
mod wizard;

use egui::{Align, Key, Layout, Modifiers, ScrollArea, Ui};
use lucide_icons::Icon;
use weft_engine::prelude::*;

pub use wizard::RuleWizard;

use super::parts::{BAR_HEIGHT, OpenAsset, area, bar};
use crate::document::TileRulePart;
use crate::flows::assets::{short_name, tileset_entries};
use crate::theme::palette;
use crate::widgets::{Thumbnail, dropdown, empty_state, icon_button, icon_toggle, padded, popup, search_list};
use crate::workspace::{Command, Workspace};
use open_rules::{OpenRules, colored_tags};

/// What the tab keeps between frames.
#[derive(Default)]
pub struct TileRulesTab {
    list: list::TileRuleList,
    pattern: pattern::PatternEditor,
    choices: choices::ChoicesEditor,
    preview: preview::RulePreview,
}

impl TileRulesTab {
    /// Draws the tab.
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, asset: OpenAsset<'_>) {
        let Some(rules) = asset.model.tile_rules(asset.path) else {
            return empty_state(ui, Icon::TriangleAlert, "These rules cannot be used. Problems says why.");
        };
        let scene = self.preview.scene(workspace, asset, rules);
        let open =
            &OpenRules { asset, rules, tileset: scene.tileset.clone(), tags: colored_tags(rules, &scene.values) };
        self.list.selected.take_if(|part| open.find(part).is_none());

        let whole = ui.available_rect_before_wrap();
        let (left, rest) = whole.split_left_right_at_x(whole.left() + (whole.width() * 0.22).clamp(180.0, 250.0));
        let (page, right) = rest.split_left_right_at_x(rest.left() + (whole.width() * 0.28).clamp(240.0, 320.0));
        let (top, below) = left.split_top_bottom_at_y(left.top() + BAR_HEIGHT);
        let (rows, bottom) = below.split_top_bottom_at_y(below.bottom() - BAR_HEIGHT);
        // A typed value is confirmed by the press that selects another rule, so the page goes first.
        let selected = self.list.selected.clone();
        ScrollArea::vertical().auto_shrink(false).show(&mut area(ui, "page", page), |ui| {
            padded(ui, |ui| ui.push_id(&selected, |ui| self.page(ui, workspace, open, selected.as_ref())))
        });
        if right.is_positive()
            && let Some(found) = self.preview.show((&mut *ui, right), workspace, (open, &scene), selected.as_ref())
        {
            self.list.reveal(found);
        }
        bar(ui, "rule buttons", top)
            .with_layout(Layout::left_to_right(Align::Center), |ui| self.buttons(ui, workspace, open));
        self.list.show(&mut area(ui, "rule list", rows), workspace, open, &scene.inputs.options);
        tileset_row(&mut bar(ui, "tileset", bottom), workspace, open);
        for x in [left.right(), page.right()] {
            ui.painter().vline(x - 0.5, whole.y_range(), (1.0, palette(ui).line));
        }
        self.take_keys(ui, workspace, open);
        if self.list.selected != selected {
            ui.ctx().request_repaint();
        }
    }

    fn page(&mut self, ui: &mut Ui, workspace: &mut Workspace, open: &OpenRules<'_>, part: Option<&TileRulePart>) {
        let Some((part, (group, index))) = part.and_then(|part| Some((part, open.find(part)?))) else {
            let advice = if open.rules.groups().is_empty() {
                "No rules yet. The wand makes the usual set from a template, and + adds one rule."
            } else {
                "Click a rule in the list, or a tile in the preview. In each cell the first rule that applies wins."
            };
            return empty_state(ui, Icon::MousePointer2, advice);
        };
        ui.add(egui::Label::new(egui::RichText::new(open.name(part)).strong()).truncate());
        let Some(rule) = index.map(|index| &group.rules[index]) else {
            return settings::of_group(ui, workspace, open, group);
        };
        self.pattern.show(ui, workspace, open, rule);
        self.choices.show(ui, workspace, open, rule);
        ui.separator();
        settings::of_rule(ui, workspace, open, rule);
    }

    fn buttons(&mut self, ui: &mut Ui, workspace: &mut Workspace, open: &OpenRules<'_>) {
        if icon_button(ui, Icon::Plus, "Add a tile rule").clicked() {
            self.list.add_rule(workspace, open, self.pattern.tag(open));
        }
        if icon_button(ui, Icon::FolderPlus, "Add a group").clicked() {
            self.list.add_group(workspace, open);
        }
        if icon_button(ui, Icon::WandSparkles, "Add rules from a template").clicked() {
            workspace.send(Command::OpenRuleWizard(Some(open.asset.path.clone())));
        }
        ui.separator();
        ui.add_enabled_ui(self.list.selected.is_some(), |ui| {
            let duplicate = icon_toggle(ui, Icon::CopyPlus, "Duplicate the rule or group", false);
            let keys = ui.ctx().format_shortcut(&egui::KeyboardShortcut::new(Modifiers::COMMAND, Key::D));
            if duplicate.on_hover_text(format!("Duplicate the rule or group   {keys}")).clicked() {
                self.list.duplicate(workspace, open);
            }
            let delete = icon_toggle(ui, Icon::Trash2, "Delete the rule or group", false);
            if delete.on_hover_text("Delete the rule or group   Delete").clicked() {
                self.list.delete(workspace, open);
            }
        });
    }

    fn take_keys(&mut self, ui: &Ui, workspace: &mut Workspace, open: &OpenRules<'_>) {
        let asset = open.asset;
        if asset.takes_key(ui, Key::Escape) {
            self.list.selected = None;
        }
        if asset.takes_key(ui, Key::F) {
            self.preview.fit();
        }
        if asset.takes_key(ui, Key::Delete) || asset.takes_key(ui, Key::Backspace) {
            self.list.delete(workspace, open);
        }
        if asset.has_keys && ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::D)) {
            self.list.duplicate(workspace, open);
        }
        for (key, is_down) in [(Key::ArrowUp, false), (Key::ArrowDown, true)] {
            if asset.takes_key(ui, key) {
                self.list.step(open, is_down);
            }
        }
        // These would reach the selected entities while the designer looks at rules.
        for key in [Key::ArrowLeft, Key::ArrowRight] {
            asset.takes_key(ui, key);
        }
    }
}

fn tileset_row(ui: &mut Ui, workspace: &mut Workspace, open: &OpenRules<'_>) {
    let path = open.rules.tileset().0.as_ref();
    let picture = path.map(|path| (Thumbnail::Asset(path.clone()), workspace.sources()));
    let button = dropdown(ui, "Tileset of the rules", path.map_or("No tileset", |path| short_name(path)), picture)
        .on_hover_text("The tileset that the rules' tiles come from");
    if let Some(new) = popup(&button, |ui| search_list(ui, workspace.sources(), tileset_entries(open.asset.model))) {
        let what = format!("take tiles from {}", short_name(&new));
        open.edit(workspace, &what, |draft, file| draft.set_member(file, &[], "tileset", Some(Value::Text(new))));
    }
}
