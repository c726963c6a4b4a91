//! Joins a host, plays its updates back at an even pace, and reports its own input.

use std::collections::VecDeque;

use weft_content::InputChange;
use weft_sim::{Game, Program, Recording};

use crate::manifest::Manifest;
use crate::prediction::{places, stances};
use crate::replica::Replica;
use crate::wire::{Deed, MOST_DEEDS, Report, ToGuest, ToHost, Update, VERSION, decode, encode};
use crate::{Delivery, GuestLink};

/// The updates that are kept in hand even on an even line, so that a lost one can be bridged.
const RESERVE: u64 = 2;
/// Once in so many ticks it catches up on what it has kept in hand without need.
const REVIEW: u32 = 60;
const MALFORMED: &str = "the host sent a malformed message";

/// Why a guest is no longer part of the game.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Ending {
    /// In good order.
    #[error("the host ended the game")]
    HostLeft,
    /// It was refused, dropped or cut off.
    #[error("{0}")]
    Failed(String),
}

/// A machine that shows a host's game, in a [`Game::replica`].
pub struct Guest {
    link: Box<dyn GuestLink>,
    replica: Replica,
    seat: Option<u8>,
    ending: Option<Ending>,
    /// Those that have arrived and are not due yet.
    updates: VecDeque<Update>,
    newest: u64,
    /// The update whose moment is shown. It waits when the next is late, and so learns how much to keep in hand.
    clock: u64,
    applied: u64,
    /// The fewest in hand since the last review, and the ticks since then.
    least_in_hand: (u64, u32),
    /// Those that the host has not confirmed, and how many came before them.
    deeds: (VecDeque<Deed>, u64),
}

impl Guest {
    /// Says hello.
    pub fn new(mut link: impl GuestLink + 'static, program: &Program) -> Self {
        link.send(
            Delivery::Reliable,
            encode(&ToHost::Hello { version: VERSION.into(), content: Manifest::of(program).digest() }),
        );
        let (replica, updates, deeds) = Default::default();
        Self {
            link: Box::new(link),
            replica,
            seat: None,
            ending: None,
            updates,
            newest: 0,
            clock: 0,
            applied: 0,
            least_in_hand: (u64::MAX, 0),
            deeds,
        }
    }

    pub(crate) fn seat(&self) -> Option<u8> {
        self.seat
    }

    pub(crate) fn ending(&self) -> Option<&Ending> {
        self.ending.as_ref()
    }

    pub(crate) fn step(&mut self, run: &mut Recording) -> bool {
        if self.ending.is_some() {
            return false;
        }
        if let Err(ending) = self.receive(run.game_mut()).and_then(|()| self.advance(run.game_mut())) {
            self.ending = Some(ending);
            self.close(run.game_mut());
        }
        if self.ending.is_some() || self.seat.is_none() {
            return false;
        }
        // The host's own tick starts from the same place, with the same input.
        let places = places(run.game().world());
        run.step();
        for change in run.game_mut().take_unsent_input() {
            self.note(&change, run.game().program());
        }
        let (deeds, first) = (self.deeds.0.iter().take(MOST_DEEDS).copied().collect(), self.deeds.1);
        let report = Report { has: self.newest, first, deeds, epoch: self.replica.epoch(), places };
        self.link.send(Delivery::Unreliable, encode(&ToHost::Report(report)));
        true
    }

    pub(crate) fn close(&mut self, game: &mut Game) {
        self.link.close();
        _ = self.apply_up_to(u64::MAX, game);
    }

    fn receive(&mut self, game: &mut Game) -> Result<(), Ending> {
        for bytes in self.link.receive().map_err(Ending::Failed)? {
            match decode(&bytes).ok_or_else(|| Ending::Failed(MALFORMED.into()))? {
                ToGuest::Update(update) if update.base <= self.newest && update.number > self.newest => {
                    self.keep(update, game)
                }
                ToGuest::Update(_) => {}
                ToGuest::OtherContent(of_host) => {
                    return Err(Ending::Failed(Manifest::of(game.program()).difference_from(&of_host)));
                }
                ToGuest::Refusal(cause) => {
                    let cause = cause.replace(char::is_control, " ");
                    return Err(Ending::Failed(format!("the host turned this guest away: {cause}")));
                }
                ToGuest::Goodbye => {
                    // The host's last word holds for what was lent, too.
                    self.updates.drain(..).for_each(|update| _ = self.replica.apply(&update, game));
                    return Err(Ending::HostLeft);
                }
            }
        }
        Ok(())
    }

    fn keep(&mut self, update: Update, game: &mut Game) {
        if self.seat.replace(update.seat).is_none() {
            game.outbox_mut().log.push(format!("joined as seat {}", update.seat));
            self.clock = update.number;
        }
        let (deeds, confirmed) = &mut self.deeds;
        let more = update.deeds.saturating_sub(*confirmed).min(deeds.len() as u64);
        deeds.drain(..more as usize);
        (*confirmed, self.newest) = (*confirmed + more, update.number);
        self.updates.push_back(update);
    }

    fn advance(&mut self, game: &mut Game) -> Result<(), Ending> {
        self.clock = self.clock.saturating_add(1).min(self.newest);
        let (least, ticks) = &mut self.least_in_hand;
        (*least, *ticks) = ((*least).min(self.newest - self.clock), *ticks + 1);
        if *ticks == REVIEW {
            self.clock += least.saturating_sub(RESERVE);
            self.least_in_hand = (u64::MAX, 0);
        }
        self.apply_up_to(self.clock, game).ok_or_else(|| Ending::Failed(MALFORMED.into()))
    }

    fn apply_up_to(&mut self, moment: u64, game: &mut Game) -> Option<()> {
        let (stances, epoch) = (stances(game.world()), self.replica.epoch());
        while let Some(update) = self.updates.pop_front_if(|update| update.number <= moment) {
            self.replica.apply(&update, game)?;
            let new = update.sounds.into_iter().filter(|(made, sound)| *made > self.applied && sound.is_playable());
            new.for_each(|(_, sound)| game.outbox_mut().play(sound, Vec::new()));
            self.applied = update.number;
        }
        if let Some(next) = self.updates.front().filter(|next| self.applied < moment && next.files.is_empty()) {
            self.replica.approach(next, 1.0 / ((next.number - moment) as f32 + 1.0), game);
        }
        if epoch == self.replica.epoch() {
            stances.iter().for_each(|stance| _ = stance.restore(game.world_mut()));
        }
        Some(())
    }

    fn note(&mut self, change: &InputChange, program: &Program) {
        let whole =
            change.press.iter().map(|action| (action, 1.0)).chain(change.release.iter().map(|action| (action, 0.0)));
        let strengths = whole.chain(change.strength.iter().map(|(action, strength)| (action, *strength)));
        let actions = strengths.filter(|(_, strength)| strength.is_finite()).filter_map(|(action, strength)| {
            Some(Deed::Action(program.game.actions.get_index_of(action)?.try_into().ok()?, strength))
        });
        // The pointer goes first, so that a click acts where it is.
        self.deeds.0.extend(change.pointer.filter(|place| place.is_finite()).map(Deed::Pointer));
        self.deeds.0.extend(actions);
    }
}
