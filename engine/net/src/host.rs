//! Seats guests, drops those that misbehave, and sends each its update.

use std::collections::BTreeMap;

use weft_content::{Diagnostic, InputChange};
use weft_data::schema::{Name, Replication, Retention};
use weft_features::{Text, Zones};
use weft_sim::{Game, Recording};

use crate::listener::Listener;
use crate::manifest::Manifest;
use crate::mirror::Mirror;
use crate::visitor::Visitor;
use crate::wire::{ToGuest, ToHost, VERSION, decode, encode};
use crate::{Delivery, Event, HostLink, Peer};

/// The largest message that a transport must carry to a guest.
pub(crate) const LARGEST_UPDATE: usize = 24 << 20;
/// The seconds that a peer has to say hello.
const PATIENCE: f32 = 10.0;
const MALFORMED: &str = "it sent a malformed message";

/// The machine that runs the game.
pub struct Host {
    link: Box<dyn HostLink>,
    visitors: BTreeMap<Peer, Visitor>,
    mirror: Mirror,
}

impl Host {
    /// Any seats that a saved game brought are empty now.
    pub fn new(link: impl HostLink + 'static, game: &mut Game) -> Self {
        Vec::from_iter(game.seats().skip(1))
            .into_iter()
            .for_each(|seat| game.input(&InputChange::presence(seat, false)));
        Self { link: Box::new(link), visitors: BTreeMap::new(), mirror: Mirror::default() }
    }

    pub(crate) fn step(&mut self, run: &mut Recording) {
        let takes_input = run.takes_input();
        let game = run.game_mut();
        for (peer, event) in self.link.receive() {
            match event {
                Event::Came(address) => {
                    self.visitors.insert(peer, Visitor::new(address));
                }
                Event::Message(bytes) => self.read(peer, &bytes, game),
                Event::Misbehaved(cause) => self.turn_away(peer, cause, game),
                Event::Went(cause) => self.part(peer, "left", cause, game),
            }
        }
        let mut silent = Vec::new();
        for (peer, visitor) in &mut self.visitors {
            match &visitor.listener {
                Some(listener) if takes_input => visitor.play(listener.seat, game),
                Some(_) => visitor.input.clear(),
                None => visitor.ticks_unseated += 1,
            }
            silent.extend((visitor.ticks_unseated as f32 > PATIENCE * game.program().game.tick_rate).then_some(*peer));
        }
        silent.into_iter().for_each(|peer| self.turn_away(peer, "it never said hello", game));

        let old_sounds = game.outbox_mut().sounds.len();
        run.step();
        self.publish(run.game_mut(), old_sounds, false);
    }

    pub(crate) fn close(&mut self, game: &mut Game) {
        self.publish(game, usize::MAX, true);
        for peer in std::mem::take(&mut self.visitors).into_keys() {
            self.link.send(peer, Delivery::Reliable, encode(&ToGuest::Goodbye));
            self.link.dismiss(peer);
        }
        self.link.close();
    }

    fn read(&mut self, peer: Peer, bytes: &[u8], game: &mut Game) {
        let Some(visitor) = self.visitors.get_mut(&peer) else { return };
        match (decode(bytes), visitor.listener.is_some()) {
            (Some(ToHost::Hello { version, content }), false) => self.greet(peer, &version, content, game),
            (Some(ToHost::Report(report)), true) if report.is_sound(self.mirror.now) => {
                visitor.take_in(report, game, game.world().cursor(crate::mirror::CHANGES) == self.mirror.now)
            }
            _ => self.turn_away(peer, MALFORMED, game),
        }
    }

    fn greet(&mut self, peer: Peer, version: &str, content: u64, game: &mut Game) {
        if version != VERSION {
            let version: String = version.escape_debug().take(32).collect();
            return self.turn_away(
                peer,
                &format!("it has version {version} of Weft, and the host has {VERSION}"),
                game,
            );
        }
        let manifest = Manifest::of(game.program());
        if manifest.digest() != content {
            self.link.send(peer, Delivery::Reliable, encode(&ToGuest::OtherContent(manifest)));
            return self.turn_away(peer, "its content differs", game);
        }
        let seated = self.visitors.values().filter_map(|visitor| Some(visitor.listener.as_ref()?.seat));
        let taken: Vec<_> = seated.chain(game.seats()).collect();
        match (1..=u8::MAX).find(|seat| !taken.contains(seat)).zip(self.visitors.get_mut(&peer)) {
            Some((seat, visitor)) => {
                visitor.listener = Some(Listener::new(seat, game.program()));
                game.outbox_mut().log.push(format!("seat {seat} joined from {}", visitor.address));
            }
            None => self.turn_away(peer, "all seats are taken", game),
        }
    }

    fn turn_away(&mut self, peer: Peer, cause: &str, game: &mut Game) {
        if self.visitors.contains_key(&peer) {
            self.link.send(peer, Delivery::Reliable, encode(&ToGuest::Refusal(cause.into())));
            self.link.dismiss(peer);
            self.part(peer, "was dropped", cause, game);
        }
    }

    fn part(&mut self, peer: Peer, how: &str, cause: &str, game: &mut Game) {
        let Some(Visitor { address, listener, .. }) = self.visitors.remove(&peer) else { return };
        listener.iter().for_each(|listener| game.input(&InputChange::presence(listener.seat, false)));
        let who =
            listener.map_or_else(|| format!("a guest from {address}"), |listener| format!("seat {}", listener.seat));
        game.outbox_mut().log.push(format!("{who} {how}: {cause}"));
    }

    /// The first `old_sounds` of the outbox are not of this tick.
    fn publish(&mut self, game: &mut Game, old_sounds: usize, is_last: bool) {
        if self.visitors.values().all(|visitor| visitor.listener.is_none()) {
            self.mirror.worlds.clear();
            return self.link.flush();
        }
        let top_epoch = |mirror: &Mirror| mirror.worlds.last().map(|top| top.epoch);
        let before = top_epoch(&self.mirror);
        self.mirror.follow(game);
        self.warn_of_stale_texts(game);

        let made: Vec<_> = game.outbox_mut().sounds_with_sources().skip(old_sounds).collect();
        let worlds: Vec<_> =
            game.worlds().map(|(name, world)| (world, Zones::of(world, game.program(), name))).collect();
        let zones = worlds.last().map(|(_, zones)| zones).filter(|_| before == top_epoch(&self.mirror));
        let sounds: Vec<_> = made
            .into_iter()
            .map(|(sound, source)| (sound, zones.map(|zones| zones.among(source).collect()).unwrap_or_default()))
            .collect();

        let (mut oldest, mut overwhelmed) = (self.mirror.now, Vec::new());
        for (peer, visitor) in &mut self.visitors {
            let Some(listener) = &mut visitor.listener else { continue };
            listener.follow(&self.mirror, &worlds, &sounds);
            match listener.update(&self.mirror, game, visitor.deeds, is_last) {
                Some((_, bytes)) if bytes.len() > LARGEST_UPDATE => overwhelmed.push(*peer),
                Some((delivery, bytes)) => self.link.send(*peer, delivery, bytes),
                None => {}
            }
            oldest = oldest.min(listener.base);
        }
        self.mirror.forget_up_to(oldest);
        let too_much = format!(
            "the host's content or world differs by more than the {} MB that can be sent",
            LARGEST_UPDATE >> 20
        );
        overwhelmed.into_iter().for_each(|peer| self.turn_away(peer, &too_much, game));
        self.link.flush();
    }

    /// The commonest surprise: a score that never changes for a guest.
    fn warn_of_stale_texts(&self, game: &mut Game) {
        let (world, program) = (game.world(), game.program().clone());
        let texts = self.mirror.worlds.last().into_iter().flat_map(|top| top.reshaped.iter());
        let shown: Vec<Name> = texts
            .filter_map(|slot| world.get::<Text>(world.entity_at(slot)?))
            .flat_map(Text::shown_components)
            .collect();
        let is_stale = |name: &&Name| {
            program
                .schemas
                .get(name)
                .is_some_and(|schema| schema.sync == Replication::None && schema.keep != Retention::Settings)
        };
        for (name, file) in shown.iter().filter(is_stale).filter_map(|name| Some((name, program.component_file(name)?)))
        {
            let text =
                format!("a text shows `{name}`, whose changes reach no guest; set its `sync` to `all` or `owner`");
            game.outbox_mut().report(Diagnostic::warning(file.path(), text));
        }
    }
}
