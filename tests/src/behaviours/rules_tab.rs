//! The tab in which rules are edited.
