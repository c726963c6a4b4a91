//! Animators that need no wiring.
