//! The tabs of the dock. A panel reads and edits the workspace, and reaches another panel only by a command.

mod asset_tabs;
mod dope_sheet;
mod history;
mod inspector;
mod library;
mod manual;
mod map;
mod matrix;
mod menus;
mod outline;
mod problems;
mod rules;
mod run;
mod script;
mod translations;
mod viewport;

use egui::Ui;
use lucide_icons::Icon;
use weft_engine::content::FileRole;
use weft_engine::prelude::Name;

pub use asset_tabs::RuleWizard;
pub use menus::tab_menu;
pub use viewport::ViewportReport;

use crate::document::EditScope;
use crate::widgets::labelled;
use crate::workspace::{Panel, ScriptBuffer, Workspace};

/// What each panel remembers between frames.
#[derive(Default)]
pub struct Panels {
    viewports: viewport::Viewports,
    scripts: script::ScriptTabs,
    asset_tabs: asset_tabs::AssetTabs,
    dope_sheet: dope_sheet::DopeSheet,
    rules: rules::RulesTab,
    script_list: library::ScriptsPanel,
    outline: outline::OutlinePanel,
    types: library::TypesPanel,
    assets: library::AssetsPanel,
    tiles: library::TilesPanel,
    map: map::MapPanel,
    manual: manual::ManualTab,
    inspector: inspector::Inspector,
    matrix: matrix::Matrix,
    translations: translations::TranslationsTab,
    messages: run::messages::MessagesPanel,
    playtests: run::playtests::PlaytestsPanel,
}

impl Panels {
    /// Call this before any panel is shown.
    pub fn begin_frame(&mut self, workspace: &Workspace) {
        self.inspector.note_selection(workspace);
        self.viewports.begin_frame(workspace);
        self.scripts.begin_frame(workspace);
        self.matrix.reveal(workspace);
    }

    /// Call this after all panels are shown.
    pub fn end_frame(&mut self, workspace: &mut Workspace) -> ViewportReport {
        self.dope_sheet.end_frame(workspace);
        self.viewports.end_frame(workspace)
    }

    /// The script tabs, to pass the keyboard to and from them.
    pub fn scripts_mut(&mut self) -> &mut script::ScriptTabs {
        &mut self.scripts
    }

    /// Fits the active viewport to the selection when it is next drawn.
    pub fn frame_selection(&mut self) {
        self.viewports.frame_selection();
    }

    /// Moves the active viewport to the selection when it is next drawn, unless that is in sight.
    pub fn reveal_selection(&mut self) {
        self.viewports.reveal_selection();
    }

    /// Zooms the dope sheet to the whole sequence when it is next drawn.
    pub fn fit_sequence(&mut self) {
        self.dope_sheet.fit();
    }

    /// Scrolls the inspector to a component when it next shows that component.
    pub fn reveal_component(&mut self, component: Option<Name>) {
        self.inspector.reveal(component);
    }

    /// Unfolds a rule and scrolls to it, when the rules tab is next drawn.
    pub fn reveal_rule(&mut self, index: usize) {
        self.rules.reveal(index);
    }

    /// Puts the cursor on a key's text in a language, when the translations are next drawn.
    pub fn reveal_key(&mut self, key: Name, language: Name) {
        self.translations.reveal(key, language);
    }

    /// Turns the manual to an address, when its tab is next drawn.
    pub fn open_manual(&mut self, address: String) {
        self.manual.open(address);
    }

    /// Ends the drag in a viewport or the dope sheet, without undoing its edits.
    pub fn cancel_drag(&mut self) {
        self.viewports.cancel_drag();
        self.dope_sheet.cancel_drag();
    }

    /// Draws the running game with nothing around it.
    pub fn show_game(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        self.viewports.show_game(ui, workspace, true);
    }

    /// Draws one tab.
    pub fn show(&mut self, panel: &Panel, ui: &mut Ui, workspace: &mut Workspace) {
        match panel {
            Panel::Viewport(scope) => self.viewports.show(ui, workspace, scope),
            Panel::Script(path) => self.scripts.show(ui, workspace, path),
            Panel::Asset(path) => self.asset_tabs.show(ui, workspace, path),
            Panel::Rules => self.rules.show(ui, workspace),
            Panel::Scripts => self.script_list.show(ui, workspace),
            Panel::Outline => self.outline.show(ui, workspace),
            Panel::Types => self.types.show(ui, workspace),
            Panel::Assets => self.assets.show(ui, workspace),
            Panel::Tiles => self.tiles.show(ui, workspace),
            Panel::Manual => self.manual.show(ui, workspace),
            Panel::Map => self.map.show(ui, workspace),
            Panel::Inspector => self.inspector.show(ui, workspace),
            Panel::Matrix => self.matrix.show(ui, workspace),
            Panel::Problems => problems::show(ui, workspace),
            Panel::Timeline => run::timeline::show(ui, workspace),
            Panel::Messages => self.messages.show(ui, workspace),
            Panel::Profiler => run::profiler::show(ui, workspace),
            Panel::Playtests => self.playtests.show(ui, workspace),
            Panel::DopeSheet => self.dope_sheet.show(ui, workspace),
            Panel::Translations => self.translations.show(ui, workspace),
            Panel::History => history::show(ui, workspace),
        }
    }
}

/// The text on a tab, with a count of problems or a dot for unsaved work.
pub fn title(panel: &Panel, workspace: &Workspace) -> String {
    match panel {
        Panel::Viewport(scope) => {
            let is_unsaved = workspace
                .project()
                .model()
                .files_of(scope)
                .iter()
                .any(|file| workspace.project().unsaved().contains(file.path()));
            labelled(scope_icon(scope), &format!("{scope}{}", if is_unsaved { " •" } else { "" }))
        }
        Panel::Script(path) => {
            let is_unsaved = workspace.project().unsaved().contains(path)
                || workspace.scripts().get(path).is_some_and(ScriptBuffer::has_pending_text);
            let name = path.rsplit('/').next().unwrap_or(path);
            labelled(Icon::FileCode, &format!("{name}{}", if is_unsaved { " •" } else { "" }))
        }
        Panel::Asset(path) => asset_tabs::title(workspace, path),
        Panel::Rules => rules::title(workspace),
        Panel::DopeSheet => "Dope sheet".into(),
        Panel::Translations => {
            let is_unsaved = workspace.project().unsaved().iter().any(|path| FileRole::of(path) == FileRole::Strings);
            labelled(Icon::Languages, if is_unsaved { "Translations •" } else { "Translations" })
        }
        Panel::Manual => labelled(Icon::BookOpen, "Manual"),
        Panel::Problems => match workspace.problems().count() + workspace.project().conflicts.len() {
            0 => "Problems".into(),
            count => format!("Problems {count}"),
        },
        Panel::Playtests => match workspace.play().playtests().failure_count() {
            0 => "Playtests".into(),
            count => format!("Playtests {}{count}", Icon::CircleX.unicode()),
        },
        other => format!("{other:?}"),
    }
}

/// The icon of a world, a type, the game or the running game.
pub fn scope_icon(scope: &EditScope) -> Icon {
    match scope {
        EditScope::World(_) => Icon::Globe,
        EditScope::Type(_) => Icon::Box,
        EditScope::Game => Icon::Settings,
        EditScope::Live => Icon::Play,
    }
}
