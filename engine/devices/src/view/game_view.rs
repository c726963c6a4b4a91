//! The game loop as a widget: runs fixed ticks as real time passes, and draws frames interpolated between them.

use std::time::Duration;

use glam::Vec2;
use web_time::Instant;
use weft_data::draw::{Frame, Item, Primitive, ViewPose};
use weft_data::schema::{Entity, Name};
use weft_features::Camera;
use weft_features::physics::WIREFRAMES;
use weft_net::NetSession;
use weft_sim::{Outbox, PoseSnapshot, Recording, RenderOptions};

use super::device_seats::{LocalPlayers, ViewSeats};
use super::frame_timer::{FrameTimer, FrameTimes};
use super::input_mapper::InputMapper;
use super::paint::paint_frame;
use super::panes::{filling_view, letterboxed, split_panes};
use super::rumble::PadRumble;
use super::touch::paint_touch_controls;
use super::window_input::{EventReader, ViewMapping, WindowInput};
use crate::audio::Speakers;

/// After a longer stall the game slows down, rather than racing to catch up.
const MAX_FRAME_SECONDS: f64 = 0.25;

/// What a frame showed, for an editor to draw over.
pub struct ShownFrame {
    /// The frame's rectangle in the window.
    pub rect: egui::Rect,
    /// The size of the game's view.
    pub view: Vec2,
    /// The top world's two passes: its entities in world space, and then those on the screen.
    pub passes: Vec<(ViewPose, Vec<(Entity, Item)>)>,
    /// Where the top world's layouts have put their entities.
    pub arrangement: std::sync::Arc<weft_data::draw::Arrangement>,
    /// The widget's response, for clicks on the frame.
    pub response: egui::Response,
}

impl ShownFrame {
    fn of(frame: &Frame, frame_rect: egui::Rect, response: &egui::Response) -> Self {
        let top = frame.passes.iter().skip(frame.passes.len().saturating_sub(2));
        let passes = top.map(|pass| (pass.viewpoint, pass.items.clone())).collect();
        Self {
            rect: frame_rect,
            view: frame.size,
            passes,
            arrangement: frame.arrangement.clone(),
            response: response.clone(),
        }
    }
}

/// A running game in a window.
pub struct GameView {
    /// The game. Devices are ignored while it replays recorded input.
    pub run: Recording,
    /// This machine's role, if the game is networked.
    pub session: Option<NetSession>,
    /// How many players share the keyboard and the gamepads.
    pub local_players: LocalPlayers,
    /// Game time for each second of real time.
    pub speed: f64,
    /// Whether an editor is watching. The view then fills `shown_frame`, pauses where the recording ends, and leaves
    /// clicks to the editor while it is paused or Alt is held.
    pub is_inspected: bool,
    /// The last frame, if `is_inspected`.
    pub shown_frame: Option<ShownFrame>,
    /// Whether colliders and joints are outlined.
    pub shows_wireframes: bool,
    /// Whether frame times are shown.
    pub shows_timer: bool,
    /// Whether the mouse stands in for a finger, to try the touch controls.
    pub simulates_touch: bool,
    /// How many more ticks may run, if there is a limit.
    pub ticks_left: Option<u64>,
    /// Ticks to run in the next frame even if the game is paused, with the input of that moment.
    pub wanted_steps: u32,
    /// How long each tick of the last frame took.
    pub tick_times: Vec<Duration>,
    is_paused: bool,
    has_keyboard: bool,
    reader: EventReader,
    input: InputMapper,
    /// Whether the last frame was enlarged by whole factors only.
    has_whole_pixels: bool,
    /// For the first pane, as it was last drawn.
    mapping: Option<ViewMapping>,
    /// egui's number of the last frame that showed this view.
    last_frame_number: u64,
    speakers: Speakers,
    rumble: PadRumble,
    timer: FrameTimer,
    /// The transforms before the latest tick, which frames interpolate from.
    previous_poses: Option<PoseSnapshot>,
    last_frame_seconds: Option<f64>,
    /// The fixed timestep's accumulator: real time that no tick has covered yet.
    backlog_ticks: f64,
}

impl GameView {
    /// A view that runs from its first frame on.
    pub fn new(run: Recording) -> Self {
        Self {
            run,
            session: None,
            local_players: LocalPlayers::default(),
            speed: 1.0,
            is_inspected: false,
            shown_frame: None,
            shows_wireframes: false,
            shows_timer: false,
            simulates_touch: false,
            ticks_left: None,
            wanted_steps: 0,
            tick_times: Vec::new(),
            is_paused: false,
            has_keyboard: false,
            reader: EventReader::default(),
            input: InputMapper::new(),
            has_whole_pixels: false,
            mapping: None,
            last_frame_number: 0,
            speakers: Speakers::default(),
            rumble: PadRumble::default(),
            timer: FrameTimer::default(),
            previous_poses: None,
            last_frame_seconds: None,
            backlog_ticks: 0.0,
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

    /// Shows the touch controls before the first touch, as suits a phone. A key or a gamepad hides them again.
    pub fn expect_touch(&mut self) {
        self.input.use_touch();
    }

    /// The middle of each touch control that shows, in the window: `stick`, or else a button's action.
    pub fn touch_controls(&self) -> Vec<(Name, egui::Pos2)> {
        let layout = self.input.touch.layout();
        let buttons = layout.buttons.iter().map(|(disc, button)| (button.action.clone(), disc.center));
        layout.stick.map(|(disc, _)| ("stick".into(), disc.center)).into_iter().chain(buttons).collect()
    }

    /// Each text that the top world shows in the first pane, with its middle in the window.
    pub fn shown_texts(&self) -> Vec<(Name, egui::Pos2)> {
        let Some(mapping) = self.mapping else { return Vec::new() };
        let frame = self.run.game().render(&RenderOptions { seat: self.pane_seats()[0], ..RenderOptions::default() });
        let mut texts = Vec::new();
        for pass in frame.passes.iter().skip(frame.passes.len().saturating_sub(2)) {
            for (_, item) in &pass.items {
                if let Primitive::Text(block) = &item.primitive {
                    let middle =
                        pass.viewpoint.to_view(item.placement.transform_point2(block.bounds().center()), frame.size);
                    texts.push((Name::new(&*block.text), mapping.to_window(middle)));
                }
            }
        }
        texts
    }

    /// Stops or resumes time and sound. A pause ends any rumble.
    pub fn set_paused(&mut self, is_paused: bool) {
        self.is_paused = is_paused;
        self.last_frame_seconds = None;
        self.backlog_ticks = 0.0;
        self.speakers.set_paused(is_paused);
        if is_paused {
            self.rumble = PadRumble::default();
        }
    }

    /// Gives the speakers and the gamepads what all panes hear, and adds their problems to the outbox.
    fn play_sounds(&mut self, frames: &[Frame], outbox: &mut Outbox, now: f64) {
        let Some((first, others)) = frames.split_first() else { return };
        let mut soundscape = first.soundscape.clone();
        for frame in others {
            soundscape.add_pane(&frame.soundscape);
        }
        let (game, players) = (self.run.game(), self.local_players);
        // The second of two views shares the first view's speakers, and so plays no sound.
        if players != LocalPlayers::SideBySide(1) {
            outbox.diagnostics.extend(self.speakers.play(game.program(), &soundscape, &outbox.sounds));
        }
        if !self.is_paused {
            let own_seat = self.session.as_ref().and_then(NetSession::seat).unwrap_or(0);
            let pads = self.input.pad_seats();
            let pads = pads.filter_map(|(pad, seat)| Some((pad, players.game_seat(game, seat, own_seat)?)));
            self.rumble.update(&outbox.sounds, pads, soundscape.rumble_strength, now);
        }
    }

    fn feed_input(&mut self) {
        let game = if self.run.is_in_past() { None } else { Some(self.run.game_mut()) };
        let own_seat = self.session.as_ref().and_then(NetSession::seat).unwrap_or(0);
        self.input.seats = ViewSeats { players: self.local_players, own_seat };
        self.input.feed(game);
    }

    fn step(&mut self) {
        self.feed_input();
        self.input.unpin_pointer();
        if self.ticks_left != Some(0) {
            let was_in_past = self.run.is_in_past();
            let began = Instant::now();
            if !NetSession::step(self.session.as_mut(), &mut self.run) {
                return;
            }
            self.ticks_left = self.ticks_left.map(|left| left - 1);
            self.tick_times.push(began.elapsed());
            if self.is_inspected && was_in_past && !self.run.is_in_past() {
                self.set_paused(true);
            }
        }
    }

    /// Fills the space that is left in `ui`, and returns the game's outbox. The view takes the keyboard focus whenever
    /// no other widget has it.
    pub fn show(&mut self, ui: &mut egui::Ui) -> Outbox {
        // The second of two views shares the first view's focus.
        let is_second = self.local_players == LocalPlayers::SideBySide(1);
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), egui::Sense::click_and_drag());
        response.widget_info(|| {
            egui::WidgetInfo::labeled(egui::Role::Canvas, true, if is_second { "Game of the guest" } else { "Game" })
        });
        self.has_keyboard = take_keyboard(ui, &response, is_second);
        self.fit_view(rect, ui.pixels_per_point());
        self.read_input(ui, &response);

        self.tick_times.clear();
        let began = Instant::now();
        for _ in 0..std::mem::take(&mut self.wanted_steps) {
            self.step();
        }
        let interval = self.catch_up(ui.input(|input| input.time));
        let simulation = began.elapsed();
        let between = match &self.previous_poses {
            Some(poses) if !self.is_paused => Some((poses, self.backlog_ticks as f32)),
            _ => None,
        };
        let forced: &[&str] = if self.shows_wireframes { &[WIREFRAMES] } else { &[] };
        let render = |seat| {
            self.run.game().render(&RenderOptions {
                interpolation: between,
                forced_systems: forced,
                seat,
                ..RenderOptions::default()
            })
        };
        let frames: Vec<_> = self.pane_seats().into_iter().map(render).collect();
        self.timer.record(FrameTimes { interval, simulation, drawing: began.elapsed() - simulation });
        let mut outbox = self.run.game_mut().take_outbox();
        self.play_sounds(&frames, &mut outbox, ui.input(|input| input.time));

        let painter = ui.painter_at(rect);
        painter.rect_filled(rect, 0.0, egui::Color32::BLACK);
        let panes = split_panes(rect, frames.len(), self.run.game().program().game.view);
        for (index, (frame, pane)) in frames.into_iter().zip(panes).enumerate() {
            let picture = letterboxed(&frame, pane, ui.pixels_per_point());
            if index == 0 {
                let mapping = ViewMapping { rect: picture, view: frame.size };
                (self.mapping, self.has_whole_pixels) = (Some(mapping), frame.whole_pixels);
                if self.has_keyboard && !self.is_paused {
                    self.input.typist.serve_input_method(ui.ctx(), self.run.game(), self.input.seats, &frame, mapping);
                }
                self.shown_frame = self.is_inspected.then(|| ShownFrame::of(&frame, picture, &response));
            }
            paint_frame(&painter, picture, frame);
        }
        self.input.typist.serve_clipboard(ui.ctx());
        self.input.lay_out_touch(self.run.game(), rect, self.mapping.map_or(rect, |mapping| mapping.rect));
        // An editor's tools work in the paused game.
        if !(self.run.is_in_past() || self.is_inspected && self.is_paused) {
            paint_touch_controls(&painter, &self.input.touch, self.run.game());
        }
        if self.shows_timer {
            self.timer.paint(&painter, rect.min, self.run.game().world().entity_count());
        }
        if !self.is_paused {
            ui.request_repaint();
        }
        outbox
    }

    /// Runs the steps that `wanted_steps` asks for without showing the game, and returns the game's outbox.
    pub fn run_wanted_steps(&mut self) -> Outbox {
        // A hidden view sees no key go up.
        self.input.queue.push_back(WindowInput::ReleaseAll);
        self.feed_input();
        for _ in 0..std::mem::take(&mut self.wanted_steps) {
            self.step();
        }
        self.run.game_mut().take_outbox()
    }

    /// Works out the size of the view that fills each pane of `rect`.
    fn fit_view(&mut self, rect: egui::Rect, pixels_per_point: f32) {
        let settings = &self.run.game().program().game;
        let pane = settings.aspect.and_then(|_| split_panes(rect, self.pane_seats().len(), settings.view).next());
        self.input.view = pane.map(|pane| filling_view(settings, pane, pixels_per_point, self.has_whole_pixels));
    }

    fn read_input(&mut self, ui: &egui::Ui, response: &egui::Response) {
        let frame = ui.ctx().cumulative_frame_nr();
        // After a lost device, a page counts its frames from 0 again.
        let was_hidden = std::mem::replace(&mut self.last_frame_number, frame).abs_diff(frame) > 1;
        if was_hidden {
            self.input.queue.push_back(WindowInput::ReleaseAll);
        }
        let is_picking = self.is_inspected && (self.is_paused || ui.input(|input| input.modifiers.alt));
        let mapping = if is_picking { None } else { self.mapping };
        if std::mem::replace(&mut self.reader.simulates_touch, self.simulates_touch) && !self.simulates_touch {
            self.input.leave_touch();
        }
        self.input.queue.extend(self.reader.read(response, mapping, self.has_keyboard));
        if self.simulates_touch {
            self.input.use_touch();
        }
        // While the game is paused no tick will see the click, so the pointer must not wait for one.
        if self.is_paused {
            self.input.unpin_pointer();
        }
        self.feed_input();
    }

    /// The seat to draw in each pane. Seats that share this machine get a pane each, if they have their own cameras.
    fn pane_seats(&self) -> Vec<Option<u8>> {
        if let Some(session) = &self.session {
            return vec![session.seat()];
        }
        let game = self.run.game();
        let world = game.shown_world();
        let has_camera = |seat: &u8| {
            world.iter::<&Camera>().any(|(entity, camera)| camera.enabled && world.seat_of(entity) == *seat)
        };
        let seats: Vec<_> = game.seats().filter(has_camera).map(Some).collect();
        if seats.len() > 1 { seats } else { vec![None] }
    }

    /// Runs the ticks that are due, and returns the time since the last frame.
    fn catch_up(&mut self, now: f64) -> Duration {
        /// Frame times that add up to a whole tick but for rounding must not drop one.
        const TOLERANCE_TICKS: f64 = 1e-3;
        let elapsed = self.last_frame_seconds.replace(now).map_or(0.0, |last| (now - last).max(0.0));
        if !self.is_paused {
            self.backlog_ticks +=
                elapsed.min(MAX_FRAME_SECONDS) * self.speed * f64::from(self.run.game().program().game.tick_rate);
            while self.backlog_ticks >= 1.0 - TOLERANCE_TICKS && !self.is_paused {
                self.backlog_ticks = (self.backlog_ticks - 1.0).max(0.0);
                if self.backlog_ticks < 1.0 - TOLERANCE_TICKS {
                    self.previous_poses = Some(self.run.game().poses());
                }
                self.step();
            }
        }
        Duration::from_secs_f64(elapsed)
    }
}

/// Takes the keyboard focus if the view was clicked or no widget has the focus, and returns whether keys go to the
/// game.
fn take_keyboard(ui: &egui::Ui, response: &egui::Response, is_second: bool) -> bool {
    let keyboard = egui::Id::unique("the keyboard of the game");
    let holder = if is_second { ui.data(|data| data.get_temp(keyboard)).unwrap_or(response.id) } else { response.id };
    ui.data_mut(|data| data.insert_temp(keyboard, holder));
    let all_keys = egui::EventFilter { tab: true, horizontal_arrows: true, vertical_arrows: true, escape: true };
    let is_pressed = response.is_pointer_button_down_on() || response.clicked();
    let is_window_focused = ui.input(|input| input.focused);
    ui.memory_mut(|memory| {
        if is_pressed || memory.focused().is_none() {
            memory.request_focus(holder);
        }
        memory.set_focus_lock_filter(holder, all_keys);
        is_window_focused && memory.has_focus(holder)
    })
}
