//! State that a system keeps for a whole world. A snapshot shares it until it is next written.

use std::any::{Any, TypeId};
use std::sync::Arc;

use crate::ecs::Storable;

#[derive(Clone, Default)]
pub(crate) struct Resources(Vec<(TypeId, Arc<dyn Any + Send + Sync>)>);

impl Resources {
    pub fn get<T: Storable>(&self) -> Option<&T> {
        self.0.iter().find(|(id, _)| *id == TypeId::of::<T>())?.1.downcast_ref()
    }

    /// Takes the `T` out, so that it can be used beside the rest of a context; a default one if there is none.
    pub fn take<T: Storable>(&mut self) -> Arc<T> {
        let place = self.0.iter().position(|(id, _)| *id == TypeId::of::<T>());
        place.and_then(|place| self.0.swap_remove(place).1.downcast().ok()).unwrap_or_default()
    }

    pub fn put<T: Storable>(&mut self, resource: Arc<T>) {
        self.0.retain(|(id, _)| *id != TypeId::of::<T>());
        self.0.push((TypeId::of::<T>(), resource));
    }
}
