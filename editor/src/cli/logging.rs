//! Warnings and errors, which go to standard error as `tracing` events.

use tracing::{Level, Subscriber};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::MakeWriter;
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::util::SubscriberInitExt;
use weft_engine::prelude::Diagnostic;

/// Prints events to standard error. Does nothing if a game's own `main` has installed a subscriber.
pub(super) fn install_subscriber() {
    _ = subscriber(std::io::stderr).try_init();
}

/// Writes each event of Weft's crates as its bare message. A write that fails is ignored.
fn subscriber(writer: impl for<'a> MakeWriter<'a> + Send + Sync + 'static) -> impl Subscriber + Send + Sync {
    let lines = tracing_subscriber::fmt::layer()
        .with_writer(writer)
        .without_time()
        .with_level(false)
        .with_target(false)
        // By default ESC and a few other control characters are escaped, which would change what a script logs.
        .with_ansi_sanitization(false);
    tracing_subscriber::registry().with(lines).with(Targets::new().with_target("weft", Level::INFO))
}

/// Logs each diagnostic at the level of its severity.
pub(super) fn log_diagnostics<'a>(diagnostics: impl IntoIterator<Item = &'a Diagnostic>) {
    for diagnostic in diagnostics {
        if diagnostic.is_error() {
            tracing::error!("{diagnostic}");
        } else {
            tracing::warn!("{diagnostic}");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_wefts_events_are_written_and_each_as_its_bare_message() {
        let log = tempfile::NamedTempFile::new().unwrap();
        tracing::subscriber::with_default(subscriber(log.reopen().unwrap()), || {
            tracing::error!("two\n  lines");
            tracing::info!(target: "weft_engine::script", "{}", "\x1b[1m\"bold\"");
            tracing::error!(target: "winit", "not ours");
        });
        assert_eq!(std::fs::read_to_string(log.path()).unwrap(), "two\n  lines\n\x1b[1m\"bold\"\n");
    }
}
