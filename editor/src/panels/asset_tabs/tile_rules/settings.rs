//! The settings of a rule or a group, in forms that are generated from their schemas.

use egui::{Ui, vec2};
use weft_engine::prelude::*;
use weft_engine::tiling::{RuleEdge, TilePattern, TileRule, TileRuleGroup, TileRuleGroupSettings, TileRuleSettings};

use super::open_rules::OpenRules;
use crate::document::{ChangeWords, FieldEdit, TileRulePart, value_words};
use crate::panels::asset_tabs::parts::fields_of;
use crate::widgets::{FieldMark, Form, chip, quoted, row, section, swatch, text_field};
use crate::workspace::Workspace;

/// The settings of one part, for one frame.
struct PartSettings<'a> {
    open: &'a OpenRules<'a>,
    part: TileRulePart,
    values: Value,
}

/// Draws all of a rule but its pattern and its tiles.
pub fn of_rule(ui: &mut Ui, workspace: &mut Workspace, open: &OpenRules<'_>, rule: &TileRule) {
    let settings = PartSettings { open, part: TileRulePart::Rule(rule.id.clone()), values: rule.settings.to_value() };
    let fields = fields_of::<TileRuleSettings>();
    let is_of_noise = |field: &FieldSchema| field.name.starts_with("noise_");
    for field in fields.iter().filter(|field| !field.advanced || is_of_noise(field) && rule.settings.noise) {
        match field.name.as_str() {
            "enabled" => {}
            "edge_tags" if rule.settings.edge != RuleEdge::Painted => {}
            "edge_tags" => settings.edge_tags(ui, workspace, field, &rule.settings.edge_tags),
            _ => settings.row(ui, workspace, field),
        }
    }
    let advanced = |ui: &mut Ui| {
        for field in fields.iter().filter(|field| field.advanced && !is_of_noise(field)) {
            settings.row(ui, workspace, field);
        }
    };
    section(ui, "More settings", false, |_| {}, advanced);
}

/// Draws a group's name and options.
pub fn of_group(ui: &mut Ui, workspace: &mut Workspace, open: &OpenRules<'_>, group: &TileRuleGroup) {
    let settings =
        PartSettings { open, part: TileRulePart::Group(group.id.clone()), values: group.settings.to_value() };
    for field in &fields_of::<TileRuleGroupSettings>() {
        match field.name.as_str() {
            "enabled" => {}
            "options" => settings.options(ui, workspace, field, &group.settings.options),
            "needs_all" if group.settings.options.len() < 2 => {}
            _ => settings.row(ui, workspace, field),
        }
    }
    ui.weak("A group with options, such as a biome, applies only in the layers that have one of them ticked.");
}

impl PartSettings<'_> {
    fn value<'a>(&'a self, field: &'a FieldSchema) -> &'a Value {
        self.values.get(&field.name).unwrap_or(&field.default)
    }

    fn write(&self, workspace: &mut Workspace, field: &FieldSchema, change: ChangeWords, plain: Value) {
        let written = Some(plain).filter(|plain| *plain != field.default.to_plain());
        self.open.set(workspace, &self.part, change, &field.name, written);
    }

    fn set(&self, workspace: &mut Workspace, field: &FieldSchema, new: &Value) {
        let change = ChangeWords::of_setting(&self.open.name(&self.part), &field.name, self.value(field), new);
        self.write(workspace, field, change, new.to_plain());
    }

    fn row(&self, ui: &mut Ui, workspace: &mut Workspace, field: &FieldSchema) {
        let value = self.value(field);
        let mut shown = field.clone();
        shown.name = field.name.replace('_', " ").into();
        let owner = if matches!(self.part, TileRulePart::Rule(_)) { "rule" } else { "group" };
        let mut form = Form::new(workspace.sources(), None, format!("{owner}.{}", field.name));
        let is_share = field.ty == FieldType::Float && (field.min, field.max) == (Some(0.0), Some(1.0));
        let percent = |share: &Value| Value::Float((share.as_number().unwrap_or(0.0) * 1e4).round() as f32 / 100.0);
        if is_share {
            (shown.max, shown.unit) = (Some(100.0), "%".into());
        }
        let shown_value = if is_share { percent(value) } else { value.clone() };
        form.show(ui, &shown, &[&shown_value], FieldMark::None).on_hover_text(quoted(&field.doc));
        let Some(mut edit) = form.edit else { return };
        if is_share {
            let typed = edit.applied(&shown, &shown_value).as_number().unwrap_or(0.0);
            // A chance counts in whole hundredths, and rounds up.
            let typed = if field.name == "chance" { typed.ceil() } else { typed };
            edit = FieldEdit::set(Value::Float((typed / 100.0) as f32));
        }
        let words =
            |value: &Value| if is_share { format!("{}%", value_words(&percent(value))) } else { value_words(value) };
        let change = ChangeWords::of_edit(&self.open.name(&self.part), &shown.name, &[value], &edit, words);
        self.write(workspace, field, change, edit.applied(field, value));
    }

    fn edge_tags(&self, ui: &mut Ui, workspace: &mut Workspace, field: &FieldSchema, chosen: &[Name]) {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = vec2(3.0, 3.0);
            for (tag, color) in self.open.tags.iter().filter(|(tag, _)| tag != TilePattern::ANY_TILE) {
                let is_on = chosen.contains(tag);
                let button = swatch(ui, &format!("Beyond the edge: {tag}"), tag, *color, is_on);
                if button.on_hover_text("What lies beyond the edge counts as this").clicked() {
                    let new = chosen.iter().filter(|other| *other != tag).chain((!is_on).then_some(tag));
                    self.set(workspace, field, &Vec::from_iter(new.cloned()).to_value());
                }
            }
        });
    }

    fn options(&self, ui: &mut Ui, workspace: &mut Workspace, field: &FieldSchema, chosen: &[Name]) {
        let mut new = chosen.to_vec();
        let label = row(ui, &field.name, None, |ui| {
            let typed = text_field(ui, "Add an option", "", "Add one, such as snow", false);
            new.extend(
                typed.map(|text| Name::from(text.trim())).filter(|name| !name.is_empty() && !chosen.contains(name)),
            );
        });
        label.on_hover_text(quoted(&field.doc));
        ui.horizontal_wrapped(|ui| {
            for option in chosen {
                if chip(ui, option).clicked() {
                    new.retain(|other| other != option);
                }
            }
            for option in self.open.rules.options().into_iter().filter(|option| !chosen.contains(option)) {
                let button = ui.button(format!("+ {option}")).accessible_name(format!("Add {option}"));
                if button.on_hover_text("Another group has this option").clicked() {
                    new.push(option.clone());
                }
            }
        });
        if new != chosen {
            self.set(workspace, field, &new.to_value());
        }
    }
}
