//! The tree of dominators. Each node also points further up, at distances that let any climb take
//! a logarithmic number of steps.

use super::{NodeId, Structuriser};

impl Structuriser {
    /// One pass serves, since the graph is reducible. A pin counts as an edge.
    pub(super) fn find_dominators(&mut self) {
        for node in 1..self.nodes.len() {
            let sources = self.forward_predecessors(node).iter().copied();
            let sources = sources.chain(self.nodes[node].pinned_to);
            let dominator = sources.reduce(|a, b| self.common_dominator(a, b)).unwrap_or_default();
            let parent = &self.nodes[dominator];
            let above = &self.nodes[parent.shortcut];
            let are_alike =
                parent.level - above.level == above.level - self.nodes[above.shortcut].level;
            let (level, shortcut) =
                (parent.level + 1, if are_alike { above.shortcut } else { dominator });
            let node = &mut self.nodes[node];
            (node.dominator, node.level, node.shortcut) = (dominator, level, shortcut);
        }
    }

    fn climb_to(&self, mut id: NodeId, level: u32) -> NodeId {
        while let node = &self.nodes[id]
            && node.level > level
        {
            let can_skip = self.nodes[node.shortcut].level >= level;
            id = if can_skip { node.shortcut } else { node.dominator };
        }
        id
    }

    fn common_dominator(&self, a: NodeId, b: NodeId) -> NodeId {
        let level = self.nodes[a].level.min(self.nodes[b].level);
        let (mut a, mut b) = (self.climb_to(a, level), self.climb_to(b, level));
        while a != b {
            let (left, right) = (&self.nodes[a], &self.nodes[b]);
            (a, b) = match left.shortcut == right.shortcut {
                true => (left.dominator, right.dominator),
                false => (left.shortcut, right.shortcut),
            };
        }
        a
    }

    /// The child of `ancestor` that is, or dominates, `node`.
    pub(super) fn child_towards(&self, ancestor: NodeId, node: NodeId) -> Option<NodeId> {
        let child = self.climb_to(node, self.nodes[ancestor].level + 1);
        (child > ancestor && self.nodes[child].dominator == ancestor).then_some(child)
    }
}
