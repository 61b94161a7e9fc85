//! The reader and the writer, seen from inside.

use super::testing::as_written;
use super::write;

#[test]
fn sample() {
    let text = include_str!("../../tests/library/text/version1.ir");
    let text = text.replace("fn nothing() {}", "fn nothing() { call guest(); call rare() }");
    let once = write(&as_written(&text).unwrap_or_else(|error| panic!("{error}")));
    let twice = write(&as_written(&once).unwrap_or_else(|error| panic!("{once}{error}")));
    assert_eq!(once, twice);
}
