//! The host's side: seats guests, drops those that misbehave, and sends each guest its update.
//!
//! Data flows out from `snapshot` through `interest` and `replication`, and in through `connection`.

mod connection;
mod interest;
mod replicated_entity;
mod replication;
mod snapshot;

use std::collections::BTreeMap;

use weft_content::{Diagnostic, InputChange};
use weft_data::schema::{Name, Replication, Retention};
use weft_features::{InterestZones, Text, bound_components};
use weft_sim::{Game, Recording};

use crate::protocol::codec::{decode, encode};
use crate::protocol::manifest::ContentManifest;
use crate::protocol::messages::{ToGuest, ToHost, VERSION};
use crate::transport::{Delivery, HostLink, MAX_UPDATE_BYTES, PeerEvent, PeerId};
use connection::GuestConnection;
use replication::ReplicationState;
use snapshot::GameSnapshot;

/// How long a peer may take to send its `Hello`.
const HELLO_TIMEOUT_SECONDS: f32 = 10.0;

/// The machine that runs the game: the authoritative server.
pub struct Host {
    link: Box<dyn HostLink>,
    connections: BTreeMap<PeerId, GuestConnection>,
    snapshot: GameSnapshot,
}

impl Host {
    /// Starts to host `game`, and frees the guests' seats that a loaded save may have left taken.
    pub fn new(link: impl HostLink + 'static, game: &mut Game) -> Self {
        let guest_seats: Vec<_> = game.seats().skip(1).collect();
        for seat in guest_seats {
            game.input(&InputChange::presence(seat, false));
        }
        Self { link: Box::new(link), connections: BTreeMap::new(), snapshot: GameSnapshot::default() }
    }

    pub(crate) fn step(&mut self, run: &mut Recording) {
        let takes_input = run.takes_input();
        let game = run.game_mut();
        for (peer, event) in self.link.receive() {
            match event {
                PeerEvent::Connected(address) => {
                    self.connections.insert(peer, GuestConnection::new(address));
                }
                PeerEvent::Message(bytes) => self.receive_message(peer, &bytes, game),
                PeerEvent::Misbehaved(cause) => self.kick(peer, cause, game),
                PeerEvent::Disconnected(cause) => self.remove_connection(peer, "left", cause, game),
            }
        }
        let mut timed_out = Vec::new();
        for (peer, connection) in &mut self.connections {
            match connection.seat() {
                Some(seat) if takes_input => connection.apply_input(seat, game),
                Some(_) => connection.discard_input(),
                None => connection.ticks_without_hello += 1,
            }
            if connection.ticks_without_hello as f32 > HELLO_TIMEOUT_SECONDS * game.program().game.tick_rate {
                timed_out.push(*peer);
            }
        }
        for peer in timed_out {
            self.kick(peer, "it never said hello", game);
        }

        let first_new_sound = game.outbox_mut().sounds.len();
        run.step();
        self.send_updates(run.game_mut(), first_new_sound, false);
    }

    pub(crate) fn close(&mut self, game: &mut Game) {
        self.send_updates(game, usize::MAX, true);
        for peer in std::mem::take(&mut self.connections).into_keys() {
            self.link.send(peer, Delivery::Reliable, encode(&ToGuest::Goodbye));
            self.link.disconnect(peer);
        }
        self.link.close();
    }

    fn receive_message(&mut self, peer: PeerId, bytes: &[u8], game: &mut Game) {
        let Some(connection) = self.connections.get_mut(&peer) else { return };
        let is_seated = connection.seat().is_some();
        match decode(bytes) {
            Some(ToHost::Hello { version, content_hash }) if !is_seated => {
                self.receive_hello(peer, &version, content_hash, game);
            }
            Some(ToHost::Report(report)) if is_seated && report.is_valid(self.snapshot.sequence) => {
                connection.receive_report(report, game, self.snapshot.is_taken_from(game.world()));
            }
            _ => self.kick(peer, "it sent a malformed message", game),
        }
    }

    /// Gives the peer the lowest free seat, if it has the host's version and content.
    fn receive_hello(&mut self, peer: PeerId, version: &str, content_hash: u64, game: &mut Game) {
        if version != VERSION {
            let version: String = version.escape_debug().take(32).collect();
            return self.kick(peer, &format!("it has version {version} of Weft, and the host has {VERSION}"), game);
        }
        let manifest = ContentManifest::of(game.program());
        if manifest.hash() != content_hash {
            self.link.send(peer, Delivery::Reliable, encode(&ToGuest::ContentMismatch(manifest)));
            return self.kick(peer, "its content differs", game);
        }
        let taken: Vec<_> = self.connections.values().filter_map(GuestConnection::seat).chain(game.seats()).collect();
        let Some(seat) = (1..=u8::MAX).find(|seat| !taken.contains(seat)) else {
            return self.kick(peer, "all seats are taken", game);
        };
        if let Some(connection) = self.connections.get_mut(&peer) {
            connection.replication = Some(ReplicationState::new(seat, game.program()));
            game.outbox_mut().log.push(format!("seat {seat} joined from {}", connection.address));
        }
    }

    /// Sends the peer the cause, and disconnects it.
    fn kick(&mut self, peer: PeerId, cause: &str, game: &mut Game) {
        if self.connections.contains_key(&peer) {
            self.link.send(peer, Delivery::Reliable, encode(&ToGuest::Refusal(cause.into())));
            self.link.disconnect(peer);
            self.remove_connection(peer, "was dropped", cause, game);
        }
    }

    /// Frees the peer's seat, and logs `verb` and `cause`.
    fn remove_connection(&mut self, peer: PeerId, verb: &str, cause: &str, game: &mut Game) {
        let Some(connection) = self.connections.remove(&peer) else { return };
        let guest = match connection.seat() {
            Some(seat) => {
                game.input(&InputChange::presence(seat, false));
                format!("seat {seat}")
            }
            None => format!("a guest from {}", connection.address),
        };
        game.outbox_mut().log.push(format!("{guest} {verb}: {cause}"));
    }

    /// Takes a snapshot and sends each guest its delta. The outbox's sounds before `first_new_sound` are from earlier
    /// ticks, and are not sent again.
    fn send_updates(&mut self, game: &mut Game, first_new_sound: usize, is_last: bool) {
        if self.connections.values().all(|connection| connection.replication.is_none()) {
            self.snapshot.worlds.clear();
            return self.link.flush();
        }
        let epoch_before = self.snapshot.top_epoch();
        self.snapshot.capture(game);
        self.warn_of_unsynced_texts(game);

        let new_sounds: Vec<_> = game.outbox_mut().sounds_with_emitters().skip(first_new_sound).collect();
        let worlds: Vec<_> =
            game.worlds().map(|(name, world)| (world, InterestZones::of(world, game.program(), name))).collect();
        // After a change of world the sounds' sources are not entities of the top world, so every guest hears them.
        let top_zones = match worlds.last() {
            Some((_, zones)) if self.snapshot.top_epoch() == epoch_before => Some(zones),
            _ => None,
        };
        let sounds: Vec<_> = new_sounds
            .into_iter()
            .map(|(sound, source)| {
                (sound, top_zones.map(|zones| zones.filter_zones(source).collect()).unwrap_or_default())
            })
            .collect();

        let mut oldest_baseline = self.snapshot.sequence;
        let mut oversized = Vec::new();
        for (peer, connection) in &mut self.connections {
            let Some(replication) = &mut connection.replication else { continue };
            replication.update_interest(&self.snapshot, &worlds, &sounds);
            match replication.encode_update(&self.snapshot, game, connection.input_ack, is_last) {
                Some((_, bytes)) if bytes.len() > MAX_UPDATE_BYTES => oversized.push(*peer),
                Some((delivery, bytes)) => self.link.send(*peer, delivery, bytes),
                None => {}
            }
            oldest_baseline = oldest_baseline.min(replication.baseline);
        }
        self.snapshot.clear_dirty_up_to(oldest_baseline);
        for peer in oversized {
            let megabytes = MAX_UPDATE_BYTES >> 20;
            let cause = format!("the host's content or world differs by more than the {megabytes} MB that can be sent");
            self.kick(peer, &cause, game);
        }
        self.link.flush();
    }

    /// Warns of the commonest mistake: a text that shows an unsynced score, which never changes for a guest.
    fn warn_of_unsynced_texts(&self, game: &mut Game) {
        let Some(top) = self.snapshot.worlds.last() else { return };
        let program = game.program().clone();
        let world = game.world();
        let shown_components: Vec<Name> = top
            .layout_changed
            .iter()
            .filter_map(|index| world.entity_at(index))
            .flat_map(|entity| {
                let in_text = world.get::<Text>(entity).map(Text::shown_components).unwrap_or_default();
                in_text.into_iter().chain(bound_components(world, entity))
            })
            .collect();
        for name in shown_components {
            if let Some(schema) = program.schemas.get(&name)
                && schema.sync == Replication::None
                && schema.keep != Retention::Settings
                && let Some(file) = program.component_file(&name)
            {
                let text = format!(
                    "a text or a widget shows `{name}`, whose changes reach no guest; set its `sync` to `all` or `owner`"
                );
                game.outbox_mut().report(Diagnostic::warning(file.path(), text));
            }
        }
    }
}
