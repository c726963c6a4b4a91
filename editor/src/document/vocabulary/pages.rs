//! Reuses what was found in a page of a world, for as long as the world's versions share that page.

use std::sync::Arc;

use weft_engine::collections::RankPage;

/// A page, with what was found in it.
pub(super) type ScannedPage<T, F> = (RankPage<T>, Arc<F>);

/// `page` with its findings: those in `known`, the pages of an earlier version, or else what `scan` gives.
pub(super) fn scan_page<T: Clone, F>(
    known: &[ScannedPage<T, F>],
    page: &RankPage<T>,
    scan: impl FnOnce() -> F,
) -> ScannedPage<T, F> {
    let index = known.binary_search_by_key(&page.number(), |(known, _)| known.number()).ok();
    let same = index.map(|index| &known[index]).filter(|(known, _)| known.is_shared_with(page));
    same.cloned().unwrap_or_else(|| (page.clone(), Arc::new(scan())))
}
