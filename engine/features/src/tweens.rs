//! Short changes over time. Each removes itself at its end, and sends `then` to its entity.

use glam::Vec2;
use weft_data::components::Transform;
use weft_data::schema::{Color, Name};
use weft_derive::{Component, Field};
use weft_sim::{Context, Registry};

use crate::physics::Travels;
use crate::{MOST_COUNTED, Sprite, Text};

#[derive(Field, Clone, Copy)]
pub enum Ease {
    Linear,
    In,
    Out,
    InOut,
}

impl Ease {
    fn at(self, part: f32) -> f32 {
        match self {
            Self::Linear => part,
            Self::In => part * part,
            Self::Out => part * (2.0 - part),
            Self::InOut => part * part * (3.0 - 2.0 * part),
        }
    }
}

/// Fades its sprite and text, and so its children, to an opacity.
#[derive(Component, Clone)]
#[component(group = "Effects")]
pub struct Fade {
    /// The opacity at the end.
    #[field(min = 0.0, max = 1.0)]
    pub to: f32,
    /// How long it takes.
    #[field(default = 0.5, min = 0.0, unit = "s")]
    pub seconds: f32,
    /// The message at the end.
    #[field(hint = Message)]
    pub then: Name,
    /// Removes the entity at the end.
    pub despawn: bool,
    #[field(runtime, name = "_from")]
    from: f32,
    #[field(runtime, name = "_updates", min = 0.0, max = MOST_COUNTED)]
    updates: i64,
}

/// Lights its entity and children up in one colour, which dies away.
#[derive(Component, Clone)]
#[component(group = "Effects", sync = All)]
pub struct Flash {
    /// Its alpha is the strength at the start.
    pub color: Color,
    /// How long it takes.
    #[field(default = 0.15, min = 0.0, unit = "s")]
    pub seconds: f32,
    /// The message at the end.
    #[field(hint = Message)]
    pub then: Name,
    #[field(runtime, name = "_updates", min = 0.0, max = MOST_COUNTED)]
    updates: i64,
    #[field(runtime, name = "_part")]
    part: f32,
}

impl Flash {
    pub(crate) fn glow(&self) -> Color {
        self.color.faded(1.0 - self.part)
    }
}

/// Moves its entity by an offset in a set time, on top of any other movement.
#[derive(Component, Clone)]
#[component(group = "Effects", requires(Transform))]
pub struct Slide {
    /// How far.
    #[field(min = -1e6, max = 1e6, unit = "px", hint = Path)]
    pub by: Vec2,
    /// How long it takes.
    #[field(default = 0.5, min = 0.0, unit = "s")]
    pub seconds: f32,
    /// Where it is slow.
    #[field(default = Ease::InOut)]
    pub ease: Ease,
    /// The message at the end.
    #[field(hint = Message)]
    pub then: Name,
    #[field(runtime, name = "_updates", min = 0.0, max = MOST_COUNTED)]
    updates: i64,
}

pub(crate) fn plugin(registry: &mut Registry) {
    registry.component::<Fade>();
    registry.component::<Flash>();
    registry.component::<Slide>();
    registry
        .system("tweens", |context| [fade, flash, slide].into_iter().for_each(|tween| tween(context)))
        .uses::<Fade>()
        .uses::<Flash>()
        .uses::<Slide>();
}

/// Counts an update, and returns how much of the whole was done before it and is done now.
fn advance(updates: &mut i64, total: i64) -> (f32, f32) {
    let part = |updates: i64| (updates as f32 / total.max(1) as f32).min(1.0);
    *updates += 1;
    (part(*updates - 1), part(*updates))
}

fn fade(context: &mut Context<'_>) {
    for (entity, mut fade) in
        context.world.iter::<&Fade>().map(|(entity, fade)| (entity, fade.clone())).collect::<Vec<_>>()
    {
        let (_, part) = advance(&mut fade.updates, context.updates_in(fade.seconds));
        let world = &mut *context.world;
        if fade.updates == 1 {
            let color = world
                .get::<Sprite>(entity)
                .map(|sprite| sprite.color)
                .or_else(|| world.get::<Text>(entity).map(|text| text.color));
            fade.from = color.unwrap_or_default().opacity();
        }
        let alpha = ((fade.from + (fade.to - fade.from) * part) * 255.0).round() as u8;
        world.get_mut::<Sprite>(entity).into_iter().for_each(|sprite| sprite.color.0[3] = alpha);
        world.get_mut::<Text>(entity).into_iter().for_each(|text| text.color.0[3] = alpha);
        if part < 1.0 {
            world.insert(entity, fade);
        } else if fade.despawn {
            world.despawn(entity);
        } else {
            world.remove::<Fade>(entity);
            context.messages.notify(entity, &fade.then);
        }
    }
}

fn flash(context: &mut Context<'_>) {
    let updates_in = context.update_counter();
    context.world.each::<&mut Flash>(|entity, flash| {
        let (before, now) = advance(&mut flash.updates, updates_in(flash.seconds));
        flash.part = before;
        if now == 1.0 {
            context.commands.remove::<Flash>(entity);
            context.messages.notify(entity, &flash.then);
        }
    });
}

fn slide(context: &mut Context<'_>) {
    let updates_in = context.update_counter();
    context.with_resource(|context, travels: &mut Travels| {
        context.world.each::<(&mut Slide, &mut Transform)>(|entity, (slide, transform)| {
            let (before, now) = advance(&mut slide.updates, updates_in(slide.seconds));
            let shift = slide.by * (slide.ease.at(now) - slide.ease.at(before));
            transform.position += shift;
            travels.add(entity, shift, transform.position);
            if now == 1.0 {
                context.commands.remove::<Slide>(entity);
                context.messages.notify(entity, &slide.then);
            }
        });
    });
}
