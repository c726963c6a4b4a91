//! The top of the rules tab: whose rules it shows, and what can be done with them all.

use egui::{Align, Layout, RichText, Ui, vec2};
use lucide_icons::Icon;

use super::request::RuleRequest;
use crate::document::{EditScope, LayeredRules, Model, RuleOwner, SymbolKind};
use crate::flows::rules;
use crate::panels::menus::customise_button;
use crate::theme::ROW_HEIGHT;
use crate::widgets::{PickerEntry, Thumbnail, dropdown, icon_button, labelled_button, popup, search_list};
use crate::workspace::Workspace;

/// Below this width, a button shows only its icon.
const WORDY_WIDTH: f32 = 620.0;

/// An owner's name, what it is, and its picture.
pub(super) fn describe(model: &Model, owner: &RuleOwner) -> (String, String, Thumbnail) {
    let Some(subject) = owner.subject() else {
        let name = owner.component();
        let what = if model.component_file(name).is_some() { "component" } else { "ready-made behaviour" };
        return (name.to_string(), what.into(), Thumbnail::Icon(Icon::Puzzle));
    };
    let what = match &subject.scope {
        EditScope::World(world) => format!("instance in {world}"),
        _ if subject.as_type().is_some() => "type".into(),
        _ if subject.as_child().is_none() => "outlives every world".into(),
        scope => format!("child of {scope}"),
    };
    (model.label(subject).into(), what, Thumbnail::of(model, subject))
}

/// The list of all that has rules, and of the types that could have some.
pub(super) fn owner_chooser(ui: &mut Ui, workspace: &mut Workspace, present: Option<&RuleOwner>) {
    let model = workspace.project().model().clone();
    let (name, what, picture) = match present {
        Some(owner) => describe(&model, owner),
        None => ("Choose whose rules".into(), String::new(), Thumbnail::Icon(Icon::Workflow)),
    };
    let button = ui.allocate_ui(vec2(170.0, ROW_HEIGHT), |ui| {
        dropdown(ui, "Whose rules", &name, Some((picture, workspace.sources()))).on_hover_text("Whose rules are shown")
    });
    let chosen = popup(&button.inner, |ui| {
        ui.set_width(300.0);
        let roots = model.types.keys().cloned().map(EditScope::Type).chain([EditScope::Game]);
        let others = roots.filter_map(|scope| model.rule_owner(&scope.root()?));
        let owners: indexmap::IndexSet<_> = model.rule_owners().into_iter().chain(others).collect();
        let entry = |owner: RuleOwner| {
            let (name, what, picture) = describe(&model, &owner);
            let is_current = Some(&owner) == present;
            PickerEntry { is_current, ..PickerEntry::new(owner, name).noted(what).pictured(picture) }
        };
        let mut entries: Vec<_> = owners.into_iter().map(entry).collect();
        entries.sort_by_key(|entry| {
            entry.value.subject().is_none() && model.component_file(entry.value.component()).is_none()
        });
        search_list(ui, workspace.sources(), entries)
    });
    if let Some(owner) = chosen {
        workspace.views_mut().show_rules(owner);
    }
    ui.add_space(4.0);
    if workspace.play().running().is_none() {
        ui.label(RichText::new(what).weak());
    }
}

/// The buttons at the right. `copied` is what was last copied. Returns whether to fold or unfold all.
pub(super) fn buttons(
    ui: &mut Ui,
    workspace: &mut Workspace,
    list: &LayeredRules,
    copied: Option<&String>,
    is_all_folded: bool,
    requests: &mut Vec<RuleRequest>,
) -> bool {
    let is_wordy = ui.max_rect().width() >= WORDY_WIDTH && workspace.play().running().is_none();
    let has_rules = !list.rules.is_empty();
    let button = |ui: &mut Ui, is_enabled: bool, icon, name: &str| {
        ui.add_enabled_ui(is_enabled, |ui| icon_button(ui, icon, name)).inner.clicked()
    };
    let wordy_button = |ui: &mut Ui, icon, name: &str| {
        if is_wordy { labelled_button(ui, icon, name) } else { icon_button(ui, icon, name) }
    };
    let shown = ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        let (icon, name) = match is_all_folded {
            true => (Icon::ChevronsUpDown, "Unfold all rules"),
            false => (Icon::ChevronsDownUp, "Fold all rules"),
        };
        let is_toggled = button(ui, has_rules, icon, name);
        if button(ui, list.is_editable && copied.is_some(), Icon::ClipboardPaste, "Paste rules") {
            requests.extend(copied.cloned().map(RuleRequest::Paste));
        }
        if button(ui, has_rules, Icon::Copy, "Copy all rules") {
            requests.push(RuleRequest::Copy(None));
        }
        ui.add_space(6.0);
        match &list.owner {
            RuleOwner::Entity(..) if has_rules => {
                if wordy_button(ui, Icon::Puzzle, "Make a component from these rules").clicked() {
                    rules::ask_make_component(workspace, list.owner.clone());
                }
            }
            RuleOwner::Entity(..) => {}
            RuleOwner::Component(name) if !list.is_editable => customise_button(ui, workspace, name),
            RuleOwner::Component(name) => {
                if wordy_button(ui, Icon::SlidersHorizontal, "Show its parameters").clicked() {
                    workspace.inspect(SymbolKind::Component.named(name));
                }
            }
        }
        is_toggled
    });
    shown.inner
}
