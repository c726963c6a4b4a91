//! The messages of the run, each with its sender, its route, and what its handlers did to it.

use std::collections::HashMap;

use egui::{ScrollArea, Ui};
use lucide_icons::Icon;
use weft_engine::prelude::{Name, Phase};

use crate::document::EditScope;
use crate::flows::playing;
use crate::play::LoggedMessage;
use crate::theme::{ROW_HEIGHT, palette};
use crate::widgets::{empty_state, icon_toggle, list_row, search_box, toolbar};
use crate::workspace::Workspace;

/// The Messages tab.
#[derive(Default)]
pub struct MessagesPanel {
    filter: String,
    /// If not empty, only the messages of these entities are listed.
    only: Vec<Name>,
    /// The step that was last scrolled to.
    followed_step: u64,
}

impl MessagesPanel {
    /// Draws the panel.
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let Some(now) = workspace.play().run().map(|run| run.position()) else {
            return empty_state(
                ui,
                Icon::MessageSquare,
                "Press Play. Each message is listed here, with who sent, changed or cancelled it.",
            );
        };
        playing::advance_analysis(workspace);
        toolbar(ui, |ui| {
            search_box(ui, &mut self.filter, "Filter messages", 200.0);
            let name = "Only those of the selection";
            if icon_toggle(ui, Icon::Crosshair, name, !self.only.is_empty()).on_hover_text(name).clicked() {
                let selected = workspace.selection().subjects().iter().map(|subject| subject.id.clone());
                self.only = if self.only.is_empty() { selected.collect() } else { Vec::new() };
            }
            ui.weak("Those that come in every tick are left out");
        });
        let wanted = self.filter.to_lowercase();
        let model = workspace.model();
        let mut labels = HashMap::new();
        let fits = |message: &&LoggedMessage| {
            let mut is_wanted = |name: &Name| {
                *labels
                    .entry(name.clone())
                    .or_insert_with(|| message.with_labels(&model, name).to_lowercase().contains(&wanted))
            };
            let parties =
                || message.sender.iter().chain(&message.target).chain(message.route.iter().map(|hop| &hop.entity));
            let mut names = parties().chain([&message.name]).chain(message.route.iter().map(|hop| &hop.component));
            (self.only.is_empty() || parties().any(|id| self.only.contains(id)))
                && (wanted.is_empty() || names.any(&mut is_wanted))
        };
        let listed: Vec<_> = workspace.play().analysis().messages.iter().filter(fits).collect();
        let colors = palette(ui);
        let mut clicked = None;
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut area = ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true);
        if std::mem::replace(&mut self.followed_step, now) != now && !ui.rect_contains_pointer(ui.max_rect()) {
            let above = listed.partition_point(|message| message.step <= now) as f32 * ROW_HEIGHT;
            area = area.vertical_scroll_offset((above - ui.available_height() * 0.7).max(0.0));
        }
        area.show_rows(ui, ROW_HEIGHT, listed.len(), |ui, range| {
            for message in &listed[range] {
                let is_altered = message.route.iter().any(|hop| hop.effect.is_some());
                let icon = if is_altered {
                    (Icon::MessageSquareWarning, colors.warning)
                } else {
                    (Icon::MessageSquare, colors.weak)
                };
                let from = message.sender.as_ref().map(|id| format!(" from {id}")).unwrap_or_default();
                let route = route(message);
                let text = format!("{}   {}{from} to {}", message.step, message.name, route.join(", then "));
                let data = message.with_labels(&model, &message.data);
                let row = list_row(ui, icon, &message.with_labels(&model, &text), &data, message.step == now);
                let details = format!("{}{from}\n{}\n\n{}", message.name, message.data, route.join("\n"));
                if row.on_hover_text(message.with_labels(&model, &details)).clicked() {
                    clicked = Some((message.step, message.target.clone().or_else(|| message.sender.clone())));
                }
            }
        });
        if let Some((step, id)) = clicked {
            let subject = id.map(|id| EditScope::Live.subject(&id));
            playing::seek(workspace, step);
            // An entity that the message removed was last there a tick before.
            if subject.as_ref().is_some_and(|subject| workspace.model().spec(subject).is_none()) {
                playing::seek(workspace, step - 1);
            }
            workspace.select(subject);
        }
    }
}

/// A line for each entity on the way, such as `hero (armour changed it to amount 1, health)`.
fn route(message: &LoggedMessage) -> Vec<String> {
    let of_entity = |hops: &[crate::play::Hop]| {
        let mut line =
            format!("{}{} (", hops[0].entity, if hops[0].phase == Phase::Bubble { " on the way up" } else { "" });
        for hop in hops {
            let effect = hop.effect.as_ref().map(|effect| format!(" {effect}")).unwrap_or_default();
            line += &format!("{}{effect}, ", hop.component);
        }
        format!("{})", line.trim_end_matches(", "))
    };
    let lines: Vec<_> = message.route.chunk_by(|one, other| one.entity == other.entity).map(of_entity).collect();
    let unheard = || message.target.as_ref().map_or("all".into(), |id| format!("{id}, which ignores it"));
    if lines.is_empty() { vec![unheard()] } else { lines }
}
