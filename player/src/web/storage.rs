//! Saves and settings in the browser's `localStorage`. Nothing is cached, since other tabs write to it too.

use std::io;
use std::sync::Arc;

use weft_engine::prelude::{Content, Diagnostic};
use weft_engine::sim::{Profile, SaveStorage, format_1_folder_names};

/// The items whose keys start with this prefix.
#[derive(Debug)]
struct LocalStorage(String);

/// `None` where the browser allows no storage.
pub fn open_profile(content: &Content, warnings: &mut Vec<Diagnostic>) -> Option<Profile> {
    browser_storage().ok()?;
    let page = web_sys::window()?.location().pathname().unwrap_or_default();
    let folder = page.rsplit_once('/').map_or("", |(folder, _)| folder);
    let open = |name: &str| Arc::new(LocalStorage(format!("weft/{name}/"))) as Arc<dyn SaveStorage>;
    let profile = Profile::open(&open, content.game.id.as_deref(), folder, warnings);
    for titled in format_1_folder_names(&content.game) {
        profile.copy_format_1_saves(&*open(&titled), "", content, warnings);
    }
    Some(profile)
}

fn storage_error<T>(_: T) -> io::Error {
    io::Error::other("the browser's storage is full or turned off")
}

fn browser_storage() -> io::Result<web_sys::Storage> {
    web_sys::window().and_then(|window| window.local_storage().ok()?).ok_or_else(|| storage_error(()))
}

impl SaveStorage for LocalStorage {
    fn names(&self) -> Vec<String> {
        let Ok(storage) = browser_storage() else { return Vec::new() };
        let keys = (0..storage.length().unwrap_or(0)).filter_map(|index| storage.key(index).ok()?);
        keys.filter_map(|key| key.strip_prefix(&self.0).map(str::to_owned)).collect()
    }

    fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>> {
        Ok(browser_storage()?.get_item(&self.describe(name)).map_err(storage_error)?.map(String::into_bytes))
    }

    fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        browser_storage()?.set_item(&self.describe(name), &String::from_utf8_lossy(bytes)).map_err(storage_error)
    }

    fn remove(&self, name: &str) -> io::Result<()> {
        browser_storage()?.remove_item(&self.describe(name)).map_err(storage_error)
    }

    fn describe(&self, name: &str) -> String {
        format!("{}{name}", self.0)
    }
}
