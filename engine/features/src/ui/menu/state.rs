//! What all parts of a menu's update share: its input, its usable buttons, and where things are.

use glam::Vec2;
use weft_data::draw::{Arrangement, Sound};
use weft_data::ecs::{Storable, World};
use weft_data::schema::{Entity, SoundPath};
use weft_sim::{Context, Input};

use super::hit_area::HitArea;
use crate::text::TextScope;
use crate::ui::layout::{Layout, LayoutCache, Scroll};
use crate::ui::screen::is_kept_off_menu;
use crate::ui::theme::{Styling, Theme};
use crate::ui::widgets::{Button, Draggable, Tooltip, WidgetRow};
use crate::visual::{Element, hides_itself, inherited_opacity};

pub(super) const DIRECTIONS: [(&str, Vec2); 4] =
    [("left", Vec2::NEG_X), ("right", Vec2::X), ("up", Vec2::NEG_Y), ("down", Vec2::Y)];

/// How far the pointer must move, in view pixels, for a press to be a drag.
pub(super) const DRAG_THRESHOLD: f32 = 6.0;

pub(super) struct Menu<'a> {
    pub input: &'a Input,
    /// The buttons that can be used, by ascending index.
    pub buttons: Vec<Entity>,
    /// Empty in an update that has no use for it.
    pub arrangement: Arrangement,
    pub view: Vec2,
    modal: Option<Entity>,
}

impl<'a> Menu<'a> {
    /// `None` if the world has no menu, or no time passes for it.
    pub fn of(context: &mut Context<'a>) -> Option<Self> {
        let world = &*context.world;
        // The seat of the first button controls the menu.
        let first_in = |modal| {
            first::<Button>(world, modal)
                .or_else(|| first::<Scroll>(world, modal))
                .or_else(|| first::<Tooltip>(world, modal))
        };
        let first_of_all = first_in(None)?;
        let modals = world.iter::<&Element>().filter(|(entity, element)| element.modal && is_shown(context, *entity));
        let modal = modals.map(|(entity, _)| entity).max_by_key(|entity| layer_of(world, *entity));
        let first = modal.and_then(|modal| first_in(Some(modal))).unwrap_or(first_of_all);
        if context.dt_of(first) <= 0.0 {
            return None;
        }
        let input = context.inputs.ignoring_holds().of_entity(world, first);
        let mut menu = Self {
            input,
            buttons: Vec::new(),
            arrangement: Arrangement::default(),
            view: context.view_for(input),
            modal,
        };
        let usable =
            world.iter::<&Button>().filter(|(entity, button)| button.enabled && menu.reaches(context, *entity));
        menu.buttons = usable.map(|(entity, _)| entity).collect();
        if menu.needs_geometry(world) {
            let view = menu.view;
            menu.arrangement = context
                .with_resource(|context, cache: &mut LayoutCache| cache.arrange(&TextScope::of(context), view, false));
        }
        Some(menu)
    }

    fn needs_geometry(&self, world: &World) -> bool {
        let input = self.input;
        let is_in_use = |action: &str| input.held(action) || input.pressed(action) || input.released(action);
        input.pointer_moved()
            || input.wheel() != Vec2::ZERO
            || ["click", "accept", "left", "right", "up", "down"].into_iter().any(is_in_use)
            || world.iter::<&Button>().any(|(_, button)| button.needs_revealing)
            || world.iter::<&Scroll>().any(|(_, scroll)| scroll.glide != 0.0)
            || world.iter::<&Draggable>().any(|(_, draggable)| draggable.dragging)
    }

    /// Whether the entity shows, and no modal element keeps the player from it.
    pub fn reaches(&self, context: &Context<'_>, entity: Entity) -> bool {
        is_within(context.world, entity, self.modal) && is_shown(context, entity)
    }

    pub fn uses_pointer(&self) -> bool {
        self.input.pointer_moved() || self.input.pressed("click")
    }

    pub fn area(&self, context: &Context<'_>, entity: Entity) -> HitArea {
        HitArea::of(context.world, context.content(), &self.arrangement, self.view, entity)
    }

    /// The frontmost of the entities that the pointer is over, in a part that is not cut off.
    pub fn pointed(&self, context: &Context<'_>, entities: impl Iterator<Item = Entity>) -> Option<Entity> {
        let (world, pointer) = (&*context.world, self.input.pointer());
        let clips = |above: &Entity| {
            world.has::<Scroll>(*above) || world.get::<Layout>(*above).is_some_and(|layout| layout.clips)
        };
        let is_hit = |&entity: &Entity| {
            let mut areas = std::iter::once(entity).chain(world.lineage(entity).skip(1).filter(clips));
            areas.all(|around| self.area(context, around).contains(pointer))
        };
        entities.filter(is_hit).max_by_key(|&entity| (layer_of(world, entity), self.arrangement.stacking(entity)))
    }

    /// The directions that count in this update. One that is held repeats, at a widget or in a layout. `held` counts the
    /// updates since its press.
    pub fn directions(&self, context: &Context<'_>, at: Option<Entity>, held: &mut i64) -> Vec<Vec2> {
        const DELAY_SECONDS: f32 = 0.4;
        const PERIOD_SECONDS: f32 = 0.08;
        let those = |test: fn(&Input, &str) -> bool| {
            Vec::from_iter(
                DIRECTIONS.iter().filter(|(action, _)| test(self.input, action)).map(|(_, direction)| *direction),
            )
        };
        let (pressed, down) = (those(Input::pressed), those(Input::held));
        let repeats = at.is_some_and(|at| self.arrangement.get(at).is_some()) && !down.is_empty();
        // A direction that was down before the menu opened does not repeat.
        *held = if repeats && !pressed.is_empty() {
            1
        } else if repeats && *held > 0 {
            *held + 1
        } else {
            0
        };
        let late = *held - 1 - context.updates_in(DELAY_SECONDS).max(1);
        if late >= 0 && late % context.updates_in(PERIOD_SECONDS).max(1) == 0 { down } else { pressed }
    }
}

fn first<C: Storable>(world: &World, modal: Option<Entity>) -> Option<Entity> {
    world.iter::<&C>().map(|(entity, _)| entity).find(|&entity| is_within(world, entity, modal))
}

fn is_within(world: &World, entity: Entity, modal: Option<Entity>) -> bool {
    modal.is_none_or(|modal| world.lineage(entity).any(|above| above == modal))
}

fn is_shown(context: &Context<'_>, entity: Entity) -> bool {
    let world = &*context.world;
    !hides_itself(world, entity)
        && inherited_opacity(world, entity).is_some()
        && !is_kept_off_menu(world, entity, context.content(), context.world_name())
}

fn layer_of(world: &World, entity: Entity) -> i64 {
    world.lineage(entity).filter_map(|above| world.get::<Element>(above)).map(|element| element.layer).sum()
}

/// The nearest layout above the entity that scrolls.
pub(super) fn scroll_around(world: &World, entity: Entity) -> Option<Entity> {
    world.lineage(entity).skip(1).find(|&above| world.has::<Scroll>(above))
}

/// Plays one of the theme's sounds, unless the entity is a bare button, whose own rules do that.
pub(super) fn play_sound(context: &mut Context<'_>, entity: Entity, sound: fn(&Theme) -> &SoundPath) {
    let is_themed = WidgetRow::is_at(context.world, entity) || context.world.has::<Layout>(entity);
    let path = sound(Styling::of(&TextScope::of(context).fields, entity).theme).0.clone();
    if let Some(path) = path.filter(|_| is_themed) {
        context.play(Sound::effect(&path, 1.0, 1.0));
    }
}
