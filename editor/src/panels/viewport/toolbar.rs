//! The row above a viewport: the tools, the view options, and a hint on what a click does.

use egui::{Align, Layout, Ui};

use crate::actions::{tiles, view};
use crate::document::EditScope;
use crate::panels::translations::language_button;
use crate::theme::{self, palette};
use crate::widgets::elided;
use crate::workspace::{Tool, Workspace};

pub(super) fn show(ui: &mut Ui, workspace: &mut Workspace, scope: &EditScope) {
    let playing = workspace.play().running_in(scope);
    let advice = match (playing, workspace.tools().current()) {
        (Some(_), _) if workspace.project().model().has_errors() => {
            "The game goes on as it was before the errors".into()
        }
        (Some(play), Tool::Place(name)) if !play.view.is_paused() => format!("Pause with F9 to place {name}"),
        (Some(play), Tool::Paint(_)) if play.view.is_paused() => painting_advice(workspace),
        (Some(play), Tool::Paint(_)) => format!("Pause with F9 to paint. Playing at tick {}", play.view.run.position()),
        (Some(play), Tool::Select) => format!(
            "{} at tick {}",
            if play.view.is_paused() {
                "Click or drag to edit. Paused"
            } else if play.view.run.is_in_past() {
                "Watching"
            } else {
                "Playing"
            },
            play.view.run.position()
        ),
        (_, Tool::Place(name)) => format!("Click to place {name}. Esc ends"),
        (_, Tool::Eyedropper { component, field, .. }) => format!("Click the entity for {component}.{field}. Esc ends"),
        (_, Tool::Paint(_)) => painting_advice(workspace),
        (_, Tool::Select) => String::new(),
    };
    if let Some(is_paused) = playing.map(|play| play.view.is_paused()) {
        if is_paused {
            tool_buttons(ui, workspace);
        }
        for action in [view::COLLIDERS, view::TRAILS, view::TIMER] {
            action.button(ui, workspace);
        }
    } else {
        tool_buttons(ui, workspace);
        for action in [view::FRAME, view::GRID, view::SNAP, view::SNAP_TO_CELLS] {
            action.button(ui, workspace);
        }
        let size = egui::DragValue::new(&mut workspace.views_mut().grid_size)
            .range(1.0..=1024.0)
            .max_decimals(0)
            .suffix(" px");
        ui.add(size).accessible_name("Grid size").on_hover_text("Grid size");
        ui.separator();
        for action in [view::COLLIDERS, view::LINKS, view::LIGHTING, view::TRAILS] {
            action.button(ui, workspace);
        }
    }
    language_button(ui, workspace);
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        elided(ui, ui.max_rect().shrink2(egui::vec2(6.0, 0.0)), Align::Max, &advice, theme::body(), palette(ui).accent)
    });
}

fn tool_buttons(ui: &mut Ui, workspace: &mut Workspace) {
    let is_painting = workspace.tools().is_painting();
    let of_tiles = if is_painting { tiles::TOOLS } else { &tiles::TOOLS[..1] };
    for action in [view::SELECT].iter().chain(of_tiles) {
        action.button(ui, workspace);
    }
    ui.separator();
    if is_painting {
        for action in tiles::STAMP_ACTIONS {
            action.button(ui, workspace);
        }
        ui.separator();
    }
}

/// On a layer by rule, says which of its two parts the tools change.
fn painting_advice(workspace: &Workspace) -> String {
    let is_by_rule =
        workspace.paint_target().is_some_and(|(layer, _)| workspace.model().layer_by_rule(&layer).is_some());
    match workspace.tools().brush().paints_values() {
        true => "Paints and erases values".into(),
        false if is_by_rule => "Paints and erases tiles by hand".into(),
        false => "Right button erases, Alt picks".into(),
    }
}
