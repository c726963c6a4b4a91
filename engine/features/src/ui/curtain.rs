//! Draws what covers the view: a transition between worlds, and a `curtain` that the game draws itself.

use std::f32::consts::TAU;
use std::sync::Arc;

use glam::{Affine2, Vec2};
use weft_data::draw::{Item, Mesh, MeshVertex, Primitive, Rect};
use weft_data::schema::{Color, Entity};
use weft_derive::Component;
use weft_sim::{CoverStyle, Registry, RenderContext, ViewCover};

use super::screen::screen_transform;
use crate::logic::{hero_of_seat, heroes};

/// Covers the view with no change of world, as for a cutscene. Drive `cover` with a tween or a sequence. The game goes
/// on behind it.
#[derive(Component, Clone)]
#[component(group = "Effects", sync = All)]
pub struct Curtain {
    /// How far it is drawn: at 0 it hides nothing, and at 1 the whole view.
    #[field(default = 0.5, min = 0.0, max = 1.0)]
    pub cover: f32,
    /// How the view is covered.
    #[field(default = CoverStyle::Fade)]
    pub style: CoverStyle,
    /// What it is covered with.
    #[field(default = Color::hex(0))]
    pub color: Color,
    /// What an iris closes on. With none, the hero.
    #[field(advanced)]
    pub focus: Option<Entity>,
    /// What is on the screen in a higher layer shows in front of it, such as a title.
    #[field(default = 1_000_000, advanced)]
    pub layer: i64,
}

pub(crate) fn plugin(registry: &mut Registry) {
    registry.component::<Curtain>();
    registry.render_system("curtain", draw).uses::<Curtain>().priority(-1000);
}

fn draw(context: &mut RenderContext<'_>) {
    let world = context.world;
    for (entity, &Curtain { cover, style, color, focus, layer }) in world.iter::<&Curtain>() {
        if let Some(item) = item_of(context, ViewCover { style, color, amount: cover, is_leaving: false }, focus) {
            context.draw_on_screen(entity, layer, item);
        }
    }
    if let Some(item) = context.cover.and_then(|cover| item_of(context, cover, None)) {
        context.draw_over_all(item);
    }
}

fn item_of(context: &RenderContext<'_>, cover: ViewCover, focus: Option<Entity>) -> Option<Item> {
    let amount = Some(cover.amount).filter(|amount| *amount > 0.0)?.min(1.0);
    let view = Rect { min: Vec2::ZERO, max: context.view() };
    let plain = |area| Primitive::RoundedBox { area, radius: 0.0 };
    let wipe = |direction: Vec2| plain(wiped(view, if cover.is_leaving { -direction } else { direction }, amount));
    let primitive = match cover.style {
        CoverStyle::None => return None,
        CoverStyle::WipeLeft => wipe(Vec2::NEG_X),
        CoverStyle::WipeRight => wipe(Vec2::X),
        CoverStyle::WipeUp => wipe(Vec2::NEG_Y),
        CoverStyle::WipeDown => wipe(Vec2::Y),
        CoverStyle::Iris if amount < 1.0 => iris(view, focus_in_view(context, focus), amount),
        CoverStyle::Iris | CoverStyle::Fade => plain(view),
    };
    let opacity = if cover.style == CoverStyle::Fade { amount } else { 1.0 };
    Some(Item::new(Affine2::IDENTITY, cover.color.faded(opacity), primitive))
}

/// The part of the view that an edge has passed over, when it has gone `amount` of its way in `direction`.
fn wiped(view: Rect, direction: Vec2, amount: f32) -> Rect {
    let rest = direction * view.size() * (1.0 - amount);
    Rect { min: view.min - rest.min(Vec2::ZERO), max: view.max - rest.max(Vec2::ZERO) }
}

/// Where `focus` appears, or else the seat's hero. With neither it is the middle of the view.
fn focus_in_view(context: &RenderContext<'_>, focus: Option<Entity>) -> Vec2 {
    let (world, view) = (context.world, context.view());
    let hero = || hero_of_seat(world, context.seat.unwrap_or(0)).or_else(|| heroes(world).first().copied());
    let point = focus.filter(|&focus| world.contains(focus)).or_else(hero).map(|entity| {
        let on_screen = screen_transform(world, entity, view, |above| context.local_pose(above));
        on_screen.map_or_else(|| context.view_pose().to_view(context.pose(entity).position, view), |pose| pose.position)
    });
    point.filter(|point| point.is_finite()).unwrap_or(view / 2.0)
}

/// The view without a circle around `center`. It ends at the view's edges, since an editor shows what lies beyond.
fn iris(view: Rect, center: Vec2, amount: f32) -> Primitive {
    const SEGMENTS: usize = 96;
    /// Keeps the centre off the edges, so that every ray from it has a length.
    const INSET: f32 = 0.25;
    let center = center.max(view.min + INSET).min(view.max - INSET);
    let corners = view.corners().map(|corner| corner - center);
    let radius = corners.iter().map(|corner| corner.length()).fold(0.0, f32::max) * (1.0 - amount);
    let around = (0..SEGMENTS).map(|index| Vec2::from_angle(TAU * index as f32 / SEGMENTS as f32));
    let mut rays: Vec<_> = around.chain(corners.map(Vec2::normalize_or_zero)).collect();
    rays.sort_by(|one, other| one.to_angle().total_cmp(&other.to_angle()));
    let ends = |ray: Vec2| {
        let room = Vec2::select(ray.cmplt(Vec2::ZERO), center - view.min, view.max - center);
        let to_edge = (room / ray.abs()).min_element();
        [radius.min(to_edge), to_edge].map(|distance| center + ray * distance)
    };
    let mut vertices = Vec::new();
    for (&ray, &next) in rays.iter().zip(rays.iter().cycle().skip(1)) {
        let ([inner, outer], [next_inner, next_outer]) = (ends(ray), ends(next));
        let quad = [inner, outer, next_outer, inner, next_outer, next_inner];
        vertices.extend(quad.map(|position| MeshVertex { position, uv: Vec2::ZERO, color: Color::WHITE }));
    }
    Primitive::Mesh(Arc::new(Mesh::new(vertices, None)))
}
