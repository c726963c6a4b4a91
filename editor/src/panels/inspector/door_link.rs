//! The button that links a door with another, in any world.

use egui::Ui;
use lucide_icons::Icon;
use weft_engine::prelude::Name;

use crate::document::{Doorway, EditSubject};
use crate::flows::rooms;
use crate::theme::ROW_HEIGHT;
use crate::widgets::{PickerEntry, Thumbnail, labelled, popup, search_long_list};
use crate::workspace::Workspace;

#[derive(Clone)]
enum LinkChoice {
    Door(Doorway),
    NewDoor(Name),
    NewRoom,
}

/// Shows the button, if one door is selected.
pub(super) fn show(ui: &mut Ui, workspace: &mut Workspace, subjects: &[EditSubject]) {
    let [subject] = subjects else { return };
    let Some(door) = workspace.project().model().doorway(subject) else {
        return;
    };
    let button = ui
        .add_sized(
            [ui.available_width(), ROW_HEIGHT + 2.0],
            egui::Button::new(labelled(Icon::Link, "Link with a door")),
        )
        .accessible_name("Link with a door")
        .on_hover_text("Choose a door in any world. Each then leads to the other");
    match popup(&button, |ui| search_long_list(ui, workspace.sources(), || choices(workspace, &door))) {
        Some(LinkChoice::Door(other)) => rooms::link(workspace, &door, &other),
        Some(LinkChoice::NewDoor(world)) => rooms::link_to_new_door(workspace, &door, &world),
        Some(LinkChoice::NewRoom) => rooms::ask_new_room(workspace, door),
        None => {}
    }
}

/// The other doors, those that lead nowhere yet first, and then the places for a new one.
fn choices(workspace: &Workspace, door: &Doorway) -> Vec<PickerEntry<LinkChoice>> {
    let model = workspace.project().model();
    let mut others: Vec<_> = model.worlds.keys().flat_map(|world| model.doorways(world)).collect();
    others.retain(|other| other.subject != door.subject);
    others.sort_by_key(|other| (other.at.is_some(), other.home == door.home));
    let existing = others.into_iter().map(|other| {
        let label = format!("{} in {}", model.label(&other.subject), other.home);
        let position = model.specs(&other.subject.scope).global_transform(&other.subject.id).position.round();
        let note = match other.at {
            Some(_) => format!("leads to {}", other.world),
            None => format!("at {}, {}", position.x, position.y),
        };
        let picture = Thumbnail::of(model, &other.subject);
        let is_current = other.home == door.world && door.at.as_ref() == Some(&other.subject.id);
        PickerEntry { is_current, ..PickerEntry::new(LinkChoice::Door(other), label).noted(note).pictured(picture) }
    });
    let worlds = model.worlds.keys().filter(|world| **world != door.home);
    let new =
        worlds.map(|world| PickerEntry::new(LinkChoice::NewDoor(world.clone()), format!("A new door in {world}")));
    existing.chain([PickerEntry::new(LinkChoice::NewRoom, "A new room…")]).chain(new).collect()
}
