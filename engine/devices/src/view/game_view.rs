//! Runs ticks as real time passes, and shows the moments between them.

use std::time::Duration;

use glam::Vec2;
use web_time::Instant;
use weft_data::draw::{Frame, Item, Viewpoint};
use weft_data::schema::Entity;
use weft_features::Camera;
use weft_features::physics::WIREFRAMES;
use weft_net::Session;
use weft_sim::{Outbox, Poses, Recording, RenderOptions};

use super::controls::Controls;
use super::frame_timer::{FrameTimer, Sample};
use super::panes::{letterboxed, split};
use super::window_input::{self, Picture, WindowInput};
use super::{Sitters, paint_frame};
use crate::audio::Speakers;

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

impl Shown {
    fn of(frame: &Frame, picture: egui::Rect, response: &egui::Response) -> Self {
        let top = frame.passes.iter().skip(frame.passes.len().saturating_sub(2));
        let passes = top.map(|pass| (pass.viewpoint, pass.items.clone())).collect();
        Self { picture, view: frame.size, passes, response: response.clone() }
    }
}

/// A running game in a window.
pub struct GameView {
    /// The game. Devices are ignored while it plays what is recorded.
    pub run: Recording,
    /// Its part in a game over a network.
    pub session: Option<Session>,
    /// Who has the keys and gamepads.
    pub sitters: Sitters,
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
    has_keyboard: bool,
    controls: Controls,
    /// The first pane, as last drawn.
    picture: Option<Picture>,
    /// egui's number of the last frame that showed it.
    last_shown: u64,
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
            session: None,
            sitters: Sitters::default(),
            speed: 1.0,
            is_inspected: false,
            shown: None,
            shows_wireframes: false,
            shows_timer: false,
            ticks_left: None,
            wanted_steps: 0,
            tick_times: Vec::new(),
            is_paused: false,
            has_keyboard: false,
            controls,
            picture: None,
            last_shown: 0,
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

    /// Whether keys went to the game when it was last shown.
    pub fn has_keyboard(&self) -> bool {
        self.has_keyboard
    }

    /// Stops or resumes time and sound.
    pub fn set_paused(&mut self, is_paused: bool) {
        (self.is_paused, self.last_frame) = (is_paused, None);
        self.backlog = 0.0;
        self.speakers.set_paused(is_paused);
    }

    fn feed_input(&mut self) {
        let game = (!self.run.is_in_past()).then(|| self.run.game_mut());
        self.controls.feed(game, self.sitters);
    }

    fn step(&mut self) {
        self.feed_input();
        self.controls.unpin_pointer();
        if self.ticks_left != Some(0) {
            let (was_in_past, began) = (self.run.is_in_past(), Instant::now());
            if !Session::step(self.session.as_mut(), &mut self.run) {
                return;
            }
            self.ticks_left = self.ticks_left.map(|left| left - 1);
            self.tick_times.push(began.elapsed());
            if self.is_inspected && was_in_past && !self.run.is_in_past() {
                self.set_paused(true);
            }
        }
    }

    /// Fills the space that is left in `ui`, and returns what the game has to tell. It takes the keyboard whenever
    /// nothing else has it.
    pub fn show(&mut self, ui: &mut egui::Ui) -> Outbox {
        // The second of two views lives on the first one's focus, and leaves the sound to it.
        let is_second = self.sitters == Sitters::Beside(1);
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), egui::Sense::click_and_drag());
        response.widget_info(|| {
            egui::WidgetInfo::labeled(egui::Role::Canvas, true, if is_second { "Game of the guest" } else { "Game" })
        });
        let keyboard = egui::Id::unique("the keyboard of the game");
        let holder =
            if is_second { ui.data(|data| data.get_temp(keyboard)).unwrap_or(response.id) } else { response.id };
        ui.data_mut(|data| data.insert_temp(keyboard, holder));
        let all_keys = egui::EventFilter { tab: true, horizontal_arrows: true, vertical_arrows: true, escape: true };
        let (is_pressed, is_in_front) =
            (response.is_pointer_button_down_on() || response.clicked(), ui.input(|input| input.focused));
        self.has_keyboard = ui.memory_mut(|memory| {
            if is_pressed || memory.focused().is_none() {
                memory.request_focus(holder);
            }
            memory.set_focus_lock_filter(holder, all_keys);
            is_in_front && memory.has_focus(holder)
        });
        self.read_input(ui, &response);

        self.tick_times.clear();
        let began = Instant::now();
        (0..std::mem::take(&mut self.wanted_steps)).for_each(|_| self.step());
        let interval = self.catch_up(ui.input(|input| input.time));
        let simulation = began.elapsed();
        let between = self.poses.as_ref().filter(|_| !self.is_paused).map(|poses| (poses, self.backlog as f32));
        let forced: &[&str] = if self.shows_wireframes { &[WIREFRAMES] } else { &[] };
        let render =
            |seat| self.run.game().render(&RenderOptions { between, forced, seat, ..RenderOptions::default() });
        let frames: Vec<_> = self.viewers().into_iter().map(render).collect();
        self.timer.record(Sample { interval, simulation, drawing: began.elapsed() - simulation });
        let mut outbox = self.run.game_mut().take_outbox();
        if let Some(first) = frames.first().filter(|_| !is_second) {
            outbox.diagnostics.extend(self.speakers.play(self.run.game().program(), &first.soundscape, &outbox.sounds));
        }

        let painter = ui.painter_at(rect);
        painter.rect_filled(rect, 0.0, egui::Color32::BLACK);
        let panes = split(rect, frames.len(), self.run.game().program().game.view);
        for (place, (frame, pane)) in frames.into_iter().zip(panes).enumerate() {
            let picture = letterboxed(&frame, pane, ui.pixels_per_point());
            if place == 0 {
                self.picture = Some(Picture { rect: picture, view: frame.size });
                self.shown = self.is_inspected.then(|| Shown::of(&frame, picture, &response));
            }
            paint_frame(&painter, picture, frame);
        }
        if self.shows_timer {
            self.timer.paint(&painter, rect.min, self.run.game().world().entity_count());
        }
        if !self.is_paused {
            ui.request_repaint();
        }
        outbox
    }

    fn read_input(&mut self, ui: &egui::Ui, response: &egui::Response) {
        let frame = ui.ctx().cumulative_frame_nr();
        let was_hidden = std::mem::replace(&mut self.last_shown, frame) + 1 < frame;
        if was_hidden {
            self.controls.queue.push_back(WindowInput::ReleaseAll);
        }
        let is_picking = self.is_inspected && (self.is_paused || ui.input(|input| input.modifiers.alt));
        let picture = self.picture.filter(|_| !is_picking);
        self.controls.queue.extend(window_input::read(response, picture, self.has_keyboard));
        // No tick is coming that the queue could wait for.
        if self.is_paused {
            self.controls.unpin_pointer();
        }
        self.feed_input();
    }

    /// Seats that share this machine get a picture each, if they have cameras of their own.
    fn viewers(&self) -> Vec<Option<u8>> {
        if let Some(session) = &self.session {
            return vec![session.seat()];
        }
        let (game, world) = (self.run.game(), self.run.game().shown_world());
        let has_camera = |seat: &u8| {
            world.iter::<&Camera>().any(|(entity, camera)| camera.enabled && world.seat_of(entity) == *seat)
        };
        let seats: Vec<_> = game.seats().filter(has_camera).map(Some).collect();
        if seats.len() > 1 { seats } else { vec![None] }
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
}
