//! The game that Play runs, and what can be learnt from its recording. Play reads the documents, and never writes one.

mod analysis;
mod checks;
mod console;
mod error;
mod line_values;
mod proposals;
mod rename_trial;
mod rule_trace;
mod running_game;
mod second_seat;
mod trails;
mod verdict;

pub use analysis::{Analysis, Hop, LoggedMessage, MarkKind};
pub use checks::{CheckedExpectation, check_run};
pub use console::Console;
pub use line_values::{TickValues, script_in};
pub use proposals::{Proposal, propose};
pub use rename_trial::{RenameEdit, try_rename};
pub use rule_trace::{RuleActivity, RuleTrace, RuleWatch};
pub use running_game::{RunCheckpoint, RunningGame, start_recording};
pub use second_seat::SecondSeat;
pub use trails::{Trail, trace};
pub use verdict::PlaytestResult;
