//! A list of rules as the inspector shows it: a line for each, and a button that opens the tab.

use egui::Ui;
use lucide_icons::Icon;

use super::sentence::SentenceWriter;
use crate::document::RuleOwner;
use crate::flows::rules;
use crate::theme::{ROW_HEIGHT, palette};
use crate::widgets::{labelled, list_row};
use crate::workspace::Workspace;

/// How many rules get a line.
const MAX_LINES: usize = 8;

/// Draws the summary. A click on a line opens the tab at that rule.
pub fn show_summary(ui: &mut Ui, workspace: &mut Workspace, owner: &RuleOwner) {
    let model = workspace.project().model().clone();
    let Some(list) = model.rules_of(owner) else { return };
    let colors = palette(ui);
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for (index, rule) in list.rules.iter().enumerate().take(MAX_LINES) {
            let summary = SentenceWriter { model: &model, list: &list, rule, revealed: &[] }.summary();
            let icon = match (rule.is_enabled(), rule.source.is_some() && rule.overridden.is_empty()) {
                (false, _) => (Icon::ToggleLeft, colors.weak),
                (_, true) => (Icon::Zap, colors.weak),
                (_, false) => (Icon::Zap, colors.accent),
            };
            if list_row(ui, icon, &summary, "", false).on_hover_text(&summary).clicked() {
                rules::open_at(workspace, owner.clone(), index);
            }
        }
    });
    if list.rules.len() > MAX_LINES {
        ui.weak(format!("and {} more", list.rules.len() - MAX_LINES));
    }
    let text = match (list.is_editable, list.rules.is_empty(), owner) {
        (false, ..) => "See the rules",
        (_, true, RuleOwner::Component(_)) => "Give it rules",
        _ => "Edit the rules",
    };
    let button = egui::Button::new(labelled(Icon::Workflow, text));
    if ui.add_sized([ui.available_width(), ROW_HEIGHT], button).accessible_name(text).clicked() {
        rules::open(workspace, owner.clone());
    }
}
