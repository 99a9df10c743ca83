//! `cargo xtask reference`: the class reference, from the same doc comments as Godot's help.

mod page;

use crate::engine::Engine;
use crate::library::{self, Profile};
use crate::options::Options;
use crate::process::Watch;
use crate::stage::Stage;
use crate::{files, log, workspace};
use anyhow::{Context, Result, ensure};
use std::collections::BTreeMap;

const FOLDER: &str = "docs/classes";
const INDEX: &str = "# Class reference\n\nWritten by `cargo xtask reference` from the doc comments. Godot shows the same \
                     pages under F1.\n\n| Class | Is |\n|---|---|\n";

pub fn run(mut options: Options) -> Result<()> {
    let (check, no_build) = (options.flag("--check"), options.flag("--no-build"));
    options.finish(0)?;
    let (pages, folder) = (render(no_build)?, workspace::root().join(FOLDER));
    if check {
        let mut stale: Vec<_> =
            files::list(&folder, &[])?.into_iter().filter(|name| !pages.contains_key(name)).collect();
        let differs = |(name, page): &(&String, &String)| files::read(&folder.join(name)).ok().as_ref() != Some(page);
        stale.extend(pages.iter().filter(differs).map(|(name, _)| name.clone()));
        ensure!(stale.is_empty(), "{FOLDER} is out of date ({}): run `cargo xtask reference`", stale.join(", "));
    } else {
        files::remove_folder(&folder)?;
        pages.iter().try_for_each(|(name, page)| files::write(&folder.join(name), page))?;
    }
    println!("{FOLDER} has {} classes", pages.len() - 1);
    Ok(())
}

/// Markdown by file name. The library writes its texts, and Godot merges them with the members that it really has.
fn render(no_build: bool) -> Result<BTreeMap<String, String>> {
    let engine = Engine::find()?;
    let stage = Stage::new(&engine, &library::build(Profile::Dev, no_build)?)?;
    stage.import()?;
    let folder = stage.beside("help/doc_classes");
    files::make_folder(&folder)?;
    let mut godot = stage.godot();
    godot.env("STEALTH_KIT_HELP_FOLDER", &folder).args(["--headless", "--doctool"]).arg(stage.beside("help"));
    godot.arg("--gdextension-docs");
    log::demand_clean("listing the classes", &Watch::seconds(300).run(godot)?)?;

    let (mut pages, mut index) = (BTreeMap::new(), INDEX.to_string());
    for file in files::list(&folder, &[])? {
        let class = file.trim_end_matches(".xml");
        let page =
            page::render(&files::read(&folder.join(&file))?).with_context(|| format!("in the help of {class}"))?;
        index += &format!("| [{class}]({class}.md) | {} |\n", page.summary);
        pages.insert(format!("{class}.md"), page.text);
    }
    pages.insert("README.md".into(), index);
    Ok(pages)
}
