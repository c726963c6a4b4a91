//! Tiled lets names repeat, and spell anything; Weft's must differ.

use std::collections::HashMap;

/// For each name that is in use, the last number that was tried after it.
#[derive(Default)]
pub(super) struct Names(HashMap<String, usize>);

impl Names {
    /// `wish`, or with a number if that is in use.
    pub fn claim(&mut self, wish: &str) -> String {
        let mut name = wish.to_owned();
        while self.0.contains_key(&name) {
            let number = self.0.entry(wish.to_owned()).or_insert(1);
            *number += 1;
            name = format!("{wish}_{number}");
        }
        self.0.insert(name.clone(), 1);
        name
    }
}
