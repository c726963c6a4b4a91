//! The `text` component: text with live fields, that can type itself out. `render::text` draws it.

use weft_content::{Check, TranslationCall};
use weft_data::components::Transform;
use weft_data::draw::RichText;
use weft_data::schema::{Color, Entity, FontPath, Name};
use weft_derive::{Component, Field};
use weft_sim::{Context, FieldPath, Message, Registry};

use crate::text::{TextScope, check_template, interpolate};

/// Draws text. `{game.score.points}`, `{hero.health.current}` or `{health.current}` shows a live field, and `{{` is a brace.
#[derive(Component, Clone)]
#[component(group = "Basics", requires(Transform), sync = All)]
pub struct Text {
    /// What it says.
    #[field(hint = Template)]
    pub text: Name,
    /// A TrueType or OpenType file; with none, the built-in font.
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
    registry.component::<Text>().check(Text::check).on("skip", skip_typing);
    registry.system("typing", type_letters).run_in_real_time().uses::<Text>();
}

impl Text {
    fn check(&self, check: &mut Check<'_>) {
        check_template(&self.text, "text", check);
    }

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
        interpolate(template, |path| {
            match path.strip_prefix('@').map(TranslationCall::parse) {
                Some(call) => paths.extend(call.iter().flat_map(TranslationCall::fields).map(Name::from)),
                None => paths.push(path.into()),
            }
            None
        });
        paths
    }

    /// How many letters have been typed out, or `usize::MAX` for all.
    pub(crate) fn typed_letters(&self) -> usize {
        match self.typing_speed > 0.0 {
            true if self.typed_text != self.text => 0,
            true if self.typing => self.letters as usize,
            _ => usize::MAX,
        }
    }

    /// The text with its live fields filled in.
    pub(crate) fn filled(&self, scope: &TextScope<'_>, entity: Entity) -> RichText {
        scope.fill(entity, &self.text)
    }
}

fn skip_typing(context: &mut Context<'_>, entity: Entity, _: &mut Message) {
    if let Some(text) = context.world.get_mut::<Text>(entity) {
        text.letters = f32::from(u16::MAX);
        text.typing |= text.typed_text != text.text;
        text.typed_text = text.text.clone();
    }
}

fn type_letters(context: &mut Context<'_>) {
    let world = &*context.world;
    // Two passes: a text can show the fields of another, and only those that are typing may count as changed.
    let busy = world
        .iter::<&Text>()
        .filter(|(_, text)| text.typing_speed > 0.0 && text.visible && (text.typing || text.typed_text != text.text))
        .filter(|(entity, _)| context.dt_of(*entity) > 0.0);
    let lengths: Vec<_> =
        busy.map(|(entity, text)| (entity, text.filled(&TextScope::of(context), entity).chars().count())).collect();
    for (entity, length) in lengths {
        let Some(text) = context.world.get_mut::<Text>(entity) else { continue };
        if text.typed_text != text.text {
            text.typed_text = text.text.clone();
            text.letters = 0.0;
        }
        text.letters += text.typing_speed * context.dt;
        text.typing = text.letters < length as f32;
        if !text.typing {
            context.messages.notify(entity, "typed");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fields_are_filled_in_and_doubled_braces_are_braces() {
        let fill = |template| interpolate(template, |path| (path == "a.b").then(|| "7".into()));
        assert_eq!(fill("{{{a.b}}} {unknown} {{a.b}} {"), "{7} {unknown} {a.b} {");
    }
}
