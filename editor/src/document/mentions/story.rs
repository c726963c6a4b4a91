//! Finds the mentions in an Ink file: included files, fields, messages and icons.

use std::ops::Range;

use weft_engine::content::{ProjectFile, StoryFunction, StoryNameKind, asset_path, blank_ink_comments, story_names};
use weft_engine::template::{TemplateNameKind, names_in_template};

use super::mention::{Mention, MentionLocation, MentionRole};
use super::symbol::{Symbol, SymbolKind};
use crate::document::model::Model;

pub(super) fn scan(model: &Model, file: &ProjectFile, found: &mut dyn FnMut(Mention)) {
    let (text, story) = (file.text().unwrap_or_default(), model.story(file.path()));
    let mut report = |symbol: Symbol, role, range: Range<usize>| {
        found(Mention { symbol, role, location: MentionLocation::Script, range });
    };
    for name in story_names(text, |function| story.is_some_and(|story| story.own_functions.contains(function))) {
        let written = &text[name.range.clone()];
        match name.kind {
            StoryNameKind::Include => {
                if let Some(path) = model.included_story_file(file.path(), written) {
                    report(SymbolKind::Asset.named(&path), MentionRole::Use, name.range);
                }
            }
            StoryNameKind::Argument(StoryFunction::Send | StoryFunction::Emit) => {
                report(SymbolKind::Message.named(written), MentionRole::Sent, name.range);
            }
            StoryNameKind::Argument(_) => {
                let inner = written.strip_prefix("game.").unwrap_or(written);
                let steps: Vec<_> = inner.split('.').collect();
                let mut start = name.range.end - inner.len();
                for (step, symbol) in steps.iter().zip(model.resolve_field_path(&steps).0) {
                    if let Some(symbol) = symbol {
                        report(symbol, MentionRole::Use, start..start + step.len());
                    }
                    start += step.len() + 1;
                }
            }
        }
    }
    let uncommented = blank_ink_comments(text);
    for icon in names_in_template(&uncommented).into_iter().filter(|name| name.kind == TemplateNameKind::Icon) {
        let path = icon.text.trim_end_matches('\\');
        report(
            SymbolKind::Asset.named(&asset_path(path)),
            MentionRole::Use,
            icon.range.start..icon.range.start + path.len(),
        );
    }
}
