//! The name, the colour and the collision of a new value. It opens no list, so it can stand in one.

use egui::{Sense, StrokeKind, TextEdit, Ui, vec2};
use weft_engine::draw::TileCollision;
use weft_engine::prelude::Color;

use crate::document::{NewSourceValue, SourceValue};
use crate::theme::{self, ROW_HEIGHT, VALUE_COLORS, palette};

const COLLISIONS: [(TileCollision, &str, &str); 5] = [
    (TileCollision::Solid, "Solid", "It blocks, as a wall does"),
    (TileCollision::OneWay, "One way", "It blocks only from above"),
    (TileCollision::Sensor, "Sensor", "It reports touches and blocks nothing, as water does"),
    (TileCollision::Ladder, "Ladder", "A platformer can climb it"),
    (TileCollision::None, "None", "It is only there to be seen"),
];

/// A solid value with no name, in a colour that none of `others` has.
pub fn blank_value(others: &[SourceValue]) -> NewSourceValue {
    let colors = VALUE_COLORS.map(|color| Color(color.to_array()));
    let free = colors.iter().find(|color| others.iter().all(|value| value.color != **color));
    NewSourceValue { name: String::new(), color: *free.unwrap_or(&colors[0]), collision: TileCollision::Solid }
}

/// Shows the form. Returns the box of the name.
pub fn value_form(ui: &mut Ui, value: &mut NewSourceValue) -> egui::Response {
    let name = TextEdit::singleline(&mut value.name).hint_text("A name, such as wall").align(egui::Align2::LEFT_CENTER);
    let name = ui.add_sized([ui.available_width(), ROW_HEIGHT], name).accessible_name("Name of the value");
    value.color = value_colors(ui, value.color).unwrap_or(value.color);
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.spacing_mut().button_padding.x = 4.0;
        for (collision, text, help) in COLLISIONS {
            ui.selectable_value(&mut value.collision, collision, text)
                .accessible_name(format!("{text} collision"))
                .on_hover_text(help);
        }
    });
    name
}

/// A row of the colours that a value can have. Returns the one that was clicked.
pub fn value_colors(ui: &mut Ui, current: Color) -> Option<Color> {
    let mut chosen = None;
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let side = ((ui.available_width() + 2.0) / VALUE_COLORS.len() as f32 - 2.0).floor();
        for (index, color) in VALUE_COLORS.into_iter().enumerate() {
            let (rect, response) = ui.allocate_exact_size(vec2(side, ROW_HEIGHT - 4.0), Sense::click());
            let is_on = current == Color(color.to_array());
            response.widget_info(|| {
                egui::WidgetInfo::selected(egui::Role::Button, true, is_on, format!("Colour {}", index + 1))
            });
            let stroke = (if is_on { 2.0 } else { 0.0 }, palette(ui).strong);
            ui.painter().rect(rect, theme::RADIUS, color, stroke, StrokeKind::Inside);
            if response.on_hover_text("Its colour in the editor. The game does not show it").clicked() {
                chosen = Some(Color(color.to_array()));
            }
        }
    });
    chosen
}
