//! Graphs that would nest too deep or cost too many flags: their text stays shallow and in
//! proportion, and lanes still meet at each join.

use super::{emit, guest};
use crate::oracle::kit::Case;
use crate::{Module, Shader};

const LANES: u32 = 8;

/// A block runs `act`, and then each of its jumps is taken by some lanes.
struct Graph {
    name: &'static str,
    /// Given the number of blocks and one of them, where that may go but to the next.
    jumps: fn(usize, usize) -> Vec<usize>,
    is_acyclic: bool,
}

fn scatter(block: usize) -> usize {
    (block as u32).wrapping_mul(0x9e37_79b9) as usize >> 8
}

const GRAPHS: [Graph; 8] = [
    Graph { name: "ladder", is_acyclic: true, jumps: |_, at| vec![at + 3] },
    Graph { name: "long ladder", is_acyclic: true, jumps: |count, at| vec![at + count / 2] },
    Graph { name: "early exits", is_acyclic: true, jumps: |count, _| vec![count] },
    Graph {
        name: "nested ifs",
        is_acyclic: true,
        jumps: |count, at| Vec::from_iter((at < count / 2).then_some(count - at)),
    },
    Graph {
        name: "nested loops",
        is_acyclic: false,
        jumps: |count, at| Vec::from_iter((at >= count / 2).then_some(count - 1 - at)),
    },
    Graph {
        name: "small irreducible loops",
        is_acyclic: false,
        jumps: |_, at| [vec![at + 2], vec![], vec![at - at.min(1)]][at % 3].clone(),
    },
    Graph { name: "tangle", is_acyclic: false, jumps: |count, at| vec![scatter(at) % count] },
    Graph {
        name: "overlapping loops",
        is_acyclic: false,
        jumps: |_, at| vec![at.saturating_sub(5), at + 2],
    },
];

/// The state of a lane that decides its jumps, as `module` computes it.
fn stir(state: u32, block: usize) -> u32 {
    state.wrapping_mul(0x0101_0193).wrapping_add(block as u32)
}

/// One jump in so many is taken, so that lanes get far.
fn odds(count: usize, from: usize, to: usize) -> u32 {
    if from.abs_diff(to) > 8 { count as u32 / 2 } else { 3 }
}

impl Graph {
    fn jumps_of(&self, count: usize, block: usize) -> impl Iterator<Item = usize> {
        (self.jumps)(count, block).into_iter().map(move |target| target.min(count))
    }

    /// `company` takes in the lanes that run each block together.
    fn module(&self, count: usize, counts_company: bool) -> Module {
        let mut code = String::new();
        for block in 0..count {
            code += &format!("b{block}:\nstate = state * 0x01010193 + {block}\n");
            if counts_company {
                code += "company = company * 31 + warp_ballot(true)\n";
            }
            for (index, target) in self.jumps_of(count, block).enumerate() {
                let (shift, odds) = (8 + index, odds(count, block, target));
                code += &format!("p = (state >> {shift}) % {odds} == 0\n");
                if target <= block {
                    code += "p = p && fuel < 20\nif p { fuel = fuel + 1 }\n";
                }
                code += &format!("goto b{target} if p\n");
            }
        }
        guest(&format!(
            "storage_buffer o: u32x2[] binding(0)
            register state, company, fuel, p
            entry compute main workgroup({LANES}) {{
                state = gl_LocalInvocationIndex * 0x3779b9
                {code}
                b{count}:
                o[gl_LocalInvocationIndex] = u32x2(state, company)
            }}"
        ))
    }

    /// The blocks that a lane runs, and its last state.
    fn walk(&self, count: usize, lane: u32) -> (Vec<usize>, u32) {
        let (mut path, mut state, mut fuel, mut block) = (Vec::new(), lane * 0x37_79b9, 0, 0);
        while block < count {
            path.push(block);
            state = stir(state, block);
            let taken = self.jumps_of(count, block).enumerate().find(|&(index, target)| {
                (state >> (8 + index)) % odds(count, block, target) == 0
                    && (target > block || fuel < 20)
            });
            fuel += u32::from(taken.is_some_and(|(_, target)| target <= block));
            block = taken.map_or(block + 1, |(_, target)| target);
        }
        (path, state)
    }
}

fn depth(shader: &Shader) -> i32 {
    let step = |byte: u8| i32::from(byte == b'{') - i32::from(byte == b'}');
    let mut open = 0;
    shader
        .glsl()
        .bytes()
        .map(|byte| {
            open += step(byte);
            open
        })
        .max()
        .unwrap()
}

#[test]
fn text_stays_shallow_and_in_proportion() {
    for graph in &GRAPHS {
        let [small, large] = [200, 2000].map(|count| {
            let shader = emit(&graph.module(count, false)).unwrap();
            assert_eq!(shader.diagnostics(), [], "{}", graph.name);
            assert!(depth(&shader) <= 32, "{}:\n{}", graph.name, shader.glsl());
            assert_eq!(shader.glsl().matches("0x1010193u").count(), count, "{}", graph.name);
            shader.glsl().lines().count()
        });
        assert!(large < 12 * small && large < 16 * 2000, "{}: {small}, {large}", graph.name);
    }
}

#[test]
fn flat_regions_give_what_a_walk_gives_and_lanes_meet_at_each_join() {
    for graph in &GRAPHS {
        let count = if graph.is_acyclic { 170 } else { 48 };
        let walks = Vec::from_iter((0..LANES).map(|lane| graph.walk(count, lane)));
        assert!(walks.iter().any(|walk| walk.0 != walks[0].0), "{}: no lanes part", graph.name);
        let ballot = |block: &usize| -> u32 {
            (0..).zip(&walks).map(|(lane, walk)| u32::from(walk.0.contains(block)) << lane).sum()
        };
        let expected = Vec::from_iter(walks.iter().map(|(path, state)| {
            let company = path.iter().filter(|_| graph.is_acyclic).map(ballot);
            [*state, company.fold(0u32, |hash, lanes| hash.wrapping_mul(31).wrapping_add(lanes))]
        }));
        let case = Case::module(graph.module(count, graph.is_acyclic)).named(graph.name);
        case.storage(0, &[[0u32; 2]; LANES as usize]).expect(0, &expected).check();
    }
}

/// Each function alone is shallow enough.
#[test]
fn calls_do_not_add_up_to_too_deep() {
    let function = |index: u32| {
        let open = String::from_iter(
            (0..40).map(|n| format!("if x > {} {{ sum = sum + 1\n", 40 * index + n)),
        );
        let inner =
            if index < 2 { format!("sum = sum + call f{}(x)", index + 1) } else { String::new() };
        let close = "}\nsum = sum ^ 0x100\n".repeat(40);
        format!("fn f{index}(x: u32) -> u32 {{ var sum = 0u\n{open}{inner}\n{close}return sum }}\n")
    };
    let module = guest(&format!(
        "storage_buffer o: u32[] binding(0)\n{}
        entry compute main workgroup(4) {{ ref word = o[gl_LocalInvocationIndex]; word = call f0(word) }}",
        String::from_iter([2, 1, 0].map(function))
    ));
    assert_eq!(emit(&module).unwrap().diagnostics(), []);
    fn meaning(index: u32, x: u32) -> u32 {
        let entered = x.saturating_sub(40 * index).min(40);
        let inner = if entered == 40 && index < 2 { meaning(index + 1, x) } else { 0 };
        (entered + inner) ^ ((entered + 1).min(40) % 2 * 0x100)
    }
    let inputs = [3, 55, 100, 200];
    Case::module(module).storage(0, &inputs).expect(0, &inputs.map(|x| meaning(0, x))).check();
}
