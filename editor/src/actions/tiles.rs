//! The Tiles menu.

use egui::Key;
use lucide_icons::Icon;
use weft_engine::prelude::Name;

use super::{Action, PLAIN};
use crate::flows::{assets, tiling};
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

pub const NEW_LAYER_BY_RULE: Action =
    Action::new("New layer by rule", Icon::WandSparkles, |workspace| workspace.send(Command::OpenRuleWizard(None)));
pub const EDIT_RULES: Action = Action::new("Edit the layer's tile rules", Icon::ListOrdered, edit_rules)
    .when(|workspace| rules_of_brush(workspace).is_some());
pub const SWITCH_BRUSH: Action =
    Action::new("Switch between values and tiles by hand", Icon::ArrowLeftRight, switch_brush)
        .keys(&[(PLAIN, Key::T)])
        .when(|workspace| workspace.brush_source().is_some());
pub const SHOW_VALUES: Action =
    Action::new("Show the values", Icon::Eye, |workspace| workspace.views_mut().shows_values ^= true)
        .keys(&[(PLAIN, Key::O)])
        .checked_when(|workspace| workspace.views().shows_values);
pub const KEEP_STAMP: Action = Action::new("Keep the stamp", Icon::Stamp, tiling::ask_keep_stamp);

pub(super) const MENU: &[&[Action]] =
    &[&[NEW_LAYER, NEW_LAYER_BY_RULE], TOOLS, STAMP_ACTIONS, &[KEEP_STAMP], &[SWITCH_BRUSH, SHOW_VALUES, EDIT_RULES]];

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

/// Starts to paint with what the brush has just got. A tool that paints stays.
pub fn resume_painting(workspace: &mut Workspace) {
    let mode = match *workspace.tools().current() {
        Tool::Paint(mode @ (PaintMode::Line | PaintMode::Rectangle | PaintMode::Fill)) => mode,
        _ => PaintMode::Brush,
    };
    start_painting(workspace, mode);
}

/// The rules of the brush's layer, or those of its main reader if it is a source.
fn rules_of_brush(workspace: &Workspace) -> Option<Name> {
    let model = workspace.project().model();
    let own = model.layer_by_rule(&workspace.brush_layer()?.0);
    own.or_else(|| model.layer_by_rule(&workspace.brush_source()?.main_reader))?.rules
}

fn edit_rules(workspace: &mut Workspace) {
    if let Some(rules) = rules_of_brush(workspace) {
        assets::open(workspace, &rules);
    }
}

/// Switches what the tile tools work on. A tile tool stays.
fn switch_brush(workspace: &mut Workspace) {
    let paints_values = workspace.tools().brush().paints_values();
    tiling::switch_brush(workspace, !paints_values);
    if !is_painting(workspace) {
        start_painting(workspace, PaintMode::Brush);
    }
}

fn new_layer(workspace: &mut Workspace) {
    let scope = workspace.scope();
    let tools = workspace.tools();
    let in_hand = tools.brush().tileset().filter(|_| !tools.brush().paints_values());
    let tileset = in_hand.cloned().or_else(|| tools.tileset(workspace.project().model()));
    let new = workspace.edit("Add a tile layer", |draft| draft.create_tile_layer(&scope, tileset.as_ref()));
    workspace.select(new);
    workspace.project_mut().end_gesture();
}
