//! Hands out entity handles. The lowest free index is reused, which keeps pages dense and order reproducible.

use super::column::{Column, PAGE_SLOTS, PAGE_WORDS, Rows};
use crate::schema::Entity;

#[derive(Clone, Default)]
pub struct Slots {
    /// Present where an entity lives. A freed slot keeps its last generation in the row.
    generations: Column<u32>,
    /// No mask word before this one has a free bit.
    first_open_word: usize,
    alive: usize,
}

impl Slots {
    #[inline]
    pub(super) fn allocate(&mut self) -> Entity {
        let word_at = |word: usize| self.generations.mask(word / PAGE_WORDS)[word % PAGE_WORDS];
        let mut word = self.first_open_word;
        while word_at(word) == u64::MAX {
            word += 1;
        }
        let index = word * 64 + word_at(word).trailing_ones() as usize;
        let generation = self.generations.rows(index / PAGE_SLOTS).map_or(0, |rows| rows[index % PAGE_SLOTS]);
        let entity = Entity { index: index as u32, generation: generation.wrapping_add(1) };
        self.generations.insert(entity.index, entity.generation);
        self.first_open_word = word;
        self.alive += 1;
        entity
    }

    #[inline]
    pub(super) fn free(&mut self, entity: Entity) {
        self.alive -= usize::from(self.generations.remove(entity.index));
        self.first_open_word = self.first_open_word.min(entity.index as usize / 64);
    }

    /// The last generation of each slot that has ever been used.
    pub(super) fn history(&self) -> Vec<u32> {
        let pages = (0..self.generations.page_count()).filter_map(|page| self.generations.rows(page));
        pages.flatten().copied().take_while(|&generation| generation != 0).collect()
    }

    /// Slots with that history, in which just `alive` are in use.
    pub(super) fn with_history(history: &[u32], alive: impl Iterator<Item = Entity>) -> Self {
        let mut slots = Self::default();
        for (index, &generation) in (0..).zip(history) {
            slots.generations.insert(index, generation);
            slots.generations.remove(index);
        }
        for entity in alive {
            slots.generations.insert(entity.index, entity.generation);
            slots.alive += 1;
        }
        slots
    }

    #[inline]
    pub(super) fn contains(&self, entity: Entity) -> bool {
        self.generations.get(entity.index) == Some(&entity.generation)
    }

    #[inline]
    pub(super) fn at(&self, index: u32) -> Option<Entity> {
        self.generations.get(index).map(|&generation| Entity { index, generation })
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = Entity> {
        self.generations.indices().filter_map(|index| self.at(index))
    }

    pub(super) fn generations(&self, page: usize) -> Option<&Rows<u32>> {
        self.generations.rows(page)
    }

    pub(super) fn len(&self) -> usize {
        self.alive
    }
}
