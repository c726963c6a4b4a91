//! The render stage: systems that only read a world, and put what they draw in order.

use glam::Vec2;
use weft_content::{Content, GAME_ID};
use weft_data::components::Transform;
use weft_data::draw::{Frame, Item, Pass, Primitive, Rect, Soundscape, Viewpoint};
use weft_data::ecs::{Column, Node, Storable, World};
use weft_data::schema::{Color, Component, Entity, ImagePath, Name};

use crate::registry::Stage;
use crate::scene::Scene;
use crate::{Game, Origin, Sighting};

/// A move this long in one tick is a teleport, and is not smoothed.
const LONGEST_GLIDE: f32 = 256.0;

/// A part of the way from one pose to the next, unless that is a teleport.
#[inline]
pub fn glided(before: &Transform, now: &Transform, part: f32) -> Option<Transform> {
    let turn = now.rotation - before.rotation;
    let turn = if turn.abs() <= 180.0 { turn } else { (turn + 180.0).rem_euclid(360.0) - 180.0 };
    (before.position.distance_squared(now.position) < LONGEST_GLIDE * LONGEST_GLIDE).then(|| Transform {
        position: before.position.lerp(now.position, part),
        rotation: now.rotation - turn * (1.0 - part),
        ..*now
    })
}

/// Where everything was before a tick, to draw the moments between ticks.
#[derive(Clone)]
pub struct Poses {
    transforms: World,
    world_name: Name,
    world_tick: u64,
}

/// How a frame is drawn.
#[derive(Clone, Default)]
pub struct RenderOptions<'a> {
    /// The poses before the last tick, and how far the frame is from them to the present ones, from 0 to 1.
    pub between: Option<(&'a Poses, f32)>,
    /// Looks from elsewhere, through a view of this size, in place of the game's camera.
    pub observer: Option<(Viewpoint, Vec2)>,
    /// Render systems that run even where they are disabled.
    pub forced: &'a [&'a str],
    /// Whose view it is. With none it is everyone's: all screens show, through the first camera.
    pub seat: Option<u8>,
}

/// A world to read and a frame to draw into.
pub struct RenderContext<'a> {
    /// The world that is drawn, which need not be the top one.
    pub world: &'a World,
    /// The project.
    pub content: &'a Content,
    /// Where the game's camera looks. Set it before anything is drawn.
    pub viewpoint: Viewpoint,
    /// The top world, whose copy of `game` is the current one.
    pub top: &'a World,
    pub seat: Option<u8>,
    pub background: Color,
    pub whole_pixels: bool,
    pub soundscape: Soundscape,
    /// The layers in which what is lower on the screen is drawn later.
    pub y_sorted: Vec<i64>,
    /// Whether an entity's children are sorted along with it. Those of a mere container, such as a room, are not.
    pub is_figure: fn(&World, Entity) -> bool,
    scene: &'a Scene,
    between: Option<(&'a Column<Transform>, f32)>,
    /// Looked up once, since every item needs them.
    transforms: Option<&'a Column<Transform>>,
    origins: Option<&'a Column<Origin>>,
    nodes: Option<&'a Column<Node>>,
    /// The entities that were there at the poses before.
    earlier: Option<&'a World>,
    observer: Option<(Viewpoint, Vec2)>,
    /// What lies in the world, and what on the screen.
    drawn: [Drawn; 2],
}

/// Layer, y, order, number and place.
type DrawOrder = (i64, i32, i32, u64, u32);

/// A whole number that sorts as the float does.
fn sortable(number: f32) -> i32 {
    let bits = number.to_bits().cast_signed();
    bits ^ ((bits >> 31) & i32::MAX)
}

/// The orders are kept apart from the items, which are large, and mostly come in order already.
#[derive(Default)]
struct Drawn {
    orders: Vec<DrawOrder>,
    items: Vec<(Entity, Item)>,
}

impl Drawn {
    /// Room that is never filled is never touched, and costs less than growing by copies.
    fn with_room_for(count: usize) -> Self {
        Self { orders: Vec::with_capacity(count), items: Vec::with_capacity(count) }
    }

    fn into_sorted(self) -> Vec<(Entity, Item)> {
        if self.orders.is_sorted() {
            return self.items;
        }
        let mut places: Vec<_> = self.orders.into_iter().zip(0u32..).collect();
        places.sort();
        let mut items: Vec<_> = self.items.into_iter().map(Some).collect();
        places.into_iter().filter_map(|(_, place)| items[place as usize].take()).collect()
    }
}

impl RenderContext<'_> {
    /// The size of the game's view.
    pub fn view(&self) -> Vec2 {
        self.content.game.view
    }

    /// A system's settings in this world.
    pub fn settings<S: Component>(&self) -> S {
        self.scene.state.settings()
    }

    /// The entity's global transform at the frame's moment.
    pub fn pose(&self, entity: Entity) -> Transform {
        let locals = self.world.lineage(entity).filter_map(|entity| self.local(entity));
        locals.reduce(|inner, outer| outer.then(&inner)).unwrap_or_default()
    }

    /// The part of the world that the frame shows.
    pub fn visible(&self) -> Rect {
        self.observer.map_or_else(|| self.viewpoint.visible(self.view()), |(viewpoint, size)| viewpoint.visible(size))
    }

    /// A frame of an image or a sheet of the project, at its own size and centred on the origin.
    pub fn picture(&self, image: &ImagePath, frame: i64) -> Option<Primitive> {
        let sheet = self.content.sheet(image.0.as_ref()?)?;
        let source = sheet.frame(frame);
        let area = Rect::centered(Vec2::ZERO, source.size());
        Some(Primitive::Picture { image: sheet.image.clone(), source, area, repeats: Vec2::ONE })
    }

    /// Draws an item of an entity in the world, unless it is out of sight.
    #[inline]
    pub fn draw(&mut self, entity: Entity, layer: i64, item: Item) {
        if item.primitive.bounds().placed(item.placement).overlaps(self.visible()) {
            self.push(entity, layer, false, item);
        }
    }

    /// Draws an item above the world, in view coordinates.
    pub fn draw_on_screen(&mut self, entity: Entity, layer: i64, item: Item) {
        let is_anothers = |seat| self.world.seat_above(entity).is_some() && !self.world.obeys(entity, seat);
        if !self.seat.is_some_and(is_anothers) {
            self.push(entity, layer, true, item);
        }
    }

    /// The seconds that this world has run at the frame's moment.
    pub fn time(&self) -> f32 {
        self.scene.state.tick as f32 / self.content.game.tick_rate - self.lag()
    }

    /// This world's `T`, if a system has made one.
    pub fn resource<T: Storable>(&self) -> Option<&T> {
        self.scene.state.resources.get()
    }

    /// The seconds by which the frame's moment lies before the last tick's end.
    pub fn lag(&self) -> f32 {
        self.between.map_or(0.0, |(_, progress)| (1.0 - progress) / self.content.game.tick_rate)
    }

    /// The entity's own transform at the frame's moment.
    #[inline]
    pub fn local(&self, entity: Entity) -> Option<Transform> {
        let now = *self.transforms?.get(entity.index)?;
        let between = self.between.filter(|_| self.earlier.is_some_and(|earlier| earlier.contains(entity)));
        Some(between.and_then(|(before, progress)| glided(before.get(entity.index)?, &now, progress)).unwrap_or(now))
    }

    #[inline]
    fn push(&mut self, entity: Entity, layer: i64, on_screen: bool, item: Item) {
        let world = self.world;
        // Only the top world shows `game` and its children, or they would be drawn once for each world.
        if !std::ptr::eq(world, self.top) && world.lineage(entity).last() == world.find(GAME_ID) {
            return;
        }
        let leader = || world.lineage(entity).filter(|&above| (self.is_figure)(world, above)).last().unwrap_or(entity);
        let y = if self.y_sorted.contains(&layer) { self.pose(leader()).position.y } else { 0.0 };
        let (order, place) = self
            .origins
            .and_then(|origins| origins.get(entity.index))
            .map_or((0.0, 0), |origin| (origin.order, origin.place));
        let number = self.nodes.and_then(|nodes| nodes.get(entity.index)).map_or(0, Node::spawn_number);
        let drawn = &mut self.drawn[usize::from(on_screen)];
        drawn.orders.push((layer, sortable(y), sortable(order), number, place as u32));
        drawn.items.push((entity, item));
    }

    fn into_passes(self) -> [Pass; 2] {
        let (view, camera) = (self.view(), self.viewpoint);
        // For an observer, the screen is a pane that lies over what the camera sees.
        let (world_viewpoint, screen_viewpoint) = match self.observer {
            Some((eye, _)) => {
                (eye, Viewpoint { center: camera.to_view(eye.center, view), zoom: eye.zoom / camera.zoom })
            }
            None => (camera, Viewpoint::identity(view)),
        };
        let [in_world, on_screen] = self.drawn.map(Drawn::into_sorted);
        [Pass { viewpoint: world_viewpoint, items: in_world }, Pass { viewpoint: screen_viewpoint, items: on_screen }]
    }
}

impl Game {
    /// Take these before a step, to draw the frames after it smoothly.
    pub fn poses(&self) -> Poses {
        let state = &self.top.state;
        Poses {
            transforms: self.top.world.snapshot_of::<Transform>(),
            world_name: state.name.clone(),
            world_tick: state.tick,
        }
    }

    /// How many worlds lie below the lowest that is drawn.
    fn hidden_worlds(&self) -> usize {
        Vec::from_iter(self.scenes()).iter().rposition(|scene| !scene.state.spec.transparent).unwrap_or(0)
    }

    /// The lowest world that is drawn.
    pub fn shown_world(&self) -> &World {
        &self.below.get(self.hidden_worlds()).unwrap_or(&self.top).world
    }

    /// Runs the render systems over the top world and those that show through it.
    pub fn render(&self, options: &RenderOptions<'_>) -> Frame {
        let view = self.program.game.view;
        let size = options.observer.map_or(view, |(_, size)| size);
        let mut frame = Frame {
            size,
            background: Color::hex(0),
            whole_pixels: false,
            camera: Viewpoint::identity(view),
            passes: Vec::new(),
            soundscape: Soundscape::default(),
        };
        for (height, scene) in self.scenes().skip(self.hidden_worlds()).enumerate() {
            let context = self.render_scene(scene, options, frame.soundscape);
            frame.soundscape = context.soundscape.clone();
            if height == 0 {
                (frame.background, frame.whole_pixels) = (context.background, context.whole_pixels);
            }
            frame.camera = context.viewpoint;
            frame.passes.extend(context.into_passes());
        }
        frame
    }

    fn render_scene<'a>(
        &'a self,
        scene: &'a Scene,
        options: &RenderOptions<'a>,
        soundscape: Soundscape,
    ) -> RenderContext<'a> {
        let state = &scene.state;
        let is_last_tick = |poses: &Poses| {
            std::ptr::eq(scene, &self.top) && poses.world_name == state.name && poses.world_tick + 1 == state.tick
        };
        let between = options.between.filter(|(poses, _)| is_last_tick(poses));
        let mut context = RenderContext {
            world: &scene.world,
            content: &self.program,
            viewpoint: Viewpoint::identity(self.program.game.view),
            top: &self.top.world,
            seat: options.seat,
            background: Color::hex(0),
            whole_pixels: false,
            soundscape,
            y_sorted: Vec::new(),
            is_figure: |_, _| false,
            scene,
            between: between.and_then(|(poses, progress)| Some((poses.transforms.column()?, progress))),
            transforms: scene.world.column(),
            origins: scene.world.column(),
            nodes: scene.world.column(),
            earlier: between.map(|(poses, _)| &poses.transforms),
            observer: options.observer,
            drawn: [Drawn::with_room_for(scene.world.entity_count()), Drawn::default()],
        };
        for &index in state.schedule.iter() {
            let system = &self.program.engine.registry.systems[index];
            if let Stage::Render(draw) = system.stage
                && (state.systems[index].enabled || options.forced.contains(&system.schema.name.as_str()))
            {
                let show = |sighting| {
                    if let Some(probe) = &self.shared.probe {
                        probe.see(&scene.world, sighting)
                    }
                };
                show(Sighting::Began);
                draw(&mut context);
                show(Sighting::System(&system.schema.name));
            }
        }
        context
    }
}
