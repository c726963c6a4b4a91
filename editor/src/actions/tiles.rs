//! The Tiles menu.

use egui::Key;
use lucide_icons::Icon;

use super::{Action, PLAIN};
use crate::painting::PaintMode;
use crate::workspace::{Command, Panel, Tool, Workspace};

macro_rules! tool {
    ($name:literal, $icon:ident, $key:ident, $mode:ident) => {
        Action::new($name, Icon::$icon, |workspace| start_painting(workspace, PaintMode::$mode))
            .keys(&[(PLAIN, Key::$key)])
            .checked_when(|workspace| *workspace.tools().current() == Tool::Paint(PaintMode::$mode))
    };
}

pub const TOOLS: &[Action] = &[
    tool!("Brush", Paintbrush, B, Brush),
    tool!("Eraser", Eraser, E, Eraser),
    tool!("Line of tiles", Slash, N, Line),
    tool!("Rectangle of tiles", RectangleHorizontal, R, Rectangle),
    tool!("Fill", PaintBucket, U, Fill),
    tool!("Pick tiles", Pipette, I, Picker),
    tool!("Select and move tiles", SquareDashed, M, Marquee),
];

pub const STAMP_ACTIONS: &[Action] = &[
    Action::new("Flip the stamp across", Icon::FlipHorizontal2, |workspace| {
        workspace.tools_mut().brush_mut().stamp.flip_x()
    })
    .keys(&[(PLAIN, Key::X)])
    .when(is_painting),
    Action::new("Flip the stamp down", Icon::FlipVertical2, |workspace| {
        workspace.tools_mut().brush_mut().stamp.flip_y()
    })
    .keys(&[(PLAIN, Key::Y)])
    .when(is_painting),
    Action::new("Turn the stamp", Icon::RotateCw, |workspace| {
        workspace.tools_mut().brush_mut().stamp.rotate_clockwise()
    })
    .keys(&[(PLAIN, Key::Z)])
    .when(is_painting),
    Action::new("Random variants", Icon::Dices, |workspace| workspace.tools_mut().brush_mut().is_random ^= true)
        .keys(&[(PLAIN, Key::D)])
        .checked_when(|workspace| workspace.tools().brush().is_random),
];

pub const NEW_LAYER: Action = Action::new("New tile layer", Icon::Plus, new_layer);

pub(super) const MENU: &[&[Action]] = &[&[NEW_LAYER], TOOLS, STAMP_ACTIONS];

fn is_painting(workspace: &Workspace) -> bool {
    workspace.tools().is_painting()
}

/// Switches to a tile tool, for the selected layer, or else the last layer, or else a new one.
pub fn start_painting(workspace: &mut Workspace, mode: PaintMode) {
    if workspace.tile_layer().is_none() {
        match workspace.model().tile_layers(&workspace.scope()).pop() {
            Some(last) => workspace.select([last]),
            None if workspace.tools().brush().is_empty() => {
                workspace.shell_mut().show_info("Choose a tile to paint with")
            }
            None => new_layer(workspace),
        }
    }
    workspace.tools_mut().set(Tool::Paint(mode));
    workspace.tools_mut().brush_mut().selection = None;
    workspace.send(Command::Show(Panel::Tiles));
}

fn new_layer(workspace: &mut Workspace) {
    let scope = workspace.scope();
    let brush = workspace.tools().brush();
    let tileset =
        brush.terrain.as_ref().map(|(path, _)| path).or(brush.stamp.tiles.first().map(|(_, path, _)| path)).cloned();
    let new = workspace.edit("Add a tile layer", |draft| draft.create_tile_layer(&scope, tileset.as_ref()));
    workspace.select(new);
    workspace.project_mut().end_gesture();
}
