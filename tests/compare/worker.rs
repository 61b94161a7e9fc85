//! Compares files in a child process, so that a driver's crash or hang costs one shader only.
//!
//! The child is this test again. It reads paths from its input, and answers each with a line for
//! the reference and, if that ran, with one for each target.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

use crate::comparison::{Comparison, Verdict};
use crate::support::TARGETS;

const IS_CHILD: &str = "GLSLGEN_COMPARE_CHILD";
/// Tells the answers from what the test runner prints.
const MARK: &str = "answer\t";
/// For one side of one shader. It is far above what any needs.
const PATIENCE: Duration = Duration::from_secs(300);

pub fn is_child() -> bool {
    std::env::var_os(IS_CHILD).is_some()
}

pub fn serve() {
    let answer = |verdict: Verdict| {
        let (word, detail) = match &verdict {
            Verdict::Exact => ("exact", ""),
            Verdict::Close => ("close", ""),
            Verdict::Independent => ("independent", ""),
            Verdict::Explained(cause) => ("explained", &cause[..]),
            Verdict::NotRun(cause) => ("not-run", &cause[..]),
            Verdict::Differs(how) => ("differs", &how[..]),
        };
        println!(
            "{MARK}{word}\t{}",
            String::from_iter(detail.replace('\n', " ").chars().take(700))
        );
    };
    for path in std::io::stdin().lines() {
        let source = std::fs::read(path.unwrap()).unwrap();
        match Comparison::new(&source) {
            Ok(comparison) => {
                answer(Verdict::Exact);
                TARGETS.into_iter().for_each(|target| answer(comparison.judge(&source, target)));
            }
            Err(cause) => answer(Verdict::NotRun(cause)),
        }
    }
}

pub struct Worker {
    child: Child,
    answers: Receiver<String>,
}

impl Worker {
    pub fn start() -> Self {
        let test = std::thread::current().name().expect("the test's thread has no name").to_owned();
        let mut child = Command::new(std::env::current_exe().unwrap())
            .args(["--exact", &test, "--include-ignored", "--nocapture"])
            .env(IS_CHILD, "1")
            // With one thread, Mesa settles a race between workgroups the same way each time.
            .env("LP_NUM_THREADS", "1")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (sender, answers) = channel();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines().map_while(Result::ok);
        let mut marked = lines.filter_map(|line| Some(line.split_once(MARK)?.1.to_owned()));
        std::thread::spawn(move || marked.try_for_each(|line| sender.send(line)));
        Self { child, answers }
    }

    /// A verdict for each of [`TARGETS`].
    pub fn compare(&mut self, path: &Path) -> [Verdict; 2] {
        writeln!(self.child.stdin.as_ref().unwrap(), "{}", path.display()).unwrap();
        let mut settled = match self.answer() {
            Ok(Verdict::Exact) => None,
            Ok(not_run) => Some(not_run),
            Err(end) => Some(Verdict::NotRun(format!("the reference {end}"))),
        };
        TARGETS.map(|_| {
            settled.clone().unwrap_or_else(|| {
                self.answer().unwrap_or_else(|end| {
                    settled = Some(Verdict::NotRun(format!("the other target {end}")));
                    Verdict::Differs(format!("it {end}"))
                })
            })
        })
    }

    /// Without one, the child is replaced.
    fn answer(&mut self) -> Result<Verdict, &'static str> {
        let line = self.answers.recv_timeout(PATIENCE).map_err(|error| match error {
            RecvTimeoutError::Timeout => "hangs the driver",
            RecvTimeoutError::Disconnected => {
                // A panic outside our side is the harness's, such as for a missing driver.
                let status = self.child.wait().unwrap();
                assert_eq!(status.code(), None, "the child failed; its message is above");
                "crashes the driver"
            }
        });
        let line = line.inspect_err(|_| *self = Self::start())?;
        Ok(match line.split_once('\t').unwrap() {
            ("exact", _) => Verdict::Exact,
            ("close", _) => Verdict::Close,
            ("independent", _) => Verdict::Independent,
            ("explained", cause) => Verdict::Explained(cause.into()),
            ("not-run", cause) => Verdict::NotRun(cause.into()),
            (_, how) => Verdict::Differs(how.into()),
        })
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}
