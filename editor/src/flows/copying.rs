//! Duplicates, copies and pastes whole types, worlds, components and assets, and says what came of it.

use crate::document::{Clipping, EditScope, EditSubject, PasteOutcome, Symbol, SymbolKind};
use crate::workspace::{Command, Dialog, Panel, Tool, Workspace};

/// What Duplicate and Copy mean when they do not mean entities: the world or type whose tab was just clicked, the type
/// that was just clicked in Types, the selected types, or the component or asset in the inspector.
pub fn symbols_in_hand(workspace: &Workspace) -> Vec<Symbol> {
    let shell = workspace.shell();
    match (shell.tab_in_hand(), shell.panel_in_hand(), workspace.tools().current()) {
        (Some(Panel::Viewport(scope)), ..) if *scope == workspace.views().active => Vec::from_iter(symbol_of(scope)),
        (_, Some(Panel::Types), Tool::Place(name)) => vec![SymbolKind::Type.named(name)],
        _ => {
            let types = workspace.selection().subjects().iter().map(|subject| subject.as_type());
            let types: Option<Vec<_>> = types.map(|name| Some(SymbolKind::Type.named(name?))).collect();
            types.unwrap_or_default().into_iter().chain(workspace.selection().inspected().cloned()).collect()
        }
    }
}

/// The world or the type that a viewport shows.
pub fn symbol_of(scope: &EditScope) -> Option<Symbol> {
    match scope {
        EditScope::World(name) => Some(SymbolKind::World.named(name)),
        EditScope::Type(name) => Some(SymbolKind::Type.named(name)),
        EditScope::Game | EditScope::Live => None,
    }
}

/// Such as `type bat`, or `3 types`.
fn describe(symbols: &[Symbol]) -> String {
    match symbols {
        [] => "nothing".into(),
        [only] => format!("{} {only}", only.kind),
        [first, ..] => format!("{} {}s", symbols.len(), first.kind),
    }
}

/// Makes copies under free names, and shows them.
pub fn duplicate(workspace: &mut Workspace, symbols: &[Symbol]) {
    let label = format!("Duplicate {}", describe(symbols));
    if let Some(copies) = workspace.edit(&label, |draft| draft.duplicate_symbols(symbols)) {
        show(workspace, &copies);
        workspace.shell_mut().show_info(format!("Made {}, as a copy of {}", describe(&copies), describe(symbols)));
    }
}

/// Puts symbols on the clipboard, with all that they need.
pub fn copy(workspace: &mut Workspace, symbols: &[Symbol]) {
    workspace.finish_typing();
    let project = workspace.project();
    let result = project.model().clip_symbols(&project.root, symbols);
    if let Some(text) = workspace.report(result) {
        workspace.context().copy_text(text);
        workspace.shell_mut().show_info(format!("Copied {}. Paste into this project or another", describe(symbols)));
    }
}

/// Puts entities on the clipboard, with the types and assets that they need if those fit.
pub fn copy_entities(workspace: &mut Workspace, subjects: &[EditSubject]) {
    let model = workspace.model();
    let entities = model.copy(&model.with_tied_layers(subjects));
    let text = model.clip_entities(&workspace.project().root, &entities).unwrap_or_else(|error| {
        workspace.shell_mut().show_info(format!("Copied without their types and assets. {error}"));
        entities
    });
    workspace.context().copy_text(text);
}

/// Pastes a clipping as a step called `label`, and returns the topmost pasted entities.
pub fn paste(workspace: &mut Workspace, clipping: &Clipping, label: &str) -> Option<Vec<EditSubject>> {
    let root = workspace.project().root.clone();
    let scope = workspace.file_scope(&workspace.listed_scope());
    let PasteOutcome { symbols, entities, has_new_symbol, notes, added, reused } =
        workspace.edit(label, |draft| draft.paste_clipping(clipping, &root, &scope))?;
    let title = match &entities[..] {
        [] => format!("Pasted {}", describe(&symbols)),
        [only] => format!("Pasted {}", workspace.model().label(only)),
        many => format!("Pasted {} entities", many.len()),
    };
    workspace.retitle_step(label, title.replacen("Pasted", "Paste", 1));
    show(workspace, &symbols);
    if !notes.is_empty() || !added.is_empty() {
        let text = "Nothing of this project was replaced, and one Undo takes it all back. Problems will list any tag or \
            message that it expects and that this game lacks.";
        workspace.shell_mut().open_dialog(Dialog::new(title, text).lines([notes, added, reused].concat()));
    } else if has_new_symbol {
        workspace.shell_mut().show_info(title);
    } else if !symbols.is_empty() {
        workspace.shell_mut().show_info(format!("This project has {} already, just the same", describe(&symbols)));
    }
    Some(entities)
}

/// Gives a project the screens that a new one has, and says what that changes.
pub fn add_screens(workspace: &mut Workspace) {
    let root = workspace.project().root.clone();
    let Some(outcome) = workspace.edit("Add the ready-made screens", |draft| draft.add_screens(&root)) else { return };
    show(workspace, &outcome.symbols);
    let text = "The game now has a title, a pause menu, options and save slots, in the folder screens. The theme on the \
        entity game styles them. Nothing of this project was replaced, and one Undo takes it all back. In the settings \
        of each menu of your own, tick menu, so that it cannot be paused.";
    workspace.shell_mut().open_dialog(Dialog::new("Added the ready-made screens", text).lines(outcome.notes));
}

/// Selects, opens or inspects symbols of one kind.
fn show(workspace: &mut Workspace, symbols: &[Symbol]) {
    let Some(first) = symbols.first() else { return };
    workspace.tools_mut().set(Tool::Select);
    match first.kind {
        SymbolKind::World => workspace.open(EditScope::World(first.name.clone())),
        SymbolKind::Type => {
            workspace.select(symbols.iter().map(|symbol| EditSubject::of_type(&symbol.name)));
            workspace.send(Command::Show(Panel::Inspector));
        }
        _ => workspace.inspect(first.clone()),
    }
}
