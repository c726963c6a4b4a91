//! Plays the animations of a sprite's sheet.

use std::sync::Arc;

use weft_content::{Content, suggestion};
use weft_data::draw::SpriteAnimation;
use weft_data::ecs::World;
use weft_data::schema::{Entity, Name};
use weft_derive::{Component, Field};
use weft_sim::{Context, Message, Messages, Registry};

use super::poses::{Activity, PoseChoice, shows_a_side};
use super::sprite::Sprite;
use crate::logic::{Condition, FieldScope, MAX_REPEATS, check_conditions, snap_to_decimal};
use crate::movement::walker::Walker;
use crate::physics::{Facing, Motion, PHYSICS_PRIORITY, Platformer, Topdown};

/// Sets its sprite's frame. With no `animation` it picks one by what the entity does: `idle`, `run`, `jump`, `fall`,
/// `climb`, `walk_up` and the like. `play` (with `animation`) shows one once; at the end of one that does not loop, or that
/// was played so, the entity gets `animation_end` (with `animation`).
#[derive(Component, Clone)]
#[component(group = "Effects", requires(Sprite))]
pub struct Animator {
    /// What is shown when no state fits. When empty, it follows what the entity does.
    #[field(hint = Animation)]
    pub animation: Name,
    /// The first whose conditions hold is shown.
    pub states: Arc<[AnimatorState]>,
    /// How fast the animation plays; 2 is twice the sheet's pace.
    #[field(default = 1.0, min = 0.0, max = 100.0)]
    pub speed: f32,
    /// Mirrors the sprite while the entity faces left. A character whose animation is picked by itself needs no
    /// such setting.
    #[field(advanced)]
    pub face: bool,
    /// What is being shown.
    #[field(runtime, hint = Animation)]
    pub current: Name,
    /// An animation to pick in this tick, if the sheet has it and `animation` is empty. Each tick clears it.
    #[field(runtime, advanced)]
    pub pose: Name,
    /// `current` was started by `play`.
    #[field(runtime, name = "_once")]
    is_once: bool,
    /// Frames since `current` began; negative until the first is shown.
    #[field(runtime, name = "_progress", min = -1.0, max = 1e6)]
    progress: f32,
    /// What `progress` is too coarse to hold. Without it the rounding of each update would add up.
    #[field(runtime, name = "_carried", min = -1.0, max = 1.0)]
    carried: f32,
}

#[derive(Field, Clone)]
pub struct AnimatorState {
    /// Of the sprite's sheet.
    #[field(hint = Animation)]
    animation: Name,
    /// All of these must hold.
    r#if: Vec<Condition>,
}

pub(crate) fn plugin(registry: &mut Registry) {
    registry.component::<Animator>().on("play", play_once).check(|animator, check| {
        for (index, state) in animator.states.iter().enumerate() {
            check_conditions(&state.r#if, &format!("states.{index}.if"), check);
        }
    });
    registry
        .system("animator", update)
        .run_in_real_time()
        .uses::<Animator>()
        .uses::<Sprite>()
        .priority(PHYSICS_PRIORITY - 50);
}

fn play_once(context: &mut Context<'_>, entity: Entity, message: &mut Message) {
    if let Some((animator, name)) = context.world.get_mut::<Animator>(entity).zip(message.get("animation")) {
        animator.current = name;
        animator.is_once = true;
        animator.progress = -1.0;
    }
}

fn faces_left(world: &World, entity: Entity) -> Option<bool> {
    let of_platformer = || world.get::<Platformer>(entity).map(|platformer| platformer.facing < 0.0);
    let of_walker = || world.get::<Topdown>(entity).map(|walker| walker.facing == Facing::Left);
    of_platformer().or_else(of_walker).or_else(|| {
        let steered = world.get::<Walker>(entity).map(|walker| walker.velocity);
        let velocity = steered.or_else(|| world.get::<Motion>(entity).map(|motion| motion.velocity))?;
        (velocity.x != 0.0).then_some(velocity.x < 0.0)
    })
}

/// What an animator chose, from the entity's other components.
struct AnimatorChoice {
    entity: Entity,
    /// The index of the first state whose conditions hold.
    state: Option<usize>,
    faces_left: Option<bool>,
}

/// Evaluates all conditions before any animator advances, since a condition can read another animator or sprite. A pass
/// of its own also spares the main query from copying its rows.
fn choose_states(context: &mut Context<'_>) -> Vec<AnimatorChoice> {
    let world = &*context.world;
    let due = context.due();
    let mut choices = Vec::new();
    let mut with_states = Vec::new();
    // `for_each` is faster than `for` over a query's pages.
    world.iter::<&Animator>().filter(|(entity, _)| due.contains(*entity)).for_each(|(entity, animator)| {
        if !animator.states.is_empty() {
            with_states.push((choices.len(), animator.states.clone()));
        }
        if animator.face || !animator.states.is_empty() {
            let faces_left = if animator.face { faces_left(world, entity) } else { None };
            choices.push(AnimatorChoice { entity, state: None, faces_left });
        }
    });
    for (index, states) in with_states {
        choices[index].state = fitting_state(context, choices[index].entity, &states);
    }
    choices
}

/// The index of the first state whose conditions hold.
fn fitting_state(context: &mut Context<'_>, entity: Entity, states: &[AnimatorState]) -> Option<usize> {
    let mut scope = FieldScope { context, entity, message: &mut Message::default() };
    (0..states.len()).find(|&index| match scope.first_unmet(&states[index].r#if) {
        Ok(unmet) => unmet.is_none(),
        Err((condition, cause)) => {
            let path = ["states".into(), index.into(), "if".into(), condition.into()];
            scope
                .context
                .report_in_component(entity, "animator", &path, (), || format!("its animator failed: {cause}"));
            false
        }
    })
}

/// The animations of the animators that name none, by ascending entity.
fn choose_poses<'a>(world: &World, content: &'a Content) -> Vec<(Entity, PoseChoice<'a>)> {
    let mut poses = Vec::new();
    world.iter::<(&Animator, &Sprite)>().for_each(|(entity, (animator, sprite))| {
        if animator.animation.is_empty()
            && let Some(sheet) = sprite.image.0.as_ref().and_then(|image| content.sheet(image))
            && let Some(pose) = Activity::of(world, entity).choose(sheet, &animator.pose)
        {
            poses.push((entity, pose));
        }
    });
    poses
}

fn update(context: &mut Context<'_>) {
    let choices = choose_states(context);
    let content = context.content();
    let poses = choose_poses(context.world, content);
    let dt = 1.0 / snap_to_decimal(1.0 / f64::from(context.dt));
    // Neighbouring entities mostly show one animation, so caching the last saves most look-ups.
    let mut last = None::<(Name, &Name, &SpriteAnimation)>;
    let mut errors = Vec::new();
    context.due().each::<(&mut Animator, &mut Sprite)>(context.world, |entity, (animator, sprite)| {
        let choice = choices.binary_search_by_key(&entity, |choice| choice.entity).ok().map(|index| &choices[index]);
        let pose = poses.binary_search_by_key(&entity, |(entity, _)| *entity).ok().map(|index| &poses[index].1);
        let is_posed = !animator.is_once && choice.is_none_or(|choice| choice.state.is_none());
        let is_still = is_posed && pose.is_some_and(|pose| pose.is_still);
        if !animator.pose.is_empty() {
            animator.pose = Name::default();
        }
        let name = match choice.and_then(|choice| animator.states.get(choice.state?)) {
            _ if animator.is_once => &animator.current,
            Some(state) => &state.animation,
            None => pose.map_or(&animator.animation, |pose| pose.animation),
        };
        let by_pose = match pose {
            Some(pose) if is_posed => pose.is_mirrored,
            Some(_) if !animator.face && shows_a_side(name) => Some(false),
            Some(pose) if animator.states.is_empty() => pose.is_mirrored,
            _ => None,
        };
        sprite.flip_x = by_pose.or(choice.and_then(|choice| choice.faces_left)).unwrap_or(sprite.flip_x);
        let Some(image) = &sprite.image.0 else { return };
        if name.is_empty() {
            return;
        }
        if last.as_ref().is_none_or(|last| last.0 != *image || last.1 != name) {
            let Some(sheet) = content.sheet(image) else { return };
            last = sheet.animations.get_key_value(name).map(|(name, animation)| (image.clone(), name, animation));
            if last.is_none() {
                errors.push((entity, name.clone(), sheet));
                animator.is_once = false;
            }
        }
        if let Some((_, name, animation)) = last {
            sprite.frame = animator.advance(name, animation, if is_still { 0.0 } else { dt }, entity, context.messages);
        }
    });
    for (entity, name, sheet) in errors {
        context.report_with(entity, ("animation", &name), || {
            format!("its sheet has no animation `{name}`{}", suggestion(&name, sheet.animations.keys()))
        });
    }
}

impl Animator {
    /// Advances `animation` by `dt` seconds, sends its messages, and returns the frame to show.
    fn advance(
        &mut self,
        name: &Name,
        animation: &SpriteAnimation,
        dt: f64,
        entity: Entity,
        messages: &mut Messages,
    ) -> i64 {
        if self.current != *name {
            self.current = name.clone();
            self.progress = -1.0;
        }
        let length = animation.frames.len() as i64;
        let loops = animation.looping && !self.is_once;
        let (first_new, mut progress) = if self.progress < 0.0 {
            // Starts slightly above 0, so that six steps of a sixth reach 1 despite rounding.
            (0, 1e-3)
        } else {
            let before = f64::from(self.progress) + f64::from(self.carried);
            (before as i64 + 1, animation.advanced(before, f64::from(self.speed) * dt))
        };
        if !loops {
            progress = progress.min(length as f64);
        }
        if !animation.messages.is_empty() {
            let end = if loops { first_new + MAX_REPEATS * length } else { length };
            for reached in first_new..end.min(progress as i64 + 1) {
                for (frame, message) in &animation.messages {
                    if *frame as i64 == reached % length {
                        messages.notify(entity, message);
                    }
                }
            }
        }
        if progress >= length as f64 {
            if loops {
                progress %= length as f64;
            } else if first_new <= length {
                self.is_once = false;
                messages.send(entity, Message::new("animation_end").with("animation", name.clone()));
            }
        }
        self.progress = progress as f32;
        self.carried = (progress - f64::from(self.progress)) as f32;
        animation.frames[(progress as i64).min(length - 1) as usize]
    }
}
