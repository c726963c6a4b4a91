//! Ladders, walls, dashes, springs, conveyors and water.
