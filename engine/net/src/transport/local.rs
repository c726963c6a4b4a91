//! An in-memory transport with simulated latency and packet loss. Latency is counted in ticks and losses are seeded,
//! so a run repeats exactly.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use weft_sim::Random;

use super::link::{Delivery, GuestLink, HostLink, LinkError, PeerEvent, PeerId};

/// The host's end of an in-memory network, which also makes the guests' ends. Clones share one network.
#[derive(Clone, Default)]
pub struct LocalNetwork(Rc<RefCell<NetworkState>>);

#[derive(Default)]
struct NetworkState {
    latency_ticks: u32,
    loss_rate: f32,
    random_state: u64,
    bytes_to_guests: usize,
    to_host: DelayQueue<(PeerId, PeerEvent)>,
    /// By peer. A `None` in a queue closes that connection.
    to_guests: Vec<DelayQueue<Option<Vec<u8>>>>,
}

/// Items in order, each with the ticks that it has yet to wait.
struct DelayQueue<T>(VecDeque<(u32, T)>);

impl<T> Default for DelayQueue<T> {
    fn default() -> Self {
        Self(VecDeque::new())
    }
}

impl<T> DelayQueue<T> {
    fn push(&mut self, delay_ticks: u32, item: T) {
        self.0.push_back((delay_ticks, item));
    }

    /// Takes the items that are due, and counts one tick for the rest.
    fn take_due(&mut self) -> Vec<T> {
        let due = self.0.iter().take_while(|(ticks_left, _)| *ticks_left == 0).count();
        for (ticks_left, _) in &mut self.0 {
            *ticks_left = ticks_left.saturating_sub(1);
        }
        self.0.drain(..due).map(|(_, item)| item).collect()
    }
}

impl NetworkState {
    /// Draws whether the next message is lost.
    fn roll_loss(&mut self, delivery: Delivery) -> bool {
        let mut random = Random::from_state(self.random_state);
        let is_lost = random.unit() < self.loss_rate && delivery == Delivery::Unreliable;
        self.random_state = random.state();
        is_lost
    }

    fn send_to_host(&mut self, peer: PeerId, event: PeerEvent) {
        self.to_host.push(self.latency_ticks, (peer, event));
    }
}

impl LocalNetwork {
    /// Sets the one-way latency, and the share of unreliable messages that are lost.
    pub fn set_quality(&self, latency_ticks: u32, loss_rate: f32) {
        let mut state = self.0.borrow_mut();
        state.latency_ticks = latency_ticks;
        state.loss_rate = loss_rate;
    }

    /// Opens a connection, and returns the guest's end.
    pub fn connect(&self) -> impl GuestLink + use<> {
        let mut state = self.0.borrow_mut();
        let peer = state.to_guests.len() as PeerId;
        state.to_guests.push(DelayQueue::default());
        state.send_to_host(peer, PeerEvent::Connected("this machine".into()));
        LocalGuest { network: self.clone(), peer, is_closed: false }
    }

    /// The total size of the messages that the host has sent, lost ones included.
    pub fn bytes_to_guests(&self) -> usize {
        self.0.borrow().bytes_to_guests
    }
}

impl HostLink for LocalNetwork {
    fn receive(&mut self) -> Vec<(PeerId, PeerEvent)> {
        self.0.borrow_mut().to_host.take_due()
    }

    fn send(&mut self, peer: PeerId, delivery: Delivery, message: Vec<u8>) {
        let state = &mut *self.0.borrow_mut();
        state.bytes_to_guests += message.len();
        if !state.roll_loss(delivery) {
            state.to_guests[peer as usize].push(state.latency_ticks, Some(message));
        }
    }

    fn disconnect(&mut self, peer: PeerId) {
        self.0.borrow_mut().to_guests[peer as usize].push(0, None);
    }
}

struct LocalGuest {
    network: LocalNetwork,
    peer: PeerId,
    is_closed: bool,
}

impl GuestLink for LocalGuest {
    fn receive(&mut self) -> Result<Vec<Vec<u8>>, LinkError> {
        if self.is_closed {
            return Err(LinkError::Closed);
        }
        let messages = self.network.0.borrow_mut().to_guests[self.peer as usize].take_due();
        self.is_closed = messages.contains(&None);
        Ok(messages.into_iter().flatten().collect())
    }

    fn send(&mut self, delivery: Delivery, message: Vec<u8>) {
        let mut state = self.network.0.borrow_mut();
        if !state.roll_loss(delivery) {
            state.send_to_host(self.peer, PeerEvent::Message(message));
        }
    }

    fn close(&mut self) {
        self.network.0.borrow_mut().send_to_host(self.peer, PeerEvent::Disconnected("it said goodbye"));
    }
}
