//! Folds a long list or record behind its count, and shows a page of it at a time, so that only that page has a cost.

use std::ops::Range;

use egui::{Button, DragValue, Id, Ui};
use lucide_icons::Icon;
use weft_engine::prelude::Value;

use super::{icon_button, labelled};
use crate::document::{count_text, holds_more_than};

const PAGE_LENGTH: usize = 32;
/// A short list folds too if more values than this lie inside it.
const MAX_UNFOLDED_VALUES: usize = 1024;

/// The number of items or members.
pub(super) fn length_of(value: &Value) -> usize {
    match value {
        Value::List(items) => items.len(),
        Value::Record(record) => record.len(),
        _ => 0,
    }
}

/// Whether a value is too large to show or type whole.
pub fn is_long(value: &Value) -> bool {
    length_of(value) > PAGE_LENGTH || holds_more_than(value, MAX_UNFOLDED_VALUES)
}

/// What is in sight of one folded value.
#[derive(Clone, Copy, Default)]
struct FoldState {
    is_open: bool,
    first: usize,
}

fn page_id(name: &str) -> Id {
    Id::unique(("page", name))
}

/// Opens the value called `name` at the page that holds `index`.
pub(super) fn reveal(ui: &Ui, name: &str, index: usize) {
    ui.data_mut(|data| {
        data.insert_temp(page_id(name), FoldState { is_open: true, first: index - index % PAGE_LENGTH })
    });
}

/// A row with the count, which folds the value called `name`, and with the controls that turn its pages. Returns the
/// indices to show.
pub(super) fn pager(ui: &mut Ui, name: &str, value: &Value) -> Range<usize> {
    let length = length_of(value);
    let last = length.saturating_sub(1);
    let mut page: FoldState = ui.data(|data| data.get_temp(page_id(name))).unwrap_or_default();
    if page.first > last || length <= PAGE_LENGTH {
        page.first = last - last % PAGE_LENGTH;
    }
    ui.horizontal(|ui| {
        let count = count_text(value);
        let icon = if page.is_open { Icon::ChevronDown } else { Icon::ChevronRight };
        let fold = ui.add(Button::new(labelled(icon, &count)).frame_when_inactive(false));
        let tip = if page.is_open { "Fold them away" } else { "Show them" };
        page.is_open ^= fold.accessible_name(format!("{count} of {name}")).on_hover_text(tip).clicked();
        if !page.is_open || length <= PAGE_LENGTH {
            return;
        }
        ui.spacing_mut().item_spacing.x = 1.0;
        let turn = |ui: &mut Ui, is_enabled, icon, which| {
            let name = format!("{which} page of {name}");
            ui.add_enabled_ui(is_enabled, |ui| icon_button(ui, icon, &name)).inner.clicked()
        };
        if turn(ui, page.first > 0, Icon::ChevronLeft, "Previous") {
            page.first = page.first.saturating_sub(PAGE_LENGTH);
        }
        ui.add(DragValue::new(&mut page.first).range(0..=last).update_while_editing(false))
            .accessible_name(format!("First shown of {name}"))
            .on_hover_text("The first one shown, counted from 0");
        if turn(ui, page.first + PAGE_LENGTH <= last, Icon::ChevronRight, "Next") {
            page.first += PAGE_LENGTH;
        }
    });
    ui.data_mut(|data| data.insert_temp(page_id(name), page));
    if page.is_open { page.first..length.min(page.first + PAGE_LENGTH) } else { 0..0 }
}
