//! The Tiles menu.

use egui::Key;
use lucide_icons::Icon;

use super::{Action, PLAIN};
use crate::painting::Mode;
use crate::workspace::{Panel, Request, Tool, Workspace};

macro_rules! tool {
    ($name:literal, $icon:ident, $key:ident, $mode:ident) => {
        Action::new($name, Icon::$icon, |workspace| take_up(workspace, Mode::$mode))
            .keys(&[(PLAIN, Key::$key)])
            .lit(|workspace| workspace.tool == Tool::Paint(Mode::$mode))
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

pub const OF_THE_STAMP: &[Action] = &[
    Action::new("Flip the stamp across", Icon::FlipHorizontal2, |workspace| workspace.brush.stamp.flip_x())
        .keys(&[(PLAIN, Key::X)])
        .when(is_painting),
    Action::new("Flip the stamp down", Icon::FlipVertical2, |workspace| workspace.brush.stamp.flip_y())
        .keys(&[(PLAIN, Key::Y)])
        .when(is_painting),
    Action::new("Turn the stamp", Icon::RotateCw, |workspace| workspace.brush.stamp.turn())
        .keys(&[(PLAIN, Key::Z)])
        .when(is_painting),
    Action::new("Random variants", Icon::Dices, |workspace| workspace.brush.is_random ^= true)
        .keys(&[(PLAIN, Key::D)])
        .lit(|workspace| workspace.brush.is_random),
];

pub const NEW_LAYER: Action = Action::new("New tile layer", Icon::Plus, new_layer);

pub(super) const MENU: &[&[Action]] = &[&[NEW_LAYER], TOOLS, OF_THE_STAMP];

pub(super) fn is_painting(workspace: &Workspace) -> bool {
    matches!(workspace.tool, Tool::Paint(_))
}

/// Takes a tile tool in hand, for the selected layer, or else the last one, or else a new one.
pub fn take_up(workspace: &mut Workspace, mode: Mode) {
    if workspace.tile_layer().is_none() {
        match workspace.model().tile_layers(&workspace.scope()).pop() {
            Some(last) => workspace.select([last]),
            None if workspace.brush.is_empty() => workspace.tell("Choose a tile to paint with"),
            None => new_layer(workspace),
        }
    }
    (workspace.tool, workspace.brush.block) = (Tool::Paint(mode), None);
    workspace.requests.push(Request::Show(Panel::Tiles));
}

fn new_layer(workspace: &mut Workspace) {
    let (scope, brush) = (workspace.scope(), &workspace.brush);
    let tileset =
        brush.terrain.as_ref().map(|(path, _)| path).or(brush.stamp.tiles.first().map(|(_, path, _)| path)).cloned();
    let new = workspace.edit("Add a tile layer", |draft| draft.create_tile_layer(&scope, tileset.as_ref()));
    workspace.select(new);
    workspace.project.end_gesture();
}
