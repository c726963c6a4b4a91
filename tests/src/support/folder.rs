//! Projects on disk, and the two binaries.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

/// A project in a temporary folder.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new(entries: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        for file in super::files(entries).iter() {
            folder.write(file.path(), file.bytes().unwrap());
        }
        folder
    }

    pub fn copy_of(project: &Path) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        for file in weft_engine::prelude::Files::read(project).unwrap().iter() {
            folder.write(file.path(), file.bytes().unwrap());
        }
        folder
    }

    /// A file's value at a JSON pointer, such as `/components/health`.
    #[track_caller]
    pub fn json(&self, path: &str, pointer: &str) -> serde_json::Value {
        let root = weft_engine::content::ProjectFile::new(path, self.read(path)).root().unwrap().to_json();
        root.pointer(pointer).cloned().unwrap_or_default()
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn file(&self, path: &str) -> String {
        self.path().join(path).to_str().unwrap().to_owned()
    }

    pub fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        let path = self.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }

    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        std::fs::read_to_string(self.path().join(path)).unwrap()
    }
}

/// Waits for something that another thread or process brings about. The limit only keeps a failure from hanging.
#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let began = std::time::Instant::now();
    while !holds() {
        assert!(began.elapsed().as_secs() < 60, "it never came about that {what}");
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
}

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().find(|folder| folder.join("Cargo.lock").exists()).unwrap()
}

/// Other people's levels, which the repository does not hold. Tests that read them are ignored unless asked for.
pub fn levels() -> PathBuf {
    std::env::var_os("WEFT_LEVELS").expect("WEFT_LEVELS names the folder of real levels").into()
}

/// `cargo test --workspace` builds both binaries, one folder above the test's own.
pub fn binary(name: &str) -> Command {
    let own = std::env::current_exe().unwrap();
    let path = own.ancestors().nth(2).unwrap().join(name).with_extension(std::env::consts::EXE_EXTENSION);
    assert!(path.exists(), "{} is missing; run `cargo test --workspace`", path.display());
    let mut command = Command::new(path);
    // No test may read or write the saves and settings of whoever runs it, nor those of another test.
    command.env("XDG_DATA_HOME", Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("data/{}", fastrand::u64(..))));
    command
}

/// The exit status, standard output and standard error.
pub fn run(name: &str, arguments: &[&str]) -> (i32, String, String) {
    let Output { status, stdout, stderr } = binary(name).args(arguments).output().unwrap();
    (status.code().unwrap(), String::from_utf8(stdout).unwrap(), String::from_utf8(stderr).unwrap())
}
