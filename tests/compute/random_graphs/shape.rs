//! Random control-flow graphs, without their code.

use crate::random::Random;

/// Blocks are numbered so that each comes after its dominators.
#[derive(Clone, Default)]
pub struct Node {
    /// None returns, one jumps, and two make a conditional branch unless `is_switch`.
    pub targets: Vec<usize>,
    /// The first target is the default.
    pub is_switch: bool,
    /// The position of the target that is taken once the step budget is spent. Every cycle has one.
    pub escape: Option<usize>,
    pub merge: Option<usize>,
    pub continue_target: Option<usize>,
}

/// Any graph, and often an irreducible one.
pub fn arbitrary(random: &mut Random) -> Vec<Node> {
    let count = 3 + random.below(10);
    let mut nodes = vec![Node::default(); count];
    for block in 1..count {
        let parent = block - 1 - random.below(block.min(3));
        nodes[parent].targets.push(block);
    }
    for (block, node) in nodes[..count - 1].iter_mut().enumerate() {
        if node.targets.is_empty() && !random.one_in(6) {
            node.targets.push(block + 1 + random.below(count - block - 1));
        }
        let Some(&forward) = node.targets.first() else { continue };
        for _ in 0..random.pick(&[0, 0, 1, 1, 1, 3]) {
            let position = random.below(node.targets.len() + 1);
            node.targets.insert(position, 1 + random.below(count - 1));
        }
        node.is_switch = node.targets.len() > 2 || random.one_in(10);
        if node.targets.iter().any(|&target| target <= block) {
            node.escape = node.targets.iter().position(|&target| target == forward);
        }
    }
    nodes
}

/// A graph that follows SPIR-V's rules for structured control flow.
pub fn structured(random: &mut Random) -> Vec<Node> {
    let mut builder = Builder { random, nodes: Vec::new(), order: Vec::new() };
    let [entry, first, second, last] = [(); 4].map(|()| builder.label());
    builder.place(entry, vec![first]);
    builder.region(first, second, &Exits { may_return: true, ..Exits::default() }, 3);
    builder.region(second, last, &Exits { may_return: true, ..Exits::default() }, 2);
    builder.place(last, Vec::new());

    let number = |label: usize| builder.order.iter().position(|&placed| placed == label).unwrap();
    let renumbered = |&label: &usize| {
        let node = &builder.nodes[label];
        Node {
            targets: node.targets.iter().copied().map(number).collect(),
            merge: node.merge.map(number),
            continue_target: node.continue_target.map(number),
            ..*node
        }
    };
    builder.order.iter().map(renumbered).collect()
}

/// The ways out of the constructs around a region.
#[derive(Clone, Default)]
struct Exits {
    of_loop: Vec<usize>,
    of_switch: Option<usize>,
    may_return: bool,
}

struct Builder<'a> {
    random: &'a mut Random,
    nodes: Vec<Node>,
    order: Vec<usize>,
}

impl Builder<'_> {
    fn label(&mut self) -> usize {
        self.nodes.push(Node::default());
        self.nodes.len() - 1
    }

    fn place(&mut self, label: usize, targets: Vec<usize>) -> &mut Node {
        self.order.push(label);
        self.nodes[label].targets = targets;
        &mut self.nodes[label]
    }

    /// Returns the position of `special` among the two targets.
    fn place_fork(&mut self, label: usize, special: usize, other: usize) -> usize {
        let position = self.random.below(2);
        self.place(label, vec![special, other]).targets.rotate_left(position);
        position
    }

    /// Fills in the blocks from `start` up to, but without, `end`.
    fn region(&mut self, start: usize, end: usize, exits: &Exits, depth: u32) {
        let ways_out = Vec::from_iter(exits.of_loop.iter().copied().chain(exits.of_switch));
        let choice = if depth == 0 { 0 } else { self.random.below(8) };
        if choice < 2 {
            if ways_out.is_empty() || self.random.one_in(2) {
                self.place(start, vec![end]);
            } else {
                let way_out = self.random.pick(&ways_out);
                self.place_fork(start, way_out, end);
            }
            return;
        }
        let merge = self.label();
        self.nodes[start].merge = Some(merge);
        match choice {
            2..5 => self.selection(start, merge, exits, depth - 1),
            5 => self.switch(start, merge, exits, depth - 1),
            _ => self.repetition(start, merge, exits.may_return, depth - 1),
        }
        let rest = self.random.below(depth as usize) as u32;
        self.region(merge, end, exits, rest);
    }

    /// A region that may end by leaving an outer construct.
    fn arm(&mut self, start: usize, end: usize, exits: &Exits, depth: u32) {
        let ways_out = Vec::from_iter(exits.of_loop.iter().copied().chain(exits.of_switch));
        if !ways_out.is_empty() && self.random.one_in(4) {
            let way_out = self.random.pick(&ways_out);
            self.region(start, way_out, exits, depth);
        } else if exits.may_return && depth == 0 && self.random.one_in(6) {
            self.place(start, Vec::new());
        } else {
            self.region(start, end, exits, depth);
        }
    }

    fn selection(&mut self, header: usize, merge: usize, exits: &Exits, depth: u32) {
        let first = self.label();
        let second = if self.random.one_in(2) { merge } else { self.label() };
        self.place_fork(header, first, second);
        self.arm(first, merge, exits, depth);
        if second != merge {
            self.arm(second, merge, exits, depth);
        }
    }

    fn switch(&mut self, header: usize, merge: usize, exits: &Exits, depth: u32) {
        let cases = Vec::from_iter((0..1 + self.random.below(3)).map(|_| self.label()));
        let mut targets = cases.clone();
        let default = match self.random.below(3) {
            0 => merge,
            1 => self.random.pick(&cases),
            _ => targets.remove(self.random.below(cases.len())),
        };
        targets.insert(0, default);
        if self.random.one_in(3) {
            targets.push(merge);
        }
        self.place(header, targets).is_switch = true;
        let exits = Exits { of_switch: Some(merge), ..exits.clone() };
        for (position, &case) in cases.iter().enumerate() {
            match cases.get(position + 1) {
                Some(&next) if self.random.one_in(3) => {
                    let last = self.label();
                    self.region(case, last, &exits, depth);
                    self.place(last, vec![next]);
                }
                _ => self.arm(case, merge, &exits, depth),
            }
        }
    }

    fn repetition(&mut self, header: usize, merge: usize, may_return: bool, depth: u32) {
        if self.random.one_in(8) {
            self.nodes[header].continue_target = Some(header);
            self.nodes[header].escape = Some(self.place_fork(header, merge, header));
            return;
        }
        let [body, continuing] = [self.label(), self.label()];
        self.nodes[header].continue_target = Some(continuing);
        let tests_first = self.random.one_in(2);
        if tests_first {
            self.nodes[header].escape = Some(self.place_fork(header, merge, body));
        } else {
            self.place(header, vec![body]);
        }
        let exits = Exits { of_loop: vec![merge, continuing], of_switch: None, may_return };
        self.region(body, continuing, &exits, depth);
        let mut latch = continuing;
        if self.random.one_in(4) {
            latch = self.label();
            self.region(continuing, latch, &Exits::default(), 1);
        }
        if tests_first && !self.random.one_in(4) {
            self.place(latch, vec![header]);
        } else {
            self.nodes[latch].escape = Some(self.place_fork(latch, merge, header));
        }
    }
}
