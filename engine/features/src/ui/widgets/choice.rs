//! One of several values, which the player steps through.

use weft_content::Check;
use weft_data::draw::RichText;
use weft_data::schema::{Entity, FieldSchema, FieldType, Hint, Name, Value};
use weft_derive::{Component, Field};
use weft_sim::{Context, FieldPath};

use super::button::Button;
use super::value::set_value;
use crate::text::{FieldView, TextScope};
use crate::ui::fields::{check_binding, schema_at};

/// One of several options, which a click, `left` and `right` step through. It gets `changed`.
#[derive(Component, Clone)]
#[component(group = "Interface", requires(Button), sync = All)]
pub struct Choice {
    /// The field that it shows and changes.
    #[field(hint = Field)]
    pub field: Name,
    /// What it offers. With none, the cases of its field, or for a language those of the project.
    pub options: Vec<ChoiceOption>,
    /// The value that is chosen, which follows `field`. With none, the first option shows.
    pub value: Value,
}

/// One thing that a choice offers.
#[derive(Field, Clone)]
pub struct ChoiceOption {
    /// What the player reads. With none, the value.
    #[field(hint = Template)]
    pub label: Name,
    /// What is written. With none, the label.
    pub value: Value,
}

/// What a choice offers now.
pub(crate) struct OfferedOptions {
    pub options: Vec<(Value, RichText)>,
    /// `None` if the value is none of the options.
    pub chosen: Option<usize>,
    value: Value,
}

impl OfferedOptions {
    pub fn shown_label(&self) -> RichText {
        self.chosen.map_or_else(|| RichText::plain(&self.value.to_string()), |index| self.options[index].1.clone())
    }
}

impl ChoiceOption {
    fn written_value(&self) -> Value {
        if self.value == Value::Null { Value::Text(self.label.clone()) } else { self.value.clone() }
    }
}

impl Choice {
    pub(super) fn check(&self, check: &mut Check<'_>) {
        check_binding(&self.field, "field", "", |_| true, check);
        let field = FieldPath::parse(&self.field).ok().and_then(|path| path.resolve(check.schemas()).ok()?);
        let has_cases =
            |field: &FieldSchema| matches!(field.ty, FieldType::Enum(_)) || field.hint == Some(Hint::Language);
        if self.options.is_empty() && field.as_ref().is_some_and(|field| !has_cases(field)) {
            check.warning(
                "options",
                format!("it has nothing to choose from; list the values that `{}` can have", self.field),
            );
        }
        for (index, option) in self.options.iter().enumerate() {
            if let Some(Err(cause)) = field.as_ref().map(|field| field.fit(&option.written_value())) {
                check.warning(&format!("options.{index}.value"), format!("`{}` {cause}", self.field));
            }
        }
    }

    fn shown(&self, fields: &FieldView<'_>, entity: Entity) -> Value {
        fields.read(entity, &self.field).unwrap_or_else(|| self.value.clone())
    }

    pub(super) fn followed(&self, fields: &FieldView<'_>, entity: Entity) -> Option<Self> {
        let value = match self.shown(fields, entity) {
            Value::Null if self.field.is_empty() => self.options.first()?.written_value(),
            value => value,
        };
        (value != self.value).then(|| Self { value, ..self.clone() })
    }

    pub fn offered(&self, scope: &TextScope<'_>, entity: Entity) -> OfferedOptions {
        let field = schema_at(scope.fields.content, &self.field);
        let is_language = field.as_ref().is_some_and(|field| field.hint == Some(Hint::Language));
        let named = |(value, name): (Name, Name)| (Value::Text(value), RichText::plain(&name));
        let listed = |option: &ChoiceOption| {
            let written = option.written_value();
            let label = match option.label.as_str() {
                "" => RichText::plain(&written.to_string()),
                label => scope.fill(entity, label),
            };
            (field.as_ref().and_then(|field| field.fit(&written).ok()).unwrap_or(written), label)
        };
        let options: Vec<_> = match field.as_ref().map(|field| &field.ty) {
            _ if !self.options.is_empty() => self.options.iter().map(listed).collect(),
            _ if is_language => scope.languages().into_iter().map(named).collect(),
            Some(FieldType::Enum(cases)) => cases.iter().map(|case| named((case.clone(), readable(case)))).collect(),
            _ => Vec::new(),
        };
        let value = if is_language { Value::Text(scope.language()) } else { self.shown(&scope.fields, entity) };
        let is_same = |other: &Value| {
            *other == value || other.as_number().is_some_and(|number| Some(number) == value.as_number())
        };
        let chosen = options.iter().position(|(other, _)| is_same(other));
        let first = (value == Value::Null && !options.is_empty()).then_some(0);
        OfferedOptions {
            chosen: chosen.or(first),
            options,
            value: if value == Value::Null { "".into() } else { value },
        }
    }

    /// Goes to the next option, or to the one before if `sign` is negative. The last is followed by the first.
    pub fn step_by(&self, context: &mut Context<'_>, entity: Entity, sign: f32) {
        let OfferedOptions { options, chosen, .. } = self.offered(&TextScope::of(context), entity);
        let count = options.len();
        let next = chosen.map_or(0, |index| (index + if sign < 0.0 { count - 1 } else { 1 }) % count);
        if let Some((value, _)) = options.into_iter().nth(next).filter(|_| chosen != Some(next)) {
            set_value::<Self>(context, entity, &self.field, value);
        }
    }
}

/// `very_hard` as `Very hard`.
pub(crate) fn readable(case: &str) -> Name {
    let mut letters = case.chars().map(|letter| if letter == '_' { ' ' } else { letter });
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
