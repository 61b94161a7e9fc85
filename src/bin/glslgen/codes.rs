//! `glslgen explain`. The manual's table is the only list of what the codes mean.

use clap::builder::PossibleValuesParser;

const MANUAL: &str = include_str!("../../../docs/diagnostics.md");

struct Row {
    code: &'static str,
    kind: &'static str,
    meaning: &'static str,
    advice: &'static str,
}

fn rows() -> impl Iterator<Item = Row> {
    MANUAL.lines().filter_map(|line| {
        let (code, rest) = line.strip_prefix("| `")?.strip_suffix(" |")?.split_once("` | ")?;
        let mut cells = rest.split(" | ");
        Some(Row { code, kind: cells.next()?, meaning: cells.next()?, advice: cells.next()? })
    })
}

pub fn parser() -> PossibleValuesParser {
    rows().map(|row| row.code).into()
}

/// Those that `--allow` takes.
pub fn losses() -> impl Iterator<Item = &'static str> {
    rows().filter(|row| row.kind != "exact").map(|row| row.code)
}

pub fn is_refused_only_if_strict(code: &str) -> bool {
    rows().any(|row| row.code == code && row.kind == "lossy")
}

pub fn explain(code: Option<&str>) -> String {
    let Some(Row { code, kind, meaning, advice }) = rows().find(|row| Some(row.code) == code)
    else {
        let line = |row: Row| format!("{:26}{:9}{}\n", row.code, row.kind, plain(row.meaning));
        return rows().map(line).collect();
    };
    let effect = match kind {
        "exact" => "Once that is done, the shader means what its source does.".into(),
        "lossy" => format!("It is a loss: --strict refuses it, unless --allow {code} is given."),
        _ => format!("It is a loss that is refused, unless --allow {code} is given."),
    };
    format!("{code}\n\n{}\n\nWhat to do: {}\n\n{effect}\n", plain(meaning), plain(advice))
}

/// `[words](page.md#part)` as `words (docs/page.md)`.
fn plain(markdown: &str) -> String {
    let link = || {
        let (before, rest) = markdown.split_once('[')?;
        let (words, rest) = rest.split_once("](")?;
        let (target, after) = rest.split_once(')')?;
        Some(format!("{before}{words} (docs/{}){}", target.split('#').next()?, plain(after)))
    };
    link().unwrap_or_else(|| markdown.into())
}
