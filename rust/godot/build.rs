//! What the linker must be told for each system.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=web/exception_tag.s");
    let variable = |name: &str| env::var(name).expect("cargo sets it");
    let tag = format!("{}/web/exception_tag.s", variable("CARGO_MANIFEST_DIR"));
    let arguments: &[&str] = match variable("CARGO_CFG_TARGET_OS").as_str() {
        // The library brings its own unwinder, so a panic is caught as on other systems. -Bsymbolic keeps its
        // standard library apart from that of another Rust extension.
        "emscripten" => &[&tag, "-lunwind", "-Wl,-Bsymbolic"],
        // The name would otherwise be the path that it was built at. The padding leaves room for a signature.
        "macos" => &["-Wl,-install_name,@rpath/libstealth_kit.macos.dylib", "-Wl,-headerpad_max_install_names"],
        "ios" => &["-Wl,-install_name,@rpath/libstealth_kit.ios.dylib", "-Wl,-headerpad_max_install_names"],
        // Android 15 has devices with pages of 16 KB.
        "android" => &["-Wl,-z,max-page-size=16384"],
        _ => &[],
    };
    for argument in arguments {
        println!("cargo::rustc-link-arg-cdylib={argument}");
    }
}
