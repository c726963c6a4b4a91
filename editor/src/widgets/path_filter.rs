//! A search box with a folder chooser.

use std::collections::BTreeSet;

use egui::Ui;
use lucide_icons::Icon;
use serde::{Deserialize, Serialize};
use weft_engine::prelude::Name;

use super::{FormSources, PickerEntry, icon_toggle, popup, search_box, search_list};
use crate::theme::ROW_HEIGHT;

/// Narrows a list of paths by text and by folder.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct PathFilter {
    pub text: String,
    pub folder: String,
}

impl PathFilter {
    /// Shows the controls. `reserved` is the width to leave free after them.
    pub fn show<'a>(
        &mut self,
        ui: &mut Ui,
        sources: FormSources<'_>,
        what: &str,
        paths: impl Iterator<Item = &'a Name>,
        reserved: f32,
    ) {
        search_box(
            ui,
            &mut self.text,
            &format!("Filter {what}"),
            (ui.available_width() - ROW_HEIGHT - 3.0 - reserved).clamp(40.0, 200.0),
        );
        let name = format!("Folder of {what}");
        let button = icon_toggle(ui, Icon::Folder, &name, !self.folder.is_empty())
            .on_hover_text(if self.folder.is_empty() { &name } else { &self.folder });
        let chosen = popup(&button, |ui| {
            let folders: BTreeSet<_> =
                paths.flat_map(|path| path.match_indices('/').map(|(at, _)| &path[..=at])).collect();
            search_list(
                ui,
                sources,
                std::iter::once(PickerEntry::new("", "All folders"))
                    .chain(folders.into_iter().map(|folder| PickerEntry::new(folder, folder)))
                    .collect(),
            )
        });
        if let Some(folder) = chosen {
            self.folder = folder.into();
        }
    }

    /// Whether a path passes the filter.
    pub fn accepts(&self, path: &str) -> bool {
        path.starts_with(&self.folder) && path.to_lowercase().contains(&self.text.to_lowercase())
    }
}
