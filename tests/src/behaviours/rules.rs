//! Rules with expressions, waits and states, and components made of them.
