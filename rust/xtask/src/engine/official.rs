//! Godot's official release, checked against its published SHA-512 sum.

use crate::library::godot_arch;
use crate::{archive, files, process};
use anyhow::{Context, Result, bail, ensure};
use sha2::{Digest, Sha512};
use std::path::{Path, PathBuf};
use std::{fs, process::Command};

pub const RELEASES: &str = "https://github.com/godotengine/godot/releases/download";
const VERSION: &str = "4.6.3-stable";

pub struct Build {
    archive: String,
    /// The editor's path in the archive.
    program: String,
}

impl Build {
    pub fn for_system(os: &str, arch: &str) -> Result<Self> {
        let name = |platform: &str| format!("Godot_v{VERSION}_{platform}");
        // On Windows only the console program is attached to the terminal.
        let windows = |platform| (name(platform) + ".exe", name(platform) + "_console.exe");
        let (stem, program) = match (os, godot_arch(arch)) {
            ("linux", arch @ ("x86_64" | "arm64")) => (name("linux.") + arch, name("linux.") + arch),
            ("windows", "x86_64") => windows("win64"),
            ("windows", "arm64") => windows("windows_arm64"),
            ("macos", _) => (name("macos.universal"), "Godot.app/Contents/MacOS/Godot".to_owned()),
            _ => bail!("there is no official Godot for {os} on {arch}"),
        };
        Ok(Self { archive: stem + ".zip", program })
    }
}

/// Returns the editor's path, downloading it from `releases` into `cache` first if it is not there.
pub fn install(build: &Build, releases: &str, cache: &Path) -> Result<PathBuf> {
    let home = cache.join(format!("godot-{VERSION}"));
    if home.join(&build.program).exists() {
        return Ok(home.join(&build.program));
    }
    eprintln!("Downloading Godot {VERSION} into {}. This happens once.", home.display());
    files::make_folder(cache)?;
    let work = tempfile::tempdir_in(cache)?;
    let fetch = |name: &str| download(&format!("{releases}/{VERSION}/{name}"), work.path().join(name));

    let sums = files::read(&fetch("SHA512-SUMS.txt")?)?;
    let expected = sums
        .lines()
        .find_map(|line| line.split_once(' ').filter(|(_, name)| name.trim() == build.archive))
        .with_context(|| format!("the release lists no checksum for {}", build.archive))?;
    let zip = fetch(&build.archive)?;
    ensure!(sha512(&fs::read(&zip)?) == expected.0, "{} does not match its SHA-512 checksum", build.archive);

    let unpacked = work.path().join("unpacked");
    archive::extract(&zip, &unpacked)?;
    ensure!(unpacked.join(&build.program).exists(), "{} does not hold {}", build.archive, build.program);
    files::remove_folder(&home)?;
    fs::rename(unpacked, &home).with_context(|| format!("cannot make {}", home.display()))?;
    Ok(home.join(&build.program))
}

/// curl comes with Windows and macOS too, and knows the system's certificates and proxy variables.
fn download(url: &str, path: PathBuf) -> Result<PathBuf> {
    let options = "--fail --silent --show-error --location --retry 2 --connect-timeout 30 --speed-time 60 --output";
    process::output(Command::new("curl").args(options.split(' ')).arg(&path).args(["--noproxy", "127.0.0.1", url]))?;
    Ok(path)
}

fn sha512(bytes: &[u8]) -> String {
    Sha512::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::io::{BufRead, BufReader, Write};
    use std::{net::TcpListener, thread};

    /// Serves, on loopback, a release whose archive holds `program`. It answers two requests, then closes.
    fn serve(build: &Build, program: &str, sums: impl Fn(&str) -> String) -> String {
        let folder = tempfile::tempdir().unwrap();
        files::write(&folder.path().join("in").join(program), "editor").unwrap();
        archive::create(&folder.path().join("in"), &folder.path().join("out.zip")).unwrap();
        let zip = fs::read(folder.path().join("out.zip")).unwrap();
        let pages = [("SHA512-SUMS.txt".to_owned(), sums(&sha512(&zip)).into_bytes()), (build.archive.clone(), zip)];

        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = format!("http://{}", listener.local_addr().unwrap());
        thread::spawn(move || {
            for mut stream in listener.incoming().take(2).map(Result::unwrap) {
                let lines = BufReader::new(&stream).lines().map(Result::unwrap);
                let request: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
                let page = pages.iter().find(|(name, _)| request[0].starts_with(&format!("GET /{VERSION}/{name} ")));
                let (status, body) = page.map_or(("404 Not Found", &[][..]), |(_, body)| ("200 OK", body));
                write!(stream, "HTTP/1.1 {status}\r\nContent-Length: {}\r\n\r\n", body.len()).unwrap();
                stream.write_all(body).unwrap();
            }
        });
        address
    }

    /// Why installing from `address` fails. It must leave nothing behind.
    fn refusal(build: &Build, address: &str) -> String {
        let cache = tempfile::tempdir().unwrap();
        let error = install(build, address, cache.path()).unwrap_err();
        assert_eq!(fs::read_dir(cache.path()).unwrap().count(), 0);
        format!("{error:#}")
    }

    #[test]
    fn each_systems_editor_is_downloaded_once() {
        for os in ["linux", "windows", "macos"] {
            let (build, cache) = (Build::for_system(os, "x86_64").unwrap(), tempfile::tempdir().unwrap());
            let address = serve(&build, &build.program, |sum| format!("00  other.zip\n{sum}  {}\n", build.archive));
            let editor = install(&build, &address, cache.path()).unwrap();
            assert_eq!(files::read(&editor).unwrap(), "editor");
            assert_eq!(install(&build, &address, cache.path()).unwrap(), editor);
        }
    }

    #[test]
    fn a_damaged_or_incomplete_release_is_refused() {
        let build = Build::for_system("linux", "aarch64").unwrap();
        let listed = |sum: &str| format!("{sum}  {}", build.archive);
        assert!(refusal(&build, &serve(&build, &build.program, |_| listed("00"))).contains("does not match"));
        assert!(refusal(&build, &serve(&build, &build.program, |_| String::new())).contains("lists no checksum"));
        assert!(refusal(&build, &serve(&build, "other", listed)).contains("does not hold"));
        assert!(refusal(&build, &(serve(&build, "other", listed) + "/moved")).contains("404"));
    }
}
