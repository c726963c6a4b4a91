//! The `text` component: text with live fields, that can type itself out. `ui::text_typing` types it, and
//! `render::text` draws it.

use weft_content::TranslationCall;
use weft_data::components::Transform;
use weft_data::draw::RichText;
use weft_data::schema::{Color, Entity, FontPath, Name};
use weft_data::template::{TemplateNameKind, names_in_template};
use weft_derive::{Component, Field};
use weft_sim::{Context, FieldPath, Message, Registry};

use crate::text::{TextScope, TypingProgress};

/// Draws text. `{game.score.points}`, `{hero.health.current}` or `{health.current}` shows a live field, and `{{` is a brace.
/// Markup such as `[color=#f80]hot[/color]`, `[b]bold[/b]` or `[wave]waves[/wave]` styles it.
#[derive(Component, Clone)]
#[component(group = "Basics", requires(Transform), sync = All)]
pub struct Text {
    /// What it says.
    #[field(hint = Template)]
    pub text: Name,
    /// A TrueType or OpenType file; with none, the game's `fonts` and the built-in font.
    pub font: FontPath,
    /// The height of the font.
    #[field(default = 16.0, min = 1.0, max = 1024.0, unit = "px")]
    pub size: f32,
    /// The colour of the letters.
    pub color: Color,
    /// A shadow below the letters, unless it is clear.
    #[field(default = Color::CLEAR, advanced)]
    pub shadow: Color,
    /// Lines wrap at this width, unless it is 0.
    #[field(min = 0.0, unit = "px")]
    pub width: f32,
    /// Which side of the text lies at its position.
    pub(crate) align: Align,
    /// Which height of the text lies at its position.
    #[field(advanced)]
    pub(crate) valign: VerticalAlign,
    /// A higher layer is drawn in front of a lower one.
    pub layer: i64,
    /// When off, the children are hidden too.
    #[field(default = true)]
    pub visible: bool,
    /// It types itself out at this pace, anew whenever it changes, and then gets `typed`. `skip` ends that early.
    #[field(min = 0.0, unit = "letters/s", advanced)]
    pub typing_speed: f32,
    /// Whether letters are still to come.
    #[field(runtime)]
    pub typing: bool,
    #[field(runtime, name = "_letters")]
    letters: f32,
    /// The text that `letters` counts in.
    #[field(runtime, name = "_begun", hint = Template)]
    typed_text: Name,
    /// It is split into pages of this many lines, unless this is 0.
    #[field(min = 0.0, max = 1000.0, advanced)]
    pub max_lines: i64,
    /// Which page is shown and typed, from 0.
    #[field(min = 0.0, advanced)]
    pub page: i64,
    /// How many pages it has, if it has `max_lines`.
    #[field(runtime)]
    pub pages: i64,
    /// The page that `letters` counts in.
    #[field(runtime, name = "_begun_page")]
    typed_page: i64,
    /// The seconds that are left of a pause in typing.
    #[field(runtime, name = "_pause")]
    pause: f32,
}

/// Which side of a text lies at its position.
#[derive(Field, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Align {
    Center,
    Left,
    Right,
}

/// Which height of a text lies at its position.
#[derive(Field, Clone, Copy, PartialEq, Eq)]
pub(crate) enum VerticalAlign {
    Center,
    Top,
    Bottom,
}

pub(crate) fn plugin(registry: &mut Registry) {
    registry.component::<Text>().on("skip", skip_typing);
}

impl Text {
    /// The names of the components whose fields the text shows.
    pub fn shown_components(&self) -> Vec<Name> {
        let mut names = Vec::new();
        for path in Self::placeholders(&self.text) {
            if let Ok(path) = FieldPath::parse(&path) {
                names.push(path.component.into());
                names.extend(path.of_hero(None).map(|of_hero| of_hero.component.into()));
            }
        }
        names
    }

    /// The field paths that a template shows.
    pub fn placeholders(template: &str) -> Vec<Name> {
        let mut paths = Vec::new();
        for name in names_in_template(template) {
            match name.kind {
                TemplateNameKind::Field => paths.push(name.text.into()),
                TemplateNameKind::Translation => {
                    paths.extend(
                        TranslationCall::parse(name.text).iter().flat_map(TranslationCall::fields).map(Name::from),
                    );
                }
                TemplateNameKind::Icon | TemplateNameKind::Action => {}
            }
        }
        paths
    }

    /// How many letters have been typed out, or `usize::MAX` for all.
    pub(crate) fn typed_letters(&self) -> usize {
        match self.typing_speed > 0.0 {
            true if self.has_changed() => 0,
            true if self.typing => self.letters as usize,
            _ => usize::MAX,
        }
    }

    /// The text with its live fields filled in. That is all of its pages.
    pub(crate) fn filled(&self, scope: &TextScope<'_>, entity: Entity) -> RichText {
        scope.fill(entity, &self.text)
    }

    /// Types it out from its start, even if it is the same as before.
    pub(crate) fn type_anew(&mut self) {
        (self.typed_text, self.typing) = (Name::default(), false);
    }

    /// Whether it has letters to type.
    pub(crate) fn is_busy(&self) -> bool {
        self.typing_speed > 0.0 && self.visible && (self.typing || self.has_changed())
    }

    /// Types on for `seconds`. `shown` is the page that it shows.
    pub(crate) fn type_on(&mut self, shown: &RichText, seconds: f32) {
        let mut progress = TypingProgress { letters: self.letters, pause: self.pause };
        if self.has_changed() {
            self.begin();
            progress = TypingProgress::start(shown);
        }
        progress.advance(shown, self.typing_speed, seconds);
        (self.letters, self.pause) = (progress.letters, progress.pause);
        self.typing = !progress.is_done(shown);
    }

    /// Whether the text or its page is another than the one that was last typed.
    fn has_changed(&self) -> bool {
        self.typed_text != self.text || self.typed_page != self.page
    }

    fn begin(&mut self) {
        self.typed_text = self.text.clone();
        self.typed_page = self.page;
        self.pause = 0.0;
    }
}

fn skip_typing(context: &mut Context<'_>, entity: Entity, _: &mut Message) {
    if let Some(text) = context.world.get_mut::<Text>(entity) {
        text.typing |= text.has_changed();
        text.begin();
        text.letters = f32::from(u16::MAX);
    }
}
