//! Turns the literal text of a field into a key.

use unicode_normalization::UnicodeNormalization;
use weft_engine::template::{TemplatePiece, parse_template};

use crate::document::edits::Draft;
use crate::document::error::Edited;
use crate::document::model::Model;

/// Whether a template has words of its own, and no translation yet.
pub fn can_become_key(template: &str) -> bool {
    let tokens = parse_template(template);
    tokens.iter().any(|token| token.piece == TemplatePiece::Text && token.source.contains(char::is_alphabetic))
        && !tokens.iter().any(|token| matches!(token.piece, TemplatePiece::Translation(_)))
}

impl Model {
    /// A free key that is made of the first words of a template.
    pub fn key_for_text(&self, template: &str) -> String {
        const MAX_WORDS: usize = 4;
        let tokens = parse_template(template).into_iter().filter(|token| token.piece == TemplatePiece::Text);
        let text = Vec::from_iter(tokens.map(|token| token.source)).join(" ");
        let letters = text.nfkd();
        let plain: String = letters.filter(|letter| letter.is_ascii() && *letter != '\'').collect();
        let words = plain.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        let words = words.skip_while(|word| word.starts_with(|letter: char| letter.is_ascii_digit()));
        let stem = Vec::from_iter(words.take(MAX_WORDS)).join("-").to_lowercase();
        let stem = if stem.is_empty() { "text".into() } else { stem };
        let numbered = (2..u32::MAX).map(|number| format!("{stem}-{number}"));
        std::iter::once(stem.clone()).chain(numbered).find(|key| !self.defines_key(key)).unwrap_or_default()
    }
}

impl Draft {
    /// Adds a key that says what `template` does. Returns the template that shows the same through the key.
    pub fn add_key_of_template(&mut self, key: &str, template: &str) -> Edited<String> {
        let mut variables: Vec<(String, &str)> = Vec::new();
        let message = message_of_template(template, &mut variables);
        // Fluent drops the blanks around a text, so they stay in the field.
        let blanks = [' ', '\n'];
        let before = &template[..template.len() - template.trim_start_matches(blanks).len()];
        let after = &template[template.trim_end_matches(blanks).len()..];
        self.add_key(key, &message)?;
        let values: String = variables.iter().map(|(name, value)| format!(" {name}={value}")).collect();
        Ok(format!("{before}{{@{key}{values}}}{after}"))
    }
}

/// The template as Fluent writes it, with a variable for each placeholder. `variables` gets their names and values.
fn message_of_template<'a>(template: &'a str, variables: &mut Vec<(String, &'a str)>) -> String {
    let mut message = String::new();
    for token in parse_template(template) {
        match token.piece {
            TemplatePiece::Field(field) => {
                let last =
                    field.path.rsplit('.').find(|step| step.starts_with(|letter: char| letter.is_ascii_alphabetic()));
                message += &variable(last.unwrap_or("value"), token.source, variables);
            }
            TemplatePiece::Prompt(action) => message += &variable(action, token.source, variables),
            TemplatePiece::Tag(tag) if let Some(argument) = tag.argument => {
                message += &format!("[{}={}]", tag.kind.name(), message_of_template(argument, variables));
            }
            // A translation is read as a template in its turn, so a doubled brace stays so.
            TemplatePiece::Text if token.source == "{" || token.source == "}" => {
                message += &format!("{{\"{}\"}}", token.source.repeat(2));
            }
            TemplatePiece::Text if token.source == "[" && is_escaped(template, token.source) => message += "\\[",
            _ => {
                let quoted =
                    |letter: char| if "{}".contains(letter) { format!("{{\"{letter}\"}}") } else { letter.into() };
                message.extend(token.source.chars().map(quoted));
            }
        }
    }
    message
}

/// Whether a backslash stands before `part`, which is a slice of `template`.
fn is_escaped(template: &str, part: &str) -> bool {
    template[..part.as_ptr().addr() - template.as_ptr().addr()].ends_with('\\')
}

fn variable<'a>(stem: &str, placeholder: &'a str, variables: &mut Vec<(String, &'a str)>) -> String {
    let value = placeholder.trim_start_matches('{').trim_end_matches('}');
    let name = match variables.iter().find(|(_, known)| *known == value) {
        Some((name, _)) => name.clone(),
        None => {
            let is_taken = variables.iter().any(|(name, _)| name == stem);
            let name = if is_taken { format!("{stem}{}", variables.len() + 1) } else { stem.into() };
            variables.push((name.clone(), value));
            name
        }
    };
    format!("{{ ${name} }}")
}
