//! A network inside one program, with a latency in ticks and perhaps losses. It has no clock, so a run repeats exactly.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use weft_sim::Random;

use crate::{Delivery, Event, GuestLink, HostLink, Peer};

/// The host's end, and the way to more guests. A clone is the same network.
#[derive(Clone, Default)]
pub struct LocalNetwork(Rc<RefCell<State>>);

#[derive(Default)]
struct State {
    latency: u32,
    loss: f32,
    lost: u64,
    bytes_to_guests: usize,
    to_host: Lane<(Peer, Event)>,
    /// `None` once it is dismissed.
    to_guests: Vec<Lane<Option<Vec<u8>>>>,
}

/// Items in order, each with the ticks that it has yet to wait.
struct Lane<T>(VecDeque<(u32, T)>);

impl<T> Default for Lane<T> {
    fn default() -> Self {
        Self(VecDeque::new())
    }
}

impl<T> Lane<T> {
    fn arrivals(&mut self) -> Vec<T> {
        let due = self.0.iter().take_while(|(wait, _)| *wait == 0).count();
        self.0.iter_mut().for_each(|(wait, _)| *wait = wait.saturating_sub(1));
        self.0.drain(..due).map(|(_, item)| item).collect()
    }
}

impl State {
    fn loses(&mut self, delivery: Delivery) -> bool {
        let mut random = Random::from_state(self.lost);
        let is_lost = random.unit() < self.loss && delivery == Delivery::Unreliable;
        self.lost = random.state();
        is_lost
    }

    fn tell_host(&mut self, peer: Peer, event: Event) {
        self.to_host.0.push_back((self.latency, (peer, event)));
    }
}

impl LocalNetwork {
    /// How many ticks a message takes one way, and the share of the unreliable ones that are lost.
    pub fn set_quality(&self, latency: u32, loss: f32) {
        let state = &mut *self.0.borrow_mut();
        (state.latency, state.loss) = (latency, loss);
    }

    /// A new guest's end.
    pub fn connect(&self) -> impl GuestLink + use<> {
        let state = &mut *self.0.borrow_mut();
        let peer = state.to_guests.len() as Peer;
        state.to_guests.push(Lane::default());
        state.tell_host(peer, Event::Came("this machine".into()));
        GuestEnd { network: self.clone(), peer, is_dismissed: false }
    }

    /// The size of all that the host has sent.
    pub fn bytes_to_guests(&self) -> usize {
        self.0.borrow().bytes_to_guests
    }
}

impl HostLink for LocalNetwork {
    fn receive(&mut self) -> Vec<(Peer, Event)> {
        self.0.borrow_mut().to_host.arrivals()
    }

    fn send(&mut self, peer: Peer, delivery: Delivery, message: Vec<u8>) {
        let state = &mut *self.0.borrow_mut();
        state.bytes_to_guests += message.len();
        if !state.loses(delivery) {
            state.to_guests[peer as usize].0.push_back((state.latency, Some(message)));
        }
    }

    fn dismiss(&mut self, peer: Peer) {
        self.0.borrow_mut().to_guests[peer as usize].0.push_back((0, None));
    }
}

struct GuestEnd {
    network: LocalNetwork,
    peer: Peer,
    is_dismissed: bool,
}

impl GuestLink for GuestEnd {
    fn receive(&mut self) -> Result<Vec<Vec<u8>>, String> {
        if self.is_dismissed {
            return Err("the host closed the connection".into());
        }
        let arrivals = self.network.0.borrow_mut().to_guests[self.peer as usize].arrivals();
        self.is_dismissed = arrivals.contains(&None);
        Ok(arrivals.into_iter().flatten().collect())
    }

    fn send(&mut self, delivery: Delivery, message: Vec<u8>) {
        let state = &mut *self.network.0.borrow_mut();
        if !state.loses(delivery) {
            state.tell_host(self.peer, Event::Message(message));
        }
    }

    fn close(&mut self) {
        self.network.0.borrow_mut().tell_host(self.peer, Event::Went("it said goodbye"));
    }
}
