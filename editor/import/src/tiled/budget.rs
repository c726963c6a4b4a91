//! Bounds on a whole import, since a few small files can unpack to any size or name each other many times.

#[derive(Clone, Copy)]
pub(super) enum Cost {
    /// Empty ones too.
    Cells,
    Tiles,
    Pixels,
    /// Entities, points and the values of properties.
    Values,
}

#[derive(Default)]
pub(super) struct Budget([u64; 4]);

impl Budget {
    pub fn spend(&mut self, cost: Cost, amount: u64) -> Result<(), String> {
        let (millions, what) = match cost {
            Cost::Cells => (270, "cells"),
            Cost::Tiles => (34, "tiles"),
            Cost::Pixels => (540, "pixels"),
            Cost::Values => (2, "objects, points and properties"),
        };
        let spent = &mut self.0[cost as usize];
        *spent = spent.saturating_add(amount);
        if *spent > millions * 1_000_000 {
            return Err(format!("it unpacks to more than {millions} million {what}, which is too much to import"));
        }
        Ok(())
    }
}
