//! Tweens: short changes over time. Each removes itself when it ends, and sends `then` to its entity.

use glam::Vec2;
use weft_data::components::Transform;
use weft_data::motion::Easing;
use weft_data::schema::{Color, Name};
use weft_derive::Component;
use weft_sim::{Context, Registry};

use super::sprite::Sprite;
use super::text::Text;
use crate::MAX_COUNTER;
use crate::physics::SweptMoves;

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
    #[field(runtime, name = "_updates", min = 0.0, max = MAX_COUNTER)]
    updates: i64,
}

/// Lights its entity and children up in one colour, which dies away.
#[derive(Component, Clone)]
#[component(group = "Effects", sync = All)]
pub struct Flash {
    /// The colour of the flash. Its opacity is the strength at the start.
    pub color: Color,
    /// How long it takes.
    #[field(default = 0.15, min = 0.0, unit = "s")]
    pub seconds: f32,
    /// The message at the end.
    #[field(hint = Message)]
    pub then: Name,
    #[field(runtime, name = "_updates", min = 0.0, max = MAX_COUNTER)]
    updates: i64,
    #[field(runtime, name = "_part")]
    progress: f32,
}

impl Flash {
    /// The colour that is added to the entity in this tick.
    pub(crate) fn glow(&self) -> Color {
        self.color.faded(1.0 - self.progress)
    }
}

/// Moves its entity by an offset in a set time, on top of any other movement.
#[derive(Component, Clone)]
#[component(group = "Effects", requires(Transform))]
pub struct Slide {
    /// How far it moves.
    #[field(min = -1e6, max = 1e6, unit = "px", hint = Path)]
    pub by: Vec2,
    /// How long it takes.
    #[field(default = 0.5, min = 0.0, unit = "s")]
    pub seconds: f32,
    /// How it speeds up and slows down.
    #[field(default = Easing::InOut)]
    pub ease: Easing,
    /// The message at the end.
    #[field(hint = Message)]
    pub then: Name,
    #[field(runtime, name = "_updates", min = 0.0, max = MAX_COUNTER)]
    updates: i64,
}

pub(crate) fn plugin(registry: &mut Registry) {
    registry.component::<Fade>();
    registry.component::<Flash>();
    registry.component::<Slide>();
    registry.system("tweens", update).run_in_real_time().uses::<Fade>().uses::<Flash>().uses::<Slide>();
}

fn update(context: &mut Context<'_>) {
    fade(context);
    // An entity that a fade despawns gets no further flash or slide.
    context.commands.apply(context.world);
    flash(context);
    slide(context);
}

/// Counts an update, and returns the progress from 0 to 1 before and after it.
fn advance(updates: &mut i64, total: i64) -> (f32, f32) {
    let progress = |updates: i64| (updates as f32 / total.max(1) as f32).min(1.0);
    *updates += 1;
    (progress(*updates - 1), progress(*updates))
}

fn fade(context: &mut Context<'_>) {
    let updates_in = context.update_counter();
    context.due().each::<(&mut Fade, Option<&mut Sprite>, Option<&mut Text>)>(
        context.world,
        |entity, (fade, sprite, text)| {
            let (_, progress) = advance(&mut fade.updates, updates_in(fade.seconds));
            let colors = [sprite.map(|sprite| &mut sprite.color), text.map(|text| &mut text.color)];
            if fade.updates == 1 {
                fade.from = colors.iter().flatten().next().map_or_else(Color::default, |color| **color).opacity();
            }
            let alpha = ((fade.from + (fade.to - fade.from) * progress) * 255.0).round() as u8;
            for color in colors.into_iter().flatten() {
                color.0[3] = alpha;
            }
            if progress < 1.0 {
                return;
            }
            if fade.despawn {
                context.commands.despawn(entity);
            } else {
                context.commands.remove::<Fade>(entity);
                context.messages.notify(entity, &fade.then);
            }
        },
    );
}

fn flash(context: &mut Context<'_>) {
    let updates_in = context.update_counter();
    context.due().each::<&mut Flash>(context.world, |entity, flash| {
        let (before, now) = advance(&mut flash.updates, updates_in(flash.seconds));
        flash.progress = before;
        if now == 1.0 {
            context.commands.remove::<Flash>(entity);
            context.messages.notify(entity, &flash.then);
        }
    });
}

fn slide(context: &mut Context<'_>) {
    let updates_in = context.update_counter();
    context.with_resource(|context, swept_moves: &mut SweptMoves| {
        context.due().each::<(&mut Slide, &mut Transform)>(context.world, |entity, (slide, transform)| {
            let (before, now) = advance(&mut slide.updates, updates_in(slide.seconds));
            let shift = slide.by * (slide.ease.at(now) - slide.ease.at(before));
            transform.position += shift;
            swept_moves.add(entity, shift, transform.position);
            if now == 1.0 {
                context.commands.remove::<Slide>(entity);
                context.messages.notify(entity, &slide.then);
            }
        });
    });
}
