//! The guest's side: joins a host, applies its updates at an even pace, predicts its own movement, and reports its
//! input.

mod disconnect;
mod input_queue;
mod jitter_buffer;
mod prediction;
mod replica;

use weft_sim::{Game, Program, Recording};

use crate::protocol::codec::{decode, encode};
use crate::protocol::manifest::ContentManifest;
use crate::protocol::messages::{DeltaUpdate, InputReport, ToGuest, ToHost, VERSION};
use crate::transport::{Delivery, GuestLink};
pub use disconnect::{DisconnectReason, GuestError};
use input_queue::InputQueue;
use jitter_buffer::JitterBuffer;
use prediction::{predicted_positions, predictions};
use replica::GameReplica;

/// A machine that shows a host's game in a [`Game::replica`]: a client.
pub struct Guest {
    link: Box<dyn GuestLink>,
    replica: GameReplica,
    seat: Option<u8>,
    disconnect_reason: Option<DisconnectReason>,
    updates: JitterBuffer,
    /// The sequence number of the last update that was applied.
    last_applied: u64,
    inputs: InputQueue,
}

impl Guest {
    /// Starts to join, by sending the host this machine's version and the hash of its content.
    pub fn new(mut link: impl GuestLink + 'static, program: &Program) -> Self {
        let hello = ToHost::Hello { version: VERSION.into(), content_hash: ContentManifest::of(program).hash() };
        link.send(Delivery::Reliable, encode(&hello));
        Self {
            link: Box::new(link),
            replica: GameReplica::default(),
            seat: None,
            disconnect_reason: None,
            updates: JitterBuffer::new(),
            last_applied: 0,
            inputs: InputQueue::default(),
        }
    }

    pub(crate) fn seat(&self) -> Option<u8> {
        self.seat
    }

    pub(crate) fn disconnect_reason(&self) -> Option<&DisconnectReason> {
        self.disconnect_reason.as_ref()
    }

    /// Returns whether a tick ran.
    pub(crate) fn step(&mut self, run: &mut Recording) -> bool {
        if self.disconnect_reason.is_some() {
            return false;
        }
        if let Err(reason) = self.receive(run.game_mut()).and_then(|()| self.apply_due_updates(run.game_mut())) {
            self.disconnect_reason = Some(reason);
            self.close(run.game_mut());
            return false;
        }
        if self.seat.is_none() {
            return false;
        }
        // Taken before the tick, so that the host's tick starts from the same positions, with the same input.
        let positions = predicted_positions(run.game().world());
        run.step();
        for change in run.game_mut().take_unsent_input() {
            self.inputs.push(&change, run.game().program());
        }
        let report = InputReport {
            ack: self.updates.newest(),
            first_input: self.inputs.acked(),
            inputs: self.inputs.unacked(),
            epoch: self.replica.top_epoch(),
            positions,
        };
        self.link.send(Delivery::Unreliable, encode(&ToHost::Report(report)));
        true
    }

    pub(crate) fn close(&mut self, game: &mut Game) {
        self.link.close();
        _ = self.apply_updates_up_to(u64::MAX, game);
    }

    fn receive(&mut self, game: &mut Game) -> Result<(), DisconnectReason> {
        for bytes in self.link.receive().map_err(GuestError::Link)? {
            match decode(&bytes).ok_or(GuestError::MalformedMessage)? {
                ToGuest::Update(update) => self.receive_update(update, game),
                ToGuest::ContentMismatch(host) => {
                    let paths = ContentManifest::of(game.program()).differing_paths(&host);
                    return Err(GuestError::ContentMismatch(paths).into());
                }
                ToGuest::Refusal(cause) => {
                    return Err(GuestError::Refused(cause.replace(char::is_control, " ")).into());
                }
                ToGuest::Goodbye => {
                    // No prediction is restored, so the game ends on the host's final state.
                    while let Some(update) = self.updates.pop_up_to(u64::MAX) {
                        _ = self.replica.apply(&update, game);
                    }
                    return Err(DisconnectReason::HostLeft);
                }
            }
        }
        Ok(())
    }

    fn receive_update(&mut self, update: DeltaUpdate, game: &mut Game) {
        if !self.updates.accepts(&update) {
            return;
        }
        if self.seat.replace(update.seat).is_none() {
            game.outbox_mut().log.push(format!("joined as seat {}", update.seat));
        }
        self.inputs.acknowledge(update.input_ack);
        self.updates.push(update);
    }

    fn apply_due_updates(&mut self, game: &mut Game) -> Result<(), DisconnectReason> {
        let due = self.updates.advance();
        Ok(self.apply_updates_up_to(due, game)?)
    }

    /// Brings the replica to the update `sequence`, and keeps the guest's predictions.
    fn apply_updates_up_to(&mut self, sequence: u64, game: &mut Game) -> Result<(), GuestError> {
        let predictions = predictions(game.world());
        let epoch = self.replica.top_epoch();
        while let Some(update) = self.updates.pop_up_to(sequence) {
            self.replica.apply(&update, game).ok_or(GuestError::MalformedMessage)?;
            for (started, sound) in update.sounds {
                if started > self.last_applied && sound.is_playable() {
                    game.outbox_mut().queue_sound(sound, Vec::new());
                }
            }
            self.last_applied = update.sequence;
        }
        // If the update that is due was lost, move toward the next one.
        if self.last_applied < sequence
            && let Some(next) = self.updates.peek()
            && next.files.is_empty()
        {
            self.replica.interpolate_toward(next, 1.0 / ((next.sequence - sequence) as f32 + 1.0), game);
        }
        if epoch == self.replica.top_epoch() {
            for prediction in &predictions {
                prediction.reconcile(game.world_mut());
            }
        }
        Ok(())
    }
}
