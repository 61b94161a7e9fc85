//! Counts verdicts, and holds them against the list of explained differences.

use std::collections::BTreeMap;
use std::fmt;

use glslgen::Target;

use crate::comparison::Verdict;
use crate::harness::Stage;

const STAGES: [Stage; 3] = [Stage::Compute, Stage::Vertex, Stage::Fragment];

pub struct Report {
    /// The cause, by file and target.
    known: BTreeMap<(String, String), String>,
    /// For each stage, by target and outcome.
    counts: BTreeMap<(String, String), [usize; 3]>,
    pub compared: usize,
    pub faults: Vec<String>,
}

impl Report {
    /// A line of the list is a cause and a colon, or under that a file and its targets.
    pub fn new(list: &str) -> Self {
        let (mut known, mut cause) = (BTreeMap::new(), None);
        for line in list.lines().map(str::trim).filter(|it| !it.is_empty() && !it.starts_with('#'))
        {
            if let Some(heading) = line.strip_suffix(':') {
                cause = Some(heading);
                continue;
            }
            let (file, targets) = line.split_once(' ').expect("a file needs its targets");
            for target in targets.split_whitespace() {
                known.insert(
                    (file.into(), target.into()),
                    cause.expect("a file needs a cause").into(),
                );
            }
        }
        Self { known, counts: BTreeMap::new(), compared: 0, faults: Vec::new() }
    }

    pub fn listed_files(&self) -> impl Iterator<Item = &str> {
        self.known.keys().map(|(file, _)| &file[..])
    }

    /// Why a file is not to be run, if it is listed with `skipped` for its targets.
    pub fn skips(&self, file: &str) -> Option<String> {
        self.known.get(&(file.into(), "skipped".into())).cloned()
    }

    pub fn add(&mut self, file: &str, stage: Stage, target: Target, verdict: &Verdict) {
        let is_compared = matches!(verdict, Verdict::Exact | Verdict::Close);
        self.compared += usize::from(is_compared && target == Target::Vulkan);
        let target = format!("{target:?}").to_lowercase();
        let cause = self.known.get(&(file.into(), target.clone()));
        let outcome = match verdict {
            Verdict::Exact => "agrees bit for bit".into(),
            Verdict::Close => "agrees within the tolerance".into(),
            Verdict::Independent => "agrees, but is independent of its inputs".into(),
            Verdict::Explained(cause) => format!("differs: {cause}"),
            Verdict::NotRun(why) => format!("not run: {}", why.split(':').next().unwrap()),
            Verdict::Differs(_) => format!("differs: {}", cause.map_or("unexplained", |it| it)),
        };
        match (verdict, cause) {
            (Verdict::Differs(how), None) => self.faults.push(format!("{file} {target}: {how}")),
            (Verdict::Differs(_), Some(_)) | (_, None) => {}
            (_, Some(_)) => self.faults.push(format!("{file} {target} is listed, but {outcome}")),
        }
        let column = STAGES.iter().position(|it| *it == stage).unwrap();
        self.counts.entry((target, outcome)).or_default()[column] += 1;
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "target   compute   vertex fragment")?;
        self.counts.iter().try_for_each(|((target, outcome), [compute, vertex, fragment])| {
            writeln!(f, "{target} {compute:9}{vertex:9}{fragment:9}  {outcome}")
        })
    }
}
