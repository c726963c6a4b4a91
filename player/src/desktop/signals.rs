//! Ctrl+C and SIGTERM ask the player to end, so that it still writes its files and says goodbye to its guests.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};

/// Not SIGHUP, which a host that was started with `nohup` must go on ignoring.
const SIGNALS: [i32; 2] = [SIGINT, SIGTERM];
/// A second signal ends the player at once, but only after this, since some supervisors send two in a row.
const GRACE: Duration = Duration::from_secs(3);

#[derive(Clone)]
pub struct StopRequest(Arc<AtomicBool>);

impl StopRequest {
    pub fn listen() -> Self {
        let request = Self(Arc::default());
        for signal in SIGNALS {
            if let Err(error) = signal_hook::flag::register(signal, request.0.clone()) {
                eprintln!("weft-player: signal {signal} will end the game without writing its files: {error}");
            }
        }
        let flag = request.0.clone();
        request.when_made(move || {
            std::thread::sleep(GRACE);
            for signal in SIGNALS {
                _ = signal_hook::flag::register_conditional_default(signal, flag.clone());
            }
        });
        request
    }

    pub fn is_made(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    /// Runs `action` on another thread once a signal has come.
    pub fn when_made(&self, action: impl FnOnce() + Send + 'static) {
        let request = self.clone();
        std::thread::spawn(move || {
            while !request.is_made() {
                std::thread::sleep(Duration::from_millis(100));
            }
            action();
        });
    }
}
