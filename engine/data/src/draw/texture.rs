//! Images as the draw list holds them: of a known size, and decoded only while their pixels are needed.

use std::fmt;
use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};

use glam::UVec2;
use weft_derive::Field;

use super::Image;

const BROKEN_PIXEL: [u8; 4] = [255, 0, 255, 255];

/// An image that is not necessarily decoded.
pub struct Texture {
    /// Width and height.
    pub size: UVec2,
    /// How it is scaled. `None` leaves that to the world.
    pub filter: Option<Filter>,
    decode: Box<dyn Fn() -> Option<Image> + Send + Sync>,
    /// The pixels, for as long as anyone holds them.
    lent: Mutex<Weak<Image>>,
    kept: OnceLock<Arc<Image>>,
}

impl Texture {
    /// A texture that calls `decode` whenever its pixels are asked for and nobody holds them.
    pub fn lazy(
        size: UVec2,
        filter: Option<Filter>,
        decode: impl Fn() -> Option<Image> + Send + Sync + 'static,
    ) -> Self {
        Self { size, filter, decode: Box::new(decode), lent: Mutex::default(), kept: OnceLock::new() }
    }

    /// The pixels, which are decoded unless someone still holds them. An image that cannot be decoded is magenta.
    pub fn pixels(&self) -> Arc<Image> {
        if let Some(kept) = self.kept.get() {
            return kept.clone();
        }
        let mut lent = self.lent.lock().unwrap_or_else(PoisonError::into_inner);
        lent.upgrade().unwrap_or_else(|| {
            let broken = || Image { size: self.size, rgba: BROKEN_PIXEL.repeat(self.size.element_product() as usize) };
            let pixels = Arc::new((self.decode)().filter(|image| image.size == self.size).unwrap_or_else(broken));
            *lent = Arc::downgrade(&pixels);
            pixels
        })
    }

    /// The pixels, which from now on stay for as long as the texture. For a reader that comes back in every frame.
    pub fn keep_pixels(&self) -> &Image {
        self.kept.get_or_init(|| self.pixels())
    }

    /// Whether the pixels are in memory.
    pub fn is_decoded(&self) -> bool {
        self.kept.get().is_some() || self.lent.lock().unwrap_or_else(PoisonError::into_inner).strong_count() > 0
    }
}

impl From<Image> for Texture {
    /// A texture that holds its pixels for good.
    fn from(image: Image) -> Self {
        let lazy = Self::lazy(image.size, None, || None);
        Self { kept: Arc::new(image).into(), ..lazy }
    }
}

impl fmt::Debug for Texture {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Texture({} x {})", self.size.x, self.size.y)
    }
}

/// How an image is enlarged and reduced.
#[derive(Field, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Filter {
    /// Each of its pixels stays a crisp square.
    Pixel,
    /// Its pixels are blended, and averaged where it is drawn small.
    Smooth,
}

/// The filter that an image, a sheet or a tileset asks for.
#[derive(Field, Clone, Copy, Debug, PartialEq, Eq)]
pub enum FilterChoice {
    /// It has none of its own.
    Auto,
    /// Each of its pixels stays a crisp square.
    Pixel,
    /// Its pixels are blended, and averaged where it is drawn small.
    Smooth,
}

impl FilterChoice {
    /// The filter, unless the choice is left to others.
    pub fn filter(self) -> Option<Filter> {
        match self {
            Self::Auto => None,
            Self::Pixel => Some(Filter::Pixel),
            Self::Smooth => Some(Filter::Smooth),
        }
    }
}
