//! Ctrl+C and SIGTERM request a graceful stop, so that the player still writes its files and disconnects its guests.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};

/// Not SIGHUP, which a host that was started with `nohup` must go on ignoring.
const SIGNALS: [i32; 2] = [SIGINT, SIGTERM];
/// A second signal kills the player, but only after this delay, since some supervisors send two in a row.
const GRACE_PERIOD: Duration = Duration::from_secs(3);

#[derive(Clone)]
pub struct StopSignal(Arc<AtomicBool>);

impl StopSignal {
    pub fn listen() -> Self {
        let stop = Self(Arc::default());
        for signal in SIGNALS {
            if let Err(error) = signal_hook::flag::register(signal, stop.0.clone()) {
                tracing::warn!("weft-player: signal {signal} will end the game without writing its files: {error}");
            }
        }
        let flag = stop.0.clone();
        stop.on_request(move || {
            std::thread::sleep(GRACE_PERIOD);
            for signal in SIGNALS {
                _ = signal_hook::flag::register_conditional_default(signal, flag.clone());
            }
        });
        stop
    }

    pub fn is_requested(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    /// Runs `action` on another thread once a signal has come.
    pub fn on_request(&self, action: impl FnOnce() + Send + 'static) {
        let stop = self.clone();
        std::thread::spawn(move || {
            while !stop.is_requested() {
                std::thread::sleep(Duration::from_millis(100));
            }
            action();
        });
    }
}
