//! A bad line on loopback, between one guest and its host.

use std::collections::VecDeque;
use std::net::{SocketAddr, UdpSocket};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

pub struct Packet {
    pub is_from_host: bool,
    pub bytes: Vec<u8>,
}

pub struct Relay {
    pub address: SocketAddr,
    is_over: Arc<AtomicBool>,
    thread: Option<JoinHandle<Vec<Packet>>>,
}

impl Relay {
    /// In each direction it delays every packet, and loses a share of them.
    pub fn new(host: SocketAddr, delay: Duration, loss: f32, seed: u64) -> Self {
        let (socket, is_over) = (UdpSocket::bind("127.0.0.1:0").unwrap(), Arc::new(AtomicBool::new(false)));
        let (address, stop) = (socket.local_addr().unwrap(), is_over.clone());
        socket.set_read_timeout(Some(Duration::from_millis(2))).unwrap();
        let thread = std::thread::spawn(move || {
            let (mut random, mut waiting, mut guest, mut overheard) =
                (fastrand::Rng::with_seed(seed), VecDeque::new(), None, Vec::new());
            let mut buffer = [0; 2048];
            while !stop.load(Ordering::Relaxed) {
                if let Ok((length, from)) = socket.recv_from(&mut buffer) {
                    guest = guest.or(Some(from).filter(|from| *from != host));
                    overheard.push(Packet { is_from_host: from == host, bytes: buffer[..length].to_vec() });
                    let to = if from == host { guest } else { Some(host) }.filter(|_| random.f32() >= loss);
                    waiting.extend(to.map(|to| (Instant::now() + delay, to, buffer[..length].to_vec())));
                }
                while let Some((_, to, packet)) = waiting.pop_front_if(|(due, ..)| *due <= Instant::now()) {
                    _ = socket.send_to(&packet, to);
                }
            }
            overheard
        });
        Self { address, is_over, thread: Some(thread) }
    }

    /// Stops, and returns all that went through.
    pub fn overheard(&mut self) -> Vec<Packet> {
        self.is_over.store(true, Ordering::Relaxed);
        self.thread.take().and_then(|thread| thread.join().ok()).unwrap_or_default()
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        self.overheard();
    }
}
