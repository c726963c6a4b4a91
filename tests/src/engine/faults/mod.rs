//! What goes wrong at run time is stopped, located and counted.

mod counts;
mod rules;
mod storms;

use crate::support::Play;

/// Each fault so far, with how often it happened.
fn counted(play: &mut Play) -> Vec<(String, u64)> {
    let outbox = play.runner.game.take_outbox();
    outbox.faults().iter().map(|fault| (fault.diagnostic.to_string(), fault.count)).collect()
}
