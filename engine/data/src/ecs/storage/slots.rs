//! Hands out entity handles. The lowest free index is reused, which keeps pages dense and order reproducible.

use super::BitSet;
use super::column::{AnyColumn, Column, Rows};
use super::mask::{Mask, PAGE_SLOTS, WORD_BITS};
use crate::schema::Entity;

#[derive(Clone, Default)]
pub struct Slots {
    /// Present where an entity lives. A freed slot keeps its last generation in the row.
    generations: Column<u32>,
    /// No mask word before this one has a free bit.
    first_open_word: usize,
    count: usize,
}

impl Slots {
    #[inline]
    pub fn allocate(&mut self) -> Entity {
        let mut word = self.first_open_word;
        while self.generations.mask_word(word) == usize::MAX {
            word += 1;
        }
        let index = word * WORD_BITS + self.generations.mask_word(word).trailing_ones() as usize;
        let generation = self.generations.rows(index / PAGE_SLOTS).map_or(0, |rows| rows[index % PAGE_SLOTS]);
        let entity = Entity { index: index as u32, generation: generation.wrapping_add(1) };
        self.generations.insert(entity.index, entity.generation);
        self.first_open_word = word;
        self.count += 1;
        entity
    }

    #[inline]
    pub fn free(&mut self, entity: Entity) {
        self.count -= usize::from(self.generations.remove(entity.index));
        self.first_open_word = self.first_open_word.min(entity.index as usize / WORD_BITS);
    }

    /// The last generation of each slot that has ever been used.
    pub fn history(&self) -> Vec<u32> {
        let pages = (0..self.generations.page_count()).filter_map(|page| self.generations.rows(page));
        pages.flatten().copied().take_while(|&generation| generation != 0).collect()
    }

    /// Slots with the generations in `history`, of which only those of `alive` are in use.
    pub fn with_history(history: &[u32], alive: impl Iterator<Item = Entity>) -> Self {
        let mut slots = Self::default();
        for (index, &generation) in (0..).zip(history) {
            slots.generations.insert(index, generation);
            slots.generations.remove(index);
        }
        for entity in alive {
            slots.generations.insert(entity.index, entity.generation);
            slots.count += 1;
        }
        slots
    }

    #[inline]
    pub fn contains(&self, entity: Entity) -> bool {
        self.generations.get(entity.index) == Some(&entity.generation)
    }

    #[inline]
    pub fn at(&self, index: u32) -> Option<Entity> {
        self.generations.get(index).map(|&generation| Entity { index, generation })
    }

    pub fn iter(&self) -> impl Iterator<Item = Entity> {
        self.generations.indices().filter_map(|index| self.at(index))
    }

    pub fn alive(&self) -> BitSet {
        self.generations.holders()
    }

    #[inline]
    pub fn page_count(&self) -> usize {
        self.generations.page_count()
    }

    #[inline]
    pub fn mask(&self, page: usize) -> Mask {
        self.generations.mask(page)
    }

    #[inline]
    pub fn generations(&self, page: usize) -> Option<&Rows<u32>> {
        self.generations.rows(page)
    }

    pub fn len(&self) -> usize {
        self.count
    }
}
