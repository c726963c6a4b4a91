//! The editor of a field of type `any`, such as a rule's value or a message's data, with no JSON to type.

use std::ops::Range;

use egui::{Align, Label, Layout, RichText, Ui};
use lucide_icons::Icon;
use weft_engine::prelude::*;
use weft_engine::schema::is_valid_name;

use super::{Form, icon_button, paging, row, text_field};
use crate::document::{FieldChange, value_words};

impl Form<'_> {
    /// `operand_of` is the path of the field that the value is for, which gives the value its type.
    pub(super) fn free_value(&mut self, ui: &mut Ui, value: &Value, operand_of: Option<&str>) {
        let binding = self.binding.clone();
        if let Some(new) = self.edit_free(ui, value, operand_of.or(binding.as_deref())) {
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
                        } else if self.folds(value) {
                            "a list".into()
                        } else {
                            value_words(value)
                        };
                        ui.horizontal(|ui| ui.add(Label::new(RichText::new(text).weak()).truncate()));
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
        match (&self.binding, target) {
            (None, _) => kinds.push(("The value of a field", from_field("transform.position".into()))),
            (Some(_), Some(_)) => kinds.push(("Nothing", Value::Null)),
            (Some(_), None) => {}
        }
        let button = icon_button(ui, Icon::Ellipsis, &format!("What {} is", self.name()));
        egui::Popup::menu(&button)
            .show(|ui| {
                kinds.into_iter().filter(|(label, _)| ui.button(*label).clicked()).map(|(_, value)| value).last()
            })?
            .inner
    }

    /// The rows of what lies inside `value`.
    pub(super) fn free_members(&mut self, ui: &mut Ui, value: &Value) {
        let edited = match value {
            Value::Record(record) if record.get("from").is_none() => self.edit_members(ui, value, record),
            _ => self.edit_folded(ui, value),
        };
        if let Some(new) = edited {
            self.change(FieldChange::Set(new));
        }
    }

    /// The rows of a list or record that is too large for the editor beside its label.
    fn edit_folded(&mut self, ui: &mut Ui, value: &Value) -> Option<Value> {
        match value {
            _ if !self.folds(value) || own_type(value).is_some() => None,
            Value::Record(record) if record.get("from").is_none() => self.edit_members(ui, value, record),
            Value::List(items) => self.edit_items(ui, value, items),
            _ => None,
        }
    }

    /// A row for each named value in sight, and a row to add another. `record` is what `value` holds.
    fn edit_members(&mut self, ui: &mut Ui, value: &Value, record: &Record) -> Option<Value> {
        let mut edited: Option<Record> = None;
        let show = |form: &mut Self, ui: &mut Ui, page: Range<usize>| {
            let is_folded_away = page.is_empty() && !record.is_empty();
            for (key, member) in record.iter().skip(page.start).take(page.len()) {
                form.at(ui, key, |form, ui| {
                    let mut new = None;
                    row(ui, key, None, |ui| {
                        ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
                            if icon_button(ui, Icon::X, &format!("Remove {}", form.name())).clicked() {
                                edited.insert(record.clone()).remove(key);
                            }
                            new = form.edit_free(ui, member, None);
                        });
                    });
                    if let Some(new) = form.edit_folded(ui, member).or(new) {
                        edited.insert(record.clone()).set(key, new);
                    }
                });
            }
            if is_folded_away {
                return;
            }
            let added = text_field(ui, &format!("New value of {}", form.name()), "", "name of a new value", false);
            if let Some(key) = added.filter(|key| is_valid_name(key) && record.get(key).is_none()) {
                edited.get_or_insert_with(|| record.clone()).set(&key, Value::Int(0));
                paging::reveal(ui, &form.name(), record.len());
            }
        };
        ui.indent("members", |ui| self.paged(ui, value, show));
        edited.filter(|edited| edited != record).map(Value::Record)
    }

    /// A row for each item in sight. `items` is what `value` holds.
    fn edit_items(&mut self, ui: &mut Ui, value: &Value, items: &List) -> Option<Value> {
        let mut edited: Option<List> = None;
        let show = |form: &mut Self, ui: &mut Ui, page: Range<usize>| {
            for index in page {
                form.at(ui, index, |form, ui| {
                    let mut new = None;
                    row(ui, &index.to_string(), None, |ui| new = form.edit_free(ui, &items[index], None));
                    if let Some(new) = form.edit_folded(ui, &items[index]).or(new) {
                        edited.insert(items.clone()).items_mut()[index] = new;
                    }
                });
            }
        };
        ui.indent("items", |ui| self.paged(ui, value, show));
        edited.map(Value::List)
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
