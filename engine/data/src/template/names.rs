//! Finds what a template names, for checks and renames.

use std::ops::Range;

use super::parse::{TemplatePiece, parse_template};

/// What a name in a template stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TemplateNameKind {
    /// The path of a field.
    Field,
    /// The path of an icon's image or sheet.
    Icon,
    /// An input action.
    Action,
    /// All after the `@` of a translation: its key and its values.
    Translation,
}

/// A name in a template.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TemplateName<'a> {
    /// What it stands for.
    pub kind: TemplateNameKind,
    /// The name.
    pub text: &'a str,
    /// Its bytes in the template.
    pub range: Range<usize>,
}

/// All that `template` names, in order.
pub fn names_in_template(template: &str) -> Vec<TemplateName<'_>> {
    let mut found = Vec::new();
    collect(template, &mut found);
    let located = |(kind, text): (TemplateNameKind, &str)| {
        let start = text.as_ptr().addr() - template.as_ptr().addr();
        let range = start..start + text.len();
        TemplateName { kind, text: &template[range.clone()], range }
    };
    found.into_iter().map(located).collect()
}

/// The paths of the icons in a text that need not be a template, such as the source of a script.
pub fn icons_in(text: &str) -> impl Iterator<Item = TemplateName<'_>> {
    text.match_indices("[icon=").filter_map(|(start, _)| {
        let end = start + 1 + text[start + 1..].find(['[', ']', '\n'])?;
        let name = names_in_template(&text[start..=end]).into_iter().next()?;
        let range = start + name.range.start..start + name.range.end;
        (name.kind == TemplateNameKind::Icon).then_some(TemplateName { range, ..name })
    })
}

fn collect<'a>(template: &'a str, found: &mut Vec<(TemplateNameKind, &'a str)>) {
    for token in parse_template(template) {
        match token.piece {
            TemplatePiece::Field(field) => found.push((TemplateNameKind::Field, field.path)),
            TemplatePiece::Prompt(action) => found.push((TemplateNameKind::Action, action)),
            TemplatePiece::Translation(call) => found.push((TemplateNameKind::Translation, call)),
            TemplatePiece::Tag(tag) | TemplatePiece::Unpaired(tag) => {
                if let Some(path) = tag.icon_path() {
                    found.push((TemplateNameKind::Icon, path));
                }
                if let Some(argument) = tag.argument {
                    collect(argument, found);
                }
            }
            TemplatePiece::Text | TemplatePiece::UnknownTag(_) => {}
        }
    }
}
