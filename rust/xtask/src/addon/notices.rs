//! The third-party notices: every crate that is linked into the library, on any system, with its licence's text.

use crate::library::SYSTEMS;
use crate::{files, process, workspace};
use anyhow::{Context, Result};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::{fs, path::Path};

const HEADING: &str = "\
Third-party notices for Stealth Kit

The library holds the Rust standard library (MIT OR Apache-2.0, copyright The Rust Project Contributors,
https://github.com/rust-lang/rust) and the crates below, unmodified. Each one's source code is at the address given.
The libraries for Windows, Linux and the web may also hold LLVM's libunwind (Apache-2.0 WITH LLVM-exception,
https://llvm.org), and the one for Windows holds start-up code of mingw-w64 (ZPL-2.1, https://www.mingw-w64.org).
Pass this file on with a game that includes the library.

";

pub fn generate() -> Result<String> {
    let linked = linked_crates()?;
    let metadata = process::output(workspace::cargo().args(["metadata", "--format-version", "1"]))?;
    let metadata: Value = serde_json::from_str(&metadata)?;
    let packages = metadata["packages"].as_array().context("cargo metadata listed no packages")?;
    render(packages.iter().filter(|package| !package["source"].is_null() && linked.contains(&title(package))))
}

/// As "name vVERSION". Build scripts and macros leave none of their own code in the library.
fn linked_crates() -> Result<BTreeSet<String>> {
    let mut cargo = workspace::cargo();
    cargo.args("tree --package stealth-godot --edges normal,no-proc-macro --prefix none".split(' '));
    let targets = SYSTEMS.iter().flat_map(|system| system.targets).chain(&["x86_64-pc-windows-msvc"]);
    cargo.args(targets.flat_map(|target| ["--target", target]));
    Ok(process::output(&mut cargo)?.lines().map(|line| line.trim_end_matches(" (*)").to_owned()).collect())
}

fn render<'a>(packages: impl Iterator<Item = &'a Value>) -> Result<String> {
    let mut notices = HEADING.to_owned();
    let mut users_of_text: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for package in packages {
        let authors: Vec<_> = package["authors"].as_array().into_iter().flatten().filter_map(Value::as_str).collect();
        notices += &format!("{}: {}\n", title(package), field(package, "license"));
        for detail in [field(package, "repository"), &authors.join(", ")].iter().filter(|text| !text.is_empty()) {
            notices += &format!("    {detail}\n");
        }
        for text in licence_texts(package).with_context(|| format!("no licence text for {}", title(package)))? {
            users_of_text.entry(text.replace("\r\n", "\n").trim().to_owned()).or_default().push(title(package));
        }
    }
    for (text, users) in users_of_text {
        notices += &format!("\n{}\nFor {}:\n\n{text}\n", "=".repeat(80), users.join(", "));
    }
    Ok(notices)
}

/// The crate's own licence files, or else the standard text of each licence that it names.
fn licence_texts(package: &Value) -> Result<Vec<String>> {
    let mut texts = Vec::new();
    for entry in fs::read_dir(Path::new(field(package, "manifest_path")).with_file_name(""))? {
        let path = entry?.path();
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_uppercase();
        if path.is_file() && ["LICEN", "COPYING", "COPYRIGHT", "NOTICE"].iter().any(|start| name.starts_with(start)) {
            texts.push(files::read(&path)?);
        }
    }
    if texts.is_empty() {
        let expression = spdx::Expression::parse_mode(field(package, "license"), spdx::ParseMode::LAX)?;
        for term in expression.requirements() {
            texts.push(term.req.license.id().context("it names no standard licence")?.text().to_owned());
        }
    }
    Ok(texts)
}

fn title(package: &Value) -> String {
    format!("{} v{}", field(package, "name"), field(package, "version"))
}

fn field<'a>(package: &'a Value, key: &str) -> &'a str {
    package[key].as_str().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn notices_for(licence: &str, licence_file: Option<&str>) -> Result<String> {
        let folder = tempfile::tempdir().unwrap();
        if let Some(text) = licence_file {
            files::write(&folder.path().join("License.txt"), text).unwrap();
        }
        let manifest = folder.path().join("Cargo.toml");
        let package = serde_json::json!({"name": "a", "version": "1", "license": licence, "manifest_path": manifest});
        render([&package].into_iter())
    }

    #[test]
    fn a_crates_own_text_is_preferred_to_the_standard_one() {
        let own = notices_for("MPL-2.0", Some("Copyright Ann")).unwrap();
        assert!(own.contains("For a v1:\n\nCopyright Ann") && !own.contains("Mozilla"));
        assert!(notices_for("MPL-2.0", None).unwrap().contains("Mozilla Public License"));
    }

    #[test]
    fn a_crate_with_no_licence_stops_the_build() {
        assert_eq!(notices_for("", None).unwrap_err().to_string(), "no licence text for a v1");
    }
}
