//! Entities, fields and values in a designer's words, for History, dialogs and the status bar.

use indexmap::IndexSet;
use weft_engine::content::{PathSegment, is_editor_generated_id};
use weft_engine::prelude::*;

use super::edits::{FieldChange, FieldEdit};
use super::model::{EditScope, EditSubject, Model, stem};
use super::table::{TablePlan, count_text};

const MAX_TEXT_CHARS: usize = 24;

/// A change of one value, in words.
pub struct ChangeWords {
    /// Whose value it is and which, such as `coin 3: jump_height`.
    pub what: String,
    /// `None` if there was no single old value, or if the new one says enough.
    pub from: Option<String>,
    /// `None` if `what` tells the whole change.
    pub to: Option<String>,
}

impl ChangeWords {
    /// The change of a plain setting of `owner`.
    pub fn of_setting(owner: &str, name: &str, from: &Value, to: &Value) -> Self {
        Self::of_edit(owner, name, &[from], &FieldEdit::set(to.clone()), value_words)
    }

    /// What `edit` does to the field `name` of `owner`, which has the `values` now.
    pub fn of_edit(
        owner: &str,
        name: &str,
        values: &[&Value],
        edit: &FieldEdit,
        words: impl Fn(&Value) -> String,
    ) -> Self {
        let mut name = name.to_owned();
        let mut old: Vec<_> = values.iter().map(|&value| Some(value.clone())).collect();
        for step in &edit.path {
            let is_vector = matches!(old.first(), Some(Some(Value::Vec2(_))));
            let key = match step {
                PathSegment::Key(key) => key.as_str(),
                PathSegment::Index(axis) if is_vector => ["x", "y"][(*axis).min(1)],
                PathSegment::Index(index) => {
                    name += &format!(" #{}", index + 1);
                    old = old.into_iter().map(|value| value?.as_list()?.get(*index).cloned()).collect();
                    continue;
                }
            };
            name += &format!(".{key}");
            old = old.into_iter().map(|value| value?.part(key)).collect();
        }
        let whole = |what: String| Self { what, from: None, to: None };
        match &edit.change {
            FieldChange::Set(new @ Value::Bool(_)) => whole(format!("{owner}: {name} {}", words(new))),
            FieldChange::Set(new) => {
                let shared = old.first().and_then(Option::as_ref).filter(|_| old.iter().all(|other| *other == old[0]));
                Self { what: format!("{owner}: {name}"), from: shared.map(&words), to: Some(words(new)) }
            }
            FieldChange::Adjust(adjustment) => whole(format!("{owner}: {name} {adjustment}")),
            FieldChange::Insert(..) => whole(format!("{owner}: add to {name}")),
            FieldChange::Remove(index) => whole(format!("{owner}: remove #{} from {name}", index + 1)),
            FieldChange::Swap(..) => whole(format!("{owner}: reorder {name}")),
        }
    }
}

/// A number with as few decimals as a reader needs.
pub fn rounded_number(number: f32) -> String {
    let decimals = match number.abs() {
        100.0.. => 1,
        1.0.. => 2,
        _ => 3,
    };
    let text = format!("{number:.decimals$}");
    let text = text.trim_end_matches('0').trim_end_matches('.');
    if text == "-0" { "0".into() } else { text.into() }
}

/// A value in a few words.
pub fn value_words(value: &Value) -> String {
    match value {
        Value::Null => "none".into(),
        Value::Bool(is_on) => if *is_on { "on" } else { "off" }.into(),
        Value::Float(number) => rounded_number(*number),
        Value::Vec2(vector) => format!("({}, {})", rounded_number(vector.x), rounded_number(vector.y)),
        Value::Text(text) if text.is_empty() => "none".into(),
        Value::Text(text) => {
            let text = if text.starts_with("assets/") { stem(text).trim_end_matches(".json") } else { text };
            let end = text.char_indices().nth(MAX_TEXT_CHARS).map_or(text.len(), |(end, _)| end);
            format!("{}{}", text[..end].replace('\n', " "), if end < text.len() { "…" } else { "" })
        }
        Value::List(items) => match &items[..] {
            [] => "none".into(),
            [x, y] if x.as_number().and(y.as_number()).is_some() => format!("({}, {})", value_words(x), value_words(y)),
            [_] | [_, _] | [_, _, _] if items.iter().all(|item| item.as_text().is_some()) => {
                Vec::from_iter(items.iter().map(value_words)).join(", ")
            }
            _ => count_text(value),
        },
        Value::Record(record) => record.get("kind").map_or_else(|| count_text(value), value_words),
        Value::Cells(_) => "tiles".into(),
        _ => value.to_string(),
    }
}

impl Model {
    /// The name of one subject, or the count of several.
    pub fn label_of_all(&self, subjects: &[EditSubject]) -> String {
        match subjects {
            [only] => self.label(only).into(),
            many if many.iter().all(|subject| subject.as_type().is_some()) => format!("{} types", many.len()),
            many => format!("{} entities", many.len()),
        }
    }

    /// A field's name, after its component's if another component has a field of that name.
    pub fn field_label(&self, component: &str, field: &str) -> String {
        let is_namesake = |other: &FieldSchema| other.name == field && !other.runtime;
        let mut others = self.schemas.iter().filter(|schema| !schema.serves_as(component));
        let is_shared = others.any(|schema| schema.fields.iter().any(is_namesake));
        if is_shared && component != Transform::NAME { format!("{component}.{field}") } else { field.into() }
    }

    /// What `edit` does to a field of `subjects`.
    pub fn describe_edit(
        &self,
        subjects: &[EditSubject],
        component: &str,
        field: &str,
        edit: &FieldEdit,
    ) -> ChangeWords {
        let specs: Vec<_> = subjects.iter().filter_map(|subject| self.spec(subject)).collect();
        let values: Vec<_> = specs.iter().filter_map(|spec| spec.component(component)?.get(field)).collect();
        let words = |value: &Value| match (value, subjects.first()) {
            (Value::Link(id), Some(first)) => self.label(&first.scope.subject(id)).into(),
            _ => value_words(value),
        };
        ChangeWords::of_edit(&self.label_of_all(subjects), &self.field_label(component, field), &values, edit, words)
    }

    /// What a plan of the matrix does. `action` is its name, for a plan that has no simpler words.
    pub fn describe_plan(&self, action: &str, plan: &TablePlan) -> ChangeWords {
        let subjects: IndexSet<_> = plan.writes.iter().map(|(subject, ..)| subject.clone()).collect();
        let subjects = Vec::from_iter(subjects);
        let owner = self.label_of_all(&subjects);
        let columns: IndexSet<_> = plan.writes.iter().map(|(_, column, _)| column).collect();
        let value = plan
            .writes
            .first()
            .map(|(.., value)| value)
            .filter(|first| plan.writes.iter().all(|(.., other)| other == *first));
        let components = || match columns.len() {
            ..=3 => Vec::from_iter(columns.iter().map(|column| column.component.as_str())).join(", "),
            count => format!("{count} components"),
        };
        let are_components = columns.iter().all(|column| column.field.is_none());
        let only_field =
            columns.first().filter(|_| columns.len() == 1).and_then(|column| Some((column, column.field.as_ref()?)));
        let what = match (only_field, value) {
            (Some((column, field)), Some(value)) => {
                return self.describe_edit(&subjects, &column.component, field, &column.edit(value.clone()));
            }
            (Some((column, field)), None) => format!("{owner}: change {}", self.field_label(&column.component, field)),
            (None, Some(Value::Bool(true))) if are_components => format!("Add {} to {owner}", components()),
            (None, Some(_)) if are_components => format!("Remove {} from {owner}", components()),
            (None, _) if columns.len() <= 3 && columns.iter().all(|column| column.field.is_some()) => {
                let fields = columns.iter().filter_map(|it| Some(self.field_label(&it.component, it.field.as_ref()?)));
                format!("{owner}: change {}", Vec::from_iter(IndexSet::<_>::from_iter(fields)).join(", "))
            }
            _ => format!("{action}: {} values of {owner}", plan.writes.len()),
        };
        ChangeWords { what, from: None, to: None }
    }

    /// The name of the entity with this id: in the running game, or else in the only world that has one.
    pub fn label_of_id(&self, id: &str) -> Option<Name> {
        let label = |scope: EditScope| {
            let subject = scope.subject(id);
            self.spec(&subject).map(|_| self.label(&subject))
        };
        label(EditScope::Live).or_else(|| label(EditScope::Game)).or_else(|| {
            let mut labels = self.worlds.keys().cloned().map(EditScope::World).filter_map(label);
            labels.next().filter(|first| labels.all(|other| other == *first))
        })
    }

    /// A text of the engine, with names in place of the ids that no person has chosen.
    pub fn with_labels(&self, text: &str) -> String {
        let is_made_up = |id: &str| id.starts_with(['@', '~']) || is_editor_generated_id(id);
        replace_ids(text, |id| if is_made_up(id) { self.label_of_id(id) } else { None })
    }
}

/// Replaces each word of `text` for which `label` has a name.
pub fn replace_ids(text: &str, label: impl Fn(&str) -> Option<Name>) -> String {
    let ends_word = |letter: char| !letter.is_alphanumeric() && !matches!(letter, '@' | '~' | '_');
    let replace = |part: &str| {
        let word = part.trim_end_matches(ends_word);
        format!("{}{}", label(word).as_deref().unwrap_or(word), &part[word.len()..])
    };
    text.split_inclusive(ends_word).map(replace).collect()
}
