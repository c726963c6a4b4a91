//! The edits that ask for a name or a confirmation first.

use weft_engine::prelude::{Name, Value};

use crate::document::{EditScope, EditSubject, Symbol, SymbolKind, TablePlan};
use crate::workspace::{Dialog, UiResult, Workspace};

/// Asks for the name of a new symbol, and calls `create` with it.
pub fn ask_name(
    workspace: &mut Workspace,
    kind: SymbolKind,
    title: &str,
    text: &str,
    create: impl Fn(&mut Workspace, &str) -> UiResult + 'static,
) {
    let dialog = Dialog::new(title, text)
        .name("", move |model, name| Ok(model.check_new_name(&kind.clone().named(name))?))
        .answer("Create", create);
    workspace.shell_mut().open_dialog(dialog);
}

/// Creates a type, which extends `base` if there is one.
pub fn ask_new_type(workspace: &mut Workspace, base: Option<Name>) {
    let title = base.as_ref().map_or("New type".into(), |base| format!("New type that extends {base}"));
    let text = "A slash puts it in a folder, as in enemies/bat.";
    ask_name(workspace, SymbolKind::Type, &title, text, move |workspace, name| {
        workspace.try_edit(&format!("Create type {name}"), |draft| draft.create_type(name, base.as_ref()))?;
        workspace.select([EditSubject::of_type(name)]);
        Ok(())
    });
}

/// Creates a world and opens it.
pub fn ask_new_world(workspace: &mut Workspace) {
    let text = "A level, a menu or an overlay. A slash puts it in a folder.";
    ask_name(workspace, SymbolKind::World, "New world", text, |workspace, name| {
        workspace.try_edit(&format!("Create world {name}"), |draft| draft.create_world(name))?;
        workspace.open(EditScope::World(name.into()));
        Ok(())
    });
}

/// Creates a component and adds it to `subjects`.
pub fn ask_new_component(workspace: &mut Workspace, subjects: Vec<EditSubject>) {
    let dialog = Dialog::new("New component", "It becomes a column of the matrix. A slash puts its file in a folder.")
        .name("", |model, path| Ok(model.check_new_component(path).map(drop)?))
        .answer("Create", move |workspace, path| {
            let name = workspace.try_edit(&format!("Create component {path}"), |draft| {
                let name = draft.create_component(path)?;
                draft.refresh();
                draft.edit_each(&subjects, |draft, subject| draft.add_component(subject, name))?;
                Ok(name)
            })?;
            workspace.inspect(SymbolKind::Component.named(name));
            Ok(())
        });
    workspace.shell_mut().open_dialog(dialog);
}

/// Makes a type of the selected entities, and replaces them with an instance.
pub fn ask_make_type(workspace: &mut Workspace) {
    let subjects = workspace.active_selection();
    let text = "An instance of it takes the selection's place.";
    ask_name(workspace, SymbolKind::Type, "Make a type from the selection", text, move |workspace, name| {
        let instance = workspace.try_edit(&format!("Make type {name}"), |draft| draft.make_type(&subjects, name))?;
        workspace.select([instance]);
        Ok(())
    });
}

/// Changes an entity's display name, not its id.
pub fn ask_entity_name(workspace: &mut Workspace, subject: EditSubject) {
    let dialog =
        Dialog::new("Rename entity", "This name shows in the outline and in lists. Links and scripts keep working.")
            .name(&workspace.model().label(&subject), |_, _| Ok(()))
            .answer("Rename", move |workspace, name| name_entity(workspace, &subject, name));
    workspace.shell_mut().open_dialog(dialog);
}

/// Gives an entity a display name. An empty one takes its name away.
pub fn name_entity(workspace: &mut Workspace, subject: &EditSubject, name: &str) -> UiResult {
    let old = workspace.model().label(subject);
    let label = if name.is_empty() { format!("Clear the name of {old}") } else { format!("Rename {old} to {name}") };
    workspace.try_edit(&label, |draft| draft.set_key(subject, "name", (!name.is_empty()).then(|| Value::from(name))))
}

/// Lists a symbol's uses, and asks whether to delete it.
pub fn ask_delete(workspace: &mut Workspace, symbol: Symbol) {
    let model = workspace.model();
    if workspace.report(model.check_owned(&symbol)).is_none() {
        return;
    }
    let uses = model.uses(&symbol);
    let text = match symbol.kind {
        _ if uses.is_empty() => "Nothing uses it. Undo brings it back.",
        SymbolKind::Component | SymbolKind::Field(_) => {
            "It is taken off every entity. Rules and scripts that use it must be mended by hand."
        }
        SymbolKind::Animation(_) => "It is used here. These uses stay, and fail when the game reaches them.",
        _ => "It is used here. These uses stay, and will show in Problems.",
    };
    let label = format!("Delete {} {symbol}", symbol.kind);
    let dialog = Dialog::new(&label, text).uses(uses).answer("Delete", move |workspace, _| {
        workspace.try_edit(&label, |draft| match symbol.kind {
            SymbolKind::Key => draft.delete_key(&symbol.name),
            _ => draft.delete_symbol(&symbol),
        })
    });
    workspace.shell_mut().open_dialog(dialog);
}

/// Writes cells of the matrix. If the plan has doubts, a dialog lists them first.
pub fn apply_plan(workspace: &mut Workspace, label: &'static str, plan: TablePlan) {
    match (plan.writes.len(), &plan.warnings[..]) {
        (0, []) => workspace.shell_mut().show_info("No cell changes"),
        (_, []) => {
            let change = workspace.model().describe_plan(label, &plan);
            workspace.edit_value(label, change, |draft| plan.apply(draft));
        }
        (0, [only]) => workspace.shell_mut().show_error(only),
        _ => workspace.shell_mut().open_dialog(doubtful_plan_dialog(label, plan)),
    }
}

fn doubtful_plan_dialog(label: &'static str, mut plan: TablePlan) -> Dialog {
    let apply = |plan: TablePlan| {
        move |workspace: &mut Workspace, _: &str| {
            let change = workspace.model().describe_plan(label, &plan);
            workspace.try_edit_value(label, change, |draft| plan.apply(draft))
        }
    };
    let count = plan.writes.len();
    let text = format!("Nothing has changed yet. Cells that can be written: {count}. These are unsure:");
    let mut dialog = Dialog::new(label, text).lines(plan.warnings.iter().map(ToString::to_string).collect());
    if count > 0 {
        dialog = dialog.answer("Write the others", apply(plan.clone()));
    }
    if !plan.inheriting_cells.is_empty() {
        plan.writes.append(&mut plan.inheriting_cells);
        dialog = dialog.answer("Also keep old values as overrides", apply(plan));
    }
    dialog
}
