//! What a render system is given, and the queue that it draws into. The drawing methods are in `render/context.rs`.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec2;
use weft_content::{Content, DeviceKind};
use weft_data::components::Transform;
use weft_data::draw::{Arrangement, Filter, Item, Lighting, Rect, Soundscape, ViewEffects, ViewPose, Viewpoint};
use weft_data::ecs::{BitSet, Column, Node, World};
use weft_data::schema::{Color, Entity};

use super::scene_state::SceneState;
use crate::entities::origin::Origin;
use crate::input::seats::SeatInputs;
use crate::time::transition::ViewCover;

/// A world to read and a frame to draw into. The render systems of one world share it, in order of priority.
pub struct RenderContext<'a> {
    /// The world that is drawn, which need not be the top one.
    pub world: &'a World,
    /// The project.
    pub content: &'a Content,
    /// Where the game's camera looks. Set it before anything is drawn.
    pub viewpoint: Viewpoint,
    /// How far that camera is turned clockwise, in degrees.
    pub rotation: f32,
    /// The top world, whose copy of `game` is the current one.
    pub top_world: &'a World,
    /// The paused worlds, from the bottom up.
    pub paused_worlds: Vec<&'a World>,
    /// The seat whose view is drawn, or `None` for a view that all players share.
    pub seat: Option<u8>,
    /// The kind of device that that seat, or else seat 0, has used last.
    pub device: DeviceKind,
    /// The code of the language that the player has chosen, or that an editor shows. It may be empty or unknown.
    pub language: &'a str,
    /// The input of every seat.
    pub inputs: &'a SeatInputs,
    /// Where layouts have put their entities. The system `layout` finds that.
    pub arrangement: Arc<Arrangement>,
    /// Whether what shows only in motion is drawn as a sample, as in the edit view.
    pub shows_samples: bool,
    /// The colour behind everything. Only the lowest visible world's counts.
    pub background: Color,
    /// Whether the frame is scaled by whole numbers only, for pixel art. Only the lowest visible world's counts.
    pub whole_pixels: bool,
    /// How images with no filter of their own are scaled.
    pub filter: Filter,
    /// The light on this world. Its screen stays unlit.
    pub lighting: Lighting,
    /// What is done to this world and to all below it, before its screen is drawn.
    pub effects: ViewEffects,
    /// The music, the loops and the buses. It starts as the world below left it.
    pub soundscape: Soundscape,
    /// The layers in which items lower on the screen are drawn later. Set it before anything is drawn.
    pub y_sorted_layers: Vec<i64>,
    /// Whether an entity's descendants take its y in a y-sorted layer. That suits a character with its weapon, and not
    /// a container such as a room.
    pub is_sort_group: fn(&World, Entity) -> bool,
    /// Entities whose sprite and collider are known to be out of view. The system `draw` finds them.
    pub out_of_view: BitSet,
    /// How a transition between worlds covers the view. Only the top world has one.
    pub cover: Option<ViewCover>,
    /// Entities that have effects of their own, such as an outline. The system `draw_effects` finds them.
    pub with_effects: BitSet,
    /// How far the widest of those effects reaches beyond its entity.
    pub effect_reach: f32,
    /// Whether no world below this one is drawn.
    pub is_lowest_world: bool,
    pub(crate) view: Vec2,
    pub(crate) scene: &'a SceneState,
    /// Where the frame lies in game time, unless the pace is normal.
    pub(crate) between_steps: Option<BetweenSteps<'a>>,
    /// The transforms before the last tick, and the frame's progress from them to the current ones.
    pub(crate) interpolation: Option<(&'a Column<Transform>, f32)>,
    /// These three columns are looked up once, since every item needs them.
    pub(crate) transforms: Option<&'a Column<Transform>>,
    pub(crate) origins: Option<&'a Column<Origin>>,
    pub(crate) nodes: Option<&'a Column<Node>>,
    /// Tells which entities existed before the last tick.
    pub(crate) previous_world: Option<&'a World>,
    pub(crate) observer: Option<(ViewPose, Vec2)>,
    /// The camera's pose when an item was last drawn, and what was visible then.
    pub(crate) last_visible: Option<(ViewPose, Rect)>,
    /// The items in world space, then those in screen space.
    pub(crate) queues: [DrawQueue; 2],
}

/// A frame's place between two steps of game time. The methods are in `render/between_steps.rs`.
pub(crate) struct BetweenSteps<'a> {
    /// The steps by which the frame is behind the simulation.
    pub lag: f32,
    /// The transforms before the frame, and those after it unless they are the present ones.
    pub from: Option<&'a World>,
    pub to: Option<&'a World>,
    pub progress: f32,
    /// The entities that are interpolated between ticks instead.
    pub real_time: &'a BitSet,
    /// The entities that were teleported since the last step.
    pub newcomers: &'a [Entity],
}

/// Layer, y, authored order, spawn number, and rank in the entity's source.
pub(crate) type DrawSortKey = (i64, i32, i32, u64, u64);

/// Items to draw, with their sort keys. The keys are stored apart because items are large and mostly arrive in order.
#[derive(Default)]
pub(crate) struct DrawQueue {
    pub keys: Vec<DrawSortKey>,
    pub items: Vec<(Entity, Item)>,
    /// By index, the place in its layout of each item that has the key of that layout's root.
    pub places: BTreeMap<u32, u32>,
}

impl DrawQueue {
    pub(crate) fn into_sorted(self) -> Vec<(Entity, Item)> {
        if self.places.is_empty() && self.keys.is_sorted() {
            return self.items;
        }
        // Layers are few, and the items of each mostly arrive in order, so two sorts are quicker than one.
        let key = |index: u32| &self.keys[index as usize];
        let mut order: Vec<_> = self.keys.iter().map(|key| key.0).zip(0u32..).collect();
        order.sort_by_key(|(layer, _)| *layer);
        for layer in order.chunk_by_mut(|one, other| one.0 == other.0) {
            layer.sort_by(|one, other| {
                key(one.1).cmp(key(other.1)).then_with(|| self.places.get(&one.1).cmp(&self.places.get(&other.1)))
            });
        }
        let mut items: Vec<_> = self.items.into_iter().map(Some).collect();
        let mut sorted = Vec::with_capacity(items.len());
        sorted.extend(order.into_iter().filter_map(|(_, index)| items[index as usize].take()));
        sorted
    }
}
