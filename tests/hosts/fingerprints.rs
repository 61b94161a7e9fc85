//! The hashes of hosts and options.

use std::collections::{HashMap, HashSet};

use glslgen::{Host, Limits, Options, Target};

use crate::support::TARGETS;

#[test]
fn fingerprints_stay_as_they_are() {
    // Without quirks, since the portable host's may grow.
    let mut host = Host::opengl((4, 6), ["GL_ARB_shader_ballot"], Limits::default()).unwrap();
    for quirk in crate::switched_on(&host, "quirks") {
        host = host.with_quirk(&quirk, false).unwrap();
    }
    let mut options = Options::for_host(host.clone());
    options.allow("store-dropped").unwrap();
    assert_eq!(
        [host.fingerprint(), options.fingerprint()],
        [0xbca003a9805f6f1, 0xb13e3703734292ff]
    );
}

#[test]
fn every_key_of_a_host_has_a_say() {
    let mut seen = HashMap::new();
    for target in TARGETS {
        let file = Host::portable(target).to_toml();
        let mut changes = 0;
        for line in file.lines() {
            let Some((key, value)) = line.split_once(" = ") else { continue };
            let other = match (key, value) {
                ("version" | "base" | "target", _) => continue,
                (_, "true") => "false".into(),
                (_, "false") => "true".into(),
                ("glsl_version", _) => "460".into(),
                ("profile", _) => "'compatibility'".into(),
                ("vulkan_version", _) => "'1.2'".into(),
                ("subgroup_sizes", _) => "[4, 64]".into(),
                _ => (value.parse::<i64>().unwrap() / 2).to_string(),
            };
            let table = file[..file.find(&format!("\n{line}\n")).unwrap()].rsplit_once("\n[");
            let table =
                table.map_or(String::new(), |it| format!("[{}", it.1.lines().next().unwrap()));
            let host = crate::host(target, &format!("{table}\n{key} = {other}"));
            assert_ne!(host.fingerprint(), Host::portable(target).fingerprint(), "{line}");
            assert_eq!(seen.insert(host.fingerprint(), line.to_owned()), None, "{line}");
            changes += 1;
        }
        assert!(changes > 100);
    }
}

#[test]
fn every_option_has_a_say() {
    let changes: [fn(&mut Options); 12] = [
        |_| {},
        |it| it.target = Target::Vulkan,
        |it| it.host = Host::named("llvmpipe").ok(),
        |it| it.separable = true,
        |it| it.unguarded = true,
        |it| it.source_comments = true,
        |it| it.omit_names = true,
        |it| it.omit_spacing = true,
        |it| it.loop_guard = 1.try_into().ok(),
        |it| it.loop_guard = 2.try_into().ok(),
        |it| it.allow("store-dropped").unwrap(),
        |it| it.allow("memory-clamped").unwrap(),
    ];
    let fingerprints = HashSet::from(changes.map(|change| {
        let mut options = Options::default();
        change(&mut options);
        options.fingerprint()
    }));
    assert_eq!(fingerprints.len(), changes.len());
    let spelled_out = Options::for_host(Host::portable(Target::Vulkan));
    assert_eq!(spelled_out.fingerprint(), Options::new(Target::Vulkan).fingerprint());
}
