//! The View menu.

use egui::Key;
use lucide_icons::Icon;
use weft_engine::prelude::ViewPose;

use super::{Action, CTRL, CTRL_SHIFT, PLAIN};
use crate::workspace::{Command, FillTarget, Panel, Tool, Workspace};

pub const PALETTE: Action =
    Action::new("Search everything", Icon::Search, |workspace| workspace.send(Command::OpenPalette))
        .global_keys(&[(CTRL, Key::K), (CTRL_SHIFT, Key::P)]);
pub const SELECT: Action =
    Action::new("Select tool", Icon::MousePointer2, |workspace| workspace.tools_mut().set(Tool::Select))
        .keys(&[(PLAIN, Key::V)])
        .in_game(|workspace| workspace.tools_mut().set(Tool::Select))
        .checked_when(|workspace| workspace.tools().is_selecting());
pub const FRAME: Action =
    Action::new("Frame the selection, or all", Icon::Scan, |workspace| workspace.send(Command::FrameSelection))
        .keys(&[(PLAIN, Key::F)])
        .in_sheet(|workspace| workspace.send(Command::FitSequence));
pub const GRID: Action = Action::new("Grid", Icon::Grid3x3, |workspace| workspace.views_mut().shows_grid ^= true)
    .keys(&[(PLAIN, Key::G)])
    .checked_when(|workspace| workspace.views().shows_grid);
pub const SNAP: Action = Action::new("Snap to the grid", Icon::Magnet, |workspace| workspace.views_mut().snaps ^= true)
    .keys(&[(PLAIN, Key::S)])
    .checked_when(|workspace| workspace.views().snaps);
pub const SNAP_TO_CELLS: Action =
    Action::new("Snap to the middle of cells", Icon::Focus, |workspace| workspace.views_mut().snaps_to_cells ^= true)
        .when(|workspace| workspace.views().snaps)
        .checked_when(|workspace| workspace.views().snaps_to_cells);
pub const COLLIDERS: Action =
    Action::new("Colliders and joints", Icon::Shapes, |workspace| workspace.views_mut().shows_colliders ^= true)
        .global_keys(&[(PLAIN, Key::F4)])
        .checked_when(|workspace| workspace.views().shows_colliders);
pub const LINKS: Action = Action::new("Links", Icon::Link, |workspace| workspace.views_mut().shows_links ^= true)
    .checked_when(|workspace| workspace.views().shows_links);
pub const LIGHTING: Action =
    Action::new("Lights and view effects", Icon::Lightbulb, |workspace| workspace.views_mut().shows_lighting ^= true)
        .keys(&[(CTRL_SHIFT, Key::L)])
        .checked_when(|workspace| workspace.views().shows_lighting);
pub const TRAILS: Action =
    Action::new("Trails of the last run", Icon::Route, |workspace| workspace.views_mut().shows_trails ^= true)
        .checked_when(|workspace| workspace.views().shows_trails);
pub const TIMER: Action =
    Action::new("Frame timer", Icon::Gauge, |workspace| workspace.views_mut().shows_timer ^= true)
        .global_keys(&[(PLAIN, Key::F3)])
        .checked_when(|workspace| workspace.views().shows_timer);

pub const FILL: Action = Action::new("Fill the window with this panel, or go back", Icon::Maximize2, |workspace| {
    workspace.send(Command::ToggleFill(FillTarget::InHand))
})
.global_keys(&[(PLAIN, Key::F11)]);

pub(super) const MENU: &[&[Action]] = &[
    &[PALETTE, SELECT, FRAME, Action::new("Zoom to 100%", Icon::ZoomIn, reset_zoom).keys(&[(CTRL, Key::Num0)])],
    &[GRID, SNAP, SNAP_TO_CELLS, COLLIDERS, LINKS, LIGHTING, TRAILS, TIMER],
    &[
        Action::new("Show the outline", Icon::ListTree, |workspace| show(workspace, Panel::Outline))
            .starting_submenu("Panels"),
        Action::new("Show the types", Icon::Boxes, |workspace| show(workspace, Panel::Types)),
        Action::new("Show the assets", Icon::Images, |workspace| show(workspace, Panel::Assets)),
        Action::new("Show the tiles", Icon::LayoutGrid, |workspace| show(workspace, Panel::Tiles)),
        Action::new("Show the scripts", Icon::FileCode, |workspace| show(workspace, Panel::Scripts)),
        Action::new("Show the rules", Icon::Workflow, |workspace| show(workspace, Panel::Rules)),
        Action::new("Show the map of worlds", Icon::Map, |workspace| show(workspace, Panel::Map)),
        Action::new("Show the inspector", Icon::SlidersHorizontal, |workspace| show(workspace, Panel::Inspector)),
        Action::new("Show the matrix", Icon::Table2, |workspace| show(workspace, Panel::Matrix)),
        Action::new("Show the dope sheet", Icon::Clapperboard, |workspace| show(workspace, Panel::DopeSheet)),
        Action::new("Show the problems", Icon::TriangleAlert, |workspace| show(workspace, Panel::Problems)),
        Action::new("Show the timeline", Icon::Rewind, |workspace| show(workspace, Panel::Timeline)),
        Action::new("Show the messages", Icon::MessageSquare, |workspace| show(workspace, Panel::Messages)),
        Action::new("Show the profiler", Icon::Gauge, |workspace| show(workspace, Panel::Profiler)),
        Action::new("Show the playtests", Icon::FlaskConical, |workspace| show(workspace, Panel::Playtests)),
        Action::new("Show the history", Icon::History, |workspace| show(workspace, Panel::History)),
    ],
    &[
        FILL,
        Action::new("Reset the layout", Icon::LayoutDashboard, |workspace| workspace.send(Command::ResetLayout)),
        Action::new("Switch between the dark and light themes", Icon::Sun, |workspace| {
            workspace.send(Command::SwitchTheme)
        }),
    ],
];

fn show(workspace: &mut Workspace, panel: Panel) {
    workspace.send(Command::Show(panel));
}

fn reset_zoom(workspace: &mut Workspace) {
    let scope = workspace.scope();
    if let Some(camera) = workspace.views().camera(&scope) {
        workspace.views_mut().set_camera(&scope, ViewPose { zoom: 1.0, ..camera });
    }
}
