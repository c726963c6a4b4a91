//! Resources: one value of a type for a whole world, such as the physics solver. Snapshots share each until it is
//! written.

use std::any::{Any, TypeId};
use std::sync::Arc;

use weft_data::ecs::Storable;

trait AnyResource: Any + Send + Sync {
    fn clone_resource(&self) -> Arc<dyn AnyResource>;
}

impl<T: Storable> AnyResource for T {
    fn clone_resource(&self) -> Arc<dyn AnyResource> {
        Arc::new(self.clone())
    }
}

/// The resources of one world, by type. A system normally reaches its own through
/// [`Context::with_resource`](crate::Context::with_resource).
#[derive(Clone, Default)]
pub struct Resources(Vec<(TypeId, Arc<dyn AnyResource>)>);

impl Resources {
    /// The `T`, if there is one.
    pub fn get<T: Storable>(&self) -> Option<&T> {
        (&*self.0.iter().find(|(id, _)| *id == TypeId::of::<T>())?.1 as &dyn Any).downcast_ref()
    }

    /// A handle on the `T` that borrows nothing, for reading it inside a query. Drop the handle before the `T` is next
    /// written, or that write copies the `T`.
    pub fn shared<T: Storable>(&self) -> Option<Arc<T>> {
        let (_, resource) = self.0.iter().find(|(id, _)| *id == TypeId::of::<T>())?;
        (resource.clone() as Arc<dyn Any + Send + Sync>).downcast().ok()
    }

    /// Takes the `T` out, or returns a default one if there is none. Give it back with [`Resources::put`].
    pub fn take<T: Storable>(&mut self) -> Arc<T> {
        let index = self.0.iter().position(|(id, _)| *id == TypeId::of::<T>());
        let taken = index.map(|index| self.0.swap_remove(index).1 as Arc<dyn Any + Send + Sync>);
        taken.and_then(|taken| taken.downcast().ok()).unwrap_or_default()
    }

    /// Adds or replaces the `T`.
    pub fn put<T: Storable>(&mut self, resource: Arc<T>) {
        self.0.retain(|(id, _)| *id != TypeId::of::<T>());
        self.0.push((TypeId::of::<T>(), resource));
    }

    /// Replaces each resource by its own copy. A snapshot does this so that the running game keeps the originals, with
    /// their scratch buffers and spare capacity.
    pub(crate) fn detach(&mut self) {
        for (_, resource) in &mut self.0 {
            *resource = AnyResource::clone_resource(&**resource);
        }
    }
}
