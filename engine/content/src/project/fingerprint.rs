//! A hash of all the content that the simulation reads.

use super::Content;
use crate::files::RENAMES_FILE;
use crate::resolve::ProjectIndex;

impl Content {
    /// Equal for two loads only if the simulation reads the same content from both.
    pub fn fingerprint(&self) -> &str {
        self.fingerprint.get_or_init(|| format!("{:016x}", self.hash_of_files()))
    }

    fn hash_of_files(&self) -> u64 {
        let ProjectIndex { components, scripts, types, worlds, assets, .. } = &self.index;
        let sheets = assets.values().filter(|file| file.role().is_json() || file.role().is_code());
        let files = components
            .values()
            .chain(scripts.values())
            .chain(types.values().chain(worlds.values()).flatten())
            .chain(sheets)
            .chain(&self.index.strings);
        let used_paths = self.used_files();
        let used = used_paths.iter().filter_map(|path| self.files.get(path));
        let mut hasher = xxhash_rust::xxh3::Xxh3::new();
        for file in files.chain([&self.game_file]).chain(self.files.get(RENAMES_FILE)).chain(used) {
            hasher.update(file.path().as_bytes());
            hasher.update(file.bytes().map_or(&[][..], |bytes| bytes));
        }
        // Media count only by their paths.
        for (path, _) in assets.iter().filter(|(_, file)| file.role().is_read_by_game()) {
            hasher.update(path.as_bytes());
        }
        hasher.digest()
    }
}
