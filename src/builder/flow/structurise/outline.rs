//! The function as a flat list of steps, in which every path still ends in a jump.

use super::{Exit, Graph, NodeId, Placement, Structuriser};
use crate::builder::flow::Merge;
use crate::ir::Value;

/// The most instructions before an early exit that no merge block speaks for.
const GUARD_LIMIT: usize = 16;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// A node's instructions.
    Code,
    /// A node's return or discard.
    Leave,
    If {
        negated: bool,
    },
    Else,
    /// A construct that ends right before its node.
    Block,
    Loop,
    Continuing,
    Switch,
    /// The labels of the enclosing switch that lead to the node.
    Case,
    /// A `break` for all that comes to the end of a case.
    CaseEnd,
    End,
    /// To the node; `back` if that is the header of a loop around it.
    Jump {
        back: bool,
    },
    /// `partner` is the construct.
    Break,
    Continue,
    /// From a function without a result.
    Return,
    Nothing,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Step {
    pub kind: Kind,
    pub node: NodeId,
    /// For an opener, its `End`; for the other parts of a construct, the opener.
    pub partner: usize,
    /// For an `If`, its `Else` if it has one, else its `End`.
    pub middle: usize,
    /// For an opener: where control goes after its end.
    pub destination: usize,
    /// For an `Else` or an `If`'s `End`: the source meant the arm before to leave early.
    pub keeps_exit: bool,
    /// A `Break` names this `Block`, or a `Continue` this `Loop`.
    pub is_target: bool,
    /// Control never comes to this step from the one before.
    pub after_exit: bool,
    /// The instructions before this step.
    pub weight: usize,
    /// The instruction that an opener became.
    pub value: Value,
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Task {
    /// Outline a node with all that it dominates.
    Tree(NodeId),
    Step(Kind, NodeId),
    /// The same, with `keeps_exit`.
    EndGuard(Kind, NodeId),
}

impl Structuriser {
    pub(super) fn outline(&mut self, graph: &Graph) {
        self.steps.clear();
        self.tasks.clear();
        self.tasks.push(Task::Tree(0));
        // The constructs that are open.
        self.worklist.clear();
        while let Some(task) = self.tasks.pop() {
            match task {
                Task::Tree(node) => {
                    let first = self.tasks.len();
                    self.plan_tree(graph, node);
                    self.tasks[first..].reverse();
                }
                Task::Step(kind, node) => self.add_step(kind, node, false),
                Task::EndGuard(kind, node) => self.add_step(kind, node, true),
            }
        }
    }

    fn add_step(&mut self, kind: Kind, node: NodeId, keeps_exit: bool) {
        let index = self.steps.len();
        let partner = self.worklist.last().copied().unwrap_or_default();
        match kind {
            Kind::If { .. } | Kind::Switch => self.worklist.push(index),
            Kind::Block => {
                self.nodes[node].label = index;
                self.worklist.push(index);
            }
            Kind::Loop => {
                self.nodes[node].loop_label = index;
                self.worklist.push(index);
            }
            Kind::Else => self.steps[partner].middle = index,
            Kind::End => {
                let opener = &mut self.steps[partner];
                opener.partner = index;
                opener.middle = opener.middle.min(index);
                self.worklist.pop();
            }
            _ => {}
        }
        self.steps.push(Step {
            kind,
            node,
            partner,
            middle: usize::MAX,
            destination: 0,
            keeps_exit,
            is_target: false,
            after_exit: false,
            weight: 0,
            value: Value::default(),
        });
    }

    fn plan(&mut self, kind: Kind, node: NodeId) {
        self.tasks.push(Task::Step(kind, node));
    }

    /// Plans a `Block` around what comes next for each follower, the first one innermost.
    fn open_followers(&mut self, node: NodeId, placement: Placement) {
        let first = self.tasks.len();
        self.each_follower(node, placement, |follower| [Task::Step(Kind::Block, follower)]);
        self.tasks[first..].reverse();
    }

    fn close_followers(&mut self, node: NodeId, placement: Placement) {
        self.each_follower(node, placement, |follower| {
            [Task::Step(Kind::End, follower), Task::Tree(follower)]
        });
    }

    fn each_follower<const N: usize>(
        &mut self,
        node: NodeId,
        placement: Placement,
        tasks: impl Fn(NodeId) -> [Task; N],
    ) {
        let mut next = self.nodes[node].first_follower;
        while let Some(follower) = next {
            if self.nodes[follower].placement == placement {
                self.tasks.extend(tasks(follower));
            }
            next = self.nodes[follower].next_follower;
        }
    }

    fn plan_tree(&mut self, graph: &Graph, node: NodeId) {
        let is_header = self.nodes[node].is_header;
        if is_header {
            self.open_followers(node, Placement::FollowsLoop);
            self.plan(Kind::Loop, node);
        }
        self.plan(Kind::Code, node);
        self.open_followers(node, Placement::Follows);
        match graph.edges_of(self.nodes[node].block) {
            [] => self.plan(Kind::Leave, node),
            [only] => self.plan_edge(node, self.node(only.target)),
            [yes, no] => {
                self.plan_branch(graph, node, [self.node(yes.target), self.node(no.target)])
            }
            _ => self.plan_switch(graph, node),
        }
        self.close_followers(node, Placement::Follows);
        if is_header {
            if let Some(latch) = self.nodes[node].continuing {
                self.plan(Kind::Continuing, latch);
                self.plan(Kind::Code, latch);
                if let [yes, no] = graph.edges_of(self.nodes[latch].block) {
                    let negated = self.node(yes.target) == node;
                    self.plan(Kind::If { negated }, latch);
                    self.plan_edge(latch, self.node(if negated { no } else { yes }.target));
                    self.plan(Kind::End, latch);
                }
            }
            self.plan(Kind::End, node);
            self.close_followers(node, Placement::FollowsLoop);
        }
    }

    fn plan_edge(&mut self, from: NodeId, target: NodeId) {
        if target > from && self.nodes[target].placement == Placement::Inline {
            self.tasks.push(Task::Tree(target));
        } else {
            self.plan(Kind::Jump { back: target <= from }, target);
        }
    }

    fn plan_branch(&mut self, graph: &Graph, node: NodeId, mut targets: [NodeId; 2]) {
        let negated = graph.is_reversed(self.nodes[node].block);
        if negated {
            targets.reverse();
        }
        let guard = self.guard(graph, node, targets);
        self.plan(Kind::If { negated }, node);
        for (index, kind) in [Kind::Else, Kind::End].into_iter().enumerate() {
            self.plan_edge(node, targets[index]);
            let task = if guard == Some(index) { Task::EndGuard } else { Task::Step };
            self.tasks.push(task(kind, node));
        }
    }

    /// The arm that reads best as an early exit.
    fn guard(&self, graph: &Graph, node: NodeId, targets: [NodeId; 2]) -> Option<usize> {
        let arms = targets.map(|target| self.arm(node, target));
        // Where the source's merge block lies in one arm, it meant the other to leave.
        if let Merge::Selection(merge) = graph.block(self.nodes[node].block).merge
            && let Some(merge) = self.node_of[merge.0 as usize]
            && let Some(child) = self.child_towards(node, merge)
            && let Some(index) = (0..2).find(|&index| targets[index] == child)
            && arms[index].is_some()
            // Else the other arm is only where a jump goes.
            && (!graph.is_loose || index == 1 || arms[1].is_none())
        {
            return Some(1 - index);
        }
        let is_guard = |&index: &usize| match (arms[index], arms[1 - index]) {
            (_, None) => false,
            (None, Some(rest)) => rest.has_branch,
            (Some(arm), Some(rest)) => {
                !graph.block(rest.block).only_discards()
                    && arm.weight <= GUARD_LIMIT
                    && graph.block(arm.block).edges.is_empty()
            }
        };
        (0..2).find(is_guard).filter(|_| graph.is_loose)
    }

    fn plan_switch(&mut self, graph: &Graph, node: NodeId) {
        let block = self.nodes[node].block;
        debug_assert!(matches!(graph.block(block).exit, Exit::Switch(_)));
        // In the order of their least labels with the default last, unless the jumps give another.
        self.pairs.clear();
        for (index, edge) in graph.edges_of(block).iter().enumerate() {
            let order = match index {
                _ if graph.is_loose => graph.block(edge.target).sequence,
                0 => u32::MAX,
                _ => edge.label,
            };
            self.pairs.push((self.node(edge.target), order as usize));
        }
        self.pairs.sort_unstable();
        self.pairs.dedup_by_key(|pair| pair.0);
        self.pairs.sort_unstable_by_key(|pair| (pair.1, pair.0));
        self.plan(Kind::Switch, node);
        for index in 0..self.pairs.len() {
            let mut case = self.pairs[index].0;
            let own = case > node && self.nodes[case].dominator == node;
            match self.nodes[case].placement {
                Placement::FallenInto if own => continue,
                Placement::Inline if own => {}
                _ => {
                    self.plan(Kind::Case, case);
                    self.plan_edge(node, case);
                    self.plan_case_end(graph, node);
                    continue;
                }
            }
            self.plan(Kind::Case, case);
            while let Some(next) = self.nodes[case].falls_into {
                self.plan(Kind::Block, next);
                self.tasks.push(Task::Tree(case));
                self.plan(Kind::End, next);
                self.plan(Kind::Case, next);
                case = next;
            }
            self.tasks.push(Task::Tree(case));
            self.plan_case_end(graph, node);
        }
        // The printer ends the last case.
        self.tasks.pop_if(|task| matches!(task, Task::Step(Kind::CaseEnd, _)));
        self.plan(Kind::End, node);
    }

    fn plan_case_end(&mut self, graph: &Graph, switch: NodeId) {
        self.tasks.extend(graph.is_loose.then_some(Task::Step(Kind::CaseEnd, switch)));
    }
}
