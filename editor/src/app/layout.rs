//! The dock. Its tabs of viewports and scripts follow the workspace's lists of what is open.

use egui::{Rect, Ui};
use egui_dock::{DockArea, DockState, NodeIndex, NodePath, TabViewer};
use lucide_icons::Icon;
use weft_engine::prelude::Name;

use super::filling::{self, WindowFill};
use crate::document::EditScope;
use crate::panels::{self, Panels};
use crate::theme;
use crate::widgets::labelled_button;
use crate::workspace::{Command, FillTarget, Panel, Views, Workspace};

/// Where each tab is.
pub struct DockLayout {
    dock: DockState<Panel>,
    fill: WindowFill,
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
        let [middle, left] = tree.split_left(rest, 0.21, vec![Panel::Outline]);
        tree.split_below(left, 0.5, vec![Panel::Types, Panel::Assets, Panel::Tiles, Panel::Scripts]);
        tree.split_below(
            middle,
            0.54,
            vec![
                Panel::Matrix,
                Panel::Map,
                Panel::DopeSheet,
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
    matches!(
        panel,
        Panel::Viewport(_) | Panel::Script(_) | Panel::Asset(_) | Panel::Rules | Panel::Manual | Panel::Translations
    )
}

/// The viewport of the running game.
fn game_panel(workspace: &Workspace) -> Option<Panel> {
    workspace.play().running().map(|play| Panel::Viewport(play.scope.clone()))
}

impl DockLayout {
    fn new(mut dock: DockState<Panel>) -> Self {
        dock.translations.tab_context_menu.eject_button = "Float over the other panels".into();
        Self { dock, fill: WindowFill::default(), are_rules_visible: false, are_rules_aside: false }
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
        self.sync_files(views);
        self.sync_viewports(views);
        match self.dock.find_tab(&panel) {
            None if matches!(panel, Panel::Rules | Panel::Manual | Panel::Translations) => {
                self.add_beside(panel.clone(), is_viewport)
            }
            // A layout from before there was a dope sheet lacks its tab.
            None if panel == Panel::DopeSheet => self.add_beside(panel.clone(), |other| *other == Panel::Timeline),
            None if !is_document(&panel) => self.add_beside(panel.clone(), |other| !is_document(other)),
            _ => {}
        }
        self.activate(&panel);
        if let Some(leaf) = self.leaf_of(&panel) {
            self.dock.set_focused_node_and_surface(leaf);
        }
        if let Some(filling) = &self.fill.panel {
            self.fill.panel = (self.leaf_of(filling) == self.leaf_of(&panel)).then_some(panel);
        }
    }

    /// Lets a panel fill the window, or brings all panels back.
    pub fn toggle_fill(&mut self, workspace: &mut Workspace, target: FillTarget, game_has_keyboard: bool) {
        let panel = match target {
            FillTarget::Panel(panel) => Some(panel),
            FillTarget::Game => game_panel(workspace).filter(|game| self.fill.panel.as_ref() != Some(game)),
            FillTarget::InHand => {
                let game = game_panel(workspace).filter(|_| game_has_keyboard);
                let last_used = self.dock.find_active_focused().map(|(_, panel)| panel.clone());
                let viewport = Panel::Viewport(workspace.scope());
                self.fill.panel.clone().or(game).or(last_used).or(Some(viewport))
            }
        };
        if let Some(panel) = panel {
            workspace.shell_mut().note_use(&panel, false);
            self.fill.toggle(panel.clone());
            self.show_panel(workspace.views(), panel);
        }
    }

    /// Whether the running game has the whole window, with no bars or tabs.
    pub fn is_filled_by_game(&self, workspace: &Workspace) -> bool {
        self.fill.panel.is_some() && self.fill.panel == game_panel(workspace)
    }

    fn leaf_of(&self, panel: &Panel) -> Option<NodePath> {
        self.dock.find_tab(panel).map(|tab| tab.node_path())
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

    fn sync_files(&mut self, views: &Views) {
        self.sync_tabs(&views.scripts, Panel::Script, |panel| matches!(panel, Panel::Script(_)));
        self.sync_tabs(&views.assets, Panel::Asset, |panel| matches!(panel, Panel::Asset(_)));
    }

    /// Gives each open file a tab, and removes the other tabs of that kind. A renamed file takes over its old tab.
    fn sync_tabs(&mut self, paths: &[Name], tab_of: fn(Name) -> Panel, is_of_kind: fn(&Panel) -> bool) {
        let open: Vec<_> = paths.iter().cloned().map(tab_of).collect();
        let is_stale = |panel: &Panel| is_of_kind(panel) && !open.contains(panel);
        for panel in open.iter().cloned() {
            if self.dock.find_tab(&panel).is_some() {
                continue;
            }
            if let Some((_, stale)) = self.dock.iter_all_tabs_mut().find(|(_, tab)| is_stale(tab)) {
                *stale = panel;
                continue;
            }
            // The designer may have dragged such tabs to a place of their own.
            if self.dock.find_tab_from(is_of_kind).is_some() {
                self.add_beside(panel, is_of_kind);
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

    /// Brings the tabs in line with the workspace. Call this before anything is drawn.
    pub fn begin_frame(&mut self, workspace: &Workspace) {
        self.sync_files(workspace.views());
        self.sync_viewports(workspace.views());
        self.make_room_for_game(workspace.views(), game_panel(workspace));
        self.fill.follow_play(workspace.play().running().is_some());
        self.fill.panel.take_if(|panel| self.dock.find_tab(panel).is_none());
    }

    /// Draws every panel in its place, and a button in each tab bar that lets its panel fill the window.
    fn show_all(&mut self, ui: &mut Ui, viewer: &mut DockViewer<'_>) {
        dock_area(ui, &mut self.dock).show_inside(ui, viewer);
        for (_, leaf) in self.dock.iter_leaves().filter(|(path, _)| path.surface.is_main()) {
            let last_tab = viewer.tabs.iter().find(|(panel, _)| Some(panel) == leaf.tabs.last());
            if let Some(((_, tab), panel)) = last_tab.zip(leaf.tabs.get(leaf.active.0)) {
                let room = tab.with_min_x(tab.right()).with_max_x(leaf.rect.right());
                filling::fill_button(ui, viewer.workspace, room, panel);
            }
        }
    }

    /// Draws one panel over the whole dock, with the tabs that are beside it.
    fn show_filled(&mut self, ui: &mut Ui, viewer: &mut DockViewer<'_>, panel: &Panel) {
        let Some(leaf) = self.leaf_of(panel).and_then(|path| self.dock.leaf(path).ok()) else { return };
        let tabs = leaf.tabs.clone();
        let mut alone = DockState::new(tabs.clone());
        if let Some(path) = alone.find_tab(panel) {
            _ = alone.set_active_tab(path);
        }
        let bar = ui.available_rect_before_wrap();
        let bar = bar.with_max_y(bar.top() + theme::dock_style(ui).tab_bar.height);
        dock_area(ui, &mut alone).draggable_tabs(false).tab_context_menus(false).show_inside(ui, viewer);
        filling::back_button_in_bar(ui, viewer.workspace, bar, panel);

        // Tabs that were closed or chosen here are so in the dock too. Viewports follow the workspace.
        for closed in tabs.iter().filter(|tab| !is_viewport(tab) && alone.find_tab(tab).is_none()) {
            if let Some(path) = self.dock.find_tab(closed) {
                self.dock.remove_tab(path);
            }
        }
        let front = alone.iter_leaves().find_map(|(_, leaf)| leaf.tabs.get(leaf.active.0)).cloned();
        if let Some(front) = &front {
            self.activate(front);
        }
        self.fill.panel = front;
    }

    /// Draws the dock with its panels.
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, panels: &mut Panels) {
        let mut viewer =
            DockViewer { workspace, panels, visible: Vec::new(), tabs: Vec::new(), are_rules_visible: false };
        match self.fill.panel.clone() {
            Some(panel) => self.show_filled(ui, &mut viewer, &panel),
            None => self.show_all(ui, &mut viewer),
        }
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

fn dock_area<'a>(ui: &Ui, dock: &'a mut DockState<Panel>) -> DockArea<'a, Panel> {
    let area = DockArea::new(dock).style(theme::dock_style(ui));
    area.show_leaf_close_all_buttons(false).show_leaf_collapse_buttons(false)
}

struct DockViewer<'a> {
    workspace: &'a mut Workspace,
    panels: &'a mut Panels,
    /// The scopes whose viewports were drawn in this frame.
    visible: Vec<EditScope>,
    /// Where each tab's button was drawn.
    tabs: Vec<(Panel, Rect)>,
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
        self.tabs.push((panel.clone(), response.rect));
        if response.double_clicked() {
            self.workspace.send(Command::ToggleFill(FillTarget::Panel(panel.clone())));
        }
        if let Panel::Script(path) = panel
            && response.clone().on_hover_text(path.as_str()).clicked()
        {
            self.panels.scripts_mut().focus(path);
        }
    }

    fn context_menu(&mut self, ui: &mut Ui, panel: &mut Panel, _: NodePath) {
        if labelled_button(ui, Icon::Maximize2, "Fill the window").clicked() {
            self.workspace.send(Command::ToggleFill(FillTarget::Panel(panel.clone())));
        }
        panels::tab_menu(ui, self.workspace, panel);
    }

    fn is_closeable(&self, panel: &Panel) -> bool {
        if is_viewport(panel) { self.workspace.views().open.len() > 1 } else { is_document(panel) }
    }

    fn on_close(&mut self, panel: &mut Panel) -> egui_dock::tab_viewer::OnCloseResponse {
        self.workspace.views_mut().open.retain(|scope| *panel != Panel::Viewport(scope.clone()));
        self.workspace.views_mut().scripts.retain(|path| *panel != Panel::Script(path.clone()));
        self.workspace.views_mut().assets.retain(|path| *panel != Panel::Asset(path.clone()));
        self.visible.clear();
        egui_dock::tab_viewer::OnCloseResponse::Close
    }

    fn scroll_bars(&self, _: &Panel) -> [bool; 2] {
        [false; 2]
    }
}
