//! Patrols, paths, chasing and fleeing.
