//! Reads a written value as a field's type, laid over the value that the layers below gave.

use std::sync::PoisonError;

use glam::Vec2;
use weft_data::schema::{AssetKind, Cells, Color, Field, FieldSchema, FieldType, Formula, Name, Record, Value};

use super::keyed_lists::merge_items;
use super::reader::ValueReader;
use crate::diagnostic::suggestion;
use crate::files::{FileRole, asset_path, split_addon};

impl ValueReader<'_> {
    /// Reads a Rust type through its schema.
    pub fn parse<T: Field>(&mut self, written: &Value) -> Option<T> {
        let field = FieldSchema::new("this", T::field_type());
        T::from_value(&self.value(&field, written, &field.default)?)
    }

    /// Reads a number or a vector that must lie from `min` to `max`. Messages call the value `name`.
    pub fn parse_bounded<T: Field>(&mut self, name: &str, written: &Value, min: f64, max: f64) -> Option<T> {
        let field = FieldSchema { min: Some(min), max: Some(max), ..FieldSchema::new(name, T::field_type()) };
        T::from_value(&self.value(&field, written, &field.default)?)
    }

    /// Lays the members of `written` over `record`. A member that is wrong keeps the value from below.
    pub fn overlay(&mut self, owner: &str, fields: &[FieldSchema], written: &Record, record: &mut Record) {
        for (key, value) in written.iter() {
            self.at(key, |reader| match FieldSchema::find(fields, key) {
                Some((_, field)) if field.runtime => {
                    reader.warn_at_key(format!("`{key}` is set by the running game, so this value is ignored"));
                }
                // Where a file has both names, the current name is the later edit.
                Some((_, field)) if field.name != *key && written.get(&field.name).is_some() => {
                    reader.warn_at_key(format!(
                        "`{key}` is the old name of `{}`, which is also written; remove it",
                        field.name
                    ));
                }
                Some((_, field)) => {
                    if let Some(value) = reader.value(field, value, record.get(&field.name).unwrap_or(&field.default)) {
                        record.set(&field.name, value);
                    }
                }
                None if key == "doc" || key == "kind" && record.get("kind").is_some() => {}
                None => {
                    let near = suggestion(key, fields.iter().filter(|field| !field.runtime).map(|field| &field.name));
                    reader.warn_at_key(format!("`{owner}` has no field `{key}`{near}"));
                }
            });
        }
        self.check_knot(fields, written, record);
    }

    /// Reads a value of `field`. A record or a variant takes its unwritten members from `below`.
    pub fn value(&mut self, field: &FieldSchema, written: &Value, below: &Value) -> Option<Value> {
        if field.computed && Formula::stands_in(written) {
            return Some(written.clone());
        }
        let value = self.value_of_type(field, written, below)?;
        if matches!(
            field.ty,
            FieldType::Int
                | FieldType::Float
                | FieldType::Vec2
                | FieldType::Enum(_)
                | FieldType::Color
                | FieldType::Asset(_)
        ) {
            self.record_respelling(written, &value);
        }
        Some(value)
    }

    fn value_of_type(&mut self, field: &FieldSchema, written: &Value, below: &Value) -> Option<Value> {
        match (&field.ty, written) {
            (FieldType::Any, _) if has_non_finite_number(written) => {
                self.fail("this holds a number that is not finite")
            }
            (FieldType::Any, _)
            | (FieldType::Bool, Value::Bool(_))
            | (FieldType::Text, Value::Text(_))
            | (FieldType::Cells, Value::Cells(_))
            | (FieldType::Asset(_) | FieldType::Entity | FieldType::Type | FieldType::World, Value::Null) => {
                Some(written.clone())
            }
            (FieldType::Bool, _) => self.expected("true or false", written),
            (FieldType::Text, _) => self.expected("text in quotes", written),
            (FieldType::Cells, _) => self.cells(written).map(Value::Cells),
            (FieldType::Int, _) => self.int(field, written).map(Value::Int),
            (FieldType::Float, _) => self.float(field, written).map(Value::Float),
            (FieldType::Vec2, _) => self.vector(field, written).map(Value::Vec2),
            (FieldType::Enum(cases), _) => self.one_of(written, cases.iter()).cloned().map(Value::Text),
            (FieldType::Color, _) => match written.as_text().and_then(Color::parse) {
                Some(color) => Some(Value::Color(color)),
                None => self.expected("a colour such as \"#ffcc00\"", written),
            },
            (FieldType::Asset(kind), _) => self.asset(*kind, written).map(Value::Text),
            (FieldType::Entity, _) => self.text(written).map(Value::Link),
            (FieldType::Type, _) => self.type_name(written).map(Value::Text),
            (FieldType::World, _) => self.world_name(written).map(Value::Text),
            (FieldType::List(item), Value::List(items)) if let Some(key) = &field.key => {
                let read = |reader: &mut Self, value: &Value, below: &Value| reader.value(item, value, below);
                Some(merge_items(self, key, items, below.as_list().unwrap_or_default(), &item.default, read))
            }
            (FieldType::List(item), _) => {
                let read = |reader: &mut Self, value| {
                    Some(reader.value(item, value, &item.default).unwrap_or_else(|| item.default.clone()))
                };
                Some(Value::List(self.items(written, read)?.into_iter().collect()))
            }
            (FieldType::Record(fields), _) => {
                let Some(written) = written.as_record() else {
                    let members = Vec::from_iter(fields.iter().map(|member| format!("`{}`", member.name))).join(", ");
                    return self.expected(&format!("an object in {{ }} with {members}"), written);
                };
                let mut record = below.as_record()?.clone();
                self.overlay(&field.name, fields, written, &mut record);
                Some(Value::Record(record))
            }
            (FieldType::Variant(cases), _) => self.variant(cases, written, below.as_record()?).map(Value::Record),
        }
    }

    fn cells(&mut self, written: &Value) -> Option<Cells> {
        let mut cells = Cells::default();
        self.members(written, |reader, key, run| {
            if let Some(run) = reader.text(run)
                && let Err(error) = cells.add_run(key, &run)
            {
                reader.error(error.to_string());
            }
        })?;
        Some(cells)
    }

    fn variant(&mut self, cases: &[(Name, Vec<FieldSchema>)], written: &Value, below: &Record) -> Option<Record> {
        let written = self.record(written)?;
        let kind_below = below.get("kind")?;
        let kinds = cases.iter().map(|(kind, _)| kind);
        let kind = self.at("kind", |reader| reader.one_of(written.get("kind").unwrap_or(kind_below), kinds))?;
        let (_, fields) = cases.iter().find(|(case, _)| case == kind)?;
        let is_same = kind_below.as_text() == Some(kind);
        let mut record = if is_same { below.clone() } else { FieldSchema::variant_defaults(kind, fields) };
        self.overlay(kind, fields, written, &mut record);
        Some(record)
    }

    /// The case that `written` names, in any letter case.
    pub fn one_of<'c, C: AsRef<str>>(
        &mut self,
        written: &Value,
        cases: impl Iterator<Item = &'c C> + Clone,
    ) -> Option<&'c C> {
        let text = written.as_text().unwrap_or_default();
        if let Some(exact) = cases.clone().find(|case| case.as_ref() == text) {
            return Some(exact);
        }
        if let Some(case) = cases.clone().find(|case| case.as_ref().to_lowercase() == text.to_lowercase()) {
            self.record_respelling(written, &case.as_ref().into());
            return Some(case);
        }
        let all: Vec<_> = cases.clone().map(|case| format!("`{}`", case.as_ref())).collect();
        self.fail(format!("`{written}` is not one of {}{}", all.join(", "), suggestion(text, cases)))
    }

    fn int(&mut self, field: &FieldSchema, written: &Value) -> Option<i64> {
        let whole = |number: f64| (number.fract() == 0.0 && number.abs() < 9e18).then_some(number as i64);
        let number = match written {
            Value::Int(number) => Some(*number),
            Value::Text(text) => text.trim().parse().ok().or_else(|| whole(text.trim().parse().ok()?)),
            _ => written.as_number().and_then(whole),
        };
        let number = number.or_else(|| self.expected("a whole number", written))?;
        self.in_range(field, number as f64, written).map(|()| number)
    }

    fn float(&mut self, field: &FieldSchema, written: &Value) -> Option<f32> {
        let number = match written {
            Value::Float(number) => Some(*number),
            Value::Int(number) => Some(*number as f32),
            Value::Text(text) => text.trim().parse().ok(),
            _ => None,
        };
        let has_comma = written.as_text().is_some_and(|text| text.replacen(',', ".", 1).trim().parse::<f32>().is_ok());
        let what = match number {
            None if has_comma => "a number with a decimal point, not a decimal comma",
            Some(_) => "a finite number",
            None => "a number",
        };
        let number = number.filter(|number| number.is_finite()).or_else(|| self.expected(what, written))?;
        // Bounds are compared as floats, or a written 0.1 would fall short of a minimum of 0.1.
        let at_bound = [field.min, field.max].into_iter().flatten().any(|bound| bound as f32 == number);
        if at_bound { Some(number) } else { self.in_range(field, f64::from(number), written).map(|()| number) }
    }

    fn in_range(&mut self, field: &FieldSchema, number: f64, written: &Value) -> Option<()> {
        match (field.min, field.max) {
            (Some(min), _) if number < min => {
                self.fail(format!("`{}` must be at least {min}, but is {written}", field.name))
            }
            (_, Some(max)) if number > max => {
                self.fail(format!("`{}` must be at most {max}, but is {written}", field.name))
            }
            _ => Some(()),
        }
    }

    fn vector(&mut self, field: &FieldSchema, written: &Value) -> Option<Vec2> {
        let (x, y) = match (written.as_list(), written.get("x").zip(written.get("y"))) {
            (Some([x, y]), _) => {
                (self.at(0, |reader| reader.float(field, x)), self.at(1, |reader| reader.float(field, y)))
            }
            (_, Some((x, y))) => {
                (self.at("x", |reader| reader.float(field, x)), self.at("y", |reader| reader.float(field, y)))
            }
            (Some([_, _, _] | [_, _, _, _]), _) => {
                return self.expected("two numbers as [x, y], with no decimal comma", written);
            }
            _ => return self.expected("two numbers as [x, y]", written),
        };
        Some(Vec2::new(x?, y?))
    }

    /// The canonical path of an asset that exists and is of this kind.
    pub fn asset(&mut self, kind: AssetKind, written: &Value) -> Option<Name> {
        let path = asset_path(&self.text(written)?);
        let is_missing = !self.index.assets.contains_key(path.as_str());
        if is_missing
            && let Some(known) = self.index.assets.keys().find(|known| known.to_lowercase() == path.to_lowercase())
        {
            self.fail(format!("the asset `{path}` is written in the wrong letter case, which not every system forgives; it is `{known}`"))
        } else if is_missing {
            let near = suggestion(&path, self.index.assets.keys());
            let advice = if near.is_empty() && !path.starts_with("assets/") {
                "; assets live in the folder `assets`"
            } else {
                &near
            };
            self.fail(format!("there is no asset `{path}`{advice}"))
        } else if kind.accepts(&path) {
            self.record_asset_use(&path);
            Some(path)
        } else {
            self.fail(format!(
                "`{path}` does not fit here; this takes a file that ends in {}",
                kind.extensions().join(" or ")
            ))
        }
    }

    /// A use is what makes an unusable asset an error, and what makes a file of no known kind part of the game.
    fn record_asset_use(&mut self, path: &str) {
        let index = self.index;
        let file = &index.assets[path];
        // A sheet or tileset is itself unusable if its image is, and so matters only where it is used.
        let is_in_asset = split_addon(self.file().path()).1.starts_with("assets/");
        if !is_in_asset && let Some(cause) = index.unusable.get(path) {
            self.error(format!("this asset cannot be used. {cause}"));
        } else if !file.role().is_read_by_game() && self.file().role() == FileRole::Json {
            index.extra_assets.lock().unwrap_or_else(PoisonError::into_inner).insert(file.path().clone());
        }
    }

    /// The current name of a type that exists.
    pub fn type_name(&mut self, written: &Value) -> Option<Name> {
        let name = self.text(written)?;
        let index = self.index;
        index
            .type_name(&name)
            .cloned()
            .or_else(|| self.fail(format!("there is no type `{name}`{}", suggestion(&name, index.types.keys()))))
    }

    /// The current name of a world that exists.
    pub fn world_name(&mut self, written: &Value) -> Option<Name> {
        let name = self.text(written)?;
        let index = self.index;
        index
            .world_name(&name)
            .cloned()
            .or_else(|| self.fail(format!("there is no world `{name}`{}", suggestion(&name, index.worlds.keys()))))
    }
}

fn has_non_finite_number(value: &Value) -> bool {
    match value {
        Value::Float(number) => !number.is_finite(),
        Value::List(items) => items.iter().any(has_non_finite_number),
        Value::Record(record) => record.values().any(has_non_finite_number),
        _ => false,
    }
}
