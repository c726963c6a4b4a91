//! Plays the animations of a sprite's sheet.

use weft_derive::{Component, Field};

use super::condition::{Condition, Scope, check_conditions};
use super::physics::{Facing, Platformer, Topdown};
use super::{Motion, Sprite};
use crate::content::suggestion;
use crate::ecs::World;
use crate::schema::{Entity, Name};
use crate::sim::{Context, Message, Registry};

/// Sets its sprite's frame. `play` (with `animation`) shows one once; at the end of one that does not loop, or that
/// was played so, the entity gets `animation_end` (with `animation`).
#[derive(Component, Clone)]
#[component(group = "Effects", requires(Sprite))]
pub struct Animator {
    /// What is shown when no state fits.
    #[field(hint = Animation)]
    pub animation: Name,
    /// The first whose conditions hold is shown.
    pub states: Vec<State>,
    /// A factor on the sheet's pace.
    #[field(default = 1.0, min = 0.0, max = 100.0)]
    pub speed: f32,
    /// Mirrors the sprite while the entity faces left.
    pub face: bool,
    /// What is being shown.
    #[field(runtime)]
    pub current: Name,
    /// `current` was started by `play`.
    #[field(runtime, name = "_once")]
    is_once: bool,
    /// Frames since `current` began; negative until the first is shown.
    #[field(runtime, name = "_progress", min = -1.0, max = 1e6)]
    progress: f32,
}

#[derive(Field, Clone)]
pub struct State {
    /// Of the sprite's sheet.
    #[field(hint = Animation)]
    animation: Name,
    /// All of these must hold.
    r#if: Vec<Condition>,
}

pub(super) fn plugin(registry: &mut Registry) {
    registry.component::<Animator>().on("play", play_once).check(|animator, check| {
        animator
            .states
            .iter()
            .enumerate()
            .for_each(|(index, state)| check_conditions(&state.r#if, &format!("states.{index}.if"), check));
    });
    registry
        .system("animator", |context| {
            let entities: Vec<_> = context.world.iter::<&Animator>().map(|(entity, _)| entity).collect();
            entities.into_iter().for_each(|entity| _ = animate(context, entity));
        })
        .uses::<Animator>()
        .uses::<Sprite>()
        .priority(super::physics::PRIORITY - 50);
}

fn play_once(context: &mut Context<'_>, entity: Entity, message: &mut Message) {
    if let Some((animator, name)) = context.world.get_mut::<Animator>(entity).zip(message.get("animation")) {
        (animator.current, animator.is_once, animator.progress) = (name, true, -1.0);
    }
}

fn faces_left(world: &World, entity: Entity) -> Option<bool> {
    let of_platformer = || world.get::<Platformer>(entity).map(|hero| hero.facing < 0.0);
    let of_walker = || world.get::<Topdown>(entity).map(|walker| walker.facing == Facing::Left);
    of_platformer().or_else(of_walker).or_else(|| {
        world.get::<Motion>(entity).filter(|motion| motion.velocity.x != 0.0).map(|motion| motion.velocity.x < 0.0)
    })
}

fn animate(context: &mut Context<'_>, entity: Entity) -> Option<()> {
    let world = &*context.world;
    let (animator, scope) = (world.get::<Animator>(entity)?, Scope { world, entity, message: &Message::default() });
    let chosen = || {
        animator
            .states
            .iter()
            .find(|state| scope.satisfies(&state.r#if))
            .map_or(&animator.animation, |state| &state.animation)
    };
    let name = if animator.is_once { &animator.current } else { chosen() }.clone();
    if let Some(flip) = faces_left(world, entity).filter(|_| animator.face) {
        context.world.get_mut::<Sprite>(entity)?.flip_x = flip;
    }
    let sheet =
        context.content().sheet(context.world.get::<Sprite>(entity)?.image.0.as_ref().filter(|_| !name.is_empty())?)?;
    let animator = context.world.get_mut::<Animator>(entity)?;
    let Some(animation) = sheet.animations.get(&name) else {
        animator.is_once = false;
        context.report(
            entity,
            format!("its sheet has no animation `{name}`{}", suggestion(&name, sheet.animations.keys())),
        );
        return None;
    };
    let length = animation.frames.len() as i64;
    let before = if animator.current == name { animator.progress } else { -1.0 };
    let loops = animation.looping && !animator.is_once;
    // A hair is added, so that six steps of a sixth make one.
    let progress = if before < 0.0 { 1e-3 } else { before + animation.fps * animator.speed * context.dt };
    let progress = progress.min(if loops { before + length as f32 + 1.0 } else { length as f32 });
    for reached in before.floor() as i64 + 1..=progress as i64 {
        if reached == length && !loops {
            animator.is_once = false;
            context.messages.send(entity, Message::new("animation_end").with("animation", name.clone()));
        } else {
            animation
                .messages
                .iter()
                .filter(|(place, _)| *place as i64 == reached % length)
                .for_each(|(_, message)| context.messages.notify(entity, message));
        }
    }
    (animator.current, animator.progress) = (name, if loops { progress % length as f32 } else { progress });
    let frame = animation.frames[(animator.progress as i64).min(length - 1) as usize];
    context.world.get_mut::<Sprite>(entity)?.frame = frame;
    Some(())
}
