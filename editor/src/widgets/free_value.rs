//! The editor of a field of type `any`, such as a rule's value or a message's data, with no JSON to type.

use egui::{Align, Layout, Ui};
use lucide_icons::Icon;
use weft_engine::prelude::*;
use weft_engine::schema::is_valid_name;

use super::{Form, icon_button, row, text_field};
use crate::document::FieldChange;

impl Form<'_> {
    /// `operand_of` is the path of the field that the value is for, which gives the value its type.
    pub(super) fn free_value(&mut self, ui: &mut Ui, value: &Value, operand_of: Option<&str>) {
        if let Some(new) = self.edit_free(ui, value, operand_of) {
            self.change(FieldChange::Set(new));
        }
    }

    fn edit_free(&mut self, ui: &mut Ui, value: &Value, operand_of: Option<&str>) -> Option<Value> {
        let hinted = |hint| {
            let mut field = FieldSchema::new("value", FieldType::Text);
            field.hint = Some(hint);
            field
        };
        let target = operand_of.and_then(|path| {
            if path == "msg.action" { Some(hinted(Hint::Action)) } else { self.sources.model.field_at(path) }
        });
        let target = target.filter(|field| {
            !matches!(
                field.ty,
                FieldType::List(_) | FieldType::Record(_) | FieldType::Variant(_) | FieldType::Any | FieldType::Entity
            )
        });
        let edit = |ui: &mut Ui| {
            let switched = self.kind_menu(ui, target.as_ref());
            let edited = ui.with_layout(Layout::left_to_right(Align::Min), |ui| {
                match (value.get("from"), target.clone().or_else(|| own_type(value))) {
                    (Some(path), _) => self.whole_editor(ui, &hinted(Hint::Field), path).map(from_field),
                    (None, Some(mut field)) => {
                        // An amount to add or compare with need not lie in the field's range.
                        field.min = None;
                        field.max = None;
                        self.whole_editor(ui, &field, &field.convert(value).unwrap_or_default())
                    }
                    (None, None) => {
                        let text = if *value == Value::Null {
                            "nothing".into()
                        } else if value.as_record().is_some() {
                            "named values".into()
                        } else {
                            value.to_string()
                        };
                        ui.horizontal(|ui| ui.weak(text));
                        None
                    }
                }
            });
            switched.or(edited.inner)
        };
        ui.with_layout(Layout::right_to_left(Align::Min), edit).inner
    }

    /// An editor that returns the whole value, since free data has no schema to follow a path through.
    fn whole_editor(&mut self, ui: &mut Ui, field: &FieldSchema, value: &Value) -> Option<Value> {
        let is_unset = *value == Value::Null && field.ty.zero() != Value::Null;
        if is_unset {
            return ui
                .button("Set a value")
                .accessible_name(format!("Set {}", self.name()))
                .clicked()
                .then(|| field.ty.zero());
        }
        let earlier = self.edit.take();
        let new = self.value_editor(ui, field, &[value]);
        let of_axis =
            std::mem::replace(&mut self.edit, earlier).and_then(|edit| match (value, edit.path.last(), edit.change) {
                (
                    &Value::Vec2(mut vector),
                    Some(weft_engine::content::PathSegment::Index(axis)),
                    FieldChange::Set(part),
                ) => {
                    vector[*axis] = part.as_number()? as f32;
                    Some(Value::Vec2(vector))
                }
                _ => None,
            });
        new.or(of_axis)
    }

    fn kind_menu(&self, ui: &mut Ui, target: Option<&FieldSchema>) -> Option<Value> {
        let mut kinds = match target {
            Some(field) => vec![("A fixed value", field.ty.zero())],
            None => vec![
                ("Nothing", Value::Null),
                ("A number", Value::Int(0)),
                ("Text", "".into()),
                ("True or false", Value::Bool(true)),
                ("A vector", Value::Vec2(Vec2::ZERO)),
                ("Named values", Value::Record(Record::default())),
            ],
        };
        kinds.push(("The value of a field", from_field("transform.position".into())));
        let button = icon_button(ui, Icon::Ellipsis, &format!("What {} is", self.name()));
        egui::Popup::menu(&button)
            .show(|ui| {
                kinds.into_iter().filter(|(label, _)| ui.button(*label).clicked()).map(|(_, value)| value).last()
            })?
            .inner
    }

    /// A row for each named value, and a row to add another.
    pub(super) fn free_members(&mut self, ui: &mut Ui, value: &Value) {
        let Some(record) = value.as_record().filter(|record| record.get("from").is_none()) else { return };
        let mut edited = record.clone();
        ui.indent("members", |ui| {
            for (key, member) in record.iter() {
                self.at(ui, key, |form, ui| {
                    row(ui, key, None, |ui| {
                        ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
                            if icon_button(ui, Icon::X, &format!("Remove {}", form.name())).clicked() {
                                edited.remove(key);
                            }
                            if let Some(new) = form.edit_free(ui, member, None) {
                                edited.set(key, new);
                            }
                        });
                    });
                });
            }
            let added = text_field(ui, &format!("New value of {}", self.name()), "", "name of a new value", false);
            if let Some(key) = added.filter(|key| is_valid_name(key) && record.get(key).is_none()) {
                edited.set(&key, Value::Int(0));
            }
        });
        if edited != *record {
            self.change(FieldChange::Set(Value::Record(edited)));
        }
    }
}

fn from_field(path: Value) -> Value {
    Value::Record(Record::from([("from", path)]))
}

fn own_type(value: &Value) -> Option<FieldSchema> {
    let ty = match value {
        Value::Bool(_) => FieldType::Bool,
        Value::Int(_) | Value::Float(_) => FieldType::Float,
        Value::Text(_) => FieldType::Text,
        Value::List(parts) if parts.len() == 2 && parts.iter().all(|part| part.as_number().is_some()) => {
            FieldType::Vec2
        }
        _ => return None,
    };
    Some(FieldSchema::new("value", ty))
}
