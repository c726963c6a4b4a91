//! Makes sheets and tilesets, and opens their tabs.

use weft_engine::features::is_picked_by_name;
use weft_engine::prelude::Name;

use crate::document::{Model, SymbolKind, descriptor_extension};
use crate::workspace::{Command, Panel, Workspace};

/// Whether an asset is a sheet or a tileset, which are edited in a tab.
pub fn has_tab(path: &str) -> bool {
    descriptor_extension(&path.to_ascii_lowercase()).is_some()
}

/// The name of a sheet or a tileset, without its folder and its ending.
pub fn short_name(path: &str) -> &str {
    let name = path.rsplit('/').next().unwrap_or(path);
    &name[..name.len() - descriptor_extension(name).map_or(0, str::len)]
}

/// Shows an asset in the inspector, and opens its tab if it has one.
pub fn open(workspace: &mut Workspace, path: &Name) {
    workspace.inspect(SymbolKind::Asset.named(path));
    if has_tab(path) {
        if !workspace.views().assets.contains(path) {
            workspace.views_mut().assets.push(path.clone());
        }
        workspace.send(Command::Show(Panel::Asset(path.clone())));
    }
}

/// Opens the sheet beside an image, which is made if there is none.
pub fn cut_into_frames(workspace: &mut Workspace, image: &Name) {
    if let Some(sheet) = workspace.edit("Make a sheet", |draft| draft.create_sheet(image)) {
        open(workspace, &sheet);
    }
}

/// Opens the tileset beside an image, which is made if there is none, and gives it to the brush.
pub fn make_tileset(workspace: &mut Workspace, image: &Name) {
    let side = workspace.views().grid_size;
    if let Some(set) = workspace.edit("Make a tileset", |draft| draft.create_tileset(image, side)) {
        open(workspace, &set);
        workspace.send(Command::Show(Panel::Tiles));
    }
}

/// What to know before an animation is renamed, followed by `about_uses`.
pub(super) fn rename_advice(model: &Model, sheet: &Name, name: &Name, about_uses: &str) -> String {
    let mut sentences = Vec::new();
    if is_picked_by_name(name) {
        sentences.push(format!(
            "An animator with no animation of its own picks {name} by that name, and may not pick it by another."
        ));
    }
    let others = model.sheets_sharing_animation(sheet, name);
    if !others.is_empty() {
        let names = Vec::from_iter(others.iter().map(|path| short_name(path))).join(", ");
        sentences.push(format!("It is renamed in these sheets too, since one use serves them all: {names}."));
    }
    sentences.push(about_uses.into());
    sentences.join(" ")
}
