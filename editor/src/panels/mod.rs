//! One file or folder for each tab of the dock.

mod assets;
mod gallery;
mod game;
mod history;
mod inspector;
mod map;
mod matrix;
mod messages;
mod outline;
mod playtests;
mod problems;
mod profiler;
mod tiles;
mod timeline;
mod types;
mod viewport;

use egui::Ui;
use lucide_icons::Icon;

use crate::document::Scope;
use crate::widgets::labelled;
use crate::workspace::{Panel, Workspace};

/// What each panel remembers between frames.
#[derive(Default)]
pub struct Panels {
    viewports: viewport::Viewports,
    outline: outline::Outline,
    types: types::Types,
    assets: assets::Assets,
    tiles: tiles::Tiles,
    map: map::Map,
    inspector: inspector::Inspector,
    matrix: matrix::Matrix,
    messages: messages::Messages,
    playtests: playtests::Playtests,
}

impl Panels {
    /// Call this before any is shown.
    pub fn begin_frame(&mut self, workspace: &mut Workspace) {
        self.inspector.note_selection(workspace);
        self.viewports.begin_frame(workspace);
        self.matrix.reveal(workspace);
    }

    pub fn cancel_drag(&mut self) {
        self.viewports.cancel_drag();
    }

    pub fn show(&mut self, panel: &Panel, ui: &mut Ui, workspace: &mut Workspace) {
        match panel {
            Panel::Viewport(scope) => self.viewports.show(ui, workspace, scope),
            Panel::Outline => self.outline.show(ui, workspace),
            Panel::Types => self.types.show(ui, workspace),
            Panel::Assets => self.assets.show(ui, workspace),
            Panel::Tiles => self.tiles.show(ui, workspace),
            Panel::Map => self.map.show(ui, workspace),
            Panel::Inspector => self.inspector.show(ui, workspace),
            Panel::Matrix => self.matrix.show(ui, workspace),
            Panel::Problems => problems::show(ui, workspace),
            Panel::Timeline => timeline::show(ui, workspace),
            Panel::Messages => self.messages.show(ui, workspace),
            Panel::Profiler => profiler::show(ui, workspace),
            Panel::Playtests => self.playtests.show(ui, workspace),
            Panel::History => history::show(ui, workspace),
        }
    }
}

pub fn title(panel: &Panel, workspace: &Workspace) -> String {
    match panel {
        Panel::Viewport(scope) => {
            let is_unsaved = workspace
                .project
                .model()
                .files_of(scope)
                .iter()
                .any(|file| workspace.project.unsaved().contains(file.path()));
            labelled(scope_icon(scope), &format!("{scope}{}", if is_unsaved { " •" } else { "" }))
        }
        Panel::Problems => match workspace.problems().count() + workspace.project.conflicts.len() {
            0 => "Problems".into(),
            count => format!("Problems {count}"),
        },
        Panel::Playtests => {
            match workspace.replays.verdicts.values().filter(|(_, verdict)| !verdict.faults.is_empty()).count() {
                0 => "Playtests".into(),
                count => format!("Playtests {}{count}", Icon::CircleX.unicode()),
            }
        }
        other => format!("{other:?}"),
    }
}

pub fn scope_icon(scope: &Scope) -> Icon {
    match scope {
        Scope::World(_) => Icon::Globe,
        Scope::Type(_) => Icon::Box,
        Scope::Game => Icon::Settings,
        Scope::Live => Icon::Play,
    }
}
