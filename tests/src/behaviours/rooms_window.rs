//! Joining rooms in the editor's window.
