//! Text in the world or on the screen, with live fields, that can type itself out.

use glam::Vec2;
use weft_content::{Check, GAME_ID};
use weft_data::components::Transform;
use weft_data::draw::{Primitive, TextBlock};
use weft_data::ecs::World;
use weft_data::schema::{Color, Entity, FontPath, Name};
use weft_derive::{Component, Field};
use weft_sim::{Context, FieldPath, Registry, RenderContext, Subject};

use crate::appearance::Appearance;
use crate::condition::check_path;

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

/// Draws text. `{game.score.points}` or `{health.current}` shows a live field, and `{{` is a brace.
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
    /// Of the letters.
    pub color: Color,
    /// A shadow below the letters, unless it is clear.
    #[field(default = Color::CLEAR)]
    pub shadow: Color,
    /// Lines wrap at this width, unless it is 0.
    #[field(min = 0.0, unit = "px")]
    pub width: f32,
    /// Which side of the text lies at its position.
    pub(crate) align: Align,
    /// Which height of the text lies at its position.
    pub(crate) valign: VerticalAlign,
    /// Higher is drawn later.
    pub layer: i64,
    /// When off, the children are hidden too.
    #[field(default = true)]
    pub visible: bool,
    /// It types itself out at this pace, anew whenever it changes, and then gets `typed`. `skip` ends that early.
    #[field(min = 0.0, unit = "letters/s")]
    pub typing_speed: f32,
    /// Whether letters are still to come.
    #[field(runtime)]
    pub typing: bool,
    #[field(runtime, name = "_letters")]
    letters: f32,
    /// The text that `letters` counts in.
    #[field(runtime, name = "_begun", hint = Template)]
    begun: Name,
}

pub(crate) fn plugin(registry: &mut Registry) {
    registry.component::<Text>().check(Text::check).on("skip", |context, entity, _| {
        if let Some(text) = context.world.get_mut::<Text>(entity) {
            (text.letters, text.typing) = (f32::from(u16::MAX), text.typing || text.begun != text.text);
            text.begun = text.text.clone();
        }
    });
    registry.system("typing", type_letters).uses::<Text>();
    registry.render_system("text", draw).uses::<Transform>().uses::<Text>().uses::<crate::screen::Screen>();
}

/// `template` with each `{field}` replaced by what `field` gives for it.
fn interpolate(template: &str, mut field: impl FnMut(&str) -> Option<String>) -> String {
    let (mut result, mut rest) = (String::new(), template);
    while let Some(at) = rest.find(['{', '}']) {
        result += &rest[..at];
        let (brace, after) = rest[at..].split_at(1);
        let placeholder = after.split_once('}').filter(|_| brace == "{" && !after.starts_with('{'));
        match placeholder.and_then(|(path, after)| Some((field(path)?, after))) {
            Some((value, after)) => (result, rest) = (result + value.as_str(), after),
            None => (result, rest) = (result + brace, after.strip_prefix(brace).unwrap_or(after)),
        }
    }
    result + rest
}

impl Text {
    fn check(&self, check: &mut Check<'_>) {
        interpolate(&self.text, |path| {
            if path.contains('.') {
                check_path(path, "text", check);
            }
            None
        });
    }

    /// The components whose fields it shows.
    pub fn shown_components(&self) -> Vec<Name> {
        let mut names = Vec::new();
        interpolate(&self.text, |path| {
            names.extend(FieldPath::parse(path).map(|path| path.component.into()));
            None
        });
        names
    }

    fn resolved(&self, world: &World, top: &World, entity: Entity) -> String {
        interpolate(&self.text, |path| {
            let path = FieldPath::parse(path).ok()?;
            let mut value = match path.subject {
                Subject::This => path.read(world, entity)?,
                Subject::Game => path.read(top, top.find(GAME_ID)?)?,
                Subject::Other | Subject::Message => return None,
            };
            if path.subject == Subject::Game {
                top.unbind(&mut value)
            } else {
                world.unbind(&mut value)
            }
            Some(value.to_string())
        })
    }
}

fn type_letters(context: &mut Context<'_>) {
    let world = &*context.world;
    let busy = world
        .iter::<&Text>()
        .filter(|(_, text)| text.typing_speed > 0.0 && text.visible && (text.typing || text.begun != text.text));
    let lengths: Vec<_> =
        busy.map(|(entity, text)| (entity, text.resolved(world, world, entity).chars().count())).collect();
    for (entity, length) in lengths {
        let Some(text) = context.world.get_mut::<Text>(entity) else { continue };
        if text.begun != text.text {
            (text.begun, text.letters) = (text.text.clone(), 0.0);
        }
        text.letters += text.typing_speed * context.dt;
        text.typing = text.letters < length as f32;
        if !text.typing {
            context.messages.notify(entity, "typed");
        }
    }
}

fn draw(context: &mut RenderContext<'_>) {
    let (world, top, content) = (context.world, context.top, context.content);
    for (entity, text) in world.iter::<&Text>().filter(|(_, text)| text.visible) {
        let Some(mut look) = Appearance::of(context, entity) else { continue };
        let shown = match text.typing_speed > 0.0 && context.time() > 0.0 {
            true if text.begun != text.text => 0,
            true if text.typing => text.letters as usize,
            _ => usize::MAX,
        };
        let part = |place: u8| [0.5, 0.0, 1.0][usize::from(place)];
        let block = Box::new(TextBlock {
            text: text.resolved(world, top, entity).into(),
            font: text.font.0.as_ref().and_then(|path| content.asset(path)?.bytes().ok().cloned()),
            size: text.size,
            width: text.width,
            pivot: Vec2::new(part(text.align as u8), part(text.valign as u8)),
            shown,
        });
        if text.shadow != Color::CLEAR {
            let drop = look.placement.transform_vector2(Vec2::new(0.0, (text.size / 14.0).max(0.5)));
            look.placement.translation += drop;
            look.draw(context, text.layer, text.shadow.faded(text.color.opacity()), Primitive::Text(block.clone()));
            look.placement.translation -= drop;
        }
        look.draw(context, text.layer, text.color, Primitive::Text(block));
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
