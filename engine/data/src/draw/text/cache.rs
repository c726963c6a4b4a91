//! Keeps the texts that were shaped lately. A shape is a pure function of its key, so the cache changes no result.

use std::cell::RefCell;
use std::rc::Rc;

use foldhash::fast::FixedState;
use indexmap::IndexMap;

use super::shaping::{ShapedText, ShapingKey, TextShaper};

/// The weight of one generation, which comes to about 10 MB.
const MAX_WEIGHT: usize = 200_000;
/// What an entry weighs, besides one for each of its bytes.
const ENTRY_WEIGHT: usize = 12;

thread_local! {
    static CACHE: RefCell<ShapeCache> = RefCell::default();
}

type ShapeGeneration = IndexMap<ShapingKey, Rc<ShapedText>, FixedState>;

/// When `young` is full it takes the place of `old`, so what is not asked for during a whole generation is dropped.
#[derive(Default)]
struct ShapeCache {
    shaper: TextShaper,
    young: ShapeGeneration,
    old: ShapeGeneration,
    weight: usize,
}

pub(super) fn shaped(key: ShapingKey) -> Rc<ShapedText> {
    CACHE.with_borrow_mut(|cache| {
        if let Some(known) = cache.young.get(&key) {
            return known.clone();
        }
        let shaped = cache.old.swap_remove(&key).unwrap_or_else(|| Rc::new(cache.shaper.shape(&key)));
        if cache.weight > MAX_WEIGHT {
            cache.old = std::mem::take(&mut cache.young);
            cache.weight = 0;
        }
        cache.weight += ENTRY_WEIGHT + key.text.len();
        cache.young.insert(key, shaped.clone());
        shaped
    })
}
