//! Prints the `tracing` events of Weft's crates, and a game's diagnostics, as plain lines on standard error.

use std::fmt::Display;
use std::io::Write;

use tracing::{Level, Subscriber, error, warn};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::MakeWriter;
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::util::SubscriberInitExt;
use weft_content::Diagnostic;

/// Installs the subscriber, unless a game's own `main` has installed another.
pub fn init() {
    _ = subscriber(std::io::stderr).try_init();
}

fn subscriber(writer: impl for<'a> MakeWriter<'a> + Send + Sync + 'static) -> impl Subscriber + Send + Sync {
    let lines = tracing_subscriber::fmt::layer()
        .with_writer(writer)
        .without_time()
        .with_level(false)
        .with_target(false)
        .with_ansi(false)
        // A script's log lines are printed as written, control characters included.
        .with_ansi_sanitization(false)
        // A failed write would be reported with `eprintln!`, which panics if standard error is a closed pipe.
        .log_internal_errors(false);
    // The prefix matches all of Weft's crates, and hides the events of winit and other libraries.
    tracing_subscriber::registry().with(lines).with(Targets::new().with_target("weft", Level::INFO))
}

/// Writes a line that the user needs or asked for, such as a join code, to standard error. Unlike an event, it shows
/// whatever subscriber is installed. A closed pipe is ignored.
pub fn print_line(line: impl Display) {
    _ = writeln!(std::io::stderr(), "{line}");
}

/// Logs each diagnostic, and returns the first that is an error.
pub fn log_diagnostics<'a>(diagnostics: impl IntoIterator<Item = &'a Diagnostic>) -> Option<&'a Diagnostic> {
    let mut first_error = None;
    for diagnostic in diagnostics {
        if diagnostic.is_error() {
            error!("{diagnostic}");
            first_error.get_or_insert(diagnostic);
        } else {
            warn!("{diagnostic}");
        }
    }
    first_error
}

#[cfg(test)]
mod tests {
    use std::io::Read;
    use std::sync::Arc;

    use super::*;

    #[test]
    fn wefts_lines_are_printed_as_written_and_no_others() {
        let (mut reader, writer) = std::io::pipe().unwrap();
        tracing::subscriber::with_default(subscriber(Arc::new(writer)), || {
            tracing::info!("{}", "a \x1b[1mbold\n  \"line\"");
            warn!(target: "winit", "hidden");
            error!("");
        });
        let mut text = String::new();
        reader.read_to_string(&mut text).unwrap();
        assert_eq!(text, "a \x1b[1mbold\n  \"line\"\n\n");
    }
}
