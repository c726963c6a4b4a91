//! The command palette, which finds any action, world, type, entity, component, script, asset, tag or message by typing.

use egui::{Align2, Id, Modal};
use lucide_icons::Icon;
use weft_engine::prelude::Name;

use crate::actions::Action;
use crate::document::{EditScope, EditSubject, Symbol, SymbolKind};
use crate::flows::{assets, renaming, scripts};
use crate::widgets::{PickerEntry, Thumbnail, search_long_list};
use crate::workspace::{Command, Workspace};

#[derive(Clone)]
enum PaletteItem {
    Action(&'static Action),
    Scope(EditScope),
    Entity(EditSubject),
    Inspect(Symbol),
    Script(Name),
    Rename(Symbol),
}

/// Shows the palette, and carries out the choice. Returns whether the palette stays open.
pub fn show(context: &egui::Context, workspace: &mut Workspace) -> bool {
    let id = Id::unique("palette");
    let modal =
        Modal::new(id).area(Modal::default_area(id).anchor(Align2::CENTER_TOP, [0.0, 64.0])).show(context, |ui| {
            ui.set_width(520.0);
            search_long_list(ui, workspace.sources(), || entries(context, workspace))
        });
    let stays_open = !modal.should_close() && modal.inner.is_none();
    match modal.inner {
        Some(PaletteItem::Action(action)) => workspace.send(action.command(workspace)),
        Some(PaletteItem::Scope(scope)) => workspace.open(scope),
        Some(PaletteItem::Entity(subject)) => {
            workspace.select([subject]);
            workspace.send(Command::FrameSelection);
        }
        Some(PaletteItem::Inspect(Symbol { kind: SymbolKind::Asset, name })) => assets::open(workspace, &name),
        Some(PaletteItem::Inspect(symbol)) => workspace.inspect(symbol),
        Some(PaletteItem::Script(path)) => scripts::open(workspace, &path),
        Some(PaletteItem::Rename(symbol)) => renaming::ask_rename(workspace, symbol),
        None => {}
    }
    stays_open
}

fn entries(context: &egui::Context, workspace: &Workspace) -> Vec<PickerEntry<PaletteItem>> {
    let model = workspace.project().model();
    let scope = workspace.scope();
    let entry = |item, label: &str, note: &str, picture| PickerEntry::new(item, label).noted(note).pictured(picture);
    let actions = Action::all().filter(|action| action.is_enabled(workspace));
    let mut all: Vec<_> = actions
        .map(|action| {
            entry(
                PaletteItem::Action(action),
                action.name,
                &action.shortcut_text(context),
                Thumbnail::Icon(action.icon),
            )
        })
        .collect();
    all.extend(model.worlds.keys().map(|name| {
        entry(PaletteItem::Scope(EditScope::World(name.clone())), name, "world", Thumbnail::Icon(Icon::Globe))
    }));
    all.extend(model.types.keys().map(|name| {
        entry(PaletteItem::Scope(EditScope::Type(name.clone())), name, "type", Thumbnail::Type(name.clone()))
    }));
    all.extend(model.specs(&scope).keys().map(|id| scope.subject(id)).map(|subject| {
        entry(PaletteItem::Entity(subject.clone()), &model.label(&subject), "entity", Thumbnail::of(model, &subject))
    }));
    all.extend(model.schemas.iter().map(|schema| {
        entry(
            PaletteItem::Inspect(SymbolKind::Component.named(&schema.name)),
            &schema.name,
            "component",
            Thumbnail::Icon(Icon::Puzzle),
        )
    }));
    all.extend(model.script_files().map(|file| {
        entry(PaletteItem::Script(file.path().clone()), file.path(), "script", Thumbnail::Icon(Icon::FileCode))
    }));
    all.extend(model.assets().keys().map(|path| {
        entry(PaletteItem::Inspect(SymbolKind::Asset.named(path)), path, "asset", Thumbnail::Asset(path.clone()))
    }));
    let undeclared = [
        (SymbolKind::Tag, &workspace.analysis().vocabulary().tags),
        (SymbolKind::Message, &workspace.analysis().vocabulary().messages),
        (SymbolKind::Bus, &workspace.analysis().vocabulary().buses),
    ];
    for symbol in
        undeclared.into_iter().flat_map(|(kind, names)| names.iter().map(move |name| kind.clone().named(name)))
    {
        all.push(entry(
            PaletteItem::Rename(symbol.clone()),
            &format!("Rename {} {symbol}", symbol.kind),
            "",
            Thumbnail::Icon(Icon::Pencil),
        ));
    }
    all
}
