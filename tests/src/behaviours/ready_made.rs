//! Behaviours that come with the engine, and their copies in a project.
