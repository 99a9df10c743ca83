//! Reads what a library's file says of itself.

use anyhow::{Result, bail};
use goblin::mach::{Mach, MachO, SingleArch, cputype, load_command::CommandVariant};
use goblin::{Object, elf, pe};
use wasmparser::{Dylink0Subsection, KnownCustom, Payload, TypeRef};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Elf,
    Pe,
    MachO,
    Wasm,
}

/// The code for one architecture. A universal library has two.
#[derive(Clone, Debug)]
pub struct Contents {
    pub format: Format,
    /// By Rust's name.
    pub architecture: &'static str,
    pub exports: Vec<String>,
    /// Other libraries. For WebAssembly, also what it imports in order to throw exceptions.
    pub dependencies: Vec<String>,
    /// The newest version that any of its symbols asks for.
    pub glibc: Option<(u32, u32)>,
    pub is_signed: bool,
}

const OTHER: &str = "another architecture";

impl Contents {
    pub fn read(bytes: &[u8]) -> Result<Vec<Contents>> {
        if wasmparser::Parser::is_core_wasm(bytes) {
            return Ok(vec![Self::of_wasm(bytes)?]);
        }
        match Object::parse(bytes)? {
            Object::Elf(elf) => Ok(vec![Self::of_elf(&elf)]),
            Object::PE(pe) => Ok(vec![Self::of_pe(&pe)]),
            Object::Mach(Mach::Binary(single)) => Ok(vec![Self::of_mach(&single)?]),
            Object::Mach(Mach::Fat(universal)) => (universal.into_iter())
                .map(|part| match part? {
                    SingleArch::MachO(single) => Self::of_mach(&single),
                    SingleArch::Archive(_) => bail!("it holds a static library"),
                })
                .collect(),
            _ => bail!("its format is unknown"),
        }
    }

    fn new(format: Format, architecture: &'static str) -> Self {
        Self { format, architecture, exports: Vec::new(), dependencies: Vec::new(), glibc: None, is_signed: false }
    }

    fn of_elf(elf: &elf::Elf) -> Self {
        let architecture = match elf.header.e_machine {
            elf::header::EM_X86_64 => "x86_64",
            elf::header::EM_AARCH64 => "aarch64",
            _ => OTHER,
        };
        let defined = elf.dynsyms.iter().filter(|symbol| symbol.st_shndx != elf::section_header::SHN_UNDEF as usize);
        let versions =
            elf.verneed.iter().flatten().flat_map(|need| need.iter().map(|it| it.vna_name).collect::<Vec<_>>());
        let glibc = |name: &str| {
            let mut numbers = name.strip_prefix("GLIBC_")?.split('.').map(str::parse);
            Some((numbers.next()?.ok()?, numbers.next()?.ok()?))
        };
        Self {
            exports: owned(defined.filter_map(|symbol| elf.dynstrtab.get_at(symbol.st_name))),
            dependencies: owned(elf.libraries.iter().copied()),
            glibc: versions.filter_map(|name| glibc(elf.dynstrtab.get_at(name)?)).max(),
            ..Self::new(Format::Elf, architecture)
        }
    }

    fn of_pe(pe: &pe::PE) -> Self {
        let architecture = match pe.header.coff_header.machine {
            pe::header::COFF_MACHINE_X86_64 => "x86_64",
            pe::header::COFF_MACHINE_ARM64 => "aarch64",
            _ => OTHER,
        };
        Self {
            exports: owned(pe.exports.iter().filter_map(|export| export.name)),
            dependencies: pe.libraries.iter().map(|name| name.to_lowercase()).collect(),
            ..Self::new(Format::Pe, architecture)
        }
    }

    fn of_mach(mach: &MachO) -> Result<Self> {
        let architecture = match mach.header.cputype {
            cputype::CPU_TYPE_X86_64 => "x86_64",
            cputype::CPU_TYPE_ARM64 => "aarch64",
            _ => OTHER,
        };
        Ok(Self {
            exports: owned(mach.exports()?.iter().filter_map(|export| export.name.strip_prefix('_'))),
            // The first is the library itself.
            dependencies: owned(mach.libs.iter().skip(1).copied()),
            is_signed: mach.load_commands.iter().any(|load| matches!(load.command, CommandVariant::CodeSignature(_))),
            ..Self::new(Format::MachO, architecture)
        })
    }

    fn of_wasm(bytes: &[u8]) -> Result<Self> {
        let (mut contents, mut is_side_module) = (Self::new(Format::Wasm, "wasm32"), false);
        for payload in wasmparser::Parser::new(0).parse_all(bytes) {
            match payload? {
                Payload::ExportSection(exports) => {
                    for export in exports {
                        contents.exports.push(export?.name.to_owned());
                    }
                }
                Payload::ImportSection(imports) => {
                    for import in imports.into_imports() {
                        let import = import?;
                        let throws =
                            ["_Unwind_", "__cxa_throw", "invoke_"].iter().any(|it| import.name.starts_with(it));
                        if throws || matches!(import.ty, TypeRef::Tag(_)) {
                            contents.dependencies.push(import.name.to_owned());
                        }
                    }
                }
                Payload::CustomSection(section) => {
                    let KnownCustom::Dylink0(parts) = section.as_known() else { continue };
                    is_side_module = true;
                    for part in parts {
                        if let Dylink0Subsection::Needed(names) = part? {
                            contents.dependencies.extend(owned(names));
                        }
                    }
                }
                _ => {}
            }
        }
        if is_side_module { Ok(contents) } else { bail!("it is not one of Emscripten's side modules") }
    }
}

fn owned<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    names.into_iter().map(str::to_owned).collect()
}
