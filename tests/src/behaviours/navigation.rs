//! Paths, shared fields and lines of sight.
