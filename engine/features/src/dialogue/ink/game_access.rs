//! What a story's `get`, `set`, `add`, `send` and `emit` do.

use bladeink::value_type::ValueType;
use weft_content::{InkStory, StoryFunction, encode_story_text};
use weft_data::schema::{Entity, Name, Record, Value, is_valid_name};
use weft_sim::{Context, FieldPath, Message, PathSubject};

use super::guards::MAX_TEXT_BYTES;
use super::journal::TalkJournal;
use super::lines::SpokenLine;
use crate::text::TextScope;

/// The game as a story sees it during a turn.
pub(in crate::dialogue) struct GameAccess<'a, 'w> {
    pub context: &'a mut Context<'w>,
    pub story: &'a InkStory,
    /// Whoever talks.
    pub subject: Entity,
    pub hero: Option<Entity>,
    /// Whether the story has done more than read.
    pub has_acted: bool,
    pub journal: TalkJournal,
}

impl GameAccess<'_, '_> {
    /// Carries out a call. The error is the cause, for a writer.
    pub(super) fn call(&mut self, function: StoryFunction, values: &[ValueType]) -> Result<Option<ValueType>, String> {
        let values: Vec<_> = values.iter().map(|value| self.to_game(value)).collect();
        let Some((Value::Text(name), values)) = values.split_first() else {
            return Err("the first value must be the name of a field or a message, in quotes".into());
        };
        let given = values.first().cloned().unwrap_or_default();
        if function != StoryFunction::Get {
            // An amount is no part of what an effect is, so a price that was paid stays paid when it is changed.
            let texts = Vec::from_iter(values.iter().filter_map(|value| value.as_text()));
            let has_happened = self.journal.is_behind();
            if !self.journal.pass_effect(format!("{function:?} {name} {texts:?}")) {
                return Err("the story now has other effects".into());
            } else if has_happened {
                return Ok(None);
            }
        }
        match function {
            StoryFunction::Get => {
                let answer = self.journal.earlier_answer(name).map_or_else(|| to_ink(name, &self.read(name)?), Ok)?;
                self.journal.note_read(name, &answer);
                return Ok(Some(answer));
            }
            StoryFunction::Set => self.write(name, &given)?,
            StoryFunction::Add => {
                let sum = sum(&self.read(name)?, &given);
                self.write(name, &sum.ok_or_else(|| format!("{} cannot be added to `{name}`", given.summary()))?)?;
            }
            StoryFunction::Send => {
                let message = self.compose(name, values)?;
                self.context.messages.send(self.subject, message);
            }
            StoryFunction::Emit => {
                let message = self.compose(name, values)?;
                self.context.messages.emit(message, "");
            }
        }
        self.has_acted = true;
        // The story's next `get` sees what the handlers have done.
        self.context.drain_queue();
        Ok(None)
    }

    /// The entity that a path is of, and the path within that.
    fn locate<'p>(&self, written: &'p str) -> Result<(Entity, FieldPath<'p>), String> {
        let path = FieldPath::parse(written)?;
        path.resolve(&self.context.content().schemas)?;
        if let Some(of_hero) = path.of_hero(self.context.world.schema(FieldPath::HERO)) {
            return Ok((self.hero.ok_or_else(|| format!("there is no hero to have `{written}`"))?, of_hero));
        }
        let holder = match path.subject {
            PathSubject::This => Some(self.subject),
            PathSubject::Game => self.context.game(),
            PathSubject::Other | PathSubject::Message => None,
        };
        Ok((holder.ok_or_else(|| format!("a story cannot reach `{written}`"))?, path))
    }

    fn read(&self, written: &str) -> Result<Value, String> {
        let (holder, path) = self.locate(written)?;
        let of_setting =
            || TextScope::of(self.context).fields.read(holder, written).filter(|_| written.starts_with("game."));
        let missing = || format!("there is no `{written}` to read{}", self.forgotten_prefix(written));
        let mut value = path.read(self.context.world, holder).or_else(of_setting).ok_or_else(missing)?;
        self.context.world.unbind(&mut value);
        Ok(value)
    }

    fn write(&mut self, written: &str, value: &Value) -> Result<(), String> {
        let (holder, path) = self.locate(written)?;
        let outcome = path.assign(self.context.world, holder, value);
        outcome.map_err(|cause| format!("`{written}` {cause}{}", self.forgotten_prefix(written)))
    }

    /// A hint, if whoever talks lacks the field and `game` or the hero has it.
    fn forgotten_prefix(&self, written: &str) -> String {
        let is_there =
            |path: &str| self.locate(path).is_ok_and(|(holder, path)| path.read(self.context.world, holder).is_some());
        let mut others = ["game", "hero"].into_iter().map(|prefix| format!("{prefix}.{written}"));
        let meant = others.find(|other| is_there(other)).filter(|_| !is_there(written));
        meant.map(|meant| format!(" (did you mean `{meant}`?)")).unwrap_or_default()
    }

    /// `values` are names and their values in turn.
    fn compose(&self, name: &str, values: &[Value]) -> Result<Message, String> {
        if !is_valid_name(name) {
            return Err(format!("`{name}` cannot name a message"));
        }
        let named = |pair: &[Value]| Some((Name::from(pair.first()?.as_text()?), pair.get(1)?.clone()));
        let data: Option<Record> = values.chunks(2).map(named).collect();
        let data = data.ok_or("each value of a message needs a name in quotes before it")?;
        Ok(Message::new(name).with_data(data).from(self.subject).with("other", self.hero))
    }

    fn to_game(&self, value: &ValueType) -> Value {
        match value {
            ValueType::Bool(value) => Value::Bool(*value),
            ValueType::Int(value) => Value::Int((*value).into()),
            ValueType::Float(value) => Value::Float(*value),
            ValueType::String(text) => SpokenLine::of_value(self.story, &text.string, &TextScope::of(self.context)),
            ValueType::List(list) => list.to_string().as_str().into(),
            ValueType::DivertTarget(path) => path.to_string().as_str().into(),
            ValueType::VariablePointer(_) => Value::Null,
        }
    }
}

fn to_ink(path: &str, value: &Value) -> Result<ValueType, String> {
    let whole = |number: i64| {
        let fitting = i32::try_from(number).ok().filter(|number| *number != i32::MIN);
        fitting.map(ValueType::Int).ok_or_else(|| format!("`{path}` is too large; Ink counts up to {}", i32::MAX))
    };
    let text = |text: &str| encode_story_text(&text[..text.floor_char_boundary(MAX_TEXT_BYTES)]).as_str().into();
    Ok(match value {
        Value::Bool(value) => ValueType::Bool(*value),
        Value::Int(number) => whole(*number)?,
        Value::Float(number) => ValueType::Float(*number),
        Value::List(items) => whole(items.len() as i64)?,
        Value::Null => text(""),
        Value::Text(name) | Value::Link(name) => text(name),
        _ => text(&value.to_string()),
    })
}

fn sum(present: &Value, more: &Value) -> Option<Value> {
    Some(match (present, more) {
        (Value::Int(present), Value::Int(more)) => Value::Int(present.saturating_add(*more)),
        (Value::Text(present), _) => {
            Some(format!("{present}{more}")).filter(|all| all.len() <= MAX_TEXT_BYTES)?.as_str().into()
        }
        _ => Value::Float(Some((present.as_number()? + more.as_number()?) as f32).filter(|sum| sum.is_finite())?),
    })
}
