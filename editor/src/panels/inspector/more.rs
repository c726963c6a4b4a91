//! Keeps engine settings behind More, until a designer asks for them or sets one.

use egui::{Id, RichText, Ui};
use lucide_icons::Icon;
use weft_engine::prelude::FieldSchema;

use crate::widgets::labelled;

/// How readily a row shows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Prominence {
    Basic,
    /// An engine setting that the designer has set.
    Set,
    BehindMore,
    Private,
}

impl Prominence {
    /// `is_set` is asked only where it matters.
    pub fn of(field: &FieldSchema, is_set: impl FnOnce() -> bool) -> Self {
        if !field.advanced && !field.is_private() {
            Self::Basic
        } else if is_set() {
            Self::Set
        } else if field.is_private() {
            Self::Private
        } else {
            Self::BehindMore
        }
    }
}

/// Shows the basic rows, then the others that are in sight, and then the button. A row stays in its place when it is
/// set, so a drag on it goes on. `owner` names the button, and keeps it open as the selection changes.
pub(super) fn rows<T>(ui: &mut Ui, owner: &str, rows: &[(T, Prominence)], show: impl FnMut(&mut Ui, &T)) {
    worded_rows(ui, owner, ["More", "Less"], rows, show);
}

/// Like [`rows`], with other words on the closed and on the open button.
pub(super) fn worded_rows<T>(
    ui: &mut Ui,
    owner: &str,
    [more, less]: [&str; 2],
    rows: &[(T, Prominence)],
    mut show: impl FnMut(&mut Ui, &T),
) {
    let id = Id::unique(("more", owner));
    let is_open = ui.data(|data| data.get_temp(id)).unwrap_or(false);
    let basic = rows.iter().filter(|(_, prominence)| *prominence == Prominence::Basic);
    let others = rows
        .iter()
        .filter(|(_, prominence)| *prominence == Prominence::Set || *prominence == Prominence::BehindMore && is_open);
    for (row, _) in basic.chain(others) {
        show(ui, row);
    }
    let count = rows.iter().filter(|(_, prominence)| *prominence == Prominence::BehindMore).count();
    if count == 0 {
        return;
    }
    let (text, help) = if is_open {
        (labelled(Icon::ChevronUp, less), "Hide the engine settings that are not set")
    } else {
        (labelled(Icon::Ellipsis, &format!("{more} ({count})")), "Show the engine settings, which few games change")
    };
    let button = egui::Button::new(RichText::new(text).weak()).frame_when_inactive(false);
    if ui.add(button).accessible_name(format!("More of {owner}")).on_hover_text(help).clicked() {
        ui.data_mut(|data| data.insert_temp(id, !is_open));
    }
}
