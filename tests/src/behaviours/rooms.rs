//! Doors, checkpoints, camera limits and the edges of rooms.
