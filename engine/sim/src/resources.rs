//! State that a system keeps for a whole world. A snapshot shares it until it is next written.

use std::any::{Any, TypeId};
use std::sync::Arc;

use weft_data::ecs::Storable;

trait Resource: Any + Send + Sync {
    fn copy(&self) -> Arc<dyn Resource>;
}

impl<T: Storable> Resource for T {
    fn copy(&self) -> Arc<dyn Resource> {
        Arc::new(self.clone())
    }
}

#[derive(Clone, Default)]
pub struct Resources(Vec<(TypeId, Arc<dyn Resource>)>);

impl Resources {
    pub fn get<T: Storable>(&self) -> Option<&T> {
        (&*self.0.iter().find(|(id, _)| *id == TypeId::of::<T>())?.1 as &dyn Any).downcast_ref()
    }

    /// Takes the `T` out, so that it can be used beside the rest of a context; a default one if there is none.
    pub fn take<T: Storable>(&mut self) -> Arc<T> {
        let place = self.0.iter().position(|(id, _)| *id == TypeId::of::<T>());
        let taken = place.map(|place| self.0.swap_remove(place).1 as Arc<dyn Any + Send + Sync>);
        taken.and_then(|taken| taken.downcast().ok()).unwrap_or_default()
    }

    pub fn put<T: Storable>(&mut self, resource: Arc<T>) {
        self.0.retain(|(id, _)| *id != TypeId::of::<T>());
        self.0.push((TypeId::of::<T>(), resource));
    }

    /// Stops sharing, so that scratch space and spare capacity stay with the game that runs.
    pub fn detach(&mut self) {
        self.0.iter_mut().for_each(|(_, resource)| *resource = Resource::copy(&**resource));
    }
}
