//! The hash in the generator's version. Callers keep shaders between runs, and a version that
//! follows from all that the output does cannot be forgotten when the output changes.

use std::path::Path;
use std::{fs, io};

use askama::Template;

/// Where the library's sources are.
pub const FOLDERS: [&str; 3] = ["src", "templates", "helpers-glsl"];
/// The command only hands on what the library makes.
const COMMAND: &str = "src/bin";

/// FNV-1a, which is the same with every toolchain.
struct Hash(u64);

impl Hash {
    fn add(&mut self, bytes: &[u8]) {
        for &byte in (bytes.len() as u64).to_le_bytes().iter().chain(bytes) {
            self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        }
    }

    /// `path` has `/` on every system.
    fn add_files(&mut self, root: &Path, path: &str) -> io::Result<()> {
        let full = root.join(path);
        if !full.is_dir() {
            self.add(path.as_bytes());
            return fs::read(full).map(|bytes| self.add(&bytes));
        }
        let names = fs::read_dir(full)?.map(|it| Ok(it?.file_name().to_string_lossy().into()));
        let mut names = names.collect::<io::Result<Vec<String>>>()?;
        names.retain(|name| !name.starts_with('.'));
        names.sort();
        let paths = names.iter().map(|name| format!("{path}/{name}"));
        paths.filter(|path| path != COMMAND).try_for_each(|path| self.add_files(root, &path))
    }
}

/// Of the sources under `root`, and of the [`samples`].
pub fn hash(root: &Path, samples: &[(&str, String)]) -> io::Result<String> {
    let mut hash = Hash(0xcbf2_9ce4_8422_2325);
    FOLDERS.iter().try_for_each(|folder| hash.add_files(root, folder))?;
    samples.iter().for_each(|sample| hash.add(sample.1.as_bytes()));
    Ok(format!("{:016x}", hash.0))
}

/// What each crate prints that has a say in the text. The user's lock file picks their releases,
/// and Cargo does not tell a build script which.
pub fn samples() -> [(&'static str, String); 4] {
    let step = |bits: &u64| Some(bits.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(1));
    let bits = Vec::from_iter(std::iter::successors(Some(0), step).take(512));
    // Each power of ten, for where the notation changes, and halves, for ties.
    let floats = (-45..39).flat_map(|power| ["1", "-2.5"].map(|it| format!("{it}e{power}")));
    let floats = floats.filter_map(|text| text.parse().ok());
    let floats = floats.chain((0..64).map(|power| 1.5 / (1u64 << power) as f64));
    let floats = Vec::from_iter(floats.chain(bits.iter().map(|&it| f64::from_bits(it))));
    let singles = bits.iter().map(|&it| f32::from_bits((it >> 32) as u32));
    let singles = singles.chain(floats.iter().map(|&it| it as f32));

    let (mut shortest, mut integer) = (ryu::Buffer::new(), itoa::Buffer::new());
    let mut ryu = String::from_iter(singles.map(|it| format!("{} ", shortest.format(it))));
    ryu.extend(floats.iter().map(|&it| format!("{} ", shortest.format(it))));
    let itoa = bits.iter().map(|&it| format!("{} ", integer.format(it as i64 >> (it % 64))));
    let mut std = String::from_iter(floats.iter().map(|it| format!("{it:e} {it:.8e} {it:.16e} ")));
    // An unstable sort leaves equal keys in an order of the toolchain's choice.
    for length in [12, 40, 200] {
        let mut order = Vec::from_iter(0..length);
        order.sort_unstable_by_key(|&index| bits[index] >> 61);
        std += &format!("{order:?}");
    }
    let askama = Layout { items: &["a<b>", "", "c & \"d\""] }.to_string();
    [("askama", askama), ("itoa", itoa.collect()), ("ryu", ryu), ("std", std)]
}

/// The rules for white space and escaping that the header's templates rely on.
#[derive(Template)]
#[template(
    ext = "txt",
    source = "{# a #}\n {#- b -#} \n\
        {% macro line(text) -%}\n  {{ text }};\n{% endmacro -%}\n\
        {% for item in items %}\n  {%- if item.is_empty() ~%}  \n\n {%+ else -%}\n\
        {% call line(item) %}{% endcall %} {{- loop.index }} {% endif %}\n{% endfor -%}\n\
        {% if let Some(first) = items.first() %} {{ first -}} \n{% endif %}\n\n"
)]
struct Layout {
    items: &'static [&'static str],
}
