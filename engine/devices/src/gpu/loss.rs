//! Notices that a device is gone, as after a driver's reset or when a browser takes a page's context away.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// Whether a device has been lost. Its clones share the answer.
#[derive(Clone, Default)]
pub struct LossWatch(Arc<AtomicBool>);

impl LossWatch {
    /// Watches a device. `on_loss` runs when it is lost, and `on_error` for each other error that nothing catches.
    pub(crate) fn new(
        device: &wgpu::Device,
        on_loss: impl Fn() + Send + 'static,
        on_error: impl Fn(wgpu::Error) + Send + Sync + 'static,
    ) -> Self {
        let watch = Self::default();
        let for_loss = watch.clone();
        device.set_device_lost_callback(move |_, _| {
            for_loss.report();
            on_loss();
        });
        let for_errors = watch.clone();
        // All that is made on a lost device is invalid, and each use of it is one more error.
        device.on_uncaptured_error(Arc::new(move |error| {
            if !for_errors.is_lost() {
                on_error(error);
            }
        }));
        watch
    }

    /// Whether the device is gone.
    pub fn is_lost(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    /// Marks the device as gone. WebGL tells only its canvas of a loss.
    pub fn report(&self) {
        self.0.store(true, Ordering::Relaxed);
    }
}
