//! Leads a hero who walks off a world's edge into the world that lies there on the map.

use glam::Vec2;
use weft_content::WorldSpec;
use weft_data::draw::Rect;
use weft_data::schema::Color;
use weft_derive::Component;
use weft_sim::{Context, CoverStyle, Registry, Transition, TravelTarget, WorldChange};

use super::area::room_area;
use crate::logic::heroes;
use crate::physics::PHYSICS_PRIORITY;

/// Leads a hero over an open edge into the next world on the map.
#[derive(Component, Clone)]
struct Edges {
    /// Whether the fields below replace the `transition` of `game`.
    #[field(advanced)]
    own_transition: bool,
    /// How the view is covered.
    #[field(advanced)]
    style: CoverStyle,
    /// What it is covered with.
    #[field(default = Color::hex(0), advanced)]
    color: Color,
    /// How long covering and uncovering take together.
    #[field(default = Transition::DEFAULT_SECONDS, min = 0.0, max = Transition::MAX_SECONDS, unit = "s", advanced)]
    seconds: f32,
}

pub(crate) fn plugin(registry: &mut Registry) {
    registry.system("edges", cross_edges).run_in_real_time().settings::<Edges>().priority(PHYSICS_PRIORITY - 110);
}

fn cross_edges(context: &mut Context<'_>) {
    let content = context.content();
    let Some((name, own)) = content.worlds.get_key_value(context.world_name()) else { return };
    let Some(map) = own.map.as_ref().filter(|map| map.open_edges) else { return };
    let companions = heroes(context.world);
    let mut positions = companions.iter().map(|&hero| context.world.global_transform(hero).position);
    let crossing = positions.find_map(|position| {
        let own_claim = claim(own, position, content.game.view);
        if own_claim == Claim::Inside {
            return None;
        }
        let claims = content.worlds.iter().filter(|(other, _)| *other != name).filter_map(|(other, world)| {
            let place = world.map.as_ref().filter(|place| place.name == map.name)?;
            // Subtracted first, since places on a large map are too coarse to add a position to.
            let point = position + (map.position - place.position);
            Some((claim(world, point, content.game.view), other, point))
        });
        claims.filter(|(claim, ..)| *claim < own_claim).min_by_key(|(claim, ..)| *claim)
    });
    if let Some((_, world, point)) = crossing {
        let world = world.clone();
        let Edges { own_transition, style, color, seconds } = context.settings();
        if own_transition {
            context.choose_transition(Transition::new(style, color, seconds));
        }
        context.change_world(WorldChange::Travel { world, target: TravelTarget::Point(point), companions });
    }
}

/// How far a point belongs to a world, from most to least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    Inside,
    /// Up to a view above a world that is only as large as what is painted. Its hero walks there.
    Sky,
    Outside,
}

fn claim(world: &WorldSpec, point: Vec2, view: Vec2) -> Claim {
    let area = room_area(world, view);
    let is_fitted = world.map.as_ref().is_some_and(|map| map.size == Vec2::ZERO);
    let with_sky = Rect { min: area.min - Vec2::new(0.0, view.y), ..area };
    if area.contains(point) {
        Claim::Inside
    } else if is_fitted && with_sky.contains(point) {
        Claim::Sky
    } else {
        Claim::Outside
    }
}
