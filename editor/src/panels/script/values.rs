//! The strip under a script, which says whose values its lines show and of which tick, or how to get them.

use egui::{Align, Layout, RichText, Ui};
use lucide_icons::Icon;
use weft_engine::prelude::Name;

use super::toolbar::component_of;
use crate::actions::play;
use crate::document::EditScope;
use crate::flows::{playing, scripts};
use crate::play::{TickValues, script_in};
use crate::theme::{self, ROW_HEIGHT, palette};
use crate::widgets::{PickerEntry, Thumbnail, dropdown, labelled, popup, search_list};
use crate::workspace::{ScriptBuffer, Workspace};

/// The height of the strip.
pub(super) const HEIGHT: f32 = ROW_HEIGHT + 6.0;

/// The selected entity, if the game is paused after a tick.
fn watched_entity(workspace: &Workspace) -> Option<&Name> {
    workspace.play().running().filter(|play| play.view.is_paused() && play.view.run.position() > 0)?;
    workspace.selection().entity_ids().next()
}

/// Starts the replay that the values come from, if it is due.
pub(super) fn update(workspace: &mut Workspace) {
    if let Some(id) = watched_entity(workspace).cloned() {
        let result = workspace.play_mut().trace_lines(&id);
        workspace.report(result);
    }
}

/// The values of the selected entity, if the tick ran on the very text that is shown.
pub(super) fn shown<'a>(workspace: &'a Workspace, path: &str) -> Option<&'a TickValues> {
    let id = watched_entity(workspace)?;
    let values = workspace.play().line_values().filter(|values| values.entity == *id)?;
    let text = workspace.scripts().get(path)?.text().text();
    (values.script(path)?.text() == Ok(text)).then_some(values)
}

/// What the strip says, and whether that is the heading of values that are shown.
fn advice(workspace: &Workspace, path: &Name, buffer: &ScriptBuffer) -> (String, bool) {
    let Some(play) = workspace.play().running() else {
        let advice = match workspace.play().run() {
            Some(_) => "The last run has the values that these lines had.",
            None => "Play (F5) and pause (F9) to see the values that these lines have.",
        };
        return (advice.into(), false);
    };
    let is_in_game = script_in(play.game().program(), path).is_some_and(|file| file.text() == Ok(buffer.text().text()));
    let label = |id: &Name| workspace.model().label(&EditScope::Live.subject(id));
    let advice = match (watched_entity(workspace), shown(workspace, path)) {
        (_, Some(values)) if values.has_values(path) => {
            return (format!("Values of {} at tick {}", label(&values.entity), values.step), true);
        }
        _ if workspace.project().model().has_errors() => "The game keeps the last scripts that had no errors.".into(),
        _ if !is_in_game && workspace.play().is_content_held() => {
            "The game takes your edit once you stop typing and the line has no warning.".into()
        }
        _ if !play.view.is_paused() => "Pause (F9) to see the values that these lines have.".into(),
        _ if play.view.run.position() == 0 => "No tick has run yet. Step (F10) to see values.".into(),
        (None, _) => "Select an entity to see the values that these lines had for it.".into(),
        (Some(id), _) if workspace.play().line_values().is_none_or(|values| values.entity != *id) => {
            "Replaying the tick…".into()
        }
        (_, Some(values)) => {
            format!("This script gave no values for {} at tick {}.", label(&values.entity), values.step)
        }
        (_, None) if !is_in_game && play.view.run.is_in_past() => "Replaying the run on the new text…".into(),
        (_, None) => "The script has changed since this tick. Step (F10) to see its values.".into(),
    };
    (advice, false)
}

/// Draws the strip into all of `ui`.
pub(super) fn strip(ui: &mut Ui, workspace: &mut Workspace, path: &Name) {
    let Some(buffer) = workspace.scripts().get(path) else { return };
    let (advice, has_values) = advice(workspace, path, buffer);
    let colors = palette(ui);
    ui.painter().hline(ui.max_rect().x_range(), ui.max_rect().top(), (1.0, colors.line));
    let inside = egui::UiBuilder::new().max_rect(ui.max_rect().shrink2(egui::vec2(8.0, 3.0)));
    ui.scope_builder(inside.layout(Layout::right_to_left(Align::Center)), |ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        if workspace.play().running().is_some() {
            for action in [play::STEP, play::STEP_BACK] {
                action.button(ui, workspace);
            }
        } else if workspace.play().run().is_some() && ui.button("Open the last run").clicked() {
            playing::seek(workspace, u64::MAX);
            // Opening a run brings its viewport to the front.
            scripts::open(workspace, path);
        }
        if workspace.play().running().is_some_and(|play| play.view.is_paused()) {
            ui.allocate_ui(egui::vec2(140.0, ROW_HEIGHT), |ui| entity_chooser(ui, workspace, path));
        }
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            let color = if has_values { colors.accent } else { colors.weak };
            let text = RichText::new(labelled(Icon::Eye, &advice)).font(theme::body()).color(color);
            ui.add(egui::Label::new(text).truncate());
        });
    });
}

/// Lists the running entities that have the script's component, or all for a shared script.
fn entity_chooser(ui: &mut Ui, workspace: &mut Workspace, path: &Name) {
    let model = workspace.model();
    let label = |id: &Name| model.label(&EditScope::Live.subject(id));
    let selected = workspace.selection().entity_ids().next().cloned();
    let name = "Entity whose values are shown";
    let button = dropdown(ui, name, &selected.as_ref().map_or("Choose an entity".into(), label), None);
    let chosen = popup(&button.on_hover_text(name), |ui| {
        let component = component_of(workspace, path);
        let runs_script = |id: &&Name| {
            let Some((component, spec)) = component.as_ref().zip(model.spec(&EditScope::Live.subject(id))) else {
                return true;
            };
            model.schemas.iter().any(|schema| schema.serves_as(component) && spec.component(&schema.name).is_some())
        };
        let entry = |id: &Name| {
            let subject = EditScope::Live.subject(id);
            let picture = Thumbnail::of(&model, &subject);
            let entry = PickerEntry::new(subject, label(id).as_str()).pictured(picture);
            PickerEntry { is_current: selected.as_ref() == Some(id), ..entry }
        };
        let entries = model.specs(&EditScope::Live).keys().filter(runs_script).map(entry).collect();
        search_list(ui, workspace.sources(), entries)
    });
    if let Some(subject) = chosen {
        workspace.select([subject]);
    }
}
