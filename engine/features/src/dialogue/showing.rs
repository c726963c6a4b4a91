//! Brings the box up to date with a talk. That is done in each tick, so the box follows the language, the size of
//! text, the view and the wording of the story.

use smol_str::format_smolstr;
use weft_data::components::Transform;
use weft_data::draw::{Sound, TextBlock};
use weft_data::schema::{Entity, Name};
use weft_sim::Context;
use xxhash_rust::xxh3::xxh3_64;

use super::components::{SpeakerLook, TalkRole, TalkStyle};
use super::ink::SpokenLine;
use super::pages::{as_template, paginate};
use super::parts::{self, part_of};
use super::ready_made;
use super::state::{TalkProgress, adjust};
use crate::logic::TalkRequest;
use crate::text::TextScope;
use crate::ui::layout::styled_text;
use crate::visual::Text;

/// The share of the view's height that a page may take.
const MAX_PAGE_HEIGHT: f32 = 0.35;

/// A talk for the length of an update.
pub(super) struct ActiveTalk {
    /// The entity that has the request.
    pub holder: Entity,
    /// With no link to an entity that is gone.
    pub request: TalkRequest,
    pub progress: TalkProgress,
    pub style: TalkStyle,
    /// The seat that turns the pages. With none, all do.
    pub reader: Option<u8>,
    /// Whether a page has begun in this update.
    pub is_new_page: bool,
}

impl ActiveTalk {
    /// The entity that paths with no prefix are of.
    pub fn subject(&self) -> Entity {
        self.request.owner.unwrap_or(self.holder)
    }

    fn part(&self, context: &Context<'_>, role: TalkRole) -> Option<Entity> {
        part_of(context.world, self.progress.root?, role)
    }

    /// The entity that shows the page, while letters are still to come.
    pub fn typing_line(&self, context: &Context<'_>) -> Option<Entity> {
        let is_typing = |line: &Entity| context.world.get::<Text>(*line).is_some_and(Text::is_busy);
        self.part(context, TalkRole::Line).filter(is_typing)
    }

    /// What the story has put out, in the player's language.
    fn spoken(&self, context: &Context<'_>, output: &str) -> SpokenLine {
        let story = self.request.story.0.as_ref().and_then(|path| context.content().story(path));
        story.map_or_else(SpokenLine::default, |story| SpokenLine::of(story, output, &TextScope::of(context)))
    }

    pub fn line(&self, context: &Context<'_>) -> SpokenLine {
        if self.request.story.0.is_some() {
            return self.spoken(context, &self.progress.line);
        }
        let TalkRequest { text, speaker, .. } = &self.request;
        let names = Vec::from_iter((!speaker.is_empty()).then(|| speaker.clone()));
        SpokenLine { text: text.to_string(), speaker: speaker.to_string(), names, mood: Name::default() }
    }

    /// `template` with the fields of this talk's owner filled in.
    fn filled(&self, context: &Context<'_>, template: &str) -> Name {
        as_template(context.content(), &TextScope::of(context).fill(self.subject(), template))
    }

    pub fn show(&mut self, context: &mut Context<'_>) -> Result<(), String> {
        let root = match self.progress.root.filter(|&root| context.world.contains(root)) {
            Some(root) => root,
            None => parts::open(context, &self.style, self.request.owner)?,
        };
        self.progress.root = Some(root);
        let spoken = self.line(context);
        let look = SpeakerLook::of(context.world, self.request.owner, &spoken.names, &spoken.mood);
        let name = self.filled(context, &spoken.speaker);
        parts::show_speaker(context, root, &name, &look);
        let line = self.part(context, TalkRole::Line).ok_or("the talk box has lost its line")?;
        let lines = self.lines_on_page(context, root, line);
        let has_line = !spoken.text.is_empty() || self.progress.choices.is_empty();
        self.fit(context, root, lines, has_line);
        self.show_page(context, line, lines, &spoken.text, &look);

        if let Some(path) = look.sound.0.as_ref().or(self.style.sound.0.as_ref()).filter(|_| self.is_new_page) {
            context.play(Sound::effect(path, 1.0, 1.0));
        }
        let is_typed = self.typing_line(context).is_none();
        let offered = self.progress.choices.iter().filter(|_| is_typed && self.progress.is_at_last_page());
        let labels: Vec<_> =
            offered.map(|choice| self.filled(context, &self.spoken(context, &choice.text).text)).collect();
        parts::show_marker(context, root, is_typed && labels.is_empty());
        parts::show_choices(context, root, &labels, self.reader)?;
        // The choices may have come or gone just now.
        self.fit(context, root, lines, has_line);
        Ok(())
    }

    fn fit(&self, context: &mut Context<'_>, root: Entity, lines: usize, has_line: bool) {
        if self.style.box_type.0.is_none() {
            ready_made::fit(context, root, &self.style, lines, has_line);
        }
    }

    fn lines_on_page(&self, context: &Context<'_>, root: Entity, line: Entity) -> usize {
        let scale = context.world.get::<Transform>(root).map_or(1.0, |own| own.scale.y.abs());
        let line_height = text_size(context, line) * scale * TextBlock::LINE_HEIGHT;
        let fitting = (MAX_PAGE_HEIGHT * context.view().y / line_height) as usize;
        (self.style.lines as usize).min(if self.style.box_type.0.is_none() { fitting } else { usize::MAX }).max(1)
    }

    fn show_page(&mut self, context: &mut Context<'_>, line: Entity, lines: usize, text: &str, look: &SpeakerLook) {
        let (language, view, size) = (TextScope::of(context).language(), context.view(), text_size(context, line));
        let whole = self.filled(context, text);
        let cause = format!("{whole} {view} {size} {lines} {:?} {language}", look.portrait.0);
        let paged_for = format_smolstr!("{:x}", xxh3_64(cause.as_bytes()));
        let progress = &mut self.progress;
        if progress.paged_for != paged_for {
            progress.pages = paginate(context, line, &whole, lines);
            progress.paged_for = paged_for;
        }
        if progress.language != language {
            (progress.language, progress.read) = (language, 0);
        }

        let page = progress.pages.get(progress.page_index()).map(|page| page.template.clone()).unwrap_or_default();
        let (speed, is_new) = (self.style.typing_speed, self.is_new_page);
        let is_reworded = context.world.get::<Text>(line).is_some_and(|text| text.text != page) && !is_new;
        let is_wanted = |text: &Text| !is_new && !is_reworded && text.typing_speed == speed;
        adjust(context, line, is_wanted, |text| {
            (text.text, text.typing_speed) = (page, speed);
            text.type_anew();
        });
        if is_reworded {
            context.messages.notify(line, "skip");
        }
    }
}

fn text_size(context: &Context<'_>, line: Entity) -> f32 {
    context.world.get::<Text>(line).map_or(1.0, |text| styled_text(&TextScope::of(context), line, text, true).0.size)
}
