//! Makes sheets and tilesets, and opens their tabs.

use weft_engine::draw::SoundCue;
use weft_engine::prelude::{AssetKind, Name};

use super::scripts;
use crate::document::{Model, SymbolKind, descriptor_extension};
use crate::widgets::{PickerEntry, Thumbnail};
use crate::workspace::{Command, DialogNote, Panel, Workspace};

/// Whether an asset is a sheet, a tileset or tile rules, which are edited in a tab.
pub fn has_tab(path: &str) -> bool {
    descriptor_extension(&path.to_ascii_lowercase()).is_some() && !SoundCue::is_at(path)
}

/// The name of a sheet or a tileset, without its folder and its ending.
pub fn short_name(path: &str) -> &str {
    let name = path.rsplit('/').next().unwrap_or(path);
    &name[..name.len() - descriptor_extension(name).map_or(0, str::len)]
}

/// The project's tilesets, for a list to choose from.
pub fn tileset_entries(model: &Model) -> Vec<PickerEntry<Name>> {
    let entry = |path: &Name| {
        let folder = path.rsplit_once('/').and_then(|(folder, _)| folder.strip_prefix("assets/"));
        PickerEntry::new(path.clone(), short_name(path))
            .noted(folder.unwrap_or_default())
            .pictured(Thumbnail::Asset(path.clone()))
    };
    model.tilesets().map(entry).collect()
}

/// Shows an asset in the inspector, and opens its tab if it has one. A sequence opens in the dope sheet.
pub fn open(workspace: &mut Workspace, path: &Name) {
    if AssetKind::Sequence.accepts(path) {
        return super::sequences::open(workspace, path);
    }
    workspace.inspect(SymbolKind::Asset.named(path));
    if let Some(file) = workspace.model().asset(path).filter(|file| file.role().is_code()) {
        scripts::open(workspace, file.path());
    } else if has_tab(path) {
        if !workspace.views().assets.contains(path) {
            workspace.views_mut().assets.push(path.clone());
        }
        workspace.send(Command::Show(Panel::Asset(path.clone())));
    }
}

/// Opens the sheet beside an image, which is made if there is none.
pub fn cut_into_frames(workspace: &mut Workspace, image: &Name) {
    if let Some(sheet) =
        workspace.edit(&format!("Make a sheet of {}", short_name(image)), |draft| draft.create_sheet(image))
    {
        open(workspace, &sheet);
    }
}

/// Opens the tileset beside an image, which is made if there is none, and gives it to the brush.
pub fn make_tileset(workspace: &mut Workspace, image: &Name) {
    let side = workspace.views().grid_size;
    if let Some(set) =
        workspace.edit(&format!("Make a tileset of {}", short_name(image)), |draft| draft.create_tileset(image, side))
    {
        open(workspace, &set);
        workspace.send(Command::Show(Panel::Tiles));
    }
}

/// What to know before an animation is renamed, followed by `about_uses`.
pub(super) fn rename_advice(model: &Model, sheet: &Name, name: &Name, about_uses: &str) -> String {
    let mut sentences = Vec::new();
    let others = model.sheets_sharing_animation(sheet, name);
    if !others.is_empty() {
        let names = Vec::from_iter(others.iter().map(|path| short_name(path))).join(", ");
        sentences.push(format!("It is renamed in these sheets too, since one use serves them all: {names}."));
    }
    sentences.push(about_uses.into());
    sentences.join(" ")
}

/// For a new name of an animation: what becomes of the animators that pick it by its old one.
pub(super) fn picking_notes(model: &Model, sheet: &Name, old: &Name) -> impl Fn(&str) -> Vec<DialogNote> + use<> {
    let (animators, old) = (model.picking_animators(sheet, old), old.clone());
    move |new| {
        let (kept, lost) = animators.after_rename(new);
        let mut notes = Vec::new();
        if !lost.is_empty() {
            let who = if lost.len() == 1 { "its animator looks" } else { "their animators look" };
            let text = format!("{} will stop playing this animation, since {who} for the name {old}.", listed(&lost));
            notes.push(DialogNote { text, is_warning: true });
        }
        if !kept.is_empty() {
            let who = if kept.len() == 1 { "Its animator gets" } else { "Their animators get" };
            let text = format!("{} will play it as before. {who} the new name.", listed(&kept));
            notes.push(DialogNote { text, is_warning: false });
        }
        notes
    }
}

fn listed(names: &[&str]) -> String {
    const MAX_NAMES: usize = 20;
    match names {
        _ if names.len() > MAX_NAMES => {
            format!("{} and {} more", names[..MAX_NAMES].join(", "), names.len() - MAX_NAMES)
        }
        [first @ .., last] if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        _ => names.concat(),
    }
}
