//! Puts the pages in the binary, building them first if none are at hand.
//!
//! `OFFERSCOPE_FRONTEND` names a folder of built pages. Without it a release build makes its own, so that
//! `cargo install` gives the whole product, and a debug build leaves them until it first serves, so that
//! `cargo check` and `cargo test` stay quick.

use flate2::Compression;
use flate2::write::GzEncoder;
use std::env;
use std::error::Error;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

include!("src/pages/files.rs");

fn main() -> ExitCode {
    embed().map_or_else(
        |error| {
            eprintln!("offerscope's pages could not be built: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn embed() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-env-changed=OFFERSCOPE_FRONTEND");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let folder = match env::var_os("OFFERSCOPE_FRONTEND") {
        Some(folder) => {
            println!("cargo::rerun-if-changed={}", folder.display());
            Some(PathBuf::from(folder))
        }
        None if env::var("PROFILE")? == "release" => Some(build_pages(&out)?),
        None => None,
    };
    let mut list = String::new();
    for (folder, (name, _)) in folder.iter().cycle().zip(FILES) {
        let bytes = fs::read(folder.join(name)).map_err(|error| {
            format!(
                "{}: {error}. OFFERSCOPE_FRONTEND must be the absolute path of what scripts/frontend made",
                folder.join(name).display()
            )
        })?;
        let mut packed = GzEncoder::new(fs::File::create(out.join(name))?, Compression::best());
        packed.write_all(&bytes)?;
        packed.finish()?;
        let brotli = Some(folder.join(format!("{name}.br"))).filter(|path| path.exists());
        let brotli = brotli.map_or("None".to_owned(), |path| format!("Some(include_bytes!({path:?}))"));
        list += &format!("(include_bytes!({:?}), {brotli}),", out.join(name));
    }
    Ok(fs::write(out.join("embedded.rs"), format!("&[{list}]"))?)
}

fn build_pages(out: &Path) -> Result<PathBuf, Box<dyn Error>> {
    let root = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("..");
    for input in ["app", "ingest", "model", "queries", "style", "public", "scripts", "Cargo.lock"] {
        println!("cargo::rerun-if-changed={}", root.join(input).display());
    }
    let mut command = Command::new("bash");
    command.arg(root.join("scripts/frontend")).arg("release").arg(out.join("pages")).arg(out.join("wasm"));
    // Cargo's settings for this build would misdirect the one for the browser, which may use another Rust.
    for name in [
        "CARGO",
        "RUSTC",
        "RUSTDOC",
        "RUSTC_WORKSPACE_WRAPPER",
        "RUSTFLAGS",
        "CARGO_ENCODED_RUSTFLAGS",
        "CARGO_BUILD_TARGET",
        "LD_LIBRARY_PATH",
    ] {
        command.env_remove(name);
    }
    let status = command.status().map_err(|error| format!("bash is needed and cannot be run: {error}"))?;
    if status.success() { Ok(out.join("pages")) } else { Err("see the message above for what to install".into()) }
}
