//! The script tabs: a code editor for each open script.

mod completion;
mod find;
mod help;
mod keys;
mod layout;
mod marks;
mod paint;
mod pointer;
mod syntax;
mod tab;
mod toolbar;
mod values;

use std::collections::BTreeMap;

use egui::Ui;
use weft_engine::prelude::Name;

use crate::workspace::Workspace;
use tab::ScriptTab;

/// What all script tabs keep between frames. Their texts are the workspace's.
#[derive(Default)]
pub struct ScriptTabs {
    tabs: BTreeMap<Name, ScriptTab>,
    /// A dialog or the palette has the keyboard.
    is_modal: bool,
}

impl ScriptTabs {
    /// Drops the state of tabs that were closed.
    pub fn begin_frame(&mut self, workspace: &Workspace) {
        self.tabs.retain(|path, _| workspace.views().scripts.contains(path));
        for tab in self.tabs.values_mut() {
            tab.marks.forget_cleared_faults(workspace);
        }
    }

    /// Draws the tab of the script at `path`.
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, path: &Name) {
        let is_modal = self.is_modal;
        self.tab(path).show(ui, workspace, path, is_modal);
    }

    /// Gives a script the keyboard when it is next drawn.
    pub fn focus(&mut self, path: &Name) {
        self.tab(path).wants_keyboard = true;
    }

    /// Gives a script the keyboard, and scrolls to its cursor.
    pub fn reveal_cursor(&mut self, path: &Name) {
        self.tab(path).jump();
    }

    /// Whether keys go to a script, or to its find bar.
    pub fn has_keyboard(&self, context: &egui::Context) -> bool {
        self.tabs.values().any(|tab| tab.has_focus(context) || tab.find.has_focus(context))
    }

    /// A script lends the keyboard to a dialog or the palette, and takes it back afterwards.
    pub fn set_modal(&mut self, context: &egui::Context, is_modal: bool) {
        self.is_modal = is_modal;
        for tab in self.tabs.values_mut().filter(|tab| is_modal && tab.has_focus(context)) {
            context.memory_mut(egui::Memory::stop_text_input);
            tab.wants_keyboard = true;
        }
    }

    fn tab(&mut self, path: &Name) -> &mut ScriptTab {
        self.tabs.entry(path.clone()).or_insert_with(|| ScriptTab::new(path))
    }
}
