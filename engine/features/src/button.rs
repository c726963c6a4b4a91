//! Menus for the pointer, the keys and the pad.

use glam::Vec2;
use weft_data::components::Transform;
use weft_data::draw::Rect;
use weft_data::schema::Entity;
use weft_derive::Component;
use weft_sim::{Context, Registry};

use crate::appearance::inherited_opacity;
use crate::screen::screen_transform;
use crate::{Sprite, Text, viewpoint};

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
    registry.component::<Button>();
    registry.system("button", update).uses::<Button>();
}

/// Where a button that can be used lies in the view.
fn place(context: &Context<'_>, entity: Entity, button: &Button) -> Option<Rect> {
    const PLAIN_SIZE: Vec2 = Vec2::new(96.0, 24.0);
    let (world, view) = (&*context.world, context.content().game.view);
    let sprite = world.get::<Sprite>(entity);
    let is_shown = sprite
        .map(|sprite| sprite.visible)
        .or_else(|| world.get::<Text>(entity).map(|text| text.visible))
        .unwrap_or(true);
    inherited_opacity(world, entity).filter(|_| button.enabled && is_shown)?;
    let area = match sprite {
        _ if button.size != Vec2::ZERO => Rect::centered(Vec2::ZERO, button.size),
        Some(sprite) => sprite.area(world, context.content(), entity),
        None => Rect::centered(Vec2::ZERO, PLAIN_SIZE),
    };
    Some(match screen_transform(world, entity, view, |above| world.get(above).copied()) {
        Some(transform) => area.placed(transform.affine()),
        None => Rect::around(
            area.placed(world.global_transform(entity).affine())
                .corners()
                .map(|corner| viewpoint(world, view, world.seat_of(entity)).to_view(corner, view)),
        ),
    })
}

fn update(context: &mut Context<'_>) {
    // The buttons of a world are one menu, which the first one's seat works.
    let Some(input) = context.world.iter::<&Button>().next().map(|(first, _)| context.input_of(first)) else { return };
    let buttons: Vec<_> = context
        .world
        .iter::<&Button>()
        .filter_map(|(entity, button)| Some((entity, place(context, entity, button)?, button.selected)))
        .collect();
    let hovered = buttons
        .iter()
        .rfind(|(_, area, _)| area.contains(input.pointer()))
        .filter(|_| input.pointer_moved() || input.pressed("click"));
    let mut chosen = hovered.or_else(|| buttons.iter().find(|(.., selected)| *selected)).or(buttons.first());
    for (_, direction) in DIRECTIONS.iter().filter(|(action, _)| input.pressed(action)) {
        let from = chosen.map_or(Vec2::ZERO, |(_, area, _)| area.center());
        // Straight ahead is preferred to near but off to the side.
        let cost = |area: &Rect| {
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
    let clicked = hovered.filter(|_| input.pressed("click")).map(|(entity, ..)| *entity);
    if let Some(entity) = clicked.or(chosen.filter(|_| input.pressed("accept"))) {
        context.messages.notify(entity, "clicked");
    }
}
