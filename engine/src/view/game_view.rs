//! Runs ticks as real time passes, and shows the moments between them.

use std::time::Duration;

use glam::Vec2;
use web_time::Instant;

use super::controls::Controls;
use super::frame_timer::{FrameTimer, Sample};
use super::paint_frame;
use crate::audio::Speakers;
use crate::content::InputChange;
use crate::draw::{Item, Viewpoint};
use crate::schema::Entity;
use crate::sim::{Outbox, Poses, Recording, RenderOptions};
use crate::systems::physics::WIREFRAMES;

/// After a longer stall the game slows down, rather than racing to catch up.
const LONGEST_FRAME: f64 = 0.25;

/// What a frame showed, for an editor to draw over.
pub struct Shown {
    /// Where the picture was.
    pub picture: egui::Rect,
    /// The size of the game's view.
    pub view: Vec2,
    /// The top world's entities and then its screen.
    pub passes: Vec<(Viewpoint, Vec<(Entity, Item)>)>,
    /// To clicks on it.
    pub response: egui::Response,
}

/// A running game in a window.
pub struct GameView {
    /// The game. Devices are ignored while it plays what is recorded.
    pub run: Recording,
    /// Game time for each second of real time.
    pub speed: f64,
    /// An editor looks on: it fills `shown`, pauses where the recording ends, and leaves the editor those clicks that pick.
    pub is_inspected: bool,
    /// The last frame.
    pub shown: Option<Shown>,
    /// Whether colliders and joints are outlined.
    pub shows_wireframes: bool,
    /// Whether frame times are shown.
    pub shows_timer: bool,
    /// How many more ticks may run, if there is a limit.
    pub ticks_left: Option<u64>,
    /// Ticks to run in the next frame even if it is paused, with the input of that moment.
    pub wanted_steps: u32,
    /// How long each tick of the last frame took.
    pub tick_times: Vec<Duration>,
    is_paused: bool,
    controls: Controls,
    speakers: Speakers,
    timer: FrameTimer,
    poses: Option<Poses>,
    last_frame: Option<f64>,
    /// Real time that no tick has covered yet, in ticks.
    backlog: f64,
}

impl GameView {
    /// A view that runs from its first frame on.
    pub fn new(run: Recording) -> Self {
        let (speakers, timer) = Default::default();
        let controls = Controls::new();
        Self {
            run,
            speed: 1.0,
            is_inspected: false,
            shown: None,
            shows_wireframes: false,
            shows_timer: false,
            ticks_left: None,
            wanted_steps: 0,
            tick_times: Vec::new(),
            is_paused: false,
            controls,
            speakers,
            timer,
            poses: None,
            last_frame: None,
            backlog: 0.0,
        }
    }

    /// Whether time stands still.
    pub fn is_paused(&self) -> bool {
        self.is_paused
    }

    /// Stops or resumes time and sound.
    pub fn set_paused(&mut self, is_paused: bool) {
        (self.is_paused, self.last_frame) = (is_paused, None);
        self.backlog = 0.0;
        self.speakers.set_paused(is_paused);
    }

    fn step(&mut self) {
        if self.ticks_left != Some(0) {
            self.ticks_left = self.ticks_left.map(|left| left - 1);
            let (was_in_past, began) = (self.run.is_in_past(), Instant::now());
            self.run.step();
            self.tick_times.push(began.elapsed());
            if self.is_inspected && was_in_past && !self.run.is_in_past() {
                self.set_paused(true);
            }
        }
    }

    /// Fills the space that is left in `ui`, and returns what the game has to tell. It takes the keyboard whenever
    /// nothing else has it.
    pub fn show(&mut self, ui: &mut egui::Ui) -> Outbox {
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), egui::Sense::click_and_drag());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Canvas, true, "Game"));
        if response.is_pointer_button_down_on() || response.clicked() || ui.memory(|memory| memory.focused().is_none())
        {
            response.request_focus();
        }
        let all_keys = egui::EventFilter { tab: true, horizontal_arrows: true, vertical_arrows: true, escape: true };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(response.id, all_keys));
        let is_picking = self.is_inspected && (self.is_paused || ui.input(|input| input.modifiers.alt));
        let (has_focus, is_hovered) = (response.has_focus(), response.contains_pointer() && !is_picking);
        let game = (!self.run.is_in_past()).then(|| self.run.game_mut());
        ui.input(|input| self.controls.feed(game, &input.events, has_focus, is_hovered));

        self.tick_times.clear();
        let began = Instant::now();
        (0..std::mem::take(&mut self.wanted_steps)).for_each(|_| self.step());
        let interval = self.catch_up(ui.input(|input| input.time));
        let simulation = began.elapsed();
        let between = self.poses.as_ref().filter(|_| !self.is_paused).map(|poses| (poses, self.backlog as f32));
        let forced: &[&str] = if self.shows_wireframes { &[WIREFRAMES] } else { &[] };
        let frame = self.run.game().render(&RenderOptions { between, forced, ..RenderOptions::default() });
        self.timer.record(Sample { interval, simulation, drawing: began.elapsed() - simulation });

        let mut outbox = self.run.game_mut().take_outbox();
        outbox.diagnostics.extend(self.speakers.play(self.run.game().program(), &frame.soundscape, &outbox.sounds));
        let scale = ui.pixels_per_point();
        let place = frame.letterbox(Vec2::new(rect.width(), rect.height()) * scale);
        let point = |pixel: Vec2| (rect.min * scale).round() / scale + egui::vec2(pixel.x, pixel.y) / scale;
        let picture = egui::Rect::from_min_max(point(place.min), point(place.max));
        if !is_picking && !self.run.is_in_past() {
            self.follow_pointer(&response, picture, frame.size);
        }
        self.shown = self.is_inspected.then(|| {
            let top = frame.passes.iter().skip(frame.passes.len().saturating_sub(2));
            Shown {
                picture,
                view: frame.size,
                passes: top.map(|pass| (pass.viewpoint, pass.items.clone())).collect(),
                response,
            }
        });
        let painter = ui.painter_at(rect);
        painter.rect_filled(rect, 0.0, egui::Color32::BLACK);
        paint_frame(&painter, picture, frame);
        if self.shows_timer {
            self.timer.paint(&painter, rect.min, self.run.game().world().entity_count());
        }
        if !self.is_paused {
            ui.request_repaint();
        }
        outbox
    }

    /// Runs the ticks that are due, and returns the time since the last frame.
    fn catch_up(&mut self, now: f64) -> Duration {
        /// Frame times that add up to a whole tick but for rounding must not drop one.
        const SLACK: f64 = 1e-3;
        let elapsed = self.last_frame.replace(now).map_or(0.0, |last| (now - last).max(0.0));
        if !self.is_paused {
            self.backlog +=
                elapsed.min(LONGEST_FRAME) * self.speed * f64::from(self.run.game().program().game.tick_rate);
            while self.backlog >= 1.0 - SLACK && !self.is_paused {
                self.backlog = (self.backlog - 1.0).max(0.0);
                if self.backlog < 1.0 - SLACK {
                    self.poses = Some(self.run.game().poses());
                }
                self.step();
            }
        }
        Duration::from_secs_f64(elapsed)
    }

    fn follow_pointer(&mut self, response: &egui::Response, picture: egui::Rect, view: Vec2) {
        let place = response.interact_pointer_pos().or(response.hover_pos());
        let pointer =
            place.map(|place| (place - picture.min) / picture.size()).map(|part| Vec2::new(part.x, part.y) * view);
        self.run.game_mut().input(&InputChange { pointer, ..InputChange::default() });
    }
}
