//! The tab of translations: keys by languages, edited as in a spreadsheet.

mod details;
mod grid;
mod keys;
mod sheet;
mod toolbar;

use egui::Ui;
use lucide_icons::Icon;
use weft_engine::prelude::Name;

pub use toolbar::language_button;

use crate::actions::translations::NEW_KEY;
use crate::widgets::{empty_state, primary_button};
use crate::workspace::Workspace;
use sheet::StringSheet;

/// What the tab remembers between frames.
pub struct TranslationsTab {
    sheet: StringSheet,
}

impl Default for TranslationsTab {
    fn default() -> Self {
        let mut sheet = StringSheet::default();
        sheet.cursor = (0, 1);
        Self { sheet }
    }
}

impl TranslationsTab {
    /// Puts the cursor on a key's text in a language, when the tab is next drawn.
    pub fn reveal(&mut self, key: Name, language: Name) {
        self.sheet.revealed = Some((key, language));
    }

    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let sheet = &mut self.sheet;
        toolbar::show(ui, workspace, sheet);
        let table = sheet.follow(ui.ctx(), workspace.project().model());
        if table.rows.is_empty() && table.languages.len() == 1 {
            return show_empty(ui, workspace);
        }
        let whole = ui.available_rect_before_wrap();
        let (above, below) = whole.split_top_bottom_at_y((whole.bottom() - details::HEIGHT).max(whole.center().y));
        for (rect, is_grid) in [(above, true), (below, false)] {
            let mut part = ui.new_child(egui::UiBuilder::new().id_salt(is_grid).max_rect(rect));
            part.shrink_clip_rect(rect);
            if is_grid {
                grid::show(&mut part, workspace, sheet, &table);
            } else {
                details::show(&mut part, workspace, sheet, &table);
            }
        }
    }
}

fn show_empty(ui: &mut Ui, workspace: &mut Workspace) {
    let advice = "Each text that is to be translated has a key here.\nAdd one, or press the button with this icon beside a \
                  text in the inspector.";
    empty_state(ui, Icon::Languages, advice);
    ui.vertical_centered(|ui| {
        if primary_button(ui, "Add the first key").on_hover_text(NEW_KEY.name).clicked() {
            workspace.send(NEW_KEY.command(workspace));
        }
    });
}
