//! Linking doors, and setting a world up as a room.

use weft_engine::prelude::Name;

use super::prompts::ask_name;
use crate::document::{Doorway, EditScope, SymbolKind};
use crate::workspace::Workspace;

/// Makes each of two doors lead to the other.
pub fn link(workspace: &mut Workspace, one: &Doorway, other: &Doorway) {
    if workspace
        .edit(&format!("Link the doors of {} and {}", one.home, other.home), |draft| draft.link_doors(one, other))
        .is_some()
    {
        let text = format!("The doors in {} and {} lead to each other", one.home, other.home);
        workspace.shell_mut().show_info(text);
    }
}

/// Adds the door's counterpart to a world, and shows it there to be moved into place.
pub fn link_to_new_door(workspace: &mut Workspace, door: &Doorway, world: &Name) {
    if let Some(new) = workspace
        .edit(&format!("Link {} to a new door in {world}", workspace.model().label(&door.subject)), |draft| {
            draft.add_linked_door(door, world)
        })
    {
        workspace.open(new.scope.clone());
        workspace.select([new]);
    }
}

/// Creates a world beside the door's own on the map, with the door's counterpart in it.
pub fn ask_new_room(workspace: &mut Workspace, door: Doorway) {
    let text = "It gets a door that leads back, and a place on the map.";
    ask_name(workspace, SymbolKind::World, "New room", text, move |workspace, name| {
        let new = workspace.try_edit(&format!("Create room {name}"), |draft| {
            draft.create_world(name)?;
            draft.refresh();
            draft.put_on_map_of(&name.into(), &door.home)?;
            draft.add_linked_door(&door, &name.into())
        })?;
        workspace.open(new.scope.clone());
        workspace.select([new]);
        Ok(())
    });
}

/// Adds camera limits around what is painted in the active world, and selects them for their handles.
pub fn limit_camera(workspace: &mut Workspace) {
    let EditScope::World(world) = workspace.scope() else { return };
    let new = workspace.edit(&format!("Limit the camera in {world}"), |draft| draft.add_camera_limits(&world));
    workspace.select(new);
}
