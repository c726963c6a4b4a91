//! Finds the mistakes in a template before Play.

use weft_content::{Check, Content, Diagnostic, asset_path, suggestion};
use weft_data::draw::{FontStack, RichText, TextBlock};
use weft_data::schema::FieldType;
use weft_data::template::{
    MarkupEffect, MarkupKind, MarkupTag, NumberFormat, ShownField, TemplateNameKind, TemplatePiece, TemplateToken,
    names_in_template, parse_template,
};

use super::translation::check_translation;
use crate::logic::check_path;

/// A warning names this many of the characters that no font has.
const MAX_NAMED_CHARACTERS: usize = 5;

/// Reports at `location` what is wrong with a template, as far as the schemas tell.
pub(crate) fn check_template(template: &str, location: &str, check: &mut Check<'_>) {
    if template.len() > RichText::MAX_BYTES {
        let text = format!("a text shows at most {} bytes, and this has {}", RichText::MAX_BYTES, template.len());
        return check.warning(location, text);
    }
    for token in parse_template(template) {
        match token.piece {
            TemplatePiece::Field(field) => check_field(field, location, check),
            TemplatePiece::Translation(call) => check_translation(call, location, check),
            TemplatePiece::Tag(MarkupTag { argument: Some(argument), .. }) if argument.contains('{') => {
                check_template(argument, location, check);
            }
            _ => check_markup(&token, location, check),
        }
    }
}

fn check_markup(token: &TemplateToken<'_>, location: &str, check: &mut Check<'_>) {
    match token.piece {
        TemplatePiece::Tag(MarkupTag { kind, argument: Some(argument), .. }) if !argument.contains('{') => {
            if let Err(error) = kind.effect(Some(argument)) {
                check.warning(location, format!("the tag `{}` does nothing here: {error}", kind.name()));
            }
        }
        TemplatePiece::Unpaired(tag) => {
            let (written, name) = (token.source, tag.kind.name());
            let fault = if tag.is_end { "closes nothing".into() } else { format!("has no `[/{name}]` after it") };
            let advice = "if that is meant, put a backslash before it";
            check.warning(location, format!("`{written}` {fault}, so it is shown as it is; {advice}"));
        }
        TemplatePiece::UnknownTag(name) => check.warning(location, unknown_tag(name)),
        _ => {}
    }
}

fn check_field(field: ShownField<'_>, location: &str, check: &mut Check<'_>) {
    let schema = check_path(field.path, location, check);
    let Some(pattern) = field.format else { return };
    if let Err(error) = NumberFormat::parse(pattern) {
        check.warning(location, error.to_string());
    } else if schema.is_some_and(|schema| !matches!(schema.ty, FieldType::Int | FieldType::Float | FieldType::Any)) {
        check.warning(location, format!("`{}` is no number, so the format `{pattern}` does nothing", field.path));
    }
}

fn unknown_tag(name: &str) -> String {
    let Some(kind) = MarkupKind::nearest(name) else {
        let names = MarkupKind::ALL.map(|kind| format!("`{}`", kind.name())).join(", ");
        return format!("there is no tag `{name}`, so it is shown as it is; the tags are {names}");
    };
    let example = match kind {
        MarkupKind::Color => "[color=#f80]..[/color]",
        MarkupKind::Bold => "[b]..[/b]",
        MarkupKind::Italic => "[i]..[/i]",
        MarkupKind::Wave => "[wave]..[/wave]",
        MarkupKind::Shake => "[shake]..[/shake]",
        MarkupKind::Speed => "[speed=2]..[/speed]",
        MarkupKind::Pause => "[pause=0.5]",
        MarkupKind::Icon => "[icon=assets/coin.png]",
    };
    format!("`{name}` is written as no tag is, so it is shown as it is; did you mean `{example}`?")
}

/// Whether the project's images, actions, translations or fonts decide if the template is sound.
pub(crate) fn depends_on_project(template: &str) -> bool {
    names_in_template(template).iter().any(|name| name.kind != TemplateNameKind::Field)
        || !TextBlock::missing_characters(template, &FontStack::default()).is_empty()
}

/// Reports at `location` each icon and action of a template that the project lacks, and the characters that none of
/// `fonts` has.
pub(crate) fn check_against_project(
    template: &str,
    content: &Content,
    fonts: &FontStack,
    location: &str,
    check: &mut Check<'_>,
) {
    let mut shown = String::new();
    for token in parse_template(template) {
        check_names(&token.piece, content, location, check);
        if matches!(token.piece, TemplatePiece::Text) {
            shown += token.source;
        }
    }
    if let Some((_, warning)) = missing_glyphs(&shown, fonts) {
        check.warning(location, warning);
    }
}

/// What is wrong with the markup, icons and prompts of a text whose braces are those of another language, such as
/// Fluent or Ink. The diagnostics have no place yet.
pub(crate) fn markup_problems(text: &str, content: &Content) -> Vec<Diagnostic> {
    if !text.contains('[') && !text.contains("{key:") {
        return Vec::new();
    }
    // Their braces hold whole sentences, whose tags count too.
    let mut text = text.replace("{key:", "\0").replace('{', "{{").replace('\0', "{key:");
    text.truncate(text.floor_char_boundary(RichText::MAX_BYTES));
    Check::collect(&content.schemas, |check| {
        for token in parse_template(&text) {
            check_markup(&token, "", check);
            check_names(&token.piece, content, "", check);
        }
    })
}

/// The byte of the first character that none of `fonts` has, and a warning that names such characters.
pub(crate) fn missing_glyphs(text: &str, fonts: &FontStack) -> Option<(usize, String)> {
    let missing = TextBlock::missing_characters(text, fonts);
    let first = text.find(*missing.first()?)?;
    let named = missing.iter().take(MAX_NAMED_CHARACTERS);
    let mut list = Vec::from_iter(named.map(|&letter| format!("`{letter}` (U+{:04X})", u32::from(letter)))).join(", ");
    if missing.len() > MAX_NAMED_CHARACTERS {
        list += &format!(" and {} more", missing.len() - MAX_NAMED_CHARACTERS);
    }
    Some((
        first,
        format!("no font has a glyph for {list}, so a box is shown; add a font that does to the game's `fonts`"),
    ))
}

fn check_names(piece: &TemplatePiece<'_>, content: &Content, location: &str, check: &mut Check<'_>) {
    match *piece {
        TemplatePiece::Tag(tag) => check_icon(tag, content, location, check),
        TemplatePiece::Prompt(action) if !content.game.actions.contains_key(action) => {
            let near = suggestion(action, content.game.actions.keys());
            check.warning(location, format!("there is no action `{action}`{near}"));
        }
        _ => {}
    }
}

fn check_icon(tag: MarkupTag<'_>, content: &Content, location: &str, check: &mut Check<'_>) {
    let Some(path) = tag.icon_path().map(asset_path) else { return };
    let Some(sheet) = content.sheet(&path) else {
        let text = match content.asset_error(&path) {
            Some(cause) => format!("this icon cannot be used. {cause}"),
            None => format!("there is no image `{path}` for this icon{}", suggestion(&path, content.sheets().keys())),
        };
        return check.error(location, text);
    };
    if let Ok(MarkupEffect::Icon(_, frame)) = tag.kind.effect(tag.argument)
        && !(0..sheet.frame_count()).contains(&frame)
    {
        let last = sheet.frame_count() - 1;
        check.warning(location, format!("`{path}` has no frame {frame}; its frames are 0 to {last}"));
    }
}
