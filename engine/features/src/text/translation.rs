//! What `{@key name=game.some.field}` in a template shows.

use weft_content::{
    CallArgument, Check, KeySpelling, TextPiece, TranslatedText, TranslationCall, is_right_to_left, is_valid_key,
};
use weft_data::schema::{Name, Record, Value};
use weft_data::template::{NumberFormat, NumberMarks};

use super::fields::FieldView;
use crate::logic::check_path;

/// Keeps the direction of a value from reordering the text around it. No font needs a glyph for these.
const ISOLATE: [char; 2] = ['\u{2068}', '\u{2069}'];

/// Where the translations of one template get their values.
pub(super) struct Translator<'a> {
    pub fields: &'a FieldView<'a>,
    /// The code that the player has chosen.
    pub language: &'a str,
    /// The value at the path of a field.
    pub read: &'a dyn Fn(&str) -> Option<Value>,
    /// The name of an action's present control.
    pub control: &'a dyn Fn(&str) -> Option<String>,
}

impl Translator<'_> {
    /// What a placeholder shows, given all after its `@`. `None` if there is no such key.
    pub fn translate(&self, placeholder: &str) -> Option<TranslatedText> {
        let call = TranslationCall::parse(placeholder).ok()?;
        let value_of = |argument: &CallArgument<'_>| match argument {
            CallArgument::Field(field) => {
                let value = (self.read)(field.path)?;
                let format = field.format.and_then(|pattern| NumberFormat::parse(pattern).ok());
                let formatted = format.and_then(|format| format.apply(&value, NumberMarks::of_language(&self.shown())));
                Some(formatted.map_or(value, |text| text.as_str().into()))
            }
            CallArgument::Literal(value) => Some(value.clone()),
            CallArgument::Key(key) => Some(self.lookup(*key, &Record::default())?.to_string().as_str().into()),
            CallArgument::Control(action) => Some((self.control)(action)?.as_str().into()),
        };
        let values =
            call.arguments.iter().filter_map(|(name, argument)| Some((Name::from(*name), value_of(argument)?)));
        let mut text = self.lookup(call.key, &values.collect())?;
        for piece in &mut text.pieces {
            if let TextPiece::Value(value) = piece
                && self.runs_against_the_language(value)
            {
                *value = format!("{}{value}{}", ISOLATE[0], ISOLATE[1]);
            }
        }
        Some(text)
    }

    fn lookup(&self, key: KeySpelling<'_>, values: &Record) -> Option<TranslatedText> {
        let content = self.fields.content;
        let Some(path) = key.field else { return content.translate(self.language, key.start, values) };
        let end = (self.read)(path).filter(|value| *value != Value::Null).map(|value| value.to_string());
        let Some(end) = end.filter(|end| !end.is_empty()) else { return Some(TranslatedText::default()) };
        let key = format!("{}{end}", key.start);
        let as_key = || TranslatedText { pieces: vec![TextPiece::Value(key.clone())] };
        Some(content.translate(self.language, &key, values).unwrap_or_else(as_key))
    }

    fn shown(&self) -> Name {
        self.fields.content.translations().shown(self.language)
    }

    fn runs_against_the_language(&self, value: &str) -> bool {
        let is_leftward =
            |letter: char| matches!(letter, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}');
        let expected = is_right_to_left(&self.shown());
        value.chars().any(|letter| letter.is_alphabetic() && is_leftward(letter) != expected)
    }
}

/// Reports at `location` what is wrong with all after the `@` of a placeholder. `weft check` looks for its keys.
pub(super) fn check_translation(placeholder: &str, location: &str, check: &mut Check<'_>) {
    let call = match TranslationCall::parse(placeholder) {
        Ok(call) => call,
        Err(cause) => return check.warning(location, cause),
    };
    for key in call.keys().filter(|key| key.field.is_none() && !is_valid_key(key.start)) {
        let rule = "use the letters a to z, digits, `-` and `_`, and start with a letter";
        check.warning(location, format!("`{}` cannot be a key; {rule}", key.start));
    }
    for (_, argument) in &call.arguments {
        if let CallArgument::Field(field) = argument
            && let Some(Err(cause)) = field.format.map(NumberFormat::parse)
        {
            check.warning(location, cause.to_string());
        }
    }
    for path in call.fields() {
        if path.contains('.') {
            check_path(path, location, check);
        } else {
            check.warning(location, format!("`{path}` is not the path of a field; write a text in quotes"));
        }
    }
}
