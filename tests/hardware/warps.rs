//! A guest's warp on 32 real lanes. The library's own tests check each operation, also on a GPU.

use glslgen::{Host, Options, Translator};

use crate::harness::{Job, Resource};
use crate::support::{TARGETS, run_shaders};

/// A butterfly sum, a prefix sum, and a lane's rank among the odd ones, as guests write them.
const SOURCE: &str = "glslgen 1
    storage_buffer data: u32x4[] binding(0)
    register total, prefix, step
    entry compute main workgroup(96) {
        let id = gl_GlobalInvocationID.x
        let own = data[id].x
        total = own
        prefix = own
        step = 1
    again:
        total = total:u32 + warp_shuffle_xor(total:u32, step, 0x1f)
        let below = warp_shuffle_up(prefix:u32, step, 0)
        if warp_shuffle_up_valid(step, 0) { prefix = prefix:u32 + below }
        step = step:u32 << 1
        goto again if step:u32 < 32
        let rank = bit_count(warp_ballot((own & 1) == 1) & warp_lt_mask())
        data[id] = u32x4(own, total, prefix, bitcast(rank):u32)
    }";

#[test]
fn sums_and_ranks() {
    let values = Vec::from_iter((0..96u32).map(|id| id * 37 % 101));
    let expected = Vec::from_iter((0..96).map(|id| {
        let (warp, lane) = (&values[id / 32 * 32..][..32], id % 32);
        let rank = warp[..lane].iter().map(|value| value % 2).sum();
        [values[id], warp.iter().sum(), warp[..=lane].iter().sum(), rank]
    }));
    let inputs = Vec::from_iter(values.iter().map(|&value| [value, 0, 0, 0]));
    let portable = TARGETS.map(Host::portable);
    let one_family = ["GL_ARB_shader_ballot", "GL_KHR_shader_subgroup_basic"]
        .map(|other| portable[0].clone().without_extension(other));
    for host in portable.into_iter().chain(one_family) {
        for host in [host.clone().with_subgroup_sizes(32, 32), host] {
            let shader = Translator::new(Options::for_host(host)).translate(SOURCE.as_bytes());
            let shader = shader.unwrap_or_else(|error| panic!("{error}"));
            let slot = shader.reflection().resources().next().unwrap().binding().unwrap().slot;
            let job = Job::compute([1; 3]).bind(slot, Resource::storage(&inputs));
            assert_eq!(run_shaders(&job, vec![shader]).read::<[u32; 4]>(slot), expected);
        }
    }
}
