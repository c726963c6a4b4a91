//! Values as text, in Rhai's spelling.

use std::fmt::{self, Write};

use weft_data::ecs::World;

use super::budget::{ALLOCATION_COST, MAX_TEXT_BYTES, MAX_VALUE_DEPTH, TEXT_BYTES_PER_OPERATION};
use super::error::{Failure, ScriptResult};
use super::types::ScriptCall;
use crate::value::{CallTarget, ScriptRange, ScriptValue};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum TextStyle {
    /// For a player: text has no quotes, and `()` is nothing.
    Plain,
    /// For a designer, and inside arrays and maps.
    Debug,
    Json,
}

/// Writes until its limit, and then fails.
struct Printer<'a> {
    text: String,
    max_bytes: usize,
    world: &'a World,
    is_too_deep: bool,
}

impl ScriptCall<'_, '_> {
    /// A value as `to_string` gives it.
    pub fn text_of(&mut self, value: &ScriptValue) -> ScriptResult<String> {
        self.print(value, TextStyle::Plain)
    }

    pub(crate) fn print(&mut self, value: &ScriptValue, style: TextStyle) -> ScriptResult<String> {
        let mut printer =
            Printer { text: String::new(), max_bytes: MAX_TEXT_BYTES, world: self.world(), is_too_deep: false };
        let result = printer.value(value, style, 0);
        let Printer { text, is_too_deep, .. } = printer;
        // Formatting a number is slow, and copying text is not.
        let cost =
            if matches!(value, ScriptValue::Text(_)) { text.len() / TEXT_BYTES_PER_OPERATION } else { text.len() * 4 };
        self.spend(ALLOCATION_COST + cost)?;
        match result {
            Ok(()) => Ok(text),
            Err(fmt::Error) if is_too_deep => Err(Failure::TooDeep(MAX_VALUE_DEPTH).into()),
            Err(fmt::Error) => Err(Failure::TextTooLong(MAX_TEXT_BYTES).into()),
        }
    }

    /// The start of a value's text. It counts as no operation, so that looking at a value changes nothing.
    pub(crate) fn preview(&self, value: &ScriptValue, style: TextStyle, max_bytes: usize) -> String {
        let mut printer = Printer { text: String::new(), max_bytes, world: self.world(), is_too_deep: false };
        if printer.value(value, style, 0).is_err() {
            printer.text.push('…');
        }
        printer.text
    }
}

impl Write for Printer<'_> {
    fn write_str(&mut self, more: &str) -> fmt::Result {
        let end = more.floor_char_boundary(self.max_bytes - self.text.len());
        self.text.push_str(&more[..end]);
        if end == more.len() { Ok(()) } else { Err(fmt::Error) }
    }
}

impl Printer<'_> {
    fn value(&mut self, value: &ScriptValue, style: TextStyle, depth: usize) -> fmt::Result {
        if depth > MAX_VALUE_DEPTH {
            self.is_too_deep = true;
            return Err(fmt::Error);
        }
        let world = self.world;
        match (value, style) {
            (ScriptValue::Unit | ScriptValue::Cell(_), TextStyle::Plain) => Ok(()),
            (ScriptValue::Unit | ScriptValue::Cell(_), TextStyle::Debug) => self.write_str("()"),
            (ScriptValue::Bool(value), _) => write!(self, "{}", value.get()),
            (ScriptValue::Int(number), _) => write!(self, "{number}"),
            (ScriptValue::Float(number), TextStyle::Plain) => self.float(number.get()),
            (ScriptValue::Float(number), _) if number.get().is_finite() || style == TextStyle::Debug => {
                write!(self, "{number:?}")
            }
            (ScriptValue::Text(text), TextStyle::Plain) => self.write_str(text),
            (ScriptValue::Text(text), _) => self.quoted(text, style),
            (ScriptValue::Array(_) | ScriptValue::List(_), _) => {
                let items = (0..).map_while(|index| Some((None, value.item(index, world)?)));
                self.list("[", items, "]", style, depth)
            }
            (ScriptValue::Map(members), _) => {
                let members = members.iter().map(|(name, value)| (Some(name.as_str()), value.clone()));
                self.list(if style == TextStyle::Json { "{" } else { "#{" }, members, "}", style, depth)
            }
            (ScriptValue::Record(record), _) => {
                let members =
                    record.iter().map(|(name, value)| (name.as_str(), ScriptValue::from_stored(value.clone(), world)));
                self.value(&ScriptValue::map(members), style, depth)
            }
            (ScriptValue::Unit | ScriptValue::Cell(_) | ScriptValue::Float(_), TextStyle::Json) => {
                self.write_str("null")
            }
            (ScriptValue::Vec2(vector), TextStyle::Json) => {
                self.value(&vector.get().to_array().into_iter().collect(), style, depth)
            }
            (_, TextStyle::Json) => {
                self.write_char('"')?;
                self.value(value, TextStyle::Plain, depth)?;
                self.write_char('"')
            }
            (ScriptValue::Float(number), _) => self.float(number.get()),
            (ScriptValue::Char(letter), _) => self.write_char(letter.get()),
            (ScriptValue::Vec2(vector), _) => write!(self, "vec2({}, {})", vector.get().x, vector.get().y),
            (ScriptValue::Entity(entity), _) => self.write_str(&world.id(entity.get()).unwrap_or_default()),
            (ScriptValue::Type(blueprint), _) => self.write_str(blueprint.type_name.as_deref().unwrap_or_default()),
            (ScriptValue::Range(range), _) => match **range {
                ScriptRange::Ints { start, end: i64::MAX, is_inclusive } => {
                    write!(self, "{start}..{}", if is_inclusive { "=" } else { "" })
                }
                ScriptRange::Ints { start, end, is_inclusive: false } => write!(self, "{start}..{end}"),
                ScriptRange::Ints { start, end, is_inclusive: true } => write!(self, "{start}..={end}"),
                ScriptRange::IntSteps(start, end, step) => write!(self, "range({start}, {end}, {step})"),
                ScriptRange::FloatSteps(start, end, step) => write!(self, "range({start:?}, {end:?}, {step:?})"),
            },
            (ScriptValue::Function(function), _) => match &function.target {
                CallTarget::Named { name, .. } => write!(self, "Fn({name})"),
                CallTarget::Closure(_) => self.write_str("Fn(closure)"),
            },
            (ScriptValue::Component(..) | ScriptValue::TypeComponent(..) | ScriptValue::Message, _) => {
                self.write_str(value.type_name())
            }
        }
    }

    fn float(&mut self, number: f32) -> fmt::Result {
        match number.abs() {
            0.0 => self.write_str("0.0"),
            size if !(1e-13..=1e13).contains(&size) => write!(self, "{number:e}"),
            size if size.fract() == 0.0 => write!(self, "{number}.0"),
            _ => write!(self, "{number}"),
        }
    }

    fn quoted(&mut self, text: &str, style: TextStyle) -> fmt::Result {
        if style == TextStyle::Json {
            write!(self, "{}", serde_json::Value::from(text))
        } else {
            write!(self, "{text:?}")
        }
    }

    fn list<'n>(
        &mut self,
        open: &str,
        entries: impl Iterator<Item = (Option<&'n str>, ScriptValue)>,
        close: &str,
        style: TextStyle,
        depth: usize,
    ) -> fmt::Result {
        let (comma, colon, inner) =
            if style == TextStyle::Json { (",", ":", style) } else { (", ", ": ", TextStyle::Debug) };
        self.write_str(open)?;
        for (index, (name, value)) in entries.enumerate() {
            if index > 0 {
                self.write_str(comma)?;
            }
            if let Some(name) = name {
                self.quoted(name, inner)?;
                self.write_str(colon)?;
            }
            self.value(&value, inner, depth + 1)?;
        }
        self.write_str(close)
    }
}
