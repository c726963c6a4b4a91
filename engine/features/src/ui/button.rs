//! Menus for the pointer, the keys and the pad.

use glam::Vec2;
use weft_data::components::Transform;
use weft_data::draw::{Rect, ViewPose};
use weft_data::schema::Entity;
use weft_derive::Component;
use weft_sim::{Context, Registry};

use super::screen::{is_kept_off_menu, screen_transform};
use crate::visual::{Sprite, Text, inherited_opacity, viewpoint};

const DIRECTIONS: [(&str, Vec2); 4] =
    [("left", Vec2::NEG_X), ("right", Vec2::X), ("up", Vec2::NEG_Y), ("down", Vec2::Y)];

/// One of a world's buttons is always selected: by the pointer, or by `left`, `right`, `up` and `down`. It gets
/// `selected` and `deselected`, and `clicked` on `click` over it or on `accept`.
#[derive(Component, Clone)]
#[component(group = "Logic", requires(Transform))]
pub struct Button {
    /// Where the pointer hits it. At 0 it is the sprite's size.
    #[field(min = 0.0, unit = "px")]
    pub size: Vec2,
    /// When off, it cannot be selected.
    #[field(default = true)]
    pub enabled: bool,
    /// Whether it is the selected one.
    #[field(runtime)]
    pub selected: bool,
}

pub(crate) fn plugin(registry: &mut Registry) {
    registry.component::<Button>().ignores_clock();
    registry.system("button", update).run_in_real_time().uses::<Button>();
}

/// Where a button is: a rectangle, and the viewpoint from which that is seen.
struct ButtonArea {
    rect: Rect,
    viewpoint: ViewPose,
    view: Vec2,
}

impl ButtonArea {
    /// In the view.
    fn center(&self) -> Vec2 {
        self.viewpoint.to_view(self.rect.center(), self.view)
    }

    fn contains(&self, pointer: Vec2) -> bool {
        self.rect.contains(self.viewpoint.to_world(pointer, self.view))
    }
}

/// `None` if the button is disabled or hidden.
fn area_of(context: &Context<'_>, entity: Entity, button: &Button) -> Option<ButtonArea> {
    const DEFAULT_SIZE: Vec2 = Vec2::new(96.0, 24.0);
    let world = &*context.world;
    let view = context.content().game.view;
    let sprite = world.get::<Sprite>(entity);
    let is_shown = sprite
        .map(|sprite| sprite.visible)
        .or_else(|| world.get::<Text>(entity).map(|text| text.visible))
        .unwrap_or(true);
    let is_kept_off = is_kept_off_menu(world, entity, context.content(), context.world_name());
    if !button.enabled || !is_shown || is_kept_off || inherited_opacity(world, entity).is_none() {
        return None;
    }
    let area = match sprite {
        _ if button.size != Vec2::ZERO => Rect::centered(Vec2::ZERO, button.size),
        Some(sprite) => sprite.area(world, context.content(), entity),
        None => Rect::centered(Vec2::ZERO, DEFAULT_SIZE),
    };
    let (pose, viewpoint) = match screen_transform(world, entity, view, |above| world.get(above).copied()) {
        Some(pose) => (pose, ViewPose::identity(view)),
        None => (world.global_transform(entity), viewpoint(world, view, world.seat_of(entity))),
    };
    Some(ButtonArea { rect: area.placed(pose.affine()), viewpoint, view })
}

fn update(context: &mut Context<'_>) {
    // The buttons of a world form one menu, which is controlled by the seat of the first button.
    let first = context.world.iter::<&Button>().next().map(|(first, _)| first);
    let Some(input) = first
        .filter(|&first| context.dt_of(first) > 0.0)
        .map(|first| context.inputs.ignoring_holds().of_entity(context.world, first))
    else {
        return;
    };
    let buttons: Vec<_> = context
        .world
        .iter::<&Button>()
        .filter_map(|(entity, button)| Some((entity, area_of(context, entity, button)?, button.selected)))
        .collect();
    let uses_pointer = input.pointer_moved() || input.pressed("click");
    let hovered = if uses_pointer { buttons.iter().rfind(|(_, area, _)| area.contains(input.pointer())) } else { None };
    let mut chosen = hovered.or_else(|| buttons.iter().find(|(.., selected)| *selected)).or(buttons.first());
    for (_, direction) in DIRECTIONS.iter().filter(|(action, _)| input.pressed(action)) {
        let from = chosen.map_or(Vec2::ZERO, |(_, area, _)| area.center());
        // A button straight ahead is preferred to a nearer one off to the side.
        let cost = |area: &ButtonArea| {
            (area.center() - from).dot(*direction) + 3.0 * (area.center() - from).perp_dot(*direction).abs()
        };
        let ahead = buttons.iter().filter(|(_, area, _)| (area.center() - from).dot(*direction) > 1.0);
        chosen = ahead.min_by(|one, other| cost(&one.1).total_cmp(&cost(&other.1))).or(chosen);
    }
    let chosen = chosen.map(|(entity, ..)| *entity);
    context.world.each::<&mut Button>(|entity, button| {
        if button.selected != (Some(entity) == chosen) {
            button.selected = !button.selected;
            context.messages.notify(entity, if button.selected { "selected" } else { "deselected" });
        }
    });
    if input.pressed("click")
        && let Some((entity, ..)) = hovered
    {
        click(context, *entity);
    } else if input.pressed("accept")
        && let Some(entity) = chosen
    {
        click(context, entity);
    }
}

fn click(context: &mut Context<'_>, button: Entity) {
    context.messages.notify(button, "clicked");
    context.drop_kept_presses();
}
