//! Going to the source of a problem or a use, or to the definition of a name.

use weft_engine::content::{FileRole, Translations};
use weft_engine::prelude::Diagnostic;

use super::{assets, rules, scripts, translations};
use crate::document::{EditScope, Symbol, SymbolKind};
use crate::language::DefinitionTarget;
use crate::workspace::{Command, Panel, UiError, UiResult, Workspace};

/// Shows a location in the window if the window can, and else in the user's text editor.
pub fn go_to(workspace: &mut Workspace, location: &Diagnostic) {
    let model = workspace.model();
    if model.files.get(&location.file).is_some_and(|file| file.role().is_code()) {
        return scripts::open_at(workspace, &location.file, location.line, location.column);
    }
    let mut of_languages = model.translations().files().filter(|file| *file.file.path() == location.file);
    if let Some((file, code)) = of_languages.next().zip(Translations::code_of_file(&location.file).ok()) {
        // A key that is missing has no line, so the problem's text names it.
        let missing = location.text.strip_prefix("the key `").and_then(|rest| rest.strip_suffix("` is missing"));
        if let Some(key) = missing.or_else(|| Some(file.entry_at(location.line)?.key.as_str())) {
            return translations::reveal(workspace, key, &code);
        } else if !location.is_error() {
            return workspace.send(Command::Show(Panel::Translations));
        }
    } else if FileRole::of(&location.file) == FileRole::Strings && model.files.get(&location.file).is_none() {
        return workspace.send(Command::Show(Panel::Translations));
    }
    let component = model
        .schemas
        .iter()
        .find(|schema| model.component_file(&schema.name).is_some_and(|file| *file.path() == location.file));
    let is_readable = model
        .files
        .get(&location.file)
        .is_some_and(|file| !file.path().ends_with(".json") || file.syntax_errors().is_empty());
    match (model.scope_of(&location.file), component) {
        (Some(scope), _) if is_readable => {
            workspace.open(scope);
            let (subject, component) = model.subject_at(&location.file, &location.path).unzip();
            workspace.select(
                subject.map(|subject| if model.spec(&subject).is_some() { subject } else { subject.top_level() }),
            );
            workspace.send(Command::RevealComponent(component.flatten()));
            workspace.send(Command::FrameSelection);
            workspace.send(Command::Show(Panel::Inspector));
        }
        (_, Some(schema)) if is_readable => workspace.inspect(SymbolKind::Component.named(&schema.name)),
        _ if is_readable && model.assets().contains_key(&location.file) => assets::open(workspace, &location.file),
        _ => return open_externally(workspace, &location.file),
    }
    if let Some((owner, index)) = model.rule_at(&location.file, &location.path) {
        rules::open_at(workspace, owner, index);
    }
}

/// Shows what a name in a script stands for.
pub fn go_to_definition(workspace: &mut Workspace, target: &DefinitionTarget) {
    let location = Diagnostic::error(&target.file, "").at((target.line, target.column));
    let Some(Symbol { kind, name }) = target.symbol.as_ref() else {
        return go_to(workspace, &location);
    };
    match kind {
        SymbolKind::Type => workspace.open(EditScope::Type(name.clone())),
        SymbolKind::World => workspace.open(EditScope::World(name.clone())),
        SymbolKind::Component | SymbolKind::Asset => workspace.inspect(kind.clone().named(name)),
        SymbolKind::Field(owner) | SymbolKind::Case(owner) => {
            workspace.inspect(SymbolKind::Component.named(owner.split('.').next().unwrap_or(owner)))
        }
        _ => go_to(workspace, &location),
    }
}

/// Opens a file of the project in the system's program for it. That program reads the disk, so this saves first.
pub fn open_externally(workspace: &mut Workspace, path: &str) {
    let result = save_and_open(workspace, path);
    workspace.report(result);
}

fn save_and_open(workspace: &mut Workspace, path: &str) -> UiResult {
    workspace.finish_typing();
    if workspace.project().unsaved().contains(path) {
        workspace.project_mut().save()?;
    }
    let path = workspace.project().root.join(path);
    open::that_detached(&path).map_err(|source| UiError::Open { path: path.clone(), source })?;
    workspace.shell_mut().show_info(format!("Opening {}", path.display()));
    Ok(())
}
