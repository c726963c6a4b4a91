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

/// Switches to a tile tool, and selects the brush's layer. Where there is none, the first stroke makes one.
pub fn start_painting(workspace: &mut Workspace, mode: PaintMode) {
    workspace.select_brush_layer();
    workspace.tools_mut().set(Tool::Paint(mode));
    workspace.tools_mut().brush_mut().selection = None;
    workspace.send(Command::Show(Panel::Tiles));
}

fn new_layer(workspace: &mut Workspace) {
    let scope = workspace.scope();
    let tools = workspace.tools();
    let tileset = tools.brush().tileset().cloned().or_else(|| tools.tileset(workspace.project().model()));
    let new = workspace.edit("Add a tile layer", |draft| draft.create_tile_layer(&scope, tileset.as_ref()));
    workspace.select(new);
    workspace.project_mut().end_gesture();
}
