//! What has changed in a world, for the one reader that copies it to other machines.

use super::column::Reader;
use super::{Indices, Node, World};

impl World {
    /// Where the component was written, added or removed since this was last called.
    pub(crate) fn take_news(&mut self, component: &str) -> Indices {
        self.column_id(component).map(|column| self.columns[column.0].take_news()).unwrap_or_default()
    }

    /// The same for who exists, and for parents and tags.
    pub(crate) fn take_news_of_tree(&mut self) -> Indices {
        let of_nodes = self.column_mut::<Node>().map(|nodes| nodes.take_written(Reader::Network)).unwrap_or_default();
        self.tags.values_mut().fold(of_nodes, |news, tag| news.or(&tag.take_written(Reader::Network)))
    }
}
