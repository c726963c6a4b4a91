//! The grid of thumbnails that the type palette and the asset browser both are.

use std::collections::BTreeSet;

use egui::{Align, Rect, Response, ScrollArea, Sense, Ui, vec2};
use lucide_icons::Icon;
use weft_engine::prelude::Name;

use crate::theme::{self, ROW_HEIGHT, palette};
use crate::widgets::{Entry, Picture, Sources, elided, icon_toggle, popup, search_box, search_list};
use crate::workspace::Workspace;

const TILE: egui::Vec2 = vec2(62.0, 66.0);

/// Narrows a list of paths by text and by folder.
#[derive(Clone, Default, PartialEq)]
pub struct Filter {
    pub text: String,
    pub folder: String,
}

impl Filter {
    /// `reserved` is the width to leave free after it.
    pub fn show<'a>(
        &mut self,
        ui: &mut Ui,
        sources: Sources<'_>,
        what: &str,
        paths: impl Iterator<Item = &'a Name>,
        reserved: f32,
    ) {
        search_box(
            ui,
            &mut self.text,
            &format!("Filter {what}"),
            (ui.available_width() - ROW_HEIGHT - 3.0 - reserved).clamp(40.0, 200.0),
        );
        let name = format!("Folder of {what}");
        let button = icon_toggle(ui, Icon::Folder, &name, !self.folder.is_empty())
            .on_hover_text(if self.folder.is_empty() { &name } else { &self.folder });
        let chosen = popup(&button, |ui| {
            let folders: BTreeSet<_> =
                paths.flat_map(|path| path.match_indices('/').map(|(at, _)| &path[..=at])).collect();
            search_list(
                ui,
                sources,
                std::iter::once(Entry::new("", "All folders"))
                    .chain(folders.into_iter().map(|folder| Entry::new(folder, folder)))
                    .collect(),
            )
        });
        chosen.into_iter().for_each(|folder| self.folder = folder.into());
    }

    pub fn accepts(&self, path: &str) -> bool {
        path.starts_with(&self.folder) && path.to_lowercase().contains(&self.text.to_lowercase())
    }
}

/// A tile can be dragged as its picture. `respond` is called for each that is in sight.
pub fn show(
    ui: &mut Ui,
    workspace: &mut Workspace,
    names: &[&Name],
    picture: fn(Name) -> Picture,
    current: Option<&Name>,
    mut respond: impl FnMut(&mut Workspace, &Name, Response),
) {
    let across = ((ui.available_width() - 12.0) / TILE.x).max(1.0) as usize;
    let width = (ui.available_width() - 12.0) / across as f32;
    ui.spacing_mut().item_spacing = egui::Vec2::ZERO;
    ScrollArea::vertical().auto_shrink(false).show_rows(ui, TILE.y, names.len().div_ceil(across), |ui, rows| {
        for line in names.chunks(across).skip(rows.start).take(rows.len()) {
            let (area, _) = ui.allocate_exact_size(vec2(ui.available_width(), TILE.y), Sense::hover());
            for (place, &name) in line.iter().enumerate() {
                let rect = Rect::from_min_size(area.min + vec2(4.0 + place as f32 * width, 0.0), vec2(width, TILE.y))
                    .shrink(1.0);
                let response = ui
                    .interact(rect, ui.make_persistent_id(name), Sense::CLICK | Sense::DRAG)
                    .on_hover_text(name.as_str());
                response.widget_info(|| {
                    egui::WidgetInfo::selected(egui::Role::ListItem, true, current == Some(name), name.as_str())
                });
                if current == Some(name) || response.hovered() {
                    ui.painter().rect_filled(
                        rect,
                        theme::RADIUS,
                        if current == Some(name) { palette(ui).selection } else { palette(ui).band },
                    );
                }
                workspace.sources().paint(
                    ui,
                    &picture(name.clone()),
                    Rect::from_center_size(rect.center_top() + vec2(0.0, 25.0), vec2(50.0, 42.0)),
                );
                elided(
                    ui,
                    rect.with_min_y(rect.bottom() - 17.0).shrink2(vec2(2.0, 0.0)),
                    Align::Center,
                    name.rsplit('/').next().unwrap_or(name),
                    theme::small(),
                    palette(ui).text,
                );
                response.dnd_set_drag_payload(picture(name.clone()));
                respond(workspace, name, response);
            }
        }
    });
}
