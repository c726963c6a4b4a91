//! The kept stamps, as thumbnails in the Tiles panel.

use std::collections::BTreeMap;
use std::sync::Arc;

use egui::{Align, Sense, Ui, vec2};
use lucide_icons::Icon;
use weft_engine::content::ProjectFile;
use weft_engine::prelude::Name;

use crate::actions::tiles::resume_painting;
use crate::flows::tiling;
use crate::painting::Stamp;
use crate::theme::{self, palette};
use crate::widgets::{elided, labelled, paint_stamp, section};
use crate::workspace::{UiError, Workspace};

const TILE_SIZE: egui::Vec2 = vec2(54.0, 56.0);

/// The stamps as they were last read, by path. One whose file is broken has none.
#[derive(Default)]
pub struct KeptStamps(BTreeMap<Name, (Arc<ProjectFile>, Option<Stamp>)>);

impl KeptStamps {
    /// Draws the stamps, if there are any.
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let model = workspace.model();
        self.0.retain(|path, (file, _)| model.files.get(path).is_some_and(|current| Arc::ptr_eq(current, file)));
        if model.kept_stamps().next().is_none() {
            return;
        }
        let body = |ui: &mut Ui| {
            ui.horizontal_wrapped(|ui| {
                ui.spacing_mut().item_spacing = vec2(2.0, 2.0);
                for (name, file) in model.kept_stamps() {
                    let read = || (file.clone(), file.root().and_then(Stamp::from_plain).filter(Stamp::is_keepable));
                    let (_, stamp) = self.0.entry(file.path().clone()).or_insert_with(read);
                    thumbnail(ui, workspace, (name, file), stamp.as_ref());
                }
            });
        };
        section(ui, "Stamps", true, |_| {}, body);
    }
}

fn thumbnail(ui: &mut Ui, workspace: &mut Workspace, (name, file): (&str, &Arc<ProjectFile>), stamp: Option<&Stamp>) {
    let brush = workspace.tools().brush();
    let is_in_hand = brush.terrain.is_none() && stamp.is_some_and(|stamp| stamp.tiles == brush.stamp.tiles);
    let (rect, response) = ui.allocate_exact_size(TILE_SIZE, Sense::click());
    response.widget_info(|| egui::WidgetInfo::selected(egui::Role::Button, true, is_in_hand, format!("Stamp {name}")));
    let colors = palette(ui);
    if is_in_hand || response.hovered() {
        ui.painter().rect_filled(rect, theme::RADIUS, if is_in_hand { colors.selection } else { colors.band });
    }
    let (picture, caption) = rect.shrink(3.0).split_top_bottom_at_y(rect.bottom() - 16.0);
    match stamp {
        Some(stamp) => paint_stamp(ui, workspace.project().model(), stamp, picture),
        None => elided(
            ui,
            picture,
            Align::Center,
            &Icon::TriangleAlert.unicode().to_string(),
            theme::body(),
            colors.warning,
        ),
    }
    elided(ui, caption, Align::Center, name, theme::small(), colors.text);
    let response = response.on_hover_text(format!("Paint with {name}. Right-click to rename or delete it"));
    if response.clicked() {
        let stamp = stamp.cloned().ok_or_else(|| UiError::BrokenStamp(file.path().clone()).into());
        let stamp = stamp.and_then(|stamp| tiling::make_room_for(workspace, stamp, "Add layers by rule"));
        if let Some(stamp) = workspace.report(stamp) {
            workspace.tools_mut().brush_mut().set_stamp(stamp);
            resume_painting(workspace);
        }
    }
    response.context_menu(|ui| {
        if ui.button(labelled(Icon::Pencil, "Rename…")).accessible_name("Rename the stamp").clicked() {
            tiling::ask_rename_stamp(workspace, name, file);
        }
        if ui.button(labelled(Icon::Trash2, "Delete")).accessible_name("Delete the stamp").clicked() {
            workspace.edit(&format!("Delete the stamp {name}"), |draft| draft.move_stamp(file, None));
        }
    });
}
