//! Runs the render systems over the visible worlds, and collects a frame.

use std::sync::Arc;

use glam::Vec2;
use weft_data::draw::{Filter, Frame, Lighting, Soundscape, ViewEffects, ViewPose, Viewpoint};
use weft_data::ecs::{BitSet, World};
use weft_data::schema::{Color, Entity};

use super::interpolation::PoseSnapshot;
use crate::game::state::Game;
use crate::host::language::LanguageSetting;
use crate::host::probe::TraceEvent;
use crate::plugins::render_context::{BetweenSteps, RenderContext};
use crate::plugins::types::SystemStage;
use crate::time::transition::ViewCover;
use crate::worlds::scene::Scene;

/// How [`Game::render`] draws a frame. The default draws the last tick through the game's camera.
#[derive(Clone, Default)]
pub struct RenderOptions<'a> {
    /// The poses before the last tick, and the frame's progress from them to the current ones, from 0 to 1.
    pub interpolation: Option<(&'a PoseSnapshot, f32)>,
    /// A viewpoint and a view size that replace the game's camera, as an editor's viewport does.
    pub observer: Option<(ViewPose, Vec2)>,
    /// A size of the game's view in place of the one that the player's window gives it.
    pub view: Option<Vec2>,
    /// The names of render systems that run even where they are disabled.
    pub forced_systems: &'a [&'a str],
    /// The seat whose view is drawn. With `None`, all seats' screen items are drawn, through the first camera.
    pub seat: Option<u8>,
    /// Whether what shows only in motion, such as a trail, is drawn as a sample. This is for an editor.
    pub shows_samples: bool,
    /// The code of a language to show in place of the player's.
    pub language: Option<&'a str>,
}

impl Game {
    /// Runs the render systems over the top world and the worlds that show through it. This changes no state.
    pub fn render(&self, options: &RenderOptions<'_>) -> Frame {
        let cover = self.cover(options.interpolation.map_or(0.0, |(_, progress)| 1.0 - progress));
        let shown = self.shown();
        if std::ptr::eq(shown, self) {
            return self.render_stack(options, cover);
        }
        let mut frame = shown.render_stack(&RenderOptions { interpolation: None, ..options.clone() }, cover);
        // The entities of the old worlds must not pass for those of the new one.
        for (entity, _) in frame.passes.iter_mut().flat_map(|pass| &mut pass.items) {
            *entity = Entity::GONE;
        }
        frame
    }

    fn render_stack(&self, options: &RenderOptions<'_>, cover: Option<ViewCover>) -> Frame {
        let view = options.view.unwrap_or_else(|| self.view(options.seat.unwrap_or(0)));
        let size = options.observer.map_or(view, |(_, size)| size);
        let mut frame = Frame {
            size,
            background: Color::hex(0),
            whole_pixels: false,
            camera: ViewPose::identity(view),
            passes: Vec::new(),
            arrangement: Arc::default(),
            soundscape: Soundscape::default(),
        };
        for (height, scene) in self.scenes().skip(self.hidden_world_count()).enumerate() {
            let context = self.render_scene(scene, options, frame.soundscape, cover);
            frame.soundscape = context.soundscape.clone();
            if height == 0 {
                frame.background = context.background;
                frame.whole_pixels = context.whole_pixels;
            }
            frame.camera = context.view_pose();
            frame.arrangement = context.arrangement.clone();
            frame.passes.extend(context.into_passes());
        }
        frame
    }

    /// The lowest world that is drawn.
    pub fn shown_world(&self) -> &World {
        let shown = self.shown();
        &shown.below.get(shown.hidden_world_count()).unwrap_or(&shown.top).world
    }

    /// The number of worlds below the lowest one that is drawn.
    fn hidden_world_count(&self) -> usize {
        Vec::from_iter(self.scenes()).iter().rposition(|scene| !scene.state.spec.transparent).unwrap_or(0)
    }

    fn render_scene<'a>(
        &'a self,
        scene: &'a Scene,
        options: &RenderOptions<'a>,
        soundscape: Soundscape,
        cover: Option<ViewCover>,
    ) -> RenderContext<'a> {
        let state = &scene.state;
        let is_last_tick = |poses: &PoseSnapshot| {
            std::ptr::eq(scene, &self.top) && poses.world_name == state.name && poses.world_tick + 1 == state.tick
        };
        let between = options.interpolation.filter(|(poses, _)| is_last_tick(poses));
        let behind = between.map_or(0.0, |(_, progress)| 1.0 - progress);
        let mut context = RenderContext {
            world: &scene.world,
            content: &self.program,
            // With no camera, a view that has grown keeps its middle.
            viewpoint: Viewpoint::identity(self.program.game.view),
            rotation: 0.0,
            top_world: &self.top.world,
            paused_worlds: self.below.iter().map(|scene| &scene.world).collect(),
            seat: options.seat,
            language: options.language.unwrap_or_else(|| LanguageSetting::chosen_in(&self.top.world)),
            device: self.shown_input(options.seat.unwrap_or(0)).device(),
            inputs: &self.shared.inputs,
            view: options.view.unwrap_or_else(|| self.view(options.seat.unwrap_or(0))),
            arrangement: Arc::default(),
            shows_samples: options.shows_samples,
            background: Color::hex(0),
            whole_pixels: false,
            filter: Filter::default(),
            lighting: Lighting::default(),
            effects: ViewEffects::default(),
            soundscape,
            y_sorted_layers: Vec::new(),
            is_sort_group: |_, _| false,
            out_of_view: BitSet::default(),
            cover: cover.filter(|_| std::ptr::eq(scene, &self.top)),
            with_effects: BitSet::default(),
            effect_reach: 0.0,
            is_lowest_world: std::ptr::eq(&scene.world, self.shown_world()),
            scene: state,
            between_steps: state.time.poses.as_ref().map(|poses| BetweenSteps::new(poses, &state.newcomers, behind)),
            interpolation: between.and_then(|(poses, progress)| Some((poses.transforms.column()?, progress))),
            transforms: scene.world.column(),
            origins: scene.world.column(),
            nodes: scene.world.column(),
            previous_world: between.map(|(poses, _)| &poses.transforms),
            observer: options.observer,
            last_visible: None,
            queues: Default::default(),
        };
        for &index in state.schedule.iter() {
            let system = &self.program.plugins.registry.systems[index];
            if let SystemStage::Render(draw) = system.stage
                && (state.systems[index].enabled || options.forced_systems.contains(&system.schema.name.as_str()))
            {
                let trace = |event| {
                    if let Some(probe) = &self.shared.probe {
                        probe.on_event(&scene.world, event)
                    }
                };
                trace(TraceEvent::Began);
                draw(&mut context);
                trace(TraceEvent::System(&system.schema.name));
            }
        }
        context
    }
}
