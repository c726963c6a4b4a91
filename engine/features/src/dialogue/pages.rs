//! Splits a line into the pages that fit its box.

use weft_content::Content;
use weft_data::draw::{RichText, SpanStyle, TextBlock, TextIcon};
use weft_data::schema::{Entity, Name};
use weft_data::template::inert;
use weft_sim::Context;

use super::state::TalkPage;
use crate::text::TextScope;
use crate::ui::layout::{Layout, LayoutCache, styled_text};
use crate::visual::Text;

/// The pages of `template` in the text of the entity `line`.
pub(super) fn paginate(context: &mut Context<'_>, line: Entity, template: &Name, lines: usize) -> Vec<TalkPage> {
    // With all of it in the box, a box that fits its text is as wide as it can get.
    let Some(text) = context.world.get_mut::<Text>(line) else { return Vec::new() };
    let before = std::mem::replace(&mut text.text, template.clone());
    let whole = text.clone();
    let scope = TextScope::of(context);
    let room = LayoutCache::default().arrange(&scope, context.view(), false).get(line).map(|room| room.size.x);
    let padding = context.world.get::<Layout>(line).map_or(0.0, |layout| 2.0 * layout.padding.x);
    let width = match room.map(|room| (room - padding).max(1.0)) {
        Some(room) if whole.width > 0.0 => room.min(whole.width),
        room => room.unwrap_or(whole.width),
    };
    let mut pages = Vec::new();
    let mut start = 0;
    for page in (TextBlock { width, ..styled_text(&scope, line, &whole, room.is_some()).0 }).pages(lines) {
        pages.push(TalkPage { start, template: as_template(context.content(), &page) });
        start += page.len() as i64 + 1;
    }
    if let Some(text) = context.world.get_mut::<Text>(line) {
        text.text = before;
    }
    pages
}

/// A template that shows `text` wherever it is filled in.
pub(super) fn as_template(content: &Content, text: &RichText) -> Name {
    let spans = text.spans();
    let mut template = inert(&text[..spans.first().map_or(text.len(), |first| first.start)]).into_owned();
    for (index, span) in spans.iter().enumerate() {
        if span.pause > 0.0 {
            template += &format!("[pause={}]", span.pause.min(MAX_PAUSE));
        }
        let tags = tags_of(&span.style);
        template.extend(tags.iter().map(|(name, argument)| format!("[{name}{argument}]")));
        match &span.icon {
            Some(icon) => template.extend(icon_tag(content, icon)),
            None => template += &inert(&text[span.start..spans.get(index + 1).map_or(text.len(), |next| next.start)]),
        }
        template.extend(tags.iter().map(|(name, _)| format!("[/{name}]")));
    }
    template.into()
}

/// The most seconds that one tag takes.
const MAX_PAUSE: f32 = 100.0;

fn tags_of(style: &SpanStyle) -> Vec<(&'static str, String)> {
    let amount = |amount: f32, usual: f32| (amount != usual).then(|| format!("={amount}"));
    let tags = [
        ("color", style.color.map(|color| format!("={color}"))),
        ("b", style.is_bold.then(String::new)),
        ("i", style.is_italic.then(String::new)),
        ("wave", amount(style.wave, 0.0)),
        ("shake", amount(style.shake, 0.0)),
        ("speed", amount(style.speed, 1.0)),
    ];
    tags.into_iter().filter_map(|(name, argument)| Some((name, argument?))).collect()
}

fn icon_tag(content: &Content, icon: &TextIcon) -> Option<String> {
    let frames = content.sheets().iter().filter(|(_, sheet)| std::sync::Arc::ptr_eq(&sheet.image, &icon.image));
    let frames = frames.filter_map(|(path, sheet)| {
        Some((path, (0..sheet.frame_count()).find(|&frame| sheet.frame(frame) == icon.source)?))
    });
    frames.min().map(|(path, frame)| format!("[icon={path}#{frame}]"))
}
