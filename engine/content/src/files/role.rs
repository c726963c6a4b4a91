//! What a file is to the game, by its path alone. Loading, packs and hosts all go by this one rule.

use weft_data::draw::SoundCue;
use weft_data::schema::AssetKind;

use super::paths::{GAME_FILE, RENAMES_FILE, split_addon};

/// The extension of a SoundFont, which no field names: MIDI plays on the project's first SoundFont.
pub const SOUND_FONT_EXTENSION: &str = ".sf2";

/// Words that mark a licence or credit text. Each also counts with an `s` at its end.
const NOTICE_WORDS: [&str; 10] =
    ["attribution", "author", "copying", "copyright", "credit", "licence", "license", "notice", "ofl", "unlicense"];
/// Words that keep a file out of packs: `license-key.txt` proves a purchase, and is not for players.
const PRIVATE_WORDS: [&str; 10] =
    ["card", "code", "invoice", "key", "password", "payment", "pem", "receipt", "secret", "serial"];

/// What a file is to the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileRole {
    /// Settings, a schema, a type, a world, a sheet, a tileset, tile rules or a sequence.
    Json,
    /// A component's script.
    Script,
    /// A `.rhai` file in `scripts/`. It is part of the game only if a script names it.
    SharedScript,
    /// A JSON or CSV file in `data/`. It is part of the game only if a script names it.
    Table,
    /// An image, a font, a sound or a SoundFont.
    Media,
    /// A `.wgsl` file in `assets/`.
    Shader,
    /// A `.ftl` file in `strings/`: the texts of one language.
    Strings,
    /// An `.ink` file in `assets/`.
    Story,
    /// A recorded run, which is no part of the game.
    Playtest,
    /// A licence or credit text. It is packed, and the game never reads it.
    Notice,
    /// Anything else. It stays on the disk, unless a field names it as an asset.
    Other,
}

impl FileRole {
    /// The role of the file at a path of the project.
    pub fn of(path: &str) -> Self {
        let (folder, rest) = split_addon(path).1.split_once('/').unwrap_or_default();
        let has_extension = |extension: &str| rest.to_ascii_lowercase().ends_with(extension);
        let is_media = || [AssetKind::Image, AssetKind::Font, AssetKind::Sound].iter().any(|kind| kind.accepts(rest));
        let is_of_tiles = || [AssetKind::Tileset, AssetKind::TileRules].iter().any(|kind| kind.accepts(rest));
        match folder {
            _ if path == GAME_FILE || path == RENAMES_FILE => Self::Json,
            "components" | "entities" | "worlds" if rest.ends_with(".json") => Self::Json,
            "components" if rest.ends_with(".rhai") => Self::Script,
            "scripts" if rest.ends_with(".rhai") && !rest.contains('/') => Self::SharedScript,
            "data" if has_extension(".json") || has_extension(".csv") => Self::Table,
            "strings" if has_extension(".ftl") => Self::Strings,
            "playtests" if rest.ends_with(".json") => Self::Playtest,
            "playtests" => Self::Other,
            "assets" if has_extension(".sheet.json") || is_of_tiles() || AssetKind::Sequence.accepts(rest) => {
                Self::Json
            }
            "assets" if SoundCue::is_at(rest) => Self::Json,
            "assets" if AssetKind::Shader.accepts(rest) => Self::Shader,
            "assets" if AssetKind::Story.accepts(rest) => Self::Story,
            "assets" if is_media() || has_extension(SOUND_FONT_EXTENSION) => Self::Media,
            _ if is_notice(path) => Self::Notice,
            _ => Self::Other,
        }
    }

    /// Whether such a file counts only once it is [marked as used](crate::Content::mark_used).
    pub fn needs_naming(self) -> bool {
        matches!(self, Self::SharedScript | Self::Table)
    }

    /// Whether such a file stays on the disk until something asks for its content.
    pub(crate) fn is_read_on_demand(self) -> bool {
        self.needs_naming() || matches!(self, Self::Notice | Self::Other)
    }

    /// Whether a running game reads every such file.
    pub(crate) fn is_read_by_game(self) -> bool {
        matches!(self, Self::Strings | Self::Json | Self::Script | Self::Media | Self::Shader | Self::Story)
    }

    /// Whether such a file is a component's script or a shared script.
    pub fn is_script(self) -> bool {
        matches!(self, Self::Script | Self::SharedScript)
    }

    /// Whether such a file is a script, a shader or a story: text that is typed, and merged by line.
    pub fn is_code(self) -> bool {
        self.is_script() || matches!(self, Self::Shader | Self::Story)
    }

    /// Whether Weft reads such a file as JSON.
    pub fn is_json(self) -> bool {
        matches!(self, Self::Json | Self::Playtest)
    }
}

/// Whether `path` is a text file whose name, or whose folder's name, is something like `LICENSE`.
fn is_notice(path: &str) -> bool {
    let mut parts = path.rsplit('/');
    let name = parts.next().unwrap_or_default();
    let folder = parts.next().unwrap_or_default();
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, "txt"));
    // `COPYING.LESSER` and `LICENSE-Apache-2.0` say which licence they are, and have no extension.
    let has_no_extension = extension.parse::<u8>().is_ok()
        || ["COPYING", "LICENCE", "LICENSE"].contains(&stem)
            && ["APACHE", "BSD", "CC0", "LESSER", "LIB", "MIT"].contains(&extension);
    let is_text = has_no_extension || ["txt", "md"].contains(&&*extension.to_lowercase());
    is_text
        && (has_notice_word(name) || is_among(folder, &NOTICE_WORDS))
        && !words(name).any(|word| is_among(word, &PRIVATE_WORDS))
}

pub(super) fn has_notice_word(name: &str) -> bool {
    words(name).any(|word| is_among(word, &NOTICE_WORDS))
}

fn is_among(word: &str, words: &[&str]) -> bool {
    let singular = word.strip_suffix(['s', 'S']).unwrap_or(word);
    words.iter().any(|known| known.eq_ignore_ascii_case(singular))
}

/// The words of `font-license` or `FontLicense`.
fn words(name: &str) -> impl Iterator<Item = &str> {
    let is_one_word = |one: &u8, next: &u8| {
        one.is_ascii_alphabetic()
            && next.is_ascii_alphabetic()
            && !(one.is_ascii_lowercase() && next.is_ascii_uppercase())
    };
    name.as_bytes().chunk_by(is_one_word).filter_map(|word| str::from_utf8(word).ok())
}

#[cfg(test)]
mod tests {
    use super::FileRole::{self, *};

    #[test]
    fn a_role_goes_by_folder_and_ending() {
        let examples: [(FileRole, &[&str]); 8] = [
            (SharedScript, &["scripts/maths.rhai", "addons/x/scripts/maths.rhai"]),
            (Table, &["data/loot.json", "data/foes/stats.CSV", "addons/x/data/loot.csv"]),
            (Json, &["game.json", "worlds/a/b.json", "addons/x/entities/e.json", "assets/a.Sheet.json"]),
            (Script, &["components/c.rhai", "addons/x/components/ai/c.rhai"]),
            (Media, &["assets/#1.PNG", "assets/piano.sf2", "addons/x/assets/a.ogg", "assets/credits.png"]),
            (Playtest, &["playtests/win.json", "addons/x/playtests/solution.json"]),
            (Notice, &["LICENSE", "CREDITS.md", "assets/fonts/OFL.txt", "LICENSE-Apache-2.0", "assets/licences/a.txt"]),
            (Other, &["assets/secrets.env", "assets/data.json", "worlds/a.rhai", "addons/x/game.json", "addons/a.png"]),
        ];
        for (role, paths) in examples {
            for path in paths {
                assert_eq!(FileRole::of(path), role, "{path}");
            }
        }
        for path in ["assets/FontLicense.txt", "ThirdPartyNotices.txt", "UNLICENSE", "COPYING.LESSER"] {
            assert_eq!(FileRole::of(path), Notice, "{path}");
        }
        for path in [
            "assets/licenses/passwords.txt",
            "LICENSE.PSD",
            "assets/license.key",
            "assets/license-key.txt",
            "assets/license.pdf",
            "assets/unlicensed.txt",
        ] {
            assert_eq!(FileRole::of(path), Other, "{path}");
        }
    }
}
