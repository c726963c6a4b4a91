//! How a template asks for a translation: `{@key name=game.some.field}`.

use std::ops::Range;

use weft_data::schema::Value;
use weft_data::template::ShownField;

/// The inside of a placeholder that starts with `@`. Each text in it is a part of that placeholder.
#[derive(Clone, Debug, PartialEq)]
pub struct TranslationCall<'a> {
    /// What is to be translated.
    pub key: KeySpelling<'a>,
    /// The variables, each with its name.
    pub arguments: Vec<(&'a str, CallArgument<'a>)>,
}

/// A key as a template writes it: `door`, or `item-(loot.id)`, which ends in the value of a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KeySpelling<'a> {
    /// The key, or with a field its start.
    pub start: &'a str,
    /// The path of the field.
    pub field: Option<&'a str>,
}

/// The value of a variable.
#[derive(Clone, Debug, PartialEq)]
pub enum CallArgument<'a> {
    /// A field, perhaps with a format.
    Field(ShownField<'a>),
    /// A number, or a text in quotes.
    Literal(Value),
    /// Another translation, as in `item=@sword`.
    Key(KeySpelling<'a>),
    /// The present control of an action, as in `button=key:jump`.
    Control(&'a str),
}

impl<'a> KeySpelling<'a> {
    fn parse(text: &'a str) -> Self {
        let (start, field) = text
            .strip_suffix(')')
            .and_then(|text| text.split_once('('))
            .map_or((text, None), |(start, field)| (start, Some(field)));
        Self { start, field }
    }
}

impl<'a> TranslationCall<'a> {
    /// Reads what follows the `@`. The error says what is wrong, for a designer.
    pub fn parse(text: &'a str) -> Result<Self, String> {
        let (key, mut rest) = split_word(text);
        if key.is_empty() {
            return Err("a key must follow `@`, as in `{@hello}`".into());
        }
        let mut arguments = Vec::new();
        while !rest.is_empty() {
            let named = rest.split_once('=').map(|(name, value)| (name.trim_end(), value.trim_start()));
            let Some((name, value)) =
                named.filter(|(name, value)| !name.is_empty() && !name.contains(' ') && !value.is_empty())
            else {
                return Err(format!("`{rest}` is not a variable with a value, such as `count=game.score.points`"));
            };
            let (argument, after) = match value.chars().next().filter(|first| ['"', '\''].contains(first)) {
                Some(quote) => {
                    let quoted = value[1..].split_once(quote);
                    let (inside, after) = quoted.ok_or_else(|| format!("the quote after `{name}=` is never closed"))?;
                    (CallArgument::Literal(inside.into()), after.trim_start_matches(is_gap))
                }
                None => {
                    let (word, after) = split_word(value);
                    (CallArgument::parse(word), after)
                }
            };
            arguments.push((name.trim_start_matches('$'), argument));
            rest = after;
        }
        Ok(Self { key: KeySpelling::parse(key), arguments })
    }

    /// The key, and those among the arguments.
    pub fn keys(&self) -> impl Iterator<Item = KeySpelling<'a>> + '_ {
        let inner = self.arguments.iter().filter_map(|(_, argument)| match argument {
            CallArgument::Key(key) => Some(*key),
            _ => None,
        });
        std::iter::once(self.key).chain(inner)
    }

    /// The paths of all fields that it reads.
    pub fn fields(&self) -> impl Iterator<Item = &'a str> + '_ {
        let shown = self.arguments.iter().filter_map(|(_, argument)| match argument {
            CallArgument::Field(field) => Some(field.path),
            _ => None,
        });
        self.keys().filter_map(|key| key.field).chain(shown)
    }

    /// The actions whose controls it shows.
    pub fn actions(&self) -> impl Iterator<Item = &'a str> + '_ {
        self.arguments.iter().filter_map(|(_, argument)| match argument {
            CallArgument::Control(action) => Some(*action),
            _ => None,
        })
    }

    /// The bytes that `part`, a text of a call that was read from `whole`, has in `whole`.
    pub fn range_of(part: &str, whole: &str) -> Range<usize> {
        let start = part.as_ptr().addr() - whole.as_ptr().addr();
        start..start + part.len()
    }
}

impl<'a> CallArgument<'a> {
    fn parse(word: &'a str) -> Self {
        if let Some(key) = word.strip_prefix('@') {
            Self::Key(KeySpelling::parse(key))
        } else if let Some(action) = word.strip_prefix("key:") {
            Self::Control(action)
        } else if let Ok(number) = word.parse() {
            Self::Literal(Value::Int(number))
        } else if let Some(number) = word.parse().ok().filter(|number: &f32| number.is_finite()) {
            Self::Literal(Value::Float(number))
        } else {
            let (path, format) = word.split_once(':').map_or((word, None), |(path, format)| (path, Some(format)));
            Self::Field(ShownField { path, format })
        }
    }
}

fn is_gap(letter: char) -> bool {
    letter.is_whitespace() || letter == ','
}

fn split_word(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    let (word, rest) = text.split_at(text.find(char::is_whitespace).unwrap_or(text.len()));
    // A comma may stand between two variables, and also inside the format of a number.
    (word.trim_end_matches(','), rest.trim_start_matches(is_gap))
}

/// Each well-formed translation in a template.
pub fn translation_calls(template: &str) -> impl Iterator<Item = TranslationCall<'_>> {
    let placeholders = template.split("{{").flat_map(|part| part.split('{').skip(1));
    placeholders.filter_map(|rest| TranslationCall::parse(rest.split_once('}')?.0.strip_prefix('@')?).ok())
}
