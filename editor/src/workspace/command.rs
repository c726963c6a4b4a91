//! The one queue through which panels, menus and shortcuts reach each other and the window. It is drained after all
//! panels are drawn, so a command's effect does not depend on their order, and a value that is being typed counts.

use std::collections::VecDeque;
use std::path::PathBuf;

use weft_engine::prelude::Name;

use super::Workspace;
use super::views::Panel;

/// Something to do at the end of the frame.
pub enum Command {
    /// Runs an action, as one step of the history.
    Run(fn(&mut Workspace)),
    /// Brings a tab to the front.
    Show(Panel),
    /// Lets a panel fill the window, or brings all panels back if it does already.
    ToggleFill(FillTarget),
    /// Fits the active viewport to the selection, or to everything if nothing is selected.
    FrameSelection,
    /// Moves the active viewport to the selection, unless that is in sight.
    RevealSelection,
    /// Zooms the dope sheet to the whole sequence.
    FitSequence,
    /// Scrolls the inspector to a component, or with `None` cancels such a scroll that is still pending.
    RevealComponent(Option<Name>),
    /// Unfolds a rule of the rules tab, and scrolls to it.
    RevealRule(usize),
    /// Puts the cursor of the translations on a key's text in a language.
    RevealKey { key: Name, language: Name },
    /// Shows the manual at an address such as `editor.md#rules`.
    OpenManual(String),
    /// Opens the wizard that makes a layer by rule, or that adds a group to the rules at this path.
    OpenRuleWizard(Option<Name>),
    /// Opens the command palette.
    OpenPalette,
    /// Puts the tabs back where they are at first.
    ResetLayout,
    /// Switches between the dark theme and the light one.
    SwitchTheme,
    /// Closes the project, whatever is unsaved.
    Leave(Destination),
}

/// What is to fill the window.
pub enum FillTarget {
    /// The panel that fills it now; or else the game that has the keyboard, or the panel that was last used.
    InHand,
    Panel(Panel),
    /// The running game, which keeps the window if it has it already.
    Game,
}

/// Where the window goes when a project closes.
#[derive(Clone)]
pub enum Destination {
    StartScreen,
    Project(PathBuf),
    Quit,
}

/// Commands in the order in which they were sent.
#[derive(Default)]
pub struct CommandQueue(VecDeque<Command>);

impl CommandQueue {
    pub(super) fn push(&mut self, command: Command) {
        self.0.push_back(command);
    }

    /// Takes the oldest command.
    pub fn pop(&mut self) -> Option<Command> {
        self.0.pop_front()
    }

    /// Whether no command is waiting.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether a tab is about to be brought to the front.
    pub fn will_show_panel(&self) -> bool {
        self.0.iter().any(|command| matches!(command, Command::Show(_)))
    }
}
