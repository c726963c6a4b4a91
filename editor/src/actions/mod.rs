//! Every action, declared once. Menus, shortcuts, toolbar buttons and the palette are all derived from these.

mod arrange;
mod cells;
pub mod edit;
pub mod file;
mod help;
pub mod in_game;
pub mod interface;
pub mod matrix;
pub mod play;
mod selection;
pub mod sequence;
pub mod tiles;
pub mod translations;
pub mod view;

use egui::{Key, KeyboardShortcut, Modifiers, Ui};
use lucide_icons::Icon;

pub use selection::undo_label;

use crate::widgets::{icon_toggle, labelled};
use crate::workspace::{Command, Workspace};

/// Each menu's groups of actions.
pub const MENUS: &[(&str, &[&[Action]])] = &[
    ("File", file::MENU),
    ("Edit", edit::MENU),
    ("Arrange", arrange::MENU),
    ("Interface", interface::MENU),
    ("Tiles", tiles::MENU),
    ("Matrix", matrix::MENU),
    ("Sequence", sequence::MENU),
    ("Languages", translations::MENU),
    ("View", view::MENU),
    ("Play", play::MENU),
    ("Help", help::MENU),
];

const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);
const PLAIN: Modifiers = Modifiers::NONE;

/// Something that the designer can ask for by name.
#[derive(Clone, Copy)]
pub struct Action {
    pub name: &'static str,
    pub icon: Icon,
    pub run: fn(&mut Workspace),
    /// What it does in place of `run` while entities of the running game are selected.
    in_game: Option<fn(&mut Workspace)>,
    /// What it does in place of `run` while the dope sheet is in hand.
    in_sheet: Option<fn(&mut Workspace)>,
    shortcuts: &'static [(Modifiers, Key)],
    /// The shortcut works only while the dope sheet is in hand.
    is_for_sheet: bool,
    /// The shortcut works even while text is being typed, or the game has the keyboard.
    is_global: bool,
    is_enabled: fn(&Workspace) -> bool,
    /// Whether the button is highlighted and the menu row ticked.
    is_on: fn(&Workspace) -> bool,
    /// The title of a submenu that holds the group which this action starts.
    submenu: Option<&'static str>,
}

impl Action {
    const fn new(name: &'static str, icon: Icon, run: fn(&mut Workspace)) -> Self {
        Self {
            name,
            icon,
            run,
            in_game: None,
            in_sheet: None,
            shortcuts: &[],
            is_for_sheet: false,
            is_global: false,
            is_enabled: |_| true,
            is_on: |_| false,
            submenu: None,
        }
    }

    const fn keys(self, shortcuts: &'static [(Modifiers, Key)]) -> Self {
        Self { shortcuts, ..self }
    }

    const fn global_keys(self, shortcuts: &'static [(Modifiers, Key)]) -> Self {
        Self { shortcuts, is_global: true, ..self }
    }

    const fn sheet_keys(self, shortcuts: &'static [(Modifiers, Key)]) -> Self {
        Self { shortcuts, is_for_sheet: true, ..self }
    }

    const fn in_sheet(self, run: fn(&mut Workspace)) -> Self {
        Self { in_sheet: Some(run), ..self }
    }

    const fn when(self, is_enabled: fn(&Workspace) -> bool) -> Self {
        Self { is_enabled, ..self }
    }

    const fn in_game(self, run: fn(&mut Workspace)) -> Self {
        Self { in_game: Some(run), ..self }
    }

    const fn checked_when(self, is_on: fn(&Workspace) -> bool) -> Self {
        Self { is_on, ..self }
    }

    const fn starting_submenu(self, title: &'static str) -> Self {
        Self { submenu: Some(title), ..self }
    }

    /// The actions of all menus.
    pub fn all() -> impl Iterator<Item = &'static Self> {
        MENUS.iter().flat_map(|(_, groups)| groups.iter().copied().flatten())
    }

    /// Whether the action can run in this state.
    pub fn is_enabled(&self, workspace: &Workspace) -> bool {
        (self.is_enabled)(workspace)
            || self.in_sheet.is_some() && workspace.is_dope_sheet_in_hand()
            || self.in_game.is_some() && in_game::has_selection(workspace)
    }

    /// The command that runs the action in this state.
    pub fn command(&self, workspace: &Workspace) -> Command {
        let in_sheet = self.in_sheet.filter(|_| workspace.is_dope_sheet_in_hand());
        Command::Run(in_sheet.or(self.in_game.filter(|_| in_game::has_selection(workspace))).unwrap_or(self.run))
    }

    /// Runs the action at once, if it can run.
    pub fn run_if_enabled(&self, workspace: &mut Workspace) {
        if self.is_enabled(workspace) {
            (self.run)(workspace);
        }
    }

    /// The first shortcut in the platform's notation, or nothing.
    pub fn shortcut_text(&self, context: &egui::Context) -> String {
        self.shortcut_texts(context).next().unwrap_or_default()
    }

    /// Each shortcut in the platform's notation.
    pub fn shortcut_texts(&self, context: &egui::Context) -> impl Iterator<Item = String> {
        self.shortcuts.iter().map(|(modifiers, key)| {
            let text = context.format_shortcut(&KeyboardShortcut::new(*modifiers, *key));
            // egui would write Ctrl+] as Ctrl+CloseBracket.
            let sign = key.symbol_or_name();
            if sign.is_ascii() { text.replace(key.name(), sign) } else { text }
        })
    }

    /// An icon button that queues the action.
    pub fn button(&self, ui: &mut Ui, workspace: &mut Workspace) {
        let response = ui
            .add_enabled_ui(self.is_enabled(workspace), |ui| {
                icon_toggle(ui, self.icon, self.name, (self.is_on)(workspace))
            })
            .inner;
        let tip = format!("{}   {}", self.name, self.shortcut_text(ui.ctx()));
        if response.on_hover_text(tip.trim_end()).on_disabled_hover_text(tip.trim_end()).clicked() {
            workspace.send(self.command(workspace));
        }
    }

    /// A menu row that queues the action.
    pub fn menu_item(&self, ui: &mut Ui, workspace: &mut Workspace) {
        let icon = if (self.is_on)(workspace) { Icon::Check } else { self.icon };
        let button = egui::Button::new(labelled(icon, self.name)).shortcut_text(self.shortcut_text(ui.ctx()));
        if ui.add_enabled(self.is_enabled(workspace), button).accessible_name(self.name).clicked() {
            workspace.send(self.command(workspace));
            ui.close();
        }
    }
}

/// The rows of a menu, with a line between groups.
pub fn menu(ui: &mut Ui, workspace: &mut Workspace, groups: &[&[Action]]) {
    for (index, group) in groups.iter().enumerate() {
        if index > 0 {
            ui.separator();
        }
        let mut rows = |ui: &mut Ui| {
            for action in *group {
                action.menu_item(ui, workspace);
            }
        };
        match group.first().and_then(|first| first.submenu) {
            Some(title) => {
                ui.menu_button(labelled(Icon::LayoutPanelLeft, title), rows).response.accessible_name(title);
            }
            None => rows(ui),
        }
    }
}

/// Which shortcuts [`take_shortcuts`] listens for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ShortcutSet {
    /// Those that work during typing and Play too.
    Global,
    /// All that are not global.
    Editing,
    /// The editing shortcuts that the game does not get while it is shown.
    InGame,
    /// Undo and redo, and the keys that work on an inspected asset or component. They are for a tab that hides the world.
    OverWorld,
    /// Undo and redo, and the keys that work on the open sequence.
    DopeSheet,
}

/// Whether the keys are a shortcut that works during typing and Play too.
pub fn is_global_shortcut(pressed: Modifiers, key: Key) -> bool {
    let mut shortcuts = Action::all().filter(|action| action.is_global).flat_map(|action| action.shortcuts);
    shortcuts.any(|(modifiers, wanted)| *wanted == key && pressed.matches_exact(*modifiers))
}

/// Consumes the keys of enabled actions, and queues those actions. Returns whether there were any.
pub fn take_shortcuts(workspace: &mut Workspace, set: ShortcutSet) -> bool {
    let context = workspace.context().clone();
    let mut has_taken = false;
    let mut take = |pressed: Modifiers, key: Key| {
        let is_undo_or_redo = pressed.command && matches!(key, Key::Z | Key::Y);
        let is_for_game_view = set == ShortcutSet::InGame && !is_undo_or_redo;
        if is_for_game_view && !in_game::is_editing_key(workspace, pressed, key) {
            in_game::explain_game_key(workspace);
            return false;
        }
        let is_for_inspected = pressed.command || matches!(key, Key::F2 | Key::Delete);
        if set == ShortcutSet::OverWorld
            && !is_undo_or_redo
            && !(is_for_inspected && workspace.selection().inspected().is_some())
        {
            return false;
        }
        let fits = |(modifiers, wanted): &(Modifiers, Key)| *wanted == key && pressed.matches_exact(*modifiers);
        let action = Action::all().find(|action| {
            action.is_global == (set == ShortcutSet::Global)
                && action.shortcuts.iter().any(fits)
                && match set {
                    ShortcutSet::DopeSheet => action.is_for_sheet || action.in_sheet.is_some() || is_undo_or_redo,
                    _ => !action.is_for_sheet,
                }
                && (is_for_game_view || action.is_enabled(workspace))
        });
        let Some(action) = action else { return false };
        match action.in_game {
            _ if set == ShortcutSet::DopeSheet => workspace.send(action.command(workspace)),
            _ if !is_for_game_view => workspace.send(Command::Run(action.run)),
            Some(_) if action.is_enabled(workspace) => workspace.send(action.command(workspace)),
            Some(_) => workspace.shell_mut().show_info("Select an entity of the game first"),
            None => workspace.shell_mut().show_info(format!("Stop the game first (F8) for: {}", action.name)),
        }
        has_taken = true;
        true
    };
    let mut events = context.input_mut(|input| std::mem::take(&mut input.events));
    events.retain(|event| match event {
        egui::Event::Key { key, modifiers, pressed: true, .. } => !take(*modifiers, *key),
        egui::Event::Copy => !take(CTRL, Key::C),
        egui::Event::Cut => !take(CTRL, Key::X),
        _ => true,
    });
    context.input_mut(|input| input.events = events);
    has_taken
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_actions_share_a_name_or_a_shortcut() {
        let all: Vec<_> = Action::all().collect();
        for (index, one) in all.iter().enumerate() {
            for other in &all[index + 1..] {
                assert_ne!(one.name, other.name);
                assert!(
                    !one.shortcuts.iter().any(|keys| other.shortcuts.contains(keys)),
                    "{} and {}",
                    one.name,
                    other.name
                );
            }
        }
    }
}
