//! Pickups, keys, switches and shots.
