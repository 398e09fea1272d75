//! Lists the demo's files, so that a new part of the prelude is embedded automatically.

use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=demo");
    let demo = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("demo");
    // The prelude's other files are targets for tests.
    let prelude = fs::read_to_string(demo.join("prelude/prelude.td"))?;
    let parts =
        prelude.lines().filter_map(|line| line.strip_prefix("include \"")?.split('"').next());
    let prelude = parts.chain(["prelude.td"]).map(|name| ("prelude", name));
    let target = ["Toy.td", "ToyInstrInfo.td", "ToyRegisterInfo.td"].map(|name| ("target", name));

    let mut entries = String::new();
    for (folder, name) in target.into_iter().chain(prelude) {
        writeln!(entries, "({name:?}, include_str!({:?})),", demo.join(folder).join(name))?;
    }
    fs::write(Path::new(&env::var("OUT_DIR")?).join("demo_files.rs"), format!("&[{entries}]"))?;
    Ok(())
}
