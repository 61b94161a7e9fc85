//! Finds the instructions that only some invocations may reach.
//!
//! Values, variables and stretches of code are the nodes of a graph, with an edge wherever a
//! difference between invocations can spread. What the sources of such differences reach is
//! divergent. A variable or a parameter is one node, however often it is set.

use crate::ir::{Builtin, Effect, FunctionId, Module, Op, Passing, Storage, Value};

type Node = usize;

/// Those with one of some operations that the workgroup, or a fragment's quad, may not run as one.
pub(in crate::passes) fn among(m: &Module, is_wanted: impl Fn(Op) -> bool) -> Vec<Value> {
    let mut graph = Graph {
        m,
        edges: Vec::with_capacity(m.operands.len() + m.code.len()),
        count: m.insts.len() + 1 + NODES_PER_FUNCTION * m.functions.len(),
        open: Vec::new(),
        here: 0,
        may_discard: vec![false; m.functions.len()],
    };
    let mut wanted = Vec::new();
    for &function in &m.order {
        graph.here = graph.node(&[]);
        for &value in m.body(function) {
            if is_wanted(m[value].op) {
                wanted.push((value, graph.here, graph.called(function)));
            }
            graph.instruction(function, value);
        }
    }
    let diverges = graph.spread();
    let divergent = wanted.into_iter().filter(|it| diverges[it.1] || diverges[it.2]);
    divergent.map(|it| it.0).collect()
}

const NODES_PER_FUNCTION: usize = 3;

struct Graph<'a> {
    m: &'a Module,
    edges: Vec<(Node, Node)>,
    count: usize,
    /// Each open construct, whose own node is the start of its arms, and the code after it.
    open: Vec<(Value, Node)>,
    /// The present stretch of code, among the invocations that entered the function.
    here: Node,
    may_discard: Vec<bool>,
}

impl Graph<'_> {
    /// What differs by its nature.
    fn source(&self) -> Node {
        self.m.insts.len()
    }

    /// Divergent if only some invocations make a call of it.
    fn called(&self, function: FunctionId) -> Node {
        self.source() + 1 + NODES_PER_FUNCTION * function.index()
    }

    fn result(&self, function: FunctionId) -> Node {
        self.called(function) + 1
    }

    /// Divergent if only some invocations come back from it.
    fn discarded(&self, function: FunctionId) -> Node {
        self.called(function) + 2
    }

    fn node(&mut self, causes: &[Node]) -> Node {
        self.join(causes, self.count);
        self.count += 1;
        self.count - 1
    }

    fn join(&mut self, causes: &[Node], effect: Node) {
        self.edges.extend(causes.iter().map(|&cause| (cause, effect)));
    }

    fn instruction(&mut self, function: FunctionId, value: Value) {
        let (m, op) = (self.m, self.m[value].op);
        for &arg in m.args(value) {
            self.join(&[arg.index()], value.index());
        }
        if op.row().effect == Effect::None
            && !op.calls_helper()
            && !op.is_place()
            && op != Op::HostLane
        {
            return;
        }
        if differs(m, value) {
            self.join(&[self.source()], value.index());
        }
        for index in (0..m.args(value).len()).filter(|&index| m.writes_arg(value, index)) {
            let root = m.root(m.arg(value, index));
            match m.storage_of(root) {
                None if m[root].op == Op::Local => {}
                None | Some(Storage::Private | Storage::Output) => {
                    self.join(&[self.called(function)], root.index())
                }
                // Without a race, all that read one address of shared memory or a buffer agree.
                _ => continue,
            }
            self.join(&[value.index(), self.here], root.index());
        }
        match op {
            _ if op.opens_construct() => {
                let after = self.node(&[self.here]);
                self.join(&[self.here], value.index());
                self.open.push((value, after));
                self.here = value.index();
            }
            Op::Else | Op::Continuing => self.here = m.arg(value, 0).index(),
            // The case before may fall through.
            Op::Case => self.here = self.node(&[self.here]),
            Op::End => self.here = self.open.pop().map_or(self.here, |open| open.1),
            Op::Break | Op::Continue => {
                let target = m.arg(value, 0);
                self.leave(Some(target));
                if op == Op::Break && m[target].op == Op::Loop {
                    self.join(&[self.here], target.index());
                }
            }
            Op::Return => {
                self.join(&[value.index(), self.here], self.result(function));
                self.leave(None);
            }
            Op::Discard => self.discard(function),
            Op::Call => self.call(function, value),
            _ => {}
        }
    }

    /// Those that leave here miss all that follows inside the target, and the later passes of the
    /// loops that they cross.
    fn leave(&mut self, target: Option<Value>) {
        for &(construct, after) in self.open.iter().rev().take_while(|it| Some(it.0) != target) {
            self.edges.push((self.here, after));
            if self.m[construct].op == Op::Loop {
                self.edges.push((self.here, construct.index()));
            }
        }
    }

    fn discard(&mut self, function: FunctionId) {
        self.may_discard[function.index()] = true;
        self.join(&[self.here], self.discarded(function));
        self.leave(None);
    }

    fn call(&mut self, caller: FunctionId, call: Value) {
        let (m, callee) = (self.m, self.m.callee(call));
        self.join(&[self.here, self.called(caller)], self.called(callee));
        self.join(&[self.result(callee)], call.index());
        for (&arg, &param) in m.args(call).iter().zip(m.params(callee)) {
            self.join(&[arg.index()], param.index());
            // From the call it spreads to the argument.
            if m[param].passing() != Passing::In {
                self.join(&[param.index()], call.index());
            }
        }
        if self.may_discard[callee.index()] {
            self.here = self.node(&[self.here, self.discarded(callee)]);
            self.discard(caller);
        }
    }

    fn spread(mut self) -> Vec<bool> {
        // Each node's edges become a list: an edge's cause gives way to the edge before it.
        let mut last_edge = vec![Node::MAX; self.count];
        for (index, edge) in self.edges.iter_mut().enumerate() {
            edge.0 = std::mem::replace(&mut last_edge[edge.0], index);
        }
        let (mut diverges, mut pending) = (vec![false; self.count], vec![self.source()]);
        while let Some(node) = pending.pop() {
            let mut edge = last_edge[node];
            while let Some(&(earlier, next)) = self.edges.get(edge) {
                if !std::mem::replace(&mut diverges[next], true) {
                    pending.push(next);
                }
                edge = earlier;
            }
        }
        diverges
    }
}

/// Invocations may get different results from the same operands.
fn differs(m: &Module, value: Value) -> bool {
    use Builtin::{SubgroupCount, SubgroupSize, SubgroupSizeArb};
    use Builtin::{WorkgroupCount, WorkgroupId, WorkgroupSize};
    let is_own_input = |&arg: &Value| {
        m.global_of(arg).is_some_and(|global| {
            let is_common = matches!(
                global.varying.builtin,
                Some(WorkgroupCount | WorkgroupId | WorkgroupSize)
                    | Some(SubgroupCount | SubgroupSize | SubgroupSizeArb)
            );
            global.storage == Storage::Input && !is_common
        })
    };
    match m[value].op {
        _ if m.args(value).iter().any(is_own_input) => true,
        Op::Load | Op::ImageLoad => m.is_synchronised(m.arg(value, 0)),
        Op::Call => false,
        Op::HostLane => true,
        op => {
            op.is_atomic()
                || op.calls_helper()
                || matches!(op.row().effect, Effect::Converges | Effect::Orders)
        }
    }
}
