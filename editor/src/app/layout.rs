//! The dock. Its tabs of viewports and scripts follow the workspace's lists of what is open.

use egui::Ui;
use egui_dock::{DockArea, DockState, NodeIndex, NodePath, TabViewer};

use crate::document::EditScope;
use crate::panels::{self, Panels};
use crate::theme;
use crate::workspace::{Panel, Views, Workspace};

/// Where each tab is.
pub struct DockLayout {
    dock: DockState<Panel>,
    /// Whether the rules tab was drawn in the last frame.
    are_rules_visible: bool,
    /// The rules tab has made room for the running game, and goes back when that stops.
    are_rules_aside: bool,
}

impl Default for DockLayout {
    fn default() -> Self {
        let mut dock = DockState::new(vec![Panel::Viewport(EditScope::Game)]);
        let tree = dock.main_surface_mut();
        let [rest, _] = tree.split_right(NodeIndex::root(), 0.76, vec![Panel::Inspector, Panel::History]);
        let [middle, left] = tree.split_left(rest, 0.22, vec![Panel::Outline]);
        tree.split_below(left, 0.5, vec![Panel::Types, Panel::Assets, Panel::Tiles, Panel::Scripts]);
        tree.split_below(
            middle,
            0.6,
            vec![
                Panel::Matrix,
                Panel::Map,
                Panel::Problems,
                Panel::Timeline,
                Panel::Messages,
                Panel::Profiler,
                Panel::Playtests,
            ],
        );
        Self::new(dock)
    }
}

fn is_viewport(panel: &Panel) -> bool {
    matches!(panel, Panel::Viewport(_))
}

fn is_document(panel: &Panel) -> bool {
    matches!(panel, Panel::Viewport(_) | Panel::Script(_) | Panel::Rules | Panel::Manual)
}

impl DockLayout {
    fn new(dock: DockState<Panel>) -> Self {
        Self { dock, are_rules_visible: false, are_rules_aside: false }
    }

    /// The stored layout, or the default if that is unreadable or has no viewport.
    pub fn restored(stored: serde_json::Value) -> Self {
        serde_json::from_value::<DockState<Panel>>(stored)
            .ok()
            .filter(|dock| dock.find_tab_from(is_viewport).is_some())
            .map_or_else(Self::default, Self::new)
    }

    /// The layout as JSON. A rectangle that was never laid out is infinite, which JSON cannot hold, so it becomes zero.
    pub fn stored(&self) -> serde_json::Value {
        let text = serde_json::to_string(&self.dock).unwrap_or_default();
        serde_json::from_str(&text.replace("\"x\":null", "\"x\":0").replace("\"y\":null", "\"y\":0"))
            .unwrap_or_default()
    }

    /// Brings a tab to the front, and adds it if it is missing.
    pub fn show_panel(&mut self, views: &Views, panel: Panel) {
        self.sync_scripts(views);
        self.sync_viewports(views);
        match self.dock.find_tab(&panel) {
            None if matches!(panel, Panel::Rules | Panel::Manual) => self.add_beside(panel.clone(), is_viewport),
            None if !is_document(&panel) => self.add_beside(panel.clone(), |other| !is_document(other)),
            _ => {}
        }
        self.activate(&panel);
    }

    fn activate(&mut self, panel: &Panel) {
        if let Some(path) = self.dock.find_tab(panel) {
            _ = self.dock.set_active_tab(path);
        }
    }

    fn add_beside(&mut self, panel: Panel, is_neighbour: impl Fn(&Panel) -> bool) {
        match self.dock.find_tab_from(is_neighbour) {
            Some(tab) => {
                if let Ok(leaf) = self.dock.leaf_mut(NodePath::new(tab.surface, tab.node)) {
                    leaf.append_tab(panel);
                }
            }
            None => self.dock.push_to_first_leaf(panel),
        }
    }

    /// Gives each open scope a tab, and removes the other viewport tabs.
    fn sync_viewports(&mut self, views: &Views) {
        let mut has_changed = false;
        for panel in views.open.iter().cloned().map(Panel::Viewport) {
            if self.dock.find_tab(&panel).is_none() {
                self.add_beside(panel, is_viewport);
                has_changed = true;
            }
        }
        while let Some(stale) =
            self.dock.find_tab_from(|panel| matches!(panel, Panel::Viewport(scope) if !views.open.contains(scope)))
        {
            self.dock.remove_tab(stale);
            has_changed = true;
        }
        if has_changed {
            self.activate(&Panel::Viewport(views.active.clone()));
        }
    }

    /// Gives each open script a tab, and removes the other script tabs. A renamed script takes over its old tab.
    fn sync_scripts(&mut self, views: &Views) {
        let is_stale = |panel: &Panel| matches!(panel, Panel::Script(path) if !views.scripts.contains(path));
        for panel in views.scripts.iter().cloned().map(Panel::Script) {
            if self.dock.find_tab(&panel).is_some() {
                continue;
            }
            if let Some((_, stale)) = self.dock.iter_all_tabs_mut().find(|(_, tab)| is_stale(tab)) {
                *stale = panel;
                continue;
            }
            // The designer may have dragged the scripts to a place of their own.
            let is_script = |panel: &Panel| matches!(panel, Panel::Script(_));
            if self.dock.find_tab_from(is_script).is_some() {
                self.add_beside(panel, is_script);
            } else {
                self.add_beside(panel, is_viewport);
            }
        }
        while let Some(stale) = self.dock.find_tab_from(is_stale) {
            self.dock.remove_tab(stale);
        }
    }

    /// A game runs only while it is in sight. So rules that would hide it go beside the timeline for the time of Play.
    fn make_room_for_game(&mut self, views: &Views, game: Option<Panel>) {
        let leaf_of = |panel: &Panel| self.dock.find_tab(panel).map(|tab| (tab.surface, tab.node));
        let (rules, timeline) = (leaf_of(&Panel::Rules), leaf_of(&Panel::Timeline));
        let Some(tab) = self.dock.find_tab(&Panel::Rules) else { return };
        match game {
            Some(game)
                if self.are_rules_visible && rules == leaf_of(&game) && timeline.is_some() && timeline != rules =>
            {
                self.dock.remove_tab(tab);
                self.add_beside(Panel::Rules, |panel| *panel == Panel::Timeline);
                self.activate(&game);
                self.are_rules_aside = true;
            }
            None if std::mem::take(&mut self.are_rules_aside) && rules == timeline => {
                self.dock.remove_tab(tab);
                self.add_beside(Panel::Rules, is_viewport);
                if self.are_rules_visible {
                    self.activate(&Panel::Matrix);
                } else {
                    self.activate(&Panel::Viewport(views.active.clone()));
                }
            }
            _ => {}
        }
    }

    /// Draws the dock with its panels.
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, panels: &mut Panels) {
        self.sync_scripts(workspace.views());
        self.sync_viewports(workspace.views());
        let game = workspace.play().running().map(|play| Panel::Viewport(play.scope.clone()));
        self.make_room_for_game(workspace.views(), game);
        let mut viewer = DockViewer { workspace, panels, visible: Vec::new(), are_rules_visible: false };
        let area = DockArea::new(&mut self.dock)
            .style(theme::dock_style(ui))
            .show_leaf_close_all_buttons(false)
            .show_leaf_collapse_buttons(false);
        area.show_inside(ui, &mut viewer);
        self.are_rules_visible = viewer.are_rules_visible;
        // If a click on a tab hid the active viewport, activate the visible one, unless a queued command will change tabs.
        if let Some(scope) = viewer.visible.first()
            && !viewer.visible.contains(&viewer.workspace.views().active)
            && !viewer.workspace.commands_mut().will_show_panel()
        {
            viewer.workspace.open(scope.clone());
        }
    }
}

struct DockViewer<'a> {
    workspace: &'a mut Workspace,
    panels: &'a mut Panels,
    /// The scopes whose viewports were drawn in this frame.
    visible: Vec<EditScope>,
    are_rules_visible: bool,
}

impl TabViewer for DockViewer<'_> {
    type Tab = Panel;

    fn id(&mut self, panel: &mut Panel) -> egui::Id {
        egui::Id::unique(&*panel)
    }

    fn title(&mut self, panel: &mut Panel) -> egui::WidgetText {
        panels::title(panel, self.workspace).into()
    }

    fn ui(&mut self, ui: &mut Ui, panel: &mut Panel) {
        if let Panel::Viewport(scope) = panel {
            self.visible.push(scope.clone());
        }
        self.are_rules_visible |= *panel == Panel::Rules;
        if ui.input(|input| input.pointer.any_pressed()) && ui.rect_contains_pointer(ui.clip_rect()) {
            self.workspace.shell_mut().note_use(panel, false);
        }
        self.panels.show(panel, ui, self.workspace);
    }

    fn on_tab_button(&mut self, panel: &mut Panel, response: &egui::Response) {
        if response.clicked() || response.secondary_clicked() {
            self.workspace.shell_mut().note_use(panel, true);
        }
        if let Panel::Script(path) = panel
            && response.clone().on_hover_text(path.as_str()).clicked()
        {
            self.panels.scripts_mut().focus(path);
        }
    }

    fn context_menu(&mut self, ui: &mut Ui, panel: &mut Panel, _: NodePath) {
        panels::tab_menu(ui, self.workspace, panel);
    }

    fn is_closeable(&self, panel: &Panel) -> bool {
        if is_viewport(panel) { self.workspace.views().open.len() > 1 } else { is_document(panel) }
    }

    fn on_close(&mut self, panel: &mut Panel) -> egui_dock::tab_viewer::OnCloseResponse {
        self.workspace.views_mut().open.retain(|scope| *panel != Panel::Viewport(scope.clone()));
        self.workspace.views_mut().scripts.retain(|path| *panel != Panel::Script(path.clone()));
        self.visible.clear();
        egui_dock::tab_viewer::OnCloseResponse::Close
    }

    fn scroll_bars(&self, _: &Panel) -> [bool; 2] {
        [false; 2]
    }
}
