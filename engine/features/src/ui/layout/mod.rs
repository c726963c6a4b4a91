//! Gives each part of an interface its box. Nothing here writes to the world, so a game that never ticks is laid out too.

mod arrange;
mod contents;
mod nodes;
mod solve;

use std::sync::Arc;

use weft_sim::{Registry, RenderContext};

pub(crate) use self::arrange::LayoutCache;
pub(crate) use self::contents::{fitted_sprite, has_face, styled_text, text_pages};
pub use super::containers::{Layout, LayoutKind};
pub(crate) use super::containers::{LayoutBackground, Scroll, ScrollGrab};
use crate::text::TextScope;
use crate::visual::Element;

pub(super) fn plugin(registry: &mut Registry) {
    registry.component::<Layout>();
    registry.component::<Scroll>();
    // Before the camera, which may follow something that is laid out.
    registry.render_system("layout", arrange_frame).uses::<Layout>().uses::<Element>().uses::<Scroll>().priority(1100);
}

fn arrange_frame(context: &mut RenderContext<'_>) {
    let (scope, view, shows_samples) = (TextScope::of_frame(context), context.view(), context.shows_samples);
    context.arrangement =
        Arc::new(context.with_cache(|cache: &mut LayoutCache| cache.arrange(&scope, view, shows_samples)));
}
