//! What surrounds the panels: the dialog, the status line, and the views.

use std::fmt::Display;

use super::dialog::Dialog;
use super::views::{Panel, Views};

/// The text of the status line.
pub struct StatusMessage {
    pub text: String,
    pub is_error: bool,
}

/// At most one dialog and one status message, each replaced by the next.
pub struct EditorShell {
    views: Views,
    dialog: Option<Dialog>,
    status: Option<StatusMessage>,
    /// The panel that was last clicked or brought to the front.
    panel_in_hand: Option<Panel>,
    /// Whether the last click in the dock was on a tab, and not inside a panel.
    is_tab_in_hand: bool,
    is_document_in_hand: bool,
}

impl EditorShell {
    pub(super) fn new(views: Views) -> Self {
        Self {
            views,
            dialog: None,
            status: None,
            panel_in_hand: None,
            is_tab_in_hand: false,
            is_document_in_hand: false,
        }
    }

    pub(super) fn views(&self) -> &Views {
        &self.views
    }

    pub(super) fn views_mut(&mut self) -> &mut Views {
        &mut self.views
    }

    /// The panel that was last used. The manual does not count, since it explains the others.
    pub fn panel_in_hand(&self) -> Option<&Panel> {
        self.panel_in_hand.as_ref()
    }

    /// The panel whose tab got the last click in the dock.
    pub fn tab_in_hand(&self) -> Option<&Panel> {
        self.panel_in_hand().filter(|_| self.is_tab_in_hand)
    }

    /// Whether the manual, a script, a sheet or a tileset was last used. None of them is about the selected entities.
    pub fn is_document_in_hand(&self) -> bool {
        self.is_document_in_hand
    }

    /// Notes that a panel is used, or with `is_tab` that its tab is clicked.
    pub fn note_use(&mut self, panel: &Panel, is_tab: bool) {
        self.is_tab_in_hand = is_tab && *panel != Panel::Manual;
        self.is_document_in_hand =
            matches!(panel, Panel::Manual | Panel::Translations | Panel::Script(_) | Panel::Asset(_));
        if *panel != Panel::Manual {
            self.panel_in_hand = Some(panel.clone());
        }
    }

    /// Whether a dialog is open.
    pub fn has_dialog(&self) -> bool {
        self.dialog.is_some()
    }

    /// Opens a dialog.
    pub fn open_dialog(&mut self, dialog: Dialog) {
        self.dialog = Some(dialog);
    }

    /// Closes the dialog and returns it.
    pub fn take_dialog(&mut self) -> Option<Dialog> {
        self.dialog.take()
    }

    /// What the status line shows.
    pub fn status(&self) -> Option<&StatusMessage> {
        self.status.as_ref()
    }

    /// Shows a plain message in the status line.
    pub fn show_info(&mut self, text: impl Into<String>) {
        self.status = Some(StatusMessage { text: text.into(), is_error: false });
    }

    /// Shows an error in the status line.
    pub fn show_error(&mut self, error: impl Display) {
        self.status = Some(StatusMessage { text: error.to_string(), is_error: true });
    }

    /// Empties the status line.
    pub fn clear_status(&mut self) {
        self.status = None;
    }
}
