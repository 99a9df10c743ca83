//! `package --all` on a machine that has none of the cross tools.

use std::process::Command;

#[test]
fn every_missing_tool_is_named_once_before_anything_is_built() {
    let empty = tempfile::tempdir().unwrap();
    let mut xtask = Command::new(env!("CARGO_BIN_EXE_xtask"));
    let output = xtask.args(["package", "--all"]).env("PATH", empty.path()).output().unwrap();
    let printed = String::from_utf8_lossy(&output.stderr);
    let lines: Vec<_> = printed.lines().collect();
    assert!(!output.status.success() && lines.len() == 3, "{printed}");
    for (line, remedy) in lines.iter().zip(["pip install cargo-zigbuild", "apple-codesign", "emscripten.org"]) {
        assert!(line.starts_with("error: building for ") && line.contains(remedy), "{printed}");
    }
}
