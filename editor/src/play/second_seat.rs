//! A guest beside Play's host, over a network inside the editor.

use weft_engine::prelude::*;
use weft_engine::tooling::{GameView, Guest, Host, Keep, LocalNetwork, Playtest, Recording, Session, Sitters};

pub struct SecondSeat {
    pub view: GameView,
    /// There and back, in milliseconds.
    pub latency: u32,
    network: LocalNetwork,
}

impl SecondSeat {
    pub const LONGEST_LATENCY: u32 = 500;

    /// Makes `first` a host, and joins it.
    pub fn join(first: &mut GameView) -> Self {
        let (network, program) = (LocalNetwork::default(), first.run.game().program().clone());
        first.session = Some(Session::Host(Box::new(Host::new(network.clone(), first.run.game_mut()))));
        let mut view = GameView::new(Recording::new(
            Game::replica(&program),
            Saves::default(),
            Playtest::default(),
            Keep::Nothing,
        ));
        view.session = Some(Session::Guest(Box::new(Guest::new(network.connect(), &program))));
        (first.sitters, view.sitters) = (Sitters::Beside(0), Sitters::Beside(1));
        Self { view, latency: 100, network }
    }

    /// Call this in each frame before `first` is shown: time passes alike for both.
    pub fn keep_pace_with(&mut self, first: &GameView) {
        let one_way = self.latency as f32 / 2000.0 * first.run.game().program().game.tick_rate;
        self.network.set_quality(one_way.round() as u32, 0.0);
        if self.view.is_paused() != first.is_paused() {
            self.view.set_paused(first.is_paused());
        }
        (self.view.speed, self.view.wanted_steps, self.view.shows_wireframes) =
            (first.speed, first.wanted_steps, first.shows_wireframes);
    }
}
