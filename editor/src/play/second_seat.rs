//! A guest beside Play's host, over a network inside the editor.

use weft_engine::content::Playtest;
use weft_engine::net::{Guest, Host, LocalNetwork, NetSession};
use weft_engine::prelude::*;
use weft_engine::sim::{Recording, RecordingLevel};
use weft_engine::view::{GameView, LocalPlayers};

/// The guest's view of a game that Play hosts.
pub struct SecondSeat {
    pub view: GameView,
    /// The simulated round-trip time.
    pub latency_ms: u32,
    network: LocalNetwork,
}

impl SecondSeat {
    /// The longest round-trip time that the editor offers.
    pub const MAX_LATENCY_MS: u32 = 500;

    /// Makes `host` host its game, and joins the game.
    pub fn join(host: &mut GameView) -> Self {
        let network = LocalNetwork::default();
        let program = host.run.game().program().clone();
        host.session = Some(NetSession::Host(Box::new(Host::new(network.clone(), host.run.game_mut()))));
        let mut view = GameView::new(Recording::new(
            Game::replica(&program),
            Saves::default(),
            Playtest::default(),
            RecordingLevel::Nothing,
        ));
        view.session = Some(NetSession::Guest(Box::new(Guest::new(network.connect(), &program))));
        host.local_players = LocalPlayers::SideBySide(0);
        view.local_players = LocalPlayers::SideBySide(1);
        Self { view, latency_ms: 100, network }
    }

    /// Copies the host's pause, speed and steps to the guest. Call this in each frame before `host` is shown.
    pub fn keep_pace_with(&mut self, host: &GameView) {
        let one_way_ticks = self.latency_ms as f32 / 2000.0 * host.run.game().program().game.tick_rate;
        self.network.set_quality(one_way_ticks.round() as u32, 0.0);
        if self.view.is_paused() != host.is_paused() {
            self.view.set_paused(host.is_paused());
        }
        self.view.speed = host.speed;
        self.view.wanted_steps = host.wanted_steps;
        self.view.shows_wireframes = host.shows_wireframes;
    }
}
