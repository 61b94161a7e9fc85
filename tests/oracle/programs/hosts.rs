//! Random hosts: the driver's own, less some of what it has and with more workarounds.

use super::program::settings;
use crate::extension::Extension::{self, *};
use crate::harness::wants_hardware;
use crate::host::{Feature, Quirk};
use crate::oracle::random::Random;
use crate::{Host, Options, Target};

/// Comments for a program's head.
pub fn changes(random: &mut Random) -> String {
    let (mut lines, odds) = (String::new(), random.pick(&[3, 6, 12, 1000]));
    if random.one_in(2) {
        lines += "// host portable\n";
    }
    let features = Feature::ALL.iter().map(|it| it.0);
    for name in Extension::all().map(Extension::name).chain(features) {
        if random.one_in(odds) {
            lines += &format!("// without {name}\n");
        }
    }
    for (name, _) in Quirk::ALL {
        if random.one_in(odds) {
            lines += &format!("// {} {name}\n", random.pick(&["with", "with", "spared"]));
        }
    }
    lines
}

/// All that the device has. Only the interpreter can run what the portable host allows.
pub fn whole(text: &str, target: Target, is_for_driver: bool) -> Host {
    let names = [["llvmpipe", "lavapipe"], ["nvidia-opengl", "nvidia-vulkan"]];
    let name = names[usize::from(wants_hardware())][usize::from(target == Target::Vulkan)];
    let (own, portable) = (Host::named(name).unwrap(), Host::portable(target));
    match settings(text, "host").next() {
        Some(_) if !is_for_driver => portable,
        Some(_) => own.with_quirks_of(&portable),
        None => own,
    }
    // glslang 12 lacks it.
    .without_extension(QuadControl.name())
}

/// A driver is spared no workaround, since it may need it.
pub fn changed(text: &str, mut host: Host, is_for_driver: bool) -> Host {
    for name in settings(text, "without") {
        host = match Extension::named(name) {
            Some(_) => host.without_extension(name),
            None => host.with_feature(name, false).unwrap(),
        };
    }
    let spared = settings(text, "spared").filter(|_| !is_for_driver).map(|name| (name, false));
    let flags = settings(text, "with").map(|name| (name, true)).chain(spared);
    flags.fold(host, |host, (name, is_set)| host.with_quirk(name, is_set).unwrap())
}

/// No two invocations share a place, so an atomic need not be one.
pub fn options(host: Host) -> Options {
    let mut options = Options::for_host(host);
    options.allow("atomicity-dropped").unwrap();
    options
}
