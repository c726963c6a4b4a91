//! What the tabs of assets share, besides the view of the image.

use egui::{Align, Align2, Key, Layout, Modifiers, Rect, Ui, UiBuilder, vec2};
use weft_engine::content::PathSegment;
use weft_engine::prelude::{Field, FieldSchema, Name, Value};

use crate::document::{ChangeWords, Model, members_of, value_words};
use crate::flows::assets::short_name;
use crate::stage::Canvas;
use crate::theme::{self, ROW_HEIGHT, palette, stage};
use crate::widgets::{FieldMark, Form, elided, quoted};
use crate::workspace::Workspace;

/// The height of a row of buttons, with its margins.
pub const BAR_HEIGHT: f32 = ROW_HEIGHT + 8.0;

/// The asset of a tab, for one frame.
#[derive(Clone, Copy)]
pub struct OpenAsset<'a> {
    pub model: &'a Model,
    pub path: &'a Name,
    /// Its file, which may be in an add-on.
    pub file: &'a Name,
    /// Whether editing keys are meant for the tab, and not for the selection.
    pub has_keys: bool,
}

impl OpenAsset<'_> {
    /// The words of History for a change of one of the asset's settings.
    pub fn change(&self, name: &str, from: &Value, to: &Value) -> ChangeWords {
        ChangeWords::of_setting(&value_words(&Value::Text(self.path.clone())), name, from, to)
    }

    /// What History calls one of the asset's animations or terrains.
    pub fn part_name(&self, part: &str) -> String {
        format!("{} {part}", short_name(self.path))
    }

    /// Whether the key was pressed for this tab. Nothing else gets it then.
    pub fn takes_key(&self, ui: &Ui, key: Key) -> bool {
        self.has_keys && ui.input_mut(|input| input.consume_key(Modifiers::NONE, key))
    }

    /// Writes the file's first problem over the image.
    pub fn paint_problem(&self, canvas: &Canvas) {
        if let Some(problem) = self.model.diagnostics.iter().find(|problem| problem.file == *self.file) {
            let owner = if let [_, PathSegment::Key(name), ..] = &problem.path[..] {
                format!("{name}: ")
            } else {
                String::new()
            };
            let corner = canvas.rect.left_top() + vec2(6.0, 6.0);
            canvas.label(corner, Align2::LEFT_TOP, owner + quoted(&problem.text).as_str(), stage::FIELD_HANDLE);
        }
    }
}

/// A part of the tab that is laid out from the top down, and draws nothing outside `rect`.
pub fn area(ui: &mut Ui, name: &str, rect: Rect) -> Ui {
    let rect = Rect::from_min_size(rect.min, rect.size().max(egui::Vec2::ZERO));
    let mut child = ui.new_child(UiBuilder::new().id_salt(name).max_rect(rect).layout(Layout::top_down(Align::Min)));
    child.shrink_clip_rect(rect);
    child
}

/// A row of buttons that is filled from its right end.
pub fn bar(ui: &mut Ui, name: &str, rect: Rect) -> Ui {
    let inside = Rect::from_center_size(rect.center(), vec2((rect.width() - 12.0).max(0.0), ROW_HEIGHT));
    let layout = Layout::right_to_left(Align::Center);
    let mut child = ui.new_child(UiBuilder::new().id_salt(name).max_rect(inside).layout(layout));
    child.shrink_clip_rect(rect);
    child.spacing_mut().item_spacing.x = 3.0;
    child
}

/// Fills what is left of a row with a faint line of text.
pub fn hint(ui: &mut Ui, text: &str) {
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width().max(0.0), ROW_HEIGHT), egui::Sense::hover());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, text));
    elided(ui, rect, Align::Min, text, theme::body(), palette(ui).weak);
    response.on_hover_text(text);
}

/// The members of a record type.
pub fn fields_of<T: Field>() -> Vec<FieldSchema> {
    members_of(&FieldSchema::new("", T::field_type()), &Value::Null).to_vec()
}

/// The editor of one value of the file. Returns the new value.
pub fn value_row(ui: &mut Ui, workspace: &Workspace, owner: &str, field: &FieldSchema, value: &Value) -> Option<Value> {
    let mut form = Form::new(workspace.sources(), None, format!("{owner}.{}", field.name));
    let mut shown = field.clone();
    shown.name = field.name.replace('_', " ").into();
    form.show(ui, &shown, &[value], FieldMark::None).on_hover_text(&field.doc);
    Some(form.edit?.applied(field, value))
}
