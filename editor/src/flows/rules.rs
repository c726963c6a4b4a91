//! Opening the rules tab, and the edits of rules that ask for a name first.

use weft_engine::content::PathSegment;
use weft_engine::prelude::{FieldSchema, Name};

use super::playing;
use crate::document::{EditError, EditScope, EditSubject, RuleEditError, RuleOwner, SymbolKind};
use crate::workspace::{Command, Dialog, Panel, Workspace};

/// Brings the rules tab to the front, with the rules of `owner`.
pub fn open(workspace: &mut Workspace, owner: RuleOwner) {
    workspace.views_mut().show_rules(owner);
    workspace.send(Command::Show(Panel::Rules));
}

/// Like [`open()`], and unfolds one rule and scrolls to it.
pub fn open_at(workspace: &mut Workspace, owner: RuleOwner, index: usize) {
    open(workspace, owner);
    workspace.send(Command::RevealRule(index));
}

/// Whose rules a subject runs. For a running entity that is where it is written, or its type if it adds nothing to that.
pub fn owner_of(workspace: &Workspace, subject: &EditSubject) -> Option<RuleOwner> {
    let documents = workspace.project().model();
    if subject.scope != EditScope::Live {
        return documents.rule_owner(subject);
    }
    let of_type = workspace.model().spec(subject)?.type_name.as_deref().map(EditSubject::of_type);
    let written = playing::source_of(workspace, &subject.id).and_then(|source| documents.rule_owner(&source));
    let has_own = |owner: &RuleOwner| {
        let rules = documents.rules_of(owner).map(|list| list.rules).unwrap_or_default();
        subject.as_child().is_some() || rules.iter().any(|rule| rule.source.is_none() || !rule.overridden.is_empty())
    };
    written.filter(|owner| of_type.is_none() || has_own(owner)).or_else(|| documents.rule_owner(&of_type?))
}

/// The owner that is selected or inspected, if there is just one.
pub fn selected_owner(workspace: &Workspace) -> Option<RuleOwner> {
    match (workspace.selection().subjects(), workspace.selection().inspected()) {
        ([subject], _) => owner_of(workspace, subject),
        (_, Some(symbol)) if symbol.kind == SymbolKind::Component => {
            Some(RuleOwner::Component(symbol.name.clone())).filter(|owner| workspace.model().has_rule_owner(owner))
        }
        _ => None,
    }
}

/// Asks for a name, and makes a component of the rules of a type or an instance.
pub fn ask_make_component(workspace: &mut Workspace, owner: RuleOwner) {
    let text = "It takes the place of these rules, and becomes a column of the matrix. \
                Any value in its rules can then be made a parameter.";
    let dialog = Dialog::new("Make a component from these rules", text)
        .name("", |model, path| Ok(model.check_new_component(path).map(drop)?))
        .answer("Create", move |workspace, path| {
            let label = format!("Make the component {path} from rules");
            let (name, detached) = workspace.try_edit(&label, |draft| draft.make_component_of_rules(&owner, path))?;
            workspace.inspect(SymbolKind::Component.named(name));
            open(workspace, RuleOwner::Component(name.into()));
            if !detached.is_empty() {
                let model = workspace.model();
                let line = |heir: &EditSubject| match &heir.scope {
                    EditScope::World(world) => format!("{} in {world}", model.label(heir)),
                    _ => heir.to_string(),
                };
                let text = format!("These had changed the rules, so each keeps a copy of them in place of {name}.");
                let report = Dialog::new("Some keep their rules", text).lines(detached.iter().map(line).collect());
                workspace.shell_mut().open_dialog(report.report());
            }
            Ok(())
        });
    workspace.shell_mut().open_dialog(dialog);
}

/// Asks for a name, and makes a parameter of the value at `path` in a rule. `field` has that value as its default.
pub fn ask_make_parameter(
    workspace: &mut Workspace,
    component: Name,
    index: usize,
    path: Vec<PathSegment>,
    field: FieldSchema,
) {
    let kind = SymbolKind::Field(component.clone());
    let text = format!("It becomes a field of {component}, which each type and instance can set for itself.");
    let dialog = Dialog::new("Make a parameter", text)
        .name(&field.name.clone(), move |model, name| Ok(model.check_new_name(&kind.clone().named(name))?))
        .answer("Create", move |workspace, name| {
            let field = FieldSchema { name: name.into(), ..field.clone() };
            let label = format!("Make the parameter {component}.{name}");
            workspace.try_edit(&label, |draft| draft.make_parameter(&component, index, &path, &field))
        });
    workspace.shell_mut().open_dialog(dialog);
}

/// Asks for a rule's new name. `old` is empty for a rule that has none.
pub fn ask_rule_name(workspace: &mut Workspace, owner: RuleOwner, index: usize, old: String) {
    let checked = owner.clone();
    let text = "Whatever inherits the rule can change it by this name, and still follows the other rules.";
    let dialog = Dialog::new("Name the rule", text)
        .name(&old.clone(), move |model, name| {
            let list = model.rules_of(&checked).ok_or(EditError::from(RuleEditError::Missing))?;
            if name == old && !name.is_empty() { Ok(()) } else { Ok(model.check_rule_name(&list, name)?) }
        })
        .answer("Rename", move |workspace, name| {
            workspace.try_edit("Rename a rule", |draft| draft.rename_rule(&owner, index, name))
        });
    workspace.shell_mut().open_dialog(dialog);
}

/// Asks for a state's new name.
pub fn ask_state_name(workspace: &mut Workspace, owner: RuleOwner, old: Name) {
    let (checked, checked_name) = (owner.clone(), old.clone());
    let text = "These rules follow, and so do all that inherit them. Expressions, scripts and saved games do not.";
    let dialog = Dialog::new(format!("Rename the state {old}"), text)
        .name(&old.clone(), move |model, name| {
            let list = model.rules_of(&checked).ok_or(EditError::from(RuleEditError::Missing))?;
            Ok(list.check_state_name(&checked_name, name)?)
        })
        .answer("Rename", move |workspace, name| {
            workspace.try_edit("Rename a state", |draft| draft.rename_state(&owner, &old, name))
        });
    workspace.shell_mut().open_dialog(dialog);
}
