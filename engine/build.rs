//! Lists the files of `behaviours/`, so that `src/behaviours.rs` can build them into the programs.

use std::fmt::Write as _;
use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=behaviours");
    let mut schemas = Vec::new();
    for group in fs::read_dir("behaviours")? {
        let paths = fs::read_dir(group?.path())?.map(|file| Ok(file?.path())).collect::<io::Result<Vec<PathBuf>>>()?;
        schemas.extend(paths.into_iter().filter(|path| path.extension().is_some_and(|ending| ending == "json")));
    }
    schemas.sort();

    let include = |path: &PathBuf| {
        let path = path.to_string_lossy();
        format!("include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/\", {path:?}))")
    };
    let mut list = String::new();
    for schema in &schemas {
        let name = schema.file_stem().unwrap_or_default().to_string_lossy();
        let script = schema.with_extension("rhai");
        let script = if script.exists() { format!("Some({})", include(&script)) } else { "None".into() };
        writeln!(list, "({name:?}, {}, {script}),", include(schema))?;
    }
    fs::write(PathBuf::from(env::var("OUT_DIR")?).join("behaviours.rs"), format!("&[{list}]"))?;
    Ok(())
}
